"""Finds the values that the "if" of a sentence is about, where the user only looked at them."""

from collections.abc import Sequence

from deskhand.language.conditions.said_trees import tests_in
from deskhand.language.conditions.subjects import Subject
from deskhand.task.model.steps import Read, Step
from deskhand.task.wording import words_of_steps
from deskhand.teaching.conditions.reading_conditions import said_about
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.sources.lesson_sources import LessonSources


def read_for_the_clause(steps: Sequence[Step], sentence: Sentence, sources: LessonSources) -> None:
    if not steps or sentence.quantifier or not (clause := sentence.clause):
        return
    values, labels, words = sentence.values, words_of_steps(steps), sentence[clause.span]
    read = [Subject(step.name.replace("_", " "), (values[step.name],)) for step in steps if isinstance(step, Read)]
    if read and said_about(sentence, read, labels):
        return
    shown = {Subject(one.label, (one.text,)): one for one in sources.seen(steps[-1].id, bool)}
    named = [one for one in shown if any(one.is_called(word) or one.shows(word, "is") for word in words.split())]
    tests = tests_in(said_about(sentence, [*read, *named], labels))
    for subject in dict.fromkeys(one for test in tests for one in (*test.subjects, test.against)):
        if subject in shown:
            sources.read(shown[subject])
