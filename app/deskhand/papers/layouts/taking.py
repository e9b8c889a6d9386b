"""Takes a task's values out of a file, or says why it will not."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from deskhand.papers.document import Area, Unreadable
from deskhand.papers.layouts import kinds, line_tables, sums
from deskhand.papers.layouts.spots import Found, found_at, of_kind, shape_of, text_of
from deskhand.papers.opening import document_of
from deskhand.papers.page_view import PageView, view_of
from deskhand.papers.terms import Term, days_in, fold
from deskhand.task.errors import Stuck
from deskhand.task.model.papers import LineColumn, Paper, PaperField, PaperLayout, ValueKind
from deskhand.task.text.dates import Order


@dataclass
class Taken:
    values: dict[str, str] = field(default_factory=dict)
    areas: dict[str, list[Area]] = field(default_factory=dict)
    rows: list[dict[str, str]] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)  # why a scan's value may be misread, by the value's name
    fault: str = ""  # why the file cannot be used, as a whole sentence


def taken_from(file: Path, paper: Paper, needed: Collection[str]) -> Taken:
    """Use the newest layout that fits. A value that is not `needed` may be missing."""
    try:
        document = document_of(file)
    except Unreadable as error:
        return Taken(fault=str(error))
    tried = []
    for layout in reversed(paper.layouts):
        view = view_of(document, layout.is_mail)
        misfit = kinds.misfit(layout.marks, view)
        taken = by_layout(layout, view, needed)
        if not (misfit or taken.fault):
            return taken
        taken.fault = f"{file.name} is not like the files that I was shown: {misfit or taken.fault}."
        tried.append((bool(misfit), -len(taken.values), taken))
    return min(tried, key=lambda one: one[:2])[2]


def by_layout(layout: PaperLayout, view: PageView, needed: Collection[str]) -> Taken:
    """Here a fault is the end of a sentence."""
    taken = Taken()
    for own in layout.fields if view.phrases else ():
        try:
            found = _found(own, view)
            text = (
                own.spots[0].label if own.spots[0].way == "itself" else meaning_of(found[0], own.kind, view, own.order)
            )
            if text.startswith("-") and own.example[0] != "-" and "invoice" in layout.marks.kinds:
                raise Stuck(f"its {_called(own.name)} is below nought, as in a credit note")
        except Stuck as error:
            taken.fault = taken.fault or str(error) * (own.name in needed)
            continue
        taken.values[own.name], taken.areas[own.name] = text, [term.area for term in found[0]]
        if own.name in needed and (doubt := _doubt_about(own, found, view)):
            taken.doubts[own.name] = doubt
    try:
        _take_rows(layout, view, taken)
    except Stuck as error:
        taken.fault = taken.fault or str(error)[0].lower() + str(error)[1:].rstrip(".")
    return taken


def _called(name: str) -> str:
    return name.replace("_", " ")


def _found(own: PaperField, view: PageView) -> list[Found]:
    """Return each place that has the value, the surest first."""
    found = [one for spot in own.spots for one in found_at(spot, own.kind, view)]
    label = own.spots[0].label
    if not found:
        where = f' {"under" if own.spots[0].way == "under" else "after"} "{label}"' * (
            own.spots[0].way in ("after", "under", "among")
        )
        raise Stuck(f"I find no {_called(own.name)}{where}")
    if len(texts := list(dict.fromkeys(meaning_of(one, own.kind, view, own.order).casefold() for one in found))) > 1:
        raise Stuck(f'its {_called(own.name)} may be "{texts[0]}" or "{texts[1]}"')
    if own.kind == "text" and ("@" in texts[0]) != ("@" in own.example) and own.spots[0].way != "itself":
        raise Stuck(f'its {_called(own.name)} "{texts[0]}" is not like "{own.example}"')
    return sorted(found, key=lambda one: any(term.is_doubtful for term in one))


def meaning_of(found: Found, kind: ValueKind, view: PageView, taught: Order = "date") -> str:
    """`taught` is how the lesson's file wrote its dates."""
    text = text_of(found)
    if kind == "amount":
        if (amount := view.amount(found[0])) is None:
            raise Stuck(f'I cannot tell what amount "{text}" is')
        return f"{amount:f}"
    if kind != "date":
        return text
    days = days_in(text)
    if "date" in days or "." in text:
        orders = set(days)
    elif len(shown := {view.order, taught} - {"date"}) > 1:
        raise Stuck("it writes the day and the month the other way round")
    else:
        orders = shown or set(days)
    if len(meant := {days.get(order) for order in orders}) != 1 or None in meant:
        raise Stuck(f'I cannot tell what day "{text}" is')
    return str(meant.pop())


def _doubt_about(own: PaperField, found: list[Found], view: PageView) -> str:
    first = found[0][0]
    if not view.is_scanned(first.phrase) or own.spots[0].way == "itself":
        return ""
    if own.kind == "amount" and sums.adds_up(first, view):
        return ""
    if own.adds_up:
        return "does not add up with the amounts beside it"
    if own.kind == "code" and shape_of(first.text) != shape_of(own.example):
        return f'is not built like "{own.example}"'
    if own.kind == "amount" and ("." in own.example) != bool(re.search(r"[.,]\d\d?\D*$", first.text)):
        return "may have lost its decimal mark"
    return "is hard to read" * any(term.is_doubtful for term in found[0])


def _take_rows(layout: PaperLayout, view: PageView, taken: Taken) -> None:
    if not (table := layout.table) or not view.phrases:
        return
    rows = line_tables.rows_of(table, view)
    if table.adds_up and len(rows) > 1 and not line_tables.has_its_sum(table, rows, view):
        raise Stuck("The rows that I find in its table do not add up to any of its sums.")
    for number, row in enumerate(rows, 1):
        taken.rows.append({})
        for column in table.columns:
            if not (found := cell_value(row, column, view)):
                raise Stuck(f'Row {number} of its table has nothing under "{table.headings[column.index]}".')
            taken.rows[-1][column.name] = text = meaning_of(found, column.kind, view)
            taken.areas.setdefault(column.name, []).extend(term.area for term in found)
            if any(term.is_doubtful for term in found) and fold(text):
                taken.doubts.setdefault(column.name, f'is hard to read in row {number}, where I read "{text}"')


def cell_value(row: line_tables.Cells, column: LineColumn, view: PageView) -> Found:
    cell = row.get(column.index, [])
    if column.kind == "text":
        return [Term("text", one, 0, len(one.text)) for one in (cell if column.wraps else cell[:1])]
    return of_kind((term for one in cell for term in view.terms(one)), column.kind)[:1]
