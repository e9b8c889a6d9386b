"""Installs what is missing, and rebuilds the corpus of screens in the user's cache folder.

Run `.venv/bin/python benchmarks/corpus/build.py [NAME...]` on Debian. It exits 1 if an application was left out.
"""

import argparse
import contextlib
import shutil
import socket
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

import content
from catalogue import SCREENS, Application, applications
from installing import install

from deskhand.bench.staging import AS_TAUGHT, SCREEN, Appearance, Staging
from deskhand.bench.truth import controls_of
from deskhand.desktop.own import browser
from deskhand.screen.screens import screen_of
from deskhand.service.context import JobContext
from deskhand.service.desktops.private_desktop import open_private_desktop
from deskhand.service.library.library import Library
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box
from deskhand.task.errors import DeskhandError
from deskhand_resources import path_of
from support.fakes.stored_screens import TAUGHT, save

SERVER_SECONDS, TREE_SECONDS = 40, 20
MOVED_TO, RESIZED_BY = (523, 311), (1.17, 1.1)


class CorpusStage(Staging):
    def _dressed(self, command: Sequence[str], look: Appearance) -> list[str]:
        """Chromium is to darken even a page that has no dark style of its own."""
        darkens = look.dark and bool(browser.page_of(command))
        return [*super()._dressed(command, look), *["--blink-settings=forceDarkModeEnabled=true"] * darkens]

    def at_rest(self, ready: str) -> Frame:
        """The frame with its trees, once the window in front has loaded and names the same controls twice."""
        self.desktop.move((self.executor.frame.box.right - 2, self.executor.frame.box.bottom - 2))
        deadline, found = time.monotonic() + TREE_SECONDS, []
        while time.monotonic() < deadline:
            frame = self.executor.settle(0.6, 1.5)
            frame = self.executor.described(frame, [one for one in frame.windows if one.kind != "border"])
            tree = frame.trees.get(frame.active.id, ())
            is_ready = any(ready in part.name for part in tree)
            earlier, found = found, controls_of(screen_of(frame, frame.active)) if is_ready else []
            if found and found == earlier:
                return frame
            self.executor.wait(0.6)  # a tree can lag behind the pixels
        raise RuntimeError(f'"{frame.active.title}" did not come to rest. Its tree has {len(tree)} parts.')

    def move_and_resize(self) -> None:
        window = self.executor.frame.active
        size = (round(side * factor) for side, factor in zip(window.box[2:], RESIZED_BY, strict=True))
        self.desktop.place(window.id, Box(*MOVED_TO, *size).clipped(self.executor.frame.box.grown(-40)))
        self.executor.wait(0.5)

    def press(self, chord: str) -> None:
        self.executor.press(chord)
        self.executor.wait(1.5)  # a dialog takes a moment to open


def frames_of(application: Application) -> dict[str, Frame]:
    """By the look's name."""
    frames = {}
    for look, stage in each_look(application):
        frames[look.name] = stage.at_rest(application.ready)
        if look.name == TAUGHT:
            stage.move_and_resize()
            frames["moved"] = stage.at_rest(application.ready)
    return frames


def each_look(application: Application) -> Iterator[tuple[Appearance, CorpusStage]]:
    """Shows the application in one look after another, on a fresh desktop with a fresh home folder."""
    installed = install(application)
    with contextlib.ExitStack() as stack:
        top = Path(stack.enter_context(tempfile.TemporaryDirectory("", "corpus-", ignore_cleanup_errors=True)))
        library = stack.enter_context(contextlib.closing(Library(top / "data")))
        desk = stack.enter_context(open_private_desktop(library, top / "desktop", top / "shared", SCREEN))
        stage = stack.enter_context(contextlib.closing(CorpusStage(desk, JobContext())))
        scratch = content.Scratch(top / "shared", desk.session.home.folder, installed, _free_port())
        if application.serve:
            _serve(application, scratch, stage)
        for look in _looks(application, scratch, stage):
            yield look, stage


def _looks(application: Application, scratch: content.Scratch, stage: CorpusStage) -> Iterator[Appearance]:
    enlarged = Appearance(f"{application.scale:.0%}".rstrip("%"), (90, 40), scale=application.scale)
    for look in (Appearance(TAUGHT, AS_TAUGHT.at), Appearance("dark", (200, 90), dark=True), enlarged):
        scratch.look = look
        if application.serve:
            command = browser.for_page(f"http://127.0.0.1:{scratch.port}{scratch.words(application.page)[0]}")
        else:
            _call(application.content, scratch)
            command = scratch.words(application.command)
            if look.dark and application.toolkit == "qt" and not command[0].startswith("qt:"):
                command += ["-stylesheet", str(path_of("bench/dark.qss"))]
        with stage.showing(command, look, str(scratch.folder)):
            for chord in application.keys:
                stage.press(chord)
            yield look


def _serve(application: Application, scratch: content.Scratch, stage: Staging) -> None:
    """The server is one of the desktop's programs, and so ends with it."""
    _call(application.content, scratch)
    stage.desktop.launch(scratch.words(application.serve), str(scratch.folder))
    deadline = time.monotonic() + SERVER_SECONDS
    while True:
        try:
            socket.create_connection(("127.0.0.1", scratch.port), 1).close()
            break
        except OSError:
            if time.monotonic() > deadline:
                raise RuntimeError("Its server did not start.") from None
            time.sleep(0.2)
    _call(application.fill, scratch)


def _call(name: str, scratch: content.Scratch) -> None:
    if name:
        getattr(content, name)(scratch)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="applications of applications.toml (default: all)")
    left_out = 0
    for application in applications(parser.parse_args().names):
        started = time.monotonic()
        try:
            frames = frames_of(application)
        except (DeskhandError, OSError, RuntimeError) as error:
            print(f"{application.name} is left out. {error}", flush=True)
            left_out += 1
            continue
        shutil.rmtree(SCREENS / application.name, ignore_errors=True)
        for look, frame in frames.items():
            save(frame, application.name, look, SCREENS)
        counts = (f"{look} {len(controls_of(screen_of(frame, frame.active)))}" for look, frame in frames.items())
        print(f"{application.name} took {time.monotonic() - started:.0f} s. Controls: {', '.join(counts)}.", flush=True)
    return min(left_out, 1)


if __name__ == "__main__":
    sys.exit(main())
