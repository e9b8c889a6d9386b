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
from deskhand.service import replies
from deskhand.service.batches import result_columns
from deskhand.service.batches.batch_rows import UNKNOWN, BatchRequest, RowJob, SheetReading, notes_of
from deskhand.service.batches.chosen_rows import ChosenRows, choose_rows
from deskhand.service.batches.results_file import ResultsFile
from deskhand.service.context import JobContext
from deskhand.service.full_disk import patiently
from deskhand.service.library.library import Library, SavedRun, SavedTask
from deskhand.service.process_marks import process_mark
from deskhand.service.runs import approval, execution, run_records, secret_lookup
from deskhand.task.errors import BadInput
from deskhand.task.events import RowEvent
from deskhand.task.reply_models import RunResult
from deskhand.task.run import Run

if TYPE_CHECKING:
    from deskhand.service.fleet.sending import Sender

MOST_STUCK_IN_A_ROW = 3
LONGEST_ROW_SHOWN = 60
DELETED = "I stopped, as the task was deleted."


@dataclass(frozen=True)
class BatchSummary:
    run: Run
    rows: Counter[str]
    results: Path | None = None

    @property
    def reply(self) -> RunResult:
        return replies.result(self.run) | {"rows": dict(self.rows), "results": str(self.results or "")}


def run_each(library: Library, request: BatchRequest, context: JobContext) -> BatchSummary:
    started, total = time.monotonic(), Run(request.task, {})
    context = replace(context, waits_for_room=True)
    chosen, results = None, None
    with run_records.ended_by_errors(total):
        chosen = choose_rows(library, request, context)
        if context.dry_run:
            return _planned(chosen, context)
        if not chosen.jobs:
            total.status, total.message = "done", " ".join(["There was nothing new to do.", *chosen.remarks])
            return BatchSummary(total, Counter())
        saved, context, secrets = _prepared(library, chosen, context)
        with _place_of_work(library, saved, secrets, context) as work:
            chosen.check_unchanged(library)
            results = ResultsFile(chosen.results, saved.task, chosen.jobs)
            results.create()
            running = _Batch(library, saved, chosen.begin(library), results, chosen.jobs, chosen.due, context)
            keep = partial(_keep_on_the_list, library, running.id, request, context)
            keep(f"I was cut off while I did {request.file.name}, so some of it may be left.", process_mark())
            try:
                work(running)
            except Exception:
                keep(f"Something went wrong while I did {request.file.name}, so some of it may be left.")
                raise
            finally:
                where = results.finish()
                chosen.remarks += result_columns.write_back(library, chosen)
                chosen.finish(library, running.id, context)
            _sum_up(total, chosen.jobs, context.stop.is_set() or bool(running.halted_by), running.halted_by != DELETED)
            is_left = total.status in ("stuck", "failed") and not (
                chosen.notes.is_partial and all(job.status == "done" for job in chosen.due)
            )
            keep(total.message * (is_left or context.access.is_ending))
            total.message = " ".join(filter(None, [running.halted_by, total.message, *chosen.remarks, where]))
            if chosen.notes.is_partial and all(job.status == "done" for job in chosen.due):
                total.status = "done"
    total.seconds = round(time.monotonic() - started, 2)
    return BatchSummary(
        total, Counter(job.status for job in chosen.jobs) if chosen else Counter(), results.file if results else None
    )


def _keep_on_the_list(
    library: Library, batch: int, request: BatchRequest, context: JobContext, message: str, owner: str = ""
) -> None:
    """A batch that a trigger began has a run that sums it up, and that is on the list in its place."""
    if not request.has_arrived:
        patiently(lambda: library.needs.keep_batch(batch, message, owner), context)


def _planned(chosen: ChosenRows, context: JobContext) -> BatchSummary:
    for job in chosen.due:
        context.watcher(_event(job) | {"status": "planned"})
    message = f"{len(chosen.due)} of {len(chosen.jobs)} rows would run. Nothing was done."
    total = Run(chosen.saved.task.name, {}, "planned", message=" ".join([message, *chosen.remarks]))
    return BatchSummary(total, Counter(planned=len(chosen.due)))


def _prepared(
    library: Library, chosen: ChosenRows, context: JobContext
) -> tuple[SavedTask, JobContext, dict[str, str]]:
    """Gets the secrets and the approval that the rows need."""
    saved, plans = chosen.saved, [job.plan for job in chosen.due]
    execution.prepare(library, saved.task)
    if not plans:
        return saved, context, {}
    secrets = secret_lookup.secrets_for(library, plans, chosen.given | chosen.jobs[0].row.values, context)
    return *approval.approved_beforehand(library, saved, plans, context), secrets


def run_arrived(library: Library, task: str, file: Path, given: Mapping[str, str], context: JobContext) -> BatchSummary:
    return run_each(library, BatchRequest(task, file, SheetReading(dict(given)), has_arrived=True), context)


def go_on_after(library: Library, row: SavedRun, context: JobContext) -> BatchSummary | None:
    """Brings the results of a helped row's batch up to date. If the row is now done, the batch goes on."""
    batch = library.store.batch_with(row.id)
    if not batch or not (notes := notes_of(batch)).reading:
        return None
    most = None if row.run.status == "done" and not notes.is_partial else 0
    request = BatchRequest(row.run.task, Path(batch.file), notes.reading, resume=True, most=most, skip_stuck=True)
    return run_each(library, request, context)


