from hypothesis import given
from hypothesis import strategies as st

from deskhand.task.display.input_events import ButtonEvent, KeyEvent, Motion, WheelEvent
from deskhand.teaching.recording.gestures import GestureReader


def gestures(*events):
    reader = GestureReader((0, 0))
    for event in events:
        reader.hear(event)
    return reader.gestures


def key(name, time=1.0):
    return KeyEvent(time, name, True, name if len(name) == 1 else "")


def click(time, point=(5, 5), to=None):
    return ButtonEvent(time, point, "left", True), ButtonEvent(time + 0.05, to or point, "left", False)


def ctrl(time):
    return KeyEvent(time, "ctrl", True), KeyEvent(time + 0.05, "ctrl", False)


def edited(names):
    """What a text field makes of the keys."""
    text, caret = "", 0
    for name in names:
        if name == "backspace":
            text, caret = text[: max(caret - 1, 0)] + text[caret:], max(caret - 1, 0)
        elif name == "delete":
            text = text[:caret] + text[caret + 1 :]
        elif name in ("left", "right"):
            caret = min(max(caret + (1 if name == "right" else -1), 0), len(text))
        else:
            text, caret = text[:caret] + name + text[caret:], caret + 1
    return text


@given(st.lists(st.sampled_from(["a", "b", "c", "é", "backspace", "delete", "left", "right"]), max_size=25))
def test_the_gestures_leave_the_same_text_as_the_keys_did(names):
    again = []
    for gesture in gestures(*map(key, names)):
        again += gesture.text if gesture.kind == "type" else [gesture.text] * gesture.count
    assert edited(again) == edited(names)


def test_corrections_vanish():
    [typed] = gestures(*map(key, ["L", "m", "a", "x", "backspace", "left", "left", "i", "end"]))
    assert (typed.kind, typed.text) == ("type", "Lima")


def test_quick_clicks_are_one_double_click_and_slow_ones_two():
    assert [g.count for g in gestures(*click(1), *click(1.2))] == [2]
    assert [g.count for g in gestures(*click(1), *click(1.7))] == [1, 1]
    assert [g.count for g in gestures(*click(1), *click(1.2, (40, 5)))] == [1, 1]


def test_a_slip_is_a_click_and_a_pull_a_drag():
    assert [(g.kind, g.to) for g in gestures(*click(1, to=(9, 8)), *click(3, to=(60, 5)))] == [
        ("click", (0, 0)),
        ("drag", (60, 5)),
    ]


def test_notches_add_up():
    [wheel] = gestures(*(WheelEvent(1, (5, 5), (0, way)) for way in (1, 1, 1, -1)))
    assert wheel.to == (0, 2)


def test_two_taps_on_ctrl_read_at_the_pointer_but_chords_and_slow_taps_do_not():
    [read] = gestures(Motion(0.5, (70, 80)), *ctrl(1), *ctrl(1.2))
    assert (read.kind, read.point) == ("read", (70, 80))
    assert gestures(*ctrl(1), *ctrl(3)) == []
    down, up = ctrl(1)
    assert [g.kind for g in gestures(down, KeyEvent(1.02, "c", True, "", ("ctrl",)), up, *ctrl(1.2))] == ["press"]
