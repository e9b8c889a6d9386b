"""Text is text and chords are chords, on any layout."""

import pytest
from Xlib import X

from deskhand.teaching.recording.gestures import GestureReader
from support.display import wait_for

TEXT = "azerty QWERTY <a@b|c> É€ß ^`~ 0123 Привет 日本"
CHINESE = "".join(map(chr, range(0x4E00, 0x4E00 + 300)))


@pytest.mark.parametrize("layout", ["us", "fr", "de", "ru"])
def test_it_types_the_same_text_on_each_layout(screen, depot, layout):
    screen.layout(layout)
    depot.open("text")
    screen.xdo("key", "Caps_Lock")
    list(screen.desktop.write(TEXT))
    wait_for(lambda: len(depot.text) >= len(TEXT), "all of it", 10)
    assert depot.text == TEXT
    assert screen.x.screen().root.query_pointer().mask & 2, "Caps Lock is on again"


def test_hundreds_of_distinct_characters_arrive_and_the_layout_is_put_back(screen, depot):
    depot.open("text")
    screen.xdo("key", "shift")

    def layout():
        return [set(keysyms) - {0} for keysyms in screen.x.get_keyboard_mapping(8, 248)]

    before = layout()
    list(screen.desktop.write(CHINESE))
    screen.desktop.close()
    assert depot.text == CHINESE
    assert layout() == before


@pytest.mark.parametrize(
    ("layout", "keys", "heard"),
    [
        ("fr", "24 25 38", "azq"),
        ("de", "+108 24 -108", "@"),
        ("de", "21 26 66 38 66 38", "éAa"),
        ("us", "77 87 88", "12"),
        ("us", "+50 23 -50", "shift+tab"),
        ("fr", "+37 24 -37", "ctrl+a"),
        ("us", "+37 +50 21 -50 -37", "ctrl+plus"),
        ("ru,us", "38 +37 54 -37", "ф ctrl+c"),
    ],
    ids=["azerty", "AltGr", "dead key and Caps Lock", "numpad", "Shift+Tab", "chord", "symbol", "Cyrillic"],
)
def test_it_hears_what_the_keys_mean(screen, layout, keys, heard):
    """A keycode with + is only pressed, and with - only released."""
    screen.layout(layout)
    reader = GestureReader((0, 0))
    with screen.desktop.listen(reader.hear):
        for key in keys.split():
            screen.xdo({"+": "keydown", "-": "keyup"}.get(key[0], "key"), key.lstrip("+-"))
        screen.settle(0.4)
    assert " ".join(gesture.text for gesture in reader.gestures) == heard


def test_it_hears_characters_that_an_on_screen_keyboard_maps_for_a_moment(screen):
    reader = GestureReader((0, 0))
    with screen.desktop.listen(reader.hear):
        screen.xdo("type", "--delay", 30, "für 東京")
        screen.settle(0.4)
    assert [gesture.text for gesture in reader.gestures] == ["für 東京"]


def test_a_button_that_a_killed_run_left_down_is_let_go_before_the_next_run(screen):
    screen.xdo("mousedown", 1)
    with screen.desktop.lease():
        assert not screen.x.screen().root.query_pointer().mask & X.Button1Mask
