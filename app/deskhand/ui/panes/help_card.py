"""The card for one thing that needs the user. It shows what happened and the ways on, beside the desktop."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from deskhand.client import Client
from deskhand.task.run import OWN
from deskhand.ui import words
from deskhand.ui.kit.buttons import Button, icon_button
from deskhand.ui.kit.rows_and_columns import Item, Scroller, column, refill, row
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.kit.texts import Photo, Text, hint
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.papers.page_dialogs import PointingDialog
from deskhand.ui.papers.page_picture import PagePicture
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

# For each way on that only lets the run continue: its button's name and icon, and the kind of help.
_CONTINUING = {
    "go ahead": (tr("Go ahead"), "", "none"),
    "again": (tr("Try again"), "", "none"),
    "show": (tr("Show me"), "graduation-cap", "show"),
    "did it": (tr("I did it"), "check", "done"),
    "worked": (tr("It did work, so go on"), "check", "done"),
    "skip": (tr("Skip"), "", "skip"),
    "skip row": (tr("Skip this row"), "", "skip"),
    "model": (tr("Ask the model"), "eye", "model"),
}
_ENDING = {"approval": tr("Refuse"), "help": tr("Stop"), "check": tr("I have checked it"), "batch": tr("Leave it")}


def fetch_picture(workspace: Workspace, photo: Photo, path: str, **arguments: object) -> None:
    def fetch(client: Client) -> QImage:
        return QImage.fromData(client.request("GET", path, **arguments))

    def show(image: QImage) -> None:
        photo.show_image(image)
        photo.setVisible(not image.isNull())

    workspace.link.call(fetch, show, photo, failed=lambda _: show(QImage()))


class HelpCard(Glass):
    def __init__(self, workspace: Workspace, host: QWidget, show_step: Callable[[str, int], object]) -> None:
        """`show_step` opens a task's page at the step with this id."""
        super().__init__("solid", 18, "warn")
        self._workspace, self._host, self._show_step, self._need = workspace, host, show_step, Data()
        self._words, self._ways = Scroller(tr("What happened"), gap=8), column(gap=8)
        self._heading = Text("", "heading", lines=1)
        later = icon_button(tr("Later"), "x", partial(workspace.open_need, None))
        column(row(self._heading, later), self._words, self._ways, margin=16, on=self)

    def offer(self, need: Data, run: Data | None) -> None:
        if need is self._need:
            return
        self._need, step = need, run["steps"][-1] if run and run["steps"] else None
        self._heading.say(words.NEEDS[need["kind"]])
        items: list[Item] = [hint(need["title"], 3)]
        if step:
            numbered = tr("Step {step}: {description}", step=step["number"], description=step["description"])
            items.append(Text(numbered if step["number"] else step["description"], "strong", lines=3))
        items.append(Text(words.plain(need["message"]), lines=30))
        if run and run.get("paper"):
            items.append(self._page_of(run["run"]))
        if run and step and run["desktop"] != OWN:  # the assistant's own desktop shows beside the card
            items.append(seen := Photo(tr("What I saw"), 130))
            fetch_picture(self._workspace, seen, "/run/picture", number=run["run"], name=step["after"])
        self._words.show_items(items)
        buttons = [self._button(way, run or {}) for way in need["ways"] if way != "model" or self._workspace.has_model]
        first = [button.wide() for button in buttons[:1]]
        for button in first:
            button.kind = "accent"
        if step:
            buttons.append(Button(tr("Change the task"), partial(self._show_step, need["task"], step["id"]), size=34))
        buttons.append(Button(_ENDING[need["kind"]], partial(self._workspace.dismiss, need), size=34))
        rest = [button.wide() for button in buttons[len(first) :]]
        refill(self._ways, [*first, *(row(*rest[at : at + 2]) for at in range(0, len(rest), 2))])

    def _button(self, way: str, run: Data) -> Button:
        workspace, number = self._workspace, run.get("run", 0)
        if way == "point":
            step = run["steps"][-1]
            marked = step["others"][0] if step["has_stand_in"] and run["desktop"] == OWN else None
            point = marked and (marked[0] + marked[2] // 2, marked[1] + marked[3] // 2)
            name = tr("It is the marked one") if marked else tr("It is this one…")
            return Button(name, partial(workspace.point_out, number, point), "crosshair", size=34)
        if way in _CONTINUING:
            name, icon, help = _CONTINUING[way]
            return Button(name, partial(self._go_on, run=number, help=help), icon, size=34)
        others: dict[str, tuple[str, Callable[[], object]]] = {
            "approve": (tr("Approve"), partial(self._go_on, run=number, yes=True)),
            "values": (tr("Show me its values"), partial(PointingDialog, self._host, workspace, number)),
            "afresh": (tr("Run it afresh"), partial(self._run_afresh, run)),
            "rest": (tr("Do the rest"), partial(self._go_on, batch=self._need.get("batch"))),
        }
        return Button(*others[way], size=34)

    def _page_of(self, run: int) -> PagePicture:
        def fetch(client: Client) -> Data:
            return dict(client.request("GET", "/run/paper", number=run))

        picture = PagePicture(look.px(260))
        self._workspace.link.call(fetch, picture.show_page, picture, lambda _: picture.hide())
        return picture

    def _go_on(self, **fields: object) -> None:
        self._workspace.begin(lambda client, **options: client.go_on(**options), **fields)

    def _run_afresh(self, run: Data) -> None:
        self._workspace.dismiss(self._need)
        self._workspace.run(run["task"], run["values"])
