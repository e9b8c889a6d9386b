"""Runs a task once for each row of a spreadsheet."""

import dataclasses
import hashlib
import json
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from deskhand.desktop.protocol import Desktop
from deskhand.service import running, values
from deskhand.service.library import Library, SavedTask
from deskhand.service.order import Order
from deskhand.service.sheets import results
from deskhand.service.sheets.rows import Row, rows_in
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.model import Task
from deskhand.task.plan import Plan, plan
from deskhand.task.run import UNDER_WAY, Event, Run

MOST_STUCK_IN_A_ROW = 3
# The sheet is written anew each time, so a long one is written less often.
WRITING_SHARE = 0.05


@dataclass(frozen=True)
class Request:
    task: str
    file: Path
    given: Mapping[str, str] = field(default_factory=dict)  # for all rows
    sheet: str | None = None
    results: Path | None = None
    resume: bool = False


@dataclass
class _Job:
    row: Row
    key: str  # the same wherever the row is moved to
    plan: Plan
    values: dict[str, str]
    facts: dict[str, str]
    run: Run | None = None

    @property
    def status(self) -> str:
        if self.run is None:
            return "not run"
        unsure = self.run.status != "done" and any(step.sent and step.final for step in self.run.steps)
        return "check" if unsure else self.run.status

    @property
    def left_entries(self) -> bool:
        """Whether its half-filled form would be saved with the next row."""
        return self.status != "done" and any(step.sent and step.enters for step in (self.run.steps if self.run else ()))

    @property
    def is_settled(self) -> bool:
        return self.status in ("done", "check")


@dataclass(frozen=True)
class Summary:
    run: Run
    rows: Counter[str]
    results: Path | None = None


def run_each(library: Library, request: Request, order: Order) -> Summary:
    started, saved = time.monotonic(), library.task(request.task)
    jobs, source = _jobs(library, saved.task, request), str(request.file.resolve())
    batch = library.store.last_batch(request.task, source) if request.resume else None
    if request.resume and not batch:
        raise BadInput(
            f"I have not run {request.file} with this task, so there is nothing to resume. Leave out --resume."
        )
    earlier = library.store.batch_runs(batch.id) if batch else {}
    _recall(jobs, {key: library.saved_run(row).run for key, row in earlier.items()}, request.given)
    if batch and (not request.results or str(request.results.absolute()) == batch.results):
        sheet = Path(batch.results)
    else:
        sheet = results.place_for(request.file.absolute(), request.results)
    due, total = [job for job in jobs if not job.is_settled], Run(request.task, {})
    if order.dry_run:
        for job in due:
            order.watcher(_event(job) | {"status": "planned"})
        total.status, total.message = "planned", f"{len(due)} of {len(jobs)} rows would run. Nothing was done."
        return Summary(total, Counter(planned=len(due)))
    began = False
    running.prepare(library, saved.task)
    plans = [job.plan for job in due]
    secrets = running.secrets_for(library, plans, {**request.given, **jobs[0].row.values}, order) if due else {}
    with running.ended_by_errors(total):
        if due:
            saved, order = running.approved(library, saved, plans, order), _approved_once(due, order)
        with order.desk.occupied(order.watcher, order.stop) as desktop:
            if batch and library.store.batch_runs(batch.id) != earlier:
                raise BadInput("That file was run again while I waited. Give the command once more.")
            _write(sheet, saved.task, jobs, first=True)
            batch, began = batch or library.store.begin_batch(request.task, source, str(sheet.absolute())), True
            try:
                _work(library, saved, (batch.id, sheet), jobs, secrets, desktop, order)
            finally:
                _write(sheet, saved.task, jobs)
            _sum_up(total, jobs, sheet, order.stop.is_set())
    total.seconds = round(time.monotonic() - started, 2)
    return Summary(total, Counter(job.status for job in jobs), sheet if began else None)


