"""A stand-in for UI Automation, behind comtypes, which serves a stored tree as Windows would give it.

Each rule names its source. "Chromium" is ui/accessibility/platform/ax_platform_node_win.cc, and "Microsoft" the pages
of the Windows Automation API. Edge may differ from Chromium.
"""

import sys
import types
from unittest import mock

from deskhand.desktop.win32.uia_calls import UiaCalls
from deskhand.desktop.win32.uia_roles import FIRST_TYPE, TYPES
from deskhand.task.display.accessible import State
from deskhand.task.display.sheet import CellAt

ELEMENT, CHILDREN, SUBTREE = 1, 2, 7  # Microsoft: TreeScope
# Microsoft, "Default Property Values": what a provider does not supply comes as false, 0 or "".
_DEFAULTS = {"ValueIsReadOnly": True, "IsEnabled": True, "ExpandCollapseExpandCollapseState": 3, "ToggleToggleState": 2}
# Chromium, GetUIARoleProperties: the control type and the AriaRole.
_IN_A_PAGE = {
    "document": ("Document", "document"),
    "dialog": ("Window", "dialog"),
    "navigation": ("Group", "navigation"),
    "menu": ("Menu", "menu"),
    "toolbar": ("ToolBar", "toolbar"),
    "table": ("Table", "grid"),
    "list": ("List", "list"),
    "status": ("StatusBar", "status"),
    "row": ("DataItem", "row"),
    "item": ("ListItem", "listitem"),
    "cell": ("DataItem", "gridcell"),
    "header": ("DataItem", "columnheader"),
    "heading": ("Text", "heading"),
    "image": ("Image", "img"),
    "button": ("Button", "button"),
    "link": ("Hyperlink", "link"),
    "option": ("ListItem", "option"),
    "tab": ("TabItem", "tab"),
    "checkbox": ("CheckBox", "checkbox"),
    "slider": ("Slider", "slider"),
    "field": ("Edit", "textbox"),
    "dropdown": ("ComboBox", "combobox"),
}
_BY_TAG = {"label": ("Group", "description"), "strong": ("Text", "strong"), "em": ("Text", "emphasis")}
# Microsoft, "UI Automation Support for Standard Controls". A list view in its details view is a data grid.
_STANDARD = {
    **{role: kind for role, (kind, _) in _IN_A_PAGE.items()},
    **{"window": "Window", "text": "Text", "table": "DataGrid", "header": "HeaderItem", "option": "MenuItem"},
    **{"pane": "Pane", "group": "Pane", "navigation": "Pane", "status": "StatusBar", "item": "ListItem"},
}
# Chromium, IsUIAControl: text inside these is not in the control view.
_SPOKEN_WHOLE = ("gridcell", "columnheader", "row", "heading", "listitem", "link", "button", "option", "tab")


class Array(list):
    Length = property(len)
    GetElement = list.__getitem__


class Range:
    """Microsoft, IUIAutomationTextRange. Rich edit controls end their lines with a carriage return."""

    def __init__(self, text, start, end):
        self.text, self.ends = text, [start, end]

    def GetText(self, most):
        return self.text[slice(*self.ends)].replace("\n", "\r")[: None if most < 0 else most]

    def MoveEndpointByRange(self, own, other, theirs):
        self.ends[own] = other.ends[theirs]


class UiaElement:
    """It is each of its own patterns too."""

    def __init__(self, kind, name="", children=(), selected=(0, 0), **properties):
        self.children, self.selected, self.fetched = list(children), selected, 0
        self.properties = {"ControlType": FIRST_TYPE + TYPES.index(kind), "Name": name, "RuntimeId": (id(self),)}
        self.properties |= {"BoundingRectangle": (10, 20, 100, 30)} | properties

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()

    def GetCurrentPropertyValue(self, name):
        return self.properties.get(name, _DEFAULTS.get(name, 0 if "Count" in name or "Is" in name else ""))

    def BuildUpdatedCache(self, request):
        return Cached(self, request, {ELEMENT: 0, ELEMENT | CHILDREN: 1, SUBTREE: 1000}[request.TreeScope], False)

    def GetCurrentPattern(self, pattern):
        return self

    def QueryInterface(self, interface):
        return self

    @property
    def DocumentRange(self):
        text = self.properties.get("ValueValue", self.properties.get("text", ""))
        return Range(text, 0, len(text))

    def GetSelection(self):
        return Array([Range(self.DocumentRange.text, *self.selected)])


