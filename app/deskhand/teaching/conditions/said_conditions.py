"""Turns a condition as it was said into one that a task can keep."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from functools import reduce

from msgspec.structs import replace

from deskhand.language.conditions.restrictions import rule_in
from deskhand.language.conditions.said_trees import SaidCondition, SaidGroup, SaidTest, SaidValue, tests_in
from deskhand.language.conditions.subjects import Subject
from deskhand.language.value_kinds import kind_of
from deskhand.task.condition_wording import ANY_TEXT_OF_ROW, NO_TEXT_OF_ROW
from deskhand.task.errors import BadInput
from deskhand.task.model.tasks import AllOf, AnyOf, Condition, Criterion, Slot
from deskhand.task.text import template
from deskhand.task.text.template import Hole

_ALL = ("", "all", "all rows", "every row", "always")
Blanks = Mapping[Subject, Criterion]  # a criterion about each subject, which lacks only its comparison


def conditions_of(said: SaidCondition | None, criterion: Callable[[SaidTest], Criterion]) -> tuple[Condition, ...]:
    """Return conditions that must all hold."""

    def converted(one: SaidCondition) -> Condition:
        if isinstance(one, SaidTest):
            return criterion(one)
        return (AnyOf if one.is_any else AllOf)(tuple(map(converted, one.parts)))

    if isinstance(said, SaidGroup) and not said.is_any:
        return tuple(map(converted, said.parts))
    return (converted(said),) if said else ()


def criterion_of(
    test: SaidTest, subject: Subject | None, blanks: Blanks, hole: Callable[[SaidValue], str]
) -> Criterion:
    """`hole` gives the template for a value."""
    blank = blanks[subject] if subject else Criterion("is")
    values = tuple(value.around.format(hole(value)) for value in test.values)
    other = blanks[test.against] if test.against else Criterion("is")
    values += (str(Hole(other.reading)),) if other.reading else ()
    example = blank.example or (test.values[0].text if test.negated and test.values else "")
    return replace(
        blank, comparison=test.comparison, values=values, negated=test.negated, example=example, against=other.column
    )


def as_said(value: SaidValue) -> str:
    return template.escape(value.text)


def written_conditions(text: str, blanks: Blanks, slots: Sequence[Slot], any_column: bool) -> tuple[Condition, ...]:
    """Read conditions that the user wrote, such as "Status is Pending and Amount is under 500"."""
    text, names = " ".join(text.split()), [subject.name for subject in blanks]
    if text.casefold() in _ALL:
        return ()
    blanks = {**blanks, **{Subject(ANY_TEXT_OF_ROW): Criterion("is")}} if any_column else blanks
    stand_ins = _stand_ins(text, slots)
    spelt = reduce(lambda rest, number: rest.replace(stand_ins[number], number), stand_ins, text)
    found = rule_in(spelt.replace(NO_TEXT_OF_ROW, f"not {ANY_TEXT_OF_ROW}"), list(blanks))
    tests = tests_in(found.said)
    has_lost_a_slot = set(stand_ins) - {value.text for test in tests for value in test.values}
    if found.unplaced or has_lost_a_slot or not tests or any(len(test.subjects) != 1 for test in tests):
        example, unclear = f"{next(iter(names), 'Status')} is not Closed", text if stand_ins else found.unplaced or text
        raise BadInput(
            f'I do not understand "{unclear[:100]}". Write it like "{example}", and begin with one of:'
            f' {", ".join(names)}. With both "and" and "or", use brackets.'
        )
    for test in tests:
        if test.comparison in (("changed",) if any_column else ("lowest", "highest")):
            raise BadInput(
                f'I cannot test "{test.comparison}" here. It goes with {"a reading" if any_column else "rows"}.'
            )

    def template_of(value: SaidValue) -> str:
        return stand_ins.get(value.text) or _template(value.text, slots)

    return conditions_of(found.said, lambda test: criterion_of(test, test.subjects[0], blanks, template_of))


def _stand_ins(text: str, slots: Sequence[Slot]) -> dict[str, str]:
    """The grammar compares only numbers and dates. So such a slot's hole is parsed as one that the text lacks."""
    forms = {"number": "987{}", "amount": "987{}", "date": "29{:02}-01-01"}
    holes = {str(Hole(slot.name)): forms.get(kind_of(slot.example)) for slot in slots if not slot.secret}
    numbers = (number for number in itertools.count(10) if f"987{number}" not in text and f"29{number}" not in text)
    return {form.format(next(numbers)): hole for hole, form in holes.items() if form and hole in text}


def _template(value: str, slots: Sequence[Slot]) -> str:
    """A slot may be written as {name}, or as the value that it had in the lesson."""
    if own := next((slot for slot in slots if not slot.secret and slot.example.casefold() == value.casefold()), None):
        return str(Hole(own.name))
    names = {slot.name for slot in slots if not slot.secret}
    pieces = template.parts(value)
    return "".join(str(p) if isinstance(p, Hole) and p.name in names else template.escape(str(p)) for p in pieces)
