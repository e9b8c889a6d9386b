"""What is kept of a run: its record, and a picture before and after each step."""

import contextlib
import re
import shutil
from collections.abc import Callable, Iterable
from functools import partial

import cv2

from deskhand.service.library.library import Library, SavedRun, Unwritable
from deskhand.task import tree
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box
from deskhand.task.errors import DeskhandError, Stopped
from deskhand.task.model import Place, Task
from deskhand.task.run import Run, StepTrace

CHOSEN_COLOUR, OTHER_COLOUR = (255, 130, 30), (0, 140, 255)  # blue and orange, in BGR
TRACE_QUALITY = 80
Retry = Callable[[Callable[[], bool]], bool]


class Trace:
    """Stores the run as it goes, with a picture before and after each step."""

    def __init__(
        self, library: Library, task: Task | None, run: Run, run_id: int, wait_for: Retry | None = None
    ) -> None:
        """`wait_for` repeats a write that the disk did not take."""
        self._wait_for = wait_for
        self._library, self.run, self._id = library, run, run_id
        self._apps = {place.app for place in tree.records_in(task, Place)}
        self._folder = library.store.run_folder(run_id)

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
        with contextlib.suppress(DeskhandError):
            self.save()

    def forget(self, steps: Iterable[StepTrace]) -> None:
        for name in filter(None, (name for step in steps for name in (step.before, step.after))):
            with contextlib.suppress(OSError):
                (self._folder / name).unlink()

    def keep(self, run: Run, which: str, frame: Frame) -> bool:
        step, name = run.steps[-1], f"{run.steps[-1].number}-{which}.jpg"
        image = frame.image.copy()
        marked = [(box, OTHER_COLOUR) for box in step.others]
        marked += [(step.chose, CHOSEN_COLOUR)] if step.chose and which == "before" else []
        for box, colour in marked:
            cv2.rectangle(image, box.grown(4), colour, 2)
        # Crop to the task's own windows, so that what other applications show is not stored.
        own = [window.box for window in frame.windows if window.app in self._apps or window.active]
        shown = Box.around(own).clipped(frame.box) if own else frame.box
        jpeg = cv2.imencode(
            ".jpg", image[shown.slices] if shown.area else image, [cv2.IMWRITE_JPEG_QUALITY, TRACE_QUALITY]
        )[1]
        with contextlib.suppress(OSError):  # a run can do without its pictures
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._folder / name).write_bytes(jpeg.tobytes())
            setattr(step, which, name)
        return self.save()


def scrub(library: Library, saved: SavedRun, texts: Iterable[str], instead: str) -> None:
    """Take the texts out of a run's record, and delete its pictures, which may show them."""
    any_text = "|".join(map(re.escape, sorted(filter(None, texts), key=len, reverse=True))) or "(?!)"
    pattern = re.compile(rf"(?<!\w)(?:{any_text})(?!\w)", re.IGNORECASE)

    def clean(text: str) -> str:
        return pattern.sub(lambda _: instead, text) if text else text

    run = saved.run
    run.values = {name: clean(value) for name, value in run.values.items()}
    run.outputs = {name: clean(value) for name, value in run.outputs.items()}
    run.table = run.table and [{name: clean(value) for name, value in row.items()} for row in run.table]
    run.loops, run.row, run.notes = {}, {}, []
    run.message, run.request = clean(run.message), clean(run.request)
    # Without its values, the run must not continue.
    run.status = "stopped" if run.status in ("stuck", "queued") else run.status
    for step in run.steps:
        # What was read off the screen may hold the text with a wrong letter or two.
        step.description, step.looked, step.why, step.evidence = clean(step.description), [], "", ""
        step.before = step.after = ""
    library.update_run(saved.id, run)
    library.notices.delete_about(saved.id)
    shutil.rmtree(saved.folder, ignore_errors=True)
