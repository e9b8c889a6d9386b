"""The WebSocket: events and pictures of the desktop go out, and a person's input comes in."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable
from typing import Any

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from deskhand.service.companion.device_rights import reworded
from deskhand.service.companion.paired_devices import PairedDevices
from deskhand.service.desktops.desktop_registry import DesktopRegistry
from deskhand.service.jobs.event_bus import EventBus
from deskhand.task.errors import DeskhandError, DesktopError
from deskhand.task.events import Event

# At most this many pictures are sent and not yet shown. A slow viewer thus gets fewer, and delays nobody else.
PICTURES_UNDER_WAY = 2
SHORTEST_FRAME = 1 / 45
MOST_UNSENT = 2000  # a viewer with more unsent events than this is dropped, and can connect again
MOST_VIEWERS = 16
PAGE_PROTOCOL = "deskhand"
TRY_AGAIN_LATER = 1013


class _ViewerMessage(msgspec.Struct, forbid_unknown_fields=True):
    screen: bool | None = None
    notifies: bool | None = None
    shown: bool = False
    ping: bool = False


class _Filming:
    def __init__(self, desktops: DesktopRegistry, send: Callable[[Event | bytes], None]) -> None:
        self._session, self._send = desktops.own.session, send
        self.credit = threading.BoundedSemaphore(PICTURES_UNDER_WAY)
        self.wanted, self.closed = threading.Event(), threading.Event()
        threading.Thread(target=self._work, name="viewer", daemon=True).start()

    def _work(self) -> None:
        while not self.closed.is_set():
            if self.wanted.wait(1):
                try:
                    self._film()
                except DesktopError:
                    self.closed.wait(0.3)

    def _film(self) -> None:
        from deskhand.desktop.own.camera import Camera

        with contextlib.closing(Camera(self._session.ready())) as camera:
            while self.wanted.is_set() and not self.closed.is_set():
                if not self.credit.acquire(timeout=0.5):
                    continue
                regions = []
                try:
                    regions, taken = camera.changes(0.5), time.monotonic()
                finally:
                    self._send(msgspec.msgpack.encode([camera.size, regions])) if regions else self.credit.release()
                if camera.windows_changed:
                    camera.windows_changed = False
                    self._send({"event": "desktop"})
                self.closed.wait(camera.grabbed_at + SHORTEST_FRAME - taken)


class Viewers:
    def __init__(self, events: EventBus, desktops: DesktopRegistry, devices: PairedDevices) -> None:
        self._events, self._desktops, self._devices, self._count = events, desktops, devices, 0

    async def serve(self, socket: WebSocket) -> None:
        if self._count >= MOST_VIEWERS:
            await socket.close(TRY_AGAIN_LATER)
            return
        self._count += 1
        viewer, device = _Viewer(self._events, self._desktops, socket), socket.scope.get("device")
        try:
            with self._devices.streaming(device, viewer.end) if device else contextlib.nullcontext():
                await viewer.serve()
        finally:
            self._count -= 1


class _Viewer:
    def __init__(self, events: EventBus, desktops: DesktopRegistry, socket: WebSocket) -> None:
        self._events, self._desktops, self._socket = events, desktops, socket
        self._loop = asyncio.get_running_loop()
        self._unsent: asyncio.Queue[Event | bytes] = asyncio.Queue()
        self._dropped = asyncio.Event()
        self._is_device = "device" in socket.scope
        self._filming: _Filming | None = None
        self._sent_input = False

    async def serve(self) -> None:
        with self._events.watched_by(self._send):
            await self._socket.accept(PAGE_PROTOCOL if PAGE_PROTOCOL in self._socket.scope["subprotocols"] else None)
            tasks = [asyncio.ensure_future(part) for part in (self._write(), self._read(), self._dropped.wait())]
            try:
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                self._leave()

    def end(self) -> None:
        """It is safe to call from any thread."""
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._dropped.set)

    def _leave(self) -> None:
        self._events.notifiers.discard(self)
        if self._filming:
            self._filming.closed.set()
        if self._sent_input:
            self._take_input({"input": "release"})

    def _send(self, message: Event | bytes) -> None:
        """Queues a message for the viewer. It is safe to call from any thread."""
        with contextlib.suppress(RuntimeError):  # the loop has ended
            self._loop.call_soon_threadsafe(self._queue, message)

    def _queue(self, message: Event | bytes) -> None:
        self._unsent.put_nowait(message) if self._unsent.qsize() < MOST_UNSENT else self._dropped.set()

    async def _write(self) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            while True:
                if isinstance(message := await self._unsent.get(), bytes):
                    await self._socket.send_bytes(message)
                else:
                    event = reworded(message) if self._is_device else message
                    await self._socket.send_text(msgspec.json.encode(event).decode())

    async def _read(self) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            try:
                said = msgspec.json.decode(message.get("text") or "", type=dict[str, Any])
                if "input" not in said:
                    self._grant(msgspec.convert(said, _ViewerMessage))
                elif not self._take_input(said):
                    self._queue({"event": "refused", "message": "Take over first, to use the assistant's desktop."})
            except (msgspec.MsgspecError, RecursionError, DeskhandError) as error:
                self._queue({"event": "refused", "message": f"I cannot use that message: {error}"})

    def _take_input(self, said: dict[str, Any]) -> bool:
        access = self._desktops.own
        from deskhand.desktop.own.remote_input import ViewerInput

        self._sent_input = True
        return access.forward(msgspec.convert(said, ViewerInput))

    def _grant(self, request: _ViewerMessage) -> None:
        if request.notifies is not None and not self._is_device:
            (self._events.notifiers.add if request.notifies else self._events.notifiers.discard)(self)
        if request.ping:
            self._queue({"event": "pong"})
        if request.screen:
            self._filming = self._filming or _Filming(self._desktops, self._send)
            self._filming.wanted.set()
        elif request.screen is False and self._filming:
            self._filming.wanted.clear()
        if request.shown and self._filming:
            with contextlib.suppress(ValueError):
                self._filming.credit.release()
