"""Offers the locators that may describe an element which the user pointed at."""

import functools
import re
from collections.abc import Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from deskhand.locate.costs import Basis, Offers, by_cost, within
from deskhand.locate.resolve import EMPTY_ROOM, SPOT, in_order, twins_of
from deskhand.screen import matching
from deskhand.screen.contents.echo import text_in_cell
from deskhand.screen.contents.running_text import words_like
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.pixels import icons
from deskhand.screen.pixels.pictures import take_picture
from deskhand.screen.pointing.click_intent import EDITOR_SHARE, SEVERAL_ICONS, Intent
from deskhand.screen.pointing.shapes import as_told, words_on_shape
from deskhand.screen.pointing.subject import character_at, is_worded, subject_at
from deskhand.screen.relations import is_a_value, is_level, label_in_phrase, labels_of, peers_of
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box, Point
from deskhand.task.model.locators import (
    AreaLocator,
    CellLocator,
    FieldLocator,
    IconLocator,
    Locator,
    PassageLocator,
    Scope,
    SpotLocator,
    TextLocator,
    ValueLocator,
)
from deskhand.task.risk import risk_of
from deskhand.task.text.template import escape, open_numbers, slots_in
from deskhand.teaching.locators.naming import Naming
from deskhand.teaching.locators.scoping import Scoping
from deskhand.teaching.locators.sound_locators import Context
from deskhand_resources import vocabulary

# A pane must take up this share of its window to count as an empty area.
PANE_SHARE = 0.1
PAST_THE_MIDDLE = 0.51
NAMED_WHOLE = 6  # a control narrower than this many of its own heights is named as a whole


