"""Changes what becomes of a task's files: where one is moved to, and which columns of a workbook get results."""

from collections.abc import Mapping

from msgspec.structs import replace

from deskhand.papers.sheets.tables import plain_name
from deskhand.service.library.text_limits import check_text
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.papers import ResultColumn
from deskhand.task.model.tasks import Task
from deskhand.task.text import template
from deskhand.values.paper_values import needed_from


def _checked(task: Task, text: str, known: set[str]) -> str:
    check_text(text, "The text")
    known -= {slot.name for slot in task.slots if slot.secret}
    if unknown := next((name for name in template.slots_in(text) if name not in known), ""):
        raise BadInput(f'The task has no value "{unknown}". It has: {", ".join(sorted(known)) or "none"}.')
    return text


def _values_at_the_end(task: Task) -> set[str]:
    """Returns the names that every run has a value for when it is done."""
    steps = [step for step in tree.steps_in(task.steps) if step in task.steps]
    filed = {name for paper in task.papers for name in needed_from(paper, task)}
    return (
        {slot.name for slot in task.slots}
        | filed
        | {*tree.outputs_in(steps), *tree.derived_in((*steps, *task.results))}
    )


def with_move(task: Task, move_to: str) -> Task:
    if not task.papers:
        raise BadInput(f'"{task.name}" takes no values from a file, so it has none to move.')
    _checked(task, move_to, _values_at_the_end(task) - {paper.file for paper in task.papers})
    return replace(task, papers=tuple(replace(paper, move_to=move_to) for paper in task.papers))


def with_result_columns(task: Task, columns: Mapping[str, str | None]) -> Task:
    """A column with "" gets each row's status, and one with None is no longer written."""
    own = {one.heading: one.text for one in task.result_columns} | dict(columns)
    sources = {plain_name(one.heading) for one in (task.sheet.columns if task.sheet else ())}
    if bad := next((f'"{one[:60]}"' for one in columns if not plain_name(one) or plain_name(one) in sources), ""):
        raise BadInput(f"Results cannot go under {bad}. Name a column that the task takes no values from.")
    known = _values_at_the_end(task)
    kept = (ResultColumn(heading, _checked(task, text, known)) for heading, text in own.items() if text is not None)
    return replace(task, result_columns=tuple(kept))
