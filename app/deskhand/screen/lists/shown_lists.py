"""Finds the list that an element is in, and finds a lesson's list again whichever rows it holds now."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from deskhand.screen.element import Element
from deskhand.screen.lists.row_cells import Cell, Heading, ShownRow
from deskhand.screen.matching import bare, match_pattern, tidy
from deskhand.screen.relations import headings_of, is_level, lane_of, stands_out
from deskhand.screen.screen import Screen
from deskhand.screen.structure import build_of, trail_of
from deskhand.task.display.accessible import Role
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Column
from deskhand.task.model.tasks import RowList
from deskhand.task.text import notation
from deskhand.task.text.template import Values, fill
from deskhand_resources import vocabulary

# Only this many containers around a row say what kind of row it is. Those further out are the page's layout.
BUILD_DEPTH = 3
_ROW_ROLES = ("row", "item", "option", "group", "link", "button")
_HEADING: frozenset[Role] = frozenset(("heading",))
LONGEST_COLUMN_LETTER = 2
SAME_EDGE = 16  # pixels by which the rows of one list may differ


def build_of_row(element: Element) -> tuple[str, ...]:
    return tuple(build_of(trail_of(element))[:BUILD_DEPTH])


class ShownList:
    """The rows of one list, as far as a screen shows them."""

    def __init__(
        self, screen: Screen, members: list[Element], spec: RowList | None = None, headings: Sequence[Heading] = ()
    ) -> None:
        """`headings` are those of an earlier look, for when they have been scrolled away."""
        self.screen, self.members, self._spec, self._earlier = screen, members, spec, headings

    @cached_property
    def marked_headings(self) -> Sequence[Heading]:
        marked = [row for row in self._table_rows if _is_header(row)] if self.screen.is_exact else []
        return _headings_in(marked[-1]) if marked else ()

    @cached_property
    def headings(self) -> Sequence[Heading]:
        if self.marked_headings:
            return self.marked_headings
        known = {column.label for column in self._spec.columns if column.label} if self._spec else None
        found = _headings_in(self.members[0]) if self.screen.is_exact else _headings_above(self.screen, self.members)
        if known is not None:
            return found if known & {one.name for one in found} else self._earlier
        return found if not self.screen.is_exact or _looks_like_header(self.screen, self.members) else ()

    @property
    def sure_headings(self) -> frozenset[str]:
        """The headings that are the same in each look at the list. The pixels lose them when it is scrolled."""
        return frozenset(one.name for one in self.headings if self.screen.is_exact)

    @property
    def whole_rows(self) -> list[ShownRow]:
        """The rows that are not cut off, from the top down. A list that reuses its rows may keep them out of order."""
        is_placed = all(row.element.box.area for row in self.rows)
        rows = sorted(self.rows, key=lambda row: row.element.box.y) if is_placed else self.rows
        return [row for row in rows if self.screen.is_exact or self.screen.box.grown(0, -2).covers(row.element.box)]

    @property
    def _table_rows(self) -> list[Element]:
        table = self.members[0].region
        return _rows_of(table) if table and table.role == "table" else self.members

    @cached_property
    def _candidates(self) -> list[ShownRow]:
        lowest = max((one.lane.bottom for one in self.headings), default=0) if self.headings is not self._earlier else 0
        names = [one.name for one in self.headings]
        members = [one for one in self.members if not _is_header(one) and (self.screen.is_exact or one.box.cy > lowest)]
        members = members[bool(members and names and [one.name for one in _headings_in(members[0])] == names) :]

        rows = (ShownRow(one, self.headings, self.screen.canvas) for one in members)
        return [row for row in rows if row.cells and not _is_blank_line(row)]

    @cached_property
    def shape(self) -> set[str]:
        if self._spec and self._spec.sample.traits.exact == self.screen.is_exact:
            return set(self._spec.shape)
        counts = Counter(group for row in self._candidates for group in row.shape)
        return {group for group, count in counts.items() if 2 * count >= len(self._candidates)}

    @cached_property
    def rows(self) -> list[ShownRow]:
        """The rows of data, without those for headings, totals or words like "Loading"."""
        rows = [row for row in self._candidates if self._has_the_shape(row)]
        return rows[:-1] if rows and vocabulary("totals").fullmatch(bare(rows[-1].cells[0].text, False)) else rows

    def _has_the_shape(self, row: ShownRow) -> bool:
        shared = len(row.shape & self.shape)
        is_sure = row.element.is_record and not row.boxes and row.element.role != "row"
        return shared > 0 and (is_sure or 2 * shared > len(self.shape))

    @property
    def has_strays(self) -> bool:
        """Whether a line among the rows has their columns but is not one of them, as happens where a rule is broken."""
        if self.screen.is_exact or not self.rows:
            return False
        last, members = self.rows[-1], set(self.members)
        top = max((one.lane.bottom for one in self.headings), default=self.rows[0].element.box.y)
        loose = [
            text
            for text in self.screen.texts
            if top < text.box.cy < last.element.box.bottom + last.element.box.h
            and not (text.control or members.intersection(text.lineage()))
        ]
        columns = [cell.element.box for cell in last.cells if not cell.is_button]
        for line in ([one for one in loose if is_level(one.box, text.box)] for text in loose):
            if 2 * sum(any(one.box.gap_x(box) < 0 for one in line) for box in columns) > max(len(columns), 2):
                return not any(vocabulary("totals").fullmatch(bare(one.name, False)) for one in line)
        return False

    @cached_property
    def title(self) -> str:
        """The heading, or else the first text, of the smallest container that has one before the list."""
        top = self.members[0]
        for container in top.ancestors():
            earlier = container.children[: container.children.index(top)] if top in container.children else []
            texts = [text for one in earlier if not one.is_record for text in one.texts() if not text.record]
            titles = [text for text in texts if text.nearest(_HEADING)]
            if found := titles[-1:] or [text for text in texts if not text.control][:1]:
                return tidy(found[0].name)
            top = container
        return ""

    @cached_property
    def heading(self) -> str:
        """The last heading before the list, which tells its page from another with the same kind of list."""
        earlier = itertools.takewhile(lambda one: one is not self.members[0], self.screen.elements)
        texts = [text for one in earlier if one.role == "heading" and not one.record for text in one.texts()[:1]]
        return tidy(texts[-1].name) if texts else ""

    @cached_property
    def columns(self) -> list[Column]:
        found: dict[tuple[str, int], Column] = {}
        for row in self.rows:
            for column in map(row.column_of, row.cells):
                found.setdefault((column.group, column.index), column)
        return list(found.values())

    @cached_property
    def naming(self) -> Column | None:
        """The column that best tells the rows apart for a person, such as a name or a subject."""

        def merit(column: Column) -> tuple[object, ...]:
            cells = [cell for row in self.rows if (cell := row.cell(column))]
            texts = {cell.text for cell in cells}
            is_worded = all(re.search(r"[^\W\d_]{2}", t) and not notation.days_meant(t) for t in texts)
            is_counter = texts == {str(n) for n in range(1, len(texts) + 1)}
            differs = 2 * len(texts) > len(self.rows)
            return differs, not any(cell.is_button for cell in cells), not is_counter, is_worded

        return max(self.columns, key=merit, default=None)

    def row_of(self, element: Element) -> ShownRow | None:
        return next((row for row in self.rows if row.element.holds(element)), None)

    def name_cell(self, row: ShownRow, naming: Column | None) -> Cell:
        return (row.cell(naming) if naming else None) or row.cells[0]


def _rows_of(table: Element) -> list[Element]:
    return [one for one in table.walk() if one.role == "row" and one.region is table]


def _is_header(row: Element) -> bool:
    worded = [child for child in row.children if child.texts()]
    return row.role == "row" and bool(worded) and all(child.role == "header" for child in worded)


def _is_blank_line(row: ShownRow) -> bool:
    """Return whether this is a spreadsheet's line that has nothing but its number."""
    return len(row.boxes) > 1 and len(row.cells) == 1 and row.cells[0].text.isdigit() and not row.element.handle


