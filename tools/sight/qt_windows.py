"""Takes pictures of generated Qt windows. `make_data.py` runs it once for each scale, which Qt fixes at its start."""

import sys
from collections.abc import Iterator
from pathlib import Path

from filler import Filler
from PySide6 import QtWidgets as W
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from random_style import Style

from deskhand_resources import path_of
from labels import COVER, MAYBE_TEXT, Label, missing, save_labels, seed_of, states

SIZE = 1152, 768
_KINDS = {
    W.QComboBox: "dropdown",
    W.QAbstractSpinBox: "field",
    W.QLineEdit: "field",
    W.QPlainTextEdit: "field",
    W.QSlider: "slider",
    W.QPushButton: "button",
    W.QToolButton: "button",
}


class RandomWindow:
    def __init__(self, dice: Filler) -> None:
        self.dice = dice

    def window(self) -> W.QMainWindow:
        dice, window = self.dice, W.QMainWindow()
        if dice.chance(0.7):
            for _ in dice.times(3, 9):
                window.menuBar().addMenu("&" * dice.chance(0.5) + dice.title())
        for _ in dice.times(0, 2):
            window.addToolBarBreak()
            window.addToolBar(self.tool_bar())
        window.statusBar().showMessage(dice.phrase(1, 6))
        window.setCentralWidget(self.box(W.QHBoxLayout(), [self.column() for _ in dice.times(2, 3)]))
        return window

    def box(self, layout: W.QBoxLayout, parts: list[W.QWidget], holder: W.QWidget | None = None) -> W.QWidget:
        if holder is None:
            holder = W.QWidget()
            layout.setContentsMargins(2, 2, 2, 2)
        holder.setLayout(layout)
        layout.setSpacing(self.dice.randint(2, 10))
        for part in parts:
            layout.addWidget(part)
        return holder

    def column(self) -> W.QWidget:
        makers = (*[self.form, self.ticks, self.buttons, self.records] * 2, self.editor, self.tool_bar, self.label)
        blocks = [self.framed(make()) for make in self.dice.choices(makers, k=self.dice.randint(3, 6))]
        return self.box(W.QVBoxLayout(), blocks)

    def framed(self, inner: W.QWidget) -> W.QWidget:
        if self.dice.chance(0.2):
            return self.box(W.QVBoxLayout(), [inner], W.QGroupBox(self.dice.phrase()))
        if self.dice.chance(0.7):
            return inner
        tabs, count = W.QTabWidget(), self.dice.randint(1, 5)
        chosen, share = self.dice.randrange(count), self.dice.chance(0.2)
        for number in range(count):
            tabs.addTab(inner if number == chosen else W.QWidget(), self.icon(share), self.dice.phrase(1, 2))
        tabs.setCurrentIndex(chosen)
        tabs.setTabsClosable(self.dice.chance(0.15))
        return tabs

    def icon(self, share: float = 1) -> QIcon:
        return QIcon(self.dice.icon_file()) if self.dice.chance(share) else QIcon()

    def usable(self, widget: W.QWidget) -> W.QWidget:
        widget.setEnabled(not self.dice.chance(0.18))
        return widget

    def tool_bar(self) -> W.QToolBar:
        dice, bar = self.dice, W.QToolBar()
        bar.setIconSize(QSize(*[dice.choice((16, 22, 24, 32))] * 2))
        bar.setToolButtonStyle(Qt.ToolButtonStyle(dice.choice((0, 0, 0, 2, 3))))
        for _ in dice.times(3, 14):
            action = bar.addAction(self.icon(), dice.action())
            action.setEnabled(not dice.chance(0.25))
            if dice.chance(0.15):
                bar.addSeparator()
        return bar

    def label(self) -> W.QLabel:
        return W.QLabel(self.dice.prose(), wordWrap=True)

    def button(self) -> W.QWidget:
        if self.dice.chance(0.15):
            return self.usable(W.QToolButton(icon=self.icon(0.7), text="..."))
        return self.usable(W.QPushButton(self.icon(0.3), self.dice.action(), default=self.dice.chance(0.1)))

    def buttons(self) -> W.QWidget:
        layout = W.QHBoxLayout()
        layout.addStretch(self.dice.randint(0, 1))
        return self.box(layout, [self.button() for _ in self.dice.times(1, 4)])

    def ticks(self) -> W.QWidget:
        shape = self.dice.choice((W.QCheckBox, W.QCheckBox, W.QRadioButton))
        ticks = [shape(self.dice.phrase(1, 5), autoExclusive=False) for _ in self.dice.times(1, 5)]
        for tick in ticks:
            tick.setChecked(self.dice.chance(0.45))
        return self.box(W.QVBoxLayout(), [self.usable(tick) for tick in ticks])

    def control(self) -> W.QWidget:
        dice, which = self.dice, self.dice.random()
        if which < 0.4:
            return W.QLineEdit(dice.value() * dice.chance(0.6), placeholderText=dice.phrase() * dice.chance(0.3))
        if which < 0.7:
            choices = W.QComboBox(editable=dice.chance(0.2))
            choices.addItem(self.icon(0.15), dice.value())
            return choices
        if which < 0.88:
            return W.QSpinBox(maximum=9999, value=dice.randint(0, 10 ** dice.randint(1, 3)))
        return W.QSlider(Qt.Orientation.Horizontal, value=dice.randint(0, 99)) if which < 0.94 else self.button()

    def form(self) -> W.QWidget:
        holder, colon = W.QWidget(), self.dice.choice(("", ":"))
        layout = W.QFormLayout(holder)
        layout.setFieldGrowthPolicy(W.QFormLayout.FieldGrowthPolicy(self.dice.randrange(3)))
        for _ in self.dice.times(1, 5):
            layout.addRow(self.dice.phrase() + colon, self.usable(self.control()))
        return holder

    def editor(self) -> W.QWidget:
        make = self.dice.choice((self.dice.code, self.dice.prose))
        return self.usable(W.QPlainTextEdit("\n".join(make() for _ in self.dice.times(0, 8))))

    def records(self) -> W.QWidget:
        dice, kinds = self.dice, [self.dice.randrange(10) for _ in self.dice.times(1, 5)]
        lines, heads = (
            [[dice.value(kind) for kind in kinds] for _ in dice.times(2, 12)],
            [dice.phrase(1, 1) for _ in kinds],
        )
        if dice.chance(0.4):
            view = W.QTableWidget(len(lines), len(kinds))
            view.setHorizontalHeaderLabels(heads)
            for row, line in enumerate(lines):
                for column, text in enumerate(line):
                    view.setItem(row, column, W.QTableWidgetItem(text))
            view.selectRow(dice.randrange(2 * len(lines)))
        else:
            view, share = W.QTreeWidget(headerHidden=len(kinds) == 1), dice.chance(0.5)
            view.setHeaderLabels(heads)
            for line in lines:
                item = W.QTreeWidgetItem(view, line)
                item.setIcon(0, self.icon(share))
                item.setSelected(dice.chance(0.1))
        view.setAlternatingRowColors(dice.chance(0.3))
        return view

    def menu(self, window: W.QWidget) -> None:
        dice, menu = self.dice, W.QMenu(window)
        menu.setWindowFlags(Qt.WindowType.Widget)
        menu.setAutoFillBackground(True)
        for _ in dice.times(3, 12):
            action = menu.addAction(self.icon(0.3), dice.phrase() + f"\tCtrl+{dice.name()[0]}" * dice.chance(0.4))
            action.setEnabled(not dice.chance(0.2))
            if dice.chance(0.2):
                menu.addSeparator()
        menu.setGeometry(QRect(QPoint(dice.randint(0, 400), dice.randint(20, 200)), menu.sizeHint()))
        menu.show()


