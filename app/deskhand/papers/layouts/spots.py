"""Finds the values that stand at a spot of a document."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence

from deskhand.papers.document import Phrase
from deskhand.papers.page_view import PageView, gap_between
from deskhand.papers.terms import Term, fold, key_of
from deskhand.task.model.papers import ValueKind, ValueSpot

FARTHEST_UNDER = 2.5  # in heights of a line
FARTHEST_TEXT_UNDER = 8
FARTHEST_MOVE = 22  # thousandths of the page, by which a scan may have shifted
LONGEST_AMONG = 14  # terms
CLAUSE_END = "."
_FITTING = {"amount": ("number",), "date": ("date",), "code": ("code", "number"), "text": ()}
Found = list[Term]  # one value; a text in a paragraph has a term for each of its lines


def found_at(spot: ValueSpot, kind: ValueKind, view: PageView) -> list[Found]:
    ways = {"after": _after, "under": _under, "among": _among, "alone": _alone, "placed": _placed, "itself": _itself}
    found = list(ways[spot.way](spot, kind, view))
    if spot.which == "only":
        return found
    return [] if len(found) < 2 else found[:1] if spot.which == "first" else found[-1:]


def text_of(found: Found) -> str:
    return " ".join(term.text for term in found)


def of_kind(terms: Iterable[Term], kind: ValueKind) -> list[Term]:
    return [term for term in terms if term.kind in _FITTING[kind]]


def until_a_word(terms: Iterable[Term]) -> Iterator[Term]:
    return itertools.takewhile(lambda term: term.kind != "word", terms)


def _rest_after(label: str, terms: Iterator[Term]) -> Term | None:
    """Take terms until they spell the label's key, and return the last of them. Return None if they do not."""
    for term in terms:
        if not label.startswith(term.key):
            return None
        if not (label := label.removeprefix(term.key)):
            return term
    return None


def _after(spot: ValueSpot, kind: ValueKind, view: PageView) -> Iterator[Found]:
    label = key_of(spot.label)
    for phrase in view.phrases:
        if not (own := view.terms(phrase)) or not label.startswith(own[0].key) or not own[0].key:
            continue
        if not (last := _rest_after(label, terms := view.rightwards(phrase))):
            continue
        if kind != "text":
            yield from _nth(spot, of_kind(until_a_word(terms), kind), view)
        elif (first := next(terms, None)) and (not spot.is_set_off or is_set_off(last, first)):
            yield from _text_from(first, spot.until, view)


def is_set_off(label: Term, value: Term) -> bool:
    return label.phrase is not value.phrase or ":" in label.phrase.text[label.end : value.start]


def _nth(spot: ValueSpot, values: Sequence[Term], view: PageView) -> Iterator[Found]:
    if len(values) > spot.nth and spot.count in (0, len(values)) and side_of(values[spot.nth]) == spot.until:
        yield [values[spot.nth]]


def side_of(value: Term) -> str:
    """Return the "CR" or "DR" after an amount, which is its sign."""
    return (
        found[1].upper() if (found := re.match(r" ?([CD]R)\b", value.phrase.text[value.end :], re.IGNORECASE)) else ""
    )


def _text_from(first: Term, until: str, view: PageView) -> Iterator[Found]:
    """Yield the rest of the phrase, or the part of it before these words. A label is no value."""
    terms = view.terms(first.phrase)
    terms = terms[terms.index(first) :]
    if until:
        yield from _up_to(terms, until)
    elif not first.phrase.text.endswith(":"):
        yield [Term("text", first.phrase, first.start, len(first.phrase.text))]


def _up_to(terms: Sequence[Term], until: str) -> Iterator[Found]:
    for count in range(1, min(len(terms), LONGEST_AMONG) + 1):
        if ends_a_clause(terms[count - 1]) if until == CLAUSE_END else _spell(until, terms[count:]):
            lines = (list(line) for _, line in itertools.groupby(terms[:count], key=lambda term: term.phrase))
            yield [Term("text", line[0].phrase, line[0].start, line[-1].end) for line in lines]
            return


def ends_a_clause(term: Term) -> bool:
    return bool(re.match(r"[.,;!?](?: |$)", term.phrase.text[term.end :]))


