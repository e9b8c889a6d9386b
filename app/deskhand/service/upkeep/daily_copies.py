"""Copies the database once a day, and finds a good copy when the database is damaged."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

from deskhand.service.full_disk import LEAST_ROOM
from deskhand.service.library.library import Library, StoreError
from deskhand_memory import copies
from deskhand_memory.database import FILE


def keep_todays(library: Library) -> None:
    """Raises StoreError if the database is damaged, because a copy of it would push out a good one."""
    db = library.store.db
    # A copy that fails is tried again later. It must never be what fills the disk.
    with contextlib.suppress(OSError, sqlite3.Error):
        has_room = shutil.disk_usage(db.folder).free > LEAST_ROOM + db.file.stat().st_size
        if has_room and not copies.has_daily(db.file, library.clock()):
            with db.copies_lock():
                if damage := damage_report(db.folder):
                    raise StoreError(damage)
                copies.keep(db.file, copies.DAILY, library.clock())


def damage_report(folder: Path) -> str:
    """Checks the whole database. Returns "" if it is sound, or else what is wrong and how to mend it."""
    file = folder / FILE
    if not (damage := copies.damage_in(file)):
        return ""
    if copy := copies.newest_sound(file):
        return f'{file} is damaged ({damage}). To go back to the newest good copy: deskhand restore "{copy}"'
    advice = "Use `deskhand restore` with a backup of yours, or move the folder away to start afresh."
    return f"{file} is damaged ({damage}), and I have no good copy. {advice}"
