"""Sends one HTTP request to the service, and returns its answer or raises its error."""

import contextlib
import json
from typing import Any
from urllib.parse import urlencode, urlsplit

from deskhand.task.errors import INPUT_CODES, BadInput, DeskhandError, ErrorCode, Stopped

# This time-out, in seconds, allows for the slowest request: opening an application from a cold disk.
PATIENCE = 120


class Unreachable(DeskhandError):
    """The service does not answer."""

    code: ErrorCode = "unreachable"


def error_from(told: dict[str, Any]) -> DeskhandError:
    """Build the exception for an error reply."""
    if told["code"] == "stopped":
        return Stopped(told["message"])
    return (BadInput if told["code"] in INPUT_CODES else DeskhandError)(told["message"], code=told["code"])


class Transport:
    """Calls the service over HTTP. It follows no redirect and uses no proxy, so the token goes only to this URL."""

    def __init__(self, url: str, token: str) -> None:
        self.url, self.token = url.rstrip("/"), token.strip()
        try:
            self._parts = parts = urlsplit(self.url)
            sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            sound = False
        if not sound or not (url.isascii() and url.isprintable()) or " " in url or parts.query or parts.username:
            raise BadInput(f'"{url}" is no address of a service. Give one like http://127.0.0.1:8765.')
        if not (self.token and self.token.isascii() and self.token.isprintable()):
            raise BadInput(
                "I need that service's token. Put what `deskhand serve --token` prints there in DESKHAND_TOKEN."
            )

    def call(self, method: str, path: str, arguments: dict[str, Any]) -> Any:
        import http.client

        arguments = {name: value for name, value in arguments.items() if value is not None}
        if (body := arguments.pop("content", None)) is None and method == "POST":
            body, arguments = json.dumps(arguments).encode(), {}
        query = urlencode({name: json.dumps(v) if isinstance(v, bool) else v for name, v in arguments.items()})
        kind = http.client.HTTPSConnection if self._parts.scheme == "https" else http.client.HTTPConnection
        try:
            with contextlib.closing(kind(self._parts.netloc, timeout=PATIENCE)) as connection:
                with contextlib.suppress(BrokenPipeError, ConnectionResetError):  # the service may refuse mid-upload
                    headers = {"Authorization": f"Bearer {self.token}"}
                    connection.request(method, f"{self._parts.path}{path}?{query}", body, headers)
                response = connection.getresponse()
                content = response.read()
        except (OSError, UnicodeError, http.client.HTTPException) as error:
            reason = getattr(error, "strerror", None) or error
            raise Unreachable(f"The service at {self.url} does not answer ({reason}). Check that it runs.") from error
        if response.status == 200 and response.getheader("Content-Type") == "application/octet-stream":
            return content
        try:
            answer = json.loads(content)
            if response.status != 200:
                raise error_from(answer["error"])
        except (ValueError, KeyError, TypeError) as error:
            message = f"{self.url} answered {response.status}, and is no Deskhand of this version. Check the address."
            raise DeskhandError(message) from error
        return answer
