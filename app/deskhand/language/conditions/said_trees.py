"""The tree of a condition as it was said, before the lesson has shown which subject each test is about."""

from typing import NamedTuple

from deskhand.language.conditions.subjects import Subject
from deskhand.language.spans import Span
from deskhand.task.model.tasks import Comparison


class SaidValue(NamedTuple):
    text: str
    span: Span | None = None  # None for a value that the sentence has in other words, which then cannot be a slot
    around: str = "{}"  # what makes the whole value of it, such as "{} days ago"

    @property
    def whole(self) -> str:
        return self.around.format(self.text)


class SaidTest(NamedTuple):
    subjects: tuple[Subject, ...]  # those that it may be about; with none, any text of a row will do
    comparison: Comparison
    values: tuple[SaidValue, ...] = ()
    negated: bool = False
    against: Subject | None = None


class SaidGroup(NamedTuple):
    is_any: bool
    parts: "tuple[SaidCondition, ...]"


SaidCondition = SaidTest | SaidGroup


class Misread(Exception):
    """A parse makes no sense for these subjects."""


class TwoReadings(Exception):
    """The words can be grouped in two ways, as "A and B or C" can."""


def grouped(is_any: bool, parts: list[SaidCondition]) -> SaidCondition:
    flat = [
        one
        for part in parts
        for one in (part.parts if isinstance(part, SaidGroup) and part.is_any == is_any else [part])
    ]
    return flat[0] if len(flat) == 1 else SaidGroup(is_any, tuple(flat))


def opposite(said: SaidCondition) -> SaidCondition:
    if isinstance(said, SaidTest):
        return said._replace(negated=not said.negated)
    return SaidGroup(not said.is_any, tuple(map(opposite, said.parts)))


def tests_in(said: SaidCondition | None) -> list[SaidTest]:
    if isinstance(said, SaidGroup):
        return [test for part in said.parts for test in tests_in(part)]
    return [said] if said else []
