"""Finds the choices of a model that a task would only repeat. Such a task gives a wrong answer on another day."""

import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from deskhand.agent.aiming import is_a_record
from deskhand.agent.reply import TaskAccount, pairs_in
from deskhand.language.conditions.sentence_shapes import extreme_in
from deskhand.language.spans import occurrences
from deskhand.language.tokens import stems_of
from deskhand.screen.lists.shown_lists import build_of_row
from deskhand.task import tree
from deskhand.task.model.locators import with_keys
from deskhand.task.model.step_parts import targets_of
from deskhand.task.model.tasks import Criterion, Each, Task
from deskhand.task.model.value_types import Best, Summary
from deskhand.task.text import notation, template
from deskhand.task.text.template import NUMBER, words_of
from deskhand.task.wording import words_of_steps
from deskhand.teaching.jobs.row_sightings import Scenes, Sighting, sightings_of
from deskhand.values import row_filters
from deskhand_resources import grammar_words

_EXTREMES = ("lowest", "highest")


def unexplained_choices(task: Task, scenes: Scenes, said: str, account: TaskAccount) -> list[str]:
    """`said` is all that the user said: the request, its facts, and the answers to the model's questions."""
    faults = [
        f'It always takes the row of "{text}", which the request does not name.'
        for text in dict.fromkeys(_fixed_rows(task, scenes))
        if not stems_of(text) <= stems_of(said) and not any(_is_alike(text, one) for one in account.fixed)
    ]
    if word := _extreme_without_a_rule(task):
        faults.append(f'The request asks for the "{word}", but the task compares nothing.')
    return faults


def rows_left_alone(task: Task, scenes: Scenes, values: Mapping[str, str]) -> list[str]:
    """The model has said that it is done, so a loop that takes any other row than it did has the wrong rule."""
    seen = _sightings(scenes)
    handled, faults = {one.title for one in seen}, []
    for each in (one for one in tree.records_in(task, Each) if one.rows):
        own = (one.shown for one in seen if each.rows and build_of_row(one.row.element) == each.rows.build)
        rows = next((shown.rows for shown in own), [])
        tested = [row_filters.tested_in(each.conditions, row, values) for row in rows]
        taken = itertools.compress(rows, row_filters.passing(each.conditions, tested, values))
        left = (row for row in taken if row.words and handled.isdisjoint(row.words))
        faults += [f'It would also take the row of "{row.words[0]}", which was left alone.' for row in left][:1]
    return faults


def listed_texts(scenes: Scenes) -> set[str]:
    return {word for seen in _sightings(scenes) for row in seen.shown.rows for word in row.words}


def _sightings(scenes: Scenes) -> list[Sighting]:
    """Return the innermost row of each gesture that was in one."""
    return [sighting for scene in scenes.values() for sighting in sightings_of(scene, ())[:1]]


def _fixed_rows(task: Task, scenes: Scenes) -> Iterator[str]:
    targets = (key for step in tree.gestures_in(task.steps) for one in targets_of(step) for key in with_keys(one))
    fixed = {template.fill(one.text, {}) for one in targets if not template.holes_in(one.text)} - {""}
    for seen in _sightings(scenes):
        others = {word for row in seen.shown.rows if row is not seen.row for word in row.words}
        if others and is_a_record(seen.shown, seen.row):
            yield from (word for word in seen.row.words if word in fixed and word not in others)


def _extreme_without_a_rule(task: Task) -> str:
    words = template.wording_of(task.sentence)
    token, figures = extreme_in(words), (grammar_words("figures")[one.upper()].search(words) for one in _EXTREMES)
    asked = token.text if token else next((found[0] for found in figures if found), "")
    rules = {one.comparison for one in tree.records_in(task, Criterion)}
    is_compared = any(tree.records_in(task, Best)) or not rules.isdisjoint(_EXTREMES)
    is_compared |= any(one.function in _EXTREMES for one in tree.records_in(task, Summary))
    # "Best price" may be the application's own label.
    return "" if is_compared or not asked or occurrences(asked, words_of_steps(tree.steps_in(task.steps))) else asked


def claimed_results(account: TaskAccount, answer: str, said: str) -> list[str]:
    """Without an account, the numbers in the model's answer stand for its results."""
    numbers = (number for number in re.findall(rf"(?<!\w){NUMBER}(?!\w)", answer) if not occurrences(number, said))
    return list(pairs_in(account.results).values()) or list(numbers)


def lacking_results(claimed: Iterable[str], given: Collection[str]) -> list[str]:
    return [
        f'The answer was "{text}", but the task gives {", ".join(list(given)[:8]) or "nothing"}.'
        for text in claimed
        if not any(_is_alike(text, one) for one in given)
    ]


def _is_alike(first: str, second: str) -> bool:
    if notation.is_number(first):
        numbers = {number for one in re.findall(NUMBER, second) for number in notation.numbers_meant(one)}
        return bool(notation.numbers_meant(first) & (numbers | notation.numbers_meant(second)))
    ours, theirs = set(words_of(first)), set(words_of(second))
    return bool(ours) and ours <= theirs and ("not" in ours) == ("not" in theirs)
