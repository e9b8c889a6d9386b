import zipfile

import cv2
import numpy as np
import pytest

from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.senses.pixel_screen import PixelScreen
from deskhand.service.library.library import Library
from deskhand.task.display.frame import Frame
from support.apps.orders import fill, teach_order
from support.command import Deskhand
from support.display import wait_for

PASSWORD = "tr0ub4dor&3"


@pytest.fixture
def keyring(deskhand, keyring_env):
    deskhand.env |= keyring_env


def test_a_sign_in_is_replayed_from_the_keyring_and_its_password_is_nowhere_else(
    keyring, deskhand, browser, person, tmp_path
):
    browser.open("order", masked=1)
    with deskhand.lesson("sign-in", "Sign in as Ana Lima"):
        person.click(browser.box("#customer"))
        person.type("Ana Lima")
        person.press("Tab", "Tab")
        person.type(PASSWORD)
        person.press("Return")

    browser.open("order", masked=1)
    result = deskhand.ask("Sign in as Jon Berg")
    assert (result.status, browser.log) == ("done", [f"Jon Berg|{PASSWORD}"]), result.message
    file = tmp_path / "sign-in.zip"
    assert deskhand("export", "sign-in", file).exit == 0
    deskhand("settings", "embedding-model", "none")
    printed = [deskhand.taught, result, deskhand("show"), deskhand("show", "sign-in"), deskhand("recall", "sign in")]
    assert PASSWORD[:6] not in str(printed) + zipfile.ZipFile(file).read("task.json").decode()
    assert deskhand.files_with(PASSWORD[:6]) == []

    other = Deskhand(tmp_path / "other", deskhand.screen)
    other.env = deskhand.env | {"DESKHAND_HOME": str(other.home)}
    other("import", file)
    assert "DESKHAND_SECRET_" in other.ask("Sign in as Wei Sato").errors, "the keyring's entry belongs to its folder"
    other.env[f"DESKHAND_SECRET_{deskhand.taught.slots[1].upper()}"] = "another"
    untrusted = other.finish(other.begin("ask", "Sign in as Wei Sato"))
    assert (untrusted.status, "chrom" in untrusted.message, len(browser.log)) == ("stuck", True, 1)
    assert other.ask("Sign in as Wei Sato").status == "done"
    result = other.finish(other.begin("ask", "Sign in as Omar Lind"))
    assert result.status == "done", result.message


def test_a_step_that_is_marked_secret_leaves_every_file(keyring, deskhand, browser, person):
    browser.open("order")
    teach_order(deskhand, browser, person, voucher="GOLD2291")
    assert 'where "GOLD2291" comes from' in deskhand.ask("Take an order from Jon Berg").message
    deskhand("edit", "order", "--answer", 1, 1)
    assert deskhand.ask("Take an order from Jon Berg").status == "done"
    assert deskhand.files_with("GOLD2291")

    assert deskhand("edit", "order", "--secret", 2).steps[1]["description"] == 'Fill "Voucher" with the secret {secret}'
    assert (deskhand.files_with("GOLD2291"), list(deskhand.home.rglob("*.jpg"))) == ([], [])
    browser.open("order")
    assert deskhand.ask("Take an order from Wei Sato").status == "done"
    assert (browser.log, deskhand.files_with("GOLD2291")) == (["Wei Sato|GOLD2291"], [])


def pictures_with(deskhand, words):
    """Returns how many of the stored pictures of lessons and runs show these words."""
    library = Library(deskhand.home)
    stored = [data for (data,) in library.store.db.rows("select png from pictures")]
    stored += [file.read_bytes() for file in deskhand.home.rglob("*.jpg")]
    frames = [Frame(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR), (), (0, 0), 0) for data in stored]
    screens = (PixelScreen(Canvas(frame, frame.whole)) for frame in frames)
    return sum(bool(screen.find_text(words, screen.root, is_value=False, inside=True)) for screen in screens)


@pytest.mark.parametrize("field", [{"named": "Password"}, {"masked": 1, "shows": 1}], ids=["labelled", "shown"])
def test_a_password_that_the_page_shows_is_in_no_file_or_picture(keyring, deskhand, browser, person, tmp_path, field):
    plain = "walrus-tango-77"
    browser.open("order", **field)
    with deskhand.lesson("order", "Take an order from Ana Lima"):
        fill(browser, person, customer="Ana Lima", voucher=plain)
        if "shows" in field:
            person.click(browser.box("#show"))
        person.click(browser.box("#save"))

    deskhand.env["DESKHAND_HOME"] = str(moved := deskhand.home.rename(tmp_path / "moved"))
    deskhand.home = moved
    browser.open("order", **field)
    result = deskhand.ask("Take an order from Jon Berg")
    assert (result.status, browser.log) == ("done", [f"Jon Berg|{plain}"]), result.message
    assert [deskhand.files_with(part) for part in ("walrus", "tango")] == [[], []]
    assert (pictures_with(deskhand, plain), pictures_with(deskhand, "Customer") > 2) == (0, True)


def test_a_lesson_keeps_only_the_windows_that_it_used(deskhand, browser, person, screen):
    def shows_letter():
        frame = screen.desktop.grab()
        seen = PixelScreen(Canvas(frame, frame.whole))
        return seen.find_text("Private letter", seen.root, is_value=False, inside=True)

    browser.open("order")
    look = "-T", "Divorce papers", "-geometry", "40x4-0-0", "-fa", "DejaVu Sans Mono"
    screen.start("xterm", *look, "-hold", "-e", "echo", "Private letter")
    wait_for(shows_letter, "the other window")
    teach_order(deskhand, browser, person)
    assert (deskhand.files_with("Divorce"), pictures_with(deskhand, "Private letter")) == ([], 0)
