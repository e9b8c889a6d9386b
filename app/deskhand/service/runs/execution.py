"""Runs a task: checks its values, asks what must be asked, replays it and keeps its trace."""

import contextlib
import time

from deskhand.desktop.protocol import Desktop
from deskhand.replay.interpreter import PATIENCE, Options, replay
from deskhand.replay.observer import Observer, Supervision
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.pixels.pictures import decoded
from deskhand.service.context import JobContext
from deskhand.service.library import settings, trace
from deskhand.service.library.library import Library
from deskhand.service.runs.run_records import end
from deskhand.service.runs.shared_sign_ins import SignIns
from deskhand.task import tree
from deskhand.task.display.frame import Frame
from deskhand.task.errors import Stopped
from deskhand.task.model import Crop, Task
from deskhand.task.plan import Plan
from deskhand.task.run import Run
from deskhand.task.wording import describe_step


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
) -> None:
    """Replays the run from its current step to its end."""

    def approve(step: str) -> bool:
        return context.approved or wait_for_yes(f"{step}: this cannot be taken back. Go on?", kept, context)

    started = time.monotonic()
    kept = trace.Trace(library, planned.task, result, run_id)
    options = options_for(library, kept, context)
    options.approve = approve
    options.may_repeat = lambda step: wait_for_yes(f"{step}: this may have gone through. Do it again?", kept, context)
    sign_ins = SignIns(library, planned.task, context)
    options.sign_ins, options.secret = sign_ins.of_other_tasks, sign_ins.secret
    context.watcher({"event": "plan", "steps": [s.label or describe_step(s, planned.values) for s in planned.steps]})
    try:
        replay(planned, result, secrets, desktop, options)
    except Exception as error:  # the service goes on, so the run would otherwise stay "running" for good
        end(result, error)
        raise
    finally:
        result.seconds = round(result.seconds + time.monotonic() - started, 2)
        kept.save()


def options_for(library: Library, kept: trace.Trace, context: JobContext) -> Options:
    options = Options(context.watcher, keep=kept.keep, stop=context.stop, patience=context.patience or PATIENCE)
    options.lend = lambda: context.access.lend(context.watcher, context.stop)
    options.glide, options.stop_chord = context.access.glide, settings.STOP_HOTKEY.of(library)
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
    answer = context.ask_yes(question)
    kept.run.status = "running"
    if context.stop.is_set():
        raise Stopped("You stopped the run.")
    return answer
