"""The desktop back end for Windows."""

import functools
from pathlib import PureWindowsPath
from typing import Any

from deskhand.desktop import obstacles
from deskhand.desktop.portable.native_trees import NativeTrees
from deskhand.desktop.portable.portable_desktop import PortableDesktop
from deskhand.desktop.portable.portable_listener import KeyDecoder
from deskhand.desktop.protocol import Accessibility, Listener
from deskhand.desktop.win32 import uia_roles, user32, virtual_keys, window_kinds
from deskhand.desktop.win32.uia_calls import UiaCalls
from deskhand.task.display.frame import Window
from deskhand.task.display.input_events import Button
from deskhand.task.errors import Stuck

ELEVATED = (
    "That window belongs to a program that runs as administrator, and Windows would drop my input without a word. "
    "Start the program without administrator rights."
)
_KEY_DOWN = (0x100, 0x104)  # WM_KEYDOWN and WM_SYSKEYDOWN


class Win32Desktop(PortableDesktop):
    def __init__(self) -> None:
        self._program = functools.cache(lambda pid: PureWindowsPath(user32.program_of(pid)).stem)
        self._is_out_of_reach = functools.cache(lambda one: user32.is_elevated(one) and not user32.is_elevated(None))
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
        return NativeTrees(UiaCalls, uia_roles.described, lambda: self.space)

    def obstacle(self) -> str | None:
        return obstacles.LOCKED if user32.is_locked() else None

    def _check_rights(self, window: int) -> None:
        if self._is_out_of_reach(window):
            raise Stuck(ELEVATED)

    def button(self, button: Button, down: bool) -> None:
        if down:
            self._check_rights(user32.window_at(*(place := self._mouse.position)))
            self._mouse.position = place  # otherwise Wine may press where the pointer was before its last move
        super().button(button, down)

    def send_key(self, name: str, down: bool) -> bool:
        if down:
            self._check_rights(user32.foreground())
        if code := virtual_keys.code_of(name, user32.key_for):
            user32.send_key(code, down, name in virtual_keys.EXTENDED)
        return bool(code)

    def send_character(self, character: str) -> None:
        if name := {"\n": "enter", "\t": "tab"}.get(character):
            self.send_key(name, down=True)
            self.send_key(name, down=False)
        else:
            self._check_rights(user32.foreground())
            user32.send_text(character)

    def keyboard_listener(self, keys: KeyDecoder, listener: Listener) -> Any:
        import pynput

        decoder = virtual_keys.HookDecoder(keys, user32.text_of_key, user32.caps_lock_is_on())

        def hear(message: int, data: Any) -> bool:
            if event := decoder.decode(data.vkCode, data.scanCode, message in _KEY_DOWN):
                listener(event)
            return False  # pynput need not decode it too; the application still gets it

        return pynput.keyboard.Listener(win32_event_filter=hear)
