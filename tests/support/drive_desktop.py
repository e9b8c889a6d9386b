"""Holds one back end, and answers each line of its input, a Python expression, with one of JSON."""

import contextlib
import json
import os
import sys

from deskhand.desktop.portable import PortableDesktop
from deskhand.desktop.x11.x11_desktop import X11Desktop
from deskhand.task.errors import DesktopError
from deskhand.teaching.recording.gestures import GestureReader

answers, sys.stdout = sys.stdout, sys.stderr  # python-xlib prints warnings


def connect():
    return X11Desktop(os.environ["DISPLAY"]) if sys.argv[1] == "x11" else PortableDesktop()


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
