"""One try of a model at a request, from its briefing to its record."""

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

from deskhand.agent.guard import Guard, Held, Leave
from deskhand.agent.limits import Budget, Limits
from deskhand.agent.loop import Agent
from deskhand.agent.model import Model, ModelError
from deskhand.agent.prompt import Briefing
from deskhand.agent.view import HIDDEN
from deskhand.desktop.protocol import Desktop
from deskhand.screen.pixels import recogniser
from deskhand.service import pages, running, settings, trace
from deskhand.service.library import Library, as_json, process_mark
from deskhand.service.order import Order
from deskhand.service.solving import chosen, context, drafts
from deskhand.service.solving.means import LibraryMeans
from deskhand.task.errors import DeskhandError
from deskhand.task.run import Run
from deskhand.teaching.sentence import Sentence

TEACH_ME = 'Or show it to me with `deskhand teach NAME --say "SENTENCE"`.'


@dataclass
class Attempt:
    run: Run
    number: int
    agent: Agent
    mistakes: int = 0
    held: bool = False  # by the guard


def ask(library: Library, request: str, order: Order) -> dict[str, Any]:
    if order.dry_run:
        name = chosen.needed(library, order.model).name
        message = f"No task does this, so {name} would work it out. Nothing was done, as this was a dry run."
        return pages.result(Run("", {}, "planned", message=message)) | {"untaught": True}
    try:
        model = chosen.model_for(library, order)
    except DeskhandError as error:
        message = f"I know no task that does this. {error} {TEACH_ME}"
        return pages.result(Run("", {}, "stuck", message=message)) | {"untaught": True}
    recogniser.warm_up()
    known = context.background(library, masked(request)[0], order)
    with order.desk.occupied(order.watcher, order.stop) as desktop:
        tried = attempt(library, request, known, model, desktop, order)
        draft = drafts.make(library, request, tried.number, tried.agent, order) if tried.run.status == "done" else None
    result = pages.result(tried.run, tried.number) | {"tokens": tried.run.tokens}
    if not draft:
        return result | ({} if tried.run.status in ("done", "stopped") else {"untaught": True})
    if order.keep or (order.ask_yes and order.ask_yes(drafts.offer(draft))):
        task = drafts.keep(library, tried.number, None, order.watcher, draft.secrets)
        return result | {"task": task, "kept": True}
    return result | {"kept": False}


def masked(request: str) -> tuple[str, dict[str, str]]:
    """The request without what it calls a password, and those by a name."""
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
    order: Order,
    amend: Callable[[Leave], None] = lambda leave: None,
) -> Attempt:
    (shown, said), (background, facts) = masked(request), known
    run = Run("", dict(facts), facts={subject: subject for subject in facts}, desktop=order.desk.name, request=shown)
    settings.expire_pictures(library)
    number = library.store.begin_run("", 0, process_mark(), as_json(run))
    order.watcher({"event": "run", "run": number, "task": ""})
    leave = context.leave_for(library, shown, desktop, order)
    amend(leave)
    model.tokens = 0
    with working(library, run, number, model, leave, chosen.limits(library), desktop, order, said) as (agent, budget):
        tried = Attempt(run, number, agent)
        try:
            with running.ended_by_errors(run):
                try:
                    answer = agent.solve(Briefing(shown, background))
                except Held:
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
            # Only the field showed that some text was a password.
            clean = partial(_without, [text for name, text in agent.deeds.secrets.items() if name.startswith("typed/")])
            run.request, run.message = clean(run.request), clean(run.message)
            for step in run.steps:
                step.description, step.why = clean(step.description), clean(step.why)
            drafts.keep_turns(library, number, run.request, agent.turns, clean)
    if any(name.startswith("typed/") for name in agent.deeds.secrets):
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
    leave: Leave,
    limits: Limits,
    desktop: Desktop,
    order: Order,
    secrets: dict[str, str],
) -> Iterator[tuple[Agent, Budget]]:
    """An agent whose steps go on that run's record."""
    budget, kept, started = Budget(limits), trace.Trace(library, None, run, number), time.monotonic()

    def ask(question: str) -> bool:
        with budget.paused():
            return running.wait_for_yes(question, kept, order)

    leave.ask = ask if leave.ask else None
    means = LibraryMeans(library, desktop, order, budget)
    agent = Agent(model, means, Guard(leave), budget, run, desktop, running.options_for(library, kept, order))
    agent.thinking, means.said_secrets = order.desk.resting, secrets
    agent.deeds.secrets |= secrets
    agent.hidden = means.known_secrets()
    chosen.announce(model.choice, order)
    try:
        yield agent, budget
    except Exception as error:
        running.end(run, error)
        raise
    finally:
        run.seconds, run.tokens = round(run.seconds + time.monotonic() - started, 2), run.tokens + model.tokens
        kept.save()
        order.watcher({"event": "sent"})
