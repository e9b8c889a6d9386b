"""Learns from "It did work": the message that a run got in place of the taught one means success from then on."""

import contextlib
from typing import Any

from msgspec.structs import replace

from deskhand.service.library.library import ChangedMeanwhile, Library
from deskhand.task import tree
from deskhand.task.display.geometry import Box
from deskhand.task.model.step_effects import Effect, Sign
from deskhand.task.model.steps import BaseStep
from deskhand.task.model.tasks import Do, Task
from deskhand.task.run import Run
from deskhand.task.text.template import Hole, escape, open_numbers
from deskhand.teaching.slots.scrubbing import with_slot


def learn_result(library: Library, task: Task, run: Run) -> None:
    """A chain's steps belong to the tasks that it calls, so nothing is learnt for it."""
    last = run.steps[-1]
    if not last.other_message or any(tree.records_in(task, Do)):
        return
    text = escape(last.other_message)
    for name, value in sorted(run.values.items(), key=lambda pair: -len(pair[1])):
        text = with_slot(text, value, Hole(name)) if value else text
    result = Effect(signs=(Sign(open_numbers(text), last.other_message, Box(0, 0, 1, 1), announced=True),))

    def with_result(record: Any) -> Any:
        is_the_step = isinstance(record, BaseStep) and record.id == last.id
        return replace(record, other_effects=(*record.other_effects, result)) if is_the_step else record

    with contextlib.suppress(ChangedMeanwhile):
        library.save(tree.rewritten(task, with_result), change="another sign of success", base=task)
