"""The list of what needs the user, above the tasks."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from deskhand.ui import words
from deskhand.ui.kit.rows_and_columns import Scroller, column
from deskhand.ui.kit.surfaces import Card
from deskhand.ui.kit.texts import Text, caption
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

CARD_HEIGHT, GAP, MOST_IN_VIEW = 56, 6, 2.5  # half a card shows that more follow


def name_of(need: Data) -> str:
    return f"{words.NEEDS[need['kind']]}: {need['title']}"


class NeedList(QWidget):
    def __init__(self, workspace: Workspace, show: Callable[[Data], object]) -> None:
        super().__init__()
        self._workspace, self._show, self._shown = workspace, show, list[Data]()
        self._list = Scroller(tr("What needs you"), gap=GAP)
        column(caption(tr("Needs you")), self._list, 6, gap=6, on=self)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()
        workspace.stirred.connect(self._follow)

    def _follow(self) -> None:
        if self._shown != (needs := self._workspace.needs):
            self._shown = needs
            self._list.show_items(map(self._card, needs))
            self._list.setFixedHeight(round((look.px(CARD_HEIGHT) + GAP) * min(len(needs), MOST_IN_VIEW)))
            self.setVisible(bool(needs))

    def _card(self, need: Data) -> Card:
        card = Card(name_of(need), partial(self._show, need))
        card.line = "warn"
        card.setFixedHeight(look.px(CARD_HEIGHT))
        state = Text(f"{words.NEEDS[need['kind']]} · {words.moment(need['created'])}", "small", "warn", lines=1)
        column(Text(need["title"], "strong", lines=1), state, gap=0, on=card).setContentsMargins(14, 6, 10, 6)
        return card
