"""The service's sockets: one for its clients, and one with TLS for other devices, while the user has that on."""

import contextlib
import socket
import ssl
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from deskhand.service.api.gatekeeper import Gatekeeper
from deskhand.service.companion.page_address import network_address
from deskhand.service.jobs.service import Service
from deskhand.service.library.library import StoreError
from deskhand.task.errors import BadInput

LARGEST_MESSAGE = 2**17


def listening(host: str, port: int, advice: str = "Choose another --host or --port.") -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        raise BadInput(f"I cannot listen on {host}, port {port} ({error}). {advice}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextlib.contextmanager
def answering(
    app: ASGIApp, listener: socket.socket, ended: Callable[[], object], certificate: Path | None = None
) -> Iterator[None]:
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws_max_size=LARGEST_MESSAGE,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
        ssl_certfile=certificate,
    )
    config.load()
    server = uvicorn.Server(config)

    def run() -> None:
        try:
            server.run([listener])
        finally:
            ended()

    (thread := threading.Thread(target=run, name="http")).start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()


class DeviceListener:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._service = Gatekeeper(app, service, token=None), service
        self._open, self._lock = contextlib.ExitStack(), threading.Lock()

    def follow_settings(self) -> None:
        """A failure is tried again at the next call, as a private network's address may come up after the service."""
        address = self._service.address
        with self._lock, contextlib.suppress(StoreError):
            wanted = None if self._service.ending.is_set() else address.wanted
            if wanted != address.listening or not wanted:
                self.close()
            try:
                if wanted and not address.listening:
                    self._listen(*wanted)
                address.listening, address.problem = wanted, ""
            except BadInput as error:
                address.problem = str(error)

    def _listen(self, host: str, port: int) -> None:
        from deskhand.service.companion.certificate import certificate_file

        advice = "Name another address and port with `deskhand settings other-devices`."
        listener = self._open.enter_context(listening(host, port, advice))
        file = certificate_file(self._service.library.store.folder, network_address() if host == "0.0.0.0" else host)
        try:
            self._open.enter_context(answering(self._app, listener, lambda: None, file))
        except (ssl.SSLError, OSError) as error:
            raise BadInput(f"I cannot use {file} ({error}). It must hold a certificate and its private key.") from error

    def close(self) -> None:
        self._service.address.listening = None
        self._open.close()
