"""Says a Value in plain words, which `language` reads back as the same Value."""

import re

from deskhand.task.model.value_types import (
    Arithmetic,
    AsDate,
    AsNumber,
    Best,
    Derived,
    Fixed,
    Joined,
    LookedUp,
    MonthEdge,
    MovedDate,
    Named,
    NumberIn,
    Piece,
    Replaced,
    Respelt,
    Rounded,
    Summary,
    Today,
    Value,
)
from deskhand.task.text.notation import is_number

_SPELLINGS = {
    "lower": "{} in lower case",
    "upper": "{} in capitals",
    "title": "{} in title case",
    "plain": "{} without accents",
    "bare": "{} without spaces and signs",
    "digits": "the digits of {}",
    "initials": "the initials of {}",
}


def describe_derived(derived: Derived) -> str:
    ways = ", or else ".join(map(describe_value, (derived.value, *derived.rivals)))
    return f"{{{derived.name}}} is {ways}"


def working_out(derived: Derived) -> str:
    """Return the heading that a run's trace has where the value could not be worked out."""
    return f"Work out the {derived.name.replace('_', ' ')}"


def in_plain_words(value: Value) -> str:
    """Describe the Value without the braces around its names."""
    if isinstance(value, Fixed):
        return f"always {_quoted(value.text)}"
    return re.sub(r"\{(\w+)\}", lambda name: name[1].replace("_", " "), describe_value(value))


def describe_value(value: Value) -> str:
    match value:
        case Named():
            return f"{{{value.name}}}"
        case Fixed():
            return (
                value.text if is_number(value.text) and value.text.strip("-0123456789.") == "" else _quoted(value.text)
            )
        case Today():
            return "today"
        case Piece():
            return _describe_piece(value)
        case NumberIn():
            return f"{_nth(value.which, 'number')} of {_inner(value.of)}"
        case Respelt():
            return _SPELLINGS[value.spelling].format(_inner(value.of))
        case Replaced():
            return f"{_inner(value.of)} with {_quoted(value.old)} replaced by {_quoted(value.new)}"
        case Arithmetic():
            return f"{_inner(value.left)} {value.operator} {_inner(value.right)}"
        case AsNumber():
            return f"{_inner(value.of)} as a number like {_quoted(value.like)}"
        case Rounded():
            return f"{_inner(value.of)} rounded"
        case MovedDate(by=Fixed(text=count)) if count.startswith("-"):
            return f"{_inner(value.of)} minus {count[1:]} {value.unit}"
        case MovedDate():
            return f"{_inner(value.of)} plus {_inner(value.by)} {value.unit}"
        case MonthEdge():
            return f"the {value.edge} of the month of {_inner(value.of)}"
        case AsDate():
            return f"{_inner(value.of)} as a date like {_quoted(value.form)}"
        case Joined():
            return ", then ".join(
                _inner(part) if isinstance(part, Joined) else describe_value(part) for part in value.parts
            )
        case Summary():
            figure = f"the {value.function} of all {{{value.column}}}"
            return f"{{{value.giving}}} in the row with {figure}" if value.giving else figure
        case LookedUp():
            row = f"{_quoted(value.key_heading)} is {_inner(value.key)}"
            return f"{_quoted(value.heading)} in {describe_value(value.file)} where {row}"
        case Best():
            among = f"the {value.function} of {' and '.join(map(describe_value, value.readings))}"
            return f"the place with {among}" if value.titles else among


def _inner(value: Value) -> str:
    words = describe_value(value)
    return words if isinstance(value, Named | Fixed | Today) else f"({words})"


def _quoted(text: str) -> str:
    return f"“{text}”" if '"' in text else f'"{text}"'


def _describe_piece(piece: Piece) -> str:
    unit = {" ": "word", "": "letter"}.get(piece.mark, "part")
    whole = f"of {_inner(piece.of)}" + f" split at {_quoted(piece.mark)}" * (unit == "part")
    if piece.first == piece.last:
        return f"{_nth(piece.first, unit)} {whole}"
    if piece.first == 1 and piece.last > 0:
        return f"the first {piece.last} {unit}s {whole}"
    if piece.last == -1 and piece.first < 0:
        return f"the last {-piece.first} {unit}s {whole}"
    if (piece.first, piece.last) in ((2, -1), (1, -2)):
        return f"all but the {'first' if piece.first == 2 else 'last'} {unit} {whole}"
    return f"{unit}s {piece.first} to {piece.last} {whole}"


def _nth(index: int, unit: str) -> str:
    return {1: f"the first {unit}", -1: f"the last {unit}"}.get(index, f"{unit} {index}")
