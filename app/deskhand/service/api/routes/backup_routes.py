"""The routes that back the data folder up and restore it. Their files are on the service's machine."""

from pathlib import Path

from deskhand.service.api.routing import route
from deskhand.service.jobs.event_bus import EventBus
from deskhand.service.jobs.job_runner import JobRunner
from deskhand.service.library.library import Library
from deskhand.service.library.text_limits import check_text
from deskhand.task.reply_models import BackupResult


@route("POST", "/backup")
def back_up(library: Library, file: str) -> BackupResult:
    """Writes a backup on the service's machine."""
    from deskhand.service.upkeep import backups

    check_text(file, "The file's name")
    backups.back_up(library.store.folder, Path(file).absolute())
    return {"file": file, "message": f"All but your passwords and sign-ins is in {file}"}


@route("POST", "/restore")
def restore(library: Library, jobs: JobRunner, events: EventBus, file: str) -> BackupResult:
    """Restores a backup from the service's machine."""
    from deskhand.service.upkeep import restoring

    check_text(file, "The file's name")
    with jobs.held_back():
        result = restoring.restore(library.store.folder, Path(file), library.clock)
    events.announce_changes(asked=True)
    return result
