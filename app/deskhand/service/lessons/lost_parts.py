"""Says what a task would lose by a new lesson. The user must agree to that first."""

from deskhand.service.context import JobContext
from deskhand.service.library.library import Library
from deskhand.task import tree
from deskhand.task.condition_wording import describe_condition
from deskhand.task.errors import Stuck
from deskhand.task.model.tasks import Each, Task
from deskhand.task.wording import describe_step


def agree_to_losses(
    library: Library, old: Task, new: Task, is_merged: bool, replaces: bool, context: JobContext
) -> None:
    """Raises Stuck unless nothing is lost, or the user agrees. With nobody to ask, `replaces` is that agreement."""
    if not (lost := losses(old, new) if is_merged else losses_by_replacing(library, old, new)):
        return
    doubt = f'With this lesson, "{old.name}" would lose {"; ".join(lost)}.'
    context.stop.clear()  # the stop ended the lesson, and not this request
    if context.ask_yes(f"{doubt} Shall I save it all the same?") if context.ask_yes else replaces:
        context.tell(
            "warning", f'"{old.name}" has lost {"; ".join(lost)}. `deskhand undo "{old.name}"` takes that back.'
        )
        return
    raise Stuck(
        f"{doubt} So I left the task as it was. The lesson is kept: to put it in the task's place, give the same"
        " command with --resume --replace, and finish at once."
    )


def losses_by_replacing(library: Library, old: Task, new: Task) -> list[str]:
    users = [f"schedule {row.id}" for row in library.schedules.all() if row.task == old.name]
    users += [f'the task "{caller.name}"' for caller in library.callers_of(old.name)]
    return losses(old, new) + [f"the steps that {' and '.join(users)} would do"] * bool(users)


def losses(old: Task, new: Task) -> list[str]:
    lost = sorted(_parts_of(old) - _parts_of(new))
    # Steps are worded anew by each lesson, so only their number shows that one has stopped asking.
    asking = [[describe_step(step, {}) for step in tree.steps_in(task.steps) if step.commits] for task in (old, new)]
    gone = [step for step in asking[0] if step not in asking[1]] or asking[0]
    return lost + [f"the approval before: {step}" for step in gone if len(asking[1]) < len(asking[0])]


def _parts_of(task: Task) -> set[str]:
    """Returns the words for each thing that a user may have added to the task, or may rely on."""
    parts = [f"the reading {name}" for name in tree.outputs_in(task.steps)]
    for block in tree.tested_blocks(task):
        kind = "filter" if isinstance(block, Each) else "condition"
        parts += [f'the {kind} "{describe_condition(one, {})}"' for one in block.conditions]
    parts += [f"the default for {slot.name}" for slot in task.slots if slot.default is not None]
    moves = (step.download.move_to for step in tree.steps_in(task.steps) if step.download)
    parts += [f"moving its download to {place}" for place in moves if place]
    parts += [f"adding its table to {task.table_file.file}"] if task.table_file else []
    return set(parts)
