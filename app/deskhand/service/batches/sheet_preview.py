"""Shows how a spreadsheet would be read for a task, so that the user can match its columns before anything runs."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from deskhand.papers.sheets.records import MOST_NAMED, RowDoubt
from deskhand.papers.sheets.rows import heading_for, headings_in
from deskhand.papers.sheets.tables import plain_name
from deskhand.papers.sheets.workbooks import tables_in
from deskhand.service.batches.batch_rows import RowJob, SheetReading, jobs_for
from deskhand.service.batches.earlier_rows import earlier_rows
from deskhand.service.batches.sheet_columns import FORMULA, headings_for
from deskhand.service.batches.sheet_questions import SheetQuestions, Verdict
from deskhand.service.library.library import Library, SavedRun
from deskhand.service.task_notes import notes_on
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.steps import BaseTyping
from deskhand.task.model.tasks import Task
from deskhand.task.reply_models import SheetDoubt, SheetPreview
from deskhand.task.text import template

ROWS_SHOWN = 3


class _ShownQuestions(SheetQuestions):
    """Collects the questions for the preview to show, and reads on with a stand-in for each answer."""

    def __init__(self, reading: SheetReading, no_records: list[str]) -> None:
        super().__init__(reading.verdicts, no_records, None)
        self._answered = dict(reading.verdicts)
        self.doubts: list[SheetDoubt] = []
        self.samples: dict[str, str] = {}

    def are_records(self, doubt: RowDoubt) -> bool:
        runs = super().are_records(doubt)
        is_open = doubt.kind in self.verdicts and doubt.kind not in self._answered
        verdict: Verdict | None = None if is_open else "run" if runs else "skip"
        self.doubts.append({"option": doubt.kind, "message": doubt.message, "answer": verdict})
        return runs

    def verdict_on(self, doubt: RowDoubt) -> Verdict:
        return "skip"

    def encoding_among(self, samples: Mapping[str, str]) -> str:
        self.samples = dict(samples)
        return next(iter(samples))


def preview(library: Library, name: str, file: Path, reading: SheetReading) -> SheetPreview:
    task, sheet, columns, encoding = library.task(name).task, reading.sheet, reading.columns, reading.encoding
    known, slots = headings_for(library, task, columns), [slot.name for slot in task.slots if not slot.secret]
    slots = [slot for slot in slots if not (task.sheet and slot == task.sheet.file)]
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
    matched |= {slot: known[slot][0] for slot in slots if known.get(slot, [""])[0].startswith(FORMULA)}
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
        encoding=next((one for table in tables for one in table.encodings), ""),
        doubts=[],
        letters={},
    )
    reading = replace(reading, sheet=sheet, columns=columns)
    questions = _ShownQuestions(reading, notes_on(library.store, name).no_records)
    try:
        jobs, notes = jobs_for(library, task, file, reading, questions)
        reply["notes"] = notes[: len(notes) - sum(doubt["answer"] != "run" for doubt in questions.doubts)]
        reply["rows"], reply["count"] = [_as_typed(task, job) for job in jobs[:ROWS_SHOWN]], len(jobs)
        earlier = earlier_rows(library, task, str(file.resolve()), jobs, resumes=True)
        if earlier.runs:
            earlier.apply_to(jobs, {})
            reply["left"] = sum(not job.is_settled for job in jobs)
    except BadInput as error:
        reply["problem"] = str(error)
    reply["doubts"], reply["letters"] = questions.doubts, questions.samples
    return reply


def _is_like(slot: str, heading: str) -> bool:
    """Whether a heading is worth suggesting, as "E-mail address" is for email. A run by itself never goes by this."""
    return set(template.words_of(slot.replace("_", " "))) <= set(template.words_of(heading.replace("-", "")))


def _as_typed(task: Task, job: RowJob) -> dict[str, str]:
    """A date or an amount may be typed in another form than the sheet has."""
    holes = {hole.name: hole for step in tree.records_in(task, BaseTyping) for hole in template.holes_in(step.text)}
    return {name: holes[name].filled(job.values) if name in holes else value for name, value in job.values.items()}


def what_is_left(library: Library, saved: SavedRun) -> str:
    """Says how far a spreadsheet from a watched folder had come when its batch was cut off."""
    run, file = saved.run, Path(saved.run.sheet)
    if file.is_dir():
        return f"I was cut off while I did the files in {file}. To do the rest: deskhand continue --run {saved.id}"
    try:
        task, questions = library.task(run.task).task, _ShownQuestions(reading := SheetReading(run.values), [])
        jobs = jobs_for(library, task, file, reading, questions)[0]
        earlier_rows(library, task, str(file.resolve()), jobs, resumes=True).apply_to(jobs, {})
    except BadInput as error:
        return f"I was cut off while I ran the rows of {file}, and cannot tell which are left. {error}"
    left = [str(job.row.number) for job in jobs if not job.is_settled]
    unsure = [str(job.row.number) for job in jobs if job.is_settled and job.status != "done"]
    rows = f"row {', '.join(left)}" if len(left) <= MOST_NAMED else f"from row {left[0]} on"
    return (
        f"I was cut off while I ran {file}. {len(left)} of its {len(jobs)} rows are left{f' ({rows})' * bool(left)}."
        + f" Check row {', '.join(unsure)} yourself: it may have gone through." * bool(unsure)
        + f" To do the rest: deskhand continue --run {saved.id}" * bool(left)
    )
