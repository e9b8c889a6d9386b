"""Walks and rewrites a task's steps, which nest in loops, optional parts and other ways."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import astuple, replace

from deskhand.task.model.locators import BaseLocator, Crop
from deskhand.task.model.papers import LineColumn, Paper, PaperField, ResultColumn, SheetColumn
from deskhand.task.model.step_effects import Download, Effect, Sign
from deskhand.task.model.step_parts import gestures_of, output_of
from deskhand.task.model.steps import BaseStep, Click, Node, Place, Read, Step
from deskhand.task.model.tasks import (
    Block,
    Criterion,
    Do,
    Each,
    If,
    Loop,
    Maybe,
    Part,
    RowChange,
    RowList,
    SheetLoop,
    Start,
    Task,
    Wording,
)
from deskhand.task.model.value_types import Derived, Named, Summary
from deskhand.task.text import template

T = TypeVar("T")
R = TypeVar("R", bound=Struct)
_TEMPLATES: dict[type, tuple[str, ...]] = {
    BaseLocator: ("text", "name"),
    BaseStep: ("text", "value", "answers"),
    Sign: ("text",),
    Place: ("title",),
    Effect: ("title",),
    Wording: ("sentence",),
    Start: ("address",),
    Download: ("file", "move_to"),
    RowList: ("title",),
    RowChange: ("text",),
    Paper: ("move_to",),
    ResultColumn: ("text",),
}
_BRANCHES: dict[type, tuple[str, ...]] = {Loop: ("first", "steps"), If: ("steps", "otherwise")}


def branches_of(block: Block) -> dict[str, tuple[Part, ...]]:
    """Return each sequence of steps in the block, by the name of its field."""
    return {name: getattr(block, name) for name in _BRANCHES.get(type(block), ("steps",))}


def with_branches(block: Block, change: Callable[[tuple[Part, ...]], Iterable[Part]]) -> Block:
    return replace(block, **{name: tuple(change(parts)) for name, parts in branches_of(block).items()})


def steps_in(parts: Iterable[Part], ways: bool = False) -> Iterator[Step]:
    """Yield all steps in order. A loop's steps are yielded once, not once for each item."""
    for part in parts:
        if isinstance(part, Block):
            yield from steps_in(itertools.chain(*branches_of(part).values()), ways)
        else:
            yield part
            yield from steps_in(itertools.chain(*part.ways), ways) if ways else ()


def gestures_in(parts: Iterable[Part]) -> Iterator[Step]:
    """Yield all steps, each after the gestures that open its control."""
    return (gesture for step in steps_in(parts) for gesture in gestures_of(step))


def sign_ins_of(task: Task) -> list[list[Step]]:
    """Return the steps of each stage of signing in, such as the password and then a code."""
    stages = (list(steps_in(part.steps)) for part in records_in(task.steps, Maybe))
    return [steps for steps in stages if steps[0].signs_in]


def records_in(value: object, kind: type[T]) -> Iterator[T]:
    if isinstance(value, kind):
        yield value
    for member in astuple(value) if isinstance(value, Struct) else value if type(value) is tuple else ():
        if member and type(member) not in (str, int, float, bool):  # most members are such, and hold nothing
            yield from records_in(member, kind)


def rewritten(value: T, change: Callable[[Any], Any]) -> T:
    """Return a copy in which `change` has been applied to every record, the innermost first."""
    if type(value) is tuple:
        return cast(T, tuple(rewritten(member, change) for member in cast(tuple[Any, ...], value)))
    if not isinstance(value, Struct) or isinstance(value, Crop):
        return value
    fields = {name: rewritten(getattr(value, name), change) for name in value.__struct_fields__}
    return cast(T, change(replace(value, **fields)))


@functools.cache
def template_fields(kind: type[Struct]) -> list[str]:
    """Return the names of the fields in which this kind of record has one template each."""
    names = (name for base, some in _TEMPLATES.items() if issubclass(kind, base) for name in some)
    return [name for name in names if name in kind.__struct_fields__]


def templates_in(value: object) -> Iterator[str]:
    for record in records_in(value, Struct):
        yield from record.values if isinstance(record, Criterion) else ()
        yield from record.record if isinstance(record, Effect) else ()
        yield from (getattr(record, name) for name in template_fields(type(record)))


def with_own_templates(record: R, change: Callable[[str], str]) -> R:
    """Change the record's own templates, and not those of the records in it."""
    return replace(record, **{name: change(getattr(record, name)) for name in template_fields(type(record))})


