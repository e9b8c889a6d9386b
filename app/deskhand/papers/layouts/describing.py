"""Describes where a value stands, so that it can be found in the next file of its kind."""

import itertools
import re
from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from deskhand.papers.layouts import spots
from deskhand.papers.layouts.spots import CLAUSE_END, Found, found_at, of_kind, text_of
from deskhand.papers.page_view import PageView, gap_between
from deskhand.papers.terms import Term, fold
from deskhand.task.model.papers import ValueKind, ValueSpot

LONGEST_LABEL = 5  # terms; more are a sentence
NEARLY_AS_GOOD = 1.5  # a spot that costs at most this much more than the best is kept too
MOST_CONTEXT = 4  # terms
_Offer = tuple[float, ValueSpot]


def spots_of(value: Found, kind: ValueKind, view: PageView, varying: Collection[str] = ()) -> tuple[ValueSpot, ...]:
    """`varying` are texts that will be other ones next time. The result is empty if nothing leads to the value."""
    describer = _Describer(value, kind, view, {fold(word) for text in varying for word in text.split()})
    offers = sorted(describer.offers(), key=lambda offer: offer[0])
    sound: list[_Offer] = []
    for cost, spot in offers:
        if sound and cost > sound[0][0] + NEARLY_AS_GOOD:
            break
        if (tried := describer.rehearsed(spot)) and (tried.which == "only" or not sound):
            sound += [(cost, tried)] * all(tried.way != one.way for _, one in sound)
    return tuple(spot for _, spot in sound)


