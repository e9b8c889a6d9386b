"""Applies the changes that a user makes to a task's steps and slots in the review. Each makes a new version."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from deskhand.service.editing import job_edits
from deskhand.service.library.library import Library
from deskhand.service.library.linking import calls_of
from deskhand.service.library.loose_words import LONGEST_SLOT, loose_words
from deskhand.service.library.text_limits import check_text
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model import BaseStep, Block, Each, Locator, Loop, Maybe, Part, Slot, Task, Type, slots_of
from deskhand.task.text import template
from deskhand.task.text.template import Hole
from deskhand.task.validation import check
from deskhand.teaching.slots.scrubbing import with_slot
from deskhand.teaching.slots.spans import occurrences


class _Revision(Struct, tag_field="change", forbid_unknown_fields=True):
    pass


class EditStep(_Revision, tag="step"):
    """Changes a step. A field that is left out stays as it is."""

    id: int
    label: Annotated[str, Meta(max_length=200)] | None = None
    note: str | None = None
    text: str | None = None
    commits: bool | None = None
    move_to: str | None = None  # where its download goes


class DeleteStep(_Revision, tag="delete"):
    id: int


class MoveStep(_Revision, tag="move"):
    id: int
    by: Literal[-1, 1]


class AddSlot(_Revision, tag="open"):
    """Turns fixed words of the task into a slot."""

    words: str


class RemoveSlot(_Revision, tag="fix"):
    slot: str


class SetConditions(_Revision, tag="conditions"):
    """Corrects the filter of a loop over rows, or a condition."""

    text: str
    id: int | None = None


class SetDestination(_Revision, tag="download"):
    move_to: str  # empty to leave the file where it arrives
    id: int | None = None


class SetTableFile(_Revision, tag="table"):
    file: str  # empty for none
    key: str = ""


Revision = EditStep | DeleteStep | MoveStep | AddSlot | RemoveSlot | SetConditions | SetDestination | SetTableFile


def revise(library: Library, name: str, version: int, revision: Revision) -> None:
    saved = library.task(name)
    if saved.version != version:
        raise BadInput(f'"{name}" has changed since you looked at it. Look again, and then change it.')
    task = saved.task
    match revision:
        case EditStep():
            task, change = with_step(task, revision.id, partial(_edited, task, revision)), "a step changed"
            if revision.move_to is not None:
                task = job_edits.with_destination(task, revision.id, revision.move_to)
        case DeleteStep():
            task, change = (
                with_step(task, revision.id, lambda parts, at: parts[:at] + parts[at + 1 :]),
                "a step deleted",
            )
        case MoveStep():
            task, change = with_step(task, revision.id, partial(_moved, revision.by)), "a step moved"
        case AddSlot():
            task, change = _opened(task, revision.words), "a slot added"
        case RemoveSlot():
            task, change = _fixed(task, revision.slot), "a slot fixed"
        case SetConditions():
            task, change = job_edits.with_conditions(task, revision.id, revision.text), "a condition changed"
        case SetDestination():
            task, change = job_edits.with_destination(task, revision.id, revision.move_to), "a download's place changed"
        case SetTableFile():
            task, change = job_edits.with_table_file(task, revision.file, revision.key), "its table's file changed"
    if calls_of(task) and not isinstance(revision, SetTableFile):
        raise BadInput(f'"{name}" only calls other tasks. Change those: {", ".join(calls_of(task))}.')
    # Drop the slots that no step uses any more, or a request could give a value that the run ignores.
    for slot in _used(saved.task) - _used(task):
        task = _fixed(task, slot, in_use=False) if any(slot == other.name for other in task.slots) else task
    try:
        check(task)
    except ValueError as error:
        raise BadInput(
            "A step or a condition needs the value, which would not be read by then. Change that step first."
        ) from error
    if task != saved.task:
        library.save(task, change=change)


def _used(task: Task) -> set[str]:
    return (
        _steering(task)
        | tree.slots_compared(task.steps)
        | {name for step in tree.steps_in(task.steps, ways=True) for name in slots_of(step)}
    )


def _steering(task: Task) -> set[str]:
    return {loop.slot for loop in tree.records_in(task, Loop)} | {part.slot for part in tree.records_in(task, Maybe)}


Parts = tuple[Part, ...]


def with_step(task: Task, step: int, change: Callable[[Parts, int], Parts]) -> Task:
    """Applies `change` to the sequence that holds the step. `change` gets that sequence and the step's index."""

    def changed(parts: Parts) -> Parts:
        for at, part in enumerate(parts):
            if part.id == step:
                return change(parts, at)
        inner = (tree.with_branches(part, changed) if isinstance(part, Block) else part for part in parts)
        return tuple(part for part in inner if not isinstance(part, Loop | Maybe | Each) or part.steps)

    if not any(other.id == step for other in tree.steps_in(task.steps)):
        raise BadInput("The task has no such step. Look at it again.")
    if not (steps := changed(task.steps)):
        raise BadInput("That is the task's only step. To get rid of it, delete the task.")
    return replace(task, steps=steps)


