"""Dialogs: a pane of glass inside the window, with the rest blurred behind it."""

import functools
from collections.abc import Callable, Iterator

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QLinearGradient, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget
from shiboken6 import isValid

from deskhand.ui.kit.buttons import Button, icon_button
from deskhand.ui.kit.painting import Eased, painting
from deskhand.ui.kit.rows_and_columns import Item, column, fill, row
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.kit.texts import Text
from deskhand.ui.language import tr
from deskhand.ui.look import look

BLUR = 20


class Dialog(QWidget):
    """A dialog that covers `host`. Escape closes it, and Tab stays inside it."""

    def __init__(self, host: QWidget, title: str, width: int = 480) -> None:
        smooth = Qt.TransformationMode.SmoothTransformation
        behind = host.window().grab(host.geometry())
        super().__init__(host)
        for share in (BLUR, BLUR * 0.7, 4):  # shrink twice, or the first size's pixel grid would show
            behind = behind.scaled(host.size() / share, mode=smooth)
        self._behind = behind
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self._host, self._opener = host, host.window().focusWidget()
        self._shown, self._problem = Eased(self, 0.0, 160), Text("", "small", "warn", lines=4)
        pane = Glass("solid")
        pane.setFixedWidth(look.px(width))
        self.body, self._foot = column(), row(None)
        heading = row(Text(title, "heading", lines=2), icon_button(tr("Close"), "x", self.close))
        column(heading, self.body, self._problem, self._foot, gap=12, margin=22, on=pane)
        column(None, row(None, pane, None), None, gap=0, on=self)
        host.installEventFilter(self)

    def open(self, *items: Item, buttons: list[Button], focus: QWidget | None = None) -> None:
        fill(self.body, items)
        fill(self._foot, buttons)
        self.setGeometry(self._host.rect())
        self.show()
        self._shown.to(1.0)
        fields = [field for field in self.findChildren(QLineEdit) if field.isVisibleTo(self)]
        (focus or next(iter(fields), None) or (buttons[-1] if buttons else self)).setFocus()

    def complain(self, message: str) -> None:
        self._problem.say(message)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._host.rect())
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward)

    def closeEvent(self, _: object) -> None:
        if self._opener and isValid(self._opener):
            self._opener.setFocus(Qt.FocusReason.ActiveWindowFocusReason)

    def paintEvent(self, _: QPaintEvent) -> None:
        with painting(self) as painter:
            painter.setOpacity(self._shown.value)
            painter.drawPixmap(self.rect(), self._behind)
            painter.setOpacity(0.3 * self._shown.value)
            shade = QLinearGradient(0, 0, 0, 120)
            shade.setColorAt(0, look.colour("base", 0))
            shade.setColorAt(1, look.colour("base"))
            painter.fillRect(self.rect(), shade)


def move_focus(within: QWidget, forward: bool) -> bool:
    """Moves the focus in reading order. Qt's tab order is the order of creation, which refilling a list upsets."""
    stops = [widget for widget in _in_order(within) if widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value]
    if not stops:
        return False
    now = within.window().focusWidget()
    index = stops.index(now) + (1 if forward else -1) if now in stops else forward - 1
    stop = stops[index % len(stops)]
    stop.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
    parent = stop.parentWidget()
    while parent:
        if isinstance(parent, QScrollArea):
            parent.ensureWidgetVisible(stop)
        parent = parent.parentWidget()
    return True


def _in_order(widget: QWidget) -> Iterator[QWidget]:
    yield widget
    children = [c for c in widget.children() if isinstance(c, QWidget) and c.isVisible() and c.isEnabled()]
    for child in sorted(children, key=functools.cmp_to_key(_reading_order)):
        yield from () if child.isWindow() else _in_order(child)


def _reading_order(first: QWidget, second: QWidget) -> int:
    side_by_side = first.y() < second.geometry().bottom() and second.y() < first.geometry().bottom()
    return first.x() - second.x() if side_by_side else first.y() - second.y()


def confirm(host: QWidget, title: str, words: str, button: str, action: Callable[[], object]) -> None:
    """Asks before an action that cannot be undone. The focus starts on Cancel."""
    dialog = Dialog(host, title, 420)

    def go_ahead() -> None:
        dialog.close()
        action()

    keep = Button(tr("Cancel"), dialog.close)
    dialog.open(Text(words), buttons=[keep, Button(button, go_ahead, kind="danger")], focus=keep)
