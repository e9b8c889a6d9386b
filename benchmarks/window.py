"""How soon the window and its pages are up, and the longest that its thread stalls during runs, with much data.

.venv/bin/python benchmarks/window.py
"""

import contextlib
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.apps.studio import taught_to_post
from support.command import PROGRAM
from support.display import Screen, end, wait_for
from support.full_library import LONG_TASK, fill_library
from support.window import Window


def seconds_to_show(screen, served):
    started = time.monotonic()
    process = screen.start(PROGRAM, "--home", served.home)
    screen.window("Deskhand")
    seconds = time.monotonic() - started
    end(process)
    wait_for(lambda: not screen.desktop.grab().windows, "the window to close")
    return seconds


def time_pages(window):
    def milliseconds(opener):
        window.click(opener)
        time.sleep(1.5)
        return 1000 * window.probe("painted")

    window.click("Find a task")
    window.type(LONG_TASK)
    window.probe("watch paints")
    for page in (LONG_TASK, "History", "Memory", "Settings", "Help"):
        times = []
        for _ in range(5):
            times.append(milliseconds(page))
            window.press("Escape")
        print(
            f"{page}: all drawn after a median of {statistics.median(times):.0f} ms, and {max(times):.0f} ms at worst"
        )


def main():
    with taught_to_post() as (served, _), contextlib.ExitStack() as stack:
        fill_library(served)
        screen = stack.enter_context(contextlib.closing(Screen(served.home.parent)))
        starts = [seconds_to_show(screen, served) for _ in range(5)]
        print(f"Until the window shows: median {statistics.median(starts):.2f} s, the worst of 5 {max(starts):.2f} s")
        window = stack.enter_context(contextlib.closing(Window(screen, served)))
        window.wait_for("Find a task")
        for runs in (0, 10):
            window.probe("beat")
            results = [served.client.run("post", {"headline": "News"}, yes=True).wait() for _ in range(runs)]
            time.sleep(0.5 if runs else 10)
            gaps = sorted(1000 * gap for gap in window.probe("stalls"))
            what = f"During {sum(result['status'] == 'done' for result in results)} runs" if runs else "Idle"
            print(
                f"{what}: the longest stall {gaps[-1]:.0f} ms, the 99.9th percentile {gaps[-len(gaps) // 1000]:.0f} ms"
            )
        time_pages(window)


if __name__ == "__main__":
    main()
