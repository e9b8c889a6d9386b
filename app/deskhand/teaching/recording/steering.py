"""What a teacher can ask of a lesson while it goes on. Any thread may."""

import contextlib
import queue
import threading
from collections.abc import Callable, Iterator

from deskhand.task.display.geometry import Point
from deskhand.task.display.input_events import STOP_CHORD

PAUSING_SECONDS = 5
RESUMING_LOOKS, LOOK_SECONDS = 100, 0.02


class Steering:
    def __init__(self) -> None:
        self.paused = False
        self.discarded = False
        self.cut_short = False  # to be kept as it is, and resumed
        self.resting = threading.Event()  # the recorder has heeded the pause
        self.reads: queue.SimpleQueue[Point] = queue.SimpleQueue()
        # By the number of the gesture.
        self.dropped: set[int] = set()
        self.notes: dict[int, str] = {}
        self.amended: Callable[[], None] = lambda: None  # to be called after either has changed
        # Processes whose windows are no part of it, such as the terminal that it was asked for in.
        self.aside: set[int] = set()
        self.stop_chord = STOP_CHORD
        self.previews = False  # whether each gesture is shown at once, with a picture

    @contextlib.contextmanager
    def aside_from_it(self) -> Iterator[None]:
        """For a change of the screen that no step brought about."""
        was_paused, self.paused = self.paused, True
        try:
            self.resting.wait(PAUSING_SECONDS)
            yield
        finally:
            self.paused = was_paused
            for _ in range(RESUMING_LOOKS):  # what the teacher does next must be heard
                if was_paused or not self.resting.is_set():
                    break
                threading.Event().wait(LOOK_SECONDS)
