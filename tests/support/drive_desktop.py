"""Holds one back end, and answers each line of its input, a Python expression, with one of JSON."""

import contextlib
import json
import sys

import cv2

from deskhand.desktop.connect import connect as connect_to_system
from deskhand.desktop.portable.portable_desktop import PortableDesktop
from deskhand.task.errors import DesktopError
from deskhand.teaching.recording.gestures import GestureReader

answers, sys.stdout = sys.stdout, sys.stderr  # python-xlib prints warnings


class PortableOnX11(PortableDesktop):
    """The part that Windows and macOS share, with X11's windows and keys."""

    def __init__(self):
        self._x11 = connect_to_system(None)
        super().__init__()

    def visible_windows(self):
        return list(self._x11.grab().windows)

    def send_key(self, name, down):
        return self._x11.key(name, down) or True

    def send_character(self, character):
        list(self._x11.write(character))

    def activate(self, window):
        self._x11.activate(window)

    def hidden_windows(self):
        return self._x11.hidden_windows()

    focus = accessibility = obstacle = lambda self: None


def connect():
    return PortableOnX11() if sys.argv[1] == "portable" else connect_to_system(None)


def window(title):
    return next((one for one in (*desktop.grab().windows, *desktop.hidden_windows()) if one.title == title), None)


def shows(title, words):
    from deskhand.screen.screens import screen_of

    screen = screen_of(desktop.grab(), window(title))
    return bool(screen.find_text(words, screen.root, False))


def photograph(file):
    return cv2.imwrite(file, desktop.grab().image)


def listen():
    stack.enter_context(desktop.listen(reader.hear))


def heard():
    return [[gesture.kind, gesture.count, gesture.text, gesture.point] for gesture in reader.gestures]


def leased_twice():
    try:
        with desktop.lease(), connect().lease():
            return "both got it"
    except DesktopError as error:
        return str(error)


desktop, reader, stack = connect(), GestureReader((0, 0)), contextlib.ExitStack()
for line in sys.stdin:
    print(json.dumps(eval(line)), file=answers, flush=True)
