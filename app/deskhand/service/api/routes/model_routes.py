"""The routes for the model, and for what it has worked out."""

from deskhand.service import replies
from deskhand.service.api.routing import route
from deskhand.service.library.library import Library
from deskhand.service.model_runs import model_settings
from deskhand.task.events import Event
from deskhand.task.reply_models import ModelTest, TaskDetails


@route("POST", "/model/test")
def test(library: Library, model: dict[str, str] | None = None) -> ModelTest:
    """Sends the model a test request."""
    return model_settings.test(library, model or {})


@route("POST", "/model/key")
def keep_key(library: Library, key: str, model: dict[str, str] | None = None) -> None:
    """Stores the model's API key."""
    model_settings.keep_key(library, model or {}, key)


@route("POST", "/run/keep")
def keep(library: Library, number: int | None = None, name: str | None = None) -> TaskDetails:
    """Keeps a model's run as a task."""
    from deskhand.service.model_runs import drafts

    warnings: list[Event] = []
    task = library.task(drafts.keep(library, number, name, warnings.append))
    message = " ".join(
        [
            *(event["message"] for event in warnings if event["event"] == "warning"),
            "Kept. From now on this needs no model.",
        ]
    )
    return {**replies.task_details(task), "message": message}
