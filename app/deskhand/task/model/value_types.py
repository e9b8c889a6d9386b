"""A Value says where a text comes from: a slot, a reading, today, a fixed text, or a function of those."""

from typing import Annotated, Literal

from msgspec import Meta

from deskhand.task.model.locators import Record
from deskhand.task.text.dates import Order

Index = Annotated[int, Meta(ge=-1000, le=1000)]


class BaseValue(Record, frozen=True, tag_field="is", tag=str.lower):
    pass


class Named(BaseValue, frozen=True):
    """A slot, a reading or a column of the loop's row. The other fields say how the lesson's text was written."""

    name: str
    mark: Literal["", ".", ","] = ""  # the decimal mark
    order: Order = "date"


class Fixed(BaseValue, frozen=True):
    text: str


class Today(BaseValue, frozen=True):
    pass


class Piece(BaseValue, frozen=True):
    """Some of the parts of a text that is split at a mark. A space gives its words, and no mark its letters."""

    of: "Value"
    mark: str
    first: Index  # counted from 1, or back from -1
    last: Index


class NumberIn(BaseValue, frozen=True):
    """One of the numbers in a text."""

    of: "Value"
    which: Index  # as in `Piece`


Spelling = Literal["lower", "upper", "title", "plain", "bare", "digits", "initials"]


class Respelt(BaseValue, frozen=True):
    of: "Value"
    spelling: Spelling


class Replaced(BaseValue, frozen=True):
    of: "Value"
    old: str
    new: str


Operator = Literal["plus", "minus", "times", "divided by", "percent of"]


class Arithmetic(BaseValue, frozen=True):
    """One date minus another gives the days between them."""

    left: "Value"
    operator: Operator
    right: "Value"


class AsNumber(BaseValue, frozen=True):
    """A number in the notation of a sample, such as "1.234,50". "1234" has as many decimals as it needs."""

    of: "Value"
    like: str


class Rounded(BaseValue, frozen=True):
    of: "Value"


TimeUnit = Literal["days", "working days", "months"]


class MovedDate(BaseValue, frozen=True):
    of: "Value"
    by: "Value"  # negative for an earlier day
    unit: TimeUnit


class MonthEdge(BaseValue, frozen=True):
    of: "Value"
    edge: Literal["start", "end"]


class AsDate(BaseValue, frozen=True):
    of: "Value"
    form: str  # such as "DD.MM.YYYY"


class Joined(BaseValue, frozen=True):
    parts: "tuple[Value, ...]"


Extreme = Literal["lowest", "highest"]


class Summary(BaseValue, frozen=True):
    """One figure for a column of the table that the run has collected."""

    function: Literal["sum", "count", "average", "first"] | Extreme
    column: str
    giving: str = ""  # another column, whose text in the lowest or highest row is the value


class Best(BaseValue, frozen=True):
    """The lowest or highest of several readings, with the title of the place where that one was read."""

    function: Extreme
    readings: tuple[Named, ...]
    titles: tuple[str, ...] = ()  # with these, the value is the winner's title and not its reading


class LookedUp(BaseValue, frozen=True):
    """A cell of a workbook: the one under a heading, in the row that has the key under another heading."""

    heading: str
    file: Named
    key_heading: str
    key: "Value"


Value = (
    Named | Fixed | Today | Piece | NumberIn | Respelt | Replaced | Arithmetic | AsNumber | Rounded | MovedDate
    | MonthEdge | AsDate | Joined | Summary | Best | LookedUp
)  # fmt: skip


class Derived(Record, frozen=True):
    """A value that a run works out, and that templates can then use by its name."""

    name: str
    value: Value
    rivals: tuple[Value, ...] = ()  # they explain the lesson as well; if they give another text, the user is asked
    example: str = ""
    day: str = ""  # the date of the lesson, so that a later lesson can be held against this one
