"""Recall over 10,000 and 100,000 memories, each with a meaning of its own, embedded by the real model.

Run `installers/test.sh` once, then `.venv/bin/python benchmarks/recall.py`. Embedding them takes most of its time.
It exits 1 if a warm recall takes 100 ms or more at the 95th percentile.
"""

import contextlib
import multiprocessing
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from deskhand.service.context import JobContext
from deskhand.service.library.library import Library
from deskhand.service.recall.memory_search import Recaller
from deskhand_memory.database import INDEX_FILE, now
from deskhand_memory.memories import Memory

SIZES, QUERIES = (10_000, 100_000), 200
FIRST = ["Ana", "Jon", "Marta", "Omar", "Priya", "Wei", "Lena", "Tom", "Ida", "Zoe"]
LAST = ["Lima", "Berg", "Novak", "Sato", "Okafor", "Holm", "Reyes", "Fischer", "Lind", "Borg"]
THINGS = ["balance", "order", "invoice", "ticket", "parcel", "booking", "refund", "stock"]


def memories(start, end):
    dice = random.Random(start)
    for number in range(start, end):
        text = f"{dice.choice(THINGS)} {number} of {dice.choice(FIRST)} {dice.choice(LAST)}"
        yield Memory("note", text, "", text, now())


def timed(work, *arguments):
    start = time.perf_counter()
    result = work(*arguments)
    return 1000 * (time.perf_counter() - start), result


def grow(folder, start, end):
    library = Library(folder)
    library.memories.add(memories(start, end))
    with contextlib.closing(Recaller(library, JobContext())) as recaller:
        return timed(recaller.search, "anything")[0] / 1000


def measure(folder):
    """In a process of its own, so that its memory is that of recall alone."""
    library, dice = Library(folder), random.Random(1)
    texts = [text for (text,) in library.store.db.rows("select text from memories where id % 37 = 0")]
    with contextlib.closing(Recaller(library, JobContext())) as recaller:
        assert recaller.has_model, recaller.words_only
        cold, times, embedding, found = timed(recaller.search, "anything")[0], [], [], 0
        for text in dice.sample(texts, QUERIES):
            thing, number, _, *name = text.split()
            exact = len(times) % 2
            query = f"{name[0]}'s {thing} {number}" if exact else f"what did {' '.join(name)} buy or pay for"
            taken, hits = timed(recaller.search, query)
            times.append(taken)
            embedding.append(timed(recaller.embed, [query])[0])
            found += bool(exact) and hits[0].memory.text == text
        own, [child] = psutil.Process(), psutil.Process().children()
        megabytes = [process.memory_info().rss / 2**20 for process in (own, child)]
    return cold, times, statistics.median(embedding), found, megabytes


def main():
    met = True
    with tempfile.TemporaryDirectory() as name:
        for start, size in zip((0, *SIZES), SIZES, strict=False):
            indexing = grow(folder := Path(name), start, size)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                cold, times, embedding, found, (own, child) = fresh.submit(measure, folder).result()
            median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(f"{size} memories, {size - start} of them indexed in {indexing:.0f} s")
            print(f"  warm recall: median {median:.0f} ms, 95th percentile {slow:.0f} ms;", end=" ")
            print(f"{median / embedding:.1f} times the embedding of the query alone")
            print(
                f"  first recall, with the model loaded: {cold:.0f} ms; right for {found} of {QUERIES // 2} by number"
            )
            print(f"  memory: {own:.0f} MB, and {child:.0f} MB for the model;", end=" ")
            print(f"index file: {(folder / INDEX_FILE).stat().st_size / 2**20:.0f} MB", flush=True)
            met &= slow < 100
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
