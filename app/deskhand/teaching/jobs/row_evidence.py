"""Gathers what a lesson shows of its filter: the rows that were taken, those passed over, and the words around."""

from collections.abc import Callable, Sequence

from deskhand.screen.lists.row_cells import ShownRow
from deskhand.screen.lists.row_identity import identity_of, rows_showing
from deskhand.task.model.steps import Step
from deskhand.task.text import template
from deskhand.task.wording import words_of_steps
from deskhand.teaching.jobs.filter_inference import Evidence
from deskhand.teaching.jobs.row_sightings import Rounds


def evidence_of(cut: Rounds, steps: Sequence[Step], could_be_taken: Callable[[ShownRow], bool]) -> Evidence:
    """`could_be_taken` says whether a row of the first round's list offers what the steps act on."""
    rounds, shown = cut.rounds, cut.rounds[0].first.shown
    taken, titles = [one.first.row for one in rounds], {one.first.title for one in rounds}
    left, seen = list[ShownRow](), list[ShownRow]()
    for one in rounds:
        rows = one.first.shown.rows
        for index, row in enumerate(rows):
            # A row that has been handled may look different by now.
            is_handled = one is not rounds[0] and titles & set(row.texts.values()) and row is not one.first.row
            if not is_handled and not rows_showing(seen, identity_of(row)):
                seen.append(row)
            is_passed_over = (
                index < rows.index(one.first.row)
                and not is_handled
                and not rows_showing([*taken, *left], identity_of(row))
            )
            if is_passed_over and (one.first.shown is not shown or could_be_taken(row)):
                left.append(row)
    chosen = [text.name for text in shown.screen.told if text.is_text and text.is_selected and not shown.row_of(text)]
    titles_around = [template.wording_of(step.place.title) for step in steps]
    words = [
        shown.screen.window.title,
        shown.title,
        shown.heading,
        *chosen,
        *titles_around,
        words_of_steps(cut.before),
    ]
    columns = [column for column in shown.columns if " button" not in column.group]
    return Evidence(taken, left, seen, columns, " ".join(words), words_of_steps((*steps, *rounds[-1].steps)))
