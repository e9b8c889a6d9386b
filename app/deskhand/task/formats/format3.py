"""The task format of database versions 1 to 3 and export version 1.

Never change it, because a stored approval is a hash of exactly this encoding.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from deskhand.task.display.frame import WindowKind
from deskhand.task.display.geometry import Box, Point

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


class RecordV3(Struct, frozen=True, omit_defaults=True):
    pass


class PictureV3(RecordV3, frozen=True):
    png: bytes
    inner: Box


class MarkV3(RecordV3, frozen=True):
    kind: MarkKind
    box: Box
    text: str = ""
    shown: str = ""
    extent: Extent = "whole"
    picture: PictureV3 | None = None
    rivals: tuple[PictureV3, ...] = ()
    enclosure: Box | None = None


class AnchorV3(RecordV3, frozen=True):
    relation: Relation
    mark: MarkV3
    needed: bool = True
    reach: tuple[float, float] = (0, 0)
    lettered: bool = False


class TargetV3(RecordV3, frozen=True):
    mark: MarkV3
    anchors: tuple[AnchorV3, ...] = ()
    at: tuple[float, float] = (0.5, 0.5)
    shift: Point = (0, 0)
    fresh: bool = False
    ticked: PictureV3 | None = None
    wheel: Point | None = None


class PlaceV3(RecordV3, frozen=True):
    app: str
    kind: WindowKind
    title: str
    size: Point
    text_height: float = 0


class EffectV3(RecordV3, frozen=True):
    opens: WindowKind | None = None
    closes: bool = False
    title: str = ""
    signs: tuple[MarkV3, ...] = ()
    new_items: int = 0
    lost_items: int = 0
    repaints: bool = False
    usual_complaints: tuple[str, ...] = ()
    seconds: Annotated[float, Meta(ge=0, le=600)] = 0
    cue: MarkV3 | None = None


class NodeV3(RecordV3, frozen=True, kw_only=True, tag_field="action", tag=lambda name: name.removesuffix("V3").lower()):
    id: int


class BaseStepV3(NodeV3, frozen=True, kw_only=True):
    place: PlaceV3
    effect: EffectV3 = EffectV3()
    other_effects: tuple[EffectV3, ...] = ()
    commits: bool = False
    label: str = ""
    note: str = ""
    ways: "tuple[tuple[Step, ...], ...]" = ()


class ClickV3(BaseStepV3, frozen=True, kw_only=True):
    target: TargetV3
    button: Button = "left"
    count: Annotated[int, Meta(ge=1, le=3)] = 1
    modifiers: tuple[str, ...] = ()
    spells: bool = False


class DragV3(BaseStepV3, frozen=True, kw_only=True):
    target: TargetV3
    to: TargetV3
    to_place: PlaceV3
    button: Button = "left"
    modifiers: tuple[str, ...] = ()


class HoverV3(BaseStepV3, frozen=True, kw_only=True):
    target: TargetV3


class ScrollV3(BaseStepV3, frozen=True, kw_only=True):
    target: TargetV3
    notches: tuple[Notches, Notches]
    modifiers: tuple[str, ...] = ()


class ReadV3(BaseStepV3, frozen=True, kw_only=True):
    target: TargetV3
    name: str
    hole: int | None = None


class TypeV3(BaseStepV3, frozen=True, kw_only=True):
    text: str
    secret: bool = False
    echoes: bool = False
    alone: bool = False


class PressV3(BaseStepV3, frozen=True, kw_only=True):
    chord: str
    times: Count = 1


Pointed = ClickV3 | DragV3 | HoverV3 | ScrollV3 | ReadV3
Step = Pointed | TypeV3 | PressV3


class LoopV3(NodeV3, frozen=True, kw_only=True):
    slot: str
    steps: "Annotated[tuple[Part, ...], Meta(min_length=1)]"
    first: "tuple[Part, ...]" = ()


class MaybeV3(NodeV3, frozen=True, kw_only=True):
    steps: "Annotated[tuple[Part, ...], Meta(min_length=1)]"
    slot: str = ""


Part = Step | LoopV3 | MaybeV3


class SlotV3(RecordV3, frozen=True):
    name: str
    example: str = ""
    secret: bool = False
    shape: Literal["text", "letters", "digits", "list", "switch"] = "text"
    default: str | None = None
    offer: str = ""


class WordingV3(RecordV3, frozen=True):
    sentence: str
    switches: tuple[str, ...] = ()


class StartV3(RecordV3, frozen=True):
    place: PlaceV3
    command: tuple[str, ...] = ()
    folder: str = ""
    address: str = ""


class TaskV3(RecordV3, frozen=True):
    name: str
    sentence: str
    slots: tuple[SlotV3, ...]
    start: StartV3
    steps: Annotated[tuple[Part, ...], Meta(min_length=1)]
    wordings: tuple[WordingV3, ...] = ()
    interruptions: tuple[ClickV3, ...] = ()
    imported: bool = False
    others: tuple[StartV3, ...] = ()
