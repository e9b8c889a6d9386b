"""Reads dates as people say them, and writes them as applications want them typed."""

import contextlib
import datetime
import re
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from deskhand.task.errors import BadInput

Order = Literal["date", "dmy", "mdy"]  # how to read 03/04/2026; "date" refuses it

# The calendar module's names are not used, because they follow the locale.
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
YEARS_AHEAD = 15  # a two-digit year is in this century if it is at most this many years ahead
_COUNTS = {word: n for n, word in enumerate("zero one two three four five six seven eight nine ten".split())}  # noqa: SIM905
_DAYS = {"today": 0, "tomorrow": 1, "yesterday": -1, "the day after tomorrow": 2, "the day before yesterday": -2}
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS) + "|sept"
_WEEKDAY = "|".join(WEEKDAYS)
_COUNT, _UNIT = rf"\d{{1,3}}|an?|{'|'.join(_COUNTS)}", "day|week|month|year"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
RELATIVE = (
    rf"{'|'.join(sorted(_DAYS, key=len, reverse=True))}|(?:this|last|next) (?:week|month|quarter|year)"
    rf"|(?:(?:this|last|next) )?(?:{_WEEKDAY})|in (?:{_COUNT}) (?:{_UNIT})s?|(?:{_COUNT}) (?:{_UNIT})s? ago"
)
NUMERIC = r"\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.](?:\d{4}|\d\d)"
_WORDED = rf"(?:{_DAY}\.?(?: of)? (?:{_MONTH})|(?:{_MONTH})\.? {_DAY})(?:,? \d{{4}})?|(?:{_MONTH}) \d{{4}}|\d{{4}}-\d\d"
DATE = re.compile(rf"(?<![\w./-])(?:{NUMERIC}|{_WORDED}|{RELATIVE})(?![\w/-]|\.\d)", re.IGNORECASE)
# In a form, "end " in front means the last day of a period.
_FIELD = re.compile(r"YYYY|YY|MMMM|MMM|MM|M|DD|D|WWWW|WWW|Q|V")
FORM = r"(?:end )?[YMDW ./,-]+"


# This is the time zone of the user that the current thread works for. The server's own date may differ from theirs.
ZONE = ContextVar("zone", default="")


class Period(NamedTuple):
    first: datetime.date
    last: datetime.date


def today() -> datetime.date:
    with contextlib.suppress(LookupError, ValueError, OSError):
        return datetime.datetime.now(ZoneInfo(ZONE.get())).date()
    return datetime.date.today()


def is_relative(text: str) -> bool:
    return bool(re.fullmatch(RELATIVE, " ".join(text.split()), re.IGNORECASE))


def period_of(text: str, today: datetime.date, order: Order = "date") -> Period | None:
    """Return the days that the text names, or None if it is not a date. An ambiguous date raises BadInput."""
    text = " ".join(text.lower().split())
    if not DATE.fullmatch(text):
        return None
    try:
        return _relative(text, today) if is_relative(text) else _absolute(text, today, order)
    except (ValueError, OverflowError):
        return None


def month_or_year(text: str, today: datetime.date) -> Period | None:
    """Return the days of a year, or of the nearest month with this name."""
    if re.fullmatch(r"(?:19|20)\d\d", text):
        return Period(datetime.date(int(text), 1, 1), datetime.date(int(text), 12, 31))
    months = [period_of(f"{text} {today.year + years}", today) for years in (0, -1, 1)] if text.isalpha() else []
    return min(filter(None, months), key=lambda month: abs(month.first - today), default=None)


