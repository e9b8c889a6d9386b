"""The calls into UI Automation. One cached request fetches a window's whole tree from its application."""

import contextlib
import sys
from ctypes import wintypes
from typing import Any

from deskhand.desktop.portable.native_trees import MOST_NODES, QUESTION_SECONDS, READING_SECONDS, NativeNode
from deskhand.desktop.portable.space import Space
from deskhand.desktop.win32.uia_roles import PROPERTIES
from deskhand.task.display.frame import Window
from deskhand.task.display.geometry import Point


class UiaCalls:
    """Make and use it on one thread that has no window, as UI Automation asks of its clients."""

    def __init__(self) -> None:
        vars(sys).setdefault("coinit_flags", 0)  # comtypes enters this apartment, the multithreaded one, at its import
        import comtypes
        import comtypes.client

        with contextlib.suppress(OSError):
            comtypes.CoInitializeEx(comtypes.COINIT_MULTITHREADED)
        self._uia = uia = comtypes.client.GetModule("UIAutomationCore.dll")
        self._client = comtypes.client.CreateObject(uia.CUIAutomation8, interface=uia.IUIAutomation2)
        self._client.ConnectionTimeout = round(QUESTION_SECONDS * 1000)
        self._client.TransactionTimeout = round(READING_SECONDS * 1000)
        self._numbers = {name: getattr(uia, f"UIA_{name}PropertyId") for name in PROPERTIES}
        self._request = self._client.CreateCacheRequest()
        self._request.TreeScope = uia.TreeScope_Subtree
        for number in self._numbers.values():
            self._request.AddProperty(number)
        self._elements: dict[str, Any] = {}  # of the latest reading

    def read(self, window: Window, space: Space) -> NativeNode:
        self._elements = {}
        return self._node(self._client.ElementFromHandleBuildCache(abs(window.id), self._request))

    def _node(self, element: Any) -> NativeNode:
        properties = {name: element.GetCachedPropertyValue(number) for name, number in self._numbers.items()}
        node = NativeNode(_handle(properties["RuntimeId"]), properties)
        self._elements[node.handle] = element
        children = element.GetCachedChildren()
        for index in range(children.Length if children else 0):
            if len(self._elements) > MOST_NODES:
                properties["HasMore"] = True
                break
            node.children.append(self._node(children.GetElement(index)))
        return node

    def handle_at(self, point: Point) -> str:
        return _handle(self._client.ElementFromPoint(wintypes.POINT(*point)).GetRuntimeId())

    def scroll_to(self, handle: str) -> bool:
        pattern = self._elements[handle].GetCurrentPattern(self._uia.UIA_ScrollItemPatternId)
        pattern.QueryInterface(self._uia.IUIAutomationScrollItemPattern).ScrollIntoView()
        return True


def _handle(runtime_id: Any) -> str:
    return ".".join(map(str, runtime_id or ()))
