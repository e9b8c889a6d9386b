"""Makes a task that does one task and then another, which may use what the first one found."""

from collections.abc import Mapping

from msgspec.structs import replace

from deskhand.service.library.library import Library, check_name
from deskhand.service.library.output_binding import bound, columns_of, single_outputs
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.steps import Place
from deskhand.task.model.tasks import Do, Each, Slot, Start, Task
from deskhand.task.text import template
from deskhand.task.text.template import Hole

_NOWHERE = Start(Place("", "main", "", (0, 0)))


def chained(library: Library, name: str, first: str, then: str, each_row: bool, given: Mapping[str, str]) -> Task:
    """Returns the new task without saving it. `given` has values for the second task, such as "{total}"."""
    check_name(name)
    before, after = library.task(first).task, library.task(then).task
    offered = columns_of(before.steps) if each_row else single_outputs(before.steps)
    if each_row and not offered:
        raise BadInput(f'"{first}" collects no table, so it has no rows. Teach it to read values of every row.')
    slots = [replace(slot, origin=None) for slot in before.slots if not slot.secret]
    own = {slot.name: slot.name for slot in slots}
    names = bound(after, before, offered, given, each_row)
    if each_row and not names:
        example = f'--set "{next((slot.name for slot in after.slots), "SLOT")}={{{offered[0]}}}"'
        raise BadInput(f'No value of "{then}" is named like a column: {", ".join(offered)}. Pair them with {example}.')
    for slot in (slot for slot in after.slots if not slot.secret and slot.name not in names):
        is_shared = slot.name not in given and any(
            slot.name == one.name and slot.example == one.example for one in slots
        )
        names[slot.name] = (
            slot.name if is_shared else tree.free_name(slot.name, {*own, *tree.names_in(before), *names.values()})
        )
        default = given.get(slot.name, slot.default)
        slots += [] if is_shared else [replace(slot, name=names[slot.name], default=default, origin=None)]
    second = Do(id=2, task=then, names=tuple(names.items()))
    steps = (Do(id=1, task=first, names=tuple(own.items())), Each(id=3, steps=(second,)) if each_row else second)
    sentences = [_said(before, own, slots, {}), _said(after, names, slots, given)]
    sentence = (
        f"{sentences[0].rstrip('.')}, then {sentences[1][:1].lower()}{sentences[1][1:]}{' for each row' * each_row}"
    )
    return library.checked(Task(name, sentence, tuple(slots), _NOWHERE, steps))


def _said(task: Task, names: Mapping[str, str], slots: list[Slot], given: Mapping[str, str]) -> str:
    """Returns the task's sentence with holes only for the values that a request for the chain gives."""

    def piece(part: str | Hole) -> str:
        if isinstance(part, str):
            return template.escape(part)
        name = names.get(part.name, "")
        if any(slot.name == name for slot in slots):
            return template.escape(given[part.name]) if part.name in given else str(part._replace(name=name))
        return f"the {(name or part.name).replace('_', ' ')}"

    return "".join(map(piece, template.parts(task.sentence)))


def create(library: Library, name: str, first: str, then: str, each_row: bool, given: Mapping[str, str]) -> None:
    task = chained(library, name, first, then, each_row, given)
    if name in library.names() and not any(tree.records_in(library.task(name).task, Do)):
        raise BadInput(f'There is a task "{name}" already. Give the chain another name.')
    library.save(task, change="chained")