def _headings_in(row: Element) -> list[Heading]:
    cells = [child for child in row.children if child.role in ("cell", "header")]
    names = [next((bare(text.name, False) for text in cell.texts() if not _is_tick(text)), "") for cell in cells]
    return [
        Heading(name * (name not in names[:n]), cell.box)
        for n, (name, cell) in enumerate(zip(names, cells, strict=True))
    ]


def _is_tick(text: Element) -> bool:
    return text.role == "checkbox"


def _headings_above(screen: Screen, members: list[Element]) -> list[Heading]:
    """Find headings in the pixels. In a spreadsheet they are the user's own, and not the column letters."""
    found: dict[Element, Element] = {}
    for probe in max(members[1:] or members, key=lambda row: len(row.texts())).texts():
        tops = headings_of(screen, probe)
        is_lettered = len(tops) > 1 and tops[0].name.isupper() and len(tops[0].name) <= LONGEST_COLUMN_LETTER
        found |= {tops[is_lettered]: probe} if tops else {}
    is_marked = any(top.nearest(frozenset(("cell",))) or stands_out(screen, top, probe) for top, probe in found.items())
    return [Heading(bare(top.name, False), lane_of(top)) for top in found if is_marked and not top.name.isdigit()]


def _looks_like_header(screen: Screen, members: list[Element]) -> bool:
    """Return whether the first row holds headings, although the application does not say so."""
    texts = members[0].texts()
    below = {text.name for row in members[1:] for text in row.texts()}
    if (
        not below
        or members[0].role != "row"
        or any(re.search(r"\d", text.name) or text.name in below for text in texts)
    ):
        return False
    return any(stands_out(screen, text, members[1]) for text in texts)


