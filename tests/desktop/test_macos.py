"""What macOS reports, in the shapes that its documentation gives, and what must be made of it."""

import itertools
from unittest import mock

from deskhand.desktop.macos import ax_roles
from deskhand.desktop.macos.mac_desktop import MacDesktop, follow_layout
from deskhand.desktop.macos.mac_ears import HiddenKeys
from deskhand.desktop.macos.permissions import Permission, ask_for_missing
from deskhand.desktop.macos.quartz_windows import windows_of
from deskhand.desktop.portable.space import Space
from deskhand.desktop.portable.tree_reader import NativeNode, TreeReader, flattened
from deskhand.task.display.accessible import State
from deskhand.task.display.frame import Window
from deskhand.task.display.geometry import Box
from deskhand.task.display.input_events import UNHEARD
from deskhand.task.display.sheet import CellAt
from support.systems import ax

RETINA = Space((0, 0), 2)
_numbers = itertools.count(1)


def node(role, *children, **more):
    attributes = {"AXRole": role, "AXPosition": (10, 20), "AXSize": (100, 30)} | more
    return NativeNode(str(next(_numbers)), attributes, list(children))


def test_a_window_gives_roles_values_and_states_and_never_a_password():
    window = node(
        "AXWindow",
        node("AXButton", AXSubrole="AXCloseButton"),
        node("AXTextField", AXTitle="Name", AXValue="Ana", AXFocused=True, AXSelectedTextRange=(0, 3)),
        node("AXTextField", AXSubrole="AXSecureTextField", AXDescription="PIN", AXValue="1234"),
        node("AXCheckBox", AXTitle="Paid", AXValue=1, AXEnabled=False),
        node("AXPopUpButton", node("AXMenu", node("AXMenuItem"), AXSize=(0, 0)), AXValue="Graz"),
        node("AXTable", node("AXRow", node("AXStaticText", AXValue="Far", AXPosition=(10, 900))), node("AXColumn")),
    )
    parts = flattened(window, ax_roles.described, RETINA).tree[1:]
    assert [(one.role, one.name, one.value, one.states) for one in parts] == [
        ("field", "Name", "Ana", State.FOCUSED | State.HAS_SELECTION | State.ALL_SELECTED),
        ("field", "PIN", None, State.MASKED),
        ("checkbox", "Paid", None, State.CHECKED | State.DISABLED),
        ("dropdown", "", "Graz", 0),
        ("table", "", None, 0),
        ("row", "", None, 0),
        ("text", "Far", None, State.OUT_OF_VIEW),
    ]
    assert parts[0].box == Box(20, 40, 200, 60)


def test_quartz_windows_are_told_apart_and_the_menu_bar_is_the_front_applications():
    def entry(owner, layer, name=""):
        bounds = {"X": 0, "Y": 25, "Width": 400, "Height": 300}
        keys = {"Number": next(_numbers), "OwnerName": owner, "OwnerPID": len(owner), "Layer": layer, "Name": name}
        return {f"kCGWindow{key}": value for key, value in (keys | {"Bounds": bounds}).items()}

    entries = [entry("Notes", 101), entry("Window Server", 24), entry("Dock", 20), entry("Notes", 0)]
    windows = windows_of([*entries, entry("Notes", 0, "Lists"), entry("Safari", 0, "News")], RETINA)
    assert [(one.app, one.kind, one.active) for one in windows] == [
        ("Notes", "popup", False),
        ("Notes", "popup", False),
        ("Notes", "dialog", True),
        ("Notes", "main", False),
        ("Safari", "main", False),
    ]
    assert windows[-1].box == Box(0, 50, 800, 600)


def test_on_a_french_keyboard_cmd_a_is_not_cmd_q():
    codes = {"a": 0x00, "q": 0x0C, "1": 0x12, "[": 0x21, "enter": 0x24}
    follow_layout(codes, {"q": 0x00, "a": 0x0C, "&": 0x12, "1": 0x53, "^": 0x21})
    assert [codes[name] for name in ("a", "q", "1", "[", "enter")] == [0x0C, 0x00, 0x12, None, 0x24]
    follow_layout(russian := {"a": 0x00}, {"ф": 0x00})
    assert russian == {"a": 0x00}


