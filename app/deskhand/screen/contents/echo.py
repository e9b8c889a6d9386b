"""Reads typed text back. A field may format it, but must not lose or change any of it."""

import re
import unicodedata
from decimal import Decimal
from typing import Literal, NamedTuple

from deskhand.screen.element import Element
from deskhand.screen.pixels.completions import is_completed
from deskhand.screen.pixels.layout import LOWEST_TEXT
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.pixels.ocr.reading import LATIN_ENDS, SAME_TEXT, SHORT_TEXT, blurred
from deskhand.screen.screen import Screen
from deskhand.screen.transition import Transition
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from deskhand.task.text.notation import days_meant, is_date

MOST_LINES = 6
# A text that fills this share of its field may have scrolled within it.
FULL_FIELD = 0.75
_CARET = ("", "l", "j")  # what the recogniser may read a caret as
_AMOUNT = re.compile(r"\s*([-−+]?)\s*[$€£¥]?\s*(\d[\d.,'\s]*|[.,]\d+)\s*(?:[$€£¥%]|[A-Z]{3})?\s*")
LETTERS_IN_A_HEIGHT = 1.8
# A line that ends within this many of its own heights from the window's edge may continue beyond it.
AT_THE_EDGE = 4
# In characters: a text longer than LONG_TEXT may be wrapped, and a line longer than TELLING_PART identifies it.
LONG_TEXT, TELLING_PART = 60, 20


class Echo(NamedTuple):
    verdict: Literal[
        "alone",  # the typed text is all that the field holds
        "among",  # the typed text is there in full, with other text
        "completed",  # the application added letters to it, and selected them
        "differs",
        "unreadable",  # something appeared, but neither sense can read it
        "absent",
    ]
    seen: str = ""
    box: Box | None = None


def focused_field(screen: Screen) -> Element | None:
    fields = (one for one in screen.elements if one.role == "field" and State.FOCUSED in one.states)
    return next(fields, None) if screen.is_exact else None


def focused_list(screen: Screen) -> Element | None:
    """Return the closed drop-down list that has the focus. Typing chooses one of its entries."""
    lists = (one for one in screen.elements if one.role == "dropdown") if screen.is_exact else ()
    closed = next((one for one in lists if one.states & (State.FOCUSED | State.EXPANDED) == State.FOCUSED), None)
    return None if focused_field(screen) else closed


def content_of(field: Element) -> str | None:
    """Return the field's text, or None if the application does not report it."""
    if field.value is None and field.children and State.MASKED not in field.states:
        return "\n".join(text.name for text in field.texts())
    return field.value


def text_in_cell(screen: Screen, place: Element) -> str:
    """Return what the cell at this place holds."""
    cell = place if place.children or place.is_text else screen.at(place.box.centre).nearest(frozenset(("cell",)))
    return " ".join(text.name for text in cell.texts() if re.search(r"\w", text.name)) if cell else ""


def field_typed_in(change: Transition, typed: str) -> Element | None:
    """Return the field that got the typed text. The focus may have moved on before the tree was read."""
    before = focused_field(change.before)
    same = change.after.by_handle.get(before.handle) if before else None
    content = content_of(same) if same else None
    has_it = before and typed and content and content != content_of(before) and is_formatted(content, typed)
    return same if has_it else focused_field(change.after)


def echo_of(change: Transition, typed: str, trimmed: bool = False) -> Echo:
    """Check how typed text shows. `trimmed` means that a completion was deleted, so a last thin stroke is the caret."""
    if field := field_typed_in(change, typed):
        if State.MASKED in field.states:
            return Echo("unreadable", box=field.box)
        if (content := content_of(field)) is not None and (content.strip() or not change.changes):
            return _told(field, content, typed)
    return _seen(change.in_pixels, typed, trimmed)


