"""Lays out the text of a mail or a letter on pages, so that it is read like any other."""

import functools
import itertools
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from deskhand.papers.document import Phrase
from deskhand.papers.formats.raw_pages import RawPage
from deskhand_resources import path_of

SIZE, MARGIN, CELL_GAP, LINE_PITCH = 10, 40, 24, 1.3
WIDTH, HEIGHT = 595, 842
LONGEST_LINE = 100  # characters
_MEASURED_SIZE = 100


class FlowLine(NamedTuple):
    cells: Sequence[str]  # none for an empty line
    size: float = SIZE


@functools.lru_cache(8)
def _font(size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path_of("fonts/Inter-Regular.otf"), size)


@functools.cache
def _width_of(letter: str) -> float:
    return _font(_MEASURED_SIZE).getlength(letter) / _MEASURED_SIZE


def flowing_pages(lines: Sequence[FlowLine], is_mail: bool = False) -> list[RawPage]:
    pages, top = list[list[Phrase]]([[]]), float(MARGIN)
    for size, cells in _placed([line for whole in lines for line in _wrapped(whole)]):
        if top > HEIGHT - MARGIN:
            pages, top = [*pages, []], MARGIN
        for left, text in cells:
            edges = itertools.accumulate((_width_of(letter) * size for letter in text), initial=left)
            pages[-1].append(Phrase(text, tuple(edges), top, top + size))
        top += size * LINE_PITCH
    width = max([WIDTH, *(phrase.right + MARGIN for page in pages for phrase in page)])
    return [
        RawPage(width, HEIGHT, page.copy, functools.partial(_picture, page, width), is_mail) for page in pages if page
    ]


def _wrapped(line: FlowLine) -> Iterator[FlowLine]:
    columns = [
        [piece for text in cell.splitlines() for piece in textwrap.wrap(" ".join(text.split()), LONGEST_LINE)]
        for cell in line.cells
    ]
    rows = list(itertools.zip_longest(*columns, fillvalue=""))
    return (FlowLine(cells, line.size) for cells in rows or [()])


def _placed(lines: list[FlowLine]) -> Iterator[tuple[float, list[tuple[float, str]]]]:
    """Yield each line's size, and its texts with their left edges. Lines with as many cells share their columns."""
    for _, group in itertools.groupby(lines, key=lambda line: len(line.cells)):
        table = list(group)
        rows = [[sum(map(_width_of, cell)) * line.size + CELL_GAP for cell in line.cells] for line in table]
        lefts = list(itertools.accumulate(map(max, zip(*rows, strict=True)), initial=float(MARGIN)))
        yield from ((line.size, [pair for pair in zip(lefts, line.cells, strict=False) if pair[1]]) for line in table)


def _picture(phrases: list[Phrase], width: float, scale: float) -> Image.Image:
    picture = Image.new("RGB", (round(width * scale), round(HEIGHT * scale)), "white")
    for one in phrases:
        ImageDraw.Draw(picture).text(
            (one.left * scale, one.middle * scale), one.text, "black", _font(one.height * scale), "lm"
        )
    return picture
