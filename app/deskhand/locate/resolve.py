"""Finds the one element that a locator describes. Two equally good places are an answer too, and so is none."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from deskhand.locate.outcome import Ambiguous, Found, Missing, Outcome
from deskhand.locate.soft_evidence import Judge
from deskhand.screen.candidates.second_look import admits_second_look, candidates_on, second_look_at
from deskhand.screen.element import CONTROLS, Element
from deskhand.screen.lists.row_cells import ShownRow
from deskhand.screen.matching import LONGEST_QUOTE
from deskhand.screen.pixels.ocr.reading import SHORT_TEXT
from deskhand.screen.relations import (
    ONE_LINE,
    cell_after_last,
    containers_of,
    is_level,
    is_under,
    labels_of,
    lane_of,
    line_height,
    neighbour_of,
    place_from,
    records_between,
)
from deskhand.screen.screen import Screen
from deskhand.screen.sheets.formula_bar import is_in_a_bar
from deskhand.screen.structure import are_peers, is_fresh, trail_of
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import FieldLocator, Locator, Scope, column_of, is_a_new_line
from deskhand.task.model.steps import Place
from deskhand.task.text import template

# A row may be this many times taller than in the lesson: its text may wrap, and the senses measure text differently.
TALLER = 3.0
# In heights of the key: how far an element may stray from its taught offset, and further for each such height of it.
STRAY, STRAY_WITH_DISTANCE = 1.0, 0.15
# A zoom that is estimated to be this close to 1 is taken to be 1.
SAME_ZOOM = 0.12
# In its own heights: how far an icon without a name or a scope may have moved.
ICON_STRAY = 6
HEADING_ROWS = 3  # a sheet's column letters, a title, and the headings
SPOT = 3  # pixels around a point that stands for an element
# In text heights: how much room around a point makes it empty, and how far such a point is looked for.
EMPTY_ROOM, ROOM_SEARCHED = 1.5, 12
ROOM_STEP = 3
TELLING = 6  # a text of this many characters is long enough to tell a row by


# Says whether an element may be the target at all, by what a control knows of this moment.
Admits = Callable[[Screen, Element], bool]


@dataclass
class SearchHints:
    """What a search knows beside the screen itself."""

    place: Place | None = None  # the window in the lesson
    earlier: Screen | None = None  # the window before the last step, which tells what has just appeared
    lanes: dict[Locator, Box] = field(default_factory=dict)  # of column headings, which may since have scrolled away
    admits: Admits | None = None
    row: Callable[[Screen], ShownRow | None] | None = None  # finds the row that a loop has come to


def resolve(
    locator: Locator, screen: Screen, values: template.Values, hints: SearchHints, thorough: bool = True
) -> Outcome:
    """Find the locator's element on the screen. With `thorough`, look in the pixels too if the tree lacks it."""
    outcome = _Resolver(screen, values, hints).resolve(locator)
    if not isinstance(outcome, Missing) or not (other := second_look_at(screen, locator, thorough)):
        return outcome
    seen = _Resolver(other, values, hints).resolve(locator)
    if isinstance(seen, Missing):
        return outcome
    found, keys = ([seen.element], seen.keys) if isinstance(seen, Found) else (list(seen.elements), ())
    return seen if admits_second_look(screen, locator, found, keys) else outcome


def twins_of(locator: Locator, screen: Screen, values: template.Values) -> list[Element]:
    """Return every element that fits the locator, before other evidence decides between them."""
    return in_order([match.element for match in _Resolver(screen, values, SearchHints()).matches(locator)])


def in_order(elements: list[Element]) -> list[Element]:
    """Sort the elements into columns from left to right, and each column from the top down."""
    columns: list[list[Element]] = []
    for element in sorted(elements, key=lambda one: one.box.x):
        if columns and element.box.gap_x(columns[-1][0].box) < 0:
            columns[-1].append(element)
        else:
            columns.append([element])
    return [element for column in columns for element in sorted(column, key=lambda one: one.box.y)]


@dataclass(frozen=True)
class _Match:
    element: Element
    keys: tuple[Element, ...]


