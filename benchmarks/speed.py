"""For each sense: a run's start, memory and pace, the time to save a lesson, and that to report a missing record.

Run `installers/test.sh` once, then `.venv/bin/python benchmarks/speed.py`. It exits 1 if a mark is missed.
"""

import contextlib
import os
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import psutil

from support.apps.web import Browser
from support.command import Deskhand
from support.display import Screen
from support.person import Person

RUNS = 5
SENTENCE = "Enter {} from {} for the {} room"


def teach(deskhand, browser, person):
    """The seconds that the demonstration took, and those from its end to the saved task."""
    browser.open("form", size=(1100, 700))
    with deskhand.lesson("book", SENTENCE.format("Ana Lima", "Leeds", "Family")):
        start = time.monotonic()
        person.click(browser.box("#new"))
        person.click(browser.box("#guest"))
        person.type("Ana Lima")
        person.click(browser.box("#town"))
        person.press("ctrl+a")
        person.type("Leeds")
        person.press("Tab")
        person.click(browser.box("#room"))
        options = browser.screen.popup().box
        person.click((options.x + 30, options.y + round(options.h * 5 / 8)))
        person.click(browser.box("#save"))
        end = time.monotonic()
    assert len(deskhand.steps) <= 7, deskhand.steps
    return end - start, time.monotonic() - end


def one_run(deskhand, browser):
    """Seconds to the first input and to the end, and the peak of memory in MB."""
    browser.open("form", size=(1100, 700))
    heard = []
    with browser.screen.desktop.listen(lambda event: heard.append(event.time)):
        values = ("--set", "guest=Jon Berg", "--set", "town=Graz", "--set", "room=Suite")
        start, process = time.monotonic(), deskhand.begin("run", "book", "--yes", *values)
        threading.Thread(target=process.stdout.read).start()
        _, status, usage = os.wait4(process.pid, 0)
        end = time.monotonic()
    assert status == 0 and browser.log[0]["room"] == "Suite"
    return heard[0] - start, end - start, usage.ru_maxrss / 1024


def missing_record(deskhand, browser, person):
    """The seconds that whole runs take to say that a list of 44 rows lacks a name."""
    browser.open("table", rows="3:Ana Lima")
    with deskhand.lesson("star", "Star Ana Lima"):
        person.click(browser.box(".star", "Ana Lima"))
    for _ in range(3):
        browser.open("table", without="Wei Sato")
        start, result = time.monotonic(), deskhand.ask("Star Wei Sato")
        yield time.monotonic() - start
        assert (result.status, browser.log) == ("stuck", [])


def rows_for(with_tree):
    """What was measured, its figure, and whether that meets the mark for this sense."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, contextlib.ExitStack() as stack:
        screen = stack.enter_context(contextlib.closing(Screen(Path(folder), accessible=with_tree)))
        browser = stack.enter_context(contextlib.closing(Browser(screen)))
        deskhand = Deskhand(Path(folder) / "data", screen)
        lesson, saving = teach(deskhand, browser, Person(screen))
        first_inputs, seconds, memories = zip(*(one_run(deskhand, browser) for _ in range(RUNS)), strict=True)
        missing = statistics.median(missing_record(deskhand, browser, Person(screen)))
    first_input, memory, pace = statistics.median(first_inputs), max(memories), statistics.median(seconds) / lesson
    yield "First input, median", f"{first_input:.2f} s", first_input <= (1 if with_tree else 1.5)
    yield "Peak memory of a run", f"{memory:.0f} MB", memory < (300 if with_tree else 400)
    yield f"Run against a lesson of {lesson:.1f} s", f"{pace:.2f} of its time", pace <= (0.5 if with_tree else 1)
    yield "Saving the lesson", f"{saving:.1f} s", saving < 5
    yield "Reporting a missing record, median", f"{missing:.1f} s", missing <= 3 or not with_tree


def main():
    print(f"{psutil.cpu_count()} cores")
    marks = []
    for sense, with_tree in (("With a tree", True), ("From pixels", False)):
        print(sense)
        for what, figure, met in rows_for(with_tree):
            print(f"  {what:48}{figure:22}{'' if met else 'MISSED'}", flush=True)
            marks.append(met)
    return 0 if all(marks) else 1


if __name__ == "__main__":
    sys.exit(main())
