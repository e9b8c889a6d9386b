"""Answers questions about the past from stored readings, and about the user from facts."""

import datetime
import re

from deskhand.service.library.library import Library
from deskhand.service.recall.memory_search import Recaller, catch_up
from deskhand.service.recall.table_questions import about_a_table
from deskhand.service.recall.tokens import kind_of, stem, tokens_of
from deskhand.task.errors import BadInput
from deskhand.task.run import Run
from deskhand.task.text import dates
from deskhand.task.text.template import words_of
from deskhand_memory.memories import Memory

# Against a subscriber count, "how many followers did I have" has a cosine of 0.35, and "views" instead has 0.25.
SAME_SUBJECT = 0.3
MOST_READINGS = 7
_QUESTION = re.compile(
    r"(?:(?:please )?(?:tell me|do you know|do you remember) )?(?:what|where|who|when|which|how)\b", re.I
)
_PAST = re.compile(r"\b(?:was|were|did|had|last time)\b", re.IGNORECASE)
_LATEST = re.compile(r"\b(?:(?:the )?last time|last|latest|previously|before|read|checked|looked|saw|see)\b", re.I)
_MONTH = re.compile(rf"\bin ({'|'.join(dates.MONTHS)})\b(?! \d)", re.IGNORECASE)


def is_about_the_past(request: str) -> bool:
    return bool(_QUESTION.match(request.strip()) and _PAST.search(request))


def about_a_fact(library: Library, request: str) -> Run | None:
    found = re.fullmatch(r"(?:what|where|who|when|which)(?: is| are|['’]s) (.+?)[ ?.]*", request.strip(), re.IGNORECASE)
    for fact in library.memories.of_kind("fact") if found else ():
        if found and words_of(fact.subject) == words_of(found[1]):
            message = f"On {_day(fact)} you told me that {fact.text}."
            return Run("", {}, "done", {fact.subject: fact.value}, message)
    return None


def about_a_row(library: Library, request: str, today: datetime.date) -> Run | None:
    """Answers from a collected table, if the request is a question that names one of its rows."""
    if not _QUESTION.match(request.strip()):
        return None
    period, subject = _period_in(request, today) if is_about_the_past(request) else (None, request)
    return about_a_table(library, subject, period)


def about_the_past(library: Library, recaller: Recaller, request: str, today: datetime.date) -> Run | None:
    """Returns None if no such value was ever read."""
    period, subject = _period_in(request, today)
    catch_up(library)
    if not (series := _series(library, recaller, _LATEST.sub(" ", subject))):
        return None
    if len(series) > 1:
        return Run("", {}, "stuck", message=f"That can mean {' or '.join(m.meaning for m in series[:4])}. Say which.")
    days = (period.first.isoformat(), period.last.isoformat()) if period else ("", "9")
    readings = library.memories.series(series[0].meaning, *days, most=MOST_READINGS if period else 1)
    if not readings:
        latest = library.memories.series(series[0].meaning)[0]
        when = days[0] if days[0] == days[1] else " to ".join(days)
        return Run(
            "", {}, "stuck", message=f"I have no reading from {when}. The latest, on {_day(latest)}: {latest.text}"
        )
    newest, earlier = readings[0], "".join(f" On {_day(reading)} it was {reading.value}." for reading in readings[1:])
    message = f"On {_day(newest)} I read {newest.text}.{earlier} {recaller.words_only}".strip()
    return Run(newest.task or "", {}, "done", {newest.subject: newest.value}, message)


def _period_in(request: str, today: datetime.date) -> tuple[dates.Period | None, str]:
    """Returns the period in the request, and the rest of it. "On Monday" or "on 3 March" means the latest past one."""
    if month := _MONTH.search(request):
        past = dates.MONTHS.index(month[1].title()) < today.month
        request = f"{request[: month.end()]} {today.year - (not past)}{request[month.end() :]}"
    if not (found := dates.DATE.search(request)):
        return None, request
    text, period = found[0], dates.period_of(found[0], today)
    if not period or re.search(r"\b(?:before|after|since|until|between) $", request[: found.start()], re.IGNORECASE):
        raise BadInput('I cannot make out when you mean. Name a day, a week or a month, such as "last week".')
    if period.first > today:
        period = dates.period_of(f"last {text}", today) or dates.period_of(f"{text} {today.year - 1}", today) or period
    return period, request.replace(text, " ")


def _series(library: Library, recaller: Recaller, subject: str) -> list[Memory]:
    """Returns one reading from each series that the question can mean.

    A series must have every name in the question.
    """
    tokens = [token for token in tokens_of(subject) if not token.is_slight]
    wanted = {stem(word) for token in tokens for word in words_of(token.text)}
    names = {stem(w) for t in tokens if t.start and kind_of(t.text) != "text" for w in words_of(t.text)}

    def own(memory: Memory) -> set[str]:
        return {stem(word) for word in words_of(memory.meaning)}

    def values(memory: Memory) -> set[str]:
        run = library.run(memory.run or 0).run
        return {stem(word) for value in run.values.values() for word in words_of(value)}

    def best(memories: list[Memory]) -> list[Memory]:
        def worth(memory: Memory) -> tuple[int, int, int]:
            named = wanted & {stem(word) for word in words_of(memory.subject)}
            return len(wanted & own(memory)), len(named), -len(values(memory) - wanted) * bool(values(memory) & wanted)

        return [memory for memory in memories if worth(memory) == max(map(worth, memories))]

    def is_other_record(memory: Memory) -> bool:
        """Whether the reading is about another record with the same stems, as Ana Limas is to Ana Lima."""
        exact = {word for value in library.run(memory.run or 0).run.values.values() for word in words_of(value)}
        said = {word for token in tokens for word in words_of(token.text)}
        return any(word not in exact and stem(word) in values(memory) for word in said)

    by_words = [hit.memory for hit in recaller.search(subject, ["reading"], by_meaning=False)]
    by_words = [memory for memory in by_words if not is_other_record(memory)]
    if exact := [memory for memory in by_words if wanted and wanted <= own(memory)]:
        return best(exact)
    hits = [
        hit
        for hit in recaller.search(subject, ["reading"])
        if names <= own(hit.memory) and not is_other_record(hit.memory)
    ]
    # A name alone makes any two sentences alike, so the rest is compared without it.
    hits = [hit for hit in hits if values(hit.memory) & wanted or not values(hit.memory)][:20]
    if not recaller.has_model:
        return best(
            [hit.memory for hit in hits if 2 * len(wanted - own(hit.memory)) < len(wanted - values(hit.memory))]
        )
    scored = []
    for memory in (hit.memory for hit in hits):
        texts = [
            " ".join(w for w in words_of(text) if stem(w) not in values(memory)) for text in (subject, memory.meaning)
        ]
        asked, known = recaller.embed(texts)
        scored.append((float(asked @ known), memory))
    return best([memory for score, memory in scored if score >= max(SAME_SUBJECT, max(s for s, _ in scored) - 0.05)])


def _day(memory: Memory) -> str:
    return memory.created[:16].replace("T", " at ")
