"""Puts a backup or an automatic copy in the place of the data folder's contents, and keeps what was there."""

import contextlib
import datetime
import json
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from deskhand.papers.sheets.writing.result_sheet import unused_name
from deskhand.service.library.library import OUTCOME_UNKNOWN, Library, StoreError
from deskhand.service.task_notes import keep_notes, notes_on
from deskhand.service.triggers import schedules
from deskhand.service.upkeep import backups
from deskhand.task.errors import BadInput
from deskhand.task.reply_models import BackupResult
from deskhand.task.run import UNDER_WAY
from deskhand_memory import copies
from deskhand_memory.database import FILE
from deskhand_memory.store import Store

REPLACED = "replaced"


def restore(folder: Path, file: Path, clock: Callable[[], float] = time.time) -> BackupResult:
    """If the present database is damaged, no service may be running."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        is_sound = (folder / FILE).exists() and not copies.damage_in(folder / FILE)
        with contextlib.ExitStack() as stack:
            present = stack.enter_context(contextlib.closing(Library(folder))) if is_sound else None
            staged = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".restoring-", dir=folder)))
            _unpack(file, staged)
            count = _prepare(file, staged, present, clock)
            if present and any(
                present.saved_run(row).run.status in UNDER_WAY for row in present.store.unfinished_runs()
            ):
                raise BadInput("A run is going on. Wait for its end or stop it, and restore then.")
            kept = _keep(folder) if (folder / FILE).exists() else None
            _move_in(staged, folder, present)
    except OSError as error:
        raise BadInput(f"I cannot restore {file}: {error.strerror or error}. Check its name, or make room.") from error
    message = (
        f"I restored {count} task{'s' * (count != 1)}. Schedules go on from now. What ran after that copy was made is"
        " not in the history."
    )
    return {"file": str(kept or ""), "message": message + (f" What was here before is in {kept}" if kept else "")}


def _unpack(file: Path, staged: Path) -> None:
    with file.open("rb") as opened:
        if opened.read(16) == b"SQLite format 3\0":
            _check(file, file)
            copies.snapshot(file, staged / FILE)
            return
    try:
        with zipfile.ZipFile(file) as archive:
            if json.loads(archive.read(backups.MANIFEST))["format"] > backups.FORMAT:
                raise BadInput(f"{file} was written by a newer Deskhand. Update Deskhand to restore it.")
            wanted = (FILE, backups.PREFS, *backups.FOLDERS)
            members = [one for one in archive.infolist() if one.filename.partition("/")[0] in wanted]
            if (size := sum(one.file_size for one in members)) > shutil.disk_usage(staged).free:
                raise BadInput(f"{file} holds {size >> 20} MB, which is more than the disk has free. Make room.")
            archive.extractall(staged, members)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError) as error:
        advice = "Give a file that `deskhand backup` wrote. For an exported task, use `deskhand import`."
        raise BadInput(f"{file} is no backup, or is damaged. {advice}") from error
    _check(file, staged / FILE)


def _check(file: Path, database: Path) -> None:
    if damage := copies.damage_in(database) or "it has no tasks" * (not copies.has_tasks_table(database)):
        raise BadInput(f"The database in {file} is damaged ({damage}). Give another backup.")


def _prepare(file: Path, staged: Path, present: Library | None, clock: Callable[[], float]) -> int:
    """Upgrades the copy, and sees to it that nothing in it runs a second time. Returns how many tasks it has."""
    try:
        Store(staged, destination=staged.parent).close()
        library = Library(staged, clock)
    except StoreError as error:
        raise BadInput(str(error).replace(str(staged), str(file))) from error
    with contextlib.closing(library):
        for saved in map(library.saved_run, library.store.unfinished_runs()):
            run, is_queued = saved.run, saved.run.status == "queued"
            run.status, run.message = "unknown", OUTCOME_UNKNOWN
            if is_queued:
                run.status, run.message = "skipped", "Skipped, as it may have run after the backup was made."
            library.update_run(saved.id, run)
        schedules.go_on_from_now(library)
        for name in (name for name in library.names() if _may_have_run_since(name, library, present)):
            keep_notes(library.store, name, replace(notes_on(library.store, name), restored=time.time()))
        if present:
            library.store.succeed(present.store)
        return len(library.names())


def _may_have_run_since(task: str, restored: Library, present: Library | None) -> bool:
    if not (present and task in present.names()):
        return restored.store.has_batches(task)
    then, now = ([(saved.id, saved.run.status) for saved in one.runs(task, 1)] for one in (restored, present))
    return bool(now) and now != then


def _keep(folder: Path) -> Path:
    (folder / REPLACED).mkdir(mode=0o700, exist_ok=True)
    kept = unused_name(folder / REPLACED / f"{datetime.datetime.now():%Y-%m-%d-%H%M%S}.zip")
    backups.back_up(folder, kept, even_if_damaged=True)
    return kept


def _move_in(staged: Path, folder: Path, present: Library | None) -> None:
    if present:
        present.store.db.replace_with(staged / FILE)
    else:
        for file in folder.glob(f"{FILE}-*"):  # the damaged database's log must not be applied to the good one
            file.unlink()
        (staged / FILE).replace(folder / FILE)
    if (staged / "runs").exists():
        shutil.rmtree(folder / "runs", ignore_errors=True)
    for file in [file for name in backups.FOLDERS for file in (staged / name).rglob("*") if file.is_file()]:
        (place := folder / file.relative_to(staged)).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.replace(place)
    if (staged / backups.PREFS).is_file() and not (folder / backups.PREFS).exists():  # an open window owns that file
        (staged / backups.PREFS).replace(folder / backups.PREFS)
