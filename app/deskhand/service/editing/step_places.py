"""Finds a step in a task's tree, and changes the sequence that holds it."""

from collections.abc import Callable

from msgspec.structs import replace

from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.steps import Step
from deskhand.task.model.tasks import Block, Each, Loop, Maybe, Part, Task

Parts = tuple[Part, ...]


def step_in(task: Task, step: int) -> Step:
    if found := next((one for one in tree.steps_in(task.steps) if one.id == step), None):
        return found
    raise BadInput("The task has no such step. Look at it again.")


def instead_of(task: Task, step: Step) -> Task:
    """Puts the step in the place of the one with the same id."""
    return with_step(task, step.id, lambda parts, at: (*parts[:at], step, *parts[at + 1 :]))


def with_step(task: Task, step: int, change: Callable[[Parts, int], Parts]) -> Task:
    """Applies `change` to the sequence that holds the step. `change` gets that sequence and the step's index."""

    def changed(parts: Parts) -> Parts:
        for at, part in enumerate(parts):
            if part.id == step:
                return change(parts, at)
        inner = (tree.with_branches(part, changed) if isinstance(part, Block) else part for part in parts)
        return tuple(part for part in inner if not isinstance(part, Loop | Maybe | Each) or part.steps)

    step_in(task, step)
    if not (steps := changed(task.steps)):
        raise BadInput("That is the task's only step. To get rid of it, delete the task.")
    return replace(task, steps=steps)
