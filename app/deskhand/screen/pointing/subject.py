"""Works out which element a person or a model means by pointing somewhere."""

import difflib
import re

from deskhand.screen import matching
from deskhand.screen.element import DRAWN, INPUTS, Element
from deskhand.screen.pixels.layout import ALIGNED, WORD_GAP
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.pixels.ocr.reading import SURE_LETTER
from deskhand.screen.relations import ONE_LINE, is_level
from deskhand.screen.screen import BORNE_OUT, Screen
from deskhand.screen.senses.grouping import text_element
from deskhand.screen.senses.text_search import VALUE_GAP, WIDE_GAP
from deskhand.task.display.geometry import Box, Point

# A click within this many text heights of a text or an icon was meant for it. A value to read may be further off.
REACH = 0.7
# A lone mark lower than this many text heights, such as = or an arrow, can be misread as anything.
LOWEST_LETTER = 0.62
MOST_LAYERS = 3
# In text heights: the least height of an icon above a caption, and of a row of toolbar icons.
LARGE_ICON, TOOLBAR_ICONS = 1.5, 1.4
# An empty element of the tree that is higher than this many drawn cells is a canvas, and not one of a list's rows.
CANVAS_CELLS = 4
WIDEST_ICON_BUTTON = 1.5  # in its heights
SCRAP = 3  # pixels
LONGEST_CHECKED = 60  # characters
# A control shows its name in words if `Screen.shows` scores at least this.
SHOWN_IN_WORDS = 0.7


def subject_at(screen: Screen, point: Point, reach: float = REACH) -> tuple[Screen, Element]:
    """Return the element that is meant, and the screen that it belongs to.

    That is the pixel screen where the tree says nothing or is out of date.
    """
    here = Box.at(point)
    if screen.is_exact:
        for element in screen.all_at(point)[:MOST_LAYERS]:
            is_padding = element.role in ("group", "item") and not (element.is_text or element.control)
            if is_padding and (entry := element.entry) and entry.box.gap_y(here) <= entry.box.h:
                element = entry
            words = next((text for text in (element.control or element).texts() if text.role in DRAWN), None)
            is_words = element.is_text and not _is_a_named_pane(screen, element)
            is_solid = is_words or element.control or element.role == "image"

            if is_solid and (not words or element.nearest(INPUTS) or _is_borne_out(screen, words, point)):
                return screen, element
            if (control := element.control) and _shows_only_an_icon(screen, control):
                return screen, control
        element, (_, seen) = screen.at(point), subject_at(screen.pixels, point, reach)
        near = (text for text in screen.texts if text.visible.area and text.visible.same_place(seen.box))
        if seen.is_text and (text := next((one for one in near if _is_borne_out(screen, one, point)), None)):
            return screen, text
        element = Element("group", element.box, parent=element.parent) if _is_a_named_pane(screen, element) else element
        is_canvas = not element.record or (not element.children and element.box.h > CANVAS_CELLS * seen.box.h)
        is_drawn = seen.is_text or seen.role == "image" or (seen.role in ("cell", "field") and is_canvas)
        if seen.role == "image" and not element.is_text and not element.control:
            return screen, Element("image", seen.box, parent=element)
        return (screen.pixels, seen) if is_drawn and (seen.is_text or element.role != "cell") else (screen, element)
    element, em = screen.at(point), screen.canvas.text_height
    if screen.window.kind == "popup":  # an entry reaches across its whole row, with its shortcut at its right
        row = [text for text in screen.texts if text.box.gap_y(here) <= em / 2 and text.name]
        nearest = min(row, key=lambda text: text.box.gap_y(here), default=None)
        level = [text for text in row if nearest and is_level(text.box, nearest.box)]
        return screen, min(level, key=lambda text: (len(text.name) < 2, text.box.x), default=element)
    if element.is_part and element.parent:
        return screen, element.parent
    if (
        element.role == "image"
        and element.parent
        and element.parent.role == "item"
        and len(element.parent.children) == 2
    ):
        return screen, element.parent.children[-1] if element.box.h > LARGE_ICON * em else element
    leaves = [one for one in element.walk() if (one.is_text or one.role == "image") and not one.is_part]
    close = [leaf for leaf in leaves if leaf.box.distance(here) <= reach * em and leaf.box.w > SCRAP]
    element = min(close, key=lambda leaf: leaf.box.distance(here), default=element)
    return screen, _label_in(screen, element, point) if len(element.lines) == 1 else element


