"""Turns a spreadsheet's rows into runs, and matches each with its run from an earlier attempt."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from deskhand.service.library import slot_values
from deskhand.service.library.library import Library
from deskhand.service.spreadsheets.rows import Headings, Row, rows_in
from deskhand.service.task_notes import notes_on
from deskhand.task.errors import BadInput
from deskhand.task.model import Task
from deskhand.task.plan import Plan, plan
from deskhand.task.run import UNDER_WAY, Run

UNKNOWN = "outcome unknown"
Totals = Literal["run", "skip"]


@dataclass(frozen=True)
class BatchRequest:
    task: str
    file: Path
    given: Mapping[str, str] = field(default_factory=dict)  # values that apply to every row
    sheet: str | None = None
    results: Path | None = None
    resume: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)  # the heading of a slot's column, or "" for none
    most: int | None = None  # how many rows to do at most
    skip_stuck: bool = False  # when resuming, leave out the rows that got stuck
    encoding: str = ""  # of a text file; by default it is detected
    totals: Totals | None = None  # what to do with rows that look like totals; by default the user is asked


@dataclass
class RowJob:
    row: Row
    key: str  # identifies the row by its contents, so it survives reordering
    task: Task
    values: dict[str, str]
    facts: dict[str, str]
    run: Run | None = None
    number: int = 0  # the run's number

    @cached_property
    def plan(self) -> Plan:
        return plan(self.task, self.values)

    @property
    def status(self) -> str:
        if self.run is None:
            return "not run"
        unsure = self.run.status != "done" and any(step.sent and step.final for step in self.run.steps)
        return (
            (UNKNOWN if self.run.status == "unknown" and self.run.workflow else "check") if unsure else self.run.status
        )

    @property
    def left_entries(self) -> bool:
        """Whether the run left a half-filled form behind, which would be saved with the next row."""
        return self.status != "done" and any(step.sent and step.enters for step in (self.run.steps if self.run else ()))

    @property
    def is_settled(self) -> bool:
        return self.status in ("done", "check", UNKNOWN)


def headings_for(library: Library, task: Task, columns: Mapping[str, str]) -> Headings:
    """A column that is named now counts alone. Otherwise last time's counts, and then the slot's own name."""
    if unknown := set(columns) - {slot.name for slot in task.slots}:
        raise BadInput(f'"{task.name}" has no slot "{min(unknown)}". It has: {", ".join(s.name for s in task.slots)}.')
    earlier = notes_on(library.store, task.name).columns
    return {slot: [heading, slot] for slot, heading in earlier.items()} | {slot: [one] for slot, one in columns.items()}


def jobs_for(
    library: Library, task: Task, request: BatchRequest, ask_yes: Callable[[str], bool] | None = None
) -> tuple[list[RowJob], list[str]]:
    """Returns a job for each row, and notes for the user. Raises BadInput for the first row that could not be run."""

    def is_record(rows: str) -> bool:
        if request.totals or not ask_yes:
            return request.totals == "run"
        return ask_yes(f"I take {rows} for a total, and would leave it out. Shall I run it like the others?")

    facts, open_slots = library.facts(), [slot for slot in task.slots if slot.name not in request.given]
    slot_values.completed(task, {slot.name: slot.example for slot in open_slots} | dict(request.given), facts)
    if not open_slots:
        raise BadInput(f'"{task.name}" has no slot left for the file to fill. Leave out --each, or a --set.')
    needed = [slot.name for slot in open_slots if not slot.secret and slot.default is None]
    optional = [slot.name for slot in open_slots if slot.name not in needed]
    headings = headings_for(library, task, request.columns)
    rows, notes = rows_in(request.file, needed, optional, request.sheet, headings, request.encoding, is_record)
    secrets = {slot.name for slot in open_slots if slot.secret and any(slot.name in row.values for row in rows)}
    jobs, times, checker = list[RowJob](), Counter[str](), slot_values.ValueChecker(task)
    has_lists = any(slot.shape == "list" for slot in task.slots)
    for row in rows:
        given = {slot.name: "" for slot in open_slots if slot.shape == "list"} | dict(request.given) | row.values
        try:
            if empty := [slot.name for slot in checker.missing(given)] + sorted(secrets - set(given)):
                raise BadInput(f"It has no {' or '.join(empty)}. Fill that in, or delete the row.")
            filled, subjects = checker.completed(given, facts, literal=frozenset(row.values))
            if not jobs or has_lists:  # only a list can make a later row's plan too long
                plan(task, filled)
        except BadInput as error:
            raise BadInput(f"Row {row.number} of {request.file}: {error} Nothing was run.") from error
        cells = sorted((name, value) for name, value in row.values.items() if name not in secrets)
        times[digest := hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:32]] += 1
        jobs.append(RowJob(row, f"{digest}/{times[digest]}", task, filled, subjects))
    return jobs, notes


def recall(jobs: list[RowJob], earlier: dict[str, Run], given: Mapping[str, str]) -> None:
    for job in jobs:
        job.run = earlier.pop(job.key, None)
    if any(run.status in UNDER_WAY for run in (*earlier.values(), *(job.run for job in jobs if job.run))):
        raise BadInput("That file is still being run. Wait for its end, or stop it.")
    for job in jobs:
        if (
            job.run
            and job.is_settled
            and any(job.run.values.get(name) != job.values[name] for name in set(given) & set(job.values))
        ):
            raise BadInput(f"Row {job.row.number} ran with another --set. Give the same, or leave out --resume.")
        job.values = job.run.values if job.run and job.is_settled else job.values
    gone = [run for run in earlier.values() if any(step.sent and step.final for step in run.steps)]
    if gone and any(job.run is None for job in jobs):
        raise BadInput(
            f"The row with {', '.join(gone[0].values.values())} has run, and has since been changed or removed, so I "
            "might repeat it. Put it back, or keep only the rows still to do and leave out --resume."
        )
