"""What Windows reports, in the shapes that its documentation gives, and what must be made of it."""

import itertools

import pytest

from deskhand.desktop.portable.portable_listener import KeyDecoder
from deskhand.desktop.portable.space import Space
from deskhand.desktop.portable.tree_reader import NativeNode, flattened
from deskhand.desktop.programs import split_command
from deskhand.desktop.win32 import uia_roles, window_kinds
from deskhand.desktop.win32.virtual_keys import HookDecoder, code_of
from deskhand.desktop.win32.window_kinds import WS_CAPTION, WS_EX_TOOLWINDOW, WS_MINIMIZE, WS_POPUP, RawWindow
from deskhand.task.display.accessible import State
from deskhand.task.display.frame import Window
from deskhand.task.display.geometry import Box

SPACE = Space((-1920, 0), 1)  # a second monitor stands on the left
WINDOW = Window(1, "app", "Orders", "main", Box(1920, 0, 800, 600), pid=7)
BUTTON, CHECK_BOX, COMBO_BOX, EDIT, LIST_ITEM, RADIO, SCROLL_BAR, TEXT = (
    50000,
    50002,
    50003,
    50004,
    50007,
    50013,
    50014,
    50020,
)
DATA_GRID, DATA_ITEM, DOCUMENT, FRAME = 50028, 50029, 50030, 50032
_handles = itertools.count()


def node(kind, name="", *children, **more):
    properties = {"ControlType": kind, "Name": name, "BoundingRectangle": (10, 20, 100, 30)} | more
    return NativeNode(str(next(_handles)), properties, list(children))


def holding(text, **more):
    return {"IsValuePatternAvailable": True, "ValueValue": text, "ValueIsReadOnly": False} | more


def tree(*children):
    return flattened(node(FRAME, "Orders", *children), uia_roles.described, SPACE).tree[1:]


def test_a_form_gives_roles_values_and_states_and_never_a_password():
    parts = tree(
        node(EDIT, "Note", node(TEXT, "a"), **holding("a\r\nb", HasKeyboardFocus=True)),
        node(EDIT, "PIN", **holding("1234", IsPassword=True)),
        node(CHECK_BOX, "Paid", IsTogglePatternAvailable=True, ToggleToggleState=1),
        node(RADIO, "Cash", SelectionItemIsSelected=True),
        node(BUTTON, "Save", IsEnabled=False),
        node(SCROLL_BAR, "Vertical", node(BUTTON, "Line up")),
    )
    assert [(one.role, one.name, one.value, one.states) for one in parts] == [
        ("field", "Note", "a\nb", State.FOCUSED),
        ("field", "PIN", None, State.MASKED),
        ("checkbox", "Paid", None, State.CHECKED),
        ("checkbox", "Cash", None, State.CHECKED),
        ("button", "Save", None, State.DISABLED),
    ]
    assert parts[0].box == Box(1930, 20, 100, 30)


@pytest.mark.parametrize(("state", "roles"), [(0, ["dropdown"]), (1, ["dropdown", "option"])])
def test_a_drop_down_has_options_only_while_it_is_open(state, roles):
    folding = {"IsExpandCollapsePatternAvailable": True, "ExpandCollapseExpandCollapseState": state}
    assert [one.role for one in tree(node(COMBO_BOX, "City", node(LIST_ITEM, "Graz"), **folding))] == roles


def test_a_cell_is_named_by_its_text_and_a_virtual_grid_is_partial():
    cell = node(DATA_ITEM, "B7", **holding("Ana Lima", IsGridItemPatternAvailable=True))
    grid, row, cell = tree(node(DATA_GRID, "", node(DATA_ITEM, "", cell), GridRowCount=900))
    assert (grid.states, row.role, cell.role, cell.name) == (State.PARTIAL, "row", "cell", "Ana Lima")


def test_a_page_keeps_only_its_site():
    address = holding("https://shop.example/orders?key=1", ValueIsReadOnly=True)
    page, toast = tree(node(DOCUMENT, "Shop", node(TEXT, "Saved", AriaRole="status"), **address))
    assert (page.role, page.id, page.value, toast.role) == ("document", "https://shop.example", None, "status")


def test_windows_are_told_apart_and_those_that_are_not_drawn_are_left_out():
    def raw(title, window_class="Frame", **more):
        return RawWindow(len(title), 7, title, window_class, (0, 0, 400, 300), **more)

    raws = [
        raw("hint", "tooltips_class32", style=WS_POPUP),
        raw("menu", "#32768", style=WS_POPUP),
        raw("suggestions", style=WS_POPUP, extended_style=WS_EX_TOOLWINDOW),
        raw("Save as", "#32770", has_owner=True),
        raw("elsewhere", is_cloaked=True),
        raw("minimised", style=WS_CAPTION | WS_MINIMIZE),
        raw("Notes", client_top=31),
        raw("wallpaper", "Progman"),
    ]
    shown = list(window_kinds.shown(raws, 5, SPACE, lambda pid: "app", 23))
    assert [one.kind for one in shown] == ["tip", "popup", "popup", "dialog", "main", "border"]
    assert (shown[4].box, shown[4].active) == (Box(1920, 23, 400, 277), True)
    assert [one.title for one in window_kinds.put_away(raws, SPACE, str)] == ["minimised"]


def german(key, scan, held, caps_lock):
    if 0x11 in held:
        return {0x51: "@"}.get(key, ""), False
    if key == 0xDD:
        return "´", True
    letter = {0x67: "7"}.get(key, chr(key))
    return letter if (0x10 in held) != caps_lock else letter.lower(), False


def heard(*keys):
    """A tuple holds its first keys down while it taps the last. A key with a scan code is a list."""
    decoder, events = HookDecoder(KeyDecoder(False), german, False), []
    for chord in keys:
        chord = [one if isinstance(one, list) else [one, 0] for one in (chord if isinstance(chord, tuple) else [chord])]
        events += [decoder.decode(*key, True) for key in chord]
        for key in reversed(chord):
            decoder.decode(*key, False)
    return [event for event in events if event]


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ([0x67], "7"),
        ([0x14, 0x41, (0xA0, 0x42)], "Ab"),
        ([([0xA2, 0x21D], 0xA5, 0x51), 0x51], "@q"),
        ([0xDD, 0x45, 0xDD, 0x20, 0xDD, 0x51], "é´´q"),
        ([[0xE7, 0xD83D], [0xE7, 0xDE00]], "😀"),
    ],
    ids=["keypad", "Caps Lock", "AltGr", "dead key", "on-screen keyboard"],
)
def test_keys_are_heard_as_what_they_type(keys, text):
    assert "".join(event.text for event in heard(*keys)) == text


def test_a_chord_types_nothing_and_is_sent_by_its_letter():
    assert [(event.chord, event.text) for event in heard((0xA2, 0x53))][-1] == ("ctrl+s", "")
    assert (code_of("s", None), code_of("left", None), code_of("nokey", None)) == (0x53, 0x25, 0)


def test_a_command_keeps_its_backslashes():
    line = r""" "C:\Program Files\app.exe" C:\new\Ida's.txt """
    assert split_command(line, on_windows=True) == (r"C:\Program Files\app.exe", "C:\\new\\Ida's.txt")
