"""For each line of its input, starts a process that saves without end, and kills it so many seconds later.

It answers with the last version that the process reported as saved.
"""

import itertools
import mmap
import os
import signal
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import numpy as np

from deskhand.service.library import settings
from deskhand.service.library.library import Library
from deskhand_memory.database import now
from deskhand_memory.memories import Memory
from deskhand_memory.search.vectors import VectorIndex
from support.fakes.steps import task, typing

FOLDER = Path(sys.argv[1])
VECTOR = np.load(FOLDER / "vector.npy")
saved = memoryview(mmap.mmap(-1, 8)).cast("q")


class Embedded:
    """The real model's vector for the one meaning here. Loading the model 50 times would take minutes."""

    model = settings.EMBEDDING_MODEL.default

    def embed(self, texts):
        return [VECTOR] * len(texts)


def save_for_ever():
    library = Library(FOLDER)
    for number in itertools.count():
        lesson = library.store.begin_lesson("task", "{}")
        library.store.keep_picture(lesson, "1", lambda: os.urandom(50_000))
        fact = Memory("fact", "my number", str(number), f"my number is {number}", now(), meaning="my number")
        library.memories.replace("fact", "my number", [fact])
        saved[0] = library.save(task("Type", typing("x")), lesson)
        VectorIndex(library.store.db, Embedded(), print).nearest(VECTOR, 1)


for line in sys.stdin:
    before = saved[0]
    if not (child := os.fork()):
        try:
            save_for_ever()
        finally:
            os._exit(1)
    while saved[0] == before:
        assert os.waitpid(child, os.WNOHANG) == (0, 0)
        time.sleep(0.001)
    time.sleep(float(line))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    print(saved[0], flush=True)
