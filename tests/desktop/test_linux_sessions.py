"""What differs between Linux desktops: lock screens, snaps and display numbers."""

import os
import threading

import pytest
from jeepney import HeaderFields, new_method_return
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

from deskhand.agent.safety.consequences import starts_programs
from deskhand.desktop.obstacles import session_is_locked
from deskhand.desktop.own import browser, keeper


@pytest.mark.parametrize("is_active", [True, False])
def test_gnomes_lock_screen_is_noticed(screen, monkeypatch, is_active):
    monkeypatch.setattr(os, "environ", {"DBUS_SESSION_BUS_ADDRESS": (address := screen.bus())})
    assert not session_is_locked()
    with open_dbus_connection(address) as shell:
        shell.send_and_get_reply(message_bus.RequestName("org.gnome.ScreenSaver"))

        def answer():
            while (call := shell.receive(timeout=20)).header.fields.get(HeaderFields.member) != "GetActive":
                pass
            shell.send(new_method_return(call, "b", (is_active,)))

        (answering := threading.Thread(target=answer)).start()
        assert session_is_locked() == is_active
        answering.join()


def test_a_snap_is_passed_over_for_another_browser(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(name, content):
        (tmp_path / name).write_text(content)
        (tmp_path / name).chmod(0o755)

    install("snap", "")
    (tmp_path / "chromium").symlink_to(tmp_path / "snap")
    install("chromium-browser", '#!/bin/sh\nexec /snap/bin/chromium "$@"')
    assert browser.usable_browser() == ""
    install("brave-browser", "#!/bin/sh")
    assert browser.usable_browser() == "brave-browser"


def test_the_assistants_display_is_never_a_users_or_a_taken_one(monkeypatch):
    monkeypatch.setattr(keeper, "DISPLAYS", (1000, 1002))
    monkeypatch.setattr(os.path, "lexists", lambda path: path == "/tmp/.X11-unix/X1000")
    assert {keeper.free_display() for _ in range(20)} == {1001}


def test_a_model_may_not_press_super_except_as_a_macs_cmd():
    assert [starts_programs("super+e", system) for system in ("linux", "win32", "darwin")] == [True, True, False]
