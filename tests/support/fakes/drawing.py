"""Small screens drawn with real fonts, for what the pixel sense must do with exact pixels."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from deskhand.screen.screens import screen_of
from deskhand.task.display.frame import Frame


def frame(texts, size=14, dark=False, font="LiberationSans-Regular.ttf", boxes=()):
    """Places are given for a font size of 14, and zoom with it."""
    zoom = size / 14
    paper, ink = ((30,) * 3, (230,) * 3) if dark else ((255,) * 3, (20,) * 3)
    page = Image.new("RGB", (round(640 * zoom), round(400 * zoom)), paper)
    draw = ImageDraw.Draw(page)
    for box in boxes:
        draw.rectangle([round(side * zoom) for side in box], outline=(128,) * 3)
    for (x, y), text in texts.items():
        draw.text((round(x * zoom), round(y * zoom)), text, ink, ImageFont.truetype(font, size))
    return Frame(np.array(page), (), (0, 0), 0)


def screen(texts, **look):
    drawn = frame(texts, **look)
    return screen_of(drawn, drawn.whole)


def rows(*texts, x=40):
    return {(x, 30 + 26 * index): text for index, text in enumerate(texts)}
