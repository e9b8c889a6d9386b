"""The routes with which a window shows how a task was learnt, and how a spreadsheet fits it."""

import base64
from pathlib import Path
from typing import Literal

from typing_extensions import TypedDict

from deskhand.service.api.routing import route
from deskhand.service.library.library import Library
from deskhand.task.display.geometry import Box
from deskhand.task.reply_models import ReviewQuestion, SheetPreview

PICTURE_QUALITY = 88


class StepScreen(TypedDict):
    picture: str  # a JPEG of the step's window in base64, or empty if no lesson has the step
    target: Box | None
    around: list[Box]  # the row, section or label that the target is known by


@route("GET", "/task/screen")
def step_screen(library: Library, name: str, step: int) -> StepScreen:
    """Returns a step's taught screen as a base64 `picture`, with its `target` and what is `around` it."""
    import cv2

    from deskhand.service.editing.step_places import step_in
    from deskhand.service.lessons import taught_screens

    task = library.task(name).task
    if not (taught := taught_screens.taught_screen(library, task, found := step_in(task, step))):
        return {"picture": "", "target": None, "around": []}
    jpeg = cv2.imencode(".jpg", taught.screen.canvas.image, [cv2.IMWRITE_JPEG_QUALITY, PICTURE_QUALITY])[1]
    target, around = taught_screens.outlines_of(found, taught.screen)
    return {"picture": base64.b64encode(jpeg.tobytes()).decode(), "target": target, "around": around}


@route("GET", "/task/questions")
def questions(library: Library, name: str) -> list[ReviewQuestion]:
    """Lists a task's open questions. One that `blocks` prevents runs. Each answer has its `revision`."""
    from deskhand.service.editing import review_questions

    return review_questions.questions_about(library, library.task(name).task)


@route("POST", "/task/sheet")
def sheet_preview(
    library: Library,
    name: str,
    file: str,
    sheet: str | None = None,
    columns: dict[str, str] | None = None,
    encoding: str = "",
    totals: Literal["run", "skip"] | None = None,
    notes: Literal["run", "skip"] | None = None,
    hidden: Literal["run", "skip"] | None = None,
) -> SheetPreview:
    """Says how a spreadsheet on the service's machine would be read, with its `doubts` and `letters`."""
    from deskhand.service.batches import batch_rows, sheet_preview, sheet_questions

    verdicts = sheet_questions.verdicts_from(totals, notes, hidden)
    reading = batch_rows.SheetReading({}, sheet, columns or {}, encoding, verdicts)
    return sheet_preview.preview(library, name, Path(file), reading)
