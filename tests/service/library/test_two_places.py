"""One task, used from two places at once."""

import pytest
from msgspec.structs import replace

from deskhand.service.editing import task_edits
from deskhand.service.library.library import ChangedMeanwhile, Library, as_json
from deskhand.service.requests.task_overview import overview
from deskhand.task.run import Run
from support.fakes.steps import reading, task, typing


@pytest.fixture
def places(tmp_path):
    Library(tmp_path).save(task("Greet {who}", typing("{who}"), who="Ana"))
    return Library(tmp_path), Library(tmp_path)


def test_an_edit_of_a_task_that_has_changed_since_is_refused(places):
    here, there = places
    seen = here.task("task").task
    task_edits.set_defaults(there, "task", {"who": "Jon"})
    with pytest.raises(ChangedMeanwhile):
        here.save(replace(seen, sentence="Welcome {who}"), base=seen)
    assert here.task("task").task.slots[0].default == "Jon"


def test_an_edit_that_comes_between_the_check_and_the_write_is_not_lost(places, monkeypatch):
    here, there = places
    write = here.store.save_task
    monkeypatch.setattr(
        here.store, "save_task", lambda *row: task_edits.set_defaults(there, "task", {"who": "Jon"}) or write(*row)
    )
    with pytest.raises(ChangedMeanwhile):
        task_edits.set_defaults(here, "task", {"who": "Li"})
    assert here.task("task").task.slots[0].default == "Jon"


def test_the_overview_follows_what_is_done_elsewhere(places):
    here, there = places
    assert overview(here)[0]["last"] is None
    run = Run("task", {}, "stuck")
    number = there.store.begin_run("task", 1, "", as_json(run), "stuck")
    assert overview(here)[0]["last"]["status"] == "stuck"
    there.update_run(number, replace(run, status="done", outputs={"total": "5"}))
    assert [reading["value"] for reading in overview(here)[0]["readings"]] == ["5"]
    there.rename("task", "greet")
    task_edits.set_defaults(there, "greet", {"who": "Jon"})
    assert [(card["task"], card["version"], card["last"]["task"]) for card in overview(here)] == [("greet", 2, "greet")]
    there.store.delete_run(number)
    assert overview(here)[0]["last"] is None


def test_what_a_task_reads_only_to_enter_it_is_not_shown_as_its_result(tmp_path):
    library = Library(tmp_path)
    library.save(task("Copy the total", reading("total"), typing("{total}"), reading("number")))
    run = Run("task", {}, "done", outputs={"total": "11.90", "number": "17"})
    library.store.begin_run("task", 1, "", as_json(run), "done")
    assert [one["value"] for one in overview(library)[0]["readings"]] == ["17"]
