"""The one list of what needs the user. An item stays on it until someone deals with it, or dismisses it."""

import contextlib
from pathlib import PurePath

from deskhand.service import replies
from deskhand.service.editing.review_questions import open_questions
from deskhand.service.library.library import Library
from deskhand.service.process_marks import process_mark
from deskhand.service.recovery.ways_on import ways_on
from deskhand.task.errors import BadInput
from deskhand.task.reply_models import Need
from deskhand.task.text import template
from deskhand_memory.need_rows import NeedRow

MOST_LISTED, MOST_LOOKED_AT = 50, 1000


def needs_of(library: Library) -> list[Need]:
    """The newest comes first."""
    found: list[Need] = []
    rows = library.needs.latest(MOST_LOOKED_AT)
    batches = {row.batch for row in rows}
    for row in rows:
        with contextlib.suppress(BadInput):  # its task may be damaged
            if row.run:
                need = _of_a_run(library, row, row.run, batches)
            else:
                need = _of_a_batch(library, row, row.batch) if row.batch else _of_a_lesson(library, row)
            found += [need] if need else []
        if len(found) == MOST_LISTED:
            break
    return found


def _need(row: NeedRow, title: str) -> Need:
    return {
        "need": row.id,
        "kind": "lesson",
        "task": row.task,
        "created": row.created,
        "title": title,
        "message": row.message,
        "ways": [],
    }


def _of_a_run(library: Library, row: NeedRow, number: int, batches: set[int | None]) -> Need | None:
    run, ways = (saved := library.run(number)).run, ways_on(library, saved)
    if not ways and (batch := library.store.batch_with(number)) and (batch.id in batches or not run.has_acted):
        return None  # its batch tells of it
    task = library.task(run.task).task
    files = {slot.name: PurePath(run.values.get(slot.name, "")).name for slot in task.slots if slot.shape == "file"}
    values = {slot.name: "…" for slot in task.slots} | run.values | files
    need = _need(row, run.request or template.fill(task.sentence, values))
    need["kind"] = "approval" if run.code == "needs_approval" else "help" if ways else "check"
    return need | {"message": run.reason, "ways": ways, "run": replies.run_summary(saved)}


def _of_a_batch(library: Library, row: NeedRow, number: int) -> Need | None:
    is_under_way = row.owner and row.owner == process_mark(int(row.owner.partition("@")[0]))
    if is_under_way or not (batch := library.store.batch(number)):
        return None
    need = _need(row, f"{row.task}: {PurePath(batch.file).name}")
    return need | {"kind": "batch", "batch": number, "ways": ["rest"]}


def _of_a_lesson(library: Library, row: NeedRow) -> Need | None:
    """A question goes once it is answered, in whatever place."""
    need = _need(row, row.task)
    need["questions"] = open_questions(library.task(row.task).task)
    return need if need["questions"] or row.message else None
