"""Runs a task: checks its values, asks what must be asked, replays it and keeps its trace."""

import contextlib
import dataclasses
import shlex
import time
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from deskhand.desktop.protocol import Desktop
from deskhand.replay.interpreter import PATIENCE, Options, replay
from deskhand.replay.observer import Controls, Observer
from deskhand.screen.pixels import recogniser
from deskhand.screen.pixels.pictures import decoded
from deskhand.service import settings, trace, values
from deskhand.service.desks import Postponed
from deskhand.service.library import Library, SavedRun, SavedTask, as_json, keyring_name, process_mark
from deskhand.service.order import Order, Outcome
from deskhand.service.signing_in import SignIns
from deskhand.task import dates, tree
from deskhand.task.errors import BadInput, DeskhandError, Stopped, Stuck
from deskhand.task.frame import Frame
from deskhand.task.model import Picture, Task, slots_of
from deskhand.task.plan import Plan, plan
from deskhand.task.run import Run
from deskhand.task.wording import describe_interruption, describe_step, describe_ways
from deskhand_memory.secrets import variable_for

OWN_FAULT = "Deskhand failed by a fault of its own. Check what was done."


def run(
    library: Library, name: str, given: Mapping[str, str], order: Order, literal: frozenset[str] = frozenset()
) -> Outcome:
    """No fact takes the place of a value in `literal`."""
    saved, result = library.task(name), Run(name, {}, approved=order.approved, patience=order.patience, zone=order.zone)
    result.values, result.facts = values.completed(saved.task, given, library.facts(), literal)
    planned = plan(saved.task, result.values)
    if order.dry_run:
        announce(planned, order)
        result.status, result.message = "planned", "Nothing was done, as this was a dry run."
        return result, None
    prepare(library, saved.task)
    secrets, run_id = secrets_for(library, [planned], given, order), None
    with ended_by_errors(result):
        saved = approved(library, saved, [planned], order)
        if order.desk.fleet:
            order = approved_beforehand([planned], order)
        if order.desk.queues or order.desk.fleet:
            result.status = "queued"
            run_id = begin(library, saved, result, order)
            with _kept(library, run_id, result):
                _take_turn(library, planned, result, run_id, secrets, order)
        else:
            with order.desk.occupied(order.watcher, order.stop) as desktop:
                run_id = begin(library, saved, result, order)
                _perform_with_repair(library, planned, result, run_id, secrets, desktop, order)
    return result, run_id


def run_queued(library: Library, queued: SavedRun, order: Order) -> Outcome:
    """One that a schedule queued, or that an earlier service left in the queue."""
    result = queued.run
    order.approved, order.patience = result.approved, result.patience
    dates.ZONE.set(result.zone)
    order.watcher({"event": "run", "run": queued.id, "task": result.task})
    with contextlib.suppress(DeskhandError), _kept(library, queued.id, result):
        saved = library.task(result.task, queued.version)
        if queued.schedule:  # facts count as they are now
            result.values, facts = values.completed(saved.task, result.values, library.facts(), result.literal)
            result.facts |= facts
        planned = plan(saved.task, result.values)
        prepare(library, saved.task)
        secrets = secrets_for(library, [planned], {}, order, queued.schedule)
        if not order.approved and (step := first_commit([planned])):
            raise Stuck(f'"{step}" cannot be taken back, so I need your OK: deskhand continue --run {queued.id} --yes')
        _take_turn(library, planned, result, queued.id, secrets, order)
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
    library: Library, planned: Plan, result: Run, run_id: int, secrets: dict[str, str], order: Order
) -> None:
    def begin_it() -> None:
        if not claim(library, run_id, result):
            raise Stopped("It was taken out of the queue before it began.")

    if order.desk.fleet:
        from deskhand.service.fleet.sending import sender

        with sender(library, planned.task, order) as fleet:
            begin_it()
            fleet.send(result, run_id)
            while fleet.under_way:
                fleet.collect()
        return
    with order.desk.occupied(order.watcher, order.stop) as desktop:
        begin_it()
        _perform_with_repair(library, planned, result, run_id, secrets, desktop, order)
    if result.status == "stopped" and order.desk.is_ending:
        if untouched := not any(step.sent for step in result.steps):
            result.status, result.steps, result.message = "queued", [], ""
            result.at, result.past = (), False
        else:
            result.status, result.message = "failed", "The service was ended in the middle. Check what was done."
        library.update_run(run_id, result)
        if untouched:
            raise Postponed


