"""Carries out a request: checks its values, asks what must be asked, runs it and keeps its trace."""

import contextlib
import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import cv2
import msgspec

from deskhand.desktop.connect import connect
from deskhand.replay.runner import PATIENCE, Options, replay
from deskhand.service import requests
from deskhand.service.library import Library, SavedTask, process_mark
from deskhand.sight import recogniser
from deskhand.sight.pixels import decoded
from deskhand.task.errors import BadInput
from deskhand.task.frame import Frame
from deskhand.task.geometry import Box
from deskhand.task.model import Task, marks_of, targets_of
from deskhand.task.run import Run, Watcher
from deskhand.task.template import fill, slots_in
from deskhand.task.wording import describe_step
from deskhand_memory.secrets import variable_for

CHOSEN_COLOUR, OTHER_COLOUR = (255, 130, 30), (0, 140, 255)  # blue and orange, in BGR
TRACE_QUALITY = 80


@dataclass
class Order:
    """How a run is to be done. Where there is nobody to ask, the two questions are None."""

    display: str | None = None
    approved: bool = False
    dry_run: bool = False
    patience: float = PATIENCE
    watcher: Watcher = lambda event: None
    ask_approval: Callable[[str], bool] | None = None
    ask_secret: Callable[[str], str] | None = None
    stop: threading.Event = field(default_factory=threading.Event)


def ask(library: Library, request: str, order: Order) -> tuple[Run, int | None]:
    """The run, and its number if it was started."""
    requests.check_request(request)
    saved, damaged = library.tasks()
    tasks = [one.task for one in saved]
    readings = requests.understand(request, tasks)
    if len(readings) == 1:
        return run(library, readings[0].task.name, readings[0].values, order)
    if readings:
        ways = " or ".join(_spelt_out(reading) for reading in readings[:3])
        message = f"That can mean {ways}. Say which with `deskhand run NAME --set SLOT=VALUE`."
    elif damaged:
        raise BadInput(f'No sound task has these words, and "{damaged[0]}" is damaged. Teach it again, or delete it.')
    elif close := requests.nearest(request, tasks):
        message = f'I know no task in these words. The nearest is {close.name}: "{fill(close.sentence, {})}".'
    else:
        message = 'I know no such task. Show it to me with `deskhand teach NAME --say "SENTENCE"`.'
    return Run("", {}, "stuck", message=message), None


def run(library: Library, name: str, given: dict[str, str], order: Order) -> tuple[Run, int | None]:
    started, saved = time.monotonic(), library.task(name)
    task = saved.task
    _check_values(task, given)
    hidden = {slot.name for slot in task.slots if slot.secret}
    result = Run(task.name, {slot.name: given[slot.name] for slot in task.slots if slot.name not in hidden})
    steps = [describe_step(step, result.values) for step in task.steps]
    if order.dry_run:
        for number, description in enumerate(steps, 1):
            order.watcher({"event": "step", "number": number, "of": len(steps), "description": description})
        result.status, result.message = "planned", "Nothing was done, as this was a dry run."
        return result, None
    recogniser.warm_up()
    for picture in (mark.picture for step in task.steps for target in targets_of(step) for mark in marks_of(target)):
        if picture:
            decoded(picture)  # a damaged one must show before the first click
    with contextlib.closing(connect(order.display)) as desktop:
        secrets = {slot: _secret(library, task, slot, given, order) for slot in sorted(hidden)}
        committing = [words for words, step in zip(steps, task.steps, strict=True) if step.commits]
        if committing and not order.approved and not order.ask_approval:
            result.status = "stuck"
            result.message = f'"{committing[0]}" cannot be taken back, so I did nothing. Approve it with --yes.'
            return result, None
        trace = _Trace(library, saved, result)
        approve = order.ask_approval if order.ask_approval and not order.approved else lambda _: True
        try:
            replay(
                task, result, secrets, desktop, Options(order.watcher, approve, trace.keep, order.stop, order.patience)
            )
        finally:
            result.seconds = round(time.monotonic() - started, 2)
            trace.save()
    return result, trace.run_id


def _spelt_out(reading: requests.Understood) -> str:
    shown = (slot.name for slot in reading.task.slots if not slot.secret and slot.name in reading.values)
    values = ", ".join(f'{name}="{reading.values[name]}"' for name in shown)
    return f"{reading.task.name} ({values})" if values else reading.task.name


def _check_values(task: Task, given: dict[str, str]) -> None:
    names = [slot.name for slot in task.slots]
    for name, value in given.items():
        if name not in names:
            has = f"Its slots are: {', '.join(names)}." if names else "It has no slots."
            raise BadInput(f'The task "{task.name}" has no slot "{name}". {has}')
        requests.check_text(value, f"The value of {name}")
    sought = {name for step in task.steps for t in targets_of(step) for m in marks_of(t) for name in slots_in(m.text)}
    # Empty text can be typed, but not looked for.
    missing = [
        slot
        for slot in task.slots
        if not slot.secret and (slot.name not in given or (slot.name in sought and not given[slot.name].strip()))
    ]
    if missing:
        options = " ".join(f'--set {slot.name}="{slot.example}"' for slot in missing)
        needs = " and ".join(slot.name for slot in missing)
        raise BadInput(f'The task "{task.name}" needs a value for {needs}. For example: {options}')


def _secret(library: Library, task: Task, slot: str, given: dict[str, str], order: Order) -> str:
    secret = given.get(slot) or library.secrets.get(task.name, slot) or (order.ask_secret and order.ask_secret(slot))
    if not secret:
        raise BadInput(f'The task "{task.name}" needs the secret {slot}. Put it in {variable_for(slot)}.')
    return secret


class _Trace:
    """Stores the run as it goes, with a picture before and after each step."""

    def __init__(self, library: Library, saved: SavedTask, run: Run) -> None:
        self._store, self._run = library.store, run
        self._apps = {step.place.app for step in saved.task.steps}
        self.run_id = self._store.begin_run(run.task, saved.version, process_mark(os.getpid()), self._body())
        self._folder = self._store.run_folder(self.run_id)

    def _body(self) -> str:
        return msgspec.json.encode(self._run).decode()

    def save(self) -> None:
        self._store.update_run(self.run_id, self._run.status, self._body())

    def keep(self, run: Run, which: str, frame: Frame) -> None:
        step, name = run.steps[-1], f"{run.steps[-1].number}-{which}.jpg"
        image = frame.image.copy()
        marked = [(box, OTHER_COLOUR) for box in step.others]
        marked += [(step.chose, CHOSEN_COLOUR)] if step.chose and which == "before" else []
        for box, colour in marked:
            cv2.rectangle(image, box.grown(4), colour, 2)
        # What other applications show is none of the run's business.
        own = [window.box for window in frame.windows if window.app in self._apps or window.active]
        shown = Box.around(own).clipped(frame.box) if own else frame.box
        jpeg = cv2.imencode(
            ".jpg", image[shown.slices] if shown.area else image, [cv2.IMWRITE_JPEG_QUALITY, TRACE_QUALITY]
        )[1]
        with contextlib.suppress(OSError):  # a full disk is no reason to leave a task half done
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._folder / name).write_bytes(jpeg.tobytes())
            setattr(step, which, name)
        self.save()
