"""Hands each kind of job request to the code that carries it out."""

import contextlib
from pathlib import Path
from typing import Any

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
from deskhand.task.errors import BadInput
from deskhand.task.run import HERE
from deskhand.task.text import dates

MOST_RECALLED = 10


def desktop_for(library: Library, work: JobRequest) -> str:
    """A stuck run goes on where it stopped."""
    if isinstance(work, ContinueRequest) and not work.desktop:
        from deskhand.service.recovery import stuck_runs

        return stuck_runs.stuck_run(library, work.run).run.desktop or HERE
    return work.desktop


def carry_out(library: Library, work: JobRequest, context: JobContext) -> dict[str, Any]:
    """The heavy packages are imported only by the work that needs them."""
    context.approved, context.dry_run, context.patience = work.yes, work.dry_run, work.patience
    context.secrets, context.model, context.zone = work.secrets, work.model, work.zone
    dates.ZONE.set(work.zone)
    context.steering.aside, context.steering.previews = set(work.aside), work.previews
    if work.dry_run and isinstance(work, TeachRequest | ContinueRequest):
        raise BadInput("A lesson or a stuck run has no dry run. Leave that out.")
    match work:
        case AskRequest():
            from deskhand.service.requests import sentence_request

            context.keep = work.keep
            return sentence_request.ask(library, work.sentence, context)
        case RunRequest():
            return _run(library, work, context)
        case TeachRequest():
            from deskhand.service.lessons import lesson_request

            request = lesson_request.LessonRequest(
                work.task, work.sentence, work.opens, work.folder, work.resume, work.replace
            )
            return replies.task_page(library.task(lesson_request.teach(library, request, context)))
        case ContinueRequest():
            from deskhand.service.recovery import stuck_runs

            return replies.result(
                *stuck_runs.go_on(library, stuck_runs.stuck_run(library, work.run), work.help, context)
            )
        case ScheduleRequest():
            from deskhand.service.triggers import schedules

            return schedules.create(library, work.task, work.when, work.values, work.tell, work.missed, context)
        case RecallRequest():
            return _recall(library, work.words, context)


def _run(library: Library, work: RunRequest, context: JobContext) -> dict[str, Any]:
    if not work.each:
        from deskhand.service.requests import run_request

        if work.resume or work.sheet or work.results:
            raise BadInput("--resume, --sheet and --results go with --each FILE. Add that, or leave them out.")
        return replies.result(*run_request.run(library, work.task, work.values, context))
    from deskhand.service.batches import batch, batch_rows

    results = Path(work.results) if work.results else None
    request = batch_rows.BatchRequest(work.task, Path(work.each), work.values, work.sheet, results, work.resume)
    summary = batch.run_each(library, request, context)
    return replies.result(summary.run) | {"rows": summary.rows, "results": str(summary.results or "")}


def _recall(library: Library, words: str, context: JobContext) -> dict[str, Any]:
    from deskhand.service.library import text_limits
    from deskhand.service.recall import memory_search

    text_limits.check_request(words)
    memory_search.catch_up(library)
    with contextlib.closing(memory_search.Recaller(library, context)) as recaller:
        hits = recaller.search(words)[:MOST_RECALLED]
    return {"memories": [replies.memory_line(hit.memory) for hit in hits], "message": recaller.words_only}
