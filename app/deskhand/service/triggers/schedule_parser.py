"""Parses "every weekday at 9:30", or a cron line, into a recurrence. A phrase with any unknown word is refused."""

import re
import zoneinfo
from collections import defaultdict

from cronsim import CronSim, CronSimError
from msgspec.structs import replace

from deskhand.client.local import time_zone
from deskhand.service.triggers import single_times
from deskhand.service.triggers.recurrence import Recurrence, Unit
from deskhand.service.triggers.single_times import USUAL_TIME
from deskhand.service.triggers.times_of_day import TIME, Time, listed, spoken, times_of
from deskhand.task.errors import BadInput
from deskhand.task.text.dates import MONTHS

LONGEST_PHRASE = 200
LONGEST_STRIDE = {"minute": 7 * 1440, "day": 366, "week": 52, "month": 24}
EXAMPLES = '"every weekday at 9:30", "Sundays at 7pm", "on the 1st of every month", "tomorrow at 9am" or "0 9 * * 1-5"'
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

_DAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?"
_DAYS = rf"(?:{_DAY}(?: ?(?:-|to|through|until) ?{_DAY})?|weekdays?|weekends?)"
_MONTH = "|".join(f"{month.lower()}|{month[:3].lower()}" for month in MONTHS)
_AND = r"(?:,? and |, ?| ?& ?)"
_NUMBERS = {
    word: n for n, word in enumerate(re.split(" ", "one two three four five six seven eight nine ten eleven twelve"), 1)
}
_NUMBERS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "forty-five": 45}
_ORDINALS = ("first", "second", "third", "fourth")
_SAME = {
    r"\b([ap])\.m\b\.?": r"\1m",
    r"(?<=\d)([ap])\.m\b\.?": r"\1m",
    r"\beach\b|\bonce (?:an?|per|every)\b": "every",
    r"\b(?:work(?:ing)?|business|week) ?day": "weekday",
    r"\bevery half(?: an)?[ -]hour\b|\bhalf-hourly\b": "every 30 minutes",
    r"\bevery quarter(?: of an)?[ -]hour\b": "every 15 minutes",
    r"\bfortnightly\b|\bevery fortnight\b": "every 2 weeks",
    rf"\bevery (?:other|second) (?={_DAY}\b(?! (?:of|in)))": "every 2 weeks on ",
    r"\b12 (noon|midnight)\b": r"\1",
    r"\bevery (?:other|second) (?=(?:minute|hour|day|week|month)\b)": "every 2 ",
    r"\b(hour|week|month|year)ly\b": r"every \1",
    r"\bdaily\b|\beveryday\b": "every day",
    r"\bnightly\b": "every night",
    r"\bannually\b": "every year",
    r"\bof the month\b": "of every month",
    r"\bend of every month": "last day of every month",
    r"\b(\d+) ?(?:mins?|minutes?)\b": r"\1 minutes",
    r"\b(\d+) ?(?:hrs?|hours?)\b": r"\1 hours",
}
_SHORTHANDS = {"hourly": "0 * * * *", "daily": "0 0 * * *", "midnight": "0 0 * * *", "weekly": "0 0 * * 0"}
_SHORTHANDS |= {"monthly": "0 0 1 * *", "yearly": "0 0 1 1 *", "annually": "0 0 1 1 *"}


class UnclearSchedule(BadInput):
    def __init__(self, phrase: str) -> None:
        super().__init__(f'I cannot tell exactly when "{phrase}" is. Say it like {EXAMPLES}.')


def recurrence_of(phrase: str, now: float, zone: str = "") -> Recurrence:
    if len(phrase) > LONGEST_PHRASE:
        raise BadInput(f"That is more than {LONGEST_PHRASE} characters. Say when in a few words, like {EXAMPLES}.")
    text, named = " ".join(phrase.split()).removesuffix("."), ""
    if found := re.search(r",? (?:in )?\(?(UTC|[A-Z][A-Za-z]+(?:/[A-Z][\w+-]+){1,2})(?: time)?\)?$", text):
        if not re.fullmatch(rf"{_DAY}(/{_DAY})+", found[1].lower()):
            text, zone, named = text[: found.start()], found[1], f" ({found[1]} time)"
    try:
        zoneinfo.ZoneInfo(zone := zone or time_zone())
    except (LookupError, ValueError, OSError) as error:
        raise BadInput(f'I do not know the time zone "{zone}". End with one like Europe/Berlin or UTC.') from error
    if single := single_times.once(text, now, zone):
        return replace(single, words=single.words + named)
    text = _SHORTHANDS.get(text[1:].lower(), text) if text.startswith("@") else text
    try:
        is_cron = re.fullmatch(r"[\d*][\d*/,-]* [\d*][\d*/,-]* [\d*lL][\w*/,-]* [\w*/,-]+ [\w*/,#-]+", text, re.ASCII)
        made = _from_cron(text, zone, now) if is_cron else _Phrase(phrase, text).recurrence(zone)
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


