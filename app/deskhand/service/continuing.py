"""Lets a stuck run go on, after a person helped or showed it the step."""

from typing import Literal

from deskhand.desktop.protocol import Desktop
from deskhand.service import running
from deskhand.service.library import Library, SavedRun
from deskhand.service.order import Order, Outcome
from deskhand.service.recording import Recording
from deskhand.task import dates
from deskhand.task.check import check
from deskhand.task.errors import BadInput
from deskhand.task.model import Read, slots_of
from deskhand.task.plan import Plan, plan
from deskhand.task.run import Run, StepTrace
from deskhand.task.wording import describe_step
from deskhand.teaching import showing

Help = Literal["none", "show", "skip"]
RUNS_SEARCHED = 50


def go_on(library: Library, saved: SavedRun, help: Help, order: Order) -> Outcome:
    run, known = saved.run, library.task(saved.run.task)
    dates.ZONE.set(run.zone or order.zone)
    planned = plan(known.task, run.values)
    if [step.id for step in planned.steps] != [
        step.id for step in plan(library.task(run.task, saved.version).task, run.values).steps
    ]:
        raise BadInput(f'"{run.task}" has changed since run {saved.id}. Run it afresh.')
    if (unconfirmed := run.position >= len(planned.steps)) and help != "show":
        raise BadInput(f"Run {saved.id} did its last step, and only could not confirm it. Check the result yourself.")
    running.prepare(library, known.task)
    secrets = running.secrets_for(library, [_rest(planned, run)], {}, order, saved.schedule)
    with order.desk.occupied(order.watcher, order.stop, in_person=True) as desktop:
        if stuck_run(library, saved.id).run != run:
            raise BadInput(f"Run {saved.id} has gone on meanwhile. See it with: deskhand show --run {saved.id}")
        if help == "show":
            _learn(library, planned, run, saved.id, desktop, order)
            known = library.task(run.task)
            order.stop.clear()  # it ended the showing, and not the run
            planned = plan(known.task, run.values)
        elif help == "skip":
            _skip(planned, run)
        if unconfirmed:
            return run, saved.id
        with running.ended_by_errors(run):
            running.approved(library, known, [_rest(planned, run)], order)
            if not running.claim(library, saved.id, run):
                raise BadInput(f"Run {saved.id} is going on already.")
            order.watcher({"event": "run", "run": saved.id, "task": run.task})
            running.perform(library, planned, run, saved.id, secrets, desktop, order)
    return run, saved.id


def _rest(planned: Plan, run: Run) -> Plan:
    return Plan(planned.task, planned.steps[run.position :], {}, planned.values)


def stuck_run(library: Library, run_id: int | None) -> SavedRun:
    ended = (saved for saved in library.runs(most=RUNS_SEARCHED) if saved.run.status not in ("queued", "skipped"))
    saved = library.run(run_id) if run_id is not None else next(ended, None)
    if saved is None or saved.run.status != "stuck":
        raise BadInput("Only a stuck run can go on, and this is none. `deskhand list runs` shows the runs.")
    # Its next step would act on whatever those left open.
    for later in map(library.saved_run, library.store.runs_since(saved.id) if saved.run.steps else ()):
        if later.run.steps and saved.run.desktop in ("", later.run.desktop):
            raise BadInput(f"Other runs have used the screen since run {saved.id}, so it cannot go on. Run it afresh.")
    return saved


def give_up(library: Library, run_id: int) -> None:
    if (run := library.run(run_id).run).status != "stuck":
        raise BadInput(f"Run {run_id} is not stuck, so there is nothing to give up.")
    run.status = "stopped"
    library.update_run(run_id, run)


def _skip(planned: Plan, run: Run) -> None:
    """What follows a step that names a record would act on another one."""
    step, later = planned.steps[run.position], planned.steps[run.position + 1 :]
    if not run.steps or run.steps[-1].position != run.position:
        raise BadInput("The run is not stuck at a step that could be left out. Let it go on, or run it afresh.")
    needed = isinstance(step, Read) and any(step.name in slots_of(other) for other in later)
    if not later or step.commits or slots_of(step) or needed:
        raise BadInput("The task cannot do without this step. Show it to me, or stop the run.")
    skipped = StepTrace(len(run.steps) + 1, run.steps[-1].description, evidence="you skipped it", position=run.position)
    run.steps.append(skipped)
    run.position += 1


def _learn(library: Library, planned: Plan, run: Run, run_id: int, desktop: Desktop, order: Order) -> None:
    values = planned.values | run.outputs
    stuck = planned.steps[run.position] if run.steps and run.steps[-1].position == run.position else None
    sentence = showing.sentence_for(stuck, values)
    recording = Recording(library, run.task, sentence, order)
    recording.record(desktop)
    if not (steps := recording.steps()):
        raise BadInput("I saw no clicks or keys. Show me the step while I am recording, or leave out --show.")
    target_shows = bool(stuck and showing.shows(stuck, [desktop.grab()], values))
    shown = showing.learnt(planned.task, stuck, values, steps, sentence, target_shows)
    if shown.task != planned.task:
        check(shown.task)
        library.save(shown.task, change="shown a step")
    order.tell("learned", shown.message)
    if stuck and shown.did_the_step and not isinstance(stuck, Read):  # the run reads for itself, in the new way
        done = StepTrace(
            len(run.steps) + 1,
            describe_step(stuck, values),
            evidence="you did it",
            sent=True,
            final=True,
            position=run.position,
        )
        run.steps.append(done)
        run.position += 1
        library.update_run(run_id, run)
