"""Turns a condition as it was said into one that a task can keep."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from deskhand.language.conditions.restrictions import rule_in
from deskhand.language.conditions.said_trees import SaidCondition, SaidGroup, SaidTest, SaidValue, tests_in
from deskhand.language.conditions.subjects import Subject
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
    found = rule_in(text.replace(NO_TEXT_OF_ROW, f"not {ANY_TEXT_OF_ROW}"), list(blanks))
    tests = tests_in(found.said)
    if found.unplaced or not tests or any(len(test.subjects) != 1 for test in tests):
        example = f"{next(iter(names), 'Status')} is not Closed"
        raise BadInput(
            f'I do not understand "{(found.unplaced or text)[:100]}". Write it like "{example}", and begin with one of:'
            f' {", ".join(names)}. With both "and" and "or", use brackets.'
        )
    for test in tests:
        if test.comparison in (("changed",) if any_column else ("lowest", "highest")):
            raise BadInput(
                f'I cannot test "{test.comparison}" here. It goes with {"a reading" if any_column else "rows"}.'
            )
    return conditions_of(
        found.said, lambda test: criterion_of(test, test.subjects[0], blanks, lambda v: _template(v.text, slots))
    )


def _template(value: str, slots: Sequence[Slot]) -> str:
    """A slot may be written as {name}, or as the value that it had in the lesson."""
    if own := next((slot for slot in slots if not slot.secret and slot.example.casefold() == value.casefold()), None):
        return str(Hole(own.name))
    names = {slot.name for slot in slots if not slot.secret}
    pieces = template.parts(value)
    return "".join(str(p) if isinstance(p, Hole) and p.name in names else template.escape(str(p)) for p in pieces)
