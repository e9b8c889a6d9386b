"""Lets a stuck run go on, after a person helped or showed it the step."""

import dataclasses
from typing import Literal

from deskhand.desktop.protocol import Desktop
from deskhand.service.context import JobContext, Outcome
from deskhand.service.lessons.lesson_recording import Recording
from deskhand.service.library.library import ChangedMeanwhile, Library, SavedRun
from deskhand.service.recovery.confirmed_results import learn_result
from deskhand.service.runs import approval, execution, run_records, secret_lookup
from deskhand.task import step_risk, tree
from deskhand.task.errors import BadInput, DeskhandError, Stopped
from deskhand.task.formats.upgrade import digest
from deskhand.task.model.step_parts import output_of, slots_of
from deskhand.task.model.steps import Read, Step
from deskhand.task.model.tasks import Do
from deskhand.task.plan import Plan, plan
from deskhand.task.run import FLEET, Run, StepTrace
from deskhand.task.text import dates
from deskhand.task.validation import check
from deskhand.teaching.merging import shown_steps
from deskhand.teaching.slots.sentence import Sentence

Help = Literal["none", "show", "skip", "model", "done"]
RUNS_SEARCHED = 50


def plan_to_go_on(library: Library, saved: SavedRun) -> Plan:
    """Raises BadInput if the task as it is now has no place for the run to go on from."""
    run, task = saved.run, library.task(saved.run.task).task
    planned, then = plan(task, run.values), plan(library.task(run.task, saved.version).task, run.values)
    if [step.id for step in planned.steps] != [step.id for step in then.steps]:
        raise BadInput(f'"{run.task}" has changed since run {saved.id}. Run it afresh.')
    if run.called and run.steps and run.called != digest(task):
        raise BadInput(f'A task that "{run.task}" calls has changed since run {saved.id}. Run it afresh.')
    if run.loops and not planned.rest(run).steps:
        raise BadInput(f"Run {saved.id} has been through all its rows. {' '.join(run.notes)}")
    return planned


def go_on(library: Library, saved: SavedRun, help: Help, context: JobContext) -> Outcome:
    run, known = saved.run, library.task(saved.run.task)
    dates.ZONE.set(run.zone or context.zone)
    planned = plan_to_go_on(library, saved)
    unconfirmed = not planned.rest(run).steps
    if unconfirmed and help == "done":
        learn_result(library, known.task, run)
        return _confirmed(library, saved), saved.id
    if unconfirmed and help != "show":
        raise BadInput(f"Run {saved.id} did its last step, and only could not confirm it. Check the result yourself.")
    if help == "model":
        from deskhand.service.model_runs import model_settings
        from deskhand.service.recovery import model_repair

        model_repair.stuck_step(planned, run)
        model_settings.needed(library, context.model)
    execution.prepare(library, known.task)
    secrets = secret_lookup.secrets_for(library, [planned.rest(run)], {}, context, saved.schedule)
    with context.access.occupied(context.watcher, context.stop, in_person=True) as desktop:
        if stuck_run(library, saved.id).run != run:
            raise BadInput(f"Run {saved.id} has gone on meanwhile. See it with: deskhand show --run {saved.id}")
        if run.status == "unknown":  # the record still says that it is running
            library.update_run(saved.id, run)
        if help == "show":
            _watch(library, planned, run, saved.id, desktop, context)
            context.stop.clear()  # the stop ended the user's demonstration, not the run
        elif help == "model" and not _repair(library, planned, run, saved.id, secrets, desktop, context):
            return run, saved.id
        elif help == "skip":
            _skip(planned, run)
        elif help == "done":
            learn_result(library, known.task, run)
            _take_as_done(planned, run)
        if unconfirmed:
            return run, saved.id
        known = library.task(run.task)
        planned = plan(known.task, run.values)
        with run_records.ended_by_errors(run):
            approval.approved(library, known, [planned.rest(run)], context, has_begun=bool(run.steps))
            if not run_records.claim(library, saved.id, run):
                raise BadInput(f"Run {saved.id} is going on already.")
            context.watcher({"event": "run", "run": saved.id, "task": run.task})
            execution.perform(library, planned, run, saved.id, secrets, desktop, context)
    return run, saved.id


