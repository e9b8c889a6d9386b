"""Until a version of a task has run well, each press that is not known to be harmless asks first."""

import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from deskhand.service.library.library import Library
from deskhand.service.runs import approval
from deskhand.task.model.tasks import Wording

JON, WEI = {"name": "Jon Berg"}, {"name": "Wei Sato"}


@pytest.mark.parametrize("label", ["Finalize", "Release", "Go", "Zatwierdź", "Frobnicate", "Close", "Show on website"])
def test_an_unknown_press_is_not_made_unattended_the_first_time(office, label):
    office.teach_adding(label)
    result = office.do("run", values=JON)
    assert (result["status"], result["code"], office.app.log, office.app.fields) == ("stuck", "needs_approval", [], {})
    assert label in result["message"]


def test_one_yes_lasts_until_the_task_changes(office):
    office.teach_adding()
    assert office.do("run", [False], values=JON)["status"] == "stuck"
    assert office.do("run", [True], values=JON)["status"] == "done"
    assert (office.do("run", values=WEI)["status"], len(office.asked)) == ("done", 2)

    task = office.library.task("task").task
    office.library.save(replace(task, wordings=(Wording("Enrol {name}"),)), change="another wording")
    assert office.do("run", values={"name": "Bo"})["status"] == "done"
    office.library.save(replace(task, steps=task.steps[::-1]), change="a step moved")
    assert (office.do("run", values=JON)["code"], len(office.app.log)) == ("needs_approval", 3)


def test_an_approved_run_that_got_stuck_does_not_count(office):
    office.teach_adding()
    office.app.is_down = True
    assert office.do("run", values=JON, yes=True)["status"] == "stuck"
    office.app.is_down = False
    assert (office.do("run", values=JON)["code"], office.app.log) == ("needs_approval", [])


def test_a_press_that_only_looks_never_asks(office):
    office.teach_adding("Search")
    assert office.do("run", values=JON)["status"] == "done"


def test_a_batch_asks_once(office):
    office.teach_adding()
    result = office.do("run", [True], each=office.sheet("Jon Berg", "Wei Sato"))
    assert (result["rows"], len(office.asked), "all 2 rows" in office.asked[0]) == ({"done": 2}, 1, True)


def test_stop_at_the_question_for_a_schedule_makes_none(office):
    office.teach_adding()
    office.queues = True
    assert office.do("schedule", ["stop"], when="every day at 8", values=JON)["status"] == "stopped"
    assert office.library.schedules.all() == []
    assert "first run will wait" in office.do("schedule", [False], when="every day at 8", values=JON)["message"]


def test_a_task_that_ran_in_an_earlier_release_goes_on_without_asking(tmp_path):
    shutil.copy(Path(__file__).parents[2] / "formats/7.db", tmp_path / "deskhand.db")
    library = Library(tmp_path)
    assert [approval.is_watched(library, library.task(name)) for name in ("stock", "order")] == [True, False]
