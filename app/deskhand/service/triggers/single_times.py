"""Parses a time that comes only once, such as "tomorrow at 9am" or "in 20 minutes"."""

import datetime
import re
from zoneinfo import ZoneInfo

from deskhand.service.triggers.recurrence import Recurrence
from deskhand.service.triggers.times_of_day import TIME, spoken, times_of
from deskhand.task.errors import BadInput
from deskhand.task.text import dates

USUAL_TIME = (9, 0)
_SECONDS = {"sec": 1, "min": 60, "hour": 3600, "hr": 3600}
_COUNTS = {
    "a": 1,
    "an": 1,
    "one": 1,
    "two": 2,
    "three": 3,
    "four": 4,
    "five": 5,
    "ten": 10,
    "fifteen": 15,
    "twenty": 20,
}
_SPAN = re.compile(rf"(\d{{1,5}}|{'|'.join(_COUNTS)}) ?(sec|min|hour|hr)(?:ond|ute)?s?(?:,? and | |$)")
_PART = r"morning|afternoon|evening|night"
_WEEKDAY = rf"(?:{'|'.join(dates.WEEKDAYS)}),? (?=\d|[a-z]+ \d)"  # as in "Monday, 4 March"
_DAY = rf"(?:on )?(?:{_WEEKDAY})??(?:the )?(?P<day>{dates.DATE.pattern})(?: (?P<part>{_PART}))?"
_AT = rf"(?P<time>{TIME})(?: in the (?P<in>{_PART}))?"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (rf"{_DAY}(?:,? (?:at )?{_AT})?", rf"(?:at )?{_AT},? {_DAY}", rf"at {_AT}")
]


def once(text: str, now: float, zone: str) -> Recurrence | None:
    """Returns None if the words name no single time."""
    text = re.sub(r"^once,? |,? once$|(?<=[ap])\.(?=m\b)", "", text.lower())
    text = re.sub(r"\bthis (?=morning|afternoon|evening)", "today ", re.sub(r"\btonight\b", "today evening", text))
    text = re.sub(r"(?<=\d)t(?=\d\d:)", " ", text).replace("half an hour", "30 minutes")
    local = datetime.datetime.fromtimestamp(now, ZoneInfo(zone))
    moment: float | None = None
    if text.startswith("in ") and not _SPAN.sub("", text[3:]):
        moment = now + sum((_COUNTS.get(n) or int(n)) * _SECONDS[unit] for n, unit in _SPAN.findall(text[3:]))
    elif found := next(filter(None, (form.fullmatch(text) for form in _FORMS)), None):
        moment = _moment(found.groupdict(), local)
    if moment is None:
        return None
    then = datetime.datetime.fromtimestamp(moment, ZoneInfo(zone))
    words = f"on {then.day} {dates.MONTHS[then.month - 1]} {then.year} at {spoken((then.hour, then.minute))}"
    if moment <= now:
        raise BadInput(f"{words[3:]} is over. Name a time that is still to come.")
    return Recurrence(words, zone, anchor=moment, once=True)


def _moment(parts: dict[str, str | None], now: datetime.datetime) -> float | None:
    day, part = parts.get("day") or "", parts.get("part") or parts["in"] or ""
    period = dates.period_of(day or "today", now.date())
    if not period or period.first != period.last or (part not in ("", "morning") and not parts["time"]):
        return None
    hour, minute = times_of([parts["time"]], part)[0] if parts["time"] else USUAL_TIME
    then = datetime.datetime.combine(period.first, datetime.time(hour, minute), now.tzinfo)
    if then <= now and day.title() in ("", *dates.WEEKDAYS):  # the next such time is meant
        then += datetime.timedelta(days=7 if day else 1)
    elif then.date() < now.date() and not (
        dates.has_year(day) or dates.is_relative(day) or re.fullmatch(dates.NUMERIC, day)
    ):
        then = then.replace(year=then.year + 1)
    return then.timestamp()
