"""Starts and questions the Qt application in qt_app.py."""

import json
import sys
from pathlib import Path

from deskhand.task.display.geometry import Box
from support.display import end, wait_for


class Depot:
    def __init__(self, screen):
        self.screen, self.process = screen, None

    def open(self, view, zoom=1, at=(40, 50), size=(620, 400), **options):
        self.quit()
        script, settings = Path(__file__).with_name("qt_app.py"), json.dumps({"view": view} | options)
        self.process = self.screen.start(sys.executable, script, settings, pipes=True, QT_SCALE_FACTOR=str(zoom))
        self.screen.place(options.get("title", "Depot"), at, size)
        return self

    def __call__(self, expression):
        print(expression, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def box(self, expression):
        return Box(*wait_for(lambda: self(expression), expression, 15))

    @property
    def text(self):
        return self("text.toPlainText()")

    def quit(self):
        if self.process:
            end(self.process)
            wait_for(lambda: all(w.pid != self.process.pid for w in self.screen.desktop.grab().windows), "it to close")
        self.process = None
