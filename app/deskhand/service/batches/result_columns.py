"""Writes what came of each row into the user's own workbook."""

from pathlib import Path
from typing import get_args

from deskhand.papers.sheets.writing.cell_filling import fill_cells
from deskhand.papers.sheets.writing.result_sheet import Unchangeable
from deskhand.service.batches.batch_rows import UNKNOWN, RowJob, columns_for, jobs_for
from deskhand.service.batches.chosen_rows import ChosenRows
from deskhand.service.batches.sheet_questions import SheetQuestions
from deskhand.service.library.library import Library
from deskhand.service.task_notes import notes_on
from deskhand.task.errors import DeskhandError
from deskhand.task.model.papers import ResultColumn
from deskhand.task.run import Status
from deskhand.task.text import template

STATUSES = (*get_args(Status), "check", UNKNOWN)


def write_back(library: Library, chosen: ChosenRows) -> list[str]:
    """Returns sentences that say how it went. The rows are looked up anew, as the file may have been edited."""
    task, file, reading = chosen.saved.task, Path(chosen.file), chosen.notes.reading
    if not task.result_columns or not reading or file.is_dir():
        return []
    ran = {job.key: job for job in chosen.jobs if job.run}
    questions = SheetQuestions(reading.verdicts, notes_on(library.store, task.name).no_records, None)
    try:
        rows = {
            job.row.number: ran[job.key]
            for job in jobs_for(library, task, file, reading, questions)[0]
            if job.key in ran
        }
        cells = {
            one.heading: {number: text for number, job in rows.items() if (text := _text_for(one, job))}
            for one in task.result_columns
        }
        kept = fill_cells(file, columns_for(library, task, file, reading).header(), cells, STATUSES)
    except (Unchangeable, DeskhandError, OSError) as error:
        why = f"{error.strerror}" if isinstance(error, OSError) else str(error).rstrip(".")
        return [f"I wrote nothing into {file.name}, because {why}. Running it again with --resume writes it."]
    return [
        f"I wrote the results into {file.name}.",
        *[f"I left {kept} of its cells as they were filled in."] * bool(kept),
    ]


def _text_for(column: ResultColumn, job: RowJob) -> str:
    if not column.text or not job.run:
        return job.status
    values = job.run.values | job.run.derived | job.run.outputs
    is_known = job.status == "done" and set(template.slots_in(column.text)) <= set(values)
    return template.fill(column.text, values) if is_known else ""
