"""Sends many D-Bus calls at once, and gives up on an application that does not answer."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus
from dbus_fast.errors import AuthError, DBusFastError

# With more calls under way, the socket's buffer overflows.
CALLS_IN_FLIGHT = 64
# An application that answers nothing for this long is taken to hang.
SILENCE_SECONDS = 1.5
# `Bus.meanwhile` is called this often during a wait.
TURN_SECONDS = 0.05

Address = tuple[str, str]  # a name on the bus, and an object's path


class Unanswered(Exception):
    """The application hangs, or the bus has gone."""


class Call(NamedTuple):
    to: Address
    interface: str
    member: str
    signature: str = ""
    arguments: tuple[Any, ...] = ()


def method(to: Address, interface: str, member: str, signature: str = "", *arguments: Any) -> Call:
    return Call(to, f"org.a11y.atspi.{interface}", member, signature, arguments)


def attribute(to: Address, interface: str, name: str) -> Call:
    return Call(to, "org.freedesktop.DBus.Properties", "Get", "ss", (f"org.a11y.atspi.{interface}", name))


def pid_of(application: Address) -> Call:
    bus_itself = "org.freedesktop.DBus", "/org/freedesktop/DBus"
    return Call(bus_itself, bus_itself[0], "GetConnectionUnixProcessID", "s", (application[0],))


class Bus:
    """A connection to the accessibility bus. Only one thread may use it at a time."""

    def __init__(self, address: str) -> None:
        self._loop = asyncio.new_event_loop()
        self._waiting: dict[int, Callable[[Message], None]] = {}
        self.meanwhile: Callable[[], None] = lambda: None
        self._turn_at = 0.0
        try:
            self._bus = self._loop.run_until_complete(asyncio.wait_for(self._connect(address), SILENCE_SECONDS))
        except (OSError, EOFError, AuthError, DBusFastError) as error:
            self._loop.close()
            raise Unanswered from error

    async def _connect(self, address: str) -> MessageBus:
        bus = await MessageBus(address).connect()
        bus.add_message_handler(self._hear)
        return bus

    def _hear(self, message: Message) -> bool:
        if handler := self._waiting.pop(message.reply_serial, None):
            handler(message)
        return bool(handler)

    def ask(self, calls: Sequence[Call]) -> list[Any]:
        """The value of each reply, or None where the application refused the call."""
        try:
            return self._loop.run_until_complete(self._ask(calls)) if calls else []
        except (OSError, EOFError, DBusFastError) as error:
            raise Unanswered from error
        finally:
            self._waiting.clear()

    async def _ask(self, calls: Sequence[Call]) -> list[Any]:
        replies: list[Any] = [None] * len(calls)
        unsent, finished, heard_at = iter(enumerate(calls)), self._loop.create_future(), time.monotonic()

        def send_next() -> None:
            if not (entry := next(unsent, None)):
                return
            index, call = entry

            def take(reply: Message) -> None:
                nonlocal heard_at
                heard_at = time.monotonic()
                if reply.message_type is MessageType.METHOD_RETURN and reply.body:
                    value: Any = reply.body[0] if len(reply.body) == 1 else reply.body
                    replies[index] = value.value if call.member == "Get" else value
                send_next()
                if not self._waiting:
                    finished.set_result(None)

            serial = self._bus.next_serial()
            self._waiting[serial] = take
            body = list(call.arguments)
            message = Message(
                *call.to,
                call.interface,
                call.member,
                signature=call.signature,
                body=body,
                serial=serial,
                validate=False,
            )
            self._bus.send(message).add_done_callback(_ignore_failure)

        for _ in range(CALLS_IN_FLIGHT):
            send_next()
        while not finished.done():
            await asyncio.wait([finished], timeout=TURN_SECONDS)
            if time.monotonic() - heard_at > SILENCE_SECONDS or not self._bus.connected:
                raise Unanswered
            if time.monotonic() - self._turn_at > TURN_SECONDS:
                self.meanwhile()
                self._turn_at = time.monotonic()
        return replies

    def close(self) -> None:
        with contextlib.suppress(OSError, EOFError, DBusFastError):
            self._bus.disconnect()
            self._loop.run_until_complete(asyncio.sleep(0))  # this lets the bus close its socket
        self._loop.close()


def _ignore_failure(sending: "asyncio.Future[None]") -> None:
    """Keep asyncio from logging a failed send. The caller notices it as a missing reply."""
    if not sending.cancelled():
        sending.exception()
