"""Adds an application to the assistant's desktop, or takes one away."""

from functools import partial

from PySide6.QtWidgets import QWidget

from deskhand.client import Client
from deskhand.ui.kit.buttons import Button, icon_button
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.rows_and_columns import Scroller, row
from deskhand.ui.kit.surfaces import Card
from deskhand.ui.kit.texts import Field, Text, hint
from deskhand.ui.language import tr
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

MOST_SHOWN = 30


class ApplicationsDialog(Dialog):
    def __init__(self, host: QWidget, workspace: Workspace) -> None:
        super().__init__(host, tr("Add an application"), 520)
        self._workspace, self._catalogue, self._found = workspace, list[Data](), list[Data]()
        self._added = list((workspace.desktop or {}).get("applications", ()))
        self._search = Field(tr("Name or web address"), "", tr("Search, or type a web address"), self._add_typed)
        self._search.textChanged.connect(lambda _: self._show())
        self._list = Scroller(tr("Applications"), gap=6)
        self._list.setFixedHeight(300)
        self.open(self._search, self._list, buttons=[Button(tr("Add"), self._add_typed, "plus", "accent")])
        workspace.link.call(lambda client: client.request("GET", "/applications"), self._take, self, self.complain)

    def _take(self, catalogue: list[Data]) -> None:
        self._catalogue = catalogue
        self._show()

    def _show(self) -> None:
        typed = self._search.text().strip().casefold()
        every = [*self._added, *(one for one in self._catalogue if one not in self._added)]
        self._found = [one for one in every if typed in one["application"].casefold()][:MOST_SHOWN]
        self._list.show_items([*map(self._card, self._found)] or [hint(tr("Press Add to open this as a web address."))])

    def _card(self, application: Data) -> Card:
        name = application["application"]
        card = Card(name, partial(self._add, name))
        kind = (
            tr("In the dock")
            if application in self._added
            else tr("On the web")
            if application["address"].startswith("http")
            else tr("On this computer")
        )
        (label := hint(kind, 1)).setFixedWidth(130)
        line = row(Text(name, lines=1), label, on=card)
        line.setContentsMargins(14, 9, 8, 9)
        if application in self._added:
            line.addWidget(icon_button(tr("Take it out of the dock"), "x", partial(self._remove, application), size=22))
        return card

    def _remove(self, application: Data) -> None:
        self._workspace.request("DELETE", "/applications", name=application["application"])
        self._added.remove(application)
        self._show()

    def _add_typed(self) -> None:
        if typed := self._search.text().strip():
            self._add(self._found[0]["application"] if len(self._found) == 1 and "." not in typed else typed)

    def _add(self, what: str) -> None:
        def add(client: Client) -> str:
            return str(client.request("POST", "/applications", what=what)["application"])

        def added(name: str) -> None:
            self._workspace.request("POST", "/desktop/open", what=name)
            self._workspace.say(tr("Opening {name}. Sign in if it asks: I will stay signed in.", name=name))
            self.close()

        self._workspace.link.call(add, added, self, self.complain)