def _jobs(library: Library, task: Task, request: Request) -> list[_Job]:
    """Raises BadInput for the first row that could not be run."""
    facts, open_slots = library.facts(), [slot for slot in task.slots if slot.name not in request.given]
    values.completed(task, {slot.name: slot.example for slot in open_slots} | dict(request.given), facts)
    if not open_slots:
        raise BadInput(f'"{task.name}" has no slot left for the file to fill. Leave out --each, or a --set.')
    needed = [slot.name for slot in open_slots if not slot.secret and slot.default is None]
    rows = rows_in(request.file, needed, [slot.name for slot in open_slots if slot.name not in needed], request.sheet)
    secrets = {slot.name for slot in open_slots if slot.secret and any(slot.name in row.values for row in rows)}
    jobs, times = [], Counter[str]()
    for row in rows:
        given = {slot.name: "" for slot in open_slots if slot.shape == "list"} | dict(request.given) | row.values
        try:
            if empty := [slot.name for slot in values.missing(task, given)] + sorted(secrets - set(given)):
                raise BadInput(f"It has no {' or '.join(empty)}. Fill that in, or delete the row.")
            filled, subjects = values.completed(task, given, facts, literal=frozenset(row.values))
            planned = plan(task, filled)
        except BadInput as error:
            raise BadInput(f"Row {row.number} of {request.file}: {error} Nothing was run.") from error
        cells = sorted((name, value) for name, value in row.values.items() if name not in secrets)
        times[digest := hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:32]] += 1
        jobs.append(_Job(row, f"{digest}/{times[digest]}", planned, filled, subjects))
    return jobs


def _recall(jobs: list[_Job], earlier: dict[str, Run], given: Mapping[str, str]) -> None:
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


def _approved_once(due: list[_Job], order: Order) -> Order:
    if (step := running.first_commit(job.plan for job in due)) and not order.approved and order.ask_yes:
        if not order.ask_yes(f'"{step}" cannot be taken back. Do the like for all {len(due)} rows?'):
            raise Stuck("That was not approved, so I did nothing.")
        return dataclasses.replace(order, approved=True)
    return order


def _work(
    library: Library,
    saved: SavedTask,
    batch: tuple[int, Path],
    jobs: list[_Job],
    secrets: dict[str, str],
    desktop: Desktop,
    order: Order,
) -> None:
    """A row that went wrong before it changed anything is passed over. After any other, a person must look."""
    stuck, write_after = 0, 0.0
    for position, job in enumerate(jobs):
        if job.is_settled:
            continue
        order.watcher({"event": "progress", "what": "Rows", "done": position, "of": len(jobs)})
        if order.stop.is_set():
            return
        job.run = run = Run(saved.task.name, job.values, facts=job.facts)
        own = secrets | {name: job.row.values[name] for name in secrets if name in job.row.values}
        run_id = running.begin(library, saved, run, order, batch=batch[0], batch_row=job.key)
        running.perform(library, job.plan, run, run_id, own, desktop, order.quietly())
        order.watcher(_event(job) | {"outputs": run.outputs, "message": run.message, "run": run_id})
        stuck = 0 if job.status == "done" else stuck + 1
        if job.status not in ("done", "stuck") or job.left_entries or stuck == MOST_STUCK_IN_A_ROW:
            return
        if (now := time.monotonic()) > write_after:
            _write(batch[1], saved.task, jobs)
            write_after = now + (time.monotonic() - now) / WRITING_SHARE
    order.watcher({"event": "progress", "what": "Rows", "done": len(jobs), "of": len(jobs)})


def _event(job: _Job) -> Event:
    return {"event": "row", "row": job.row.number, "status": job.status, "values": job.values}


def _write(sheet: Path, task: Task, jobs: list[_Job], first: bool = False) -> None:
    slots = [slot.name for slot in task.slots if not slot.secret]
    outputs = list(dict.fromkeys(name for job in jobs if job.run for name in job.run.outputs))
    table = [["row", *slots, "status", *outputs, "message"]]
    for job in jobs:
        read, message = (job.run.outputs, job.run.message) if job.run else ({}, "")
        cells = [*(job.values.get(slot, "") for slot in slots), job.status, *(read.get(name, "") for name in outputs)]
        table.append([str(job.row.number), *cells, message])
    try:
        results.write(sheet, table)
    except OSError as error:
        if first:  # later it may only be open in Excel, and --resume writes it again
            raise BadInput(f"I cannot write {sheet}: {error.strerror}. Name another file with --results.") from error


def _sum_up(total: Run, jobs: list[_Job], sheet: Path, stopped: bool) -> None:
    counts = Counter(job.status for job in jobs)
    total.status = "done" if counts["done"] == len(jobs) else "stopped" if stopped else "stuck"
    total.status = "failed" if counts["failed"] and not stopped else total.status
    total.message = f"{counts['done']} of {len(jobs)} rows are done."
    if unsure := [str(job.row.number) for job in jobs if job.status == "check"]:
        total.message += (
            f" Check row {', '.join(unsure[:10])} yourself: it may have gone through, so I will not repeat it."
        )
    if not all(job.is_settled for job in jobs):
        if any(job.left_entries for job in jobs):
            total.message += " Clear away what was half entered."
        total.message += " To do the rest, give the same command with --resume."
    total.message += f" The results are in {sheet}"