def _spell(words: str, terms: Iterable[Term]) -> int:
    """Return how many of the terms spell the words, or 0. In a sentence, "1 pack" stands for "2 packs"."""
    rest = key_of(words).replace("s", "")
    for count, key in enumerate((term.key.replace("s", "") for term in terms), 1):
        if not rest.startswith(key):
            return 0
        if not (rest := rest.removeprefix(key)):
            return count
    return 0


def _under(spot: ValueSpot, kind: ValueKind, view: PageView) -> Iterator[Found]:
    label = key_of(spot.label)
    for phrase in (one for one in view.phrases if view.key(one) == label):
        below = view.under(phrase)
        if not below or gap_between(phrase, below) > (FARTHEST_TEXT_UNDER if kind == "text" else FARTHEST_UNDER):
            continue
        if kind == "text":
            yield from (found for first in view.terms(below)[:1] for found in _text_from(first, spot.until, view))
            continue
        # If more values follow under the first, this is a column, and they will disagree.
        for cell in column_from(below, kind, view) if of_kind(view.terms(below), kind) else ():
            yield from _nth(spot, of_kind(until_a_word(view.terms(cell)), kind), view)


def column_from(top: Phrase, kind: ValueKind, view: PageView) -> Iterator[Phrase]:
    yield (cell := top)
    while (below := view.under(cell)) and gap_between(cell, below) < 1.2 and _is_only(below, kind, view):
        yield (cell := below)


def _is_only(phrase: Phrase, kind: ValueKind, view: PageView) -> bool:
    terms = [term for term in view.terms(phrase) if term.kind != "currency"]
    return len(terms) == 1 and bool(of_kind(terms, kind))


def _among(spot: ValueSpot, kind: ValueKind, view: PageView) -> Iterator[Found]:
    for terms in view.paragraphs:
        for index in range(len(terms)):
            if not terms[index].key or not (count := _spell(spot.label, terms[index : index + LONGEST_AMONG])):
                continue
            rest = terms[index + count : index + count + 2 * LONGEST_AMONG]
            if kind == "text" and spot.until:
                yield from _up_to(rest, spot.until)
            elif kind == "text":
                yield from (found for first in rest[:1] for found in _text_from(first, "", view))
            elif rest := [term for term in rest if term.kind != "currency"]:
                yield from [rest[:1]] * bool(
                    of_kind(rest[:1], kind) and (not spot.until or _spell(spot.until, rest[1:]))
                )


def _alone(spot: ValueSpot, kind: ValueKind, view: PageView) -> Iterator[Found]:
    """The label is the value's shape, as `shape_of` gives it."""
    for phrase in view.on_page(view.phrases[0].page):
        left = view.left_of(phrase)
        if _is_only(phrase, kind, view) and not (left and phrase.left - left.right < 10 * phrase.height):
            terms = of_kind(view.terms(phrase), kind)
            yield from [terms] * (kind == "date" or shape_of(terms[0].text) == spot.label)


def blocks_of(view: PageView) -> Iterator[tuple[tuple[int, int], list[Phrase]]]:
    """Yield each block of lines on the first page, with its top left corner."""
    page = view.document.pages[view.phrases[0].page]
    for terms in view.paragraphs:
        lines = list(dict.fromkeys(term.phrase for term in terms))
        if lines and lines[0].page == view.phrases[0].page:
            yield (round(1000 * lines[0].left / page.width), round(1000 * lines[0].top / page.height)), lines


def _placed(spot: ValueSpot, kind: ValueKind, view: PageView) -> Iterator[Found]:
    for corner, lines in blocks_of(view):
        if math.dist(corner, spot.corner) < FARTHEST_MOVE and spot.nth < len(lines):
            yield [Term("text", lines[spot.nth], 0, len(lines[spot.nth].text))]


def shape_of(code: str) -> str:
    """Return "A-9" for "RE-2041"."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "A", code))


def _itself(spot: ValueSpot, kind: ValueKind, view: PageView) -> Iterator[Found]:
    wanted = fold(spot.label)
    phrase = next((one for one in view.phrases if wanted in fold(one.text)), None)
    yield from [[Term("text", phrase, 0, len(phrase.text))]] if phrase else ()
