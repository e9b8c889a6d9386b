"""Works out the text of a Value. If a source does not give what the Value needs, the run stops."""

import datetime
import operator
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from deskhand.papers.sheets.tables import RealNumber
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.model.value_types import (
    Arithmetic,
    AsDate,
    AsNumber,
    Best,
    Fixed,
    Joined,
    LookedUp,
    MonthEdge,
    MovedDate,
    Named,
    NumberIn,
    Piece,
    Replaced,
    Respelt,
    Rounded,
    Summary,
    Today,
    Value,
)
from deskhand.task.text import dates, notation
from deskhand.task.text.shown_words import is_blank
from deskhand.task.text.template import Values
from deskhand.values.comparing import check_units, order_of, ranks_of, two_ways

MOST_DECIMALS = 4  # for a number whose sample has none
LONGEST_MOVE = 10_000  # days or months
NUMBERS_IN_TEXT = re.compile(r"\d(?:[\d.,]*\d)?")
_LETTERS = str.maketrans({"ß": "ss", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "æ": "ae", "Æ": "Ae", "đ": "d"})
SPELLERS: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "upper": str.upper,
    "title": lambda text: re.sub(r"[^\s-]+", lambda word: word[0].capitalize(), text),
    "plain": lambda text: re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.translate(_LETTERS))),
    "bare": lambda text: re.sub(r"[\W_]", "", text),
    "digits": lambda text: re.sub(r"\D", "", text),
    "initials": lambda text: "".join(word[0] for word in text.split()),
}
OPERATIONS: dict[str, Callable[[Decimal, Decimal], Decimal]] = {
    "plus": operator.add,
    "minus": operator.sub,
    "times": operator.mul,
    "divided by": operator.truediv,
    "percent of": lambda share, whole: share * whole / 100,
}


@dataclass
class Evaluator:
    values: Values
    table: Sequence[Mapping[str, str]] | None = None
    today: datetime.date = field(default_factory=dates.today)

    def text(self, value: Value) -> str:
        match value:
            case Named():
                if not (text := self.values.get(value.name, "")).strip():
                    raise Stuck(f"I have no {value.name.replace('_', ' ')} to work with.")
                return text
            case Fixed():
                return value.text
            case Piece():
                text = self.text(value.of)
                return _found(piece_of(text, value.mark, value.first, value.last), text)
            case NumberIn():
                text = self.text(value.of)
                return _found(piece_of(" ".join(NUMBERS_IN_TEXT.findall(text)), " ", value.which, value.which), text)
            case Respelt():
                text = self.text(value.of)
                return _found(SPELLERS[value.spelling](text), text)
            case Replaced():
                return self.text(value.of).replace(value.old, value.new)
            case LookedUp():
                from deskhand.papers.sheets.listings import looked_up

                return looked_up(Path(self.text(value.file)), value.heading, value.key_heading, self.text(value.key))
            case Joined():
                return "".join(map(self.text, value.parts))
            case AsNumber():
                return written_like(self.number(value.of), value.like)
            case AsDate():
                day = self.day(value.of)
                return dates.written(dates.Period(day, day), value.form)
            case Today() | MovedDate() | MonthEdge():
                return self.day(value).isoformat()
            case Summary(function="lowest" | "highest"):
                texts = self._column(value)
                best = texts[_winner(texts, value.function)]
                winners = (row.get(value.giving, "") for row in self._rows() if row.get(value.column) == best)
                return " and ".join(winners) if value.giving else best
            case Summary(function="first"):
                return self._column(value)[0]
            case Best():
                texts = [self.text(reading) for reading in value.readings]
                ranks, index = order_of(texts), _winner(texts, value.function)
                winners = (title for title, rank in zip(value.titles, ranks, strict=False) if rank == ranks[index])
                return " and ".join(winners) or texts[index]
            case Summary(function="sum" | "average"):
                return _in_the_notation_of(self._column(value, may_be_empty=True), self.number(value))
        return written_like(self.number(value), "1234")

    def has_something_for(self, value: Value) -> bool:
        """Return False for the lowest or the like of no rows. A sum and a count are then nought."""
        return not isinstance(value, Summary) or bool(self.table) or value.function in ("sum", "count")

    def number(self, value: Value) -> Decimal:
        match value:
            case Arithmetic(operator="minus") if self._is_a_day(value.left):
                return Decimal((self.day(value.left) - self.day(value.right)).days)
            case Arithmetic():
                return self._calculated(value)
            case Rounded():
                return self.number(value.of).to_integral_value(ROUND_HALF_UP)
            case Summary(function="count"):
                return Decimal(len(self._rows()))
            case Summary(function="sum"):
                return sum(ranks_of(self._column(value, may_be_empty=True)), Decimal(0))
            case Summary(function="average"):
                numbers: list[Decimal] = ranks_of(self._column(value))
                return sum(numbers, Decimal(0)) / len(numbers)
        text = self.text(value)
        if isinstance(text, RealNumber):
            return Decimal(text.removesuffix("%"))
        by_mark, mark = notation.numbers_by_mark(text), "." if isinstance(value, Fixed) else _origin(value).mark
        if len(meant := {by_mark[mark]} if mark in by_mark else notation.numbers_meant(text)) != 1:
            raise two_ways(text) if meant else Stuck(f'I cannot read "{text}" as a number.')
        return meant.pop()

    def _calculated(self, value: Arithmetic) -> Decimal:
        if value.operator in ("plus", "minus"):
            check_units([self.text(side) for side in (value.left, value.right) if isinstance(side, Named)])
        try:
            return OPERATIONS[value.operator](self.number(value.left), self.number(value.right))
        except ArithmeticError as error:
            raise Stuck("I would have to divide by nought.") from error

    def day(self, value: Value) -> datetime.date:
        from dateutil.relativedelta import relativedelta

        match value:
            case Today():
                return self.today
            case MonthEdge():
                return self.day(value.of) + relativedelta(day=1 if value.edge == "start" else 31)
            case MovedDate():
                count = self.number(value.by)
                if count % 1 or abs(count) > LONGEST_MOVE:
                    raise Stuck(f"I cannot move a date by {count} {value.unit}.")
                return moved(self.day(value.of), int(count), value.unit)
        text = self.text(value)
        shown = notation.orders_among([text])
        try:
            period = dates.period_of(
                notation.date_in(text), self.today, shown[0] if len(shown) == 1 else _origin(value).order
            )
        except BadInput as error:
            raise two_ways(text) from error
        if not period:
            raise Stuck(f'I cannot read "{text}" as a date.')
        return period.first

    def _is_a_day(self, value: Value) -> bool:
        is_dated = isinstance(value, Named) and bool(notation.date_in(self.text(value)))
        return is_dated or isinstance(value, Today | MovedDate | MonthEdge)

    def _rows(self) -> Sequence[Mapping[str, str]]:
        if self.table is None:
            raise Stuck("I have collected no table to work with.")
        return self.table

    def _column(self, summary: Summary, may_be_empty: bool = False) -> list[str]:
        texts = [text for row in self._rows() if not is_blank(text := row.get(summary.column, ""))]
        if not (texts or may_be_empty):
            raise Stuck(f"No row has a {summary.column.replace('_', ' ')}, so there is no {summary.function}.")
        return texts


