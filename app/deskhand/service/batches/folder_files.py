"""Turns the files of a folder into runs. A file is known by what is in it, so no copy of it is done twice."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from deskhand.papers.document import LARGEST_FILE
from deskhand.papers.sheets.rows import Row
from deskhand.service.batches.batch_rows import RowJob
from deskhand.service.library import slot_values
from deskhand.service.library.library import Library, SavedRun
from deskhand.task.errors import BadInput
from deskhand.task.model.tasks import Task

PREFIX = "file "


def key_of(file: Path) -> str:
    """A file that cannot be used is known by its name. Its run then says what is wrong with it."""
    try:
        if 0 < file.stat().st_size <= LARGEST_FILE:
            with file.open("rb") as opened:
                return PREFIX + hashlib.file_digest(opened, "sha256").hexdigest()[:32]
    except OSError:
        pass
    return f"{PREFIX}{file.name!a}"


def jobs_for(
    library: Library, task: Task, files: Sequence[Path], given: Mapping[str, str]
) -> tuple[list[RowJob], list[str]]:
    """Returns a job for each file, and notes for the user."""
    slots = {slot.name for slot in task.slots}
    if not (slot := next((one.file for one in task.papers if one.file in slots and one.file not in given), "")):
        raise BadInput(
            f'"{task.name}" takes no values from a file, so it cannot go through a folder. Name a spreadsheet.'
        )
    values, facts = slot_values.completed(task, {**given, slot: "file"}, library.facts())
    jobs, notes = dict[str, RowJob](), []
    for number, file in enumerate(files, 1):
        if (key := key_of(file)) in jobs:
            notes.append(f"I left out {file.name}, which is a copy of {jobs[key].file}.")
        else:
            own = {slot: str(file)}
            jobs[key] = RowJob(Row(number, own), key, task, values | own, facts, file=file.name)
    return list(jobs.values()), notes


def earlier_runs(library: Library, task: Task) -> dict[str, SavedRun]:
    """Returns the run of each file that may have entered it, or else its latest one."""
    found: dict[str, SavedRun] = {}
    for key, row in library.store.runs_of_rows(task.name, PREFIX):
        if key not in found or not found[key].run.has_acted:
            found[key] = library.saved_run(row)
    return found
