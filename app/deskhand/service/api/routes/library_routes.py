"""The routes for what is stored: tasks, runs, schedules, memory and settings."""

from typing import Annotated

from msgspec import Meta
from typing_extensions import TypedDict

from deskhand.client.transfers import LARGEST_EXPORT
from deskhand.papers.sheets.writing.result_sheet import as_csv
from deskhand.service import replies
from deskhand.service.api.routing import route
from deskhand.service.library import settings
from deskhand.service.library.library import Library
from deskhand.service.triggers import schedules
from deskhand.task.errors import BadInput
from deskhand.task.reply_models import (
    DamagedSchedule,
    MemoryEntry,
    NoticeEntry,
    ReadingEntry,
    RunDetails,
    RunSummary,
    ScheduleDetails,
    TaskDetails,
    TaskSummary,
    UnusableTask,
)
from deskhand.task.run import UNDER_WAY

Number = Annotated[int, Meta(ge=-(2**63) + 1, le=2**63 - 1)]
Most = Annotated[int, Meta(ge=1, le=100_000)]


class SettingEntry(TypedDict):
    setting: str
    value: str
    help: str


@route("GET", "/tasks")
def tasks(library: Library) -> list[TaskSummary | UnusableTask]:
    """Lists the tasks."""
    sound, damaged = library.tasks()
    unfinished = [UnusableTask(task=name, unfinished=True) for name in library.unfinished()]
    return [
        *map(replies.task_summary, sound),
        *(UnusableTask(task=name, damaged=True) for name in damaged),
        *unfinished,
    ]


@route("GET", "/task")
def task(library: Library, name: str) -> TaskDetails:
    """Returns a task."""
    details = replies.task_details(library.task(name))
    details["history"] = [
        {"version": version, "saved": saved, "change": change} for version, saved, change in library.store.history(name)
    ]
    return details


def _changed(library: Library, name: str, message: str) -> TaskDetails:
    return {**replies.task_details(library.task(name)), "message": message}


@route("POST", "/task/rename")
def rename(library: Library, name: str, new_name: str) -> None:
    """Renames a task."""
    library.rename(name, new_name)


@route("POST", "/task/secret")
def make_secret(library: Library, name: str, step: Number) -> TaskDetails:
    """Makes the text that a step types a secret."""
    from deskhand.service.editing import task_edits

    return _changed(library, name, task_edits.make_secret(library, name, step))


@route("DELETE", "/task")
def delete(library: Library, name: str) -> None:
    """Deletes a task."""
    library.delete(name)


@route("GET", "/task/export")
def export(library: Library, name: str) -> bytes:
    """Returns a task as a zip file."""
    from deskhand.service.library import exchange

    return exchange.packed(library, name)


@route("POST", "/task/import", LARGEST_EXPORT)
def take_in(library: Library, content: bytes, file: str = "The file", name: str | None = None) -> TaskDetails:
    """Imports an uploaded zip file."""
    from deskhand.service.library import exchange
    from deskhand.service.runs import approval

    imported = exchange.take_in(library, content, file, name)
    return _changed(library, imported.name, f"{approval.what_it_launches(imported)}. Its first run asks first.")


@route("GET", "/runs")
def runs(library: Library, task: str | None = None, most: Most = 20) -> list[RunSummary]:
    """Lists the latest runs."""
    return [*map(replies.run_summary, library.runs(task, most))]


@route("GET", "/run")
def run(library: Library, number: int) -> RunDetails:
    """Returns a run with its trace."""
    details = replies.run_details(library.run(number))
    if batch := library.store.batch_with(number):
        details["results"] = batch.results
    return details


@route("DELETE", "/run")
def delete_run(library: Library, number: int) -> None:
    """Deletes a model's run."""
    if not library.run(number).run.request or library.run(number).run.status in UNDER_WAY:
        raise BadInput("Only a model's run that has ended can be deleted by itself. A task's runs go with the task.")
    library.store.delete_run(number)


@route("GET", "/run/picture")
def run_picture(library: Library, number: int, name: str) -> bytes:
    """Returns one of a run's pictures."""
    saved = library.run(number)
    if (
        name not in {name for step in saved.run.steps for name in (step.before, step.after)}
        or not (saved.folder / name).is_file()
    ):
        raise BadInput(f"Run {number} has no such picture, or no longer.")
    return (saved.folder / name).read_bytes()


@route("GET", "/readings")
def readings(library: Library, task: str, most: Most = 100_000) -> list[ReadingEntry]:
    """Returns the readings of a task's latest runs."""
    if task not in library.names():
        raise library.unknown(task)
    return replies.readings(library.runs(task, most))


@route("GET", "/readings.csv")
def readings_as_csv(library: Library, task: str) -> bytes:
    """Returns a task's readings as CSV."""
    rows: dict[int, dict[str, str]] = {}
    for one in readings(library, task):
        row = rows.setdefault(one["run"], {"(time)": one["time"], "(run)": str(one["run"])} | one["values"])
        row[one["name"]] = one["value"]
    columns = list(dict.fromkeys(["(time)", "(run)", *(name for row in rows.values() for name in row)]))
    return as_csv(
        [[name.strip("()") for name in columns], *([row.get(c, "") for c in columns] for row in rows.values())]
    )


@route("GET", "/schedules")
def list_schedules(library: Library) -> list[ScheduleDetails | DamagedSchedule]:
    """Lists the schedules."""
    return [schedules.page(library, row) for row in library.schedules.all()]


@route("POST", "/schedule")
def change_schedule(library: Library, number: int, change: schedules.Change) -> ScheduleDetails | DamagedSchedule:
    """Changes a schedule's `when`, `values`, `tell`, `missed`, `post_to`, `paused` or `approved`."""
    schedules.change(library, number, change)
    return schedules.page(library, schedules.find(library, number))


@route("DELETE", "/schedule")
def remove_schedule(library: Library, number: int) -> None:
    """Removes a schedule."""
    schedules.remove(library, number)


@route("GET", "/notices")
def notices(library: Library, most: Most = 20) -> list[NoticeEntry]:
    """Lists the latest notices. One about Deskhand itself has the `run` 0."""
    return [*map(replies.notice_entry, library.notices.latest(most))]


@route("POST", "/notices/seen")
def mark_seen(library: Library, up_to: Number) -> None:
    """Marks notices as seen."""
    library.notices.mark_seen(up_to)


@route("GET", "/facts")
def facts(library: Library) -> list[MemoryEntry]:
    """Lists the facts and notes."""
    return [*map(replies.memory_entry, library.memories.of_kind("fact") + library.memories.of_kind("note"))]


@route("GET", "/settings")
def list_settings(library: Library, name: str | None = None) -> list[SettingEntry]:
    """Returns all settings, or one."""
    chosen = settings.SETTINGS.values() if name is None else [settings.named(name)]
    return [{"setting": setting.name, "value": setting.of(library), "help": setting.help} for setting in chosen]


@route("POST", "/settings")
def change_setting(library: Library, name: str, value: str) -> None:
    """Changes a setting."""
    settings.change(library, settings.named(name), value)
