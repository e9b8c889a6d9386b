"""The routes that show the pages of files which tasks take values from."""

from pathlib import Path

from typing_extensions import TypedDict

from deskhand.service.api.routing import route
from deskhand.service.library.library import Library
from deskhand.task.errors import BadInput
from deskhand.task.reply_models import PaperPage


class PointedValue(TypedDict):
    value: str


@route("GET", "/task/paper")
def taught_page(library: Library, name: str, layout: int = -1, page: int | None = None) -> PaperPage:
    """Returns a page of a taught file as a base64 `picture` with its `values`. Numbers count from 0."""
    from deskhand.service.runs.paper_pages import page_of

    task = library.task(name).task
    known = [(paper, one) for paper in task.papers for one in paper.layouts]
    if not -len(known) <= layout < len(known) or task.imported:
        raise BadInput(f'"{name}" was shown no such file on this computer.')
    return page_of(task, known[layout][0], Path(known[layout][1].file), page)


@route("GET", "/run/paper")
def page_of_run(library: Library, number: int, page: int | None = None) -> PaperPage:
    """Returns a page of a run's file in the same way, with its `doubts` and its `fault`."""
    from deskhand.service.recovery.paper_help import paper_of
    from deskhand.service.runs.paper_pages import page_of

    task = library.task((saved := library.run(number)).run.task).task
    return page_of(task, *paper_of(task, saved), page)


@route("POST", "/run/paper/value")
def value_on_page(
    library: Library, number: int, name: str, place: tuple[int, float, float, float, float]
) -> PointedValue:
    """Returns the `value` at a place: a page, and a box's left, top, right and bottom within its `size`."""
    from deskhand.service.recovery.paper_help import value_at

    return {"value": value_at(library, library.run(number), name, place)}
