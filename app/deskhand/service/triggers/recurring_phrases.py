"""Finds "every day at 8" and "tell me when it changes" at the ends of a request."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from deskhand.service.triggers.schedule_parser import LONGEST_PHRASE, UnclearSchedule, recurrence_of
from deskhand.task.errors import BadInput
from deskhand.task.text.dates import WEEKDAYS as DAYS

_DAY = "|".join(f"{day[:3]}(?:{day[3:]})?" for day in DAYS)
_OFTEN = r"(?:dai|hour|night|week|month|year|fortnight)ly|everyday|annually|weekdays|weekends|workdays"
_OFTEN += f"|(?:{'|'.join(DAYS)})s"
# These phrases always mean repetition. The words in _OFTEN may also be part of a name.
_SURELY = (
    r"(?:every|each|(?:once|twice|\w+ times) (?:an?|per))(?: [\w-]+){0,3}? (?:second|min(?:ute)?|hour|(?:week|work)?day"
    rf"|week(?:end)?|month|year|morning|afternoon|evening|night|{_DAY})s?"
    rf"|(?:twice|times) (?:{_OFTEN})|(?:{_OFTEN}) at \w+"
    rf"|(?:{_DAY}) ?(?:-|to|through) ?(?:{_DAY}) at \w+|every (?:now and|so often|once in)|regularly|periodically"
)
_RECURS = re.compile(rf"\b(?:{_SURELY}|{_OFTEN}|every|each|of the month|(?:{_DAY}) ?(?:-|to) ?(?:{_DAY}))\b", re.I)
_LEFT_OVER = re.compile(
    rf"^at \d|\b(?:at \d[\d:.]* ?(?:[ap]m)?|at noon|and|twice|times|(?:except|but not)(?: on)? (?:{_DAY}|weekend)s?)$",
    re.I,
)
_VAGUE = re.compile(
    r"regularly|periodically|every (?:now and (?:then|again)|so often|once in a while)|(?:week|month|year|night)ly"
    r"|(?:every|each|once a) (?:(?:few|other|couple of|\d+) )?(?:second|minute|hour|day|week|month|year"
    r"|morning|afternoon|evening|night)s?(?: at \S+)?",
    re.IGNORECASE,
)
_TELL = re.compile(
    r"(?:,? and|,|;|\.) (?:(?:tell|notify|alert|warn) me|let me know)(?: (each time|every time|always|the result)"
    r"| (?:when|if|whenever) (?:it changes|(.{3,80})))?$",
    re.IGNORECASE,
)


class Recurring(NamedTuple):
    request: str  # the request without its schedule and alert phrases
    when: str
    tell: str | None
    is_vague: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether the phrase has a number or a time of day. Text that merely ends in "daily" seldom does."""
        return bool(re.search(r"\d|noon|midnight|every (?:hour|minute)", self.when, re.IGNORECASE))


def recurring(request: str, now: float) -> Iterator[Recurring]:
    """Yields each way to cut a schedule phrase off the request, longest first. Vague phrases come last."""
    request, tell = re.sub(r",? please$", "", request.strip().removesuffix(".")), None
    if not _RECURS.search(request):
        return
    if found := _TELL.search(request):
        request, tell = (
            request[: found.start()],
            "change" if "changes" in found[0] and not found[2] else found[2] or "always",
        )
    gaps = [gap.span() for gap in re.finditer(r",?\s+", request)]
    cuts = [(request[:start], request[end:]) for start, end in gaps]
    cuts += [(request[end:], request[:start]) for start, end in reversed(gaps)]
    vague = []
    for rest, when in cuts:
        if (
            len(when) <= LONGEST_PHRASE
            and _RECURS.search(when)
            # Skip names such as "China Daily".
            and not (when.istitle() and " " not in when and request.endswith(when))
            and not _LEFT_OVER.search(rest)
            and not re.match(r"(?i)(and|of|in|the) (?!morn|even)", when)
        ):
            try:
                recurrence_of(when, now, "UTC")
            except UnclearSchedule:
                vague += [Recurring(rest, when, tell, is_vague=True)] if _VAGUE.fullmatch(when) else []
                continue
            except BadInput:  # a bad time, such as "at 25:00", is reported when the schedule is made
                pass
            yield Recurring(rest, when, tell)
    yield from vague


def recurs(text: str) -> bool:
    return bool(_RECURS.search(text))


def times_in(text: str) -> str:
    """Returns the text from the first unquoted phrase that surely means repetition, or "" if there is none."""
    unquoted = re.sub(r'"[^"]*"|“[^”]*”', "", text)
    return unquoted[found.start() :] if (found := re.search(rf"\b(?:{_SURELY})\b", unquoted, re.IGNORECASE)) else ""
