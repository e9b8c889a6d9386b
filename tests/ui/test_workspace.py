"""The real window on a real service, with nothing but a mouse and keys."""

import contextlib
import subprocess

import pytest

from deskhand.desktop.x11.x11_desktop import X11Desktop
from deskhand.service.library.library import Library
from deskhand.task.display.cursor_and_hotkeys import OVERLAY_TITLE
from support.apps.studio import FIELD, SEND, teach_count
from support.command import PROGRAM
from support.display import wait_for
from support.fakes.model import at, do
from support.service import Served
from support.window import Window


@pytest.fixture
def window(screen, served):
    screen.layout("de")  # not that of the assistant's desktop
    with contextlib.closing(Window(screen, served)) as window:
        yield window


def test_a_task_is_taught_reviewed_run_stopped_and_scheduled(window, served, studio, person):
    window.click("Add your first application")
    window.type(f"{studio.address}/post\n")
    wait_for(lambda: served.titles() == ["New post"], "the page")
    window.click("Teach me a task")
    window.type("Post Spring 1/2 für\n")
    window.wait_for("Teaching mode")
    person.click(window.on_desktop(*FIELD))
    person.type("Spring 1/2 für")
    window.wait_for('2. Type "Spring 1/2 für"')
    person.press("Tab")
    window.click("Undo step 3")
    person.click(window.on_desktop(*SEND))
    window.wait_for('3. Press "Send"')
    assert not window.faults()
    window.click("Finish and review")

    window.wait_for("Post {headline}")
    assert window.shows("Asks you first") and not window.shows("Picture of step")
    window.use("Step 1")
    window.screen.xdo("mousemove", *window.box("Move step 1 down").centre, "click", "--repeat", 2, "--delay", 250, 1)
    window.use("Undo the last change")  # a double click made only one
    window.wait_for("Back to version 1")
    window.use("Step 2")
    window.use("Change")
    window.type("<b>Out</b> & away\n")
    window.wait_for("2. <b>Out</b> & away")
    assert not window.faults()
    window.click("Try it")
    window.wait_for("Try it with")
    window.type("Größe/Fair?\n")
    window.click("Do this step")
    window.wait_for("Step 2 of 2: <b>Out</b> & away")
    window.click("Yes")
    window.wait_for("Done")
    assert studio.posts == [{"headline": "Spring 1/2 für"}, {"headline": "Größe/Fair?"}]

    window.click("What should I do?")
    window.type("Post Never\n")
    window.wait_for("A question")
    window.click("Stop")
    window.wait_for("You stopped the run")
    assert (served.client.runs()[0]["status"], len(studio.posts)) == ("stopped", 2)

    window.click("Post headline")
    window.click("Do this regularly")
    window.wait_for("Next:")
    window.type("Sundays at 7pm")
    window.wait_for("Every Sunday at 7:00 pm. Next:")
    assert not window.faults()
    window.press("Return")
    window.wait_for("Pause the schedule")
    assert [(one["when"], one["approved"]) for one in served.client.schedules()] == [("every Sunday at 7:00 pm", False)]

    window.press("Escape")
    studio.button = "Publish"
    window.click("What should I do?")
    window.type("Post Changed\n")
    window.click("Yes")
    window.wait_for('I could not find "Send". In its place is "Publish".')
    assert not window.faults()
    window.click("Show me")
    window.wait_for("Teaching mode")
    person.click(window.on_desktop(*SEND))
    window.click("Done, go on")
    wait_for(lambda: served.client.runs()[0]["status"] == "done", "the run to go on")
    assert (served.client.task("Post headline")["steps"][-1]["ways"], len(studio.posts)) == (['Press "Publish"'], 3)

    wait_for(lambda: not served.client.status()["jobs"], "the job's end")
    (window.screen.home / "posts.csv").write_text("Title,By\nOne,Ana\nTwo,Jon\n")
    window.box("Put the answer away")
    window.screen.settle(1)  # the list moves when the stuck run's card goes
    window.use("Post headline")
    window.use("Choose a spreadsheet")
    window.choose_file(window.screen.home / "posts.csv")
    window.click("Choose the headline")
    window.click("Title")
    window.wait_for("One · Two")
    window.wait_for("do the same for every row there: By")
    assert not window.faults()
    for button, outcome in (("Try one row", "1 of 2 rows are done"), ("Do the rest", "2 of 2 rows are done")):
        window.click(button)
        window.click("Yes")
        window.wait_for(outcome)
        window.wait_for("Open the results")
    assert studio.posts[3:] == [{"headline": "One"}, {"headline": "Two"}]
    window.press("Escape")

    # Each page is reached and left by keyboard alone.
    for page, words in (("Memory", "Facts and notes"), ("History", "Run 2: Post Never"), ("Settings", "Hotkeys")):
        for _ in range(30):
            window.press("shift+Tab")
            if any(widget.get("focused") and widget["name"] == page for widget in window.probe()):
                break
        window.press("Return")
        window.wait_for(words)
        assert not window.faults()
        window.press("Escape")

    window.click("Settings")
    window.click("Daylight")
    wait_for(
        lambda: window.screen.desktop.grab().image[window.box("Deskhand").centre[::-1]].min() > 150, "a light theme"
    )
    window.press("Escape")

    served.stop()
    window.wait_for("I am not running")
    served.start()
    window.wait_for("Nothing is open")


