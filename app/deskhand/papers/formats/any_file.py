"""Opens a file by what it is, and gives its document or the picture of one of its pages."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PIL import Image, ImageOps

from deskhand.papers.document import MOST_PAGES, MOST_SCANNED_PAGES, Document, DocumentPage, Phrase
from deskhand.papers.formats.raw_pages import RawPage, Refused
from deskhand.task.text.file_endings import PAPER_ENDINGS

LONG_SIDE = 842  # points; a photo is taken for a sheet of A4
LONGEST_PICTURE = 1200  # points; a larger page is read at a lower resolution
MOST_PHRASES = 100_000


def document_of(file: Path, on_a_scan: Callable[[], None]) -> Document:
    """`on_a_scan` is called before each page that takes long."""
    raw_pages = _pages_of(file.name, data := file.read_bytes())
    texts = [page.phrases() for page in raw_pages]
    if texts.count(None) > MOST_SCANNED_PAGES:
        raise Refused(f"has more than {MOST_SCANNED_PAGES} scanned pages. Split it into smaller files")
    pages, phrases = [], list[Phrase]()
    for number, (raw, own) in enumerate(zip(raw_pages, texts, strict=True)):
        page = DocumentPage(raw.width, raw.height, is_mail=raw.is_mail)
        if own is None:
            on_a_scan()
            own, page = _scanned(raw)
        pages.append(page)
        phrases += (replace(one, page=number) for one in sorted(own, key=lambda one: (round(one.middle), one.left)))
    if len(phrases) > MOST_PHRASES:
        raise Refused("has too much text. Split it into smaller files")
    if not phrases:
        raise Refused("has no text that I can read. If it is a scan, scan it again more sharply")
    if not pages[0].is_mail:
        return Document(pages, phrases)
    from deskhand.papers.formats import mail_files

    mail = mail_files.mail_of(data)
    return Document(pages, phrases, mail_files.sender_of(mail)[1], str(mail["Subject"] or "").strip())


def _scanned(raw: RawPage) -> tuple[list[Phrase], DocumentPage]:
    from deskhand.papers.formats import scans

    picture = raw.picture(scans.SCALE * min(LONGEST_PICTURE / max(raw.width, raw.height), 1))
    phrases, turn = scans.read_page(picture)
    width, height = picture.size[:: -1 if round(turn / 90) % 2 else 1]
    return phrases, DocumentPage(width / scans.SCALE, height / scans.SCALE, True, turn=turn)


def picture_of(file: Path, number: int, turn: float, height: int) -> bytes:
    """Return the page as a JPEG of about this many pixels along its longer side."""
    raw = _pages_of(file.name, file.read_bytes())[number]
    picture = raw.picture(height / max(raw.width, raw.height)).convert("RGB")
    if turn:
        from deskhand.papers.formats.scans import upright

        picture = upright(picture, turn)
    picture.save(content := io.BytesIO(), "JPEG", quality=85)
    return content.getvalue()


def _pages_of(name: str, data: bytes) -> list[RawPage]:
    """Each reader is imported only when it is needed, because its library takes long to load."""
    if name.lower().endswith(".eml"):
        pages = _mail_pages(data)
    elif b"%PDF-" in data[:1024]:
        from deskhand.papers.formats.pdf_files import pdf_pages

        pages = pdf_pages(data)
    elif data.startswith(b"PK"):
        from deskhand.papers.formats import flowing_text, word_files

        pages = flowing_text.flowing_pages(word_files.lines_of(data))
    elif data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refused("has a password, or is in an old format. Save it again as a PDF, or a mail as .eml")
    else:
        pages = _picture_pages(data)
    if len(pages) > MOST_PAGES:
        raise Refused(f"has more than {MOST_PAGES} pages. Split it into smaller files")
    return pages


def _mail_pages(data: bytes) -> list[RawPage]:
    from deskhand.papers.formats import flowing_text, mail_files

    mail = mail_files.mail_of(data)
    if not (mail["From"] or mail["Subject"]):
        raise Refused("is damaged, or is no mail. Save it again from your mail program")
    pages = flowing_text.flowing_pages(mail_files.lines_of(mail), is_mail=True)
    for name, content in mail_files.attachments_of(mail):
        try:
            pages += (
                _pages_of(name, content) if name.lower().endswith(PAPER_ENDINGS) and name[-4:].lower() != ".eml" else []
            )
        except Refused as error:
            raise Refused(f"has the attachment {name}, which {error}") from error
    return pages


def _picture_pages(data: bytes) -> list[RawPage]:
    opened, pages = Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "TIFF", "WEBP")), []
    for number in range(min(opened.n_frames, MOST_PAGES + 1) if opened.format == "TIFF" else 1):  # type: ignore[attr-defined]
        opened.seek(number)
        width, height = (side * LONG_SIDE / max(opened.size) for side in opened.size)
        pages.append(RawPage(width, height, lambda: None, partial(_frame, opened, number)))
    return pages


def _frame(opened: Image.Image, number: int, scale: float) -> Image.Image:
    opened.seek(number)
    frame = ImageOps.exif_transpose(opened).convert("RGBA")
    frame = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame).convert("RGB")
    return ImageOps.contain(frame, (round(LONG_SIDE * scale),) * 2, Image.Resampling.LANCZOS)
