"""Starts a job for each run that a trigger has queued, and tells the user how it ended."""

import contextlib
from collections.abc import Mapping

from deskhand.service import replies
from deskhand.service.context import JobContext
from deskhand.service.jobs.job_runner import JobRunner
from deskhand.service.jobs.notice_board import NoticeBoard
from deskhand.service.library.library import Library, SavedRun
from deskhand.service.triggers import scheduler, schedules
from deskhand.service.triggers.event_runs import EventRuns
from deskhand.service.triggers.events import webhooks
from deskhand.task.errors import BadInput, Stopped
from deskhand.task.reply_models import RunResult
from deskhand.task.run import HERE, OWN
from deskhand_memory.schedule_rows import ScheduleRow

PLACING_SECONDS = 10


class TriggeredRuns:
    def __init__(self, library: Library, jobs: JobRunner, notices: NoticeBoard, has_own_desktop: bool) -> None:
        self._library, self._jobs, self._has_own_desktop = library, jobs, has_own_desktop
        self._notice, self._last_time = notices.post, float("inf")
        self._event_runs = EventRuns(library, lambda message: notices.post("help", message))
        self._left_over = [row.id for row in library.store.unfinished_runs()]

    def start_due(self) -> None:
        """Starts the runs that have come due. The service calls this every second."""
        if (now := self._library.clock()) < self._last_time:
            scheduler.follow_clock_back(self._library)
        self._last_time = now
        for queued in scheduler.claim_due(self._library, self._notice):
            self._start(queued)
        for queued in self._event_runs.claim():
            self._start(queued)

    def call(self, webhook: ScheduleRow, values: Mapping[str, object], key: str) -> int | None:
        """Starts a run for a call to a webhook, and returns its number. A repeated call starts none."""
        if queued := self._event_runs.call(webhook, values, key):
            self._start(queued)
        return queued.id if queued else None

    def run_now(self, schedule: int) -> int:
        self._start(queued := self._event_runs.ahead_of_time(schedule))
        return queued.id

    def close(self) -> None:
        self._event_runs.close()

    def recover(self) -> None:
        """Takes up the runs that the last service left. A run of another process that is still alive is left alone."""
        library = self._library
        scheduler.drop_stale(library, self._notice)
        for saved in map(library.saved_run, filter(None, map(library.store.run, self._left_over))):
            if saved.run.status == "unknown":
                if saved.run.sheet:
                    from deskhand.service.batches.sheet_preview import what_is_left

                    saved.run.status, saved.run.message = "stuck", what_is_left(library, saved)
                library.update_run(saved.id, saved.run)
                scheduler.report(library, saved, self._notice)
            elif saved.run.status == "queued":
                self._start(saved)

    def _start(self, queued: SavedRun) -> None:
        def do(context: JobContext) -> RunResult:
            # An idle service should not have to load the code for runs.
            from deskhand.service.requests import run_request

            outcome = run_request.run_queued(self._library, queued, context)
            result = replies.result(*outcome)
            with contextlib.suppress(BadInput):  # the run was deleted with its task
                ended = self._library.run(queued.id)
                self._post(ended, result, context)
                scheduler.report(self._library, ended, self._notice)
            return result

        if any(job.about.get("run") == queued.id for job in self._jobs.under_way()):
            return
        desktop = queued.run.desktop if self._has_own_desktop or queued.run.desktop != OWN else HERE
        with contextlib.suppress(Stopped):
            job = self._jobs.start(
                {"do": "run", "task": queued.run.task, "run": queued.id, "desktop": desktop}, False, do
            )
            job.placed.wait(PLACING_SECONDS)  # so that the runs keep their order

    def _post(self, ended: SavedRun, result: RunResult, context: JobContext) -> None:
        row = self._library.schedules.get(ended.schedule)
        if row and (schedule := schedules.decoded(row)) and schedule.post_to and ended.run.status != "queued":
            if fault := webhooks.post(schedule.post_to, result, context.stop):
                host = webhooks.host_of(schedule.post_to)
                self._notice(
                    "help", f"I could not send the result of {ended.run.task} to {host}, as {fault}.", ended.id
                )
