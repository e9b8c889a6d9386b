"""Speech goes into a virtual microphone, and comes out as text in the real window and on the command line."""

import contextlib

import pytest

from deskhand.service.library.library import Library
from deskhand.service.speech.spoken_words import as_typed
from support.display import wait_for
from support.fakes.steps import task, typing
from support.voices import VirtualMicrophone, spoken, until_heard
from support.window import Window

APPLES, TYPED = "Add twenty five apples to the basket", "Add 25 apples to the basket"


@pytest.fixture
def shop(served):
    with contextlib.closing(Library(served.home)) as library:
        library.save(task("Add {count} apples to the basket", typing("{count}"), count="3"))
    return served


def test_holding_the_key_fills_the_prompt_and_runs_nothing(screen, shop, tmp_path):
    microphone = VirtualMicrophone(screen, tmp_path)
    with contextlib.closing(Window(screen, shop, **microphone.env)) as window:
        window.wait_for("Add {count} apples")
        window.click("What should I do?")
        assert not microphone.is_open

        def speak():
            screen.xdo("keydown", "F2")
            window.wait_for("I am listening.")
            assert microphone.is_open
            screen.xdo("sleep", 0.5)
            microphone.say(APPLES)
            screen.xdo("sleep", 1, "keyup", "F2")
            window.wait_for_any("This is what I heard", "I heard no words")
            return window.text_of("What should I do?")

        assert (until_heard(speak, TYPED), microphone.is_open) == (TYPED, False)

        window.click("Speak")
        window.wait_for("I am listening.")
        screen.xdo("sleep", 1)
        window.click("Stop listening")
        window.wait_for("I heard no words")
        window.click("Speak")
        window.wait_for("I am listening.")
        window.click("History")
        wait_for(lambda: not microphone.is_open, "the microphone to close, as it no longer shows")
    assert (shop.client.runs(), [file for file in shop.home.rglob("*") if file.suffix == ".wav"]) == ([], [])


def test_without_a_microphone_it_says_so(screen, shop, tmp_path):
    (settings := tmp_path / "alsa.conf").touch()
    with contextlib.closing(Window(screen, shop, ALSA_CONFIG_PATH=str(settings), PULSE_SERVER="unix:none")) as window:
        window.wait_for("Add {count} apples")
        window.click("Speak")
        window.wait_for("I find no microphone")


def test_answers_are_read_aloud_only_once_that_is_chosen(screen, shop, tmp_path):
    (voice := tmp_path / "bin/espeak-ng").parent.mkdir()
    voice.write_text(f"#!/bin/sh\ncat >>{tmp_path}/heard\n")
    voice.chmod(0o755)
    with contextlib.closing(Window(screen, shop, PATH=f"{voice.parent}:{screen.env['PATH']}")) as window:
        window.wait_for("Add {count} apples")
        window.type("Remember that my office is in Leeds\n")
        window.wait_for("My answer")
        assert not (tmp_path / "heard").exists()
        window.click("Settings")
        window.use("Read answers aloud")
        window.press("Escape")
        window.type("Where is my office?\n")
        wait_for(lambda: (tmp_path / "heard").exists() and "Leeds" in (tmp_path / "heard").read_text(), "the answer")


def test_a_recording_is_shown_and_runs_only_when_a_person_has_agreed(shop, tmp_path):
    sound = spoken(APPLES, tmp_path / "said.wav")
    planned = shop.deskhand("ask", "--audio", sound, "--dry-run")
    assert (planned.status, planned.values) == ("planned", {"count": "25"})
    assert "that you have not seen" in shop.deskhand("ask", "--audio", sound, "--yes").message
    assert shop.deskhand.answering(["n", ""], "ask", "--audio", sound).status == "stopped"
    (other := tmp_path / "other.wav").write_text("no sound")
    assert ("no sound" in shop.deskhand("ask", "--audio", other).message, shop.client.runs()) == (True, [])


@pytest.mark.parametrize(
    ("heard", "typed"),
    [
        ("Book it for the fourth of March, 2027.", "Book it for 4 March 2027"),
        ("Pay twelve hundred and fifty to Jon on March third.", "Pay 1250 to Jon on March 3"),
        ("Set the stock to one.", "Set the stock to 1"),
        ("Open the first row of this one", "Open the first row of this one"),
        ("Mail ana at example dot com.", "Mail ana@example.com"),
        ("What is the balance?", "What is the balance?"),
    ],
)
def test_numbers_and_dates_are_written_as_people_type_them(heard, typed):
    assert as_typed(heard) == typed
