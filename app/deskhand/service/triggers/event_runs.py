"""Queues a run for each event that a schedule waits for, exactly once."""

import contextlib
import queue
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from deskhand.service.library import slot_values
from deskhand.service.library.library import Library, SavedRun
from deskhand.service.library.text_limits import check_text
from deskhand.service.triggers import scheduler, schedules
from deskhand.service.triggers.events import event_slots, folder_watch
from deskhand.service.triggers.events.event_phrases import SHEETS, TriggerEvent
from deskhand.service.triggers.events.mail_watch import MailWatch
from deskhand.service.triggers.schedules import Schedule
from deskhand.task.errors import BadInput, Busy
from deskhand.task.plan import plan
from deskhand.task.text.file_endings import SHEET_ENDINGS
from deskhand_memory.schedule_rows import ScheduleRow

MOST_QUEUED = 50  # for one schedule; further files and runs wait their turn, and further calls are refused


class EventRuns:
    def __init__(self, library: Library, tell: Callable[[str], None] = lambda message: None) -> None:
        self._library, self._folders = library, folder_watch.FolderWatch()
        self._mail, self._for_mails = MailWatch(library, self._for_mail, self._has_room, tell), queue.SimpleQueue[int]()

    def close(self) -> None:
        self._folders.close()
        self._mail.close()

    def claim(self) -> Iterator[SavedRun]:
        """Queues and yields a run for each new file and each awaited run that is done."""
        rows = (row for row in self._library.schedules.all() if not row.paused and '"event"' in row.body)
        waiting = [(row, one, one.event) for row in rows if (one := schedules.decoded(row)) and one.event]
        may_have_files = self._folders.needs_a_look(
            frozenset(Path(event.folder) for *_, event in waiting if event.folder)
        )
        self._mail.watch({row.id: event for row, _, event in waiting if event.kind == "mail"})
        while not self._for_mails.empty():
            with contextlib.suppress(BadInput):  # its task may have been deleted
                yield self._library.run(self._for_mails.get())
        for row, schedule, event in waiting:
            with contextlib.suppress(BadInput):  # one damaged task must not hold up the other schedules
                if event.kind == "after":
                    yield from map(self._library.run, filter(None, self._after_runs(row, schedule, event)))
                elif event.kind == "folder" and may_have_files:
                    yield from map(self._library.run, filter(None, self._for_files(row, schedule, event)))

    def _has_room(self, schedule: int) -> bool:
        return sum(run.schedule == schedule for run in self._library.store.unfinished_runs()) < MOST_QUEUED

    def _queue(
        self,
        row: ScheduleRow,
        schedule: Schedule,
        marks: list[str],
        values: Mapping[str, str],
        remark: str,
        sheet: str = "",
    ) -> int | None:
        run, version = scheduler.run_of(self._library, row, schedule)
        # What an event brings is taken as it is, and never as the name of a fact.
        run.values, run.literal = run.values | dict(values), run.literal | frozenset(values)
        run.remark, run.sheet = remark, sheet
        run.is_unvouched = schedule.event is not None and schedule.event.kind == "mail"
        return self._library.schedules.arrive(row, marks, scheduler.due_run(run, version, self._library.clock()))

    def _after_runs(self, row: ScheduleRow, schedule: Schedule, event: TriggerEvent) -> Iterator[int | None]:
        library = self._library
        for number in library.schedules.runs_to_follow(row.id, event.task, event.last_run):
            if self._has_room(row.id):
                earlier = library.run(number).run
                names = event_slots.outputs_used(library, event, library.task(row.task).task, schedule.values)
                if earlier.sheet or not set(names.values()) <= set(
                    earlier.outputs
                ):  # a sheet's rows have runs of their own
                    library.schedules.arrive(row, [f"run {number}"], None)
                    continue
                values = {slot: earlier.outputs[name] for slot, name in names.items()}
                yield self._queue(row, schedule, [f"run {number}"], values, f"Run {number} of {event.task} was done.")

    def _for_files(self, row: ScheduleRow, schedule: Schedule, event: TriggerEvent) -> Iterator[int | None]:
        library, slot = self._library, event_slots.file_slot(self._library.task(row.task).task, schedule.values)
        for file, mark in folder_watch.files_in(Path(event.folder)):
            ending = file.suffix.lower()
            is_sheet = ending in SHEET_ENDINGS and (not slot or event.endings == SHEETS)
            is_wanted = ending in event.endings or not event.endings or event.endings == SHEETS
            if not (is_wanted and (is_sheet or slot)) or library.schedules.has_seen(row.id, mark):
                continue
            if self._folders.is_whole(file, mark) and self._has_room(row.id):
                with contextlib.suppress(OSError):
                    marks, values = [mark, folder_watch.content_mark(file)], {} if is_sheet else {slot: str(file)}
                    yield self._queue(row, schedule, marks, values, f"{file.name} arrived.", str(file) * is_sheet)
                self._folders.forget(file)

    def _for_mail(self, number: int, mark: str, saved: tuple[Path, list[Path]] | None) -> None:
        """A mail fills only the slot for a file. If it has several, that is their folder."""
        if not (row := self._library.schedules.get(number)) or not (schedule := schedules.decoded(row)):
            return
        if not saved:
            self._library.schedules.arrive(row, [mark], None)
            return
        (mail, files), task = saved, self._library.task(row.task).task
        slot = event_slots.file_slot(task, schedule.values)
        needs_the_mail = any(layout.is_mail for paper in task.papers for layout in paper.layouts) or not files
        file = mail if needs_the_mail else files[0] if len(files) == 1 else files[0].parent
        is_sheet = (
            not slot and bool(event_slots.open_slots(task, schedule.values)) and file.suffix.lower() in SHEET_ENDINGS
        )
        if run := self._queue(
            row, schedule, [mark], {slot: str(file)} if slot else {}, "A mail arrived.", str(file) * is_sheet
        ):
            self._for_mails.put(run)

    def ahead_of_time(self, number: int) -> SavedRun:
        """Queues one more run of a schedule that goes by the clock, with its values, secrets and approval."""
        row = schedules.find(self._library, number)
        if not (schedule := schedules.decoded(row)) or schedule.event:
            raise BadInput("That schedule needs its event to run. Run the task itself instead.")
        if any(run.schedule == row.id for run in self._library.store.unfinished_runs()):
            raise Busy("A run of that schedule is under way already. Wait for its end.")
        return self._library.run(self._queue(row, schedule, [], {}, "You asked for it ahead of its time.") or 0)

    def call(self, row: ScheduleRow, body: Mapping[str, object], key: str) -> SavedRun | None:
        """Queues a run for a call to a webhook. Returns None if a call with this key came before."""
        library, schedule = self._library, schedules.decoded(row)
        if not schedule or row.paused:
            raise Busy("This webhook is paused. Resume its schedule in Deskhand.")
        task, values = library.task(row.task).task, {}
        names = [slot.name for slot in event_slots.open_slots(task, schedule.values)]
        for name, value in body.items():
            if name not in names or not isinstance(value, str | int):
                raise BadInput(
                    f'A call can give only these values, as text: {", ".join(names) or "none"}. Check "{name[:50]}".'
                )
            values[name] = ("no", "yes")[value] if isinstance(value, bool) else str(value)
        check_text(key, "The Idempotency-Key")
        plan(task, slot_values.completed(task, schedule.values | values, library.facts(), frozenset(values))[0])
        if not self._has_room(row.id):
            raise Busy(f"{MOST_QUEUED} runs of this webhook are waiting already. Call again later.")
        number = self._queue(row, schedule, [f"call {key}"] if key else [], values, "Its webhook was called.")
        return library.run(number) if number else None
