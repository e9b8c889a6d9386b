"""Says whether a cell holds what was typed into it. A spreadsheet program changes much that it is given."""

import math
import re

from deskhand.screen.contents.echo import is_formatted
from deskhand.task.text.notation import is_number, numbers_meant

EXACT_DIGITS = 15  # a spreadsheet program rounds a number that has more


def holds(shown: str, number: float | None, typed: str) -> bool:
    """`number` is the value behind the shown text, if that is known. A number does not hold a code such as 007."""
    if shown.strip().casefold() == typed.strip().casefold():
        return True
    if re.fullmatch(rf"\+.*|0\d.*|\d{{{EXACT_DIGITS + 1},}}", typed) or looks_like_a_formula(typed):
        return False
    if number is not None and is_number(typed):
        scale = 100 if typed.endswith("%") else 1
        return any(math.isclose(number * scale, meant) for meant in numbers_meant(typed, ()))
    return is_formatted(shown.translate(str.maketrans("‘’“”–", "''\"\"-")), typed)


def looks_like_a_formula(text: str) -> bool:
    return bool(re.match(r"\s*[=@]|\s*[-+](?![\d.,]+%?$)", text))
