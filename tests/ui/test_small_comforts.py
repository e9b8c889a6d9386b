"""The real window's help for a new user: the practice, the desktop's bar, the quick prompt and warnings."""

import contextlib

import pytest

from deskhand.service.library.library import Library
from deskhand.task.model.tasks import Slot
from support.apps.studio import LINK
from support.display import wait_for
from support.fakes.steps import task, typing
from support.window import Window

NAME_FIELD, MAKE_BUTTON = (260, 204), (150, 286)


@pytest.fixture
def window(screen, served):
    with contextlib.closing(Window(screen, served)) as window:
        yield window


def test_the_practice_follows_the_name_that_is_really_typed(window, served, person):
    window.click("Practise in two minutes")
    window.wait_for("Teaching mode")
    wait_for(lambda: "Card maker" in served.titles(), "the practice page")
    window.screen.settle()
    person.click(window.on_desktop(*NAME_FIELD))
    person.type("Roberto")
    window.wait_for('Type "Roberto"')
    person.click(window.on_desktop(*MAKE_BUTTON))
    window.wait_for("3. Press")
    window.click("Finish and review")
    window.wait_for("You showed me: Roberto")
    job = served.client.ask("Make a card for Grandpa", yes=True)
    assert job.wait()["status"] == "done"
    assert 'Fill "Name" with "Grandpa"' in [event.get("description") for event in job.events()]

    served.client.schedule("Make a card", "every day at 9", {"name": "Ida"}).wait()
    window.press("Escape")
    window.wait_for("your schedules wait until you open me")
    window.click("Start when I log in")
    wait_for(lambda: not window.shows("your schedules wait"), "the warning to go")


def test_a_web_application_has_an_address_a_way_back_and_a_larger_view(window, served, studio, person):
    window.click("Web address")
    window.type(studio.address.removeprefix("http://") + "\n")
    wait_for(lambda: served.titles() == ["Studio"], "the page")
    usual = window.box("The assistant's desktop")
    window.click("Larger or smaller")
    wait_for(lambda: window.box("The assistant's desktop").w > usual.w, "a larger view")
    window.screen.settle()
    window.click("Take over")
    person.click(window.on_desktop(*LINK))
    wait_for(lambda: served.titles() == ["Analytics"], "the next page")
    visits = len(studio.visits)
    window.click("Reload the page")
    wait_for(lambda: [path for path, _ in studio.visits[visits:]] == ["/stats"], "the page to load again")
    window.click("Back to the last page")
    wait_for(lambda: served.titles() == ["Studio"], "the first page")

    (file := window.screen.home / "list.txt").write_text("tea")
    window.click("Files")
    window.click("Give me a file")
    window.choose_file(file)
    window.wait_for("Save a copy")
    assert served.client.request("GET", "/file", name="list.txt") == b"tea"


def test_the_quick_prompt_stays_still_and_asks_for_a_missing_day(window, served):
    with contextlib.closing(Library(served.home)) as library:
        steps, day = [typing("{day|date:DD.MM.YYYY}")], Slot("day", "2027-03-04")
        library.save(task("Book the room for {day}", *steps, name="book", day=day))
    window.wait_for("Book the room")
    wait_for(
        lambda: window.press("ctrl+alt+space") or any(one["window"] == "Ask Deskhand" for one in window.probe()),
        "the quick prompt",
    )
    prompt = window.screen.window("Ask Deskhand").box
    window.type("Book the room\n")
    window.use("Yes")
    window.wait_for("Choose a day")
    assert window.screen.window("Ask Deskhand").box == prompt
    assert {one["window"] for one in window.probe() if one["name"] == "Choose a day"} >= {"Ask Deskhand"}


def test_a_backup_is_made_and_restored_from_the_settings(window, served, tmp_path):
    def office_is(town):
        served.client.request("POST", "/facts", text=f"my office is {town}")

    office_is("Leeds")
    window.click("Settings")
    window.use("Back up…")
    window.choose_file(file := tmp_path / "all.zip")
    window.wait_for("All but your passwords")
    office_is("Graz")
    window.use("Restore…")
    window.choose_file(file)
    window.click("Go back")
    window.wait_for("What was here before is in")
    assert [fact["value"] for fact in served.client.request("GET", "/facts")] == ["Leeds"]
    assert window.faults() == []
