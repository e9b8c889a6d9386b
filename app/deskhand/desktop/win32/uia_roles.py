"""Maps UI Automation's control types and properties to Deskhand's roles and states."""

from collections.abc import Sequence
from typing import Any

from deskhand.desktop.portable.space import Space
from deskhand.desktop.portable.tree_reader import LONGEST_TEXT, NativeNode
from deskhand.task.display.accessible import ARIA_ROLES, Accessible, Role, State, site_in, whole_name
from deskhand.task.display.geometry import Box

# Each is named as in UIA_NamePropertyId. A pattern's property has a default value where the pattern is missing.
PROPERTIES = (
    *("RuntimeId", "ControlType", "Name", "BoundingRectangle", "AutomationId", "ClassName", "AriaRole"),
    *("IsEnabled", "IsOffscreen", "IsPassword", "HasKeyboardFocus", "WindowIsModal", "SelectionItemIsSelected"),
    *("IsValuePatternAvailable", "ValueValue", "ValueIsReadOnly", "RangeValueValue", "IsScrollPatternAvailable"),
    *("IsTogglePatternAvailable", "ToggleToggleState", "IsGridItemPatternAvailable", "GridRowCount"),
    *("IsExpandCollapsePatternAvailable", "ExpandCollapseExpandCollapseState", "GridColumnCount", "AriaProperties"),
    *("IsTextPatternAvailable", "FrameworkId", "NativeWindowHandle", "LegacyIAccessibleState", "FullDescription"),
)
BROWSERS = ("Chrome", "Gecko")  # Edge calls itself Chrome here
# The control types in the order of their numbers, from UIA_ButtonControlTypeId on.
FIRST_TYPE = 50000
TYPES = (
    *("Button", "Calendar", "CheckBox", "ComboBox", "Edit", "Hyperlink", "Image", "ListItem", "List", "Menu"),
    *("MenuBar", "MenuItem", "ProgressBar", "RadioButton", "ScrollBar", "Slider", "Spinner", "StatusBar", "Tab"),
    *("TabItem", "Text", "ToolBar", "ToolTip", "Tree", "TreeItem", "Custom", "Group", "Thumb", "DataGrid", "DataItem"),
    *("Document", "SplitButton", "Window", "Pane", "Header", "HeaderItem", "Table", "TitleBar", "Separator"),
)
_TYPES_OF: dict[Role, tuple[str, ...]] = {
    "window": ("Window",),
    "document": ("Document",),
    "menu": ("Menu", "MenuBar"),
    "toolbar": ("ToolBar",),
    "table": ("Table", "DataGrid"),
    "list": ("List", "Tree"),
    "row": ("DataItem", "Header"),
    "item": ("ListItem", "TreeItem"),
    "header": ("HeaderItem",),
    "text": ("Text",),
    "image": ("Image",),
    "button": ("Button", "SplitButton"),
    "link": ("Hyperlink",),
    "option": ("MenuItem",),
    "tab": ("TabItem",),
    "checkbox": ("CheckBox", "RadioButton"),
    "slider": ("Slider",),
    "field": ("Edit",),
    "dropdown": ("ComboBox",),
}
_ROLES = {name: role for role, names in _TYPES_OF.items() for name in names}
_ARIA: dict[str, Role] = ARIA_ROLES | {"row": "row", "cell": "cell", "gridcell": "cell", "rowheader": "cell"}
_ARIA |= {
    "columnheader": "header",
    "menuitemcheckbox": "option",
    "menuitemradio": "option",
    "heading": "heading",
    "dialog": "dialog",
    "alertdialog": "dialog",
}
_IGNORED = ("ScrollBar", "Separator", "ToolTip", "TitleBar", "Thumb")
# Nothing inside these is of use, so their children are not fetched.
CHILDLESS = (*_IGNORED, "Edit", "Image", "CheckBox", "RadioButton", "Slider", "ProgressBar")
_BUSY = 0x800  # STATE_SYSTEM_BUSY
_ON, _COLLAPSED, _LEAF = 1, 0, 3


def kind_of(properties: dict[str, Any]) -> str:
    number = (properties.get("ControlType") or 0) - FIRST_TYPE
    return TYPES[number] if 0 <= number < len(TYPES) else "Custom"


