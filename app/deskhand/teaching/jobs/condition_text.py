"""Reads conditions that the user wrote, such as "Status is Pending and Amount is under 500"."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import cast

from msgspec.structs import replace

from deskhand.task.errors import BadInput
from deskhand.task.model.tasks import Comparison, Condition, Slot
from deskhand.task.text import comparing, template
from deskhand.task.text.template import Hole

_ALL = ("", "all", "all rows", "every row", "always")
_ANY_COLUMN = ("one of its texts", "none of its texts", "the row", "it")
_SAME = {
    "below": "under", "less than": "under", "above": "over", "more than": "over", "contain": "contains",
    "start with": "starts with", "end with": "ends with", "": "is",
}  # fmt: skip
_TEST = re.compile(
    r"(?:(?:is|are|does|has) ?)?(?P<not>n['’]t |not )?"
    r"(?:(?P<comparison>contains?|starts? with|ends? with|under|below|less than|at most|over|above|more than|at least"
    r"|between|before|after|changed)\b ?)?(?P<value>.*)",
    re.IGNORECASE,
)
_AND = re.compile(r' and (?=(?:[^"]*"[^"]*")*[^"]*$)')


def conditions_in(
    text: str, subjects: Mapping[str, Condition], slots: Sequence[Slot], any_column: bool
) -> tuple[Condition, ...]:
    """`subjects` has a condition for each thing that can be tested, by its name."""
    text = " ".join(text.replace("“", '"').replace("”", '"').split())
    if text.casefold() in _ALL:
        return ()
    parts: list[str] = []
    for part in _AND.split(text):
        if parts and re.search(r"\bbetween (?!.* and )", parts[-1], re.IGNORECASE):
            parts[-1] += f" and {part}"
        else:
            parts.append(part)
    known = dict(subjects) | (dict.fromkeys(_ANY_COLUMN, Condition("is")) if any_column else {})
    return tuple(_condition(part, known, slots, subjects) for part in parts)


def _condition(text: str, known: Mapping[str, Condition], slots: Sequence[Slot], names: Collection[str]) -> Condition:
    subject = max((name for name in known if text.casefold().startswith(f"{name.casefold()} ")), key=len, default="")
    test = _TEST.fullmatch(text[len(subject) + 1 :])
    said = (test["comparison"] or "").lower() if test else ""
    if not subject or not test or bool(test["value"]) == (said == "changed") or test.start("value") == 0:
        example = f"{next(iter(names), 'Status')} is not Closed"
        raise BadInput(
            f'I do not understand "{text[:100]}". Write it like "{example}", and begin with one of: {", ".join(names)}.'
        )
    comparison = cast(Comparison, _SAME.get(said, said))
    values = [] if said == "changed" else test["value"].split(" and ") if said == "between" else [test["value"]]
    if (said == "changed" and not known[subject].reading) or (said == "between" and len(values) != 2):
        raise BadInput(f'I cannot test "{text[:100]}". "between" needs two values, and "changed" a value that is read.')
    templates = tuple(_template(value.strip().strip('"'), slots) for value in values)
    filled = [template.fill(one, {slot.name: slot.example for slot in slots}) for one in templates]
    is_ordered = comparison not in ("is", "contains", "starts with", "ends with")
    if is_ordered and (odd := next((v for v in filled if not (comparing.is_number(v) or comparing.is_date(v))), "")):
        raise BadInput(f'"{odd}" is neither a number nor a date, so nothing can be {comparison} it.')
    negated = bool(test["not"]) != subject.startswith("none of")
    example = known[subject].example or filled[0] * negated
    return replace(known[subject], comparison=comparison, values=templates, negated=negated, example=example)


def _template(value: str, slots: Sequence[Slot]) -> str:
    """A slot may be written as {name}, or as the value that it had in the lesson."""
    if own := next((slot for slot in slots if not slot.secret and slot.example.casefold() == value.casefold()), None):
        return str(Hole(own.name))
    names = {slot.name for slot in slots if not slot.secret}
    pieces = template.parts(value)
    return "".join(str(p) if isinstance(p, Hole) and p.name in names else template.escape(str(p)) for p in pieces)
