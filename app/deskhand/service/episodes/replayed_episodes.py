"""Replays a taught task with the rows of a file, on a fresh desktop, to make training episodes."""

import contextlib
import dataclasses
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from deskhand.replay.observer import Witnessed
from deskhand.service.batches.batch_rows import SheetReading, jobs_for
from deskhand.service.batches.sheet_questions import SheetQuestions
from deskhand.service.context import JobContext
from deskhand.service.desktops.private_desktop import open_private_desktop
from deskhand.service.episodes.demonstrations import Demonstrated
from deskhand.service.library import settings
from deskhand.service.library.library import Library
from deskhand.service.model_runs.practice import NOT_A_COPY
from deskhand.service.requests import run_request
from deskhand.task.errors import BadInput, Stopped
from deskhand.task.step_risk import task_changes_data
from deskhand.task.text import template
from deskhand.teaching.recording.gestures import Gesture


class Replay(NamedTuple):
    task: str
    values: dict[str, str]


class Replayed(NamedTuple):
    instruction: str
    shown: list[Demonstrated]
    answer: str


def replays_for(library: Library, name: str, file: Path, is_a_copy: bool) -> list[Replay]:
    """Checks the task and every row, before anything runs."""
    task = library.task(name).task
    if any(slot.secret for slot in task.slots):
        raise BadInput(f'"{name}" types a secret, which must not get into a training set. Name another task.')
    if task_changes_data(task) and not is_a_copy:
        raise BadInput(f'"{name}" changes data, and would do so for each row. {NOT_A_COPY}')
    jobs, _ = jobs_for(library, task, file, SheetReading(), SheetQuestions({}, [], None))
    return [Replay(name, job.values) for job in jobs]


def replayed(users: Library, replays: list[Replay], context: JobContext) -> Iterator[Replayed]:
    """Yields the replays that end as done. They run in a scratch library, and so stay out of the user's history."""
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory("", "deskhand-", ignore_cleanup_errors=True)))
        library = stack.enter_context(contextlib.closing(settings.lent(users, scratch / "data")))
        library.store.set_setting(settings.MODEL_REPAIRS.name, "no")
        for saved in users.tasks()[0]:
            library.save(saved.task)
        access = stack.enter_context(open_private_desktop(library))
        for number, (name, values) in enumerate(replays, 1):
            seen: list[Witnessed] = []
            own = dataclasses.replace(context, access=access, approved=True, watcher=lambda event: None)
            own.witness = seen.append
            run = run_request.run_task(library, name, values, own, frozenset(values))[0]
            context.tell("rows", f"Replay {number} of {len(replays)}: {run.status}. {run.message}")
            if run.status == "stopped":
                raise Stopped("You stopped the replays, so I wrote nothing.")
            if run.status == "done":
                instruction = template.fill(library.task(name).task.sentence, values)
                yield Replayed(instruction, list(map(_demonstrated, seen)), ", ".join(run.outputs.values()))


def _demonstrated(seen: Witnessed) -> Demonstrated:
    details = dict(vars(seen))
    frame, kind = details.pop("frame"), details.pop("kind")
    return Demonstrated(frame, None if kind == "end" else Gesture(kind, frame.time, frame.time, **details))
