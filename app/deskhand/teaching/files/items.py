"""What a lesson types from: a document, a row of a workbook, or a row of a document's table."""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from deskhand.papers.document import Phrase
from deskhand.papers.layouts import line_tables, taking
from deskhand.papers.layouts.learning import Offer, PaperOffers
from deskhand.papers.opening import document_of
from deskhand.papers.page_view import PageView, view_of
from deskhand.papers.sheets.listings import Listing
from deskhand.papers.sheets.tables import Line
from deskhand.papers.terms import days_in, fold
from deskhand.task.errors import Stuck
from deskhand.task.model.papers import LineColumn, LineTable, ValueKind
from deskhand.task.text import notation

Place = Offer | LineColumn | str  # a text is the heading of a workbook's column


class Filed(NamedTuple):
    """A value that an item has."""

    place: Place
    label: str
    text: str
    peers: tuple[str, ...] = ()  # they show its notation


class FileItem(Protocol):
    def has(self, text: str) -> bool:
        """Return whether the text may have been copied from it, perhaps in another form."""

    def offers(self, text: str) -> list[Filed]: ...

    def text_at(self, place: Place) -> str:
        """Return what it has in the place of another item's value, or ""."""


def is_a_copy(typed: str, value: str, peers: Sequence[str] = ()) -> bool:
    """Return whether the typed text is the value, in any form of a date or a number."""
    if notation.is_date(value) and notation.is_date(typed):
        return not notation.days_meant(typed).isdisjoint(notation.days_meant(value, peers))
    if notation.is_number(value) and notation.is_number(typed):
        return not notation.numbers_meant(typed).isdisjoint(notation.numbers_meant(value, peers))
    return fold(typed) == fold(value) != ""


def _is_in(typed: str, value: str) -> bool:
    words = {fold(word) for word in re.findall(r"[^\W_]+", value)}
    own = [fold(word) for word in re.findall(r"[^\W\d_]{2,}", typed)]
    return is_a_copy(typed, value) or (bool(own) and not re.search(r"\d", typed) and set(own) <= words)


class PaperItem:
    CANONICAL = ("0.5",)  # an amount that is taken from a paper has a decimal point

    def __init__(self, file: Path, typed: Sequence[str]) -> None:
        self.file, self._typed = file, typed

    @cached_property
    def view(self) -> PageView:
        return view_of(document_of(self.file))

    @cached_property
    def _offers(self) -> PaperOffers:
        return PaperOffers(self.file, self._typed)

    @cached_property
    def _values(self) -> list[str]:
        terms = [term for term in self.view.all_terms if term.kind != "word"]
        days = (str(day) for term in terms if term.kind == "date" for day in days_in(term.text).values())
        amounts = (f"{amount:f}" for term in terms if (amount := self.view.amount(term)) is not None)
        return list({*days, *amounts, *(term.text for term in terms if term.kind == "code")})

    def has(self, text: str) -> bool:
        is_worded = re.search(r"[^\W\d_]{3}", text) and fold(text) in "".join(
            fold(one.text) for one in self.view.phrases
        )
        return bool(is_worded) or any(is_a_copy(text, value, self.CANONICAL) for value in self._values)

    def offers(self, text: str) -> list[Filed]:
        """The likeliest come first. A row of a table is seldom meant, as the next file has other rows."""
        found = self._offers.for_text(text)
        elsewhere = {one.field.example for one in found if not self.is_in_a_row(one)}
        found = [one for one in found if not (self.is_in_a_row(one) and one.field.example in elsewhere)]

        def likeliness(one: Offer) -> tuple[bool, float]:
            spot, phrase = one.field.spots[0], one.found[0].phrase
            is_labelled = spot.way in ("after", "under") and len(spot.label.split()) < 4
            return not is_labelled, (phrase.page * 10_000 + phrase.top) * (-1 if one.field.kind == "amount" else 1)

        return [Filed(one, one.label, one.field.example, self.CANONICAL) for one in sorted(found, key=likeliness)]

    def is_in_a_row(self, offer: Offer) -> bool:
        return offer.found[0].phrase in self._in_rows or offer.field.spots[0].which != "only"

    @cached_property
    def _in_rows(self) -> set[Phrase]:
        rows = (row.cells for row in self.rows if len(row.cells) > 2 and len(row.table.numeric) < len(row.cells))
        return {phrase for cells in rows for cell in cells.values() for phrase in cell}

    def text_at(self, place: Place) -> str:
        return self._offers.value_of(place.field) if isinstance(place, Offer) else ""

    @cached_property
    def rows(self) -> list["LineItem"]:
        """The rows of each of its tables."""
        found = []
        for table in dict.fromkeys(line_tables.tables_in(self.view)):
            with contextlib.suppress(Stuck):
                rows = line_tables.rows_of(table, self.view)
                table = replace(table, adds_up=len(rows) > 1 and line_tables.has_its_sum(table, rows, self.view))
                found += [LineItem(table, cells, self.view, len(rows)) for cells in rows]
        return found


class LineItem(NamedTuple):
    table: LineTable
    cells: line_tables.Cells
    view: PageView
    count: int  # type: ignore[assignment]  # of its table's rows

    def _filed(self) -> Iterator[Filed]:
        for index in self.cells:
            terms = [
                term for phrase in self.cells[index] for term in self.view.terms(phrase) if term.kind != "currency"
            ]
            is_whole = terms and terms[0].text.isdigit() and index != self.table.numeric[-1]
            kind: ValueKind = "text"
            if index in self.table.numeric and terms[0].kind == "number":
                kind = "code" if is_whole else "amount"
            elif [term.kind for term in terms] == ["date"]:
                kind = "date"
            for wraps in (True, False)[: 1 + (kind == "text" and len(self.cells[index]) > 1)]:
                column = LineColumn("", index, kind, "", wraps)
                if text := self.text_at(column):
                    peers = PaperItem.CANONICAL * (kind == "amount")
                    yield Filed(replace(column, example=text), self.table.headings[index], text, peers)

    def has(self, text: str) -> bool:
        return any(_is_in(text, one.text) for one in self._filed())

    def offers(self, text: str) -> list[Filed]:
        return list(self._filed())

    def text_at(self, place: Place) -> str:
        with contextlib.suppress(Stuck):
            if isinstance(place, LineColumn) and (found := taking.cell_value(self.cells, place, self.view)):
                return taking.meaning_of(found, place.kind, self.view)
        return ""


class RowItem(NamedTuple):
    listing: Listing
    line: Line

    def has(self, text: str) -> bool:
        return any(map(partial(_is_in, text), self.listing.texts_of(self.line).values()))

    def offers(self, text: str) -> list[Filed]:
        cells = self.listing.texts_of(self.line).items()
        return [Filed(heading, heading, str(cell), self._peers(heading)) for heading, cell in cells]

    def _peers(self, heading: str) -> tuple[str, ...]:
        if not self.listing.table.is_text:
            return PaperItem.CANONICAL
        return tuple(notation.telling([str(line.cell(self.listing.headings[heading])) for line in self.listing.lines]))

    def text_at(self, place: Place) -> str:
        return self.listing.texts_of(self.line).get(place, "") if isinstance(place, str) else ""


def best_item(items: Sequence[FileItem], texts: Sequence[str], is_free: Callable[[FileItem], bool]) -> FileItem | None:
    """Return the first of the items that have the most of these texts. A short number alone proves nothing."""
    best, most = None, 0
    for item in filter(is_free, items):
        had = [text for text in texts if item.has(text)]
        if len(had) > most and len("".join(had)) > 2:
            best, most = item, len(had)
        if most == len(texts):
            break
    return best
