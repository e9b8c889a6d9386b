"""Maps the roles and attributes of macOS's Accessibility API to Deskhand's roles and states."""

from collections.abc import Sequence
from typing import Any

from deskhand.desktop.portable.space import Space
from deskhand.desktop.portable.tree_reader import NativeNode
from deskhand.task.display.accessible import Accessible, Role, State, site_in, whole_name
from deskhand.task.display.geometry import Box

ATTRIBUTES = (
    *("AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXValue", "AXPosition", "AXSize", "AXChildren", "AXURL"),
    *("AXEnabled", "AXFocused", "AXSelected", "AXExpanded", "AXModal", "AXElementBusy", "AXSelectedTextRange"),
    *("AXIdentifier", "AXDOMIdentifier", "AXDOMClassList", "AXHelp", "AXMenuItemMarkChar", "AXColumnHeaderUIElements"),
)
# A subrole counts before the role.
_NAMES_OF: dict[Role, tuple[str, ...]] = {
    "window": ("AXWindow",),
    "document": ("AXWebArea",),
    "dialog": ("AXSheet", "AXApplicationDialog", "AXApplicationAlertDialog"),
    "navigation": ("AXLandmarkNavigation", "AXLandmarkComplementary", "AXLandmarkBanner", "AXLandmarkContentInfo"),
    "menu": ("AXMenu", "AXMenuBar"),
    "toolbar": ("AXToolbar",),
    "table": ("AXTable", "AXOutline", "AXGrid"),
    "list": ("AXList",),
    "status": ("AXApplicationStatus", "AXApplicationAlert", "AXApplicationLog"),
    "pane": ("AXScrollArea",),
    "row": ("AXRow",),
    "cell": ("AXCell",),
    "header": ("AXSortButton",),
    "heading": ("AXHeading",),
    "text": ("AXStaticText",),
    "image": ("AXImage",),
    "button": ("AXButton", "AXMenuButton", "AXDisclosureTriangle", "AXToggle"),
    "link": ("AXLink",),
    "option": ("AXMenuItem", "AXMenuBarItem"),
    "tab": ("AXTabButton",),
    "checkbox": ("AXCheckBox", "AXRadioButton"),
    "slider": ("AXSlider",),
    "field": ("AXTextField", "AXTextArea", "AXComboBox"),
    "dropdown": ("AXPopUpButton",),
}
_ROLES = {name: role for role, names in _NAMES_OF.items() for name in names}
# A table lists its cells a second time under its columns.
_IGNORED = ("AXScrollBar", "AXColumn", "AXSplitter", "AXHelpTag", "AXListMarker", "AXGrowArea")
_WINDOW_BUTTONS = ("AXCloseButton", "AXMinimizeButton", "AXZoomButton", "AXFullScreenButton")


def described(node: NativeNode, ancestors: Sequence[Accessible], parent: int, space: Space) -> Accessible | None:
    of, above = node.properties, ancestors[-1].role if ancestors else None
    kind, subrole = of.get("AXRole") or "", of.get("AXSubrole") or ""
    size = of.get("AXSize") or (0, 0)
    box = space.box_to_frame(*(of.get("AXPosition") or (0, 0)), *size) if min(size) > 0 else Box(0, 0, 0, 0)
    if kind in _IGNORED or subrole in _WINDOW_BUTTONS or (kind == "AXMenu" and not box.area):  # a closed menu
        return None
    role = _ROLES.get(subrole) or _ROLES.get(kind) or ("item" if above == "list" else "group")
    role = "header" if of.get("IsColumnHeader") else role
    held, is_masked = of.get("AXValue"), subrole == "AXSecureTextField"
    name = str(held if role == "text" and held else of.get("AXTitle") or of.get("AXDescription") or "")
    name = whole_name(name, of.get("AXHelp"))
    value = None
    if role in ("field", "dropdown") and not is_masked and held is not None:
        value = str(held)
    elif role == "slider" and isinstance(held, int | float):
        value = f"{held:.6g}"
    identity = (
        site_in(str(of.get("AXURL") or ""))
        if role == "document"
        else of.get("AXDOMIdentifier") or of.get("AXIdentifier")
    )
    in_page = any(one.role == "document" for one in ancestors)
    has_a_style = in_page and kind != "AXStaticText"  # plain text is no element of its page
    style = ".".join([kind, *map(str, (of.get("AXDOMClassList") or ())[:1])]) if has_a_style else ""
    views = [one.box for one in ancestors if one.role in ("window", "pane") and one.box.area]
    states = _states(role, of, value) | State.MASKED * is_masked
    states |= State.OUT_OF_VIEW * (not all(view.overlaps(box) for view in views) and bool(box.area))
    return Accessible(node.handle, parent, role, name, box, int(states), value, str(identity or ""), style)


def _states(role: Role, of: dict[str, Any], text: str | None) -> State:
    is_on, folds = of.get("AXValue") == 1, of.get("AXRole") == "AXDisclosureTriangle"
    selected = (of.get("AXSelectedTextRange") or (0, 0))[1] if text and of.get("AXFocused") else 0
    tests = {
        State.DISABLED: of.get("AXEnabled") is not None and not of["AXEnabled"],
        State.CHECKED: (of.get("AXRole") in ("AXCheckBox", "AXRadioButton") and role != "tab" and is_on)
        or of.get("AXMenuItemMarkChar"),
        State.SELECTED: of.get("AXSelected") or (role == "tab" and is_on),
        State.EXPANDED: of.get("AXExpanded") or (folds and is_on),
        State.FOLDED: folds and not is_on,
        State.FOCUSED: of.get("AXFocused"),
        State.MULTILINE: of.get("AXRole") == "AXTextArea",
        State.WRITABLE: of.get("AXRole") == "AXTextArea" and of.get("AXSelectedTextRange"),
        State.MODAL: of.get("AXModal") or of.get("AXRole") == "AXSheet",
        State.BUSY: of.get("AXElementBusy"),
        State.PARTIAL: of.get("HasMore"),
        State.HAS_SELECTION: selected,
        State.ALL_SELECTED: selected and selected >= len((text or "").rstrip("\n")),
    }
    return State(sum(state for state, holds in tests.items() if holds))
