"""The stored form of a task. Boxes are relative to the window of their step, in the pixels of the lesson."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from deskhand.task.display.accessible import Role
from deskhand.task.display.frame import WindowKind
from deskhand.task.display.geometry import Box, Point
from deskhand.task.display.input_events import Button
from deskhand.task.text.template import slots_in

Kind = Literal[
    "text",  # an element that shows these words
    "icon",  # an element that has this name or picture, and shows no words
    "field",  # a field or a drop-down list, whatever it holds; the locator's text is its label
    "value",  # whatever text is shown at that place
    "cell",  # where a row and a column meet
    "passage",  # a part of a line in a text document, known by the words before and after it
    "spot",  # a place that is known only by the text near it
    "area",  # empty space in a large pane
]
Relation = Literal[
    "in",  # in the same row, card, section or dialog as the key
    "column",  # under the heading
    "label",  # the next thing after the label
    "after",  # a passage follows the key's words
    "before",  # a passage is followed by them
    "near",  # at the same offset from the key as in the lesson
]
Notches = Annotated[int, Meta(ge=-1000, le=1000)]
Count = Annotated[int, Meta(ge=1, le=10_000)]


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


class Locator(Record, frozen=True):
    """Describes an element, so that it can be found again."""

    kind: Kind
    box: Box
    text: str = ""  # a template of the visible words
    shown: str = ""  # those words as the lesson showed them; for a field, "…" means that it was not empty
    name: str = ""  # a template of the accessible name, if that differs from the text
    role: Role = "text"
    inside: bool = False  # the text may be a part of a longer one
    shares_control: bool = False  # its button or link had other words as well
    scopes: tuple[Scope, ...] = ()
    after_last: bool = False  # a cell of the first empty row below a sheet's data
    vacant: bool = False  # a cell that was empty in the lesson
    # Which one of how many, for identical elements that are not records and that no text tells apart.
    # A run stops if it finds a different number of them.
    among: tuple[int, int] | None = None
    traits: Traits = Traits()
    picture: Crop | None = None
    rivals: tuple[Crop, ...] = ()  # the other icons in the lesson that looked most like this one
    at: tuple[float, float] = (0.5, 0.5)  # where to point, as fractions of the box's width and height
    shift: Point = (0, 0)  # a further offset from that point, in pixels
    ticks: bool | None = None  # whether the lesson left this check box ticked
    clicked: Crop | None = None  # how the check box looked after the click
    wheel: Point | None = None  # where the lesson turned the wheel to bring it into view
    pager: "Locator | None" = None  # the control that the lesson used to turn the pages of its list
    doors: "tuple[Locator, ...]" = ()  # the tabs or folders that the lesson opened in search of it
    roams: bool = False  # it may be behind any tab or folder
    shown_at: Box | None = None  # where the lesson pointed, if the user has since chosen another target
    in_row: bool = False  # it is in the row that a loop has come to
    column: Column | None = None  # it is whatever that row shows in this column


class Sign(Record, frozen=True):
    """A text that a step made appear or disappear."""

    text: str  # a template
    shown: str
    box: Box
    announced: bool = False  # the application marked the text as a status message
    listed: bool = False  # the text was in a row of a list, which another run may not get to see
    heading: bool = False  # the text names the view that came


class Place(Record, frozen=True):
    """The window that a step happens in."""

    app: str
    kind: WindowKind
    title: str  # a template
    size: Point
    text_height: float = 0  # the median text height, which gives the first guess at the zoom
    site: str = ""  # a web page's site, such as https://example.org
    idle_notes: tuple[str, ...] = ()  # texts such as "Select…" that trail off, but do not mean that it is at work


class Download(Record, frozen=True):
    """A file that a step downloads."""

    name: str  # the name of the output that holds the file's path
    file: str  # a template of the file's own name
    move_to: str = ""  # a template of the path that it is moved to


class Effect(Record, frozen=True):
    """What a step brought about in the lesson."""

    opens: WindowKind | None = None
    closes: bool = False
    title: str = ""  # a template of the window's new title
    signs: tuple[Sign, ...] = ()  # the texts that appeared, the strongest evidence first
    new_items: int = 0  # how many phrases and icons appeared
    lost_items: int = 0
    repaints: bool = False  # pixels changed, by more than a caret
    usual_complaints: tuple[str, ...] = ()  # error words that the lesson showed too, so they do not mean failure
    seconds: Annotated[float, Meta(ge=0, le=600)] = 0
    removes: bool = False  # the step's own target went away
    cue: Sign | None = None  # the text of something that a click dismissed, such as a banner
    is_unseen: bool = False  # the user has edited the step, so no lesson showed what it brings about
    saves: bool = False  # the window's document was written to the disk
    empties: bool = False  # a filled field became empty
    record: tuple[str, ...] = ()  # templates of the values that a new row showed; the first one names that row


class Goal(Record, frozen=True):
    """What a step is to make true. The step itself is the gesture that did so in the lesson."""

    control: str  # the kind of control, which works out the gestures of each run
    phrase: str  # a description of the goal, with the placeholders {what} and {where}
    lead: "tuple[Step, ...]" = ()  # the gestures that open the control
    value: str = ""  # a template of the value, if the step's own text or target does not give it
    shows: Locator | None = None  # where the control shows its value
    parts: tuple[Locator, ...] = ()  # the other parts of the control that the lesson used
    enters: bool = True  # the step fills something in, which only a later step saves


class Node(Record, frozen=True, kw_only=True, tag_field="action", tag=str.lower):
    id: int  # stays the same in every version of the task


class BaseStep(Node, frozen=True, kw_only=True):
    place: Place
    effect: Effect = Effect()
    other_effects: tuple[Effect, ...] = ()  # the step's effects in other lessons, which also count as success
    commits: bool = False
    goal: Goal | None = None
    download: Download | None = None
    signs_in: bool = False  # the step is part of signing in, which is done only when the application asks for it
    label: str = ""  # the user's own name for the step; a question about the step still says what it really does
    note: str = ""  # what the user said about the step while teaching
    # These alternatives are tried when the step's target is missing. Each begins with a gesture that has a target.
    ways: "tuple[tuple[Step, ...], ...]" = ()


class Click(BaseStep, frozen=True, kw_only=True):
    target: Locator
    button: Button = "left"
    count: Annotated[int, Meta(ge=1, le=3)] = 1
    modifiers: tuple[str, ...] = ()
    spells: bool = False  # the target's text is keyed in on screen, one click for each character
    answers: str = ""  # a template of the text of the dialog that the click answers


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
    notches: tuple[Notches, Notches]  # positive values scroll right and down
    modifiers: tuple[str, ...] = ()


class Read(BaseStep, frozen=True, kw_only=True):
    target: Locator
    name: str
    hole: int | None = None  # which open hole of the target's text is the value; None for the whole phrase


class Type(BaseStep, frozen=True, kw_only=True):
    text: str  # a template
    secret: bool = False
    echoes: bool = False  # the text could be read back from the screen
    alone: bool = False  # the text that was read back was all that its field or line held
    appends: bool = False  # the text was added to the end of what the field held
    reworded: bool = False  # the field changed the text into something else, so it cannot be checked
    stays: bool = False  # the field is to hold the text until the next press
    into: Locator | None = None  # the field that had the focus, if the application said so


class Press(BaseStep, frozen=True, kw_only=True):
    chord: str  # such as "ctrl+shift+s"
    times: Count = 1


Pointed = Click | Drag | Hover | Scroll | Read
Step = Pointed | Type | Press


class Loop(Node, frozen=True, kw_only=True):
    """Repeats its steps for each item of a list. Inside the loop, the list's slot stands for the current item."""

    slot: str
    steps: "Annotated[tuple[Part, ...], Meta(min_length=1)]"
    first: "tuple[Part, ...]" = ()  # the steps for the first item, if it is handled differently


