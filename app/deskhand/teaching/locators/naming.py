"""Makes locators for the texts on a lesson's screen, and claims slots of the sentence as it meets them."""

import re
from typing import Any, TypeVar

from msgspec.structs import replace

from deskhand.language.spans import Span
from deskhand.screen import matching
from deskhand.screen.candidates.any_candidates import shares_control
from deskhand.screen.element import Element
from deskhand.screen.pixels.pictures import take_picture
from deskhand.screen.relations import headings_of, is_level, line_height, stands_out
from deskhand.screen.screen import Screen
from deskhand.screen.structure import role_of, traits_of
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import BaseLocator, Crop, TextLocator
from deskhand.task.text.template import escape, open_numbers
from deskhand.teaching.slots.sentence import Sentence
from deskhand_resources import vocabulary

# Another text of the same kind is at most this many text heights above or below, and this many to the side.
ALTERNATIVE_BELOW, ALTERNATIVE_BESIDE = 6, 10
MOST_ALTERNATIVES = 12
# A shorter value could occur inside other text by chance.
SHORTEST_INSIDE = 3


L = TypeVar("L", bound=BaseLocator)


class Naming:
    def __init__(self, screen: Screen, sentence: Sentence, earlier: Screen | None) -> None:
        self.screen, self.sentence = screen, sentence
        self._earlier = earlier

    def plain(self, kind: type[L], element: Element, **details: Any) -> L:
        box = element.box if element.box.area else element.box._replace(w=1, h=1)
        return kind(box, role=role_of(element), traits=traits_of(self.screen, self._earlier, element), **details)

    def picture(self, element: Element) -> Crop | None:
        boxes = element.lines or self.screen.canvas.words_in(element.visible)
        return (
            take_picture(self.screen.canvas, Box.around(boxes).clipped(self.screen.box))
            if boxes and element.is_in_view
            else None
        )

    def fixed(self, text: Element) -> TextLocator:
        words = matching.tidy(text.name)
        pattern = escape(matching.without_count(words))

        details = {"inside": text.is_part, "shares_control": bool(text.told_control) and shares_control(text)}
        return self.plain(TextLocator, text, text=pattern, shown=words, picture=self.picture(text), **details)

    def name_of(self, element: Element) -> str:
        """Return a template of the element's name. Its number may be a count, or may tell it from the next one."""
        name = self.sentence.generalise(matching.tidy(element.told_name))
        loose = open_numbers(name)
        peers = (one for one in self.screen.told if one.role == element.role and one.name != element.name)
        is_one_of_several = any(matching.match_pattern(loose, self.sentence.values, one.name) for one in peers)
        return name if loose != name and is_one_of_several else loose

    def span_of(self, text: Element) -> Span | None:
        """Return the span of the sentence that made the user pick this text, or None."""
        sentence = self.sentence

        def says(said: str) -> bool:
            return self.screen.is_named(text, said) or matching.is_same(text.name, said, is_value=True)

        for span in sentence.spans_shown(text.name, says):
            is_settled = sentence.is_claimed(span) or sentence.is_quoted(span)
            if self._is_in_the_menu_bar(text) and not sentence.is_quoted(span):
                continue  # "Slide" is the way to a command, also in "Add a slide"
            if sentence.may_be_chosen(span) or self._ends_list(span, text):
                if is_settled or sentence.is_particular(span) or text.record or self._alternatives(text):
                    return span
        return sentence.span_filed_as(matching.tidy(text.name))

    def _is_in_the_menu_bar(self, text: Element) -> bool:
        if self.screen.window.kind == "popup":
            return False
        if menu := text.nearest(frozenset(("menu",))):
            return bool(menu.handle and not menu.style)
        entry = text.control
        return bool(entry and entry.role == "option" and entry.box.y < line_height(text) and text.lines)

    def slot(self, text: Element, hint: str = "") -> TextLocator | None:
        """Return a locator with a slot for the text, if the whole text is a value from the sentence."""
        words = matching.tidy(text.name)
        if len(words) > 2 and (hole := self.sentence.date_hole(words, hint)):
            return replace(self.fixed(text), text=str(hole))
        if span := self.span_of(text):
            hole = self.sentence.claim(span, hint or self._heading(text), "choice")
            if span == self.sentence.span_filed_as(words):
                return replace(self.fixed(text), text=str(hole._replace(spelling="filed")))
            return replace(self.fixed(text), text=str(hole), shown=self.sentence[span])
        # In a loop, a name that was read in one list picks the record in another.
        if self.sentence.quantifier and text.record and (read := self.sentence.reading_of(words)):
            return replace(self.fixed(text), text=str(read))
        return None

    def slot_inside(self, text: Element, near: int | None = None) -> TextLocator | None:
        """Return a locator for a name or number of the sentence inside the text, at the character `near` if given."""
        sentence, words = self.sentence, matching.tidy(text.name)
        if self._is_in_the_menu_bar(text):
            return None
        if part := next(
            (found for one in text.children if one.is_text and near is None and (found := self.slot(one))), None
        ):
            return part
        for span, there in [*self._as_a_title(words), *sentence.spans_within(words)]:
            is_long = span.end - span.start >= SHORTEST_INSIDE or sentence.is_quoted(span)
            if is_long and sentence.is_whole_name(span) and (near is None or there.start - 1 <= near <= there.end):
                start, end = _widened(words, there)
                template = (
                    escape(words[start : there.start])
                    + str(sentence.claim(span, "", "choice"))
                    + escape(words[there.end : end])
                )
                stretch = self.screen.part_of(text, (start, end))
                return replace(self.fixed(stretch), text=template, shown=words[start:end], inside=True)
        return None

    def _as_a_title(self, words: str) -> list[tuple[Span, Span]]:
        """Find words of the sentence that are all of the text but its number, as in "2. Broken chair"."""
        title = re.fullmatch(r"(?:[#\[(]?\d+[.:\])]? (?:[-–] )?)?(\D.*?)(?: [(\[]?#?\d+[)\]]| #\d+)?", words)
        spans = self.sentence.spans_said(title[1]) if title and " " in title[1] and title[1] != words else []
        return [(span, Span(*title.span(1))) for span in spans if title and self.sentence.may_be_chosen(span)]

    def _alternatives(self, text: Element) -> list[Element]:
        """Return the nearby texts of the same kind, such as other rows, options, tabs or keys."""
        box, height = text.box, line_height(text)

        def is_like(other: Element) -> bool:
            edges = (other.box.x - box.x, other.box.cx - box.cx, other.box.right - box.right)
            is_stacked = min(map(abs, edges)) <= height / 2 and other.box.gap_y(box) <= ALTERNATIVE_BELOW * height
            is_beside = is_level(other.box, box) and other.box.gap_x(box) <= ALTERNATIVE_BESIDE * height
            return not other.box.overlaps(box) and (is_stacked or is_beside) and line_height(other) < 2 * height

        return sorted(filter(is_like, self.screen.texts), key=lambda one: one.box.distance(box))[:MOST_ALTERNATIVES]

    def _ends_list(self, span: Span, text: Element) -> bool:
        """Return whether the span ends a list of options, as in "basil and olives" but not in "Oslo and register"."""
        before = self.sentence.text[: span.start].casefold()
        if not before.endswith(" and ") or vocabulary("commands").fullmatch(self.sentence[span]):
            return False
        return any(before.endswith(f" {matching.tidy(one.name).casefold()} and ") for one in self._alternatives(text))

    def _heading(self, text: Element) -> str:
        """Return the heading of the text's column, to name a slot after."""
        in_a_table = text.record and text.record.role == "row" and len(text.record.texts()) > 1
        headings = headings_of(self.screen, text) if in_a_table else []
        titled = [one for one in headings if len(one.name) > 2]
        is_grid = bool(text.nearest(frozenset(("cell",))))
        if is_grid and text.region:  # a table without headings begins with a record
            is_grid = any(one.role == "header" for one in self.screen.elements)
        return titled[0].name if titled and (is_grid or stands_out(self.screen, titled[0], text)) else ""


def _widened(words: str, there: Span) -> tuple[int, int]:
    """Widen the span over the neighbouring words that would make it look like part of a longer name."""
    start, end = there
    while (start, end) not in matching.places_in(words, words[start:end]) and (start, end) != (0, len(words)):
        if start and (start, end) not in matching.places_in(words[:end], words[start:end]):
            start = max(words.rfind(" ", 0, start - 1) + 1, 0)
        else:
            end = words.find(" ", end + 1) if " " in words[end + 1 :] else len(words)
            start = start if end < len(words) or (start, end) in matching.places_in(words, words[start:end]) else 0
    return start, end
