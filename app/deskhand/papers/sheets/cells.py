"""Gives the value of a workbook's cell. Its format only says what kind of value it is, and never changes the value."""

import datetime
import functools
import re
from decimal import Decimal
from typing import Literal

from deskhand.papers.sheets.tables import Cell, RealDate, RealNumber, UnclearCell

FormatKind = Literal["general", "text", "number", "percent", "code", "date", "time", "date and time", "duration"]
# A file has only the number of these built-in formats (ECMA-376, part 1, 18.8.30). They are East Asian or Thai dates
# and times, which openpyxl and xlrd do not know.
LOCAL_FORMATS = dict.fromkeys((*range(27, 37), *range(50, 59), *range(71, 82)), "yyyy-mm-dd hh:mm")
_LITERAL = r'"[^"]*"|\\.|_.|\*.|\[[^\]]*\]'
DAY_SECONDS = 86_400


@functools.lru_cache(maxsize=1000)
def kind_of_format(form: str) -> FormatKind:
    if form.lower() in ("general", "@"):
        return "text" if form == "@" else "general"
    if re.search(r"\[(?:h+|m+|s+)\]", form, re.IGNORECASE):
        return "duration"
    codes = re.sub(f"{_LITERAL}|general", "", form, flags=re.IGNORECASE).lower()
    has_digits = re.search(r"[#?]|(?<![s.,0])0", codes)  # its letters are then a unit, such as km
    if re.search("[hs]", codes) and not has_digits:
        return "date and time" if re.search("[yd]", codes) else "time"
    if re.search("[ymd]", codes) and not has_digits:
        return "date"
    if "%" in codes:
        return "percent"
    # Post codes, phone numbers and article numbers are stored as numbers, and get their zeros from the format.
    is_code = "00" in codes and not re.search(r"[.,/e]|# #", codes) and not re.search("[$€£¥](?!-)", form)
    return "code" if is_code else "number"


def cell_of(value: float, form: str, epoch: datetime.datetime) -> Cell:
    """`epoch` is the day from which the workbook counts its dates."""
    kind = kind_of_format(form)
    try:
        if kind == "duration" or (kind == "time" and not 0 <= value < 1):
            return duration_cell(round(value * DAY_SECONDS))
        if kind in ("date", "time", "date and time"):
            moment = epoch + datetime.timedelta(seconds=round(value * DAY_SECONDS))
            return date_cell(moment, has_day=value >= 1, has_time=kind != "date" or value < 1)
        # The digits of a fraction past these are noise from storing it in binary.
        number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
        if kind == "code" and number == abs(int(number)):
            return _code(int(number), form)
        return number_cell(number * 100 if kind == "percent" else number, _decimals_in(form), kind == "percent")
    except (ValueError, ArithmeticError):
        return UnclearCell(f"has the value {value}, which does not fit its format. Mend it")


def number_cell(number: Decimal, decimals: int, is_percent: bool) -> RealNumber:
    """The number gets at least as many decimals as the sheet shows, and loses none."""
    own = -int(number.normalize().as_tuple().exponent)
    return RealNumber(f"{number:.{max(own, decimals, 0)}f}" + "%" * is_percent)


def date_cell(moment: datetime.datetime, has_day: bool, has_time: bool) -> RealDate:
    time = moment.time().isoformat("seconds" if moment.second else "minutes")
    if not has_day:
        return RealDate(time)
    return RealDate(f"{moment.date()} {time}" if has_time and time != "00:00" else moment.date())


def duration_cell(seconds: int) -> RealDate:
    minutes, rest = divmod(abs(seconds), 60)
    return RealDate(f"{'-' * (seconds < 0)}{minutes // 60:02}:{minutes % 60:02}" + f":{rest:02}" * bool(rest))


@functools.lru_cache(maxsize=1000)
def _decimals_in(form: str) -> int:
    found = re.search(r"\.(0+)(?!0*e)", re.sub(_LITERAL, "", form), re.IGNORECASE)
    return len(found[1]) if found else 0


def _code(number: int, form: str) -> str:
    """Fills the format's places with the digits, from the right."""
    first, *others = form.split(";")
    limit = re.match(r"\[<=(\d+)\]", first)
    tokens = re.findall(f"{_LITERAL}|.", others[0] if others and limit and number > int(limit[1]) else first, re.DOTALL)
    places = [index for index, token in enumerate(tokens) if token in ("0", "#", "?")]
    digits = str(number).zfill(tokens.count("0"))
    texts = [token if len(token) == 1 else {'"': token[1:-1], "\\": token[1:]}.get(token[0], "") for token in tokens]
    for index in reversed(places):
        texts[index], digits = (digits, "") if index == places[0] else (digits[-1:], digits[:-1])
    return "".join(texts).strip()
