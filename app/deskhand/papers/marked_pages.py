"""Draws a page of a file with the task's values marked on it."""

import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw

from deskhand.papers.document import Area
from deskhand.papers.opening import document_of, picture_of

PICTURE_SIZE = 1300  # pixels along its longer side
BLUE = (30, 130, 255)


def marked_page(file: Path, page: int, areas: Sequence[Area]) -> bytes:
    """Return a JPEG."""
    picture = Image.open(io.BytesIO(picture_of(file, page, PICTURE_SIZE)))
    scale, drawing = picture.width / document_of(file).pages[page].width, ImageDraw.Draw(picture, "RGBA")
    for _, left, top, right, bottom in (area for area in areas if area.page == page):
        box = (left - 2) * scale, (top - 1) * scale, (max(left, right) + 2) * scale, (bottom + 1) * scale
        drawing.rounded_rectangle(box, 4, (*BLUE, 40), BLUE, 2)
    picture.save(content := io.BytesIO(), "JPEG", quality=85)
    return content.getvalue()
