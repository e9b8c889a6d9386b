"""The whole answer to the window's last request, beside the prompt."""

import re
import textwrap
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QSizePolicy

from deskhand.ui import words
from deskhand.ui.kit.buttons import Button, icon_button
from deskhand.ui.kit.chart import Chart
from deskhand.ui.kit.rows_and_columns import Item, Scroller, column, row
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.kit.texts import LONGEST_SHOWN, Text, caption
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

MOST_ROWS, MOST_COLUMNS, TALLEST = 5, 3, 0.34  # the last is a share of the window's height


class ReplyCard(Glass):
    def __init__(self, workspace: Workspace, show_results: Callable[[Data], object]) -> None:
        super().__init__("solid", 16)
        self._workspace, self._show_results = workspace, show_results
        self._shown: object = None
        self._body = Scroller(tr("My answer"), gap=6)
        heading = row(caption(tr("My answer")), icon_button(tr("Put the answer away"), "x", self._put_away, size=24))
        column(heading, self._body, gap=2, on=self).setContentsMargins(14, 8, 10, 12)
        self._body.widget().installEventFilter(self)  # type: ignore[union-attr]
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()
        workspace.stirred.connect(self._follow)

    def _put_away(self) -> None:
        self._workspace.reply = None
        self._follow()

    def _follow(self) -> None:
        workspace = self._workspace
        reply = None if workspace.activities.all or workspace.untaught or workspace.opened else workspace.reply
        readings = workspace.task(reply["task"]).get("readings", []) if reply and reply.get("outputs") else []
        if self._shown == (reply, readings):
            return
        self._shown = reply, readings
        self.setVisible(bool(reply))
        if reply:
            self.line = "warn" if words.tone(reply) == "warn" else "line"
            paragraphs = re.split(r"(?<=\.) (?=On \d{4}-)", reply["text"])  # each run that it names gets one
            parts = (part for paragraph in paragraphs for part in textwrap.wrap(paragraph, LONGEST_SHOWN))
            texts = (Text(part, lines=LONGEST_SHOWN) for part in parts)
            self._body.show_items([*texts, *_chart_of(readings), *self._table_of(reply)])

    def _table_of(self, reply: Data) -> list[Item]:
        table = reply.get("table") or []
        names = list(dict.fromkeys(name for line in table[:MOST_ROWS] for name in line))[:MOST_COLUMNS]
        heading = [Text(words.capital(words.named(name)), "small", "muted", 1) for name in names]
        lines = [
            heading,
            *([Text(line.get(name, ""), "small", lines=1) for name in names] for line in table[:MOST_ROWS]),
        ]
        rows = [row(*line) for line in lines if line]
        for line in rows:
            for index in range(line.count()):
                line.setStretch(index, 1)
        if not (table or reply.get("files")):
            return []
        see = Button(tr("See all the results"), partial(self._show_results, reply), "file-spreadsheet", size=30)
        return [row(see, None), *rows]

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._body.setFixedHeight(
                min(self._body.items.sizeHint().height(), round(TALLEST * self.window().height()))
            )
        return False


def _chart_of(readings: list[Data]) -> list[Item]:
    if len(points := words.series(readings)) < 2:
        return []
    (chart := Chart(labelled=False)).plot(points)
    chart.setFixedHeight(look.px(60))
    return [chart]
