"""Runs one attempt by a model at a request, from the briefing to the stored record."""

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, reduce

from deskhand.agent.limits import Budget, Limits
from deskhand.agent.loop import Agent
from deskhand.agent.models.language_model import Model, ModelError
from deskhand.agent.prompt import Briefing, quoted
from deskhand.agent.safety.guard import Guard, NotAllowed, Permissions
from deskhand.agent.screen_view import HIDDEN
from deskhand.desktop.protocol import Desktop
from deskhand.screen.pixels.ocr import recogniser
from deskhand.service import replies
from deskhand.service.context import JobContext
from deskhand.service.library import settings
from deskhand.service.library.library import Library, as_json
from deskhand.service.model_runs import briefings, drafting, drafts, model_settings
from deskhand.service.model_runs.library_toolbox import LibraryToolbox
from deskhand.service.process_marks import process_mark
from deskhand.service.runs import execution, run_records, trace
from deskhand.task.errors import DeskhandError
from deskhand.task.reply_models import RunResult
from deskhand.task.run import Run
from deskhand.teaching.slots.sentence import Sentence

TEACH_ME = 'Or show it to me with `deskhand teach NAME --say "SENTENCE"`.'


@dataclass
class Attempt:
    run: Run
    number: int
    agent: Agent
    mistakes: int = 0
    held: bool = False  # the guard stopped the attempt


def ask(library: Library, request: str, context: JobContext, stuck_at: str = "") -> RunResult:
    """`stuck_at` says why the task that was kept for this request has stopped."""
    if context.dry_run:
        name = model_settings.needed(library, context.model).name
        message = f"No task does this, so {name} would work it out. Nothing was done, as this was a dry run."
        return replies.result(Run("", {}, "planned", message=message)) | {"untaught": True}
    try:
        model = model_settings.model_for(library, context)
    except DeskhandError as error:
        message = f"I know no task that does this. {error} {TEACH_ME}"
        return replies.result(Run("", {}, "stuck", message=message)) | {"untaught": True}
    recogniser.warm_up()
    known = briefings.background(library, masked(request)[0], context)
    advice = "If several records fit the request, or none does, ask the user or give up."
    known[0]["The task for this request has stopped"] = [quoted(stuck_at), advice] if stuck_at else []
    with context.access.occupied(context.watcher, context.stop) as desktop:
        tried = attempt(library, request, known, model, desktop, context)
        draft = (
            drafting.draft_of(library, request, tried.run, tried.number, tried.agent, context)
            if tried.run.status == "done"
            else None
        )
    result = replies.result(tried.run, tried.number) | {"tokens": tried.run.tokens}
    if not draft:
        return result if tried.run.status in ("done", "stopped") else result | {"untaught": True}
    if context.keep or (context.ask_yes and context.ask_yes(drafts.offer(draft))):
        task = drafts.keep(library, tried.number, None, context.watcher, draft.secrets)
        return result | {"task": task, "kept": True}
    return result | {"kept": False}


def masked(request: str) -> tuple[str, dict[str, str]]:
    """Returns the request with its passwords hidden, and those passwords keyed by the names that replace them."""
    said = {f"request/{number}": text for number, text in enumerate(Sentence(request).announced_secrets, 1)}
    for name, text in sorted(said.items(), key=lambda pair: -len(pair[1])):
        request = request.replace(text, f"{HIDDEN} (the secret {name})")
    return request, said


def attempt(
    library: Library,
    request: str,
    known: tuple[dict[str, list[str]], dict[str, str]],
    model: Model,
    desktop: Desktop,
    context: JobContext,
    amend: Callable[[Permissions], None] = lambda permissions: None,
) -> Attempt:
    (shown, said), (background, facts) = masked(request), known
    run = Run(
        "", dict(facts), facts={subject: subject for subject in facts}, desktop=context.access.name, request=shown
    )
    settings.expire_pictures(library)
    number = library.store.begin_run("", 0, process_mark(), as_json(run))
    context.watcher({"event": "run", "run": number, "task": ""})
    permissions = briefings.permissions_for(library, shown, desktop, context)
    amend(permissions)
    model.tokens = 0
    with working(library, run, number, model, permissions, model_settings.limits(library), desktop, context, said) as (
        agent,
        budget,
    ):
        tried = Attempt(run, number, agent)
        try:
            with run_records.ended_by_errors(run):
                try:
                    answer = agent.solve(Briefing(shown, background))
                except NotAllowed:
                    tried.held = True
                    raise
                except ModelError as error:
                    raise ModelError(f"{error} {TEACH_ME}") from error
                run.status, run.message = (
                    "done",
                    f"The model says: {answer}" if answer else "The model says it is done.",
                )
        finally:
            tried.mistakes = budget.mistakes
            # Some text is known to be a password only from the field it was typed into, so hide it now.
            clean = partial(_without, [text for name, text in agent.log.secrets.items() if name.startswith("typed/")])
            run.request, run.message = clean(run.request), clean(run.message)
            for step in run.steps:
                step.description, step.why = clean(step.description), clean(step.why)
            drafts.keep_turns(library, number, run.request, agent.turns, clean)
    if any(name.startswith("typed/") for name in agent.log.secrets):
        library.store.db.wipe()
    return tried


def _without(secrets: list[str], text: str) -> str:
    return reduce(lambda rest, secret: rest.replace(secret, HIDDEN), secrets, text)


@contextlib.contextmanager
def working(
    library: Library,
    run: Run,
    number: int,
    model: Model,
    permissions: Permissions,
    limits: Limits,
    desktop: Desktop,
    context: JobContext,
    secrets: dict[str, str],
) -> Iterator[tuple[Agent, Budget]]:
    """Yields an agent and its budget. The agent's steps are stored in the record of `run`."""
    budget, kept, started = Budget(limits), trace.Trace(library, None, run, number), time.monotonic()

    def ask(question: str) -> bool:
        with budget.paused():
            return execution.wait_for_yes(question, kept, context)

    permissions.ask = ask if permissions.ask else None
    toolbox = LibraryToolbox(library, desktop, context, budget)
    agent = Agent(
        model, toolbox, Guard(permissions), budget, run, desktop, execution.options_for(library, kept, context)
    )
    agent.thinking, toolbox.said_secrets = context.access.resting, secrets
    agent.log.secrets |= secrets
    agent.log.hidden = toolbox.known_secrets()
    model_settings.announce(model.choice, context)
    try:
        yield agent, budget
    except Exception as error:
        run_records.end(run, error)
        raise
    finally:
        run.seconds, run.tokens = round(run.seconds + time.monotonic() - started, 2), run.tokens + model.tokens
        kept.save_end()
        context.watcher({"event": "sent"})
