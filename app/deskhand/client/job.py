"""A request that the service is working on."""

from collections.abc import Callable
from typing import Any

from deskhand.client.transport import Transport, Unreachable, error_from

POLL_SECONDS = 20
Event = dict[str, Any]


class Job:
    """A handle to a job in the service. The job goes on whether or not anyone waits for it."""

    def __init__(self, transport: Transport, number: int) -> None:
        self._transport, self.number = transport, number

    def _call(self, method: str, path: str, **arguments: Any) -> Any:
        return self._transport.call(method, path, {"job": self.number} | arguments)

    def events(self) -> list[Event]:
        """Return the job's events so far."""
        return list(self._call("GET", "/job")["events"])

    def wait(self, listener: Callable[[Event], object] = lambda event: None) -> dict[str, Any]:
        """Wait for the job and return its result. The listener gets every event from the start, on this thread."""
        since = 0
        while True:
            try:
                news = self._call("GET", "/job", since=since, wait=POLL_SECONDS)
            except Unreachable as error:
                message = (
                    "Outcome unknown: I lost the service in the middle. See `deskhand list runs` before you repeat it."
                )
                raise Unreachable(message) from error
            since = news["next"]
            for event in news["events"]:
                if event["event"] != "end":
                    listener(event)
                elif "error" in event:
                    raise error_from(event["error"])
                else:
                    return dict(event["result"])

    def answer(self, question: int, answer: bool | str) -> None:
        self._call("POST", "/job/answer", question=question, answer=answer)

    def stop(self) -> None:
        self._call("POST", "/job/stop")

    def finish(self) -> None:
        """End a lesson and save it. If the job is a run, stop it."""
        self.steer("finish")

    def steer(self, action: str, **details: Any) -> None:
        self._call("POST", "/job/steer", action=action, **details)
