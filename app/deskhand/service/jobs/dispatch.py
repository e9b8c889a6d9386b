"""Hands each kind of job request to the code that carries it out."""

import contextlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.service import replies
from deskhand.service.context import JobContext
from deskhand.service.jobs.job_requests import (
    AskRequest,
    ContinueRequest,
    JobRequest,
    RecallRequest,
    RunRequest,
    ScheduleRequest,
    TeachRequest,
)
from deskhand.service.library.library import Library
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.tasks import Task
from deskhand.task.reply_models import JobResult, RecallResult, RunResult
from deskhand.task.run import HERE
from deskhand.task.text import dates

if TYPE_CHECKING:
    from deskhand.teaching.files.lesson_files import FileLoop

MOST_RECALLED = 10


def desktop_for(library: Library, request: JobRequest) -> str:
    """Returns the desktop for a request. By default, a stuck run or a batch goes on where it stopped."""
    if isinstance(request, ContinueRequest) and not request.desktop:
        from deskhand.service.recovery import stuck_runs

        if request.batch:
            rows = library.store.batch_runs(request.batch).values()
            return next(filter(None, (library.run(row.id).run.desktop for row in rows)), "")
        return stuck_runs.stuck_run(library, request.run).run.desktop or HERE
    return request.desktop


def carry_out(library: Library, request: JobRequest, context: JobContext) -> JobResult:
    """Carries out a request. Slow imports are put off until a kind of request needs them."""
    context.approved, context.dry_run, context.patience = request.yes, request.dry_run, request.patience
    context.secrets, context.model, context.zone = request.secrets, request.model, request.zone
    context.folder, context.is_confined = request.folder, request.confined
    dates.ZONE.set(request.zone)
    context.steering.aside, context.steering.previews = set(request.aside), request.previews or request.confined
    if request.dry_run and isinstance(request, TeachRequest | ContinueRequest):
        raise BadInput("A lesson or a stuck run has no dry run. Leave that out.")
    if isinstance(request, TeachRequest) and context.access.name == HERE:
        from deskhand.desktop import connect

        connect.check_lessons_can_be_heard()
    match request:
        case AskRequest():
            from deskhand.service.requests import sentence_request

            context.keep = request.keep
            return sentence_request.ask(library, request.sentence, context)
        case RunRequest():
            return _run(library, request, context)
        case TeachRequest(after=int(after)):
            from deskhand.service.editing import inserting

            name = request.task or ""
            inserting.show_more(library, name, after, request.sentence, request.values, request.replace, context)
            return replies.task_details(library.task(name))
        case TeachRequest():
            from deskhand.service.lessons import lesson_request

            details = lesson_request.LessonRequest(
                request.task, request.sentence, request.opens, request.folder, request.resume, request.replace
            )
            name = lesson_request.teach(library, details, context, partial(_note_done, library, context))
            _propose_answers(library, library.task(name).task, context)
            return replies.task_details(library.task(name))
        case ContinueRequest():
            return _go_on(library, request, context)
        case ScheduleRequest():
            from deskhand.service.triggers import schedules

            return schedules.create(
                library,
                request.task,
                request.when,
                request.values,
                request.tell,
                request.missed,
                context,
                post_to=request.post_to,
                folder=request.folder,
            )
        case RecallRequest():
            return _recall(library, request.words, context)


def _propose_answers(library: Library, task: Task, context: JobContext) -> None:
    from deskhand.service.model_runs import model_settings

    with contextlib.suppress(BadInput):  # a model that is set up wrongly must not fail the lesson
        if any(step.doubt for step in tree.steps_in(task.steps)) and model_settings.choice_for(library, context.model):
            from deskhand.service.requests import proposed_answers

            proposed_answers.propose(library, task, context)


def _note_done(library: Library, context: JobContext, task: str, loop: "FileLoop") -> None:
    from deskhand.service.batches.lesson_rows import note_done

    note_done(library, task, loop, context)


def _run(library: Library, request: RunRequest, context: JobContext) -> RunResult:
    if not request.each:
        from deskhand.service.requests import run_request

        options = {"resume": request.resume, "sheet": request.sheet, "column": request.columns, "first": request.most}
        options |= {"results": request.results, "encoding": request.encoding, "totals": request.totals}
        options |= {"notes": request.notes, "hidden": request.hidden, "again": request.again}
        if stray := next((name for name, value in options.items() if value), ""):
            raise BadInput(f"--{stray} goes with --each FILE. Add that, or leave it out.")
        if request.stepwise and not context.ask_step:
            raise BadInput("A run can go step by step only if someone is there to answer.")
        context.stepwise = request.stepwise
        return run_request.requested(library, request.task, request.values, context)
    from deskhand.service.batches import batch, batch_rows, sheet_questions

    verdicts = sheet_questions.verdicts_from(request.totals, request.notes, request.hidden)
    details = batch_rows.BatchRequest(
        request.task,
        Path(request.each),
        batch_rows.SheetReading(request.values, request.sheet, request.columns, request.encoding, verdicts),
        Path(request.results) if request.results else None,
        resume=request.resume,
        again=request.again,
        most=request.most,
        skip_stuck=request.skip_stuck,
    )
    return batch.run_each(library, details, context).reply


def _go_on(library: Library, request: ContinueRequest, context: JobContext) -> RunResult:
    from deskhand.service.batches import batch
    from deskhand.service.recovery import paper_help, stuck_runs
    from deskhand.service.requests import run_request

    if request.batch:
        return batch.do_the_rest(library, request.batch, context).reply
    if (stuck := stuck_runs.stuck_run(library, request.run)).run.sheet:
        run_request.run_sheet(library, stuck, context)
        return replies.result(stuck.run, stuck.id)
    if request.values:
        stuck = paper_help.with_values(library, stuck, request.values, context)
    run, number = stuck_runs.go_on(library, stuck, request.help, context)
    reply = replies.result(run, number)
    try:
        summary = batch.go_on_after(library, stuck, context)
    except BadInput as error:
        return reply | {"message": f"{run.message} I could not go on with the other rows. {error}"}
    if not summary:
        return reply
    reply["status"] = summary.run.status if run.status == "done" else run.status
    reply["message"] = summary.run.message if run.status == "done" else run.message
    return reply | {"rows": dict(summary.rows), "results": str(summary.results or "")}


def _recall(library: Library, words: str, context: JobContext) -> RecallResult:
    from deskhand.service.library import text_limits
    from deskhand.service.recall import memory_search

    text_limits.check_request(words)
    memory_search.catch_up(library)
    with contextlib.closing(memory_search.Recaller(library, context)) as recaller:
        hits = recaller.search(words)[:MOST_RECALLED]
    return {"memories": [replies.memory_entry(hit.memory) for hit in hits], "message": recaller.words_only}
