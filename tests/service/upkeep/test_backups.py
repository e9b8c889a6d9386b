"""Backups, restores, automatic copies and damage, on real databases."""

import contextlib
import json
import shutil
import sqlite3
import threading
import zipfile
from pathlib import Path

import pytest

from deskhand.service import doctor
from deskhand.service.context import JobContext
from deskhand.service.library.library import Library, StoreError, as_json
from deskhand.service.process_marks import process_mark
from deskhand.service.triggers import scheduler, schedules
from deskhand.service.upkeep import backups, daily_copies, restoring
from deskhand.task.errors import BadInput
from deskhand.task.run import Run
from deskhand_memory import copies
from support.command import Deskhand
from support.fakes.steps import task, typing
from support.service import DAY, MORNING

FORMATS = Path(__file__).parents[2] / "formats"


def teach(library, name):
    library.save(task(f"{name} {{who}}", typing("{who}"), name=name, who="Ana"))


@pytest.fixture
def library(tmp_path):
    with contextlib.closing(Library(tmp_path / "data", lambda: MORNING)) as library:
        teach(library, "first")
        yield library


def damage(file):
    """Overwrites the page of an index, which opening the database does not read."""
    with contextlib.closing(sqlite3.connect(file)) as db:
        db.execute("pragma wal_checkpoint(truncate)")
        [page] = db.execute("select rootpage from sqlite_master where name = 'runs_by_task'").fetchone()
    with file.open("r+b") as opened:
        opened.seek((page - 1) * 4096)
        opened.write(b"\xff" * 4096)


