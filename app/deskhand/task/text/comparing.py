"""Compares the numbers and dates of a screen with those of a request.

"1.250" and "03/04/2026" can each be read in two ways. The other values of the column often show which way is meant.
If they do not, both readings are tried, and the answer counts only if they agree.
"""

import datetime
import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any, TypeVar

from deskhand.task.errors import Stuck
from deskhand.task.text import dates
from deskhand.task.text.dates import Order, Period
from deskhand.task.text.numbers import NUMBER, number_in

T = TypeVar("T", Decimal, Period)
_Test = Callable[[Any, Any, Any], bool]  # it gets the value, and the lowest and the highest wanted one
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY"}
_CURRENCY = re.compile(r"[$€£¥]|\b(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|SEK|NOK|DKK|PLN)\b")
_TWO_WAYS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_DAY_AND_MONTH = re.compile(r"(?<![\d./-])(\d\d?)[-/.](\d\d?)[-/.]\d")
_TIME = re.compile(r"(?<=\d)T(?=\d\d:)")
_TODAY = re.compile(r"(?:just )?now|(?:\d+|an?|a few) (?:sec|min)\w* ago|\d\d?:\d\d(?: ?[ap]m)?", re.IGNORECASE)
_HOURS_AGO = re.compile(r"(?:\d+|an) hours? ago", re.IGNORECASE)


def _digits(text: str) -> str:
    found = NUMBER.search(text)
    return re.sub(r"[^\d.,]", "", found["digits"]) if found else ""


def _groups_thousands(own: str, mark: str, peers: Iterable[str]) -> bool | None:
    """Return whether the mark in these digits groups thousands, or None if the peers do not show that."""
    has_whole_number = False
    for digits in map(_digits, peers):
        if (marks := re.findall(r"[.,]", digits)) and not _TWO_WAYS.fullmatch(digits):
            groups = len(marks) > 1 and len(set(marks)) == 1
            return bool(marks[-1] == mark) == groups
        has_whole_number |= digits.isdigit()
    # A format that writes 12 without decimals would not write 1.25 as "1.250", but it would write "1.255".
    return True if has_whole_number and (mark == "," or own.endswith("0")) else None


def numbers_meant(text: str, peers: Iterable[str]) -> set[Decimal]:
    """Return each number that the text may mean. There is none if it has no number, or several."""
    if (number := number_in(text)) is None:
        return set()
    found = NUMBER.search(text)
    if not (mark := _TWO_WAYS.fullmatch(_digits(text))) or (found and found["scale"]):
        return {number}
    groups = True if mark[1] == "," and re.search(r"[$£¥]", text) else _groups_thousands(mark[0], mark[1], peers)
    return {number, number / 1000} if groups is None else {number if groups else number / 1000}


def order_shown_by(texts: Iterable[str]) -> list[str]:
    """Return the first text whose date shows whether the day or the month comes first, or nothing."""
    for text in texts:
        if (found := _DAY_AND_MONTH.search(text)) and max(int(found[1]), int(found[2])) > len(dates.MONTHS):
            return [text]
    return []


def _order_among(peers: Iterable[str]) -> Sequence[Order]:
    for found in filter(None, map(_DAY_AND_MONTH.search, order_shown_by(peers))):
        return ("dmy",) if int(found[1]) > int(found[2]) else ("mdy",)
    return "dmy", "mdy"


def days_meant(text: str, peers: Iterable[str]) -> set[Period]:
    """Return each period that the text may mean. There is none if it has no date, or several."""
    today, text = dates.today(), text.strip()
    if _TODAY.fullmatch(text) or _HOURS_AGO.fullmatch(text):
        days = [today, *[today - datetime.timedelta(days=1)] * bool(_HOURS_AGO.fullmatch(text))]
        return {Period(day, day) for day in days}
    found = [one[0] for one in dates.DATE.finditer(_TIME.sub(" ", text))]
    found = [one for one in found if one.title() not in dates.WEEKDAYS] or found  # as in "Monday, 4 March"
    if len(found) != 1:
        return set()
    return {period for order in _order_among(peers) if (period := dates.period_of(found[0], today, order))}


def _agreed(shown: str, wanted: Sequence[str], readings: Sequence[set[T]], test: _Test, kind: str) -> bool:
    for text, meant in zip((shown, *wanted), readings, strict=True):
        if not meant:
            raise Stuck(f'I cannot read "{text}" as {kind}, so I cannot compare it.')
    if len(answers := {test(own, min(ends), max(ends)) for own, *ends in itertools.product(*readings)}) > 1:
        doubtful = next(text for text, meant in zip((shown, *wanted), readings, strict=True) if len(meant) > 1)
        raise Stuck(f'"{doubtful}" can be read in two ways, and here it matters which. I will not guess.')
    return answers.pop()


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


def is_date(text: str) -> bool:
    return bool(dates.DATE.fullmatch(text.strip()))


def is_number(text: str) -> bool:
    return bool(NUMBER.fullmatch(_CURRENCY.sub("", text).strip(" %")))


def compare(shown: str, comparison: str, wanted: Sequence[str], peers: Sequence[str]) -> bool:
    """Compare a text of the screen as a date or as a number, whichever the wanted values are.

    A blank or a dash passes no test. Raise Stuck if the text cannot be read for sure.
    """
    if not re.search(r"\d", shown) and not days_meant(shown, ()):
        return False
    if comparison in ("before", "after") or all(map(is_date, wanted)):
        days = [days_meant(shown, [shown, *peers]), *(days_meant(text, [text]) for text in wanted)]
        return _agreed(shown, wanted, days, _DAY_TESTS[comparison], "a date")
    currencies = {_CURRENCIES.get(sign, sign) for text in (shown, *wanted) for sign in _CURRENCY.findall(text)[-1:]}
    if len(currencies) > 1:
        raise Stuck(f'"{shown}" and "{wanted[0]}" are in different currencies, so I cannot compare them.')
    # A request is in English, where a comma groups thousands.
    numbers = [numbers_meant(shown, peers), *(numbers_meant(text, ["1"] if "," in text else peers) for text in wanted)]
    return _agreed(shown, wanted, numbers, _NUMBER_TESTS[comparison], "a number")
