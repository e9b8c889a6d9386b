"""Takes the pictures in docs/images from the real window, with a real service behind it.

    .venv/bin/python docs/screenshots.py
    .venv/bin/python docs/screenshots.py FOLDER THEME WIDTH HEIGHT [TEXT_SIZE [SCALE]]

The second form saves every page and state to that folder, and prints whatever is cut off or has no name.
"""

import contextlib
import shutil
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from deskhand.ui.prefs import Prefs
from support.apps.studio import Studio, teach_count
from support.display import Screen, wait_for
from support.full_library import LONG_TASK, fill_library
from support.person import Person
from support.service import DAY, Served
from support.window import Window

NAME_FIELD, MAKE_BUTTON = (260, 204), (150, 286)
KEPT = ("first-start", "teaching", "review", "working", "stuck", "trace", "schedule", "task")


def read_a_week_of_counts(served, studio):
    teach_count(served, studio)
    served.client.schedule(served.taught["task"], "every day at 7:30", zone="UTC").wait()
    start = served.now + 1800
    for day, studio.count in enumerate(("12,301", "12,377", "12,360", "12,480")):
        served.set_clock(start + day * DAY)
        served.ended(day + 1)
    served.client.request("POST", "/facts", text="my office is in Leeds")
    for window in served.client.request("GET", "/desktop")["windows"]:
        served.client.request("DELETE", "/desktop/window", window=window["window"])


def tour(window, served, studio, shot):
    person = Person(window.screen)
    window.wait_for("Give me something")
    shot("first-start")
    for opener, name in (("Add your first application", "add-application"), ("Teach me a task", "teach")):
        window.click(opener)
        shot(name)
        window.press("Escape")
    window.click("Practise in two minutes")
    window.wait_for("Teaching mode")
    wait_for(lambda: "Card maker" in served.titles(), "the practice page")
    time.sleep(1)
    person.click(window.on_desktop(*NAME_FIELD))
    person.type("Anna")
    time.sleep(0.6)
    person.click(window.on_desktop(*MAKE_BUTTON))
    window.wait_for("3. Press")
    shot("teaching")
    window.click("Finish and review")
    window.use("Step 2")
    window.use("Change")
    window.click("Ask me first, as this cannot be undone")
    shot("step")
    window.click("Save")
    window.wait_for("Asks you first")
    shot("review")
    window.use("Not this one")
    shot("point")
    window.press("Escape")
    window.click("Do this regularly")
    window.wait_for("Next:")
    shot("schedule")
    window.press("Escape")
    window.click("Try it")
    window.wait_for("Try it with")
    window.type("Grandpa")
    shot("run")
    window.press("Return")
    window.wait_for("Do this step")
    shot("trying")
    window.click("Do this step")
    window.wait_for("A question")
    shot("working")
    window.click("Take over")
    window.wait_for("It is yours")
    person.click(window.on_desktop(*NAME_FIELD))
    shot("taken-over")
    window.click("No")
    window.click("Hand back")
    wait_for(lambda: not served.client.status()["jobs"], "the run's end")
    studio.count_label = "Followers"
    served.client.ask("Check the subscriber count", patience=1).wait()
    window.wait_for("I need your help")
    shot("stuck")
    window.click("Later")
    window.click("Files")
    shot("files")
    window.press("Escape")
    window.click("Larger or smaller")
    shot("large")
    window.click("Larger or smaller")
    window.click("I need your help: Check the subscriber count")
    window.click("Change the task")
    window.wait_for("Picture of step")
    shot("task")
    window.press("Escape")
    window.click("What should I do?")
    window.type("How has the subscriber count changed?\n")
    window.wait_for("My answer")
    shot("answer")
    for page in ("Memory", "Phone", "Settings", "Help", "History"):
        window.click(page)
        shot(page.lower())
    window.click("Run 5: Make a card for Grandpa")
    shot("trace")
    window.click("Back")
    window.press("ctrl+alt+space")
    window.screen.window("Ask Deskhand")
    shot("prompt")
    window.press("Escape")


def tour_of_pages(window, shot, state):
    window.wait_for("Your tasks")
    shot(f"{state}-home")
    for page in ("Memory", "History"):
        window.click(page)
        shot(f"{state}-{page.lower()}")
    window.press("Escape")


def tour_with_much_data(window, served, shot):
    fill_library(served)
    tour_of_pages(window, shot, "full")
    window.click("Find a task")
    window.type(LONG_TASK)
    window.click(LONG_TASK)
    window.wait_for("Step 60")
    shot("full-task")
    (sheet := served.home / "members.csv").write_text("Member,Town\nLi Wei,Graz\nEva Holm,Lund\n")
    window.use("Choose a spreadsheet")
    window.choose_file(sheet)
    window.click("Choose the name")
    window.click("Member")
    shot("spreadsheet")
    window.press("Escape", "Escape")
    served.stop()
    window.wait_for("I am not running")
    shot("lost")


def main(folder=None, theme="Aurora", width="1440", height="900", text_size="100", scale="1"):
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        pictures = Path(folder or scratch)
        pictures.mkdir(parents=True, exist_ok=True)
        size = int(width) * int(scale), (int(height) + 40) * int(scale)
        screen = stack.enter_context(contextlib.closing(Screen(scratch, size)))
        studio = stack.enter_context(contextlib.closing(Studio()))
        served = stack.enter_context(contextlib.closing(Served(scratch)))
        Prefs(theme, int(text_size)).save(served.home)
        window = stack.enter_context(contextlib.closing(Window(screen, served, QT_SCALE_FACTOR=scale)))
        screen.place("Deskhand", (0, 0), (size[0] - 2, int(height) * int(scale)))

        def shot(name):
            window.photograph(pictures / f"{name}.png")
            for fault in window.faults():
                print(name, fault)

        tour_of_pages(window, shot, "empty")
        read_a_week_of_counts(served, studio)
        tour(window, served, studio, shot)
        tour_with_much_data(window, served, shot)
        for name in () if folder else KEPT:
            (images := Path(__file__).with_name("images")).mkdir(exist_ok=True)
            shutil.copy(pictures / f"{name}.png", images)


if __name__ == "__main__":
    main(*sys.argv[1:])
