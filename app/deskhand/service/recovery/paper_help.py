"""Takes the values that the user gives for a file which a run could not read, and learns the file's layout."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from deskhand.papers.document import Area
from deskhand.papers.layouts import learning, taking
from deskhand.papers.opening import document_of
from deskhand.papers.page_view import view_of
from deskhand.service.context import JobContext
from deskhand.service.library.library import Library, SavedRun
from deskhand.service.library.linking import calls_of
from deskhand.service.library.text_limits import check_text
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.model.papers import Paper, PaperField, PaperLayout
from deskhand.task.model.tasks import Task
from deskhand.task.text import notation
from deskhand.values.paper_values import needed_from, papers_at_hand, taken_for

MOST_LAYOUTS = 200
Place = tuple[int, float, float, float, float]
Given = Mapping[str, str | Place]


def paper_of(task: Task, saved: SavedRun) -> tuple[Paper, Path]:
    """Returns the paper that the run is stuck at, or else its last one."""
    run = saved.run
    found = list(papers_at_hand(task, run.values | run.outputs | run.papers))
    if not found:
        raise BadInput(f"Run {saved.id} takes no values from a file.")
    return next((one for one in found if one[0].file == run.unread), found[-1])


def value_at(library: Library, saved: SavedRun, name: str, place: Place) -> str:
    paper, file = paper_of(library.task(saved.run.task).task, saved)
    if not (field := next((one for layout in paper.layouts for one in layout.fields if one.name == name), None)):
        raise BadInput(f'The file has no value "{name[:100]}".')
    return _corrected(replace(field, order="date"), Area(*place), file)


def with_values(library: Library, saved: SavedRun, given: Given, context: JobContext) -> SavedRun:
    run, task = saved.run, library.task(saved.run.task).task
    if not run.unread:
        raise BadInput(f"Run {saved.id} is not stuck at a file, so it takes no values. Leave them out.")
    paper, file = paper_of(task, saved)
    needed, taken = needed_from(paper, task), taken_for(task, paper, file)
    if unknown := set(given) - set(needed):
        raise BadInput(f'The file has no value "{min(unknown)}". It has: {", ".join(needed)}.')
    fields = {one.name: one for layout in paper.layouts for one in layout.fields}
    places: dict[str, str | Area] = {name: one if isinstance(one, str) else Area(*one) for name, one in given.items()}
    if taken.fault:
        found = {name: taken.values[name] for name in needed if name in taken.values}
        if lacking := [name for name in needed if name not in places and name not in found]:
            raise BadInput(f'I also need the {lacking[0]}. Point at it, or give it with --set {lacking[0]}="...".')
        layout = learning.pointed_layout(
            file, replace(paper.layouts[-1], fields=tuple(fields.values())), found | places
        )
        taken = taking.by_layout(layout, view_of(document_of(file), layout.is_mail), needed)
        if taken.fault:
            raise BadInput(f"I still cannot use {file.name}: {taken.fault}. Teach the task again with this file.")
        _keep(library, task, paper, layout, context)
    else:  # the layout is known, and the user puts right what a scan may have misread
        if open_doubts := [name for name in taken.doubts if name in fields and name not in places]:
            raise BadInput(f'I am not sure of the {open_doubts[0]} either. Give it too: --set {open_doubts[0]}="..."')
        taken.values |= {name: _corrected(fields[name], place, file) for name, place in places.items()}
    run.derived |= taken.values
    run.papers[paper.file], run.lines[paper.file], run.unread = str(file), taken.rows, ""
    library.update_run(saved.id, run)
    return library.run(saved.id)


def _keep(library: Library, task: Task, paper: Paper, layout: PaperLayout, context: JobContext) -> None:
    if calls_of(task):
        context.tell("learned", "I go on. To keep that layout, run the called task by itself with this file.")
        return
    longer = replace(paper, layouts=(*paper.layouts, layout)[-MOST_LAYOUTS:])
    papers = tuple(longer if one == paper else one for one in task.papers)
    library.save(replace(task, papers=papers), change="another layout", base=task)
    context.tell("learned", f"I will read files like {Path(layout.file).name} by myself from now on.")


def _corrected(field: PaperField, place: str | Area, file: Path) -> str:
    if isinstance(place, Area):
        view = view_of(document_of(file))
        if not (found := learning.value_in(place, field.kind, view)):
            raise BadInput(f"I see no {field.kind} there. Write the {field.name} out instead.")
        try:
            place = taking.meaning_of(found[0], field.kind, view, field.order)
        except Stuck as error:
            raise BadInput(f"{error}. Write the {field.name} out instead.") from error
    check_text(place := place.strip(), f"The {field.name}")
    if field.kind == "amount" and len(numbers := notation.numbers_meant(place)) == 1:
        return f"{numbers.pop():f}"
    if field.kind == "date" and len(days := notation.days_meant(place)) == 1:
        return str(days.pop().first)
    if field.kind in ("amount", "date") or not place or not place.isprintable():
        raise BadInput(f'Write the {field.name} like "{field.example}".')
    return place
