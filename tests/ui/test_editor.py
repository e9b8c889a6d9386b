"""Each kind of edit is made in the real window, and the changed task then runs in a real browser."""

import contextlib
import datetime
import re
import time

import pytest

from support.apps.studio import DRAFT, FIELD, FIRST_ARCHIVE, FOOTNOTE, OTHER_FIELD, SEND, TICKET
from support.display import wait_for
from support.service import Viewer
from support.window import Window


class Desk:
    """A task that the user has open in the window."""

    def __init__(self, window, served, studio):
        self.window, self.served, self.studio = window, served, studio

    @contextlib.contextmanager
    def lesson(self, sentence, page="desk"):
        opens = f"chromium --app={self.studio.address}/{page}"
        with (
            contextlib.closing(Viewer(self.served.client)) as viewer,
            self.served.lesson(viewer, "desk", sentence, opens=opens),
        ):
            wait_for(lambda: self.served.titles() == [page.title()], "the page")
            viewer.settle()
            yield viewer
        self.window.click("desk")

    @property
    def task(self):
        return self.served.client.task("desk")

    @contextlib.contextmanager
    def edit(self):
        version = self.task["version"]
        yield self.window
        wait_for(lambda: self.task["version"] > version, "the change")
        # The page is built anew once the window has heard of it, and a key that comes meanwhile is lost.
        newest = re.compile(rf"{self.task['version']}\. .* · ")
        wait_for(lambda: any(newest.match(widget["name"]) for widget in self.window.probe()), "the new version", 40)
        self.window.use("All versions")
        self.window.wait_for(f"Go back to version {version}")
        self.window.press("Escape")

    def posted(self, sentence):
        before = len(self.studio.posts)
        result = self.served.client.ask(sentence, yes=True, patience=3).wait()
        assert result["status"] == "done", result["message"]
        (post,) = self.studio.posts[before:]
        return post

    def point_on_the_picture(self, x, y):
        picture = self.window.box("The screen that you taught me on")
        zoom = min(picture.w / 1280, picture.h / 800)
        place = picture.centre[0] + (x - 640) * zoom, picture.centre[1] + (y - 400) * zoom
        self.window.screen.xdo("sleep", 0.5, "mousemove", *map(round, place), "click", 1)


@pytest.fixture
def desk(screen, served, studio):
    with contextlib.closing(Window(screen, served)) as window:
        yield Desk(window, served, studio)


def fill(viewer, field, text):
    viewer.click(*field)
    viewer.type(text)
    viewer.settle(0.8)


def test_values_are_renamed_reworded_and_taken_from_elsewhere(desk):
    with desk.lesson("Post Spring sale") as viewer:
        viewer.read(*TICKET)
        fill(viewer, FIELD, "Spring sale")
        fill(viewer, OTHER_FIELD, "Hello")
        fill(viewer, FOOTNOTE, "14/02/2025")
        viewer.click(*SEND)

    with desk.edit() as window:
        window.wait_for('I cannot tell where "14/02/2025" comes from.')
        window.click("That day's date")
    with desk.edit():
        window.use("More about headline")
        window.click("Rename…")
        window.type("Big title\n")
    with desk.edit():
        window.use("Change the sentence")
        window.type("Announce Spring sale to everyone\n")
    with desk.edit():
        window.use("Step 3")
        window.use("What to type")
        window.click("What you read as ticket")
    assert desk.task["sentence"] == "Announce {big_title} to everyone"
    assert not window.faults()
    desk.studio.count = "7,001"
    assert desk.posted("Announce Fair to everyone") == {
        "headline": "Fair",
        "remark": "7,001",
        "footnote": f"{datetime.date.today():%d/%m/%Y}",
        "did": "send",
    }

    for step in ("Step 4", "Step 3"):
        with desk.edit():
            window.use(step)
            window.use("What to type")
            window.click("Always the same text")
    assert desk.posted("Post Fair") == {"headline": "Fair", "remark": "12,480", "footnote": "14/02/2025", "did": "send"}

    with desk.edit():
        window.use("All versions")
        window.use("Go back to version 1")
    with desk.edit():
        window.use("Always use this")
    assert desk.posted("Post Fair")["remark"] == "Hello"


