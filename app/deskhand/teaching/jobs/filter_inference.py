"""Reads a loop's filter from the sentence, and checks it against the rows that the user took and left."""

import itertools
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from deskhand.language.conditions.restrictions import Lesson, Restriction, filter_in
from deskhand.language.conditions.said_trees import SaidTest, SaidValue, tests_in
from deskhand.language.conditions.subjects import Subject
from deskhand.language.spans import Span
from deskhand.screen.lists.type_face import TYPE_FACE
from deskhand.task.condition_wording import WORDED, describe_conditions, name_of_column
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Column
from deskhand.task.model.tasks import Condition, Criterion
from deskhand.task.text.template import escape
from deskhand.teaching.conditions.said_conditions import as_said, conditions_of, criterion_of
from deskhand.teaching.slots.sentence import Sentence
from deskhand.values import row_filters
from deskhand.values.row_filters import ListedRow

MOST_CHOICES = 200  # of a column for each test
Choice = dict[SaidTest, Subject | None]


@dataclass
class Evidence:
    """The rows of a lesson."""

    taken: Sequence[ListedRow]
    left: Sequence[ListedRow]  # those that the user passed over on the way to a later one
    all_rows: Sequence[ListedRow]
    columns: list[Column]
    surroundings: str  # words that show around the list, or that earlier steps chose
    labels: str = ""  # words that the loop's steps press or type


@dataclass
class Filter:
    conditions: list[Condition] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    doubt: str = ""


class FilterReader:
    def __init__(self, sentence: Sentence, evidence: Evidence) -> None:
        self._sentence, self._rows = sentence, evidence
        self._blanks = {
            Subject(column.label, tuple(row.text(column) for row in evidence.all_rows)): Criterion("is", column=column)
            for column in evidence.columns
        }

    def restriction(self, used: Collection[Span]) -> Restriction:
        """`used` are the spans that are no part of the filter, such as those that the steps type or choose."""
        lesson = Lesson(list(self._blanks), used, self._rows.labels, self._rows.surroundings)
        return filter_in(self._sentence.text, self._sentence.quantifier, lesson)

    def read(self, found: Restriction) -> Filter:
        if any(test.comparison == "changed" for test in tests_in(found.said)):
            return Filter(doubt="A list does not show which of its rows have changed.")
        choices = self._best_choices(found)
        own = Filter()
        if not choices:
            meant = describe_conditions(self._conditions(found, next(iter(self._choices(found)))), {})
            own.doubt = f"The rows that you took are not all such that {meant}."
            return own
        own.conditions += conditions_of(found.said, lambda test: self._claimed(test, choices[0][test]))
        own.doubt = self._doubt_between(choices)
        passed_over = list(itertools.compress(self._rows.left, self._passes(own.conditions, self._rows.left)))
        if words := found.unplaced or found.noun * bool(passed_over):
            self._guess(own, words, passed_over)
        elif passed_over:
            own.remarks.append(f'You passed over the row of "{passed_over[0].words[0]}", but a run will take it too.')
        return own

    def _choices(self, found: Restriction) -> list[Choice]:
        tests = tests_in(found.said)
        ways = itertools.product(*(test.subjects or [None] for test in tests))
        return [dict(zip(tests, way, strict=True)) for way in itertools.islice(ways, MOST_CHOICES)]

    def _conditions(self, found: Restriction, choice: Choice) -> tuple[Condition, ...]:
        return conditions_of(found.said, lambda test: criterion_of(test, choice[test], self._blanks, as_said))

    def _best_choices(self, found: Restriction) -> list[Choice]:
        """Return the choices of columns with which all taken rows pass, and the fewest that were passed over."""
        scored = []
        for choice in self._choices(found):
            conditions = self._conditions(found, choice)
            if all(self._passes(conditions, self._rows.taken)):
                scored.append((sum(self._passes(conditions, self._rows.left)), choice))
        fewest = min((count for count, _ in scored), default=math.inf)
        return [choice for count, choice in scored if count == fewest]

    def _passes(self, conditions: Sequence[Condition], rows: Sequence[ListedRow]) -> list[bool]:
        """Test the rows among all the lesson's rows, which show how numbers are written and which is the highest."""
        values, every = self._sentence.values, list(self._rows.all_rows)
        known = [row.words for row in every]
        every += [row for row in rows if row.words not in known]
        try:
            passes = row_filters.passing(
                conditions, [row_filters.tested_in(conditions, row, values) for row in every], values
            )
        except Stuck:
            return [False] * len(rows)
        return [passes[[one.words for one in every].index(row.words)] for row in rows]

    def _claimed(self, test: SaidTest, subject: Subject | None) -> Criterion:
        def hole(value: SaidValue) -> str:
            fallback = (
                "status"
                if test.comparison in WORDED and value.text.islower()
                else "limit" * (test.comparison not in WORDED)
            )
            return (
                str(self._sentence.claim(value.span, subject.name if subject else "", fallback))
                if value.span
                else as_said(value)
            )

        return criterion_of(test, subject, self._blanks, hole)

    def _doubt_between(self, choices: list[Choice]) -> str:
        for test in choices[0]:
            columns = [self._blanks[one].column for one in dict.fromkeys(choice[test] for choice in choices) if one]
            # A part of a phrase is that phrase's column once more.
            names = [name_of_column(column) for column in columns if column and " part" not in column.group]
            if len(names) > 1 and (test.comparison not in WORDED or all(column and column.label for column in columns)):
                said = " and ".join(value.whole for value in test.values) or test.comparison
                return f'"{said}" fits {" or ".join(names)}, and I cannot tell which you mean.'
        return ""

    def _guess(self, own: Filter, words: str, passed_over: list[ListedRow]) -> None:
        """Find what the taken rows share, for words that the list does not show."""
        by_type = self._from_the_type(passed_over)
        if by_type and words == "unread":  # that is what bold type means in a list
            own.conditions.append(by_type)
        elif guess := self._from_rows(passed_over) or by_type:
            own.conditions.append(guess)
            own.doubt = f'I took "{words}" to mean that {describe_conditions([guess], {})}, but I am not sure.'
        else:
            own.doubt = f'I cannot tell from the list which rows "{words}" means.'

    def _from_rows(self, passed_over: list[ListedRow]) -> Criterion | None:
        """Return the one text that all the taken rows have, and none of the others."""
        if not passed_over or len(taken := self._rows.taken) < 2:
            return None
        shared = (Criterion("is", (escape(text),), column=c) for c in self._rows.columns if (text := taken[0].text(c)))
        telling = [
            one for one in shared if all(self._passes([one], taken)) and not any(self._passes([one], passed_over))
        ]
        return telling[0] if len(telling) == 1 else None

    def _from_the_type(self, passed_over: list[ListedRow]) -> Criterion | None:
        """Return a test for bold type, if the taken rows were bold, and the list has plain ones too."""
        taken, left, listed = (
            {row.text(TYPE_FACE) for row in rows} for rows in (self._rows.taken, passed_over, self._rows.all_rows)
        )
        is_telling = taken == {"bold"} and left <= {"plain"} and "plain" in listed
        return Criterion("is", ("bold",), column=TYPE_FACE) if is_telling else None
