"""Checks whether a value from a request fits its slot. A slot's kind comes from the value it was taught with."""

import re
from typing import Literal

from deskhand.task.model.tasks import Slot
from deskhand.task.text import dates
from deskhand.task.text.spoken_lists import items_of
from deskhand_resources import vocabulary

Kind = Literal["number", "amount", "date", "address", "file", "name", "short text", "free text"]
# An example with more words than this is free text, in which any words may be meant to be typed.
LONGEST_NAME = 4
_NUMBER = r"[-−+]?\d+(?:[.,'’ ]\d+)*"
_CURRENCY = r"(?:[$€£¥]|[A-Z]{3})"
_SHAPES: dict[Kind, re.Pattern[str]] = {
    "date": dates.DATE,
    "number": re.compile(rf"{_NUMBER} ?%?"),
    "amount": re.compile(rf"-?{_CURRENCY} ?{_NUMBER}|{_NUMBER}(?: ?{_CURRENCY}(?!\w))?"),
    "address": re.compile(r"\S+@\S+\.\w+|https?://\S+"),
    "file": re.compile(r".*?\w\.[a-z][a-z0-9]{1,3}(?!\S)"),
}
_QUOTED = re.compile(r'"([^"]*)"|“([^”]*)”|„([^“]*)“|«\s*([^»]*?)\s*»')


def kind_of(slot: Slot) -> Kind:
    example = (items_of(slot.example) or [""])[0] if slot.shape == "list" else slot.example
    if len(words := example.split()) > LONGEST_NAME:
        return "free text"
    is_name = not any(word.islower() for word in words)
    shaped = (kind for kind, shape in _SHAPES.items() if shape.fullmatch(example))
    return next(shaped, "name" if is_name else "short text")


def unquoted(slot: Slot, value: str) -> str | None:
    """Returns the text inside the quotes if the user quoted the whole value, and otherwise None."""
    found = _QUOTED.fullmatch(value) if slot.shape != "list" and not _QUOTED.fullmatch(slot.example) else None
    return found[found.lastindex or 0] if found and not slot.secret else None


def misfit(slot: Slot, value: str) -> str:
    """Returns the words that may not belong to the value, or "" if the value fits."""
    if slot.secret or slot.shape == "switch" or (kind := kind_of(slot)) == "free text":
        return ""
    if slot.shape == "list":  # a second request in the sentence would pass for the last item
        return _from(value, vocabulary("clauses"), slot.example)
    if shape := _SHAPES.get(kind):
        if shape.fullmatch(value):
            return ""
        if (
            (start := shape.match(value))
            and re.match(r"[,;]? ", value[start.end() :])
            and re.search("[a-z]{2}", value[start.end() :])
        ):
            return value[start.end() :].lstrip(",; ")
        if kind in ("number", "amount") and not re.search(r"\d", value):
            return value
    rest = _from(value, vocabulary("clauses"), slot.example)
    return rest if kind == "short text" else max(rest, _from(value, vocabulary("qualifiers"), slot.example), key=len)


def _from(value: str, words: re.Pattern[str], example: str) -> str:
    """Returns the rest of the value from the first match of `words`. A capitalised match counts as part of a name."""
    known = {word.casefold() for word in words.findall(example)}
    for found in words.finditer(value):
        stands_alone = value[: found.start()].endswith(" ") and value[found.end() : found.end() + 1] in ("", " ", ",")
        # "Marks and Spencer" is one name, and "Leeds and tell the team" is not.
        joins_names = found[0] == "and" and value[found.end() :].strip().istitle()
        if stands_alone and found[0].islower() and found[0] not in known and not joins_names:
            return value[found.start() :]
    return ""
