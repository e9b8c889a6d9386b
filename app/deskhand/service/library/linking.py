"""Fills in the steps of the tasks that a task calls, so that the rest of Deskhand sees one task.

Only the name of a called task is stored. It is looked up each time, so a caller always does its present version.
"""

from collections.abc import Callable, Iterator
from typing import Any

from msgspec.structs import replace

from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.steps import Node
from deskhand.task.model.tasks import Do, Part, Slot, Task

# The steps of a called task get ids from this multiple of the call's own id on, which keeps them apart.
IDS_FOR_A_CALL = 10_000


def calls_of(task: Task) -> list[str]:
    """Returns the names of the tasks that this one calls itself."""
    return [do.task for do in tree.records_in(unlinked(task), Do) if do.task]


def linked(task: Task, task_named: Callable[[str], Task]) -> Task:
    """`task_named` gives a task that is linked itself."""
    if not calls_of(task):
        return task
    slots = list(task.slots)

    def filled(record: Any) -> Any:
        if not isinstance(record, Do) or not record.task:
            return record
        if (called := task_named(record.task)).imported:
            raise BadInput(f'"{task.name}" calls the imported task "{called.name}". Run that by itself once first.')
        names = dict(record.names)
        slots.extend(_own_slots(called, names, {slot.name for slot in slots} | set(names.values())))
        for name in sorted(tree.names_in(called) - set(names)):  # a reading must not overwrite a slot
            names[name] = tree.free_name(name, {slot.name for slot in slots})

        def numbered(inner: Any) -> Any:
            return replace(inner, id=first_id_of(record.id, called) + inner.id) if isinstance(inner, Node) else inner

        called = tree.rewritten(tree.renamed(called, names), numbered)
        starts = called.start, *called.others
        return replace(
            record, steps=called.steps, starts=starts, interruptions=called.interruptions, papers=called.papers
        )

    steps: tuple[Part, ...] = tree.rewritten(task.steps, filled)
    return replace(task, steps=steps, slots=tuple(slots))


def first_id_of(call: int, called: Task) -> int:
    first: int = call * IDS_FOR_A_CALL ** _depth(called)
    return first


def _depth(task: Task) -> int:
    highest, depth = max(node.id for node in tree.records_in(task, Node)), 1
    while IDS_FOR_A_CALL**depth <= highest:
        depth += 1
    return depth


def _own_slots(called: Task, names: dict[str, str], taken: set[str]) -> Iterator[Slot]:
    """Yields the slots that the caller does not fill, such as secrets, and notes their names in `names`."""
    for slot in (slot for slot in called.slots if slot.name not in names):
        names[slot.name] = name = tree.free_name(slot.name, taken)
        taken.add(name)
        yield replace(slot, name=name, origin=slot.origin or (called.name, slot.name))


def unlinked(task: Task) -> Task:
    """Returns the task as it is stored."""

    def emptied(record: Any) -> Any:
        return (
            Do(id=record.id, task=record.task, names=record.names) if isinstance(record, Do) and record.task else record
        )

    if not any(tree.records_in(task.steps, Do)):
        return task
    return replace(task, steps=tree.rewritten(task.steps, emptied), slots=tuple(s for s in task.slots if not s.origin))


def self_contained(task: Task) -> Task:
    """Returns a linked task with the called steps as its own, for an export."""

    def adopted(record: Any) -> Any:
        if isinstance(record, Slot):
            return replace(record, origin=None)
        return replace(record, task="", names=()) if isinstance(record, Do) else record

    return tree.rewritten(task, adopted)
