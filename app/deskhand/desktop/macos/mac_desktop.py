"""The desktop back end for macOS."""

import contextlib
import importlib
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, MutableMapping

from msgspec.structs import replace

from deskhand.desktop import obstacles
from deskhand.desktop.macos import permissions
from deskhand.desktop.macos.ax_calls import AxCalls
from deskhand.desktop.macos.mac_ears import MacEars
from deskhand.desktop.macos.quartz_windows import windows_of
from deskhand.desktop.portable.helper_process import HelperLine, HelperProcess
from deskhand.desktop.portable.native_trees import NativeTrees
from deskhand.desktop.portable.portable_desktop import PortableDesktop
from deskhand.desktop.protocol import Accessibility
from deskhand.task.display.frame import Window
from deskhand.task.display.geometry import Point
from deskhand.task.errors import BadInput
from deskhand.task.model.tasks import Launch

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


def _tell_layout(line: HelperLine) -> None:
    """macOS may end a process that asks for the layout on any thread but its main one, and a job has no such thread."""
    from pynput._util.darwin import get_unicode_to_keycode_map

    line.send(get_unicode_to_keycode_map())


class MacDesktop(PortableDesktop):
    ears = MacEars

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

        pyautogui.PAUSE, pyautogui.FAILSAFE = 0, False  # the stop hotkey replaces its fail-safe screen corner
        with contextlib.closing(HelperProcess(_tell_layout)) as helper:
            follow_layout(pyautogui.platformModule.keyboardMapping, helper.receive())
        self._chords, self._calls = pyautogui, AxCalls()
        super().__init__()

    def _listed(self, which: int) -> list[Window]:
        quartz = self._quartz
        which |= quartz.kCGWindowListExcludeDesktopElements
        entries = quartz.CGWindowListCopyWindowInfo(which, quartz.kCGNullWindowID) or ()
        return windows_of(entries, self.space, self._calls.focused_pid())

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
        return NativeTrees(AxCalls, lambda: self.space)

    def obstacle(self) -> str | None:
        session = self._quartz.CGSessionCopyCurrentDictionary()
        return obstacles.LOCKED if session and session.get("CGSSessionScreenIsLocked") else None

    def send_key(self, name: str, down: bool) -> bool:
        theirs = _KEY_NAMES.get(name, name)
        if is_known := self._chords.platformModule.keyboardMapping.get(theirs) is not None:
            (self._chords.keyDown if down else self._chords.keyUp)(theirs)
        return is_known

    def send_character(self, character: str) -> None:
        quartz, name = self._quartz, {"\n": "enter", "\t": "tab", " ": "space"}.get(character)
        for down in (True, False):
            if name:
                self.send_key(name, down)
                continue
            event = quartz.CGEventCreateKeyboardEvent(None, 0, down)
            quartz.CGEventSetFlags(event, 0)
            quartz.CGEventKeyboardSetUnicodeString(event, len(character.encode("utf-16-le")) // 2, character)
            quartz.CGEventPost(quartz.kCGHIDEventTap, event)

    def wheel(self, notches: Point) -> None:
        """A wheel's notch is one line. pynput would send ten pixels for it."""
        quartz = self._quartz
        for turn in range(max(map(abs, notches))):
            across, down = ((way > turn) - (way < -turn) for way in notches)
            event = quartz.CGEventCreateScrollWheelEvent(None, quartz.kCGScrollEventUnitLine, 2, -down, -across)
            quartz.CGEventPost(quartz.kCGHIDEventTap, event)

    def origin(self, window: Window, moment: float) -> Launch:
        """An application gets its documents from the system, and not on its command line."""
        launch, document = super().origin(window, moment), self._calls.document_in(window, self.space)
        bundle, is_a_bundle, _ = "".join(launch.command[:1]).partition(".app/")
        return Launch(("open", "-a", f"{bundle}.app", document)) if document and is_a_bundle else launch

    def idle_seconds(self) -> float:
        quartz = self._quartz
        state, any_input = quartz.kCGEventSourceStateHIDSystemState, quartz.kCGAnyInputEventType
        return float(quartz.CGEventSourceSecondsSinceLastEventType(state, any_input))

    @contextlib.contextmanager
    def kept_awake(self) -> Iterator[None]:
        with subprocess.Popen(["caffeinate", "-d", "-i", "-w", str(os.getpid())]) as keeper:
            try:
                yield
            finally:
                keeper.terminate()

    def minimise(self, window: Window) -> None:
        self._calls.minimise(window, self.space)
