"""Makes a recurrence of "every weekday at 9:30", of a cron line, or of a time that comes once."""

import contextlib
import datetime
import re
import zoneinfo
from collections import defaultdict

from cronsim import CronSim, CronSimError
from msgspec.structs import replace

from deskhand.client.local import time_zone
from deskhand.language.schedules.schedule_phrases import LAST, WEEKDAY, SaidSchedule, schedules_in
from deskhand.language.schedules.times_of_day import Time, listed, spoken
from deskhand.service.triggers.recurrence import Recurrence, Unit
from deskhand.task.errors import BadInput
from deskhand.task.text import dates
from deskhand.task.text.dates import MONTHS, WEEKDAYS

LONGEST_PHRASE = 200
LONGEST_STRIDE = {"minute": 7 * 1440, "day": 366, "week": 52, "month": 24}
USUAL_TIME = (9, 0)
EXAMPLES = '"every weekday at 9:30", "Sundays at 7pm", "on the 1st of every month", "tomorrow at 9am" or "0 9 * * 1-5"'
_ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth", LAST: "last"}
_SHORTHANDS = {"hourly": "0 * * * *", "daily": "0 0 * * *", "midnight": "0 0 * * *", "weekly": "0 0 * * 0"}
_SHORTHANDS |= {"monthly": "0 0 1 * *", "yearly": "0 0 1 1 *", "annually": "0 0 1 1 *"}


class UnclearSchedule(BadInput):
    def __init__(self, phrase: str) -> None:
        super().__init__(f'I cannot tell exactly when "{phrase}" is. Say it like {EXAMPLES}.')


class _Vague(Exception):
    """The parts of a phrase leave something open, or do not go together."""


def recurrence_of(phrase: str, now: float, zone: str = "") -> Recurrence:
    if len(phrase) > LONGEST_PHRASE:
        raise BadInput(f"That is more than {LONGEST_PHRASE} characters. Say when in a few words, like {EXAMPLES}.")
    text, named = " ".join(phrase.split()).removesuffix("."), ""
    if found := re.search(r",? (?:in )?\(?(UTC|[A-Z][A-Za-z]+(?:/[A-Z][\w+-]+){1,2})(?: time)?\)?$", text):
        if not re.fullmatch(rf"{WEEKDAY}(/{WEEKDAY})+", found[1].lower()):
            text, zone, named = text[: found.start()], found[1], f" ({found[1]} time)"
    try:
        zoneinfo.ZoneInfo(zone := zone or time_zone())
    except (LookupError, ValueError, OSError) as error:
        raise BadInput(f'I do not know the time zone "{zone}". End with one like Europe/Berlin or UTC.') from error
    text = _SHORTHANDS.get(text[1:].lower(), text) if text.startswith("@") else text
    try:
        is_cron = re.fullmatch(r"[\d*][\d*/,-]* [\d*][\d*/,-]* [\d*lL][\w*/,-]* [\w*/,-]+ [\w*/,#-]+", text, re.ASCII)
        if not (made := _from_cron(text, zone, now) if is_cron else _from_words(text, zone, now)):
            raise UnclearSchedule(phrase)
        if made.once:
            return replace(made, words=made.words + named)
        # A schedule for every so many days or weeks is counted from its first time.
        first = replace(made, stride=1).next_after(now) if made.crons else now // 60 * 60
    except CronSimError as error:
        raise BadInput(f'"{phrase}" names no real time ({str(error).lower()}). Say it like {EXAMPLES}.') from error
    if first == float("inf"):
        raise BadInput(f'"{phrase}" never comes. Say it like {EXAMPLES}.')
    return replace(made, words=made.words + named, anchor=first if made.stride > 1 else 0)


def _from_cron(line: str, zone: str, now: float) -> Recurrence:
    words = CronSim(line, Recurrence("", zone).local(now)).explain()
    return Recurrence(words[0].lower() + words[1:], zone, (line,))


def _from_words(text: str, zone: str, now: float) -> Recurrence | None:
    for said in schedules_in(text):
        with contextlib.suppress(_Vague):
            if not said.repeats:
                return _once(said, now, zone)
            _require(1 <= said.count <= LONGEST_STRIDE.get(said.unit, 1) and not said.date and said.delay is None)
            return _often(said, zone) if said.unit == "minute" else _daily(said, zone)
    return None


def _require(is_clear: object) -> None:
    if not is_clear:
        raise _Vague


def _once(said: SaidSchedule, now: float, zone: str) -> Recurrence:
    local = Recurrence("", zone).local
    if said.delay is None:
        _require(said == SaidSchedule(times=said.times[:1], part_of_day=said.part_of_day, date=said.date))
        moment = _moment(said, local(now))
    else:
        _require(said == SaidSchedule(delay=said.delay))
        moment = now + said.delay
    then = local(moment)
    words = f"on {then.day} {MONTHS[then.month - 1]} {then.year} at {spoken((then.hour, then.minute))}"
    if moment <= now:
        raise BadInput(f"{words[3:]} is over. Name a time that is still to come.")
    return Recurrence(words, zone, anchor=moment, once=True)


