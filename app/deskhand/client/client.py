"""The service's routes as methods. All data is plain JSON, with the keys that `deskhand --json` prints."""

import contextlib
import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from deskhand.client import local, transfers
from deskhand.client.folder import data_folder
from deskhand.client.job import Job
from deskhand.client.live import Live
from deskhand.client.transport import Transport, Unreachable
from deskhand.task.run import OWN

Data = dict[str, Any]
Values = Mapping[str, str] | None


class Client:
    """A client of the service at `server`, or else of the local service, which a request starts if need be.

    Threads can share one client.
    """

    def __init__(
        self, server: str | None = None, token: str | None = None, home: Path | str | None = None, start: bool = True
    ) -> None:
        self.home, self.server, self._start = data_folder(home), server, start
        self._remote: Transport | None = None
        if server is not None:
            token = token or os.environ.get("DESKHAND_TOKEN")
            near = None if token else local.found(self.home)
            self._remote = Transport(server, token or (near.token if near and near.url == server.rstrip("/") else ""))
        self._near: tuple[Transport, float] | None = None

    def _transport(self) -> Transport:
        if self._remote:
            return self._remote
        # Finding the local service takes a moment, so a burst of requests reuses the result for a second.
        if not self._near or time.monotonic() - self._near[1] > 1:
            if not (transport := local.started(self.home) if self._start else local.found(self.home)):
                raise Unreachable("The service has been ended.")
            self._near = transport, time.monotonic()
        return self._near[0]

    def request(self, method: str, path: str, /, **arguments: Any) -> Any:
        """Call any route of the service. An argument named `content` is sent as an upload."""
        try:
            return self._transport().call(method, path, arguments)
        except Unreachable:
            self._near = None
            raise

    def ask(self, sentence: str, **options: Any) -> Job:
        return self._submit({"do": "ask", "sentence": sentence} | options)

    def run(self, task: str, values: Values = None, **options: Any) -> Job:
        return self._submit({"do": "run", "task": task, "values": dict(values or {})} | options)

    def teach(self, task: str | None, sentence: str, **options: Any) -> Job:
        return self._submit({"do": "teach", "task": task, "sentence": sentence} | options)

    def go_on(self, run: int | None = None, **options: Any) -> Job:
        return self._submit({"do": "continue", "run": run} | options)

    def schedule(self, task: str, when: str, values: Values = None, **options: Any) -> Job:
        return self._submit({"do": "schedule", "task": task, "when": when, "values": dict(values or {})} | options)

    def recall(self, words: str) -> Job:
        return self._submit({"do": "recall", "words": words})

    def _submit(self, work: Data) -> Job:
        if not self._remote and work.get("desktop", "") not in ("", OWN):
            self._introduce_screen()
        return self.job(self.request("POST", "/jobs", work={"zone": local.time_zone()} | work)["job"])

    def _introduce_screen(self) -> None:
        variables = {name: os.environ[name] for name in local.SESSION_VARIABLES if name in os.environ}
        self.request("POST", "/session", variables=variables) if "DISPLAY" in variables else self.status()

    def job(self, number: int) -> Job:
        return Job(self._transport(), number)

    def live(self, screen: bool = False) -> Live:
        live = Live(self._transport())
        live.send(screen=screen)
        return live

    def status(self) -> Data:
        return dict(self.request("GET", "/status"))

    def tasks(self) -> list[Data]:
        return list(self.request("GET", "/tasks"))

    def task(self, name: str) -> Data:
        return dict(self.request("GET", "/task", name=name))

    def runs(self, task: str | None = None, most: int = 20) -> list[Data]:
        return list(self.request("GET", "/runs", task=task, most=most))

    def trace(self, run: int) -> Data:
        return dict(self.request("GET", "/run", number=run))

    def readings(self, task: str) -> list[Data]:
        return list(self.request("GET", "/readings", task=task))

    def schedules(self) -> list[Data]:
        return list(self.request("GET", "/schedules"))

    def reschedule(self, number: int, **change: Any) -> Data:
        return dict(self.request("POST", "/schedule", number=number, change=change))

    def unschedule(self, number: int) -> None:
        self.request("DELETE", "/schedule", number=number)

    def run_each(self, task: str, file: Path, values: Values = None, **options: Any) -> Job:
        """Run the task for each row of a spreadsheet.

        A remote service gets a copy of the file in its shared folder, and writes the results beside that copy.
        """
        path = transfers.uploaded(file, self.request) if self._remote else str(file.absolute())
        return self.run(task, values, each=path, **options)

    def end_service(self) -> bool:
        """Stop the service, and return whether it was running."""
        if self._remote:
            self.request("POST", "/end")
            return True
        was_running, deadline = local.is_running(self.home), time.monotonic() + local.START_SECONDS
        asked = False
        while local.is_running(self.home):
            if not asked and (transport := local.found(self.home)):
                with contextlib.suppress(Unreachable):
                    asked = transport.call("POST", "/end", {}) is None
            if time.monotonic() > deadline:
                raise Unreachable("The service does not end. Its process number is in service.json in the data folder.")
            time.sleep(0.05)
        self._near = None
        return was_running