def _members_with(element: Element) -> list[Element]:
    if element.role == "row" and (table := element.region) and table.role == "table":
        return _rows_of(table)
    kind = build_of_row(element)[:1]
    siblings = [one for one in (element.parent.children if element.parent else [element]) if one.role == element.role]
    if not element.handle:  # the pixels show no containers, so two lists may have the same parent
        return [one for one in siblings if one.role == "item" or abs(one.box.right - element.box.right) <= SAME_EDGE]
    return [one for one in siblings if build_of_row(one)[:1] == kind]


def lists_around(screen: Screen, element: Element) -> Iterator[ShownList]:
    """Yield the lists that have the element in one of their rows, the innermost first."""
    for record in (one for one in element.lineage() if one.is_record):
        shown = ShownList(screen, members := _members_with(record))
        if record is members[0] and screen.is_exact and not any(map(_is_header, members)):
            shown.headings = shown.marked_headings  # a row that the user works in is no header, however it looks
        if shown.row_of(element):
            yield shown


def lists_like(
    screen: Screen, build: Collection[str] | None, spec: RowList | None = None, headings: Sequence[Heading] = ()
) -> list[ShownList]:
    """Return the lists whose rows have this build. Without a build, return all."""
    lists, taken = [], set[Element]()
    for one in screen.elements:
        if one.role in _ROW_ROLES and one not in taken and (build_of_row(one) == build if build else one.is_record):
            taken.update(members := _members_with(one))
            lists.append(ShownList(screen, members, spec, headings))
    return lists


class ListFinder:
    """Finds one list on each screen of a run."""

    def __init__(self, spec: RowList, values: Values) -> None:
        self.spec, self._values = spec, values
        self._headings: Sequence[Heading] = ()
        self._last: tuple[Screen, ShownList | None] | None = None

    def on(self, screen: Screen) -> ShownList | None:
        """Return the list, which may have no rows. Raise Stuck if two lists fit equally well."""
        if self._last is None or self._last[0] is not screen:
            self._last = screen, (shown := self._find(screen))
            self._headings = shown.headings if shown and not screen.is_exact else ()
        return self._last[1]

    def _find(self, screen: Screen) -> ShownList | None:
        spec, is_same_sense = self.spec, screen.is_exact and self.spec.sample.traits.exact
        lists = [
            one
            for one in lists_like(screen, spec.build if is_same_sense else None, spec, self._headings)
            if self._fits(one)
        ]
        if spec.twins == "parts" and lists:
            return ShownList(screen, [member for one in lists for member in one.members], spec, self._headings)
        if spec.twins == "others":
            lists = [one for one in lists if self._is_title(one.title)]
        elif spec.title and is_same_sense:
            lists = [one for one in lists if self._is_title(one.heading)] or lists * self._has_title(screen)
        if len(filled := [one for one in lists if one.rows]) > 1:
            raise Stuck(f"I see {len(filled)} lists like the taught one, and will not guess which one you mean.")
        return next(iter(filled or lists), None)

    def _is_title(self, text: str) -> bool:
        return bool(match_pattern(self.spec.title, self._values, text))

    def _has_title(self, screen: Screen) -> bool:
        lines = screen.lines_of(screen.root, fill(self.spec.title, self._values))
        needs_heading = self.spec.twins == "none"
        return any(self._is_title(one.name) and (one.nearest(_HEADING) or not needs_heading) for one in lines)

    def _fits(self, shown: ShownList) -> bool:
        taught = {column.group for column in self.spec.columns if column.group == column.label}
        if taught and (names := {one.name for one in shown.headings}):
            return 2 * len(taught & names) > len(taught)
        if not shown.rows or shown.screen.is_exact != self.spec.sample.traits.exact:
            return False
        # Any container may have the build of a card. The classes inside it tell whether it is one.
        groups = {column.group for column in self.spec.columns}
        return any(2 * sum(cell.group in groups for cell in row.cells) > len(row.cells) for row in shown.rows) and any(
            2 * len(row.shape & shown.shape) > len(shown.shape) for row in shown.rows
        )

    def is_empty_on(self, screen: Screen) -> bool:
        """Return whether the list's page shows, with its headings or its title, but without any row."""
        shown = self.on(screen)
        if not screen.is_exact:  # the pixels also show no rows if a list has neither rules nor borders
            return False
        if shown or not self.spec.title:
            return shown is not None and not shown.rows
        # If the page has been redesigned, the rows are still there in another form.
        has_rows = any(len(one.rows) > 1 and len(one.shape) > 1 for one in lists_like(screen, None))
        return self._has_title(screen) and (self.spec.twins == "others" or not has_rows)
