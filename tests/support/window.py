"""The real window on a test screen, worked with a real mouse and keys."""

import json
import subprocess
import sys
import time
from pathlib import Path

import cv2

from deskhand.task.display.geometry import Box
from support.display import end, wait_for


class Window:
    def __init__(self, screen, served, *words, **env):
        self.screen, self._errors = screen, served.home / "window-errors.txt"
        self.env = (
            served.deskhand.env | screen.env | {"XDG_RUNTIME_DIR": str(served.home), "PYTHONFAULTHANDLER": "1"} | env
        )
        with self._errors.open("w") as errors:
            self.process = subprocess.Popen(
                [sys.executable, "-P", Path(__file__).with_name("probed_window.py"), *words],
                env=self.env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                start_new_session=True,
            )

    def probe(self, what="widgets"):
        print(what, file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        assert line, self._errors.read_text()
        return json.loads(line)

    def shows(self, words):
        return any(words in widget["name"] for widget in self.probe())

    def text_of(self, name):
        return next((widget["text"] for widget in self.probe() if widget["name"] == name and widget["control"]), "")

    def wait_for_any(self, *texts):
        self._until(lambda: any(map(self.shows, texts)), f"one of {texts} to show")

    def wait_for(self, words):
        self._until(lambda: self.shows(words), f'"{words}" to show')

    def _until(self, probe, what):
        try:
            return wait_for(probe, what, 40)
        except AssertionError as error:
            raise AssertionError(f"{error}. It shows: {[w['name'] for w in self.probe() if w['name']]}") from None

    def box(self, name):
        def find():
            found = [widget for widget in self.probe() if widget["name"] == name and widget["enabled"]]
            return max(found, key=lambda widget: widget["control"], default=None)

        first = self._until(find, f'"{name}"')["box"]
        time.sleep(0.08)
        return Box(*first) if (find() or {}).get("box") == first else self.box(name)

    def click(self, name):
        x, y = self.box(name).centre
        # A menu that opens under a resting pointer ignores its click, so the pointer always moves.
        self.screen.xdo("mousemove", x + 4, y, "sleep", 0.02, "mousemove", x, y, "sleep", 0.03, "click", 1)

    def reach(self, name):
        """Moves the focus to a control with the Tab key, which also scrolls it into view."""
        self.box(name)
        for _ in range(120):
            if any(widget.get("focused") and widget["name"] == name for widget in self.probe()):
                return
            self.press("Tab")
        raise AssertionError(f'The Tab key does not reach "{name}"')

    def use(self, name):
        self.reach(name)
        self.press("space")

    def type(self, text):
        self.screen.xdo("type", "--delay", 40, "--", text.removesuffix("\n"))
        if text.endswith("\n"):  # xdotool would send Linefeed
            self.press("Return")

    def choose_file(self, path):
        def has_keyboard():
            return any(widget["kind"] == "QLineEdit" and widget["focused"] for widget in self.probe())

        self._until(has_keyboard, "the file dialog")
        self.type(f"{path}\n")

    def drop(self, file, name):
        """Drags a file out of another program's window."""
        x, y = self.box(name).centre
        source = self.screen.start(sys.executable, "-P", Path(__file__).with_name("drag_source.py"), file)
        start_x, start_y = self.screen.window("Drag source").box.centre
        moves = [(start_x + 30, start_y), (start_x + 60, start_y + 10), (x + 8, y), (x + 4, y), (x, y)]
        path = [word for place in moves for word in ("mousemove", *place, "sleep", 0.15)]
        self.screen.xdo("sleep", 0.3, "mousemove", start_x, start_y, "mousedown", 1, *path, "mouseup", 1)
        source.wait(20)

    def press(self, *chords):
        self.screen.xdo("key", "--delay", 40, *chords)

    def on_desktop(self, x, y):
        """Where a point of the assistant's desktop shows."""
        viewer = self.box("The assistant's desktop")
        return round(viewer.x + x * viewer.w / 1280), round(viewer.y + y * viewer.h / 800)

    def faults(self):
        """Of what shows now: controls without a name, and anything that is cut off."""
        time.sleep(0.3)  # for the layout to follow the last change
        return [
            w
            for w in self.probe()
            if w.get("clipped") or (w["control"] and not w["name"] and w["kind"] != "QToolButton")
        ]

    def photograph(self, file, title="Deskhand"):
        time.sleep(0.45)
        frame = self.screen.desktop.grab()
        box = next((w.box for w in frame.windows if w.title == title and w.kind == "main"), frame.box)
        cv2.imwrite(str(file), frame.image[box.clipped(frame.box).slices])

    def close(self):
        end(self.process)
        assert not self._errors.read_text(), self._errors.read_text()  # neither an exception nor a warning of Qt's
