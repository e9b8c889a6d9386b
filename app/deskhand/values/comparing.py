"""Decides whether a text meets a criterion. Where a text can be read in two ways, both must give the same answer."""

import itertools
import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial
from typing import Any, TypeVar

from deskhand.task.condition_wording import WORDED
from deskhand.task.errors import Stuck
from deskhand.task.model.tasks import AnyOf, Condition, Criterion
from deskhand.task.text import dates, notation
from deskhand.task.text.dates import Period
from deskhand.task.text.shown_words import has_words, is_blank
from deskhand.task.text.template import Values, fill

T = TypeVar("T", Decimal, Period)
_Test = Callable[[Any, Any, Any], bool]  # it gets the value, and the lowest and the highest wanted one
_NUMBER_TESTS: dict[str, _Test] = {
    "is": lambda number, low, high: number == low,
    "under": lambda number, low, high: number < low,
    "at most": lambda number, low, high: number <= high,
    "over": lambda number, low, high: number > high,
    "at least": lambda number, low, high: number >= low,
    "between": lambda number, low, high: low <= number <= high,
}
_DAY_TESTS: dict[str, _Test] = {
    "between": lambda day, low, high: low.first <= day.first and day.last <= high.last,
    "before": lambda day, low, high: day.last < low.first,
    "after": lambda day, low, high: day.first > high.last,
    "at most": lambda day, low, high: day.last <= high.last,
    "at least": lambda day, low, high: day.first >= low.first,
}
_DAY_TESTS |= {"is": _DAY_TESTS["between"], "under": _DAY_TESTS["before"], "over": _DAY_TESTS["after"]}


def all_hold(conditions: Sequence[Condition], test: Callable[[Criterion], bool], decisive: bool = False) -> bool:
    """Evaluate a tree, whose criteria `test` answers. A criterion in doubt stops the run only if it matters."""
    doubt = None
    for one in conditions:
        try:
            holds = (
                test(one) != one.negated
                if isinstance(one, Criterion)
                else all_hold(one.parts, test, isinstance(one, AnyOf))
            )
        except Stuck as error:
            doubt = doubt or error
            continue
        if holds == decisive:
            return decisive
    if doubt:
        raise doubt
    return not decisive


def fits(criterion: Criterion, shown: str, values: Values, peers: Sequence[str] = ()) -> bool:
    """Test one text, without heeding `negated`. `peers` are other texts in the same notation."""
    wanted, comparison = [fill(text, values) for text in criterion.values], criterion.comparison
    if comparison == "empty":
        return is_blank(shown)
    if comparison in WORDED:
        if any(has_words(shown, comparison, choice) for choice in _choices_of(wanted[0])):
            return True
        is_a_number = notation.is_number(wanted[0]) and notation.is_number(shown)
        if comparison != "is" or not (is_a_number or _are_days(shown, wanted)):
            return False
    example = criterion.column.example if criterion.column else criterion.example
    return compare(shown, comparison, wanted, [*peers, example])


def _choices_of(wanted: str) -> list[str]:
    """Return the value itself and, if it is a choice such as "new or open", each of its alternatives."""
    return list(dict.fromkeys([wanted, *(re.split(r",? or |, ", wanted) if " or " in wanted else ())]))


def _are_days(shown: str, wanted: Sequence[str]) -> bool:
    """A month's name or a year is a date only where a date is shown."""
    is_dated = bool(notation.date_in(shown))
    return all(notation.is_date(text) or (is_dated and _days_said(text)) for text in wanted)


def _days_said(text: str) -> set[Period]:
    return notation.days_meant(text) or set(filter(None, [dates.month_or_year(text, dates.today())]))


def compare(shown: str, comparison: str, wanted: Sequence[str], peers: Sequence[str]) -> bool:
    """Compare a text of the screen as a date or as a number, whichever the wanted values are.

    A blank or a dash passes no test. Raise Stuck if the text cannot be read for sure.
    """
    if not re.search(r"\d", shown) and not notation.days_meant(shown):
        return False
    if comparison in ("before", "after") or _are_days(shown, wanted):
        days = [notation.days_meant(shown, peers), *map(_days_said, wanted)]
        return _agreed(shown, wanted, days, _DAY_TESTS[comparison], "a date")
    check_units([shown, *wanted], peers)
    numbers = [notation.numbers_meant(shown, peers), *(notation.numbers_said(text, [shown, *peers]) for text in wanted)]
    return _agreed(shown, wanted, numbers, _NUMBER_TESTS[comparison], "a number")


def check_units(texts: Sequence[str], peers: Sequence[str] = ()) -> None:
    """Raise Stuck if the numbers are of different things, such as euros and dollars, or metres and centimetres."""
    for what, of, some in (("currencies", notation.currency_of, texts), ("units", notation.unit_of, [*texts, *peers])):
        if len(examples := list({name: text for text in some if (name := of(text))}.values())) > 1:
            raise Stuck(f'"{examples[0]}" and "{examples[1]}" are in different {what}, so I cannot compare them.')


def _agreed(shown: str, wanted: Sequence[str], readings: Sequence[set[T]], test: _Test, kind: str) -> bool:
    for text, meant in zip((shown, *wanted), readings, strict=True):
        if not meant:
            raise Stuck(f'I cannot read "{text}" as {kind}, so I cannot compare it.')
    if len(answers := {test(own, min(ends), max(ends)) for own, *ends in itertools.product(*readings)}) > 1:
        raise two_ways(next(text for text, meant in zip((shown, *wanted), readings, strict=True) if len(meant) > 1))
    return answers.pop()


def two_ways(text: str) -> Stuck:
    return Stuck(f'"{text}" can be read in two ways, and here it matters which. I will not guess.')


def ranks_of(texts: Sequence[str]) -> list[Any]:
    """Return the number or the day of each text, so that they can be ordered. Raise Stuck if one is in doubt."""
    peers, are_days = notation.telling(texts), all(map(notation.days_meant, texts))
    if not are_days:
        check_units(texts)
    ranks = []
    for text in texts:
        meant = notation.days_meant(text, peers) if are_days else notation.numbers_meant(text, peers)
        if len(meant) != 1:
            raise two_ways(text) if meant else Stuck(f'I cannot read "{text}" as a number.')
        ranks.append(meant.pop())
    return ranks


def order_of(texts: Sequence[str]) -> list[Any]:
    """Like `ranks_of`, but only the order counts. "1,200" is less than "1,450" whatever the comma means."""
    try:
        return ranks_of(texts)
    except Stuck:
        check_units(texts)
        meant = [notation.numbers_by_mark(text) for text in texts]
        ways = [[one[mark] for one in meant] for mark in ".," if all(mark in one for one in meant)]
        places = [list(map(partial(bisect_left, sorted(way)), way)) for way in ways]
        if len(places) < 2 or places[0] != places[1]:
            raise
        return places[0]
