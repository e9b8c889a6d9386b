"""Lets a stuck run go on, after a person helped or showed it the step."""

import contextlib
import os
import time

from deskhand.desktop.protocol import Desktop
from deskhand.service import running
from deskhand.service.library import Library, SavedRun, as_json, process_mark
from deskhand.service.order import Order, Outcome
from deskhand.service.recording import Recording
from deskhand.task.check import check
from deskhand.task.errors import BadInput
from deskhand.task.model import Read
from deskhand.task.plan import Plan, plan
from deskhand.task.run import Run, StepTrace
from deskhand.task.wording import describe_step
from deskhand.teaching import showing


def go_on(library: Library, run_id: int | None, show: bool, order: Order) -> Outcome:
    saved = _stuck_run(library, run_id)
    run, known = saved.run, library.task(saved.run.task)
    planned = plan(known.task, run.values)
    if [step.id for step in planned.steps] != [
        step.id for step in plan(library.task(run.task, saved.version).task, run.values).steps
    ]:
        raise BadInput(f'"{run.task}" has changed since run {saved.id}. Run it afresh.')
    if run.position >= len(planned.steps) and not show:
        raise BadInput(f"Run {saved.id} did its last step, and only could not confirm it. Check the result yourself.")
    with contextlib.closing(running.prepared(known.task, order)) as desktop, desktop.lease():
        rest = Plan(planned.task, planned.steps[run.position :], {}, planned.values)
        secrets = running.secrets_for(library, [rest], {}, order)
        unconfirmed = run.position >= len(planned.steps)
        if show:
            _learn(library, planned, run, saved.id, desktop, order)
            known = library.task(run.task)
            order.stop.clear()  # it ended the showing, and not the run
            planned = plan(known.task, run.values)
        if unconfirmed:
            return run, saved.id
        with running.ended_by_errors(run):
            running.approved(
                library, known, [Plan(planned.task, planned.steps[run.position :], {}, planned.values)], order
            )
            if not library.store.take_over_run(saved.id, process_mark(os.getpid())):
                raise BadInput(f"Run {saved.id} is going on already.")
            run.status = "running"
            running.perform(library, planned, run, saved.id, secrets, desktop, order, time.monotonic())
    return run, saved.id


def _stuck_run(library: Library, run_id: int | None) -> SavedRun:
    saved = library.run(run_id) if run_id is not None else next(iter(library.runs(most=1)), None)
    if saved is None or saved.run.status != "stuck":
        raise BadInput("Only a stuck run can go on, and this is none. `deskhand list runs` shows the runs.")
    if library.runs(most=1)[0].id != saved.id:  # its next step would act on whatever those left open
        raise BadInput(f"Other runs have used the screen since run {saved.id}, so it cannot go on. Run it afresh.")
    return saved


def _learn(library: Library, planned: Plan, run: Run, run_id: int, desktop: Desktop, order: Order) -> None:
    values = planned.values | run.outputs
    stuck = planned.steps[run.position] if run.steps and run.steps[-1].position == run.position else None
    sentence = showing.sentence_for(stuck, values)
    recording = Recording(library, run.task, sentence, order.watcher, order.stop)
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
        library.store.update_run(run_id, run.status, as_json(run))
