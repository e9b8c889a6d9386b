"""Applications, a person and a back end on whichever system the tests run on. On Linux that is a test screen."""

import json
import subprocess
import sys
import time
from pathlib import Path

from deskhand.task.display.geometry import Box

SUPPORT = Path(__file__).parent
IS_LINUX = sys.platform.startswith("linux")
COMMAND_KEY = "super" if sys.platform == "darwin" else "ctrl"


def wait_for(probe, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.05)
    return found


class Helper:
    """A process that answers each Python expression with its value."""

    def __init__(self, script, *words, env=None):
        command, pipe = [sys.executable, SUPPORT / script, *words], subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, text=True)

    def __call__(self, expression):
        print(expression.encode("ascii", "backslashreplace").decode(), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def box(self, expression):
        return Box(*wait_for(lambda: self(expression), expression, 15))

    def close(self):
        self.process.kill()
        self.process.communicate()


class NativePerson:
    """Works through pynput, in another process than the one that listens."""

    def __init__(self):
        import pynput

        self._pynput, self.mouse, self.keyboard = pynput, pynput.mouse.Controller(), pynput.keyboard.Controller()

    def point(self, where):
        x, y = where.centre if isinstance(where, Box) else where
        for offset in (9, 3, 0, 0):  # Wine may report an earlier move after the last one
            self.mouse.position = x - offset, y
            time.sleep(0.1)

    def click(self, where, button=1, times=1):
        self.point(where)
        self.mouse.click(self._pynput.mouse.Button["right" if button == 3 else "left"], times)
        time.sleep(0.8)

    def scroll(self, where, notches):
        self.point(where)
        self.mouse.scroll(0, -notches)
        time.sleep(0.5)

    def type(self, text):
        for character in text:
            self.keyboard.type(character)
            time.sleep(0.07)
        time.sleep(0.6)

    def press(self, *chords):
        keyboard = self._pynput.keyboard
        for chord in chords:
            names = chord.replace("super", "cmd").split("+")
            keys = [
                keyboard.KeyCode.from_vk(int(name, 16)) if name.startswith("0x") else getattr(keyboard.Key, name, name)
                for name in names
            ]
            with self.keyboard.pressed(*keys):
                time.sleep(0.06)
            time.sleep(0.1)
        time.sleep(0.6)
