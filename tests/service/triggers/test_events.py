"""Triggers that wait for one time, a file or another task, against the real store and a real folder."""

import contextlib
import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.service.context import JobContext
from deskhand.service.library.library import Library, as_json
from deskhand.service.triggers import scheduler, schedules
from deskhand.service.triggers.event_runs import EventRuns
from deskhand.service.triggers.events import folder_watch
from deskhand.service.triggers.schedule_parser import recurrence_of
from deskhand.task.errors import BadInput
from deskhand.task.model.locators import ValueLocator
from deskhand.task.model.steps import Read
from deskhand.task.run import Run
from support.display import wait_for
from support.fakes.steps import BOX, PLACE, task, typing
from support.service import DAY, MORNING


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.setattr(folder_watch, "STEADY_SECONDS", 0.05)
    library = Library(tmp_path / "data", lambda: MORNING)
    library.save(task("Look up {who}", typing("{who}"), name="look", who="Ana Lima"))
    library.save(task("Upload {file}", typing("{file}"), name="upload", file="/home/ana/scan.pdf"))
    library.save(task("Read the boss", Read(id=0, place=PLACE, target=ValueLocator(BOX), name="who"), name="boss"))
    return library


@pytest.fixture
def inbox(tmp_path):
    (folder := tmp_path / "In box").mkdir()
    return folder


def schedule(library, name, when, **values):
    return schedules.create(library, name, when, values, None, None, JobContext(approved=True, zone="UTC"))


def arrivals(library, inbox):
    """Returns the runs that a new service queues. A last file shows when it has dealt with all the others."""
    (last := inbox / f"zz{len(library.runs())}.csv").write_text("who\nJon\n")
    queued = []
    with contextlib.closing(EventRuns(library)) as events:
        wait_for(lambda: queued.extend(events.claim()) or any(last.name in one.run.remark for one in queued), last.name)
    return [one.run for one in queued if last.name not in one.run.remark]


@pytest.mark.parametrize(
    ("when", "moment"),
    [
        ("tomorrow at 9am", "2027-03-02T09:00"),
        ("in 20 minutes", "2027-03-01T07:20"),
        ("in 1 hour and 5 min", "2027-03-01T08:05"),
        ("at 6", "2027-03-02T06:00"),
        ("Monday at 9", "2027-03-01T09:00"),
        ("tonight at 8", "2027-03-01T20:00"),
        ("on 4 March at 14:30", "2027-03-04T14:30"),
        ("2027-12-24 18:00", "2027-12-24T18:00"),
    ],
)
def test_one_time(library, when, moment):
    assert schedule(library, "look", when, who="Jon")["next"] == [f"{moment}:00+00:00"]


@given(st.datetimes(datetime.datetime(2027, 3, 2), datetime.datetime(2031, 1, 1)))
def test_one_time_reads_back_from_its_own_words(moment):
    recurrence = recurrence_of(f"{moment:%Y-%m-%d} at {moment:%H:%M}", MORNING, "UTC")
    assert recurrence_of(recurrence.words, MORNING, "UTC").coming(MORNING) == [f"{moment:%Y-%m-%dT%H:%M}:00+00:00"]


def test_one_time_runs_once_also_if_it_was_missed(library):
    schedule(library, "look", "in 20 minutes", who="Jon")
    library.clock = lambda: MORNING + 3 * DAY
    assert [len([*scheduler.claim_due(library, print)]) for _ in range(2)] == [1, 0]


@pytest.mark.parametrize(
    ("when", "says"),
    [
        ("yesterday at 9", "is over"),
        ("when a file arrives in /nowhere", "There is no folder"),
        ("after lunch", "There is no task"),
        ("after look", "again and again"),
    ],
)
def test_what_can_never_come_is_refused(library, when, says):
    with pytest.raises(BadInput, match=says):
        schedule(library, "look", when, who="Jon")


def test_a_file_fills_the_file_slot_once_also_if_it_came_while_the_service_was_off(library, inbox):
    (inbox / "old.pdf").write_text("It was here before.")
    schedule(library, "upload", f"when a file arrives in {inbox}")
    for name in ("new.pdf", "half.pdf.crdownload", "~$lock.docx", ".hidden"):
        (inbox / name).write_text("content")
    assert [run.values for run in arrivals(library, inbox)] == [{"file": str(inbox / "new.pdf")}]
    (inbox / "new.pdf").write_text("content")
    assert arrivals(library, inbox) == []


def test_a_file_that_is_still_being_written_waits(library, inbox):
    schedule(library, "look", f"when a spreadsheet arrives in {inbox}")
    with (inbox / "people.csv").open("w") as sheet:
        print("who\nAna", file=sheet, flush=True)
        assert arrivals(library, inbox) == []
    assert [run.sheet for run in arrivals(library, inbox)] == [str(inbox / "people.csv")]


def test_a_task_follows_each_done_run_of_another_with_its_outputs(library):
    def ran(status, who):
        library.store.begin_run("boss", 1, "", as_json(Run("boss", {}, status, {"who": who})), status)

    ran("done", "Before")
    schedule(library, "look", "after boss")
    ran("stuck", "Nobody")
    ran("done", "Eva Holm")
    events = EventRuns(library)
    assert [[one.run.values for one in events.claim()] for _ in range(2)] == [[{"who": "Eva Holm"}], []]
    with pytest.raises(BadInput, match="again and again"):
        schedule(library, "boss", "after look")