class Cached:
    """Microsoft, "Caching UI Automation Properties": it has only what its request named, in the request's view."""

    def __init__(self, element, request, depth, is_in_spoken):
        self._element, self._request, self._depth, self._is_in_spoken = element, request, depth, is_in_spoken
        element.fetched += 1

    def __getattr__(self, name):
        return getattr(self._element, name)

    def GetCachedPropertyValue(self, name):
        assert name in self._request.names, name
        return self._element.GetCurrentPropertyValue(name)

    def GetCachedChildren(self):
        assert self._depth, "they were not fetched"
        is_in_spoken = self._is_in_spoken or self._element.properties.get("AriaRole") in _SPOKEN_WHOLE
        hides_text = is_in_spoken and self._request.TreeFilter != "raw"
        shown = (one for one in self._element.children if not (hides_text and _is_text(one)))
        return Array(Cached(one, self._request, self._depth - 1, is_in_spoken) for one in shown) or None


def _is_text(element):
    return element.properties.get("AriaRole") == "description" and not element.children


class ExcelGrid(UiaElement):
    """From public dumps of Excel's tree: the grid's class, and cells that are named by their addresses.

    That its headings count as row and column 0 is assumed. Only `known` rows are told, if that is given.
    """

    def __init__(self, rows, cursor=None, known=None):
        super().__init__("DataGrid", "Grid", ClassName="XLSpreadsheetGrid", BoundingRectangle=(0, 0, 640, 200))
        self.rows, self.cursor, self.known = rows, cursor, known

    def GetItem(self, row, column):
        if self.known is not None and row > self.known:
            return None
        at = CellAt(row - 1, column - 1)
        text = "".join("".join(line[at.column : at.column + 1]) for line in self.rows[at.row : at.row + 1])
        shown = {"BoundingRectangle": (64 * at.column, 20 * at.row, 64, 20), "IsOffscreen": row > 10}
        return UiaElement("DataItem", str(at), ValueValue=text, HasKeyboardFocus=at == self.cursor, **shown)


class _Request:
    TreeFilter = "control"  # Microsoft, CacheRequest.TreeFilter

    def __init__(self):
        self.names = []
        self.AddProperty = self.names.append