class Maybe(Node, frozen=True, kw_only=True):
    """Steps that run only if the slot has a value or, when there is no slot, only if their first target shows."""

    steps: "Annotated[tuple[Part, ...], Meta(min_length=1)]"
    slot: str = ""
    first_row: bool = False  # instead, the steps run only for the first row of a loop


Comparison = Literal[
    "is", "contains", "starts with", "ends with", "under", "at most", "over", "at least", "between", "before", "after",
    "changed",  # since the task's last run
    "shows",  # something is on the screen
]  # fmt: skip


class Condition(Record, frozen=True):
    """A test of a row's column, of a value that was read, or of the screen. With neither, any column will do."""

    comparison: Comparison
    values: tuple[str, ...] = ()  # templates of what to compare with
    negated: bool = False
    column: Column | None = None
    reading: str = ""
    example: str = (
        ""  # what the reading was in the lesson, which shows its format; or the word that the lesson left out
    )
    sought: tuple[Locator, ...] = ()  # for "shows": any of these will do


class RowList(Record, frozen=True):
    """Describes a table, a list or a set of cards, whichever rows it holds."""

    place: Place
    sample: Locator  # the text that names a row, with an open hole for its words, and with the list's pager
    build: tuple[str, ...]  # the kinds of a row and of its containers
    shape: tuple[str, ...]  # the loose groups that most rows have
    columns: tuple[Column, ...] = ()  # all columns that the lesson saw, so that a filter can be corrected
    title: str = ""  # a template of the heading above the list
    on_hover: bool = False  # a row shows its buttons only under the pointer
    # Other lists of the same build are either "others", which are told apart by the title, or "parts" of this one.
    twins: Literal["none", "others", "parts"] = "none"


