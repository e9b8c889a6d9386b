"""Finds the fixed words of a task that the user could turn into slots."""

from deskhand.language.spans import word_runs
from deskhand.task import tree
from deskhand.task.model.locators import with_keys
from deskhand.task.model.step_parts import targets_of
from deskhand.task.model.steps import Typing
from deskhand.task.model.tasks import Task
from deskhand.task.text import template

LONGEST_SLOT = 100


def loose_words(task: Task) -> list[str]:
    """Returns the fixed texts that could become slots: typed text, and words of the sentence that a step looks for."""
    steps = list(tree.gestures_in(task.steps))
    typed = [step.text for step in steps if isinstance(step, Typing) and not step.secret]
    sought = {one.text.casefold() for step in steps for target in targets_of(step) for one in with_keys(target)}
    said = [part for part in template.parts(task.sentence) if isinstance(part, str)]
    runs = [part[span.start : span.end] for part in said for span in word_runs(part[:300])]
    found = [run for run in runs if template.escape(run).casefold() in sought]
    found += [template.fill(text, {}) for text in typed if not template.slots_in(text) and text.strip()]
    return [words for words in dict.fromkeys(found) if len(words) <= LONGEST_SLOT and words.isprintable()]
