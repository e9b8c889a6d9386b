"""Finds where a frame shows a secret: in the field that it was typed into, or anywhere else."""

from urllib.parse import quote, quote_plus

from deskhand.screen.pixels.canvas import MARGIN, Canvas
from deskhand.screen.pixels.change import changed_boxes
from deskhand.screen.senses.pixel_screen import PixelScreen
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box
from deskhand.task.text.secret_words import SHORTEST_SECRET

TALLEST_LINE = 80  # pixels; a taller change is a new page, and not the typing


class SecretPlaces:
    def __init__(self) -> None:
        self.texts: set[str] = set()
        self._fields: set[tuple[int, str, Box]] = set()  # a window's id and title, and a place in it

    def __bool__(self) -> bool:
        return bool(self.texts or self._fields)

    def add(self, secret: str) -> None:
        """A page may put typed text into its address."""
        if len(secret) >= SHORTEST_SECRET:
            self.texts |= {secret, quote(secret), quote_plus(secret)}

    def note_typing(self, before: Frame, after: Frame) -> None:
        """Remember where a secret went. That place is blanked unread, because a page may unmask it at any time."""
        window = before.active
        for box in changed_boxes(before.image, after.image):
            if box.h < TALLEST_LINE and window.box.covers(box):
                self._fields.add(
                    (window.id, window.title, box._replace(x=box.x - window.box.x, y=box.y - window.box.y))
                )

    def are_in(self, text: str) -> bool:
        return any(secret.casefold() in text.casefold() for secret in self.texts)

    def boxes_in(self, frame: Frame, windows: list[Window]) -> list[Box]:
        """Return the places on the screen where these windows may show a secret."""
        parts = (part for tree in frame.trees.values() for part in tree)
        told = [part.box for part in parts if self.are_in(f"{part.name} {part.value or ''}") and part.parent >= 0]
        titled = {window.id for window in windows if self.are_in(window.title)}
        bars = [window.box for window in frame.windows if -window.id in titled]
        seen = (box for window in windows if window.box.clipped(frame.box).area for box in self._seen_in(frame, window))
        return [*told, *bars, *seen]

    def _seen_in(self, frame: Frame, window: Window) -> list[Box]:
        screen = PixelScreen(Canvas(frame, window))
        fields = [box for own, title, box in self._fields if (own, title) == (window.id, window.title)]
        boxes = [item.box for item in screen.canvas.items if any(map(item.box.overlaps, fields))]
        for text in self.texts:
            boxes += [one.box for one in screen.find_text(text, screen.root, is_value=False, inside=True)]
        return [screen.to_screen(box.grown(MARGIN)) for box in boxes]
