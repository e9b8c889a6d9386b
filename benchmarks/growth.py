"""How a run's time grows on a 4K screen, and on a list ten times as long."""

import contextlib
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.apps.web import Browser
from support.command import Deskhand
from support.display import Screen
from support.person import Person

RUNS, ROWS = 3, 40
SETTINGS = (
    ("1920x1080, a window of 900x620", (1920, 1080), 1, ROWS),
    ("3840x2160, the same window", (3840, 2160), 1, ROWS),
    ("3840x2160, the window at 200%", (3840, 2160), 2, ROWS),
    ("1920x1080, ten times the rows", (1920, 1080), 1, 10 * ROWS),
)


def seconds_for(folder, size, zoom, rows):
    """Starring a row, for which the whole list is searched for a namesake, and reading one, for which it is not."""
    with (
        contextlib.closing(Screen(Path(tempfile.mkdtemp(dir=folder)), size)) as screen,
        contextlib.closing(Browser(screen)) as browser,
    ):
        deskhand, person, times = Deskhand(screen.home / "data", screen), Person(screen), {"Star": [], "Read": []}

        def stage():
            browser.open("table", zoom, size=(900 * zoom, 620 * zoom), count=rows)
            return browser.js("all")

        name = stage()[2]
        with deskhand.lesson("Star", f"Star {name} and press Enter"):
            person.click(browser.box(f'.star[data-of="{name}"]'))
            person.press("Return")
        stage()
        with deskhand.lesson("Read", f"Read the debit of {name}"):
            person.read(browser.box(f'.debit[data-of="{name}"]'))
        for _ in range(RUNS):
            for task, request in (("Star", "Star {} and press Enter"), ("Read", "Read the debit of {}")):
                name, start = stage()[5], time.monotonic()
                result = deskhand.ask(request.format(name))
                assert result.status == "done", result.message
                times[task].append(time.monotonic() - start)
    return [statistics.median(taken) for taken in times.values()]


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        first = None
        for what, *setting in SETTINGS:
            found = seconds_for(folder, *setting)
            first = first or found
            cells = (
                f"{task} {now:5.1f} s, {now / then:.2f} times"
                for task, now, then in zip(("star", "read"), found, first, strict=True)
            )
            print(f"{what:34}", *cells, sep="   ", flush=True)


if __name__ == "__main__":
    main()
