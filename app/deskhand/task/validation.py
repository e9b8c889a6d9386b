"""Checks a task for faults that its types allow, and that would otherwise show only halfway through a run."""

from collections.abc import Iterable

from deskhand.task import tree
from deskhand.task.model.locators import BaseLocator, IconLocator, TextLocator
from deskhand.task.model.papers import Paper
from deskhand.task.model.step_parts import gestures_of, is_in_row, names_behind, opening_of, output_of, slots_of
from deskhand.task.model.steps import Pointed
from deskhand.task.model.tasks import Block, Criterion, Do, Each, If, Loop, Maybe, Part, SheetLoop, Task
from deskhand.task.model.value_types import Summary
from deskhand.task.text.template import slots_in

DEEPEST_NESTING = 12
_VALUES_COMPARED = {"between": 2, "changed": 0, "empty": 0, "lowest": 0, "highest": 0}


def check(task: Task) -> None:
    """Raise ValueError with the reason if the task is not valid."""
    slots = {slot.name for slot in task.slots}
    if len(slots) < len(task.slots):
        raise ValueError("two slots have one name")
    if not {name for text in (task.sentence, *(w.sentence for w in task.wordings)) for name in slots_in(text)} <= slots:
        raise ValueError("its sentence names a slot that it does not have")
    _check_parts((*task.steps, *task.interruptions), slots | set(tree.filed_in(task)), 0, in_loop=False)
    files = [
        *(one.file for one in tree.records_in(task, Paper)),
        *(one.file for one in tree.records_in(task, SheetLoop)),
    ]
    if not set(files) <= tree.names_in(task):
        raise ValueError("it reads a file that it does not have")
    for criterion in tree.records_in(task, Criterion):
        if len(criterion.values) + bool(criterion.against) != _VALUES_COMPARED.get(criterion.comparison, 1):
            raise ValueError("a condition has lost its value")
    interruptions = tree.interruptions_of(task)
    for index, result in enumerate(task.results):
        if not names_behind(result.value) <= tree.names_in(task) | {one.name for one in task.results[:index]}:
            raise ValueError("a result needs a value that it does not have")
    if not {summary.column for summary in tree.records_in(task, Summary)} <= set(tree.outputs_in(task.steps)):
        raise ValueError("it sums up a column that it does not read")
    if not {name for text in tree.templates_in(task) for name in slots_in(text)} <= tree.names_in(task):
        raise ValueError("it waits for a value that it does not have")
    if not all(click.effect.cue and not click.commits and not slots_of(click) for click in interruptions):
        raise ValueError("an interruption is not a plain click on a banner")
    if not {name for wording in task.wordings for name in wording.switches} <= slots:
        raise ValueError("a wording turns on a slot that it does not have")
    if any(map(_is_empty, tree.records_in(task, BaseLocator))):
        raise ValueError("a step has lost its target")


def _is_empty(target: BaseLocator) -> bool:
    if isinstance(target, IconLocator) and not (target.picture or target.name or target.role == "checkbox"):
        return True
    return (isinstance(target, TextLocator) and not target.text) or min(target.box.w, target.box.h) < 1


def _needed_by(part: Part) -> set[str]:
    if isinstance(part, Each | If):
        return tree.slots_compared([tree.with_branches(part, lambda steps: ())])
    return {part.slot} - {""} if isinstance(part, Loop | Maybe) else set() if isinstance(part, Do) else slots_of(part)


def _check_parts(parts: Iterable[Part], known: set[str], depth: int, in_loop: bool) -> None:
    """Add to `known` what the steps read. A value that is read inside a loop or a branch is not known after it."""
    collected: set[str] = set()  # the columns of the table
    if depth > DEEPEST_NESTING:
        raise ValueError("its steps are nested too deeply")
    for part in parts:
        known |= set() if isinstance(part, Block) else set(tree.derived_in(part.derived))
        if not _needed_by(part) <= known:
            raise ValueError(f"step {part.id} uses a slot that the task does not have")
        if isinstance(part, Each):
            columns = {name for name, _ in part.named} if part.rows else collected
            _check_parts(part.steps, known | columns, depth + 1, in_loop=part.rows is not None)
        elif isinstance(part, Loop):
            _check_parts((*part.first, *part.steps), set(known), depth + 1, in_loop)
        elif isinstance(part, Block):
            for branch in tree.branches_of(part).values():
                _check_parts(branch, set(known) if isinstance(part, If) else known, depth + 1, in_loop)
        else:
            if is_in_row(part) and not in_loop:
                raise ValueError(f"step {part.id} is for a row, but is in no loop over rows")
            if any(gesture.commits for gesture in opening_of(part)):
                raise ValueError(f"step {part.id} does more than it says")
            for way in part.ways:
                if not way or not isinstance(gestures_of(way[0])[0], Pointed) or any(step.ways for step in way):
                    raise ValueError(f"another way of step {part.id} has no target")
                _check_parts(way, set(known), depth + 1, in_loop)
            known |= {output_of(part)} - {""}
        collected |= set(tree.outputs_in([part]))
