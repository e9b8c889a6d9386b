"""Finds the scopes that say where an element of a lesson is: its row or card, its column, the words near it."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from deskhand.language.spans import Span
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.pointing.landmarks import MOST_KEYS, drawn_label_of, texts_around
from deskhand.screen.relations import (
    LARGEST_RECORD,
    ONE_LINE,
    containers_of,
    headings_of,
    is_level,
    is_under,
    line_height,
    peers_of,
    place_from,
    records_between,
    stands_out,
)
from deskhand.screen.screen import Screen
from deskhand.screen.structure import role_of, trail_of
from deskhand.task.display.accessible import Role
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import Locator, Scope, TextLocator
from deskhand.task.text.template import NUMBER, slots_in
from deskhand.teaching.locators.naming import Naming

# A container that does not repeat counts as a record only up to this many heights of its key.
TALLEST_LONE_RECORD = 7

# A record that is wider than this many of its own heights is called a row, not a card.
WIDEST_CARD = 6
MOST_PANEL_KEYS, MOST_PEERS = 3, 4


class Scoping:
    def __init__(self, naming: Naming, filled: list[Box], unscrolled: Screen | None) -> None:
        """`filled` lists the fields that the lesson put values in. `unscrolled` is the window before any scrolling."""
        self._naming, self._filled, self._unscrolled = naming, filled, unscrolled
        self._screen, self._sentence = naming.screen, naming.sentence

    def record(self, element: Element, particular: bool = False) -> Scope | None:
        """Return a scope for the element's row or card, whose key is a value from the sentence."""
        naming, sentence = self._naming, self._sentence
        for container in self._records_around(element):
            # A name identifies a row better than a number does.
            texts = sorted(self._keys_in(container, element), key=lambda one: bool(re.fullmatch(NUMBER, one.name)))
            texts = [one for one in texts if not (self._is_alternative(one, element) or self._names_a_value(one))]
            is_a_pane = container.box.area > LARGEST_RECORD * self._screen.box.area
            is_lone = is_a_pane or not (container.is_record or container.is_guess)
            if is_a_pane:  # a name in one of its lists says nothing of what stands outside that list
                texts = [one for one in texts if not one.record or one.record.holds(element)]
            if not container.is_record:
                texts = [one for one in texts if role_of(one) != "button" and not self._labels_a_field(one)]
                texts = [one for one in texts if container.box.h <= TALLEST_LONE_RECORD * line_height(one)]
            for text in texts:
                is_particular = (span := naming.span_of(text)) is not None and sentence.is_particular(span)
                if (is_particular or not (particular or is_lone)) and (key := naming.slot(text, self._title(text))):
                    return self._in(self.picked(key, text), text, element)
            for text in () if is_lone else texts:
                if not particular and (key := naming.slot_inside(text)):
                    return self._in(key, text, element)
        return None

    def _labels_a_field(self, text: Element) -> bool:
        """Return whether the text is a field's label. A sentence names those too, as in "set the end date"."""
        fields = (one for one in self._screen.told if one.role in INPUTS and one.name)
        return any(self._screen.is_named(field, text.name) for field in fields)

    def _names_a_value(self, text: Element) -> bool:
        """Return whether the text is the name of a property, as "Title" is for "with the title Mill years"."""
        span, sentence = self._naming.span_of(text), self._sentence
        has_an_article = span and sentence.text[: span.start].endswith((" the ", " its "))
        return bool(span and has_an_article and sentence.introduces_a_value(span))

    def _is_alternative(self, text: Element, element: Element) -> bool:
        """Return whether the text is another option of the same list, which says nothing about this one."""
        if role_of(text) == role_of(element) == "tab":
            return True
        ours, theirs = element.record, text.record
        is_peer = ours is not None and theirs in peers_of(ours)
        return is_peer and bool(text.told_name) and trail_of(text) == trail_of(element)

    def _title(self, text: Element) -> str:
        """Return the heading of the text's column if it was scrolled away, so that a slot can be named after it."""
        column = self.column(text, needed=False) if self._unscrolled and self._naming.span_of(text) else None
        return column.key.shown if column else ""

    def own_label(self, box: Element) -> Scope | None:
        """Return a scope for a check box's label."""
        if not (label := drawn_label_of(self._screen, box)):
            return None
        key = self._naming.slot(box) or self._naming.fixed(box)
        key = TextLocator(label.box, key.text, key.shown, picture=self._naming.picture(label))
        return Scope("in", key, role="item", height=ONE_LINE / 2, place=-1 if label.box.cx > box.box.cx else 1)

    def dialog(self, element: Element) -> Scope | None:
        """Return a scope for a dialog that names a record. A run then answers it only if it names that run's record."""
        dialog = element.nearest(frozenset(("dialog",)))
        for text in self._keys_in(dialog, element) if dialog else ():
            spans = [span for span, _ in self._sentence.spans_within(text.name) if self._sentence.is_claimed(span)]
            if spans and not text.record and (key := self._naming.slot(text) or self._naming.slot_inside(text)):
                return Scope("in", key, role="dialog")
        return None

    def fixed(self, element: Element) -> Iterator[Scope]:
        """Yield scopes with fixed texts that may tell the element from its twins, the most lasting first."""
        tried: set[Element] = set()
        for container in containers_of(element):
            texts = [text for text in self._keys_in(container, element) if text not in tried]
            if container.parent is None:
                break
            tried.update(texts)
            for text in self._lasting(texts, element)[: MOST_KEYS if container.is_record else MOST_PANEL_KEYS]:
                if scope := self._in(self._naming.fixed(text), text, element):
                    yield scope

    def near(self, element: Element) -> Iterator[Scope]:
        texts = self._keys_in(self._screen.root, element)[: MOST_KEYS // 2]
        for text in self._lasting(texts, element):
            yield Scope("near", self._naming.fixed(text))

    def _lasting(self, texts: list[Element], element: Element) -> list[Element]:
        """Sort the texts, the most lasting first. Drop those that show a value of this request, as that will change."""
        fixed = (text for text in texts if not slots_in(self._sentence.generalise(text.name)))
        return sorted(fixed, key=lambda text: self._cost(text, element))

    def _cost(self, text: Element, element: Element) -> tuple[bool, ...]:
        words = text.name.strip()
        labels_it = words.endswith(":") and is_level(text.box, element.box) and text.box.x < element.box.x
        has_value = any(there != (0, len(words)) for _, there in self._sentence.spans_within(words))
        is_heading = bool(text.nearest(frozenset(("heading",))))
        return (
            not labels_it,
            has_value,
            not self._sentence.mentions(words),
            bool(re.search(r"\d", words)),
            len(words) < 2,
            not is_heading,
        )

    def column(self, element: Element, needed: bool = True) -> Scope | None:
        probes = [(self._screen, element)]
        if self._unscrolled and not self._screen.sees_beyond_view:
            below = [
                text for text in self._unscrolled.texts if is_under(text.box, element.box._replace(y=0)) and text.record
            ]
            probes = [(self._unscrolled, probe) for probe in below[-2:-1]]
        for screen, probe in probes:
            tops = [text for text in headings_of(screen, probe) if text.name.strip()]
            # In a spreadsheet, the user's own headings are more lasting than the column letters above them.
            is_lettered = len(tops) > 1 and tops[0].name.isupper() and len(tops[0].name) <= 2
            for top in tops[::-1] if is_lettered else tops[:1]:
                if (len(top.name) > 2 and self._sentence.mentions(top.name)) or stands_out(screen, top, probe):
                    naming = Naming(screen, self._sentence, None)
                    span = naming.span_of(top) if needed else None
                    key = naming.slot(top, "column") if span and self._sentence.is_particular(span) else None
                    return Scope("column", key or naming.fixed(top), needed)
        return None

    def in_its_column(self, locator: Locator, text: Element) -> Locator:
        """Add the text's column as a scope, because the same name in another column is not this record's name."""
        in_a_row = text.record and text.record.role == "row" and len(text.record.texts()) > 1
        column = self.column(text, needed=False) if in_a_row else None
        return replace(locator, scopes=(*locator.scopes, column)) if column else locator

    def coordinates(self, cell: Element) -> tuple[Scope, Scope] | None:
        """Return scopes for the row and column of a spreadsheet's cell, if the sentence names it as in "C7"."""
        row = next((one for one in containers_of(cell) if one.is_record or one.is_guess), None)
        for left in sorted(row.texts(), key=lambda one: one.box.x)[:1] if row else ():
            for top in headings_of(self._screen, cell) if left.name.isdigit() else ():
                if top.name.isalpha() and (spans := self._sentence.spans_said(top.name + left.name)):
                    (start, end), naming, length = spans[0], self._naming, len(top.name)
                    letters = self._sentence.claim(Span(start, start + length), "column", "", "letters")
                    digits = self._sentence.claim(Span(start + length, end), "row", "", "digits")
                    if scope := self._in(replace(naming.fixed(left), text=str(digits)), left, cell):
                        return replace(scope, leading=True), Scope(
                            "column", replace(naming.fixed(top), text=str(letters))
                        )
        return None

    def is_data(self, text: Element) -> bool:
        """Return whether other rows have different words in this place, unlike an "Edit" that every row has."""
        record, same = text.record, []
        for peer in peers_of(record)[:MOST_PEERS] if record else ():
            there = text.box.moved(peer.box.x - record.box.x, peer.box.y - record.box.y) if record else text.box
            same += [self._screen.is_named(one, text.name) for one in peer.texts() if one.box.overlaps(there)][:1]
        return 2 * sum(same) < len(same) if same else not text.control and bool(text.told_name)

    def _records_around(self, element: Element) -> Iterator[Element]:
        """Yield the element's small containers, up to the second record. Stop at a dialog, a table or the like."""
        records = 0
        for container in containers_of(element):
            if container.parent is None or container.role in ("dialog", "table", "navigation", "document", "menu"):
                return
            if (
                any(one.is_record and peers_of(one) for one in container.children if one.holds(element))
                and container.role != "row"
            ):
                if len((element.record or element).texts()) > 1:
                    return  # this container is the list itself
            yield container
            if (records := records + container.is_record) == 2:
                return

    def _keys_in(self, container: Element, element: Element) -> list[Element]:
        return texts_around(self._screen, container, element, self._filled)

    def _in(self, key: Locator, text: Element, element: Element) -> Scope | None:
        container = next((one for one in containers_of(text) if one.holds(element)), None)
        if container is None or container.parent is None:
            return None
        height = container.box.h / line_height(text)
        if not (container.is_record or container.is_guess or height <= TALLEST_LONE_RECORD):
            return Scope("in", key, role=container.role)
        is_wide = container.box.w > WIDEST_CARD * container.box.h
        is_row = (container.role == "row" and container.region is not None) or (is_wide and container.is_record)
        is_row |= not container.is_record and is_level(text.box, element.box)
        role: Role = "row" if is_row else "item" if container.is_record else "group"
        nested, place = (
            max(records_between(one, container) for one in (text, element)),
            place_from(text, element, container),
        )
        return Scope(
            "in",
            key,
            role=role,
            height=round(height, 1),
            nested=nested,
            place=place,
        )

    def _with_rest_of_name(self, key: Locator, text: Element) -> Locator:
        """Add the rest of the name as a scope, because a first name and a surname may be in two columns."""
        own = self._naming.span_of(text)
        for other in self._keys_in(text.record, text) if text.record and own else ():
            span = self._naming.span_of(other)
            if (
                own
                and span
                and 1 in (span.start - own.end, own.start - span.end)
                and self._sentence.is_particular(span)
            ):
                if (rest := self._naming.slot(other)) and (scope := self._in(rest, other, text)):
                    return replace(key, scopes=(scope,))
        return key

    def picked(self, locator: Locator, text: Element) -> Locator:
        """Add the scopes for a click on a record's own name: the rest of the name, and its column."""
        return self.in_its_column(self._with_rest_of_name(locator, text), text)
