"""Finds the files that a request names."""

from collections.abc import Mapping
from pathlib import Path

from deskhand.papers.finding import located
from deskhand.service.context import JobContext
from deskhand.service.library.library import Library
from deskhand.service.library.settings import shared_folder
from deskhand.task.errors import BadInput
from deskhand.task.model.tasks import Task


def path_of(library: Library, context: JobContext, said: str) -> Path | None:
    shared = shared_folder(library).resolve()
    if context.is_confined:
        found = located(said, "", [shared])
        return found if found and found.resolve().is_relative_to(shared) else None
    import platformdirs

    usual = platformdirs.user_documents_path(), platformdirs.user_downloads_path(), platformdirs.user_desktop_path()
    return located(said, context.folder, [shared, *usual, Path.home()])


def with_paths(library: Library, task: Task, given: Mapping[str, str], context: JobContext) -> dict[str, str]:
    """Returns the values with the full path of each file that the task reads."""
    values, facts = dict(given), library.facts()
    for slot in (one for one in task.slots if one.shape == "file" and given.get(one.name)):
        said = facts.get(given[slot.name].casefold(), given[slot.name])
        if not (path := path_of(library, context, said)):
            where = (
                "Send it to the shared folder first" if context.is_confined else "Check its name, or give its full path"
            )
            raise BadInput(f"I find no {said[:200]}. {where}.")
        values[slot.name] = str(path)
    return values


def many_in(task: Task, values: Mapping[str, str]) -> tuple[str, Path] | None:
    """Returns the slot and the path of a workbook or a folder, if a run for each of its items is meant."""
    if (sheet := task.sheet) and values.get(sheet.file) and not any(values.get(one.name) for one in sheet.columns):
        return sheet.file, Path(values[sheet.file])
    paths = ((paper.file, Path(values[paper.file])) for paper in task.papers if values.get(paper.file))
    return next((one for one in paths if one[1].is_dir()), None)
