"""Says which kinds of help can get a run on, so that the user is offered none that could only fail."""

from deskhand.service.library.library import Library, SavedRun
from deskhand.service.recovery import stuck_runs
from deskhand.task.errors import DeskhandError
from deskhand.task.model.step_parts import output_of
from deskhand.task.model.steps import Clicking, Fill
from deskhand.task.plan import Plan
from deskhand.task.reply_models import Way
from deskhand.task.run import Run


def ways_on(library: Library, saved: SavedRun) -> list[Way]:
    """The likeliest comes first."""
    run = saved.run
    if run.status not in ("stuck", "failed", "unknown", "stopped") or run.request or run.code == "refused":
        return []
    try:
        stuck_runs.stuck_run(library, saved.id)
        planned = None if run.sheet else stuck_runs.plan_to_go_on(library, saved)
    except DeskhandError:
        is_alone = not (run.sheet or library.store.batch_with(saved.id))
        return ["afresh"] if is_alone and not run.has_acted and run.status in ("stuck", "failed") else []
    if run.code == "needs_approval" and not run.steps:
        return ["approve" if planned and _is_one_plain_commit(library, saved, planned) else "go ahead"]
    if run.unread:
        return ["values", "again"]
    return _at_a_step(planned, run) if planned and run.steps else ["again"]


def _is_one_plain_commit(library: Library, saved: SavedRun, planned: Plan) -> bool:
    """Whether the run's message says all that an approval would allow. Otherwise each step asks for itself."""
    now, commits = library.task(saved.run.task), [n for n, step in enumerate(planned.steps) if step.commits]
    is_as_it_was = now.version == saved.version and not (now.task.imported or saved.run.called or now.task.papers)
    return is_as_it_was and len(commits) == 1 and len(planned.paths[commits[0]]) == 1


def _at_a_step(planned: Plan, run: Run) -> list[Way]:
    last, rest = run.steps[-1], planned.rest(run).steps
    row: list[Way] = ["skip row"] if run.current_loop else []
    if not rest:
        return ["worked", "show"]
    if run.lacks_proof and not last.enters:
        return ["worked", "again", "show", *row]
    if not run.is_at_a_step or run.code == "needs_approval":
        return ["again", *row]
    step = rest[0]
    offered: dict[Way, bool] = {
        "point": isinstance(step, Clicking | Fill) and not last.sent and bool(last.position),
        "again": True,
        "show": True,
        "did it": not output_of(step),
        "skip": not row and stuck_runs.can_be_skipped(planned, run),
        "model": not last.sent,
    }
    return [*(way for way, is_offered in offered.items() if is_offered), *row]
