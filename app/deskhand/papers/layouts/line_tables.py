"""Finds the rows of a table in a document, also over several pages and with cells that wrap."""

import itertools
from collections.abc import Iterator, Sequence
from decimal import Decimal

from deskhand.papers.document import Phrase
from deskhand.papers.page_view import PageView, gap_between
from deskhand.papers.terms import key_of
from deskhand.task.errors import Stuck
from deskhand.task.model.papers import LineTable
from deskhand_resources import paper_words

WRAP_GAP = 0.8  # in heights of a line; the lines of one cell are no farther apart
Cells = dict[int, list[Phrase]]  # by the index of their column


def lines_of(view: PageView) -> list[list[Phrase]]:
    lines: list[list[Phrase]] = []
    for phrase in view.phrases:
        if lines and lines[-1][0].is_level_with(phrase):
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    return [sorted(line, key=lambda one: one.left) for line in lines]


def tables_in(view: PageView) -> Iterator[LineTable]:
    """Yield each line of headings that a row follows. That row shows which columns have numbers."""
    lines = lines_of(view)
    for index, headings in enumerate(lines):
        if len(headings) < 2 or not all(view.has_words(one) or len(one.text) < 3 for one in headings):
            continue
        for cells in (_cells_of(line, headings) for line in lines[index + 1 : index + 4]):
            numeric = tuple(column for column, some in cells.items() if _is_numeric(some, view))
            worded = {column: len(text_in(some)) for column, some in cells.items() if any(map(view.has_words, some))}
            if numeric and set(worded) - set(numeric):
                yield LineTable(
                    tuple(one.text for one in headings),
                    max(set(worded) - set(numeric), key=worded.__getitem__),
                    numeric,
                )
                break


def text_in(cell: Sequence[Phrase]) -> str:
    return " ".join(one.text for one in cell)


def _is_numeric(cell: Sequence[Phrase], view: PageView) -> bool:
    """A number may have its unit, as in "3 kg"."""
    kinds = [term.kind for phrase in cell for term in view.terms(phrase) if term.kind != "currency"]
    return kinds in (["number"], ["share"]) or (kinds == ["number", "word"] and len(text_in(cell)) < 14)


def _cells_of(line: Sequence[Phrase], headings: Sequence[Phrase]) -> Cells:
    cells: Cells = {}
    for phrase in line:
        overlaps = [min(phrase.overlap(one), (one.right - one.left) / 2) / (one.right - one.left) for one in headings]
        cells.setdefault(overlaps.index(max(overlaps)), []).append(phrase)
    return cells


def rows_of(table: LineTable, view: PageView) -> list[Cells]:
    """Raise Stuck if the table is not there, or if a line in the middle of it is no row."""
    wanted, headings = "".join(map(key_of, table.headings)), list[Phrase]()
    rows, others = list[Cells](), list[Cells]()
    for line in lines_of(view):
        if "".join(map(view.key, line)) == wanted:
            if len(line) != len(table.headings):
                raise Stuck("I cannot tell the columns of its table apart.")
            headings = line
        elif headings and _is_a_row(cells := _cells_of(line, headings), table, view):
            _take_in(others, rows[-1] if rows else None, cells, table, view)
            rows, others = [*rows, cells], []
        elif headings:
            others.append(cells)
    if not rows:
        raise Stuck(f'It has no rows under "{table.headings[table.worded]}".')
    _take_in(others, rows[-1], None, table, view)
    return rows


def _is_a_row(cells: Cells, table: LineTable, view: PageView) -> bool:
    numbers = sum(_is_numeric(cells[column], view) for column in table.numeric if column in cells)
    is_a_sum = any(paper_words("words")["sums"].match(text_in(cell)) for cell in cells.values())
    is_full = numbers == len(table.numeric) > 1
    return 2 * numbers >= len(table.numeric) and (
        is_full or (table.worded in cells and not is_a_sum and numbers >= min(len(table.numeric), 2))
    )


def _take_in(lines: list[Cells], before: Cells | None, after: Cells | None, table: LineTable, view: PageView) -> None:
    """Add the lines between two rows to the cells that they go on with. A cell may stand in the middle of its row."""
    for cells in lines:
        first = next(iter(cells.values()))[0]
        upper = [one for cell in (before or {}).values() for one in cell if one.page == first.page]
        lower = [one for cell in (after or {}).values() for one in cell if one.page == first.page]
        gaps = (
            min((gap_between(one, first) for one in upper), default=9),
            min((gap_between(first, one) for one in lower), default=9),
        )
        is_words = set(cells).isdisjoint(table.numeric)
        is_centred = after is not None and (table.worded not in after or gaps[1] < -0.2)
        if is_words and (
            row := after if is_centred and gaps[1] < min(gaps[0], WRAP_GAP) else before if gaps[0] < WRAP_GAP else None
        ):
            for column, cell in cells.items():
                row[column] = sorted([*row.get(column, ()), *cell], key=lambda one: one.top)
        elif upper and lower and not is_words and not paper_words("words")["sums"].search(text_in(_phrases(cells))):
            raise Stuck(f'I cannot tell whether "{text_in(_phrases(cells))}" is a row of its table.')


def _phrases(cells: Cells) -> list[Phrase]:
    return list(itertools.chain(*cells.values()))


def has_its_sum(table: LineTable, rows: Sequence[Cells], view: PageView) -> bool:
    """Return whether the document has the sum of the last numbers of the rows, so that no row can have been missed."""
    own = [term for row in rows for one in row.get(table.numeric[-1], ()) for term in view.terms(one)]
    total = sum(filter(None, map(view.amount, own)), Decimal(0))
    return any(view.amount(term) == total for term in view.all_terms if term not in own)
