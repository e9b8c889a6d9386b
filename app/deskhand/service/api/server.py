"""Runs the service until it is told to end. Each data folder can have one service."""

import contextlib
import ctypes
import ipaddress
import json
import logging
import os
import secrets
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import filelock

from deskhand.client.folder import ADDRESS, LOCK, TOKEN
from deskhand.service.jobs.job_runner import MOST_JOBS
from deskhand.service.jobs.service import Service
from deskhand.service.library.library import Library, StoreError
from deskhand.service.triggers.events.webhooks import keep_port, lasting_port
from deskhand.task.errors import BadInput
from deskhand.task.events import Watcher

_M_ARENA_MAX = -8


def token_of(folder: Path) -> str:
    """Returns the service's token, and creates it if there is none.

    The token survives restarts, so remote clients need it only once. Delete its file to get a new one at next start.
    """
    file = folder / TOKEN
    with filelock.FileLock(folder / "token.lock"):
        file.touch(0o600)
        file.chmod(0o600)
        token = file.read_text("ascii", "replace").strip()
        if len(token) < 32 or not (token.isascii() and token.isprintable()):
            file.write_text(token := secrets.token_urlsafe(32))
    return token


def serve(library: Library, host: str, port: int, watcher: Watcher) -> None:
    # `serve --token` should not have to load the web server.
    from deskhand.service.api.gatekeeper import Gatekeeper
    from deskhand.service.api.http_app import build
    from deskhand.service.api.listeners import DeviceListener, answering, listening

    folder = library.store.folder
    logging.basicConfig(format="%(asctime)s %(message)s")
    # Limit malloc's arenas, or each job's thread would leave a heap of its own behind.
    with contextlib.suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").mallopt(_M_ARENA_MAX, 2)
    with contextlib.ExitStack() as stack:
        try:
            # A client may hold the lock for a moment, to see whether a service is running.
            stack.enter_context(filelock.FileLock(folder / LOCK, timeout=1))
        except filelock.Timeout as error:
            raise BadInput(f"A service is running for {folder} already. `deskhand serve --stop` ends it.") from error
        (folder / ADDRESS).unlink(missing_ok=True)
        listener = stack.enter_context(listening(host, port) if port else _on_lasting_port(library, host, watcher))
        service, token = Service(library), token_of(folder)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: threading.Thread(target=service.ending.set).start())
        address, port = listener.getsockname()[:2]
        if not ipaddress.ip_address(address).is_loopback:
            message = (
                "Other machines can reach this service, and plain HTTP shows them the token. Prefer an SSH tunnel."
            )
            watcher({"event": "warning", "message": message})
        near = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
        url = f"http://{f'[{near}]' if ':' in near else near}:{port}"
        with contextlib.suppress(StoreError):
            keep_port(library, port)
        threads = ThreadPoolExecutor(MOST_JOBS + 20, "request")  # each job's client blocks one thread
        stack.callback(threads.shutdown, wait=False, cancel_futures=True)
        app = build(service, threads)
        stack.enter_context(answering(Gatekeeper(app, service, token), listener, service.ending.set))
        devices = stack.enter_context(contextlib.closing(DeviceListener(app, service)))
        service.address.local, service.address.follow_settings = url, devices.follow_settings
        devices.follow_settings()
        service.open()
        stack.callback(service.close)
        (draft := folder / f"{ADDRESS}.new").write_text(json.dumps({"url": url, "pid": os.getpid()}))
        draft.replace(folder / ADDRESS)
        stack.callback((folder / ADDRESS).unlink, missing_ok=True)
        watcher({"event": "serving", "url": url, "token_file": str(folder / TOKEN), "message": f"Serving at {url}"})
        while not service.ending.wait(1):  # on Windows a signal does not interrupt a wait
            devices.follow_settings()


def _on_lasting_port(library: Library, host: str, watcher: Watcher) -> socket.socket:
    """Listens on the port that paired browsers and webhooks know. At the first start, that is any free one."""
    from deskhand.service.api.listeners import listening

    try:
        return listening(host, port := lasting_port(library))
    except BadInput:
        if not port:
            raise
    message = f"Port {port} is taken, so the page and webhooks have another address until the next start."
    watcher({"event": "warning", "message": message})
    return listening(host, 0)
