"""The real `deskhand`, which also says where its widgets are whenever a line comes in. It is never driven from here."""

import itertools
import json
import sys
import time

from PySide6.QtCore import QEvent, QObject, QSocketNotifier, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QApplication, QLineEdit, QMenu

from deskhand.cli.main import main

app, beats = QApplication(["deskhand"]), []


def described(widget, name, box, **more):
    ratio, corner = widget.devicePixelRatioF(), widget.mapToGlobal(box.topLeft())
    place = [round(ratio * side) for side in (corner.x(), corner.y(), box.width(), box.height())]
    return {"name": name, "kind": type(widget).__name__, "box": place, "window": widget.window().windowTitle()} | more


def is_clipped(widget):
    """Narrower than it must be, or reaching out of its parent other than by being scrolled."""
    parent = widget.parentWidget()
    if (
        isinstance(widget, QAbstractButton)
        and not widget.layout()
        and widget.width() < widget.minimumSizeHint().width()
    ):
        return True
    if parent and isinstance(scroller := parent.parentWidget(), QAbstractScrollArea) and parent is scroller.viewport():
        return widget.width() > parent.width() and scroller.horizontalScrollBarPolicy() == Qt.ScrollBarAlwaysOff
    return bool(
        parent
        and not widget.isWindow()
        and not widget.size().isEmpty()
        and not parent.rect().contains(widget.geometry())
    )


def widgets():
    sheets = [widget for widget in app.allWidgets() if widget.isVisible() and hasattr(widget, "complain")]
    for widget in app.allWidgets():
        covered = any(
            sheet.parent().isAncestorOf(widget) and not sheet.isAncestorOf(widget) and sheet is not widget
            for sheet in sheets
        )
        if not widget.isVisible() or covered:
            continue
        if isinstance(widget, QMenu):
            yield from (
                described(widget, item.text(), widget.actionGeometry(item), control=True, enabled=True)
                for item in widget.actions()
                if item.text()
            )
            continue
        yield described(
            widget,
            widget.accessibleName(),
            widget.rect(),
            control=isinstance(widget, QAbstractButton | QLineEdit),
            enabled=widget.isEnabled(),
            focused=widget.hasFocus(),
            clipped=is_clipped(widget),
            text=widget.text() if isinstance(widget, QLineEdit) else "",
        )


def answer():
    if not (line := sys.stdin.readline().strip()):
        notifier.setEnabled(False)
    elif line == "beat":
        beats.clear()
        heart.start(2)
        print("null", flush=True)
    elif line == "watch paints":
        last_paint.watch(app.activeWindow())
        print("null", flush=True)
    elif line == "painted":
        print(json.dumps(last_paint.seconds), flush=True)
    elif line == "stalls":
        print(json.dumps([later - then for then, later in itertools.pairwise(beats)]), flush=True)
    else:
        print(json.dumps(list(widgets())), flush=True)


class LastPaint(QObject):
    """Measures from a click to the end of the latest paint that brought a new widget into view."""

    clicked_at, seconds, known = 0.0, 0.0, frozenset()

    def watch(self, window):
        window.installEventFilter(self)
        window.windowHandle().installEventFilter(self)

    def eventFilter(self, target, event):
        if event.type() == QEvent.MouseButtonRelease and target.isWindowType():
            self.clicked_at, self.known = time.monotonic(), set(app.allWidgets())
        elif event.type() == QEvent.UpdateRequest and target.isWidgetType():
            target.event(event)
            seconds, new = time.monotonic() - self.clicked_at, set(app.allWidgets()) - self.known
            if in_view := {widget for widget in new if not widget.visibleRegion().isEmpty()}:
                self.seconds, self.known = seconds, self.known | in_view
            return True
        return False


last_paint = LastPaint()
heart = QTimer(timerType=Qt.PreciseTimer)
heart.timeout.connect(lambda: beats.append(time.monotonic()))
notifier = QSocketNotifier(0, QSocketNotifier.Read)
notifier.activated.connect(answer)
sys.exit(main(sys.argv[1:]))
