"""What the service costs when idle, and how quickly the assistant's desktop reaches a viewer on loopback.

.venv/bin/python benchmarks/stream.py
"""

import contextlib
import statistics
import sys
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.apps.studio import FIELD, taught_to_post
from support.service import Viewer


def share_of_a_core(groups, seconds):
    def used():
        return [sum(sum(process.cpu_times()[:2]) for process in group) for group in groups]

    before = used()
    time.sleep(seconds)
    return [f"{(now - then) / seconds:.2%}" for then, now in zip(before, used(), strict=True)]


def frames_a_second(viewer, seconds=10):
    viewer.point(600, 400)
    first, start = viewer.pictures, time.monotonic()
    while time.monotonic() - start < seconds:
        viewer.live.send(input="wheel", down=1)
        time.sleep(0.02)
    return (viewer.pictures - first) / seconds


def latencies(viewer):
    """From sending a character until the viewer has drawn it."""
    field = slice(FIELD[1] - 8, FIELD[1] + 8), slice(142, 440)
    viewer.click(*FIELD)
    for _ in range(40):
        viewer.settle(0.1)
        ink, start = (viewer.image[field] < 128).sum(), time.monotonic()
        viewer.live.send(input="text", text="W")
        while (viewer.image[field] < 128).sum() < ink + 70:  # more than a caret
            time.sleep(0.001)
        yield 1000 * (time.monotonic() - start)
        viewer.press("backspace")


def run_seconds(served):
    return statistics.median(
        served.client.run("post", {"headline": "News"}, yes=True).wait()["seconds"] for _ in range(5)
    )


def main():
    with taught_to_post() as (served, studio):
        with contextlib.closing(Viewer(served.client)) as viewer:
            served.client.request("POST", "/desktop/take-over")
            served.open(f"{studio.address}/long", "Long")
            time.sleep(3)
            print(f"While scrolling at 1280x800: {frames_a_second(viewer):.1f} frames a second")
            served.open(f"{studio.address}/post?another", "New post")
            times = sorted(latencies(viewer))
            print(f"Input to picture: median {statistics.median(times):.0f} ms, the worst of 40 {times[-1]:.0f} ms")
            served.client.request("POST", "/desktop/hand-back")
            watched = run_seconds(served)
        with served.client.live(screen=True):  # it never reads
            stalled = run_seconds(served)
        alone = run_seconds(served)
        print(f"A run over one unwatched: {watched / alone:.2f} with a viewer, {stalled / alone:.2f} with one stalled")
        served.client.schedule("post", "every day at 8", {"headline": "News"}, yes=True, zone="UTC").wait()
        time.sleep(10)
        own, others = share_of_a_core([[psutil.Process(served.process.pid)], served.descendants()], 30)
        print(f"Idle, with a schedule and no viewer: {own} of a core; its desktop with the browser open: {others}")


if __name__ == "__main__":
    main()
