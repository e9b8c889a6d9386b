"""A real service with the assistant's desktop, and a person at its viewer."""

import contextlib
import datetime
import json
import shlex
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import cv2
import numpy as np
import psutil

from deskhand.client import Client, DeskhandError, Picture
from deskhand.desktop.own.browser import PROGRAMS
from support.apps.web import ONLY_LOOPBACK
from support.command import Deskhand
from support.display import wait_for

MORNING = datetime.datetime(2027, 3, 1, 7, tzinfo=datetime.UTC).timestamp()  # a Monday
DAY = 86_400


class Served:
    def __init__(self, folder, is_checked=True, **env):
        self.deskhand = Deskhand(folder / "data")
        self.deskhand.env |= {"HOME": str(folder), "TZ": "UTC", "CHECK_REPLIES": "1" * is_checked} | env
        self.home, self._clock, self.seen = self.deskhand.home, folder / "clock", set()
        self.set_clock(MORNING)
        self.start()
        browser = shlex.join([next(filter(shutil.which, PROGRAMS)), *ONLY_LOOPBACK])
        self.client.request("POST", "/settings", name="browser", value=browser)

    def set_clock(self, moment):
        self.now = moment
        (draft := self._clock.with_suffix(".new")).write_text(str(moment))
        draft.replace(self._clock)

    def start(self):
        command = [sys.executable, "-P", Path(__file__).with_name("clocked_service.py"), self.home, self._clock]
        self.process = subprocess.Popen(command, env=self.deskhand.env, stdout=subprocess.PIPE, start_new_session=True)
        with self.process.stdout:
            self.url = json.loads(self.process.stdout.readline())["url"]
        self.client = Client(self.url, (self.home / "token").read_text())

    def descendants(self, name=""):
        found = []
        for process in psutil.Process(self.process.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                self.seen.add(process)
                found += [process] * process.name().startswith(name)
        return found

    def left_behind(self):
        def lives(process):
            with contextlib.suppress(psutil.Error):
                return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

        return [process for process in self.seen if lives(process)]

    def stop(self, kill=False):
        self.descendants()
        self.process.kill() if kill else self.process.terminate()
        assert self.process.wait(60) == (-9 if kill else 0)
        wait_for(lambda: not self.left_behind(), "the desktop's processes to end")

    def titles(self):
        return [window["title"] for window in self.client.request("GET", "/desktop")["windows"]]

    def open(self, what, title):
        self.client.request("POST", "/desktop/open", what=what)
        wait_for(lambda: title in self.titles(), f"the window {title}")

    def ended(self, run):
        def result():
            found = next((one for one in self.client.runs(most=50) if one["run"] == run), {"status": "queued"})
            return found["status"] not in ("queued", "running", "waiting") and found

        return wait_for(result, f"the end of run {run}")

    @contextlib.contextmanager
    def lesson(self, viewer, name, sentence, **options):
        job = self.client.teach(name, sentence, **options)
        event_of(job, "recording")
        yield job
        viewer.settle(0.5)
        job.finish()
        self.taught = job.wait()
        self.steps = [step["description"] for step in self.taught["steps"]]

    def close(self):
        if self.process.poll() is None:
            self.stop()
        self.deskhand.close()


def event_of(job, kind, **keys):
    def find():
        events = job.events()
        found = next((event for event in events if event["event"] == kind and keys.items() <= event.items()), None)
        assert found or events[-1]["event"] != "end", events[-1]
        return found

    return wait_for(find, f"the event {kind}")


class Viewer:
    """Sees and works through the WebSocket alone."""

    def __init__(self, client):
        self.live, self.image, self.events = client.live(screen=True), None, []
        self.pictures, self.changed_at = 0, time.monotonic()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self):
        with contextlib.suppress(DeskhandError):
            while True:
                message = self.live.receive()
                self._draw(message) if isinstance(message, Picture) else self.events.append(message)

    def _draw(self, picture):
        image = np.zeros((*picture.size[::-1], 3), np.uint8) if self.image is None else self.image
        for x, y, content in picture.regions:
            part = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
            image[y : y + part.shape[0], x : x + part.shape[1]] = part
            self.changed_at = time.monotonic() if part.shape[1] > 3 else self.changed_at  # more than a caret
        self.image, self.pictures = image, self.pictures + 1

    def settle(self, quiet=0.35):
        start = time.monotonic()
        wait_for(lambda: time.monotonic() - max(self.changed_at, start) > quiet, "a still screen")

    def point(self, x, y):
        self.live.send(input="move", x=x, y=y)
        time.sleep(0.25)

    def click(self, x, y):
        self.point(x, y)
        for down in (True, False):
            self.live.send(input="mouse", down=down)
        self.settle()

    def type(self, text):
        self.live.send(input="text", text=text)
        self.settle()

    def press(self, *names):
        for name in names:
            for down in (True, False):
                self.live.send(input="key", name=name, down=down)
                time.sleep(0.04)
        self.settle()

    def read(self, x, y):
        self.point(x, y)
        self.press("ctrl", "ctrl")

    def close(self):
        self.live.close()


def answering(job, *answers):
    """Its result, and the questions that it asked."""
    asked = []

    def hear(event):
        if event["event"] == "question":
            asked.append(event["message"])
            job.answer(event["question"], answers[len(asked) - 1])

    return job.wait(hear), asked
