"""Answers an MCP call before its client gives up on it. A run that takes longer goes on, under a handle."""

import concurrent.futures
import contextlib
import json
import secrets
import threading
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

import anyio

from deskhand.client import BadInput, DeskhandError, Job
from deskhand.client.client import Data

HANDLE = "_handle"
HANDLE_SCHEMA = {"type": "string", "description": 'Only to wait for a run that answered "running": its handle.'}
POLL_SECONDS = 0.05
Report = Callable[[int, str], Awaitable[object]]  # is given a rising number, and what is being done


@dataclass
class _Call:
    job: Job
    request: str
    handle: str = field(default_factory=lambda: secrets.token_hex(6))
    result: concurrent.futures.Future[Data] = field(default_factory=concurrent.futures.Future)
    doing: list[str] = field(default_factory=list)

    def follow(self) -> None:
        try:
            self.result.set_result(self.job.wait(self._hear))
        except Exception as error:
            self.result.set_exception(error)

    def _hear(self, event: Data) -> None:
        if text := event.get("description") or event.get("message"):
            self.doing.append(text)


class LongCalls:
    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._unanswered: dict[str, _Call] = {}  # by their handles

    async def answer(
        self, tool: str, arguments: Data, begin: Callable[[str, Data], Job | Data], report: Report
    ) -> Data:
        """A client that just repeats a call whose result it has not had gets that result, and no second run."""
        deadline, handle = time.monotonic() + self._patience, arguments.pop(HANDLE, None)
        request = json.dumps([tool, arguments], sort_keys=True)
        earlier = (
            one for one in self._unanswered.values() if (one.handle == handle if handle else one.request == request)
        )
        if not (call := next(earlier, None)):
            if handle:
                raise BadInput("No run waits under that handle. Its result was given already, or the server restarted.")
            if not isinstance(begun := await anyio.to_thread.run_sync(begin, tool, arguments), Job):
                return begun
            threading.Thread(target=(call := _Call(begun, request)).follow, daemon=True).start()
        try:
            await _wait(call, deadline, report)
        except anyio.get_cancelled_exc_class():
            with contextlib.suppress(DeskhandError):
                call.job.finish()
            self._unanswered.pop(call.handle, None)
            raise
        if call.result.done():
            self._unanswered.pop(call.handle, None)
            return call.result.result()
        self._unanswered[call.handle] = call
        message = f'It is still running. For its result, call this tool again with "{HANDLE}": "{call.handle}" added.'
        return {"status": "running", "message": message, "handle": call.handle}


async def _wait(call: _Call, deadline: float, report: Report) -> None:
    told = 0
    while not call.result.done() and time.monotonic() < deadline:
        if told < len(call.doing):
            await report(told := len(call.doing), call.doing[told - 1])
        await anyio.sleep(POLL_SECONDS)
