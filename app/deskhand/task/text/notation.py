"""Reads numbers and dates by the notation of the screen or the file that they are in.

"1.250" and "03/04/2026" can each be read in two ways. Their peers, such as the other values of the column, often show
which way is meant. If they do not, both readings are returned.
"""

import datetime
import functools
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from deskhand.task.text import dates
from deskhand.task.text.dates import Order, Period

CURRENCY = r"[$€£¥₹]|\b(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|SEK|NOK|DKK|PLN|CZK)\b"
_DIGITS = r"[0-9]{1,3}(?:[ \u00a0\u202f'’][0-9]{3}(?![0-9]))+(?:[.,][0-9]+)?|[.,]?[0-9](?:[0-9.,]*[0-9])?"
_NUMBER = re.compile(rf"(?P<sign>[-−–(])?\s?[^\w\s.,]?\s?(?P<digits>{_DIGITS})(?P<minus>[-−](?!\w))?")
# A locale for each way to group digits, by its decimal mark.
_LOCALES = {".": ("en", "en_IN"), ",": ("de",)}
_SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "b": 10**9, "bn": 10**9, "billion": 10**9}
_OTHER_SCALES = re.compile(r"t|tn|trillion|mln|mio|mill?|mrd|mds?|tsd|lakhs?|crores?|cr|hundred|万|億|亿", re.I)
_CODES = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}
_DAY_AND_MONTH = re.compile(r"(?<![\d./-])(\d\d?)[-/.](\d\d?)[-/.]\d")
_TIME = re.compile(r"(?<=\d)T(?=\d\d:)")
_TODAY = re.compile(r"(?:just )?now|(?:\d+|an?|a few) (?:sec|min)\w* ago|\d\d?:\d\d(?: ?[ap]m)?", re.IGNORECASE)
_HOURS_AGO = re.compile(r"(?:\d+|an) hours? ago", re.IGNORECASE)


def numbers_meant(text: str, peers: Iterable[str] = ()) -> set[Decimal]:
    """Return each number that the text may mean. There is none if it has no number, or several."""
    by_mark = numbers_by_mark(text)
    if len(set(by_mark.values())) > 1 and (mark := _mark_for(text, list(peers))):
        return {by_mark[mark]}
    return set(by_mark.values())


@functools.lru_cache(maxsize=4096)
def numbers_by_mark(text: str) -> dict[str, Decimal]:
    """Return the text's only number as it reads with each decimal mark that it allows."""
    if len(found := list(_NUMBER.finditer(text))) != 1 or not (scale := _scale_of(text, found[0])):
        return {}
    sign, digits = found[0]["sign"], re.sub(r"[^0-9.,]", "", found[0]["digits"])
    is_negative = found[0]["minus"] or (sign and (sign != "(" or text.strip().startswith("(")))
    numbers = {mark: number for mark in _LOCALES if (number := _parsed(digits, mark)) is not None}
    return {mark: number * scale * (-1 if is_negative else 1) for mark, number in numbers.items()}


def _parsed(digits: str, mark: str) -> Decimal | None:
    whole, _, decimals = digits.partition(mark)
    if decimals and not decimals.isdigit():
        return None
    if whole.isdigit() or not whole:
        return Decimal(f"0{whole}.{decimals}")
    from babel.numbers import NumberFormatError, parse_decimal  # few numbers have groups, and it is slow to load

    for locale in _LOCALES[mark]:
        try:
            return Decimal(f"{parse_decimal(whole, locale, strict=True)}.{decimals}")
        except (NumberFormatError, ArithmeticError):
            continue
    return None


def _scale_of(text: str, number: re.Match[str]) -> int:
    """Return 0 for a scale that is not known. "5 m" is a length, but "5M" and "$5m" are millions."""
    word = _word_after(text, number)
    if word in ("m", "b") and not currency_of(text):
        return 1 if text[number.end()] == " " else 0
    return 0 if _OTHER_SCALES.fullmatch(word) else _SCALES.get(word.lower(), 1)


def _word_after(text: str, number: re.Match[str]) -> str:
    return found[1] if (found := re.match(r"\s?([^\W\d_]+|%)", text[number.end() :])) else ""


def _mark_for(text: str, peers: Sequence[str]) -> str:
    """Return the decimal mark of a text such as "1,250", or "" if nothing shows it."""
    if "," in text and re.search(r"[$£¥₹]", text):
        return "."
    if mark := decimal_mark_of(peers):
        return mark
    # A format that writes 12 without decimals would not write 1.25 as "1.250", but it would write "1.255".
    if any(_is_whole(peer) for peer in peers):
        return "." if re.search(r"\d,\d", text) else "," if re.search(r"\.\d\d0", text) else ""
    return ""


