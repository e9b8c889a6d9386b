"""The calls into UI Automation. A web page is fetched in one cached request, and the rest a level at a time."""

import contextlib
import sys
import time
from ctypes import wintypes
from typing import Any

from deskhand.desktop.portable.space import Space
from deskhand.desktop.portable.tree_reader import (
    LONGEST_TEXT,
    MOST_NODES,
    QUESTION_SECONDS,
    READING_SECONDS,
    NativeCell,
    NativeNode,
)
from deskhand.desktop.win32 import uia_roles, user32
from deskhand.desktop.win32.uia_roles import PROPERTIES, kind_of
from deskhand.task.display.frame import Window
from deskhand.task.display.geometry import Point

EXCEL_GRID = "XLSpreadsheetGrid"
MOST_CELLS = 3000  # a larger grid is not fetched, which could take minutes
DEEPEST = 120
_CELL_PROPERTIES = ("Name", "ValueValue", "BoundingRectangle", "IsOffscreen", "HasKeyboardFocus")
_START, _END = 0, 1  # TextPatternRangeEndpoint


class UiaCalls:
    """Make and use it on one thread that has no window, as UI Automation asks of its clients."""

    describe = staticmethod(uia_roles.described)

    def __init__(self) -> None:
        vars(sys).setdefault("coinit_flags", 0)  # comtypes enters this apartment, the multithreaded one, at its import
        import comtypes.client

        self._uia = uia = comtypes.client.GetModule("UIAutomationCore.dll")
        self._client = comtypes.client.CreateObject(uia.CUIAutomation8, interface=uia.IUIAutomation2)
        self._client.ConnectionTimeout = round(QUESTION_SECONDS * 1000)
        self._client.TransactionTimeout = round(READING_SECONDS * 1000)
        self._numbers = {name: getattr(uia, f"UIA_{name}PropertyId") for name in PROPERTIES}
        self._alone = self._request(uia.TreeScope_Element, PROPERTIES)
        self._family = self._request(uia.TreeScope_Element | uia.TreeScope_Children, PROPERTIES)
        self._whole = self._request(uia.TreeScope_Subtree, PROPERTIES)
        self._of_a_cell = self._request(uia.TreeScope_Element, _CELL_PROPERTIES)
        self._windows: dict[int, dict[str, Any]] = {}  # the elements of each window's latest reading, by handle

    def _request(self, scope: int, names: tuple[str, ...]) -> Any:
        request = self._client.CreateCacheRequest()
        # By default a request has the control view, in which Chromium leaves out the text of cells and list items.
        request.TreeScope, request.TreeFilter = scope, self._client.RawViewCondition
        for name in names:
            request.AddProperty(self._numbers[name])
        return request

    def read(self, window: Window, space: Space) -> NativeNode:
        self._windows = {one: known for one, known in list(self._windows.items())[-3:] if one != window.id}
        self._elements = self._windows[window.id] = {}
        self._deadline = time.monotonic() + READING_SECONDS / 2
        return self._node(self._client.ElementFromHandleBuildCache(abs(window.id), self._alone), None, False, DEEPEST)

    def _node(self, element: Any, parent: NativeNode | None, is_fetched: bool, depth: int) -> NativeNode:
        of = {name: element.GetCachedPropertyValue(number) for name, number in self._numbers.items()}
        node, kind = NativeNode(_handle(of["RuntimeId"]), of), kind_of(of)
        self._elements[node.handle] = element
        self._add_details(node, element)
        if of["ClassName"] == EXCEL_GRID:  # the pane around it has the sheet's name as its id
            node.sheet = parent.properties["AutomationId"] or "" if parent else ""
        if not is_fetched:
            is_large = (of["GridRowCount"] or 0) * (of["GridColumnCount"] or 0) > MOST_CELLS
            if is_large or node.sheet is not None or time.monotonic() > self._deadline:
                of["HasMore"] = True
                return node
            if kind in uia_roles.CHILDLESS:
                return node
            is_fetched = kind == "Document" and of["FrameworkId"] in uia_roles.BROWSERS
            element = element.BuildUpdatedCache(self._whole if is_fetched else self._family)
        children = element.GetCachedChildren()
        for index in range(children.Length if children else 0):
            if len(self._elements) > MOST_NODES or not depth:
                of["HasMore"] = True
                break
            node.children.append(self._node(children.GetElement(index), node, is_fetched, depth - 1))
        return node

    def _add_details(self, node: NativeNode, element: Any) -> None:
        """Add what no property tells."""
        of, kind = node.properties, kind_of(node.properties)
        if kind == "Document" and of["FrameworkId"] in uia_roles.BROWSERS:
            node.page = of["ValueValue"] or ""
        if kind == "Edit" and of["NativeWindowHandle"] and "edit" in (of["ClassName"] or "").lower():
            of["IsMultiline"] = user32.is_multiline(of["NativeWindowHandle"])
        has_text = of["IsTextPatternAvailable"] and not of["IsPassword"] and not node.page
        if has_text and kind == "Document" and not of["IsValuePatternAvailable"]:  # as Word's page has it
            of["DocumentText"] = self._pattern(element, "Text").DocumentRange.GetText(LONGEST_TEXT + 1)
        if has_text and of["HasKeyboardFocus"]:
            with contextlib.suppress(Exception):  # a control need not support a selection
                of["SelectedText"] = self._pattern(element, "Text").GetSelection().GetElement(0).GetText(LONGEST_TEXT)

    def _pattern(self, element: Any, name: str) -> Any:
        pattern = element.GetCurrentPattern(getattr(self._uia, f"UIA_{name}PatternId"))
        return pattern.QueryInterface(getattr(self._uia, f"IUIAutomation{name}Pattern"))

    def _element(self, handle: str) -> Any:
        return next(known[handle] for known in self._windows.values() if handle in known)

    def handle_at(self, point: Point) -> str:
        return _handle(self._client.ElementFromPoint(wintypes.POINT(*point)).GetRuntimeId())

    def scroll_to(self, handle: str) -> bool:
        self._pattern(self._element(handle), "ScrollItem").ScrollIntoView()
        return True

    def selection(self, handle: str) -> tuple[int, int] | None:
        """A range has no offsets, so they are the lengths of the texts before its two ends."""
        text = self._pattern(self._element(handle), "Text")
        selected, ends = text.GetSelection().GetElement(0), []
        for end in (_START, _END):
            (before := text.DocumentRange).MoveEndpointByRange(_END, selected, end)
            ends.append(len(uia_roles.with_plain_breaks(before.GetText(-1))))
        return ends[0], ends[1]

    def cell(self, grid: str, row: int, column: int) -> NativeCell | None:
        return self._cell(self._pattern(self._element(grid), "Grid").GetItem(row, column))

    def cell_at(self, point: Point) -> NativeCell | None:
        return self._cell(self._client.ElementFromPoint(wintypes.POINT(*point)))

    def cursor(self, grid: str) -> tuple[NativeCell | None, bool]:
        count = self._element(grid).GetCurrentPropertyValue(self._uia.UIA_Selection2ItemCountPropertyId)
        return self._cell(self._client.GetFocusedElement()), isinstance(count, int) and count > 1

    def _cell(self, element: Any) -> NativeCell | None:
        if not element:
            return None
        cached = element.BuildUpdatedCache(self._of_a_cell)
        name, text, place, is_away, has_focus = (
            cached.GetCachedPropertyValue(self._numbers[one]) for one in _CELL_PROPERTIES
        )
        return NativeCell(name or "", text or "", None if is_away or not place else tuple(place), bool(has_focus))


def _handle(runtime_id: Any) -> str:
    return ".".join(map(str, runtime_id or ()))
