"""The controls that the user has over a lesson while it is being recorded. Any thread may use them."""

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
        self.cut_short = False  # the lesson is to be kept unfinished, so that it can be resumed
        self.resting = threading.Event()  # set once the recorder has paused
        self.reads: queue.SimpleQueue[Point] = queue.SimpleQueue()
        # `dropped` and `notes` refer to gestures by their numbers.
        self.dropped: set[int] = set()
        self.notes: dict[int, str] = {}
        self.spoken: list[str] = []  # the notes that may limit the task, as "only if it is unpaid" does
        self.amended: Callable[[], None] = lambda: None  # call this after changing `dropped` or `notes`
        # The windows of these processes are not part of the lesson, such as the terminal that it was started from.
        self.aside: set[int] = set()
        self.stop_chord = STOP_CHORD
        self.previews = False  # whether each gesture is shown at once, with a picture

    @contextlib.contextmanager
    def aside_from_it(self) -> Iterator[None]:
        """Pause the recording during a change of the screen that no step causes."""
        was_paused, self.paused = self.paused, True
        try:
            self.resting.wait(PAUSING_SECONDS)
            yield
        finally:
            self.paused = was_paused
            for _ in range(RESUMING_LOOKS):  # wait for the recorder to resume, so that it hears the user's next input
                if was_paused or not self.resting.is_set():
                    break
                threading.Event().wait(LOOK_SECONDS)
