"""What needs the user, and the answers, in the real window."""

import contextlib
import sys

from deskhand.service.desktops.applications import Application
from deskhand.service.library.library import Library, as_json
from support.apps.studio import (
    FIELD,
    SEND,
    TICKET,
    leave_two_approvals,
    teach_a_code,
    teach_count,
    teach_post,
)
from support.display import wait_for
from support.voices import VirtualMicrophone, until_heard
from support.window import Window


@contextlib.contextmanager
def teach_at_the_desk(served, viewer, studio, name, sentence):
    with served.lesson(viewer, name, sentence, opens=f"chromium --app={studio.address}/desk"):
        wait_for(lambda: "Desk" in served.titles(), "the page")
        viewer.settle()
        yield


def test_the_list_outlasts_a_restart_and_each_item_leads_to_its_way_on(screen, served, viewer, studio):
    teach_post(served, viewer, studio, "Spring sale")
    teach_a_code(served, viewer, studio)
    leave_two_approvals(served)
    served.stop()
    served.start()
    with contextlib.closing(Window(screen, served)) as window:
        window.wait_for("Waiting for your OK: Post One")
        assert not window.faults()
        window.use("Waiting for your OK: Post One")
        window.wait_for('It is to "Post One"')
        window.use("Approve")
        window.wait_for("My answer")
        window.use("Waiting for your OK: Post Two")
        window.use("Refuse")
        window.use("About your lesson: code")
        window.use("Always use this")
        wait_for(lambda: served.client.request("GET", "/needs") == [], "an empty list")
        window.press("Escape")

        window.type("Post Three\n")
        window.click("No")
        window.wait_for("My answer")
        window.click("History")
        window.wait_for("Refused")
        assert not window.shows("Needs you")
        window.press("Escape")
        studio.button = "Closed"
        served.client.run("post", {"headline": "Four"}, yes=True, patience=1).wait()
        window.wait_for("Change the task")
        window.click("Change the task")
        window.wait_for("Picture of step 2")
        assert window.shows("In New post") and not window.shows("Picture of step 1")
        window.press("Escape")
        window.click("What should I do?")
        window.type("What did you do today?\n")
        window.wait_for("My answer")
        assert window.shows("I need your help: Post Four")
    assert [post["headline"] for post in studio.posts[1:]] == ["One"]


def test_an_answer_stands_whole_by_the_prompt_until_the_next_request(screen, served, studio):
    teach_count(served, studio)
    with contextlib.closing(Window(screen, served)) as window:
        window.wait_for("Check the subscriber count")
        for studio.count in ("12,500", "12,900", "12,700"):
            window.type("Check the subscriber count\n")
            window.wait_for(f"Done. subscribers: {studio.count}")
        wait_for(lambda: sum(one["name"].startswith("Chart from") for one in window.probe()) == 2, "the answer's chart")
        answer, prompt = window.box("Put the answer away"), window.box("What should I do?")
        assert abs(answer.right - prompt.right) < 120 and 0 < prompt.y - answer.y < 350
        window.type("What did you do today?\n")
        window.wait_for("3 runs.")
        assert not window.shows("Done. subscribers") and not window.faults()


def test_a_spoken_remark_becomes_a_condition(screen, served, viewer, studio, tmp_path):
    microphone, studio.count = VirtualMicrophone(screen, tmp_path), "40"
    with (
        contextlib.closing(Window(screen, served, **microphone.env)) as window,
        teach_at_the_desk(served, viewer, studio, "desk", "Post Spring sale"),
    ):
        viewer.read(TICKET[0] - 15, TICKET[1])

        def speak():
            if window.shows("Is this what you said?"):
                window.click("Cancel")
            window.click("Say a remark")
            window.wait_for("I am listening.")
            screen.xdo("sleep", 0.5)
            microphone.say("Only if the ticket is under one hundred")
            screen.xdo("sleep", 1)
            window.click("Stop listening")
            window.wait_for_any("Is this what you said?", "I heard no words")
            return window.text_of("Remark")

        until_heard(speak, "ticket is under 100")
        window.click("Keep it")
        viewer.click(*FIELD)
        viewer.type("Spring sale")
        viewer.settle(0.8)
        viewer.click(*SEND)
    assert served.taught["sentence"] == "Post {headline}"
    assert served.taught["steps"][0]["note"].endswith("ticket is under 100")
    for headline, studio.count in (("Low", "99"), ("High", "120")):
        assert served.client.ask(f"Post {headline}", yes=True).wait()["status"] == "done"
    assert [post["headline"] for post in studio.posts[1:]] == ["Low"]


def test_a_program_that_waits_on_its_first_dialog_is_shown(screen, served):
    asking = "from PySide6.QtWidgets import *; QApplication(); QMessageBox.question(None, 'Setup', 'Begin?')"
    with contextlib.closing(Library(served.home)) as library:
        application = Application("Asker", (sys.executable, "-c", asking), "asker")
        library.store.set_application(application.name, as_json(application))
    with contextlib.closing(Window(screen, served)) as window:
        window.wait_for("Nothing is open")
        served.open("Asker", "Setup")
        wait_for(lambda: not window.shows("Nothing is open"), "the dialog in its place")
