"""A small window that a file can be dragged out of, once: `python drag_source.py FILE`."""

import sys

from PySide6.QtCore import QMimeData, QTimer, QUrl
from PySide6.QtGui import QDrag
from PySide6.QtWidgets import QApplication, QLabel


class Source(QLabel):
    def mouseMoveEvent(self, event):
        drag, data = QDrag(self), QMimeData()
        data.setUrls([QUrl.fromLocalFile(sys.argv[1])])
        drag.setMimeData(data)
        drag.exec()
        QTimer.singleShot(300, self.close)


app, source = QApplication([]), Source("A file", windowTitle="Drag source")
source.setGeometry(900, 400, 160, 80)
source.show()
app.exec()
