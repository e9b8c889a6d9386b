"""Notes the rows or files that a lesson itself has done, so that no run does them again."""

from deskhand.service.batches import folder_files
from deskhand.service.batches.batch_rows import BatchNotes, RowJob, SheetReading, jobs_for
from deskhand.service.batches.sheet_questions import SheetQuestions
from deskhand.service.context import JobContext
from deskhand.service.library.library import Library, as_json
from deskhand.task.errors import DeskhandError
from deskhand.task.model.tasks import Task
from deskhand.task.run import Run
from deskhand.teaching.files.items import PaperItem, RowItem
from deskhand.teaching.files.lesson_files import FileLoop

DONE_BY_THE_USER = "You did this one yourself, in the lesson."


def note_done(library: Library, name: str, loop: FileLoop, context: JobContext) -> None:
    saved, file = library.task(name), str(loop.file.path.resolve())
    try:
        jobs = _jobs_of(library, saved.task, loop)
    except DeskhandError as error:
        context.tell("warning", f"I could not note which rows you did, so take them out of the file. {error}")
        return
    earlier = library.store.last_batch(name, file)
    batch = earlier.id if earlier else library.store.begin_batch(name, file, "", as_json(BatchNotes(is_finished=True)))
    for job in jobs:
        run = Run(name, job.values, "done", message=DONE_BY_THE_USER)
        library.store.begin_run(name, saved.version, "", as_json(run), "done", batch=batch, batch_row=job.key)


def _jobs_of(library: Library, task: Task, loop: FileLoop) -> list[RowJob]:
    columns = {loop.file.name, *(one.name for one in (task.sheet.columns if task.sheet else ()))}
    given = {slot.name: slot.example for slot in task.slots if slot.name not in columns and not slot.secret}
    if loop.file.path.is_dir():
        return folder_files.jobs_for(
            library, task, [one.file for one in loop.items if isinstance(one, PaperItem)], given
        )[0]
    rows = [one for one in loop.items if isinstance(one, RowItem)]
    sheet = None if rows[0].listing.table.is_text else rows[0].listing.table.name
    questions = SheetQuestions({"totals": "skip", "notes": "skip", "hidden": "skip"}, [], None)
    jobs = jobs_for(library, task, loop.file.path, SheetReading(given, sheet), questions)[0]
    return [job for job in jobs if job.row.number in {one.line.number for one in rows}]
