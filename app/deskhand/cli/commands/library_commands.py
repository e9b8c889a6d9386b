"""The commands that show or change what is stored."""

import os
from argparse import Namespace
from pathlib import Path

from deskhand.cli import terminal, views
from deskhand.cli.output import Output
from deskhand.client import BadInput, Client, transfers
from deskhand.client.client import Data

_LINES = {
    "tasks": views.task_line,
    "runs": views.run_line,
    "facts": views.memory_line,
    "schedules": views.schedule_line,
    "notices": views.notice_line,
}
_FIRST = {"facts": 'ask "Remember that my office is in Leeds"'}
_FIRST |= dict.fromkeys(("schedules", "notices"), 'schedule NAME "every day at 8"')


def list_things(options: Namespace, client: Client, output: Output) -> int:
    rows = client.request("GET", f"/{options.what}")
    for row in rows:
        output.show(row, _LINES[options.what](row))
    if not rows and not output.as_json:
        first = _FIRST.get(options.what, 'teach NAME --say "SENTENCE"')
        output.show({}, f"No {options.what} yet. Begin with: deskhand {first}")
    return 0


def show(options: Namespace, client: Client, output: Output) -> int:
    if options.name is not None:
        page = client.task(options.name)
        lines, history = views.task_page(page), page["history"]
        lines += views.questions(options.name, _questions(client, options.name))
        lines += [f"Version {one['version']}: {one['change']}" for one in history[-10:] if len(history) > 1]
        lines += [views.schedule_line(one) for one in client.schedules() if one["task"] == options.name]
        lines += map(views.run_line, client.runs(options.name, 5))
    elif options.run is not None or (latest := client.runs(most=1)):
        page = client.trace(latest[0]["run"] if options.run is None else options.run)
        lines = views.run_page(page)
    else:
        raise BadInput("Nothing has been run yet. To see a task, name it: deskhand show NAME")
    output.show(page, *lines)
    return 0


def readings(options: Namespace, client: Client, output: Output) -> int:
    if options.csv:
        transfers.write(options.csv, client.request("GET", "/readings.csv", task=options.name))
        output.show({"event": "exported", "task": options.name, "file": str(options.csv)}, f"Wrote {options.csv}.")
        return 0
    for reading in (series := client.readings(options.name)):
        output.show(reading, views.reading_line(reading))
    if not series and not output.as_json:
        output.show({}, f'"{options.name}" has read no value yet.')
    return 0


def edit(options: Namespace, client: Client, output: Output) -> int:
    revisions: list[Data] = [
        {"change": "conditions", "text": options.only},
        {"change": "download", "move_to": _full_path(options.save_as, client)},
        {"change": "table", "file": _full_path(options.table, client), "key": options.key},
        {"change": "paper", "move_to": options.move_to},
        {"change": "results", "columns": options.result and dict(map(_result_column, options.result))},
    ]
    if options.key and options.table is None:
        raise BadInput("--key goes with --table FILE. Add that, or leave it out.")
    if options.secret is not None:
        return _changed(client.request("POST", "/task/secret", name=options.name, step=options.secret), output)
    if options.answer:
        question, answer = options.answer
        answers = _numbered(_questions(client, options.name), question, "question", options.name)["answers"]
        revisions.append(_numbered(answers, answer, "answer", options.name)["revision"])
    if options.value:
        number, words = options.value
        step = _numbered(
            client.task(options.name)["steps"], int(number) if number.isdecimal() else 0, "step", options.name
        )
        revisions.append({"change": "source", "id": step["id"], "source": "value", "words": words})
    revisions.append({"change": "defaults", "defaults": values_of(options.default or [])})
    revision = next(one for one in revisions if None not in one.values())
    return _changed(revised(client, options.name, **revision) | {"message": "Changed."}, output)


def _result_column(given: str) -> tuple[str, str | None]:
    """A heading alone gets the status, and one with nothing after its "=" is no longer written."""
    heading, equals, text = given.partition("=")
    return heading, (text or None) if equals else ""


def _questions(client: Client, name: str) -> list[Data]:
    return list(client.request("GET", "/task/questions", name=name))


def _numbered(things: list[Data], number: int, what: str, name: str) -> Data:
    if not 0 < number <= len(things):
        raise BadInput(f'There is no such {what}. This shows their numbers: deskhand show "{name}"')
    return things[number - 1]


def revised(client: Client, name: str, **revision: object) -> Data:
    page: Data = client.request("POST", "/task/revise", name=name, revision=revision)
    return page


def _full_path(path: str | None, client: Client) -> str | None:
    """Keeps a final slash, which says that the path is a folder."""
    return os.path.join(Path.cwd(), os.path.expanduser(path)) if path and not client.server else path  # noqa: PTH111, PTH118


