"""Finds the rows of a spreadsheet that the task has run before, from this file or in any other way."""

import contextlib
import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import inf

from deskhand.service.batches.batch_rows import BatchNotes, RowJob, notes_of
from deskhand.service.batches.slot_forms import SlotForms
from deskhand.service.library.library import Library, SavedRun
from deskhand.task import step_risk
from deskhand.task.errors import BadInput
from deskhand.task.model.tasks import Task
from deskhand.task.run import UNDER_WAY, Run
from deskhand.task.text import dates
from deskhand_memory.store import BatchRow


@dataclass(frozen=True)
class EarlierRows:
    batch: BatchRow | None  # the last batch of this file, if the file is still that batch's
    runs: dict[str, SavedRun]  # by the key of each row that has run
    gone: list[Run]  # rows that an unfinished batch has run, and that the file no longer has

    @property
    def done(self) -> set[str]:
        """The keys of the rows that are done, or may have gone through."""
        return {key for key, saved in self.runs.items() if saved.run.has_acted}

    def apply_to(self, jobs: list[RowJob], given: Mapping[str, str]) -> None:
        for job in (job for job in jobs if job.key in self.runs):
            job.run, job.number = self.runs[job.key].run, self.runs[job.key].id
            if job.run.status in UNDER_WAY:
                raise BadInput("That file is still being run. Wait for its end, or stop it.")
            if job.is_settled:
                if any(
                    job.run.values.get(name, "").casefold() != job.values[name].casefold()
                    for name in set(given) & set(job.values)
                ):
                    raise BadInput(
                        f"Row {job.row.number} ran with another --set. Give the same, or leave out --resume."
                    )
                job.values = job.run.values


def earlier_rows(library: Library, task: Task, file: str, jobs: list[RowJob], resumes: bool) -> EarlierRows:
    """Unless the file's last batch is being resumed, a row counts as run only if all its values are the same."""
    batch = library.store.last_batch(task.name, file) if resumes else None
    rows = library.store.batch_runs(batch.id) if batch else {}
    notes = notes_of(batch) if batch else BatchNotes(is_finished=True)
    # The user wanted what came before such a batch to be done again.
    since = min((row.id for row in rows.values()), default=inf) if notes.repeats and not notes.is_finished else 0
    runs = {job.key: library.saved_run(rows.pop(job.key)) for job in jobs if job.key in rows}
    gone = [] if notes.is_finished else [saved.run for saved in map(library.saved_run, rows.values())]
    if notes.is_finished and not runs:  # it is a new sheet with an old file's name
        batch = None
    if step_risk.task_changes_data(task):
        others = [job for job in jobs if not (job.key in runs and runs[job.key].run.has_acted)]
        runs |= _with_the_same_values(library, task, others, {saved.id for saved in runs.values()}, since)
    elsewhere = {saved.id for saved in runs.values()}
    gone = [run for run, row in zip(gone, rows.values(), strict=False) if run.has_acted and row.id not in elsewhere]
    return EarlierRows(batch, runs, gone)


def _with_the_same_values(
    library: Library, task: Task, jobs: list[RowJob], taken: set[int], since: float
) -> dict[str, SavedRun]:
    """Each run stands for one row, so a sheet may have a row more often than it was done."""
    forms, waiting = SlotForms(task), defaultdict[tuple[str, ...], list[RowJob]](list)
    slots = [slot for slot in task.slots if not slot.secret and not (task.sheet and slot.name == task.sheet.file)]

    def meaning(values: Mapping[str, str], day: str) -> tuple[str, ...]:
        return tuple(forms.meaning(slot.name, values.get(slot.name, slot.default or ""), day) for slot in slots)

    @cache
    def present_names(version: int) -> dict[str, str]:
        """A slot may have been renamed since that version."""
        then = [slot.name for slot in library.task(task.name, version).task.slots]
        now = [slot.name for slot in task.slots]
        return dict(zip((one for one in then if one not in now), (one for one in now if one not in then), strict=False))

    for job in reversed(jobs):
        waiting[meaning(job.values, str(dates.today()))].append(job)
    found = {}
    for number, version, started, stored in library.store.values_of_runs(task.name) if jobs else ():
        values = json.loads(stored)
        if not set(values) <= {slot.name for slot in task.slots}:
            with contextlib.suppress(BadInput):  # that version may have been deleted with a secret
                values = {present_names(version).get(name, name): value for name, value in values.items()}
        alike = waiting.get(meaning(values, started[: len("2026-03-04")]))
        if alike and number not in taken and number >= since:
            if (saved := library.run(number)).run.has_acted and not saved.run.sheet:
                found[alike.pop().key] = saved
    return found
