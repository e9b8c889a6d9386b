"""Finds the dates in a typed text that are a known day, perhaps moved and written otherwise."""

import datetime
import functools
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from deskhand.task.model.value_types import (
    Arithmetic,
    AsDate,
    Fixed,
    MonthEdge,
    MovedDate,
    Named,
    TimeUnit,
    Today,
    Value,
)
from deskhand.task.text import dates, notation
from deskhand.task.text.dates import Period
from deskhand.values.evaluation import Evaluator, moved
from deskhand.values.search.number_matches import Operand
from deskhand.values.search.sources import Match, Source

MOST_DAYS = 8
# Any date is so many days from any other, so a count that nobody said must be a usual one.
_USUAL: dict[TimeUnit, dict[int, float]] = {
    "days": dict.fromkeys((1, 7, 14, 30), 2.5) | dict.fromkeys((2, 3, 5, 10, 15, 21, 28, 45, 60, 90, 180), 4),
    "months": dict.fromkeys((1, 12), 3) | dict.fromkeys((2, 3, 6, 24, 36), 4),
    "working days": dict.fromkeys((1, 2, 3, 5, 10), 6),
}
TODAY, UNUSUAL = 2.5, 10.0
_WHOLE_DATE = re.compile(
    rf"\d{{4}}_\d\d_\d\d|{dates.NUMERIC}|\d{{8}}|\d{{6}}|\d\d?[ -]?[A-Z]\w+,?[ -]?\d{{2,4}}|[A-Z]\w+ \d\d?,? \d{{4}}"
)
_MORE_FORMS = ("YYYY_MM_DD", "YYMMDD", "DD-MMM-YY", "DDMMMYYYY", "DD MMM YY")
_PART_FORMS = (
    "YYYYMM",
    "YYMM",
    "MM-YYYY",
    "YYYY/MM",
    "YYYY_MM",
    "MM/YY",
    "DD.MM.",
    "DD/MM",
    "MM/DD",
    "MMM YY",
    "MMM-YY",
)
_SHORT_FORMS = ("MM", "YY", "DD", "Q", "V")


class KnownDay(NamedTuple):
    cost: float
    value: Value
    day: datetime.date
    is_said: bool = False


def days_of(prices: Mapping[Source, float], today: datetime.date) -> list[KnownDay]:
    found = []
    for source, cost in prices.items():
        date, orders = notation.date_in(source.text), notation.orders_among([source.text, *source.peers])
        periods = {period: order for order in orders if (period := dates.period_of(date, today, order))}
        for period, order in periods.items() if isinstance(source.value, Named) else ():
            is_shown = re.fullmatch(r"\d\d?\D\d\d?\D\d+", date) and (len(orders) == 1 or len(periods) > 1)
            value = replace(source.value, order=order) if is_shown else source.value
            cost = min(cost, TODAY + 1) if period.first == today else cost  # it must stay a rival of "today"
            found.append(KnownDay(cost, value, period.first, source.origin == "said"))
    return [*sorted(found, key=lambda one: one.cost)[:MOST_DAYS], KnownDay(TODAY, Today(), today)]


def days_between(days: Sequence[KnownDay]) -> Iterator[Operand]:
    for late, early in itertools.permutations(days, 2):
        if count := max((late.day - early.day).days, 0):
            value = Arithmetic(late.value, "minus", early.value)
            yield Operand(late.cost + early.cost - 1, value, count)
            yield Operand(late.cost + early.cost + 1, Arithmetic(value, "plus", Fixed("1")), count + 1)


def date_matches(typed: str, days: Sequence[KnownDay], counts: Sequence[Operand], is_checked: bool) -> Iterator[Match]:
    """`is_checked` says that another example will rule out what fits by chance."""
    whole = {day for found in _WHOLE_DATE.finditer(typed) for day in _days_in(found[0])}
    for known in days:
        near = [known, *_edges(known), *_moves(known, {"months": {1: 3, -1: 3, 12: 4, -12: 4}, "days": {1: 4, -1: 4}})]
        far = [one for one in _candidates(known, counts, whole, is_checked) if one.day in whole] if whole else []
        for one in dict.fromkeys([*near, *far]):
            yield from _written(typed, one)