def test_the_trays_prompt_runs_a_task_and_its_result_arrives_as_a_notification(screen, served, studio):
    teach_count(served, studio)
    with contextlib.closing(Library(served.home)) as library:
        library.needs.keep_lesson(served.taught["task"], "I saw no result.")
    screen.start("trayer", "--edge", "top", "--align", "left", "--widthtype", "pixel", "--width", 40, "--height", 32)
    wait_for(lambda: screen.x.get_selection_owner(screen.x.get_atom("_NET_SYSTEM_TRAY_S0")), "the tray")
    with contextlib.closing(Window(screen, served, "--tray")) as window:
        window.probe()
        wait_for(
            lambda: screen.xdo("mousemove", 14, 16, "click", 3, "sleep", 0.3) or window.shows("Check the sub"),
            "its menu",
        )
        assert window.shows("About your lesson")
        window.click("Quick prompt")
        screen.window("Ask Deskhand")
        window.type("subs")
        window.press("Down", "Return", "Return")
        window.wait_for("Done. subscribers: 12,480")
        assert "Deskhand" not in {widget["window"] for widget in window.probe()}

        window.press("ctrl+alt+space")
        screen.window("Ask Deskhand")
        window.press("Escape")
        assert subprocess.run([PROGRAM], env=window.env, timeout=60).returncode == 0
        window.wait_for("Your tasks")


def test_on_the_users_screen_the_bar_is_no_part_of_a_lesson_and_the_cursor_of_no_frame(
    tmp_path, screen, browser, person
):
    with contextlib.closing(Served(tmp_path)) as served, contextlib.closing(Window(screen, served)) as window:
        served.client.request("POST", "/settings", name="countdown", value="0")
        browser.open("order")
        screen.xdo("windowactivate", "--sync", screen.window("Deskhand").id)
        window.wait_for("Give me something")
        window.click("Teach me a task")
        window.click("My own screen")
        window.click("The task in a sentence")
        window.type("Take an order from Ana Lima\n")
        screen.window("Deskhand is watching")
        screen.settle()
        person.click(browser.box("#customer"))
        person.type("Ana Lima")
        for name in ("Pause", "Go on"):
            window.click(name)
            screen.settle(0.6)
        person.click(browser.box("#save"))
        window.click("Finish")
        window.wait_for("Review")
        steps = served.client.task("Take an order")["steps"]
        assert [step["action"] for step in steps] == ["type", "click"]

        browser.open("order")
        screen.xdo("windowactivate", "--sync", screen.window("Deskhand").id)
        window.click("Run")
        window.wait_for("Run it with")
        window.type("Jon Berg\n")
        window.wait_for("I have not yet done this task")
        window.click("Yes")
        with contextlib.closing(X11Desktop(screen.name)) as eyes:
            # A frame leaves the cursor out, so the test looks among all windows.
            cursor = wait_for(
                lambda: next((w for w in eyes.all_windows() if w.title == OVERLAY_TITLE), None), "the cursor"
            )
            assert (
                not screen.x.create_resource_object("window", cursor.id).shape_get_rectangles(2).rectangles
            )  # its input
            assert OVERLAY_TITLE not in [shown.title for shown in eyes.grab().windows]
        assert served.ended(1)["status"] == "done"
        assert "Jon Berg" in str(browser.log)


def test_a_model_is_set_up_and_the_window_shows_where_the_screen_goes(window, served, studio, model):
    window.click("What should I do?")
    window.type("Count the subscribers\n")
    window.click("Or connect an AI model")
    for field, text in (("Model", "scripted"), ("Its server", model.url)):
        window.click(field)
        window.type(text)
    model.will(do("finish"))
    window.click("Test connection")
    window.wait_for("and takes pictures")
    assert not window.faults()
    window.click("Back")

    opening = do("open", text=f"{studio.address}/stats", plan=["Open the page", "Read the count"])
    model.will(opening, at("12,480", "read", text="count", doing=2), do("finish", text="You have 12,480."))
    window.click("What should I do?")
    window.type("Count the subscribers\n")
    for words in ("Screenshots stay on this computer", "Step 1 of 2: Open the page", "which is new to me"):
        window.wait_for(words)
    assert not window.faults()
    window.click("Yes")
    window.wait_for("Shall I keep")
    assert not window.shows("Screenshots stay")
    window.click("Yes")
    window.wait_for("Review")