def parts_of(widget: W.QWidget) -> Iterator[tuple[str, QRect, str]]:
    """Yield the kind, the box inside the widget and the states of each thing that it shows."""
    usual = {"disabled": not widget.isEnabled(), "focused": widget.hasFocus()}
    if isinstance(widget, W.QCheckBox | W.QRadioButton):
        option, parts = W.QStyleOptionButton(), W.QStyle.SubElement
        option.initFrom(widget)
        mark = parts.SE_CheckBoxIndicator if isinstance(widget, W.QCheckBox) else parts.SE_RadioButtonIndicator
        box = widget.style().subElementRect(mark, option, widget)
        yield "checkbox", box, states(checked=widget.isChecked(), **usual)
        yield "icon", box, ""
    elif isinstance(widget, W.QTabBar):
        for number in range(widget.count()):
            yield "tab", widget.tabRect(number), states(selected=number == widget.currentIndex())
    elif isinstance(widget, W.QMenuBar | W.QMenu):
        yield COVER, widget.rect(), ""
        yield MAYBE_TEXT, widget.rect(), ""
        for action in (one for one in widget.actions() if not one.isSeparator()):
            yield "option", widget.actionGeometry(action), states(disabled=not action.isEnabled())
    elif isinstance(widget, W.QHeaderView) and widget.orientation() == Qt.Orientation.Horizontal:
        for at in range(widget.count()):
            yield "header", QRect(widget.sectionViewportPosition(at), 0, widget.sectionSize(at), widget.height()), ""
    elif isinstance(view := widget.parent(), W.QTableWidget | W.QTreeWidget) and widget is view.viewport():
        model = view.model()
        for row in range(model.rowCount()):
            first, last = model.index(row, 0), model.index(row, model.columnCount() - 1)
            chosen = states(selected=view.selectionModel().isSelected(first))
            yield "row", view.visualRect(first) | view.visualRect(last), chosen
    elif kind := next((kind for shape, kind in _KINDS.items() if isinstance(widget, shape)), None):
        if not isinstance(widget.parent(), W.QComboBox | W.QAbstractSpinBox):
            yield kind, widget.rect(), states(**usual)
        if isinstance(widget, W.QToolButton) and not (widget.icon().isNull() or widget.toolButtonStyle().value):
            yield "icon", widget.rect(), ""


