"""Changes a task's values: their names, its sentence, and new slots."""

import contextlib

from msgspec.structs import replace

from deskhand.language.value_names import name_by_kind, name_from
from deskhand.service.editing.step_places import step_in
from deskhand.service.lessons.taught_screens import shown_gesture
from deskhand.service.library.text_limits import check_request
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.locators import with_keys
from deskhand.task.model.step_parts import output_of, value_in
from deskhand.task.model.steps import Pointed, Step, Typing
from deskhand.task.model.tasks import Slot, Task, Wording
from deskhand.task.text import dates, template
from deskhand.task.text.template import Hole
from deskhand.teaching.locators.retargeting import lesson_values
from deskhand.teaching.slots.scrubbing import with_slot
from deskhand.teaching.slots.sentence_dates import said_in

LONGEST_NAME = 40


def with_name(task: Task, old: str, words: str) -> Task:
    """Renames a slot or a reading."""
    name = "_".join(template.words_of(words))
    if old not in tree.names_in(task) or any(slot.secret and slot.name == old for slot in task.slots):
        raise BadInput(f'The task has no value "{old}" that can be renamed. A secret keeps its name.')
    if not 0 < len(name) <= LONGEST_NAME or name[0].isdigit():
        raise BadInput(f"A name needs 1 to {LONGEST_NAME} letters, and cannot begin with a digit.")
    if name != old and name in tree.names_in(task):
        raise BadInput(f'The task has a value "{words}" already. Choose another name.')
    return tree.with_values_renamed(task, {old: name})


def named_after_target(task: Task, before: Task, number: int) -> Task:
    """A value that was named after the label of a step's old target takes the name of the new one."""
    old, new = (_labels_of(step_in(one, number)) for one in (before, task))
    step = step_in(task, number)
    names = template.slots_in(step.text) if isinstance(step, Typing) else [output_of(step)]
    stale, fresh = [one for one in names if one in old and one not in new], [one for one in new if one not in old]
    with contextlib.suppress(BadInput):  # the name may be taken, or be too long
        return with_name(task, stale[0], fresh[0]) if stale and fresh else task
    return task


def _labels_of(step: Step) -> list[str]:
    if not isinstance(gesture := shown_gesture(step), Pointed):
        return []
    texts = (one.text or one.name for one in with_keys(gesture.target))
    return ["_".join(template.words_of(text)) for text in texts if text and not template.holes_in(text)]


def with_sentence(task: Task, said: str) -> Task:
    """A slot may be written as {name}, or as the value that it had in the lesson. The old sentence stays known."""
    check_request(said)
    slots = {slot.name: slot for slot in task.slots}
    pieces = template.parts(" ".join(said.split()))
    sentence = "".join(str(p) if isinstance(p, Hole) and p.name in slots else template.escape(str(p)) for p in pieces)
    for slot in sorted((one for one in task.slots if one.example), key=lambda one: -len(one.example)):
        if slot.name not in template.slots_in(sentence):
            sentence = with_slot(sentence, slot.example, Hole(slot.name))
    holes = template.slots_in(sentence)
    for slot in (slots[name] for name in template.slots_in(task.sentence) if name not in holes):
        if slot.default is None and not slot.secret:
            raise BadInput(f'The sentence needs "{slot.example}" in it, so that I know where that value goes.')
    if not template.words_of(template.wording_of(sentence)):
        raise BadInput("The sentence needs some words beside its values.")
    earlier = (one for one in tree.wordings_of(task) if one.sentence != sentence)
    return task if sentence == task.sentence else replace(task, sentence=sentence, wordings=tuple(earlier))


def lesson_text(task: Task, step: Step) -> str:
    return template.fill(value_in(step), lesson_values(task))


def name_for(task: Task, step: Step) -> str:
    """Returns a free name for the step's value."""
    label = step.into.name if isinstance(step, Typing) and step.into and not template.holes_in(step.into.name) else ""
    return tree.free_name(name_from(label) or name_by_kind(lesson_text(task, step)), tree.names_in(task))


def with_slot_for(task: Task, step: Step, is_today: bool = False) -> tuple[Task, str]:
    """Returns the task with a new slot, and the template that the step is to type."""
    text, name = lesson_text(task, step), name_for(task, step)
    # A number that nothing explained is not to be typed again unasked.
    hole, slot = Hole(name), Slot(name, text, default=None if step.doubt else text)
    if is_today:
        spellings = (
            f"{one.order}:{form}"
            for one in said_in(text, dates.today())
            for form in dates.forms_of(one.period).get(text, ())
        )
        if not (spelling := next(spellings, "")):
            raise BadInput(
                f'"{text[:50]}" does not look like a date. First correct it to one, as the application writes dates.'
            )
        hole, slot = Hole(name, spelling), replace(slot, default="today")
    sentence = with_slot(task.sentence, text, Hole(name))
    return replace(task, sentence=sentence, slots=(*task.slots, slot)), str(hole)


def standing_for(task: Task, step: Step, words: str) -> tuple[Task, str]:
    """Makes a slot of words in the sentence, for a step that typed something else in their place."""
    task, hole = with_slot_for(task, step)
    slot = replace(task.slots[-1], default=None)
    if (sentence := with_slot(task.sentence, words, hole)) == task.sentence:
        raise BadInput(f'The sentence does not have "{words[:50]}".')
    wordings = tuple(Wording(with_slot(one.sentence, words, hole), one.switches) for one in task.wordings)
    return replace(task, sentence=sentence, slots=(*task.slots[:-1], slot), wordings=wordings), hole
