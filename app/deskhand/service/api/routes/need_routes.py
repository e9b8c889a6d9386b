"""The routes for the list of what needs the user."""

import msgspec

from deskhand.service.api.routing import route
from deskhand.service.library.library import Library
from deskhand.task.errors import BadInput
from deskhand.task.reply_models import Need


@route("GET", "/needs")
def list_needs(library: Library) -> list[Need]:
    from deskhand.service.requests.needs import needs_of

    return needs_of(library)


@route("DELETE", "/needs")
def dismiss(library: Library, need: int) -> None:
    """Takes an item off the list. If it is a stuck run, that ends."""
    from deskhand.service.recovery.stuck_runs import give_up
    from deskhand.service.requests.needs import MOST_LOOKED_AT

    for row in library.needs.latest(MOST_LOOKED_AT):
        if row.id == need and row.run and library.run(row.run).run.status == "stuck":
            give_up(library, row.run)
    library.needs.remove(need)


@route("POST", "/task/answer")
def answer(library: Library, name: str, step: int, label: str) -> None:
    """Gives one of the answers that the task's open question about this step offers."""
    from deskhand.service.editing.review_questions import open_questions
    from deskhand.service.editing.revisions import Revision, revise

    saved = library.task(name)
    offered = (
        one for question in open_questions(saved.task) if question["step"] == step for one in question["answers"]
    )
    if not (chosen := next((one for one in offered if one["label"] == label), None)):
        raise BadInput("That question is no longer open.")
    revise(library, name, saved.version, msgspec.convert(chosen["revision"], Revision))
