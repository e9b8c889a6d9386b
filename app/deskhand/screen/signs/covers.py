"""Finds a consent notice or a tip that no lesson showed, with the button that closes it and agrees to nothing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from deskhand.screen.contents.displayed import name_of
from deskhand.screen.element import Element
from deskhand.screen.matching import tidy
from deskhand.screen.relations import line_height
from deskhand.screen.screen import Screen
from deskhand.screen.signs.messages import complaint_words
from deskhand.task.display.accessible import Role, State
from deskhand.task.risk import risk_of
from deskhand_resources import vocabulary, vocabulary_entries

_DIALOG: frozenset[Role] = frozenset(("dialog",))
# From pixels only these labels are looked for, and only so many texts within so many lines of the button are read.
_READ = ("No thanks", "Not now", "Maybe later", "Reject all")
MOST_READ, NOTICE_REACH = 8, 6
_TIP = re.compile(r"(?:tipp?|hint|astuce) ?: *[^\W\d]", re.IGNORECASE)  # a waiter's tip is followed by an amount
MOST_FIELDS = 1  # a newsletter box has one; a cover with more is a form, which may hold someone's work


class Nuisance(NamedTuple):
    button: Element
    words: str  # the text that shows what it is


def nuisance_on(screen: Screen, target: Element | None) -> Nuisance | None:
    """Return a notice on the screen where a target was looked for. One that holds the target is no nuisance."""
    if screen.window.kind == "popup":
        return None
    for button, texts in _told_covers(screen, target) if screen.is_exact else _seen_covers(screen):
        if words := telling_words([tidy(text.name) for text in texts]):
            return Nuisance(button, words)
    return None


def telling_words(texts: list[str]) -> str:
    """Return the text that shows a cover to be only a notice, or "".

    A person must read an error, a warning or a question about data, whatever else the cover says.
    """
    whole = " ".join(texts)
    questions = re.findall(r"[^.!?]*\?", whole)
    if complaint_words(whole) or any(risk_of("OK", "button", one) == "commits" for one in questions):
        return ""
    return next((text for text in (*texts, whole) if vocabulary("notices").search(text) or _TIP.match(text)), "")


def _told_covers(screen: Screen, target: Element | None) -> Iterator[tuple[Element, list[Element]]]:
    buttons = [one for one in screen.elements if one.role in ("button", "link") and _refuses(one)]
    ranks = {label: rank for rank, label in enumerate(vocabulary_entries("refusals"))}
    for button in sorted(buttons, key=lambda one: ranks.get(name_of(one).lower(), len(ranks))):
        if (cover := _cover_of(button)) and not (target and cover.holds(target)):
            is_a_form = sum(one.role == "field" for one in cover.walk()) > MOST_FIELDS
            if not is_a_form and not any(map(_does_real_work, cover.walk())):
                yield button, [text for text in cover.texts() if not text.control or text.control.role == "link"]


def _seen_covers(screen: Screen) -> Iterator[tuple[Element, list[Element]]]:
    """Pixels do not show what a button belongs to, so the texts near it stand for its cover."""
    for button in (one for words in _READ for one in screen.find_text(words, screen.root, False)):
        near = (one for one in screen.texts if one.box.gap_y(button.box) <= NOTICE_REACH * line_height(button))
        yield button, sorted(near, key=lambda one: (one.box.gap_y(button.box), -one.box.w))[:MOST_READ]


def _does_real_work(element: Element) -> bool:
    """A notice has no button that commits, except those that give or refuse consent."""
    if element.role != "button" or vocabulary("consents").match(label := name_of(element)):
        return False
    return risk_of(label, "button") == "commits"


def _refuses(button: Element) -> bool:
    is_usable = button.is_in_view and State.DISABLED not in button.states
    return is_usable and bool(vocabulary("refusals").fullmatch(name_of(button).strip(" .!")))


def _cover_of(button: Element) -> Element | None:
    """Return the button's dialog, or else the smallest element around it that has text of its own."""
    worded = (one for one in button.ancestors() if any(not text.control for text in one.texts()))
    cover = button.nearest(_DIALOG) or next(worded, None)
    return None if cover is None or cover.role in ("document", "window") or cover.is_record else cover
