"""A screen that is known by its pixels alone. Each text is read only when its name is needed."""

import difflib
from functools import cached_property

from deskhand.screen import matching
from deskhand.screen.element import Element
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.ocr.likeness import likeness_of_ends, misfit, sketch
from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.screen.screen import NEAR_MISS, Screen
from deskhand.screen.senses.grouping import grouped, text_element
from deskhand.screen.senses.text_search import Stretch, TextSearch
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box

# The number of lines is limited because each takes about 40 ms to read.
MOST_LINES = 40
# A line cannot contain a text if it is shorter than this share of the text's sketch.
SHORTEST_HOLDER = 0.7
MISFIT_WEIGHT = 1 / 3
_OF_THE_PICTURE = ("root", "elements", "texts", "_misses", "_stretches", "_found")


class PixelScreen(Screen):
    is_exact, source, lag = False, "pixels", 0.0

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._misses: dict[str, list[Element]] = {}
        self._stretches: dict[tuple[Box, ...], Element] = {}
        self._found: dict[tuple[str, Element, bool, bool], list[Element]] = {}

    @cached_property
    def root(self) -> Element:
        return grouped(self.canvas)

    @property
    def pixels(self) -> Screen:
        return self

    def at_frame(self, frame: Frame, window: Window) -> Screen:
        if frame is self.frame and window == self.window:
            return self
        later = PixelScreen(Canvas(frame, window, self.canvas))
        if later.canvas.is_like(self.canvas):  # an element's box is relative to its window, so it holds there too
            later.canvas.take_over(self.canvas)
            vars(later).update({name: known for name, known in vars(self).items() if name in _OF_THE_PICTURE})
        return later

    def find_text(self, wanted: str, within: Element, is_value: bool, inside: bool = False) -> list[Element]:
        """Results are cached, because a waiting run searches the same still screen many times."""
        if (question := (wanted, within, is_value, inside)) not in self._found:
            self._found[question] = self._search(*question)
        return list(self._found[question])

    def _search(self, wanted: str, within: Element, is_value: bool, inside: bool) -> list[Element]:
        search, texts = TextSearch(self.canvas, wanted, is_value), within.texts()
        found = [self._element(hit) for hit in search.among(texts, inside)]
        self._misses.setdefault(wanted, []).extend(search.misses)
        if found or not inside:
            same_case = [one for one in found if matching.bare(one.name, is_value) == matching.bare(wanted, is_value)]
            return (
                same_case
                if same_case and all(_differs_in_case(one.name, wanted) for one in set(found) - set(same_case))
                else found
            )
        model = sketch(wanted)
        longer = [
            text
            for text in texts
            if len(text.lines) == 1 and text.box.w / text.box.h > SHORTEST_HOLDER * model.shape[1] / len(model)
        ]
        return [
            self.part_of(text, span)
            for text in longer[: 2 * MOST_LINES]
            for span in matching.places_in(text.name, wanted)
        ]

    def part_of(self, text: Element, span: tuple[int, int]) -> Element:
        if len(text.lines) > 1:
            return text
        centres = self.canvas.read(text.box).centres
        left, right = (text.box.x + centres[index] for index in (span[0], span[1] - 1))
        words = [word for word in self.canvas.words_of(text.box) if word.right >= left and word.x <= right]
        return self._element(Stretch(text, (Box.around(words or [text.box]),)))

    def _element(self, stretch: Stretch) -> Element:
        if stretch.lines == stretch.of.lines:
            return stretch.of
        return self._stretches.setdefault(stretch.lines, text_element(self.canvas, stretch.lines, stretch.of.parent))

    def is_named(self, element: Element, wanted: str) -> bool:
        return bool(element.lines) and TextSearch(self.canvas, wanted, False).accepts(Stretch(element, element.lines))

    def lines_of(self, within: Element, like: str) -> list[Element]:
        model = sketch(like)

        def promise(text: Element) -> float:
            """Score a line by its ends, because a value of another length shifts all the text after it."""
            return likeness_of_ends(model, self.canvas.ink(text.lines[0]), 1 / 2) - MISFIT_WEIGHT * misfit(
                model, text.lines[0]
            )

        return sorted(within.texts(), key=promise, reverse=True)[: MOST_LINES // 2]

    def nearest_text(self, wanted: str) -> Element | None:
        names = {blurred(text.name): text for text in self._misses.get(wanted, ())}
        return next((names[name] for name in difflib.get_close_matches(blurred(wanted), names, 1, NEAR_MISS)), None)


def _differs_in_case(seen: str, wanted: str) -> bool:
    """Return whether the texts differ in the case of a letter whose two cases have different shapes.

    The recogniser only guesses the case of other letters.
    """
    return any(
        a != b and a.lower() == b.lower() and a.lower() in "abdefghnqrt" for a, b in zip(seen, wanted, strict=False)
    )
