"""The memory through the command line."""

import contextlib
import datetime
import socket

import pytest

from deskhand.service.library.library import Library, as_json
from deskhand.task.run import Run
from support.command import Deskhand
from support.fakes.steps import task, typing

pytestmark = pytest.mark.slow

SHIP = task(
    "Ship the parcel of {who} to {city}", typing("{who}"), typing("{city}"), name="ship", who="Ana Lima", city="Porto"
)


@pytest.fixture
def deskhand(tmp_path):
    Library(tmp_path).save(SHIP)
    with contextlib.closing(Deskhand(tmp_path)) as deskhand:
        yield deskhand


def test_a_guess_is_confirmed_a_missing_value_asked_for_and_the_wording_kept(deskhand):
    result = deskhand.answering(["y", "Graz"], "ask", "Send off Jon Berg's package", "--display", ":5999")
    assert 'Do you mean "Ship the parcel of Jon Berg to {city}"?' in result.errors
    assert "What is the city" in result.errors
    assert "cannot open the display" in result.message

    known = deskhand("ask", "send off Wei Sato's package")
    assert (len(known.lines), known.status, known.values) == (1, "stuck", {"who": "Wei Sato"})
    assert "What is the city" in known.message
    assert deskhand("undo", "ship").wordings == []


def test_a_guess_that_is_turned_down_changes_nothing(deskhand):
    assert deskhand.answering(["n"], "ask", "Please ship the parcel of Jon to Graz").status == "stuck"
    assert deskhand("show", "ship").version == 1


@pytest.mark.parametrize("why", ["turned off", "out of reach"])
def test_without_the_model_words_still_work_and_it_says_so(deskhand, tmp_path, why):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_HUB_CACHE": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "0"}
        deskhand.env |= hub | {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        if why == "turned off":
            assert deskhand("settings", "embedding-model", "none").value == "none"
        guess = deskhand("ask", "Ship Jon Berg's parcel to Graz", "--dry-run")
        recalled = deskhand("recall", "parcels")
    assert (guess.status, guess.values) == ("planned", {"who": "Jon Berg", "city": "Graz"})
    assert "by words alone" in guess.message
    assert (recalled.task, "by words alone" in recalled.lines[-2]["message"]) == ("ship", True)


def test_a_fact_fills_a_slot_until_it_is_forgotten(deskhand):
    request = "ask", "Ship the parcel of Jon to my office", "--dry-run"
    assert 'I do not know "my office"' in deskhand(*request).message
    for town in ("Leeds", "York"):
        assert deskhand("ask", f"remember that my office is in {town}").status == "done"
    assert deskhand(*request).values["city"] == "York"
    assert deskhand("ask", "Where is my office?").outputs == {"my office": "York"}
    assert deskhand("edit", "ship", "--default", "city=my office").defaults == {"city": "my office"}
    assert deskhand("run", "ship", "--set", "who=Jon", "--dry-run").values["city"] == "York"

    used = Run("ship", {"who": "Jon", "city": "York"}, "done", facts={"city": "my office"})
    Library(deskhand.home).store.begin_run("ship", 1, "0", as_json(used))
    assert deskhand("ask", "Forget my office").status == "done"
    assert (deskhand.files_with("York"), deskhand("list", "facts").lines) == ([], [])
    assert deskhand("run", "ship", "--set", "who=Jon", "--dry-run").exit == 2


@pytest.mark.parametrize(
    "said",
    [
        "my password for example.com is hunter2",
        "hunter2 is my PIN",
        "my club is no longer hunter2",
        "my club is hunter2 and my desk is 4B",
    ],
)
def test_a_password_or_a_muddle_is_no_fact(deskhand, said):
    assert deskhand("ask", f"Remember that {said}").exit == 2
    assert deskhand.files_with("hunter2") == []


def test_undo_goes_back_one_change_at_a_time(deskhand):
    for city in ("Oslo", "Bern"):
        deskhand("edit", "ship", "--default", f"city={city}")
    assert [deskhand("undo", "ship").defaults for _ in range(2)] == [{"city": "Oslo"}, {}]
    assert "no earlier version" in deskhand("undo", "ship").errors
    assert len(deskhand("show", "ship").history) == 5


def test_the_pictures_of_old_runs_expire_and_lessons_stay(deskhand):
    store = Library(deskhand.home).store
    store.keep_picture(lesson := store.begin_lesson("ship", "{}"), "1", lambda: b"png")
    for age in (9, 2):
        store.run_folder(run := store.begin_run("ship", 1, "0", as_json(Run("ship", {}, "done")), "done")).mkdir(
            parents=True
        )
        started = datetime.datetime.now().astimezone() - datetime.timedelta(days=age)
        store.db.rows("update runs set started = ? where id = ?", started.isoformat(), run)
    assert deskhand("settings", "picture-days", "a week").exit == 2
    assert deskhand("settings", "picture-days", "7").exit == 0
    assert [store.run_folder(run).exists() for run in (1, 2)] == [False, True]
    assert (store.picture(lesson, "1"), deskhand("show", "--run", 1).status) == (b"png", "done")
