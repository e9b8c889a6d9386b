"""Takes a slot out of a task, because the user wants it fixed or because no step needs it any more."""

from functools import partial

from msgspec.structs import replace

from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.step_parts import slots_of
from deskhand.task.model.tasks import Loop, Maybe, Slot, Task
from deskhand.task.model.value_types import Fixed, Named
from deskhand.task.text import template
from deskhand.task.text.template import ANY_TEXT, Hole


def with_fixed(task: Task, name: str) -> Task:
    slot = next((slot for slot in task.slots if slot.name == name), None)
    if not slot or slot.secret or name in _steering(task):
        raise BadInput(
            "A secret, a list, a file or a value that decides about steps cannot be fixed. Teach the task afresh."
        )
    return _without(task, slot, is_unknown=False)


def without_unused_slots(task: Task, before: Task) -> Task:
    """Otherwise a request could give a value that the run ignores."""
    unused = _used(before) - _used(task)
    for slot in (one for one in task.slots if one.name in unused):
        task = _without(task, slot, is_unknown=True)
    return task


def _without(task: Task, slot: Slot, is_unknown: bool) -> Task:
    """If the value is unknown, a title or a message that quoted it may now have any text there."""

    def put_in(text: str, is_any: bool = False) -> str:
        def written(piece: str | Hole) -> str:
            if isinstance(piece, Hole) and piece.name == slot.name:
                return str(Hole(ANY_TEXT)) if is_any else template.escape(piece.filled({slot.name: slot.example}))
            return template.escape(piece) if isinstance(piece, str) else str(piece)

        return "".join(map(written, template.parts(text)))

    changed = tree.with_templates(replace(task, wordings=()), partial(put_in, is_any=is_unknown))
    changed = tree.rewritten(
        changed, lambda one: Fixed(slot.example) if isinstance(one, Named) and one.name == slot.name else one
    )
    kept = (one for one in task.wordings if slot.name not in one.switches)
    return replace(
        changed,
        sentence=put_in(task.sentence),
        slots=tuple(other for other in task.slots if other.name != slot.name),
        wordings=tuple(replace(one, sentence=put_in(one.sentence)) for one in kept),
    )


def _used(task: Task) -> set[str]:
    typed_or_sought = {name for step in tree.steps_in(task.steps, ways=True) for name in slots_of(step)}
    return _steering(task) | tree.slots_compared(task.steps) | typed_or_sought


def _steering(task: Task) -> set[str]:
    files = {slot.name for slot in task.slots if slot.shape == "file"} | set(tree.filed_in(task))
    return (
        files
        | {loop.slot for loop in tree.records_in(task, Loop)}
        | {part.slot for part in tree.records_in(task, Maybe)}
    )
