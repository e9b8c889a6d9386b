"""Finds comparisons, such as "under 500" or "before 4 March", in a sentence."""

import re
from typing import NamedTuple

from deskhand.task.model.tasks import Comparison
from deskhand.task.text import dates
from deskhand.teaching.slots.spans import Span

_NUMBER = r"-?[$€£¥]?\d(?:[\d.,]*\d)?(?: ?[%€])?(?!\w)"
_VALUE = rf"((?:{dates.DATE.pattern})|{_NUMBER})"
_AGE = r"(\d{1,3})( (?:day|week|month|year)s?)\b(?: old| ago)?"
_THAN = r"than(?! or)"
# The first pattern that fits a part of the sentence wins.
_PATTERNS: list[tuple[Comparison, str]] = [
    ("between", rf"between {_VALUE} and {_VALUE}"),
    ("between", rf"from {_VALUE} (?:to|until) {_VALUE}"),
    ("before", rf"(?:older|more) than {_AGE}"),
    ("after", rf"(?:newer|younger|less) than {_AGE}"),
    ("at least", rf"(?:in|within|from|of) the (?:last|past) {_AGE}"),
    ("at most", rf"(?:at most|no more than|up to|on or before|until|less than or equal to|<=) ?{_VALUE}"),
    (
        "at least",
        rf"(?:at least|no (?:less|fewer) than|on or after|since|(?:more|greater) than or equal to|>=) ?{_VALUE}",
    ),
    ("at most", rf"{_VALUE} or (?:less|fewer|lower|below|under|earlier|before)"),
    ("at least", rf"{_VALUE} or (?:more|higher|above|over|later|after)"),
    ("under", rf"(?:under|below|(?:less|fewer|lower|smaller|cheaper) {_THAN}|<) ?{_VALUE}"),
    ("over", rf"(?:over|above|exceed(?:s|ing)?|(?:more|greater|higher|larger|bigger) {_THAN}|>) ?{_VALUE}"),
    ("before", rf"(?:before|prior to|(?:earlier|older) than) {_VALUE}"),
    ("after", rf"(?:after|(?:later|newer) than) {_VALUE}"),
]
_NEGATION = re.compile(
    r"(?:\b(?:not|no|never|without|except(?: for)?|excluding|other than|but)\b|n['’]t\b|\bnon\b)"
    r"(?:[- ](?:yet|already|been|be|marked|as|from|by|in|an?|the|contain|have|say|mention|start|begin|end"
    r"|with|those|due|dated))*"
    r"[- ]?[\"'“‘]?$",
    re.IGNORECASE,
)
_CUES: list[tuple[Comparison, str]] = [
    ("starts with", r"(?:start|begin)\w* with"),
    ("ends with", r"end\w* (?:with|in)"),
    ("contains", r"contain\w*|mention\w*|includ\w*|about|with(?: the words?)?|has|have"),
]


class SaidComparison(NamedTuple):
    comparison: Comparison
    span: Span
    values: tuple[Span, ...]
    negated: bool
    suffix: str = ""  # what makes a date of the value, such as " days ago"


def comparisons_in(text: str) -> list[SaidComparison]:
    found: list[SaidComparison] = []
    for comparison, pattern in _PATTERNS:
        for match in re.finditer(rf"(?<![\w.,]){pattern}", text, re.IGNORECASE):
            if not any(Span(*match.span()).overlaps(other.span) for other in found):
                suffix = f"{match[2]} ago" if pattern.endswith(_AGE) else ""
                values = tuple(Span(*match.span(n + 1)) for n in range(1 if suffix else len(match.groups())))
                found.append(
                    SaidComparison(comparison, Span(*match.span()), values, is_negated(text, match.start()), suffix)
                )
    return sorted(found, key=lambda one: one.span)


def is_negated(text: str, start: int) -> bool:
    """Return whether the words before this place deny what follows, as in "that is not yet"."""
    return bool(_NEGATION.search(text[:start]))


def cue_before(text: str, start: int) -> Comparison | None:
    """Return the comparison that the words before this place ask for, as in "starting with"."""
    return next(
        (name for name, cue in _CUES if re.search(rf"\b(?:{cue}) [\"'“‘]?$", text[:start], re.IGNORECASE)), None
    )
