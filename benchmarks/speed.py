"""For each sense: a run's start, memory and pace, the time to save a lesson, and that to report a missing record.
Then finding a target from pixels, beside PyAutoGUI's `locate`.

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
import pyscreeze  # PyAutoGUI's `locate` is this function, and PyAutoGUI itself needs a display to be imported

from deskhand.locate.outcome import Found
from deskhand.locate.resolve import SearchHints, resolve
from deskhand.screen.screens import screen_of
from deskhand.service.library.library import Library
from support.apps.web import Browser
from support.command import Deskhand
from support.display import Screen
from support.person import Person

REPEATS, RUNS = 40, 5
SENTENCE = "Enter {} from {} for the {} room"


def median_ms(*works):
    """Taking turns, so that a busy machine slows each alike."""
    times = [[] for _ in works]
    for _ in range(REPEATS):
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            taken.append(1000 * (time.perf_counter() - start))
    return [statistics.median(taken) for taken in times]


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


def finding(deskhand, browser):
    """Both get the same screenshot and must find the same button. Deskhand also makes sure that it is the only one."""
    target = Library(deskhand.home).task("book").task.steps[0].target
    needle = None
    for name, at in (("unchanged", (30, 40)), ("moved", (310, 190))):
        browser.open("form", at=at, size=(1100, 700))
        browser.screen.xdo("mousemove", 1490, 940)
        browser.screen.settle()
        frame, button = browser.screen.desktop.grab(), browser.box("#new")
        needle = frame.image[button.slices].copy() if needle is None else needle

        def ours(frame=frame, button=button):
            screen = screen_of(frame, frame.active)
            found = resolve(target, screen, {}, SearchHints())
            assert isinstance(found, Found) and button.holds(screen.to_screen(found.element.box).centre)

        def theirs(frame=frame, button=button, needle=needle):
            assert tuple(pyscreeze.locate(needle, frame.image))[:2] == button[:2]

        yield name, *median_ms(ours, theirs)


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
        found = [] if with_tree else zip(list(finding(deskhand, browser)), (10, 3), strict=True)
    first_input, memory, pace = statistics.median(first_inputs), max(memories), statistics.median(seconds) / lesson
    yield "First input, median", f"{first_input:.2f} s", first_input <= (1 if with_tree else 1.5)
    yield "Peak memory of a run", f"{memory:.0f} MB", memory < (300 if with_tree else 400)
    yield f"Run against a lesson of {lesson:.1f} s", f"{pace:.2f} of its time", pace <= (0.5 if with_tree else 1)
    yield "Saving the lesson", f"{saving:.1f} s", saving < 5
    yield "Reporting a missing record, median", f"{missing:.1f} s", missing <= 3 or not with_tree
    for (name, ours, theirs), mark in found:
        times = theirs / ours
        yield f"Find, {name}: {ours:.1f} ms against {theirs:.1f} ms", f"{times:.1f} times as fast", times >= mark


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
