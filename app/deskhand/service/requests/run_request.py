"""A request to run a task, from top to bottom: understand, approve, queue, run and record."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from deskhand.desktop.protocol import Desktop
from deskhand.service import replies
from deskhand.service.context import JobContext, Outcome
from deskhand.service.desktops.desktop_access import Postponed
from deskhand.service.editing.review_questions import open_questions
from deskhand.service.editing.revisions import Revision, revise
from deskhand.service.full_disk import patiently
from deskhand.service.inputs import named_files
from deskhand.service.library import settings, slot_values
from deskhand.service.library.library import Library, SavedRun, SavedTask, Unwritable
from deskhand.service.runs import approval, execution, run_records
from deskhand.service.runs.secret_lookup import secrets_for
from deskhand.task import step_risk
from deskhand.task.errors import DeskhandError, Stopped, Stuck
from deskhand.task.formats.upgrade import digest
from deskhand.task.plan import Plan, plan
from deskhand.task.reply_models import RunResult
from deskhand.task.run import Run
from deskhand.task.text import dates


def requested(
    library: Library, name: str, given: Mapping[str, str], context: JobContext, literal: frozenset[str] = frozenset()
) -> RunResult:
    """Runs the task once, or once for each row or file of what the request names."""
    task = library.task(name).task
    values = named_files.with_paths(library, task, given, context)
    if not (many := named_files.many_in(task, values)):
        return replies.result(*run_task(library, name, values, context, literal))
    from deskhand.service.batches import batch, batch_rows

    if context.ask_yes and not context.dry_run:
        _ask_open_questions(library, name, context.ask_yes)
    reading = batch_rows.SheetReading({slot: value for slot, value in values.items() if slot != many[0]})
    return batch.run_each(library, batch_rows.BatchRequest(name, many[1], reading, goes_on=True), context).reply


def run_task(
    library: Library, name: str, given: Mapping[str, str], context: JobContext, literal: frozenset[str] = frozenset()
) -> Outcome:
    """A value such as "my office" is replaced by the user's fact, unless its slot is in `literal`."""
    if context.ask_yes and not context.dry_run:
        _ask_open_questions(library, name, context.ask_yes)
    pending = _PendingRun.understand(library, name, given, literal, context)
    if context.dry_run:
        return pending.preview(), None
    secrets = pending.prepare(given)
    with run_records.ended_by_errors(pending.run):
        pending.approve()
        pending.enqueue()
        with pending.recording_errors():
            pending.carry_out(secrets)
    return pending.run, pending.number


def _ask_open_questions(library: Library, name: str, ask: Callable[[str], bool]) -> None:
    """A yes leaves the task as it was shown. After a no, the run stops and says where the other answers are."""
    for question in open_questions(library.task(name).task):
        first = question["answers"][0]
        if not ask(f"{question['question']} Shall I {first['label'].lower()}?"):
            return
        revise(library, name, None, msgspec.convert(first["revision"], Revision))


def run_queued(library: Library, queued: SavedRun, context: JobContext) -> Outcome:
    """Carries out a run that a schedule queued, or that an earlier service left in the queue."""
    run = queued.run
    context.approved, context.patience, context.unasked = run.approved, run.patience, bool(queued.schedule)
    dates.ZONE.set(run.zone)
    context.watcher({"event": "run", "run": queued.id, "task": run.task})
    with contextlib.suppress(DeskhandError), _recording_errors(library, queued.id, run):
        saved = library.task(run.task, queued.version)
        if run.called and run.called != digest(saved.task):  # a task that it calls has changed since it was approved
            context.approved = False
        if many := named_files.many_in(saved.task, run.values):
            run.sheet, run.values = str(many[1]), {slot: text for slot, text in run.values.items() if slot != many[0]}
        if run.is_unvouched and step_risk.pays(saved.task):
            doubt = "This task pays, and anyone can send a mail under another's address."
            raise Stuck(f"{doubt} I need your OK: deskhand continue --run {queued.id} --yes", code="needs_approval")
        if run.sheet:
            run_sheet(library, queued, context)
            return run, queued.id
        if queued.schedule:  # a fact may have changed since the schedule was made
            run.values, facts = slot_values.completed(saved.task, run.values, library.facts(), run.literal)
            run.facts |= facts
        pending = _PendingRun(library, context, saved, plan(saved.task, run.values), run, queued.id)
        secrets = pending.prepare({}, queued.schedule)
        if not context.approved and (doubt := approval.what_needs_approval(library, saved, [pending.plan])):
            raise Stuck(f"{doubt} I need your OK: deskhand continue --run {queued.id} --yes", code="needs_approval")
        pending.carry_out(secrets)
    return run, queued.id


def run_sheet(library: Library, queued: SavedRun, context: JobContext) -> None:
    """Runs the rows of a spreadsheet that arrived. Each row has a run of its own, and this one sums them up."""
    from deskhand.service.batches import batch

    run = queued.run
    if not patiently(lambda: run_records.claim(library, queued.id, run), context):
        return
    try:
        total = batch.run_arrived(library, run.task, Path(run.sheet), run.values, context).run
        run.status, run.message, run.seconds, run.code = total.status, total.message, total.seconds, total.code
    except Exception as error:
        run_records.end(run, error)
    patiently(lambda: library.update_run(queued.id, run), context)


