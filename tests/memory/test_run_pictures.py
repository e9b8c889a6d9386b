import datetime

import pytest

from deskhand_memory import run_pictures
from deskhand_memory.store import Store


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def add(store, status, days_ago=0, **more):
    started = datetime.datetime.now().astimezone() - datetime.timedelta(days=days_ago)
    run = store.begin_run("task", 1, "", "{}", status, started=started.isoformat(), **more)
    store.run_folder(run).mkdir(parents=True)
    (store.run_folder(run) / "1-after.jpg").write_bytes(bytes(100))


def left_after(store, days=30, most_bytes=10**6):
    run_pictures.trim(store.db, days, most_bytes)
    return sorted(int(folder.name) for folder in (store.folder / "runs").iterdir())


def test_past_the_cap_the_runs_that_went_wrong_keep_their_pictures_longest(store):
    for status in ("stuck", "done", "failed", "done", "done", "running"):
        add(store, status)
    assert [left_after(store, most_bytes=cap) for cap in (500, 300, 100, 0)] == [
        [1, 2, 3, 4, 5, 6],
        [1, 3, 5, 6],
        [3, 6],
        [6],
    ]


def test_old_pictures_go_whatever_their_runs_result(store):
    for status, age in (("stuck", 31), ("done", 31), ("done", 29)):
        add(store, status, age)
    assert left_after(store) == [3]


def test_a_schedule_keeps_its_recent_runs_its_failures_and_one_run_a_day(store, monkeypatch):
    monkeypatch.setattr(run_pictures, "RECENT_RUNS", 2)
    for due, (status, age) in enumerate([("done", 2), ("done", 2), ("stuck", 2), *[("done", 0)] * 5]):
        add(store, status, age, schedule=1, due=due)
    assert left_after(store) == [1, 3, 4, 7, 8]
