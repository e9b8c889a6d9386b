"""The task format of database versions 4 to 8 and export version 2.

Never change it, because a stored approval is a hash of exactly this encoding.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from deskhand.task.display.accessible import Role
from deskhand.task.display.frame import WindowKind
from deskhand.task.display.geometry import Box, Point
from deskhand.task.display.input_events import Button

Kind = Literal[
    "text",
    "icon",
    "field",
    "value",
    "cell",
    "passage",
    "spot",
    "area",
]
Relation = Literal[
    "in",
    "column",
    "label",
    "after",
    "before",
    "near",
]
Notches = Annotated[int, Meta(ge=-1000, le=1000)]
Count = Annotated[int, Meta(ge=1, le=10_000)]


class RecordV4(Struct, frozen=True, omit_defaults=True):
    pass


class CropV4(RecordV4, frozen=True):
    png: bytes
    inner: Box


class TraitsV4(RecordV4, frozen=True):
    exact: bool = False
    region: Role | None = None
    trail: tuple[str, ...] = ()
    id: str = ""
    neighbour: str = ""
    fresh: bool = False


class ColumnV4(RecordV4, frozen=True):
    group: str
    loose: str = ""
    index: int = 0
    count: int = 1
    label: str = ""
    example: str = ""


class ScopeV4(RecordV4, frozen=True):
    relation: Relation
    key: "LocatorV4"
    needed: bool = True
    role: Role = "row"
    height: float = 0
    nested: int = 0
    place: int | None = None
    leading: bool = False


class LocatorV4(RecordV4, frozen=True):
    kind: Kind
    box: Box
    text: str = ""
    shown: str = ""
    name: str = ""
    role: Role = "text"
    inside: bool = False
    shares_control: bool = False
    scopes: tuple[ScopeV4, ...] = ()
    after_last: bool = False
    vacant: bool = False
    among: tuple[int, int] | None = None
    traits: TraitsV4 = TraitsV4()
    picture: CropV4 | None = None
    rivals: tuple[CropV4, ...] = ()
    at: tuple[float, float] = (0.5, 0.5)
    shift: Point = (0, 0)
    ticks: bool | None = None
    clicked: CropV4 | None = None
    wheel: Point | None = None
    pager: "LocatorV4 | None" = None
    doors: "tuple[LocatorV4, ...]" = ()
    roams: bool = False
    shown_at: Box | None = None
    in_row: bool = False
    column: ColumnV4 | None = None


class SignV4(RecordV4, frozen=True):
    text: str
    shown: str
    box: Box
    announced: bool = False
    listed: bool = False
    heading: bool = False


class PlaceV4(RecordV4, frozen=True):
    app: str
    kind: WindowKind
    title: str
    size: Point
    text_height: float = 0
    site: str = ""
    idle_notes: tuple[str, ...] = ()


class DownloadV4(RecordV4, frozen=True):
    name: str
    file: str
    move_to: str = ""


class EffectV4(RecordV4, frozen=True):
    opens: WindowKind | None = None
    closes: bool = False
    title: str = ""
    signs: tuple[SignV4, ...] = ()
    new_items: int = 0
    lost_items: int = 0
    repaints: bool = False
    usual_complaints: tuple[str, ...] = ()
    seconds: Annotated[float, Meta(ge=0, le=600)] = 0
    removes: bool = False
    cue: SignV4 | None = None
    is_unseen: bool = False
    saves: bool = False
    empties: bool = False
    record: tuple[str, ...] = ()


class GoalV4(RecordV4, frozen=True):
    control: str
    phrase: str
    lead: "tuple[Step, ...]" = ()
    value: str = ""
    shows: LocatorV4 | None = None
    parts: tuple[LocatorV4, ...] = ()
    enters: bool = True


class NodeV4(RecordV4, frozen=True, kw_only=True, tag_field="action", tag=lambda name: name.removesuffix("V4").lower()):
    id: int


class BaseStepV4(NodeV4, frozen=True, kw_only=True):
    place: PlaceV4
    effect: EffectV4 = EffectV4()
    other_effects: tuple[EffectV4, ...] = ()
    commits: bool = False
    goal: GoalV4 | None = None
    download: DownloadV4 | None = None
    signs_in: bool = False
    label: str = ""
    note: str = ""
    ways: "tuple[tuple[Step, ...], ...]" = ()


class ClickV4(BaseStepV4, frozen=True, kw_only=True):
    target: LocatorV4
    button: Button = "left"
    count: Annotated[int, Meta(ge=1, le=3)] = 1
    modifiers: tuple[str, ...] = ()
    spells: bool = False
    answers: str = ""


class DragV4(BaseStepV4, frozen=True, kw_only=True):
    target: LocatorV4
    to: LocatorV4
    to_place: PlaceV4
    button: Button = "left"
    modifiers: tuple[str, ...] = ()


class HoverV4(BaseStepV4, frozen=True, kw_only=True):
    target: LocatorV4


class ScrollV4(BaseStepV4, frozen=True, kw_only=True):
    target: LocatorV4
    notches: tuple[Notches, Notches]
    modifiers: tuple[str, ...] = ()


class ReadV4(BaseStepV4, frozen=True, kw_only=True):
    target: LocatorV4
    name: str
    hole: int | None = None


class TypeV4(BaseStepV4, frozen=True, kw_only=True):
    text: str
    secret: bool = False
    echoes: bool = False
    alone: bool = False
    appends: bool = False
    reworded: bool = False
    stays: bool = False
    into: LocatorV4 | None = None


class PressV4(BaseStepV4, frozen=True, kw_only=True):
    chord: str
    times: Count = 1


Pointed = ClickV4 | DragV4 | HoverV4 | ScrollV4 | ReadV4
Step = Pointed | TypeV4 | PressV4


class LoopV4(NodeV4, frozen=True, kw_only=True):
    slot: str
    steps: "Annotated[tuple[Part, ...], Meta(min_length=1)]"
    first: "tuple[Part, ...]" = ()


class MaybeV4(NodeV4, frozen=True, kw_only=True):
    steps: "Annotated[tuple[Part, ...], Meta(min_length=1)]"
    slot: str = ""
    first_row: bool = False


Comparison = Literal[
    "is", "contains", "starts with", "ends with", "under", "at most", "over", "at least", "between", "before", "after",
    "changed",
    "shows",
]  # fmt: skip


class ConditionV4(RecordV4, frozen=True):
    comparison: Comparison
    values: tuple[str, ...] = ()
    negated: bool = False
    column: ColumnV4 | None = None
    reading: str = ""
    example: str = ""
    sought: tuple[LocatorV4, ...] = ()


class RowListV4(RecordV4, frozen=True):
    place: PlaceV4
    sample: LocatorV4
    build: tuple[str, ...]
    shape: tuple[str, ...]
    columns: tuple[ColumnV4, ...] = ()
    title: str = ""
    on_hover: bool = False
    twins: Literal["none", "others", "parts"] = "none"


class RowChangeV4(RecordV4, frozen=True):
    column: ColumnV4 | None = None
    text: str = ""


class EachV4(NodeV4, frozen=True, kw_only=True):
    steps: "Annotated[tuple[Part, ...], Meta(min_length=1)]"
    rows: RowListV4 | None = None
    conditions: tuple[ConditionV4, ...] = ()
    named: tuple[tuple[str, ColumnV4], ...] = ()
    change: RowChangeV4 | None = None
    selects: bool = False
    only_first: bool = False
    doubt: str = ""


class IfV4(NodeV4, frozen=True, kw_only=True):
    conditions: tuple[ConditionV4, ...]
    place: PlaceV4
    steps: "tuple[Part, ...]" = ()
    otherwise: "tuple[Part, ...]" = ()
    untaught: Literal["", "steps", "otherwise"] = ""
    doubt: str = ""


class DoV4(NodeV4, frozen=True, kw_only=True):
    task: str
    names: tuple[tuple[str, str], ...] = ()
    steps: "tuple[Part, ...]" = ()
    starts: "tuple[StartV4, ...]" = ()
    interruptions: tuple[ClickV4, ...] = ()


Part = Step | LoopV4 | MaybeV4 | EachV4 | IfV4 | DoV4


class SlotV4(RecordV4, frozen=True):
    name: str
    example: str = ""
    secret: bool = False
    shape: Literal["text", "letters", "digits", "list", "switch", "code"] = "text"
    default: str | None = None
    offer: str = ""
    origin: tuple[str, str] | None = None


class WordingV4(RecordV4, frozen=True):
    sentence: str
    switches: tuple[str, ...] = ()


class StartV4(RecordV4, frozen=True):
    place: PlaceV4
    command: tuple[str, ...] = ()
    folder: str = ""
    address: str = ""


class TableFileV4(RecordV4, frozen=True):
    file: str
    key: str = ""


class TaskV4(RecordV4, frozen=True):
    name: str
    sentence: str
    slots: tuple[SlotV4, ...]
    start: StartV4
    steps: Annotated[tuple[Part, ...], Meta(min_length=1)]
    wordings: tuple[WordingV4, ...] = ()
    interruptions: tuple[ClickV4, ...] = ()
    imported: bool = False
    others: tuple[StartV4, ...] = ()
    table_file: TableFileV4 | None = None
