"""Searches the texts that have just appeared for the signs that the lesson showed, and for error messages."""

import numpy as np

from deskhand.screen import matching
from deskhand.screen.element import Element
from deskhand.screen.pixels.layout import ink_and_paper
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.pixels.ocr.likeness import likeness, likeness_of_ends, misfit, sketch
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import Role
from deskhand.task.model.step_effects import Sign
from deskhand.task.risk import plain
from deskhand.task.text import template
from deskhand_resources import risk_words, vocabulary

# If more phrases than this are new, as on a whole new page, only the likeliest ones are read.
MOST_READINGS = 6
LONGEST_MESSAGE = 300  # characters
LONGEST_QUESTION = 12  # texts
# An error message's text or background is at least this much more red than it is green or blue.
RED_INK, RED_PAPER = 45, 18
# A banner's text may be this many text heights away from its button.
CUE_REACH = 10
QUESTION_REACH = 8
_ANNOUNCED: frozenset[Role] = frozenset(("status",))
# COMPARED_END is the share of a message that is compared at each end.
# SENTENCE_WIDTH is the least width of a sentence, in its own heights.
COMPARED_END, SENTENCE_WIDTH = 0.25, 8


def is_announced(text: Element) -> bool:
    return text.nearest(_ANNOUNCED) is not None


def question_around(screen: Screen, control: Element) -> str:
    """Return the text of the dialog around the control, without its buttons. A long dialog is not a question."""
    dialog = control.nearest(frozenset(("dialog",))) or (screen.root if screen.window.kind == "dialog" else None)
    if dialog is None and control.lines and risk_words("agreeing").match(plain(control.name)):
        return _question_above(screen, control)
    if dialog is None or len(texts := dialog.texts()) > LONGEST_QUESTION:
        return ""
    return " ".join(matching.tidy(text.name) for text in texts if not (text.control and text.control.role == "button"))


def _question_above(screen: Screen, button: Element) -> str:
    """Pixels do not show what is a dialog. An OK or a Yes answers the question that stands just above it."""
    above = [text for text in screen.texts if 0 < button.box.y - text.box.y < QUESTION_REACH * button.box.h]
    nearest = sorted(above, key=lambda text: text.box.distance(button.box))[:MOST_READINGS]
    return next((matching.tidy(text.name) for text in nearest if text.name.rstrip().endswith("?")), "")


def find_sign(screen: Screen, elements: list[Element], sign: Sign, values: template.Values) -> str | None:
    """Return the text that shows the sign, or None."""
    texts = [element for element in elements if element.is_text]
    if exact := [inner for text in texts if not text.lines for inner in text.walk() if inner.is_text]:
        lines = (
            line for text in exact for line in {text.name, *text.name.splitlines()} if len(line) <= LONGEST_MESSAGE
        )
        return next((matching.tidy(line) for line in lines if matching.says(sign.text, values, line)), None)
    model, canvas = sketch(template.fill(sign.text, values, open_as="00")), screen.canvas

    def promise(text: Element) -> float:
        ink = canvas.ink(text.lines[0])
        return max(likeness(model, ink), likeness_of_ends(model, ink, COMPARED_END)) - misfit(model, text.lines[0])

    for text in sorted(texts, key=promise, reverse=True)[:MOST_READINGS]:
        # A message may be wrapped, or be cut in two at an icon or a link.
        rest = [other for other in texts if other.box.distance(text.box) < text.box.h][:MOST_READINGS]
        rest.sort(key=lambda other: (0 if other.box.same_row(text.box) else other.box.cy - text.box.cy, other.box.x))
        for group in ([text], rest) if len(rest) > 1 else ([text],):
            if matching.says(sign.text, values, words := " ".join(one.name for one in group), recogniser.can_read):
                return words
    return None


def complaints(screen: Screen, elements: list[Element]) -> dict[str, str]:
    """Map each error word in the elements to the phrase that contains it."""
    texts = [element for element in elements if element.is_text and element.box.area]
    if len(texts) > MOST_READINGS:  # a whole page may mention errors that have nothing to do with the step
        shown = [text for text in texts if text.is_in_view and text.box.w >= 2 * text.box.h]
        marked = [text for text in shown if is_announced(text) or _is_red(screen, text)]
        sentences = [
            text
            for text in shown
            if text.box.w >= SENTENCE_WIDTH * text.box.h and not text.record and text not in marked
        ]
        texts = marked[: None if screen.is_exact else MOST_READINGS - 2] + sentences[:2]
    said = (matching.tidy(text.name)[:LONGEST_MESSAGE] for text in texts)
    return {word: text for text in said for word in complaint_words(text)}


def complaint_words(text: str) -> list[str]:
    return ["".join(word.casefold().split()) for word in vocabulary("complaints").findall(text)]


def _is_red(screen: Screen, text: Element) -> bool:
    blue, green, red = np.array(ink_and_paper(screen.canvas.image, text.visible)).T
    return bool((red - np.maximum(blue, green) > [RED_INK, RED_PAPER]).any())
