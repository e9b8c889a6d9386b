"""Takes a lesson's remarks out of the task's sentence again, once their conditions are a part of the task."""

from msgspec.structs import replace

from deskhand.task.model.tasks import Task
from deskhand.task.text import template
from deskhand.teaching.slots.sentence import REMARK_MARK, Sentence


def without_remarks(task: Task, sentence: Sentence, unheeded: str) -> Task:
    """The user asks in the words of the sentence alone, so a value of a remark stays as it was said."""
    own, _, remark = task.sentence.partition(REMARK_MARK) if sentence.has_a_remark else (task.sentence, "", "")
    only_there = set(template.slots_in(remark)) - set(template.slots_in(own))
    slots = tuple(replace(slot, default=slot.example) if slot.name in only_there else slot for slot in task.slots)
    doubt = unheeded and f'You said "{unheeded}", but none of the steps takes care of that.'
    return replace(task, sentence=own, slots=slots, doubt=task.doubt or doubt)
