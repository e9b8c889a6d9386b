"""How often `ask` guesses the right task and values from other words, with no earlier runs to go by.

Run `installers/test.sh` once, then `.venv/bin/python benchmarks/paraphrases.py [MODEL]`; MODEL can be `none`.
It exits 1 if a part has under 85% right.
"""

import contextlib
import re
import sys
import tempfile
import tomllib
from pathlib import Path

from deskhand.service.context import JobContext
from deskhand.service.library import settings
from deskhand.service.library.library import Library
from deskhand.service.recall.memory_search import Recaller
from deskhand.service.requests.guessing.proposals import proposals
from deskhand.service.requests.taught_words import understand
from deskhand.task.model.tasks import Slot, Task

SLOT = re.compile(r"\[(\w+)(\*?)=([^\]]*)\]")


def task_from(name, lesson):
    slots = tuple(Slot(slot, example, shape="list" if many else "text") for slot, many, example in SLOT.findall(lesson))
    return Task(name, SLOT.sub(r"{\1}", lesson), slots, None, ())


def score(library, recaller, tasks, part, rows):
    paraphrases, others, wrong = [], [], 0
    for request, *wanted in rows:
        found = understand(request, tasks) or proposals(library, recaller, request, tasks)[0]
        got = [[one.task.name, *(one.values.get(slot.name) for slot in one.task.slots)] for one in found]
        (paraphrases if wanted else others).append(right := got == ([wanted] if wanted else []))
        wrong += bool(wanted and got) and got[0][0] != wanted[0]
        if not right and part != "sealed":
            print(f"  {request} -> {got or 'no guess'}")
    print(f"{part}: {sum(paraphrases)} of {len(paraphrases)} paraphrases right, {wrong} got another task;", end=" ")
    print(f"{sum(others)} of {len(others)} other requests got no guess. {recaller.words_only}")
    return sum(paraphrases) >= 0.85 * len(paraphrases)


def main():
    met = True
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Library(Path(folder))) as library:
        for model in sys.argv[1:]:
            settings.change(library, settings.EMBEDDING_MODEL, model)
        with contextlib.closing(Recaller(library, JobContext())) as recaller:
            for file in sorted(Path(__file__).parent.glob("paraphrases*.toml")):
                data = tomllib.loads(file.read_text("utf-8"))
                tasks = [task_from(*entry) for entry in data["tasks"].items()]
                for part, rows in data["requests"].items():
                    met &= score(library, recaller, tasks, part, rows)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
