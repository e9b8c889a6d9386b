"""Adds the layout of another file to a task, when a second lesson has entered the same values from it."""

from msgspec.structs import replace

from deskhand.task import tree
from deskhand.task.model.step_parts import slots_of
from deskhand.task.model.tasks import Task
from deskhand.teaching.merging.merge import Merged
from deskhand.teaching.step_comparison import alike
from deskhand.values.paper_values import needed_from


def with_second_layout(task: Task, lesson: Task) -> Merged | None:
    """Return None unless the lesson has the same steps, and needs the same values of one file."""
    ours, theirs = (list(tree.steps_in(one.steps)) for one in (task, lesson))
    if len(task.papers) != 1 or len(lesson.papers) != 1 or len(ours) != len(theirs):
        return None
    (old,), (new,) = task.papers, lesson.papers
    needed = set(needed_from(old, task))
    kinds = [{one.name: one.kind for one in paper.layouts[-1].fields if one.name in needed} for paper in (old, new)]
    is_same = all(
        alike(a, b) and slots_of(a) & needed == slots_of(b) & needed for a, b in zip(ours, theirs, strict=True)
    )
    if not is_same or kinds[0] != kinds[1] or bool(old.layouts[-1].table) != bool(new.layouts[-1].table):
        return None
    if not set(tree.filed_in(old.layouts[-1].table)) <= set(tree.filed_in(new)):
        return None
    paper = replace(old, layouts=(*old.layouts, *new.layouts))
    return Merged(replace(task, papers=(paper,)), ["The task now also reads files like this lesson's."], {})