def test_missing_permissions_are_requested_and_their_settings_opened():
    done = []
    granted = Permission("Screen Recording", "ScreenCapture", lambda: True, lambda: done.append("screen"))
    missing = Permission("Input Monitoring", "ListenEvent", lambda: False, lambda: done.append("input"))
    assert ask_for_missing([granted], done.append) == ""
    assert "turn Deskhand on under Input Monitoring." in ask_for_missing([granted, missing], done.append)
    assert done == ["input", "x-apple.systempreferences:com.apple.preference.security?Privacy_ListenEvent"]


def test_a_floating_panel_is_not_the_front_window():
    def entry(owner, layer):
        keys = {"Number": next(_numbers), "OwnerName": owner, "OwnerPID": len(owner), "Layer": layer, "Name": owner}
        bounds = {"X": 0, "Y": 25, "Width": 400, "Height": 300}
        return {f"kCGWindow{key}": value for key, value in (keys | {"Bounds": bounds}).items()}

    entries = [entry("zoom.us", 3), entry("Notes", 0), entry("zoom.us", 0)]
    for focused, front in ((0, 1), (len("Notes"), 1), (len("zoom.us"), 2)):
        assert [one.active for one in windows_of(entries, RETINA, focused)].index(True) == front


def read(*children, app="Numbers", **attributes):
    calls = ax.calls_on(ax.AxElement("AXWindow", *children, AXTitle="Limits", **attributes))
    window, reader = Window(1, app, "Limits", "main", Box(20, 40, 200, 60), pid=7), TreeReader(calls)
    return reader.read(window, RETINA), reader, window


def test_chrome_is_asked_for_its_role_and_then_pressed_for_its_page():
    page = ax.AxElement("AXWebArea", AXURL="https://shop.example/orders")
    for children, is_pressed in (([page], False), ([ax.AxElement("AXToolbar")], True)):
        reading, reader, _ = read(*children, app="Google Chrome")
        services = reader._calls._ax
        assert (services.asked[0], "AXEnhancedUserInterface" in services.application.attributes) == (
            "AXRole",
            is_pressed,
        )
        assert reading.page == "https://shop.example/orders" * (not is_pressed)


def test_a_sheet_gives_its_cells_and_a_window_its_document():
    sheet = ax.AxSheet("Limits", [["Name", "Limit"], ["Ana", "500"]])
    reading, reader, window = read(sheet, AXDocument="file:///Users/ida/My%20limits.numbers")
    cells = reader.cells(reading.sheet.handle, [CellAt(1, 1), CellAt(40, 0)], RETINA)
    assert (reading.sheet.name, [cell.text for cell in cells]) == ("Limits", ["500", ""])
    assert reader._calls.document_in(window, RETINA) == "/Users/ida/My limits.numbers"


def test_a_selection_is_counted_in_characters():
    reading, reader, _ = read(ax.AxElement("AXTextArea", AXValue="😀 Ana", AXSelectedTextRange=(3, 3)))
    assert reading.tree[-1].states & State.WRITABLE and reader.selection(reading.tree[-1].handle) == (2, 5)


def test_keys_that_the_system_hides_are_told_as_unheard():
    counts, hidden, heard = iter([10, 11, 14, 16]), iter([False, True, True, False]), []
    keys = HiddenKeys(lambda: next(counts), lambda: next(hidden), heard.append)
    for _ in range(3):
        keys.look()
    assert [event.text for event in heard] == [UNHEARD] * 3


def test_a_notch_is_a_line_and_typing_never_asks_for_the_layout():
    desktop = MacDesktop.__new__(MacDesktop)
    desktop._quartz = quartz = mock.Mock(kCGScrollEventUnitLine="line")
    desktop.wheel((0, 2))
    assert [call.args[1:] for call in quartz.CGEventCreateScrollWheelEvent.call_args_list] == [("line", 2, -1, 0)] * 2
    desktop.send_character("😀")
    assert [call.args[1:] for call in quartz.CGEventKeyboardSetUnicodeString.call_args_list] == [(2, "😀")] * 2
