"""A throw-away X display with a window manager, and the programs on it."""

import contextlib
import os
import signal
import subprocess
import time

import numpy as np
from Xlib.display import Display

from deskhand.desktop.x11.x11_desktop import X11Desktop, accessibility_bus
from support.any_system import wait_for

SIZE = (1500, 950)


def end(process):
    for number in (signal.SIGTERM, signal.SIGKILL):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, number)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(5)


class Screen:
    """If it is `accessible`, its applications describe themselves. If not, it is like a remote desktop."""

    def __init__(self, home, size=SIZE, accessible=False):
        self.home, self.accessible = home, accessible
        reading, writing = os.pipe()
        command = [
            "Xvfb",
            "-displayfd",
            str(writing),
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "{}x{}x24".format(*size),
        ]
        self.server = subprocess.Popen(command, pass_fds=[writing], start_new_session=True, stderr=subprocess.DEVNULL)
        os.close(writing)
        with os.fdopen(reading) as pipe:
            self.name = ":" + pipe.readline().strip()
        self.env = {
            "PATH": os.environ["PATH"],
            "DISPLAY": self.name,
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "NO_AT_BRIDGE": "1",
            "GSETTINGS_BACKEND": "memory",
        }
        self.processes = []
        if accessible:
            self._start_accessibility_bus()
        self.start("openbox")
        self.x, self.desktop = Display(self.name), X11Desktop(self.name)
        ready = self.x.get_atom("_NET_SUPPORTING_WM_CHECK")
        wait_for(lambda: self.x.screen().root.get_full_property(ready, 0), "the window manager")

    def _start_accessibility_bus(self):
        del self.env["NO_AT_BRIDGE"]
        self.env |= {"XDG_RUNTIME_DIR": str(self.home), "ACCESSIBILITY_ENABLED": "1"}
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self.bus()
        self.start("/usr/libexec/at-spi-bus-launcher", "--launch-immediately", "--a11y=1")
        wait_for(lambda: accessibility_bus(self.name), "the accessibility bus")

    def start(self, *command, cwd=None, pipes=False, **env):
        streams = subprocess.PIPE if pipes else subprocess.DEVNULL
        process = subprocess.Popen(
            [str(word) for word in command],
            env=self.env | env,
            cwd=cwd or self.home,
            start_new_session=True,
            stdin=streams,
            stdout=streams,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
        )
        self.processes.append(process)
        return process

    def bus(self):
        """The address of a session bus, such as a user's login has."""
        return self.start("dbus-daemon", "--session", "--print-address", pipes=True).stdout.readline().strip()

    def call(self, *command):
        done = subprocess.run(list(map(str, command)), env=self.env, capture_output=True, text=True, check=True)
        return done.stdout

    def xdo(self, *words):
        return self.call("xdotool", *words)

    def layout(self, *words):
        self.xdo("key", "shift")  # or the test keyboard takes up its old layout again at its first key
        self.call("setxkbmap", *words)

    def window(self, title):
        def find():
            return next((w for w in self.desktop.grab().windows if title in w.title and w.kind != "border"), None)

        return wait_for(find, f"the window {title}")

    def popup(self):
        return wait_for(lambda: next((w for w in self.desktop.grab().windows if w.kind == "popup"), None), "a popup")

    def place(self, title, at, size):
        window = self.window(title).id
        self.xdo("windowsize", window, *size, "windowmove", window, *at, "windowactivate", "--sync", window)
        self.settle()

    def settle(self, quiet=0.3, limit=3):
        start = since = time.monotonic()
        last = self.desktop.grab().image
        while time.monotonic() - since < quiet and time.monotonic() - start < limit:
            time.sleep(0.05)
            if np.count_nonzero((now := self.desktop.grab().image) != last) > 300:  # more than a caret
                last, since = now, time.monotonic()

    def held(self):
        """The keys and buttons that are down."""
        keys = [code for code in range(256) if self.x.query_keymap()[code // 8] >> code % 8 & 1]
        mask = self.x.screen().root.query_pointer().mask
        return keys + [f"button {n + 1}" for n in range(3) if mask & 0x100 << n]

    def close(self):
        self.desktop.close()
        with contextlib.suppress(Exception):
            self.x.close()
        for process in (*reversed(self.processes), self.server):
            end(process)
