"""How soon the page is usable on loopback, what it weighs, and what a browser that watches costs.

.venv/bin/python benchmarks/page.py
"""

import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from stream import run_seconds

from support.apps.studio import taught_to_post
from support.companion import DESKTOP, Device, chromium

# The page is usable once it shows the tasks.
NOTE_WHEN_USABLE = """new MutationObserver(() => {
    if (document.querySelector("button.card")) window.usableAt ??= performance.now();
}).observe(document, {childList: true, subtree: true})"""
WEIGHT = """performance.getEntries().filter((one) => one.decodedBodySize && !one.name.includes("/fonts/"))
    .reduce((sum, one) => sum + one.decodedBodySize, 0)"""
STILL_SECONDS = 60


def cold_start(browser, served, storage):
    device = Device(browser, DESKTOP, storage_state=storage)
    device.page.add_init_script(NOTE_WHEN_USABLE)
    device.page.goto(served.url)
    device.sees("Your tasks")
    device.page.wait_for_timeout(1000)
    figures = device.page.evaluate(f"[usableAt, {WEIGHT}]")
    device.context.close()
    return figures


def main():
    with taught_to_post() as (served, _), chromium() as browser:
        alone = run_seconds(served)
        device, frames = Device(browser, DESKTOP), []
        # Playwright marks each handler, which it cannot do to a built-in method.
        device.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
        device.pair(served)
        times, weights = zip(
            *(cold_start(browser, served, device.context.storage_state()) for _ in range(10)), strict=True
        )
        print(
            f"Usable with an empty cache: median {statistics.median(times):.0f} ms, the worst of 10 {max(times):.0f} ms"
        )
        print(f"Weight without fonts: {max(weights) / 1000:.0f} kB")
        device.page.wait_for_timeout(2000)
        frames.clear()
        device.page.wait_for_timeout(1000 * STILL_SECONDS)
        print(f"A still desktop in {STILL_SECONDS} s: {sum(map(len, frames))} bytes on the socket")
        watched = run_seconds(served)
        # The page's script is held, so it confirms no picture, as on a very slow connection.
        debugger = device.context.new_cdp_session(device.page)
        debugger.send("Debugger.enable")
        debugger.send("Debugger.pause")
        time.sleep(1)
        stalled = run_seconds(served)
        print(f"A run over one unwatched: {watched / alone:.2f} with the page, {stalled / alone:.2f} with it stalled")


if __name__ == "__main__":
    main()
