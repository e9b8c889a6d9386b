"""Shows the screen on which a step was taught, with its target outlined, and lets the user point at another."""

import base64
import functools
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainterPath, QPaintEvent

from deskhand.client import Client
from deskhand.ui.editor.task_editor import TaskEditor
from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.painting import painting, rounded
from deskhand.ui.kit.texts import Photo, hint
from deskhand.ui.language import tr
from deskhand.ui.look import CURSOR_BLUE, look
from deskhand.ui.words import Data

KEY_STEP, LONG_KEY_STEP = 8, 64  # pixels of the picture
SHADE = QColor(10, 14, 40, 60)
_WAYS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class TaughtPicture(Photo):
    def __init__(
        self,
        editor: TaskEditor,
        step: Data,
        name: str,
        height: int,
        missing: Callable[[], object],
        is_cropped: bool = False,
    ) -> None:
        super().__init__(name, height)
        self._target, self._around = QRectF(), list[QRectF]()

        def fetch(client: Client) -> tuple[QImage, Data]:
            screen = client.request("GET", "/task/screen", name=editor.name, step=step["id"])
            return QImage.fromData(base64.b64decode(screen["picture"])), screen

        def show(found: tuple[QImage, Data]) -> None:
            self._target, self._around = QRectF(*found[1]["target"] or ()), [QRectF(*box) for box in found[1]["around"]]
            missing() if found[0].isNull() else self.show_image(self._cropped(found[0]) if is_cropped else found[0])

        editor.workspace.link.call(fetch, show, self, lambda _: missing())

    def _cropped(self, image: QImage) -> QImage:
        """Returns the part with the target and what it is known by, and moves those boxes into it."""
        if self._target.isNull():
            return image
        marked = functools.reduce(QRectF.united, self._around, self._target).adjusted(-40, -30, 40, 30)
        part = QRectF(
            QPointF(), marked.size().expandedTo(QSizeF(3 * self.height(), self.height())).boundedTo(image.size())
        )
        part.moveCenter(marked.center())
        part.moveTo(
            min(max(part.x(), 0), image.width() - part.width()), min(max(part.y(), 0), image.height() - part.height())
        )
        for box in (self._target, *self._around):
            box.translate(-part.topLeft())
        return image.copy(part.toRect())

    def _on_widget(self, box: QRectF) -> QRectF:
        zoom = self.shown_at.width() / self.image.width()
        return QRectF(self.shown_at.topLeft() + box.topLeft() * zoom, box.size() * zoom).adjusted(-3, -3, 3, 3)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.image.isNull():
            return
        with painting(self) as painter:
            if not self._target.isNull():
                shade = QPainterPath()  # dims all but the target, which may be blue itself
                shade.addRoundedRect(self.shown_at, 9, 9)
                shade.addRect(target := self._on_widget(self._target))
                painter.fillPath(shade, SHADE)
                rounded(painter, target.adjusted(-3, -3, 3, 3), 6, None, CURSOR_BLUE, 3)
            for box in self._around:
                rounded(painter, self._on_widget(box), 4, None, look.colour("amber"), 2)


class _PointingPicture(TaughtPicture):
    def __init__(self, editor: TaskEditor, step: Data, height: int, dialog: Dialog) -> None:
        lack = partial(dialog.complain, tr("I have no picture of this step. Show it to me again instead."))
        super().__init__(editor, step, tr("The screen that you taught me on"), height, lack)
        self._retarget = partial(editor.revise, dialog, change="target", id=step["id"])
        self._at: QPointF | None = None  # where the arrow keys have moved to
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def _choose(self, at: QPointF) -> None:
        self._retarget(point=at.toPoint().toTuple())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.image.isNull() and (box := self.shown_at).contains(event.position()):
            self._choose((event.position() - box.topLeft()) * (self.image.width() / box.width()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        at, far = self._at or self._target.center(), event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if way := _WAYS.get(Qt.Key(event.key())):
            self._at = at + QPointF(*way) * (LONG_KEY_STEP if far else KEY_STEP)
            self.update()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._at:
            self._choose(at)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._at and not self.image.isNull():
            with painting(self) as painter:
                ring = self._on_widget(QRectF(self._at, self._at)).adjusted(-5, -5, 5, 5)
                rounded(painter, ring, 8, None, look.colour("danger"), 3)


def point_anew(editor: TaskEditor, step: Data) -> None:
    room = editor.host.size()
    dialog = Dialog(editor.host, tr("Click on what you meant"), round(min(room.width() - 80, 1100) / look.scale))
    picture = _PointingPicture(editor, step, room.height() - look.px(220), dialog)
    advice = hint(tr("Nothing is pressed here, as this is only a picture. The arrow keys and Enter work too."), 2)
    dialog.open(advice, picture, buttons=[Button(tr("Cancel"), dialog.close)], focus=picture)