class _Resolver:
    def __init__(self, screen: Screen, values: template.Values, hints: SearchHints) -> None:
        self._screen, self._values, self._hints = screen, values, hints
        self._candidates = candidates_on(screen, values, lambda: self._zoom)
        self._judge = Judge(screen, hints.earlier, lambda: self._zoom)
        self._missing = Missing(screen)
        self._namesakes: list[Element] = []
        self._keys: dict[Locator, list[Element]] = {}

    @cached_property
    def _zoom(self) -> float:
        place = self._hints.place
        zoom = self._screen.canvas.text_height / place.text_height if place and place.text_height else 1.0
        return zoom if abs(zoom - 1) > SAME_ZOOM else 1.0

    def resolve(self, locator: Locator) -> Outcome:
        admits = self._hints.admits or (lambda screen, element: True)
        matches = {match.element: match for match in self.matches(locator) if admits(self._screen, match.element)}
        if self._namesakes:
            return Ambiguous(self._screen, tuple(self._namesakes))
        if not matches:
            return self._missing
        best = in_order(list(matches))[locator.among[0] :][:1] if locator.among else self._best(locator, list(matches))
        if locator.among and len(matches) != locator.among[1]:
            return Ambiguous(self._screen, tuple(matches)) if len(matches) > 1 else Missing(self._screen)
        if len(best) > 1:
            return Ambiguous(self._screen, tuple(best))
        element, keys = best[0], matches[best[0]].keys
        is_set = element in self._candidates.ticked
        why = _how(locator, element) + ("; the only match" if len(matches) == 1 else "; the best match")
        rivals = 0 if locator.among else len(matches) - 1
        return Found(self._screen, locator, element, keys, why, rivals, self._zoom if any(locator.shift) else 1, is_set)

    def _best(self, locator: Locator, elements: list[Element]) -> list[Element]:
        is_value = locator.kind == "text" and bool(template.slots_in(locator.text))
        best = self._judge.best(locator, elements, is_value)
        # A name that stands twice in one record, or on one control, is one place.
        rows = {one: one.record for one in best if one.record and one.record.box.h <= ONE_LINE * line_height(one)}
        owners = {(rows.get(one) if is_value else None) or one.control or one for one in best}
        return best[:1] if len(owners) == 1 else best

    def matches(self, locator: Locator) -> list[_Match]:
        if locator.in_row:
            return self._in_current_row(locator)
        place = next((one for one in locator.scopes if one.relation == "near" and not one.needed), None)
        if place and isinstance(locator, FieldLocator):
            others = tuple(scope for scope in locator.scopes if scope is not place)
            by_place = replace(locator, text="", scopes=(*others, replace(place, needed=True)))
            return self.matches(replace(locator, scopes=others)) or self.matches(by_place)
        # Headings come first, so that they are remembered even where the row is not in view.
        for scope in sorted(locator.scopes, key=lambda scope: scope.relation != "column"):
            if not self._keys_of(scope) and scope.needed and scope.key not in self._hints.lanes:
                return []
        if around := next((scope for scope in locator.scopes if scope.relation == "in"), None):
            return self._in_containers(locator, around)
        if not (matches := self._within(locator, self._screen.root)) and locator.kind in ("text", "field", "passage"):
            self._missing = Missing(self._screen, template.fill(locator.text or locator.name, self._values))
        if locator.kind != "icon" or locator.scopes:
            return matches
        return [one for one in matches if (locator.name and one.element.name) or self._is_at_home(locator, one.element)]

    def _in_current_row(self, locator: Locator) -> list[_Match]:
        if not (row := self._hints.row(self._screen) if self._hints.row else None):
            return []
        self._missing = Missing(self._screen, container=row.element)
        # The row's own words are watched until the click, in case another row moves into its place.
        shown = (cell.element for cell in row.cells if cell.element.is_text and cell.element.is_in_view)
        keys = tuple(sorted(shown, key=lambda text: (text.control is not None, -min(len(text.name), TELLING)))[:2])
        if column := column_of(locator):
            return [_Match(cell.element, keys)] if (cell := row.cell(column)) else []
        return [_Match(match.element, keys) for match in self._within(locator, row.element)]

    def _is_at_home(self, locator: Locator, icon: Element) -> bool:
        """Many things look like a small icon. So it must be about where it was, or have its neighbour, or be new."""
        screen, place, then, zoom = self._screen, self._hints.place, locator.box, self._zoom
        if place is None or (locator.traits.fresh and is_fresh(screen, self._hints.earlier, icon)):
            return True
        strays = []
        for now, taught, size, old in zip(icon.box.centre, then.centre, screen.box[2:], place.size, strict=True):
            # It may keep its distance from either edge of the window, or anything in between.
            places = (taught, taught * zoom, taught * size / max(old, 1), size - (old - taught) * zoom)
            strays.append(max(min(places) - now, now - max(places)))
        slides = icon.role == "slider"  # its value moves it along its track
        if (min(strays) if slides else max(strays)) <= ICON_STRAY * icon.box.h:
            return True
        neighbour = neighbour_of(screen, icon)
        return neighbour is not None and screen.is_named(neighbour, locator.traits.neighbour)

    def _keys_of(self, scope: Scope) -> list[Element]:
        if (key := scope.key) not in self._keys:
            missing, found = self._missing, [match.element for match in self.matches(key)]
            self._missing = self._missing if scope.needed else missing
            if scope.leading:
                found = [one for one in found if _leads_its_row(one)]
            if scope.relation == "column":
                is_letter = len(key.shown) <= 2 and bool(key.traits.trail)  # and so not the B of a toolbar
                found = [one for one in found if not is_letter or trail_of(one)[:1] == key.traits.trail[:1]]
                # A form's label may have a heading's words, but it has a colon too.
                found = [one for one in found if one.name.strip().endswith(":") == key.shown.endswith(":")] or found
                bars = [one for one in found if is_in_a_bar(one, self._screen)]
                found = [one for one in found if one not in bars] or self._headings_below(key, bars)
                found = self._judge.best(key, found, False)
                if len(found) == 1:
                    self._hints.lanes[key] = lane_of(found[0])._replace(y=0)
            self._keys[key] = found
        return self._keys[key]

    def _headings_below(self, key: Locator, bars: list[Element]) -> list[Element]:
        """After one hit, pixels are searched only for texts that look like it, and a formula bar has another font."""
        rows = [
            one for bar in bars[:1] for one in self._screen.elements if one.is_record and one.box.y > bar.box.bottom
        ]
        top = sorted(rows, key=lambda row: row.box.y)[:HEADING_ROWS]
        return [text for row in top for text in self._candidates.of(key, row)]

    def _in_containers(self, locator: Locator, scope: Scope) -> list[_Match]:
        keys, is_value = self._keys_of(scope), bool(template.slots_in(scope.key.text))
        found = {key: matches for key in keys if (matches := self._around(locator, scope, key))}
        if self._hints.place and not (is_value or locator.traits.exact) and locator.scopes == (scope,):
            found = self._as_they_stood(locator, scope, found, keys)
        if not found:
            return []
        best = self._judge.best(scope.key, list(found), is_value)
        if is_value:  # a namesake is one even if its row lacks the button
            rivals = [
                key for key in keys if key.record and key.record is not best[0].record and are_peers(key, best[0])
            ]
            self._namesakes = [best[0], *rivals] if rivals else []
        chosen = {match.element.box: match for key in best for match in found[key]}
        if is_value and len({tuple(match.element.box for match in found[key]) for key in best}) > 1:
            self._namesakes = best
        return list(chosen.values())

    def _as_they_stood(
        self, locator: Locator, scope: Scope, found: dict[Element, list[_Match]], keys: list[Element]
    ) -> dict[Element, list[_Match]]:
        """Pixels find other borders in another look. So where the element stood from its key counts as well."""
        side = _side(scope.key.box, locator.box)
        kept = {key: own for key, own in found.items() if any(_side(key.box, one.element.box) == side for one in own)}
        if kept or len(keys) != 1 or locator.kind not in ("text", "icon", "field"):
            return kept
        others = self._candidates.of(locator, self._screen.root)
        near = [_Match(one, (keys[0],)) for one in others if self._stray(locator, scope, keys[0], one.box) <= 1]
        return {keys[0]: near} if near else {}

    def _around(self, locator: Locator, scope: Scope, key: Element) -> list[_Match]:
        """Return the matches in the smallest container of the key that has any."""
        tallest = TALLER * scope.height * line_height(key) if scope.height else math.inf
        for container in containers_of(key):
            if container.box.h > tallest or (scope.height and records_between(key, container) > scope.nested):
                break
            if container.is_guess and not scope.height:
                continue
            if scope.height and (container.is_record or container.is_guess or not self._missing.container):
                self._missing = Missing(self._screen, container=container)
            if matches := self._within(locator, container, key):
                kept = (match for match in matches if self._belongs(locator, scope, key, match.element, container))
                return [_Match(match.element, (key, *match.keys)) for match in kept]
        return []

    def _belongs(self, locator: Locator, scope: Scope, key: Element, element: Element, container: Element) -> bool:
        if scope.height and records_between(element, container) > scope.nested:
            return False
        if scope.place is None:
            return not container.is_guess or _may_be_one_row(key, element, container, locator, scope)
        if locator.kind == "value" and not any(other.relation in ("column", "label") for other in locator.scopes):
            if self._screen.can_confirm(locator.traits):
                texts = container.texts()
                texts = [part for text in texts for part in text.parts()] if locator.inside else texts
                same = [one for one in texts if trail_of(one) == locator.traits.trail and one is not key]
                if same == [element] or element not in same:
                    return same == [element]
            return place_from(key, element, container) == scope.place
        # Only its place says that it belongs to this key, and not to a record beside it.
        return not container.is_guess or element is key or 0 < place_from(key, element, container) / scope.place <= 1

    def _within(self, locator: Locator, container: Element, key: Element | None = None) -> list[_Match]:
        others = [scope for scope in locator.scopes if scope.relation != "in"]
        if locator.kind in ("cell", "spot", "area"):
            return self._places(locator, container, others)
        elements = [
            one
            for one in self._candidates.of(locator, container)
            if not key or not key.box.covers(one.box) or locator.kind != "value"
        ]
        matches = [_Match(element, ()) for element in elements]
        for scope in others:
            matches = [
                _Match(m.element, (*m.keys, *keys))
                for m in matches
                if (keys := self._fits(locator, scope, m.element)) is not None
            ]
        if near := next((scope for scope in others if scope.relation == "near"), None):
            strays = {match: self._stray(locator, near, match.keys[-1], match.element.box) for match in matches}
            matches = [m for m in matches if strays[m] <= min(s for o, s in strays.items() if o.keys == m.keys)]
        return matches

    def _fits(self, locator: Locator, scope: Scope, element: Element) -> tuple[Element, ...] | None:
        """Return the key by which the element is in the scope, or None if it is not."""
        keys, box = self._keys_of(scope), element.box
        if scope.relation == "column":
            lanes = self._lanes(scope)
            is_in_a_lane = any(is_under(box, lane) for lane in lanes) or not box.area
            return () if is_in_a_lane or not (lanes or scope.needed) else None
        if scope.relation == "near":
            return next(((key,) for key in keys if self._stray(locator, scope, key, box) <= 1), None)
        side = _side(scope.key.box, locator.box)
        near = [key for key in keys if _side(key.box, box) == side and not key.box.same_place(box)]
        if not near or (
            element.is_text and element.name.rstrip().endswith(":")
        ):  # the value is empty, and this is the next label
            return None
        labels = labels_of(self._screen, element, below_too=True)
        return next(((key,) for key in near if any(label.box.same_place(key.box) for label in labels)), None)

    def _lanes(self, scope: Scope) -> list[Box]:
        known = self._hints.lanes.get(scope.key)
        return [lane_of(key) for key in self._keys_of(scope)] or ([known] if known else [])

    def _expected(self, locator: Locator, scope: Scope, key: Element) -> Box:
        """Return where the element would be, going by its offset from the key in the lesson."""
        then, is_same_text = scope.key.box, not template.holes_in(scope.key.text) and len(scope.key.shown) > SHORT_TEXT
        zoom = key.box.w / then.w if is_same_text and self._screen.measures_like(scope.key.traits) else self._zoom
        edge, now = (then.right, key.box.right) if locator.box.x >= then.right else (then.x, key.box.x)
        left, middle = now + (locator.box.x - edge) * zoom, key.box.cy + (locator.box.cy - then.cy) * zoom
        width, height = locator.box.w * zoom, locator.box.h * zoom
        return Box.spanning(left, middle - height / 2, left + width, middle + height / 2)

    def _stray(self, locator: Locator, scope: Scope, key: Element, box: Box) -> float:
        """Return how far the box is from its expected place, where 1 is the most that is allowed."""
        there, height = self._expected(locator, scope, key), line_height(key)
        across = min(abs(box.x - there.x), abs(box.cx - there.cx), abs(box.right - there.right))
        return max(
            across / (2 * STRAY * height + STRAY_WITH_DISTANCE * abs(there.cx - key.box.cx)),
            abs(box.cy - there.cy) / (STRAY * height + STRAY_WITH_DISTANCE * abs(there.cy - key.box.cy) / 2),
        )

    def _places(self, locator: Locator, container: Element, scopes: list[Scope]) -> list[_Match]:
        """Return the matches for a target that is only a place, such as an empty cell or a blank area."""
        screen, found = self._screen, list[tuple[Box, tuple[Element, ...]]]()
        if locator.kind == "area":
            found = [(box, ()) for box in self._empty_room(locator)]
        for scope in scopes:
            if scope.relation == "near" and locator.kind == "spot":
                found += [(self._expected(locator, scope, key), (key,)) for key in self._keys_of(scope)]
            elif scope.relation == "column" and is_a_new_line(locator):
                found += [(cell.box, ()) for lane in self._lanes(scope) if (cell := cell_after_last(screen, lane))]
            elif scope.relation == "column" and locator.kind == "cell" and container.box.area:
                # The last heading may run on into the empty room beside its grid.
                row, lanes = container.box, self._lanes(scope)
                parts = (lane._replace(y=row.y, h=row.h).clipped(row) for lane in lanes if lane.gap_x(row) < -2 * SPOT)
                boxes = (Box.at(part.centre).grown(SPOT) for part in parts)
                found += [(box, ()) for box in boxes if container.box.covers(box)]
        matches = []
        for box, keys in found:
            there = next((one for one in container.walk() if one.role == "cell" and one.box.covers(box)), None)
            if (
                locator.kind == "spot"
                and (control := screen.at(box.centre).control)
                and control.role in CONTROLS - {"field"}
            ):
                continue
            place = Element("cell", box, parent=container if locator.kind == "cell" else screen.at(box.centre))
            place.visible = box.clipped(container.visible).clipped(screen.box)
            matches.append(_Match(there if there and locator.kind == "cell" else place, keys))
        return matches

    def _empty_room(self, locator: Locator) -> list[Box]:
        canvas = self._screen.canvas
        x, y = (round(share * side) for share, side in zip(locator.at, canvas.box[2:], strict=True))
        em, steps = canvas.text_height, sorted(range(-ROOM_SEARCHED, ROOM_SEARCHED + 1, ROOM_STEP), key=abs)
        pane = canvas.enclosure(Box.at((x, y)).grown(SPOT)) or canvas.box
        for spot in (Box.at((round(x + dx * em), round(y + dy * em))) for dy in steps for dx in steps):
            room, control = spot.grown(EMPTY_ROOM * em), self._screen.at(spot.centre).control
            is_on_a_control = control and State.MULTILINE not in control.states
            if pane.covers(room) and not is_on_a_control and not any(item.box.overlaps(room) for item in canvas.items):
                return [spot]
        return []


def _may_be_one_row(key: Element, element: Element, line: Element, locator: Locator, scope: Scope) -> bool:
    """Return whether the element is on the same side of the key as in the lesson, and not much further off."""
    taught = (locator.box.cx - scope.key.box.x) / scope.key.box.h
    return (
        any(other.relation == "column" for other in locator.scopes)
        or 0 < (element.box.cx - key.box.x) / line_height(key) / (taught or 1) < 2
    )


def _leads_its_row(text: Element) -> bool:
    row = next((one for one in containers_of(text) if one.is_record or one.is_guess), None)
    return row is not None and not any(other.box.right < text.box.x for other in row.texts())


def _side(label: Box, box: Box) -> str:
    return "left" if is_level(label, box) else "above" if label.cy < box.cy else "below"


def _how(locator: Locator, element: Element) -> str:
    if locator.kind not in ("text", "icon"):
        return f"the {locator.kind} there"
    if element.told_name:
        return f'the application names it "{" ".join(element.name.split())[:LONGEST_QUOTE]}"'
    return f'read "{element.name}"' if element.is_text else "its shape"
