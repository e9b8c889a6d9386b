"""The routes for what whole jobs make and need: tables, downloaded files, and chains of tasks."""

from pathlib import Path
from typing import Literal

from typing_extensions import TypedDict

from deskhand.client.transfers import LARGEST_FILE
from deskhand.papers.sheets.writing import result_sheet, table_files
from deskhand.service import replies
from deskhand.service.api.routing import route
from deskhand.service.library.library import Library
from deskhand.task.errors import BadInput
from deskhand.task.reply_models import TaskDetails

RUNS_SEARCHED = 200


class RowsAdded(TypedDict):
    added: int
    known: int
    file: str  # where the rows went, which is a new file if the wanted one could not be changed safely
    message: str


def _table_of(library: Library, number: int | None) -> list[dict[str, str]]:
    runs = library.runs(most=RUNS_SEARCHED) if number is None else [library.run(number)]
    if table := next((saved.run.table for saved in runs if saved.run.table), None):
        return table
    lack = "No recent run has a table." if number is None else f"Run {number} has no table."
    raise BadInput(f"{lack} Teach a task that reads values of every row.")


@route("GET", "/run/table")
def run_table(library: Library, number: int | None = None, kind: Literal["csv", "tsv", "xlsx"] = "csv") -> bytes:
    """Returns a run's table, by default the latest, as `csv`, `tsv` or `xlsx`."""
    return result_sheet.content_for(f".{kind}", table_files.lines_of(_table_of(library, number)))


@route("POST", "/run/table")
def add_table(library: Library, file: str, number: int | None = None, key: str = "") -> RowsAdded:
    """Adds a run's table to a file on the service's machine, and returns the `file` that got the rows."""
    if not (path := Path(file)).is_absolute():
        raise BadInput("Give the file's full path.")
    added = table_files.add_to(path, _table_of(library, number), key)
    return {"added": added.rows, "known": added.known, "file": str(added.beside or path), "message": added.said(path)}


@route("GET", "/run/file")
def run_file(library: Library, number: int, index: int = 0) -> bytes:
    """Returns a file that a run downloaded, counted from 0."""
    if not 0 <= index < len(files := library.run(number).run.files):
        raise BadInput(f"Run {number} downloaded {len(files)} files, which are counted from 0.")
    return _content_of(Path(files[index]))


@route("GET", "/run/results")
def batch_results(library: Library, number: int) -> bytes:
    """Returns the results file of a run's batch."""
    if not (batch := library.store.batch_with(library.run(number).id)):
        raise BadInput(f"Run {number} is no row of a spreadsheet, so it has no results file.")
    return _content_of(Path(batch.results))


def _content_of(file: Path) -> bytes:
    try:
        if file.stat().st_size > LARGEST_FILE:
            raise BadInput(f"{file} is larger than {LARGEST_FILE >> 20} MB. Copy it by other means.")
        return file.read_bytes()
    except OSError as error:
        raise BadInput(f"I cannot read {file}: {error.strerror}. It may have been moved.") from error


@route("POST", "/task/chain")
def chain(
    library: Library, name: str, first: str, then: str, each_row: bool = False, values: dict[str, str] | None = None
) -> TaskDetails:
    """Makes a task that does two others. A value such as `{total}` is an output of the first."""
    from deskhand.service.editing import chains

    chains.create(library, name, first, then, each_row, values or {})
    return {**replies.task_details(library.task(name)), "message": f'Run it with: deskhand run "{name}"'}
