"""Queues a run for each schedule that is due, and makes notices of the results."""

import datetime
import itertools
from collections.abc import Callable, Iterator

from deskhand.service.full_disk import is_nearly_full
from deskhand.service.library.library import Library, SavedRun, as_json
from deskhand.service.library.linking import calls_of
from deskhand.service.triggers import schedules
from deskhand.service.triggers.schedules import Schedule
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.formats.upgrade import digest
from deskhand.task.model.tasks import If
from deskhand.task.run import UNDER_WAY, Run
from deskhand_memory.schedule_rows import DueRun, ScheduleRow

# A time that is noticed later than this was missed: the computer slept, or the service was not running.
LATE_SECONDS = 120
STALE_SECONDS = 3600
MOST_STUCK = 3
MOST_COUNTED = 1000
NEEDS_HELP = ("stuck", "failed", "unknown")

Tell = Callable[[str, str, int], None]  # a notice's kind, message and run


def claim_due(library: Library, tell: Tell) -> Iterator[SavedRun]:
    """Queues the runs that have come due. Each is yielded at once, so that a later failure cannot strand it."""
    drop_stale(library, tell)
    now = library.clock()
    for row in library.schedules.due(now):
        if not (schedule := schedules.decoded(row)):
            library.schedules.change(row.id, paused="It is damaged. Remove it, and schedule the task again.")
            continue
        first = _first_open_time(library, row, schedule, now)
        runs = _runs_for(library, row._replace(due=first), schedule, now) if first <= now else []
        for saved in map(library.run, library.schedules.claim(row, schedule.recurrence.next_after(now), runs)):
            if saved.run.status == "queued":
                yield saved
            elif saved.run.remark:
                tell("skipped", f"{saved.run.task}: {saved.run.message}", saved.id)


def follow_clock_back(library: Library) -> None:
    """Sets back each schedule that waits for a later time than its next one, because the clock had been ahead."""
    for row in library.schedules.all():
        schedule = schedules.decoded(row)
        if schedule and schedule.resumed and (due := schedule.recurrence.next_after(library.clock())) < row.due:
            library.schedules.rewind(row, due)


def _first_open_time(library: Library, row: ScheduleRow, schedule: Schedule, now: float) -> float:
    """When a clock that was behind is put right, the times that it passes over have been dealt with before."""
    due, started = library.schedules.latest_until(row.id, now)
    is_on_time = now - row.due < LATE_SECONDS
    if is_on_time or (row.due > due and not row.due < schedule.resumed <= now):
        return row.due
    began = datetime.datetime.fromisoformat(started).timestamp() if started else 0
    return schedule.recurrence.next_after(max(one for one in (due, began, schedule.resumed) if one <= now))


def drop_stale(library: Library, tell: Tell) -> None:
    """Skips the runs that have been queued too long, if their schedule says to skip missed times."""
    late = (row for row in library.store.unfinished_runs() if row.due and library.clock() - row.due > STALE_SECONDS)
    for saved in (library.saved_run(row) for row in late if row.status == "queued"):
        row = library.schedules.get(saved.schedule)
        if row and (schedule := schedules.decoded(row)) and schedule.missed == "skip":
            saved.run.status, saved.run.message = "skipped", "Skipped, as it could not begin within an hour."
            library.update_run(saved.id, saved.run)
            tell("skipped", f"{saved.run.task}: {saved.run.message}", saved.id)


def run_of(library: Library, row: ScheduleRow, schedule: Schedule) -> tuple[Run, int]:
    """Returns a new run for the schedule, and the version of the task that it is for."""
    run = Run(row.task, dict(schedule.values), "queued", desktop=schedule.desktop)
    run.zone, run.literal = schedule.recurrence.zone, schedule.literal
    try:
        saved = library.task(row.task)
    except BadInput:  # its run will say what is wrong
        return run, library.store.history(row.task)[-1][0]
    run.approved, run.called = schedule.approved == digest(saved.task), digest(saved.task) * bool(calls_of(saved.task))
    return run, saved.version


def due_run(run: Run, version: int, due: float) -> DueRun:
    return DueRun(due, version, run.status, as_json(run))