def _moved(by: int, parts: Parts, at: int) -> Parts:
    if not 0 <= at + by < len(parts):
        raise BadInput("That step can go no further, as it stays in the part of the task that it belongs to.")
    order = list(parts)
    order[at], order[at + by] = order[at + by], order[at]
    return tuple(order)


def _edited(task: Task, request: EditStep, parts: Parts, at: int) -> Parts:
    step = parts[at]
    assert isinstance(step, BaseStep)
    fields: dict[str, Any] = {n: v for n in ("label", "note", "commits") if (v := getattr(request, n)) is not None}
    for text in filter(None, (request.label, request.note, request.text)):
        check_text(text, "The text")
    if request.text is not None and request.text != getattr(step, "text", None):
        if (
            not isinstance(step, Type)
            or step.secret
            or not request.text
            or set(request.text) & set("\t\n") - set(step.text)
        ):
            raise BadInput("Only typed text that is no secret can be corrected, and it needs to be one line.")
        known = tree.names_in(task) - {slot.name for slot in task.slots if slot.secret}
        pieces = template.parts(request.text)
        fields["text"] = "".join(
            str(piece) if isinstance(piece, Hole) and piece.name in known else template.escape(str(piece))
            for piece in pieces
        )
    changed = replace(step, **fields)
    if isinstance(step, Type) and "text" in fields:  # later steps may wait for the old text to show
        echo = partial(_corrected, template.fill(step.text, {}), fields["text"])
        return (*parts[:at], changed, *tree.rewritten(parts[at + 1 :], echo))
    return (*parts[:at], changed, *parts[at + 1 :])


def _corrected(old: str, new: str, record: Any) -> Any:
    if not isinstance(record, BaseStep):
        return record
    return replace(record, effect=tree.with_templates(record.effect, partial(with_slot, text=old, hole=new)))


def _opened(task: Task, words: str) -> Task:
    if words not in loose_words(task):
        raise BadInput(f'No step types or looks for "{words[:LONGEST_SLOT]}", so it cannot change.')
    before = template.wording_of(task.sentence).casefold().partition(words.casefold())
    hint = next((word for word in template.words_of(before[0])[::-1][:2] if len(word) > 3 and word.isalpha()), "")
    hole = Hole(tree.free_name(hint if before[1] and hint else "value", tree.names_in(task)))
    opened = partial(with_slot, text=words, hole=hole)

    def in_steps(record: Any) -> Any:
        """Puts the slot in where a text is exactly the words. "Save as" only contains "Save", so it is left alone."""
        if isinstance(record, Type | Locator) and template.fill(record.text, {}).casefold() == words.casefold():
            return replace(record, text=str(hole), **{"name": ""} if isinstance(record, Locator) else {})
        if isinstance(record, Locator) and record.scopes:  # a row's button may be named after its row
            return replace(record, name=opened(record.name))
        return (
            replace(record, effect=tree.with_templates(record.effect, opened))
            if isinstance(record, BaseStep)
            else record
        )

    changed = replace(tree.rewritten(task, in_steps), sentence=opened(task.sentence))
    changed = replace(changed, wordings=tree.with_templates(task.wordings, opened))
    said = all(occurrences(words, template.wording_of(wording.sentence)) for wording in tree.wordings_of(task))
    return replace(changed, slots=(*task.slots, Slot(hole.name, words, default=None if said else words)))


def _fixed(task: Task, name: str, in_use: bool = True) -> Task:
    slot = next((slot for slot in task.slots if slot.name == name), None)
    if not slot or (in_use and (slot.secret or name in _steering(task))):
        raise BadInput("A secret, a list or a value that decides about steps cannot be fixed. Teach the task afresh.")

    def put_in(text: str) -> str:
        pieces = (
            piece.filled({name: slot.example}) if isinstance(piece, Hole) and piece.name == name else piece
            for piece in template.parts(text)
        )
        return "".join(template.escape(piece) if isinstance(piece, str) else str(piece) for piece in pieces)

    changed = replace(tree.with_templates(task, put_in), sentence=put_in(task.sentence))
    wordings = tuple(wording for wording in changed.wordings if name not in wording.switches)
    return replace(changed, slots=tuple(other for other in task.slots if other is not slot), wordings=wordings)
