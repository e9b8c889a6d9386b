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

from deskhand.papers.sheets.records import DoubtKind
from deskhand.papers.sheets.rows import Row
from deskhand.service.batches.sheet_columns import SheetColumns, headings_for
from deskhand.service.batches.sheet_questions import SheetQuestions, Verdict
from deskhand.service.batches.slot_forms import SlotForms
from deskhand.service.library import slot_values
from deskhand.service.library.library import Library
from deskhand.task.condition_wording import describe_conditions
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.model.tasks import Slot, Task
from deskhand.task.plan import Plan, plan
from deskhand.task.run import Run
from deskhand.task.text.notation import telling
from deskhand.values.comparing import all_hold, fits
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
    goes_on: bool = False  # if the file has new rows since its last batch, do just those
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
    file: str = ""  # the name of its file, if it stands for one of a folder and not for a row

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


def columns_for(library: Library, task: Task, file: Path, reading: SheetReading) -> SheetColumns:
    headings = headings_for(library, task, reading.columns)
    return SheetColumns(file, _open_slots(task, reading), headings, reading.sheet, reading.encoding)


def _open_slots(task: Task, reading: SheetReading) -> list[Slot]:
    return [
        slot
        for slot in task.slots
        if slot.name not in reading.given and not (task.sheet and slot.name == task.sheet.file)
    ]


def _is_wanted(task: Task, row: Row, peers: Mapping[str, list[str]], given: Mapping[str, str]) -> bool:
    values = {**dict.fromkeys(peers, ""), **given, **row.values}
    try:
        return all_hold(
            task.sheet.conditions if task.sheet else (),
            lambda one: fits(one, values[one.reading], values, peers.get(one.reading, ())),
        )
    except Stuck as error:
        raise BadInput(f"Row {row.number}: {error} Nothing was run.") from error


def jobs_for(
    library: Library, task: Task, file: Path, reading: SheetReading, questions: SheetQuestions
) -> tuple[list[RowJob], list[str]]:
    """Returns a job for each row, and notes for the user. Raises BadInput for the first row that could not be run."""
    facts, open_slots = library.facts(), _open_slots(task, reading)
    slot_values.completed(task, {slot.name: slot.example for slot in open_slots} | reading.given, facts)
    if not open_slots:
        raise BadInput(f'"{task.name}" has no slot left for the file to fill. Leave out --each, or a --set.')
    rows, notes = columns_for(library, task, file, reading).rows(questions)
    if task.sheet and task.sheet.conditions:
        peers = {slot.name: telling([row.values.get(slot.name, "") for row in rows]) for slot in open_slots}
        rows = [row for row in rows if _is_wanted(task, row, peers, reading.given)]
        notes.append(f"I took only the rows where {describe_conditions(task.sheet.conditions, {})}.")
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
            filled |= {task.sheet.file: str(file)} if task.sheet else {}
            if not jobs or has_lists:  # only a list can make a later row's plan too long
                plan(task, filled)
        except BadInput as error:
            raise BadInput(f"Row {row.number} of {file}: {error} Nothing was run.") from error
        cells = sorted((name, value) for name, value in own.items() if name not in secrets)
        times[digest := hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:32]] += 1
        jobs.append(RowJob(Row(row.number, own), f"{digest}/{times[digest]}", task, filled, subjects))
    return jobs, notes
