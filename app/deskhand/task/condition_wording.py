"""Says a condition in plain words, which `language` reads back as the same condition."""

from collections.abc import Sequence

from deskhand.task.model.locators import Column
from deskhand.task.model.tasks import AnyOf, Condition, Criterion
from deskhand.task.text.template import Values, fill

WORDED = ("is", "contains", "starts with", "ends with")
ANY_TEXT_OF_ROW, NO_TEXT_OF_ROW = "one of its texts", "none of its texts"
_NEGATED = {
    "is": "is not",
    "contains": "does not contain",
    "starts with": "does not start with",
    "ends with": "does not end with",
}


def describe_conditions(conditions: Sequence[Condition], values: Values, link: str = "and") -> str:
    def described(one: Condition) -> str:
        words = describe_condition(one, values)
        return words if isinstance(one, Criterion) or len(conditions) == 1 else f"({words})"

    return f" {link} ".join(map(described, conditions))


def describe_condition(condition: Condition, values: Values) -> str:
    if not isinstance(condition, Criterion):
        return describe_conditions(condition.parts, values, "or" if isinstance(condition, AnyOf) else "and")
    comparison, negated, column = condition.comparison, condition.negated, condition.column
    wanted = [fill(text, values) for text in condition.values]
    denial = "not " * negated
    if comparison == "shows":
        return f'"{wanted[0]}" is {denial}there'
    subject = condition.reading.replace("_", " ") or (name_of_column(column) if column else ANY_TEXT_OF_ROW)
    if comparison == "changed":
        return f"{subject} has {denial}changed"
    if condition.against:
        relation = "equal to" if comparison == "is" else comparison
        return f"{subject} is {denial}{relation} {name_of_column(condition.against)}"
    if comparison not in WORDED:
        return f"{subject} is {denial}{comparison} {' and '.join(wanted)}".strip()
    if negated and subject == ANY_TEXT_OF_ROW:
        return f'{NO_TEXT_OF_ROW} {comparison} "{wanted[0]}"'
    return f'{subject} {_NEGATED[comparison] if negated else comparison} "{wanted[0]}"'


def name_of_column(column: Column) -> str:
    return column.label or f'the text like "{column.example}"'
