"""The pixels of one window in one frame. Each part is analysed only when it is needed."""

import statistics
from collections import Counter
from functools import cached_property

import cv2
import numpy as np

from deskhand.screen.pixels.box_index import BoxIndex
from deskhand.screen.pixels.layout import CLOSE_LETTERS, INKED, LOWEST_TEXT, Item, Layout, find_layout
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.pixels.ocr.access_keys import without_underline
from deskhand.screen.pixels.ocr.reading import Reading
from deskhand.screen.pixels.sight import NetworkSight
from deskhand.task.display.frame import Frame, Image, Window
from deskhand.task.display.geometry import Box, Point

# The pictures are small, and the other core is better spent on text recognition.
cv2.setNumThreads(1)

USUAL_TEXT_HEIGHT = 13.0
# A surface taller than this many text heights is a pane, not a button, field or row.
TALLEST_CONTROL = 4.5
MID_GREY = 127
# A crop includes this many pixels around its box, so that its edges are not cut.
MARGIN = 3
# The network needs so many pixels around a word to tell it from an icon.
SURROUNDINGS = 16
# In line heights: the tallest item that can continue a line, and how far down its descenders may reach.
TALLEST_IN_LINE, WITH_TAILS = 1.2, 1.4
# A row of pixels with a greater share of ink than this is an underline, not a descender.
UNDERLINE = 0.4


