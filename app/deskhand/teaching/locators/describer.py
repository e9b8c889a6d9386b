"""Describes the element that the user pointed at, in the terms that will last longest.

Locators are offered best first. The first that finds the element again on the lesson's own screen is kept.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from deskhand.locate.outcome import Found
from deskhand.locate.resolve import EMPTY_ROOM, SPOT, SearchHints, resolve, twins_of
from deskhand.screen import matching
from deskhand.screen.echo import text_in_cell
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.pixels import icons
from deskhand.screen.pixels.layout import ink_and_paper
from deskhand.screen.pixels.pictures import take_picture
from deskhand.screen.relations import SAME_HEIGHT, is_level, label_in_phrase, labels_of, peers_of
from deskhand.screen.running_text import word_near
from deskhand.screen.screen import Screen
from deskhand.screen.signs.progress import progress_notes
from deskhand.screen.subject import character_at, entry_left_of, is_worded, subject_at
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
    slots_sought,
)
from deskhand.task.model.steps import Place
from deskhand.task.risk import risk_of
from deskhand.task.text.template import escape, open_numbers, slots_in
from deskhand.teaching.locators.naming import Naming
from deskhand.teaching.locators.rehearsal import reaches_other_records
from deskhand.teaching.locators.scoping import Scoping
from deskhand.teaching.slots.sentence import Sentence
from deskhand_resources import vocabulary

# A field that takes up this share of its window is the page of an editor.
EDITOR_SHARE = 0.3
# An icon has changed, as a check box does, if its resemblance to itself after the click is below this.
SAME_LOOK = 0.9
# A placeholder has less than this share of the contrast that its background allows.
PALE = 0.62
# A pane must take up this share of its window to count as an empty area.
PANE_SHARE = 0.1
MOST_RETRIED, MOST_READ, FIRST_LABELS = 3, 6, 4
BORDER = 4  # pixels
PAST_THE_MIDDLE = 0.51
# These are widths as multiples of the height. A control narrower than NAMED_WHOLE is named as a whole, and one narrower
# than ONE_ICON is a single icon. A shape wider than SEVERAL_ICONS is a row of icons.
NAMED_WHOLE, ONE_ICON, SEVERAL_ICONS = 6, 3, 1.6


@dataclass(frozen=True)
class Context:
    """What the rest of the lesson says about a gesture."""

    sentence: Sentence
    earlier: Screen | None = None  # the window as it was before the previous step
    unscrolled: Screen | None = None  # the window before the wheel was turned
    after: Screen | None = None  # the same window after this step
    listing: Screen | None = None  # a list that this step opened, and that the next click goes to
    types_next: bool = False
    uses_caret: bool = False  # the next gesture works where this one leaves the caret
    filled: list[Box] = field(default_factory=list)
    list_label: str = ""  # the label of the drop-down list that the previous step clicked


def place_of(screen: Screen, element: Element | None = None) -> Place:
    window, size = screen.window, (screen.box.w, screen.box.h)
    site, notes = screen.site_of(element), tuple(sorted(progress_notes(screen)))
    return Place(window.app, window.kind, window.title, size, screen.canvas.text_height, site, notes)


def first_sound(locators: Iterable[Locator], screen: Screen, context: Context) -> tuple[Locator, bool]:
    """Return the first locator that finds its own element again, and the same in other records, and True.

    If none does, return a locator that makes a run stop, and False.
    """
    tried, for_one_record = list[Locator](), list[Locator]()
    for locator in locators:
        tried.append(locator)
        # The match must not depend on the neighbour, which may be a record that only happened to be there.
        found = _found_by(replace(locator, traits=replace(locator.traits, neighbour="")), screen, context)
        # Nor may it depend on borders that the pixels happen to show this time.
        is_firm = screen.is_exact or locator.traits.fresh or slots_sought(locator) or locator.kind == "field"
        if found and _is_itself(found, locator) and (is_firm or not found.rivals):
            if (slots_sought(locator) or not for_one_record) and reaches_other_records(found, context.sentence.values):
                return locator, True
            for_one_record.append(locator)
    if for_one_record:
        return for_one_record[0], True
    for locator in tried[:MOST_RETRIED]:
        if (found := _found_by(locator, screen, context)) and _is_itself(found, locator):
            return locator, True
    return SpotLocator(tried[0].box) if _found_by(tried[0], screen, context) else tried[0], False


def _found_by(locator: Locator, screen: Screen, context: Context) -> Found | None:
    hints = SearchHints(earlier=context.earlier)
    if context.unscrolled and any(scope.relation == "column" for scope in locator.scopes):
        resolve(locator, context.unscrolled, context.sentence.values, hints, thorough=False)
    outcome = resolve(locator, screen, context.sentence.values, hints, thorough=False)
    return outcome if isinstance(outcome, Found) else None


def _is_itself(found: Found, locator: Locator) -> bool:
    return locator.kind == "area" or found.element.box.grown(2).same_place(locator.box)


class Describer:
    def __init__(self, screen: Screen, point: Point, context: Context) -> None:
        self.screen, self.element = subject_at(screen, point)
        self.point, self.context, self.sentence = point, context, context.sentence
        self.naming = Naming(self.screen, context.sentence, context.earlier)
        self.scoping = Scoping(self.naming, context.filled, context.unscrolled)

    def locators(self) -> Iterator[Locator]:
        element = self.element
        cell = element.nearest(frozenset(("cell",)))
        if cell and not element.nearest(INPUTS) and (self.context.types_next or not (cell.children or cell.is_text)):
            yield from self._cell(cell)
        box = self._field()
        if word := self._word_in(box.visible if box else self._unframed_page()):
            yield from self._words(word)
            yield SpotLocator(word.box)  # any other place in the text would be wrong, so a run stops here
            return
        if box:
            yield from self._fields(box)
        # A field's content cannot identify it, because it will hold something else next time.
        if (owner := self._owner()) and not (box and self.context.types_next and box.role == "field"):
            yield from self._texts(owner) if is_worded(self.screen, owner) else self._icons(owner)
        # A position must not stand in for an element, because it would be clicked even if the element had moved.
        yield from () if owner or box else self._blanks()
        yield SpotLocator(element.box.grown(1))  # this one can never be found, so a run stops here

    def _owner(self) -> Element | None:
        """Return the text or icon that the click was meant for, even if it hit the padding of a button or a row."""
        element, here = self.element, Box.at(self.point)
        holder = element.control or (element.record if not (element.is_text or element.role == "image") else None)
        if holder and holder.is_record and self.context.types_next and not self.screen.is_exact:
            return None  # the supposed record is a field without a border
        if holder and holder.role in INPUTS and not element.is_text:
            holder = holder if holder.role == "dropdown" or not self.screen.is_exact else None
        texts = [text for text in holder.texts() if text.box.overlaps(holder.box)] if holder else []
        # In a list without rules, a longer entry on another line may be nearer than the one on the click's line.
        texts.sort(key=lambda text: (text.box.gap_y(here) > text.box.h / 2, text.box.distance(here)))
        texts = [text for text in texts[: None if self.screen.is_exact else MOST_READ] if is_worded(self.screen, text)]
        is_own_control = element.role == "image" and not self._decorates(element)
        if texts and not is_own_control:
            chosen = next((text for text in texts if self.naming.span_of(text)), None)
            # A menu's entry has its shortcut at its right.
            first = min(texts, key=lambda text: text.box.x) if holder and holder.role == "option" else texts[0]
            return element if element.is_text and self.naming.span_of(element) else chosen or first
        if element.is_text or (element.role == "image" and min(element.box[2:]) > SPOT):
            return element.control if self.screen.is_exact and element.control and not is_own_control else element
        return element.control if element.control and element.control.role not in INPUTS else self._entry_beside()

    def _entry_beside(self) -> Element | None:
        """Return the list entry on the click's line. An entry spans its pane, though pixels show only its words."""
        pane = self.element
        if self.screen.is_exact or self.context.types_next or not (entry := entry_left_of(pane, self.point)):
            return None
        # Without a border, the list could just as well be a menu beside an empty page.
        return entry if pane.parent or self.naming.span_of(entry) else None

    def _decorates(self, icon: Element) -> bool:
        """Return whether the icon belongs to its control's text.

        What pixels take for one control may be a whole bar.
        """
        if not icon.control or len(texts := icon.control.texts()) > 2:
            return False
        close = (text for text in texts if text.box.distance(icon.box) <= 2 * max(text.box.h, icon.box.h))
        return self.screen.is_exact or any(is_worded(self.screen, text) for text in close)

    def _field(self) -> Element | None:
        """Return the field, if the click was meant for the field and not for what it holds."""
        element, context = self.element, self.context
        if self.screen.is_exact:
            control = element.control
            is_menu_title = (
                control and control.role == "dropdown" and element.is_text and not labels_of(self.screen, control)
            )
            return control if control and control.role in INPUTS and not (is_menu_title and not control.name) else None
        box = element if element.role not in ("text", "image") else element.parent
        if not box or box.role not in ("field", "button", "group", "item") or any(one.children for one in box.children):
            return None
        texts = [text for text in box.texts() if text.name]
        if box.role in ("group", "item"):  # a panel with the labels of borderless fields in it is not a text area
            return (
                box
                if context.types_next
                and not any(":" in text.name for text in texts[:FIRST_LABELS])
                and box.box.w < self.screen.box.w - 2 * BORDER
                else None
            )
        if not texts:
            return box if box.role == "field" and (element is box or context.types_next or context.listing) else None
        is_labelled = any(label.name.endswith(":") for label in labels_of(self.screen, box))
        if context.listing:
            is_offered = context.listing.find_text(texts[0].name, context.listing.root, False)
            return box if is_offered or is_labelled else None
        # A text that fills its field is centred like a button's label, but starts closer to the edge.
        is_full = texts[0].box.x - box.box.x < texts[0].box.h and bool(labels_of(self.screen, box))
        is_field = (box.role == "field" or is_full) and (is_labelled or self._is_boxed(box))
        return box if context.types_next and is_field else None

    def _is_boxed(self, box: Element) -> bool:
        """Return whether the box still has its border after the click, unlike a highlighted menu entry."""
        after = self.context.after
        return after is None or any(
            surface.grown(BORDER).covers(box.box) and surface.h < 2 * box.box.h for surface in after.canvas.surfaces
        )

    def _unframed_page(self) -> Box | None:
        """An editor's page may have no border. Typing after a click on a drawn line shows that it is one."""
        line = self.element
        if not (line.lines and self.context.types_next) or line.record or line.control or line.name.endswith(":"):
            return None
        return (
            None if self.sentence.spans_within(line.name) else self.screen.canvas.enclosure(line.box) or self.screen.box
        )

    def _word_in(self, page: Box | None) -> Element | None:
        """Return the word of an editor's page that the click selects, or puts the caret beside."""
        if not (page and self.context.uses_caret) or page.area <= EDITOR_SHARE * self.screen.box.area:
            return None
        return word_near(self.screen, self.point, page)

    def _words(self, word: Element) -> Iterator[Locator]:
        naming, (x, y), box = Naming(self.screen.pixels, self.sentence, None), self.point, word.box
        across = min(max(x, box.x), box.right)
        down = 0 if box.grown(box.h // 2).holds((across, y)) else round(y - box.cy)
        own = naming.plain(PassageLocator, word, text=self.sentence.generalise(word.name), shown=word.name)
        own = replace(own, at=((across - box.x) / box.w, 0.5), shift=(x - across, down))
        twins = twins_of(own, self.screen.pixels, self.sentence.values)
        yield own if len(twins) < 2 else replace(own, among=([one.box for one in twins].index(box), len(twins)))

    def _fields(self, field: Element) -> Iterator[Locator]:
        screen, box = self.screen, field.visible
        if box.area > EDITOR_SHARE * screen.box.area:
            yield self._area()
        held = [text.box for text in field.texts() if text.box.w > text.box.h]
        is_full = bool(field.value.strip() if field.value is not None else held)
        across = (self.point[0] - box.x) / box.w
        # A click after the text must stay after it, however long the text is next time.
        across = (
            max(across, PAST_THE_MIDDLE)
            if held and self.point[0] > held[0].right and self.context.types_next
            else across
        )
        down = (self.point[1] - box.y) / box.h if State.MULTILINE in field.states else 0.5
        role = (
            "dropdown"
            if self.context.listing and not screen.is_exact
            else field.role
            if field.role in INPUTS
            else "field"
        )
        plain = replace(self.naming.plain(FieldLocator, field, was_filled=is_full, at=(across, down)), role=role)
        labels = [
            one for one in labels_of(screen, field) if not any(box.holds(one.box.centre) for box in self.context.filled)
        ]
        named = [self._labelled(plain, field, label) for label in labels[:1] if self._is_label(label, field)]
        if name := matching.tidy(field.name) if screen.is_exact and not _is_named_by_value(field, labels) else "":
            own = replace(plain, name=open_numbers(self.sentence.generalise(name)))
            named = [
                replace(one, name="" if screen.is_named(field, labels[0].name) else own.name) for one in named
            ] or [own]
        elif not screen.is_exact and len(hints := field.texts()) == 1 and _is_pale(screen, hints[0]):
            named.append(
                replace(plain, text=escape(hints[0].name), was_filled=False, picture=self.naming.picture(hints[0]))
            )
        is_labelled = bool(labels) and (labels[0].name.strip().endswith(":") or screen.is_named(field, labels[0].name))
        if not is_labelled and (row := self.scoping.record(field, particular=bool(named))):
            column = self.scoping.column(field)
            yield from [replace(plain, scopes=(row, column))] if column else []
            yield from (replace(one, scopes=(row,)) for one in (plain, *named))
        yield from named
        yield from (replace(named[0], scopes=(scope,)) for scope in self.scoping.fixed(field)) if named else ()
        yield plain
        yield from (replace(plain, scopes=(scope,)) for scope in self.scoping.fixed(field))
        yield from self._last_resorts(named[0] if named else plain, field)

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
        if self.screen.is_exact and field.name and not _is_named_by_value(field, [label]):
            return matching.bare(words, False).casefold() in field.name.casefold() or words.endswith(":")
        in_a_table = label.record is not None and not label.record.holds(field) and len(label.record.texts()) > 1
        return words.endswith((":", "*")) or is_level(label.box, field.box) or not (in_a_table or words.endswith("."))

    def _cell(self, cell: Element) -> Iterator[Locator]:
        """Yield locators that describe a cell by its row and column, whatever it holds."""
        plain = self.naming.plain(CellLocator, cell, vacant=not text_in_cell(self.screen, cell))
        if coordinates := self.scoping.coordinates(cell):
            yield replace(plain, scopes=coordinates)
        if column := self.scoping.column(cell):
            row = self.scoping.record(cell)
            yield from [] if row else [replace(plain, scopes=(column,), after_last=True)]
            for scope in [row] if row else self.scoping.fixed(cell):
                yield from [replace(plain, scopes=(scope, column))] if scope.height else []

    def _texts(self, text: Element) -> Iterator[Locator]:
        naming, scoping = self.naming, self.scoping
        phrase = text.parent if text.is_part and text.parent else text
        own = naming.slot(phrase, self.context.list_label) or naming.slot(text, self.context.list_label)
        own = own or naming.slot_inside(
            text, None if text.record or text.control else character_at(self.screen, text, self.point)
        )
        if own:
            own = self._on_its_word(own, text) if own.inside and own.box == text.box else own
            yield scoping.picked(own, text)
            if row := scoping.record(text):
                yield replace(own, scopes=(row,))
            # A position does not tell a record from its namesake, unless the sentence names that position.
            named = (
                scope
                for scope in scoping.fixed(text)
                if scope.key.shown.endswith(":") or self.sentence.mentions(scope.key.shown)
            )
            yield from (replace(own, scopes=(scope,)) for scope in named)
            return
        own = self._on_its_word(naming.fixed(text), text)
        row = scoping.record(text) if self.screen.window.kind != "popup" else None
        if row and label_in_phrase(text):
            yield replace(naming.plain(ValueLocator, text, shown=own.shown, inside=True), scopes=(row,))
        if row and self._is_data(text):
            column = scoping.column(text)
            yield from [replace(naming.plain(CellLocator, text), scopes=(row, column))] if column else []
            yield replace(naming.plain(ValueLocator, text, shown=own.shown), scopes=(row,))
        yield from self._scoped(own, text, row)

    def _is_data(self, text: Element) -> bool:
        is_verb = vocabulary("commands").search(text.name) or risk_of(text.name, "link") != "harmless"
        is_verb = is_verb and bool(re.search(r"\w", text.name))
        is_button = text.control and text.control.role == "button"
        return not (is_verb or is_button or self.sentence.mentions(text.name)) and self.scoping.is_data(text)

    def _scoped(self, own: Locator, element: Element, row: Scope | None) -> Iterator[Locator]:
        if row:
            yield replace(own, scopes=(row,))
            if column := self.scoping.column(element):
                yield replace(own, scopes=(row, column))
            return  # without its row, the locator would find the same record for every request
        if dialog := self.scoping.dialog(element):
            yield replace(own, scopes=(dialog,))
        if own.role != "checkbox" or own.kind == "text":  # one check box looks like any other
            yield own
        for scope in self.scoping.fixed(element):
            yield replace(own, scopes=(scope,))
            if scope.height and scope.role == "row" and (column := self.scoping.column(element)):
                yield replace(own, scopes=(scope, column))
        yield from self._last_resorts(own, element)
        yield own

    def _last_resorts(self, own: Locator, element: Element) -> Iterator[Locator]:
        twins = twins_of(own, self.screen, self.sentence.values)
        is_listed = any(
            one.record and one.record.role != "option" and peers_of(one.record) and len(one.record.texts()) > 1
            for one in twins
        )
        for index, twin in enumerate(twins if len(twins) > 1 and not is_listed else ()):
            yield from [replace(own, among=(index, len(twins)))] if twin.box.same_place(own.box) else []
        yield from (replace(own, scopes=(scope,)) for scope in self.scoping.near(element))

    def _on_its_word(self, locator: TextLocator, text: Element) -> TextLocator:
        """Aim at the word that was clicked, because what pixels take for one phrase may be two cells or two links."""
        if len(words := self.screen.canvas.words_of(text.box) if text.lines else ()) < 2:
            return locator
        return replace(locator, at=((min(words, key=Box.at(self.point).distance).cx - text.box.x) / text.box.w, 0.5))

    def _icons(self, element: Element) -> Iterator[Locator]:
        control, canvas = element.control if self.screen.is_exact else None, self.screen.canvas
        named = control if control and control.name.strip() and control.box.w < NAMED_WHOLE * control.box.h else element
        box = self._ink_of(named)
        if min(box[2:]) <= SPOT and not (named.name and self.screen.is_exact):
            return  # a scrap of a border looks like any other
        picture = take_picture(canvas, box)
        rivals = tuple(take_picture(canvas, rival) for rival in icons.rivals_of(canvas, box, picture))
        row = self.scoping.record(named)
        label = self.scoping.own_label(named) if named.role == "checkbox" else None
        row = label if label and (not row or slots_in(label.key.text)) else row
        if self.screen.is_exact and not row:
            self._claim_a_name_in(matching.tidy(named.name))
        name = open_numbers(self.sentence.generalise(matching.tidy(named.name))) if self.screen.is_exact else ""
        if name and not row and (span := self.naming.span_of(named)) and self.sentence.is_particular(span):
            name = str(self.sentence.claim(span, "", "choice"))
        own = replace(self.naming.plain(IconLocator, named, name=name, picture=picture, rivals=rivals), box=box)
        own = replace(own, role=named.role) if name else own
        after = self.context.after
        if after and after.box == self.screen.box and (own.role == "checkbox" or self._has_toggled(box, own, after)):
            own = replace(own, role="checkbox", clicked=take_picture(after.canvas, box))
        if row and named.role == "checkbox" and name != row.key.text:  # its name has more than the sentence says
            yield replace(own, name="", scopes=(row,))
        yield from self._scoped(own, named, row)
        if name:  # the name may include part of the record's data, or be shared with other controls
            yield from self._scoped(replace(own, name=""), named, row)

    def _claim_a_name_in(self, label: str) -> None:
        """An icon's label may name its record, as in 'Delete "Ana Lima"'. Other icons then have the same words."""
        for span, there in self.sentence.spans_within(label):
            wording = f"{re.escape(label[: there.start])}.+{re.escape(label[there.end :])}"
            names = {matching.tidy(one.name) for one in self.screen.elements if one.control is one} - {label}
            has_peers = len(label) > there.end - there.start and any(re.fullmatch(wording, name) for name in names)
            if has_peers and self.sentence.is_whole_name(span):
                self.sentence.claim(span, "", "name")
                return

    def _ink_of(self, element: Element) -> Box:
        """Return the box of the icon that was clicked. Icons that are close together look like one phrase."""
        here, canvas = Box.at(self.point), self.screen.canvas
        inside = [item for item in canvas.items if element.visible.grown(2).holds(item.box.centre)]
        if not (item := min(inside, key=lambda one: (one.box.distance(here), -one.box.area), default=None)):
            return element.visible
        if self.screen.is_exact and element.box.w < ONE_ICON * element.box.h:
            return Box.around(one.box for one in inside).clipped(element.visible.grown(2))
        return (
            min(item.words, key=here.distance) if item.words and item.box.w > SEVERAL_ICONS * item.box.h else item.box
        )

    def _has_toggled(self, box: Box, own: IconLocator, after: Screen) -> bool:
        """Return whether the icon looks different after the click, while it and its neighbour stayed in place."""
        beside = [
            text.box for text in self.screen.pixels.texts if is_level(text.box, box) and not text.box.overlaps(box)
        ]
        stayed = [
            any(
                item.box.same_place(one) and abs(item.box.h - one.h) <= SAME_HEIGHT * one.h
                for item in after.canvas.items
            )
            for one in (box, *sorted(beside, key=box.distance)[:1])
        ]
        has_changed = own.picture is not None and icons.resemblance(after.canvas, box, own.picture) < SAME_LOOK
        return not self.screen.is_exact and len(stayed) == 2 and all(stayed) and has_changed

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


def _is_named_by_value(field: Element, labels: list[Element]) -> bool:
    """Return whether the field's name is just the value that it shows, as it may be for a custom drop-down list."""
    shown = [one.value or one.name for one in field.walk() if one is not field]
    return bool(labels) and any(matching.is_same(field.name, words, False) for words in shown if words)


def _is_pale(screen: Screen, text: Element) -> bool:
    """Return whether the text is as pale as a placeholder."""
    paper = ink_and_paper(screen.canvas.image, text.box)[1]
    return bool(text.name) and int(screen.canvas.ink(text.box).max()) < PALE * max(*paper, *(255 - paper), 1)
