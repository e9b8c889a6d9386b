"""Goes through the programs and the tasks, on a private desktop and with a scratch data folder."""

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

from deskhand.bench import cases, pointing, tasks
from deskhand.bench.results import Results
from deskhand.bench.stage import SCREEN, Stage, program_of
from deskhand.service import settings
from deskhand.service.library import Library
from deskhand.service.order import Order
from deskhand.service.private_desk import private_desk
from deskhand.service.solving import chosen
from deskhand.task.errors import BadInput, DeskhandError, Stuck
from deskhand_resources import path_of

# Each target costs a model four requests.
TARGETS_FOR_A_MODEL = 5
_SAMPLES = ("form.ui", "words.ts")


@dataclass(frozen=True)
class Wishes:
    part: str | None
    model: bool
    cases: tuple[Path, ...]
    only: str
    most: int | None


def measure(users: Library, wishes: Wishes, order: Order) -> Results:
    if wishes.most is not None and wishes.most < 1:
        raise BadInput("Give --most a number from 1 on.")
    here = path_of("bench")
    files = wishes.cases or [file for file in sorted(here.glob("*.toml")) if file.stem != "programs"]
    whole = [(file, cases.read(file)) for file in files if wishes.part != "pointing" and _is_wanted(file.stem, wishes)]
    windows = tomllib.loads((here / "programs.toml").read_text()) if wishes.part != "tasks" and not wishes.cases else {}
    windows = {name: command for name, command in windows.items() if _is_wanted(name, wishes)}
    if not whole and not windows:
        raise BadInput(f'Nothing to measure has a name like "{wishes.only}". Leave out --only, or put * around it.')
    if wishes.model:
        chosen.needed(users, order.model)
    model = chosen.model_for(users, order) if wishes.model else None
    results = Results(f"Deskhand {metadata.version('deskhand')} on {platform.platform()}, {os.cpu_count()} cores")
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory("", "deskhand-", ignore_cleanup_errors=True)))
        library = stack.enter_context(contextlib.closing(settings.lent(users, scratch / "data")))
        library.store.set_setting(settings.MODEL_REPAIRS.name, "no")
        desk = stack.enter_context(private_desk(library, scratch / "desktop", folder := scratch / "shared", SCREEN))
        stage = stack.enter_context(contextlib.closing(Stage(desk, order)))
        places = {"site": stack.enter_context(tasks.site(folder)), "folder": str(folder), "here": str(here)}
        quiet = dataclasses.replace(order, desk=desk, approved=True, watcher=lambda event: None)
        if model:
            chosen.announce(model.choice, order)

        def is_there(name: str, command: list[str]) -> bool:
            found = program_of(command)
            results.left_out += [] if found else [f"{name}: {command[0]} is not installed"]
            order.tell("measuring", f"{name}." if found else f"{results.left_out[-1]}.")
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
                    most = wishes.most or (TARGETS_FOR_A_MODEL if model else None)
                    for one in pointing.measure(name, shots, most, model):
                        results.pointing.append(one)
                        stage.executor.wait(0)
            for file, case in whole:
                rig = tasks.Rig(library, stage, quiet, places | {"here": str(file.absolute().parent)})
                if is_there(file.stem, rig.command(case, rig.places | case.trials[0])):
                    for trial in rig.trials(file.stem, case, users, wishes.most, model):
                        results.tasks.append(trial)
        except DeskhandError as error:  # what was measured until then is kept
            if not results.tries:
                raise
            results.stopped = True
            results.left_out.append(f"the rest. {error}")
    if not results.tries:
        raise DeskhandError(f"Nothing could be measured. {' '.join(results.left_out)}")
    return results


def _is_wanted(name: str, wishes: Wishes) -> bool:
    return fnmatch.fnmatchcase(name.casefold(), wishes.only.casefold())
