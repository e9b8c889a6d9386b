import contextlib
import multiprocessing
import sqlite3
import stat
import threading
from concurrent.futures import ProcessPoolExecutor

import filelock
import keyring
import pytest
from keyring.backends import null

from deskhand_memory import secrets
from deskhand_memory.secrets import Secrets
from deskhand_memory.store import Store
from deskhand_memory.store_errors import StoreError


def test_only_the_user_can_read_it(tmp_path):
    (folder := tmp_path / "data").mkdir(mode=0o755)
    Store(folder).save_task("a", "{}")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, folder / "deskhand.db")] == [0o700, 0o600]


def test_teaching_again_adds_a_version(tmp_path):
    store = Store(tmp_path)
    assert [store.save_task("it's; drop table tasks", body) for body in ("1", "2")] == [1, 2]
    assert [(row.version, row.body) for row in Store(tmp_path).tasks()] == [(2, "2")]


def test_deleting_a_task_leaves_nothing_of_it(tmp_path):
    store = Store(tmp_path)
    lesson = store.begin_lesson("a", "{}")
    store.keep_picture(lesson, "1", lambda: b"telltale picture")
    store.put_moments(lesson, 0, ["telltale moment"])
    store.save_task("a", "telltale task", lesson)
    store.run_folder(store.begin_run("a", 1, "", "telltale run")).mkdir(parents=True)
    store.delete_task("a")
    assert not any(b"telltale" in file.read_bytes() for file in tmp_path.iterdir() if file.is_file())
    assert list((tmp_path / "runs").iterdir()) == []


def save_some(folder):
    return [Store(folder).save_task("shared", "{}") for _ in range(15)]


def test_processes_can_create_and_write_it_at_once(tmp_path):
    with ProcessPoolExecutor(3, multiprocessing.get_context("fork")) as pool:
        versions = [version for some in pool.map(save_some, [tmp_path] * 3) for version in some]
    assert sorted(versions) == list(range(1, 46))


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    Store(tmp_path).close()
    with sqlite3.connect(tmp_path / "deskhand.db") as db:
        db.execute("insert into _sqlite_migrations (migration_set, name, applied_at) values ('deskhand', 'm999', '')")
    with pytest.raises(StoreError, match="newer Deskhand"):
        Store(tmp_path)


def test_a_keyring_that_drops_a_secret_is_noticed():
    keyring.set_keyring(null.Keyring())
    assert Secrets(lambda: ["deskhand-test"]).put("task", "password", "hunter2") is False


def test_a_keyring_is_waited_for_once_and_not_asked_again_while_its_prompt_is_open(monkeypatch):
    unlocked, asked = threading.Event(), []
    monkeypatch.setattr(keyring, "get_password", lambda *_: asked.append(1) or (unlocked.wait() and "hunter2"))
    assert secrets.KEYRING_SECONDS >= 60
    monkeypatch.setattr(secrets, "KEYRING_SECONDS", 0.2)
    assert ([Secrets(lambda: ["deskhand-test"]).stored("task", "password") for _ in range(3)], len(asked)) == (
        [None] * 3,
        1,
    )
    unlocked.set()
    secrets._unanswered[0].join()
    monkeypatch.setattr(secrets, "KEYRING_SECONDS", 60)
    assert Secrets(lambda: ["deskhand-test"]).stored("task", "password") == "hunter2"


def test_a_commit_reaches_the_disk_and_no_other_process_can_write_or_checkpoint_meanwhile(tmp_path):
    db = Store(tmp_path).db
    assert [db.rows(f"pragma {name}")[0][0] for name in ("synchronous", "fullfsync", "checkpoint_fullfsync")] == [
        2,
        1,
        1,
    ]
    with db.writing(), pytest.raises(filelock.Timeout):
        filelock.FileLock(tmp_path / "write.lock").acquire(timeout=0)


def test_recording_a_run_takes_no_more_work_after_many_runs_of_its_task(tmp_path):
    Store(tmp_path).close()
    add = "insert into runs (task, version, started, status, owner, body) values ('t', 1, '', 'done', '', '{}')"
    with contextlib.closing(sqlite3.connect(tmp_path / "deskhand.db")) as database:

        def instructions_for_a_run():
            counted = []
            database.set_progress_handler(lambda: counted.append(1), 1)
            database.execute(add)
            return len(counted)

        early = [instructions_for_a_run() for _ in range(3)][-1]
        assert [instructions_for_a_run() for _ in range(200)][-1] == early
