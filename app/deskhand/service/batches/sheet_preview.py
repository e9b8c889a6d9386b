"""Shows how a spreadsheet would be read for a task, so that the user can match its columns before anything runs."""

from collections.abc import Mapping
from pathlib import Path

from deskhand.service.batches.batch_rows import BatchRequest, RowJob, Totals, headings_for, jobs_for, recall
from deskhand.service.library.library import Library
from deskhand.service.spreadsheets.rows import heading_for, headings_in
from deskhand.service.spreadsheets.tables import plain_name
from deskhand.service.spreadsheets.workbooks import tables_in
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model import Task, Type
from deskhand.task.reply_models import SheetPreview
from deskhand.task.text import template

ROWS_SHOWN = 3


def preview(
    library: Library,
    name: str,
    file: Path,
    sheet: str | None,
    columns: Mapping[str, str],
    encoding: str = "",
    totals: Totals | None = None,
) -> SheetPreview:
    task = library.task(name).task
    known, slots = headings_for(library, task, columns), [slot.name for slot in task.slots if not slot.secret]
    wanted, tables = [heading for slot in slots for heading in known.get(slot, [slot])], tables_in(file, encoding)
    lines = {table.name: headings_in(table, wanted) for table in tables}
    sheets, names = [table.name for table in tables if not table.is_text], set(map(plain_name, wanted))

    def fit(table: str) -> tuple[int, int]:
        return len(names.intersection(map(plain_name, lines[table]))), min(len(lines[table]), 2) if sheets else len(
            lines[table]
        )

    chosen = sheet if sheet in sheets else max(lines, key=fit, default="")
    headings = {plain_name(heading): heading for heading in lines.get(chosen or "", ())}
    matched = {slot: headings[found] for slot in slots if (found := heading_for(slot, known, list(headings)))}
    for slot in (one for one in slots if one not in matched and one not in columns):
        if len(alike := [one for one in headings.values() if _is_like(slot, one) and one not in matched.values()]) == 1:
            matched[slot], columns = alike[0], {**columns, slot: alike[0]}
    sheet = chosen if sheets else None
    reply = SheetPreview(
        sheets=sheets,
        sheet=sheet,
        headings=[*headings.values()],
        columns=matched,
        rows=[],
        count=0,
        left=None,
        problem="",
        notes=[],
        encoding=next((table.encoding for table in tables), ""),
        has_totals=False,
    )

    def note_totals(question: str) -> bool:
        reply["has_totals"] = True
        return totals == "run"

    try:
        request = BatchRequest(name, file, sheet=sheet, columns=columns, encoding=encoding)
        jobs, reply["notes"] = jobs_for(library, task, request, note_totals)
        reply["rows"], reply["count"] = [_as_typed(task, job) for job in jobs[:ROWS_SHOWN]], len(jobs)
        if batch := library.store.last_batch(name, str(file.resolve())):
            earlier = library.store.batch_runs(batch.id)
            recall(jobs, {key: library.saved_run(row).run for key, row in earlier.items()}, {})
            reply["left"] = sum(not job.is_settled for job in jobs)
    except BadInput as error:
        reply["problem"] = str(error)
    return reply


def _is_like(slot: str, heading: str) -> bool:
    """Whether a heading is worth suggesting, as "E-mail address" is for email. A run by itself never goes by this."""
    return set(template.words_of(slot.replace("_", " "))) <= set(template.words_of(heading.replace("-", "")))


def _as_typed(task: Task, job: RowJob) -> dict[str, str]:
    """A date or an amount may be typed in another form than the sheet has."""
    holes = {hole.name: hole for step in tree.records_in(task, Type) for hole in template.holes_in(step.text)}
    return {name: holes[name].filled(job.values) if name in holes else value for name, value in job.values.items()}
