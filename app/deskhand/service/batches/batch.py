"""Runs a task once for each row of a spreadsheet."""

import contextlib
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.desktop.protocol import Desktop
from deskhand.service.batches.batch_rows import UNKNOWN, BatchRequest, RowJob, jobs_for, recall
from deskhand.service.context import JobContext
from deskhand.service.library.library import Library, SavedTask
from deskhand.service.runs import approval, execution, run_records, secret_lookup
from deskhand.service.spreadsheets import result_sheet
from deskhand.service.task_notes import keep_notes, notes_on
from deskhand.task.errors import BadInput
from deskhand.task.events import RowEvent
from deskhand.task.model import Task
from deskhand.task.run import Run

if TYPE_CHECKING:
    from deskhand.service.fleet.sending import Sender

MOST_STUCK_IN_A_ROW = 3
LONGEST_ROW_SHOWN = 60
RESULTS_FOLDER = "Results"
# The results sheet is rewritten whole each time, so writing it may take only this share of a batch's time.
WRITING_SHARE = 0.05


@dataclass(frozen=True)
class Summary:
    run: Run
    rows: Counter[str]
    results: Path | None = None


def run_each(library: Library, request: BatchRequest, context: JobContext) -> Summary:
    started, saved = time.monotonic(), library.task(request.task)
    jobs, source = jobs_for(library, saved.task, request), str(request.file.resolve())
    batch = library.store.last_batch(request.task, source) if request.resume else None
    if request.resume and not batch:
        raise BadInput(
            f"I have not run {request.file} with this task, so there is nothing to resume. Leave out --resume.",
            code="nothing_to_resume",
        )
    earlier = library.store.batch_runs(batch.id) if batch else {}
    recall(jobs, {key: library.saved_run(row).run for key, row in earlier.items()}, request.given)
    for job in jobs:
        job.number = earlier[job.key].id if job.run else 0
    if batch and (not request.results or str(request.results.absolute()) == batch.results):
        sheet = Path(batch.results)
    else:
        sheet = result_sheet.place_for(request.file.absolute(), request.results)
    left = [job for job in jobs if not job.is_settled and not (request.skip_stuck and job.status == "stuck")]
    due, total = left[: request.most], Run(request.task, {})
    if context.dry_run:
        for job in due:
            context.watcher(_event(job) | {"status": "planned"})
        total.status, total.message = "planned", f"{len(due)} of {len(jobs)} rows would run. Nothing was done."
        return Summary(total, Counter(planned=len(due)))
    began, notes = False, notes_on(library.store, request.task)
    if request.columns:
        notes.columns |= request.columns
        keep_notes(library.store, request.task, notes)
    execution.prepare(library, saved.task)
    plans = [job.plan for job in due]
    secrets = secret_lookup.secrets_for(library, plans, {**request.given, **jobs[0].row.values}, context) if due else {}
    with run_records.ended_by_errors(total):
        if due:
            saved, context = (
                approval.approved(library, saved, plans, context),
                approval.approved_beforehand(plans, context),
            )
        with _place_of_work(library, saved, secrets, context) as work:
            if batch and library.store.batch_runs(batch.id) != earlier:
                raise BadInput("That file was run again while I waited. Give the command once more.")
            _write(sheet, saved.task, jobs, first=True)
            batch, began = batch or library.store.begin_batch(request.task, source, str(sheet.absolute())), True
            try:
                work(_Batch(library, saved, batch.id, sheet, jobs, due, context))
            finally:
                _write(sheet, saved.task, jobs)
            _sum_up(total, jobs, sheet, context.stop.is_set())
            if request.most and all(job.status == "done" for job in due):
                total.status = "done"
    total.seconds = round(time.monotonic() - started, 2)
    return Summary(total, Counter(job.status for job in jobs), sheet if began else None)


def run_arrived(library: Library, task: str, file: Path, given: Mapping[str, str], context: JobContext) -> Summary:
    """Runs a spreadsheet from a watched folder. If it was only edited, its old rows are not repeated."""
    request = BatchRequest(task, file, given)
    earlier = library.store.last_batch(task, str(file.resolve()))
    keys = {job.key for job in jobs_for(library, library.task(task).task, request)}
    if earlier and keys & set(library.store.batch_runs(earlier.id)):
        return run_each(library, replace(request, resume=True), context)
    # The results must not land in the watched folder itself.
    with contextlib.suppress(OSError):
        (file.parent / RESULTS_FOLDER).mkdir(exist_ok=True)
    results = result_sheet.place_for(file.parent / RESULTS_FOLDER / file.name, None)
    return run_each(library, replace(request, results=results), context)


