"""Remembers which keys and buttons a back end holds down, so that none stays pressed when a run ends."""

from collections.abc import Callable

from deskhand.task.display.input_events import Button


class HeldInput:
    def __init__(self) -> None:
        self._keys: list[str] = []
        self._buttons: set[Button] = set()

    def note_button(self, button: Button, down: bool) -> None:
        (self._buttons.add if down else self._buttons.discard)(button)

    def note_key(self, name: str, down: bool) -> None:
        self._keys = [key for key in self._keys if key != name] + [name] * down

    def release(self, send_button: Callable[[Button, bool], None], send_key: Callable[[str, bool], None]) -> None:
        """Release the buttons, and then the keys, the latest first."""
        for button in list(self._buttons):
            send_button(button, False)
        for name in self._keys[::-1]:
            send_key(name, False)
