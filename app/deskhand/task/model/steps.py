"""The steps of a task: Enter, Activate, Read and Gesture.

An Enter says which value a control is to hold, and an Activate what is to be pressed. The control's module in
`controls/` works out a run's input from the state that it meets. A Gesture is input that could not be understood.
"""

from typing import Annotated, Literal

from msgspec import Meta

from deskhand.task.display.frame import WindowKind
from deskhand.task.display.geometry import Point
from deskhand.task.display.input_events import Button
from deskhand.task.model.locators import (
    CellLocator,
    FieldLocator,
    GridLocator,
    Locator,
    PassageLocator,
    Record,
    ValueLocator,
)
from deskhand.task.model.step_effects import Download, Effect
from deskhand.task.model.value_types import Derived

Notches = Annotated[int, Meta(ge=-1000, le=1000)]
Count = Annotated[int, Meta(ge=1, le=10_000)]


class Place(Record, frozen=True):
    """The window that a step happens in."""

    app: str
    kind: WindowKind
    title: str  # a template
    size: Point
    text_height: float = 0  # the median text height, which gives the first guess at the zoom
    site: str = ""  # a web page's site, such as https://example.org
    idle_notes: tuple[str, ...] = ()  # texts such as "Select…" that trail off, but do not mean that it is at work


class Node(Record, frozen=True, kw_only=True, tag_field="action", tag=str.lower):
    id: int  # stays the same in every version of the task


class BaseStep(Node, frozen=True, kw_only=True):
    place: Place
    effect: Effect = Effect()
    other_effects: tuple[Effect, ...] = ()  # the step's effects in other lessons, which also count as success
    commits: bool = False
    download: Download | None = None
    signs_in: bool = False  # the step is part of signing in, which is done only when the application asks for it
    label: str = ""  # the user's own name for the step; a question about the step still says what it really does
    note: str = ""  # what the user said about the step while teaching
    derived: tuple[Derived, ...] = ()  # the values that are worked out just before the step
    doubt: str = ""  # why its text may be wrong next time; the task does not run until the user has settled that
    # These alternatives are tried when the step's target is missing. Each begins with a gesture that has a target.
    ways: "tuple[tuple[Step, ...], ...]" = ()


class BaseClick(BaseStep, frozen=True, kw_only=True):
    """The base of the steps that end with a click on their target."""

    target: Locator
    button: Button = "left"
    count: Annotated[int, Meta(ge=1, le=3)] = 1
    modifiers: tuple[str, ...] = ()
    answers: str = ""  # a template of the text of the dialog that the click answers


class BaseKey(BaseStep, frozen=True, kw_only=True):
    """The base of the steps that press a key."""

    chord: str  # such as "ctrl+shift+s"
    times: Count = 1


Mode = Literal[
    "insert",  # at the caret
    "append",  # after all that the field holds
    "fill",  # into a field that was empty in the lesson
    "replace",  # in place of all that the field holds
]
Echoed = Literal[
    "unseen",  # the text could not be read back
    "among",  # it showed, perhaps beside other text
    "alone",  # it was all that its field or line showed
    "reworded",  # the field changed it into something else, so it cannot be checked
]


class BaseTyping(BaseStep, frozen=True, kw_only=True):
    """The base of the steps that type a text."""

    text: str  # a template
    secret: bool = False
    mode: Mode = "insert"
    echo: Echoed = "unseen"  # how the text showed in the lesson
    stays: bool = False  # the field is to hold the text until the next press
    into: FieldLocator | None = None  # the field that had the focus, if the application said so

    @property
    def echoes(self) -> bool:
        return self.echo in ("among", "alone")

    @property
    def is_alone(self) -> bool:
        """Whether its field is to show nothing else. A text that is appended may stand alone only on its line."""
        return (self.echo == "alone" and self.mode != "append") or (self.echo, self.mode) == ("unseen", "fill")


class Click(BaseClick, frozen=True, kw_only=True):
    """A click on a place, or for the focus."""


class Press(BaseKey, frozen=True, kw_only=True):
    """A key that moves the focus or the caret, or edits a text."""


class Type(BaseTyping, frozen=True, kw_only=True):
    """Typing that goes wherever the steps before it have left the caret."""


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


