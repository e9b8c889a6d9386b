"""Runs a task up to a step, records more steps there, and adds them to the task."""

from collections.abc import Mapping

from msgspec.structs import replace

from deskhand.service.context import JobContext
from deskhand.service.editing.slot_removal import without_unused_slots
from deskhand.service.editing.step_places import with_step
from deskhand.service.lessons.lesson_recording import Recording
from deskhand.service.lessons.lesson_request import keep_secrets
from deskhand.service.library import slot_values, text_limits
from deskhand.service.library.library import Library
from deskhand.service.library.linking import calls_of
from deskhand.service.runs import approval, execution, run_records, secret_lookup
from deskhand.task import tree
from deskhand.task.errors import BadInput, DeskhandError
from deskhand.task.model.step_parts import is_in_row, output_of
from deskhand.task.model.steps import Step
from deskhand.task.plan import Plan, plan
from deskhand.task.run import Run
from deskhand.task.text import template
from deskhand.teaching.merging.inserted_steps import fitted
from deskhand.teaching.slots.scrubbing import without_secrets
from deskhand.teaching.slots.sentence import Sentence


def show_more(
    library: Library, name: str, after: int, said: str, given: Mapping[str, str], replaces: bool, context: JobContext
) -> None:
    """`after` is the number of the last step to run, or 0. `said` is the task's new sentence, or "".

    With `replaces`, what the user shows takes the place of the next step.
    """
    saved = library.task(name)
    task, steps = saved.task, list(tree.steps_in(saved.task.steps))
    if replaces and after < len(steps) and is_in_row(steps[after]) and not (after and is_in_row(steps[after - 1])):
        raise BadInput(
            "The first step of a loop cannot be shown again alone. Point at its target on the picture instead."
        )
    if after + replaces > len(steps) or calls_of(task):
        raise BadInput(f'"{name}" has no step {after + replaces} of its own. `deskhand show "{name}"` lists the steps.')
    if said:
        text_limits.check_request(said)
    examples = {slot.name: slot.example for slot in task.slots if not slot.secret and slot.example}
    run = Run(name, slot_values.completed(task, examples | dict(given), library.facts())[0])
    planned, until = plan(task, run.values), steps[after - 1].id if after else 0
    if (end := next((n + 1 for n, step in enumerate(planned.steps) if step.id == until), None if after else 0)) is None:
        raise BadInput(f"With these values the task does not come to step {after}. Give others with --set.")
    leading = Plan(task, planned.steps[:end], planned.paths[:end], {}, planned.values)
    execution.prepare(library, task)
    secrets = secret_lookup.secrets_for(library, [leading], given, context)
    saved = approval.approved(library, saved, [leading], context)
    with context.access.occupied(context.watcher, context.stop, in_person=True) as desktop:
        number = run_records.begin(library, saved, run, context)
        execution.perform(library, planned, run, number, secrets, desktop, context.quietly(), until)
        if run.code != "reached":
            raise DeskhandError(f"I did not come to step {after}, so I recorded nothing. {run.message}")
        row = loop.current.title if (loop := run.current_loop) and loop.current else ""
        run.loops, run.code = {}, ""  # the task is about to change, so this run cannot go on
        library.update_run(number, run)
        values = run.values | run.row | run.outputs
        sentence = Sentence(said or template.fill(task.sentence, run.values), library.facts())
        for output in (one for one in values if one not in run.values):
            sentence.add_reading(output, values[output])
        recording = Recording(library, name, sentence, context)
        recording.record(desktop)
    if not (shown := recording.steps()):
        raise DeskhandError("I saw no clicks or keys, so the task stays as it was.")
    task, new, names = fitted(saved.task, shown, recording.scenes, sentence, values, row)
    if replaces:
        task = with_step(
            task, steps[after].id, lambda parts, at: (*parts[:at], *_like(steps[after], new), *parts[at + 1 :])
        )
    elif after:
        task = with_step(task, until, lambda parts, at: (*parts[: at + 1], *new, *parts[at + 1 :]))
    else:
        task = replace(task, steps=(*new, *task.steps))
    typed = {names[slot]: secret for slot, secret in sentence.secrets.items()}
    task = library.checked(without_secrets(without_unused_slots(task, saved.task), typed))
    keep_secrets(
        library, name, {n: s for n, s in typed.items() if n not in template.slots_in(task.sentence)}, context.watcher
    )
    change = f"step {after + 1} shown again" if replaces else f"steps added after step {after}"
    library.save(task, change=change, base=saved.task)


def _like(old: Step, new: tuple[Step, ...]) -> tuple[Step, ...]:
    """Later steps may need the value that the old step read, under its old name."""
    outputs = tree.outputs_in(new)
    return tree.renamed(new, {outputs[0]: output_of(old)}) if len(outputs) == 1 and output_of(old) else new
