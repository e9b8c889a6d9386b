"""Describes another element of a taught screen, for a step that the user points elsewhere in the review."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from deskhand.screen.screen import Screen
from deskhand.task import tree
from deskhand.task.display.geometry import Point
from deskhand.task.errors import BadInput
from deskhand.task.model.papers import LineColumn, PaperField
from deskhand.task.model.steps import Pointed, Read
from deskhand.task.model.tasks import Task
from deskhand.task.model.value_types import Derived
from deskhand.task.text import template
from deskhand.teaching.locators.describer import Describer
from deskhand.teaching.locators.sound_locators import Context, first_sound
from deskhand.teaching.locators.value_locators import ValueDescriber, value_at
from deskhand.teaching.slots.sentence import Sentence

T = TypeVar("T")


def lesson_values(task: Task) -> dict[str, str]:
    """Return what each slot and each reading was in the lesson, without the secrets."""
    reads = {read.name: read.target.shown for read in tree.records_in(task, Read) if read.hole is None}
    derived = {one.name: one.example for one in tree.records_in(task.steps, Derived)}
    filed = {one.name: one.example for one in reversed(list(tree.records_in(task, PaperField)))}
    filed |= {one.name: one.example for one in tree.records_in(task, LineColumn)}
    slots = {slot.name: slot.example for slot in task.slots if not slot.secret and slot.example}
    return slots | filed | reads | derived


def sentence_as_taught(task: Task, before: int) -> Sentence:
    """Return the lesson's sentence, with what the steps before the one with this id had read."""
    values = lesson_values(task)
    sentence = Sentence(template.fill(task.sentence, values))
    for step in tree.steps_in(task.steps):
        if step.id == before:
            break
        if isinstance(step, Read) and step.name in values:
            sentence.add_reading(step.name, values[step.name])
    return sentence


def in_terms_of(task: Task, described: T, sentence: Sentence) -> T:
    """Give the sentence's values the names that they have in the task. Words that are no slot there stay fixed."""
    names = {value: name for name, value in lesson_values(task).items()}
    own = sentence.values

    def converted(text: str) -> str:
        return "".join(_piece(part, own, names) for part in template.parts(text))

    return tree.with_templates(described, converted)


def _piece(part: str | template.Hole, own: Mapping[str, str], names: Mapping[str, str]) -> str:
    if isinstance(part, str) or part.name not in own:
        return template.escape(part) if isinstance(part, str) else str(part)
    name = names.get(own[part.name])
    return str(part._replace(name=name)) if name else template.escape(part.filled(own))


def aimed_at(gesture: Pointed, screen: Screen, point: Point, sentence: Sentence, types_next: bool) -> Pointed:
    context = Context(sentence, types_next=types_next)
    if isinstance(gesture, Read):
        if not (found := value_at(screen, point)):
            raise BadInput("I see nothing to read there. Click on the words or the number that you mean.")
        reader = ValueDescriber(*found, point, context)
        target, is_sound = first_sound(reader.locators(), reader.screen, context)
        gesture = replace(gesture, hole=reader.hole(target))
    else:
        describer = Describer(screen, point, context)
        target, is_sound = first_sound(describer.locators(), describer.screen, context)
    if not is_sound or target.kind in ("area", "spot"):
        raise BadInput("I cannot tell that place from others. Click on a button, a field or some words.")
    if types_next and target.kind not in ("field", "cell"):
        raise BadInput("That is not something to type into. Click on a field.")
    return replace(gesture, target=target)
