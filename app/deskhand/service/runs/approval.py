"""Gets the user's approval before a run begins: for an imported task, and for steps that cannot be taken back."""

import dataclasses
import shlex
from collections.abc import Iterable

from msgspec.structs import replace

from deskhand.service.context import JobContext
from deskhand.service.library.library import Library, SavedTask
from deskhand.task import tree
from deskhand.task.errors import Stuck
from deskhand.task.model import Each, If, Start, Step, Task
from deskhand.task.plan import Plan
from deskhand.task.wording import describe_block, describe_interruption, describe_step, describe_ways


def announce(planned: Plan, context: JobContext) -> None:
    if planned.task.imported:
        clicks = tree.interruptions_of(planned.task)
        for message in (what_it_launches(planned.task), *map(describe_interruption, clicks)):
            context.tell("imported", message)
    for number, (step, when) in enumerate(zip(planned.steps, conditions_of(planned), strict=True), 1):
        description = when + "; or ".join((describe_step(step, planned.values), *describe_ways(step, planned.values)))
        context.watcher({"event": "step", "number": number, "of": len(planned.steps), "description": description})


def conditions_of(planned: Plan) -> list[str]:
    """Returns a prefix for each step that says which loop over rows or which condition it is in."""
    blocks = {str(block.id): block for block in tree.tested_blocks(planned.task)}

    def prefix(block: Each | If, step: Step) -> str:
        is_other = isinstance(block, If) and any(step.id == one.id for one in tree.steps_in(block.otherwise))
        return "Otherwise: " if is_other else f"{describe_block(block, planned.values)}: "

    pairs = zip(planned.steps, planned.paths, strict=True)
    return ["".join(prefix(blocks[key], step) for key in path[:-1] if key in blocks) for step, path in pairs]


def what_it_launches(task: Task) -> str:
    starts = [
        f"may start this program{f' in {start.folder}' if start.folder else ''}: {shlex.join(start.command)}"
        + f" (or with {start.address})" * bool(start.address)
        for start in tree.records_in(task, Start)
        if start.command
    ]
    return f'The imported task "{task.name}" {"; and ".join(starts) or "starts no program"}'


def first_commit(plans: Iterable[Plan]) -> str:
    return next((describe_step(step, one.values) for one in plans for step in one.steps if step.commits), "")


def trusted(library: Library, saved: SavedTask, planned: Plan, context: JobContext) -> SavedTask:
    if not (task := saved.task).imported:
        return saved
    announce(planned, context)
    question = f"{what_it_launches(task)}. It has never run here. Do you trust it?"
    if not (context.approved or (context.ask_yes and context.ask_yes(question))):
        raise Stuck(
            f"{what_it_launches(task)}. It has never run here, so I did nothing. Approve it with --yes.",
            code="needs_approval",
        )
    return library.task(task.name, library.save(replace(task, imported=False), change="approved", base=task))


def approved(library: Library, saved: SavedTask, plans: list[Plan], context: JobContext) -> SavedTask:
    """Checks approval before anything is done. Raises Stuck if the run would ask a question with nobody to answer."""
    saved = trusted(library, saved, plans[0], context)
    if not context.approved and not context.ask_yes and (step := first_commit(plans)):
        raise Stuck(f'"{step}" cannot be taken back, so I did nothing. Approve it with --yes.', code="needs_approval")
    return saved


def approved_beforehand(plans: list[Plan], context: JobContext) -> JobContext:
    """Asks for approval up front. Batches and fleets need this, because nobody is asked at the step itself."""
    if (step := first_commit(plans)) and not context.approved and context.ask_yes:
        go_on = f"Do the like for all {len(plans)} rows?" if len(plans) > 1 else "Go on?"
        if not context.ask_yes(f'"{step}" cannot be taken back. {go_on}'):
            raise Stuck("That was not approved, so I did nothing.")
        return dataclasses.replace(context, approved=True)
    return context
