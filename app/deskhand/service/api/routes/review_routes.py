"""The routes with which a window shows tasks at a glance, and changes what the command line does not."""

import contextlib

import msgspec
from typing_extensions import TypedDict

from deskhand.service import replies
from deskhand.service.api.routing import route
from deskhand.service.editing import revisions
from deskhand.service.library.library import Library
from deskhand.service.library.text_limits import check_request, check_text
from deskhand.service.model_runs import model_settings
from deskhand.service.requests import task_overview
from deskhand.task import tree
from deskhand.task.errors import BadInput, DeskhandError
from deskhand.task.model.locators import Crop, Pictured, with_keys
from deskhand.task.model.step_parts import targets_of
from deskhand.task.reply_models import Need, RunResult, TaskDetails, TaskOverview, UnusableTask


class SecretEntry(TypedDict):
    task: str
    secret: str
    kept: bool


@route("GET", "/overview")
def overview(library: Library) -> list[TaskOverview | UnusableTask]:
    """Lists each task with its schedules, last run and latest readings."""
    return task_overview.overview(library)


@route("POST", "/task/revise")
def revise(library: Library, name: str, revision: revisions.Revision, version: int | None = None) -> TaskDetails:
    """Applies a revision, unless `version` is given and is no longer the newest."""
    revisions.revise(library, name, version, revision)
    return replies.task_details(library.task(name))


@route("GET", "/task/picture")
def step_picture(library: Library, name: str, step: int) -> bytes:
    """Returns a PNG of a step's taught target, or nothing."""
    steps = (one for one in tree.steps_in(library.task(name).task.steps, ways=True) if one.id == step)
    pictures = (
        part.picture
        for one in tree.gestures_in(steps)
        for target in targets_of(one)
        for part in with_keys(target)
        if isinstance(part, Pictured)
    )
    return next((picture.png for picture in pictures if isinstance(picture, Crop)), b"")


@route("POST", "/run/give-up")
def give_up(library: Library, number: int) -> None:
    """Ends a stuck run."""
    from deskhand.service.recovery import stuck_runs

    stuck_runs.give_up(library, number)


@route("POST", "/facts")
def remember(library: Library, text: str, instead_of: str = "") -> RunResult:
    """Keeps a fact or a note. `instead_of` is the subject of one that it replaces."""
    from deskhand.service.recall import personal_facts

    check_request(text)
    result = personal_facts.remember(library, text := " ".join(text.split()).removesuffix("."), dry_run=False)
    if instead_of and instead_of not in (result.values or [text.casefold()]):
        forget(library, instead_of)
    return replies.result(result)


@route("DELETE", "/facts")
def forget(library: Library, subject: str) -> None:
    """Forgets a fact or a note."""
    from deskhand.service.recall import personal_facts

    for memory in library.memories.of_kind("fact") + library.memories.of_kind("note"):
        if memory.subject == subject:
            personal_facts.forget(library, memory)


def _secrets(library: Library) -> list[tuple[str, str]]:
    return [(one.task.name, slot.name) for one in library.tasks()[0] for slot in one.task.slots if slot.secret]


@route("GET", "/secrets")
def secrets(library: Library) -> list[SecretEntry]:
    """Lists the secrets, without their text. The one without a task is the model's key."""
    names = _secrets(library)
    with contextlib.suppress(BadInput):
        names.insert(0, ("", model_settings.needed(library, {}).host))
    return [
        {"task": task, "secret": name, "kept": bool(library.secrets.stored(task or model_settings.KEYS, name))}
        for task, name in names
    ]


@route("POST", "/secrets")
def keep_secret(library: Library, task: str, secret: str, text: str) -> None:
    """Stores a secret, or deletes it if the text is empty."""
    if not task:
        model_settings.keep_key(library, {}, text)
        return
    if (key := (task, secret)) not in _secrets(library):
        raise BadInput(f'"{task}" has no secret "{secret}".')
    check_text(text, "The secret")
    if not text:
        library.secrets.delete(*key)
    elif not library.secrets.put(*key, text):
        raise DeskhandError("No keyring took it, so it is not kept. Unlock your keyring, or install one.")


@route("GET", "/needs")
def list_needs(library: Library) -> list[Need]:
    """Lists the newest 50 things that need the user, each with its `kind` and its `ways` on."""
    from deskhand.service.requests.needs import needs_of

    return needs_of(library)


@route("DELETE", "/needs")
def dismiss(library: Library, need: int) -> None:
    """Takes an item off that list, and ends its run if that is stuck."""
    from deskhand.service.recovery.stuck_runs import give_up
    from deskhand.service.requests.needs import MOST_LOOKED_AT

    for row in library.needs.latest(MOST_LOOKED_AT):
        if row.id == need and row.run and library.run(row.run).run.status == "stuck":
            give_up(library, row.run)
    library.needs.remove(need)


@route("POST", "/task/answer")
def answer(library: Library, name: str, step: int, label: str) -> None:
    """Answers the open question about a step."""
    from deskhand.service.editing.review_questions import questions_about

    saved = library.task(name)
    offered = (
        one
        for question in questions_about(library, saved.task)
        if question["step"] == step
        for one in question["answers"]
    )
    if not (chosen := next((one for one in offered if one["label"] == label), None)):
        raise BadInput("That question is no longer open.")
    revisions.revise(library, name, saved.version, msgspec.convert(chosen["revision"], revisions.Revision))
