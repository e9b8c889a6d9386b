"""Changes a loop's filter, a condition, and the places that downloads and tables go to."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from deskhand.language.conditions.subjects import Subject
from deskhand.papers.sheets.writing.table_files import check_target
from deskhand.screen.lists.type_face import TYPE_FACE
from deskhand.service.library.linking import unlinked
from deskhand.service.library.output_binding import columns_of
from deskhand.service.library.text_limits import check_text
from deskhand.task import tree
from deskhand.task.condition_wording import describe_conditions, name_of_column
from deskhand.task.errors import BadInput
from deskhand.task.model.papers import PaperField
from deskhand.task.model.steps import BaseStep, Read
from deskhand.task.model.tasks import Criterion, Each, If, TableFile, Task
from deskhand.task.text import template
from deskhand.teaching.conditions.said_conditions import written_conditions


def with_conditions(task: Task, number: int | None, text: str) -> Task:
    """Without a number, this changes the task's only loop or condition, or the one that is in doubt."""
    check_text(text, "The condition")
    blocks = [
        one
        for one in tree.tested_blocks(unlinked(task))
        if number in (None, one.id) and (isinstance(one, If) or one.rows)
    ]
    if not (block := next(iter([one for one in blocks if one.doubt] or blocks), None)):
        raise BadInput(f'"{task.name}" has no such loop over rows or condition. Teach it with "every" or "if".')
    if isinstance(block, Each) and block.rows:
        columns = {name_of_column(column): column for column in reversed((*block.rows.columns, TYPE_FACE))}
        blanks = {Subject(name): Criterion("is", column=column) for name, column in reversed(columns.items())}
    else:
        reads = {one.name: one.example for one in tree.records_in(task, PaperField)}
        reads |= {read.name: read.target.shown for read in tree.records_in(task, Read)}
        blanks = {Subject(n.replace("_", " ")): Criterion("is", reading=n, example=shown) for n, shown in reads.items()}
    is_unchanged = bool(text.strip()) and text.strip() == describe_conditions(block.conditions, {})
    conditions = (
        block.conditions if is_unchanged else written_conditions(text, blanks, task.slots, isinstance(block, Each))
    )
    changed = replace(block, conditions=conditions, doubt="")
    return tree.rewritten(
        task, lambda record: changed if isinstance(record, Each | If) and record.id == block.id else record
    )


def with_destination(task: Task, step: int | None, path: str) -> Task:
    """Sets where a download is moved to. Without a step, that is for all of the task's downloads."""
    check_text(path, "The path")
    steps = [one.id for one in tree.steps_in(unlinked(task).steps) if one.download and step in (None, one.id)]
    if not steps:
        raise BadInput(f'"{task.name}" has no such step that downloads a file.')
    if path and not (path.startswith("~/") or Path(path).is_absolute()):
        raise BadInput('Give a full path, such as "~/Statements/{number}.pdf", or a folder that ends in a slash.')
    names = tree.names_in(task) - {slot.name for slot in task.slots if slot.secret}
    columns = {
        f"row_{label}": one
        for each in tree.records_in(task, Each)
        if each.rows
        for one in each.rows.columns
        if (label := "_".join(template.words_of(one.label)))
    }
    names -= {one.download.name for one in tree.steps_in(task.steps) if one.download}
    if unknown := next((name for name in template.slots_in(path) if name not in names and name not in columns), ""):
        raise BadInput(f'The task has no value "{unknown}". It has: {", ".join(sorted({*names, *columns})) or "none"}.')

    def changed(record: Any) -> Any:
        if isinstance(record, Each):
            return replace(
                record,
                named=(
                    *record.named,
                    *((n, columns[n]) for n in dict.fromkeys(template.slots_in(path)) if n not in names),
                ),
            )
        is_meant = isinstance(record, BaseStep) and record.id in steps and record.download
        return replace(record, download=replace(record.download, move_to=path)) if is_meant else record

    return tree.rewritten(task, changed)


def with_table_file(task: Task, file: str, key: str) -> Task:
    if not file:
        return replace(task, table_file=None)
    check_text(file, "The path")
    if not (columns := columns_of(task.steps)):
        raise BadInput(f'"{task.name}" collects no table. Teach it to read values of every row.')
    if not (path := Path(file).expanduser()).is_absolute() or not path.parent.is_dir():
        raise BadInput(f"Give the full path of a file in a folder that exists, and not {file}.")
    check_target(path, key, columns)
    return replace(task, table_file=TableFile(str(path), key))
