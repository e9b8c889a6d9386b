"""Widgets for text and pictures. Text is never read as markup."""

import re
from collections.abc import Callable, Mapping
from typing import cast

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QBrush, QImage, QPaintEvent, QTextLayout, QTextLine, QTextOption, QTransform
from PySide6.QtWidgets import QLabel, QLineEdit, QSizePolicy

from deskhand.ui.kit.painting import line_height, painting, rounded, width_of, write
from deskhand.ui.look import look

LONGEST_SHOWN = 1500
NO_BREAK = "\N{NO-BREAK SPACE}"
CHIP_PADDING = 2 * NO_BREAK


class Text(QLabel):
    """Shows plain text, wrapped to at most `lines` lines. Each key of `chips` is drawn as a chip with its value.

    It paints itself, and is a QLabel only so that a screen reader takes it for text.
    """

    def __init__(
        self, text: str = "", role: str = "body", colour: str = "text", lines: int = 12, centred: bool = False
    ) -> None:
        super().__init__()
        self._role, self._colour, self._lines, self._centred = role, colour, lines, centred
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.words, self._chips = "", dict[str, str]()
        self._layout, self._chip_spans = QTextLayout(), list[tuple[int, int]]()
        self.say(text)

    def say(self, text: str, colour: str = "", chips: Mapping[str, str] | None = None) -> "Text":
        if (text, colour or self._colour, chips or {}) == (self.words, self._colour, self._chips) and text:
            return self
        self.words, self._colour, self._chips = text, colour or self._colour, dict(chips or {})
        self.setAccessibleName(text)
        keys = "|".join(map(re.escape, sorted(filter(None, self._chips), key=len, reverse=True))) or "(?!)"
        shown, self._chip_spans = "", []
        for piece in re.split(rf"((?<!\w)(?:{keys})(?!\w))", text[:LONGEST_SHOWN]):
            if piece in self._chips:
                chip = CHIP_PADDING + re.sub(r"\s", NO_BREAK, self._chips[piece]) + CHIP_PADDING
                self._chip_spans.append((_qt_length(shown), _qt_length(shown + chip)))
                shown += chip
            else:
                shown += re.sub(r"\s+", " ", piece)
        self._layout.setText(shown)
        self._wrap()
        self.update()
        return self

    def _pitch(self) -> int:
        return line_height(self._role) + (6 if self._chips else 2)

    def _wrap(self) -> None:
        layout, pitch = self._layout, self._pitch()
        option = QTextOption(Qt.AlignmentFlag.AlignHCenter if self._centred else Qt.AlignmentFlag.AlignLeft)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.setFont(look.font(self._role))
        layout.beginLayout()
        while layout.text() and layout.lineCount() < self._lines and (line := layout.createLine()).isValid():
            line.setLineWidth(self.width())
            line.setPosition(QPointF(0, line.lineNumber() * pitch + (pitch - line.height()) / 2))
        layout.endLayout()
        self.setFixedHeight(layout.lineCount() * pitch)

    def sizeHint(self) -> QSize:
        return QSize(min(width_of(self._layout.text(), self._role), 200), self.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.height())

    def resizeEvent(self, _: object) -> None:
        self._wrap()

    def paintEvent(self, _: QPaintEvent) -> None:
        text, pitch, ink = self._layout.text(), self._pitch(), look.colour(self._colour)
        tone = "amber" if look.teaching else "glow"
        with painting(self) as painter:
            for number in range(self._layout.lineCount()):
                line = self._layout.lineAt(number)
                start, end = line.textStart(), line.textStart() + line.textLength()
                for first, last in self._chip_spans:
                    if first < end and last > start:
                        left, right = (_x_at(line, position) for position in (max(first, start), min(last, end)))
                        box = QRectF(left + 1, number * pitch + 1, right - left - 2, pitch - 2).normalized()
                        rounded(painter, box, 8, look.colour(tone, 0.14), look.colour(tone, 0.85))
                painter.setPen(ink)
                if number == self._lines - 1 and end < _qt_length(text):  # `write` ends what is too long with "…"
                    rest = text.encode("utf-16-le", "surrogatepass")[2 * start :].decode("utf-16-le", "replace")
                    left = _x_at(line, start)
                    write(painter, QRectF(left, number * pitch, self.width() - left, pitch), rest, self._role, ink)
                else:
                    line.draw(painter, QPointF())


def _qt_length(text: str) -> int:
    """Returns the length in UTF-16 units, which is how Qt counts positions. An emoji takes two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _x_at(line: QTextLine, position: int) -> float:
    return cast(tuple[float, int], line.cursorToX(position))[0]


def caption(text: str) -> Text:
    (made := Text(text.upper(), "caption", "muted", lines=1)).setAccessibleName(text)
    return made


def hint(text: str, lines: int = 12) -> Text:
    return Text(text, "small", "muted", lines)


class Field(QLineEdit):
    def __init__(
        self,
        name: str,
        text: str = "",
        example: str = "",
        entered: Callable[[], object] | None = None,
        secret: bool = False,
    ) -> None:
        super().__init__(text)
        self.setAccessibleName(name)
        self.setPlaceholderText(example)
        self.setCursorPosition(0 if len(text) > 40 else len(text))
        if secret:
            self.setEchoMode(QLineEdit.EchoMode.Password)
        if entered:
            self.returnPressed.connect(entered)


class Photo(QLabel):
    """Shows an image with round corners, at most at its own size. With `crop` it fills the widget and is cut to fit."""

    def __init__(self, name: str, height: int = 0, crop: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.image, self._crop = QImage(), crop
        self._scaled = QImage()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        if height:
            self.setFixedHeight(height)

    def show_image(self, image: QImage) -> None:
        self.image, self._scaled = image, QImage()
        self.update()

    @property
    def shown_at(self) -> QRectF:
        """Where the whole image is drawn."""
        shares = self.width() / self.image.width(), self.height() / self.image.height()
        box = QRectF(QPointF(), QSizeF(self.image.size()) * (max(shares) if self._crop else min(*shares, 1.0)))
        box.moveCenter(QRectF(self.rect()).center())
        return box

    def paintEvent(self, _: QPaintEvent) -> None:
        if self.image.isNull():
            return
        ratio, room, box = self.devicePixelRatioF(), QRectF(self.rect()), self.shown_at
        if (size := (box.size() * ratio).toSize()) != self._scaled.size():
            self._scaled = self.image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        brush = QBrush(self._scaled)
        brush.setTransform(QTransform.fromTranslate(round(box.x()), round(box.y())).scale(1 / ratio, 1 / ratio))
        with painting(self) as painter:
            rounded(
                painter, QRectF(box.toRect()).intersected(room), min(9, box.height() / 6), brush, look.colour("line")
            )