def _told(field: Element, content: str, typed: str) -> Echo:
    if is_formatted(content, typed):
        return Echo("alone", content, field.box)
    if State.HAS_SELECTION in field.states and content.casefold().startswith(typed.casefold()):
        return Echo("completed", content, field.box)
    is_among = _spaced(typed) in _spaced(content)
    return Echo("among" if is_among else "differs" if content.strip() else "absent", content, field.box)


def _spaced(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())


def is_formatted(shown: str, typed: str) -> bool:
    """Return whether `shown` is the typed text, apart from case and the punctuation that an input mask adds.

    A number must keep its value.
    """
    shown, typed = _spaced(shown), _spaced(typed)
    if shown.casefold() == typed.casefold():
        return True
    if (ours := _amounts(typed)) and (theirs := _amounts(shown)) and re.search("[.,]", typed + shown):
        return bool(ours & theirs) and (len(ours) == 1 or ours == theirs)
    rest = iter(shown.casefold())
    in_order = all(character in rest for character in typed.casefold())
    same_letters = [c for c in shown.casefold() if c.isalnum()] == [c for c in typed.casefold() if c.isalnum()]
    is_code = (
        bool(re.search(r"\d", typed))
        and not re.search(r"[^\W\d]{5}", typed)
        and bool(re.fullmatch(r"[\w\s()./+-]+", typed))
    )
    return same_letters and (in_order or is_code) and not (shown.startswith(("-", "−")) ^ typed.startswith(("-", "−")))


def still_holds(shown: str, typed: str) -> bool:
    """Return whether a field or a cell has the typed value, also in another form or with more words around it."""
    shown, typed = _spaced(shown), _spaced(typed)
    if is_formatted(shown, typed):
        return True
    if _amounts(typed):
        return any(_amounts(number) & _amounts(typed) for number in re.findall(r"[-−]?\d(?:[\d.,' ]*\d)?", shown))
    if is_date(typed) and is_date(shown):
        return bool(days_meant(typed, ()) & days_meant(shown, ()))
    return bool(re.search(rf"(?<!\w){re.escape(typed)}(?!\w)", shown, re.IGNORECASE))


def _amounts(text: str) -> set[Decimal]:
    """Return each number that the text can mean, with either a point or a comma as its decimal mark."""
    if not (found := _AMOUNT.fullmatch(text)):
        return set()
    digits, amounts = re.sub(r"['\s]", "", found[2]), set()
    for group, point in (",.", ".,"):
        if re.fullmatch(rf"(?:\d*|\d{{1,3}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}})(?:[{point}]\d+)?", digits):
            amount = Decimal(digits.replace(group, "").replace(point, "."))
            amounts.add(-amount if found[1] in ("-", "−") else amount)
    return amounts


def _seen(change: Transition, typed: str, trimmed: bool) -> Echo:
    canvas, wanted = change.after.canvas, blurred(typed)
    if not change.changes:
        return Echo("absent" if wanted else "alone")
    if len(wanted) <= 2 or not all(ord(c) < LATIN_ENDS and recogniser.can_read(c) for c in typed):
        return Echo("unreadable")
    # A caret that touches a word makes it look like an icon.
    touched = [
        i.box
        for i in canvas.items
        if i.box.h >= LOWEST_TEXT and i.box.w > i.box.h / 2 and any(map(i.box.overlaps, change.changes))
    ]
    runs = dict.fromkeys(canvas.run_through(box, 1.0) for box in touched)
    lines = sorted(runs, key=lambda box: abs(box.w / box.h - len(typed) / LETTERS_IN_A_HEIGHT))[:MOST_LINES]
    copies = [line for line in lines if blurred(canvas.read(line).text).startswith(wanted)]
    has_grown = len(copies) > 1 and any(_has_grown(change, line, typed, trimmed) for line in copies)
    if has_grown or is_completed(change.before.canvas, canvas, lines, typed):
        return Echo("completed")
    echoes = [_judged(change.after, line, typed) for line in lines]
    texts = [canvas.read(line).text for line in sorted(lines, key=lambda box: (box.y, box.x))]
    in_order = " ".join(texts)
    echoes += [Echo("among", in_order, lines[0])] if wanted in blurred(in_order) else []
    wrapped = (" ".join(texts[start:end]) for start in range(len(texts)) for end in range(start + 2, len(texts) + 1))
    echoes += [Echo("alone", one, lines[0]) for one in wrapped if blurred(one) in (wanted + end for end in _CARET)]
    # An icon that also changed must not hide that a readable text differs.
    verdicts = {echo.verdict for echo in echoes}
    echoes = [echo for echo in echoes if echo.seen or echo.verdict != "unreadable" or "differs" not in verdicts]
    order = ("alone", "among", "unreadable", "differs", "absent")
    return min(echoes, key=lambda echo: order.index(echo.verdict), default=Echo("unreadable"))


