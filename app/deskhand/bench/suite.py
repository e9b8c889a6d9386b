"""Runs the pointing and whole-task benchmarks, on a private desktop and with a scratch data folder."""

import contextlib
import dataclasses
import fnmatch
import os
import platform
import shutil
import tempfile
import tomllib
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from deskhand.bench import cases, pointing, whole_tasks
from deskhand.bench.measurements import Results
from deskhand.bench.staging import SCREEN, Staging, program_of
from deskhand.service.context import JobContext
from deskhand.service.desktops.private_desktop import open_private_desktop
from deskhand.service.library import settings
from deskhand.service.library.library import Library
from deskhand.service.model_runs import model_settings
from deskhand.task.errors import BadInput, DeskhandError, Stuck
from deskhand_resources import path_of

# Each target costs a model four requests.
TARGETS_FOR_A_MODEL = 5
_SAMPLES = ("form.ui", "words.ts")


@dataclass(frozen=True)
class BenchOptions:
    part: str | None
    model: bool
    cases: tuple[Path, ...]
    only: str
    most: int | None


def measure(users: Library, options: BenchOptions, context: JobContext) -> Results:
    if options.most is not None and options.most < 1:
        raise BadInput("Give --most a number from 1 on.")
    here = path_of("bench")
    files = options.cases or [file for file in sorted(here.glob("*.toml")) if file.stem != "programs"]
    whole = [
        (file, cases.read(file)) for file in files if options.part != "pointing" and _is_wanted(file.stem, options)
    ]
    windows = (
        tomllib.loads((here / "programs.toml").read_text()) if options.part != "tasks" and not options.cases else {}
    )
    windows = {name: command for name, command in windows.items() if _is_wanted(name, options)}
    if not whole and not windows:
        raise BadInput(f'Nothing to measure has a name like "{options.only}". Leave out --only, or put * around it.')
    if options.model:
        model_settings.needed(users, context.model)
    model = model_settings.model_for(users, context) if options.model else None
    results = Results(f"Deskhand {metadata.version('deskhand')} on {platform.platform()}, {os.cpu_count()} cores")
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory("", "deskhand-", ignore_cleanup_errors=True)))
        library = stack.enter_context(contextlib.closing(settings.lent(users, scratch / "data")))
        library.store.set_setting(settings.MODEL_REPAIRS.name, "no")
        access = stack.enter_context(
            open_private_desktop(library, scratch / "desktop", folder := scratch / "shared", SCREEN)
        )
        stage = stack.enter_context(contextlib.closing(Staging(access, context)))
        places = {"site": stack.enter_context(whole_tasks.site(folder)), "folder": str(folder), "here": str(here)}
        quiet = dataclasses.replace(context, access=access, approved=True, watcher=lambda event: None)
        if model:
            model_settings.announce(model.choice, context)

        def is_there(name: str, command: list[str]) -> bool:
            found = program_of(command)
            results.left_out += [] if found else [f"{name}: {command[0]} is not installed"]
            context.tell("measuring", f"{name}." if found else f"{results.left_out[-1]}.")
            return bool(found)

        try:
            for name, command in windows.items():
                if is_there(name, command):
                    for sample in _SAMPLES:
                        shutil.copy(here / sample, folder)
                    try:
                        shots = pointing.shots_of(stage, [cases.filled(word, places) for word in command])
                    except Stuck as error:
                        results.left_out.append(f"{name}: {error}")
                        continue
                    most = options.most or (TARGETS_FOR_A_MODEL if model else None)
                    for one in pointing.measure(name, shots, most, model):
                        results.pointing.append(one)
                        stage.executor.wait(0)
            for file, case in whole:
                rig = whole_tasks.Rig(library, stage, quiet, places | {"here": str(file.absolute().parent)})
                if is_there(file.stem, rig.command(case, rig.places | case.trials[0])):
                    for trial in rig.trials(file.stem, case, users, options.most, model):
                        results.tasks.append(trial)
        except DeskhandError as error:  # what was measured until then is kept
            if not results.tries:
                raise
            results.stopped = True
            results.left_out.append(f"the rest. {error}")
    if not results.tries:
        raise DeskhandError(f"Nothing could be measured. {' '.join(results.left_out)}")
    return results


def _is_wanted(name: str, options: BenchOptions) -> bool:
    return fnmatch.fnmatchcase(name.casefold(), options.only.casefold())
