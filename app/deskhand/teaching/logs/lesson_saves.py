"""Finds the step of a lesson that wrote its window's document to the disk."""

import time
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from deskhand.desktop.documents import document_in, written_at
from deskhand.task import step_risk
from deskhand.task.display.frame import Window
from deskhand.task.model.steps import Step

# A file that is written later than this after a press was saved by the application itself.
LONGEST_SAVE = 10.0
CLOCK_SLACK = 0.02  # a file's time comes from a coarser clock


class SaveWatch:
    def __init__(self) -> None:
        self._documents: dict[int, Path | None] = {}  # by process: that of the first main window that was used
        self._steps: dict[int, tuple[int, float]] = {}  # each step's process, and its time by the wall clock

    def note(self, step: Step, window: Window, moment: float) -> None:
        """`moment` is the gesture's time on the monotonic clock."""
        if window.kind == "main" and window.pid not in self._documents:
            self._documents[window.pid] = document_in(window)
        self._steps[step.id] = window.pid, time.time() - time.monotonic() + moment

    def marked(self, steps: Sequence[Step]) -> list[Step]:
        saving = set[int]()
        for process, document in self._documents.items():
            written = written_at(document) if document else 0
            own = (step for step in steps if self._steps.get(step.id, (None,))[0] == process)
            before = [step for step in own if -CLOCK_SLACK <= written - self._steps[step.id][1] <= LONGEST_SAVE]
            saving |= {step.id for step in [*filter(step_risk.acts_on_entries, before)][-1:]}
        return [replace(step, effect=replace(step.effect, saves=True)) if step.id in saving else step for step in steps]
