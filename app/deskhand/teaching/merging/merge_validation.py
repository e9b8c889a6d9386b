"""Checks that a merged task can still do what each of its lessons did."""

from deskhand.task import tree
from deskhand.task.model.step_parts import slots_of
from deskhand.task.model.steps import Type
from deskhand.task.model.tasks import Loop, Maybe, Task
from deskhand.task.plan import plan
from deskhand.teaching.merging.alignment import route_to
from deskhand.teaching.merging.flat_steps import Leaf


def holds_together(task: Task, lessons: list[list[Leaf]]) -> bool:
    """Return whether every slot is used, no loop came apart, and each text still lands in its field."""
    loops = list(tree.records_in(task, Loop))
    used = {name for step in tree.steps_in(task.steps) for name in slots_of(step)}
    if len({loop.id for loop in loops}) < len(loops) or any(
        loop.first and len(loop.first) != len(loop.steps) for loop in loops
    ):
        return False
    if any(slot.name not in used and slot.shape != "switch" for slot in task.slots):
        return False
    rows = [[leaf.step for leaf in leaves] for leaves in lessons]
    tabs = {
        step.id: route_to(row, index)[1] for row in rows for index, step in enumerate(row) if isinstance(step, Type)
    }
    optional = [part.slot for part in tree.records_in(task, Maybe) if part.slot]
    for given in ([], optional, *([slot] for slot in optional)):
        steps = plan(
            task, {s.name: "yes" if s.name in given or s.name not in optional else "" for s in task.slots}
        ).steps
        if any(
            route_to(steps, index)[1] != tabs[step.id] for index, step in enumerate(steps) if isinstance(step, Type)
        ):
            return False
    return True
