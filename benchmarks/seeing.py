"""How long the pixel sense takes for a frame on one core, and to find a button, beside PyAutoGUI's `locate`.

Run `installers/test.sh` once, then `.venv/bin/python benchmarks/seeing.py`. It exits 1 if a mark is missed.
"""

import dataclasses
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import pyscreeze  # PyAutoGUI's `locate` is this function, and PyAutoGUI itself needs a display to be imported
from msgspec.structs import replace

from deskhand.locate.outcome import Found
from deskhand.locate.resolve import SearchHints, resolve
from deskhand.screen.pixels import sessions
from deskhand.screen.screens import picture_of
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import TextLocator
from support.fakes.stored_screens import load

REPEATS = 30
WINDOW = Box(40, 30, 1280, 800)
FRAME_MARK, FINDING_MARK = 100, 10  # milliseconds, and times as fast


def median_ms(*works):
    """Processor time, and taking turns, so that a busy machine slows each alike."""
    times = [[] for _ in works]
    for _ in range(REPEATS):
        for work, taken in zip(works, times, strict=True):
            start = time.process_time()
            work()
            taken.append(1000 * (time.process_time() - start))
    return [statistics.median(taken) for taken in times]


def frames():
    """A list in Django's admin, alone on a screen; the same again; and with a change far from the button."""
    stored = load("django", "moved", trees=False)
    image = stored.image[WINDOW._replace(x=stored.active.box.x, y=stored.active.box.y).slices]
    first = Frame(image.copy(), (replace(stored.active, box=Box(0, 0, *image.shape[1::-1])),), (0, 0), 0)
    changed = image.copy()
    changed[600:620, 900:1000] = 0
    return first, dataclasses.replace(first, image=image.copy()), dataclasses.replace(first, image=changed)


def main():
    sessions.THREADS = 1
    first, same, changed = frames()
    known = picture_of(first, first.active)
    (button,) = known.find_text("Go", known.root, False)
    target, needle = TextLocator(button.box, "Go", "Go"), first.image[button.box.grown(6).slices].copy()

    def finding(screen_for):
        def find():
            found = resolve(target, screen_for(), {}, SearchHints())
            assert isinstance(found, Found) and found.element.box == button.box

        return find

    def theirs():
        assert tuple(pyscreeze.locate(needle, first.image))[:2] == button.box.grown(6)[:2]

    network, whole, *ours, other = median_ms(
        lambda: picture_of(first, first.active).canvas.sight,
        lambda: picture_of(first, first.active).root,
        finding(lambda: known.at_frame(same, same.active)),
        finding(lambda: known.at_frame(changed, changed.active)),
        finding(lambda: picture_of(first, first.active)),
        theirs,
    )
    print(f"A frame of {first.box.w} by {first.box.h}: {whole:.0f} ms, of which the network takes {network:.0f}.")
    print(f"PyAutoGUI finds the button in {other:.1f} ms.")
    for name, taken in zip(("an unchanged window", "one that changed elsewhere", "a new one"), ours, strict=True):
        print(f"In {name}: {taken:.1f} ms, {other / taken:.1f} times as fast.")
    return int(whole > FRAME_MARK or other / ours[0] < FINDING_MARK)


if __name__ == "__main__":
    sys.exit(main())