class _Phrase:
    """Parses a phrase by removing each part that it recognises. Only filler words may be left over."""

    def __init__(self, said: str, text: str) -> None:
        self._unclear = UnclearSchedule(said)
        text = re.sub(r"[\w-]+", lambda word: str(_NUMBERS.get(word[0], word[0])), text.lower().replace("’", "'"))
        for pattern, same in _SAME.items():
            text = re.sub(pattern, same, text)
        self._text = text
        # Require a word that means repetition, because "Monday at 9" may well mean once.
        if not text.isascii() or not re.search(rf"\bevery\b|days\b|\bweekends\b|{_DAY} ?(-|to|through) ?{_DAY}", text):
            raise self._unclear

    def _take(self, pattern: str) -> re.Match[str] | None:
        if found := re.search(rf"(?<![\w:.])(?:{pattern})(?![\w:])", self._text):
            self._text = f"{self._text[: found.start()]} {self._text[found.end() :]}"
        return found

    def recurrence(self, zone: str) -> Recurrence:
        every = self._take(r"every (?:(\d{1,5}) )?(minute|hour|day|week|month|year)s?")
        count, unit = (int(every[1] or 1), every[2]) if every else (1, "")
        if unit in ("minute", "hour"):
            count, unit = count * (60 if unit == "hour" else 1), "minute"
            self._take("every day|a day")
        if not 1 <= count <= LONGEST_STRIDE.get(unit, 1):
            raise self._unclear
        part = self._take(r"(?:in the |at )?(morning|afternoon|evening|night)s?")
        made = self._often(count, zone) if unit == "minute" and not part else self._daily(count, unit, part, zone)
        if re.sub(r"\b(?:every|on|at|the|of|in|and)\b|[ ,]", "", self._text):
            raise self._unclear
        return made

    def _often(self, minutes: int, zone: str) -> Recurrence:
        span = self._take(rf"(?:between|from) ({TIME}) ?(?:and|to|until|till|-) ?({TIME})")
        past = self._take(r"at (?::(\d\d)|(\d\d?)(?: minutes)? past|(half|quarter) past)(?: the hour)?|on the hour")
        start = int(past[1] or past[2] or {"half": 30, "quarter": 15}.get(past[3], 0)) if past else 0
        days = self._weekdays()
        number, name = (minutes // 60, "hour") if minutes % 60 == 0 else (minutes, "minute")
        words = f"every {name}" if number == 1 else f"every {number} {name}s"
        if start > 59 or (past and (minutes % 60 or span or 1440 % minutes)) or (minutes > 720 and (span or days)):
            raise self._unclear
        words += f" at {start} past" * bool(start) + (f" on {_day_names(days, 's')}" if days else "")
        if not span and (60 % minutes == 0 or (1440 % minutes == 0 and minutes % 60 == 0 and minutes < 1440)):
            clock = f"*/{minutes} *" if minutes < 60 else f"{start} */{minutes // 60}"
            return Recurrence(words, zone, (f"{clock} * * {_cron_days(days)}",))
        if not span and not days and not past:
            return Recurrence(words, zone, stride=minutes, unit="minute")
        first, last = times_of([span[1], span[2]]) if span else ((0, start), (23, 59))
        last = (23, 59) if last == (0, 0) else last
        if span and last <= first and last[0] < 12 and not re.search("am|mid", span[2]):  # "from 9 to 5"
            last = last[0] + 12, last[1]
        if last <= first:
            raise self._unclear
        times = [divmod(time, 60) for time in range(60 * first[0] + first[1], 60 * last[0] + last[1] + 1, minutes)]
        words += f" from {spoken(first)} to {spoken(last)}" * bool(span)
        return Recurrence(words, zone, _crons(times, f"* * {_cron_days(days)}"))

    def _daily(self, count: int, unit: str, part: re.Match[str] | None, zone: str) -> Recurrence:
        each = f"every {count} {unit}s" if count > 1 else f"every {unit}"
        if unit == "year" or re.search(rf"\b(?:{_MONTH})\b", self._text):
            date, words = self._day_of_year(unit)
        elif unit == "month":
            date, words = self._day_of_month(each)
        else:
            days = self._weekdays()
            if (not days and unit != "day" and (unit or not part)) or (days and unit == "day" and count > 1):
                raise self._unclear
            date = f"* * {_cron_days(days)}"
            words = f"every {_day_names(days)}" if days else each if unit else "every day"
            words = f"{each} on {_day_names(days)}" if days and count > 1 else words
        times = self._times(part[1] if part else "")
        if part and part[1] in ("night", "evening") and date != "* * *" and min(times)[0] < 12:
            raise self._unclear  # Friday night at 1 is on Saturday
        strides: dict[str, Unit] = {"week": "week", "month": "month"}
        words += f" at {listed([*map(spoken, times)])}"
        return Recurrence(words, zone, _crons(times, date), count, strides.get(unit, "day"))

    def _times(self, part_of_day: str) -> list[Time]:
        found = self._take(rf"(?:at |@ ?|(?=\d+ ?[:.ap]|noon|mid))({TIME}(?:{_AND}(?:at )?{TIME})*)")
        if not found and part_of_day:
            raise self._unclear
        return sorted(set(times_of(re.findall(TIME, found[1]), part_of_day))) if found else [USUAL_TIME]

    def _weekdays(self) -> set[int]:
        some = rf"{_DAYS}(?:(?:{_AND}|/| )(?:on )?{_DAYS})*"
        but, only = self._take(rf"(?:except|but not|but)(?: on| for)? ({some})"), self._take(some)
        days = (_days_in(only[0]) if only else set(range(7)) if but else set()) - (_days_in(but[1]) if but else set())
        if but and not days:
            raise self._unclear
        return days

    def _day_of_month(self, each: str) -> tuple[str, str]:
        nth = rf"(?:{'|'.join(_ORDINALS)}|last|[1-4](?:st|nd|rd|th))"
        if found := self._take(rf"({nth}(?:{_AND}{nth})*) ({_DAY})"):
            [day] = _days_in(found[2])
            which = [_ORDINALS[int(one[0]) - 1] if one[0].isdigit() else one for one in re.findall(nth, found[1])]
            marks = ("L" if one == "last" else f"#{_ORDINALS.index(one) + 1}" for one in which)
            return (
                f"* * {','.join(f'{day + 1}{mark}' for mark in marks)}",
                f"on the {listed(which)} {DAYS[day]} of {each}",
            )
        if self._take("last weekday"):
            return "LW * *", f"on the last weekday of {each}"
        one = rf"(?:\d\d?(?:st|nd|rd|th)|{'|'.join(_ORDINALS)}|last)"
        if not (found := self._take(rf"{one}(?:{_AND}(?:the )?{one})*(?: days?)?|(?:day|the) \d\d?")):
            raise self._unclear
        numbers = {int(number) for number in re.findall(r"\d+", found[0])}
        numbers |= {number for number, word in enumerate(_ORDINALS, 1) if word in found[0]}
        days = [*map(str, sorted(numbers)), *["L"] * ("last" in found[0])]
        lacking = " that has one" * (max(numbers, default=0) > 28)
        return f"{','.join(days)} * *", f"on the {listed([*map(_ordinal, days)])} of {each}{lacking}"

    def _day_of_year(self, unit: str) -> tuple[str, str]:
        number = r"(\d\d?)(?:st|nd|rd|th)?"
        found = self._take(rf"{number} (?:of )?(?:every )?({_MONTH})|({_MONTH}) (?:the )?{number}")
        if not found or unit not in ("", "year"):
            raise self._unclear
        day, month = int(found[1] or found[4]), [m[:3].lower() for m in MONTHS].index((found[2] or found[3])[:3])
        return f"{day} {month + 1} *", f"every year on {day} {MONTHS[month]}"


def _days_in(text: str) -> set[int]:
    days, short = set[int](), [day[:3].lower() for day in DAYS]
    for said in re.findall(rf"\b{_DAYS}\b", text):
        if said.startswith("week"):
            days |= {5, 6} if "end" in said else set(range(5))
        else:
            ends = [short.index(day[:3]) for day in re.findall(_DAY, said)]
            days |= {(ends[0] + n) % 7 for n in range((ends[-1] - ends[0]) % 7 + 1)}
    return days


def _day_names(days: set[int], plural: str = "") -> str:
    whole = {7: "day", 5: "weekday" * (days == set(range(5)))}.get(len(days))
    return whole + plural if whole else listed([DAYS[day] + plural for day in sorted(days)])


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
