"""Buttons, toggles and menus."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton, QMenu, QSizePolicy, QWidget

from deskhand.ui.kit.painting import Eased, painting, rounded, width_of, write
from deskhand.ui.kit.rows_and_columns import row
from deskhand.ui.look import WHITE, draw_icon, look

Action = Callable[[], object]
# Maps each kind of button to the names of its fill colour and text colour.
KINDS = {
    "plain": ("card", "text"),
    "bare": ("", "muted"),
    "accent": ("accent", "on_accent"),
    "danger": ("danger", "on_accent"),
    "teach": ("amber", "on_amber"),
}


class Pressable(QAbstractButton):
    """The base of all buttons. It lights up on hover, takes Enter and Space, and shows a ring on keyboard focus."""

    def __init__(self, name: str, action: Action | None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.lit, self._ringed = Eased(self, 0.0, 120), False
        if action:
            self.clicked.connect(lambda: action())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self.lit.to(float(event.type() == QEvent.Type.Enter))
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._ringed = event.reason() != Qt.FocusReason.ActiveWindowFocusReason or self._ringed
        super().focusInEvent(event)

    def mouseDoubleClickEvent(self, _: object) -> None:
        """Ignores the second click. Many people double-click everything, which must not run or delete twice."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()

    def surface(self, painter: QPainter, box: QRectF, radius: float, fill: str, line: str = "line") -> None:
        rounded(painter, box, radius, look.colour(fill) if fill else None, look.colour(line) if line else None)
        rounded(painter, box, radius, look.colour("hover", 1 if self.isDown() else self.lit.value))
        if self.hasFocus() and self._ringed:
            rounded(painter, box, radius, None, look.colour("text"), 2)


class Button(Pressable):
    """A button with a name and an optional icon. With `shows_name` off, it is round and shows only the icon."""

    def __init__(
        self,
        name: str,
        action: Action | None = None,
        icon: str = "",
        kind: str = "plain",
        shows_name: bool = True,
        size: int = 38,
    ) -> None:
        super().__init__(name, action)
        self._icon, self.kind, self._shows_name, self._size, self.marked = icon, kind, shows_name, size, False
        self.picture = QPixmap()  # drawn in the place of the icon
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def wide(self) -> "Button":
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        return self

    def become(self, name: str, icon: str, kind: str = "") -> None:
        self.setAccessibleName(name)
        self._icon, self.kind = icon, kind or self.kind
        self.updateGeometry()
        self.update()

    def _content_width(self) -> int:
        text = min(width_of(self.accessibleName(), "button"), look.px(260)) if self._shows_name else 0
        return text + (look.px(16) + 7 * bool(text) if self._icon else 0)

    def sizeHint(self) -> QSize:
        height = round(self._size * (1 + look.scale) / 2)
        return QSize(self._content_width() + self._size * 3 // 4 if self._shows_name else height, height)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, _: QPaintEvent) -> None:
        box, (fill, ink) = QRectF(self.rect()), KINDS[self.kind if self.isEnabled() or self.kind == "bare" else "plain"]
        colour, marking = look.colour(ink if self.isEnabled() else "muted"), "amber" if look.teaching else "glow"
        with painting(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.45)
            self.surface(painter, box, box.height(), fill, marking if self.marked else "line" * (fill == "card"))
            x, side = (box.width() - self._content_width()) / 2, look.px(16)
            if self._icon:
                place = QRectF(x, (box.height() - side) / 2, side, side)
                if self.picture.isNull():
                    draw_icon(painter, self._icon, place, colour)
                else:
                    painter.drawPixmap(place.adjusted(-3, -3, 3, 3).toRect(), self.picture)
                x += side + 7
            if self._shows_name:
                write(painter, box.adjusted(x, 0, -4, 0), self.accessibleName(), "button", colour)


def icon_button(name: str, icon: str, action: Action, kind: str = "bare", size: int = 30) -> Button:
    """Makes a round icon button.

    `name` is also the tooltip, which Qt may read as markup, so keep user text out of it.
    """
    button = Button(name, action, icon, kind, shows_name=False, size=size)
    button.setToolTip(name)
    return button


class Toggle(Pressable):
    def __init__(self, name: str, on: bool, changed: Callable[[bool], object] = lambda on: None) -> None:
        super().__init__(name, lambda: changed(self.isChecked()))
        self.setCheckable(True)
        self.setChecked(on)
        self._knob = Eased(self, float(on), 140)
        self.toggled.connect(lambda now: self._knob.to(float(now)))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(160, look.px(30))

    def paintEvent(self, _: QPaintEvent) -> None:
        track = QRectF(self.width() - 44, self.height() / 2 - 12, 44, 24)
        with painting(self) as painter:
            write(
                painter, QRectF(self.rect()).adjusted(0, 0, -52, 0), self.accessibleName(), "body", look.colour("text")
            )
            self.surface(painter, track, 12, "accent" if self.isChecked() else "well", "muted" * (not self.isChecked()))
            knob = QRectF(track.x() + 4 + 20 * self._knob.value, track.y() + 4, 16, 16)
            rounded(painter, knob, 8, WHITE if self.isChecked() else look.colour("muted"))


class SegmentedControl(QWidget):
    """A row of buttons, of which one is selected."""

    def __init__(
        self, options: Sequence[str], chosen: str, changed: Callable[[str], object] = lambda option: None
    ) -> None:
        super().__init__()
        self._changed, self._buttons = (
            changed,
            [Button(option, partial(self._pick, option), size=34) for option in options],
        )
        for button in self._buttons:
            button.setCheckable(True)

        row(*self._buttons, None, gap=6, on=self)
        self.show_choice(chosen)

    def show_choice(self, chosen: str) -> None:
        self.chosen = chosen
        for button in self._buttons:
            button.setChecked(picked := button.accessibleName() == chosen)
            button.become(button.accessibleName(), "", "accent" if picked else "plain")

    def _pick(self, option: str) -> None:
        self.show_choice(option)
        self._changed(option)


Entry = tuple[str, Action | None] | None


class DropDown(Button):
    """A drop-down list. `options` has the label of each option by its key."""

    def __init__(self, what: str, options: Mapping[str, str], chosen: str, changed: Callable[[str], object]) -> None:
        super().__init__("", self._open, "chevron-down", size=34)
        self._options, self._changed = options, changed
        self.setAccessibleDescription(what)
        self.show_choice(chosen)

    def show_choice(self, chosen: str) -> None:
        self.chosen = chosen
        self.become(self._options[chosen], "chevron-down")

    def _open(self) -> None:
        pop_up(self, [(label, partial(self._pick, key)) for key, label in self._options.items()])

    def _pick(self, key: str) -> None:
        self.show_choice(key)
        self._changed(key)


def fill_menu(menu: QMenu, entries: Iterable[Entry]) -> None:
    menu.clear()
    for entry in entries:
        if entry is None:
            menu.addSeparator()
            continue
        words = " ".join(entry[0].split())
        item = menu.addAction((words if len(words) <= 60 else f"{words[:59]}…").replace("&", "&&"))
        item.setEnabled(entry[1] is not None)
        item.triggered.connect(lambda _=False, action=entry[1]: action())


def pop_up(button: QWidget, entries: Iterable[Entry]) -> None:
    menu = QMenu(button.window())
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill_menu(menu, entries)
    size, low = menu.sizeHint(), button.mapTo(button.window(), QPoint()).y() > button.window().height() / 2
    menu.popup(
        button.mapToGlobal(QPoint(button.width() - size.width(), -size.height() - 6 if low else button.height() + 6))
    )