class _Describer:
    def __init__(self, value: Found, kind: ValueKind, view: PageView, varying: set[str]) -> None:
        self._value, self._kind, self._view, self._varying = value, kind, view, varying
        self._first, self._last = value[0], value[-1]
        own = view.terms(self._first.phrase)
        self._before = [term for term in own if term.end <= self._first.start]
        self._behind = [term for term in view.terms(self._last.phrase) if term.start >= self._last.end]

    def offers(self) -> Iterator[_Offer]:
        yield from self._after()
        yield from self._under()
        yield from self._among()
        if self._kind == "text":
            head = self._view.on_page(self._view.phrases[0].page)
            is_letterhead = self._first.phrase in head[:2] and not self._before and not self._view.document.sender
            yield from self._placed()
            if not re.search(r"\d", text := text_of(self._value)):
                yield (0 if is_letterhead else 9), ValueSpot("itself", text)
        elif self._kind == "date" or (self._kind == "code" and len(self._first.text) > 3):
            yield 6, ValueSpot("alone", spots.shape_of(self._first.text) * (self._kind == "code"))

    def _placed(self) -> Iterator[_Offer]:
        """The text of a mail has no fixed places."""
        phrase = self._first.phrase
        if text_of(self._value) == phrase.text and not self._view.document.pages[phrase.page].is_mail:
            blocks = (block for block in spots.blocks_of(self._view) if phrase in block[1])
            yield from ((4.5, ValueSpot("placed", nth=lines.index(phrase), corner=corner)) for corner, lines in blocks)

    def rehearsed(self, spot: ValueSpot) -> ValueSpot | None:
        """Return the spot if it leads to this value alone, or if the value is the first or the last of several."""
        found = found_at(spot, self._kind, self._view)
        if spot.way == "itself":
            return spot
        places = [(one[0].phrase, one[0].start) for one in found]
        if (own := (self._first.phrase, self._first.start)) not in places:
            return None
        if {fold(text_of(one)) for one in found} == {fold(text_of(self._value))}:
            return spot
        if spot.way != "after" or text_of(found[places.index(own)]) != text_of(self._value):
            return None
        return (
            replace(spot, which="last")
            if own == places[-1]
            else replace(spot, which="first")
            if own == places[0]
            else None
        )

    def _cost_of(self, label: Sequence[Term]) -> float:
        """A label is short, and has neither numbers nor other values in it."""
        words = [term for term in label if term.kind == "word"]
        is_varying = all(term.key in self._varying for term in words)
        has_numbers = any(term.kind in ("number", "code", "date") for term in label)
        has_colon = bool(re.match(r"\W{0,2}:", label[-1].phrase.text[label[-1].end :]))
        return 2 * has_numbers + 3 * (len(label) > LONGEST_LABEL) + 9 * is_varying - has_colon

    def _until(self) -> str:
        """Return the words that end a text, if its phrase goes on."""
        if self._kind != "text":
            return spots.side_of(self._first)
        return CLAUSE_END if spots.ends_a_clause(self._last) else _written(self._steady(self._behind)[:2])

    def _steady(self, terms: Sequence[Term]) -> list[Term]:
        return list(itertools.takewhile(lambda term: term.kind != "word" or term.key not in self._varying, terms))

    def _after(self) -> Iterator[_Offer]:
        view, terms, phrase = self._view, list(self._before), self._first.phrase
        while not any(term.kind == "word" for term in terms) and (left := view.left_of(phrase)):
            terms, phrase = view.terms(left) + terms, left
        words = [index for index, term in enumerate(terms) if term.kind == "word"]
        if not words or len(self._value) > 1:
            return
        label, between = terms[: words[-1] + 1], terms[words[-1] + 1 :]
        spot = ValueSpot(
            "after", _written(label), self._until(), self._kind == "text" and spots.is_set_off(label[-1], self._first)
        )
        if self._kind != "text":
            following = itertools.dropwhile(lambda term: term != self._first, view.rightwards(self._first.phrase))
            nth, later = len(of_kind(between, self._kind)), len(of_kind(spots.until_a_word(following), self._kind))
            spot = replace(spot, nth=nth, count=(nth + later) * (self._kind == "amount" or bool(nth)))
        gap = (self._first.phrase.left - label[-1].phrase.right) / self._first.phrase.height
        yield self._cost_of(label) + (phrase is not self._first.phrase) * (1 + min(gap, 30) / 25) + 0.5 * spot.nth, spot

    def _under(self) -> Iterator[_Offer]:
        view, phrase = self._view, self._first.phrase
        if any(term.kind == "word" for term in self._before) or not (above := view.above(phrase)):
            return
        if not view.has_words(above) or len(self._value) > 1:
            return
        # A label that has a value beside it is that value's.
        beside = view.right_of(above)
        is_taken = beside is not None and not view.has_words(beside) and view.left_of(phrase) is not None
        cost = 1.5 + self._cost_of(view.terms(above)) + gap_between(above, phrase) / 2 + 1.5 * is_taken
        nth = len(of_kind(self._before, self._kind))
        yield cost, ValueSpot("under", above.text, self._until(), nth=nth)

    def _among(self) -> Iterator[_Offer]:
        """Offer the words before it, the fewest first. Those of another clause say nothing about it."""
        terms = next(one for one in self._view.paragraphs if any(term.phrase is self._first.phrase for term in one))

        def index_of(is_it: Sequence[bool]) -> int:
            return is_it.index(True) if True in is_it else len(terms)

        start = index_of([term.phrase is self._first.phrase and term.end > self._first.start for term in terms])
        end = (
            max(n for n, term in enumerate(terms) if term.phrase is self._last.phrase and term.start < self._last.end)
            + 1
        )
        before = self._steady([term for term in terms[:start][::-1][: 2 * MOST_CONTEXT] if term.kind != "currency"])
        behind = self._steady([term for term in terms[end : end + MOST_CONTEXT] if term.kind != "currency"])
        is_prose = any(term.kind == "word" for term in (*self._before, *self._behind)) or len(self._value) > 1
        is_prose |= bool(before) and before[0].text.islower()
        if not before or before[0].kind != "word" or not is_prose:
            return
        if self._kind == "text":
            goes_on = bool(self._behind) or (bool(behind) and behind[0].text.islower())
            until = CLAUSE_END if spots.ends_a_clause(self._last) else _written(behind[:2]) * goes_on
        else:
            until = _written(
                [term for term in behind[:1] if term.text.islower() and not spots.ends_a_clause(self._last)]
            )
        for count in dict.fromkeys(min(one, len(before)) for one in (2, 3, MOST_CONTEXT, 1)):
            context = before[:count][::-1]
            has_a_name = any(term.text.istitle() for term in context[1:]) and count > 1
            yield 2 + 0.1 * count + 0.5 * (count == 1) + 0.6 * has_a_name, ValueSpot("among", _written(context), until)


def _written(terms: Sequence[Term]) -> str:
    lines = (list(line) for _, line in itertools.groupby(terms, key=lambda term: term.phrase))
    return " ".join(line[0].phrase.text[line[0].start : line[-1].end] for line in lines)


def occurrences_of(text: str, view: PageView) -> Iterator[Found]:
    """Yield each place where the document has these very words, in any letter case, also across the end of a line."""
    wanted = fold(text)
    for terms in view.paragraphs if wanted else ():
        keys = [fold(term.text) for term in terms]
        for start in (index for index, key in enumerate(keys) if key and wanted.startswith(key)):
            spelt = itertools.takewhile(wanted.startswith, itertools.accumulate(keys[start:]))
            if count := next((n for n, one in enumerate(spelt, 1) if one == wanted), 0):
                lines = [
                    list(line) for _, line in itertools.groupby(terms[start : start + count], lambda one: one.phrase)
                ]
                found = [Term("text", line[0].phrase, line[0].start, line[-1].end) for line in lines]
                yield [*found[:-1], _with_its_signs(found[-1], text)]


def _with_its_signs(last: Term, text: str) -> Term:
    """A name may end in a point or a bracket, as "Acme S.A." does."""
    signs = "".join(re.findall(r"[^\w\s]+$", text))
    return last._replace(end=last.end + len(signs)) if last.phrase.text.startswith(signs, last.end) else last
