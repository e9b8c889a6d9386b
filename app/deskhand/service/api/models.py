"""The routes for the model, and for what it has worked out."""

from deskhand.service import pages
from deskhand.service.api.routing import route
from deskhand.service.library import Library
from deskhand.service.pages import Data
from deskhand.service.solving import chosen
from deskhand.task.run import Event


@route("POST", "/model/test")
def test(library: Library, model: dict[str, str] | None = None) -> Data:
    return chosen.test(library, model or {})


@route("POST", "/model/key")
def keep_key(library: Library, key: str, model: dict[str, str] | None = None) -> None:
    chosen.keep_key(library, model or {}, key)


@route("POST", "/run/keep")
def keep(library: Library, number: int | None = None, name: str | None = None) -> Data:
    from deskhand.service.solving import drafts

    warnings: list[Event] = []
    task = library.task(drafts.keep(library, number, name, warnings.append))
    message = " ".join([*(event["message"] for event in warnings), "Kept. From now on this needs no model."])
    return pages.task_page(task) | {"message": message}
