"""Scores the pixel sense and the locators on the corpus of screens.

Run `benchmarks/corpus/build.py` once, then `.venv/bin/python benchmarks/corpus/score.py [NAME...]`.
"""

import argparse
import functools
import multiprocessing
import os
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

from catalogue import SCREENS, applications
from locators import View, try_all
from senses import compare
from tally import Tally, locator_table, sense_table, state_table

from deskhand.screen.pixels import sessions
from support.fakes.stored_screens import TAUGHT, load, stored_applications, twins_of

SENSES = ("tree", "pixels")


class Job(NamedTuple):
    application: str
    senses: tuple[str, ...]
    most: int | None
    part: int
    parts: int


def work(job: Job) -> Tally:
    name, part = job.application, slice(job.part, None, job.parts)
    taught, twins = View(load(name, TAUGHT, SCREENS)), {}
    for look in twins_of(name, SCREENS):
        twins[look] = View(load(name, look, SCREENS))
    views = list({TAUGHT: taught, **twins}.items())[part] if "pixels" in job.senses else []
    tallies = [compare(view.tree, view.screen("pixels"), f"{name}, {look}") for look, view in views]
    tallies += [try_all(taught, twins, sense, job.most, part, f"{name} by {sense}") for sense in job.senses]
    return sum(tallies, Tally())


def scored(names: list[str], senses: tuple[str, ...], most: int | None, processes: int) -> dict[str, Tally]:
    """An application stays in one process if it can, as each process must read its lines anew."""
    parts = max(processes // len(names), 1)
    largest_first = sorted(names, key=lambda name: -(SCREENS / name / f"{TAUGHT}.json").stat().st_size)
    jobs = [Job(name, senses, most, part, parts) for name in largest_first for part in range(parts)]
    prepare = functools.partial(_limit_threads, 1 if processes > 1 else sessions.THREADS)
    tallies = defaultdict[str, Tally](Tally)
    with ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), prepare) as pool:
        for job, tally in zip(jobs, pool.map(work, jobs), strict=True):
            tallies[job.application] += tally
    return {name: tallies[name] for name in names}


def _limit_threads(threads: int) -> None:
    sessions.THREADS = threads


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a number from 1 on")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="applications of applications.toml (default: all)")
    parser.add_argument("--held-out", action="store_true", help="also score the held-out ones, in tables of their own")
    parser.add_argument("--sense", choices=SENSES, help="score only this one")
    parser.add_argument("--most", type=_positive, metavar="N", help="teach at most N controls of each application")
    parser.add_argument("--verbose", action="store_true", help="list each miss, but none of a held-out application")
    parser.add_argument("--jobs", type=_positive, metavar="N", default=os.cpu_count(), help="processes to use")
    options = parser.parse_args()
    wanted = [one for one in applications(options.names) if options.held_out or not one.held_out]
    if not wanted or len(wanted) < len(options.names):
        parser.error("a held-out application is scored only with --held-out")
    built = [one for one in wanted if one.name in stored_applications(SCREENS)]
    if absent := [one.name for one in wanted if one not in built]:
        print(f"Not built: {', '.join(absent)}. Run benchmarks/corpus/build.py.", file=sys.stderr)
    if not built:
        sys.exit(1)
    senses = (options.sense,) if options.sense else SENSES
    tallies = scored([one.name for one in built], senses, options.most, options.jobs)
    for held_out in (False, True):
        if rows := {one.name: tallies[one.name] for one in built if one.held_out == held_out}:
            if held_out:
                print("HELD OUT\n")
            elif options.verbose:
                print(*(miss for tally in rows.values() for miss in tally.misses), "", sep="\n")
            tables = [sense_table(rows), state_table(rows)] if "pixels" in senses else []
            print(*tables, *(locator_table(rows, sense) for sense in senses), sep="\n\n", end="\n\n")


if __name__ == "__main__":
    main()
