"""Finds spans of a text, and replaces spans with holes."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from deskhand.task.text.template import Hole, escape

QUOTED = re.compile(r"\"([^\"]+)\"|“([^”]+)”|„([^“]+)“|«\s*([^»]+?)\s*»|(?<!\w)['‘]([^'’]+)['’](?!\w)")
_LONGEST_LABEL = 12  # words


class Span(NamedTuple):
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


def quoted_in(text: str) -> list[Span]:
    return [Span(*found.span(found.lastindex or 0)) for found in QUOTED.finditer(text)]


def word_runs(sentence: str) -> list[Span]:
    """Return the span of each run of words, with and without the punctuation at its ends."""
    words = list(re.finditer(r"\S+", sentence))
    runs = set(quoted_in(sentence))
    for index, first in enumerate(words):
        for last in words[index : index + _LONGEST_LABEL]:
            text = sentence[first.start() : last.end()]
            start = first.start() + len(text) - len(text.lstrip("\"'“‘(«„"))
            for kept in (text.rstrip("\"'”’»,;:!?."), text.rstrip("\"'”’»,;:!?.)"), re.sub(r"['’]s$", "", text)):
                runs.add(Span(start, first.start() + len(kept)))
    return [span for span in sorted(runs) if span.end > span.start]


def occurrences(part: str, text: str) -> list[Span]:
    """Return the spans where `part` occurs as whole words, in any case. "12" does not occur in "12.50"."""
    if not part:
        return []
    pattern = rf"(?<![^\W_])(?<!\d[.,]){re.escape(part)}(?![^\W_])(?![.,]\d)"
    return [Span(*found.span()) for found in re.finditer(pattern, text, re.IGNORECASE)]


def with_holes(text: str, holes: Iterable[tuple[Span, Hole | str]]) -> str:
    """Return the text as a template with these holes. If two holes overlap, the earlier one is kept."""
    result, position = "", 0
    for span, hole in sorted(holes, key=lambda pair: pair[0]):
        if span.start >= position:
            result += escape(text[position : span.start]) + str(hole)
            position = span.end
    return result + escape(text[position:])
