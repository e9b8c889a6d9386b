"""Holds the newest picture of a PipeWire stream. GStreamer reads it, because PipeWire has no binding for Python."""

import contextlib
import os
import re
import subprocess
import threading

import cv2
import numpy as np

from deskhand.desktop.wayland.portal import ENDED
from deskhand.task.display.frame import Image
from deskhand.task.errors import BadInput, DesktopError

FIRST_PICTURE_SECONDS = 15
_NO_PICTURE = (
    "I get no picture of your screen. On Debian and Ubuntu: "
    "sudo apt-get install gstreamer1.0-tools gstreamer1.0-pipewire gstreamer1.0-plugins-base"
)
_SIZE = re.compile(r"fdsink.*caps = .*?width=\(int\)(\d+), height=\(int\)(\d+)")


class ScreenStream:
    def __init__(self, pipewire: int, node: int) -> None:
        reading, writing = os.pipe()
        pipeline = f"pipewiresrc fd={pipewire} path={node} always-copy=true ! videoconvert ! video/x-raw,format=BGRx"
        try:
            self._process = subprocess.Popen(
                ["gst-launch-1.0", "--verbose", *f"{pipeline} ! fdsink fd={writing} sync=false".split()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pass_fds=(pipewire, writing),
                start_new_session=True,
                text=True,
            )
        except OSError as error:
            os.close(reading)
            raise BadInput(_NO_PICTURE) from error
        finally:
            os.close(writing)
            os.close(pipewire)
        self._newest: Image | None = None
        self._size: tuple[int, int] | None = None
        self._has_size, self._has_picture = threading.Event(), threading.Event()
        threading.Thread(target=self._read_size, name="stream size", daemon=True).start()
        threading.Thread(target=self._read_pictures, args=(reading,), name="stream", daemon=True).start()
        self._has_picture.wait(FIRST_PICTURE_SECONDS)
        if self._newest is None:
            self.close()
            raise BadInput(_NO_PICTURE)

    def _read_size(self) -> None:
        """The pictures come as bare pixels, and GStreamer prints their size. If that changes, the stream is ended."""
        assert self._process.stdout
        with self._process.stdout as lines:
            for found in filter(None, map(_SIZE.search, lines)):
                size = int(found[2]), int(found[1])
                if self._size not in (None, size):
                    self._process.kill()
                self._size = self._size or size
                self._has_size.set()
        self._has_size.set()

    def _read_pictures(self, reading: int) -> None:
        self._has_size.wait()
        with os.fdopen(reading, "rb") as pipe, contextlib.suppress(ValueError):  # the last one may be cut short
            while self._size and (pixels := pipe.read(self._size[0] * self._size[1] * 4)):
                self._newest = np.frombuffer(pixels, np.uint8).reshape(*self._size, 4)
                self._has_picture.set()
        self._has_picture.set()

    def picture(self) -> Image:
        if self._newest is None or self._process.poll() is not None:
            raise DesktopError(ENDED)
        return cv2.cvtColor(self._newest, cv2.COLOR_BGRA2BGR)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