class Describer:
    def __init__(self, screen: Screen, point: Point, context: Context) -> None:
        self.screen, self.element = subject_at(screen, point)
        if name := _name_on_shape(screen, self.element, point, context):
            (self.screen, self.element), point = as_told(screen, name), name.box.centre

        self.point, self.context, self.sentence = point, context, context.sentence
        self.naming = Naming(self.screen, context.sentence, context.earlier)
        self.scoping = Scoping(self.naming, context.filled, context.unscrolled)
        self.intent = Intent(self.screen, self.element, point, context, self.naming.span_of, self.sentence.spans_within)

    def locators(self) -> Iterator[Locator]:
        element = self.element
        cell = element.nearest(frozenset(("cell",)))
        if cell and not element.nearest(INPUTS) and (self.context.types_next or not (cell.children or cell.is_text)):
            yield from self._cell(cell)
            yield from self._property(element) if element.is_text and self.context.types_next else ()
        box = self.intent.field()
        if word := self.intent.word():
            yield from self._words(word)
            yield SpotLocator(word.box)  # any other place in the text would be wrong, so a run stops here
            return
        if box:
            yield from self._fields(box)
        # A field's content cannot identify it, because it will hold something else next time.
        if (owner := self.intent.owner()) and not (box and self.context.types_next and box.role == "field"):
            yield from self._texts(owner) if is_worded(self.screen, owner) else self._icons(owner)
        # A position must not stand in for an element, because it would be clicked even if the element had moved.
        yield from () if owner or box else self._blanks()
        yield SpotLocator(element.box.grown(1))  # this one can never be found, so a run stops here

    def _words(self, word: Element) -> Iterator[Locator]:
        (x, y), box = self.point, word.box
        across = min(max(x, box.x), box.right)
        down = 0 if box.grown(box.h // 2).holds((across, y)) else round(y - box.cy)
        at, shift = ((across - box.x) / box.w, 0.5), (x - across, down)
        own = PassageLocator(box, self.sentence.generalise(word.name), word.name, at=at, shift=shift)
        twins = [one.box for one in in_order(words_like(self.screen, word.name, self.screen.box))]
        yield replace(own, among=(twins.index(box), len(twins))) if len(twins) > 1 and box in twins else own

    def _fields(self, field: Element) -> Iterator[Locator]:
        screen, scoping = self.screen, self.scoping
        if field.visible.area > EDITOR_SHARE * screen.box.area:
            yield self._area()
        plain = self._plain_field(field)
        filled = self.context.filled
        labels = [one for one in labels_of(screen, field) if not any(box.holds(one.box.centre) for box in filled)]
        named = self._named_fields(plain, field, labels)
        is_labelled = bool(labels) and (labels[0].name.strip().endswith(":") or screen.is_named(field, labels[0].name))
        row = None if is_labelled else scoping.record(field, particular=bool(named))
        yield from by_cost(
            {
                Basis.COLUMN_OF_RECORD: lambda: self._in_cell(plain, field, row),
                Basis.PLACE_IN_RECORD: lambda: within(plain, [row]),
                Basis.NAME_IN_RECORD: lambda: (one for own in named for one in within(own, [row])),
                Basis.NAME: lambda: named,
                Basis.NAME_BY_FIXED_WORDS: lambda: within(named[0], scoping.fixed(field)) if named else (),
                Basis.ROLE: lambda: [plain],
                Basis.ROLE_BY_FIXED_WORDS: lambda: within(plain, scoping.fixed(field)),
                **self._last_resorts(named[0] if named else plain, field),
            }
        )

    def _plain_field(self, field: Element) -> FieldLocator:
        box, held = field.visible, [text.box for text in field.texts() if text.box.w > text.box.h]
        across = (self.point[0] - box.x) / box.w
        if held and self.point[0] > held[0].right and self.context.types_next:
            across = max(across, PAST_THE_MIDDLE)  # it must stay after the text, however long that is next time
        down = (self.point[1] - box.y) / box.h if State.MULTILINE in field.states else 0.5
        is_full = bool(field.value.strip() if field.value is not None else held)
        plain = self.naming.plain(FieldLocator, field, was_filled=is_full, at=(across, down))
        return replace(plain, role=self.intent.role_of_field(field))

    def _named_fields(self, plain: FieldLocator, field: Element, labels: list[Element]) -> list[FieldLocator]:
        named = [self._labelled(plain, field, label) for label in labels[:1] if self._is_label(label, field)]
        if field.name.strip() and not _is_named_by_value(field, labels):
            if named and self.screen.is_named(field, labels[0].name):
                return named
            return [replace(one, name=self.naming.name_of(field)) for one in named or [plain]]
        if hint := self.intent.placeholder_of(field):
            named.append(replace(plain, text=escape(hint.name), was_filled=False, picture=self.naming.picture(hint)))
        return named

    def _in_cell(self, own: Locator, element: Element, row: Scope | None) -> list[Locator]:
        column = self.scoping.column(element) if row else None
        return [replace(own, scopes=(row, column))] if row and column else []

    def _labelled(self, plain: FieldLocator, field: Element, label: Element) -> FieldLocator:
        """Describe a field by its label. The label becomes a slot only if the user put it in quotes."""
        span = self.naming.span_of(label)
        key = (
            self.naming.slot(label, "label") if span and self.sentence.is_quoted(span) else None
        ) or self.naming.fixed(label)
        return replace(plain, text=key.text, picture=key.picture)

    def _is_label(self, label: Element, field: Element) -> bool:
        """Return whether the text is the field's label.

        Text above a field may also be the end of a table or paragraph.
        """
        words = label.name.strip()
        if field.name and not _is_named_by_value(field, [label]):
            return matching.bare(words, False).casefold() in field.name.casefold() or words.endswith(":")
        if is_a_value(label, field):
            return False
        in_a_table = label.record is not None and not label.record.holds(field) and len(label.record.texts()) > 1
        return words.endswith((":", "*")) or is_level(label.box, field.box) or not (in_a_table or words.endswith("."))

    def _cell(self, cell: Element) -> Iterator[Locator]:
        """Yield locators that describe a cell by its row and column, whatever it holds."""
        scoping, plain = self.scoping, self.naming.plain(CellLocator, cell, vacant=not text_in_cell(self.screen, cell))
        row, column = (functools.cache(partial(find, cell)) for find in (scoping.record, scoping.column))

        def in_rows(rows: Iterable[Scope | None]) -> Iterator[Locator]:
            return (replace(plain, scopes=(one, column())) for one in rows if one and one.height)

        return by_cost(
            {
                Basis.ADDRESS: lambda: [
                    replace(plain, scopes=both) for both in filter(None, [scoping.coordinates(cell)])
                ],
                Basis.COLUMN_OF_RECORD: lambda: in_rows([row()]) if column() else (),
                Basis.NEXT_FREE_LINE: lambda: (
                    within(replace(plain, after_last=True), [column()]) if column() and not row() else ()
                ),
                Basis.COLUMN_OF_FIXED_ROW: lambda: in_rows(scoping.fixed(cell)) if column() and not row() else (),
            }
        )

    def _property(self, value: Element) -> Iterator[Locator]:
        """Describe a value that is typed over by its row's label, for a table of properties without headings."""
        row = value.record
        if row and not self.scoping.record(value) and len(row.texts()) == 2 and row.texts()[1] is value:
            plain = self.naming.plain(ValueLocator, value, shown=matching.tidy(value.name))
            yield from within(plain, (scope for scope in self.scoping.fixed(value) if scope.role == "row"))

    def _texts(self, text: Element) -> Iterator[Locator]:
        naming, scoping = self.naming, self.scoping
        if self._quotes_its_record(text) and (row := scoping.record(text)):
            name = self.sentence.generalise(matching.tidy(text.name))
            return by_cost(self._scoped(replace(naming.fixed(text), text=name), text, row))
        if own := self._requested(text):
            # A position does not tell a record from its namesake, unless the sentence names that position.
            keys = scoping.fixed(text)
            named = (one for one in keys if one.key.shown.endswith(":") or self.sentence.mentions(one.key.shown))
            return by_cost(
                {
                    Basis.REQUESTED_NAME: lambda: [scoping.picked(own, text)],
                    Basis.NAME_IN_RECORD: lambda: within(own, [scoping.record(text)]),
                    Basis.NAME_BY_FIXED_WORDS: lambda: within(own, named),
                }
            )
        fixed = self._on_its_word(naming.fixed(text), text)
        row = scoping.record(text) if self.screen.window.kind != "popup" else None
        offers = self._scoped(fixed, text, row)
        if row and label_in_phrase(text):
            offers[Basis.PART_OF_RECORD] = lambda: within(
                naming.plain(ValueLocator, text, shown=fixed.shown, inside=True), [row]
            )
        if row and self._is_data(text):
            offers[Basis.COLUMN_OF_RECORD] = lambda: self._in_cell(naming.plain(CellLocator, text), text, row)
            offers[Basis.PLACE_IN_RECORD] = lambda: within(naming.plain(ValueLocator, text, shown=fixed.shown), [row])
        return by_cost(offers)

    def _quotes_its_record(self, text: Element) -> bool:
        """Return whether this is a row's button with a name for screen readers, such as "Edit “Parking rules”"."""
        others = text.record.texts() if text.record and text.told_control else []
        return any(one.name != text.name and one.name in text.name and self.naming.span_of(one) for one in others)

    def _requested(self, text: Element) -> TextLocator | None:
        """Return a locator with a slot, if the sentence names the text or a part of it."""
        naming, phrase = self.naming, text.parent if text.is_part and text.parent else text
        own = naming.slot(phrase, self.context.list_label) or naming.slot(text, self.context.list_label)
        own = own or naming.slot_inside(
            text, None if text.record or text.control else character_at(self.screen, text, self.point)
        )
        return self._on_its_word(own, text) if own and own.inside else own

    def _is_data(self, text: Element) -> bool:
        is_verb = vocabulary("commands").search(text.name) or risk_of(text.name, "link") != "harmless"
        is_verb = is_verb and bool(re.search(r"\w", text.name))
        is_button = text.control and text.control.role == "button"
        return not (is_verb or is_button or self.sentence.mentions(text.name)) and self.scoping.is_data(text)

    def _scoped(self, own: Locator, element: Element, row: Scope | None) -> Offers:
        if row:  # without its row, the locator would find the same record for every request
            return {
                Basis.NAME_IN_RECORD: lambda: within(own, [row]),
                Basis.NAME_IN_RECORD_AND_COLUMN: lambda: self._in_cell(own, element, row),
            }
        is_telling = own.role != "checkbox" or own.kind == "text"  # one check box looks like any other
        # A toolbar's switch has no words on its line, and a picture of its own.
        is_telling = is_telling or not any(is_level(text.box, element.box) for text in self.screen.texts)
        return {
            Basis.NAME_IN_DIALOG: lambda: within(own, [self.scoping.dialog(element)]),
            Basis.NAME if is_telling else Basis.LOOKS: lambda: [own],
            Basis.NAME_BY_FIXED_WORDS: lambda: self._by_fixed_words(own, element),
            **self._last_resorts(own, element),
        }

    def _by_fixed_words(self, own: Locator, element: Element) -> Iterator[Locator]:
        for scope in self.scoping.fixed(element):
            yield replace(own, scopes=(scope,))
            yield from self._in_cell(own, element, scope) if scope.height and scope.role == "row" else ()

    def _last_resorts(self, own: Locator, element: Element) -> Offers:
        return {
            Basis.ORDER_AMONG_TWINS: lambda: self._among_twins(own),
            Basis.OFFSET_FROM_WORDS: lambda: within(own, self.scoping.near(element)),
        }

    def _among_twins(self, own: Locator) -> list[Locator]:
        twins = twins_of(own, self.screen, self.sentence.values)
        is_listed = any(
            one.record and one.record.role != "option" and peers_of(one.record) and len(one.record.texts()) > 1
            for one in twins
        )
        places = [index for index, twin in enumerate(twins) if twin.box.same_place(own.box)]
        return [replace(own, among=(index, len(twins))) for index in places if len(twins) > 1 and not is_listed]

    def _on_its_word(self, locator: TextLocator, text: Element) -> TextLocator:
        """Aim at the word that was clicked, because what pixels take for one phrase may be two cells or two links."""
        box = locator.box
        words = [one for one in (self.screen.canvas.words_of(text.box) if text.lines else ()) if box.holds(one.centre)]
        if self._may_be_drawn(locator, text) and any(word.holds(self.point) for word in words):
            return replace(locator, at=((self.point[0] + 0.5 - box.x) / box.w, (self.point[1] + 0.5 - box.y) / box.h))
        if len(words) < 2:
            # Words that stand close together may not have come apart.
            is_on_several = words and " " in locator.shown and not slots_in(locator.text) and box.holds(self.point)
            return replace(locator, at=((self.point[0] - box.x) / box.w, 0.5)) if is_on_several else locator
        return replace(locator, at=((min(words, key=Box.at(self.point).distance).cx - box.x) / box.w, 0.5))

    def _may_be_drawn(self, locator: TextLocator, text: Element) -> bool:
        """A drawing program selects a text only by a click on a stroke, so the very point is kept."""
        return not (text.control or text.record or slots_in(locator.text) or self.screen.window.kind == "popup")

    def _icons(self, element: Element) -> Iterator[Locator]:
        control, canvas = element.told_control, self.screen.canvas
        named = control if control and control.name.strip() and control.box.w < NAMED_WHOLE * control.box.h else element
        box = self.intent.whole_switch(self.intent.ink_of(named))
        if min(box[2:]) <= SPOT and not named.told_name:
            return  # a scrap of a border looks like any other
        picture = take_picture(canvas, box)
        rivals = icons.rivals_of(canvas, box, picture)
        row = self.scoping.record(named)
        label = self.scoping.own_label(named) if named.role == "checkbox" else None
        row = label if label and (not row or slots_in(label.key.text)) else row
        if not row:
            self._claim_a_name_of(named)
        name = open_numbers(self.sentence.generalise(matching.tidy(named.told_name)))
        if name and not row and (span := self.naming.span_of(named)) and self.sentence.is_particular(span):
            name = str(self.sentence.claim(span, "", "choice"))
        own = replace(self.naming.plain(IconLocator, named, name=name, picture=picture, rivals=rivals), box=box)
        own = replace(own, role=named.role) if name else own
        if not named.handle and box.w > SEVERAL_ICONS * box.h and box.holds(self.point):
            own = replace(own, at=((self.point[0] - box.x) / box.w, 0.5))  # it may be two buttons that touch
        after = self.context.after
        if after and after.box == self.screen.box and self.intent.has_toggled(box, own, after):
            own = replace(own, role="checkbox", clicked=take_picture(after.canvas, box))
        if row and named.role == "checkbox" and name != row.key.text:  # its name has more than the sentence says
            yield replace(own, name="", scopes=(row,))
        yield from by_cost(self._scoped(own, named, row))
        if name:  # the name may include part of the record's data, or be shared with other controls
            yield from by_cost(self._scoped(replace(own, name=""), named, row))

    def _claim_a_name_of(self, icon: Element) -> None:
        """A label may name its record, as 'Delete "Ana Lima"' or "scan7.pdf" do. Others then have the same words."""
        label = matching.tidy(icon.told_name)
        peers = [one for one in self.screen.elements if one.control is one or (one.role == icon.role and one.handle)]

        for span, there in self.sentence.spans_within(label):
            wording = f"{re.escape(label[: there.start])}.+{re.escape(label[there.end :])}"
            names = {matching.tidy(one.name) for one in peers} - {label}
            has_peers = len(label) > there.end - there.start and any(re.fullmatch(wording, name) for name in names)
            if has_peers and self.sentence.is_whole_name(span):
                self.sentence.claim(span, "", "name")
                return

    def _area(self) -> Locator:
        box = self.screen.box
        return AreaLocator(box, at=(self.point[0] / box.w, self.point[1] / box.h))

    def _blanks(self) -> Iterator[Locator]:
        spot = Element("cell", Box.at(self.point).grown(SPOT), parent=self.element)
        labels = labels_of(self.screen, spot)
        is_labelled = self.context.types_next and any(label.name.strip().endswith(":") for label in labels)
        canvas = self.screen.canvas
        room = spot.box.grown(EMPTY_ROOM * canvas.text_height)
        is_empty = not canvas.control_around(spot.box) and not any(item.box.overlaps(room) for item in canvas.items)
        is_in_a_pane = self.context.types_next and not canvas.control_around(spot.box) and not self.element.record
        is_large = (canvas.enclosure(spot.box) or canvas.box).area > PANE_SHARE * canvas.box.area
        if (is_empty or is_in_a_pane) and is_large and not is_labelled:
            yield self._area()
        row = self.scoping.record(spot)
        plain = SpotLocator(spot.box, vacant=self.element.role == "cell" and not text_in_cell(self.screen, spot))
        yield from [replace(plain, scopes=(Scope("near", row.key),))] if row else []
        yield from (replace(plain, scopes=(scope,)) for scope in self.scoping.near(spot))


def _name_on_shape(screen: Screen, element: Element, point: Point, context: Context) -> Element | None:
    """A click on a drawn shape that the sentence names is as good as one on that name."""
    if element.told_name or element.is_text or element.told_control or element.record or context.types_next:
        return None
    naming = Naming(screen.pixels, context.sentence, None)
    named = [text for text in words_on_shape(screen, point) if naming.span_of(text)]
    return named[0] if len(named) == 1 and subject_at(screen.pixels, point)[1].role != "image" else None


def _is_named_by_value(field: Element, labels: list[Element]) -> bool:
    """Return whether the field's name is just the value that it shows, as it may be for a custom drop-down list."""
    shown = [one.value or one.name for one in field.walk() if one is not field]
    return bool(labels) and any(matching.is_same(field.name, words, False) for words in shown if words)
