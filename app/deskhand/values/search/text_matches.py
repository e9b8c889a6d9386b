"""Finds the parts of a source that a typed text contains, in any letter case."""

import re
from collections.abc import Iterator

from deskhand.task.model.value_types import NumberIn, Piece, Replaced, Respelt, Spelling, Value
from deskhand.values.evaluation import NUMBERS_IN_TEXT, SPELLERS, piece_of
from deskhand.values.search.sources import Match

MARKS = ("@", " - ", " – ", ",", "/", "-", "_", ".", ":", "#", "(", ")", "<", ">", "|", "·")
MOST_PARTS, MOST_LETTERS = 8, 8
_Part = tuple[float, Value, str]  # its cost, its Value and its text


def text_matches(typed: str, value: Value, text: str, cost: float) -> Iterator[Match]:
    folded, whole = _folded(typed), (cost, value, text)
    cuts = list(_cuts(whole))
    parts = [whole, *cuts, *(inner for cut in cuts if len(cut[2]) > 3 for inner in _cuts(cut, is_inner=True))]
    parts += [short for part in (whole, *cuts) for short in _shortened(part)]
    for part in parts:
        if (letters := _folded(part[2])) and letters in folded:
            for price, written, result in (cased for joined in _rejoined(part) for cased in _cased(joined)):
                for found in re.finditer(f"(?={re.escape(result)})", typed) if result in typed else ():
                    yield Match(found.start(), found.start() + len(result), price, written)


def could_match(typed: str, text: str) -> bool:
    """Return whether a word or a number of the text is in the typed one. It is a quick test for thousands of texts."""
    folded = _folded(typed)
    return any(len(word) > 2 and word[:4] in folded for word in re.findall(r"[^\W\d_]+|\d+", text.casefold()))


def _folded(text: str) -> str:
    return SPELLERS["bare"](SPELLERS["plain"](text)).casefold()


def _cuts(part: _Part, is_inner: bool = False) -> Iterator[_Part]:
    cost, value, text = part
    for mark in (" ", *MARKS):
        if (
            not 1
            < (count := len(text.split() if mark == " " else text.split(mark)))
            <= MOST_PARTS * (1 + (mark == " "))
        ):
            continue
        ends = {(1, 1): 1.0, (-1, -1): 1.0, (2, -1): 2.0, (1, -2): 3.0}
        ends |= {(n, n): 3.0 for n in (*range(2, count), *range(-count + 1, -1))}
        ends |= dict.fromkeys([(1, 2), (-2, -1), (3, -1), (2, 3)], 3.5) if count > 2 else {}
        # A sign parts a text more surely than the space beside it.
        extra = (
            is_inner + 0.5 * (mark != " ") - 2.5 * (mark != " " and (f"{mark} " in text or f" {mark.strip()}" in text))
        )
        for (first, last), price in ends.items():
            if piece := piece_of(text, mark, first, last):
                yield cost + price + 1 + extra, Piece(value, mark, first, last), piece
    numbers = NUMBERS_IN_TEXT.findall(text)
    for which in (1, -1, 2)[: len(numbers)] if numbers != [text] and not is_inner else ():
        yield cost + 1.5 + (which == 2), NumberIn(value, which), numbers[which - (which > 0)]


def _shortened(part: _Part) -> Iterator[_Part]:
    cost, value, text = part
    if " " in text:
        yield cost + 2, Respelt(value, "initials"), SPELLERS["initials"](text)
    if (digits := SPELLERS["digits"](text)) != text and len(digits) > 2:
        yield cost + 2, Respelt(value, "digits"), digits
        yield cost + 4, Piece(Respelt(value, "digits"), "", -4, -1), digits[-4:]
    if text.isdigit() and len(text) < 4:  # a digit of a small number fits by chance
        return
    for count in range(1, min(len(text), MOST_LETTERS + 1)):
        if " " not in text[:count]:
            yield cost + (2 if count == 1 else 3 if count == 3 else 5), Piece(value, "", 1, count), text[:count]
        if " " not in text[-count:]:
            yield cost + (4 if count == 4 else 6), Piece(value, "", -count, -1), text[-count:]
    for count in range(2, min(len(text), 4)):
        yield cost + 5, Piece(value, "", count, -1), text[count - 1 :]


def _rejoined(part: _Part) -> Iterator[_Part]:
    cost, value, text = part
    yield part
    if (bare := SPELLERS["bare"](text)) != text:
        yield cost + 2, Respelt(value, "bare"), bare
    for old in (one for one in " -/._" if one in text):
        for new in (one for one in ("", " ", "-", "_", ".", "/") if one != old):
            yield cost + 2.5, Replaced(value, old, new), text.replace(old, new)


def _cased(part: _Part) -> Iterator[_Part]:
    cost, value, text = part
    forms = [part]
    spellings: tuple[Spelling, ...] = ("lower", "upper", "title")
    for spelling in spellings:
        if (spelt := SPELLERS[spelling](text)) not in [form[2] for form in forms]:
            forms.append((cost + 0.7, Respelt(value, spelling), spelt))
    yield from forms
    for price, inner, spelt in forms:
        if (plain := SPELLERS["plain"](spelt)) != spelt:
            yield price + 1, Respelt(inner, "plain"), plain
