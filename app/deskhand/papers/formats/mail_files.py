"""Reads a mail: its headers, its text and what is attached."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage
from pathlib import PurePath

import lxml.html

from deskhand.papers.formats.flowing_text import FlowLine
from deskhand.task.text.file_endings import PICTURE_ENDINGS

_BLOCKS = ("p", "div", "br", "li", "tr", "table", "h1", "h2", "h3", "h4", "blockquote", "pre", "dt", "dd")
_UNSEEN = "//style | //script | //head | //*[contains(translate(@style, ' ', ''), 'display:none')]"
_CELL_END, _LINE_END = "\ue000", "\ue001"  # no text has these


def mail_of(data: bytes) -> EmailMessage:
    return email.message_from_bytes(data, policy=email.policy.default)


def sender_of(mail: EmailMessage) -> tuple[str, str]:
    """Return the name and the address. Both are empty unless the mail has just one sender."""
    senders = [address for header in mail.get_all("From", []) for address in header.addresses]
    return (senders[0].display_name, senders[0].addr_spec.casefold()) if len(senders) == 1 else ("", "")


def lines_of(mail: EmailMessage) -> list[FlowLine]:
    name, address = sender_of(mail)
    sent = mail["Date"].datetime if mail["Date"] else None
    headers = {"From:": name or address, "Sender's address:": address, "To:": mail["To"], "Subject:": mail["Subject"]}
    headers["Sent on:"] = sent and sent.date()
    lines = [FlowLine((label, str(text))) for label, text in headers.items() if text]
    return [*lines, FlowLine(()), FlowLine(()), *map(FlowLine, body_of(mail))]


def body_of(mail: EmailMessage) -> list[list[str]]:
    """Return the cells of each line. HTML is preferred, as it is what the user sees and it keeps tables whole."""
    if (body := mail.get_body(("html", "plain"))) is None or not (text := body.get_content()).strip():
        return []
    if body.get_content_subtype() != "html":
        return [re.split(r"\t+| {3,}", line.strip()) if line.strip() else [] for line in text.splitlines()]
    root = lxml.html.document_fromstring(text.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    for unseen in root.xpath(_UNSEEN):
        unseen.drop_tree()
    for element in root.iter(*_BLOCKS, "td", "th"):
        # A table that holds another one only lays the mail out.
        cell = next(element.iterancestors("td", "th"), None)
        if element.tag in ("td", "th"):
            element.tail = _CELL_END
        elif cell is not None and element.tag not in ("tr", "table") and _is_of_a_table(cell):
            element.tail = f" {element.tail or ''}"
        else:
            element.text = _LINE_END * (element.tag != "br") + (element.text or "")
            element.tail = _LINE_END + (element.tail or "")
    lines = (line.strip().removesuffix(_CELL_END).split(_CELL_END) for line in root.text_content().split(_LINE_END))
    return [[" ".join(cell.split()) for cell in cells] for cells in lines if "".join(cells).strip()]


def _is_of_a_table(cell: lxml.html.HtmlElement) -> bool:
    return not cell.xpath(".//table") and len(cell.xpath("../td | ../th")) > 1


def attachments_of(mail: EmailMessage) -> Iterator[tuple[str, bytes]]:
    """Yield each file with its name. A picture in the text, such as a logo, is none."""
    for part in mail.walk():
        name = PurePath((part.get_filename() or "").replace("\\", "/")).name
        is_in_the_text = name.lower().endswith(PICTURE_ENDINGS) and (
            part.get_content_disposition() != "attachment" or part["Content-ID"]
        )
        if name and not is_in_the_text and isinstance(content := part.get_payload(decode=True), bytes):
            yield name, content
