"""Turns a spreadsheet's rows into runs."""

import contextlib
import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec

from deskhand.service.batches.sheet_questions import SheetQuestions, Verdict
from deskhand.service.batches.slot_forms import SlotForms
from deskhand.service.library import slot_values
from deskhand.service.library.library import Library
from deskhand.service.spreadsheets.records import DoubtKind
from deskhand.service.spreadsheets.rows import Headings, Row, rows_in
from deskhand.service.task_notes import notes_on
from deskhand.task.errors import BadInput
from deskhand.task.model.tasks import Task
from deskhand.task.plan import Plan, plan
from deskhand.task.run import Run
from deskhand_memory.store import BatchRow

UNKNOWN = "outcome unknown"


class SheetReading(msgspec.Struct, frozen=True, omit_defaults=True):
    """How a file becomes the values of runs."""

    given: dict[str, str] = {}  # values that apply to every row
    sheet: str | None = None
    columns: dict[str, str] = {}  # the heading of a slot's column, or "" for none
    encoding: str = ""  # of a text file; by default it is detected
    verdicts: dict[DoubtKind, Verdict] = {}  # on the rows that may be no records; by default the user is asked


@dataclass(frozen=True)
class BatchRequest:
    task: str
    file: Path
    reading: SheetReading = field(default_factory=SheetReading)
    results: Path | None = None
    has_arrived: bool = False  # in a watched folder
    resume: bool = False  # leave out the rows that have run before
    again: bool = False  # run those too
    most: int | None = None  # how many rows to do at most
    skip_stuck: bool = False  # when resuming, leave out the rows that got stuck


class BatchNotes(msgspec.Struct, omit_defaults=True):
    """What is stored with a batch, so that it can go on."""

    reading: SheetReading | None = None  # without secrets; a batch from before database format 8 has none
    is_partial: bool = False  # only some rows were asked for
    repeats: bool = False  # the user wanted rows done again, so only this batch's own runs count
    is_finished: bool = False  # no row was left to do


def notes_of(batch: BatchRow) -> BatchNotes:
    with contextlib.suppress(msgspec.DecodeError):
        return msgspec.json.decode(batch.body, type=BatchNotes)
    return BatchNotes()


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
        unsure = self.run.status != "done" and self.run.has_acted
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
    library: Library, task: Task, file: Path, reading: SheetReading, questions: SheetQuestions
) -> tuple[list[RowJob], list[str]]:
    """Returns a job for each row, and notes for the user. Raises BadInput for the first row that could not be run."""
    facts, open_slots = library.facts(), [slot for slot in task.slots if slot.name not in reading.given]
    slot_values.completed(task, {slot.name: slot.example for slot in open_slots} | reading.given, facts)
    if not open_slots:
        raise BadInput(f'"{task.name}" has no slot left for the file to fill. Leave out --each, or a --set.')
    needed = [slot.name for slot in open_slots if not slot.secret and slot.default is None]
    optional = [slot.name for slot in open_slots if slot.name not in needed]
    headings = headings_for(library, task, reading.columns)
    rows, notes = rows_in(file, needed, optional, questions, reading.sheet, headings, reading.encoding)
    secrets = {slot.name for slot in open_slots if slot.secret and any(slot.name in row.values for row in rows)}
    jobs, times, checker = list[RowJob](), Counter[str](), slot_values.ValueChecker(task)
    has_lists = any(slot.shape == "list" for slot in task.slots)
    forms, names = SlotForms(task), [slot.name for slot in open_slots]
    writers = {name: forms.writer(name, [row.values[name] for row in rows if name in row.values]) for name in names}
    for row in rows:
        try:
            own = {name: writers[name](cell) for name, cell in row.values.items()}
            given = {slot.name: "" for slot in open_slots if slot.shape == "list"} | reading.given | own
            if empty := [slot.name for slot in checker.missing(given)] + sorted(secrets - set(given)):
                raise BadInput(f"It has no {' or '.join(empty)}. Fill that in, or delete the row.")
            filled, subjects = checker.completed(given, facts, literal=frozenset(row.values))
            if not jobs or has_lists:  # only a list can make a later row's plan too long
                plan(task, filled)
        except BadInput as error:
            raise BadInput(f"Row {row.number} of {file}: {error} Nothing was run.") from error
        cells = sorted((name, value) for name, value in own.items() if name not in secrets)
        times[digest := hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:32]] += 1
        jobs.append(RowJob(Row(row.number, own), f"{digest}/{times[digest]}", task, filled, subjects))
    return jobs, notes
