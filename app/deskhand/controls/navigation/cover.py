"""Dismisses a banner or a dialog that no lesson showed, if that can be done without agreeing to anything."""

import re

from deskhand.controls.displayed import name_of
from deskhand.controls.hands import ANSWER_SECONDS, Hands, Spot
from deskhand.locate.outcome import Found
from deskhand.locate.soft_evidence import is_fresh
from deskhand.screen.element import Element
from deskhand.screen.matching import LONGEST_QUOTE, tidy
from deskhand.screen.messages import complaint_words
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import Role, State
from deskhand.task.model import Locator, Place
from deskhand.task.risk import risk_of
from deskhand_resources import vocabulary, vocabulary_entries

_DIALOG: frozenset[Role] = frozenset(("dialog",))
# Pixels do not show what a button belongs to, so only labels that no ordinary form has are used.
_READ = ("No thanks", "Not now", "Maybe later", "Reject all")
MOST_FIELDS = 1  # a newsletter box has one; a cover with more is a form, which may hold someone's work


def dismiss(target: Locator, place: Place, hands: Hands, earlier: Screen | None, may_be_answer: bool) -> bool:
    """Dismiss whatever covers the target, and return whether there was such a cover.

    `may_be_answer` means that the last press may have brought the cover up, to ask a question about that press.
    """

    def pick() -> Spot | None:
        outcome = hands.glance(target, place)
        if outcome is None or outcome.screen.window.kind == "popup":
            return None
        screen, element = outcome.screen, outcome.element if isinstance(outcome, Found) else None
        if not screen.is_exact:
            read = (one for words in _READ for one in screen.find_text(words, screen.root, False))
            return None if may_be_answer else next((Spot(screen, one) for one in read), None)
        order = vocabulary_entries("refusals")
        buttons = [one for one in screen.elements if one.role in ("button", "link") and _refuses(one)]
        for button in sorted(
            buttons, key=lambda one: order.index(n) if (n := name_of(one).lower()) in order else len(order)
        ):
            cover = _cover_of(button, element)
            if cover and _is_in_the_way(cover, element, target, screen, earlier) and _is_safe(cover, may_be_answer):
                return Spot(screen, button)
        return None

    if not (spot := pick()):
        return False
    cover = _cover_of(spot.element, None) if spot.screen.is_exact else None
    words = next((tidy(text.name) for text in cover.texts() if not text.control), "") if cover else ""
    hands.click(pick, "the button that puts the cover away")
    hands.until(lambda: not pick(), ANSWER_SECONDS)
    hands.note(f'Put away "{words[:LONGEST_QUOTE] or "a banner"}" with "{name_of(spot.element)}".')
    return True


def _refuses(button: Element) -> bool:
    is_usable = button.is_in_view and State.DISABLED not in button.states
    return is_usable and bool(vocabulary("refusals").fullmatch(name_of(button).strip(" .!")))


def _cover_of(button: Element, target: Element | None) -> Element | None:
    """Return the button's dialog, or else the smallest element around it that has text of its own."""
    worded = (one for one in button.ancestors() if any(not text.control for text in one.texts()))
    cover = button.nearest(_DIALOG) or next(worded, None)
    is_page = cover is None or cover.role in ("document", "window") or cover.is_record
    return None if is_page or (cover and target and cover.holds(target)) else cover


def _is_in_the_way(
    cover: Element, element: Element | None, target: Locator, screen: Screen, earlier: Screen | None
) -> bool:
    if element is None:  # a modal dialog hides the page from the tree; the step's own dialog is not a cover
        return (
            cover.role == "dialog"
            and target.traits.region != "dialog"
            and (State.MODAL in cover.states or _is_nuisance(cover))
        )
    is_new = earlier is not None and earlier.is_exact and is_fresh(screen, earlier, cover)
    return cover.role == "dialog" or cover.box.overlaps(element.box) or is_new or _is_nuisance(cover)


def _words(cover: Element) -> str:
    return " ".join(tidy(text.name) for text in cover.texts() if not text.control)


def _is_nuisance(cover: Element) -> bool:
    return bool(vocabulary("nuisances").search(f"{cover.name} {_words(cover)}"))


def _is_safe(cover: Element, may_be_answer: bool) -> bool:
    """Return whether the cover may be dismissed. A person must read an error, a warning or a question about data."""
    words = _words(cover)
    if sum(one.role == "field" for one in cover.walk()) > MOST_FIELDS:
        return False
    if _is_nuisance(cover):
        return True
    questions = re.findall(r"[^.!?]*\?", words)
    is_serious = complaint_words(words) or any(risk_of("OK", "button", one) == "commits" for one in questions)
    return not may_be_answer and not is_serious
