"""The dialogs that show a file at a size to read, and take the values that a run could not find in it."""

from functools import partial

from PySide6.QtWidgets import QApplication, QWidget

from deskhand.client import Client
from deskhand.ui import words
from deskhand.ui.kit.buttons import Button, icon_button
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.rows_and_columns import Item, Scroller, column, row
from deskhand.ui.kit.texts import Field, Text, hint
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.papers.page_picture import PagePicture, Place
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

SIDE_WIDTH, SCROLL_BAR = 280, 20


def value_lines(page: Data) -> list[Item]:
    return [
        Text(
            f"{words.capital(words.named(name))}: {text or '?'}",
            "small",
            "warn" if name in page["doubts"] else "text",
            2,
        )
        for name, text in page["values"].items()
    ]


class PageDialog(Dialog):
    """Shows the pages that a route gives."""

    def __init__(self, host: QWidget, workspace: Workspace, title: str, route: str, /, **arguments: object) -> None:
        width = min(host.width() - 60, 1100)
        super().__init__(host, title, round(width / look.scale))
        self._workspace, self._route, self._arguments, self._page = workspace, route, arguments, Data()
        self._picture, self._side, sheet = (
            self._new_picture(),
            Scroller(tr("Its values"), gap=6),
            Scroller(tr("The page")),
        )
        sheet.show_items([self._picture])
        sheet.setFixedSize(width - look.px(SIDE_WIDTH) - 60, host.height() - look.px(210))
        self._picture.setFixedWidth(sheet.width() - SCROLL_BAR)
        self._side.setFixedWidth(look.px(SIDE_WIDTH))
        self._where = hint("", 1)
        self._turners = [
            icon_button(tr("The page before"), "arrow-left", partial(self._turn, -1)),
            icon_button(tr("The next page"), "arrow-right", partial(self._turn, 1)),
        ]
        self.open(row(sheet, column(self._side, row(self._where, *self._turners)), gap=16), buttons=self._buttons())
        self._fetch()

    def _new_picture(self) -> PagePicture:
        return PagePicture(100)

    def _buttons(self) -> list[Button]:
        return [Button(tr("Done"), self.close)]

    def _show_values(self, page: Data) -> None:
        self._side.show_items(value_lines(page))

    def _turn(self, by: int) -> None:
        if self._page:
            self._fetch(page=(self._page["page"] + by) % self._page["pages"])

    def _fetch(self, **more: int) -> None:
        def fetch(client: Client) -> Data:
            return dict(client.request("GET", self._route, **self._arguments, **more))

        self._workspace.link.call(fetch, self._show, self, self._refused)

    def _refused(self, why: str) -> None:
        self.complain(words.plain(why))

    def _show(self, page: Data) -> None:
        if not self._page:
            self._show_values(page)
        self._page, image = page, self._picture.show_page(page).image
        self._picture.setFixedHeight(round(image.height() * min(self._picture.width() / image.width(), 1)))
        self._where.say(tr("Page {number} of {count}", number=page["page"] + 1, count=page["pages"]))
        for button in self._turners:
            button.setVisible(page["pages"] > 1)


class PointingDialog(PageDialog):
    """A click on the page gives the value whose field has the keyboard. Writing it there works as well."""

    def __init__(self, host: QWidget, workspace: Workspace, run: int) -> None:
        self._run, self._fields, self._current = run, dict[str, Field](), ""
        self._places: dict[str, tuple[str, Place]] = {}  # each with the text that is there
        super().__init__(host, workspace, tr("Show me its values"), "/run/paper", number=run)
        QApplication.instance().focusChanged.connect(self._follow_the_focus)  # type: ignore[union-attr]

    def _new_picture(self) -> PagePicture:
        return PagePicture(100, self._point)

    def _buttons(self) -> list[Button]:
        return [Button(tr("Cancel"), self.close), Button(tr("Use these values"), self._accept, kind="accent")]

    def _show_values(self, page: Data) -> None:
        self._advice = Text("", "strong", lines=2)
        items: list[Item] = [self._advice, hint(tr("Go on only if this file is one for this task."), 3), 4]
        for name, text in page["values"].items():
            field = self._fields[name] = Field(words.capital(words.named(name)), text, entered=self._accept)
            doubt = page["doubts"].get(name)
            items += [hint(field.accessibleName(), 1), field]
            items += [Text(tr("It {why}.", why=doubt), "small", "warn", 2)] if doubt else []
        self._side.show_items(items)
        self._side.finish()
        self._go_to_next([*page["doubts"], *self._fields])

    def _go_to_next(self, others: list[str]) -> None:
        empty = [name for name, field in self._fields.items() if not field.text()]
        if name := next((one for one in (*empty, *others) if one in self._fields), ""):
            self._fields[name].setFocus()
            self._follow_the_focus(None, self._fields[name])

    def _follow_the_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        for name in (name for name, field in self._fields.items() if field is focused):
            self._current = name
            self._advice.say(tr("Click on the {name}, or write it.", name=words.named(name)))

    def _point(self, place: Place) -> None:
        def ask(client: Client) -> str:
            return str(client.request("POST", "/run/paper/value", number=self._run, name=name, place=place)["value"])

        def take(text: str) -> None:
            self._places[name] = text, place
            self._fields[name].setText(text)
            self.complain("")
            self._go_to_next([name])

        if name := self._current:
            self._workspace.link.call(ask, take, self, self._refused)

    def _accept(self) -> None:
        texts = {name: field.text().strip() for name, field in self._fields.items()}
        if not texts or "" in texts.values():
            self._go_to_next([])
            return
        values = texts | {name: place for name, (text, place) in self._places.items() if text == texts[name]}
        self._workspace.begin(lambda client, **options: client.go_on(self._run, values=values, **options))
        self.close()