def _moment(said: SaidSchedule, now: datetime.datetime) -> float:
    day, period = said.date, dates.period_of(said.date or "today", now.date())
    if not period or period.first != period.last or not (said.times or (day and said.part_of_day in ("", "morning"))):
        raise _Vague
    hour, minute = said.times[0] if said.times else USUAL_TIME
    _require(not _is_after_midnight(said) or not day)
    then = datetime.datetime.combine(period.first, datetime.time(hour, minute), now.tzinfo)
    is_settled = dates.has_year(day) or dates.is_relative(day) or re.fullmatch(dates.NUMERIC, day)
    if then <= now and day.title() in ("", *WEEKDAYS):  # the next such time is meant
        then += datetime.timedelta(days=7 if day else 1)
    elif then.date() < now.date() and not is_settled:
        then = then.replace(year=then.year + 1)
    return then.timestamp()


def _is_after_midnight(said: SaidSchedule) -> bool:
    """Friday night at 1 may be on Saturday."""
    return said.part_of_day in ("night", "evening") and bool(said.times) and said.times[0][0] < 12


def _often(said: SaidSchedule, zone: str) -> Recurrence:
    minutes, days, span, start = said.count, said.weekdays, said.span, said.minute or 0
    _require(not (said.times or said.part_of_day or said.month_days or said.year_day) and start < 60)
    _require(said.minute is None or not (minutes % 60 or span or 1440 % minutes))
    _require(minutes <= 720 or not (span or days))
    number, name = (minutes // 60, "hour") if minutes % 60 == 0 else (minutes, "minute")
    words = f"every {name}" if number == 1 else f"every {number} {name}s"
    words += f" at {start} past" * bool(start) + (f" on {_day_names(days, 's')}" if days else "")
    if not span and (60 % minutes == 0 or (1440 % minutes == 0 and minutes % 60 == 0 and minutes < 1440)):
        clock = f"*/{minutes} *" if minutes < 60 else f"{start} */{minutes // 60}"
        return Recurrence(words, zone, (f"{clock} * * {_cron_days(days)}",))
    if not span and not days and said.minute is None:
        return Recurrence(words, zone, stride=minutes, unit="minute")
    first, last = span or ((0, start), (23, 59))
    _require(first < last)
    times = [divmod(time, 60) for time in range(60 * first[0] + first[1], 60 * last[0] + last[1] + 1, minutes)]
    words += f" from {spoken(first)} to {spoken(last)}" * bool(span)
    return Recurrence(words, zone, _crons(times, f"* * {_cron_days(days)}"))


def _daily(said: SaidSchedule, zone: str) -> Recurrence:
    _require(not said.span and said.minute is None and (said.times or not said.part_of_day))
    date, words = _dates_of(said)
    _require(date == "* * *" or not _is_after_midnight(said))
    times = said.times or [USUAL_TIME]
    strides: dict[str, Unit] = {"week": "week", "month": "month"}
    words += f" at {listed([*map(spoken, times)])}"
    return Recurrence(words, zone, _crons(times, date), said.count, strides.get(said.unit, "day"))


def _dates_of(said: SaidSchedule) -> tuple[str, str]:
    """Returns the last three fields of a cron line, and the words for them."""
    count, unit, days = said.count, said.unit, said.weekdays
    each = f"every {count} {unit}s" if count > 1 else f"every {unit}"
    if said.year_day:
        _require(unit in ("", "year") and not (days or said.month_days))
        month, day = said.year_day
        return f"{day} {month} *", f"every year on {day} {MONTHS[month - 1]}"
    if unit == "month":
        _require(said.month_days and not days)
        return _days_of_month(said.month_days, said.month_day_kind, each)
    if not days:
        _require(unit == "day" or (not unit and said.part_of_day))
        return "* * *", each if unit else "every day"
    _require(unit in ("", "week") or (unit, count) == ("day", 1))
    return f"* * {_cron_days(days)}", f"{each} on {_day_names(days)}" if count > 1 else f"every {_day_names(days)}"


def _days_of_month(numbers: list[int], kind: str, each: str) -> tuple[str, str]:
    if kind == "weekday":
        _require(numbers == [LAST])
        return "LW * *", f"on the last weekday of {each}"
    if kind != "day":
        _require(set(numbers) <= set(_ORDINALS))
        marks = (f"{WEEKDAYS.index(kind) + 1}{'L' if number == LAST else f'#{number}'}" for number in numbers)
        return f"* * {','.join(marks)}", f"on the {listed([_ORDINALS[one] for one in numbers])} {kind} of {each}"
    days = [*map(str, sorted(set(numbers) - {LAST})), *["L"] * (LAST in numbers)]
    return (
        f"{','.join(days)} * *",
        f"on the {listed([*map(_ordinal, days)])} of {each}{' that has one' * (max(numbers) > 28)}",
    )


def _day_names(days: set[int], plural: str = "") -> str:
    whole = {7: "day", 5: "weekday" * (days == set(range(5)))}.get(len(days))
    return whole + plural if whole else listed([WEEKDAYS[day] + plural for day in sorted(days)])


def _cron_days(days: set[int]) -> str:
    return ",".join(str(day + 1) for day in sorted(days)) or "*"


def _ordinal(day: str) -> str:
    return (
        "last day"
        if day == "L"
        else day + ("th" if day in ("11", "12", "13") else {"1": "st", "2": "nd", "3": "rd"}.get(day[-1], "th"))
    )


def _crons(times: list[Time], date: str) -> tuple[str, ...]:
    hours: dict[int, list[str]] = defaultdict(list)
    for hour, minute in times:
        hours[minute].append(str(hour))
    return tuple(f"{minute} {','.join(some)} {date}" for minute, some in hours.items())
