import contextlib
import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from deskhand.service.library.library import Library
from deskhand_memory.search.vectors import VectorIndex

pytestmark = pytest.mark.slow

SAVER = Path(__file__).parents[1] / "support/saver.py"


def test_killed_at_random_moments_while_saving_the_store_opens_whole(tmp_path, embedder):
    dice, vector = random.Random(7), embedder.embed(["my number"])[0]
    np.save(tmp_path / "vector.npy", vector)
    with subprocess.Popen(
        [sys.executable, SAVER, tmp_path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as saver:
        for _ in range(50):
            print(dice.uniform(0, 0.04), file=saver.stdin, flush=True)
            reported = json.loads(saver.stdout.readline())
            with contextlib.closing(Library(tmp_path)) as library:
                rows = library.store.db.rows
                assert rows("pragma integrity_check") == [("ok",)]
                assert rows("insert into words (words, rank) values ('integrity-check', 1)") == []
                assert library.task("task").version - reported in (0, 1)
                assert rows("select count(*) from tasks") == rows("select count(finished) from lessons")
                [(meaning, _)] = VectorIndex(library.store.db, embedder, print).nearest(vector, 5)
                assert library.memories.newest_meaning(meaning).value == library.facts()["my number"]