class _Client:
    RawViewCondition, CreateCacheRequest = "raw", _Request

    def __init__(self, root):
        self._root = root

    def ElementFromHandleBuildCache(self, handle, request):
        return self._root.BuildUpdatedCache(request)

    def _grid(self):
        return next(one for one in self._root.walk() if isinstance(one, ExcelGrid))

    def ElementFromPoint(self, point):
        return self._grid().GetItem(point.y // 20 + 1, point.x // 64 + 1)

    def GetFocusedElement(self):
        grid = self._grid()
        return grid.GetItem(grid.cursor.row + 1, grid.cursor.column + 1) if grid.cursor else self._root


class _Module:
    TreeScope_Element, TreeScope_Children, TreeScope_Subtree = ELEMENT, CHILDREN, SUBTREE

    def __getattr__(self, name):
        return name.removeprefix("UIA_").removesuffix("PropertyId")


def calls_on(root):
    client = types.SimpleNamespace(GetModule=lambda name: _Module(), CreateObject=lambda *_, **__: _Client(root))
    with mock.patch.dict(sys.modules, {"comtypes": types.SimpleNamespace(client=client), "comtypes.client": client}):
        return UiaCalls()


def element_of(tree):
    """The window of a stored tree."""
    elements, in_page = [], []
    for part in tree:
        in_page.append(part.parent >= 0 and (in_page[part.parent] or _is_a_page(tree[part.parent])))
        elements.append(_in_a_page(part) if in_page[-1] or _is_a_page(part) else _standard(part))
        if part.parent >= 0:
            elements[part.parent].children.append(elements[-1])
    for element in (one for one, is_inside in zip(elements, in_page, strict=True) if is_inside):
        # Chromium, ShouldHideChildrenForUIA.
        role, only_text = element.properties["AriaRole"], len(element.children) == 1 and _is_text(element.children[0])
        if role in ("checkbox", "img", "slider", "tab") or (role in ("button", "link") and only_text):
            element.children = []
    return elements[0]


def _is_a_page(part):
    return part.role == "document" and "://" in part.id


def _in_a_page(part):
    tag, _, classes = part.style.partition(".")
    # Chromium: a span, a paragraph and a div are all a generic container, and plain text is a description.
    plain = ("Text", "description") if part.role == "text" and not part.style else ("Group", "group")
    kind, role = _IN_A_PAGE.get(part.role) or _BY_TAG.get(tag, plain)
    # Chromium, ComputeUIAProperties.
    flags = {State.MULTILINE: "multiline", State.BUSY: "busy", State.MODAL: "modal"}
    aria = ";".join(f"{name}=true" for state, name in flags.items() if part.states & state)
    own = {"AriaRole": role, "AriaProperties": aria, "ClassName": classes, "FrameworkId": "Chrome"}
    if part.role == "document":  # Chromium, GetValueForControl: a page's value is its address
        own |= {"IsValuePatternAvailable": True, "ValueValue": part.id + "/", "AutomationId": ""}
    return _element(kind, part, own)


def _standard(part):
    has_lines = part.role == "field" and part.states & State.MULTILINE
    own = {"IsScrollPatternAvailable": part.role == "pane", "WindowIsModal": bool(part.states & State.MODAL)}
    own |= {"LegacyIAccessibleState": 0x800 * bool(part.states & State.BUSY)}
    if part.role == "cell":  # Microsoft, "Grid Item Control Pattern"
        own |= {"IsGridItemPatternAvailable": True}
    return _element("Document" if has_lines else _STANDARD.get(part.role, "Pane"), part, own)


def _element(kind, part, own):
    states, text = State(part.states), part.value or ""
    properties = {
        "RuntimeId": (part.handle,),
        "BoundingRectangle": tuple(part.box),
        "AutomationId": part.id,
        "IsEnabled": State.DISABLED not in states,
        "IsOffscreen": State.OUT_OF_VIEW in states,
        "IsPassword": State.MASKED in states,
        "HasKeyboardFocus": State.FOCUSED in states,
        "SelectionItemIsSelected": State.SELECTED in states,
        "IsTogglePatternAvailable": part.role == "checkbox" or State.CHECKED in states,
        "ToggleToggleState": int(State.CHECKED in states),
        "IsExpandCollapsePatternAvailable": bool(states & (State.EXPANDED | State.FOLDED)),
        "ExpandCollapseExpandCollapseState": int(State.EXPANDED in states),
    }
    if part.role == "field" and part.value is None and kind == "Document":
        kind = "Edit"  # the recorder has taken its value out, as it may hold a secret
    if part.role == "field":  # Chromium, GetPatternProviderFactoryMethod: a text field has both patterns
        properties |= {"IsValuePatternAvailable": part.value is not None, "IsTextPatternAvailable": True}
        properties |= {"ValueValue": text, "ValueIsReadOnly": False}
    elif part.role == "slider":
        properties["RangeValueValue"] = float(text or 0)
    start = 0 if State.ALL_SELECTED in states else len(text) - (State.HAS_SELECTION in states)
    return UiaElement(kind, part.name, selected=(start, len(text)), **properties | own)
