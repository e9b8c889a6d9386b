"""Gets the user's approval before a run begins: for an imported task, a first run, and steps that commit."""

import contextlib
import dataclasses
import shlex
from collections.abc import Iterable
from pathlib import PurePath
from typing import NoReturn

from msgspec.structs import replace

from deskhand.service.context import JobContext
from deskhand.service.library.library import Library, SavedTask
from deskhand.service.runs import paper_pages
from deskhand.task import step_risk, tree
from deskhand.task.errors import BadInput, Stopped, Stuck
from deskhand.task.formats.upgrade import digest
from deskhand.task.model.steps import Step
from deskhand.task.model.tasks import Do, Each, If, Start, Task
from deskhand.task.plan import Plan
from deskhand.task.text import template
from deskhand.task.wording import describe_block, describe_interruption, describe_step, describe_ways
from deskhand.values.deriving import foreseen


def announce(planned: Plan, context: JobContext) -> None:
    if planned.task.imported:
        clicks = tree.interruptions_of(planned.task)
        for message in (what_it_launches(planned.task), *map(describe_interruption, clicks)):
            context.tell("imported", message)
    values = foreseen(planned)
    for number, (step, when) in enumerate(zip(planned.steps, conditions_of(planned), strict=True), 1):
        description = when + "; or ".join((describe_step(step, values), *describe_ways(step, values)))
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


def _shown_values(planned: Plan) -> dict[str, str]:
    """A value that only the run will know is called by its name."""
    return {name: f"(the {name.replace('_', ' ')})" for name in tree.names_in(planned.task)} | foreseen(planned)


def naming_the_request(step: str, planned: Plan) -> str:
    """Returns the description of a step with the request, unless it has all of that request's values."""
    task = planned.task
    own = [planned.values.get(slot.name, "") for slot in task.slots if not slot.secret and slot.shape != "file"]
    if own and all(value.casefold() in step.casefold() for value in own):
        return step
    files = {slot.name: PurePath(planned.values.get(slot.name, "")).name for slot in task.slots if slot.shape == "file"}
    said = template.fill(task.sentence, planned.values | files)
    others = [value for value in own if value not in said and value not in step]
    return f'{step}, to "{said}"' + f" with {', '.join(others)}" * bool(others)


def first_commit(plans: Iterable[Plan]) -> str:
    return next((describe_step(step, _shown_values(one)) for one in plans for step in one.steps if step.commits), "")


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


def is_watched(library: Library, saved: SavedTask) -> bool:
    """Returns whether a run of this version has ended as done, or of an earlier one that differs only in wording."""
    task, called = saved.task, called_digest(saved.task)
    for version in range(saved.version, 0, -1):
        if version < saved.version and not _has_the_same_steps(library, task, version):
            break
        if library.store.has_run_well(task.name, version, called):
            return True
    return False


def _has_the_same_steps(library: Library, task: Task, version: int) -> bool:
    with contextlib.suppress(BadInput):  # that version may be gone or damaged
        return digest(library.task(task.name, version).task) == digest(task)
    return False


def called_digest(task: Task) -> str:
    """A task that calls others changes with them, without a new version of its own."""
    return digest(task) if any(tree.records_in(task, Do)) else ""


def first_run_doubt(library: Library, saved: SavedTask, planned: Plan, with_commits: bool = True) -> str:
    """Returns a sentence that names each press that the first run must ask about, or ""."""
    # The task's own steps are used, because a later run may take steps that this one's values leave out.
    steps = step_risk.doubtful_steps(list(tree.steps_in(saved.task.steps)))
    if all(step.commits for step in steps) or is_watched(library, saved):
        return ""
    values = _shown_values(planned)
    named = (describe_step(step, values) for step in steps if with_commits or not step.commits)
    return (
        f"I have not yet done this task as it is now, and this may change your data: {'; '.join(dict.fromkeys(named))}."
    )


def what_needs_approval(library: Library, saved: SavedTask, plans: list[Plan]) -> str:
    """Returns all that must be approved if nobody is asked at the steps themselves, or ""."""
    commit = f'"{step}" cannot be taken back.' if (step := first_commit(plans)) else ""
    doubt = " ".join(filter(None, [first_run_doubt(library, saved, plans[0]), commit]))
    return _with_its_purpose(doubt, plans[0]) if len(plans) == 1 else doubt


def _with_its_purpose(doubt: str, planned: Plan) -> str:
    purpose = naming_the_request(doubt, planned).removeprefix(doubt).removeprefix(", ")
    return f"{doubt} It is {purpose}." if doubt and purpose else doubt


def approved(
    library: Library, saved: SavedTask, plans: list[Plan], context: JobContext, has_begun: bool = False
) -> SavedTask:
    """Asks about a first run, unless it `has_begun`. A step that commits asks when it is reached.

    Raises Stuck if the run would ask a question with nobody to answer.
    """
    saved = trusted(library, saved, plans[0], context)
    if context.approved or context.stepwise:
        return saved
    if not context.ask_yes and (step := first_commit(plans)):
        _refuse(f'"{step}" cannot be taken back.' if has_begun else what_needs_approval(library, saved, plans))
    if not has_begun and (doubt := first_run_doubt(library, saved, plans[0], with_commits=False)):
        _ask(_with_its_purpose(doubt, plans[0]), "Go on?", plans[0], context)
    return saved


def approved_beforehand(
    library: Library, saved: SavedTask, plans: list[Plan], context: JobContext
) -> tuple[SavedTask, JobContext]:
    """Asks for all approval in one question. Batches and fleets need this, because nobody is asked at a step."""
    saved = trusted(library, saved, plans[0], context)
    if context.approved or not (doubt := what_needs_approval(library, saved, plans)):
        return saved, context
    _ask(doubt, f"Do the like for all {len(plans)} rows?" if len(plans) > 1 else "Go on?", plans[0], context)
    return saved, dataclasses.replace(context, approved=True)


def _ask(doubt: str, question: str, planned: Plan, context: JobContext) -> None:
    if not context.ask_yes:
        _refuse(doubt)
    paper_pages.show(planned.task, planned.values, context)
    if not context.ask_yes(f"{doubt} {question}"):
        raise (
            Stopped("You stopped the run.")
            if context.stop.is_set()
            else Stuck("That was not approved, so I did nothing.", code=context.no_means)
        )


def _refuse(doubt: str) -> NoReturn:
    raise Stuck(f"{doubt} So I did nothing. Approve it with --yes.", code="needs_approval")
