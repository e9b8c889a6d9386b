"""Applies the changes that a user makes to a task's steps and slots in the review. Each makes a new version."""

from functools import partial
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from deskhand.language.spans import occurrences
from deskhand.service.editing import job_edits, paper_edits, source_edits, target_edits, task_edits, value_edits
from deskhand.service.editing.slot_removal import with_fixed, without_unused_slots
from deskhand.service.editing.step_places import Parts, step_in, with_step
from deskhand.service.library.library import ChangedMeanwhile, Library
from deskhand.service.library.linking import calls_of
from deskhand.service.library.loose_words import LONGEST_SLOT, loose_words
from deskhand.service.library.text_limits import check_text
from deskhand.service.task_notes import keep_notes, notes_on
from deskhand.service.triggers import schedules
from deskhand.task import tree
from deskhand.task.display.geometry import Point
from deskhand.task.errors import BadInput
from deskhand.task.model.locators import FieldLocator, IconLocator, Worded, with_text
from deskhand.task.model.step_parts import value_in
from deskhand.task.model.steps import BaseStep, Tick, Typing
from deskhand.task.model.tasks import Slot, Task
from deskhand.task.text import template
from deskhand.task.text.template import ANY_TEXT, Hole
from deskhand.task.validation import check
from deskhand.teaching.slots.scrubbing import with_slot

MOST_SETTLED = 100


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
    """Deletes a step."""

    id: int


class MoveStep(_Revision, tag="move"):
    """Moves a step by 1 or -1."""

    id: int
    by: Literal[-1, 1]


class AddSlot(_Revision, tag="open"):
    """Turns fixed words into a slot."""

    words: str


class RemoveSlot(_Revision, tag="fix"):
    """Turns a slot into fixed text."""

    slot: str


class SetConditions(_Revision, tag="conditions"):
    """Corrects a filter or a condition."""

    text: str
    id: int | None = None


class SetDestination(_Revision, tag="download"):
    """Says where a download goes."""

    move_to: str  # empty to leave the file where it arrives
    id: int | None = None


class SetTableFile(_Revision, tag="table"):
    """Says which file gets each run's table."""

    file: str  # empty for none
    key: str = ""


class MovePaper(_Revision, tag="paper"):
    """Says where a finished file goes."""

    move_to: str  # empty to leave the file where it is


class SetResultColumns(_Revision, tag="results"):
    """Writes results back: a template for each heading, empty for the status, null to end it."""

    columns: dict[str, str | None]


class RenameValue(_Revision, tag="name"):
    """Renames a value."""

    value: str
    name: str


class SetSentence(_Revision, tag="sentence"):
    """Rewords the sentence."""

    text: str


class SetSource(_Revision, tag="source"):
    """Makes a step's text `fixed`, `asked`, the day's `date`, or a `value` that `words` work out."""

    id: int
    source: source_edits.TextSource
    words: str = ""


class SetTarget(_Revision, tag="target"):
    """Picks another target on the step's taught screen."""

    id: int
    point: Point


class UseFirstRow(_Revision, tag="first row"):
    """Has a step always take the first row."""

    id: int


class SetSuccess(_Revision, tag="success"):
    """Says which words show success: empty for any change, null for none."""

    id: int
    words: str | None


class Restore(_Revision, tag="version"):
    """Goes back to a version."""

    version: int


class Undo(_Revision, tag="undo"):
    """Takes back the last change."""


class SetDefaults(_Revision, tag="defaults"):
    """Gives slots defaults."""

    defaults: dict[str, str]


class IgnoreWords(_Revision, tag="ignore words"):
    """Lets a task run although words of its sentence have no step."""


class Settle(_Revision, tag="settle"):
    """Dismisses a question."""

    question: Annotated[str, Meta(max_length=100)]


_OfSteps = EditStep | DeleteStep | MoveStep | SetSource | SetTarget | UseFirstRow | SetSuccess | SetDestination
_OfSlots = AddSlot | RemoveSlot | RenameValue | SetDefaults
_OfFiles = SetTableFile | MovePaper | SetResultColumns
Revision = _OfSteps | _OfSlots | _OfFiles | SetSentence | SetConditions | Restore | Undo | Settle | IgnoreWords