def labels_of(window: W.QWidget) -> Iterator[Label]:
    scale = window.devicePixelRatio()
    yield Label(MAYBE_TEXT, 0, 0, window.width() * scale, window.height() * scale)
    for widget in sorted(window.findChildren(W.QWidget), key=lambda one: isinstance(one, W.QMenu)):
        for kind, box, holds in parts_of(widget) if widget.isVisible() and not widget.isWindow() else ():
            shown = (box & widget.rect()).translated(widget.mapTo(window, QPoint()))
            yield Label(kind, *(round(side * scale) for side in shown.getRect()), holds)


def dress(application: W.QApplication, dice: Filler, fonts: list[str]) -> None:
    style = Style(dice, True)
    application.setStyleSheet(path_of("bench/dark.qss").read_text() * dice.chance(0.08))
    application.setStyle(dice.choice(("Fusion", "Fusion", "Fusion", "Windows")))
    palette = QPalette(QColor(style.shade(0.04)), QColor(style.shade(0.06)))
    palette.setColor(QPalette.ColorRole.Highlight, QColor(style.accent))
    palette.setColor(QPalette.ColorRole.Base, QColor(style.shade(-0.06)))
    application.setPalette(palette if dice.chance(0.5) else application.style().standardPalette())
    application.setFont(QFont(dice.choice((*fonts, *["DejaVu Sans"] * 6)), dice.choice((8, 9, 9, 10, 10, 11, 12))))


def main(folder: str, count: str, *font_files: str) -> None:
    application = W.QApplication(["windows", "-platform", "offscreen"])
    fonts = [QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(one))[0] for one in font_files]
    for picture in missing(Path(folder), int(count)):
        dice = Filler(seed_of(picture))
        dress(application, dice, fonts)
        maker = RandomWindow(dice)
        window = maker.window()
        window.resize(*(round(side / application.devicePixelRatio()) for side in SIZE))
        window.show()
        window.activateWindow()
        if dice.chance(0.3):
            maker.menu(window)
        application.processEvents()
        if takers := [one for one in window.findChildren(W.QWidget) if type(one) in (W.QLineEdit, W.QPushButton)]:
            dice.choice(takers).setFocus(Qt.FocusReason.TabFocusReason)
        window.grab().save(str(picture), quality=80)
        save_labels(picture, labels_of(window))
        window.hide()


if __name__ == "__main__":
    main(*sys.argv[1:])
