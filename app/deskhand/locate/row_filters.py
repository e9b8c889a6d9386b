"""Decides which rows of a list meet a loop's conditions."""

from collections.abc import Sequence

from deskhand.screen.lists.row_cells import ShownRow
from deskhand.task.conditions import WORDED, fits, name_of_column
from deskhand.task.errors import Stuck
from deskhand.task.model.tasks import Condition
from deskhand.task.text.template import Values


def texts_tested(condition: Condition, row: ShownRow, values: Values) -> list[str]:
    """Return the row's texts that the condition is about. There is none if the row lacks that column."""
    others = [cell.text for cell in row.cells if not cell.is_button]
    if not condition.column:
        return others
    if cell := row.cell(condition.column):
        return [cell.text]
    # A card has no headings, so a status may be the same column in another wrapping.
    is_loose = condition.comparison in WORDED and not row.boxes
    return [text for text in others if is_loose and fits(condition, text, values)]


def passing(conditions: Sequence[Condition], rows: Sequence[Sequence[list[str]]], values: Values) -> list[bool]:
    """Test each row, which is given as its `texts_tested` for each condition. Raise Stuck if an answer is in doubt."""
    passes = [True] * len(rows)
    for number, condition in enumerate(conditions):
        peers = list(dict.fromkeys(text for row in rows for text in row[number]))
        for index, row in enumerate(rows):
            if passes[index]:
                passes[index] = any(fits(condition, text, values, peers) for text in row[number]) != condition.negated
    return passes


def check_columns(conditions: Sequence[Condition], headings: Sequence[str], is_shown: Sequence[bool]) -> None:
    """Raise Stuck if a column is gone, because a filter that cannot see it would quietly pass every row, or none."""
    for condition, shown in zip(conditions, is_shown, strict=True):
        column = condition.column
        if column and not shown and column.label not in headings and (headings or condition.comparison not in WORDED):
            raise Stuck(f"The list no longer shows {name_of_column(column)}, so I cannot tell which rows you mean.")