def _shows_only_an_icon(screen: Screen, control: Element) -> bool:
    """A small button may have words that are there for screen readers alone, and that would not even fit."""
    box = control.box
    if control.role not in ("button", "link") or box.w > WIDEST_ICON_BUTTON * box.h or not screen.canvas.touching(box):
        return False
    too_wide = (text for text in control.texts() if not box.grown(-2).covers(text.box))
    return any(not _is_borne_out(screen, text, box.centre) for text in too_wide)


def _is_a_named_pane(screen: Screen, element: Element) -> bool:
    """A view that tells nothing of what it holds may still have a name, such as "Icon View"."""
    return element.role == "group" and element.is_text and element.box.h > 2 * ONE_LINE * screen.canvas.text_height


def _label_in(screen: Screen, phrase: Element, point: Point) -> Element:
    """Return the label at the point. Two close labels can pass for one phrase, and a round first letter for an icon."""
    canvas, box = screen.canvas, phrase.box
    if (run := canvas.run_through(box, WORD_GAP)) != box and canvas.read(run).weakest > SURE_LETTER:
        return text_element(canvas, (run,), phrase.parent)
    words, pieces = canvas.words_of(box), list[Box]()
    least = max(WIDE_GAP * box.h, VALUE_GAP * box.w / max(len(phrase.name), 1))
    for word in words:
        pieces.append(Box.around([pieces.pop(), word]) if pieces and word.gap_x(pieces[-1]) < least else word)
    piece = text_element(canvas, (min(pieces, key=Box.at(point).distance),), phrase.parent)
    return piece if len(pieces) > 1 and len(piece.name) > 1 else phrase


def entry_left_of(pane: Element, point: Point) -> Element | None:
    """Return the text to the left of the point in its line, if the pane holds just one column of texts."""
    texts, here = [one for one in pane.texts() if one.surroundings is pane], Box.at(point)
    level = [text for text in texts if text.box.gap_y(here) <= text.box.h / 2]
    if len(level) != 1 or level[0].box.right > here.x:
        return None
    in_line = [text for text in texts if abs(text.box.x - level[0].box.x) <= ALIGNED]
    return level[0] if len(in_line) > 2 and 2 * len(in_line) > len(texts) else None


def _is_borne_out(screen: Screen, text: Element, point: Point) -> bool:
    """Return whether the pixels confirm the text, or cannot check it.

    They cannot check text that is for screen readers only, in an unknown script, or many lines long.
    """
    words = matching.tidy(text.name)
    is_checked = (
        text.is_in_view and recogniser.can_read(words) and 2 < len(words) < LONGEST_CHECKED and text.box.w > text.box.h
    )
    return not is_checked or screen.shows(text) >= BORNE_OUT


def is_worded(screen: Screen, element: Element) -> bool:
    """Return whether the element shows its name as words, and is not an icon."""
    words = matching.tidy(element.name) if element.is_text else ""
    if not screen.is_exact:
        em, is_key = screen.canvas.text_height, element.parent is not None and element.parent.role == "button"
        is_mark = element.box.h < LOWEST_LETTER * em and element.box.w < 2 * em
        is_toolbar = element.box.h >= TOOLBAR_ICONS * em and len(words) <= element.box.w / element.box.h + 1 / 2
        is_doubtful = is_toolbar and len(element.lines) == 1 and screen.canvas.read(element.box).weakest < SURE_LETTER
        return bool(words) and not is_mark and not is_doubtful and (len(words) > 1 or words.isdigit() or is_key)
    if element.control and _shows_only_an_icon(screen, element.control):
        return False
    if not re.search(r"\w", words):
        return bool(words) and bool(element.control) and len(words) == 1 and words.isascii()
    if element.role == "text" and element.is_in_view and element.box.h > SCRAP:
        return True
    if not recogniser.can_read(words):
        return any(box.w > 2 * box.h for box in screen.canvas.words_in(element.visible))
    return element.role in ("cell", "item", "header", "heading") or screen.shows(element) >= SHOWN_IN_WORDS


def character_at(screen: Screen, text: Element, point: Point) -> int | None:
    """Return the index, in the text's tidied name, of the character under the point."""
    seen = text if text.lines else subject_at(screen.pixels, point)[1]
    if len(seen.lines) != 1 or not (reading := screen.canvas.read(seen.box)).text:
        return None
    index = min(range(len(reading.text)), key=lambda n: abs(seen.box.x + reading.centres[n] - point[0]))
    blocks = difflib.SequenceMatcher(None, reading.text, matching.tidy(text.name), autojunk=False).get_matching_blocks()
    block = min(blocks[:-1], key=lambda one: max(one.a - index, index - one.a - one.size + 1, 0), default=None)
    return max(block.b + index - block.a, 0) if block else None
