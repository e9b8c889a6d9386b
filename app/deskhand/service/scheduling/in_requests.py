"""Finds "every day at 8" and "tell me when it changes" at the ends of a request."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from deskhand.service.scheduling.when import DAYS, LONGEST_PHRASE, Unclear, recurrence_of
from deskhand.task.errors import BadInput

_RECURS = re.compile(
    rf"\b(?:every|each|everyday|(?:dai|hour|night|week|month|year|fortnight)ly|annually|once a|of the month"
    rf"|weekdays|weekends|workdays|(?:{'|'.join(DAYS)})s|regularly|periodically)\b",
    re.IGNORECASE,
)
_VAGUE = re.compile(
    r"regularly|periodically|every (?:now and (?:then|again)|so often|once in a while)|(?:week|month|year|night)ly"
    r"|(?:every|each|once a) (?:(?:few|other|couple of|\d+) )?(?:second|minute|hour|day|week|month|year"
    r"|morning|afternoon|evening|night)s?(?: at \S+)?",
    re.IGNORECASE,
)
_TELL = re.compile(
    r"(?:,? and|,|;|\.) (?:tell|notify|alert|warn) me (?:(each time|every time|always|the result)"
    r"|(?:when|if|whenever) (?:it changes|(.{3,80})))$",
    re.IGNORECASE,
)


class Recurring(NamedTuple):
    request: str  # without the rest
    when: str
    tell: str


def recurring(request: str, now: float) -> Iterator[Recurring]:
    """Each way to take a phrase off the request, the longest first. One that is too vague to schedule comes last."""
    request, tell = request.strip().removesuffix("."), "change"
    if not _RECURS.search(request):
        return
    if found := _TELL.search(request):
        request, tell = request[: found.start()], "always" if found[1] else found[2] or "change"
    gaps = [gap.span() for gap in re.finditer(r",?\s+", request)]
    cuts = [(request[:start], request[end:]) for start, end in gaps]
    cuts += [(request[end:], request[:start]) for start, end in reversed(gaps)]
    vague = []
    for rest, when in cuts:
        if (
            len(when) <= LONGEST_PHRASE
            and _RECURS.search(when)
            and not re.match(r"(?i)(and|of|in|the) (?!morn|even)", when)
        ):
            try:
                recurrence_of(when, now, "UTC")
            except Unclear:
                vague += [Recurring(rest, when, tell)] if _VAGUE.fullmatch(when) else []
                continue
            except BadInput:  # such as "at 25:00", which scheduling it will say
                pass
            yield Recurring(rest, when, tell)
    yield from vague


def recurs(text: str) -> bool:
    return bool(_RECURS.search(text))
