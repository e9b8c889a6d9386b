"""What an application tells screen readers about one of its parts, in terms that are the same on each system."""

import enum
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
    "pane",  # it scrolls
    "group",
    "section",  # a heading with what follows it
    "row",
    "item",  # an entry of a list, or a card
    "cell",
    "header",  # of a column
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
    PARTIAL = enum.auto()  # it has more children than were read
    HAS_SELECTION = enum.auto()  # some of a field's text is selected
    ALL_SELECTED = enum.auto()
    FOLDED = enum.auto()  # it can be expanded, and is not


class Accessible(Struct, frozen=True, array_like=True):
    handle: str  # names it to the application for as long as it exists
    parent: int  # an index into the tree, or -1
    role: Role
    name: str
    box: Box  # on screen
    states: int = 0
    value: str | None = None  # a field's text, or a slider's number. That of a masked field is never read
    id: str = ""  # given by the application's programmer. That of a web page is its site
    style: str = ""  # its tag and first class, which things of one kind share


# One window's parts, each after its parent, and siblings in their order.
Tree = tuple[Accessible, ...]
