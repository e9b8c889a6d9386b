"""Says which column of a spreadsheet fills each slot. A slot may also be worked out from columns."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from deskhand.language.value_phrases import value_in
from deskhand.papers.sheets.listings import listings_in
from deskhand.papers.sheets.rows import Decider, Header, Headings, Row, SheetRows, header_in, rows_in
from deskhand.service.library.library import Library
from deskhand.service.task_notes import notes_on
from deskhand.task import tree
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.model.step_parts import names_behind
from deskhand.task.model.tasks import Slot, Task
from deskhand.task.model.value_types import Named, Value
from deskhand.task.text import notation
from deskhand.task.text.template import words_of
from deskhand.values.evaluation import Evaluator

FORMULA = "="  # in the place of a heading, this begins the words that work the value out


def headings_for(library: Library, task: Task, columns: Mapping[str, str]) -> Headings:
    """A column that is named now counts alone. Otherwise last time's counts, the lesson's, and the slot's own name."""
    if unknown := set(columns) - {slot.name for slot in task.slots}:
        raise BadInput(f'"{task.name}" has no slot "{min(unknown)}". It has: {", ".join(s.name for s in task.slots)}.')
    taught = {one.name: [one.heading, one.name] for one in task.sheet.columns} if task.sheet else {}
    earlier = notes_on(library.store, task.name).columns
    known = taught | {slot: [heading, *taught.get(slot, [slot])] for slot, heading in earlier.items()}
    return known | {slot: [one] for slot, one in columns.items()}


class SheetColumns:
    def __init__(self, file: Path, slots: Sequence[Slot], headings: Headings, sheet: str | None, encoding: str) -> None:
        self._file, self._sheet, self._encoding = file, sheet, encoding
        self._headings, self._formulas = dict(headings), dict[str, Value]()
        for slot in (one.name for one in slots if headings.get(one.name, [""])[0].startswith(FORMULA)):
            self._take_formula(slot, *headings[slot])
        parts = sorted(names_behind(tuple(self._formulas.values())))
        plain = [slot for slot in slots if slot.name not in self._formulas]
        self._needed = [slot.name for slot in plain if not slot.secret and slot.default is None] + parts
        self._optional = [slot.name for slot in plain if slot.name not in self._needed]

    def _take_formula(self, slot: str, formula: str, *others: str) -> None:
        """A formula from last time is passed over if this file lacks its columns."""
        own = [heading for listing in listings_in(self._file, self._encoding) for heading in listing.headings]
        known = {"_".join(words_of(heading)): Named(f'"{heading}"') for heading in own}
        try:
            self._formulas[slot] = value_in(formula.removeprefix(FORMULA), known)
        except BadInput:
            if not others:
                raise
        self._headings |= {f'"{heading}"': [heading] for heading in own}

    def header(self) -> Header:
        return header_in(self._file, self._needed, self._optional, self._sheet, self._headings, self._encoding)

    def rows(self, decider: Decider) -> SheetRows:
        rows, notes = rows_in(
            self._file, self._needed, self._optional, decider, self._sheet, self._headings, self._encoding
        )

        def in_its_notation(record: object) -> object:
            if not isinstance(record, Named):
                return record
            column = [row.values.get(record.name, "") for row in rows]
            orders, mark = notation.orders_among(column), notation.decimal_mark_of(column)
            return Named(record.name, mark, orders[0] if len(orders) == 1 else "date")  # type: ignore[arg-type]

        formulas = {slot: tree.rewritten(value, in_its_notation) for slot, value in self._formulas.items()}
        return SheetRows([self._worked_out(row, formulas) for row in rows] if formulas else rows, notes)

    def _worked_out(self, row: Row, formulas: Mapping[str, Value]) -> Row:
        try:
            texts = {slot: str(Evaluator(row.values).text(value)) for slot, value in formulas.items()}
        except Stuck as error:
            raise BadInput(f"Row {row.number} of {self._file}: {error} Nothing was run.") from error
        return Row(row.number, {name: text for name, text in row.values.items() if name[0] != '"'} | texts)
