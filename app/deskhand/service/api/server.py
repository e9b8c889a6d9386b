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
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import filelock

from deskhand.client.folder import ADDRESS, LOCK, TOKEN
from deskhand.service.jobs.job_runner import MOST_JOBS
from deskhand.service.jobs.service import Service
from deskhand.service.library.library import Library
from deskhand.service.triggers.events.webhooks import lasting_port
from deskhand.task.errors import BadInput
from deskhand.task.events import Watcher

LARGEST_MESSAGE = 2**17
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
        listener = stack.enter_context(_listening(host, port) if port else _listening_for_hooks(library, host, watcher))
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
        stack.enter_context(_answering(service, token, listener))
        service.open()
        stack.callback(service.close)
        (draft := folder / f"{ADDRESS}.new").write_text(json.dumps({"url": url, "pid": os.getpid()}))
        draft.replace(folder / ADDRESS)
        stack.callback((folder / ADDRESS).unlink, missing_ok=True)
        watcher({"event": "serving", "url": url, "token_file": str(folder / TOKEN), "message": f"Serving at {url}"})
        while not service.ending.wait(1):  # on Windows a signal does not interrupt a wait
            pass


def _listening_for_hooks(library: Library, host: str, watcher: Watcher) -> socket.socket:
    """Listens on the port that the webhooks' addresses name, or on any free one if there is no such port."""
    try:
        return _listening(host, port := lasting_port(library))
    except BadInput:
        if not port:
            raise
    watcher(
        {"event": "warning", "message": f"Port {port} is taken, so webhooks have another address until the next start."}
    )
    return _listening(host, 0)


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        raise BadInput(f"I cannot listen on {host}, port {port} ({error}). Choose another --host or --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextlib.contextmanager
def _answering(service: Service, token: str, listener: socket.socket) -> Iterator[None]:
    import uvicorn

    from deskhand.service.api.http_app import build

    threads = ThreadPoolExecutor(MOST_JOBS + 20, "request")  # each job's client blocks one thread
    config = uvicorn.Config(
        build(service, token, threads),
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws_max_size=LARGEST_MESSAGE,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    server = uvicorn.Server(config)

    def run() -> None:
        try:
            server.run([listener])
        finally:
            service.ending.set()

    (thread := threading.Thread(target=run, name="http")).start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()
        threads.shutdown(wait=False, cancel_futures=True)
