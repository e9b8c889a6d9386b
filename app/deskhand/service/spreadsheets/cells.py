"""Formats a cell's value as the text that Excel shows. openpyxl and xlrd read formats, but do not apply them."""

import datetime
import functools
import re
from decimal import ROUND_HALF_UP, Context, Decimal

from deskhand.service.spreadsheets.tables import Cell, UnclearCell
from deskhand.task.text.dates import MONTHS, WEEKDAYS

# A file has only the number of these built-in formats (ECMA-376, part 1, 18.8.30). What they show depends on the user's
# locale, which it does not record, so ISO dates stand in for them. Those from 27 on are East Asian or Thai.
LOCAL_FORMATS = (
    dict.fromkeys((14, *range(27, 32), 36, *range(50, 55), 57, 58, *range(71, 75), 81), "yyyy-mm-dd")
    | dict.fromkeys((22, 77), "yyyy-mm-dd hh:mm")
    | dict.fromkeys((32, 75), "hh:mm")
    | dict.fromkeys((33, 76), "hh:mm:ss")
)
# These are dates in one East Asian locale, and times in another.
_DATE_OR_TIME = "date or time"
LOCAL_FORMATS |= dict.fromkeys((34, 35, 55, 56), _DATE_OR_TIME)
_LITERAL = r'"[^"]*"|\\.|_.|\*.|\[[^\]]*\]'
_NUMBER_TOKEN = re.compile(rf"{_LITERAL}|.", re.DOTALL)
_DATE_TOKEN = re.compile(rf"{_LITERAL}|am/pm|y+|m+|d+|h+|s+|.", re.IGNORECASE | re.DOTALL)


def shown(value: object, form: str, epoch: datetime.datetime) -> Cell:
    """`epoch` is the day from which the workbook counts its dates."""
    if isinstance(value, str | bool):
        return value if isinstance(value, str) else str(value).upper()
    try:
        if isinstance(value, int | float):
            if not _is_for_dates(form):
                return number_text(value, form)
            form = ("hh:mm" if value < 1 else "yyyy-mm-dd") if form == _DATE_OR_TIME else form
            value = epoch + datetime.timedelta(seconds=round(value * 86_400))
        return date_text(value, form)
    except (ValueError, ArithmeticError):
        return UnclearCell(f"has a format that I cannot follow ({form}). Format it as text, or save the file as CSV")


@functools.lru_cache
def _is_for_dates(form: str) -> bool:
    return bool(re.search("[ymdhs]", re.sub(_LITERAL, "", form), re.IGNORECASE))


def number_text(value: float, form: str) -> str:
    number = Decimal(f"{value:.15g}") if isinstance(value, float) else Decimal(value)
    if form.lower() in ("general", "@"):
        return f"{number:f}"
    sections = re.findall(rf"(?:{_LITERAL}|[^;])+", form) or [""]
    own = 1 if number < 0 and len(sections) > 1 else 2 if number == 0 and len(sections) > 2 else 0
    tokens = _NUMBER_TOKEN.findall(sections[own])
    places = [index for index, token in enumerate(tokens) if token in ("0", "#", "?")]
    if any(re.fullmatch(r"[A-Za-z/@]|\[[<>=].*", token) for token in tokens) or (
        places and "," in tokens[places[-1] :]
    ):
        raise ValueError(form)
    point = tokens.index(".") if "." in tokens else len(tokens)
    decimals = [index for index in places if index > point]
    scaled = abs(number) * 100 ** tokens.count("%")
    rounded = scaled.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP, Context(prec=400))
    whole, _, fraction = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(tokens[:point].count("0"))
    fraction = fraction.rstrip("0").ljust(tokens[point:].count("0"), "0")
    texts = ["" if index in places or token == "," else _literal(token) for index, token in enumerate(tokens)]
    if "," in tokens:
        whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", whole)
    for index in reversed(digits := [index for index in places if index < point]):
        texts[index], whole = (whole, "") if index == digits[0] or "," in tokens else (whole[-1:], whole[:-1])
    if decimals:
        texts[point] = f"{whole}.{fraction}"
    return ("-" * (number < 0 and not own and bool(rounded)) + "".join(texts)).strip()


def date_text(value: object, form: str) -> str:
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date(1900, 1, 1), value)
    if not isinstance(value, datetime.datetime) or re.search(r"\[(?:h+|m+|s+|dbnum\d)\]", form, re.IGNORECASE):
        raise ValueError(form)
    tokens = _DATE_TOKEN.findall(form.split(";")[0])
    fields = [token.lower() for token in tokens]
    hour = (value.hour - 1) % 12 + 1 if "am/pm" in fields else value.hour
    month, weekday = MONTHS[value.month - 1], WEEKDAYS[value.weekday()]
    numbers = {"d": value.day, "m": value.month, "h": hour, "s": value.second}
    texts = {"yy": f"{value:%y}", "yyyy": str(value.year), "mmm": month[:3], "mmmm": month, "ddd": weekday[:3]}
    texts |= {"dddd": weekday, "am/pm": "AM" if value.hour < 12 else "PM"}
    result = ""
    for index, (token, name) in enumerate(zip(tokens, fields, strict=True)):
        if name in texts:
            result += texts[name]
        elif name[0] in numbers and len(name) <= 2:
            before, after = (
                "".join(f[0] for f in side if f[0] in "ymdhs") for side in (fields[:index], fields[index + 1 :])
            )
            minutes = name[0] == "m" and (before.endswith("h") or after.startswith("s"))
            result += str(value.minute if minutes else numbers[name[0]]).zfill(len(name))
        elif name[0].isalnum() and name.isascii() and token != "T":
            raise ValueError(form)
        else:
            result += _literal(token)
    return result.strip()


def _literal(token: str) -> str:
    if token.startswith("["):  # a colour, a language, or a currency as in [$€-407]
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return token if len(token) == 1 else {'"': token[1:-1], "\\": token[1:]}.get(token[0], "")
