"""The desktop back end for macOS."""

import importlib
import sys
from collections.abc import Mapping, MutableMapping

from msgspec.structs import replace

from deskhand.desktop import obstacles
from deskhand.desktop.macos import ax_roles, permissions
from deskhand.desktop.macos.ax_calls import AxCalls
from deskhand.desktop.macos.quartz_windows import windows_of
from deskhand.desktop.portable.native_trees import NativeTrees
from deskhand.desktop.portable.portable_desktop import PortableDesktop
from deskhand.desktop.protocol import Accessibility
from deskhand.task.display.frame import Window
from deskhand.task.errors import BadInput

_KEY_NAMES = {"super": "command"}
_KEYPAD = range(0x41, 0x5D)


def follow_layout(codes: MutableMapping[str, int | None], layout: Mapping[str, int]) -> None:
    """Make pyautogui's table of US key positions that of the layout. On a French keyboard, its A would be Q.

    A layout without Latin letters keeps the US positions, as macOS uses those for its shortcuts.
    """
    if "a" not in layout:
        return
    taken = set(layout.values())
    # The digits of a French keyboard need Shift, but its shortcuts go by their keys.
    codes.update(
        {name: None for name, code in codes.items() if len(name) == 1 and not name.isdigit() and code in taken}
    )
    codes.update({name: code for name, code in layout.items() if len(name) == 1 and code not in _KEYPAD})


class MacDesktop(PortableDesktop):
    def __init__(self) -> None:
        if advice := permissions.missing_permissions():
            raise BadInput(advice)
        self._quartz = importlib.import_module("Quartz")
        screenshots = importlib.import_module("mss.darwin")
        # By default mss asks for a Retina screen at half its resolution.
        vars(screenshots)["IMAGE_OPTIONS"] &= ~screenshots.kCGWindowImageNominalResolution
        for unused in ("mouseinfo", "pymsgbox"):  # they end the process where tkinter is missing
            sys.modules.setdefault(unused, None)  # type: ignore[arg-type]
        import pyautogui
        import pynput
        from pynput._util.darwin import get_unicode_to_keycode_map

        pyautogui.PAUSE, pyautogui.FAILSAFE = 0, False  # the stop hotkey replaces its fail-safe screen corner
        follow_layout(pyautogui.platformModule.keyboardMapping, get_unicode_to_keycode_map())
        self._chords, self._keyboard, self._calls = pyautogui, pynput.keyboard.Controller(), AxCalls()
        super().__init__()

    def _listed(self, which: int) -> list[Window]:
        quartz = self._quartz
        which |= quartz.kCGWindowListExcludeDesktopElements
        return windows_of(quartz.CGWindowListCopyWindowInfo(which, quartz.kCGNullWindowID) or (), self.space)

    def visible_windows(self) -> list[Window]:
        return self._listed(self._quartz.kCGWindowListOptionOnScreenOnly)

    def hidden_windows(self) -> list[Window]:
        shown = {window.id for window in self.visible_windows()}
        everything = self._listed(self._quartz.kCGWindowListOptionAll)
        return [
            replace(one, active=False) for one in everything if one.id not in shown and one.kind == "main" and one.title
        ]

    def focus(self) -> object:
        return next((window.id for window in self.visible_windows() if window.active), 0)

    def activate(self, window: Window) -> None:
        self._calls.bring_to_front(window, self.space)

    def accessibility(self) -> Accessibility:
        return NativeTrees(AxCalls, ax_roles.described, lambda: self.space)

    def obstacle(self) -> str | None:
        session = self._quartz.CGSessionCopyCurrentDictionary()
        return obstacles.LOCKED if session and session.get("CGSSessionScreenIsLocked") else None

    def send_key(self, name: str, down: bool) -> bool:
        theirs = _KEY_NAMES.get(name, name)
        if is_known := self._chords.platformModule.keyboardMapping.get(theirs) is not None:
            (self._chords.keyDown if down else self._chords.keyUp)(theirs)
        return is_known

    def send_character(self, character: str) -> None:
        self._keyboard.type(character)
