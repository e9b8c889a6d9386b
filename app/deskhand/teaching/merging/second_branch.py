"""Adds the other case of a condition to a task, from a lesson in which the condition went the other way."""

from msgspec.structs import replace

from deskhand.task import tree
from deskhand.task.condition_wording import describe_conditions
from deskhand.task.model.tasks import Block, If, Task, Wording
from deskhand.task.text.template import Hole, renamed, slots_in
from deskhand.task.validation import check
from deskhand.teaching.jobs.branch_inference import held_in_lesson
from deskhand.teaching.merging.merge import Merged
from deskhand.teaching.slots.scrubbing import with_slot
from deskhand.teaching.step_comparison import alike, templates_of
from deskhand.values.row_filters import criteria_in


def with_second_branch(task: Task, lesson: Task) -> Merged | None:
    """Return None unless both end in the same condition, with the same steps before it."""
    old, new = task.steps[-1], lesson.steps[-1]
    if (
        not (isinstance(old, If) and isinstance(new, If))
        or old.doubt
        or new.doubt
        or (names := _names(task, lesson, old, new)) is None
    ):
        return None
    held = held_in_lesson(new, {slot.name: slot.example for slot in lesson.slots})
    steps = tree.renamed(tree.with_new_ids(new.steps or new.otherwise, task), names)
    known = list(tree.steps_in(old.steps))
    # The user may show the same steps again, although the condition does not hold just now.
    is_repeat = bool(known) and len(known) == len(shown := list(tree.steps_in(steps))) and all(map(alike, known, shown))
    is_repeat &= [templates_of(step) for step in known] == [templates_of(step) for step in tree.steps_in(steps)]
    branch = "steps" if held or is_repeat or (held is None and old.untaught == "steps") else "otherwise"
    if not steps:
        return None
    block = replace(old, **{branch: steps}, untaught="" if old.untaught == branch else old.untaught)
    added = [
        replace(slot, name=names[slot.name]) for slot in lesson.slots if names[slot.name] not in tree.names_in(task)
    ]
    sentence = renamed(lesson.sentence, names)
    for slot in (slot for slot in task.slots if slot.example and slot.name not in slots_in(sentence)):
        sentence = with_slot(sentence, slot.example, Hole(slot.name))
    merged = replace(task, sentence=sentence, slots=(*task.slots, *added), steps=(*task.steps[:-1], block))
    if not added and task.sentence != sentence:
        merged = replace(merged, wordings=(*task.wordings, Wording(task.sentence)))
    used = {name for text in tree.templates_in(merged.steps) for name in slots_in(text)} | set(slots_in(sentence))
    merged = replace(merged, slots=tuple(slot for slot in merged.slots if slot.name in used))
    try:
        check(merged)
    except ValueError:
        return None
    case = "If" if branch == "steps" else "Unless"
    return Merged(
        merged, [f"{case} {describe_conditions(old.conditions, {})}, I now do the steps of this lesson."], names
    )


def _names(task: Task, lesson: Task, old: If, new: If) -> dict[str, str] | None:
    """Return what the lesson's values are called in the task, or None if the two do not begin alike."""
    ours, theirs = ([step for step in tree.steps_in(one.steps[:-1]) if not step.signs_in] for one in (task, lesson))
    tests = [[(one.comparison, one.negated) for one in criteria_in(block.conditions)] for block in (old, new)]
    if len(ours) != len(theirs) or not all(map(alike, ours, theirs)) or tests[0] != tests[1]:
        return None
    if any(isinstance(part, Block) and tree.outputs_in([part]) for part in task.steps[:-1]):
        return None
    texts = [
        [
            *(t for step in steps for t in templates_of(step)),
            *(t for one in criteria_in(block.conditions) for t in one.values),
        ]
        for steps, block in ((theirs, new), (ours, old))
    ]
    names = dict(zip(*([name for text in some for name in slots_in(text)] for some in texts), strict=False))
    names |= dict(zip(tree.outputs_in(theirs), tree.outputs_in(ours), strict=False))
    examples = {slot.example: slot.name for slot in task.slots if slot.example}
    for slot in (slot for slot in lesson.slots if slot.name not in names and slot.example in examples):
        names[slot.name] = examples[slot.example]
    names |= dict(zip(tree.derived_in(tuple(theirs)), tree.derived_in(tuple(ours)), strict=False))
    for name in sorted(tree.names_in(lesson) - set(names)):
        names[name] = tree.free_name(name, tree.names_in(task) | set(names.values()))
    return names
