"""The user's tasks and runs, as objects."""

import contextlib
import difflib
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from deskhand.client.folder import data_folder
from deskhand.service.library import linking
from deskhand.service.process_marks import process_mark
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.tasks import Do, Task
from deskhand.task.run import UNDER_WAY, UNKNOWN_HEADING, Run
from deskhand.task.validation import check
from deskhand_memory.memories import Memories, Memory
from deskhand_memory.need_rows import Needs
from deskhand_memory.notices import Notices
from deskhand_memory.schedule_rows import Schedules
from deskhand_memory.secrets import Secrets
from deskhand_memory.store import RunRow, Store, TaskRow
from deskhand_memory.store_errors import Stale, StoreError, Unwritable

__all__ = ["Library", "Memory", "SavedRun", "SavedTask", "StoreError", "Unwritable"]

LONGEST_NAME = 100
OUTCOME_UNKNOWN = (
    f"{UNKNOWN_HEADING}Deskhand ended in the middle of this run, and will not repeat it. Check what was done."
)


class ChangedMeanwhile(BadInput):
    def __init__(self, task: str) -> None:
        super().__init__(f'"{task}" has changed since you looked at it. Look again, and then change it.')


@dataclass(frozen=True)
class SavedTask:
    task: Task
    version: int
    saved: str


@dataclass(frozen=True)
class SavedRun:
    id: int
    started: str
    run: Run
    folder: Path
    version: int  # the version of the task that was run
    schedule: int | None = None
    due: float | None = None