def table(options: Namespace, client: Client, output: Output) -> int:
    file: Path = options.file
    if (kind := file.suffix.lower()[1:]) not in ("xlsx", "csv", "tsv"):
        raise BadInput(f"A table's file must end in .xlsx, .csv or .tsv. Change the name {file.name}.")
    if options.add or options.key:
        if client.server:
            raise BadInput(
                "A service elsewhere cannot add to a file here. Leave out --add and --key, and name a new file."
            )
        added = client.request("POST", "/run/table", number=options.run, file=str(file.absolute()), key=options.key)
    elif file.exists():
        raise BadInput(f"{file} exists. To add the rows to it, give --add, or --key COLUMN to add only the new ones.")
    else:
        transfers.write(file, client.request("GET", "/run/table", number=options.run, kind=kind))
        added = {"message": f"Wrote {file}."}
    output.show({"event": "exported", "file": str(file)} | added, added["message"])
    return 0


def chain(options: Namespace, client: Client, output: Output) -> int:
    tasks = {name: getattr(options, name) for name in ("name", "first", "then", "each_row")}
    return _changed(client.request("POST", "/task/chain", values=values_of(options.set), **tasks), output)


def undo(options: Namespace, client: Client, output: Output) -> int:
    page = revised(client, options.name, change="undo")
    change = client.task(options.name)["history"][-1]["change"]
    return _changed(page | {"message": f"{change.capitalize()}."}, output)


def export(options: Namespace, client: Client, output: Output) -> int:
    transfers.write_export(options.file, client.request("GET", "/task/export", name=options.name))
    message = f"Wrote {options.file}. It holds the lesson's example values and small pictures of the targets."
    output.show({"event": "exported", "task": options.name, "file": str(options.file)}, message)
    return 0


def take_in(options: Namespace, client: Client, output: Output) -> int:
    content = transfers.read(options.file, transfers.LARGEST_EXPORT)
    return _changed(
        client.request("POST", "/task/import", content=content, file=str(options.file), name=options.name), output
    )


def keep(options: Namespace, client: Client, output: Output) -> int:
    return _changed(client.request("POST", "/run/keep", number=options.run, name=options.name), output)


def _changed(page: Data, output: Output) -> int:
    output.show({"event": "saved"} | page, *views.task_page(page), page["message"])
    return 0


def settings(options: Namespace, client: Client, output: Output) -> int:
    if options.value is not None:
        client.request("POST", "/settings", name=options.name, value=options.value)
    for setting in client.request("GET", "/settings", name=options.name):
        output.show(setting, "{setting} = {value} ({help})".format(**setting))
    return 0


def rename(options: Namespace, client: Client, output: Output) -> int:
    client.request("POST", "/task/rename", name=options.name, new_name=options.new_name)
    output.show({"event": "renamed", "task": options.new_name}, f'"{options.name}" is now "{options.new_name}".')
    return 0


def delete(options: Namespace, client: Client, output: Output) -> int:
    if options.run is not None:
        client.request("DELETE", "/run", number=options.run)
        output.show({"event": "deleted", "run": options.run}, f"Deleted run {options.run}.")
        return 0
    known = any(task["task"] == options.name for task in client.tasks())
    question = f'Delete "{options.name}" with its lessons, runs and schedules?'
    if known and not options.yes and not (terminal.has_person() and terminal.ask_yes(question)):
        raise BadInput(
            f'"{options.name}" was not deleted. Add --yes to delete it with its lessons, runs and schedules.'
        )
    client.request("DELETE", "/task", name=options.name)
    output.show({"event": "deleted", "task": options.name}, f'Deleted "{options.name}".')
    return 0


def reschedule(options: Namespace, client: Client, output: Output) -> int:
    change = {
        "when": options.when,
        "tell": options.tell,
        "missed": options.missed,
        "post_to": options.post,
        "values": values_of(options.set) or None,
    }
    change |= {"approved": options.yes or None, "paused": options.pause if options.pause or options.resume else None}
    if any(value is not None for value in change.values()) == options.remove:
        raise BadInput("Say what to change: new times, --pause, --resume or the like. --remove goes alone.")
    if options.remove:
        client.unschedule(options.number)
        output.show({"event": "removed", "schedule": options.number}, f"Removed schedule {options.number}.")
        return 0
    if not (page := client.reschedule(options.number, **change))["paused"]:
        client.status()  # this starts the service, which must be running when the schedule is due
    output.show(page, views.schedule_line(page), *views.coming(page))
    return 0


def values_of(settings: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise BadInput("Give each value as SLOT=VALUE, such as city=Porto.")
        if values.setdefault(name.strip(), value) != value:
            raise BadInput(f'The slot "{name}" was given two values. Leave one out.')
    return values
