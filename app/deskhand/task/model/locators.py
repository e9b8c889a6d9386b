"""A locator describes an element, so that it can be found again. Each kind has only the fields that it needs."""

from collections.abc import Iterator
from typing import ClassVar, Literal

from msgspec import Struct
from msgspec.structs import replace

from deskhand.task.display.accessible import Role
from deskhand.task.display.geometry import Box, Point
from deskhand.task.text.template import slots_in

Relation = Literal[
    "in",  # in the same row, card, section or dialog as the key
    "column",  # under the heading
    "label",  # the next thing after the label
    "after",  # a passage follows the key's words
    "before",  # a passage is followed by them
    "near",  # at the same offset from the key as in the lesson
]


class Record(Struct, frozen=True, omit_defaults=True):
    pass


class Crop(Record, frozen=True):
    png: bytes  # in greyscale
    inner: Box  # the element's box within the picture; the rest is its surroundings


class Traits(Record, frozen=True):
    """Extra facts about an element from the lesson. They decide between matches, but never make a match."""

    exact: bool = False  # the description came from the accessibility tree
    region: Role | None = None  # the table, list, menu, dialog or side panel that it was in
    trail: tuple[str, ...] = ()  # the kinds of its containers, the innermost first
    id: str = ""
    neighbour: str = ""  # the nearest text
    fresh: bool = False  # the previous step made it appear


class Column(Record, frozen=True):
    """One of the texts that each row of a list shows. Cards and mail rows have columns too, without headings."""

    group: str  # the column's heading, or else the kinds of the containers between the row and the text
    loose: str = ""  # the same without classes, which may depend on a row's status
    index: int = 0  # which of the group's texts it is
    count: int = 1  # how many texts the group had in the lesson
    label: str = ""  # what the user would call it
    example: str = ""


class Scope(Record, frozen=True):
    """Says where an element is, relative to another element that is called the key."""

    relation: Relation
    key: "Locator"
    needed: bool = True  # if false, the scope rules elements out only when its key is found
    role: Role = "row"  # the container's role
    height: float = 0  # the container's height, in heights of the key; 0 allows any
    nested: int = 0  # how many smaller records may lie between the container and the key or the element
    place: int | None = None  # how many texts after the key the element stood; negative if it stood before
    leading: bool = False  # the key is a spreadsheet's row number or column letter


class Hiding(Record, frozen=True):
    """What the lesson had to do before an element showed."""

    wheel: Point | None = None  # where it turned the wheel
    pager: "Locator | None" = None  # the control with which it turned the pages of the list
    doors: "tuple[Locator, ...]" = ()  # the tabs or folders that it opened
    roams: bool = False  # the element may be behind any tab or folder


class Boxed(Record, frozen=True, tag_field="kind", tag=lambda name: name.removesuffix("Locator").lower()):
    """Lets the box come first among a locator's arguments."""

    box: Box


class BaseLocator(Boxed, frozen=True, kw_only=True):
    """Says where the element is, and where to point at it. The subclasses say what it is."""

    role: Role = "text"
    scopes: tuple[Scope, ...] = ()
    in_row: bool = False  # it is in the row that a loop has come to
    # Which one of how many, for identical elements that are not records and that no text tells apart.
    # A run stops if it finds a different number of them.
    among: tuple[int, int] | None = None
    traits: Traits = Traits()
    hiding: Hiding = Hiding()
    at: tuple[float, float] = (0.5, 0.5)  # where to point, as fractions of the box's width and height
    shift: Point = (0, 0)  # a further offset from that point, in pixels
    shown_at: Box | None = None  # where the lesson pointed, if the user has since chosen another target

    @property
    def text(self) -> str:
        """A template of the visible words that the element is known by, if there are any."""
        return ""

    @property
    def name(self) -> str:
        """A template of the name that the application gives the element, if it is known by that."""
        return ""

    @property
    def shown(self) -> str:
        """The words that the element showed in the lesson, if they are kept."""
        return ""