@dataclass
class _Batch:
    library: Library
    saved: SavedTask
    id: int
    sheet: Path
    jobs: list[RowJob]
    due: list[RowJob]
    context: JobContext
    stuck: int = 0  # how many rows in succession did not end as done
    write_after: float = 0
    begun: set[str] = field(default_factory=set)  # the keys of the rows that this batch has begun

    def begin(self, job: RowJob) -> Run:
        self.tell_progress()
        self.begun.add(job.key)
        job.run = Run(self.saved.task.name, job.values, facts=job.facts)
        job.number = run_records.begin(
            self.library, self.saved, job.run, self.context, batch=self.id, batch_row=job.key
        )
        return job.run

    def tell_progress(self) -> None:
        coming = {job.key for job in self.due} - self.begun
        ended = sum((job.is_settled or job.status == "stuck") and job.key not in coming for job in self.jobs)
        self.context.watcher({"event": "progress", "what": "Rows", "done": ended, "of": len(self.jobs)})

    def goes_on_after(self, job: RowJob) -> bool:
        """Reports a row's result, and returns whether the batch should continue.

        It continues past a row that went wrong before changing anything. After other failures, a person must look.
        """
        assert job.run
        self.context.watcher(_event(job) | {"outputs": job.run.outputs, "message": job.run.message, "run": job.number})
        self.stuck = 0 if job.status == "done" else self.stuck + 1
        if (now := time.monotonic()) > self.write_after:
            _write(self.sheet, self.saved.task, self.jobs)
            self.write_after = now + (time.monotonic() - now) / WRITING_SHARE
        return job.status in ("done", "stuck", UNKNOWN) and self.stuck < MOST_STUCK_IN_A_ROW


@contextlib.contextmanager
def _place_of_work(
    library: Library, saved: SavedTask, secrets: dict[str, str], context: JobContext
) -> Iterator[Callable[[_Batch], None]]:
    if context.access.fleet:
        from deskhand.service.fleet.sending import sender

        with sender(library, saved.task, context) as fleet:
            yield partial(_spread, fleet)
    else:
        with context.access.occupied(context.watcher, context.stop) as desktop:
            yield partial(_work, desktop, secrets)


def _work(desktop: Desktop, secrets: dict[str, str], batch: _Batch) -> None:
    for job in batch.due:
        if batch.context.stop.is_set():
            return
        own, run = (
            secrets | {name: job.row.values[name] for name in secrets if name in job.row.values},
            batch.begin(job),
        )
        execution.perform(batch.library, job.plan, run, job.number, own, desktop, batch.context.quietly())
        if not batch.goes_on_after(job) or job.left_entries:
            return
    batch.tell_progress()


def _spread(fleet: "Sender", batch: _Batch) -> None:
    """Sends the rows to a fleet, at most one for each desktop, so that few are in doubt if this process dies."""
    due, out, goes_on = deque(batch.due), dict[int, RowJob](), True
    for job in batch.jobs:
        if job.run and job.run.workflow and job.status == UNKNOWN:
            fleet.follow(job.run, job.number)
            out[job.number] = job
    earlier = set(out)
    while out or (due and goes_on and not batch.context.stop.is_set()):
        while due and goes_on and not batch.context.stop.is_set() and len(out) < max(fleet.fleet.desktops(), 1):
            fleet.send(batch.begin(job := due.popleft()), job.number)
            out[job.number] = job
        for _, number in fleet.collect():
            job = out.pop(number)
            if number not in earlier:
                goes_on &= batch.goes_on_after(job)
            elif not job.is_settled:
                due.append(job)
    batch.tell_progress()


def _event(job: RowJob) -> RowEvent:
    return {"event": "row", "row": job.row.number, "status": job.status, "values": job.values}


def _write(sheet: Path, task: Task, jobs: list[RowJob], first: bool = False) -> None:
    slots = [slot.name for slot in task.slots if not slot.secret]
    outputs = list(dict.fromkeys(name for job in jobs if job.run for name in job.run.outputs))
    table = [["row", *slots, "status", *outputs, "message"]]
    for job in jobs:
        read, message = (job.run.outputs, job.run.message) if job.run else ({}, "")
        cells = [*(job.values.get(slot, "") for slot in slots), job.status, *(read.get(name, "") for name in outputs)]
        table.append([str(job.row.number), *cells, message])
    try:
        result_sheet.write(sheet, table)
    except OSError as error:
        if first:
            # A later failure may only mean that the file is open in Excel, and --resume writes it again.
            raise BadInput(f"I cannot write {sheet}: {error.strerror}. Name another file with --results.") from error


def _sum_up(total: Run, jobs: list[RowJob], sheet: Path, stopped: bool) -> None:
    counts = Counter(job.status for job in jobs)
    total.status = "done" if counts["done"] == len(jobs) else "stopped" if stopped else "stuck"
    total.status = "failed" if counts["failed"] and not stopped else total.status
    total.message = f"{counts['done']} of {len(jobs)} rows are done."
    if unsure := [str(job.row.number) for job in jobs if job.status in ("check", UNKNOWN)]:
        total.message += (
            f" Check row {', '.join(unsure[:10])} yourself: it may have gone through, so I will not repeat it."
        )
    if stuck := [job for job in jobs if job.run and job.status == "stuck"]:
        first = stuck[0]
        about = ", ".join(first.values.values())[:LONGEST_ROW_SHOWN]
        total.message += f" Row {first.row.number} of the sheet ({about}) got stuck. {first.run and first.run.message}"
        total.message += f" The results have {len(stuck) - 1} more like it." * (len(stuck) > 1)
    if not all(job.is_settled for job in jobs):
        if any(job.left_entries and job.run and not job.run.workflow for job in jobs):
            total.message += " Clear away what was half entered."
        total.message += " To do the rest, give the same command with --resume."
    total.message += f" The results are in {sheet}"
