"""The nodes of an accessibility tree, described in terms that are the same on every system."""

import enum
import re
from typing import Literal

from msgspec import Struct

from deskhand.task.display.geometry import Box

Role = Literal[
    "window",
    "document",  # a web page, or a frame in one
    "dialog",
    "navigation",  # a side panel, a header or a footer
    "menu",
    "toolbar",
    "table",
    "list",
    "status",  # a message that is meant to be noticed
    "pane",  # an area that scrolls
    "group",
    "section",  # a heading with what follows it
    "row",
    "item",  # an entry of a list, or a card
    "cell",
    "header",  # a column's header
    "heading",
    "text",
    "image",
    "button",
    "link",
    "option",  # an entry of a menu or of a drop-down list
    "tab",
    "checkbox",  # also a radio button or a switch
    "slider",
    "field",
    "dropdown",
]

# The WAI-ARIA roles for which the systems have no role of their own.
ARIA_ROLES: dict[str, Role] = {
    **dict.fromkeys(("navigation", "complementary", "banner", "contentinfo"), "navigation"),
    **dict.fromkeys(("status", "alert", "log"), "status"),
    "option": "option",
    "menu": "menu",
}


class State(enum.IntFlag):
    NONE = 0
    DISABLED = enum.auto()
    CHECKED = enum.auto()
    SELECTED = enum.auto()
    EXPANDED = enum.auto()
    FOCUSED = enum.auto()
    MASKED = enum.auto()
    MULTILINE = enum.auto()
    MODAL = enum.auto()
    BUSY = enum.auto()
    OUT_OF_VIEW = enum.auto()
    PARTIAL = enum.auto()  # the node has more children than were read
    HAS_SELECTION = enum.auto()  # some of a field's text is selected
    ALL_SELECTED = enum.auto()
    FOLDED = enum.auto()  # the node can be expanded, but is collapsed
    WRITABLE = enum.auto()  # a paragraph or a text area that can be edited, and that tells where its caret is


class Accessible(Struct, frozen=True, array_like=True):
    handle: str  # identifies the node to the application for as long as the node exists
    parent: int  # the parent's index in the tree, or -1 for the root
    role: Role
    name: str
    box: Box  # in screen coordinates
    states: int = 0
    value: str | None = None  # a field's text or a slider's number; a masked field is never read
    id: str = ""  # the id that the application's programmer gave it; for a web page, its site
    style: str = ""  # the HTML tag and first class, which elements of one kind share


# A tree lists the nodes of one window. Each node comes after its parent, and siblings keep their order.
Tree = tuple[Accessible, ...]


def site_in(address: str) -> str:
    """Return only the scheme and the host, because the rest of an address may hold a secret."""
    site = re.match(r"(https?://)(?:[^/\\?#]*@)?([^/\\?#]*)|(file://)", address)
    return "".join(site.groups("")) if site else ""


def stem_of(name: str) -> str:
    """Return what is left of a text that its list has cut short, or "" if it is whole."""
    stem = re.sub(r"\s*(?:…|\.\.\.)$", "", name)
    return stem if stem != name else ""


def whole_name(name: str, *tooltips: str | None) -> str:
    """A text that is cut short may be whole in a tooltip."""
    stem = stem_of(name)
    return next((tip for tip in tooltips if tip and stem and tip.startswith(stem) and tip != stem), name)
