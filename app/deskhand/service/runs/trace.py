"""What is kept of a run: its record, and a picture before and after each step."""

import contextlib
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import cv2

from deskhand.screen.privacy import blanking
from deskhand.screen.privacy.secret_places import SecretPlaces
from deskhand.service.library.library import Library, Unwritable
from deskhand.task import tree
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box
from deskhand.task.errors import DeskhandError, Stopped
from deskhand.task.model.steps import Place
from deskhand.task.model.tasks import Task
from deskhand.task.run import Run, StepTrace

CHOSEN_COLOUR, OTHER_COLOUR = (255, 130, 30), (0, 140, 255)  # blue and orange, in BGR
TRACE_QUALITY = 80
Colour = tuple[int, int, int]
Retry = Callable[[Callable[[], bool]], bool]


class Trace:
    """Stores the run as it goes, with a picture before and after each step."""

    def __init__(
        self, library: Library, task: Task | None, run: Run, run_id: int, wait_for: Retry | None = None
    ) -> None:
        """`wait_for` repeats a write that the disk did not take."""
        self._wait_for = wait_for
        self._library, self.task, self.run, self._id = library, task, run, run_id
        self._apps = {place.app for place in tree.records_in(task, Place)}
        self._folder = library.store.run_folder(run_id)
        self._used: set[int] = set()
        self._secrets, self._is_typing_a_secret = SecretPlaces(), False
        self._typed_on: Frame | None = None  # the screen before a secret was typed, until the next picture
        self._writer: ThreadPoolExecutor | None = None  # writes the pictures, once there is a secret

    def save(self) -> bool:
        """Stores the record, and returns whether that took a wait. If it cannot be stored, the run ends."""
        write = partial(self._library.update_run, self._id, self.run)
        try:
            try:
                exists, has_waited = write(), False
            except Unwritable:
                if not self._wait_for:
                    raise
                exists, has_waited = self._wait_for(write), True
        except Unwritable as error:
            raise DeskhandError(str(error), code="storage") from error
        if not exists:
            shutil.rmtree(self._folder, ignore_errors=True)
            raise Stopped("Its task was deleted, so I stopped.")
        return has_waited

    def save_end(self) -> None:
        """The run's result stands even if it cannot be stored. The library then holds the record for later."""
        self._finish_pictures()
        with contextlib.suppress(DeskhandError):
            self.save()

    def _finish_pictures(self) -> None:
        if self._writer:
            self._writer.submit(lambda: None).result()

    def forget(self, steps: Iterable[StepTrace]) -> None:
        self._finish_pictures()
        for name in filter(None, (name for step in steps for name in (step.before, step.after))):
            with contextlib.suppress(OSError):
                (self._folder / name).unlink()

    def expect_secret(self, secret: str) -> None:
        """Call this before a secret is typed."""
        self._is_typing_a_secret = True
        self._in_background(self._secrets.add, secret)

    def keep(self, run: Run, which: str, frame: Frame) -> bool:
        step, name = run.steps[-1], f"{run.steps[-1].number}-{which}.jpg"
        if self._typed_on:
            self._in_background(self._secrets.note_typing, self._typed_on, frame)
        self._typed_on, self._is_typing_a_secret = frame if self._is_typing_a_secret else None, False
        marked = [(box, OTHER_COLOUR) for box in step.others]
        marked += [(step.chose, CHOSEN_COLOUR)] if step.chose and which == "before" else []
        write = partial(self._write_picture, name, frame, self._own_windows(frame, step), marked)
        self._in_background(write) if self._writer else write()
        setattr(step, which, name)
        return self.save()

    def _in_background(self, work: Callable[..., None], *arguments: object) -> None:
        """Looking for a secret in a picture takes too long to do between the last look and a click."""
        self._writer = self._writer or ThreadPoolExecutor(1)
        self._writer.submit(work, *arguments)

    def _own_windows(self, frame: Frame, step: StepTrace) -> list[Window]:
        """Returns the windows that the run has worked in, with their menus and dialogs."""
        related = [one for one in frame.windows if one.app in self._apps or (one.active and not self._apps)]
        there = frame.window_at(step.chose.centre) if step.chose else None
        self._used |= {one.id for one in related if one.active or one == there}
        own = [one for one in related if one.id in self._used or one.kind not in ("main", "border")]
        return own or [one for one in related if one.kind == "main"][:1]

    def _write_picture(self, name: str, frame: Frame, own: list[Window], marked: list[tuple[Box, Colour]]) -> None:
        image = blanking.only_windows(frame, {window.id for window in own})
        if self._secrets:
            image = blanking.without_ink(image, self._secrets.boxes_in(frame, own or [frame.whole]))
        for box, colour in marked:
            cv2.rectangle(image, box.grown(4), colour, 2)
        shown = Box.around(window.box for window in own).clipped(frame.box) if own else frame.box
        jpeg = cv2.imencode(
            ".jpg", image[shown.slices] if shown.area else image, [cv2.IMWRITE_JPEG_QUALITY, TRACE_QUALITY]
        )[1]
        with contextlib.suppress(OSError):  # a run can do without its pictures
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._folder / name).write_bytes(jpeg.tobytes())
