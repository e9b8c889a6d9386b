"""Has the model propose where a lesson's unexplained texts come from. A proposal must give the lesson's own text."""

import contextlib
import threading
from dataclasses import replace

from deskhand.agent.models.exchanges import Question
from deskhand.agent.prompt import quoted
from deskhand.agent.reply import Mistake, parse
from deskhand.service.context import JobContext
from deskhand.service.editing import source_edits
from deskhand.service.library.library import Library
from deskhand.service.model_runs import model_settings
from deskhand.service.task_notes import keep_notes, notes_on
from deskhand.task import tree
from deskhand.task.errors import DeskhandError
from deskhand.task.model.step_parts import names_behind, value_in
from deskhand.task.model.steps import Step
from deskhand.task.model.tasks import Task
from deskhand.task.model.value_types import Today
from deskhand.task.text import dates, template
from deskhand.task.wording import describe_step
from deskhand.teaching.locators.retargeting import lesson_values
from deskhand.values.evaluation import Evaluator

MOST_PROPOSED, LONGEST_WAIT = 3, 30.0
INSTRUCTIONS = """\
A user has shown a task, and typed a text whose source is unknown. Say how it is worked out from the known values.
Answer with one JSON object: "observation", "reasoning", "action" (finish, or give_up if you cannot tell) and "text".
"text" is a formula, such as: total minus shipping; 20 percent of total as a number like "1,234.50"; the last word of \
name; the first 3 letters of city in capitals; the first letter of name, then "-", then number; today plus 14 days as \
a date like "DD.MM.YYYY"."""


def propose(library: Library, task: Task, context: JobContext) -> None:
    """Keeps the proposals for the review, where the user decides. A model that fails costs the lesson nothing."""
    notes, doubted = notes_on(library.store, task.name), [step for step in tree.steps_in(task.steps) if step.doubt]
    notes.proposals = {}
    with contextlib.suppress(DeskhandError):
        model = model_settings.model_for(library, replace(context, stop=threading.Event()))  # it ended the lesson
        context.tell("model", f"I ask {model.choice.name} at {model.choice.host} where a text may come from.")
        for step in doubted[:MOST_PROPOSED]:
            with contextlib.suppress(Mistake):
                reply = parse(model.ask(_question(task, step), lambda: LONGEST_WAIT))
                if reply.action == "finish" and _gives_the_lessons_text(task, step, reply.text):
                    notes.proposals[step.doubt] = reply.text
    keep_notes(library.store, task.name, notes)


def _question(task: Task, step: Step) -> Question:
    lines = ["# Request", quoted(template.fill(task.sentence, values := lesson_values(task))), "# Known values"]
    lines += [f"today: {dates.today()}", *(f"{name}: {quoted(text)}" for name, text in values.items())]
    return Question(INSTRUCTIONS, "\n".join([*lines, "# The step", describe_step(step, values)]))


def _gives_the_lessons_text(task: Task, step: Step, words: str) -> bool:
    with contextlib.suppress(DeskhandError):
        value = source_edits.with_source(task, step, "value", words)[1].derived[0].value
        has_a_source = names_behind(value) or any(tree.records_in(value, Today))
        values = lesson_values(task)
        return bool(has_a_source) and Evaluator(values).text(value) == template.fill(value_in(step), values)
    return False
