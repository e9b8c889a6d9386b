"""What macOS reports, in the shapes that its documentation gives, and what must be made of it."""

import itertools

from deskhand.desktop.macos import ax_roles
from deskhand.desktop.macos.mac_desktop import follow_layout
from deskhand.desktop.macos.permissions import Permission, ask_for_missing
from deskhand.desktop.macos.quartz_windows import windows_of
from deskhand.desktop.portable.native_trees import NativeNode, flattened
from deskhand.desktop.portable.space import Space
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box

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
    parts = flattened(window, ax_roles.described, RETINA)[1:]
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
