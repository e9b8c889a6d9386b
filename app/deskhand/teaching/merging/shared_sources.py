"""Explains a typed text anew when a second lesson has shown it, as two examples rule out what fitted one by chance."""

import datetime

from msgspec.structs import replace

from deskhand.task import tree
from deskhand.task.model.steps import Read, Typing
from deskhand.task.model.tasks import Task
from deskhand.task.model.value_types import Derived, Fixed, Named
from deskhand.task.text import dates, template
from deskhand.task.text.template import Hole
from deskhand.teaching.locators.retargeting import lesson_values
from deskhand.values.search.explaining import TypedExample, explained, has_loose_digits
from deskhand.values.search.sources import Source


def with_shared_source(old: Typing, new: Typing, task: Task, lesson: Task) -> Typing | None:
    """Return the old step with a source that gives both texts, or None. The lesson's values have the task's names."""
    if not (old.derived or new.derived or old.doubt or new.doubt):
        return None
    ours, theirs = _known_before(old, task), _known_before(new, lesson)
    first, second = (_typed(step, own, set(ours) & set(theirs)) for step, own in ((old, ours), (new, theirs)))
    if first.text == second.text:  # the same number twice is meant to stay
        return replace(old, doubt="")
    value, rivals = explained(first, second)
    if isinstance(value, Fixed) or has_loose_digits(value, first.text):
        return None
    name = next(
        (one.name for one in old.derived), tree.free_name("text", {*tree.names_in(task), *tree.names_in(lesson)})
    )
    derived = Derived(name, value, rivals, first.text, first.today.isoformat())
    return replace(old, text=str(Hole(name)), derived=(derived,), doubt="") if len(old.derived) < 2 else None


def _known_before(step: Typing, task: Task) -> dict[str, str]:
    steps = list(tree.steps_in(task.steps))
    later = steps[next(n for n, one in enumerate(steps) if one.id == step.id) :]
    unknown = {one.name for one in later if isinstance(one, Read)} | set(tree.derived_in(tuple(later)))
    return {name: value for name, value in lesson_values(task).items() if name not in unknown}


def _typed(step: Typing, values: dict[str, str], shared: set[str]) -> TypedExample:
    day = next((datetime.date.fromisoformat(one.day) for one in step.derived if one.day), dates.today())
    text = template.fill(step.text, values | {one.name: one.example for one in step.derived})
    return TypedExample(text, [Source(Named(name), values[name], "said", name) for name in sorted(shared)], today=day)
