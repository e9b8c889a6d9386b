"""Records the README's animation from the real window: a lesson, and then a run with another name.

.venv/bin/python docs/animation.py
"""

import contextlib
import sys
import tempfile
import threading
import time
from pathlib import Path

import mss
from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.display import Screen, wait_for
from support.person import Person
from support.service import Served
from support.window import Window

NAME_FIELD, MAKE_BUTTON = (260, 204), (150, 286)
WINDOW_SIZE, FILM_SIZE = (1280, 800), (960, 600)
SECONDS_A_FRAME = 0.2


@contextlib.contextmanager
def filming(screen):
    """Yields a list that gains a picture of the window at each interval."""
    box, pictures, ended = screen.window("Deskhand").box, [], threading.Event()

    def film():
        with mss.MSS(display=screen.name) as camera:
            while not ended.wait(SECONDS_A_FRAME):
                pictures.append(camera.grab((box.x, box.y, box.right, box.bottom)))

    thread = threading.Thread(target=film)
    thread.start()
    try:
        yield pictures
    finally:
        ended.set()
        thread.join()


def teach_and_run(window, served):
    person = Person(window.screen)
    person.click(window.on_desktop(*NAME_FIELD))
    person.type("Anna")
    person.click(window.on_desktop(*MAKE_BUTTON))
    time.sleep(1.5)
    window.click("Finish and review")
    window.wait_for("Step 2")
    time.sleep(2.5)
    window.press("Escape")
    window.click("What should I do?")
    window.type("Make a card for Grandpa\n")
    window.wait_for("A question")
    time.sleep(2)
    window.click("Yes")
    assert served.ended(1)["status"] == "done"
    time.sleep(3)


def main():
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        screen = stack.enter_context(contextlib.closing(Screen(scratch)))
        served = stack.enter_context(contextlib.closing(Served(scratch)))
        window = stack.enter_context(contextlib.closing(Window(screen, served)))
        screen.place("Deskhand", (0, 0), WINDOW_SIZE)
        window.click("Practise in two minutes")
        window.wait_for("Teaching mode")
        wait_for(lambda: "Card maker" in served.titles(), "the practice page")
        time.sleep(2)
        with filming(screen) as pictures:
            teach_and_run(window, served)

    first, *rest = (Image.frombytes("RGB", one.size, one.rgb).resize(FILM_SIZE, Image.LANCZOS) for one in pictures)
    file = Path(__file__).with_name("images") / "at-work.webp"
    first.save(file, save_all=True, append_images=rest, duration=round(SECONDS_A_FRAME * 1000), loop=0, quality=80)


if __name__ == "__main__":
    main()
