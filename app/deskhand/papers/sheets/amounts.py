"""Reads the amounts in a column of texts. The column shows whether "1.250" has decimals or thousands."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from deskhand.task.text.notation import numbers_meant

_UNIT = r"[A-Z]{0,2}[$€£¥₹₽₺₩]|zł|Kč|kr\.?|Fr\.|USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|SEK|NOK|DKK|PLN|CZK"
_AMOUNT = re.compile(
    rf"(?P<minus>[-−(])?(?:(?P<before>{_UNIT}) ?)?(?P<inner>[-−(])?"
    r"(?P<digits>(?:[1-9][0-9]{0,2}(?:[ \u00a0\u202f'’][0-9]{3})+|(?!0[0-9])[0-9][0-9.,]*)(?:[.,][0-9]+)?)(?<![.,])"
    rf"\)?(?P<trailing>-)?(?: ?(?P<after>{_UNIT}|%))?\)?"
)
_TWO_WAYS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
MOST_PEERS = 20


class Amount(NamedTuple):
    numbers: list[Decimal]  # each that it may mean
    unit: str  # a currency, "%" or ""
    digits: str  # as they were written


def amounts_in(column: Iterable[str]) -> dict[str, Amount]:
    """Returns the amount of each text that is nothing but an amount."""
    parts = {text: found for text in column if (found := _AMOUNT.fullmatch(text.replace("\xa0", " ")))}
    clear = (found["digits"] for found in parts.values() if not _TWO_WAYS.fullmatch(found["digits"]))
    peers = sorted(clear, key=str.isdigit)[:MOST_PEERS]
    amounts = {}
    for text, found in parts.items():
        unit, sign = (
            found["before"] or found["after"] or "",
            -1 if any(found.group("minus", "inner", "trailing")) else 1,
        )
        if text.count("(") == text.count(")") and (numbers := numbers_meant(found["digits"] + unit[-1:], peers)):
            amounts[text] = Amount(sorted(sign * number for number in numbers), unit, found["digits"])
    return amounts


def decimal_mark_in(texts: Iterable[str]) -> str:
    """Returns the mark that these texts put before their decimals, or "" if they do not show it."""
    marks = (re.search(r"([.,])(?:\d\d?|\d{4,})$", amount.digits) for amount in amounts_in(texts).values())
    return next((mark[1] for mark in marks if mark), "")
