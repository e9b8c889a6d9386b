"""What pynput reports on Windows and macOS, and what must be made of it."""

from hypothesis import given
from hypothesis import strategies as st

from deskhand.desktop.portable.portable_listener import KeyDecoder
from deskhand.desktop.portable.space import Space


def pressed(character, *held, option_types=False):
    keys = KeyDecoder(option_types)
    for name in held:
        keys.decode(name, None, True)
    return keys.decode(None, character, True)


def test_a_control_character_is_a_chord():
    assert (pressed("\x01", "ctrl_l").chord, pressed("\x01", "ctrl_l").text) == ("ctrl+a", "")


def test_altgr_types_although_it_comes_as_ctrl_and_alt():
    assert pressed("@", "ctrl_l", "alt_gr").text == "@"
    assert pressed("€", "ctrl_l", "alt_r").text == "€"
    assert pressed("t", "ctrl_l", "alt_l").chord == "ctrl+alt+t"


def test_option_types_on_macos_and_command_does_not():
    assert pressed("ß", "alt", option_types=True).text == "ß"
    assert pressed("s", "cmd", option_types=True).chord == "super+s"


def test_a_dead_key_joins_the_next_letter():
    keys = KeyDecoder()
    keys.decode(None, "´", True, "\u0301")
    assert keys.decode(None, "e", True).text == "é"


@given(
    st.tuples(st.integers(-4000, 0), st.integers(-2000, 0)),
    st.sampled_from([1, 1.25, 2]),
    st.integers(0, 7000),
    st.integers(0, 4000),
)
def test_points_come_back_from_a_monitor_at_a_negative_origin(origin, scale, x, y):
    space, point = Space(origin, scale), (origin[0] + x, origin[1] + y)
    assert space.to_frame(origin) == (0, 0)
    assert space.to_system(space.to_frame(point)) == point