@dataclass
class _PendingRun:
    """Carries a run through its stages. `number` is set once the run has been stored."""

    library: Library
    context: JobContext
    saved: SavedTask
    plan: Plan
    run: Run
    number: int | None = None

    @classmethod
    def understand(
        cls, library: Library, name: str, given: Mapping[str, str], literal: frozenset[str], context: JobContext
    ) -> "_PendingRun":
        """Finds the task, checks the values and works out the steps."""
        saved = library.task(name)
        run = Run(name, {}, approved=context.approved, patience=context.patience, zone=context.zone)
        given = named_files.with_paths(library, saved.task, given, context)
        run.values, run.facts = slot_values.completed(saved.task, given, library.facts(), literal)
        return cls(library, context, saved, plan(saved.task, run.values), run)

    def preview(self) -> Run:
        approval.announce(self.plan, self.context)
        self.run.status, self.run.message = "planned", "Nothing was done, as this was a dry run."
        return self.run

    def prepare(self, given: Mapping[str, str], schedule: int | None = None) -> dict[str, str]:
        """Loads everything that could fail halfway through the run, and returns the secrets that it will type."""
        execution.prepare(self.library, self.saved.task)
        return secrets_for(self.library, [self.plan], given, self.context, schedule)

    def approve(self) -> None:
        if self.context.access.fleet:
            self.saved, self.context = approval.approved_beforehand(self.library, self.saved, [self.plan], self.context)
        else:
            self.saved = approval.approved(self.library, self.saved, [self.plan], self.context)
        # If the run outlasts this service in the queue, the next one must not ask again what was answered here.
        self.run.approved |= not approval.first_commit([self.plan])

    def enqueue(self) -> None:
        """Stores the run as queued. Without a queue, as in a direct command, it is stored once it has the desktop."""
        if self.context.access.queues or self.context.access.fleet:
            self.run.status = "queued"
            self.number = run_records.begin(self.library, self.saved, self.run, self.context)

    def recording_errors(self) -> contextlib.AbstractContextManager[None]:
        if self.number is None:
            return contextlib.nullcontext()
        return _recording_errors(self.library, self.number, self.run)

    def carry_out(self, secrets: dict[str, str]) -> None:
        """Waits for the desktop or for a worker of a fleet, and takes the run to its end."""
        if self.context.access.fleet:
            self._send_to_fleet()
            return
        with self.context.access.occupied(
            self.context.watcher, self.context.stop, unasked=self.context.unasked
        ) as desktop:
            number = self._start()
            self._replay(number, secrets, desktop)
        if self.run.status == "stopped" and self.context.access.is_ending:
            self._record_shutdown(number)

    def _start(self) -> int:
        if self.number is None:
            self.number = run_records.begin(self.library, self.saved, self.run, self.context)
        elif not patiently(partial(run_records.claim, self.library, self.number, self.run), self.context):
            raise Stopped("It was taken out of the queue before it began.")
        return self.number

    def _replay(self, number: int, secrets: dict[str, str], desktop: Desktop) -> None:
        execution.perform(self.library, self.plan, self.run, number, secrets, desktop, self.context)
        if self.run.status == "stuck" and settings.MODEL_REPAIRS.of(self.library) == "yes":
            # This is slow to import, and most runs do not need it.
            from deskhand.service.recovery import stuck_runs

            stuck_runs.repair_unasked(self.library, self.plan, self.run, number, secrets, desktop, self.context)

    def _send_to_fleet(self) -> None:
        from deskhand.service.fleet.sending import sender  # it needs an optional package

        with sender(self.library, self.plan.task, self.context) as fleet:
            fleet.send(self.run, self._start())
            while fleet.under_way:
                fleet.collect()

    def _record_shutdown(self, number: int) -> None:
        """Records that the service ended mid-run. If nothing was clicked or typed yet, the run is queued again."""
        run = self.run
        if untouched := not any(step.sent for step in run.steps):
            run.status, run.steps, run.message = "queued", [], ""
            run.at, run.past = (), False
        else:
            run.status, run.message = "failed", "The service was ended in the middle. Check what was done."
        self.library.update_run(number, run)
        if untouched:
            raise Postponed


@contextlib.contextmanager
def _recording_errors(library: Library, number: int, run: Run) -> Iterator[None]:
    """Puts an error on the record of a run that is still in the queue."""
    try:
        yield
    except Postponed as error:
        raise Stopped(f"The service was ended. Run {number} stays queued, and goes on when it starts again.") from error
    except Exception as error:
        run_records.end(run, error)
        if (row := library.store.run(number)) and row.status == "queued":
            with contextlib.suppress(Unwritable):  # the library holds the record until it can be written
                library.update_run(number, run)
        raise
