"""A task, with the loops and conditions that its steps stand in."""

from typing import Annotated, Literal

from msgspec import Meta

from deskhand.task.model.locators import Column, Locator, Record
from deskhand.task.model.papers import Paper, ResultColumn, SheetColumn
from deskhand.task.model.steps import Click, Node, Place, Step
from deskhand.task.model.value_types import Derived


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
    "empty", "lowest", "highest",  # the last two among the rows that meet the other conditions
    "changed",  # since the task's last run
    "shows",  # something is on the screen
]  # fmt: skip


class BaseCondition(Record, frozen=True, tag_field="is", tag=str.lower):
    pass


class Criterion(BaseCondition, frozen=True):
    """A test of a row's column, of a value that was read, or of the screen. With neither, any column will do."""

    comparison: Comparison
    values: tuple[str, ...] = ()  # templates of what to compare with
    negated: bool = False
    column: Column | None = None
    reading: str = ""
    # What the reading was in the lesson, which shows its format; or the word that the lesson left out.
    example: str = ""
    sought: tuple[Locator, ...] = ()  # for "shows": any of these will do
    against: Column | None = None  # another column of the row, which is compared with in place of the values


class AnyOf(BaseCondition, frozen=True):
    parts: "Annotated[tuple[Condition, ...], Meta(min_length=2)]"


class AllOf(BaseCondition, frozen=True):
    parts: "Annotated[tuple[Condition, ...], Meta(min_length=2)]"


Condition = Criterion | AnyOf | AllOf  # "not" stands only in a criterion


class RowList(Record, frozen=True):
    """Describes a table, a list or a set of cards, whichever rows it holds."""

    place: Place
    sample: Locator  # the text that names a row, with an open hole for its words, and with the list's pager
    build: tuple[str, ...]  # the kinds of a row and of its containers
    shape: tuple[str, ...]  # the loose groups that most rows have
    naming: Column | None = None  # the column that the sample is in
    columns: tuple[Column, ...] = ()  # all columns that the lesson saw, so that a filter can be corrected
    title: str = ""  # a template of the heading above the list
    on_hover: bool = False  # a row shows its buttons only under the pointer
    # Other lists of the same build are either "others", which are told apart by the title, or "parts" of this one.
    twins: Literal["none", "others", "parts"] = "none"


class RowChange(Record, frozen=True):
    """What became of a row in the lesson. Without a column, the row left the list."""

    column: Column | None = None
    text: str = ""  # a template of what the column then showed


class SheetLoop(Record, frozen=True):
    """The rows of a workbook that the request names."""

    file: str  # the slot that has its path
    columns: tuple[SheetColumn, ...]
    conditions: tuple[Condition, ...] = ()  # about the columns, as readings


class Each(Node, frozen=True, kw_only=True):
    """Repeats its steps for each row that meets all the conditions."""

    steps: "Annotated[tuple[Part, ...], Meta(min_length=1)]"
    rows: RowList | None = None  # without this and the next two, it is the table that the run has collected
    paper: str = ""  # the name of the file whose table has the rows
    sheet: SheetLoop | None = None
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
    papers: tuple[Paper, ...] = ()


Block = Loop | Maybe | Each | If | Do
Part = Step | Block


class Slot(Record, frozen=True):
    name: str
    example: str = ""  # empty for a secret
    secret: bool = False
    # Letters and digits tell apart two slots that touch, as in "C7". A switch is "yes" or "no".
    # A code is a secret that works only once. A file is one that the task reads.
    shape: Literal["text", "letters", "digits", "list", "switch", "code", "file"] = "text"
    default: str | None = None
    offer: str = ""  # what the lesson's text stood for, such as "today" or "my office"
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
    results: tuple[Derived, ...] = ()  # outputs that are worked out from the readings at the end of a run
    doubt: str = ""  # asks about words of the sentence that may limit the job, and that no step accounts for
    papers: tuple[Paper, ...] = ()
    sheet: SheetLoop | None = None  # a request that names it is a run for each row, whose columns are slots
    result_columns: tuple[ResultColumn, ...] = ()
