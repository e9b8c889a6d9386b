"""What is remembered about a task beside its versions. A change here makes no version, and ends no approval."""

import contextlib

import msgspec

from deskhand_memory.store import Store


class TaskNotes(msgspec.Struct, omit_defaults=True):
    columns: dict[str, str] = {}  # the heading of the spreadsheet column that was last matched to each slot
    no_records: list[str] = []  # the totals and footers that the user had left out of a spreadsheet, without digits
    has_unique_names: bool = False  # the user said so of a list that is too long to look through for namesakes
    restored: float = 0  # when a restore last took runs out of the task's history, or may have
    settled: list[str] = []  # the questions of the review that were answered with "leave it so"
    proposals: dict[str, str] = {}  # for an open question, the words of the value that a model has proposed


def notes_on(store: Store, task: str) -> TaskNotes:
    with contextlib.suppress(msgspec.DecodeError):
        return msgspec.json.decode(store.notes(task) or "{}", type=TaskNotes)
    return TaskNotes()


def keep_notes(store: Store, task: str, notes: TaskNotes) -> None:
    store.set_notes(task, msgspec.json.encode(notes).decode())
