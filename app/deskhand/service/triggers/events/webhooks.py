"""The address and token of an incoming webhook, and the sending of a result to an outgoing one."""

import contextlib
import hmac
import json
import socket
import threading
from collections.abc import Mapping
from urllib.parse import urlsplit

import msgspec

from deskhand.client import local
from deskhand.client.folder import ADDRESS
from deskhand.service.library.library import Library
from deskhand.service.token_digests import digest_of
from deskhand.task.errors import BadInput
from deskhand_memory.schedule_rows import ScheduleRow

HOOKS = "/hooks/"
LARGEST_CALL = 2**16
LONGEST_ADDRESS = 2000
SENDING_SECONDS = 10
PAUSES = (0, 2, 10)  # seconds before each try
_PORT = "hook-port"  # it is stored among the settings, but is not one that users change


def lasting_port(library: Library) -> int:
    return int(library.store.setting(_PORT) or 0)


def keep_port(library: Library, port: int) -> None:
    if not lasting_port(library):
        library.store.set_setting(_PORT, str(port))


def address_of(library: Library, number: int) -> str:
    """Returns a webhook's address. If the service has never run, this fixes the port that it will listen on."""
    url = ""
    with contextlib.suppress(OSError, ValueError, KeyError):
        url = json.loads((library.store.folder / ADDRESS).read_text())["url"] * local.is_running(library.store.folder)
    if not lasting_port(library):
        with socket.create_server(("127.0.0.1", 0)) as free:
            keep_port(library, urlsplit(url).port or free.getsockname()[1])
    return f"{url or f'http://127.0.0.1:{lasting_port(library)}'}{HOOKS}{number}"


def opened_by(library: Library, number: int, token: str) -> ScheduleRow | None:
    """Returns the schedule with this number if it is a webhook, and this is its token."""
    with contextlib.suppress(msgspec.DecodeError, KeyError, TypeError):
        row = library.schedules.get(number)
        if row and hmac.compare_digest(msgspec.json.decode(row.body)["event"]["token_digest"], digest_of(token)):
            return row
    return None


def host_of(address: str) -> str:
    """Returns the host of an outgoing webhook. The rest of its address is often a secret, so it is never shown."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(address)
        is_plain = len(address) <= LONGEST_ADDRESS and address.isprintable() and " " not in address
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and is_plain:
            return parts.hostname
    raise BadInput("A result can be posted only to an address that starts with https:// or http://. Check the address.")


def post(address: str, result: Mapping[str, object], stop: threading.Event) -> str:
    """Sends the result as JSON, and returns what went wrong, or ""."""
    import httpx2

    fault = "the service was ended"
    for pause in PAUSES:
        if pause and stop.wait(pause):
            break
        try:
            # The key lets the receiver tell a second try from a second run.
            headers = {"Content-Type": "application/json", "Idempotency-Key": f"deskhand-run-{result.get('run')}"}
            with httpx2.stream(
                "POST", address, content=msgspec.json.encode(result), headers=headers, timeout=SENDING_SECONDS
            ) as reply:
                if reply.is_success:
                    return ""
                fault = f"it answered with status {reply.status_code}"
                if not reply.is_server_error:
                    break
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            fault = f"it could not be reached ({type(error).__name__})"
    return fault
