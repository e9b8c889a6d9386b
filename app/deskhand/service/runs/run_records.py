"""Keeps a run's record up to date as it is queued, begins and ends."""

import contextlib
from collections.abc import Iterator

from deskhand.service.context import JobContext
from deskhand.service.library.library import Library, SavedTask, as_json, process_mark
from deskhand.task.errors import BadInput, DeskhandError, Stopped, Stuck
from deskhand.task.run import Run

OWN_FAULT = "Deskhand failed by a fault of its own. Check what was done."


def claim(library: Library, run_id: int, result: Run) -> bool:
    """Marks a queued or stuck run as running. False if another process has taken or removed it meanwhile."""
    status, result.status, result.code = result.status, "running", ""
    return library.store.claim_run(run_id, status, process_mark(), as_json(result))


@contextlib.contextmanager
def ended_by_errors(result: Run) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except DeskhandError as error:
        end(result, error)


def end(result: Run, error: Exception) -> None:
    result.status = "stuck" if isinstance(error, Stuck) else "stopped" if isinstance(error, Stopped) else "failed"
    result.message = str(error) if isinstance(error, DeskhandError) else OWN_FAULT
    if not result.steps:
        result.code = error.code if isinstance(error, DeskhandError) else "internal"


def begin(library: Library, saved: SavedTask, result: Run, context: JobContext, **batch: str | int) -> int:
    result.desktop = context.access.name
    run_id = library.store.begin_run(
        result.task, saved.version, process_mark(), as_json(result), result.status, **batch
    )
    context.watcher({"event": "run", "run": run_id, "task": result.task})
    return run_id
