"""Tells the kind of a value by its shape."""

import re
from typing import Literal

from deskhand.language.tokens import NUMBER, PHONE, TIME
from deskhand.task.text import notation
from deskhand.task.text.dates import DATE

Kind = Literal["email", "address", "date", "time", "amount", "number", "file", "code", "name", "text"]

_SHAPES: dict[Kind, str] = {
    "email": r"\S+@\S+\.\w+",
    "address": r"https?://\S+|www\.\S+",
    "date": DATE.pattern,
    "time": TIME.pattern,
    "number": rf"[#+]?{NUMBER.pattern}|\d+(?:[-/:'’]\d+)+",
    "file": r"\S+\.[a-z][a-z0-9]{1,3}",
    "code": rf"\S*\d\S*|{PHONE.pattern}|\d+(?: \d+)+",
}
_PARTICLES = {"van", "von", "de", "der", "den", "da", "del", "di", "la", "le", "bin", "al", "&"}


def kind_of(text: str) -> Kind:
    for kind, shape in _SHAPES.items():
        if re.fullmatch(shape, text, re.IGNORECASE):
            return "amount" if kind == "number" and notation.currency_of(text) else kind
    words = text.split()
    named = words and words[0][0].isupper() and words[-1] not in _PARTICLES
    return "name" if named and all(not w[0].islower() or w in _PARTICLES for w in words) else "text"


def is_particular(text: str) -> bool:
    """Return whether the text is a name, a number or the like, and not common words."""
    return kind_of(text) != "text"
