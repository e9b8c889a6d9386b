"""Reads the files of a run, each before anything of it is entered."""

from collections.abc import Callable, Mapping
from pathlib import Path

from deskhand.task import tree
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.model.papers import Paper
from deskhand.task.model.step_parts import names_behind
from deskhand.task.model.steps import BaseStep
from deskhand.task.model.tasks import SheetLoop, Task
from deskhand.task.model.value_types import LookedUp
from deskhand.task.run import Run
from deskhand.values.evaluation import Evaluator
from deskhand.values.paper_values import papers_at_hand, taken_for


def unread_papers(task: Task, run: Run, values: Mapping[str, str]) -> list[tuple[Paper, Path]]:
    return [(paper, file) for paper, file in papers_at_hand(task, values) if run.papers.get(paper.file) != str(file)]


def read(
    task: Task, paper: Paper, file: Path, run: Run, values: dict[str, str], confirm: Callable[[str], bool]
) -> None:
    """Add the file's values to the run. Raise Stuck if it is not of the taught kind, or if a doubt stays."""
    run.unread, taken = paper.file, taken_for(task, paper, file)
    if taken.fault:
        raise Stuck(f"{taken.fault} I entered nothing of it.")
    for name, why in taken.doubts.items():
        read_as = f', which I read as "{taken.values[name]}",' if name in taken.values else ""
        doubt = f"In {file.name}, the {name.replace('_', ' ')}{read_as} {why}."
        if not confirm(f"{doubt} Is that right?"):
            raise Stuck(f"{doubt} I entered nothing of it.")
    for name in tree.filed_in(paper):  # in a loop, these are still those of the last row's file
        values.pop(name, None)
    values |= taken.values
    run.derived |= taken.values
    run.papers[paper.file], run.lines[paper.file], run.unread = str(file), taken.rows, ""


def check_look_ups(task: Task, values: Mapping[str, str]) -> None:
    """Raise Stuck now, and not with a form half filled in, if a workbook lacks what every run looks up."""
    steps = tuple(part for part in task.steps if isinstance(part, BaseStep))
    for derived in (one for step in steps for one in step.derived):
        for look_up in tree.records_in(derived.value, LookedUp):
            if names_behind(look_up) <= set(values):
                Evaluator(values).text(look_up)


def rows_of_sheet(sheet: SheetLoop, values: Mapping[str, str]) -> list[dict[str, str]]:
    """All the rows go into one form, so a row in doubt cannot be put off."""
    from deskhand.papers.sheets.rows import NoDoubts, rows_in

    headings, file = {one.name: [one.heading] for one in sheet.columns}, Path(values[sheet.file])
    try:
        rows = rows_in(file, list(headings), (), NoDoubts(), headings=headings).rows
    except BadInput as error:
        raise Stuck(str(error)) from error
    for row in rows:
        if empty := next((one.heading for one in sheet.columns if one.name not in row.values), ""):
            raise Stuck(
                f'Row {row.number} of {file.name} has nothing under "{empty}". Fill that in, or delete the row.'
            )
    return [{name: str(text) for name, text in row.values.items()} for row in rows]