def _origin(value: Value) -> Named:
    """Return the slot or the reading that a text is cut from, which knows its notation."""
    while isinstance(value, Piece | NumberIn | Respelt | Replaced):
        value = value.of
    return value if isinstance(value, Named) else Named("")


def _found(part: str, whole: str) -> str:
    if not part:
        raise Stuck(f'"{whole}" does not have the part that I took in the lesson.')
    return part


def _winner(texts: Sequence[str], function: str) -> int:
    ranks = order_of(texts)
    return ranks.index(min(ranks) if function == "lowest" else max(ranks))


def piece_of(text: str, mark: str, first: int, last: int) -> str:
    """Return "" if the text has no such part. A text without the mark has no parts."""
    parts = text.split() if mark == " " else text.split(mark) if mark else list(text.strip())
    start, end = (index - 1 if index > 0 else len(parts) + index for index in (first, last))
    if not mark:  # a short name has fewer letters to give
        start, end = max(start, 0), min(end, len(parts) - 1)
    if not 0 <= start <= end < len(parts) or (mark.strip() and len(parts) == 1):
        return ""
    return mark.join(parts[start : end + 1]).strip().strip(",;()")


def moved(day: datetime.date, count: int, unit: str) -> datetime.date:
    from dateutil.relativedelta import relativedelta

    if unit != "working days":
        return day + (relativedelta(months=count) if unit == "months" else relativedelta(days=count))
    step = datetime.timedelta(days=1 if count > 0 else -1)
    for _ in range(abs(count)):
        day += step
        while day.weekday() >= 5:
            day += step
    return day


def written_like(number: Decimal, sample: str) -> str:
    """Write the number as the sample is written: "1234", "1,234.50", "1.234,50", "1234,50" or "0001"."""
    found = re.fullmatch(r"(0*)1(?:(\D?)234)?(?:([.,])(\d+))?", sample)
    if not found:
        raise Stuck(f'"{sample}" shows no way to write a number. Give one like "1,234.50".')
    zeros, group, mark, decimals = (part or "" for part in found.groups())
    places = len(decimals) or MOST_DECIMALS
    try:
        rounded = number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + 0  # adding drops the sign of a nought
    except ArithmeticError as error:
        raise Stuck(f"{number} is too large to write out.") from error
    whole, _, part = f"{rounded:,f}".partition(".")
    part = part if decimals else part.rstrip("0")
    mark = mark or ("," if group == "." else ".")
    return whole.replace(",", group).zfill(len(zeros) + 1) + mark * bool(part) + part


def _in_the_notation_of(texts: Sequence[str], number: Decimal) -> str:
    """Write a sum as its parts are written, with their currency."""
    mark, numbers = notation.decimal_mark_of(texts) or ".", ranks_of(texts)
    has_decimals = number % 1 or any(one.as_tuple().exponent for one in numbers)
    digits = written_like(abs(number), "1234" + f"{mark}50" * bool(has_decimals))
    around = re.fullmatch(r"[-−(]?(\D*?)[-−]?\d.*?(\D*?)[-)]?", texts[0]) if texts else None
    return "-" * (number < 0) + (f"{around[1]}{digits}{around[2]}" if around else digits)