def claim(library: Library, run_id: int, result: Run) -> bool:
    status, result.status = result.status, "running"
    return library.store.claim_run(run_id, status, process_mark(), as_json(result))


def announce(planned: Plan, order: Order) -> None:
    if planned.task.imported:
        for message in (what_it_launches(planned.task), *map(describe_interruption, planned.task.interruptions)):
            order.tell("imported", message)
    for number, step in enumerate(planned.steps, 1):
        description = "; or ".join((describe_step(step, planned.values), *describe_ways(step, planned.values)))
        order.watcher({"event": "step", "number": number, "of": len(planned.steps), "description": description})


def what_it_launches(task: Task) -> str:
    starts = [
        f"may start this program{f' in {start.folder}' if start.folder else ''}: {shlex.join(start.command)}"
        + f" (or with {start.address})" * bool(start.address)
        for start in (task.start, *task.others)
        if start.command
    ]
    return f'The imported task "{task.name}" {"; and ".join(starts) or "starts no program"}'


def prepare(library: Library, task: Task) -> None:
    recogniser.warm_up()
    for picture in tree.records_in(task, Picture):
        decoded(picture)  # a damaged one must show before the first click
    settings.expire_pictures(library)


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


def first_commit(plans: Iterable[Plan]) -> str:
    return next((describe_step(step, one.values) for one in plans for step in one.steps if step.commits), "")


def trusted(library: Library, saved: SavedTask, planned: Plan, order: Order) -> SavedTask:
    if not (task := saved.task).imported:
        return saved
    announce(planned, order)
    question = f"{what_it_launches(task)}. It has never run here. Do you trust it?"
    if not (order.approved or (order.ask_yes and order.ask_yes(question))):
        raise Stuck(f"{what_it_launches(task)}. It has never run here, so I did nothing. Approve it with --yes.")
    return library.task(task.name, library.save(replace(task, imported=False), change="approved"))


def approved(library: Library, saved: SavedTask, plans: list[Plan], order: Order) -> SavedTask:
    """Raises Stuck before anything is done, where a question would come up that nobody can answer."""
    saved = trusted(library, saved, plans[0], order)
    if not order.approved and not order.ask_yes and (step := first_commit(plans)):
        raise Stuck(f'"{step}" cannot be taken back, so I did nothing. Approve it with --yes.')
    return saved


def approved_beforehand(plans: list[Plan], order: Order) -> Order:
    """For rows, and for a fleet, where nobody is asked at the step itself."""
    if (step := first_commit(plans)) and not order.approved and order.ask_yes:
        go_on = f"Do the like for all {len(plans)} rows?" if len(plans) > 1 else "Go on?"
        if not order.ask_yes(f'"{step}" cannot be taken back. {go_on}'):
            raise Stuck("That was not approved, so I did nothing.")
        return dataclasses.replace(order, approved=True)
    return order


