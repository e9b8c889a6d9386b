"""Reads "every weekday at 9:30" or "tomorrow at 9am". A phrase with a word that has no place in it is refused."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from deskhand.language.parsing import ParsedPhrase, parses
from deskhand.language.schedules.times_of_day import TIME, Time, times_of
from deskhand.language.tokens import COUNT, COUNTS, Token, scan
from deskhand.task.text.dates import DATE, MONTHS, WEEKDAYS
from deskhand_resources import grammar_words

LAST = -1
WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": LAST}
# Each unit as a number of a plainer one. The first entry that a word contains is its own.
_UNITS = {
    "half": (30, "minute"),
    "quarter": (15, "minute"),
    "fortnight": (2, "week"),
    "sec": (1, "second"),
    "min": (1, "minute"),
    "hour": (60, "minute"),
    "hr": (60, "minute"),
    "week": (1, "week"),
    "month": (1, "month"),
    "year": (1, "year"),
    "annual": (1, "year"),
    "da": (1, "day"),
}
_PATTERNS = {
    "TIME": TIME.pattern,
    "ORDINAL": r"\d\d?(?:st|nd|rd|th)",
    "NUMBER": r"\d{1,5}",
    "MINUTE": r":\d\d",
    "WEEKDAY": WEEKDAY,
    "MONTH": "|".join(f"{month[:3]}(?:{month[3:]})?" for month in map(str.lower, MONTHS)),
    "DAY": "days?",
    "AND": "[,&/]",
    "TO": "[-–]",
    "AT": "@",
}


@dataclass
class SaidSchedule:
    count: int = 1
    unit: str = ""  # "minute", "day", "week", "month" or "year"; empty if only its days were named
    weekdays: set[int] = field(default_factory=set)  # from 0 for Monday
    month_days: list[int] = field(default_factory=list)
    month_day_kind: str = "day"  # what those count: "day", "weekday" or the name of a day of the week
    year_day: tuple[int, int] | None = None  # the month and the day
    times: list[Time] = field(default_factory=list)
    span: tuple[Time, Time] | None = None
    minute: int | None = None  # past each hour
    part_of_day: str = ""
    date: str = ""  # the day of a time that comes only once
    delay: int | None = None  # seconds from now
    repeats: bool = False


class _Senseless(Exception):
    pass


def schedules_in(phrase: str) -> Iterator[SaidSchedule]:
    """Yield each reading of the phrase, the simplest first. Raise BadInput for a time that no clock shows."""
    text = re.sub(r"(?<=[ap])\.(?=m\b)|(?<=[ap]\.m)\.", "", phrase.lower().replace("’", "'"))
    text = re.sub(r"(?<=\d)t(?=\d\d:)|(?<=\d)(?=(?:min|hr|hour|sec))", " ", text)
    spaced = re.sub(rf"(?<=[a-z])([-/])(?={WEEKDAY}\b|\d)|(?<=\d)(-)(?=\d)", r" \1\2 ", text)
    for is_once, tokens in ((True, _tokens_of(text, True)), (False, _tokens_of(spaced, False))):
        for parse in parses("schedule", tokens):
            with contextlib.suppress(_Senseless):
                if (said := _said(parse)).repeats != is_once:
                    yield said


def _tokens_of(text: str, with_dates: bool) -> list[Token]:
    patterns = [(kind, re.compile(pattern)) for kind, pattern in _PATTERNS.items()]
    lexicon = [*[("DATE", DATE)] * with_dates, *patterns, *grammar_words("schedules").items(), ("COUNT", COUNT)]
    tokens = [token for token in scan(text, lexicon) if token.type not in ("SLIGHT", "ONCE")]
    if with_dates and [token.type for token in tokens[:3] if token.type != "AND"][:2] == ["DATE", "DATE"]:
        tokens = (
            tokens[1 + (tokens[1].type == "AND") :] if tokens[0].text.title() in WEEKDAYS else tokens
        )  # "Monday, 4 March"
    return [Token(*one.span, str(COUNTS[one.word]), "NUMBER") if one.type == "COUNT" else one for one in tokens]


def _said(parse: ParsedPhrase) -> SaidSchedule:
    kinds = [part.type for part in parse.all()]
    if any(kinds.count(kind) > 1 + (kind == "every") for kind in kinds):
        raise _Senseless
    said = SaidSchedule(repeats=bool(parse.tokens("EVERY", "OFTEN", "NIGHTLY", "WORKDAY")))
    said.repeats |= any(re.search("(?:day|end)s$", token.word) for token in parse.tokens("WEEKDAY", "WEEKEND"))
    said.repeats |= len(parse.tokens("WEEKDAY")) > 1
    for token in parse.tokens("PART", "NIGHTLY", "TODAY_PART"):
        said.part_of_day = "evening" if token.word == "tonight" else re.sub("^this |s$|ly$", "", token.word)
    for part in sorted(parse.all(), key=lambda one: one.type != "every"):
        _READERS[part.type](said, part)
    if parse.all("except_days") and not said.weekdays:
        raise _Senseless
    return said


def _every(said: SaidSchedule, part: ParsedPhrase) -> None:
    *before, word = part.own()
    factor, unit = next(size for name, size in _UNITS.items() if name in word.word)
    number = next((one for one in before if one.type in ("NUMBER", "OTHER", "ORDINAL")), None)
    count = factor * (1 if not number else 2 if number.type == "OTHER" else _number(number))
    if "minute" in (unit, said.unit) and "day" in (unit, said.unit) and 1 in (count, said.count):  # "hourly, every day"
        count, unit = max(count, said.count), "minute"
    elif said.unit or (word.type != "OFTEN" and not part.own("EVERY") and unit != "month"):
        raise _Senseless
    said.count, said.unit = count, unit


def _number(token: Token) -> int:
    return _ORDINALS.get(token.word) or int(re.sub(r"\D", "", token.text))


def _weekdays_of(part: ParsedPhrase) -> set[int]:
    days, short = set[int](), [day[:3].lower() for day in WEEKDAYS]
    for one in part.all("day_range"):
        if ends := [short.index(token.word[:3]) for token in one.own("WEEKDAY")]:
            days |= {(ends[0] + n) % 7 for n in range((ends[-1] - ends[0]) % 7 + 1)}
        else:
            days |= {5, 6} if one.own("WEEKEND") else set(range(5))
    return days


def _days(said: SaidSchedule, part: ParsedPhrase) -> None:
    said.weekdays = _weekdays_of(part)
    said.repeats |= bool(part.tokens("TO"))
    for token in part.own("OTHER", "ORDINAL"):  # "every other Monday"
        if said.unit or part.tokens("WORKDAY") or (token.type == "ORDINAL" and _number(token) != 2):
            raise _Senseless
        said.count, said.unit = 2, "week"


def _except_days(said: SaidSchedule, part: ParsedPhrase) -> None:
    said.weekdays = (said.weekdays or set(range(7))) - _weekdays_of(part)


def _month_days(said: SaidSchedule, part: ParsedPhrase) -> None:
    said.month_days = [_number(token) for token in part.own("ORDINAL", "NUMBER")] or [LAST]
    for token in part.own("WEEKDAY", "WORKDAY"):
        is_named = token.type == "WEEKDAY"
        said.month_day_kind = (
            next(day for day in WEEKDAYS if day[:3].lower() == token.word[:3]) if is_named else "weekday"
        )
        if part.own("EVERY") and said.month_days == [2] and not said.unit:
            raise _Senseless  # "every second Monday" is every two weeks
        said.unit = said.unit or "month"
    if said.unit != "month":
        raise _Senseless
    said.repeats = True


def _year_day(said: SaidSchedule, part: ParsedPhrase) -> None:
    month = [name[:3].lower() for name in MONTHS].index(part.own("MONTH")[0].word[:3]) + 1
    said.year_day = month, _number(part.own("NUMBER", "ORDINAL")[0])


def _clocks(said: SaidSchedule, part: ParsedPhrase) -> list[Time]:
    return times_of([" ".join(token.word for token in clock.own()) for clock in part.all("clock")], said.part_of_day)


def _times(said: SaidSchedule, part: ParsedPhrase) -> None:
    if part.tokens()[0].type == "NUMBER":  # without "at", it may be any number
        raise _Senseless
    said.times = sorted(set(_clocks(said, part)))


def _span(said: SaidSchedule, part: ParsedPhrase) -> None:
    first, last = _clocks(said, part)
    said.span = first, (23, 59) if last == (0, 0) else last


def _past(said: SaidSchedule, part: ParsedPhrase) -> None:
    word = "".join(token.word for token in part.own("MINUTE", "NUMBER", "SHARE"))
    said.minute = 30 if "half" in word else 15 if "quarter" in word else int(word.lstrip(":") or 0)


def _day(said: SaidSchedule, part: ParsedPhrase) -> None:
    said.date = "today" if part.own("TODAY_PART") else part.own()[0].text


def _delay(said: SaidSchedule, part: ParsedPhrase) -> None:
    said.delay, count = 0, 1
    for token in part.own("NUMBER", "UNIT"):
        if token.type == "NUMBER":
            count = int(token.text)
            continue
        factor, unit = next(size for name, size in _UNITS.items() if name in token.word)
        if unit not in ("second", "minute"):
            raise _Senseless
        said.delay, count = said.delay + count * factor * (60 if unit == "minute" else 1), 1


_READERS = {
    "every": _every, "days": _days, "except_days": _except_days, "month_days": _month_days, "year_day": _year_day,
    "times": _times, "span": _span, "past": _past, "day_part": lambda said, part: None, "day": _day, "delay": _delay,
}  # fmt: skip
