"""Whatever cuts into a lesson or a run, nothing is lost, nothing stays pressed, and no key goes astray."""

import json
import signal

import pytest
from Xlib import X

from support.apps.depot import Depot
from support.display import end, wait_for

LONG = "all work and no play " * 150


@pytest.fixture
def note(deskhand, depot, person):
    depot.open("text")
    with deskhand.lesson("note", "Write down hello there"):
        person.click((300, 250))
        person.type("hello there")
    depot("text.clear()")


def typing(deskhand, depot):
    process = deskhand.begin("run", "note", "--set", f"text={LONG}")
    wait_for(lambda: depot.text, "the first letter")
    return process


@pytest.mark.parametrize("how", ["signal", "hotkey"])
def test_stop_ends_the_typing_in_mid_text(note, deskhand, depot, screen, how):
    process = typing(deskhand, depot)
    process.send_signal(signal.SIGINT) if how == "signal" else screen.xdo("key", "ctrl+shift+F12")
    at_stop = len(depot.text)
    result = deskhand.finish(process)
    assert (result.exit, result.status) == (1, "stopped")
    assert len(depot.text) - at_stop < 50  # at 6 ms or more for each, 50 characters take 300 ms
    assert screen.held() == []
    assert deskhand("list", "runs").status == "stopped"


def test_keys_do_not_follow_the_focus_into_another_window(note, deskhand, depot, screen):
    other = Depot(screen).open("text", title="Diary", at=(700, 50))
    process = deskhand.begin("run", "note", "--set", f"text={LONG[:400]}")
    wait_for(lambda: depot.text, "the first letter")
    screen.xdo("windowactivate", screen.window("Diary").id)
    assert deskhand.finish(process).status == "done"
    # Only a key that was already on its way can arrive there.
    assert len(other.text) <= 1
    assert len(depot.text) + len(other.text) == 400


def test_a_minimised_window_is_brought_back(note, deskhand, depot, screen):
    screen.xdo("windowminimize", "--sync", screen.window("Depot").id)
    assert deskhand.ask("Write down back again").status == "done"
    assert depot.text == "back again"


def test_a_display_that_dies_fails_the_run_and_keeps_its_trace(note, deskhand, depot, screen):
    process = typing(deskhand, depot)
    assert "Another lesson or run" in deskhand.ask("Write down second").message
    end(screen.server)
    result = deskhand.finish(process)
    assert (result.exit, result.status, result.errors) == (1, "failed", "")
    assert f"The display {screen.name} has closed" in result.message
    assert [step["sent"] for step in deskhand("show", "--run", 1).steps] == [True, True]


def test_a_run_that_was_killed_does_not_stay_running(note, deskhand, depot):
    process = typing(deskhand, depot)
    assert deskhand("list", "runs").status == "running"
    process.kill()
    process.wait()
    assert "ended in the middle" in deskhand("show").message


def test_nothing_is_sent_to_a_locked_screen(note, deskhand, depot, screen):
    root = screen.x.screen().root
    size, heard = root.get_geometry(), X.KeyPressMask | X.ButtonPressMask | X.PointerMotionMask
    screen.xdo("mousemove", 1490, 940)
    locker = root.create_window(
        0, 0, size.width, size.height, 0, X.CopyFromParent, override_redirect=True, event_mask=heard
    )
    locker.map()
    locker.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
    result = deskhand.finish(deskhand.begin("ask", "Write down secret plans"))
    assert result.status == "stuck"
    assert "screen is locked" in result.message
    screen.x.sync()
    events = [screen.x.next_event().type for _ in range(screen.x.pending_events())]
    assert not {X.KeyPress, X.ButtonPress, X.MotionNotify} & set(events)


@pytest.mark.parametrize("what", ["deskhand", "the display"])
def test_a_lesson_survives_a_crash(deskhand, depot, person, screen, tmp_path, what):
    depot.open("text")
    process = deskhand.begin_lesson("note", "Write down hello there")
    person.click((300, 250))
    person.type("hello there")
    screen.settle(2)
    if what == "deskhand":
        process.kill()
        process.wait()
    else:
        end(screen.server)
        crashed = deskhand.finish(process)
        assert (crashed.exit, crashed.errors.count("\n")) == (1, 1)
        assert "--resume" in crashed.errors
    assert deskhand("list").lines == [{"task": "note", "unfinished": True}]
    if what == "deskhand":
        with deskhand.lesson("note", "Write down hello there", "--resume"):
            person.press("Return")
        assert deskhand.steps == ["Click an empty part of the window", 'Type "{text}"', "Press Enter"]
        assert [line.get("unfinished") for line in deskhand("list").lines] == [None]


def test_the_hotkey_finishes_a_lesson_and_is_no_part_of_it(deskhand, depot, person):
    depot.open("text")
    process = deskhand.begin_lesson("note", "Write down hello")
    person.type("hello")
    person.press("ctrl+shift+F12")
    assert process.wait(60) == 0
    saved = json.loads(process.stdout.read().splitlines()[-1])
    assert [step["description"] for step in saved["steps"]] == ['Type "{text}"']