class RowChange(Record, frozen=True):
    """What became of a row in the lesson. Without a column, the row left the list."""

    column: Column | None = None
    text: str = ""  # a template of what the column then showed


class Each(Node, frozen=True, kw_only=True):
    """Repeats its steps for each row that meets all the conditions."""

    steps: "Annotated[tuple[Part, ...], Meta(min_length=1)]"
    rows: RowList | None = None  # None stands for the table that the run has collected
    conditions: tuple[Condition, ...] = ()
    named: tuple[tuple[str, Column], ...] = ()  # the columns that the steps use as values, by the name of each
    change: RowChange | None = None
    selects: bool = False  # the steps only tick the row, for a later step that acts on all ticked rows
    only_first: bool = False  # the steps are done for the top row alone, whichever that is
    doubt: str = ""  # why the filter may be wrong; the task does not run until the user has settled that


class If(Node, frozen=True, kw_only=True):
    """Does its steps if all the conditions hold, and the other ones if not."""

    conditions: tuple[Condition, ...]
    place: Place
    steps: "tuple[Part, ...]" = ()
    otherwise: "tuple[Part, ...]" = ()
    untaught: Literal["", "steps", "otherwise"] = ""  # a branch that the sentence has, but that no lesson showed
    doubt: str = ""  # as for `Each`


class Do(Node, frozen=True, kw_only=True):
    """Does another task. Only the first two fields are stored. The others are filled in from that task."""

    task: str  # empty if the other task's steps are stored here, as in an export
    names: tuple[tuple[str, str], ...] = ()  # each slot of the other task, with the name of the value that fills it
    steps: "tuple[Part, ...]" = ()
    starts: "tuple[Start, ...]" = ()  # where it begins, and then its other windows
    interruptions: tuple[Click, ...] = ()


Block = Loop | Maybe | Each | If | Do
Part = Step | Block