class TextLocator(BaseLocator, frozen=True):
    """An element that shows these words."""

    kind: ClassVar[Literal["text"]] = "text"
    text: str = ""
    shown: str = ""
    inside: bool = False  # the text may be a part of a longer one
    shares_control: bool = False  # its button or link had other words as well
    picture: Crop | None = None


class IconLocator(BaseLocator, frozen=True):
    """An element that has this name or picture, and shows no words."""

    kind: ClassVar[Literal["icon"]] = "icon"
    name: str = ""
    picture: Crop | None = None
    rivals: tuple[Crop, ...] = ()  # the other icons in the lesson that looked most like this one
    clicked: Crop | None = None  # how a check box looked after the click


class FieldLocator(BaseLocator, frozen=True):
    """A field or a drop-down list, whatever it holds. Its text is its label."""

    kind: ClassVar[Literal["field"]] = "field"
    text: str = ""
    name: str = ""
    was_filled: bool = False
    picture: Crop | None = None  # of its label


class ValueLocator(BaseLocator, frozen=True):
    """Whatever text shows at that place."""

    kind: ClassVar[Literal["value"]] = "value"
    shown: str = ""
    inside: bool = False  # it is a part of a longer phrase
    column: Column | None = None  # it is what a loop's row shows in this column


class CellLocator(BaseLocator, frozen=True):
    """The place on the screen where a row and a column meet."""

    kind: ClassVar[Literal["cell"]] = "cell"
    after_last: bool = False  # its row is the first empty one below the data
    vacant: bool = False  # it was empty in the lesson


class GridLocator(BaseLocator, frozen=True):
    """A cell of a spreadsheet, in view or not. Its name is that of its worksheet."""

    kind: ClassVar[Literal["grid"]] = "grid"
    name: str = ""
    after_last: bool = False  # these two are as in `CellLocator`
    vacant: bool = False


class PassageLocator(BaseLocator, frozen=True):
    """A part of a line in a text document, known by its own words or by those before and after it."""

    kind: ClassVar[Literal["passage"]] = "passage"
    text: str = ""
    shown: str = ""


class SpotLocator(BaseLocator, frozen=True):
    """A place that is known only by the text near it."""

    kind: ClassVar[Literal["spot"]] = "spot"
    vacant: bool = False  # it is in a cell that was empty in the lesson


class AreaLocator(BaseLocator, frozen=True):
    """Empty space in a large pane."""

    kind: ClassVar[Literal["area"]] = "area"


Locator = (
    TextLocator
    | IconLocator
    | FieldLocator
    | ValueLocator
    | CellLocator
    | GridLocator
    | PassageLocator
    | SpotLocator
    | AreaLocator
)
Worded = TextLocator | FieldLocator | PassageLocator  # the kinds whose text can be changed
Pictured = TextLocator | IconLocator | FieldLocator


def with_keys(target: Locator) -> Iterator[Locator]:
    """Yield the target, and then the keys of its needed scopes, recursively."""
    yield target
    for scope in target.scopes:
        yield from with_keys(scope.key) if scope.needed else ()


def slots_sought(target: Locator) -> set[str]:
    return {slot for one in with_keys(target) for slot in (*slots_in(one.text), *slots_in(one.name))}


def column_of(target: Locator) -> Column | None:
    return target.column if isinstance(target, ValueLocator) else None


def is_a_new_line(target: Locator) -> bool:
    return isinstance(target, CellLocator | GridLocator) and target.after_last


def is_one_line(box: Box, text_height: float) -> bool:
    """Return whether a field with this box, padding included, has room for only one line of text."""
    return box.h < 4 * text_height


def with_pager(target: Locator, pager: Locator | None) -> Locator:
    return replace(target, hiding=replace(target.hiding, pager=pager))


def with_text(target: Worded, text: str) -> Worded:
    """A field loses its name, which would still match only the old text."""
    return replace(target, text=text, name="") if isinstance(target, FieldLocator) else replace(target, text=text)
