"""Finds what became of a row that a lesson handled, by which a run knows that it has handled one."""

import re
from collections.abc import Sequence

from deskhand.screen.lists.row_identity import identity_of, rows_showing
from deskhand.screen.lists.shown_lists import build_of_row, lists_like
from deskhand.screen.screen import Screen
from deskhand.task.model.locators import Column
from deskhand.task.model.tasks import RowChange
from deskhand.task.text import template
from deskhand.teaching.jobs.row_sightings import Round
from deskhand.teaching.slots.sentence import Sentence


def changes_of(one: Round, after: Screen, columns: Sequence[Column], sentence: Sentence) -> set[RowChange]:
    """Return each thing that became of the round's row. The sentence must know that row's texts."""
    first = one.first
    same = [
        shown
        for shown in lists_like(after, build_of_row(first.row.element))
        if shown.title == first.shown.title or shown.heading == first.shown.heading
    ]
    rows = [row for shown in same for row in shown.rows]
    others = [row for row in first.shown.rows if row is not first.row]
    if not (after.sees_beyond_view and first.shown.screen.sees_beyond_view) or (
        others and not any(rows_showing(rows, identity_of(row)) for row in others)
    ):
        return set()  # this is another page
    if len(titled := [row for row in rows if first.title in row.texts.values()]) < sum(
        first.title in row.texts.values() for row in first.shown.rows
    ):
        return {RowChange()}
    now = {column: titled[0].text(column) for column in columns if len(titled) == 1 and " button" not in column.group}
    # A time or a count is another in each run.
    return {
        RowChange(column, sentence.generalise(text))
        for column, text in now.items()
        if text
        and text != first.row.text(column)
        and not re.search(r"\d|\bnow\b|today", template.wording_of(sentence.generalise(text)), re.I)
    }
