"""The cards of a task's page that say what it takes from its file, and where its results go."""

from functools import partial

from deskhand.client import Client
from deskhand.ui import words
from deskhand.ui.editor.task_editor import TaskEditor
from deskhand.ui.kit.buttons import Button, DropDown, icon_button
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.rows_and_columns import Item, column, row
from deskhand.ui.kit.surfaces import Glass, boxed
from deskhand.ui.kit.texts import Field, hint
from deskhand.ui.kit.value_field import labelled
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.papers.page_dialogs import PageDialog
from deskhand.ui.papers.page_picture import PagePicture
from deskhand.ui.words import Data

MOST_NAMED = 6


def paper_card(editor: TaskEditor, paper: Data, layout: int) -> Glass:
    """`layout` is the number of its newest layout among those of all the task's files."""

    def fetch(client: Client) -> Data:
        return dict(client.request("GET", "/task/paper", name=editor.name, layout=layout))

    def without_the_file(_: str) -> None:
        picture.hide()
        see.hide()

    def ask_for_a_place() -> None:
        advice = tr(
            "Give a folder or a new name, such as “{example}”. Leave it empty to keep the file where it is.",
            example="Booked/{number}.pdf",
        )
        title = tr("Where shall a finished file go?")
        editor.ask_for_text(title, advice, paper["move_to"], lambda text: {"change": "paper", "move_to": text.strip()})

    picture = PagePicture(look.px(240))
    picture.setFixedWidth(look.px(180))
    show = partial(PageDialog, editor.host, editor.workspace, paper["layouts"][-1], "/task/paper")
    see = Button(tr("See the page"), partial(show, name=editor.name, layout=layout), "scan-text", size=32)
    editor.workspace.link.call(fetch, picture.show_page, picture, without_the_file)
    afterwards = (
        tr("Then I move the file to {place}.", place=paper["move_to"])
        if paper["move_to"]
        else tr("The file stays where it is.")
    )
    about = column(
        *(editor.chipped(source, lines=2) for source in paper["sources"]),
        hint(
            tr("I know files like {names}, and ask about others.", names=", ".join(paper["layouts"][-MOST_NAMED:])), 3
        ),
        hint(afterwards, 2),
        None,
        row(see, Button(tr("Move it when done…"), ask_for_a_place, "folder", size=32), None),
        gap=6,
    )
    return boxed(row(picture, about, gap=16))


def columns_card(editor: TaskEditor) -> Glass:
    """Says which columns of a workbook the task reads, and which it writes."""
    task = editor.task
    lines: list[Item] = [
        editor.chipped(tr("{value} is in the column “{heading}”", value=words.hole(slot), heading=heading), lines=2)
        for slot, heading in task["sheet"].items()
    ]
    lines += [hint(tr("Only the rows where {condition}", condition=task["rows"]), 2)] * bool(task["rows"])
    for heading, text in task["result_columns"].items():
        said = tr("I write {what} under “{heading}”", what=text or tr("how it went"), heading=heading)
        end = partial(editor.revise, change="results", columns={heading: None})
        lines.append(
            row(editor.chipped(said, lines=2), icon_button(tr("Do not write {heading}", heading=heading), "x", end))
        )
    add = Button(tr("Write a result back…"), partial(_ask_for_a_result, editor), "file-spreadsheet", size=32)
    return boxed(*lines, row(add, None), gap=6)


def _ask_for_a_result(editor: TaskEditor) -> None:
    def accept() -> None:
        editor.revise(dialog, change="results", columns={heading.text().strip(): what.chosen})

    dialog = Dialog(editor.host, tr("Write a result into the spreadsheet"), 560)
    options = {"": tr("How it went")} | {
        words.hole(name): words.capital(words.named(name)) for name in editor.task["outputs"]
    }
    what = DropDown(tr("What to write"), options, [*options][-1], lambda _: None)
    heading = Field(tr("Under the heading"), example=tr("Result"), entered=accept)
    advice = hint(tr("I add the column if it is not there, and change no cell that you have filled in."), 2)
    items = labelled(heading), row(hint(tr("What to write")), what), advice
    dialog.open(*items, buttons=[Button(tr("Save"), accept, kind="accent")])