def with_plain_breaks(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def described(node: NativeNode, ancestors: Sequence[Accessible], parent: int, space: Space) -> Accessible | None:
    of, kind = node.properties, kind_of(node.properties)
    in_page = any(one.role == "document" and one.id for one in ancestors)
    role, above = _role(kind, of, ancestors, in_page), ancestors[-1] if ancestors else None
    is_folded_away = above and above.role == "dropdown" and above.states & State.FOLDED and role in ("list", "option")
    if kind in _IGNORED or is_folded_away:
        return None
    left, top, width, height = of.get("BoundingRectangle") or (0, 0, 0, 0)
    box = space.box_to_frame(left, top, width, height) if min(width, height) > 0 else Box(0, 0, 0, 0)
    text = of.get("ValueValue") or "" if of.get("IsValuePatternAvailable") else of.get("DocumentText")
    text = None if of.get("IsPassword") or len(text or "") > LONGEST_TEXT else text
    name, value = whole_name(of.get("Name") or "", of.get("FullDescription")), None
    if role in ("field", "dropdown") and text is not None:
        value = with_plain_breaks(text)
    elif role == "slider":
        value = f"{of.get('RangeValueValue') or 0:.6g}"
    elif role == "cell" and text is not None and not of.get("AriaRole"):  # its name is often only its address, as B7
        name = text
    identity = site_in(text or "") if role == "document" else of.get("AutomationId") or ""
    states = _states(kind, role, node, value)
    return Accessible(node.handle, parent, role, name, box, int(states), value, identity, _style(kind, of) * in_page)


def _style(kind: str, of: dict[str, Any]) -> str:
    """Plain text has no style, as it is no element of its page. Chromium calls both it and a label a description."""
    tag = of.get("AriaRole") or kind
    if tag in ("description", "Text"):
        if kind == "Text":
            return ""
        tag = "label"
    return ".".join([tag, *(of.get("ClassName") or "").split()[:1]])


def _role(kind: str, of: dict[str, Any], ancestors: Sequence[Accessible], in_page: bool) -> Role:
    if role := _ARIA.get(of.get("AriaRole") or ""):
        return role
    is_editable = of.get("IsValuePatternAvailable") and not of.get("ValueIsReadOnly", True)
    if kind in ("Document", "Spinner") and (is_editable or "DocumentText" in of):
        return "field"
    # A page's <select> has a value that can be set too, but no text.
    if kind in ("ComboBox", "Group") and in_page and is_editable and of.get("IsTextPatternAvailable"):
        return "field"
    if of.get("IsGridItemPatternAvailable") and kind in ("DataItem", "Custom", "Text", "Edit"):
        return "field" if kind == "Edit" and of.get("HasKeyboardFocus") else "cell"
    if kind == "ListItem" and any(one.role == "dropdown" for one in ancestors[-2:]):
        return "option"
    if kind == "Button" and of.get("IsTogglePatternAvailable"):
        return "checkbox" if of.get("AriaRole") == "switch" else "button"
    if kind == "Window" and ancestors:
        return "dialog"
    return _ROLES.get(kind) or ("pane" if of.get("IsScrollPatternAvailable") else "group")


def _states(kind: str, role: Role, node: NativeNode, text: str | None) -> State:
    of = node.properties
    fold = of.get("ExpandCollapseExpandCollapseState") if of.get("IsExpandCollapsePatternAvailable") else _LEAF
    is_chosen = bool(of.get("SelectionItemIsSelected"))
    is_on = of.get("IsTogglePatternAvailable") and of.get("ToggleToggleState") == _ON
    aria = (of.get("AriaProperties") or "").split(";")
    has_lines = role == "field" and (kind == "Document" or "multiline=true" in aria or of.get("IsMultiline"))
    selected = with_plain_breaks(of.get("SelectedText") or "") if text else ""
    tests = {
        State.DISABLED: not of.get("IsEnabled", True),
        State.CHECKED: is_on or (kind == "RadioButton" and is_chosen),
        State.SELECTED: is_chosen and kind != "RadioButton",
        State.EXPANDED: fold not in (_COLLAPSED, _LEAF),
        State.FOLDED: fold == _COLLAPSED,
        State.FOCUSED: of.get("HasKeyboardFocus"),
        State.MASKED: of.get("IsPassword"),
        State.MULTILINE: has_lines,
        State.WRITABLE: has_lines and of.get("IsTextPatternAvailable") and "readonly=true" not in aria,
        State.HAS_SELECTION: selected,
        State.ALL_SELECTED: selected and len(selected) >= len((text or "").rstrip("\n")),
        State.BUSY: "busy=true" in aria or (of.get("LegacyIAccessibleState") or 0) & _BUSY,
        State.MODAL: of.get("WindowIsModal") or "modal=true" in aria,
        State.OUT_OF_VIEW: of.get("IsOffscreen"),
        # A grid that makes its rows only as they come into view says how many it has in all.
        State.PARTIAL: of.get("HasMore") or (of.get("GridRowCount") or 0) > _count(node),
    }
    return State(sum(state for state, holds in tests.items() if holds))


def _count(node: NativeNode) -> int:
    """Count a grid's rows generously, as they may be wrapped in groups or be only cells."""
    return len(node.children) + sum(
        len(one.children) for one in node.children if one.properties.get("AriaRole") == "rowgroup"
    )
