"""Tells the user what a loop will touch, how far it has come, and how it ended."""

from collections.abc import Sequence

from deskhand.task import step_risk
from deskhand.task.condition_wording import describe_conditions
from deskhand.task.events import ProgressEvent
from deskhand.task.model.step_parts import slots_of
from deskhand.task.model.steps import Step
from deskhand.task.model.tasks import Each
from deskhand.task.run import LoopState, RowState, Run
from deskhand.task.text.template import Values
from deskhand.task.wording import describe_step

MOST_NAMED, LONGEST_TITLE = 20, 60


def _rows(count: int) -> str:
    return f"{count} row{'s' * (count != 1)}"


def titles_of(rows: Sequence[RowState], most: int = MOST_NAMED) -> str:
    more = f" and {len(rows) - most} more" if len(rows) > most else ""
    return ", ".join(row.title[:LONGEST_TITLE] for row in rows[:most]) + more


def preview(steps: Sequence[Step], rows: Sequence[RowState], state: LoopState, values: Values) -> str:
    deeds = [step for step in steps if step.commits] or [step for step in steps if step_risk.may_change_data(step)][-1:]
    values = {name: f"(its {name.replace('_', ' ')})" for step in steps for name in slots_of(step)} | dict(values)
    what = ", then ".join(describe_step(step, values).replace(" in the row", "") for step in deeds or steps[:1])
    return f"{what} for {len(rows)} of {_rows(state.seen)}: {titles_of(rows)}"


def progress(state: LoopState, number: int) -> ProgressEvent:
    message = f"{number} of {len(state.rows)}: {state.rows[number - 1].title[:LONGEST_TITLE]}"
    return {"event": "progress", "what": "Rows", "done": number - 1, "of": len(state.rows), "message": message}


def summary(each: Each, state: LoopState, values: Values, only_collects: bool) -> str:
    lacking = f" I left out {_rows(state.lacking)} without the first step's button." if state.lacking else ""
    if not state.seen:
        return "The list is empty, so there was nothing to do."
    if not state.rows:
        which = (
            f" one where {describe_conditions(each.conditions, values)}"
            if each.conditions and not lacking
            else " one left"
        )
        return f"Among {_rows(state.seen)} I found not{which}, so I did nothing.{lacking}"
    done, left_out, unsure = (
        [row for row in state.rows if row.status == status] for status in ("done", "left out", "unsure")
    )
    if each.only_first and done:
        return f"I did it for the first row, {titles_of(done)}."
    text = f"I {'read' if only_collects else 'did'} {len(done)} of {_rows(state.seen)}.{lacking}"
    text += f" Left out: {titles_of(left_out, len(left_out))}." if left_out else ""
    return text + (
        f" Check these yourself, as I could not confirm them: {titles_of(unsure, len(unsure))}." if unsure else ""
    )


def rest_of(run: Run) -> str:
    """Return what to add to the message of a run that ended in the middle of a loop."""
    state = run.current_loop
    if not state or not (row := state.current):
        return ""
    done, waiting = (sum(one.status == status for one in state.rows) for status in ("done", "waiting"))
    advice = (
        "To leave this row out and go on: deskhand continue --skip"
        if run.status == "stuck"
        else "To go on: deskhand continue"
    )
    return (
        f" That was the row of {row.title[:LONGEST_TITLE]}. I have done {_rows(done)}, with {waiting} more to"
        f" go. {advice}"
    )
