"""The card for a stuck run. It shows what the run looked for, what it saw, and the ways to help."""

from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from deskhand.client import Client
from deskhand.ui import words
from deskhand.ui.kit.buttons import Button, icon_button
from deskhand.ui.kit.rows_and_columns import Item, column, refill, row
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.kit.texts import Photo, Text, caption
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

HALF = 264


def fetch_picture(workspace: Workspace, photo: Photo, path: str, **arguments: object) -> None:
    def fetch(client: Client) -> QImage:
        return QImage.fromData(client.request("GET", path, **arguments))

    def show(image: QImage) -> None:
        photo.show_image(image)
        photo.setVisible(not image.isNull())

    workspace.link.call(fetch, show, photo, failed=lambda _: show(QImage()))


class HelpCard(Glass):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("solid", 18, "warn", parent)
        self._workspace, self._items, self._run = workspace, column(gap=12, margin=18, on=self), Data()

    def offer(self, run: Data) -> None:
        if run is self._run:
            return
        self._run, workspace = run, self._workspace
        step = run["steps"][-1] if run["steps"] else None
        heading = Text("I need your help" if step else "I have not begun", "heading", lines=1)
        items: list[Item] = [row(heading, icon_button("Later", "x", self._put_away))]
        items.append(Text(words.reason(run), lines=3))
        stop = Button("Stop", self._give_up, "square")
        if not step:
            needs_ok = run.get("code") == "needs_approval"
            go = Button(
                "Go ahead" if needs_ok else "Try again", partial(self._go_on, "none", yes=needs_ok), kind="accent"
            )
            items += [
                Text(words.filled(workspace.task(run["task"]), run["values"]), "strong", lines=2),
                row(None, stop, go),
            ]
        else:
            sought, seen = Photo("What I looked for", 44), Photo("What I saw", 130)
            fetch_picture(workspace, sought, "/task/picture", name=run["task"], step=step["id"])
            fetch_picture(workspace, seen, "/run/picture", number=run["run"], name=step["after"])
            halves = [Glass("card", 12), Glass("card", 12)]
            column(
                caption("I looked for"),
                Text(step["description"], "strong", lines=3),
                sought,
                None,
                margin=12,
                on=halves[0],
            )
            column(caption("I saw"), seen, None, gap=6, margin=12, on=halves[1])
            for half in halves:
                half.setFixedWidth(HALF)
            ways = ("Try again", "none"), ("Skip this row" if run["can_go_on"] else "Skip", "skip")
            again, skip = (Button(name, partial(self._go_on, how)) for name, how in ways)
            show = Button("Show me", partial(self._go_on, "show"), "graduation-cap", "teach")
            items += [row(*halves, gap=12), row(stop, None, skip, again, show)]
            if workspace.has_model and not step["sent"]:
                items.append(row(None, Button("Ask the model", partial(self._go_on, "model"), "eye", "bare", size=30)))
        refill(self._items, items)
        self.setFixedWidth(2 * HALF + 48)

    def _go_on(self, help: str, **more: bool) -> None:
        number, workspace = self._run["run"], self._workspace
        workspace.begin(lambda client, **options: client.go_on(number, help=help, **options), **more)

    def _give_up(self) -> None:
        self._workspace.request("POST", "/run/give-up", number=self._run["run"])
        self._put_away()

    def _put_away(self) -> None:
        self._workspace.stuck = None
        self._workspace.stirred.emit()
