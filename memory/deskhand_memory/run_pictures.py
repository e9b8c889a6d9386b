"""Keeps the pictures of runs within their limits of age and size."""

import contextlib
import os
import shutil

from deskhand_memory.database import Connection, now

# Of a schedule's runs that ended well, the newest so many keep their pictures, and before those one run a day.
RECENT_RUNS = 100

_TOO_OLD = "select run from run_pictures where julianday(?) - julianday(started) > ?"
_REPETITIVE = """
select run from (
    select run, row_number() over (partition by schedule order by run desc) as age,
        row_number() over (partition by schedule, substr(started, 1, 10) order by run) as of_its_day
    from run_pictures where is_done and schedule is not null
) where age > ? and of_its_day > 1"""
_PAST_THE_CAP = """
select run from (select run, sum(bytes) over (order by is_done, run desc) as total from run_pictures) where total > ?"""


def trim(db: Connection, days: int, most_bytes: int) -> None:
    """Delete pictures that are too old or repetitive. Past `most_bytes`, those of runs that went wrong go last."""
    _measure_new(db)
    for query in ((_TOO_OLD, now(), days), (_REPETITIVE, RECENT_RUNS), (_PAST_THE_CAP, most_bytes)):
        if doomed := db.rows(*query):
            for (run,) in doomed:
                shutil.rmtree(db.folder / "runs" / str(run), ignore_errors=True)
            with db.writing():
                for (run,) in doomed:
                    db.rows("delete from run_pictures where run = ?", run)


def _measure_new(db: Connection) -> None:
    under_way = "select id from runs where status in ('queued', 'running', 'waiting')"
    known = {str(run) for (run,) in db.rows(f"select run from run_pictures union all {under_way}")}
    sizes = {}
    with contextlib.suppress(FileNotFoundError), os.scandir(db.folder / "runs") as folders:
        for folder in (one for one in folders if one.name.isdecimal() and one.name not in known):
            with contextlib.suppress(OSError), os.scandir(folder) as files:
                sizes[int(folder.name)] = sum(file.stat().st_size for file in files)
    note = "insert or replace into run_pictures select id, ?, started, schedule, status = 'done' from runs where id = ?"
    if sizes:
        with db.writing():
            for run, size in sizes.items():
                if not db.rows(f"{note} returning 1", size, run):  # its run is gone
                    shutil.rmtree(db.folder / "runs" / str(run), ignore_errors=True)
