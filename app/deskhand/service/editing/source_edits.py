"""Changes where a step's text comes from."""

from typing import Literal

from msgspec.structs import replace

from deskhand.language.value_names import name_from
from deskhand.language.value_phrases import value_in
from deskhand.service.editing import value_edits
from deskhand.service.library.text_limits import check_request
from deskhand.task import tree
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.model import step_parts
from deskhand.task.model.steps import Step, Tick, Typing, Valued
from deskhand.task.model.tasks import Each, Slot, Task
from deskhand.task.model.value_types import Derived, Named, Summary
from deskhand.task.text import template
from deskhand.task.text.template import Hole
from deskhand.task.wording import label_of, words_on
from deskhand.teaching.locators.retargeting import lesson_values
from deskhand.values.evaluation import Evaluator

TextSource = Literal["fixed", "asked", "date", "value"]


def with_source(task: Task, step: Step, source: TextSource, words: str) -> tuple[Task, Typing | Valued | Tick]:
    """Returns the task with any new slot, and the step as it is to be. For "value", `words` say how to work it out."""
    if isinstance(step, Tick) and source in ("fixed", "asked"):
        return _as_a_value(task, step) if source == "asked" else (task, replace(step, value=""))
    if not isinstance(step, Typing | Valued) or (isinstance(step, Typing) and step.secret):
        raise BadInput("That step types nothing, or a secret.")
    derived: tuple[Derived, ...] = ()
    if source == "value":
        derived = (_derived(task, step, words),)
        text = str(Hole(derived[0].name))
    elif source == "fixed":
        text = step_parts.value_in(step) if step.doubt else template.escape(value_edits.lesson_text(task, step))
    elif words:
        task, text = value_edits.standing_for(task, step, words)
    else:
        task, text = value_edits.with_slot_for(task, step, is_today=source == "date")
    kept = derived or tuple(one for one in step.derived if one.name in template.slots_in(text))
    return task, replace(step, **{"text" if isinstance(step, Typing) else "value": text}, derived=kept, doubt="")


def _as_a_value(task: Task, tick: Tick) -> tuple[Task, Tick]:
    if tick.value:
        raise BadInput("That step has a value already.")
    name, shown = (
        tree.free_name(name_from(label_of(tick.target) or words_on(tick)) or "tick", tree.names_in(task)),
        "yes" if tick.on else "no",
    )
    slot = Slot(name, shown, shape="switch", default=shown)
    return replace(task, slots=(*task.slots, slot)), replace(tick, value=str(Hole(name)))


def _derived(task: Task, step: Step, words: str) -> Derived:
    check_request(words)
    steps, examples = list(tree.steps_in(task.steps)), lesson_values(task)
    earlier = tuple(steps[: steps.index(step)])
    columns = [
        name for each in tree.records_in(task, Each) if step in tree.steps_in(each.steps) for name, _ in each.named
    ]
    names = [
        *(slot.name for slot in task.slots if not slot.secret),
        *tree.outputs_in(earlier),
        *tree.derived_in(earlier),
        *columns,
        *tree.filed_in(task),
    ]
    taught = {one.name: one for one in tree.records_in(task, Named)}  # these know the lesson's notation
    value = value_in(words, {name: taught.get(name, Named(name)) for name in names})
    if step_parts.names_behind(value) <= set(examples) and not any(tree.records_in(value, Summary)):
        try:
            Evaluator(examples).text(value)
        except Stuck as error:
            raise BadInput(f"That does not work with the lesson's values. {error}") from error
    name = next((one.name for one in step.derived), value_edits.name_for(task, step))
    return Derived(name, value, example=value_edits.lesson_text(task, step))
