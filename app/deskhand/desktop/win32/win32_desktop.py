"""The desktop back end for Windows."""

import contextlib
import functools
from collections.abc import Callable
from pathlib import PureWindowsPath

from deskhand.desktop import obstacles
from deskhand.desktop.portable.native_trees import NativeTrees
from deskhand.desktop.portable.portable_desktop import PortableDesktop
from deskhand.desktop.protocol import Accessibility
from deskhand.desktop.win32 import user32, virtual_keys, win32_session, window_kinds
from deskhand.desktop.win32.uia_calls import UiaCalls
from deskhand.desktop.win32.win32_ears import Win32Ears
from deskhand.task.display.frame import Window
from deskhand.task.display.input_events import Button
from deskhand.task.errors import Stuck
from deskhand.task.model.tasks import Launch

ELEVATED = (
    "That window belongs to a program that runs as administrator, and Windows would drop my input without a word. "
    "Start the program without administrator rights."
)
_SWAPPED: dict[Button, Button] = {"left": "right", "right": "left", "middle": "middle"}


def lasting(launch: Launch, store_name: Callable[[], str]) -> Launch:
    """A Store application's folder changes with each update. Its name lasts, and so does its program's alias."""
    if not (launch.command and "WindowsApps" in PureWindowsPath(launch.command[0]).parts and (name := store_name())):
        return launch
    program, *words = launch.command
    if files := [word for word in words if not word.startswith(("-", "/"))]:
        return Launch((PureWindowsPath(program).name, *files))
    return Launch(("explorer.exe", f"shell:AppsFolder\\{name}"))


class Win32Desktop(PortableDesktop):
    ears = Win32Ears

    def __init__(self) -> None:
        self._program = functools.cache(lambda pid: PureWindowsPath(win32_session.program_of(pid)).stem)
        self._is_out_of_reach = functools.cache(
            lambda one: win32_session.is_elevated(one) and not win32_session.is_elevated(None)
        )
        super().__init__()

    def visible_windows(self) -> list[Window]:
        raws, front = user32.top_windows(), user32.foreground()
        return [*window_kinds.shown(raws, front, self.space, self._program, user32.caption_height())]

    def hidden_windows(self) -> list[Window]:
        return [*window_kinds.put_away(user32.top_windows(), self.space, self._program)]

    def focus(self) -> object:
        return user32.foreground(), user32.focused_control()

    def activate(self, window: Window) -> None:
        user32.bring_to_front(abs(window.id))

    def accessibility(self) -> Accessibility:
        return NativeTrees(UiaCalls, lambda: self.space)

    def obstacle(self) -> str | None:
        return obstacles.LOCKED if win32_session.is_locked() else None

    def _check_rights(self, window: int) -> None:
        if self._is_out_of_reach(window):
            raise Stuck(ELEVATED)

    def button(self, button: Button, down: bool) -> None:
        if down:
            self._check_rights(user32.window_at(*(place := self._mouse.position)))
            self._mouse.position = place  # otherwise Wine may press where the pointer was before its last move
        super().button(button, down)

    def physical(self, button: Button) -> Button:
        return _SWAPPED[button] if user32.buttons_are_swapped() else button

    def send_key(self, name: str, down: bool) -> bool:
        if down:
            self._check_rights(user32.foreground())
        if code := virtual_keys.code_of(name, user32.key_for):
            user32.send_key(code, down, name in virtual_keys.EXTENDED)
        return bool(code)

    def send_character(self, character: str) -> None:
        # A button or a check box takes a space only from its key.
        if name := {"\n": "enter", "\t": "tab", " ": "space"}.get(character):
            self.send_key(name, down=True)
            self.send_key(name, down=False)
        else:
            self._check_rights(user32.foreground())
            user32.send_text(character)

    def origin(self, window: Window, moment: float) -> Launch:
        return lasting(super().origin(window, moment), functools.partial(win32_session.store_name_of, window.pid))

    def idle_seconds(self) -> float:
        return win32_session.idle_seconds()

    def kept_awake(self) -> contextlib.AbstractContextManager[None]:
        return win32_session.kept_awake()

    def minimise(self, window: Window) -> None:
        user32.minimise(abs(window.id))
