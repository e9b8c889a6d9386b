"""A task as it is stored. Boxes are relative to the window of their step, in the pixels of the lesson."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from deskhand.task.display.accessible import Role
from deskhand.task.display.frame import WindowKind
from deskhand.task.display.geometry import Box, Point
from deskhand.task.display.input_events import Button
from deskhand.task.text.template import slots_in

Kind = Literal[
    "text",  # what bears these words
    "icon",  # what has this name or picture, and no words
    "field",  # a field or a drop-down list, whatever it holds. Its text is its label
    "value",  # whatever text stands there
    "cell",  # where a row and a column meet
    "spot",  # a place that is known only by the text near it
    "area",  # empty room in a large pane
]
Relation = Literal[
    "in",  # in the same row, card, section or dialog as the key
    "column",  # under the heading
    "label",  # the next thing after the label
    "near",  # as far from the key as in the lesson
]
Notches = Annotated[int, Meta(ge=-1000, le=1000)]
Count = Annotated[int, Meta(ge=1, le=10_000)]


class Record(Struct, frozen=True, omit_defaults=True):
    pass


class Crop(Record, frozen=True):
    png: bytes  # grey
    inner: Box  # the thing itself; the rest is its surroundings


class Traits(Record, frozen=True):
    """What else the lesson knew of an element. It decides between matches, and never makes one."""

    exact: bool = False  # the application itself described it
    region: Role | None = None  # the table, list, menu, dialog or side panel that it was in
    trail: tuple[str, ...] = ()  # the kinds of its containers, the innermost first
    id: str = ""
    neighbour: str = ""  # the nearest words
    fresh: bool = False  # the step before brought it up


class Scope(Record, frozen=True):
    """Says where an element is, by a text: the key."""

    relation: Relation
    key: "Locator"
    needed: bool = True  # if not, it rules elements out only while its key is found
    role: Role = "row"  # of the container
    height: float = 0  # of the container, in heights of the key; 0 is any
    nested: int = 0  # how many smaller records stood between the container and the two
    place: int | None = None  # how many texts on from the key the element stood; back, if it is negative
    leading: bool = False  # the key is the first text of its row, as a spreadsheet's row number is


class Locator(Record, frozen=True):
    """Describes an element, so that it can be found again."""

    kind: Kind
    box: Box
    text: str = ""  # a template of the words that are seen
    shown: str = ""  # those words in the lesson. For a field, "…" says that it held something
    name: str = ""  # a template of what the application calls it, where that is not the text
    role: Role = "text"
    inside: bool = False  # the text may be a part of a longer one
    shares_control: bool = False  # its button or link had other words as well
    scopes: tuple[Scope, ...] = ()
    after_last: bool = False  # a cell of the first empty row below a sheet's data
    # For twins that no text tells apart, and that are no records: which one of how many. Any other count is a stop.
    among: tuple[int, int] | None = None
    traits: Traits = Traits()
    picture: Crop | None = None
    rivals: tuple[Crop, ...] = ()  # the icons of the lesson that came closest without being the same
    at: tuple[float, float] = (0.5, 0.5)  # where to point, as shares of the box
    shift: Point = (0, 0)  # and from there, in pixels
    ticks: bool | None = None  # whether the lesson left this check box ticked
    clicked: Crop | None = None  # how it looked then
    wheel: Point | None = None  # where the lesson turned the wheel to bring it into view
    pager: "Locator | None" = None  # what the lesson turned its list's pages with
    doors: "tuple[Locator, ...]" = ()  # the tabs or folders that the lesson opened in search of it
    roams: bool = False  # it may be behind any tab or folder


class Sign(Record, frozen=True):
    """Words that a step brought up, or took away."""

    text: str  # a template
    shown: str
    box: Box
    announced: bool = False  # the application marked them as a message
    listed: bool = False  # they stood in a row of a list, which another run may not get to see


class Place(Record, frozen=True):
    """The window that a step happens in."""

    app: str
    kind: WindowKind
    title: str  # a template
    size: Point
    text_height: float = 0  # the median, from which the zoom is first guessed
    site: str = ""  # of a web page, such as https://example.org


class Effect(Record, frozen=True):
    """What a step brought about in the lesson."""

    opens: WindowKind | None = None
    closes: bool = False
    title: str = ""  # a template of the window's new title
    signs: tuple[Sign, ...] = ()  # text that appeared, the most telling first
    new_items: int = 0  # how many phrases and icons appeared
    lost_items: int = 0
    repaints: bool = False  # pixels changed, by more than a caret
    usual_complaints: tuple[str, ...] = ()  # words of error that the lesson showed too, and so mean nothing
    seconds: Annotated[float, Meta(ge=0, le=600)] = 0
    removes: bool = False  # the step's own target went away
    cue: Sign | None = None  # the words of what a click made go away, such as a banner


class Goal(Record, frozen=True):
    """What a step is to make true. The step itself is the gesture that did so in the lesson."""

    control: str  # the kind of control, which works out the gestures of each run
    phrase: str  # says it in words, with {what} and {where}
    lead: "tuple[Step, ...]" = ()  # the gestures that open the control
    value: str = ""  # a template, where the step's own text or target does not say it
    shows: Locator | None = None  # where the control shows its value
    parts: tuple[Locator, ...] = ()  # its other parts that the lesson used
    enters: bool = True  # it fills something in, which only a later step saves


class Node(Record, frozen=True, kw_only=True, tag_field="action", tag=str.lower):
    id: int  # it stays the same from version to version


class BaseStep(Node, frozen=True, kw_only=True):
    place: Place
    effect: Effect = Effect()
    other_effects: tuple[Effect, ...] = ()  # what it brought about in other lessons, which counts as well
    commits: bool = False
    goal: Goal | None = None
    signs_in: bool = False  # it is a part of signing in, which is done only when the application asks for it
    label: str = ""  # the user's own name for it. A question about it still says what it really does
    note: str = ""  # what the teacher said about it
    # What to do instead where the step's target is not there. Each way begins by pointing.
    ways: "tuple[tuple[Step, ...], ...]" = ()


class Click(BaseStep, frozen=True, kw_only=True):
    target: Locator
    button: Button = "left"
    count: Annotated[int, Meta(ge=1, le=3)] = 1
    modifiers: tuple[str, ...] = ()
    spells: bool = False  # the target's text is keyed in on screen, one click for each character
    answers: str = ""  # a template of the words of the dialog that it answers


class Drag(BaseStep, frozen=True, kw_only=True):
    target: Locator
    to: Locator
    to_place: Place
    button: Button = "left"
    modifiers: tuple[str, ...] = ()


class Hover(BaseStep, frozen=True, kw_only=True):
    target: Locator


class Scroll(BaseStep, frozen=True, kw_only=True):
    target: Locator
    notches: tuple[Notches, Notches]  # right and down
    modifiers: tuple[str, ...] = ()


class Read(BaseStep, frozen=True, kw_only=True):
    target: Locator
    name: str
    hole: int | None = None  # which open hole of the target's text is the value; None for the whole phrase


class Type(BaseStep, frozen=True, kw_only=True):
    text: str  # a template
    secret: bool = False
    echoes: bool = False  # the text could be read back from the screen
    alone: bool = False  # and it was all that its field or line held
    appends: bool = False  # it went to the end of what its field held
    reworded: bool = False  # the field made something else of it, which cannot be checked
    into: Locator | None = None  # the field that had the focus, if the application said so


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
    # A code is a secret that works only once.
    shape: Literal["text", "letters", "digits", "list", "switch", "code"] = "text"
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
    return isinstance(step, Click) and step.target.kind == "field"


def is_one_line(box: Box, text_height: float) -> bool:
    """Of a field, with its padding."""
    return box.h < 4 * text_height


def gestures_of(step: Step) -> list[Step]:
    """The step itself is the last."""
    return [*step.goal.lead, step] if step.goal else [step]


def targets_of(step: Step) -> list[Locator]:
    if isinstance(step, Drag):
        return [step.target, step.to]
    return [step.target] if isinstance(step, Pointed) else []


def with_keys(target: Locator) -> Iterator[Locator]:
    """The target, and the texts that it cannot be found without."""
    yield target
    for scope in target.scopes:
        yield from with_keys(scope.key) if scope.needed else ()


def slots_sought(target: Locator) -> set[str]:
    return {slot for one in with_keys(target) for slot in (*slots_in(one.text), *slots_in(one.name))}


def slots_of(step: Step) -> set[str]:
    """The slots, and the values read before, that the step cannot be done without."""
    slots = {slot for target in targets_of(step) for slot in slots_sought(target)}
    slots |= set(slots_in(step.text)) if isinstance(step, Type) else set()
    if goal := step.goal:
        slots = slots.union(slots_in(goal.value), *map(slots_of, goal.lead))
        slots |= slots_sought(goal.shows) if goal.shows else set()
    return slots