def with_templates(value: T, change: Callable[[str], str]) -> T:
    def changed(record: Any) -> Any:
        if isinstance(record, Criterion):
            return replace(record, values=tuple(map(change, record.values)))
        if isinstance(record, Effect):
            record = replace(record, record=tuple(map(change, record.record)))
        return with_own_templates(record, change)

    return rewritten(value, changed)


def renamed(value: T, names: Mapping[str, str]) -> T:
    """Return a copy in which slots and readings are renamed as `names` says."""

    def new(name: str) -> str:
        return names.get(name, name)

    def changed(record: Any) -> Any:
        match record:
            case Read() | Download() | Derived() | Named() | PaperField() | LineColumn() | SheetColumn():
                return replace(record, name=new(record.name))
            case Paper() | SheetLoop():
                return replace(record, file=new(record.file))
            case Summary():
                return replace(record, column=new(record.column), giving=new(record.giving))
            case Loop() | Maybe():
                return replace(record, slot=new(record.slot))
            case Criterion():
                return replace(record, reading=new(record.reading))
            case Each():
                named = tuple((new(name), column) for name, column in record.named)
                return replace(record, named=named, paper=new(record.paper))
            case Do():
                return replace(record, names=tuple((slot, new(name)) for slot, name in record.names))
        return record

    return rewritten(with_templates(value, lambda text: template.renamed(text, names)), changed)


def with_values_renamed(task: Task, names: Mapping[str, str]) -> Task:
    """Rename slots and readings in all of a task: its steps, its sentences, and where it declares them."""
    task = renamed(task, names)
    return replace(
        task,
        sentence=template.renamed(task.sentence, names),
        slots=tuple(replace(slot, name=names.get(slot.name, slot.name)) for slot in task.slots),
        wordings=tuple(replace(one, switches=tuple(names.get(s, s) for s in one.switches)) for one in task.wordings),
        table_file=task.table_file
        and replace(task.table_file, key=names.get(task.table_file.key, task.table_file.key)),
    )


def with_new_ids(value: T, task: Task) -> T:
    """Return a copy whose steps have ids that the task does not use yet, so that they can be added to it."""
    ids = itertools.count(max(node.id for node in records_in(task, Node)) + 1)
    return rewritten(value, lambda record: replace(record, id=next(ids)) if isinstance(record, Node) else record)


def free_name(name: str, taken: Iterable[str]) -> str:
    taken = set(taken)
    return next(free for free in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 3))) if free not in taken)


def names_in(task: Task) -> set[str]:
    columns = {name for each in records_in(task, Each) for name, _ in each.named}
    columns |= set(filed_in(task))
    return {slot.name for slot in task.slots} | set(outputs_in(task.steps)) | columns | set(derived_in(task))


def filed_in(value: object) -> list[str]:
    """Return the names of the values that are taken from files."""
    named = (one for one in records_in(value, Struct) if isinstance(one, PaperField | LineColumn | SheetColumn))
    return list(dict.fromkeys(one.name for one in named))


def derived_in(value: object) -> list[str]:
    """Return the names of the values that are worked out."""
    return [one.name for one in records_in(value, Derived)]


def outputs_in(parts: Iterable[Part]) -> list[str]:
    """Return the names of the values that the steps read or download, in order."""
    return list(dict.fromkeys(filter(None, map(output_of, steps_in(parts, ways=True)))))


def slots_compared(parts: Iterable[Part]) -> set[str]:
    """Return the names of the values that conditions and the titles of lists need."""
    parts = tuple(parts)
    conditions = tuple(records_in(parts, Criterion))
    texts = (*templates_in(conditions), *(rows.title for rows in records_in(parts, RowList)))
    readings = {condition.reading for condition in conditions} - {""}
    return {name for text in texts for name in template.slots_in(text)} | readings


def wordings_of(task: Task) -> list[Wording]:
    """Return the task's distinct wordings, with its own sentence first."""
    return list({wording.sentence: wording for wording in (Wording(task.sentence), *task.wordings)}.values())


def tested_blocks(task: Task) -> list[Each | If]:
    """Return the task's loops over rows and its conditions, in order."""
    return [node for node in records_in(task, Node) if isinstance(node, Each | If)]


def interruptions_of(task: Task) -> list[Click]:
    """Return the task's interruptions, with those of the tasks that it calls."""
    return [*task.interruptions, *(click for do in records_in(task, Do) for click in do.interruptions)]


def numbered(value: T) -> T:
    """Return a copy with a new id for each step and gesture, in the order in which they are done."""
    ids = itertools.count(1)
    return rewritten(value, lambda record: replace(record, id=next(ids)) if isinstance(record, Node) else record)
