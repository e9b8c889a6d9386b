"""The user's tasks and runs, as objects."""

import difflib
import os
from dataclasses import dataclass
from pathlib import Path

import msgspec
import platformdirs
import psutil

from deskhand.task import template
from deskhand.task.errors import BadInput
from deskhand.task.model import Read, Task, marks_of, slots_of, targets_of
from deskhand.task.run import Run
from deskhand_memory.secrets import Secrets
from deskhand_memory.store import RunRow, Store, StoreError, TaskRow

__all__ = ["Library", "SavedRun", "SavedTask", "StoreError"]

LONGEST_NAME = 100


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


class Library:
    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or Path(os.environ.get("DESKHAND_HOME") or platformdirs.user_data_dir("deskhand", False))
        self.store = Store(folder.expanduser().absolute())
        self.secrets = Secrets(self.store.folder)

    def close(self) -> None:
        self.store.close()

    def names(self) -> list[str]:
        return [row.name for row in self.store.tasks()]

    def task(self, name: str) -> SavedTask:
        if row := self.store.task(name):
            return _decoded(row)
        raise self.unknown(name)

    def tasks(self) -> tuple[list[SavedTask], list[str]]:
        """The sound ones, and the names of the damaged ones."""
        sound, damaged = [], []
        for row in self.store.tasks():
            try:
                sound.append(_decoded(row))
            except BadInput:
                damaged.append(row.name)
        return sound, damaged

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

    def save(self, task: Task, lesson: int | None = None) -> int:
        return self.store.save_task(task.name, msgspec.json.encode(task).decode(), lesson)

    def rename(self, name: str, new_name: str) -> None:
        task = self.task(name).task
        check_name(new_name)
        if new_name in self.names():
            raise BadInput(f'There is a task "{new_name}" already. Choose another name, or delete that one first.')
        kept = {slot.name: self.secrets.stored(name, slot.name) for slot in task.slots if slot.secret}
        moved = [slot for slot, secret in kept.items() if secret and self.secrets.put(new_name, slot, secret)]
        self.store.rename_task(name, new_name)
        for slot in moved:
            self.secrets.delete(name, slot)

    def delete(self, name: str) -> None:
        if name not in self.names() and name not in self.unfinished():
            raise self.unknown(name)
        for saved in self.tasks()[0]:
            for slot in saved.task.slots if saved.task.name == name else ():
                if slot.secret:
                    self.secrets.delete(name, slot.name)
        self.store.delete_task(name)

    def run(self, run_id: int) -> SavedRun:
        if row := self.store.run(run_id) if run_id < 2**63 else None:
            return self._saved_run(row)
        raise BadInput(f"There is no run {run_id}. `deskhand list runs` shows those that there are.")

    def runs(self, task: str | None = None, most: int = 20) -> list[SavedRun]:
        return [self._saved_run(row) for row in self.store.runs(task, most)]

    def _saved_run(self, row: RunRow) -> SavedRun:
        try:
            run = msgspec.json.decode(row.body, type=Run)
        except msgspec.DecodeError:
            run = Run(row.task, {}, "failed", message="The record of this run is damaged.")
        run.task = row.task
        if run.status == "running" and row.owner != process_mark(int(row.owner.partition("@")[0])):
            run.status, run.message = "failed", "Deskhand ended in the middle of this run. Check what was done."
        return SavedRun(row.id, row.started, run, self.store.run_folder(row.id))


def process_mark(pid: int) -> str:
    """Names a running process. Its number alone is soon given to another."""
    try:
        return f"{pid}@{psutil.Process(pid).create_time():.0f}"
    except psutil.Error:
        return ""


def check_name(name: str) -> None:
    if not name.strip() or len(name) > LONGEST_NAME or not name.isprintable():
        raise BadInput(f"A task's name needs 1 to {LONGEST_NAME} printable characters, such as add-customer.")


def how_to_resume(name: str) -> str:
    return f'What you did is kept: go on with it, or just save it, with `deskhand teach "{name}" --say "..." --resume`.'


def _decoded(row: TaskRow) -> SavedTask:
    try:
        task = msgspec.json.decode(row.body, type=Task)
        _check(task)
    except (msgspec.DecodeError, ValueError) as error:
        raise BadInput(f'The task "{row.name}" is damaged ({error}). Teach it again, or delete it.') from error
    return SavedTask(msgspec.structs.replace(task, name=row.name), row.version, row.saved)


def _check(task: Task) -> None:
    """What the types alone do not rule out, and would otherwise show only halfway through a run."""
    known = {slot.name for slot in task.slots}
    if not set(template.slots_in(task.sentence)) <= known:
        raise ValueError("its sentence names a slot that it does not have")
    for step in task.steps:
        if not slots_of(step) <= known:
            raise ValueError(f"step {step.id} uses a slot that the task does not have")
        for mark in (mark for target in targets_of(step) for mark in marks_of(target)):
            lacking = {"icon": not mark.picture, "text": not mark.text, "area": not mark.enclosure}.get(mark.kind)
            if lacking or min(mark.box.w, mark.box.h) < 1:
                raise ValueError(f"step {step.id} has lost its target")
        known |= {step.name} if isinstance(step, Read) else set()
