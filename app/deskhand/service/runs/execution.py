"""Runs a task: checks its values, asks what must be asked, replays it and keeps its trace."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from deskhand.desktop.protocol import Desktop
from deskhand.replay.interpreter import PATIENCE, Options, replay
from deskhand.replay.observer import Observer, Supervision
from deskhand.replay.run_hands import UniqueNames
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.pixels.pictures import decoded
from deskhand.service.context import JobContext
from deskhand.service.full_disk import patiently
from deskhand.service.library import settings
from deskhand.service.library.library import Library
from deskhand.service.runs import paper_pages, trace
from deskhand.service.runs.approval import called_digest, naming_the_request
from deskhand.service.runs.run_records import end
from deskhand.service.runs.shared_sign_ins import SignIns
from deskhand.service.task_notes import keep_notes, notes_on
from deskhand.task import tree
from deskhand.task.display.frame import Frame
from deskhand.task.errors import BadInput, Stopped
from deskhand.task.model.locators import Crop
from deskhand.task.model.tasks import Task
from deskhand.task.model.value_types import Derived, Value
from deskhand.task.plan import Plan
from deskhand.task.run import Run
from deskhand.task.wording import describe_step
from deskhand.values.deriving import foreseen, with_explanation

RUNS_COMPARED = 200


def prepare(library: Library, task: Task) -> None:
    recogniser.warm_up()
    for picture in tree.records_in(task, Crop):
        decoded(picture)  # a damaged picture must fail before the first click
    settings.expire_pictures(library)


def perform(
    library: Library,
    planned: Plan,
    result: Run,
    run_id: int,
    secrets: dict[str, str],
    desktop: Desktop,
    context: JobContext,
    until: int | None = None,
) -> None:
    """Replays the run from its current step to its end, or until it has done the step with this id."""

    def approve(step: str) -> bool:
        if context.approved:
            return True
        step = step if result.loops else naming_the_request(step, planned)
        if not (is_approved := wait_for_yes(f"{step}: this cannot be taken back. Go on?", kept, context)):
            result.code = context.no_means
        return is_approved

    def before_step(step: str, commits: bool) -> None:
        named = step if result.loops else naming_the_request(step, planned)
        question = f"{named}: this cannot be taken back. Go on?" if commits else f"{step}. Go on?"
        if not wait_for_yes(question, kept, context if commits else replace(context, ask_yes=context.ask_step)):
            raise Stopped("You stopped the run.")

    started = time.monotonic()
    kept = trace.Trace(library, planned.task, result, run_id, lambda write: patiently(write, context))
    options = options_for(library, kept, context)
    options.approve, options.until, options.before_step = approve, until, before_step if context.stepwise else None
    options.asks_approval = bool(context.ask_yes) and not context.approved
    result.called = called_digest(planned.task)
    options.may_repeat = lambda step: wait_for_yes(f"{step}: this may have gone through. Do it again?", kept, context)
    options.may_go_on = lambda question: wait_for_yes(question, kept, context)
    options.choose = partial(_choose, library, planned.task, partial(wait_for_yes, kept=kept, context=context))
    options.save, options.forget, options.before_secret = kept.save, kept.forget, kept.expect_secret
    options.was_in_lesson = partial(_was_in_lesson, library, planned.task)
    options.earlier_outputs = lambda: _last_outputs(library, result)
    options.unique_names = _unique_names(library, planned.task, partial(wait_for_yes, kept=kept, context=context))
    sign_ins = SignIns(library, planned.task, context)
    options.sign_ins, options.secret = sign_ins.of_other_tasks, sign_ins.secret
    values = foreseen(planned)
    context.watcher({"event": "plan", "steps": [step.label or describe_step(step, values) for step in planned.steps]})
    try:
        replay(planned, result, secrets, desktop, options)
        if result.status == "done":
            paper_pages.move_files(planned.task, result)
        _file_table(planned.task, result)
    except Exception as error:  # the service goes on, so the run would otherwise stay "running" for good
        end(result, error)
        raise
    finally:
        result.seconds = round(result.seconds + time.monotonic() - started, 2)
        kept.save_end()


def _unique_names(library: Library, task: Task, ask: Callable[[str], bool]) -> UniqueNames:
    notes = notes_on(library.store, task.name)

    def is_confirmed(question: str) -> bool:
        if ask(question):
            notes.has_unique_names = True
            keep_notes(library.store, task.name, notes)
        return notes.has_unique_names

    return UniqueNames(lambda: notes.has_unique_names, is_confirmed)


def _choose(
    library: Library, task: Task, ask: Callable[[str], bool], question: str, derived: Derived, value: Value
) -> bool:
    """Asks whether an explanation is the right one, and keeps a yes in the task."""
    if not ask(question):
        return False
    with contextlib.suppress(BadInput):  # the user may have changed the task meanwhile
        now = library.task(task.name).task
        if (settled := with_explanation(now, derived, value)) != now:
            library.save(settled, change="a question answered", base=now)
    return True


def _was_in_lesson(library: Library, task: Task, app: str, words: str) -> bool:
    from deskhand.service.lesson_frames import was_shown  # few runs need it

    return was_shown(library, task, app, words)


def _file_table(task: Task, run: Run) -> None:
    if run.status != "done" or not task.table_file or not run.table:
        return
    from deskhand.papers.sheets.writing import table_files

    file = Path(task.table_file.file)
    try:
        run.message += f" {table_files.add_to(file, run.table, task.table_file.key).said(file)}"
    except BadInput as error:
        run.status, run.message = "failed", f'{run.message} {error} The table is kept: deskhand table "{file}" --add'


def _last_outputs(library: Library, run: Run) -> dict[str, str]:
    earlier = (saved.run for saved in library.runs(run.task, RUNS_COMPARED))
    return next((one.outputs for one in earlier if one.status == "done" and one.values == run.values), {})


def options_for(library: Library, kept: trace.Trace, context: JobContext) -> Options:
    def lend() -> bool:
        if (was_lent := context.access.lend(context.watcher, context.stop)) and kept.run.steps:
            kept.run.steps[-1].was_taken_over = True
        return was_lent

    options = Options(context.watcher, keep=kept.keep, stop=context.stop, patience=context.patience or PATIENCE)
    options.lend, options.witness = lend, context.witness
    options.stop_chord = settings.STOP_HOTKEY.of(library)
    options.pixels_only = settings.SENSE.of(library) == "pixels"
    return options


def described(library: Library, desktop: Desktop) -> Frame:
    """Returns the current frame, with the accessibility tree of the active window."""
    with contextlib.closing(
        Observer(desktop, Supervision(pixels_only=settings.SENSE.of(library) == "pixels"))
    ) as observer:
        return observer.described(observer.frame, [observer.frame.active])


def wait_for_yes(question: str, kept: trace.Trace, context: JobContext) -> bool:
    if not context.ask_yes:
        return False
    kept.run.status = "waiting"
    kept.save()
    paper_pages.show(kept.task, kept.run.values | kept.run.outputs, context)
    answer = context.ask_yes(question)
    kept.run.status = "running"
    if context.stop.is_set():
        raise Stopped("You stopped the run.")
    return answer
