"""The tree sense for Windows and macOS. A system's calls all run in a helper process, which is ended if they hang."""

import concurrent.futures
import contextlib
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from deskhand.desktop.portable.helper_process import HelperLine, HelperProcess
from deskhand.desktop.portable.space import Space
from deskhand.desktop.portable.tree_reader import (
    QUESTION_SECONDS,
    READING_SECONDS,
    TreeCalls,
    TreeReader,
    WindowReading,
)
from deskhand.task.display.accessible import Tree
from deskhand.task.display.frame import Window
from deskhand.task.display.geometry import Box, Point
from deskhand.task.display.sheet import CellAt, CellState
from deskhand.task.errors import Stuck

TURN_SECONDS, STARTING_SECONDS = 0.05, 20.0
# An application that hung is not asked again for this long, so that it costs one wait and not one for each look.
REST_SECONDS = 20.0
# A sheet has no pixels to fall back on, and its program is silent while it saves or recalculates.
SHEET_SECONDS = 40.0
NO_CELLS = "The spreadsheet program does not tell me what its cells hold. Leave the cell that is being edited, if any."


def _serve(line: HelperLine, connect: Callable[[], TreeCalls]) -> None:
    reader = TreeReader(connect())
    line.send("ready")
    while True:
        name, arguments = line.receive()
        answer = None
        with contextlib.suppress(Exception):  # each system has its own errors for an element that has gone
            answer = getattr(reader, name)(*arguments)
        line.send(answer)


class NativeTrees:
    def __init__(self, connect: Callable[[], TreeCalls], space: Callable[[], Space]) -> None:
        self._connect, self.space = connect, space
        self._asking = threading.Lock()
        self._resting_until: dict[int, float] = {}  # by process id
        self._readings: dict[int, WindowReading] = {}  # by window
        self._start()

    def _start(self) -> None:
        self._helper = HelperProcess(_serve, self._connect)
        self._ready = _in_background(self._helper.receive)

    def ask(
        self, pid: int, seconds: float, name: str, *arguments: object, meanwhile: Callable[[], None] = lambda: None
    ) -> Any:
        """Call a method of the helper's `TreeReader`. The answer is None if that fails or takes too long."""
        with self._asking:
            if time.monotonic() < self._resting_until.get(pid, 0):
                return None
            # A system without the interface ends the helper at its start, which leaves all to the pixels.
            if not _comes(self._ready, STARTING_SECONDS, meanwhile) or self._ready.exception():
                return None
            answer = _in_background(partial(self._exchange, self._helper, name, arguments))
            if _comes(answer, seconds, meanwhile) and not answer.exception():
                return answer.result()
            self._resting_until[pid] = time.monotonic() + REST_SECONDS
            self._helper.close()
            self._start()
            return None

    @staticmethod
    def _exchange(helper: HelperProcess, name: str, arguments: tuple[object, ...]) -> Any:
        helper.send((name, arguments))
        return helper.receive()

    def tree(self, window: Window, meanwhile: Callable[[], None] = lambda: None) -> Tree:
        reading = self.ask(window.pid, READING_SECONDS, "read", window, self.space(), meanwhile=meanwhile)
        self._readings[window.id] = reading or WindowReading()
        return self._readings[window.id].tree

    def handle_at(self, window: Window, point: Point) -> str:
        return self.ask(window.pid, QUESTION_SECONDS, "handle_at", self.space().to_system(point)) or ""

    def scroll_to(self, handle: str) -> bool:
        return bool(self.ask(0, QUESTION_SECONDS, "scroll_to", handle))

    def selection(self, handle: str) -> tuple[int, int] | None:
        span: tuple[int, int] | None = self.ask(0, QUESTION_SECONDS, "selection", handle)
        return span

    def page(self, window: Window) -> str:
        return self._readings.get(window.id, WindowReading()).page

    def sheet(self, window: Window) -> "NativeSheet | None":
        shown = self._readings.get(window.id, WindowReading()).sheet
        return NativeSheet(*shown, window.pid, self) if shown else None

    def close(self) -> None:
        self._helper.close()


def _in_background(call: Callable[[], Any]) -> "concurrent.futures.Future[Any]":
    """A killed helper's pipe stays open if another process has it. A thread pool would wait for it, also at exit."""
    future: concurrent.futures.Future[Any] = concurrent.futures.Future()

    def work() -> None:
        try:
            future.set_result(call())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work, name="trees", daemon=True).start()
    return future


def _comes(future: "concurrent.futures.Future[Any]", seconds: float, meanwhile: Callable[[], None]) -> bool:
    deadline = time.monotonic() + seconds
    while not concurrent.futures.wait([future], TURN_SECONDS).done:
        meanwhile()
        if time.monotonic() > deadline:
            return False
    return True


@dataclass(frozen=True)
class NativeSheet:
    """See `desktop.protocol.Sheet` for what each method promises."""

    handle: str
    name: str
    box: Box
    pid: int
    trees: NativeTrees

    def has_focus(self) -> bool:
        return bool(self._ask("cursor", self.handle)[1])

    def cursor(self) -> CellAt | None:
        cell: CellAt | None = self._ask("cursor", self.handle)[0]
        return cell

    def at(self, point: Point) -> CellAt | None:
        own = self.trees.space().to_system(point)
        return self.trees.ask(self.pid, SHEET_SECONDS, "cell_at", own) if self.box.holds(point) else None

    def texts(self, cells: Sequence[CellAt]) -> list[str]:
        return [cell.text for cell in self._ask("cells", self.handle, cells, self.trees.space())]

    def state(self, cell: CellAt) -> CellState:
        state: CellState = self._ask("cells", self.handle, [cell], self.trees.space())[0]
        return state._replace(box=state.box.clipped(self.box))

    def _ask(self, name: str, *arguments: object) -> Any:
        if (answer := self.trees.ask(self.pid, SHEET_SECONDS, name, *arguments)) is None:
            raise Stuck(NO_CELLS)
        return answer