def do_the_rest(library: Library, number: int, context: JobContext) -> BatchSummary:
    batch, task = library.store.batch(number), library.store.task_of_batch(number)
    if not (batch and task and (reading := notes_of(batch).reading)):
        raise BadInput(f"There is no batch {number} that could go on. Run the task with its file again.")
    return run_each(library, BatchRequest(task, Path(batch.file), reading, resume=True), context)


@dataclass
class _Batch:
    library: Library
    saved: SavedTask
    id: int
    results: ResultsFile
    jobs: list[RowJob]
    due: list[RowJob]
    context: JobContext
    stuck: int = 0  # how many rows in succession did not end as done
    halted_by: str = ""  # what happened to the task meanwhile
    begun: set[str] = field(default_factory=set)  # the keys of the rows that this batch has begun

    def may_begin(self) -> bool:
        if (name := self.library.store.task_of_batch(self.id)) != self.saved.task.name:
            self.halted_by = f'I stopped, as the task was renamed to "{name}".' if name else DELETED
        return not (self.halted_by or self.context.stop.is_set())

    def begin(self, job: RowJob) -> Run:
        self.tell_progress()
        run = Run(self.saved.task.name, job.values, facts=job.facts)
        store = partial(
            run_records.begin, self.library, self.saved, run, self.context, batch=self.id, batch_row=job.key
        )
        number = patiently(store, self.context)
        self.results.before([job, *(one for one in self.due if one.key not in self.begun and one is not job)])
        self.begun.add(job.key)
        job.run, job.number = run, number
        return run

    def tell_progress(self) -> None:
        coming = {job.key for job in self.due} - self.begun
        ended = sum((job.is_settled or job.status == "stuck") and job.key not in coming for job in self.jobs)
        self.context.watcher({"event": "progress", "what": "Rows", "done": ended, "of": len(self.jobs)})

    def goes_on_after(self, job: RowJob) -> bool:
        """Reports a row's result, and returns whether the batch should continue.

        It continues past a row that went wrong before changing anything. After other failures, a person must look.
        """
        assert job.run
        self.context.watcher(
            _event(job) | {"outputs": job.run.single_outputs, "message": job.run.message, "run": job.number}
        )
        # A file that cannot be read says nothing about the application.
        self.stuck = 0 if job.status == "done" else self.stuck + (not job.run.unread)
        return self.may_begin() and job.status in ("done", "stuck", UNKNOWN) and self.stuck < MOST_STUCK_IN_A_ROW


@contextlib.contextmanager
def _place_of_work(
    library: Library, saved: SavedTask, secrets: dict[str, str], context: JobContext
) -> Iterator[Callable[[_Batch], None]]:
    if context.access.fleet:
        from deskhand.service.fleet.sending import sender

        with sender(library, saved.task, context) as fleet:
            yield partial(_spread, fleet)
    else:
        with context.access.occupied(context.watcher, context.stop, unasked=context.unasked) as desktop:
            yield partial(_work, desktop, secrets)


def _work(desktop: Desktop, secrets: dict[str, str], batch: _Batch) -> None:
    for job in batch.due:
        if not batch.may_begin():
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
    while out or (due and goes_on and batch.may_begin()):
        while due and goes_on and batch.may_begin() and len(out) < max(fleet.fleet.desktops(), 1):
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


def _sum_up(total: Run, jobs: list[RowJob], stopped: bool, can_resume: bool) -> None:
    counts = Counter(job.status for job in jobs)
    total.status = "done" if counts["done"] == len(jobs) else "stopped" if stopped else "stuck"
    total.status = "failed" if counts["failed"] and not stopped else total.status
    are_files = any(job.file for job in jobs)
    total.message = f"{counts['done']} of {len(jobs)} {'files' if are_files else 'rows'} are done."
    if unsure := [job.file or str(job.row.number) for job in jobs if job.status in ("check", UNKNOWN)]:
        which = "row " * (not are_files) + ", ".join(unsure[:10])
        total.message += f" Check {which} yourself: it may have gone through, so I will not repeat it."
    if stuck := [job for job in jobs if job.run and job.status == "stuck"]:
        first = stuck[0]
        own = (text for name, text in first.values.items() if not (first.task.sheet and name == first.task.sheet.file))
        which = first.file or f"Row {first.row.number} of the sheet ({', '.join(own)[:LONGEST_ROW_SHOWN]})"
        why = first.run.message if first.run else ""
        total.message += f" {why}" if why.startswith(which) else f" {which} got stuck. {why}"
        names = f": {', '.join(job.file for job in stuck[1:6])}{', …' * (len(stuck) > 6)}" * are_files
        total.message += f" The results have {len(stuck) - 1} more like it{names}." * (len(stuck) > 1)
    if not all(job.is_settled for job in jobs):
        if any(job.left_entries and job.run and not job.run.workflow for job in jobs):
            total.message += " Clear away what was half entered."
        by_request = are_files or any(job.task.sheet for job in jobs)
        total.message += (
            f" To do the rest, {'ask again' if by_request else 'give the same command with --resume'}." * can_resume
        )
