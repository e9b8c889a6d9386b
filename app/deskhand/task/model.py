"""A task as it is stored. Boxes are relative to the window of their step, in the pixels of the lesson."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from deskhand.task.frame import WindowKind
from deskhand.task.geometry import Box, Point
from deskhand.task.template import slots_in

Button = Literal["left", "middle", "right"]
Relation = Literal["row", "column", "label", "near", "with"]
MarkKind = Literal[
    "text",  # these words
    "icon",  # this picture
    "field",  # a bordered box, whatever it holds
    "value",  # whatever text stands there
    "spot",  # a place known only by its anchors
    "area",  # empty room in a large pane
]
# Where a mark's text stands in the phrase on screen. A value is "inside" if other lines stand close to it.
Extent = Literal["whole", "start", "end", "inside", "caption"]
Notches = Annotated[int, Meta(ge=-1000, le=1000)]
Count = Annotated[int, Meta(ge=1, le=10_000)]


class Record(Struct, frozen=True, omit_defaults=True):
    pass


class Picture(Record, frozen=True):
    png: bytes  # grey
    inner: Box  # the thing itself; the rest is its surroundings


class Mark(Record, frozen=True):
    """Something that can be recognised on screen."""

    kind: MarkKind
    box: Box
    text: str = ""  # a template
    shown: str = ""  # the text as it stood in the lesson
    extent: Extent = "whole"
    picture: Picture | None = None
    rivals: tuple[Picture, ...] = ()  # the icons of the lesson that came closest without being the same
    enclosure: Box | None = None  # the button, field or cell around it


class Anchor(Record, frozen=True):
    """A mark that says where the target is."""

    relation: Relation
    mark: Mark
    needed: bool = True  # if not, it only decides between several matches
    # How far the target may stray from its taught offset, across and down; 0 is any distance.
    reach: tuple[float, float] = (0, 0)
    lettered: bool = False  # it is one of a sheet's A, B, C, and so not the B of a toolbar


class Target(Record, frozen=True):
    mark: Mark
    anchors: tuple[Anchor, ...] = ()
    at: tuple[float, float] = (0.5, 0.5)  # where to point, as shares of the mark's box
    shift: Point = (0, 0)  # and from there, in pixels
    fresh: bool = False  # the step before brought it up
    ticked: Picture | None = None  # how a check box looked once it was clicked
    wheel: Point | None = None  # where the lesson turned the wheel to bring it into view


class Place(Record, frozen=True):
    """The window that a step happens in."""

    app: str
    kind: WindowKind
    title: str  # a template
    size: Point
    text_height: float = 0  # the median, from which the zoom is first guessed


class Effect(Record, frozen=True):
    """What a step brought about in the lesson."""

    opens: WindowKind | None = None
    closes: bool = False
    title: str = ""  # a template of the window's new title
    signs: tuple[Mark, ...] = ()  # text that appeared, the most telling first
    new_items: int = 0  # how many phrases and icons appeared
    lost_items: int = 0
    repaints: bool = False  # pixels changed, by more than a caret
    usual_complaints: tuple[str, ...] = ()  # words of error that the lesson showed too, and so mean nothing
    seconds: Annotated[float, Meta(ge=0, le=600)] = 0
    cue: Mark | None = None  # the words of what a click made go away, such as a banner


class Node(Record, frozen=True, kw_only=True, tag_field="action", tag=str.lower):
    id: int  # it stays the same from version to version


class BaseStep(Node, frozen=True, kw_only=True):
    place: Place
    effect: Effect = Effect()
    other_effects: tuple[Effect, ...] = ()  # what it brought about in other lessons, which counts as well
    commits: bool = False
    label: str = ""  # the user's own name for it. A question about it still says what it really does
    note: str = ""  # what the teacher said about it
    # What to do instead where the step's target is not there. Each way begins by pointing.
    ways: "tuple[tuple[Step, ...], ...]" = ()


class Click(BaseStep, frozen=True, kw_only=True):
    target: Target
    button: Button = "left"
    count: Annotated[int, Meta(ge=1, le=3)] = 1
    modifiers: tuple[str, ...] = ()
    spells: bool = False  # the target's text is keyed in on screen, one click for each character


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
    notches: tuple[Notches, Notches]  # right and down
    modifiers: tuple[str, ...] = ()


class Read(BaseStep, frozen=True, kw_only=True):
    target: Target
    name: str
    hole: int | None = None  # which open hole of the target's text is the value; None for the whole phrase


class Type(BaseStep, frozen=True, kw_only=True):
    text: str  # a template
    secret: bool = False
    echoes: bool = False  # the text could be read back from the screen
    alone: bool = False  # and it was all that its field or line held


class Press(BaseStep, frozen=True, kw_only=True):
    chord: str  # such as "ctrl+shift+s"
    times: Count = 1


Pointed = Click | Drag | Hover | Scroll | Read
Step = Pointed | Type | Press


class Loop(Node, frozen=True, kw_only=True):
    """Inside it, the list's slot stands for one item."""

    slot: str
    steps: "Annotated[tuple[Part, ...], Meta(min_length=1)]"
    first: "tuple[Part, ...]" = ()  # for the first item, if it is done another way


