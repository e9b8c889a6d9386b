"""A task as databases 1 to 3 and export 1 hold it. This is frozen: an approval is a hash of this very encoding."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from deskhand.task.frame import WindowKind
from deskhand.task.geometry import Box, Point

Button = Literal["left", "middle", "right"]
Relation = Literal["row", "column", "label", "near", "with"]
MarkKind = Literal[
    "text",
    "icon",
    "field",
    "value",
    "spot",
    "area",
]
Extent = Literal["whole", "start", "end", "inside", "caption"]
Notches = Annotated[int, Meta(ge=-1000, le=1000)]
Count = Annotated[int, Meta(ge=1, le=10_000)]


class Record(Struct, frozen=True, omit_defaults=True):
    pass


class Picture(Record, frozen=True):
    png: bytes
    inner: Box


class Mark(Record, frozen=True):
    kind: MarkKind
    box: Box
    text: str = ""
    shown: str = ""
    extent: Extent = "whole"
    picture: Picture | None = None
    rivals: tuple[Picture, ...] = ()
    enclosure: Box | None = None


class Anchor(Record, frozen=True):
    relation: Relation
    mark: Mark
    needed: bool = True
    reach: tuple[float, float] = (0, 0)
    lettered: bool = False


class Target(Record, frozen=True):
    mark: Mark
    anchors: tuple[Anchor, ...] = ()
    at: tuple[float, float] = (0.5, 0.5)
    shift: Point = (0, 0)
    fresh: bool = False
    ticked: Picture | None = None
    wheel: Point | None = None


class Place(Record, frozen=True):
    app: str
    kind: WindowKind
    title: str
    size: Point
    text_height: float = 0


class Effect(Record, frozen=True):
    opens: WindowKind | None = None
    closes: bool = False
    title: str = ""
    signs: tuple[Mark, ...] = ()
    new_items: int = 0
    lost_items: int = 0
    repaints: bool = False
    usual_complaints: tuple[str, ...] = ()
    seconds: Annotated[float, Meta(ge=0, le=600)] = 0
    cue: Mark | None = None


class Node(Record, frozen=True, kw_only=True, tag_field="action", tag=str.lower):
    id: int


class BaseStep(Node, frozen=True, kw_only=True):
    place: Place
    effect: Effect = Effect()
    other_effects: tuple[Effect, ...] = ()
    commits: bool = False
    label: str = ""
    note: str = ""
    ways: "tuple[tuple[Step, ...], ...]" = ()


class Click(BaseStep, frozen=True, kw_only=True):
    target: Target
    button: Button = "left"
    count: Annotated[int, Meta(ge=1, le=3)] = 1
    modifiers: tuple[str, ...] = ()
    spells: bool = False


class Drag(BaseStep, frozen=True, kw_only=True):
    target: Target
    to: Target
    to_place: Place
    button: Button = "left"
    modifiers: tuple[str, ...] = ()


class Hover(BaseStep, frozen=True, kw_only=True):
    target: Target


class Scroll(BaseStep, frozen=True, kw_only=True):
    target: Target
    notches: tuple[Notches, Notches]
    modifiers: tuple[str, ...] = ()


class Read(BaseStep, frozen=True, kw_only=True):
    target: Target
    name: str
    hole: int | None = None


class Type(BaseStep, frozen=True, kw_only=True):
    text: str
    secret: bool = False
    echoes: bool = False
    alone: bool = False


class Press(BaseStep, frozen=True, kw_only=True):
    chord: str
    times: Count = 1


Pointed = Click | Drag | Hover | Scroll | Read
Step = Pointed | Type | Press


class Loop(Node, frozen=True, kw_only=True):
    slot: str
    steps: "Annotated[tuple[Part, ...], Meta(min_length=1)]"
    first: "tuple[Part, ...]" = ()


class Maybe(Node, frozen=True, kw_only=True):
    steps: "Annotated[tuple[Part, ...], Meta(min_length=1)]"
    slot: str = ""


Part = Step | Loop | Maybe


class Slot(Record, frozen=True):
    name: str
    example: str = ""
    secret: bool = False
    shape: Literal["text", "letters", "digits", "list", "switch"] = "text"
    default: str | None = None
    offer: str = ""


class Wording(Record, frozen=True):
    sentence: str
    switches: tuple[str, ...] = ()


class Launch(Record, frozen=True):
    command: tuple[str, ...] = ()
    folder: str = ""


class Start(Record, frozen=True):
    place: Place
    command: tuple[str, ...] = ()
    folder: str = ""
    address: str = ""


class Task(Record, frozen=True):
    name: str
    sentence: str
    slots: tuple[Slot, ...]
    start: Start
    steps: Annotated[tuple[Part, ...], Meta(min_length=1)]
    wordings: tuple[Wording, ...] = ()
    interruptions: tuple[Click, ...] = ()
    imported: bool = False
    others: tuple[Start, ...] = ()
