"""Shows the page that a run takes its values from, and moves the file when the run is done."""

import base64
import contextlib
from collections.abc import Mapping
from pathlib import Path

from deskhand.papers.finding import moved
from deskhand.service.context import JobContext
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.papers import Paper
from deskhand.task.model.tasks import Task
from deskhand.task.reply_models import PaperPage
from deskhand.task.run import Run
from deskhand.values.paper_values import needed_from, papers_at_hand, taken_for


def page_of(task: Task, paper: Paper, file: Path, number: int | None = None) -> PaperPage:
    """`number` counts from 0. By default it is the page with the first value."""
    from deskhand.papers.marked_pages import marked_page
    from deskhand.papers.opening import document_of

    taken, pages, needed = taken_for(task, paper, file), document_of(file).pages, needed_from(paper, task)
    areas = [area for name, some in taken.areas.items() if name in needed or name not in taken.values for area in some]
    number = min((area.page for area in areas), default=0) if number is None else number
    if not 0 <= number < len(pages):
        raise BadInput(f"{file.name} has only {len(pages)} pages. They are counted from 0.")
    return {
        "file": file.name,
        "page": number,
        "pages": len(pages),
        "size": (pages[number].width, pages[number].height),
        "picture": base64.b64encode(marked_page(file, number, areas)).decode(),
        "values": {name: taken.values.get(name, "") for name in needed},
        "doubts": taken.doubts,
        "fault": taken.fault,
    }


def show(task: Task | None, values: Mapping[str, str], context: JobContext) -> None:
    """Sends the page to whoever is about to be asked."""
    for paper, file in list(papers_at_hand(task, values))[-1:] if task else ():
        with contextlib.suppress(BadInput):
            assert task
            context.watcher({"event": "paper", "page": page_of(task, paper, file)})


def move_files(task: Task, run: Run) -> None:
    for paper in (one for one in tree.records_in(task, Paper) if one.move_to and one.file in run.papers):
        file = Path(run.papers[paper.file])
        try:
            run.papers[paper.file] = str(moved(file, paper.move_to, run.values | run.derived | run.outputs))
            run.message += f" I moved {file.name} to {run.papers[paper.file]}"
        except OSError as error:  # the work is done, and must not be taken for undone
            run.message += f" I could not move {file.name}: {error.strerror}."