def test_a_backup_has_all_but_tokens_and_sign_ins_and_restores_elsewhere(library, tmp_path):
    home, run = library.store.folder, library.store.begin_run("first", 1, "", as_json(Run("first", {}, "done")), "done")
    for name in (f"runs/{run}/1-after.jpg", "shared/list.csv", "token", "desktop/home/Cookies", "service.log"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(name)
    (home / "window.json").write_text('{"theme": "Forest", "server": "http://far", "token": "hunter2"}')
    backups.back_up(home, file := home / "shared" / "all.zip")
    with zipfile.ZipFile(file) as archive:
        assert archive.namelist() == [
            "backup.json",
            "deskhand.db",
            "window.json",
            "runs/1/1-after.jpg",
            "shared/list.csv",
        ]
    assert restoring.restore(new := tmp_path / "new", file)["file"] == ""
    assert (Library(new).names(), (Library(new).run(run).folder / "1-after.jpg").exists()) == (["first"], True)
    assert json.loads((new / "window.json").read_text()) == {"theme": "Forest"}


def test_a_backup_is_of_one_moment_while_another_writes(library, tmp_path):
    stop = threading.Event()

    def write_pairs():
        while not stop.is_set():
            with library.store.db.writing():
                for _ in range(2):
                    library.store.db.rows("insert into settings values (random(), zeroblob(9000))")

    (writer := threading.Thread(target=write_pairs)).start()
    try:
        backups.back_up(library.store.folder, tmp_path / "all.zip")
    finally:
        stop.set()
        writer.join()
    restoring.restore(tmp_path / "new", tmp_path / "all.zip")
    assert Library(tmp_path / "new").store.db.rows(
        "select count(*) % 2 from settings where name != 'keyring-names'"
    ) == [(0,)]


def test_a_restore_keeps_what_was_there_and_can_be_taken_back(library, tmp_path):
    backups.back_up(home := library.store.folder, tmp_path / "all.zip")
    teach(library, "second")
    later = library.store.begin_run("second", 1, "", "{}", "done")
    kept = restoring.restore(home, tmp_path / "all.zip")["file"]
    assert library.names() == ["first"]  # a connection that was open sees it too
    assert library.store.begin_run("first", 1, "", "{}", "done") > later
    restoring.restore(home, Path(kept))
    assert library.names() == ["first", "second"]


def test_nothing_that_was_due_in_a_backup_runs_again_after_a_restore(library, tmp_path):
    for when in ("every hour", "tomorrow at 9am"):
        schedules.create(library, "first", when, {"who": "Jon"}, None, None, JobContext(approved=True, zone="UTC"))
    library.clock = lambda: MORNING + 3600
    [queued] = scheduler.claim_due(library, print)
    backups.back_up(library.store.folder, tmp_path / "all.zip")
    library.clock = lambda: MORNING + 9 * DAY + 60
    restoring.restore(library.store.folder, tmp_path / "all.zip", library.clock)
    assert (library.run(queued.id).run.status, list(scheduler.claim_due(library, print))) == ("skipped", [])
    hourly, once = library.schedules.all()
    assert (hourly.due, hourly.paused, "time had passed" in once.paused) == (MORNING + 9 * DAY + 3600, "", True)


def test_a_restore_or_a_backup_that_is_refused_changes_nothing(library, tmp_path):
    home, notes, good = library.store.folder, tmp_path / "notes.txt", tmp_path / "all.zip"
    notes.write_text("mine")
    with pytest.raises(BadInput, match="is no backup"):
        backups.back_up(home, notes)
    backups.back_up(home, good)
    (half := tmp_path / "half.zip").write_bytes(good.read_bytes()[:2000])
    with zipfile.ZipFile(newer := tmp_path / "newer.zip", "w") as archive:
        archive.writestr("backup.json", '{"format": 2}')
    teach(library, "second")
    causes = {notes: "is no backup", half: "damaged", newer: "newer Deskhand", tmp_path / "none": "No such file"}
    for file, cause in (causes | {FORMATS / "export-1-accounts.zip": "deskhand import"}).items():
        with pytest.raises(BadInput, match=cause):
            restoring.restore(home, file)
    library.store.begin_run("first", 1, process_mark(), as_json(Run("first", {}, "running")))
    with pytest.raises(BadInput, match="A run is going on"):
        restoring.restore(home, good)
    assert (library.names(), notes.read_text(), (home / "replaced").exists()) == (["first", "second"], "mine", False)


def test_a_few_daily_copies_are_kept_and_a_deleted_task_leaves_them_too(library):
    for hour in range(0, 5 * 24, 6):
        library.clock = lambda hour=hour: MORNING + hour * 3600
        daily_copies.keep_todays(library)
    assert len(copies.of(library.store.db.file)) == 3
    library.delete("first")
    assert not [file for file in library.store.folder.rglob("*") if file.is_file() and b"first" in file.read_bytes()]


def test_the_database_is_copied_before_a_migration(tmp_path):
    shutil.copy(FORMATS / "3.db", tmp_path / "deskhand.db")
    Library(tmp_path).close()
    [copy] = copies.of(tmp_path / "deskhand.db", copies.BEFORE_UPGRADE)
    with copies.opened(copy) as db:
        assert db.execute("select count(*) from _sqlite_migrations").fetchone() == (3,)
    restoring.restore(tmp_path / "new", copy)
    assert Library(tmp_path / "new").names() == Library(tmp_path).names()


@pytest.mark.parametrize(
    "harm", [damage, lambda file: file.write_bytes(b"junk" * 999), lambda file: file.write_bytes(b"")]
)
def test_doctor_finds_damage_and_offers_the_newest_good_copy(tmp_path, harm):
    for day, name in enumerate(("first", "second", "third")):
        with contextlib.closing(Library(tmp_path, lambda day=day: MORNING + day * DAY)) as library:
            teach(library, name)
            daily_copies.keep_todays(library)
    newest, good, _ = copies.of(tmp_path / "deskhand.db")
    damage(newest)
    harm(tmp_path / "deskhand.db")
    _, finding = next(doctor.examine(tmp_path, {}))
    assert finding.state == "broken" and f'deskhand restore "{good}"' in finding.message
    assert Path(restoring.restore(tmp_path, good)["file"]).exists()
    assert (Library(tmp_path).names(), daily_copies.damage_report(tmp_path)) == (["first", "second"], "")


def test_a_damaged_database_pushes_out_no_good_copy(tmp_path):
    Library(tmp_path).close()
    damage(tmp_path / "deskhand.db")
    with pytest.raises(StoreError, match="is damaged"):
        daily_copies.keep_todays(Library(tmp_path))
    assert copies.of(tmp_path / "deskhand.db") == []


def test_the_commands_work_while_the_service_runs(served, tmp_path):
    deskhand = served.deskhand
    deskhand("ask", "Remember that my office is Leeds")
    assert deskhand("backup", tmp_path / "all.zip").exit == 0
    deskhand("ask", "Remember that my office is Graz")
    assert deskhand("restore", tmp_path / "all.zip").exit == 0
    assert [fact["value"] for fact in served.client.request("GET", "/facts")] == ["Leeds"]


@pytest.mark.slow
def test_a_backup_of_format_1_restores(tmp_path):
    deskhand = Deskhand(tmp_path)
    assert deskhand("restore", FORMATS / "backup-1.zip").exit == 0
    assert deskhand("ask", "Where is my office?").outputs == {"my office": "Leeds"}
    assert (deskhand("list", "notices").lines[0]["kind"], len(list(tmp_path.glob("runs/*/*.jpg"))) > 0) == (
        "storage",
        True,
    )
