import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from deskhand.screen.element import Element
from deskhand.screen.lists.type_face import face_of
from deskhand.screen.pixels.canvas import Canvas
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box

WINDOW = Window(1, "Paper", "Mail", "main", Box(0, 0, 700, 120), active=True)


@pytest.mark.parametrize("family", ["LiberationSans", "LiberationSerif"])
@pytest.mark.parametrize("size", [12, 14, 21])
@pytest.mark.parametrize(("ink", "paper"), [("black", "white"), ("#ddd", "#222")])
def test_a_row_is_bold_or_plain_whatever_the_rest_of_the_window_shows(family, size, ink, paper):
    for style, face in (("Regular", "plain"), ("Bold", "bold")):
        page, font = Image.new("RGB", (700, 120), paper), ImageFont.truetype(f"{family}-{style}.ttf", size)
        for x, words in ((20, "Marta Sato"), (300, "About our delivery")):
            ImageDraw.Draw(page).text((x, 45), words, ink, font)
        canvas = Canvas(Frame(np.array(page), (WINDOW,), (0, 0), 0), WINDOW)
        assert face_of(canvas, Element("row", Box(10, 35, 680, 45))) == face