class Library:
    def __init__(self, folder: Path | None = None, clock: Callable[[], float] = time.time) -> None:
        self.store, self.clock = Store(data_folder(folder)), clock
        self.schedules, self.notices = Schedules(self.store.db), Notices(self.store.db)
        self.needs = Needs(self.store.db)
        self.secrets = Secrets(self.store.keyring_names)
        self.memories = Memories(self.store.db)
        self._decoded_before: dict[str, tuple[str, Task]] = {}  # checking hundreds of tasks anew would delay each list
        self._unwritten: dict[int, tuple[str, str]] = {}  # each run's status and body that a full disk did not take
        self._run_writer = threading.Lock()
        if self.store.former.exist():
            from deskhand.service.library.upgrading import upgrade

            upgrade(self.store)

    def close(self) -> None:
        self.store.close()

    def names(self) -> list[str]:
        return [row.name for row in self.store.tasks()]

    def task(self, name: str, version: int | None = None) -> SavedTask:
        if row := self.store.task(name, version):
            return self._decoded(row)
        raise self.unknown(name)

    def tasks(self) -> tuple[list[SavedTask], list[str]]:
        """Returns the usable tasks, and the names of the damaged ones."""
        sound, damaged = [], []
        for row in self.store.tasks():
            try:
                sound.append(self._decoded(row))
            except BadInput:
                damaged.append(row.name)
        return sound, damaged

    def _decoded(self, row: TaskRow, callers: tuple[str, ...] = ()) -> SavedTask:
        def called(name: str) -> Task:
            if name in (chain := (*callers, row.name)):
                raise BadInput(f"These tasks would call each other for ever: {', '.join(chain)}. Change one of them.")
            if not (other := self.store.task(name)):
                raise BadInput(f'"{row.name}" calls the task "{name}", which is gone. Teach that again.')
            return self._decoded(other, chain).task

        if (known := self._decoded_before.get(row.name)) and known[0] == row.body:
            return SavedTask(known[1], row.version, row.saved)
        try:
            stored = msgspec.structs.replace(msgspec.json.decode(row.body, type=Task), name=row.name)
            check(task := linking.linked(stored, called))
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise BadInput(f'The task "{row.name}" is damaged ({error}). Teach it again, or delete it.') from error
        if task is stored:  # a task that calls others changes with them
            self._decoded_before[row.name] = row.body, task
        return SavedTask(task, row.version, row.saved)

    def checked(self, task: Task) -> Task:
        """Returns the task as it would be read back, without saving it. Raises BadInput if it could not be."""
        return self._decoded(TaskRow(task.name, 0, "", as_json(linking.unlinked(task)), "", None)).task

    def callers_of(self, name: str) -> list[Task]:
        return [saved.task for saved in self.tasks()[0] if name in linking.calls_of(saved.task)]

    def unknown(self, name: str) -> BadInput:
        if name in self.unfinished():
            return BadInput(f'The lesson of "{name}" was cut short. {how_to_resume(name)}')
        close = difflib.get_close_matches(name, self.names(), 1)
        advice = f'Did you mean "{close[0]}"?' if close else "`deskhand list` shows those that there are."
        return BadInput(f'There is no task "{name}". {advice}')

    def unfinished(self) -> list[str]:
        """The tasks with a lesson that was cut short."""
        lessons = self.store.unfinished_lessons()
        return list(dict.fromkeys(lesson.task for lesson in lessons if len(self.store.moments(lesson.id)) > 1))

    def save(self, task: Task, lesson: int | None = None, change: str = "taught", base: Task | None = None) -> int:
        """Adds a version. `base` is the task that it was made from; if that is no longer the newest, it is refused."""
        with self.unchanged(base) as version:
            return self.store.save_task(task.name, as_json(linking.unlinked(task)), lesson, change, version)

    @contextlib.contextmanager
    def unchanged(self, base: Task | None) -> Iterator[int]:
        """Gives the number of the newest version, if that equals `base`. The store checks it again as it writes."""
        try:
            if base and (newest := self.task(base.name)).task != base:
                raise Stale(base.name)
            yield newest.version if base else 0
        except Stale as error:
            raise ChangedMeanwhile(str(error)) from error

    def undo(self, name: str) -> int:
        """Goes back to the task's previous version, and returns that version's number."""
        if name not in self.names():
            raise self.unknown(name)
        if not (version := self.store.undo(name)):
            raise BadInput(f'"{name}" has no earlier version to go back to. To get rid of it, use `deskhand delete`.')
        return version

    def facts(self) -> dict[str, str]:
        """Maps each fact's subject, in lower case, to its value."""
        return {fact.subject: fact.value for fact in self.memories.of_kind("fact")}

    def rename(self, name: str, new_name: str) -> None:
        self.task(name)
        check_name(new_name)
        if new_name in self.names():
            raise BadInput(f'There is a task "{new_name}" already. Choose another name, or delete that one first.')
        kept = {slot: self.secrets.stored(name, slot) for slot in self._secret_slots(name)}
        moved = [slot for slot, secret in kept.items() if secret and self.secrets.put(new_name, slot, secret)]
        callers = self.callers_of(name)
        self.store.rename_task(name, new_name)
        for caller in callers:
            self.save(tree.rewritten(caller, partial(_calling, name, new_name)), change="a called task renamed")
        for slot in moved:
            self.secrets.delete(name, slot)

    def delete(self, name: str) -> None:
        if name not in self.names() and name not in self.unfinished():
            raise self.unknown(name)
        if callers := self.callers_of(name):
            raise BadInput(f'"{callers[0].name}" calls "{name}". Delete that one first.')
        for slot in self._secret_slots(name):
            self.secrets.delete(name, slot)
        for schedule in self.schedules.all():
            if schedule.task == name:
                self.forget_secrets_of(schedule.id, name)
        self.store.delete_task(name)

    def forget_secrets_of(self, schedule: int, task: str) -> None:
        for slot in self._secret_slots(task):
            self.secrets.delete(keyring_name(schedule), slot)

    def _secret_slots(self, name: str) -> set[str]:
        """Returns the names of the secret slots in all versions of the task."""
        slots = set()
        for version, _, _ in self.store.history(name):
            with contextlib.suppress(BadInput):
                slots |= {slot.name for slot in self.task(name, version).task.slots if slot.secret}
        return slots

    def run(self, run_id: int) -> SavedRun:
        if row := self.store.run(run_id) if 0 < run_id < 2**63 else None:
            return self.saved_run(row)
        raise BadInput(f"There is no run {run_id}. `deskhand list runs` shows those that there are.")

    def runs(self, task: str | None = None, most: int = 20) -> list[SavedRun]:
        return [self.saved_run(row) for row in self.store.runs(task, most)]

    def saved_run(self, row: RunRow) -> SavedRun:
        try:
            run = msgspec.json.decode(self._unwritten.get(row.id, (row.status, row.body))[1], type=Run)
        except msgspec.DecodeError:
            run = Run(row.task, {}, "failed", message="The record of this run is damaged.")
        run.task = row.task
        if run.status in UNDER_WAY and row.owner != process_mark(int(row.owner.partition("@")[0])):
            run.status, run.message = "unknown", OUTCOME_UNKNOWN
        return SavedRun(row.id, row.started, run, self.store.run_folder(row.id), row.version, row.schedule, row.due)

    def update_run(self, run_id: int, run: Run) -> bool:
        """Returns False if the run was deleted. A record that cannot be written is kept for `write_held_runs`."""
        with self._run_writer:
            self._unwritten[run_id] = run.status, as_json(run)
            return self._write_run(run_id)

    def write_held_runs(self) -> None:
        with self._run_writer:
            for run_id in list(self._unwritten):
                self._write_run(run_id)

    def _write_run(self, run_id: int) -> bool:
        exists = self.store.update_run(run_id, *self._unwritten[run_id])
        del self._unwritten[run_id]
        return exists


def _calling(name: str, new_name: str, record: Any) -> Any:
    return msgspec.structs.replace(record, task=new_name) if isinstance(record, Do) and record.task == name else record


def as_json(record: msgspec.Struct) -> str:
    return msgspec.json.encode(record).decode()


def keyring_name(schedule: int) -> str:
    """Returns the name under which a schedule's secrets are kept in the keyring. No task can have this name."""
    return f"\tschedule {schedule}"


def check_name(name: str) -> None:
    if not name.strip() or len(name) > LONGEST_NAME or not name.isprintable():
        raise BadInput(f"A task's name needs 1 to {LONGEST_NAME} printable characters, such as add-customer.")


def how_to_resume(name: str) -> str:
    return f'What you did is kept: go on with it, or just save it, with `deskhand teach "{name}" --say "..." --resume`.'
