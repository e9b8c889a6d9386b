"""Reads the "if" of a sentence as a condition on the values that the lesson read or showed."""

from collections.abc import Sequence

from deskhand.language.conditions.restrictions import Lesson, condition_in
from deskhand.language.conditions.said_trees import SaidCondition, SaidTest, SaidValue, tests_in
from deskhand.language.conditions.subjects import Subject
from deskhand.task.condition_wording import WORDED
from deskhand.task.model.tasks import Condition, Criterion
from deskhand.teaching.conditions.said_conditions import as_said, conditions_of, criterion_of
from deskhand.teaching.slots.sentence import Sentence


def said_about(sentence: Sentence, subjects: Sequence[Subject], labels: str) -> SaidCondition | None:
    """Return None unless each word of the clause is placed, and each test is about just one subject."""
    found = condition_in(sentence.text, Lesson(subjects, sentence.spans_of(), labels))
    tests = tests_in(found.said)
    is_clear = all(len(one.subjects) == 1 and one.comparison not in ("lowest", "highest") for one in tests)
    return found.said if is_clear and not found.unplaced else None


def reading_conditions(sentence: Sentence, readings: Sequence[str], labels: str = "") -> tuple[Condition, ...]:
    """`readings` are names among the sentence's values. `labels` are the words that the steps press."""
    values = sentence.values
    blanks = {
        Subject(name.replace("_", " "), (values[name],)): Criterion("is", reading=name, example=values[name])
        for name in readings
    }

    def claimed(test: SaidTest) -> Criterion:
        def hole(value: SaidValue) -> str:
            name = "expected" if test.comparison in WORDED else "limit"
            return str(sentence.claim(value.span, name, "")) if value.span else as_said(value)

        return criterion_of(test, test.subjects[0], blanks, hole)

    return conditions_of(said_about(sentence, list(blanks), labels), claimed)