def revise(library: Library, name: str, version: int | None, revision: Revision) -> None:
    if version is not None and (newest := library.store.task(name)) and newest.version != version:
        raise ChangedMeanwhile(name)
    if isinstance(revision, Undo):
        before = [saved.task for saved in library.tasks()[0] if saved.task.name == name]  # it may be damaged
        library.undo(name)
        for old in before:
            follow_new_names(library, old, library.task(name).task)
        return
    saved = library.task(name)
    task = saved.task
    match revision:
        case SetDefaults():
            task_edits.set_defaults(library, name, revision.defaults)
            return
        case Settle():
            notes = notes_on(library.store, name)
            notes.settled = [*notes.settled[-MOST_SETTLED:], revision.question]
            keep_notes(library.store, name, notes)
            return
        case Restore():
            if revision.version not in [number for number, *_ in library.store.history(name)]:
                raise BadInput(f'"{name}" has no version {revision.version}.')
            earlier = library.checked(library.task(name, revision.version).task)
            library.save(earlier, change=f"back to version {revision.version}", base=task)
            follow_new_names(library, task, earlier)
            return
        case RenameValue():
            if callers := library.callers_of(name):
                raise BadInput(f'"{callers[0].name}" calls this task, and goes by its names. Delete that one first.')
            task, change = value_edits.with_name(task, revision.value, revision.name), "a value renamed"
        case SetSentence():
            task, change = value_edits.with_sentence(task, revision.text), "the sentence changed"
        case IgnoreWords():
            task, change = replace(task, doubt=""), "a question answered"
        case SetSource():
            task, change = _with_source(task, revision), "a typed text changed"
        case SetTarget():
            task, change = target_edits.with_target(library, task, revision.id, revision.point), "a target changed"
            task = task if library.callers_of(name) else value_edits.named_after_target(task, saved.task, revision.id)
        case UseFirstRow():
            task, change = target_edits.for_the_first_row(library, task, revision.id), "always the first row"
        case SetSuccess():
            task, change = target_edits.with_success(task, revision.id, revision.words), "a check changed"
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
            task, change = _opened(task, revision.words), "a value made changeable"
        case RemoveSlot():
            task, change = with_fixed(task, revision.slot), "a value made fixed"
        case SetConditions():
            task, change = job_edits.with_conditions(task, revision.id, revision.text), "a condition changed"
        case SetDestination():
            task, change = job_edits.with_destination(task, revision.id, revision.move_to), "a download's place changed"
        case MovePaper():
            task, change = paper_edits.with_move(task, revision.move_to), "its file's place changed"
        case SetResultColumns():
            task, change = paper_edits.with_result_columns(task, revision.columns), "its result columns changed"
        case SetTableFile():
            task, change = job_edits.with_table_file(task, revision.file, revision.key), "its table's file changed"
    if calls_of(task) and not isinstance(revision, SetTableFile | SetResultColumns | SetSentence):
        raise BadInput(f'"{name}" only calls other tasks. Change those: {", ".join(calls_of(task))}.')
    task = without_unused_slots(task, saved.task)
    try:
        check(task)
    except ValueError as error:
        raise BadInput(
            "A step or a condition needs the value, which would not be read by then. Change that step first."
        ) from error
    if task != saved.task:
        library.save(task, change=change, base=saved.task)
        follow_new_names(library, saved.task, task)


def follow_new_names(library: Library, old: Task, new: Task) -> None:
    """Carries the values of schedules and the matched columns over to the slots that have only changed their name."""
    pairs = zip(old.slots, new.slots, strict=True) if len(old.slots) == len(new.slots) else ()
    if names := {was.name: now.name for was, now in pairs if was != now and replace(was, name=now.name) == now}:
        schedules.rename_values(library, new.name, names)
        notes = notes_on(library.store, new.name)
        notes.columns = {names.get(slot, slot): heading for slot, heading in notes.columns.items()}
        keep_notes(library.store, new.name, notes)


def _with_source(task: Task, request: SetSource) -> Task:
    old = step_in(task, request.id)
    task, new = source_edits.with_source(task, old, request.source, request.words)
    if isinstance(old, Tick):
        return with_step(task, old.id, lambda parts, at: (*parts[:at], new, *parts[at + 1 :]))
    echo = partial(_corrected, value_in(old), value_in(new))  # later steps may wait for the old text to show
    return with_step(task, old.id, lambda parts, at: (*parts[:at], new, *tree.rewritten(parts[at + 1 :], echo)))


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
            not isinstance(step, Typing)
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
        fields |= {"doubt": "", "derived": tuple(one for one in step.derived if f"{{{one.name}" in fields["text"])}
    changed = replace(step, **fields)
    if isinstance(step, Typing) and "text" in fields:  # later steps may wait for the old text to show
        echo = partial(_corrected, step.text, fields["text"])
        return (*parts[:at], changed, *tree.rewritten(parts[at + 1 :], echo))
    return (*parts[:at], changed, *parts[at + 1 :])


def _corrected(old: str, new: str, record: Any) -> Any:
    if not isinstance(record, BaseStep):
        return record

    def changed(text: str) -> str:
        if not template.holes_in(old):
            return with_slot(text, template.fill(old, {}), new)
        pieces = text.split(old)
        for hole in (str(one) for one in template.holes_in(old) if str(one) not in new):  # a part was quoted
            pieces = [piece.replace(hole, str(Hole(ANY_TEXT))) for piece in pieces]
        return new.join(pieces)

    return replace(record, effect=tree.with_templates(record.effect, changed))


def _opened(task: Task, words: str) -> Task:
    if words not in loose_words(task):
        raise BadInput(f'No step types or looks for "{words[:LONGEST_SLOT]}", so it cannot change.')
    before = template.wording_of(task.sentence).casefold().partition(words.casefold())
    hint = next((word for word in template.words_of(before[0])[::-1][:2] if len(word) > 3 and word.isalpha()), "")
    hole = Hole(tree.free_name(hint if before[1] and hint else "value", tree.names_in(task)))
    opened = partial(with_slot, text=words, hole=hole)

    def in_steps(record: Any) -> Any:
        """Puts the slot in where a text is exactly the words. "Save as" only contains "Save", so it is left alone."""
        if isinstance(record, Typing | Worded) and template.fill(record.text, {}).casefold() == words.casefold():
            return replace(record, text=str(hole)) if isinstance(record, Typing) else with_text(record, str(hole))
        if (
            isinstance(record, IconLocator | FieldLocator) and record.scopes
        ):  # a row's button may be named after its row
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
