"""What a typed text can be made of, and what each part of an explanation costs.

A cost is roughly the number of yes-or-no answers that it takes to name that part. So an explanation that costs less
than spelling the text out is unlikely to fit by chance. The figures were tuned on `benchmarks/meaning`.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from deskhand.language.tokens import stem, stems_of
from deskhand.task.model.value_types import Named, Summary, Value
from deskhand.task.text.template import words_of

Origin = Literal["said", "read", "seen"]  # in the sentence; pointed at or known from a row; only on the screen
FURTHER_PIECE = 0.5
RIVAL = 1.5  # an explanation that costs at most this much more than the best is its rival
EDGE_RIVAL = 4.0  # how much more the rival of a date may cost, if that date fits easily
FIXED_RIVAL = 3.5  # the same for "it is always this text"


@dataclass(frozen=True)
class Source:
    value: Named | Summary
    text: str
    origin: Origin
    label: str = ""
    peers: tuple[str, ...] = ()  # they show the notation of its numbers and dates


class Priced(NamedTuple):
    cost: float
    value: Value


class Match(NamedTuple):
    """A Value that gives this stretch of the typed text."""

    start: int
    end: int
    cost: float
    value: Value


def prices_of(sources: Sequence[Source], field: str, sentence: str) -> dict[Source, float]:
    """A source is cheaper the fewer there are of its origin, and if the field or the sentence has its label."""
    counts = {origin: sum(one.origin == origin for one in sources) for origin in ("said", "read", "seen")}
    wanted, said = stems_of(field), stems_of(sentence)

    def price(source: Source) -> float:
        base = {"said": 0.5, "read": 0, "seen": 1.5}[source.origin] + math.log2(counts[source.origin])
        own = {stem(word) for word in words_of(source.label)}
        shared = len(own & wanted) / len(own | wanted) if own else 0
        if shared:
            return min(base, 2.5 * (1 - shared)) - 1
        return base - 2 * bool(own and own <= said and source.origin == "seen") + 2 * isinstance(source.value, Summary)

    return {source: price(source) for source in sources}


def cost_of_digits(digits: str) -> float:
    """Round numbers are commoner than others."""
    own = re.sub(r"\D", "", digits)
    telling = own.strip("0")
    return 1.0 if digits in ("0", "1") else 2 + 3.3 * len(telling) + (len(own) - len(telling))


def cost_of_literal(token: str, is_prose: bool) -> float:
    """Return the cost of spelling out a word, a run of digits or a sign."""
    if token.isdigit():
        return 2 + cost_of_digits(token)
    if not token.isalpha():
        return 0.5
    if is_prose and (token.islower() or token in ("A", "I")):
        return 2.5 + 0.4 * len(token)
    return 8 + 1.5 * len(token) if len(token) < 3 or not is_prose else 4 + 1.5 * len(token)
