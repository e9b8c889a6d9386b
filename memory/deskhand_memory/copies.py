"""Automatic copies of the database, and checking a database file for damage."""

import contextlib
import datetime
import sqlite3
from pathlib import Path

FOLDER = "copies"
DAILY, BEFORE_UPGRADE = "daily", "before-upgrade"
MOST_KEPT = 3  # of each kind


def opened(file: Path) -> "contextlib.closing[sqlite3.Connection]":
    """Open a database for reading only."""
    return contextlib.closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True, timeout=30))


def snapshot(file: Path, to: Path) -> None:
    """Copy a database as it is at one moment, also while others write to it. The copy is a single file."""
    (draft := to.with_name(f".{to.name}.new")).unlink(missing_ok=True)
    try:
        draft.touch(0o600)
        with opened(file) as source, contextlib.closing(sqlite3.connect(draft)) as copy:
            source.backup(copy)
            copy.execute("pragma journal_mode = delete")
        draft.replace(to)
    finally:
        draft.unlink(missing_ok=True)


def loss_of(file: Path) -> str:
    """Say whether a database is empty, or is missing from a folder that has been used. SQLite would make a new one."""
    if file.exists():
        return "" if file.stat().st_size else "it is empty"
    return "it is missing" if of(file) or any(file.parent.glob("runs/*")) else ""


def damage_in(file: Path) -> str:
    """Return SQLite's first complaint about a database, or "" if it is sound."""
    if loss := loss_of(file):
        return loss
    try:
        with opened(file) as db:
            verdict = str(db.execute("pragma integrity_check(1)").fetchone()[0])
    except sqlite3.OperationalError as error:  # a full disk or a missing right is no damage
        return str(error) * (error.sqlite_errorcode == sqlite3.SQLITE_ERROR)
    except sqlite3.DatabaseError as error:
        return str(error)
    return "" if verdict == "ok" else verdict.splitlines()[-1]


def of(file: Path, kind: str = "*") -> list[Path]:
    """Return the automatic copies of a database, the newest first."""
    return sorted((file.parent / FOLDER).glob(f"[0-9]*-{kind}.db"), reverse=True)


def keep(file: Path, kind: str, moment: float) -> None:
    """Add a copy, and delete the oldest ones of its kind."""
    (folder := file.parent / FOLDER).mkdir(mode=0o700, exist_ok=True)
    snapshot(file, new := folder / f"{datetime.datetime.fromtimestamp(moment):%Y-%m-%d-%H%M%S}-{kind}.db")
    for old in [one for one in of(file, kind) if one != new][MOST_KEPT - 1 :]:
        old.unlink()


def has_daily(file: Path, moment: float) -> bool:
    return any(one.name.startswith(f"{datetime.date.fromtimestamp(moment)}") for one in of(file, DAILY))


def newest_sound(file: Path) -> Path | None:
    return next((one for one in of(file) if not damage_in(one) and has_tasks_table(one)), None)


def has_content(file: Path) -> bool:
    """Return whether the database holds any task, run or memory."""
    with contextlib.suppress(sqlite3.Error), opened(file) as db:
        return any(db.execute(f"select 1 from {table}").fetchone() for table in ("tasks", "runs", "memories"))
    return False


def has_tasks_table(file: Path) -> bool:
    """SQLite takes an empty file for a sound database, so this tells whether it is one of ours."""
    with contextlib.suppress(sqlite3.Error), opened(file) as db:
        return bool(db.execute("select 1 from sqlite_master where name = 'tasks'").fetchone())
    return False
