"""Puts the matches in a typed text together into whole explanations, and keeps the best with its rivals."""

import contextlib
import datetime
import heapq
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from deskhand.language.value_kinds import kind_of
from deskhand.task import tree
from deskhand.task.errors import Stuck
from deskhand.task.model.value_types import (
    Fixed,
    Joined,
    MonthEdge,
    MovedDate,
    Named,
    Replaced,
    Respelt,
    Summary,
    Today,
    Value,
)
from deskhand.task.text import dates, notation
from deskhand.values.evaluation import Evaluator
from deskhand.values.search.date_matches import date_matches, days_between, days_of
from deskhand.values.search.number_matches import number_matches, operands_of
from deskhand.values.search.sources import (
    EDGE_RIVAL,
    FIXED_RIVAL,
    FURTHER_PIECE,
    RIVAL,
    Match,
    Priced,
    Source,
    cost_of_digits,
    cost_of_literal,
    prices_of,
)
from deskhand.values.search.text_matches import text_matches

LONGEST_TEXT = 2000  # a longer text is prose, and stays as it is
BY_CHANCE = 5
BEAM, MOST_RIVALS = 40, 3
_TOKEN = re.compile(r"[A-ZÀ-Þ]?[^\W\d_A-ZÀ-Þ]+|[^\W\d_]+?(?![A-ZÀ-Þ](?![^\W\d_A-ZÀ-Þ]))|\d+|.", re.DOTALL)


@dataclass(frozen=True)
class TypedExample:
    """A text that the user typed, with all that it may have come from."""

    text: str
    sources: Sequence[Source]
    label: str = ""  # that of its field
    sentence: str = ""
    today: datetime.date = field(default_factory=dates.today)
    whole: str = ""  # all that was typed into the field, if the text is only a part of that
    is_copied: bool = False  # a source has this very text, and is meant however short it is

    def gives(self, value: Value) -> str | None:
        values = {one.value.name: one.text for one in self.sources if isinstance(one.value, Named)}
        with contextlib.suppress(Stuck):
            return Evaluator(values, today=self.today).text(value)
        return None


class Explanation(NamedTuple):
    value: Value  # a `Fixed` if nothing explains the text
    rivals: tuple[Value, ...] = ()


def explained(typed: TypedExample, *others: TypedExample) -> Explanation:
    """Return the simplest Value that gives the typed text, and in each of the other examples that one's text."""
    if len(typed.text) > LONGEST_TEXT:
        return Explanation(Fixed(typed.text))
    matches = [one for one in _matches(typed, bool(others)) if all(_is_within(one.value, other) for other in others)]
    if kind_of(typed.text) == "date":  # its parts would fit only by chance
        matches = [one for one in matches if (one.start, one.end) == (0, len(typed.text))]
    found = [one for one in _tilings(typed, matches) if _is_right(one.value, typed, others)]
    found = [one for one in found if not (typed.is_copied and isinstance(one.value, Fixed))]
    if not found:
        return Explanation(Fixed(typed.text))
    best = found[0]
    # Many days lead to one end of a month, and any day is some way from today, so neither says much.
    moves_today = any(isinstance(one.of, Today) for one in tree.records_in(best.value, MovedDate))
    reach = RIVAL + EDGE_RIVAL * (moves_today or any(tree.records_in(best.value, MonthEdge)))
    rivals = [
        one.value for one in found[1:] if one.cost <= best.cost + reach and not has_loose_digits(one.value, typed.text)
    ]
    if isinstance(best.value, Fixed):
        return Explanation(best.value, tuple(rivals[:MOST_RIVALS]))
    is_fixed_too = not others and not re.search(r"\d", typed.text) and _spelt_out(typed) <= best.cost + FIXED_RIVAL
    is_fixed_too &= not typed.is_copied
    is_fixed_too &= not isinstance(best.value, Joined) or any(isinstance(part, Fixed) for part in best.value.parts)
    further = [*[Fixed(typed.text)] * is_fixed_too, *_for_other_names(best.value, typed)]
    return Explanation(best.value, tuple(dict.fromkeys([*rivals[:MOST_RIVALS], *further])))


def has_loose_digits(value: Value, whole: str) -> bool:
    """Return whether the Value spells out a number, a date or a code, which may well be another one next time."""
    parts = value.parts if isinstance(value, Joined) else (value,)
    fixed = " ".join(part.text for part in parts if isinstance(part, Fixed))
    if (
        kind_of(whole) in ("address", "email")
        or re.match(r"~?/|[A-Za-z]:\\|\w[\w.-]*:\d+/", whole)
        or whole in ("0", "1")
    ):
        return False
    is_prose = bool(re.search(r"[^\W\d_]{3}", whole)) or (len(parts) > 1 and not notation.is_number(whole))
    return bool(re.search(rf"\d{{3}}|\d[.,]\d\d|{dates.NUMERIC}" if is_prose else r"\d", fixed)) or (
        bool(re.search(r"\d", fixed)) and kind_of(whole) in ("date", "time")
    )


