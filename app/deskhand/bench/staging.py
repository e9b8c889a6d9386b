"""Opens a real application on a private desktop, with a given position, theme and scale."""

import contextlib
import importlib.util
import shutil
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from deskhand.bench.truth import TrueControl, controls_of
from deskhand.desktop.own import browser
from deskhand.replay.executor import Executor
from deskhand.replay.observer import Supervision
from deskhand.screen.screen import TREE_LAG
from deskhand.service.context import JobContext
from deskhand.service.desktops.applications import open_window
from deskhand.service.desktops.private_desktop import PrivateDesktop
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box, Point
from deskhand.task.errors import Stuck
from deskhand_resources import path_of

SCREEN, WINDOW = "1920x1200", (1100, 700)
CONTROLS_SECONDS = 15


@dataclass(frozen=True)
class Appearance:
    name: str
    at: Point = (40, 30)
    dark: bool = False
    scale: float = 1


AS_TAUGHT = Appearance("as taught")
CHANGES = (
    Appearance("moved", (523, 311)),
    Appearance("dark", (200, 90), dark=True),
    Appearance("125%", (120, 140), scale=1.25),
    Appearance("150% dark", (90, 40), dark=True, scale=1.5),
)


def program_of(command: Sequence[str]) -> str | None:
    """Find the command's program, or return None. A "qt:" prefix names one of the Qt tools that come with PySide6."""
    qt = importlib.util.find_spec("PySide6")
    tools = str(Path(qt.origin).parent) if qt and qt.origin else ""
    if command[0].startswith("qt:"):
        return shutil.which(command[0].removeprefix("qt:"), path=tools)
    return command[0] if browser.page_of(command) else shutil.which(command[0])


class Staging:
    def __init__(self, access: PrivateDesktop, context: JobContext) -> None:
        self._access, self.desktop = access, access.connect()
        self.executor = Executor(self.desktop, Supervision(context.watcher, context.stop))

    def close(self) -> None:
        self.executor.close()
        self.desktop.close()

    @contextlib.contextmanager
    def showing(self, command: Sequence[str], look: Appearance, folder: str = "") -> Iterator[Window]:
        window = open_window(self.desktop, self._dressed(command, look), folder, until_painted=True)
        try:
            self.executor.settle(0.5, 10)
            yield self.place(look)
        finally:
            with contextlib.suppress(psutil.Error):  # kill our application, so that it cannot ask about unsaved work
                processes = (
                    [*(process := psutil.Process(window.pid)).children(recursive=True), process] if window.pid else []
                )
                for process in processes:
                    with contextlib.suppress(psutil.Error):
                        process.kill()
                psutil.wait_procs(processes, 5)

    def place(self, look: Appearance) -> Window:
        size = (round(side * look.scale) for side in WINDOW)
        self.desktop.place(self.desktop.grab().active.id, Box(*look.at, *size))
        self.desktop.move((self.executor.frame.box.right - 2, self.executor.frame.box.bottom - 2))
        self.executor.wait(0.5)
        return self.executor.settle(0.6, 10).active

    def _dressed(self, command: Sequence[str], look: Appearance) -> list[str]:
        theme = {"GTK_THEME": "Adwaita" + ":dark" * look.dark, "GSETTINGS_BACKEND": "memory"}
        if page := browser.page_of(command):
            words = [*self._access.session.browser.command(page), "--force-renderer-accessibility"]
            words += [f"--force-device-scale-factor={look.scale}", *["--force-dark-mode"] * look.dark]
        else:
            theme |= {"GDK_DPI_SCALE": str(look.scale), "QT_SCALE_FACTOR": str(look.scale)}
            words = [program_of(command) or command[0], *command[1:]]
            words += ["-stylesheet", str(path_of("bench/dark.qss"))] * (look.dark and command[0].startswith("qt:"))
        return ["env", *(f"{name}={value}" for name, value in theme.items()), *words]

    def controls(self) -> tuple[Frame, list[TrueControl]]:
        """Return a frame and the front window's controls, once its tree gives the same controls twice in a row."""
        deadline, found = time.monotonic() + CONTROLS_SECONDS, list[TrueControl]()
        while time.monotonic() < deadline:
            frame = self.executor.settle(0.3, 3)
            earlier, found = found, controls_of(self.executor.screen(frame.active))
            if found and found == earlier and self.executor.still_for > TREE_LAG:
                return self.desktop.grab(), found
            self.executor.wait(0.2)
        title = self.executor.frame.active.title
        raise Stuck(f'"{title}" does not say where its controls are. Install the system package at-spi2-core.')