def _runs_for(library: Library, row: ScheduleRow, schedule: Schedule, now: float) -> list[DueRun]:
    """Returns at most one run to do, and one skipped record for all the times that are passed over."""
    recurrence, (run, version) = schedule.recurrence, run_of(library, row, schedule)

    def run_at(due: float, skipped: str = "", remark: str = "") -> DueRun:
        run.status, run.message, run.remark = "skipped" if skipped else "queued", skipped, remark
        return due_run(run, version, due)

    def until_now(after: float) -> list[float]:
        return list(itertools.islice(itertools.takewhile(lambda t: t <= now, recurrence.times(after)), MOST_COUNTED))

    times = [row.due, *until_now(row.due)]
    last = next(map(library.saved_run, library.store.runs_of_schedule(row.id, 1)), None)
    if last and last.run.status in ("queued", *UNDER_WAY):
        why = f"Skipped {_counted(times, schedule)}, as run {last.id} had not ended."
        told_before = library.runs(row.task, 1)[0].run.status == "skipped"
        return [run_at(row.due, why, "" if told_before else "The run before had not ended.")]
    recent = [time for time in (row.due, *until_now(max(row.due, now - LATE_SECONDS))) if time > now - LATE_SECONDS]
    missed = [time for time in times if time not in recent[-1:]]
    remark = f"I was not running {_counted(missed, schedule)}." if missed else ""
    if recent:
        return [*[run_at(row.due, f"Skipped: {remark}", remark)] * bool(missed), run_at(recent[-1])]
    return [run_at(row.due, f"Skipped: {remark}" * (schedule.missed == "skip"), remark)]


def _counted(times: list[float], schedule: Schedule) -> str:
    first = f"{schedule.recurrence.local(times[0]):%Y-%m-%d at %H:%M}" if times else ""
    later = f"over {MOST_COUNTED - 1}" if len(times) > MOST_COUNTED else len(times) - 1
    return f"on {first}" + (f" and {later} later time{'s' * (later != 1)}" if later else "")


def _news(library: Library, schedule: Schedule, run: Run, before: Run) -> str:
    rule, blocks = schedule.tell, tree.tested_blocks(library.task(run.task).task)
    if (
        rule.on == "change"
        and blocks
        and all(isinstance(one, If) and not (one.steps or one.otherwise) for one in blocks)
    ):
        return run.message * any(run.branches.values())  # the task itself says "tell me if"
    if (run.loops or run.sheet) and (
        rule.on == "always" or (rule.on == "change" and before.table not in (None, run.table))
    ):
        return run.message
    return rule.news(run.series if rule.on == "change" else run.every_reading, before.every_reading)


def report(library: Library, saved: SavedRun, tell: Tell) -> None:
    """Sends the notices for a run that nobody was waiting for, and pauses a schedule that keeps needing help."""
    run = saved.run
    row = library.schedules.get(saved.schedule)
    if run.status in NEEDS_HELP:
        tell("help", f"{run.task or run.request} needs you. {run.message}", saved.id)
    if not row or not (schedule := schedules.decoded(row)):
        return
    earlier = [library.saved_run(other) for other in library.store.runs_of_schedule(row.id, 50)]
    if run.status == "done":
        read = (one.run for one in earlier if one.id < saved.id and one.run.status == "done")
        before = next((other for other in read if other.values == run.values), Run("", {}))
        if news := _news(library, schedule, run, before):
            tell("result", f"{run.task}: {news}", saved.id)
        if schedule.recurrence.once and not schedule.event and row.due == float("inf"):
            schedules.remove(library, row.id)
    latest = [
        one.run.status in NEEDS_HELP and one.run.code != "storage" and not (one.run.unread or one.run.is_unvouched)
        for one in earlier[:MOST_STUCK]
        if (one.due or 0) > schedule.resumed
    ]
    if sum(latest) == MOST_STUCK and not row.paused and not is_nearly_full(library):
        why = f"Its last {MOST_STUCK} runs needed help. The last one said: {run.message}"
        library.schedules.change(row.id, paused=f"Its last {MOST_STUCK} runs needed help; see run {saved.id}.")
        tell("paused", f"I paused the schedule of {run.task}. {why}", saved.id)