def _days_in(text: str) -> set[datetime.date]:
    from dateutil import parser

    found = set()
    for day_first, year_first in itertools.product((True, False), repeat=2):
        for spelt in (text.replace("_", "-"), re.sub(r"^(\d\d)(\d\d)(\d{4})$", r"\1-\2-\3", text)):
            try:
                found.add(parser.parse(spelt, dayfirst=day_first, yearfirst=year_first).date())
            except (ValueError, OverflowError):
                continue
    return found


def _candidates(
    known: KnownDay, counts: Sequence[Operand], wanted: set[datetime.date], is_checked: bool
) -> Iterator[KnownDay]:
    usual = {unit: some | {-count: cost + 0.5 for count, cost in some.items()} for unit, some in _USUAL.items()}
    for one in (moves := list(_moves(known, usual))):
        yield one
        yield from _edges(one) if isinstance(one.value, MovedDate) and one.value.unit == "months" else ()
    yield from (later for edge in _edges(known) for later in _moves(edge, {"days": {14: 4, 30: 4}}))
    for count, unit in itertools.product(counts, ("days", "months", "working days", "weeks")):
        if count.number % 1 == 0 and 0 < count.number <= 1000:
            by = Arithmetic(count.value, "times", Fixed("7")) if unit == "weeks" else count.value
            real: TimeUnit = "days" if unit == "weeks" else unit  # type: ignore[assignment]
            day = moved(known.day, int(count.number) * (7 if unit == "weeks" else 1), real)
            # A number that is there, and fits, is seldom there by chance.
            yield KnownDay(
                known.cost
                + (min(count.cost, 3) - 2.2 if count.counts_time else count.cost)
                + 2 * (unit == "working days"),
                MovedDate(known.value, by, real),
                day,
            )
    if known.is_said or is_checked:
        unusual = {
            (day - known.day).days: UNUSUAL
            for day in wanted - {known.day, *(one.day for one in moves if not is_checked)}
        }
        yield from _moves(
            known, {"days": unusual, "months": dict.fromkeys(range(-24, 61), UNUSUAL) if is_checked else {}}
        )


def _moves(known: KnownDay, costs: Mapping[TimeUnit, Mapping[int, float]]) -> Iterator[KnownDay]:
    for unit, counts in costs.items():
        for count, cost in counts.items():
            yield KnownDay(
                known.cost + cost, MovedDate(known.value, Fixed(str(count)), unit), moved(known.day, count, unit)
            )


def _edges(known: KnownDay) -> Iterator[KnownDay]:
    for edge in ("start", "end"):
        day = Evaluator({}, today=known.day).day(MonthEdge(Today(), edge))
        yield KnownDay(
            known.cost + (0.5 if isinstance(known.value, MovedDate) else 1.5), MonthEdge(known.value, edge), day
        )


@functools.lru_cache(1000)
def _forms_of(day: datetime.date, short_too: bool) -> dict[str, list[str]]:
    period = Period(day, day)
    forms = dict(dates.forms_of(period))
    for form in (*_MORE_FORMS, *_PART_FORMS, *(_SHORT_FORMS if short_too else ())):
        forms.setdefault(dates.written(period, form), []).append(form)
    return forms


def _written(typed: str, known: KnownDay) -> Iterator[Match]:
    for text, some in _forms_of(known.day, not typed.isdigit()).items():
        places = re.finditer(rf"(?<!\d){re.escape(text)}(?!\d)", typed) if text in typed else ()
        for found in places:
            # 05.05.2027 shows no order, so both are kept. Whether noughts are written does not matter.
            for form in {dates.order_in(form): form for form in reversed(some)}.values():
                is_marked = form not in ("Q", "V") or bool(re.search(r"(?:Q|W|[Ww]eek )$", typed[: found.start()]))
                cost = known.cost + 0.1 * some.index(form) + 3 * (form in ("MM", "YY", "DD"))
                yield from [Match(*found.span(), cost, AsDate(known.value, form))] * is_marked
