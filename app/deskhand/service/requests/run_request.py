"""A request to run a task, from top to bottom: understand, approve, queue, run and record."""

import contextlib
from collections.abc import Iterator, Mapping

from deskhand.desktop.protocol import Desktop
from deskhand.service.context import JobContext, Outcome
from deskhand.service.desktops.desktop_access import Postponed
from deskhand.service.library import settings, slot_values
from deskhand.service.library.library import Library, SavedRun
from deskhand.service.runs.approval import announce, approved, approved_beforehand, first_commit
from deskhand.service.runs.execution import perform, prepare
from deskhand.service.runs.run_records import begin, claim, end, ended_by_errors
from deskhand.service.runs.secret_lookup import secrets_for
from deskhand.task.errors import DeskhandError, Stopped, Stuck
from deskhand.task.plan import Plan, plan
from deskhand.task.run import Run
from deskhand.task.text import dates


def run(
    library: Library, name: str, given: Mapping[str, str], context: JobContext, literal: frozenset[str] = frozenset()
) -> Outcome:
    """No fact takes the place of a value in `literal`."""
    saved, result = (
        library.task(name),
        Run(name, {}, approved=context.approved, patience=context.patience, zone=context.zone),
    )
    result.values, result.facts = slot_values.completed(saved.task, given, library.facts(), literal)
    planned = plan(saved.task, result.values)
    if context.dry_run:
        announce(planned, context)
        result.status, result.message = "planned", "Nothing was done, as this was a dry run."
        return result, None
    prepare(library, saved.task)
    secrets, run_id = secrets_for(library, [planned], given, context), None
    with ended_by_errors(result):
        saved = approved(library, saved, [planned], context)
        if context.access.fleet:
            context = approved_beforehand([planned], context)
        if context.access.queues or context.access.fleet:
            result.status = "queued"
            run_id = begin(library, saved, result, context)
            with _kept(library, run_id, result):
                _take_turn(library, planned, result, run_id, secrets, context)
        else:
            with context.access.occupied(context.watcher, context.stop) as desktop:
                run_id = begin(library, saved, result, context)
                _perform_with_repair(library, planned, result, run_id, secrets, desktop, context)
    return result, run_id


def run_queued(library: Library, queued: SavedRun, context: JobContext) -> Outcome:
    """One that a schedule queued, or that an earlier service left in the queue."""
    result = queued.run
    context.approved, context.patience = result.approved, result.patience
    dates.ZONE.set(result.zone)
    context.watcher({"event": "run", "run": queued.id, "task": result.task})
    with contextlib.suppress(DeskhandError), _kept(library, queued.id, result):
        saved = library.task(result.task, queued.version)
        if queued.schedule:  # facts count as they are now
            result.values, facts = slot_values.completed(saved.task, result.values, library.facts(), result.literal)
            result.facts |= facts
        planned = plan(saved.task, result.values)
        prepare(library, saved.task)
        secrets = secrets_for(library, [planned], {}, context, queued.schedule)
        if not context.approved and (step := first_commit([planned])):
            raise Stuck(f'"{step}" cannot be taken back, so I need your OK: deskhand continue --run {queued.id} --yes')
        _take_turn(library, planned, result, queued.id, secrets, context)
    return result, queued.id


@contextlib.contextmanager
def _kept(library: Library, run_id: int, result: Run) -> Iterator[None]:
    """Whatever ends a run in the queue is put on its record."""
    try:
        yield
    except Postponed as error:
        raise Stopped(f"The service was ended. Run {run_id} stays queued, and goes on when it starts again.") from error
    except Exception as error:
        end(result, error)
        if (row := library.store.run(run_id)) and row.status == "queued":
            library.update_run(run_id, result)
        raise


def _take_turn(
    library: Library, planned: Plan, result: Run, run_id: int, secrets: dict[str, str], context: JobContext
) -> None:
    def begin_it() -> None:
        if not claim(library, run_id, result):
            raise Stopped("It was taken out of the queue before it began.")

    if context.access.fleet:
        from deskhand.service.fleet.sending import sender

        with sender(library, planned.task, context) as fleet:
            begin_it()
            fleet.send(result, run_id)
            while fleet.under_way:
                fleet.collect()
        return
    with context.access.occupied(context.watcher, context.stop) as desktop:
        begin_it()
        _perform_with_repair(library, planned, result, run_id, secrets, desktop, context)
    if result.status == "stopped" and context.access.is_ending:
        if untouched := not any(step.sent for step in result.steps):
            result.status, result.steps, result.message = "queued", [], ""
            result.at, result.past = (), False
        else:
            result.status, result.message = "failed", "The service was ended in the middle. Check what was done."
        library.update_run(run_id, result)
        if untouched:
            raise Postponed


def _perform_with_repair(
    library: Library,
    planned: Plan,
    result: Run,
    run_id: int,
    secrets: dict[str, str],
    desktop: Desktop,
    context: JobContext,
) -> None:
    perform(library, planned, result, run_id, secrets, desktop, context)
    if result.status == "stuck" and settings.MODEL_REPAIRS.of(library) == "yes":
        from deskhand.service.recovery import stuck_runs

        stuck_runs.repair_unasked(library, planned, result, run_id, secrets, desktop, context)
