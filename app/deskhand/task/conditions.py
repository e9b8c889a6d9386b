"""Decides whether a text meets a condition, and says a condition in plain words."""

import re
import unicodedata
from collections.abc import Sequence

from deskhand.task.model.locators import Column
from deskhand.task.model.tasks import Condition
from deskhand.task.text import comparing
from deskhand.task.text.template import Values, fill

WORDED = ("is", "contains", "starts with", "ends with")
_NEGATED = {
    "is": "is not",
    "contains": "does not contain",
    "starts with": "does not start with",
    "ends with": "does not end with",
}


def _plain(text: str) -> str:
    """Drop the case, and the ornaments around a text, such as the dot in "● Paid"."""
    return re.sub(r"^[^\w@#.-]+|[^\w%+]+$", "", " ".join(unicodedata.normalize("NFKC", text).casefold().split()))


def choices_of(wanted: str) -> list[str]:
    """Return the value itself and, if it is a choice such as "new or open", each of its alternatives."""
    return list(dict.fromkeys([wanted, *(re.split(r",? or |, ", wanted) if " or " in wanted else ())]))


def _has_words(shown: str, comparison: str, wanted: str) -> bool:
    shown, wanted = _plain(shown), _plain(wanted)
    if comparison == "is" or not wanted:
        return shown == wanted
    if comparison != "contains":
        return shown.startswith(wanted) if comparison == "starts with" else shown.endswith(wanted)
    # Only whole words count, so "paid" is not in "unpaid" or in "not paid".
    start, end = (r"(?<!\w)(?<!not )(?<!non-)" * wanted[0].isalnum(), r"(?!\w)" * wanted[-1].isalnum())
    return bool(re.search(start + re.escape(wanted) + end, shown))


def fits(condition: Condition, shown: str, values: Values, peers: Sequence[str] = ()) -> bool:
    """Test one text, without heeding `negated`. `peers` are other texts in the same format."""
    wanted, comparison = [fill(text, values) for text in condition.values], condition.comparison
    if comparison in WORDED:
        if any(_has_words(shown, comparison, choice) for choice in choices_of(wanted[0])):
            return True
        is_quantity = comparing.is_date(wanted[0]) or (comparing.is_number(wanted[0]) and comparing.is_number(shown))
        if comparison != "is" or not is_quantity:
            return False
    example = condition.column.example if condition.column else condition.example
    return comparing.compare(shown, comparison, wanted, [*peers, example])


def describe_condition(condition: Condition, values: Values) -> str:
    wanted, comparison, negated = (
        [fill(text, values) for text in condition.values],
        condition.comparison,
        condition.negated,
    )
    if comparison == "shows":
        return f'"{wanted[0]}" is {"not " * negated}there'
    column = condition.column
    subject = condition.reading.replace("_", " ") or (name_of_column(column) if column else "one of its texts")
    if comparison == "changed":
        return f"{subject} has {'not ' * negated}changed"
    if comparison in WORDED:
        if negated and not (column or condition.reading):
            return f'none of its texts {comparison} "{wanted[0]}"'
        return f'{subject} {_NEGATED[comparison] if negated else comparison} "{wanted[0]}"'
    return f"{subject} is {'not ' * negated}{comparison} {' and '.join(wanted)}"


def describe_conditions(conditions: Sequence[Condition], values: Values) -> str:
    return " and ".join(describe_condition(condition, values) for condition in conditions)


def name_of_column(column: Column) -> str:
    return column.label or f'the text like "{column.example}"'