def test_steps_are_pointed_elsewhere_added_and_given_another_sign_of_success(desk, person):
    with desk.lesson("Post Spring sale") as viewer:
        fill(viewer, OTHER_FIELD, "Spring sale")
        viewer.click(*SEND)

    for step, point in (("Step 1", FIELD), ("Step 2", DRAFT)):
        with desk.edit() as window:
            window.use(step)
            window.use("Not this one")
            desk.point_on_the_picture(*point)
    assert desk.task["sentence"] == "Post {headline}"
    assert desk.posted("Post Fair") == {"headline": "Fair", "did": "draft"}

    def show(step, entry, gestures):
        window.use(step)
        window.use("More")
        window.click(entry)
        window.wait_for("Finish and review")
        gestures()
        window.click("Finish and review")
        window.wait_for("Review")

    def add_a_footnote():
        person.click(window.on_desktop(*FOOTNOTE))
        person.type("See you")
        window.wait_for('Type "See you"')

    def send():
        person.click(window.on_desktop(*SEND))
        window.wait_for('Press "Send"')

    with desk.edit():
        show("Step 1", "Add steps after this", add_a_footnote)
    with desk.edit():
        show("Step 3", "Show this step again", send)
    assert desk.posted("Post Fair") == {"headline": "Fair", "footnote": "See you", "did": "send"}

    for words, status in (("post is out", "done"), ("was printed", "stuck")):
        time.sleep(3)  # the page is built anew after a run, which closes a menu
        with desk.edit():
            if not window.shows("Delete step 3"):
                window.use("Step 3")
            window.use("More")
            window.click("How I know that it worked…")
            window.wait_for("How do I know")
            window.type(f"{words}\n")
        assert desk.served.client.ask("Post Fair", yes=True, patience=2).wait()["status"] == status


def test_a_question_settles_whether_the_first_row_or_that_record_was_meant(desk):
    with desk.lesson("Archive the newest letter", "inbox") as viewer:
        viewer.click(*FIRST_ARCHIVE)
    desk.studio.senders.reverse()
    assert desk.posted("Archive the newest letter") == {"from": "Ana Lima"}

    with desk.edit() as window:
        window.wait_for('Always the first row, or the row of "Ana Lima"?')
        window.box("Done")  # the page is drawn anew for that run, and a press during that would be lost
        window.click("The first row")
    assert not window.shows("or the row of")
    assert desk.posted("Archive the newest letter") == {"from": "Li Wei"}


def test_a_stuck_run_is_helped_beside_its_desktop_and_names_the_step_as_the_page_does(desk, person):
    with desk.lesson("Post Spring sale") as viewer:
        fill(viewer, FIELD, "Spring sale")
        viewer.click(*SEND)
    window, client = desk.window, desk.served.client
    window.wait_for('2. Press "Send"')
    window.press("Escape")

    def stuck_at(button, place=140):
        desk.studio.button, desk.studio.place = button, place
        assert client.ask(f"Post {button}", yes=True, patience=1).wait()["status"] == "stuck"
        window.wait_for('Step 2: Press "Send"')
        card, desktop = window.box("What happened"), window.box("The assistant's desktop")
        assert card.x + card.w <= desktop.x
        assert not window.faults()
        return client.runs()[0]["run"]

    def is_done(run):
        return wait_for(lambda: client.trace(run)["status"] == "done", "the run to go on")

    run = stuck_at("Fly")
    window.click("Take over")
    person.click(window.on_desktop(*SEND))
    wait_for(lambda: len(desk.studio.posts) == 2, "the user's own post")
    window.click("I did it")
    assert is_done(run)

    run = stuck_at("Launch")
    window.click("It is the marked one")
    assert is_done(run)

    run = stuck_at("Go", place=240)
    window.click("It is this one…")
    window.wait_for("Click on the one that you mean.")
    person.click(window.on_desktop(260, SEND[1]))
    assert is_done(run)
    assert [post["headline"] for post in desk.studio.posts] == ["Spring sale", "Fly", "Launch", "Go"]
    assert desk.posted("Post Again") == {"headline": "Again", "did": "send"}