def repair_unasked(
    library: Library,
    planned: Plan,
    run: Run,
    run_id: int,
    secrets: dict[str, str],
    desktop: Desktop,
    context: JobContext,
) -> None:
    """Asks the model to repair a stuck run, once for each run. If the model cannot help, the run stays stuck."""
    try:
        if library.task(run.task).task != planned.task:  # the repair would undo a change made since it was queued
            return
        repaired = _repair(library, planned, run, run_id, secrets, desktop, context)
    except DeskhandError as error:
        context.tell("warning", f"I did not ask the model. {error}")
        return
    if repaired and run_records.claim(library, run_id, run):
        execution.perform(
            library, plan(library.task(run.task).task, run.values), run, run_id, secrets, desktop, context
        )


def _repair(
    library: Library,
    planned: Plan,
    run: Run,
    run_id: int,
    secrets: dict[str, str],
    desktop: Desktop,
    context: JobContext,
) -> bool:
    from deskhand.service.recovery import model_repair

    message, place = run.message, (run.at, run.past)
    stuck = model_repair.stuck_step(planned, run)
    try:
        steps, sentence = model_repair.steps_by_model(library, planned, run, run_id, secrets, desktop, context)
    except DeskhandError as error:
        if run.message == message:  # the repair was refused before it began
            raise
        run.status = "stopped" if isinstance(error, Stopped) else "stuck"
        run.message = f"{message} {error}" if (run.at, run.past) == place else str(error)
        library.update_run(run_id, run)
        return False
    _learn(library, planned, run, run_id, stuck, (steps, sentence), False, context, "the model")
    return True


def stuck_run(library: Library, run_id: int | None) -> SavedRun:
    ended = (saved for saved in library.runs(most=RUNS_SEARCHED) if saved.run.status not in ("queued", "skipped"))
    saved = library.run(run_id) if run_id is not None else next(ended, None)
    # A loop knows which rows it has done, so it can also go on after a stop or a crash.
    was_cut_off = saved is not None and saved.run.is_in_a_loop and saved.run.status in ("stopped", "failed", "unknown")
    was_cut_off |= saved is not None and bool(saved.run.sheet) and saved.run.status in ("stopped", "failed", "unknown")
    if saved is None or not (saved.run.status == "stuck" or was_cut_off):
        raise BadInput("Only a stuck run can go on, and this is none. `deskhand list runs` shows the runs.")
    if saved.run.desktop.startswith(FLEET):
        raise BadInput(f"Run {saved.id} was for a fleet, and cannot go on. Run it afresh.")
    if saved.run.request:
        raise BadInput(f"Run {saved.id} was a model's, and cannot go on. Ask again, or teach me the task.")
    # If other runs came since, this run's next step would act on whatever they left open.
    if saved.run.steps and library.store.has_steps_since(saved.id, saved.run.desktop):
        raise BadInput(f"Other runs have used the screen since run {saved.id}, so it cannot go on. Run it afresh.")
    return saved


def give_up(library: Library, run_id: int) -> None:
    if (run := library.run(run_id).run).status != "stuck":
        raise BadInput(f"Run {run_id} is not stuck, so there is nothing to give up.")
    run.status = "stopped"
    library.update_run(run_id, run)


def _confirmed(library: Library, saved: SavedRun) -> Run:
    """The last step was sent, and the user has seen that it worked."""
    run = saved.run
    run.status, run.message, run.steps[-1].evidence = "done", "Done, as you confirmed.", "you said that it worked"
    library.update_run(saved.id, run)
    return run


