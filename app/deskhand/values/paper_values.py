"""Gives a run the values of the files that its task reads."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.task import tree
from deskhand.task.model.papers import Paper
from deskhand.task.model.step_parts import names_behind
from deskhand.task.model.tasks import Task
from deskhand.task.model.value_types import Derived
from deskhand.task.text.template import Values, slots_in

if TYPE_CHECKING:
    from deskhand.papers.layouts.taking import Taken


def needed_from(paper: Paper, task: Task) -> list[str]:
    """Return the names of the values that the task cannot do without. Others only stand behind rivals."""
    needed = {name for text in tree.templates_in(task) for name in slots_in(text)} | tree.slots_compared(task.steps)
    needed |= names_behind(tuple(one.value for one in tree.records_in(task, Derived)))
    return list(dict.fromkeys(one.name for layout in paper.layouts for one in layout.fields if one.name in needed))


def papers_at_hand(task: Task, values: Values) -> Iterator[tuple[Paper, Path]]:
    """Yield each paper whose file is known. That of a download is not, until it has arrived."""
    return ((one, Path(values[one.file])) for one in tree.records_in(task, Paper) if values.get(one.file))


def taken_for(task: Task, paper: Paper, file: Path) -> "Taken":
    from deskhand.papers.layouts.taking import taken_from  # most tasks read no file

    return taken_from(file, paper, needed_from(paper, task))
