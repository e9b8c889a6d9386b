"""Works out the values that a step needs, and the results of a run."""

import contextlib
import re
from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from deskhand.task import tree
from deskhand.task.errors import Stuck
from deskhand.task.model.tasks import Task
from deskhand.task.model.value_types import Derived, Fixed, Piece, Value
from deskhand.task.plan import Plan
from deskhand.task.text.template import Values
from deskhand.task.value_wording import in_plain_words
from deskhand.values.evaluation import Evaluator
from deskhand.values.paper_values import papers_at_hand, taken_for

# It gets a question and the Value that a yes would choose, and returns whether the user said yes.
Chooser = Callable[[str, Derived, Value], bool]


def texts_of(derived: Derived, evaluator: Evaluator) -> dict[str, Value]:
    """Return each text that the value may have, with the simplest explanation that gives it."""
    texts = {_text_of(derived.value, derived, evaluator): derived.value}
    for rival in derived.rivals:
        with contextlib.suppress(Stuck):
            texts.setdefault(_text_of(rival, derived, evaluator), rival)
    return texts


def _text_of(value: Value, derived: Derived, evaluator: Evaluator) -> str:
    """A word that is taken by its place in a text may be quite another one when that text is worded otherwise."""
    text = evaluator.text(value)
    if isinstance(value, Piece) and re.search(r"\d", derived.example) and not re.search(r"\d", text):
        name = derived.name.replace("_", " ")
        raise Stuck(f'I would take "{text}" as the {name}, but that is not like "{derived.example}".')
    return str(text)  # a workbook's cell has a type of its own, which cannot be stored


def worked_out(derived: Derived, evaluator: Evaluator, choose: Chooser) -> str:
    """If explanations that fitted the lesson now disagree, the user says which is meant."""
    if len(texts := texts_of(derived, evaluator)) == 1:
        return next(iter(texts))
    name = derived.name.replace("_", " ")
    ways = {
        text: "as in the lesson" if isinstance(value, Fixed) else in_plain_words(value) for text, value in texts.items()
    }
    for text, value in texts.items():
        if choose(f'Is the {name} "{text}", {ways[text]}? I will do the same from now on.', derived, value):
            return text
    either = " or ".join(f'"{text}" ({way})' for text, way in ways.items())
    raise Stuck(f"The lesson does not show whether the {name} is {either}. Answer the question on the task's page.")


def foreseen(plan: Plan) -> dict[str, str]:
    """Return the plan's values, with those that can be worked out before the run."""
    values = dict(plan.values)
    for paper, file in papers_at_hand(plan.task, plan.values):
        taken = taken_for(plan.task, paper, file)
        values = ({} if taken.fault else taken.values) | values
    for derived in tree.records_in(tuple(plan.steps), Derived):
        with contextlib.suppress(Stuck):
            if len(texts := texts_of(derived, Evaluator(values))) == 1:
                values[derived.name] = next(iter(texts))
    return values


def with_explanation(task: Task, derived: Derived, value: Value) -> Task:
    """Return the task with only this explanation of the value."""
    return tree.rewritten(task, lambda one: replace(derived, value=value, rivals=()) if one == derived else one)


def results_from(
    results: Sequence[Derived], values: Values, table: Sequence[Mapping[str, str]] | None
) -> dict[str, str]:
    """Work out a task's results. Each may use those before it."""
    texts: dict[str, str] = {}
    for result in results:
        if (evaluator := Evaluator({**values, **texts}, table)).has_something_for(result.value):
            texts[result.name] = evaluator.text(result.value)
    return texts
