"""How fast a loop collects rows and acts on them, and how its time and memory grow.

    .venv/bin/python benchmarks/rows.py [ROWS_TO_ACT_ON ...]
    .venv/bin/python benchmarks/rows.py kills [SEED]

The list has 50 rows a page. Each time is that of a whole `deskhand ask`, with its start.
The second form kills a loop over 200 rows at 20 moments, and lets it go on each time.
"""

import contextlib
import json
import os
import random
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.apps.web import Browser
from support.command import Deskhand
from support.display import Screen, wait_for
from support.person import Person

COLLECT, APPROVE = "Collect the name and the amount of every claim", "Approve every pending claim"
TAUGHT_ROWS, KILLS = 3, 20


def teach(deskhand, browser, person):
    """Returns the teacher's seconds for acting on one row."""
    browser.open("claims", count=2 * TAUGHT_ROWS)
    with deskhand.lesson("collect", COLLECT):
        for name in browser.js("claims.slice(0, 2).map((claim) => claim.name)"):
            person.read(browser.box("b", name))
            person.read(browser.box(".amount", name))
    seconds = 0
    with deskhand.lesson("approve", APPROVE):
        for name in browser.js("pending"):
            button, start = browser.box("button", name), time.monotonic()
            person.click(button)
            seconds += time.monotonic() - start
    return seconds / TAUGHT_ROWS


def measured(deskhand, browser, request, count):
    """Returns the run's result, its seconds, and its peak memory in MB."""
    browser.open("claims", count=count, rows=50, all=1)
    start, process = time.monotonic(), deskhand.begin("ask", request, "--yes")
    result = json.loads(process.stdout.read().splitlines()[-1])
    usage = os.wait4(process.pid, 0)[2]
    assert result["status"] == "done", result["message"]
    return result, time.monotonic() - start, usage.ru_maxrss / 1024


def has_come_to(browser, process, row):
    return len(browser.log) >= row or process.poll() is not None


def kill_and_go_on(deskhand, browser, seed=1):
    browser.open("claims", count=200, rows=50, all=1)
    dice, process = random.Random(seed), deskhand.begin("ask", APPROVE, "--yes")
    for row in sorted(dice.sample(range(1, 190), KILLS)):
        wait_for(partial(has_come_to, browser, process, row), f"row {row}", 600)
        time.sleep(dice.uniform(0, 1.5))
        if is_stuck := process.poll() is not None:
            print(f"It had ended before its kill: {deskhand.finish(process).message}")
        process.kill()
        process.wait()
        process = deskhand.begin("continue", "--yes", *["--skip"] * is_stuck)
    message = deskhand.finish(process).message
    log, missed = browser.log, [name for name in browser.js("pending") if name not in browser.log]
    print(f"{len(set(log))} rows were handled, and {len(log) - len(set(log))} of them twice. {message}")
    print(f"Left out without a word: {[name for name in missed if name not in message]}")


def main(*counts):
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        contextlib.closing(Screen(Path(folder), accessible=True)) as screen,
        contextlib.closing(Browser(screen)) as browser,
    ):
        deskhand = Deskhand(screen.home / "data", screen)
        teacher = teach(deskhand, browser, Person(screen))
        if counts[:1] == ("kills",):
            kill_and_go_on(deskhand, browser, *map(int, counts[1:]))
            return
        for count in (100, 1000):
            result, seconds, memory = measured(deskhand, browser, COLLECT, count)
            assert result["table"] == browser.js("claims.map(({ name, amount }) => ({ name, amount }))")
            print(
                f"Collecting {count} rows: {seconds:.1f} s, {count / seconds:.0f} a second, {memory:.0f} MB", flush=True
            )
        for count in map(int, counts or (100,)):
            _, seconds, memory = measured(deskhand, browser, APPROVE, count)
            assert browser.log == browser.js("pending")
            share = f"{seconds / count / teacher:.2f} of the teacher's {teacher:.2f} s"
            print(f"Acting on {count} rows: {seconds / count:.2f} s a row, {share}, {memory:.0f} MB", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