class Canvas:
    """All boxes are relative to the window, unless they are converted with `to_screen`."""

    def __init__(self, frame: Frame, window: Window, earlier: "Canvas | None" = None) -> None:
        """What is known of `earlier`, which is the same window, is kept where its pixels are the same."""
        self.frame, self.window = frame, window
        shown = window.box.clipped(frame.box)
        self.origin: Point = shown.x, shown.y
        self.box = Box(0, 0, shown.w, shown.h)
        self.image = frame.image[shown.slices]
        above = frame.windows[: frame.windows.index(window)] if window in frame.windows else ()
        self.covered = [self.from_screen(other.box) for other in above if other.box.overlaps(shown)]
        self._inks: dict[Box, Image] = {}
        self._last_sight: NetworkSight | None = earlier._last_sight if earlier else None

    def is_like(self, other: "Canvas") -> bool:
        """Return whether the two show just the same, wherever their windows are."""
        is_as_large = (self.box, self.covered) == (other.box, other.covered)
        return is_as_large and not cv2.norm(self.image, other.image, cv2.NORM_INF)

    def take_over(self, alike: "Canvas") -> None:
        """Use what has been worked out for a canvas that shows just the same."""
        vars(self).update({name: known for name, known in vars(alike).items() if name not in vars(self)})

    def from_screen(self, box: Box) -> Box:
        return box.moved(-self.origin[0], -self.origin[1])

    def to_screen(self, box: Box) -> Box:
        return box.moved(*self.origin)

    @cached_property
    def grey(self) -> Image:
        grey = cv2.cvtColor(self.image, cv2.COLOR_BGR2GRAY)
        for box in self.covered:  # what another window shows must never be taken for this one's
            grey[box.slices] = MID_GREY
        return grey

    @cached_property
    def sight(self) -> NetworkSight:
        image = self.image.copy()
        for box in self.covered:
            image[box.slices] = MID_GREY
        self._last_sight = NetworkSight(image, self._last_sight)
        return self._last_sight

    @cached_property
    def _layout(self) -> Layout:
        return find_layout(self.grey, self.sight.is_text)

    @property
    def items(self) -> list[Item]:
        return self._layout.items

    @cached_property
    def phrases(self) -> list[Item]:
        return [item for item in self.items if not item.is_icon and item.box.h >= LOWEST_TEXT]

    @cached_property
    def surfaces(self) -> list[Box]:
        return [box for box in self._layout.surfaces if not any(c.grown(2).covers(box) for c in self.covered)]

    @property
    def rules(self) -> list[Box]:
        return self._layout.rules

    @cached_property
    def _words(self) -> dict[Box, tuple[Box, ...]]:
        return {item.box: item.words for item in self.phrases}

    def words_of(self, phrase: Box) -> tuple[Box, ...]:
        return self._words.get(phrase, (phrase,))

    def run_through(self, box: Box, widest_gap: float) -> Box:
        """Extend the box over the items beside it. A short word or a round letter may have been taken for an icon."""
        level = (
            item.box for item in self.items if item.box.same_row(box) and item.box.h <= TALLEST_IN_LINE * box.h + 2
        )
        run, border = box, self.control_around(box) or self.box
        for other in sorted(level, key=box.gap_x):
            if other.gap_x(run) <= widest_gap * box.h and border.holds(other.centre):
                run = Box.around([run, other])
        return run

    def words_in(self, box: Box) -> list[Box]:
        """Return the phrases in a small part of the window, without analysing the whole window."""
        region = box.grown(MARGIN).clipped(self.box)
        if min(region.w, region.h) < LOWEST_TEXT:
            return []
        around = region.grown(SURROUNDINGS).clipped(self.box)
        sight = NetworkSight(self.image[around.slices])
        within = region.x - around.x, region.y - around.y
        items = find_layout(self.grey[region.slices], lambda word: sight.is_text(word.moved(*within))).items
        phrases = sorted(one.box.moved(region.x, region.y) for one in items if one.box.h >= LOWEST_TEXT and one.words)
        return _mended(phrases)

    @cached_property
    def text_height(self) -> float:
        heights = [item.box.h for item in self.phrases if item.box.w > 2 * item.box.h]
        return statistics.median(heights) if heights else USUAL_TEXT_HEIGHT

    def enclosure(self, box: Box) -> Box | None:
        """Return the smallest bordered surface around the box."""
        inner = box.grown(-min(2, (min(box.w, box.h) - 1) // 2))
        return next((s for s in self.surfaces if s.covers(inner) and s.area > box.area), None)

    def control_around(self, box: Box) -> Box | None:
        """Return the button, field, cell or row around the box, if it has a border."""
        surface = self.enclosure(box)
        return surface if surface and surface.h <= TALLEST_CONTROL * max(box.h, self.text_height) else None

    @cached_property
    def _index(self) -> BoxIndex:
        return BoxIndex(item.box for item in self.items)

    def touching(self, box: Box) -> list[Item]:
        return [self.items[index] for index in self._index.overlapping(box)]

    @cached_property
    def _surface_index(self) -> BoxIndex:
        return BoxIndex(self.surfaces)

    def has_a_surface_in(self, box: Box) -> bool:
        return any(box.covers(self.surfaces[index]) for index in self._surface_index.overlapping(box))

    def inside(self, box: Box) -> list[Item]:
        return [
            item for item in self.touching(box) if box.holds((item.box.cx, item.box.cy)) and item.box.area < box.area
        ]

    def ink(self, box: Box) -> Image:
        if box not in self._inks:
            self._inks[box] = ink_of(self.grey, box)
        return self._inks[box]

    def read(self, box: Box, view: recogniser.LineView = recogniser.PLAIN_VIEW) -> Reading:
        return recogniser.read(without_underline(self.ink(self._with_tails(box))), view)

    def _with_tails(self, box: Box) -> Box:
        """Extend the box down over its descenders.

        An underline or a row of digits can pass for a border and end the box early, and a comma then reads as a full
        stop.
        """
        ink = self.ink(box._replace(h=round(WITH_TAILS * box.h)))
        inked = ink > INKED * ink.max()
        last = box.h  # the ink begins one row above its box
        while last + 1 < len(inked) and (inked[last + 1] & inked[last]).any() and inked[last + 1].mean() < UNDERLINE:
            last += 1
        return box if last == box.h else box._replace(h=last + 1)

    def read_all(self, boxes: list[Box]) -> list[Reading]:
        return [self.read(box) for box in boxes]

    def fingerprint(self, item: Item) -> int:
        """Return a hash of the item's pixels, which does not depend on its position."""
        return hash(self.grey[item.box.slices].tobytes())

    @cached_property
    def fingerprints(self) -> Counter[int]:
        return Counter(self.fingerprint(item) for item in self.items)


def _mended(phrases: list[Box]) -> list[Box]:
    """A letter that fills a tight field from top to bottom, as a j may, passes for a border and cuts its word."""
    whole: list[Box] = []
    for box in phrases:
        last = whole[-1] if whole else None
        if last and last.same_row(box) and last.gap_x(box) < CLOSE_LETTERS * min(last.h, box.h):
            whole[-1] = Box.around([last, box])
        else:
            whole.append(box)
    return whole


def ink_of(grey: Image, box: Box) -> Image:
    """Return each pixel's difference from the background, which is the same in a light and in a dark theme."""
    # An edge is marked on the pixel after it, so the ink ends one pixel before the box does.
    crop = grey[Box(box.x - 1, box.y - 1, box.w + 1, box.h + 1).slices]
    if not crop.size:
        return np.zeros((1, 1), np.uint8)
    rim = np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]])
    ink = cv2.absdiff(crop, np.full_like(crop, np.bincount(rim).argmax()))
    for side in (ink[:, 0], ink[:, -1]):
        if side.all():  # the border of a tight cell would be read as the letter l
            side[:] = 0
    return ink
