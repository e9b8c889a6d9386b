"""Types any text in any layout: real keys where the layout has them, and borrowed spare keycodes for the rest."""

import itertools
import time
from collections.abc import Callable, Iterator
from typing import Any

from Xlib import X

from deskhand.desktop.x11.keymap import ALT_GR, CAPS_LOCK, SHIFT, Key, Keymap, keysym_of
from deskhand.task.errors import DesktopError

# Applications look a key up only when they handle its event, so a remapped key must keep its meaning until then.
REMAP_PAUSE = 0.2
KEY_PAUSE = 0.006


class Keyboard:
    def __init__(self, display: Any, name: str, catch_up: Callable[[], Iterator[None]]) -> None:
        """`catch_up` waits until the focused application has taken in all that was sent."""
        self._display, self._catch_up = display, catch_up
        self._keymap = Keymap(name)
        self._keys: dict[int, Key] = {}
        self._spare: list[int] = []
        self._borrowed: dict[int, Key] = {}
        self._touched: set[int] = set()
        self._held: dict[str, list[int]] = {}
        self._woken = False

    def key(self, name: str, down: bool) -> None:
        if not down:
            self._send(X.KeyRelease, self._held.pop(name, [])[::-1])
            return
        if not self._held:
            self._learn_layout()
        if not (keysym := keysym_of(name)):
            raise DesktopError(f'This keyboard has no key "{name}". Teach the task again here.')
        if keysym not in self._keys and keysym not in self._borrowed:
            list(self._borrow([keysym]))
        self._held[name] = self._codes(keysym)
        self._send(X.KeyPress, self._held[name])

    def write(self, text: str) -> Iterator[None]:
        caps_lock = self._learn_layout() & CAPS_LOCK
        keysyms = [keysym for character in text if (keysym := keysym_of(character))]
        if caps_lock:
            self._tap(keysym_of("capslock"))
        try:
            for index, keysym in enumerate(keysyms):
                if keysym not in self._keys and keysym not in self._borrowed:
                    yield from self._borrow([later for later in keysyms[index:] if later not in self._keys])
                yield
                self._tap(keysym)
                time.sleep(KEY_PAUSE)
        finally:
            if caps_lock:
                self._tap(keysym_of("capslock"))

    def release_all(self) -> None:
        for name in reversed(list(self._held)):
            self.key(name, down=False)

    def close(self) -> None:
        try:
            if self._touched:
                list(self._catch_up())
                self._map(dict.fromkeys(self._touched, (0, 0)))
        finally:
            self._touched.clear()
            self._keymap.close()

    def _learn_layout(self) -> int:
        """Reload the layout, which the user may have switched since the last step, and return the modifier state."""
        if not self._woken:
            # The server reports the layout of the keyboard that was used last, so use ours once, to no effect.
            self._keymap.reload()
            shift = self._keymap.keys(0)[keysym_of("shift")].code
            self._send(X.KeyPress, [shift])
            self._send(X.KeyRelease, [shift])
            self._woken = True
        self._keymap.reload()
        state = int(self._display.screen().root.query_pointer().mask)
        self._keys = {sym: key for sym, key in self._keymap.keys(state).items() if key.code not in self._touched}
        self._spare = sorted({*self._keymap.spare_codes(), *self._touched})
        return state

    def _codes(self, keysym: int) -> list[int]:
        key = self._keys.get(keysym) or self._borrowed[keysym]
        levels = [name for name, bit in (("altgr", ALT_GR), ("shift", SHIFT)) if key.modifiers & bit]
        return [*(self._keys[keysym_of(name)].code for name in levels if name not in self._held), key.code]

    def _tap(self, keysym: int) -> None:
        codes = self._codes(keysym)
        self._send(X.KeyPress, codes)
        self._send(X.KeyRelease, codes[::-1])

    def _send(self, kind: int, codes: list[int]) -> None:
        for code in codes:
            self._display.xtest_fake_input(kind, code)
        self._display.sync()

    def _borrow(self, keysyms: list[int]) -> Iterator[None]:
        """Put as many of the coming characters as fit on the spare keycodes, two on each."""
        if not self._spare:
            raise DesktopError("This keyboard layout has no free key for characters that it lacks. Use another one.")
        if self._touched:
            yield from self._catch_up()
        wanted = list(dict.fromkeys(keysyms))[: 2 * len(self._spare)]
        pairs = {code: wanted[2 * i : 2 * i + 2] for i, code in enumerate(self._spare) if wanted[2 * i :]}
        self._touched |= set(pairs)
        self._map({code: (pair[0], pair[-1]) for code, pair in pairs.items()})
        self._borrowed = {
            keysym: Key(code, SHIFT if level else 0)
            for code, pair in pairs.items()
            for level, keysym in enumerate(pair)
        }
        yield from self._catch_up()

    def _map(self, keysyms: dict[int, tuple[int, int]]) -> None:
        # Each request makes every application reload the layout, so neighbouring keycodes share one.
        for _, run in itertools.groupby(enumerate(sorted(keysyms)), key=lambda pair: pair[1] - pair[0]):
            codes = [code for _, code in run]
            self._display.change_keyboard_mapping(codes[0], [keysyms[code] for code in codes])
        self._display.sync()
