"""Text, which is never taken for markup, and pictures."""

import re
from collections.abc import Callable, Iterator, Mapping

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QImage, QPaintEvent, QTransform
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from deskhand.ui.kit.painting import CENTRE, line_height, painting, rounded, width_of, write
from deskhand.ui.look import look

LONGEST_SHOWN = 1500
CHIP_PADDING = 7


class Text(QWidget):
    """It wraps, up to so many lines. Each key of `chips` that stands in it is shown as a chip with that value."""

    def __init__(
        self, text: str = "", role: str = "body", colour: str = "text", lines: int = 12, centred: bool = False
    ) -> None:
        super().__init__()
        self._role, self._colour, self._lines, self._centred = role, colour, lines, centred
        self._words: list[tuple[str, bool, int]] = []
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setSizePolicy(policy)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.text, self._chips = "", dict[str, str]()
        self.say(text)

    def say(self, text: str, colour: str = "", chips: Mapping[str, str] | None = None) -> "Text":
        if (text, colour or self._colour, chips or {}) == (self.text, self._colour, self._chips) and text:
            return self
        self.text, self._colour, self._chips = text, colour or self._colour, dict(chips or {})
        self.setAccessibleName(text)
        keys = "|".join(map(re.escape, sorted(filter(None, self._chips), key=len, reverse=True))) or "(?!)"
        self._words = []
        for piece in re.split(rf"((?<!\w)(?:{keys})(?!\w))", text[:LONGEST_SHOWN]):
            if piece in self._chips:
                self._words.append(
                    (self._chips[piece], True, width_of(self._chips[piece], self._role) + 2 * CHIP_PADDING)
                )
            else:  # scripts without spaces, and long addresses, must wrap too
                words = re.findall(r"\s+|[^\s\u2e80-\u9fff]{1,24}|\S", piece)
                self._words += [(w, False, width_of(" " if w.isspace() else w, self._role) - 2) for w in words]
        self._fit()
        self.update()
        return self

    def _placed(self, width: int) -> Iterator[tuple[str, bool, int, int, int]]:
        x = line = 0
        for word, is_chip, room in self._words:
            if x and x + room > width and not word.isspace():
                x, line = 0, line + 1
            yield word, is_chip, x, line, min(room, width)
            x += room

    def _pitch(self) -> int:
        return line_height(self._role) + (6 if self._chips else 2)

    def _fit(self) -> None:
        lines = max((line + 1 for *_, line, _ in self._placed(self.width())), default=0)
        self.setFixedHeight(min(lines, self._lines) * self._pitch())

    def sizeHint(self) -> QSize:
        return QSize(min(sum(room for *_, room in self._words) + 2, 200), self.height())

    def resizeEvent(self, _: object) -> None:
        self._fit()

    def paintEvent(self, _: QPaintEvent) -> None:
        placed, pitch, ink = list(self._placed(self.width())), self._pitch(), look.colour(self._colour)
        ends = {line: x + room for word, _, x, line, room in placed if not word.isspace()}
        with painting(self) as painter:
            for index, (word, is_chip, x, line, room) in enumerate(placed):
                box = QRectF(x + (self.width() - ends.get(line, 0)) / 2 * self._centred, line * pitch, room + 2, pitch)
                if line == self._lines - 1 and placed[-1][3] > line and not is_chip:
                    if not any(chip and at == line for _, chip, _, at, _ in placed[index:]):
                        rest = "".join(later[0] for later in placed[index:])
                        left = box.x() + (room if word.isspace() else 0)
                        write(painter, QRectF(left, box.y(), self.width() - left, pitch), rest, self._role, ink)
                        return
                if is_chip:
                    tone = "amber" if look.teaching else "glow"
                    rounded(painter, box.adjusted(0, 1, -2, -1), 8, look.colour(tone, 0.14), look.colour(tone, 0.85))
                    write(painter, box.adjusted(3, 0, -5, 0), word, self._role, ink, CENTRE)
                elif not word.isspace():
                    write(painter, box, word, self._role, ink)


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


class Photo(QWidget):
    """An image at no more than its own size, with round corners. With `crop` it is cut to fit, and not shrunk."""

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

    def paintEvent(self, _: QPaintEvent) -> None:
        if self.image.isNull():
            return
        ratio, room = self.devicePixelRatioF(), QRectF(self.rect())
        shares = room.width() / self.image.width(), room.height() / self.image.height()
        zoom = max(shares) if self._crop else min(*shares, 1.0)
        if (size := self.image.size() * zoom * ratio) != self._scaled.size():
            self._scaled = self.image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        box = QRectF(0, 0, size.width() / ratio, size.height() / ratio)
        box.moveCenter(room.center())
        brush = QBrush(self._scaled)
        brush.setTransform(QTransform.fromTranslate(round(box.x()), round(box.y())).scale(1 / ratio, 1 / ratio))
        with painting(self) as painter:
            rounded(
                painter, QRectF(box.toRect()).intersected(room), min(9, box.height() / 6), brush, look.colour("line")
            )
