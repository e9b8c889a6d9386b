"""The window's connection to the service. It waits on other threads, and delivers answers on the UI thread."""

import contextlib
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter
from shiboken6 import isValid

from deskhand.client import Client, DeskhandError, Live, Picture, local
from deskhand.client.folder import ADDRESS
from deskhand.ui.language import tr

RETRY_SECONDS = 1.0
Request = Callable[[Client], Any]


class ServiceConnection(QObject):
    heard = Signal(object)  # an event
    connection = Signal(bool, str)  # whether the service is connected, and if not, why
    pictured = Signal()
    refused = Signal(str)  # an error that no callback handled
    _answered = Signal(object)

    def __init__(self, client: Client) -> None:
        """The client must not start the service by itself."""
        super().__init__()
        self.client, self.is_up = client, False
        self.picture, self.desktop_size = QImage(), QSize(1280, 800)
        self._canvas, self._wanted, self._watching = QImage(), QSize(), False
        self._requests, self._inputs = ThreadPoolExecutor(4, "request"), ThreadPoolExecutor(1, "input")
        self._live: Live | None = None
        self._closed, self._may_start = threading.Event(), True
        self._unshown = False
        self._answered.connect(lambda deliver: deliver(), Qt.ConnectionType.QueuedConnection)

    def open(self) -> None:
        threading.Thread(target=self._listen, name="live", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._requests.shutdown(wait=False, cancel_futures=True)

    def switch_to(self, client: Client) -> None:
        self.client, self._may_start = client, True

    def start_service(self) -> None:
        self._may_start = True

    def call(
        self,
        request: Request,
        done: Callable[[Any], object] | None = None,
        owner: QObject | None = None,
        failed: Callable[[str], object] | None = None,
        in_turn: bool = False,
    ) -> None:
        """Runs `request` on another thread, then calls `done` or `failed`, unless `owner` has been destroyed.

        With `in_turn`, the request stays in order with forwarded input.
        """

        def deliver(callback: Callable[[Any], object] | None, value: Any) -> None:
            if not self._closed.is_set():
                self._answered.emit(lambda: callback and (owner is None or isValid(owner)) and callback(value))

        def work() -> None:
            try:
                if not self.is_up:
                    raise DeskhandError(tr("I am not connected just now. Try again in a moment."))
                deliver(done, request(self.client))
            except (DeskhandError, OSError) as error:
                deliver(failed or self.refused.emit, str(error))

        if not self._closed.is_set():
            (self._inputs if in_turn else self._requests).submit(work)

    def send(self, **message: Any) -> None:
        def work() -> None:
            if live := self._live:
                with contextlib.suppress(DeskhandError):
                    live.send(**message)

        self._inputs.submit(work)

    def watch(self, size: QSize | None) -> None:
        """Streams the desktop, scaled to `size` pixels before it reaches the UI thread. None stops the stream."""
        self._wanted = size or self._wanted
        if self._watching != (size is not None):
            self._watching = size is not None
            self.send(screen=self._watching)

    def take_picture(self) -> QImage:
        self._unshown = False
        return self.picture

    def _listen(self) -> None:
        while not self._closed.is_set():
            client = self.client
            try:
                # A crashed service leaves its address file behind. A service that was ended on purpose is not
                # restarted.
                crashed = (client.home / ADDRESS).exists() and not local.is_running(client.home)
                if client.server is None and (self._may_start or crashed):
                    local.started(client.home)
                with client.live() as live:
                    self._follow(client, live)
            except DeskhandError as error:
                self._live, self.is_up = None, False
                with contextlib.suppress(RuntimeError):  # the window has gone
                    self.connection.emit(False, str(error))
                self._closed.wait(RETRY_SECONDS)

    def _follow(self, client: Client, live: Live) -> None:
        status = client.status()
        self._live, self.is_up, self._may_start = live, True, False
        live.send(screen=self._watching and status["has_desktop"], notifies=client.server is None)
        self.connection.emit(True, "")
        for job in status["jobs"]:  # catch up on the events from before this connection
            news = client.request("GET", "/job", job=job["job"])
            first = news["next"] - len(news["events"])
            self.heard.emit(job | {"event": "job", "index": 0})
            for index, event in enumerate(news["events"], first):
                self.heard.emit(event | {"job": job["job"], "index": index, "past": True})
        while client is self.client and not self._closed.is_set():
            message = live.receive(0.2)
            if self._closed.is_set():
                return
            if isinstance(message, Picture):
                self._draw(message)
            elif message:
                self.heard.emit(message)
            if isinstance(message, Picture) or (not self._canvas.isNull() and self.picture.size() != self._wanted):
                self._scale()

    def _draw(self, picture: Picture) -> None:
        if self._canvas.size() != (size := QSize(*picture.size)):
            self._canvas, self.desktop_size = QImage(size, QImage.Format.Format_RGB32), size
        with QPainter(self._canvas) as painter:
            for x, y, content in picture.regions:
                painter.drawImage(x, y, QImage.fromData(content))

    def _scale(self) -> None:
        if not self._wanted.isEmpty():
            self.picture = self._canvas.scaled(self._wanted, mode=Qt.TransformationMode.SmoothTransformation)
            if not self._unshown:  # a busy window gets only the latest
                self._unshown = True
                self.pictured.emit()
