"""Answers what stands beside and under a phrase of a document, and how the document writes numbers and dates."""

import functools
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from deskhand.papers.document import Document, Phrase
from deskhand.papers.terms import Term, amounts_in, days_in, terms_in
from deskhand.task.text.dates import Order

LINE_GAP = 0.75  # in heights of a line; lines that are no farther apart may be one paragraph


class PageView:
    def __init__(self, document: Document, with_mail: bool = True) -> None:
        """Without its mail, a document is only what was attached."""
        self.document = document
        self.phrases = [one for one in document.phrases if with_mail or not document.pages[one.page].is_mail]
        self._on_page = defaultdict[int, list[Phrase]](list)
        for phrase in self.phrases:
            self._on_page[phrase.page].append(phrase)
        self.terms = functools.cache(self._terms)
        self.right_of = functools.cache(self._right_of)
        self.under = functools.cache(self._under)

    def on_page(self, page: int) -> list[Phrase]:
        return self._on_page[page]

    def is_scanned(self, phrase: Phrase) -> bool:
        return self.document.pages[phrase.page].is_scanned

    def _terms(self, phrase: Phrase) -> list[Term]:
        return list(terms_in(phrase))

    @cached_property
    def all_terms(self) -> list[Term]:
        return [term for phrase in self.phrases for term in self.terms(phrase)]

    def key(self, phrase: Phrase) -> str:
        return "".join(term.key for term in self.terms(phrase))

    def has_words(self, phrase: Phrase) -> bool:
        return any(term.kind == "word" for term in self.terms(phrase))

    def line_of(self, phrase: Phrase) -> list[Phrase]:
        return sorted(filter(phrase.is_level_with, self._on_page[phrase.page]), key=lambda one: one.left)

    def _right_of(self, phrase: Phrase) -> Phrase | None:
        return next((one for one in self.line_of(phrase) if one.left > phrase.left), None)

    def left_of(self, phrase: Phrase) -> Phrase | None:
        return next((one for one in reversed(self.line_of(phrase)) if one.left < phrase.left), None)

    def _under(self, phrase: Phrase) -> Phrase | None:
        return self._nearest(phrase, 1)

    def above(self, phrase: Phrase) -> Phrase | None:
        return self._nearest(phrase, -1)

    def _nearest(self, phrase: Phrase, way: int) -> Phrase | None:
        others = [one for one in self._on_page[phrase.page] if way * (one.middle - phrase.middle) > 0]
        others = [one for one in others if one.overlap(phrase) > 0 and not one.is_level_with(phrase)]
        nearest = min(others, key=lambda one: way * one.middle, default=None)
        return nearest and max(filter(nearest.is_level_with, others), key=phrase.overlap)

    def rightwards(self, phrase: Phrase | None) -> Iterator[Term]:
        """Yield the terms of the phrase, and then those of the rest of its line."""
        while phrase:
            yield from self.terms(phrase)
            phrase = self.right_of(phrase)

    @cached_property
    def paragraphs(self) -> list[list[Term]]:
        """The terms of each run of lines that begin one under the other."""
        found, begun = list[list[Term]](), dict[Phrase, list[Term]]()
        for phrase in self.phrases:
            if (terms := begun.pop(phrase, None)) is None:
                found.append(terms := [])
            terms += self.terms(phrase)
            if (next_line := self.under(phrase)) and abs(next_line.left - phrase.left) < phrase.height:
                begun |= {next_line: terms} if gap_between(phrase, next_line) < LINE_GAP else {}
        return found

    @cached_property
    def usual_height(self) -> float:
        return statistics.median([one.height for one in self.phrases[:300]] or [1])

    @cached_property
    def decimal_mark(self) -> str:
        """The mark that most of its amounts have, or "" if none shows it."""
        numbers = (term.text for term in self.all_terms if term.kind == "number")
        marks = Counter(next(iter(ways)) for text in numbers if len(ways := amounts_in(text)) == 1)
        return max(marks, key=marks.__getitem__, default="")

    def amount(self, term: Term) -> Decimal | None:
        ways = amounts_in(term.text) if term.kind == "number" else {}
        return next(iter(ways.values())) if len(set(ways.values())) == 1 else ways.get(self.decimal_mark)

    @cached_property
    def order(self) -> Order:
        """How its dates show that they are to be read. It is "date" if none shows that, or if they disagree."""
        ways = (days_in(term.text) for term in self.all_terms if term.kind == "date")
        shown = {order for some in ways if len(some) == 1 for order in some} - {"date"}
        return shown.pop() if len(shown) == 1 else "date"


def gap_between(upper: Phrase, lower: Phrase) -> float:
    """Return it in heights of a line."""
    return (lower.top - upper.bottom) / max(upper.height, lower.height)


@functools.lru_cache(4)
def view_of(document: Document, with_mail: bool = True) -> PageView:
    return PageView(document, with_mail)
