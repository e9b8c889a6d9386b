"""The command line's client. Where no service is needed, it runs the service's code in its own process."""

import contextlib
import sys
from collections.abc import Callable
from functools import cached_property
from typing import Any

import msgspec

from deskhand.client import BadInput, Client, Job, local
from deskhand.client.client import Data
from deskhand.client.job import Event
from deskhand.service.context import JobContext
from deskhand.service.desktops.desktop_access import DesktopAccess
from deskhand.service.embedders import Embedders
from deskhand.service.jobs import dispatch, job_requests
from deskhand.service.library.library import Library, StoreError
from deskhand.task.run import HERE, OWN

USUAL_DESKTOP = OWN if sys.platform.startswith("linux") else HERE


class DirectClient(Client):
    @cached_property
    def library(self) -> Library:
        return Library(self.home)

    def close(self) -> None:
        if "library" in vars(self):
            if self.library.store.db.has_written:  # someone who never starts the service needs copies too
                from deskhand.service.upkeep import daily_copies

                with contextlib.suppress(StoreError):
                    daily_copies.keep_todays(self.library)
            self.library.close()

    def request(self, method: str, path: str, /, **arguments: Any) -> Any:
        from deskhand.service.api import routing
        from deskhand.service.api.routes import library_routes, model_routes, table_routes  # noqa: F401 (they fill the table)

        if path == "/task/revise":  # this one is slow to import
            from deskhand.service.api.routes import review_routes  # noqa: F401
        if path == "/backup":
            from deskhand.service.api.routes import backup_routes  # noqa: F401
        route = routing.ROUTES.get((method, path))
        if not route or route.needs_service:
            return super().request(method, path, **arguments)
        result = route.call({"library": self.library}, arguments)
        return result if isinstance(result, bytes) else _as_json(result)

    def _submit(self, fields: Data) -> Job:
        try:
            request: job_requests.JobRequest = msgspec.convert(fields, job_requests.JobRequest)
        except msgspec.ValidationError as error:
            raise BadInput(f"I cannot use that: {error}.") from error
        desktop = dispatch.desktop_for(self.library, request)
        if desktop not in ("", OWN):
            return _DirectJob(self, request, desktop)
        if not local.is_running(self.home):
            if request.dry_run or self._needs_no_desktop(request):
                return _DirectJob(self, request, USUAL_DESKTOP)
            if isinstance(request, job_requests.RunRequest | job_requests.ScheduleRequest):
                # A dry run refuses bad input without starting the service.
                dispatch.carry_out(self.library, msgspec.structs.replace(request, dry_run=True), JobContext())
        return super()._submit(fields)

    def _needs_no_desktop(self, request: job_requests.JobRequest) -> bool:
        if isinstance(request, job_requests.AskRequest):
            from deskhand.service.requests import sentence_request

            return sentence_request.is_only_talk(self.library, request.sentence, request.model)
        return isinstance(request, job_requests.RecallRequest)


class _DirectJob(Job):
    def __init__(self, client: DirectClient, request: job_requests.JobRequest, desktop: str) -> None:
        self._client, self._request, self._context = client, request, JobContext(DesktopAccess(desktop))
        self._answer: bool | str = ""

    def wait(self, listener: Callable[[Event], object] = lambda event: None) -> Data:
        def ask(kind: str, message: str) -> bool | str:
            listener({"event": "question", "question": 0, "kind": kind, "message": message})
            return self._answer

        context = self._context
        context.watcher = lambda event: listener(dict(event))
        if self._request.attended:
            context.ask_yes = lambda question: ask("yes", question) is True
            context.ask_step = lambda step: ask("step", step) is True
            context.ask_value, context.ask_secret = (
                lambda q, expects="": str(ask("value", q)),
                lambda name: str(ask("secret", name)),
            )
        # The embedding model stays loaded, as a guess and a model's briefing both need it.
        with contextlib.closing(Embedders(keep=True)) as context.embedders:
            result: Data = _as_json(dispatch.carry_out(self._client.library, self._request, context))
        if result.get("schedule"):
            # This starts the service, which must be running when the schedule is due.
            self._client._introduce_screen()
        return result

    def answer(self, question: int, answer: bool | str) -> None:
        self._answer = answer

    def finish(self) -> None:
        self._context.stop.set()


def _as_json(data: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(data))
