"""Records episodes on the order form of `deskhand bench`, trains a model on them, and has that model do the bench.

    .venv/bin/python benchmarks/training.py FOLDER [--base MODEL] [--steps N]

A scripted lesson teaches each task. Replays with other values give most episodes. In the practice, a script that makes
detours plays the model. Each part that FOLDER already has is kept.
"""

import argparse
import contextlib
import csv
import os
import random
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from msgspec.structs import replace

from deskhand.bench import cases, whole_tasks
from deskhand.bench.staging import SCREEN, Staging
from deskhand.service.context import JobContext
from deskhand.service.desktops.private_desktop import open_private_desktop
from deskhand.service.library.library import Library
from deskhand.task.model.tasks import Start
from support.command import PROGRAM
from support.fakes.model import ScriptedModel, at, do

CASES = {file.stem: file for file in sorted(Path(__file__).with_name("forms").glob("*.toml"))}
REPLAYS = 8  # of each task
FIRST, LAST = (
    ["Ada", "Bruno", "Carla", "Dmitri", "Elena", "Farid", "Greta"],
    ["Keller", "Rossi", "Volkov", "Santos", "Haddad", "Walsh"],
)
CITIES = ["Lyon", "Turin", "Gent", "Bern", "Riga", "Cork", "Split", "Lund", "Brno"]
ARTICLES = ["lamp", "desk", "chair", "shelf", "rug", "mirror", "clock", "basket"]


def deskhand(folder, *words, **variables):
    environment = os.environ | {"DESKHAND_HOME": str(folder / "data")} | variables
    subprocess.run([PROGRAM, *map(str, words)], env=environment, check=True)


def teach(folder, site):
    with contextlib.ExitStack() as stack:
        library = stack.enter_context(contextlib.closing(Library(folder / "data")))
        access = stack.enter_context(open_private_desktop(library, folder / "desktop", folder / "shared", SCREEN))
        stage = stack.enter_context(contextlib.closing(Staging(access, JobContext())))
        rig = whole_tasks.Rig(library, stage, JobContext(access), {"site": site, "folder": str(folder / "shared")})
        for name, file in CASES.items():
            case = cases.read(file)
            rig.teach(name, case, case.lesson)
            task, command = library.task(name).task, rig.command(case, rig.places | case.lesson.values)
            library.save(replace(task, start=Start(task.start.place, tuple(command))))


def practise(folder, site):
    """Each request has a direct attempt, one with a needless scroll, and one that points at nothing."""
    with contextlib.closing(ScriptedModel()) as model:
        for name, city in (("Vera Stein", "Metz"), ("Otto Brandt", "Linz")):
            fields = at('field "Name"'), do("type", text=name), at('field "City"'), do("type", text=city)
            direct = [*fields, at('"Save order"'), do("finish")]
            detours = [do("scroll", down=3), *direct], [*direct[:2], do("click", item=999), *direct[2:]]
            model.will(*direct, *detours[0], *detours[1])
            words = f"Enter an order for {name} from {city}", "--open", f"chromium --app={site}/shop.html?form"
            options = "--safe-copy", "--expect", "was saved", "--as", f"order {name}"
            deskhand(folder, "practice", *words, *options, DESKHAND_MODEL_URL=model.url)


def replays(folder):
    """No row has a value that the bench asks for."""
    dice = random.Random(1)
    for name in CASES:
        with contextlib.closing(Library(folder / "data")) as library:
            slots = [slot.name for slot in library.task(name).task.slots]
        rows = [
            {"name": f"{dice.choice(FIRST)} {dice.choice(LAST)}", "city": city, "article": article}
            for city, article in zip(dice.sample(CITIES, REPLAYS), dice.sample(ARTICLES, REPLAYS), strict=True)
        ]
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([slots, *([row[slot] for slot in slots] for row in rows)])
        yield from ("--replay", name, folder / f"{name}.csv")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=lambda text: Path(text).absolute())
    parser.add_argument("--base", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--steps", type=int, default=80)
    options = parser.parse_args()
    folder = options.folder
    if not (folder / "set").exists():
        (folder / "shared").mkdir(parents=True)
        with whole_tasks.site(folder / "shared") as site:
            teach(folder, site)
            deskhand(folder, "settings", "embedding-model", "none")
            practise(folder, site)
            deskhand(folder, "dataset", folder / "set", *replays(folder), "--safe-copy")
    deskhand(folder, "train", folder / "set", folder / "model", "--base", options.base, "--steps", options.steps)
    deskhand(folder, "settings", "model", folder / "model")
    deskhand(folder, "settings", "model-steps", 8)
    shop = (word for file in CASES.values() for word in ("--case", file))
    deskhand(folder, "bench", "tasks", "--model", *shop, "--out", folder / "report")


if __name__ == "__main__":
    main()
