"""What a task knows about a file that it takes values from, such as a supplier's invoice."""

from typing import Annotated, Literal

from msgspec import Meta

from deskhand.task.model.locators import Record
from deskhand.task.text.dates import Order

# An amount is given as 1234.50 and a date as 2027-03-04, however the file writes them. The others stay as they are.
ValueKind = Literal["amount", "date", "code", "text"]
Way = Literal[
    "after",  # on the line of its label
    "under",  # below its label
    "among",  # in running text, after some words
    "alone",  # by itself, without any label
    "placed",  # in a block of lines at its place on the first page, as an address is
    "itself",  # it is always the label's own words, as the supplier's name is
]


class ValueSpot(Record, frozen=True):
    """Where a value stands."""

    way: Way
    label: str = ""  # as the lesson's file had it; any number fits in the place of its numbers
    until: str = ""  # the words after it, or "." for the end of its clause
    is_set_off: bool = False  # a colon or a gap parts it from its label
    nth: Annotated[int, Meta(ge=0)] = 0  # among the values of its kind that the label has
    count: int = 0  # how many those must be; 0 for any number
    corner: tuple[int, int] = (0, 0)  # of that block, in thousandths of the page; `nth` is then the line
    which: Literal["only", "first", "last"] = "only"  # of several places that fit


class PaperField(Record, frozen=True):
    name: str
    kind: ValueKind
    spots: Annotated[tuple[ValueSpot, ...], Meta(min_length=1)]  # any of them will do, but those that fit must agree
    example: str
    order: Order = "date"  # how the lesson's file wrote its dates
    adds_up: bool = False  # it was a sum of the amounts beside it, or a part of one


class LineColumn(Record, frozen=True):
    name: str
    index: Annotated[int, Meta(ge=0)]  # among the table's headings
    kind: ValueKind
    example: str
    wraps: bool = True  # further lines of its cell are a part of it


class LineTable(Record, frozen=True):
    """A table in a file, such as the lines of a delivery note."""

    headings: tuple[str, ...]
    worded: int  # the index of the column that says what a line is
    numeric: tuple[int, ...]
    columns: tuple[LineColumn, ...] = ()  # those that the task uses
    adds_up: bool = False  # the file also had the sum of the last numeric column


class Marks(Record, frozen=True):
    """What tells a kind of file from others that have the same labels."""

    title: str = ""
    title_size: float = 0  # over that of the other text
    kinds: tuple[str, ...] = ()  # what its headings call it, such as "invoice"
    headings: tuple[str, ...] = ()  # its largest other words
    issuer: tuple[str, ...] = ()  # its name, address, tax number and the like
    accounts: tuple[str, ...] = ()  # IBANs
    currencies: tuple[str, ...] = ()
    sender: str = ""  # the address of a mail, unless that is one of the values


class PaperLayout(Record, frozen=True):
    file: str  # the path of the file that it was learnt from
    marks: Marks
    fields: tuple[PaperField, ...]
    table: LineTable | None = None
    is_mail: bool = False  # it needs the mail itself, and not only what is attached


class Paper(Record, frozen=True):
    file: str  # the name of the slot or the download that has its path
    layouts: Annotated[tuple[PaperLayout, ...], Meta(min_length=1)]
    move_to: str = ""  # a template of the path that the file gets when the run is done


class SheetColumn(Record, frozen=True):
    name: str
    heading: str


class ResultColumn(Record, frozen=True):
    """A column of the user's own workbook that gets something for each row that has run."""

    heading: str
    text: str = ""  # a template; without one, the column gets the row's status
