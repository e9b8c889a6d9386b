"""A stand-in for the Accessibility API of macOS, as PyObjC offers it, which serves a stored tree as a Mac would.

Each rule names its source. "AAM" is the W3C's Core Accessibility API Mappings, which Chromium and Safari follow, and
"Apple" the headers AXRoleConstants.h and AXAttributeConstants.h.
"""

import sys
import zlib
from unittest import mock

from deskhand.desktop.macos.ax_calls import AxCalls
from deskhand.task.display.accessible import State
from deskhand.task.display.sheet import CellAt

NO_VALUE = -25212  # Apple: kAXErrorNoValue
# AAM, "Role Mapping Tables", and Apple: the role and the subrole.
_ROLES = {
    "window": ("AXWindow", "AXStandardWindow"),
    "dialog": ("AXGroup", "AXApplicationDialog"),
    "navigation": ("AXGroup", "AXLandmarkNavigation"),
    "menu": ("AXMenu", None),
    "toolbar": ("AXToolbar", None),
    "table": ("AXTable", None),
    "list": ("AXList", None),
    "status": ("AXGroup", "AXApplicationStatus"),
    "pane": ("AXScrollArea", None),
    "row": ("AXRow", None),
    "cell": ("AXCell", None),
    "header": ("AXButton", "AXSortButton"),
    "heading": ("AXHeading", None),
    "image": ("AXImage", None),
    "button": ("AXButton", None),
    "link": ("AXLink", None),
    "option": ("AXMenuItem", None),
    "tab": ("AXRadioButton", "AXTabButton"),
    "checkbox": ("AXCheckBox", None),
    "slider": ("AXSlider", None),
    "field": ("AXTextField", None),
    "dropdown": ("AXPopUpButton", None),
}


class AXValueRef:
    """Apple: a point, a size, a range and the error for a missing attribute all come wrapped."""

    def __init__(self, kind, value=None):
        self.kind, self.value = kind, value


class AxElement:
    def __init__(self, role, *children, handle=None, **attributes):
        self.attributes = {"AXRole": role, "AXChildren": list(children), "AXPosition": (10, 20), "AXSize": (100, 30)}
        self.attributes |= attributes
        self._hash = id(self) if handle is None else zlib.crc32(handle.encode())

    def __hash__(self):
        return self._hash


class AxSheet(AxElement):
    """Apple: AXCellForColumnAndRow. That a spreadsheet describes each cell by its address is assumed."""

    def __init__(self, name, rows):
        super().__init__("AXTable", AXTitle=name, AXSize=(640, 200))
        self.rows = rows

    def cell(self, column, row):
        text = "".join("".join(line[column : column + 1]) for line in self.rows[row : row + 1])
        return AxElement("AXCell", AXDescription=str(CellAt(row, column)), AXValue=text)


class Services:
    kAXValueAXErrorType = "error"

    def __init__(self, window):
        self.application, self.asked = AxElement("AXApplication", AXWindows=[window]), []
        self.system = AxElement("AXSystemWide")

    def AXUIElementCreateSystemWide(self):
        return self.system

    def AXUIElementCreateApplication(self, pid):
        return self.application

    def AXUIElementSetMessagingTimeout(self, element, seconds):
        return 0

    def AXUIElementCopyMultipleAttributeValues(self, element, names, options, _):
        self.asked += names if element is self.application else ()
        values = (element.attributes.get(name) for name in names)
        return 0, [
            AXValueRef("error") if one is None else AXValueRef("pair", one) if isinstance(one, tuple) else one
            for one in values
        ]

    def AXUIElementCopyParameterizedAttributeValue(self, element, name, parameter, _):
        return (0, element.cell(*parameter)) if isinstance(element, AxSheet) else (NO_VALUE, None)

    def AXUIElementSetAttributeValue(self, element, name, value):
        element.attributes[name] = value

    def AXUIElementCopyElementAtPosition(self, element, x, y, _):
        return NO_VALUE, None

    def AXValueGetType(self, value):
        return value.kind

    def AXValueGetValue(self, value, kind, _):
        return True, value.value


def calls_on(window):
    with mock.patch.dict(sys.modules, {"ApplicationServices": Services(window)}):
        return AxCalls()


def element_of(tree):
    """The window of a stored tree."""
    elements, in_page = [], []
    for part in tree:
        in_page.append(part.parent >= 0 and (in_page[part.parent] or _is_a_page(tree[part.parent])))
        elements.append(_element(part, in_page[-1]))
        if part.parent >= 0:
            elements[part.parent].attributes["AXChildren"].append(elements[-1])
    for part, element, is_inside in zip(tree, elements, in_page, strict=True):
        if is_inside and part.role in ("checkbox", "image", "slider", "tab"):  # AAM: their children are presentational
            element.attributes["AXChildren"] = []
        if is_inside and part.role == "header":  # AAM: its table lists it
            while part.role != "table" and part.parent >= 0:
                table, part = elements[part.parent], tree[part.parent]
            table.attributes.setdefault("AXColumnHeaderUIElements", []).append(element)
    return elements[0]


def _is_a_page(part):
    return part.role == "document" and "://" in part.id


def _element(part, in_page):
    states, text = State(part.states), part.value or ""
    role, subrole = _ROLES.get(part.role, ("AXGroup", None))
    own = {"AXTitle": part.name, "AXPosition": tuple(part.box[:2]), "AXSize": tuple(part.box[2:])}
    own |= {"AXEnabled": State.DISABLED not in states, "AXFocused": State.FOCUSED in states}
    own |= {"AXSelected": State.SELECTED in states, "AXModal": State.MODAL in states}
    own |= {"AXElementBusy": State.BUSY in states, "AXDOMIdentifier" if in_page else "AXIdentifier": part.id}
    own |= {"AXExpanded": State.EXPANDED in states} if states & (State.EXPANDED | State.FOLDED) else {}
    if _is_a_page(part):
        role, own["AXURL"] = "AXWebArea", part.id + "/"
    elif part.role == "text" and not part.style:  # Apple: a static text has its words as its value
        role, own["AXValue"], own["AXTitle"] = "AXStaticText", part.name, None
    elif part.role == "header" and in_page:  # AAM: a column's header is a cell
        role, subrole = "AXCell", None
    elif part.role in ("checkbox", "tab"):
        own["AXValue"] = int(bool(states & (State.CHECKED | State.SELECTED)))
    elif part.role == "button" and State.CHECKED in states:  # AAM: a button that stays pressed
        role, subrole, own["AXValue"] = "AXCheckBox", "AXToggle", 1
    elif part.role == "option" and State.CHECKED in states:
        own["AXMenuItemMarkChar"] = "✓"
    elif part.role == "slider":
        own["AXValue"] = float(text or 0)
    elif part.role == "field":
        role = "AXTextArea" if State.MULTILINE in states else role
        subrole = "AXSecureTextField" if State.MASKED in states else None
        length = len(text) if State.ALL_SELECTED in states else int(State.HAS_SELECTION in states)
        own |= {"AXValue": part.value, "AXSelectedTextRange": (len(text) - length, length)}
    if in_page:
        own["AXDOMClassList"] = part.style.split(".", 1)[1:]
    return AxElement(role, handle=part.handle, AXSubrole=subrole, **own)