class Maybe(Node, frozen=True, kw_only=True):
    """Steps for when the slot has a value or, without a slot, for when their first target shows."""

    steps: "Annotated[tuple[Part, ...], Meta(min_length=1)]"
    slot: str = ""


Part = Step | Loop | Maybe


class Slot(Record, frozen=True):
    name: str
    example: str = ""  # empty for a secret
    secret: bool = False
    # Letters and digits tell apart two slots that touch, as in "C7". A switch is "yes" or "no".
    shape: Literal["text", "letters", "digits", "list", "switch"] = "text"
    default: str | None = None
    offer: str = ""  # a default that the lesson suggests, such as "today" or "my office"


class Wording(Record, frozen=True):
    """Another sentence for the task, from a later lesson or a confirmed guess."""

    sentence: str  # a template
    switches: tuple[str, ...] = ()  # those that it turns on


class Launch(Record, frozen=True):
    """How a window is opened."""

    command: tuple[str, ...] = ()
    folder: str = ""


class Start(Record, frozen=True):
    """Where the task begins, and how to get there."""

    place: Place
    command: tuple[str, ...] = ()
    folder: str = ""
    address: str = ""  # a template of the command's last word, where the page depends on a slot

    def is_for(self, place: Place) -> bool:
        return (place.app, place.kind, place.title) == (self.place.app, self.place.kind, self.place.title)


class Task(Record, frozen=True):
    name: str
    sentence: str  # a template
    slots: tuple[Slot, ...]
    start: Start
    steps: Annotated[tuple[Part, ...], Meta(min_length=1)]
    wordings: tuple[Wording, ...] = ()
    interruptions: tuple[Click, ...] = ()  # each is clicked away whenever its effect's cue shows
    imported: bool = False  # and not yet approved
    others: tuple[Start, ...] = ()  # further windows that it works in, and that none of its steps opens


def is_on_field(step: Step | None) -> bool:
    return isinstance(step, Click) and step.target.mark.kind == "field"


def is_one_line(box: Box, text_height: float) -> bool:
    """Of a field, with its padding."""
    return box.h < 4 * text_height


def targets_of(step: Step) -> list[Target]:
    if isinstance(step, Drag):
        return [step.target, step.to]
    return [step.target] if isinstance(step, Pointed) else []


def marks_of(target: Target) -> Iterator[Mark]:
    """The target's own mark and those that it cannot be found without."""
    yield target.mark
    yield from (anchor.mark for anchor in target.anchors if anchor.needed)


def slots_of(step: Step) -> set[str]:
    """The slots, and the values read before, that the step cannot be done without."""
    texts = [mark.text for target in targets_of(step) for mark in marks_of(target)]
    return {name for text in ([step.text] if isinstance(step, Type) else texts) for name in slots_in(text)}