def _relative(text: str, today: datetime.date) -> Period:
    from dateutil.relativedelta import relativedelta

    def shifted(day: datetime.date, count: int, unit: str) -> datetime.date:
        steps = {"day": relativedelta(days=1), "week": relativedelta(weeks=1), "month": relativedelta(months=1)}
        return day + (steps | {"quarter": relativedelta(months=3)}).get(unit, relativedelta(years=1)) * count

    words = text.split()
    if text in _DAYS:
        day = shifted(today, _DAYS[text], "day")
    elif words[-1].title() in WEEKDAYS:
        ahead = (WEEKDAYS.index(words[-1].title()) - today.weekday()) % 7
        day = shifted(today, {"last": ahead - 7, "next": ahead or 7}.get(words[0], ahead), "day")
    elif words[0] in ("this", "last", "next"):
        starts = {"week": shifted(today, -today.weekday(), "day"), "month": today.replace(day=1)}
        starts["quarter"] = today.replace(month=(today.month - 1) // 3 * 3 + 1, day=1)
        start = starts.get(words[1], today.replace(month=1, day=1))
        first = shifted(start, {"this": 0, "last": -1, "next": 1}[words[0]], words[1])
        return Period(first, shifted(shifted(first, 1, words[1]), -1, "day"))
    else:
        count, unit = words[1:] if words[0] == "in" else words[:2]
        number = int(count) if count.isdecimal() else _COUNTS.get(count, 1)
        day = shifted(today, number if words[0] == "in" else -number, unit.removesuffix("s"))
    return Period(day, day)


def _absolute(text: str, today: datetime.date, order: Order) -> Period:
    from dateutil import parser
    from dateutil.relativedelta import relativedelta

    if re.fullmatch(NUMERIC, text):
        a, b, c = map(int, re.findall(r"\d+", text))
        if re.match(r"\d{4}", text):
            day = datetime.date(a, b, c)
        elif order == "date" and a != b and max(a, b) <= 12:
            raise BadInput(f'"{text}" can be two dates. Write it as 2026-03-04 or as 4 March 2026.')
        else:
            day_first = order == "dmy" or (order == "date" and a > 12)
            century = 0 if c >= 100 else 2000 if 2000 + c <= today.year + YEARS_AHEAD else 1900
            day = datetime.date(century + c, *((b, a) if day_first else (a, b)))
        return Period(day, day)
    if re.fullmatch(r"[a-z]+ \d{4}|\d{4}-\d\d", text):
        first = parser.parse(text, default=datetime.datetime(today.year, 1, 1)).date()
        return Period(first, first + relativedelta(day=31))
    day = parser.parse(text if has_year(text) else f"{text} {today.year}", dayfirst=True).date()
    if not has_year(text):
        day = min((day + relativedelta(years=years) for years in (0, 1, -1)), key=lambda near: abs(near - today))
    return Period(day, day)


def has_year(text: str) -> bool:
    return bool(re.search(r"\d{4}", text))


def year_in_doubt(text: str, period: Period, today: datetime.date) -> bool:
    """Return whether the year is a guess.

    In December, "4 January" may be past or future, and "14.03.85" may be in either century.
    """
    if is_relative(text) or has_year(text):
        return False
    return period.first.year < 2000 if re.fullmatch(NUMERIC, text) else period.first.year != today.year


def written(period: Period, form: str) -> str:
    day = period.last if form.startswith("end ") else period.first
    month, weekday = MONTHS[day.month - 1], WEEKDAYS[day.weekday()]
    fields = {"YYYY": f"{day.year:04}", "YY": f"{day.year % 100:02}", "MMMM": month, "MMM": month[:3]}
    fields |= {"MM": f"{day.month:02}", "M": str(day.month), "DD": f"{day.day:02}", "D": str(day.day)}
    fields |= {"WWWW": weekday, "WWW": weekday[:3], "Q": str((day.month + 2) // 3), "V": str(day.isocalendar().week)}
    return _FIELD.sub(lambda field: fields[field[0]], form.removeprefix("end "))


def _forms() -> Iterator[str]:
    """Yield every date form, the likelier ones first, because a lesson's date may fit several."""
    for day, month in (("DD", "MM"), ("D", "M")):
        for mark in ("-", ".", "/", *[""] * (day == "DD")):
            yield mark.join(("YYYY", month, day))
            pairs = [(month, day), (day, month)] if mark in ("/", "") else [(day, month), (month, day)]
            yield from (mark.join((*pair, year)) for year in ("YYYY", "YY") for pair in pairs)
    for day in ("D", "DD"):
        for month in ("MMMM", "MMM"):
            dates = (f"{day} {month} YYYY", f"{month} {day}, YYYY", f"{month} {day} YYYY", f"{day}-{month}-YYYY")
            yield from (f"{weekday}{date}" for date in dates for weekday in ("", "WWWW, ", "WWW, ", "WWWW "))
            yield from (f"{day} {month}", f"{month} {day}")
    yield from ("YYYY-MM", "MM/YYYY", "MM.YYYY", "MMMM YYYY", "MMM YYYY", "MMMM", "MMM", "WWWW", "YYYY")


def forms_of(period: Period) -> dict[str, list[str]]:
    """Map each text that the period can be written as to the forms that produce it."""
    texts: dict[str, list[str]] = {}
    for form in _forms():
        texts.setdefault(written(period, form), []).append(form)
    for form in _forms() if period.last != period.first else ():
        if "D" in form:
            texts.setdefault(written(period, f"end {form}"), []).append(f"end {form}")
    return texts


def order_in(form: str) -> Order:
    """Return the order of day and month in which to read a requested date, for a slot with this form."""
    if "MMM" in form or form.startswith("YYYY") or not {"D", "M"} <= set(form):
        return "date"
    return "dmy" if form.index("D") < form.index("M") else "mdy"


def time_written(text: str, form: str) -> str:
    """Rewrite a time of day in the given form. Any other text is returned unchanged."""
    found = re.fullmatch(r"([01]?\d|2[0-3])(?:[:.]([0-5]\d))? ?([ap]m)?", text, re.IGNORECASE)
    if not found or not (found[2] or found[3]):
        return text
    hour = int(found[1]) % 12 + 12 * (found[3].lower() == "pm") if found[3] else int(found[1])
    return form.format(H=hour, h=(hour - 1) % 12 + 1, M=int(found[2] or 0), half="AM" if hour < 12 else "PM")