class Slot(Record, frozen=True):
    name: str
    example: str = ""  # empty for a secret
    secret: bool = False
    # Letters and digits tell apart two slots that touch, as in "C7". A switch is "yes" or "no".
    # A code is a secret that works only once.
    shape: Literal["text", "letters", "digits", "list", "switch", "code"] = "text"
    default: str | None = None
    offer: str = ""  # a default that the lesson suggests, such as "today" or "my office"
    origin: tuple[str, str] | None = None  # the called task that it comes from, and its name there


class Wording(Record, frozen=True):
    """Another sentence for the task, from a later lesson or a confirmed guess."""

    sentence: str  # a template
    switches: tuple[str, ...] = ()  # the switch slots that this sentence turns on


class Launch(Record, frozen=True):
    """How a window is opened."""

    command: tuple[str, ...] = ()
    folder: str = ""


class Start(Record, frozen=True):
    """Where the task begins, and how to get there."""

    place: Place
    command: tuple[str, ...] = ()
    folder: str = ""
    address: str = ""  # a template of the command's last argument, if the page depends on a slot

    def is_for(self, place: Place) -> bool:
        return (place.app, place.kind, place.title) == (self.place.app, self.place.kind, self.place.title)


class TableFile(Record, frozen=True):
    """The workbook that each run adds its table to."""

    file: str
    key: str = ""  # a row is not added if the workbook has its value in this column already


class Task(Record, frozen=True):
    name: str
    sentence: str  # a template
    slots: tuple[Slot, ...]
    start: Start
    steps: Annotated[tuple[Part, ...], Meta(min_length=1)]
    wordings: tuple[Wording, ...] = ()
    interruptions: tuple[Click, ...] = ()  # clicks that dismiss a banner; each is made whenever its cue shows
    imported: bool = False  # the task was imported, and is not yet approved
    others: tuple[Start, ...] = ()  # other windows that the task works in, and that none of its steps opens
    table_file: TableFile | None = None


def is_on_field(step: Step | None) -> bool:
    return isinstance(step, Click) and step.target.kind == "field"


def finds_its_own_place(step: Step) -> bool:
    """Return whether the step works on a cell or a passage, wherever the cursor is."""
    return bool(step.goal and step.goal.shows and step.goal.shows.kind in ("cell", "passage") and not step.goal.lead)


def is_one_line(box: Box, text_height: float) -> bool:
    """Return whether a field with this box, padding included, has room for only one line of text."""
    return box.h < 4 * text_height


def gestures_of(step: Step) -> list[Step]:
    """Return the gestures that open the step's control, followed by the step itself."""
    return [*step.goal.lead, step] if step.goal else [step]


def is_in_row(step: Step) -> bool:
    return any(target.in_row for gesture in gestures_of(step) for target in targets_of(gesture))


def output_of(step: Step) -> str:
    """Return the name of the value that the step reads or downloads, or ""."""
    return step.name if isinstance(step, Read) else step.download.name if step.download else ""


def targets_of(step: Step) -> list[Locator]:
    if isinstance(step, Drag):
        return [step.target, step.to]
    return [step.target] if isinstance(step, Pointed) else []


def with_keys(target: Locator) -> Iterator[Locator]:
    """Yield the target, and then the keys of its needed scopes, recursively."""
    yield target
    for scope in target.scopes:
        yield from with_keys(scope.key) if scope.needed else ()


def slots_sought(target: Locator) -> set[str]:
    return {slot for one in with_keys(target) for slot in (*slots_in(one.text), *slots_in(one.name))}


def slots_of(step: Step) -> set[str]:
    """Return the names of the slots and earlier readings that the step needs."""
    slots = {slot for target in targets_of(step) for slot in slots_sought(target)}
    slots |= set(slots_in(step.text)) if isinstance(step, Type) else set()
    slots |= set(slots_in(step.download.move_to)) if step.download else set()
    if goal := step.goal:
        slots = slots.union(slots_in(goal.value), *map(slots_of, goal.lead))
        slots |= slots_sought(goal.shows) if goal.shows else set()
    return slots
