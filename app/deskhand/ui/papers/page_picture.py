"""A page of a file with its values marked, on which the user can point at another."""

import base64
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPaintEvent

from deskhand.ui.kit.painting import painting, rounded
from deskhand.ui.kit.texts import Photo
from deskhand.ui.language import tr
from deskhand.ui.look import look

Place = tuple[int, float, float, float, float]  # a page, and the left, top, right and bottom of a box on it


class PagePicture(Photo):
    def __init__(self, height: int, pointed: Callable[[Place], object] | None = None) -> None:
        super().__init__(tr("The page, with its values marked"), height)
        self._pointed, self._number, self._width = pointed, 0, 1.0
        self._drag: tuple[QPointF, QPointF] | None = None
        if pointed:
            self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, False)
            self.setCursor(Qt.CursorShape.CrossCursor)

    def show_page(self, page: Mapping[str, Any]) -> "PagePicture":
        self._number, self._width, self._drag = page["page"], page["size"][0], None
        self.show_image(QImage.fromData(base64.b64decode(page["picture"])))
        return self

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = event.position(), event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._drag = self._drag and (self._drag[0], event.position())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pointed and self._drag and not self.image.isNull():
            shown = self.shown_at
            box, zoom = QRectF(*self._drag).normalized().translated(-shown.topLeft()), self._width / shown.width()
            self._pointed((self._number, box.left() * zoom, box.top() * zoom, box.right() * zoom, box.bottom() * zoom))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._drag:
            with painting(self) as painter:
                box = QRectF(*self._drag).normalized().adjusted(-6, -6, 6, 6)
                rounded(painter, box, 6, None, look.colour("amber"), 2)
