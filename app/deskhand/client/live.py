"""A WebSocket that streams the service's events and the assistant's desktop, and carries a person's input back."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from deskhand.client.transport import Transport, Unreachable

LARGEST_PICTURE = 64 * 2**20


class Picture(NamedTuple):
    """An update to a screen of this size: PNG or JPEG images, each with its x and y, to be drawn in order."""

    size: tuple[int, int]
    regions: list[tuple[int, int, bytes]]


class Live:
    """A live connection to the service. Only one thread may receive, but any thread may send."""

    def __init__(self, transport: Transport) -> None:
        from websockets.sync.client import connect

        self._url, self._stack = transport.url, contextlib.ExitStack()
        with self._connected():
            opening = connect(
                f"ws{transport.url.removeprefix('http')}/live",
                additional_headers={"Authorization": f"Bearer {transport.token}"},
                proxy=None,
                compression=None,
                max_size=LARGEST_PICTURE,
                close_timeout=1,
            )
            self._socket = self._stack.enter_context(opening)

    @contextlib.contextmanager
    def _connected(self) -> Iterator[None]:
        from websockets.exceptions import WebSocketException

        try:
            yield
        except TimeoutError:
            raise
        except (OSError, WebSocketException) as error:
            raise Unreachable(f"The service at {self._url} has closed the connection, or refused it.") from error

    def receive(self, timeout: float | None = None) -> dict[str, Any] | Picture | None:
        """The next event or picture; None after the time-out."""
        with contextlib.suppress(TimeoutError), self._connected():
            if isinstance(message := self._socket.recv(timeout), str):
                return dict(json.loads(message))
            self.send(shown=True)
            return msgspec.msgpack.decode(message, type=Picture)
        return None

    def send(self, **message: Any) -> None:
        with self._connected():
            self._socket.send(json.dumps(message))

    def close(self) -> None:
        self._stack.close()

    def __enter__(self) -> "Live":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
