"""Keeps a run's record up to date as it is queued, begins and ends."""

import contextlib
from collections.abc import Iterator

from msgspec.structs import replace

from deskhand.service.context import JobContext
from deskhand.service.library.library import Library, SavedTask, StoreError, as_json
from deskhand.service.process_marks import process_mark
from deskhand.task.errors import BadInput, DeskhandError, Stopped, Stuck
from deskhand.task.run import Run

OWN_FAULT = "Deskhand failed by a fault of its own. Check what was done."


def claim(library: Library, run_id: int, result: Run) -> bool:
    """Marks a queued or stuck run as running. False if another process has taken or removed it meanwhile."""
    running = replace(result, status="running", code="")
    is_claimed = library.store.claim_run(run_id, result.status, process_mark(), as_json(running))
    result.status, result.code = running.status, running.code
    return is_claimed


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
    result.message = str(error) if isinstance(error, DeskhandError | StoreError) else OWN_FAULT
    if isinstance(error, StoreError):
        result.code = "storage"
    elif not result.steps and result.code != "refused":
        result.code = error.code if isinstance(error, DeskhandError) else "internal"


def begin(library: Library, saved: SavedTask, result: Run, context: JobContext, **batch: str | int) -> int:
    result.desktop = context.access.name
    run_id = library.store.begin_run(
        result.task, saved.version, process_mark(), as_json(result), result.status, **batch
    )
    context.watcher({"event": "run", "run": run_id, "task": result.task})
    return run_id
