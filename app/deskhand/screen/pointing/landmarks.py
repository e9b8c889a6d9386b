"""Finds the texts by which an element can be known."""

from collections.abc import Sequence

from deskhand.screen.element import INPUTS, Element
from deskhand.screen.matching import tidy
from deskhand.screen.relations import is_level
from deskhand.screen.screen import Screen
from deskhand.task.display.geometry import Box

# From pixels each text costs a reading, so only this many texts of a container are tried as its key.
MOST_KEYS = 12
# A check box's label starts within this many of the box's heights from it.
LABEL_GAP = 3
_NAMED_UNSEEN = ("checkbox", "button", "slider")


def texts_around(screen: Screen, container: Element, element: Element, filled: Sequence[Box]) -> list[Element]:
    """Return the container's other texts, the nearest first. `filled` are the fields whose contents will change."""

    def is_free(text: Element) -> bool:
        is_own = text.box.same_place(element.box) and (
            text.holds(element) or element.holds(text) or not screen.is_exact
        )
        is_entered = any(field.covers(text.box) for field in filled) or (screen.is_exact and text.nearest(INPUTS))
        is_unseen = screen.is_exact and text.role in _NAMED_UNSEEN and text.box.w < 2 * text.box.h
        is_unseen |= not text.visible.area and container.visible.covers(text.box)
        return bool(text.box.area) and not (is_own or is_entered or is_unseen)

    # If the element is a part of a phrase, the other parts of that phrase can be keys.
    is_part = screen.is_exact and element.is_part
    own = screen.texts_near(element.box) if container is screen.root else container.texts()
    parts = (text.children if is_part and text is element.parent else [text] for text in own)
    texts = sorted(
        (text for some in parts for text in some if text.is_text and is_free(text)),
        key=lambda text: (not is_level(text.box, element.box), text.box.distance(element.box)),
    )
    return [text for text in texts[: 3 * MOST_KEYS if screen.is_exact else MOST_KEYS] if text.name.strip()]


def drawn_label_of(screen: Screen, box: Element) -> Element | None:
    """A browser names a check box after its label, and leaves the label itself out of the tree."""
    pixels = screen.pixels
    drawn = pixels.find_text(tidy(box.name), pixels.root, False) if screen.is_exact and box.is_text else []
    near = (one for one in drawn if is_level(one.box, box.box) and one.box.gap_x(box.box) < LABEL_GAP * box.box.h)
    return next(near, None)
