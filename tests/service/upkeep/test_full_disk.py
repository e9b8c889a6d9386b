"""A disk that takes no more writes, and then does again. A limit on the size of files stands in for it."""

import contextlib
import csv
import resource

import pytest

from deskhand.service.library.library import Library, Unwritable, as_json
from deskhand.service.runs.trace import Trace
from deskhand.task.run import Run
from support.apps.studio import teach_post
from support.display import wait_for
from support.fakes.fake_desktop import perform, teach
from support.fakes.paper_apps import bank
from support.service import MORNING, event_of


@pytest.fixture
def closing():
    app = bank()
    return teach(app, "Close the account of Ana Lima", ("click", app.middle_of("Close")))


def run_with_record(tmp_path, closing, app, harm, wait_for=None):
    library, run = Library(tmp_path), Run("task", {closing.slots[0].name: "Wei Sato"})
    library.save(closing)
    trace = Trace(library, closing, run, library.store.begin_run("task", 1, "", as_json(run)), wait_for)
    harm(library)
    return perform(closing, app, run=run, options={"keep": trace.keep})


def refuse_writes(library):
    def refuse(*_):
        raise Unwritable("The disk is full.")

    library.store.update_run = refuse


@pytest.mark.parametrize(
    ("harm", "status"), [(refuse_writes, "failed"), (lambda library: library.delete("task"), "stopped")]
)
def test_no_step_is_sent_without_its_record(tmp_path, closing, harm, status):
    run = run_with_record(tmp_path, closing, app := bank(), harm)
    assert (run.status, app.log, run.steps[0].sent) == (status, [], False)


def test_after_a_wait_for_room_the_target_is_found_again(tmp_path, closing):
    app, libraries = bank(), []

    def make_room(write):
        del libraries[0].store.update_run
        app.names = app.names[::-1]
        return write()

    run = run_with_record(tmp_path, closing, app, lambda one: (libraries.append(one), refuse_writes(one)), make_room)
    assert (run.status, app.log) == ("done", ["Wei Sato"])


def test_the_store_takes_writes_again_after_it_was_full(tmp_path):
    store = Library(tmp_path).store
    store.db.rows("pragma max_page_count = 1")
    with pytest.raises(Unwritable, match="full"):
        store.set_setting("large", "x" * 10**6)
    store.db.rows("pragma max_page_count = 1000000")
    store.set_setting("large", "x" * 10**6)
    assert (len(store.setting("large")), store.db.write_failure) == (10**6, "")


@contextlib.contextmanager
def full_disk(served):
    resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    yield
    resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


def test_batches_and_schedules_go_on_by_themselves_and_the_user_is_told(served, viewer, studio, tmp_path):
    teach_post(served, viewer, studio, "Spring sale")
    (sheet := tmp_path / "news.csv").write_text("headline\nOne\nTwo\nThree\n")
    studio.open.clear()
    job = served.client.run("post", each=str(sheet), yes=True)
    wait_for(lambda: len(studio.posts) == 2, "the first row to be sent")
    with (tmp_path / "news-results.csv").open(encoding="utf-8-sig") as results:  # as a kill would leave it
        assert [row["status"] for row in csv.DictReader(results)] == ["check", "not run", "not run"]
    with full_disk(served):
        studio.open.set()
        event_of(job, "paused")
        wait_for(lambda: any(event.get("kind") == "storage" for event in viewer.events), "the notice")
        assert len(studio.posts) == 2
    assert job.wait()["rows"] == {"done": 3}

    served.client.schedule("post", "every hour", {"headline": "Hourly"}, yes=True, zone="UTC").wait()
    wait_for(lambda: len(served.client.request("GET", "/notices")) == 2, "both notices to be stored")
    with full_disk(served):
        served.set_clock(MORNING + 3600)
        wait_for(lambda: sum(event.get("kind") == "storage" for event in viewer.events) == 3, "another notice")
    assert served.ended(4)["status"] == "done"
    assert [post["headline"] for post in studio.posts[1:]] == ["One", "Two", "Three", "Hourly"]

    studio.open.clear()
    job = served.client.run("post", each=str(sheet), yes=True, again=True)
    wait_for(lambda: len(studio.posts) == 6, "the first row to be sent")
    served.client.request("POST", "/task/rename", name="post", new_name="news")
    studio.open.set()
    result = job.wait()
    assert (result["status"], result["rows"]) == ("stopped", {"done": 1, "not run": 2})
    assert 'renamed to "news"' in result["message"]

    studio.open.clear()
    job = served.client.run("news", each=str(sheet), yes=True, resume=True)
    wait_for(lambda: len(studio.posts) == 7, "the second row to be sent")
    served.client.request("DELETE", "/task", name="news")
    studio.open.set()
    assert ("was deleted" in job.wait()["message"], len(studio.posts), served.client.runs()) == (True, 7, [])
