"""What the pages have in common."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from deskhand.ui import words
from deskhand.ui.kit.buttons import icon_button
from deskhand.ui.kit.rows_and_columns import Scroller, column, row
from deskhand.ui.kit.surfaces import Card, Glass
from deskhand.ui.kit.texts import Text, hint
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace


class Page(QWidget):
    """A page with a narrow pane and a wide one. `go` shows another page, or the workspace if it is given None."""

    def __init__(self, workspace: Workspace, host: QWidget, go: Callable[["Page | None"], None], title: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.workspace, self.host, self.go = workspace, host, go
        self.side, self.main = Scroller(tr("{title}, at the side", title=title)), Scroller(title)
        self.title, self.foot = Text(title, "title", lines=1), column(gap=8)
        narrow, self.wide = Glass(), Glass()
        narrow.setFixedWidth(look.side_width)
        back = icon_button(tr("Back"), "arrow-left", lambda: go(None), "plain", 36)
        column(row(back, self.title, gap=12), self.side, self.foot, gap=14, margin=22, on=narrow)
        self.body = column(self.main, margin=22, on=self.wide)
        row(narrow, self.wide, gap=16, on=self)


def run_card(workspace: Workspace, run: Data, show: Callable[[], object]) -> Card:
    title = words.title(run, workspace.task(run["task"]))
    card = Card(tr("Run {run}: {title}", run=run["run"], title=title), show)
    state = Text(words.status(run), "small", words.tone(run), lines=1)
    (when := hint(words.moment(run["started"]), 2)).setFixedWidth(look.px(140))
    state.setFixedWidth(look.px(140))
    detail = words.readings(run) or run["remark"] or (words.reason(run) if run["status"] != "done" else "")
    lines = column(Text(title, lines=1), *[hint(detail, 1)] * bool(detail), gap=2)
    row(lines, column(state, when, gap=2), gap=12, on=card).setContentsMargins(14, 10, 10, 10)
    return card
