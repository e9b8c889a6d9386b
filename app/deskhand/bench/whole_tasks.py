"""Runs whole tasks, by replay and by a model, and judges each run with its case's check."""

import contextlib
import dataclasses
import itertools
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from deskhand.agent.key_names import chord_of
from deskhand.agent.safety.consequences import sites_in
from deskhand.agent.safety.guard import Permissions
from deskhand.bench.cases import Case, ScriptedLesson, filled, words_of
from deskhand.bench.measurements import REPLAY, Outcome, Trial
from deskhand.bench.staging import AS_TAUGHT, CHANGES, Appearance, Staging
from deskhand.desktop import programs
from deskhand.service.context import JobContext
from deskhand.service.lessons import lesson_request
from deskhand.service.library.library import Library
from deskhand.service.model_runs import solve
from deskhand.service.requests import run_request, taught_words
from deskhand.task.errors import BadInput
from deskhand.task.model.tasks import Start
from deskhand.task.run import Run
from deskhand_resources import path_of

if TYPE_CHECKING:
    from deskhand.agent.models.language_model import Model


class _Pages(SimpleHTTPRequestHandler):
    """Serves the benchmark's pages, and logs to a file each action that the shop page posts."""

    def __init__(self, notes: Path, *arguments: Any) -> None:
        self._notes = notes
        super().__init__(*arguments, directory=str(path_of("bench")))

    def do_POST(self) -> None:
        with self._notes.open("ab") as notes:
            notes.write(self.rfile.read(min(int(self.headers.get("Content-Length", 0)), 1000)) + b"\n")
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        return None


@contextlib.contextmanager
def site(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Pages, folder / "did.txt")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@dataclasses.dataclass
class Rig:
    library: Library  # a scratch library, not the user's
    stage: Staging
    context: JobContext
    places: dict[str, str]  # site, folder and here

    def command(self, case: Case, values: Mapping[str, str]) -> list[str]:
        words = words_of(case.open, values)
        return list(programs.opener(words[0])) if "://" in words[0] else words

    def trials(self, name: str, case: Case, users: Library, most: int | None, model: "Model | None") -> Iterator[Trial]:
        if case.lesson:
            self.teach(name, case, case.lesson)
        for trial, look in zip(case.trials[:most], itertools.cycle(CHANGES)):
            values = self.places | trial
            request = filled(case.request, values)
            known = [one.task for one in (self.library if case.lesson else users).tasks()[0] if not one.task.imported]
            readings = taught_words.understand(
                request, [task for task in known if not case.lesson or task.name == name]
            )
            if len(readings) != 1 and not model and not case.lesson:
                raise BadInput(f'No taught task has the words "{request}". Teach it first, or add --model.')
            if len(readings) == 1 or case.lesson:
                with self._staged(case, values, look):
                    yield self._judged(REPLAY, name, look.name, request, case, values, partial(self._replay, readings))
            if model:
                with self._staged(case, values, look):
                    work = partial(self._solve, request, model, " ".join(self.command(case, values)))
                    yield self._judged(model.choice.name, name, look.name, request, case, values, work)

    @contextlib.contextmanager
    def _staged(self, case: Case, values: Mapping[str, str], look: Appearance) -> Iterator[None]:
        for left in Path(self.places["folder"]).iterdir():
            shutil.rmtree(left) if left.is_dir() and not left.is_symlink() else left.unlink()
        case.begin(values)
        with self.stage.showing(self.command(case, values), look, self.places["folder"]):
            yield

    def _replay(self, readings: list[taught_words.Understood]) -> Run:
        if not readings:
            return Run("", {}, "stuck", message="The lesson gave no task for these words.")
        task = readings[0].task
        self.library.save(replace(task, start=Start(task.start.place)))  # so the run uses the staged window
        return run_request.run_task(self.library, task.name, readings[0].values, self.context)[0]

    def _solve(self, request: str, model: "Model", command: str) -> Run:
        """Let the model do the request. It is told nothing about the user or the lesson."""

        def amend(permissions: Permissions) -> None:
            permissions.sites = sites_in(f"{request} {command.replace('--app=', '')}")

        with self.context.access.occupied(self.context.watcher, self.context.stop) as desktop:
            return solve.attempt(self.library, request, ({}, {}), model, desktop, self.context, amend).run

    def _judged(
        self,
        method: str,
        name: str,
        look: str,
        request: str,
        case: Case,
        values: Mapping[str, str],
        work: Callable[[], Run],
    ) -> Trial:
        started = time.monotonic()
        run = work()
        seconds = time.monotonic() - started
        self.stage.executor.settle(0.3, 2)
        outcome: Outcome = "wrong" if case.did_harm(values) else "stopped"
        if run.status == "done":
            outcome = "right" if case.is_met(values, run.outputs) else "wrong"
        return Trial(method, name, look, request, outcome, len(run.steps), run.tokens, seconds, run.message)

    def teach(self, name: str, case: Case, lesson: ScriptedLesson) -> None:
        """Teach the task by playing the scripted lesson while the real recorder watches."""
        values, recording = self.places | lesson.values, threading.Event()
        context = JobContext(self.context.access, watcher=lambda event: recording.set())
        opens_nothing = shutil.which("true") or "rundll32"  # the window is staged already
        request = lesson_request.LessonRequest(name, filled(case.request, values), opens_nothing)
        with self._staged(case, values, AS_TAUGHT), ThreadPoolExecutor(1) as teacher:
            taught = teacher.submit(lesson_request.teach, self.library, request, context)
            try:
                while not recording.wait(0.1) and not taught.done():
                    pass
                for step in lesson.steps:
                    for kind, text in step.items():
                        self._show(kind, filled(text, values))
            finally:
                context.stop.set()
            taught.result()

    def _show(self, kind: str, text: str) -> None:
        executor = self.stage.executor
        if kind == "type":
            executor.write(text, lambda: None)
        elif kind == "press":
            executor.press(chord_of(text))
        else:
            if len(found := [one.box for one in self.stage.controls()[1] if one.name == text]) != 1:
                raise BadInput(
                    f'The window has {len(found)} controls named "{text}", and the lesson needs one. Mend it.'
                )
            executor.move(found[0].centre)
            executor.wait(0.3)
            executor.click(found[0].centre, "left", 1, ()) if kind == "click" else None
            for _ in range(2 * (kind == "read")):
                executor.press("ctrl")
                executor.wait(0.08)
        executor.wait(0.5)
        executor.settle(0.6, 5)
