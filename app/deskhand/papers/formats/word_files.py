"""Reads the paragraphs and tables of a .docx file."""

import io
import re
from collections.abc import Iterable, Iterator

import docx
from docx.table import Table
from docx.text.paragraph import Paragraph

from deskhand.papers.formats.flowing_text import SIZE, FlowLine


def lines_of(data: bytes) -> list[FlowLine]:
    letter = docx.Document(io.BytesIO(data))
    section = letter.sections[0]
    own_first_page = section.different_first_page_header_footer
    header = section.first_page_header if own_first_page else section.header
    footer = section.first_page_footer if own_first_page else section.footer
    return [line for part in (header, letter, footer) for line in _lines(part.iter_inner_content())]


def _lines(blocks: Iterable[Paragraph | Table]) -> Iterator[FlowLine]:
    for block in blocks:
        if isinstance(block, Paragraph):
            yield from (FlowLine(re.split(r"\t+", line.strip()), _size_of(block)) for line in block.text.split("\n"))
            continue
        for row in block.rows:
            cells = list(dict.fromkeys(row.cells))  # a merged cell is listed for each column that it covers
            if any(cell.tables for cell in cells):
                yield from (line for cell in cells for line in _lines(cell.iter_inner_content()))
            else:
                sizes = [_size_of(one) for cell in cells for one in cell.paragraphs if one.text]
                yield FlowLine([cell.text for cell in cells], min(sizes, default=SIZE))
        yield FlowLine(())


def _size_of(paragraph: Paragraph) -> float:
    fonts = [*(run.font for run in paragraph.runs), *([paragraph.style.font] if paragraph.style else [])]
    return next((font.size.pt for font in fonts if font.size), SIZE)
