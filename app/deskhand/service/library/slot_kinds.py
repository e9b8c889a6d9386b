"""Checks whether a value from a request fits its slot. A slot's kind comes from the value it was taught with."""

import re
from typing import Literal

from deskhand.language import request_values, value_kinds
from deskhand.task.model.tasks import Slot
from deskhand.task.text import notation
from deskhand.task.text.spoken_lists import items_of

SlotKind = Literal["number", "amount", "date", "address", "file", "name", "short text", "free text"]
# An example with more words than this is free text, in which any words may be meant to be typed.
LONGEST_NAME = 4
_QUOTED = re.compile(r'"([^"]*)"|“([^”]*)”|„([^“]*)“|«\s*([^»]*?)\s*»')


def kind_of(slot: Slot) -> SlotKind:
    if slot.shape == "file":
        return "file"
    example = (items_of(slot.example) or [""])[0] if slot.shape == "list" else slot.example
    if len(words := example.split()) > LONGEST_NAME:
        return "free text"
    kind = value_kinds.kind_of(example)
    if kind == "date" or kind == "amount" or kind == "address" or (kind == "number" and notation.is_number(example)):
        return kind
    if kind == "email" or (words and value_kinds.kind_of(words[-1]) == "file"):
        return "address" if kind == "email" else "file"
    return "short text" if any(word.islower() for word in words) else "name"


def misfit(slot: Slot, value: str) -> str:
    """Returns the words that may not belong to the value, or "" if the value fits."""
    if slot.secret or slot.shape == "switch" or (kind := kind_of(slot)) == "free text":
        return ""
    if slot.shape == "list":  # a second request in the sentence would pass for the last item
        return request_values.further_wish(value, slot.example)
    if kind in ("number", "amount") and not re.search(r"\d", value):
        return value
    return (
        request_values.further_wish(value, slot.example)
        if kind == "short text"
        else request_values.stray_words(value, slot.example)
    )


def unquoted(slot: Slot, value: str) -> str | None:
    """Returns the text inside the quotes if the user quoted the whole value, and otherwise None."""
    found = _QUOTED.fullmatch(value) if slot.shape != "list" and not _QUOTED.fullmatch(slot.example) else None
    return found[found.lastindex or 0] if found and not slot.secret else None