def _take_as_done(planned: Plan, run: Run) -> None:
    if run.past:  # it was sent, and only its result did not show
        run.steps[-1].evidence = "you said that it worked"
        return
    if not run.is_at_a_step or output_of(planned.steps[planned.position(run)]):
        raise BadInput("I need this step's result myself, so I must do it. Show it to me, or let me try again.")
    run.steps.append(_by_hand(run, "you did it", sent=True))
    run.past = True


def _by_hand(run: Run, evidence: str, sent: bool) -> StepTrace:
    last = run.steps[-1]
    return StepTrace(
        run.next_number, last.description, evidence=evidence, sent=sent, final=sent, path=run.at, position=last.position
    )


def can_be_skipped(planned: Plan, run: Run) -> bool:
    """A step that picks a record cannot, as later steps would act on the wrong one."""
    step, *later = planned.rest(run).steps
    needed = isinstance(step, Read) and any(step.name in slots_of(other) for other in later)
    # Skipping a step that was already sent is the user's word that it went through.
    was_sent = run.steps[-1].delivered and step_risk.acts_on_entries(step)
    return bool(later) and not needed and (was_sent or not (step.commits or slots_of(step)))


def _skip(planned: Plan, run: Run) -> None:
    if run.current_loop:
        run.leave_row_out()
        return
    if run.lacks_proof:
        _take_as_done(planned, run)
        return
    if not run.is_at_a_step:
        raise BadInput("The run is not stuck at a step that could be left out. Let it go on, or run it afresh.")
    if not can_be_skipped(planned, run):
        raise BadInput("The task cannot do without this step. Show it to me, or stop the run.")
    run.steps.append(_by_hand(run, "you skipped it", sent=False))
    run.past = True


def _watch(library: Library, planned: Plan, run: Run, run_id: int, desktop: Desktop, context: JobContext) -> None:
    values = planned.values | run.row | run.outputs
    stuck = planned.steps[planned.position(run)] if run.is_at_a_step else None
    sentence = shown_steps.sentence_for(stuck, values)
    recording = Recording(library, run.task, sentence, context)
    recording.record(desktop)
    if not (steps := recording.steps()):
        raise BadInput("I saw no clicks or keys. Show me the step while I am recording, or leave out --show.")
    stuck = shown_steps.gesture_shown(stuck, run.steps[-1].id, steps) if stuck else None
    target_shows = bool(stuck and shown_steps.shows(stuck, [execution.described(library, desktop)], values))
    _learn(library, planned, run, run_id, stuck, (steps, sentence), target_shows, context, "you")


def _learn(
    library: Library,
    planned: Plan,
    run: Run,
    run_id: int,
    stuck: Step | None,
    way: tuple[list[Step], Sentence],
    target_shows: bool,
    context: JobContext,
    who: Literal["you", "the model"],
) -> None:
    values = planned.values | run.row | run.outputs
    shown = shown_steps.learnt(planned.task, stuck, values, *way, target_shows)
    if any(tree.records_in(planned.task, Do)):
        shown = dataclasses.replace(
            shown, task=planned.task, message="I go on. To keep that, teach the called task again."
        )
    if shown.task != planned.task:
        check(shown.task)
        try:
            library.save(
                shown.task, change="shown a step" if who == "you" else "repaired by a model", base=planned.task
            )
        except ChangedMeanwhile:
            shown = dataclasses.replace(shown, message="I go on, but cannot keep that, as the task has changed since.")
    context.tell("learned", shown.message)
    if run.lacks_proof:
        run.steps[-1].evidence = f"{who} saw to it"
    # The step is not marked as done if it is a read, or if only a control's opening was shown. The run then does the
    # step itself, in the new way.
    is_whole = stuck == planned.steps[planned.position(run)]
    if stuck and is_whole and shown.did_the_step and not isinstance(stuck, Read):
        run.steps.append(_by_hand(run, f"{who} did it", sent=True))
        run.past = True
        library.update_run(run_id, run)
