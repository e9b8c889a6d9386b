"""Teaches and replays a few built-in tasks where the user's own would run, and writes a report to attach to a bug."""

import contextlib
import dataclasses
import json
import os
import platform
import re
import shlex
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from deskhand.agent.screen_view import view_of
from deskhand.bench import cases, whole_tasks
from deskhand.bench.staging import Appearance, Staging
from deskhand.bench.truth import TrueControl, controls_of
from deskhand.desktop.own import browser
from deskhand.screen.screens import screen_of
from deskhand.service.context import JobContext
from deskhand.service.desktops.desktop_access import DesktopAccess
from deskhand.service.desktops.private_desktop import open_private_desktop
from deskhand.service.library import settings
from deskhand.service.library.library import Library
from deskhand.task.display.frame import Frame, Window
from deskhand.task.errors import DeskhandError, Stopped
from deskhand.task.text.plain_messages import without_paths
from deskhand_resources import path_of

TASKS = (("add-order", "auto"), ("read-total", "auto"), ("add-order", "pixels"))
PAINTING_SECONDS = 10
_INSTALLED_BROWSERS = (
    *(
        Path(os.environ.get(folder, "/"), "Microsoft/Edge/Application/msedge.exe")
        for folder in ("PROGRAMFILES(X86)", "PROGRAMFILES")
    ),
    *(
        Path(os.environ.get(folder, "/"), "Google/Chrome/Application/chrome.exe")
        for folder in ("PROGRAMFILES", "LOCALAPPDATA")
    ),
    *(Path(f"/Applications/{name}.app/Contents/MacOS/{name}") for name in ("Google Chrome", "Microsoft Edge")),
)


class SelfTested(NamedTuple):
    task: str
    application: str
    sense: str  # the setting: auto or pixels
    had_tree: bool
    outcome: str  # right, stopped or wrong
    seconds: float
    message: str


class _PlainStage(Staging):
    """Leaves a window where it opens, and finds its controls with whichever sense answers."""

    def __init__(self, access: Any, context: JobContext, own_browser: Sequence[str]) -> None:
        """Any access will do, since nothing here needs a private desktop."""
        super().__init__(access, context)
        self.own_browser, self.had_tree = own_browser, False

    def place(self, look: Appearance) -> Window:
        return self.executor.frame.active

    def _dressed(self, command: Sequence[str], look: Appearance) -> list[str]:
        page = browser.page_of(command)
        return [*self.own_browser, f"--app={page}"] if page and self.own_browser else list(command)

    def controls(self) -> tuple[Frame, list[TrueControl]]:
        deadline = time.monotonic() + PAINTING_SECONDS
        while True:
            frame = self.executor.settle(0.3, 3)
            frame = self.executor.described(frame, [frame.active])
            listed = view_of(frame, lambda window: True, (), lambda: self.executor.wait(0)).elements
            fields = {one.text for one in listed if one.kind == "field"}
            if fields or time.monotonic() > deadline:
                self.had_tree = bool(frame.trees)
                usable = (one for one in listed if one.kind == "field" or one.text not in fields)
                seen = [TrueControl(one.kind, one.text, one.box) for one in usable]
                return frame, controls_of(screen_of(frame, frame.active)) or seen


def self_test(users: Library, context: JobContext) -> Iterator[SelfTested]:
    """It works with a scratch data folder and a scratch browser profile, so it touches nothing of the user's."""
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory("", "deskhand-", ignore_cleanup_errors=True)))
        (folder := scratch / "shared").mkdir()
        library = stack.enter_context(contextlib.closing(settings.lent(users, scratch / "data")))
        library.store.set_setting(settings.MODEL_REPAIRS.name, "no")
        access, own_browser = DesktopAccess(), list[str]()
        if sys.platform.startswith("linux"):
            access = stack.enter_context(open_private_desktop(library, scratch / "desktop", folder))
            program = next(filter(shutil.which, browser.PROGRAMS), "")
        elif program := next((str(path) for path in _INSTALLED_BROWSERS if path.is_file()), ""):
            own_browser = [program, f"--user-data-dir={scratch / 'profile'}", "--no-first-run"]
        stage = stack.enter_context(contextlib.closing(_PlainStage(access, context, own_browser)))
        quiet = dataclasses.replace(context, access=access, approved=True, watcher=lambda event: None)
        places = {"site": stack.enter_context(whole_tasks.site(folder)), "folder": str(folder)}
        rig = whole_tasks.Rig(library, stage, quiet, places)
        for name, sense in TASKS if program else TASKS[::2]:
            library.store.set_setting(settings.SENSE.name, sense)
            case, started = cases.read(path_of(f"bench/{name}.toml")), time.monotonic()
            if not program:
                form = sys.executable, "-P", "-m", "deskhand.ui.outside.sample_form", str(folder / "did.txt")
                case = replace(case, open=shlex.join(form))
            try:
                (trial,) = rig.trials(f"{name} by {sense}", case, users, 1, None)
                outcome, message = trial.outcome, trial.message
            except Stopped:
                raise
            except DeskhandError as error:
                outcome, message = "stopped", str(error)
            for task in library.names():
                library.delete(task)
            application, seconds = Path(program).stem or "a sample window", round(time.monotonic() - started, 1)
            yield SelfTested(name, application, sense, stage.had_tree, outcome, seconds, impersonal(message))


def impersonal(message: str) -> str:
    """A message may quote whatever else was on the screen, such as a window that came in the way."""
    return re.sub(r'".*"', '"…"', without_paths(message), flags=re.DOTALL)


def write_report(file: Path, checks: dict[str, str], results: Sequence[SelfTested]) -> None:
    """Of the doctor's checks it has only the states, since their messages name folders and applications."""
    about = {
        "deskhand": metadata.version("deskhand"),
        "system": platform.platform(),
        "python": platform.python_version(),
    }
    report = about | {"checks": checks, "tasks": [result._asdict() for result in results]}
    file.write_text(json.dumps(report, indent=1, ensure_ascii=False), "utf-8")
