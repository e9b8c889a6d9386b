"""A scripted person, who works through xdotool and so shares no input code with Deskhand."""

import time

from deskhand.task.display.geometry import Box


class Person:
    def __init__(self, screen):
        self.screen = screen

    def point(self, where):
        x, y = where.centre if isinstance(where, Box) else where
        start = self.screen.desktop.grab().pointer
        words = []
        for share in (0.5, 0.85, 1):
            words += [
                "mousemove",
                *(round(a + (b - a) * share) for a, b in zip(start, (x, y), strict=True)),
                "sleep",
                0.03,
            ]
        self.screen.xdo(*words, "sleep", 0.25)

    def click(self, where, button=1, times=1, holding=None):
        self.point(where)
        clicks = ["click", "--repeat", times, "--delay", 90, button]
        self.screen.xdo(*(["keydown", holding, *clicks, "keyup", holding] if holding else clicks))
        self.screen.settle()

    def drag(self, start, end):
        self.point(start)
        self.screen.xdo("mousedown", 1, "sleep", 0.15, "mousemove_relative", 6, 6, "sleep", 0.05)
        self.point(end)
        self.screen.xdo(
            "mousemove_relative", 1, 1, "sleep", 0.3, "mousemove_relative", 1, 0, "sleep", 0.3, "mouseup", 1
        )
        self.screen.settle()

    def scroll(self, where, notches):
        self.point(where)
        self.screen.xdo("click", "--repeat", abs(notches), "--delay", 60, 5 if notches > 0 else 4)
        self.screen.settle()

    def type(self, text):
        self.screen.xdo("type", "--delay", 70, "--", text)
        self.screen.settle()

    def press(self, *chords):
        self.screen.xdo("key", "--delay", 60, *chords)
        self.screen.settle()

    def read(self, where):
        self.point(where)
        self.screen.xdo("key", "--delay", 100, "Control_L", "Control_L")
        time.sleep(0.3)
