"""The real window and other machines: a phone, its notices, a server, and a desktop without a tray."""

import contextlib

import cv2
import httpx2

from support.companion import MailServer, free_port
from support.display import wait_for
from support.service import Served
from support.window import Window


def test_the_qr_code_pairs_a_phone_and_a_channel_is_added_and_tested(tmp_path, screen, keyring_env):
    with contextlib.ExitStack() as stack:
        served = stack.enter_context(contextlib.closing(Served(tmp_path, **keyring_env)))
        served.client.request("POST", "/settings", name="other-devices", value=f"127.0.0.1:{(port := free_port())}")
        mail, window = (stack.enter_context(contextlib.closing(one)) for one in (MailServer(), Window(screen, served)))
        window.wait_for("Practise in two minutes")
        window.click("Phone")
        window.click("Pair a device")
        window.wait_for("and so act as you")
        assert window.faults() == []
        code = window.box("The code to scan")
        url = wait_for(
            lambda: cv2.QRCodeDetectorAruco().detectAndDecode(screen.desktop.grab().image[code.slices])[0], "a code"
        )
        assert url.startswith(f"https://127.0.0.1:{port}/page/#pair/")
        httpx2.post(f"{served.url}/page/pair", json={"code": url.rpartition("/")[2], "name": "<b>Ida"}, trust_env=False)
        window.click("Remove <b>Ida")
        window.wait_for("No device is paired")

        window.click("Add a channel")
        window.click("Slack and others")
        window.click("Its address")
        window.type(mail.url + "\n")
        window.wait_for("Remove E-Mail")
        window.click("Send a test")
        window.wait_for("It was sent")
        assert [one["Subject"] for one in mail.mails] == ["A test from Deskhand"]


def test_the_guide_connects_the_window_to_another_service(tmp_path, screen, served):
    (tmp_path / "server").mkdir()
    with (
        contextlib.closing(Served(tmp_path / "server")) as server,
        contextlib.closing(Window(screen, served)) as window,
    ):
        server.client.request("POST", "/facts", text="my server is in Leeds")
        window.click("Settings")
        window.use("Help me set one up")
        window.wait_for("Give me a desktop of my own")
        assert window.faults() == []
        window.click("Address")
        window.press("ctrl+a")
        window.type(server.url)
        window.click("Access code")
        window.type("wrong\n")
        window.wait_for("That is not its access code")
        window.press("ctrl+a")
        window.type((server.home / "token").read_text() + "\n")
        wait_for(lambda: not window.shows("Give me a desktop of my own"), "the guide to close")
        window.click("Memory")
        window.wait_for("Leeds")


def test_without_a_tray_the_window_waits_in_the_task_bar(screen, served):
    with contextlib.closing(Window(screen, served, "--tray")):
        wait_for(lambda: "Deskhand" in [one.title for one in screen.desktop.hidden_windows()], "the window")
