"""The card for a stuck run. It shows what went wrong and the ways on, beside the desktop that it is about."""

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

# The service describes steps in English. These steps take more than one click, or none.
_NO_CLICKS = ("Read ", "Type ", "Fill the ", "Drag ", "Select ")


def fetch_picture(workspace: Workspace, photo: Photo, path: str, **arguments: object) -> None:
    def fetch(client: Client) -> QImage:
        return QImage.fromData(client.request("GET", path, **arguments))

    def show(image: QImage) -> None:
        photo.show_image(image)
        photo.setVisible(not image.isNull())

    workspace.link.call(fetch, show, photo, failed=lambda _: show(QImage()))


class HelpCard(Glass):
    def __init__(self, workspace: Workspace, host: QWidget, show_task: Callable[[str], object]) -> None:
        super().__init__("solid", 18, "warn")
        self._workspace, self._show_task, self._run = workspace, show_task, Data()
        self._host = host
        self._words, self._ways = Scroller(tr("What happened"), gap=8), column(gap=8)
        self._heading = Text("", "heading", lines=1)
        column(
            row(self._heading, icon_button(tr("Later"), "x", self._put_away)),
            self._words,
            self._ways,
            margin=16,
            on=self,
        )

    def offer(self, run: Data) -> None:
        if run is self._run:
            return
        self._run, workspace = run, self._workspace
        step = run["steps"][-1] if run["steps"] else None
        self._heading.say(tr("I need your help") if step else tr("I have not begun"))
        items: list[Item] = [hint(words.filled(workspace.task(run["task"]), run["values"]), 2)]
        if step:
            title = (
                tr("Step {step}: {description}", step=step["number"], description=step["description"])
                if step["number"]
                else step["description"]
            )
            items.append(Text(title, "strong", lines=3))
        items.append(Text(words.reason(run)))
        if run.get("paper"):
            items.append(self._page_of(run["run"]))
        if run.get("paper") == "unread":
            self._words.show_items(items)
            point = Button(
                tr("Show me its values"),
                partial(PointingDialog, self._host, workspace, run["run"]),
                "crosshair",
                "accent",
            )
            refill(
                self._ways,
                [
                    point.wide(),
                    row(
                        Button(tr("Try again"), partial(self._go_on, "none")).wide(),
                        Button(tr("Leave it out"), self._give_up, "square").wide(),
                    ),
                ],
            )
            return
        if step and run["desktop"] != OWN:  # the assistant's own desktop shows beside the card
            items.append(seen := Photo(tr("What I saw"), 130))
            fetch_picture(workspace, seen, "/run/picture", number=run["run"], name=step["after"])
        self._words.show_items(items)
        refill(self._ways, self._ways_on(run, step) if step else self._ways_to_begin(run))

    def _page_of(self, run: int) -> PagePicture:
        def fetch(client: Client) -> Data:
            return dict(client.request("GET", "/run/paper", number=run))

        picture = PagePicture(look.px(260))
        self._workspace.link.call(fetch, picture.show_page, picture, lambda _: picture.hide())
        return picture

    def _ways_to_begin(self, run: Data) -> list[Item]:
        needs_ok = run.get("code") == "needs_approval"
        go = Button(
            tr("Go ahead") if needs_ok else tr("Try again"), partial(self._go_on, "none", yes=needs_ok), kind="accent"
        )
        return [row(Button(tr("Stop"), self._give_up, "square").wide(), go.wide())]

    def _ways_on(self, run: Data, step: Data) -> list[Item]:
        def way(name: str, help: str, icon: str = "") -> Button:
            return Button(name, partial(self._go_on, help), icon, size=34).wide()

        lines: list[Item] = []
        may_have_worked = step["sent"] and not step["description"].startswith(("Type ", "Fill "))
        can_be_done = not (may_have_worked or step["description"].startswith("Read "))
        own_work = [way(tr("I did it"), "done", "check")] if can_be_done else []
        if may_have_worked:
            lines.append(way(tr("It did work, so go on"), "done", "check"))
        elif step["number"] and not step["sent"] and not step["description"].startswith(_NO_CLICKS):
            marked = step["others"][0] if step["has_stand_in"] and run["desktop"] == OWN else None
            point = marked and (marked[0] + marked[2] // 2, marked[1] + marked[3] // 2)
            name = tr("It is the marked one") if marked else tr("It is this one…")
            lines.append(
                Button(
                    name, partial(self._workspace.point_out, run["run"], point), "crosshair", "accent", size=34
                ).wide()
            )
        lines.append(
            row(
                way(tr("Show me"), "show", "graduation-cap"),
                *own_work,
            )
        )
        lines.append(
            row(way(tr("Try again"), "none"), way(tr("Skip this row") if run["can_go_on"] else tr("Skip"), "skip"))
        )
        if self._workspace.has_model and not step["sent"]:
            lines.append(way(tr("Ask the model"), "model", "eye"))
        change = Button(tr("Change the task"), partial(self._show_task, run["task"]), size=34)
        return [*lines, row(change.wide(), Button(tr("Stop"), self._give_up, "square", size=34).wide())]

    def _go_on(self, help: str, **more: bool) -> None:
        number, workspace = self._run["run"], self._workspace
        workspace.begin(lambda client, **options: client.go_on(number, help=help, **options), **more)

    def _give_up(self) -> None:
        self._workspace.request("POST", "/run/give-up", number=self._run["run"])
        self._put_away()

    def _put_away(self) -> None:
        self._workspace.stuck = None
        self._workspace.stirred.emit()
