"""Runs a task: checks its values, asks what must be asked, replays it and keeps its trace."""

import contextlib
import os
import shlex
import time
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from deskhand.desktop.connect import connect
from deskhand.desktop.protocol import Desktop
from deskhand.replay.runner import PATIENCE, Options, replay
from deskhand.service import settings, trace, values
from deskhand.service.library import Library, SavedTask, as_json, process_mark
from deskhand.service.order import Order, Outcome
from deskhand.sight import recogniser
from deskhand.sight.pixels import decoded
from deskhand.task import tree
from deskhand.task.errors import BadInput, DeskhandError, Stuck
from deskhand.task.model import Picture, Task, slots_of
from deskhand.task.plan import Plan, plan
from deskhand.task.run import Run
from deskhand.task.wording import describe_interruption, describe_step
from deskhand_memory.secrets import variable_for


def run(
    library: Library, name: str, given: Mapping[str, str], order: Order, literal: frozenset[str] = frozenset()
) -> Outcome:
    """No fact takes the place of a value in `literal`."""
    started, saved = time.monotonic(), library.task(name)
    result = Run(name, {})
    result.values, result.facts = values.completed(saved.task, given, library.facts(), literal)
    planned = plan(saved.task, result.values)
    if order.dry_run:
        announce(planned, order)
        result.status, result.message = "planned", "Nothing was done, as this was a dry run."
        return result, None
    run_id = None
    with contextlib.closing(prepared(saved.task, order)) as desktop:
        secrets = secrets_for(library, [planned], given, order)
        with ended_by_errors(result), desktop.lease():
            saved = approved(library, saved, [planned], order)
            run_id = begin(library, saved, result)
            perform(library, planned, result, run_id, secrets, desktop, order, started)
    return result, run_id


def announce(planned: Plan, order: Order) -> None:
    if planned.task.imported:
        for message in (what_it_launches(planned.task), *map(describe_interruption, planned.task.interruptions)):
            order.tell("imported", message)
    for number, step in enumerate(planned.steps, 1):
        ways = (", then ".join(describe_step(other, planned.values) for other in way) for way in step.ways)
        description = "; or ".join((describe_step(step, planned.values), *ways))
        order.watcher({"event": "step", "number": number, "of": len(planned.steps), "description": description})


def what_it_launches(task: Task) -> str:
    where = f" in {task.start.folder}" if task.start.folder else ""
    starts = f"may start this program{where}: {shlex.join(task.start.command)}"
    return f'The imported task "{task.name}" {starts if task.start.command else "starts no program"}'


def prepared(task: Task, order: Order) -> Desktop:
    recogniser.warm_up()
    for picture in tree.records_in(task, Picture):
        decoded(picture)  # a damaged one must show before the first click
    return connect(order.display)


@contextlib.contextmanager
def ended_by_errors(result: Run) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except DeskhandError as error:
        result.status, result.message = "stuck" if isinstance(error, Stuck) else "failed", str(error)


def approved(library: Library, saved: SavedTask, plans: list[Plan], order: Order) -> SavedTask:
    """Raises Stuck before anything is done, where a question would come up that nobody can answer."""
    task = saved.task
    if task.imported:
        announce(plans[0], order)
        if not (order.approved or (order.ask_yes and order.ask_yes("It has never run here. Do you trust it?"))):
            raise Stuck(f"{what_it_launches(task)}. It has never run here, so I did nothing. Approve it with --yes.")
    committing = (describe_step(step, one.values) for one in plans for step in one.steps if step.commits)
    if not order.approved and not order.ask_yes and (step := next(committing, None)):
        raise Stuck(f'"{step}" cannot be taken back, so I did nothing. Approve it with --yes.')
    if task.imported:
        return library.task(task.name, library.save(replace(task, imported=False), change="approved"))
    return saved


def secrets_for(library: Library, plans: list[Plan], given: Mapping[str, str], order: Order) -> dict[str, str]:
    task, secrets = plans[0].task, {}
    needed = {name for one in plans for step in tree.steps_in(one.steps, ways=True) for name in slots_of(step)}
    for slot in (slot.name for slot in task.slots if slot.secret and slot.name in needed):
        secret = given.get(slot) or library.secrets.get(task.name, slot)
        if not (secret := secret or (order.ask_secret and order.ask_secret(slot))):
            raise BadInput(f'The task "{task.name}" needs the secret {slot}. Put it in {variable_for(slot)}.')
        secrets[slot] = secret
    return secrets


def begin(library: Library, saved: SavedTask, result: Run, row: tuple[int, str] | None = None) -> int:
    settings.expire_pictures(library)
    return library.store.begin_run(result.task, saved.version, process_mark(os.getpid()), as_json(result), row)


def perform(
    library: Library,
    planned: Plan,
    result: Run,
    run_id: int,
    secrets: dict[str, str],
    desktop: Desktop,
    order: Order,
    started: float,
) -> None:
    """Takes the run from its position to its end."""

    def approve(step: str) -> bool:
        return order.approved or bool(order.ask_yes and order.ask_yes(f"{step}: this cannot be taken back. Go on?"))

    kept, known = trace.Trace(library, planned.task, result, run_id), trace.recent_looks(library, planned.task)
    options = Options(order.watcher, approve, kept.keep, order.stop, order.patience or PATIENCE, dict(known))
    try:
        replay(planned, result, secrets, desktop, options)
    finally:
        result.seconds = round(result.seconds + time.monotonic() - started, 2)
        kept.save()
    trace.keep_looks(library, planned.task, {m: look for m, look in options.looks.items() if known.get(m) != look})
