"""The calls into the Accessibility API of macOS. Each element's attributes are fetched in one call."""

import importlib
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urlsplit

from deskhand.desktop.macos import ax_roles
from deskhand.desktop.macos.ax_roles import ATTRIBUTES
from deskhand.desktop.portable.space import Space
from deskhand.desktop.portable.tree_reader import MOST_NODES, QUESTION_SECONDS, READING_SECONDS, NativeCell, NativeNode
from deskhand.task.display.frame import Window
from deskhand.task.display.geometry import Point
from deskhand_resources import vocabulary

DEEPEST = 120
_CELL_ATTRIBUTES = ("AXTitle", "AXDescription", "AXValue", "AXPosition", "AXSize", "AXFocused")
_TOPS = ("AXWindow", "AXSheet", "AXMenu", "AXMenuBar")


class AxCalls:
    describe = staticmethod(ax_roles.described)

    def __init__(self) -> None:
        self._ax = importlib.import_module("ApplicationServices")
        self._system = self._ax.AXUIElementCreateSystemWide()
        self._ax.AXUIElementSetMessagingTimeout(self._system, QUESTION_SECONDS)  # this holds for all elements
        self._elements: dict[str, Any] = {}  # of the latest readings, the oldest first
        self._count, self._headers = 0, set[Any]()  # of the reading that is under way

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
        # Chrome builds its trees once it is asked for its role, and Electron once this is set.
        self._attributes(application, "AXRole")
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
        self._elements, self._count = dict(list(self._elements.items())[-2 * MOST_NODES :]), 0
        self._headers.clear()
        top = self._top_of(window, space)
        root = self._node(top, time.monotonic() + READING_SECONDS / 2, DEEPEST) if top else None
        if root and window.kind == "main" and vocabulary("browsers").search(window.app) and not _has_a_page(root):
            # This slows the moving of its windows, so it is the last resort. The page is there at a later look.
            application = self._ax.AXUIElementCreateApplication(window.pid)
            self._ax.AXUIElementSetAttributeValue(application, "AXEnhancedUserInterface", True)
        return root

    def _node(self, element: Any, deadline: float, depth: int) -> NativeNode:
        node = NativeNode(str(hash(element)), self._attributes(element, *ATTRIBUTES))
        self._elements.pop(node.handle, None)
        self._elements[node.handle], self._count, of = element, self._count + 1, node.properties
        of["IsColumnHeader"] = element in self._headers
        if of.get("AXRole") == "AXTable":  # in a page, a header is a cell like any other but for this list
            self._headers.update(of.get("AXColumnHeaderUIElements") or ())
        if of.get("AXRole") == "AXWebArea":
            node.page = str(of.get("AXURL") or "")
        elif of.get("AXRole") == "AXTable" and (cell := self.cell(node.handle, 1, 1)) and cell.address:
            # A table is a sheet if its cells are named by their addresses, and if no page has made it.
            if of.get("AXDOMIdentifier") is None:
                node.sheet, of["HasMore"] = str(of.get("AXTitle") or of.get("AXDescription") or ""), True
                return node
        for child in of.pop("AXChildren", None) or ():
            if not depth or self._count > MOST_NODES or time.monotonic() > deadline:
                node.properties["HasMore"] = True
                break
            node.children.append(self._node(child, deadline, depth - 1))
        return node

    def handle_at(self, point: Point) -> str:
        error, element = self._ax.AXUIElementCopyElementAtPosition(self._system, *point, None)
        return "" if error else str(hash(element))

    def scroll_to(self, handle: str) -> bool:
        return not self._ax.AXUIElementPerformAction(self._elements[handle], "AXScrollToVisible")

    def selection(self, handle: str) -> tuple[int, int] | None:
        """macOS counts in units of UTF-16, of which an emoji has two."""
        found = self._attributes(self._elements[handle], "AXValue", "AXSelectedTextRange")
        (start, length), units = found["AXSelectedTextRange"], str(found["AXValue"] or "").encode("utf-16-le")
        first, last = (len(units[: 2 * end].decode("utf-16-le", "ignore")) for end in (start, start + length))
        return first, last

    def cell(self, grid: str, row: int, column: int) -> NativeCell | None:
        ask = self._ax.AXUIElementCopyParameterizedAttributeValue
        error, element = ask(self._elements[grid], "AXCellForColumnAndRow", [column, row], None)
        return None if error else self._cell(element)

    def cell_at(self, point: Point) -> NativeCell | None:
        return self._cell(self._ax.AXUIElementCopyElementAtPosition(self._system, *point, None)[1])

    def cursor(self, grid: str) -> tuple[NativeCell | None, bool]:
        selected = self._attributes(self._elements[grid], "AXSelectedCells").get("AXSelectedCells") or ()
        return self._cell(self._attributes(self._system, "AXFocusedUIElement").get("AXFocusedUIElement")), len(
            selected
        ) > 1

    def _cell(self, element: Any) -> NativeCell | None:
        if not (element and (of := self._attributes(element, *_CELL_ATTRIBUTES))):
            return None
        place = (*of["AXPosition"], *of["AXSize"]) if of["AXPosition"] and of["AXSize"] else None
        text = "" if of["AXValue"] is None else str(of["AXValue"])
        return NativeCell(str(of["AXTitle"] or of["AXDescription"] or ""), text, place, bool(of["AXFocused"]))

    def focused_pid(self) -> int:
        """Return the process that has the keyboard, or 0 if it does not answer."""
        application = self._attributes(self._system, "AXFocusedApplication").get("AXFocusedApplication")
        return int(self._ax.AXUIElementGetPid(application, None)[1]) if application else 0

    def document_in(self, window: Window, space: Space) -> str:
        top = self._top_of(window, space)
        address = urlsplit(str(self._attributes(top, "AXDocument").get("AXDocument") or "") if top else "")
        return unquote(address.path) if address.scheme == "file" else ""

    def minimise(self, window: Window, space: Space) -> None:
        if top := self._top_of(window, space):
            self._ax.AXUIElementSetAttributeValue(top, "AXMinimized", True)

    def bring_to_front(self, window: Window, space: Space) -> None:
        if top := self._top_of(window, space):
            self._ax.AXUIElementSetAttributeValue(top, "AXMinimized", False)
            self._ax.AXUIElementPerformAction(top, "AXRaise")
        self._ax.AXUIElementSetAttributeValue(self._ax.AXUIElementCreateApplication(window.pid), "AXFrontmost", True)


def _has_a_page(node: NativeNode) -> bool:
    return node.properties.get("AXRole") == "AXWebArea" or any(map(_has_a_page, node.children))
