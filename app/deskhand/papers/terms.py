"""Cuts a phrase into words, dates, numbers and codes, and gives what those mean."""

import contextlib
import datetime
import functools
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from deskhand.papers.document import Area, Phrase
from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.task.text import dates, notation
from deskhand.task.text.dates import Order
from deskhand_resources import paper_languages

TermKind = Literal["date", "share", "number", "code", "currency", "word", "text"]
CURRENCY = rf"{notation.CURRENCY}|\b(?:kr|zł|Kč|Fr|Ft|lei)\b"
_WORD = r"[^\W\d_]+"
_YEAR = r"(?:19|20)\d\d"
_WORDED_DATE = re.compile(
    rf"(?<!\w)(?:(?P<day>\d\d?)(?:\.|st|nd|rd|th|er|º)?[ -]?(?:de |of )?(?P<month>{_WORD})\.?,?[ -]?"
    rf"(?:del? )?(?P<year>{_YEAR}|(?<=-)\d\d)"
    rf"|(?P<month2>{_WORD})\.? ?(?P<day2>\d\d?)(?:st|nd|rd|th)?(?:, ?| )(?P<year2>{_YEAR}))(?!\d)",
    re.IGNORECASE,
)
_GROUPED = r"\d{1,3}(?:[ \u00a0\u202f'’]\d{3})+"
_TERM = re.compile(
    rf"(?P<date>(?<![\w./-])(?:{dates.NUMERIC})(?![\w/]|[.-]\d))"
    r"|(?P<share>\d+(?:[.,]\d+)? ?%)"
    rf"|(?P<number>(?:(?<![\w)])[-−–(](?:(?:{CURRENCY}) ?)?)?(?<![\w/])"
    rf"(?:{_GROUPED}(?:[.,]\d+|(?=,-| ?(?:{CURRENCY})))|\d(?:[\d.,]*\d)?)"
    rf"(?:(?![\w/_]|[-.,]\w)|(?=(?:kr|zł|[A-Z]{{3}})\b)(?<=[.,]\d\d))(?:\)|[-−](?= |$))?)"
    rf"|(?P<currency>{CURRENCY}|\b(?:EUR|USD|GBP|CHF|SEK|PLN)(?=\d+[.,]\d))"
    r"|(?P<code>(?:[^\W_]+[-/_])*[^\W\d_]*\d[^\W_]*(?:[-/._][^\W_]+)*)"
    rf"|(?P<word>{_WORD})"
)
_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d"})
ANY_NUMBER = "#"


class Term(NamedTuple):
    """A stretch of a phrase. A "text" is any that is more than one term."""

    kind: TermKind
    phrase: Phrase
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.phrase.text[self.start : self.end]

    @property
    def key(self) -> str:
        """What it counts as in a label. A scan may lose accents, and any number or month stands for any other."""
        if self.kind == "word":
            return fold(self.text)
        return "" if self.kind == "currency" else ANY_NUMBER

    @property
    def area(self) -> Area:
        phrase = self.phrase
        return Area(phrase.page, phrase.edges[self.start], phrase.top, phrase.edges[self.end], phrase.bottom)

    @property
    def is_doubtful(self) -> bool:
        return any(self.start <= index < self.end for index in self.phrase.doubtful)


def fold(text: str) -> str:
    return re.sub(r"[\W_º°]", "", blurred(text.casefold().replace("º", "").translate(_LETTERS)))


def key_of(text: str) -> str:
    return "".join(term.key for term in terms_in(Phrase(text, (), 0, 0)))


def terms_in(phrase: Phrase) -> Iterator[Term]:
    text, position = phrase.text, 0
    worded = [found.span() for found in _WORDED_DATE.finditer(text) if _month_of(found)]
    for start, end in (*worded, (len(text), len(text))):
        for found in _TERM.finditer(text, position, start):
            kind: TermKind = found.lastgroup  # type: ignore[assignment]
            first, last = found.span()
            if kind == "number" and found[0].count("(") != found[0].count(")"):
                first, last = first + found[0].startswith("("), last - found[0].endswith(")")
            is_no_date = kind == "date" and not days_in(found[0])
            yield from [Term("code" if is_no_date else kind, phrase, first, last)] * (found[0] != "º")
        yield from [Term("date", phrase, start, end)] * (end > start)
        position = end


def _month_of(found: re.Match[str]) -> int:
    name = fold(found["month"] or found["month2"])
    return _english_months().get(name) or (_months().get(name, 0) if len(name) > 2 else 0)


@functools.cache
def _english_months() -> dict[str, int]:
    return {fold(name[:length]): number for number, name in enumerate(dates.MONTHS, 1) for length in (3, None)}


@functools.cache
def _months() -> dict[str, int]:
    """A name that is another month in another language is left out."""
    from babel.dates import get_month_names

    found: dict[str, set[int]] = {fold("sept"): {9}, fold("mrz"): {3}}
    for language in paper_languages():
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    found.setdefault(fold(name), set()).add(number)
    return {name: min(numbers) for name, numbers in found.items() if len(numbers) == 1}


def days_in(text: str) -> dict[Order, datetime.date]:
    """Return the day for each order that the date can be read in. One that has only one way is under "date"."""
    with contextlib.suppress(ValueError):
        if found := _WORDED_DATE.fullmatch(text):
            year = int(found["year"] or found["year2"])
            return {
                "date": datetime.date(year + 2000 * (year < 100), _month_of(found), int(found["day"] or found["day2"]))
            }
    # Nobody who writes the month first parts it from the day with a point.
    orders: tuple[Order, ...] = ("date",) if re.match(r"\d{4}", text) else ("dmy",) if "." in text else ("dmy", "mdy")
    return {order: period.first for order in orders if (period := dates.period_of(text, dates.today(), order))}


def amounts_in(text: str) -> dict[str, Decimal]:
    """Return the amount for each decimal mark that the number allows."""
    return notation.numbers_by_mark(re.sub(rf"(?:{CURRENCY}) ?", "", text))
