"""The current theme. Widgets read it each time they paint, so a change needs only a repaint."""

import functools

from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QImage, QPainter, QPalette, QPixmap, QRadialGradient
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from deskhand.ui.prefs import Prefs
from deskhand_resources import path_of, themes

CURSOR_BLUE = QColor("#2468f2")
WHITE = QColor("#ffffff")
_ON_DARK = {"text": "#f6f7ff", "muted": "#dbdff4", "good": "#8df2c0", "warn": "#ffdb94", "line": "#30ffffff"}
_ON_DARK |= {"card": "#10ffffff", "hover": "#2c04051a", "well": "#38060818"}
_ON_LIGHT = {"text": "#161a33", "muted": "#454c6b", "good": "#08633b", "warn": "#854200", "line": "#2e1b2250"}
_ON_LIGHT |= {"card": "#8cffffff", "hover": "#101b2250", "well": "#b4ffffff"}
_ALWAYS = {"danger": "#d42a3a", "amber": "#ffb340", "on_amber": "#2a1800", "on_accent": "#ffffff"}
_SIZES = {"title": (24, 600), "heading": (17, 600), "strong": (15, 600), "body": (15, 400), "button": (14, 500)}
_SIZES |= {"small": (13, 400), "caption": (12, 600)}


class Look:
    def __init__(self, theme: str = Prefs().theme) -> None:
        self.theme = themes()[theme]
        self.scale, self.calm, self.teaching = 1.0, False, False

    def wear(self, prefs: Prefs) -> None:
        self.theme = themes().get(prefs.theme) or themes()[Prefs().theme]
        self.scale, self.calm = prefs.text_size / 100, prefs.reduced_motion
        app, palette = QApplication.instance(), QPalette(self.colour("solid"))
        assert isinstance(app, QApplication)
        _load_fonts()
        palette.setColor(QPalette.ColorRole.PlaceholderText, self.colour("muted"))
        roles = QPalette.ColorRole  # the stock widgets of the file dialog go by these
        for role, name in {
            roles.Base: "solid",
            roles.Text: "text",
            roles.WindowText: "text",
            roles.ButtonText: "text",
            roles.Highlight: "accent",
            roles.HighlightedText: "on_accent",
        }.items():
            palette.setColor(role, self.colour(name))
        app.setPalette(palette)
        app.setFont(self.font("body"))
        app.setStyleSheet(self._style_sheet())

    def colour(self, name: str, alpha: float = 1) -> QColor:
        ink = _ON_LIGHT if self.theme.get("light") else _ON_DARK
        colour = QColor(self.theme.get(name) or ink.get(name) or _ALWAYS[name])
        colour.setAlphaF(colour.alphaF() * alpha)
        return colour

    def font(self, role: str) -> QFont:
        return _font(role, self.px(_SIZES[role][0]))

    @property
    def side_width(self) -> int:
        """The side pane's width. It grows less than the text, or the smallest window would have no room beside it."""
        return round(364 + 80 * (self.scale - 1))

    def px(self, size: float) -> int:
        return round(size * self.scale)

    def backdrop(self, teaching: bool) -> QImage:
        """Draws the backdrop as a small image, because scaling it up is what blurs it."""
        image = QImage(320, 200, QImage.Format.Format_RGB32)
        image.fill(self.colour("teaching_base" if teaching else "base"))
        with QPainter(image) as painter:
            for x, y, radius, name in self.theme["teaching" if teaching else "glows"]:
                glow = QRadialGradient(QPointF(x * 320, y * 200), radius * 320)
                for share in (0, 0.2, 0.4, 0.6, 0.8, 1):
                    (colour := QColor(name)).setAlphaF(QColor(name).alphaF() * (1 - share) ** 2 * (1 + share))
                    glow.setColorAt(share, colour)
                painter.fillRect(image.rect(), glow)
        return image

    def _style_sheet(self) -> str:
        names = ("text", "muted", "line", "well", "solid", "glow", "accent", "hover")
        colours = {name: self.colour(name).name(QColor.NameFormat.HexArgb) for name in names}
        return path_of("widgets.qss").read_text("utf-8").replace("$size", f"{self.px(15)}px").format_map(colours)


look = Look()


@functools.cache
def _font(role: str, size: int) -> QFont:
    font = QFont("Inter")
    font.setPixelSize(size)
    font.setWeight(QFont.Weight(_SIZES[role][1]))
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    if role == "caption":
        font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, 0.6)
    return font


@functools.cache
def _load_fonts() -> None:
    for file in path_of("fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(file))


def draw_icon(painter: QPainter, name: str, box: QRectF, colour: QColor) -> None:
    painter.drawPixmap(
        box.topLeft().toPoint(), icon(name, round(box.width()), colour.name(), painter.device().devicePixelRatioF())
    )


@functools.lru_cache(256)
def icon(name: str, size: int, colour: str, ratio: float = 1) -> QPixmap:
    source = path_of(f"icons/{name}.svg").read_text("utf-8").replace("currentColor", colour)
    if name in ("square", "play"):
        source = source.replace('fill="none"', f'fill="{colour}"')
    pixmap = QPixmap(round(size * ratio), round(size * ratio))
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(source.encode())).render(painter)
    pixmap.setDevicePixelRatio(ratio)
    return pixmap