def secrets_for(
    library: Library, plans: list[Plan], given: Mapping[str, str], order: Order, schedule: int | None = None
) -> dict[str, str]:
    task, secrets = plans[0].task, dict[str, str]()
    if order.desk.fleet:
        if slot := next((slot.name for slot in task.slots if slot.secret and slot.name in given), ""):
            advice = f'Keep it on each worker with: deskhand worker --secret "{task.name}/{slot}"'
            raise BadInput(f"The secret {slot} is never sent to a fleet. {advice}")
        return secrets
    steps = [step for one in plans for step in tree.steps_in(one.steps, ways=True)]
    used = {name for step in steps for name in slots_of(step)}
    needed = {name for step in steps if not step.signs_in for name in slots_of(step)}
    for slot in (slot.name for slot in task.slots if slot.secret and slot.shape != "code" and slot.name in used):
        secret = given.get(slot) or order.secrets.get(variable_for(slot))
        secret = secret or (library.secrets.stored(keyring_name(schedule), slot) if schedule else None)
        secret = secret or library.secrets.get(task.name, slot)
        if not secret and slot not in needed:  # it is asked for if the application does
            continue
        if not (secret := secret or (order.ask_secret and order.ask_secret(slot))):
            raise BadInput(f'The task "{task.name}" needs the secret {slot}. Put it in {variable_for(slot)}.')
        secrets[slot] = secret
    return secrets


def begin(library: Library, saved: SavedTask, result: Run, order: Order, **batch: str | int) -> int:
    result.desktop = order.desk.name
    run_id = library.store.begin_run(
        result.task, saved.version, process_mark(), as_json(result), result.status, **batch
    )
    order.watcher({"event": "run", "run": run_id, "task": result.task})
    return run_id


def perform(
    library: Library, planned: Plan, result: Run, run_id: int, secrets: dict[str, str], desktop: Desktop, order: Order
) -> None:
    """Takes the run from its place to its end."""

    def approve(step: str) -> bool:
        return order.approved or wait_for_yes(f"{step}: this cannot be taken back. Go on?", kept, order)

    started = time.monotonic()
    kept = trace.Trace(library, planned.task, result, run_id)
    options = options_for(library, kept, order)
    options.approve = approve
    options.may_repeat = lambda step: wait_for_yes(f"{step}: this may have gone through. Do it again?", kept, order)
    sign_ins = SignIns(library, planned.task, order)
    options.sign_ins, options.secret = sign_ins.of_other_tasks, sign_ins.secret
    order.watcher({"event": "plan", "steps": [s.label or describe_step(s, planned.values) for s in planned.steps]})
    try:
        replay(planned, result, secrets, desktop, options)
    except Exception as error:  # the service lives on, and so would the run's "running"
        end(result, error)
        raise
    finally:
        result.seconds = round(result.seconds + time.monotonic() - started, 2)
        kept.save()


def options_for(library: Library, kept: trace.Trace, order: Order) -> Options:
    options = Options(order.watcher, keep=kept.keep, stop=order.stop, patience=order.patience or PATIENCE)
    options.lend = lambda: order.desk.lend(order.watcher, order.stop)
    options.glide, options.stop_chord = order.desk.glide, settings.STOP_HOTKEY.of(library)
    options.pixels_only = settings.SENSE.of(library) == "pixels"
    return options


def described(library: Library, desktop: Desktop) -> Frame:
    """The screen as it is now, with the tree of the window in front."""
    with contextlib.closing(
        Observer(desktop, Controls(pixels_only=settings.SENSE.of(library) == "pixels"))
    ) as observer:
        return observer.described(observer.frame, [observer.frame.active])


def wait_for_yes(question: str, kept: trace.Trace, order: Order) -> bool:
    if not order.ask_yes:
        return False
    kept.run.status = "waiting"
    kept.save()
    answer = order.ask_yes(question)
    kept.run.status = "running"
    if order.stop.is_set():
        raise Stopped("You stopped the run.")
    return answer


def _perform_with_repair(
    library: Library, planned: Plan, result: Run, run_id: int, secrets: dict[str, str], desktop: Desktop, order: Order
) -> None:
    perform(library, planned, result, run_id, secrets, desktop, order)
    if result.status == "stuck" and settings.MODEL_REPAIRS.of(library) == "yes":
        from deskhand.service import continuing

        continuing.repair_unasked(library, planned, result, run_id, secrets, desktop, order)
