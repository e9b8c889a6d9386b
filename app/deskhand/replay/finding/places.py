"""Finds the window that a step belongs in, and brings it to the front."""

from collections.abc import Iterable

from deskhand.replay.executor import Executor
from deskhand.replay.observer import PAINT_SECONDS, PAINTED
from deskhand.screen.matching import same_title
from deskhand.task.display.frame import Frame, Window
from deskhand.task.errors import Stuck
from deskhand.task.formats.portability import same_program
from deskhand.task.model.steps import Place
from deskhand.task.text.template import Values, fill

ACTIVATION_SECONDS = 1.0
MOST_ACTIVATIONS = 3


class Places:
    def __init__(self, executor: Executor, values: Values) -> None:
        self._executor, self._values = executor, values
        self._used: list[int] = []  # the run's own windows, the latest last
        self._known = {window.id for window in executor.frame.windows}

    def of_app(self, place: Place, windows: Iterable[Window]) -> list[Window]:
        def is_taught_one(window: Window) -> bool:
            if window.app.casefold() == place.app.casefold():
                return True
            # Another browser's window counts only if it shows the taught page, or came during this run.
            is_ours = abs(window.id) in self._used or abs(window.id) not in self._known | self._executor.strangers
            return same_program(window.app, place.app) and (is_ours or self.has_title(place, window))

        return [window for window in windows if window.kind == place.kind and is_taught_one(window)]

    def has_title(self, place: Place, window: Window) -> bool:
        return same_title(place.title, self._values, window.title)

    def candidates(self, place: Place, frame: Frame) -> list[Window]:
        """Return the likeliest window for the place. For a menu, return every open one, the topmost first."""
        windows = self.of_app(place, frame.windows)
        if not place.app and not windows and place.kind == "main":
            return [frame.whole]
        if place.kind == "popup":
            return windows

        def preference(window: Window) -> tuple[bool, bool, int]:
            # Another document of the same application is someone's real data.
            ours = abs(window.id) in self._used or window.id not in self._known | self._executor.strangers
            return ours, self.has_title(place, window), -windows.index(window)

        best = max(windows, key=preference, default=None)
        started = any(same_program(window.app, place.app) and window.id in self._used for window in frame.windows)
        return [best] if best and (any(preference(best)[:2]) or not started or place.kind == "dialog") else []

    def use(self, window: Window) -> None:
        self._used.append(abs(window.id))

    def last_used(self, process: int) -> Window | None:
        """The main window of this process that the run has worked in last."""
        windows = map(self._executor.frame.window, reversed(self._used))
        return next((one for one in windows if one and (one.pid, one.kind) == (process, "main")), None)

    def forget(self) -> None:
        self._used.clear()

    def bring_forward(self, window: Window) -> None:
        self._executor.desktop.activate(window)
        self._executor.until(lambda frame: frame.active.id == abs(window.id), ACTIVATION_SECONDS)
        self._executor.wait(PAINT_SECONDS)  # it has yet to paint what was hidden
        self._executor.settle(PAINTED, ACTIVATION_SECONDS)

    def is_behind(self, window: Window, frame: Frame) -> bool:
        """Whether a window that is not one of its own dialogs or menus has the focus."""
        active = frame.active
        own_dialog = active.kind == "dialog" and active.app == window.app
        return bool(window.id) and window.kind != "popup" and active.id != abs(window.id) and not own_dialog

    def focused(self, place: Place, patience: float) -> Window:
        """The step's window, once keys would reach it."""
        executor, tries = self._executor, 0
        deadline = executor.now() + patience
        while True:
            frame = executor.look()
            for window in self.candidates(place, frame):
                if window.id == frame.active.id:
                    self.use(window)
                    return window
                if self.is_behind(window, frame) and (tries := tries + 1) <= MOST_ACTIVATIONS:
                    self.bring_forward(window)
            if executor.now() > deadline:
                instead = f' "{frame.active.title}" has it.' if frame.active.title else ""
                raise Stuck(
                    f"{window_name(place, self._values)} does not have the keyboard, so I sent no keys.{instead}"
                )
            executor.wait()


def window_name(place: Place, values: Values) -> str:
    if place.kind == "popup":
        return "The menu or list"
    kind = "dialog" if place.kind == "dialog" else "window"
    return f'The {kind} "{fill(place.title, values)}"' if place.title else f"The {kind} of {place.app or 'the lesson'}"
