"""Captures the changed parts of the assistant's desktop as pictures for one viewer."""

import contextlib
import select
import time
from collections.abc import Iterator

import cv2
import mss
import numpy as np
import Xlib.display
import Xlib.error
from Xlib import X
from Xlib.ext import damage

from deskhand.desktop.x11.x11_desktop import LOST
from deskhand.task.display.frame import Image
from deskhand.task.display.geometry import Box
from deskhand.task.errors import DesktopError

# PNG keeps text sharp, but takes five times as long as JPEG. So large changes go as JPEG, and as PNG once they rest.
LARGEST_PNG = 120_000  # pixels
REST_SECONDS = 0.3
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 80]
_PNG = [cv2.IMWRITE_PNG_COMPRESSION, 1]
BAND = 64  # changes with this many still rows between them go as separate regions

Region = tuple[int, int, bytes]


class Camera:
    def __init__(self, display: str) -> None:
        self._shown: Image | None = None
        self._blurred: Box | None = None
        self._changed_at, self._damaged = 0.0, True
        self.windows_changed, self.grabbed_at = False, 0.0
        with self._connected():
            self._display, self._screen = Xlib.display.Display(display), mss.MSS(display=display)
            root = self._display.screen().root
            self.size = root.get_geometry().width, root.get_geometry().height
            self._display.damage_query_version()
            self._damage = root.damage_create(damage.DamageReportNonEmpty)
            root.change_attributes(event_mask=X.PropertyChangeMask)
            self._lists = {self._display.get_atom(name) for name in ("_NET_CLIENT_LIST", "_NET_ACTIVE_WINDOW")}

    @contextlib.contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except (Xlib.error.DisplayError, *LOST) as error:
            raise DesktopError("The assistant's desktop has closed.") from error

    def changes(self, patience: float) -> list[Region]:
        """Return the regions that changed since the last call. The first call returns the whole screen.

        If nothing has changed, sleep for up to `patience` seconds until something does.
        """
        with self._connected():
            if not self._is_damaged():
                select.select([self._display], [], [], min(patience, REST_SECONDS) if self._blurred else patience)
            regions = self._grab() if self._is_damaged() else []
        if self._blurred and self._shown is not None and time.monotonic() - self._changed_at >= REST_SECONDS:
            regions.append(_encoded(self._shown, self._blurred, sharp=True))
            self._blurred = None
        return regions

    def _is_damaged(self) -> bool:
        while self._display.pending_events():
            event = self._display.next_event()
            self._damaged |= event.type == self._display.extension_event.DamageNotify
            self.windows_changed |= event.type == X.PropertyNotify and event.atom in self._lists
        return self._damaged

    def _grab(self) -> list[Region]:
        self._damaged, self.grabbed_at = False, time.monotonic()
        self._display.damage_subtract(self._damage)
        self._display.sync()
        width, height = self.size
        shot = self._screen.grab({"left": 0, "top": 0, "width": width, "height": height})
        image = np.frombuffer(shot.raw, np.uint8).reshape(height, width, 4)
        boxes = [Box(0, 0, width, height)] if self._shown is None else _changed(self._shown, image)
        self._shown = image
        if large := [box for box in boxes if box.area > LARGEST_PNG]:
            self._blurred, self._changed_at = Box.around([*large, *filter(None, [self._blurred])]), time.monotonic()
        return [_encoded(image, box, sharp=box not in large) for box in boxes]

    def close(self) -> None:
        for close in (self._screen.close, self._display.close):
            with contextlib.suppress(*LOST):
                close()


def _changed(before: Image, after: Image) -> list[Box]:
    differs = before.view(np.uint32)[..., 0] != after.view(np.uint32)[..., 0]
    rows, boxes = np.flatnonzero(differs.any(axis=1)), []
    for band in np.split(rows, np.flatnonzero(np.diff(rows) > BAND) + 1) if rows.size else ():
        columns = np.flatnonzero(differs[band[0] : band[-1] + 1].any(axis=0))
        boxes.append(Box.spanning(int(columns[0]), int(band[0]), int(columns[-1]) + 1, int(band[-1]) + 1))
    return boxes


def _encoded(image: Image, box: Box, sharp: bool) -> Region:
    pixels = cv2.cvtColor(image[box.slices], cv2.COLOR_BGRA2BGR)
    return box.x, box.y, cv2.imencode(".png" if sharp else ".jpg", pixels, _PNG if sharp else _JPEG)[1].tobytes()
