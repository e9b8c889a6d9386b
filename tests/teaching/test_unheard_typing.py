"""Typing that the listener does not hear as it arrives: through an input method, or into a Mac's password field."""

import dataclasses
import threading
import time

import pytest

from deskhand.task.display.input_events import UNHEARD, KeyEvent
from deskhand.teaching.recording.recorder import Recorder
from deskhand.teaching.recording.steering import Steering
from deskhand.teaching.recording.typed_fields import composed_text
from support.fakes.fake_desktop import FakeDesktop
from support.fakes.paper import Paper, entry, text


def form(**state):
    return Paper(lambda app: [text("City", 20, 60), entry("City", 120, 60)], focus="City", **state)


class LiveDesktop(FakeDesktop):
    def grab(self):
        return dataclasses.replace(super().grab(), time=time.monotonic())


def recorded(keys, shown):
    desktop, moments, finish = LiveDesktop(app := form()), [], threading.Event()
    recorder = Recorder(desktop, desktop, desktop, moments.append, lambda tail: None, Steering())

    def type_it():
        time.sleep(1)
        for key in keys:
            desktop.hear(KeyEvent(time.monotonic(), key, True, key))
            time.sleep(0.05)
        app.fields["City"] = shown
        time.sleep(1.5)
        finish.set()

    with recorder.listening():
        threading.Thread(target=type_it).start()
        recorder.record(finish)
    return moments[0].gesture.text, moments[0].gesture.secret


@pytest.mark.slow
def test_an_input_methods_text_is_taken_from_the_field():
    assert recorded("beijing ", "北京") == ("北京", False)


@pytest.mark.slow
def test_hidden_keys_make_a_secret_whose_value_is_not_known():
    assert recorded(UNHEARD * 6, "") == ("", True)


@pytest.mark.parametrize(("old", "new", "added"), [("東", "東京都", "京都"), ("", "Portland", ""), ("", "Li 北京", "")])
def test_only_what_was_composed_counts(old, new, added):
    before, after = (FakeDesktop(form(fields={"City": held})).described() for held in (old, new))
    assert composed_text(before, after) == added
