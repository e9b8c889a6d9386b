"""Chooses which rows of a spreadsheet are to run. A row that has run before is never repeated unasked."""

import contextlib
import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from deskhand.papers.finding import papers_in
from deskhand.papers.sheets.writing import result_sheet
from deskhand.service.batches import folder_files
from deskhand.service.batches.batch_rows import BatchNotes, BatchRequest, RowJob, jobs_for, notes_of
from deskhand.service.batches.earlier_rows import EarlierRows, earlier_rows
from deskhand.service.batches.sheet_questions import SheetQuestions
from deskhand.service.context import JobContext
from deskhand.service.full_disk import patiently
from deskhand.service.library.library import Library, SavedTask, as_json
from deskhand.service.task_notes import keep_notes, notes_on
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.run import UNDER_WAY
from deskhand.task.step_risk import task_changes_data

RESULTS_FOLDER = "Results"
_CHOICE = "To do only the new rows, give --resume. To do all, give --again."


@dataclass
class ChosenRows:
    saved: SavedTask
    file: str
    given: dict[str, str]
    jobs: list[RowJob]
    due: list[RowJob]
    remarks: list[str]
    results: Path
    notes: BatchNotes
    earlier: EarlierRows | None  # None if all rows are to run, whatever has run before
    resumes: bool

    def check_unchanged(self, library: Library) -> None:
        """Another request may have run the same rows, or deleted the task, while this one waited for the desktop."""
        library.task(self.saved.task.name)
        if Path(self.file).is_dir():
            runs = folder_files.earlier_runs(library, self.saved.task) if self.resumes else {}
            if done := next((job for job in self.due if job.key in runs and runs[job.key].run.has_acted), None):
                raise Stuck(f"{done.file} was done while I waited, so I did nothing. Ask again.")
        elif self.earlier and self.due:
            now = earlier_rows(library, self.saved.task, self.file, self.jobs, self.resumes)
            if now.done & {job.key for job in self.due}:
                raise Stuck(f"Rows of {Path(self.file).name} were done while I waited, so I did nothing. {_CHOICE}")

    def begin(self, library: Library) -> int:
        if self.earlier and self.earlier.batch:
            library.store.change_batch(self.earlier.batch.id, str(self.results), as_json(self.notes))
            return self.earlier.batch.id
        return library.store.begin_batch(self.saved.task.name, self.file, str(self.results), as_json(self.notes))

    def finish(self, library: Library, batch: int, context: JobContext) -> None:
        notes = as_json(replace(self.notes, is_finished=all(job.is_settled for job in self.jobs)))
        patiently(lambda: library.store.change_batch(batch, str(self.results), notes), context)


def choose_rows(library: Library, request: BatchRequest, context: JobContext) -> ChosenRows:
    """Reads the file, and asks what it leaves open. Raises Stuck if nobody can answer."""
    if request.resume and request.again:
        raise BadInput(f"--resume and --again do not go together. {_CHOICE}")
    if request.file.is_dir():
        return _choose_files(library, request)
    saved, file, reading = library.task(request.task), str(request.file.resolve()), request.reading
    task_notes = notes_on(library.store, request.task)
    questions = SheetQuestions(reading.verdicts, task_notes.no_records, None if context.dry_run else context.ask_yes)
    jobs, remarks = jobs_for(library, saved.task, request.file, reading, questions)
    for remark in remarks:
        context.tell("warning", remark)
    earlier, resumes = None, False
    if not request.again:
        if request.file.stat().st_mtime < task_notes.restored and task_changes_data(saved.task):
            _mind_lost_history(request.file, context, remarks.append)
        earlier, resumes = _mind_earlier_rows(library, saved, request, jobs, context, remarks.append)
    if not context.dry_run and (reading.columns or questions.no_records != task_notes.no_records):
        task_notes.columns, task_notes.no_records = task_notes.columns | reading.columns, questions.no_records
        keep_notes(library.store, request.task, task_notes)
    notes = _notes_for(saved, request, questions, earlier)
    left = [job for job in jobs if not job.is_settled and not (request.skip_stuck and job.status == "stuck")]
    results = _results_file(request, earlier)
    return ChosenRows(saved, file, reading.given, jobs, left[: request.most], remarks, results, notes, earlier, resumes)


def _choose_files(library: Library, request: BatchRequest) -> ChosenRows:
    """A folder is an in-tray, so the files that were done before are left out without a question."""
    saved, folder, given = library.task(request.task), request.file.resolve(), request.reading.given
    jobs, remarks = folder_files.jobs_for(library, saved.task, papers_in(folder), given)
    runs = {} if request.again else folder_files.earlier_runs(library, saved.task)
    for job in (job for job in jobs if job.key in runs):
        job.run, job.number = runs[job.key].run, runs[job.key].id
        if job.run.status in UNDER_WAY:
            raise BadInput(f"{job.file} is still being run. Wait for its end, or stop it.")
    batch = library.store.last_batch(request.task, str(folder)) if request.resume else None
    own = library.store.batch_runs(batch.id) if batch else {}
    if done := [job for job in jobs if job.status == "done" and job.key not in own]:
        remarks.append(f"I left out {len(done)} that had been done before.")
    jobs = [job for job in jobs if job.status != "done" or job.key in own]
    due = [job for job in jobs if not job.is_settled and not (request.skip_stuck and job.status == "stuck")]
    secret = {slot.name for slot in saved.task.slots if slot.secret}
    reading = replace(request.reading, given={name: text for name, text in given.items() if name not in secret})
    earlier = EarlierRows(batch, {}, [])
    results = _results_file(dataclasses.replace(request, file=folder / folder.name, has_arrived=bool(jobs)), earlier)
    notes = BatchNotes(reading, is_partial=bool(request.most))
    return ChosenRows(
        saved, str(folder), given, jobs, due[: request.most], remarks, results, notes, earlier, not request.again
    )