def _matches(typed: TypedExample, is_checked: bool) -> Iterator[Match]:
    prices = prices_of(typed.sources, typed.label, typed.sentence)
    for source, cost in prices.items():
        for one in text_matches(typed.text, source.value, source.text, cost) if isinstance(source.value, Named) else ():
            # A number is easily a day or a month by chance.
            is_chance = typed.text.isdigit() and one.value != source.value and kind_of(source.text) == "date"
            yield one._replace(cost=one.cost + BY_CHANCE * is_chance)
    operands, days = operands_of(prices), days_of(prices, typed.today)
    yield from date_matches(typed.text, days, operands, is_checked)
    yield from number_matches(typed.text, operands, list(days_between(days)), is_checked)


def _is_within(value: Value, other: TypedExample) -> bool:
    return (text := other.gives(value)) is not None and text in other.text


def _is_right(value: Value, typed: TypedExample, others: Sequence[TypedExample]) -> bool:
    """A sum of a list's rows is known only by its text."""
    return any(tree.records_in(value, Summary)) or all(one.gives(value) == one.text for one in (typed, *others))


def _is_prose(typed: TypedExample) -> bool:
    return bool(re.search(r"[a-z]{2}\W* \W*[a-z]|^[a-z]+$", typed.whole or typed.text)) and " " in (
        typed.whole or typed.text
    )


def _literals(typed: TypedExample) -> Iterator[Match]:
    is_prose = _is_prose(typed)
    for number in re.finditer(r"\d+(?:[.,]\d{3})*[.,]\d\d?(?![\d.])", typed.text):
        yield Match(*number.span(), 2 + cost_of_digits(number[0]), Fixed(number[0]))
    for token in _TOKEN.finditer(typed.text):
        opens_sentence = not re.search(r"[^.!?\n\s]\s*$", typed.text[: token.start()])
        word = token[0].lower() if is_prose and opens_sentence and len(token[0]) > 1 else token[0]
        yield Match(*token.span(), cost_of_literal(word, is_prose), Fixed(token[0]))


def _spelt_out(typed: TypedExample) -> float:
    return sum(one.cost for one in _literals(typed))


def _tilings(typed: TypedExample, matches: Sequence[Match]) -> list[Priced]:
    """Return the cheapest ways to cover the text. A word is either spelt out whole, or made of matches alone."""
    starting = defaultdict[int, dict[tuple[int, Value], float]](dict)
    for one in (*(match._replace(cost=max(match.cost, 0) + FURTHER_PIECE) for match in matches), *_literals(typed)):
        known = starting[one.start]
        known[one.end, one.value] = min(one.cost, known.get((one.end, one.value), one.cost))
    # Most ways are dropped, so each keeps its last piece apart until it is known to be among the best.
    ways = defaultdict[int, list[tuple[float, tuple[Value, ...], Value]]](list)
    best: list[tuple[float, tuple[Value, ...]]] = [(0, ())]
    for start in range(len(typed.text)):
        for (end, value), cost in starting[start].items() if best else ():
            ways[end] += [(so_far + cost, parts, value) for so_far, parts in best]
        cheapest = heapq.nsmallest(BEAM, ways.pop(start + 1, []), key=itemgetter(0))
        best = [(cost, _extended(parts, value)) for cost, parts, value in cheapest]
    return [Priced(cost, parts[0] if len(parts) == 1 else Joined(parts)) for cost, parts in best]


def _extended(parts: tuple[Value, ...], value: Value) -> tuple[Value, ...]:
    if parts and isinstance(last := parts[-1], Fixed) and isinstance(value, Fixed):
        return *parts[:-1], Fixed(last.text + value.text)
    return *parts, value


def _for_other_names(value: Value, typed: TypedExample) -> Iterator[Value]:
    """A login made of "Ana Lima" does not show what becomes of the accent and the space in "Zoë van Dam"."""
    is_lowered = any(one.spelling == "lower" for one in tree.records_in(value, Respelt))
    if is_lowered and typed.text.isascii() and " " not in (typed.whole or typed.text):
        yield Replaced(Respelt(value, "plain"), " ", "")
    if isinstance(value, Joined) and "_" in typed.text and " " not in typed.text:
        yield Replaced(value, " ", "_")
