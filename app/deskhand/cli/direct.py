"""The command line as a client that starts no service where it needs none: it runs the service's code itself."""

import contextlib
import sys
from collections.abc import Callable
from functools import cached_property
from typing import Any

import msgspec

from deskhand.client import BadInput, Client, Job, local
from deskhand.client.client import Data
from deskhand.client.job import Event
from deskhand.service import work
from deskhand.service.desks import Desk
from deskhand.service.library import Library
from deskhand.service.models import Models
from deskhand.service.order import Order
from deskhand.task.run import HERE, OWN

USUAL_DESKTOP = OWN if sys.platform.startswith("linux") else HERE


class Direct(Client):
    @cached_property
    def library(self) -> Library:
        return Library(self.home)

    def close(self) -> None:
        if "library" in vars(self):
            self.library.close()

    def request(self, method: str, path: str, /, **arguments: Any) -> Any:
        from deskhand.service.api import models, records, routing

        route = routing.ROUTES.get((method, path))
        if not route or route.handler.__module__ not in (records.__name__, models.__name__):
            return super().request(method, path, **arguments)
        result = route.call(self.library, arguments)
        return result if isinstance(result, bytes) else _as_json(result)

    def _submit(self, fields: Data) -> Job:
        try:
            wish: work.Work = msgspec.convert(fields, work.Work)
        except msgspec.ValidationError as error:
            raise BadInput(f"I cannot use that: {error}.") from error
        desktop = work.desktop_for(self.library, wish)
        if desktop not in ("", OWN):
            return _DirectJob(self, wish, desktop)
        if not local.is_running(self.home):
            if wish.dry_run or self._needs_no_desktop(wish):
                return _DirectJob(self, wish, USUAL_DESKTOP)
            if isinstance(wish, work.Run | work.Schedule):  # bad input is refused without starting anything
                work.carry_out(self.library, msgspec.structs.replace(wish, dry_run=True), Order())
        return super()._submit(fields)

    def _needs_no_desktop(self, wish: work.Work) -> bool:
        if isinstance(wish, work.Ask):
            from deskhand.service import asking

            return asking.is_only_talk(self.library, wish.sentence, wish.model)
        return isinstance(wish, work.Recall)


class _DirectJob(Job):
    def __init__(self, client: Direct, wish: work.Work, desktop: str) -> None:
        self._client, self._wish, self._order = client, wish, Order(Desk(desktop))
        self._answer: bool | str = ""

    def wait(self, listener: Callable[[Event], object] = lambda event: None) -> Data:
        def ask(kind: str, message: str) -> bool | str:
            listener({"event": "question", "question": 0, "kind": kind, "message": message})
            return self._answer

        def tell(event: Event) -> None:
            listener(event)

        order = self._order
        order.watcher = tell
        if self._wish.attended:
            order.ask_yes = lambda question: ask("yes", question) is True
            order.ask_value, order.ask_secret = lambda q: str(ask("value", q)), lambda name: str(ask("secret", name))
        with contextlib.closing(Models(keep=True)) as order.models:  # a guess and a model's briefing both need it
            result: Data = _as_json(work.carry_out(self._client.library, self._wish, order))
        if result.get("schedule"):
            self._client._introduce_screen()  # which starts the service, as someone must be there when it is due
        return result

    def answer(self, question: int, answer: bool | str) -> None:
        self._answer = answer

    def finish(self) -> None:
        self._order.stop.set()


def _as_json(data: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(data))