def _mind_lost_history(file: Path, context: JobContext, remark: Callable[[str], None]) -> None:
    doubt = f"My history was restored from a backup, so I may have done rows of {file.name} without knowing it."
    if context.dry_run:
        remark(doubt)
    elif not (context.ask_yes and context.ask_yes(f"{doubt} Have you checked that, so that I can go on?")):
        advice = "Take out the rows that are in the application, and save the file. To do all rows, give --again."
        raise Stuck(f"{doubt} So I did nothing. {advice}", code="done_before")


def _mind_earlier_rows(
    library: Library,
    saved: SavedTask,
    request: BatchRequest,
    jobs: list[RowJob],
    context: JobContext,
    remark: Callable[[str], None],
) -> tuple[EarlierRows | None, bool]:
    """Gives each job its earlier run, unless all are to run again. Also returns whether a batch is being resumed."""
    find = partial(earlier_rows, library, saved.task, str(request.file.resolve()), jobs)
    resumes = request.resume or (request.has_arrived and _was_only_edited(library, request, jobs))
    if request.goes_on and _was_only_edited(library, request, jobs):  # with no new row, all may be meant again
        resumes = len(find(True).done) < len(jobs)
    if (earlier := find(resumes)).done and not resumes:
        doubt = f"I have done {len(earlier.done)} of the {len(jobs)} rows of {request.file.name} before."
        if context.dry_run:
            remark(f"{doubt} {_CHOICE}")
        elif _wants_only_new_rows(doubt, len(jobs) - len(earlier.done), context):
            earlier = find(resumes := True)
        else:
            return None, False
    if resumes:
        _check_resumable(library, request, earlier, jobs, context)
        earlier.apply_to(jobs, request.reading.given)
        if earlier.done and not earlier.batch:
            remark(f"I had done {len(earlier.done)} of them before, and did not repeat that.")
    return earlier, resumes


def _was_only_edited(library: Library, request: BatchRequest, jobs: list[RowJob]) -> bool:
    """A file in a watched folder may be one that rows are added to."""
    batch = library.store.last_batch(request.task, str(request.file.resolve()))
    return batch is not None and not {job.key for job in jobs}.isdisjoint(library.store.batch_runs(batch.id))


def _notes_for(
    saved: SavedTask, request: BatchRequest, questions: SheetQuestions, earlier: EarlierRows | None
) -> BatchNotes:
    secret, reading = {slot.name for slot in saved.task.slots if slot.secret}, request.reading
    plain = {name: value for name, value in reading.given.items() if name not in secret}
    reading = replace(
        reading, given=plain, encoding=reading.encoding or questions.encoding, verdicts=questions.verdicts
    )
    before = notes_of(earlier.batch) if earlier and earlier.batch else BatchNotes(repeats=not earlier)
    is_partial = before.is_partial if request.most == 0 else bool(request.most)
    return BatchNotes(reading, is_partial, repeats=before.repeats and not before.is_finished)


def _wants_only_new_rows(doubt: str, new: int, context: JobContext) -> bool:
    if context.ask_yes and new and context.ask_yes(f"{doubt} Shall I do only the other {new}?"):
        return True
    if context.ask_yes and context.ask_yes(f"{doubt} Shall I do all rows, and so do those a second time?"):
        return False
    raise Stuck(f"{doubt} So I did nothing. {_CHOICE}", code="done_before")


def _check_resumable(
    library: Library, request: BatchRequest, earlier: EarlierRows, jobs: list[RowJob], context: JobContext
) -> None:
    if not (earlier.runs or library.store.has_batches(request.task)):
        raise BadInput(
            f"I have not run {request.file} with this task, so there is nothing to resume. Leave out --resume.",
            code="nothing_to_resume",
        )
    if earlier.gone and len(earlier.runs) < len(jobs) and request.most != 0:
        doubt = (
            f"The row with {', '.join(earlier.gone[0].values.values())} has run, and has since been changed or removed"
        )
        if not (context.ask_yes and context.ask_yes(f"{doubt}. If it was changed, it will be entered twice. Go on?")):
            advice = "Put it back, or keep only the rows still to do and leave out --resume."
            raise BadInput(f"{doubt}, so I might repeat it. {advice}")


def _results_file(request: BatchRequest, earlier: EarlierRows | None) -> Path:
    batch = earlier.batch if earlier else None
    if batch and batch.results and (not request.results or str(request.results.absolute()) == batch.results):
        return Path(batch.results)
    beside = request.file
    if request.has_arrived:  # the results must not land in the watched folder itself
        beside = request.file.parent / RESULTS_FOLDER / request.file.name
        with contextlib.suppress(OSError):
            beside.parent.mkdir(exist_ok=True)
    return result_sheet.place_for(beside.absolute(), request.results).absolute()
