"""A native Qt application to teach on. It answers each line of its input, a Python expression, with one of JSON."""

import json
import queue
import sys
import threading

from PySide6 import QtCore, QtGui, QtWidgets

OPTIONS = json.loads(sys.argv[1])
QtWidgets.QApplication.setDesktopSettingsAware(sys.platform != "win32")  # Wine cannot tell Qt its colours
app = QtWidgets.QApplication([])
app.setStyle("Fusion")
app.setFont(QtGui.QFont("DejaVu Sans", 10))
if OPTIONS.get("dark"):
    app.setPalette(QtGui.QPalette(QtGui.QColor("#353535"), QtGui.QColor("#2a2a2a")))
log = []
window = QtWidgets.QMainWindow(windowTitle=OPTIONS.get("title", "Depot"))


def say(*words):
    log.append(words)
    window.statusBar().showMessage(f"Finished: {' '.join(words)}")


def place(widget, rect=None):
    rect, scale = rect or widget.rect(), widget.devicePixelRatio()
    corner = widget.mapToGlobal(rect.topLeft())
    return [round(value * scale) for value in (corner.x(), corner.y(), rect.width(), rect.height())]


def cell(row, column):
    return place(grid.viewport(), grid.visualItemRect(grid.item(goods.index(row), columns.index(column))))


def icon(name):
    item = shelf.findItems(name, QtCore.Qt.MatchExactly)[0]
    return place(shelf.viewport(), shelf.visualItemRect(item).adjusted(0, 0, 0, -22))


def entry(text):
    for menu in app.topLevelWidgets():
        for action in menu.actions() if isinstance(menu, QtWidgets.QMenu) and menu.isVisible() else []:
            if action.text() == text:
                return place(menu, menu.actionGeometry(action))
    return None


def shelf_menu(point):
    name, menu = shelf.itemAt(point).text(), QtWidgets.QMenu(window)
    menu.addAction("Inspect", lambda: say("inspect", name))
    share = menu.addMenu("Share with")
    for team in ("Sales", "Support", "Legal"):
        share.addAction(team, lambda team=team: say("share", name, team))
    menu.popup(shelf.viewport().mapToGlobal(point))


goods = OPTIONS.get("goods", ["Anvil", "Bolts", "Boots", "Cable", "Chalk", "Glue"])
columns = OPTIONS.get("columns", ["Item", "North", "South", "West"])
grid = QtWidgets.QTableWidget(len(goods), len(columns))
grid.setHorizontalHeaderLabels(columns)
for row, good in enumerate(goods):
    for column, heading in enumerate(columns):
        grid.setItem(
            row, column, QtWidgets.QTableWidgetItem(good if heading == "Item" else str(37 * row + 11 * column))
        )
grid.itemChanged.connect(lambda item: say("set", goods[item.row()], columns[item.column()], item.text()))

shelf = QtWidgets.QListWidget(viewMode=QtWidgets.QListView.IconMode, wordWrap=True)
shelf.setIconSize(QtCore.QSize(40, 40))
shelf.setGridSize(QtCore.QSize(110, 90))
shelf.setResizeMode(QtWidgets.QListView.Adjust)
for name in OPTIONS.get("files", ["notes.txt", "budget.txt", "letter.txt"]):
    shelf.addItem(QtWidgets.QListWidgetItem(app.style().standardIcon(QtWidgets.QStyle.SP_DirIcon), name))
shelf.setContextMenuPolicy(QtCore.Qt.CustomContextMenu)
shelf.customContextMenuRequested.connect(shelf_menu)

text = QtWidgets.QPlainTextEdit()
window.setCentralWidget({"grid": grid, "shelf": shelf, "text": text}[OPTIONS["view"]])
window.statusBar()
window.show()


def answer():
    while not questions.empty():
        print(json.dumps(eval(questions.get())), flush=True)


questions = queue.SimpleQueue()
threading.Thread(target=lambda: [questions.put(line) for line in sys.stdin], daemon=True).start()
(listener := QtCore.QTimer(interval=10)).timeout.connect(answer)
listener.start()
app.exec()
