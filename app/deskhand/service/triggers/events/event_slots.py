"""Works out which of a task's slots an event fills, and checks that beforehand."""

from collections.abc import Mapping

from deskhand.service.library import output_binding
from deskhand.service.library.library import Library
from deskhand.service.library.slot_kinds import kind_of
from deskhand.service.triggers.events.event_phrases import TriggerEvent
from deskhand.task.errors import BadInput
from deskhand.task.model.tasks import Slot, Task
from deskhand.task.text.file_endings import SHEET_ENDINGS


def open_slots(task: Task, given: Mapping[str, str]) -> list[Slot]:
    return [slot for slot in task.slots if not slot.secret and slot.name not in given]


def file_slot(task: Task, given: Mapping[str, str]) -> str:
    """Returns the slot that an arriving file fills, or "" if the task has none or would lack other values."""
    slots = open_slots(task, given)
    if task.sheet:
        return ""
    files = [slot for slot in slots if kind_of(slot) == "file" or slot.example.startswith(("/", "~/"))]
    is_enough = len(files) == 1 and all(slot in files or slot.default is not None for slot in slots)
    return files[0].name if is_enough else ""


def outputs_used(library: Library, event: TriggerEvent, task: Task, given: Mapping[str, str]) -> dict[str, str]:
    """Returns the output of the awaited task that fills each slot."""
    source = library.task(event.task).task
    plain = {slot.name: given[slot.name] for slot in task.slots if slot.name in given and not slot.secret}
    return output_binding.bound(task, source, output_binding.single_outputs(source.steps), plain, must_use_one=False)


def with_stand_ins(
    library: Library, event: TriggerEvent | None, task: Task, given: Mapping[str, str]
) -> dict[str, str]:
    """Returns the values with the lesson's own in place of those that the event will bring."""
    if not event:
        return dict(given)
    filled = {slot.name for slot in open_slots(task, given)}
    if event.kind == "after":
        filled = set(outputs_used(library, event, task, given))
    elif event.kind == "mail" and not file_slot(task, given) and not set(event.endings) & set(SHEET_ENDINGS):
        filled = set()  # a mail is data, and fills no slot by what it says
    elif event.kind == "folder" and not file_slot(task, given):
        if not filled:
            raise BadInput(f'"{task.name}" has no slot left for a file to fill. Leave out a --set.')
        if event.endings and not set(event.endings) <= set(SHEET_ENDINGS):
            raise BadInput(
                f'"{task.name}" needs more than a file. Give the other values with --set, or use a spreadsheet.'
            )
    return dict(given) | {slot.name: slot.example for slot in task.slots if slot.name in filled}
