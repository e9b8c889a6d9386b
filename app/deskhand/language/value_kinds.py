"""Tells the kind of a value by its shape."""

import itertools
import re
from typing import Literal

from deskhand.language.tokens import NUMBER, PHONE, TIME
from deskhand.task.text import notation
from deskhand.task.text.dates import DATE

Kind = Literal["email", "address", "date", "time", "amount", "number", "file", "code", "name", "text"]

MOST_NAME_WORDS = 5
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


def names_in(text: str) -> list[str]:
    """Return what may be a name or a mail address in the text, the longest first."""
    if kind_of(whole := text.strip()) == "email" or (kind_of(whole) == "name" and " " not in whole):
        return [whole]
    found = []
    for clause in re.split(r"[.!?:]\s+|\n", whole):
        words = [word.strip(',.;!?()"') for word in clause.split()]
        found += [word for word in words if kind_of(word) == "email"]
        for start, length in itertools.product(range(len(words)), range(1, MOST_NAME_WORDS + 1)):
            # The first word of a sentence has a capital in any case.
            if (start, length) != (0, 1) and kind_of(name := " ".join(words[start : start + length])) == "name":
                found += [name] * (len(name) > 2 and (start > 0 or " " in name))
    return sorted(dict.fromkeys(found), key=len, reverse=True)
