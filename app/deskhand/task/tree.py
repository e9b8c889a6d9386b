"""Walks and rewrites a task's steps, which nest in loops, optional parts and other ways."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from deskhand.task.model import (
    Click,
    Crop,
    Effect,
    Goal,
    Locator,
    Loop,
    Maybe,
    Node,
    Part,
    Place,
    Read,
    Sign,
    Start,
    Step,
    Task,
    Type,
    Wording,
    gestures_of,
)
from deskhand.task.text import template

T = TypeVar("T")
_TEMPLATES: dict[type, tuple[str, ...]] = {
    Locator: ("text", "name"),
    Sign: ("text",),
    Type: ("text",),
    Click: ("answers",),
    Goal: ("value",),
    Place: ("title",),
    Effect: ("title",),
    Wording: ("sentence",),
    Start: ("address",),
}


def steps_in(parts: Iterable[Part], ways: bool = False) -> Iterator[Step]:
    """Yield all steps in order. A loop's steps are yielded once, not once for each item."""
    for part in parts:
        if isinstance(part, Loop | Maybe):
            yield from steps_in((*(part.first if isinstance(part, Loop) else ()), *part.steps), ways)
        else:
            yield part
            yield from steps_in(itertools.chain(*part.ways), ways) if ways else ()


def gestures_in(parts: Iterable[Part]) -> Iterator[Step]:
    """Yield all steps, each after the gestures that open its control."""
    return (gesture for step in steps_in(parts) for gesture in gestures_of(step))


def sign_ins_of(task: Task) -> list[list[Step]]:
    """Return the steps of each stage of signing in, such as the password and then a code."""
    stages = (list(steps_in(part.steps)) for part in task.steps if isinstance(part, Maybe))
    return [steps for steps in stages if steps[0].signs_in]


def records_in(value: object, kind: type[T]) -> Iterator[T]:
    if isinstance(value, kind):
        yield value
    if isinstance(value, Struct):
        value = tuple(getattr(value, name) for name in value.__struct_fields__)
    for member in value if type(value) is tuple else ():
        yield from records_in(member, kind)


def rewritten(value: T, change: Callable[[Any], Any]) -> T:
    """Return a copy in which `change` has been applied to every record, the innermost first."""
    if type(value) is tuple:
        return cast(T, tuple(rewritten(member, change) for member in cast(tuple[Any, ...], value)))
    if not isinstance(value, Struct) or isinstance(value, Crop):
        return value
    fields = {name: rewritten(getattr(value, name), change) for name in value.__struct_fields__}
    return cast(T, change(replace(value, **fields)))


def templates_in(value: object) -> Iterator[str]:
    return (getattr(record, name) for record in records_in(value, Struct) for name in _TEMPLATES.get(type(record), ()))


def with_templates(value: T, change: Callable[[str], str]) -> T:
    def changed(record: Any) -> Any:
        return replace(record, **{name: change(getattr(record, name)) for name in _TEMPLATES.get(type(record), ())})

    return rewritten(value, changed)


def renamed(value: T, names: Mapping[str, str]) -> T:
    """Return a copy in which slots and readings are renamed as `names` says."""

    def changed(record: Any) -> Any:
        if isinstance(record, Read):
            return replace(record, name=names.get(record.name, record.name))
        return replace(record, slot=names.get(record.slot, record.slot)) if isinstance(record, Loop | Maybe) else record

    return rewritten(with_templates(value, lambda text: template.renamed(text, names)), changed)


def with_new_ids(value: T, task: Task) -> T:
    """Return a copy whose steps have ids that the task does not use yet, so that they can be added to it."""
    ids = itertools.count(max(node.id for node in records_in(task, Node)) + 1)
    return rewritten(value, lambda record: replace(record, id=next(ids)) if isinstance(record, Node) else record)


def free_name(name: str, taken: Iterable[str]) -> str:
    taken = set(taken)
    return next(free for free in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 3))) if free not in taken)


def names_in(task: Task) -> set[str]:
    return {slot.name for slot in task.slots} | {read.name for read in records_in(task, Read)}


def wordings_of(task: Task) -> list[Wording]:
    """Return the task's distinct wordings, with its own sentence first."""
    return list({wording.sentence: wording for wording in (Wording(task.sentence), *task.wordings)}.values())