def decimal_mark_of(texts: Iterable[str]) -> str:
    """Return the decimal mark of the first number that allows only one, or ""."""
    return next((next(iter(marks)) for marks in map(numbers_by_mark, texts) if len(marks) == 1), "")


def _is_whole(text: str) -> bool:
    numbers = numbers_by_mark(text)
    return len(numbers) > 1 and len(set(numbers.values())) == 1


def number_in(text: str, peers: Iterable[str] = ()) -> Decimal | None:
    """Return the likeliest number, for a chart or an alert. A lone comma groups thousands, but not in "1,659 €"."""
    if len(meant := numbers_meant(text, peers)) > 1 and not re.search(rf"\d\.\d|\d\s?(?:{CURRENCY})", text):
        return numbers_by_mark(text)["."]
    return meant.pop() if len(meant) == 1 else None


def numbers_said(text: str, peers: Sequence[str]) -> set[Decimal]:
    """Return what a request's number may mean. It is in English, unless it looks like the numbers on the screen."""
    by_mark = numbers_by_mark(text)
    if "," not in text or len(by_mark) < 2:
        return numbers_meant(text, peers)
    has_three_decimals = decimal_mark_of(peers) == "," and any(re.search(r",\d{3}", peer) for peer in peers)
    return set(by_mark.values()) if has_three_decimals else {by_mark["."]}


def currency_of(text: str) -> str:
    return next((_CODES.get(sign, sign) for sign in reversed(re.findall(CURRENCY, text))), "")


def unit_of(text: str) -> str:
    """Return the word after the text's number, such as "kg", unless it is a scale or a currency."""
    if not (found := _NUMBER.search(text)) or _scale_of(text, found) != 1:
        return ""
    word = _word_after(text, found)
    return "" if currency_of(word) else word.lower().removesuffix("s") or word


def is_number(text: str) -> bool:
    """Return whether the text is nothing but a number, perhaps with a currency, a scale or a percent sign."""
    bare = re.sub(rf"{CURRENCY}|(?<=\d)\s?(?:[kKMB]|bn|thousand|[mb]illion)\b", "", text).strip(" %)")
    return bool(_NUMBER.fullmatch(bare))


def is_date(text: str) -> bool:
    return bool(dates.DATE.fullmatch(text.strip()))


def order_shown_by(texts: Iterable[str]) -> list[str]:
    """Return the first text whose date shows whether the day or the month comes first, or nothing."""
    for text in texts:
        if (found := _DAY_AND_MONTH.search(text)) and max(int(found[1]), int(found[2])) > len(dates.MONTHS):
            return [text]
    return []


def orders_among(peers: Iterable[str]) -> Sequence[Order]:
    for found in filter(None, map(_DAY_AND_MONTH.search, order_shown_by(peers))):
        return ("dmy",) if int(found[1]) > int(found[2]) else ("mdy",)
    return "dmy", "mdy"


def days_meant(text: str, peers: Iterable[str] = ()) -> set[Period]:
    """Return each period that the text may mean. There is none if it has no date, or several."""
    today, text = dates.today(), text.strip()
    if _TODAY.fullmatch(text) or _HOURS_AGO.fullmatch(text):
        days = [today, *[today - datetime.timedelta(days=1)] * bool(_HOURS_AGO.fullmatch(text))]
        return {Period(day, day) for day in days}
    date = date_in(text)
    return {period for order in orders_among([text, *peers]) if (period := dates.period_of(date, today, order))}


def date_in(text: str) -> str:
    """Return the text's only date, or ""."""
    found = [one[0] for one in dates.DATE.finditer(_TIME.sub(" ", text))]
    found = [one for one in found if one.title() not in dates.WEEKDAYS] or found  # as in "Monday, 4 March"
    return found[0] if len(found) == 1 else ""


def telling(peers: Sequence[str]) -> list[str]:
    """Return a few of the peers that show all that a long column can show about its notation."""
    numbers = [peer for peer in peers if numbers_by_mark(peer)]
    shapes = {
        (tuple(numbers_by_mark(one)), _is_whole(one), bool(re.search(r",\d{3}", one)), unit_of(one)): one
        for one in numbers
    }
    return [*shapes.values(), *order_shown_by(peers)]