Gesture = Click | Press | Type | Drag | Hover | Scroll


class Fill(BaseTyping, frozen=True, kw_only=True):
    """The field is to hold the text."""

    field: FieldLocator | CellLocator | ValueLocator
    tabs: Annotated[int, Meta(ge=-100, le=100)] | None = None  # how many Tabs led there; None if a click did


class FillCell(BaseTyping, frozen=True, kw_only=True):
    cell: GridLocator


class FillPassage(BaseTyping, frozen=True, kw_only=True):
    passage: PassageLocator


class Choose(BaseClick, frozen=True, kw_only=True):
    """A list is to have the target as its choice. Opening it may take typing, which brings up suggestions."""

    opening: tuple[Gesture, ...] = ()
    shows: Locator | None = None  # where the list shows its choice


class ChooseAny(Choose, frozen=True, kw_only=True):
    """As `Choose`, for a sentence that asks for any option that fits."""


class Tick(BaseClick, frozen=True, kw_only=True):
    """A check box, a radio button or a toggle is to be on or off."""

    on: bool = True
    value: str = ""  # a template of yes or no, which then counts in the place of `on`


class PickDate(BaseClick, frozen=True, kw_only=True):
    """A calendar is to have this day. The target is the day's number."""

    value: str  # a template of the date
    opening: tuple[Gesture, ...] = ()
    shows: Locator | None = None  # the field that shows the date
    form: str = ""  # how that field writes it, if that is known


class SetNumber(BaseClick, frozen=True, kw_only=True):
    """A stepper is to show this number. The target is one of its arrows."""

    value: str  # a template
    shows: Locator


class Slide(SetNumber, frozen=True, kw_only=True):
    """As `SetNumber`, for a slider. The target is its thumb."""


class KeyIn(BaseClick, frozen=True, kw_only=True):
    """The target's text is entered on a keypad on the screen, with one click for each character."""


class BaseFileChoice(BaseStep, frozen=True, kw_only=True):
    """The base of the steps whose place is a file chooser."""

    value: str  # a template of the file's path
    opening: tuple[Gesture, ...] = ()
    button: Locator | None = None  # it confirms the choice; Enter does if there is none


class Attach(BaseFileChoice, frozen=True, kw_only=True):
    pass


Enter = Fill | FillCell | FillPassage | Choose | ChooseAny | Tick | PickDate | SetNumber | Slide | KeyIn | Attach


class Push(BaseClick, frozen=True, kw_only=True):
    """Presses a button, a link or a record."""


class Shortcut(BaseKey, frozen=True, kw_only=True):
    pass


class MenuPath(BaseClick, frozen=True, kw_only=True):
    """Chooses the target in a menu."""

    opening: tuple[Gesture, ...] = ()
    value: str = ""  # a template of the whole path, if the sentence spells it out


class PickNth(BaseClick, frozen=True, kw_only=True):
    """Presses an entry of a list by its position. The target stands for any entry."""

    value: str  # a template of words such as "3rd"


class Unfold(BaseClick, frozen=True, kw_only=True):
    """Opens a section, unless it is open."""


class Flip(BaseClick, frozen=True, kw_only=True):
    """Presses a button whose label is its state, unless it has that state."""

    state: str  # the label afterwards


class OpenFile(BaseFileChoice, frozen=True, kw_only=True):
    pass


Activate = Push | Shortcut | MenuPath | PickNth | Unfold | Flip | OpenFile


class Read(BaseStep, frozen=True, kw_only=True):
    target: Locator
    name: str
    hole: int | None = None  # which open hole of the target's text is the value; None for the whole phrase


Step = Enter | Activate | Read | Gesture

# These group the steps by the input that ends them.
Clicking = Click | Push | MenuPath | PickNth | Unfold | Flip | Choose | Tick | PickDate | SetNumber | KeyIn
Keying = Press | Shortcut
Typing = Type | Fill | FillCell | FillPassage
FileChoice = Attach | OpenFile
Pointed = Clicking | Drag | Hover | Scroll | Read
Opened = Choose | PickDate | MenuPath | FileChoice  # the steps that must first open their control
Valued = PickDate | SetNumber | FileChoice | MenuPath | PickNth
Showing = Choose | PickDate | SetNumber
