"""The calls into the Accessibility API of macOS. Each element's attributes are fetched in one call."""

import importlib
import time
from collections.abc import Iterator
from typing import Any

from deskhand.desktop.macos.ax_roles import ATTRIBUTES
from deskhand.desktop.portable.native_trees import MOST_NODES, QUESTION_SECONDS, READING_SECONDS, NativeNode
from deskhand.desktop.portable.space import Space
from deskhand.task.display.frame import Window
from deskhand.task.display.geometry import Point

DEEPEST = 120
_TOPS = ("AXWindow", "AXSheet", "AXMenu", "AXMenuBar")


class AxCalls:
    def __init__(self) -> None:
        self._ax = importlib.import_module("ApplicationServices")
        self._system = self._ax.AXUIElementCreateSystemWide()
        self._ax.AXUIElementSetMessagingTimeout(self._system, QUESTION_SECONDS)  # this holds for all elements
        self._elements: dict[str, Any] = {}  # of the latest reading

    def _attributes(self, element: Any, *names: str) -> dict[str, Any]:
        error, values = self._ax.AXUIElementCopyMultipleAttributeValues(element, names, 0, None)
        return {} if error else dict(zip(names, map(self._plain, values), strict=True))

    def _plain(self, value: Any) -> Any:
        """Unwrap a point, a size or a range. An attribute that is missing comes as a wrapped error."""
        if type(value).__name__ != "AXValueRef":
            return value
        kind = self._ax.AXValueGetType(value)
        is_error = kind == self._ax.kAXValueAXErrorType
        return None if is_error else tuple(self._ax.AXValueGetValue(value, kind, None)[1])

    def _tops(self, window: Window, space: Space) -> Iterator[Any]:
        """Yield the application's windows, and the menus and sheets around the middle of this one."""
        application = self._ax.AXUIElementCreateApplication(window.pid)
        # Chromium and Electron build their trees only once this is set.
        self._ax.AXUIElementSetAttributeValue(application, "AXManualAccessibility", True)
        yield from self._attributes(application, "AXWindows").get("AXWindows") or ()
        element = self._ax.AXUIElementCopyElementAtPosition(application, *space.to_system(window.box.centre), None)[1]
        for _ in range(DEEPEST):
            if not element:
                return
            found = self._attributes(element, "AXRole", "AXParent")
            yield from [element] * (found.get("AXRole") in _TOPS)
            element = found.get("AXParent")

    def _top_of(self, window: Window, space: Space) -> Any:
        """No public call leads from Quartz's window to its element, so they are matched by place and title."""
        fitting = {}
        for top in self._tops(window, space):
            found = self._attributes(top, "AXPosition", "AXSize", "AXTitle")
            box = space.box_to_frame(*(found.get("AXPosition") or (0, 0)), *(found.get("AXSize") or (0, 0)))
            if box.same_place(window.box):
                fitting[top] = str(found.get("AXTitle") or "")
        titled = [top for top, title in fitting.items() if len(fitting) == 1 or title.startswith(window.title)]
        return titled[0] if len(titled) == 1 else None

    def read(self, window: Window, space: Space) -> NativeNode | None:
        self._elements = {}
        top = self._top_of(window, space)
        return self._node(top, time.monotonic() + READING_SECONDS / 2, DEEPEST) if top else None

    def _node(self, element: Any, deadline: float, depth: int) -> NativeNode:
        node = NativeNode(str(hash(element)), self._attributes(element, *ATTRIBUTES))
        self._elements[node.handle] = element
        for child in node.properties.pop("AXChildren", None) or ():
            if not depth or len(self._elements) > MOST_NODES or time.monotonic() > deadline:
                node.properties["HasMore"] = True
                break
            node.children.append(self._node(child, deadline, depth - 1))
        return node

    def handle_at(self, point: Point) -> str:
        error, element = self._ax.AXUIElementCopyElementAtPosition(self._system, *point, None)
        return "" if error else str(hash(element))

    def scroll_to(self, handle: str) -> bool:
        return not self._ax.AXUIElementPerformAction(self._elements[handle], "AXScrollToVisible")

    def bring_to_front(self, window: Window, space: Space) -> None:
        if top := self._top_of(window, space):
            self._ax.AXUIElementSetAttributeValue(top, "AXMinimized", False)
            self._ax.AXUIElementPerformAction(top, "AXRaise")
        self._ax.AXUIElementSetAttributeValue(self._ax.AXUIElementCreateApplication(window.pid), "AXFrontmost", True)
