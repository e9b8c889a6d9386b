"""Rows, columns and scrolling."""

import itertools
from collections.abc import Iterable, Iterator
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QBoxLayout, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

# None is a space that stretches, and a number is a fixed space in pixels.
Item = QWidget | QLayout | int | None
FIRST_AT_ONCE, FURTHER_AT_ONCE = 18, 4  # items of a list; the first ones fill a window
PAUSE_BETWEEN = 30  # ms


def fill(layout: QBoxLayout, items: Iterable[Item]) -> None:
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)


def _made(layout: QBoxLayout, items: Iterable[Item], gap: int, margin: int, on: QWidget | None) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    if on:
        on.setLayout(layout)
    fill(layout, items)
    return layout


def row(*items: Item, gap: int = 8, margin: int = 0, on: QWidget | None = None) -> QBoxLayout:
    return _made(QHBoxLayout(), items, gap, margin, on)


def column(*items: Item, gap: int = 10, margin: int = 0, on: QWidget | None = None) -> QBoxLayout:
    return _made(QVBoxLayout(), items, gap, margin, on)


def refill(layout: QBoxLayout, items: Iterable[Item]) -> None:
    _clear(layout)
    fill(layout, items)


def _clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            _clear(inner)
            inner.deleteLater()


class Scroller(QScrollArea):
    """A column, or a row, that scrolls. It follows the keyboard's focus."""

    def __init__(self, name: str, gap: int = 10, sideways: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setWidgetResizable(True)
        self.setWidget(content := QWidget())
        self._coming: Iterator[Item] = iter(())
        self._timer = QTimer(self, interval=PAUSE_BETWEEN)
        self._timer.timeout.connect(partial(self._add, FURTHER_AT_ONCE))
        self.items = (row if sideways else column)(gap=gap, on=content)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if not sideways:
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.verticalScrollBar().rangeChanged.connect(self._fit_bar, Qt.ConnectionType.QueuedConnection)

    def _fit_bar(self) -> None:
        """Left to itself, Qt tries both widths within one resize, and with wrapping text that may never end."""
        is_needed = self.verticalScrollBar().maximum() > 0
        policies = Qt.ScrollBarPolicy.ScrollBarAlwaysOff, Qt.ScrollBarPolicy.ScrollBarAlwaysOn
        self.setVerticalScrollBarPolicy(policies[is_needed])

    def show_items(self, items: Iterable[Item]) -> None:
        """A long list is built a few items at a time, unless it must keep its scroll position or the focus."""
        focused = QApplication.focusWidget()
        is_in_use = self.verticalScrollBar().value() or (focused and self.isAncestorOf(focused))
        self._coming = itertools.chain(items, [None])
        _clear(self.items)
        self._add(None if is_in_use else FIRST_AT_ONCE)

    def finish(self) -> None:
        self._add(None)

    def _add(self, most: int | None) -> None:
        fill(self.items, added := list(itertools.islice(self._coming, most)))
        self._timer.start() if len(added) == most else self._timer.stop()

    def follow_the_end(self) -> None:
        self.verticalScrollBar().rangeChanged.connect(lambda _, end: self.verticalScrollBar().setValue(end))
