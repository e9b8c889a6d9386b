"""The tree sense for Windows and macOS. A system's calls all run on one thread, which is given up on if they hang."""

import concurrent.futures
import contextlib
import queue
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from deskhand.desktop.portable.space import Space
from deskhand.task.display.accessible import Accessible, Tree
from deskhand.task.display.frame import Window
from deskhand.task.display.geometry import Point

READING_SECONDS, QUESTION_SECONDS, TURN_SECONDS = 5.0, 1.5, 0.05
# An application that hung is not asked again for this long, so that it costs one wait and not one for each look.
REST_SECONDS = 20.0
MOST_NODES = 6000
Result = TypeVar("Result")


@dataclass
class NativeNode:
    """An element as its system describes it, with each property under the system's own name."""

    handle: str
    properties: dict[str, Any]
    children: list["NativeNode"] = field(default_factory=list)


class TreeCalls(Protocol):
    """A system's own calls. Points are in its units."""

    def read(self, window: Window, space: Space) -> NativeNode | None: ...

    def handle_at(self, point: Point) -> str: ...

    def scroll_to(self, handle: str) -> bool: ...


# Describes a node, given its ancestors and its parent's index. None leaves it out with all that is in it.
Describe = Callable[[NativeNode, Sequence[Accessible], int, Space], Accessible | None]


def flattened(root: NativeNode, describe: Describe, space: Space) -> Tree:
    tree: list[Accessible] = []
    waiting: list[tuple[NativeNode, tuple[Accessible, ...], int]] = [(root, (), -1)]
    while waiting:
        node, ancestors, parent = waiting.pop()
        if part := describe(node, ancestors, parent, space):
            tree.append(part)
            inner = node.children if part.role != "field" else []  # a field's children only repeat its text
            waiting += [(child, (*ancestors, part), len(tree) - 1) for child in reversed(inner)]
    return tuple(tree) if len(tree) > 1 else ()


class NativeTrees:
    def __init__(self, connect: Callable[[], TreeCalls], describe: Describe, space: Callable[[], Space]) -> None:
        self._describe, self._space = describe, space
        self._work: queue.SimpleQueue[tuple[Callable[[TreeCalls], Any], concurrent.futures.Future[Any]] | None]
        self._work = queue.SimpleQueue()
        self._resting_until: dict[int, float] = {}  # by process id
        threading.Thread(target=self._serve, args=(connect,), name="trees", daemon=True).start()

    def _serve(self, connect: Callable[[], TreeCalls]) -> None:
        calls = None
        with contextlib.suppress(Exception):  # a system without the interface leaves all to the pixels
            calls = connect()
        while entry := self._work.get():
            ask, future = entry
            if future.set_running_or_notify_cancel():
                answer = None
                with contextlib.suppress(Exception):  # each system has its own errors for an element that has gone
                    answer = ask(calls) if calls else None
                future.set_result(answer)

    def _ask(
        self, pid: int, ask: Callable[[TreeCalls], Result], seconds: float, meanwhile: Callable[[], None] = lambda: None
    ) -> Result | None:
        if time.monotonic() < self._resting_until.get(pid, 0):
            return None
        future: concurrent.futures.Future[Result | None] = concurrent.futures.Future()
        self._work.put((ask, future))
        deadline = time.monotonic() + seconds
        while not concurrent.futures.wait([future], TURN_SECONDS).done:
            meanwhile()
            if time.monotonic() > deadline:
                if not future.cancel():
                    self._resting_until[pid] = time.monotonic() + REST_SECONDS
                return None
        return future.result()

    def tree(self, window: Window, meanwhile: Callable[[], None] = lambda: None) -> Tree:
        space = self._space()
        root = self._ask(window.pid, lambda calls: calls.read(window, space), READING_SECONDS, meanwhile)
        return flattened(root, self._describe, space) if root else ()

    def handle_at(self, window: Window, point: Point) -> str:
        own = self._space().to_system(point)
        return self._ask(window.pid, lambda calls: calls.handle_at(own), QUESTION_SECONDS) or ""

    def selection(self, handle: str) -> None:
        return None

    def page(self, window: Window) -> str:
        return ""

    def sheet(self, window: Window) -> None:
        return None

    def scroll_to(self, handle: str) -> bool:
        return bool(self._ask(0, lambda calls: calls.scroll_to(handle), QUESTION_SECONDS))

    def close(self) -> None:
        self._work.put(None)
