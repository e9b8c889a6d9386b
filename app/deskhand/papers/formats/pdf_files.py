"""Reads the pages of a PDF."""

import ctypes
import math
import unicodedata
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from deskhand.papers.document import MOST_PAGES, Phrase
from deskhand.papers.formats.raw_pages import RawPage, Refused

if TYPE_CHECKING:
    from PIL.Image import Image

# These gaps, in heights of a line, end a phrase. Without a space in it, a gap is more likely between two cells.
WIDEST_SPACE, WIDEST_BARE_GAP = 0.95, 0.42
ASCENT, DESCENT = 0.85, 0.25  # shares of the type size
FEWEST_LETTERS = 60  # a page with a large picture and fewer letters is a scan with a stamp on it


class _Letter(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    space: str  # what comes before it: "", "typed", or "guessed" by the library


def pdf_pages(data: bytes) -> list[RawPage]:
    try:
        book = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Refused("has a password. Open it, and print it to a new PDF") from error
        raise
    if len(book) > MOST_PAGES:
        raise Refused(f"has more than {MOST_PAGES} pages. Split it into smaller files")
    sizes = enumerate(map(book.get_page_size, range(len(book))))
    return [RawPage(w, h, partial(_phrases, book, n), partial(_picture, book, n)) for n, (w, h) in sizes]


def _picture(book: pdfium.PdfDocument, number: int, scale: float) -> "Image":
    picture: Image = book[number].render(scale).to_pil()
    return picture


def _phrases(book: pdfium.PdfDocument, number: int) -> list[Phrase] | None:
    page = book[number]
    letters = list(_letters(page))
    if _is_a_scan(page, len(letters)):
        return None
    runs: list[list[_Letter]] = []
    for letter in letters:
        if runs and _goes_on(runs[-1][-1], letter):
            runs[-1].append(letter)
        else:
            runs.append([letter])
    return [_phrase_of(run) for run in runs]


def _is_a_scan(page: pdfium.PdfPage, letters: int) -> bool:
    """A scanner may have hidden its own reading behind the picture. That says nothing of its doubts."""
    bounds = (one.get_bounds() for one in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    if covered < page.get_width() * page.get_height() / 2:
        return not letters and any(True for _ in page.get_objects())
    modes = [raw.FPDFTextObj_GetTextRenderMode(one) for one in page.get_objects([raw.FPDF_PAGEOBJ_TEXT])]
    return letters < FEWEST_LETTERS or 2 * modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes)


def _letters(page: pdfium.PdfPage) -> Iterator[_Letter]:
    """A letter's height comes from its type size, as many fonts misstate theirs. Text on its side is left out."""
    text, box, matrix, space = page.get_textpage(), raw.FS_RECTF(), raw.FS_MATRIX(), ""
    (x, y, right, top), turn = page.get_bbox(), page.get_rotation()
    origin = ctypes.c_double(), ctypes.c_double()

    def shown(across: float, up: float) -> tuple[float, float]:
        ways = {0: (across - x, top - up), 90: (up - y, across - x), 180: (right - across, up - y)}
        return ways.get(turn, (top - up, right - across))

    for index in range(text.count_chars()):
        letter = chr(raw.FPDFText_GetUnicode(text, index)).replace("\x02", "-")  # it marks a hyphen that ends a line
        if letter.isspace():
            space = "guessed" if raw.FPDFText_IsGenerated(text, index) and space != "typed" else "typed"
        elif letter.isprintable() and raw.FPDFText_GetLooseCharBox(text, index, box):
            raw.FPDFText_GetMatrix(text, index, matrix)
            raw.FPDFText_GetCharOrigin(text, index, *origin)
            if (abs(matrix.a) > abs(matrix.b)) == (turn in (0, 180)):
                size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
                left, end = sorted((shown(box.left, box.top)[0], shown(box.right, box.bottom)[0]))
                base = shown(origin[0].value, origin[1].value)[1]
                for own in unicodedata.normalize("NFKC", letter) if "ﬀ" <= letter <= "ﬆ" else letter:
                    yield _Letter(own, left, base - ASCENT * size, end, base + DESCENT * size, space)
                    space = ""


def _goes_on(last: _Letter, letter: _Letter) -> bool:
    height = max(last.bottom - last.top, letter.bottom - letter.top)
    widest = WIDEST_SPACE if letter.space == "typed" else WIDEST_BARE_GAP
    is_level = abs(last.top + last.bottom - letter.top - letter.bottom) < height
    return is_level and -1.5 * height < letter.left - last.right < widest * height


def _phrase_of(run: list[_Letter]) -> Phrase:
    text, edges = "", list[float]()
    for before, letter in zip([None, *run], run, strict=False):
        if before and letter.space:
            text, edges = f"{text} ", [*edges, before.right]
        text += letter.text
        edges.append(letter.left)
    usual = sorted(run, key=lambda letter: letter.bottom - letter.top)[len(run) // 2]
    return Phrase(text, (*edges, run[-1].right), usual.top, usual.bottom)
