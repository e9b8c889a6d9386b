"""Finds the words of a sentence that state a condition."""

import re
from typing import NamedTuple

from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.slots.spans import Span, quoted_in
from deskhand_resources import vocabulary

_OPENING = re.compile(r"\b(if|unless|whether|only when|provided(?: that)?|as long as) ", re.IGNORECASE)


class Clause(NamedTuple):
    span: Span  # the words after "if"
    negated: bool  # it began with "unless"


def clause_of(sentence: Sentence) -> Clause | None:
    text, values = sentence.text, [*quoted_in(sentence.text), *sentence.spans_of()]
    for opening in _OPENING.finditer(text):
        ends = (end for end in re.compile(r"[,;] | (?:then|otherwise|else) |[.!?]?$").finditer(text, opening.end()))
        end = next(one for one in ends if not any(span.start < one.start() < span.end for span in values))
        span = Span(opening.end(), end.start())
        is_typed = any(map(Span(*opening.span(1)).overlaps, values))
        if not is_typed and not vocabulary("idle_conditions").fullmatch(sentence[span]) and sentence[span] != "not":
            return Clause(span, opening[1].lower() == "unless")
    return None
