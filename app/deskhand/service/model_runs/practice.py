"""Has a model try a request several times, each on a fresh desktop, and keeps the best try."""

import dataclasses
import time
from dataclasses import dataclass

from deskhand.agent.models.language_model import Model
from deskhand.agent.prompt import screen_lines
from deskhand.agent.safety.guard import Permissions
from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.service import replies
from deskhand.service.context import JobContext
from deskhand.service.desktops.applications import open_window
from deskhand.service.desktops.private_desktop import open_private_desktop
from deskhand.service.lessons import lesson_request
from deskhand.service.library import text_limits
from deskhand.service.library.library import Library, check_name
from deskhand.service.model_runs import briefings, drafting, drafts, model_settings, solve
from deskhand.task.errors import BadInput
from deskhand.task.model.tasks import Launch
from deskhand.task.reply_models import RunResult
from deskhand.task.run import Run

MOST_ATTEMPTS = 20
NOT_A_COPY = "If the application is a copy that may be changed, say so with --safe-copy."


@dataclass(frozen=True)
class PracticeRequest:
    sentence: str
    opens: str | None = None
    folder: str = ""
    attempts: int = 3
    safe_copy: bool = False
    expect: str = ""  # text that must appear in what was read, or on the last screen
    name: str | None = None


@dataclass(frozen=True)
class Tried:
    run: Run
    number: int
    held: bool
    errors: int
    actions: int
    draft: drafts.Draft | None

    @property
    def merit(self) -> tuple[bool, bool, int, int]:
        """The sort key, where smaller is better. An attempt that reached an approval beats one that got lost."""
        return self.run.status != "done", not self.held, self.errors, self.actions


def practise(library: Library, request: PracticeRequest, context: JobContext) -> RunResult:
    text_limits.check_request(request.sentence)
    if not 1 <= request.attempts <= MOST_ATTEMPTS:
        raise BadInput(f"Give --attempts a number from 1 to {MOST_ATTEMPTS}.")
    if request.name is not None:
        check_name(request.name)
    launch = lesson_request.launch_from(request.opens, request.folder) if request.opens else None
    started, model, tries = time.monotonic(), model_settings.model_for(library, context), list[Tried]()
    known = briefings.background(library, solve.masked(request.sentence)[0], context)
    while len(tries) < request.attempts and not (tries and tries[-1].run.status in ("stopped", "failed")):
        tries.append(tried := _try(library, request, launch, known, model, context))
        summary = f"Attempt {len(tries)}: {tried.run.status}, {tried.actions} actions, {tried.errors} errors."
        context.watcher(
            {
                "event": "attempt",
                "run": tried.number,
                "status": tried.run.status,
                "errors": tried.errors,
                "actions": tried.actions,
                "tokens": tried.run.tokens,
                "message": f"{summary} {tried.run.message}",
            }
        )
    for tried in tries:
        drafts.set_rank(library, tried.number, tries[0].number, 1 + sum(t.merit < tried.merit for t in tries))
    ranked = sorted(tries, key=lambda tried: tried.merit)
    best = next((tried for tried in ranked if tried.draft), ranked[0])
    total = Run("", {}, best.run.status, best.run.outputs, seconds=round(time.monotonic() - started, 2))
    total.message = f"{sum(tried.run.status == 'done' for tried in tries)} of {len(tries)} attempts were done. "
    if context.stop.is_set():
        total.status, total.message = "stopped", "You stopped the practice, so I kept nothing."
    elif best.draft:
        total.task = drafts.keep(library, best.number, request.name, context.watcher, best.draft.secrets)
        total.message += f'I kept the best, with {best.actions} actions, as "{total.task}".'
    else:
        total.message += f"I kept nothing. {best.run.message}"
    return replies.result(total) | {"ranking": [tried.number for tried in ranked]}


def _try(
    library: Library,
    request: PracticeRequest,
    launch: Launch | None,
    known: tuple[dict[str, list[str]], dict[str, str]],
    model: Model,
    context: JobContext,
) -> Tried:
    def amend(permissions: Permissions) -> None:
        permissions.advice = NOT_A_COPY

    with open_private_desktop(library) as access, access.occupied(context.watcher, context.stop) as desktop:
        # Questions are turned off, so that a casual yes cannot approve a step that commits.
        own = dataclasses.replace(context, access=access, approved=request.safe_copy, ask_yes=None, ask_value=None)
        if launch:
            open_window(desktop, launch.command, launch.folder, until_painted=True)
        made = solve.attempt(library, request.sentence, known, model, desktop, own, amend)
        run = made.run
        if run.status == "done" and request.expect:
            seen = [*run.outputs.values(), *screen_lines(made.agent.observe(), model.choice)]
            if not any(blurred(request.expect) in blurred(text) for text in seen):
                run.status, run.message = (
                    "stuck",
                    f'The model says that it is done, but "{request.expect}" did not show.',
                )
                library.update_run(made.number, run)
        draft = (
            drafting.draft_of(library, request.sentence, run, made.number, made.agent, own)
            if run.status == "done"
            else None
        )
    return Tried(run, made.number, made.held, made.mistakes, len(made.agent.log.acts), draft)
