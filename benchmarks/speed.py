"""Finding a target beside PyAutoGUI's `locate`, then a run's start, memory and pace, and the time to save a lesson.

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
from deskhand.locate.resolve import Bearings, resolve
from deskhand.screen.screens import screen_of
from deskhand.service.library import Library
from support.command import Deskhand
from support.display import Screen
from support.person import Person
from support.web import Browser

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
    assert len(deskhand.steps) == 10, deskhand.steps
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
            scene = Scene(frame, frame.active)
            found = locate(target, scene, {}, Bearings())
            assert isinstance(found, Found) and button.covers(scene.to_screen(found.box))

        def theirs(frame=frame, button=button, needle=needle):
            assert tuple(pyscreeze.locate(needle, frame.image))[:2] == button[:2]

        yield name, *median_ms(ours, theirs)


def one_run(deskhand, browser):
    """Seconds to the first input and to the end, and the peak of memory in MB."""
    browser.open("form", size=(1100, 700))
    heard = []
    with browser.screen.desktop.listen(lambda event: heard.append(event.time)):
        values = ("--set", "guest=Jon Berg", "--set", "town=Graz", "--set", "room=Suite")
        start, process = time.monotonic(), deskhand.begin("run", "book", *values)
        threading.Thread(target=process.stdout.read).start()
        _, status, usage = os.wait4(process.pid, 0)
        end = time.monotonic()
    assert status == 0 and browser.log[0]["room"] == "Suite"
    return heard[0] - start, end - start, usage.ru_maxrss / 1024


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, contextlib.ExitStack() as stack:
        screen = stack.enter_context(contextlib.closing(Screen(Path(folder))))
        browser = stack.enter_context(contextlib.closing(Browser(screen)))
        deskhand = Deskhand(Path(folder) / "data", screen)
        lesson, saving = teach(deskhand, browser, Person(screen))
        runs = [one_run(deskhand, browser) for _ in range(RUNS)]
        found = list(finding(deskhand, browser))
    first_input, seconds, memory = zip(*runs, strict=True)
    rows = [
        (
            f"Find, {name}: {ours:.1f} ms against {theirs:.1f} ms",
            f"{theirs / ours:.1f} times as fast",
            theirs >= mark * ours,
        )
        for (name, ours, theirs), mark in zip(found, (10, 3), strict=True)
    ]
    pace = statistics.median(seconds) / lesson
    rows += [
        ("First input, median", f"{statistics.median(first_input):.2f} s", statistics.median(first_input) <= 1.5),
        ("Peak memory of a run", f"{max(memory):.0f} MB", max(memory) < 400),
        (f"Run against a lesson of {lesson:.1f} s", f"{pace:.2f} of its time", pace <= 1),
        ("Saving ten steps", f"{saving:.1f} s", saving < 5),
    ]
    print(f"{psutil.cpu_count()} cores")
    for what, figure, met in rows:
        print(f"{what:48}{figure:22}{'' if met else 'MISSED'}")
    return 0 if all(met for *_, met in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
