"""Compares a text before and after some editing, and finds the passages that now hold what the user typed."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

from deskhand.language.spans import Span

# A typed text is a slip that was mended if it is at least this like a passage.
MENDED = 0.6


class Rewrite(NamedTuple):
    """One passage that got another text."""

    line: int
    was: Span  # in the line as it was
    new: str


def rewrites_in(before: Sequence[str], after: Sequence[str], meant: Sequence[str]) -> list[Rewrite] | None:
    """Explain each changed line by the `meant` texts. Return None if anything else has changed."""
    if len(before) != len(after):
        return None
    found: list[Rewrite] = []
    for number, (old, new) in enumerate(zip(before, after, strict=True)):
        if old == new:
            continue
        spans = _spans_of(meant, old, new)
        edges = [0, *(edge for span in spans for edge in span), len(new)]
        kept = (re.escape(new[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))
        if not spans or not (same := re.fullmatch("(.*?)".join(kept), old, re.IGNORECASE)):
            return None
        found += (Rewrite(number, Span(*same.span(n)), text) for n, text in enumerate(spans.values(), 1))
    return found


def _spans_of(meant: Sequence[str], old: str, new: str) -> dict[Span, str]:
    """Return where the texts stand in the changed parts of the new line, from left to right."""
    changed, spans = _changed_parts(old, new), dict[Span, str]()
    for text in sorted(filter(None, meant), key=len, reverse=True):
        for found in re.finditer(re.escape(text), new, re.IGNORECASE):
            span = Span(*found.span())
            if any(map(span.overlaps, changed)) and not any(map(span.overlaps, spans)):
                spans[span] = text
    return dict(sorted(spans.items()))


def _changed_parts(old: str, new: str) -> list[Span]:
    old_words, new_words = (re.findall(r"\w+|\W", line) for line in (old, new))
    blocks = difflib.SequenceMatcher(None, old_words, new_words, autojunk=False).get_opcodes()
    return [
        Span(len("".join(new_words[:start])), len("".join(new_words[:end])))
        for kind, _, _, start, end in blocks
        if kind in ("replace", "insert")
    ]


def went_into(typed: str, rewrite: Rewrite) -> bool:
    ours, theirs = typed.casefold(), rewrite.new.casefold()
    return ours in theirs or difflib.SequenceMatcher(None, ours, theirs).ratio() >= MENDED