def _has_grown(change: Transition, line: Box, typed: str, trimmed: bool) -> bool:
    """Return whether the line continues the typed text with new letters.

    A spreadsheet's formula bar reveals a completed letter that is too thin to be seen as selected.
    """
    before, canvas = change.before.canvas, change.after.canvas
    found = re.fullmatch(rf"{re.escape(typed)}([^\W\d_]+).*", canvas.read(line).text, re.IGNORECASE)
    if not found or (trimmed and blurred(found[1]) in _CARET) or before.box != canvas.box:
        return False
    earlier = (before.read(box).text for box in before.words_in(canvas.control_around(line) or line))
    return not any(blurred(text).startswith(blurred(found[1])) for text in earlier)


def _judged(screen: Screen, line: Box, typed: str) -> Echo:
    canvas, wanted = screen.canvas, blurred(typed)
    reading, field = canvas.read(line), canvas.control_around(line)
    seen = blurred(reading.text)
    lead, found, trail = seen.partition(wanted)
    # An icon before the text, or the caret after it, may be read as one more letter.
    is_all = found and len(re.findall(r"[a-z0-9]", lead)) <= 1 and re.sub(r"[^a-z0-9]", "", trail) in _CARET
    if is_all or is_formatted(reading.text, typed) or reading.doubt(typed) <= SAME_TEXT:
        return Echo("alone", reading.text, field or line)
    if found:
        return Echo("among", reading.text, field or line)
    if any(
        blurred(canvas.read(line, view).text) == wanted
        for view in recogniser.OTHER_VIEWS[:2]
        if wanted[:SHORT_TEXT] in seen or wanted[-SHORT_TEXT:] in seen
    ):
        return Echo("alone", reading.text, field or line)
    is_full = bool(field and line.w > FULL_FIELD * field.w) or line.right > canvas.box.right - AT_THE_EDGE * line.h
    shows_end = len(seen) > SHORT_TEXT and (seen[2:-1] in wanted[-len(seen) - 1 :])
    is_wrapped = len(seen) > TELLING_PART and seen[1:-1] in wanted and len(wanted) > LONG_TEXT
    if is_wrapped or (is_full and shows_end and not wanted.startswith(seen.rstrip("l"))):
        return Echo("unreadable", reading.text, field or line)
    is_related = wanted[:SHORT_TEXT] in seen or wanted[-SHORT_TEXT:] in seen
    if not (is_related or reading.is_text):
        return Echo("unreadable", box=field or line)
    return Echo("differs" if is_related else "absent", reading.text, field or line)


def drawn_control_at(screen: Screen, box: Box) -> Element | None:
    """Return the bordered field that the picture shows around a text."""
    return screen.pixels.at(box.centre).control


def only_broke_a_line(change: Transition) -> bool:
    """Return whether Enter added a line to a field. In a chat it sends the text instead."""
    before = focused_field(change.before)
    after = change.after.by_handle.get(before.handle) if before and State.MULTILINE in before.states else None
    if not (before and after) or change.opened:
        return False
    return (content_of(after) or "").count("\n") > (content_of(before) or "").count("\n")
