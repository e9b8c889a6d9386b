"""Fits steps that were shown in the middle of a run to the task that they are to be added to."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.step_parts import slots_of
from deskhand.task.model.steps import Step
from deskhand.task.model.tasks import Task, Wording
from deskhand.task.text import template
from deskhand.task.text.template import Hole
from deskhand.teaching.finishing.finish import generalised
from deskhand.teaching.jobs.row_sightings import Scenes, rounds_of
from deskhand.teaching.jobs.row_targets import NotInRow, steps_in_row
from deskhand.teaching.slots.scrubbing import with_slot
from deskhand.teaching.slots.sentence import Sentence


def fitted(
    task: Task, shown: Sequence[Step], scenes: Scenes, sentence: Sentence, values: Mapping[str, str], row: str
) -> tuple[Task, tuple[Step, ...], dict[str, str]]:
    """Return the task with any new slots, the steps in its terms, and its names for the sentence's values.

    `values` are those of the run, and `row` is the title of the row that it has come to, if any.
    """
    steps = _in_row(shown, scenes, sentence, row)
    sentence.keep_only({name for step in steps for name in slots_of(step)})
    steps = [generalised(step, sentence) for step in steps]
    known = {value: name for name, value in values.items()}
    names, taken = {}, tree.names_in(task)
    for name, value in sentence.values.items():
        is_new_output = name in tree.outputs_in(steps)
        names[name] = (not is_new_output and known.get(value)) or tree.free_name(name, taken)
        taken.add(names[name])
    added = [
        replace(slot, name=names[slot.name]) for slot in sentence.slots if names[slot.name] not in tree.names_in(task)
    ]
    said = template.renamed(sentence.template(), names)
    for slot in (slot for slot in task.slots if values.get(slot.name) and slot.name not in template.slots_in(said)):
        said = with_slot(said, values[slot.name], Hole(slot.name))
    added = [
        replace(slot, default=slot.example) if slot.name not in template.slots_in(said) and not slot.secret else slot
        for slot in added
    ]
    if said != task.sentence and set(template.slots_in(task.sentence)) <= set(template.slots_in(said)):
        task = replace(task, sentence=said, wordings=(*task.wordings, Wording(task.sentence)))
    task = replace(task, slots=(*task.slots, *added))
    return task, tree.with_new_ids(tree.renamed(tuple(steps), names), task), names


def _in_row(shown: Sequence[Step], scenes: Scenes, sentence: Sentence, row: str) -> list[Step]:
    cuts = (cut for cut in rounds_of(shown, scenes) if row and len(cut.rounds) == 1)
    if not (cut := next((cut for cut in cuts if row in cut.rounds[0].first.row.texts.values()), None)):
        return list(shown)
    try:
        steps = [*cut.before, *steps_in_row(cut.rounds[0], cut.rounds, sentence)]
    except NotInRow:
        raise BadInput("I cannot tell what you clicked from the rest of its row, so I added nothing.") from None
    return steps
