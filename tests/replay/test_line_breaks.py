"""Typing never presses anything."""

import pytest

from support.fakes.fake_desktop import perform, teach
from support.fakes.paper import Paper, button, entry, text


def chat(app):
    send = app.does(lambda: app.fields.pop("Message"), "It was sent")
    return [text("Message", 20, 80), entry("Message", 110, 80), button("Send", 110, 130, send)]


@pytest.fixture(scope="module")
def sending():
    app = Paper(chat)
    script = ("click", app.middle_of("Message", -1)), ("type", "Good day"), ("click", app.middle_of("Send"))
    return teach(app, "Send the message Good day", *script)


@pytest.mark.parametrize("message", ["Dear Jon,\nall is well", "Dear Jon,\r\nall is well"])
def test_a_line_break_is_pasted(sending, message):
    run = perform(sending, app := Paper(chat), message=message)
    assert (run.status, app.log) == ("done", ["Dear Jon,\nall is well"]), run.message
    assert ("ctrl+v" in app.chords, "enter" in app.chords, app.clipboard) == (True, False, "")


def test_a_field_that_drops_the_second_line_stops_the_run(sending):
    app = Paper(chat, mangle=lambda typed: typed.split("\n")[0])
    assert (perform(sending, app, message="Dear Jon,\nall is well").status, app.log) == ("stuck", [])
