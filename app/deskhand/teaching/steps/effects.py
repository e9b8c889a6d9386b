"""Works out what a step brought about, so that a run knows what to wait for."""

import re

import numpy as np
from msgspec.structs import replace

from deskhand.screen.contents.echo import is_formatted
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.matching import tidy
from deskhand.screen.relations import SAME_HEIGHT, line_height, peers_of
from deskhand.screen.screen import BORNE_OUT, Screen
from deskhand.screen.signs.messages import CUE_REACH, LONGEST_MESSAGE, MOST_READINGS, complaints, is_announced
from deskhand.screen.signs.saving import has_emptied, new_records
from deskhand.screen.transition import Transition
from deskhand.task.display.geometry import Box
from deskhand.task.model.step_effects import Effect, Sign
from deskhand.task.step_risk import rank_of
from deskhand.task.text import template
from deskhand.task.text.dates import is_relative
from deskhand.task.text.template import ANY_TEXT, Hole
from deskhand.teaching.slots.sentence import Sentence

SIGNS = 3
# More new texts and icons than this mean another page, and not just what a banner had covered.
MOST_UNCOVERED = 25
# The first three are widths in line heights: the narrowest sign, the narrowest text of a banner, and one word.
# A text of SENTENCE_WORDS words counts as a sentence.
NARROWEST_SIGN, NARROWEST_CUE, WORD, SENTENCE_WORDS = 1.2, 3, 4, 4
MESSAGE_SHAPE = 6  # the least width of a message, in its own heights
WIDEST_FIELD = 0.4  # as a share of the window's width
# LIST_LENGTH left-aligned texts within LIST_REACH line heights are a list.
LIST_LENGTH, LIST_REACH = 4, 7
_ADDRESS = re.compile(r"(?:https?://)?[\w-]+(?:[.:][\w-]+)+/")


def effect_of(change: Transition, sentence: Sentence, popup_matters: bool, seconds: float) -> Effect:
    """Return the effect that the change shows. `generalised` makes its templates later, once all slots are known."""
    before, after = change.before, change.after
    kinds = [window.kind for window in change.opened if window.kind != "popup" or popup_matters]
    effect = Effect(
        opens=min(kinds, key=lambda kind: kind == "popup", default=None),
        closes=change.closed,
        title=after.window.title if after.window.title != before.window.title or (change.opened and kinds) else "",
        repaints=bool(change.changes),
        seconds=round(seconds, 2),
    )
    if effect.opens == "popup":
        return replace(effect, title="", repaints=False)
    signs, usual = _signs(after, _without_tooltip(change), sentence), tuple(complaints(after, change.new))
    if missed := _missed_by_the_tree(change):
        signs = _signs(after.pixels, missed, sentence)
    effect = replace(effect, empties=not change.closed and bool(has_emptied(change)), record=_record(change, sentence))
    if change.closed:  # most of what appears was only hidden behind the window
        said = tuple(sign for sign in signs if sign.announced or template.slots_in(sentence.generalise(sign.shown)))
        return replace(effect, signs=said, usual_complaints=usual, repaints=False)
    new, lost = (sum(one.visible.area > 0 for one in some) for some in (change.new, change.lost))
    return replace(
        effect, signs=signs, new_items=new, lost_items=lost * (before.box == after.box), usual_complaints=usual
    )


def _missed_by_the_tree(change: Transition) -> list[Element]:
    """Return a message that was drawn on a blank place. On a busy computer, a tree is read too early or too late."""
    if change.in_pixels is change or change.opened or change.closed or change.new:
        return []
    grey, wide = change.before.canvas.grey, (box for box in change.changes if box.w > MESSAGE_SHAPE * box.h)
    blank = [box for box in wide if change.before.box == change.after.box and not np.ptp(grey[box.slices])]
    blank = [box for box in blank if not change.after.at(box.centre).nearest(INPUTS)]
    return [one for one in change.in_pixels.new if any(map(one.box.same_place, blank))] if blank else []


def _without_tooltip(change: Transition) -> list[Element]:
    """GTK 4 tells a tooltip's text as a part of the window, where it does not show."""
    tips = [one.box for one in change.after.frame.windows if one.kind in ("popup", "tip")]

    def is_in_a_tip(text: Element) -> bool:
        fits = any(text.box.right <= tip.w and text.box.bottom <= tip.h for tip in tips)
        return fits and bool(text.told_name) and change.after.shows(text) < BORNE_OUT

    return [one for one in change.new if not is_in_a_tip(one)]


def _record(change: Transition, sentence: Sentence) -> tuple[str, ...]:
    """Return the slots whose values stand together in a row that has come, in the order of that row."""
    values = {slot.name: slot.example for slot in sentence.slots if slot.example and slot.shape == "text"}
    values = {name: value for name, value in values.items() if not is_relative(value)}
    found = (
        [str(Hole(name)) for text in texts for name, value in values.items() if is_formatted(text, value)]
        for texts in new_records(change)
    )
    return next((tuple(holes) for holes in map(dict.fromkeys, found) if len(holes) > 1), ())


def cue_of(screen: Screen, clicked: Box, change: Transition) -> Sign | None:
    """Return the main text of what disappeared with the clicked button, if nothing else happened."""
    if change.closed:
        gone = screen.texts if screen.window.kind == "dialog" else []
    else:
        gone = change.lost if removes(clicked, change) and len(change.new) <= MOST_UNCOVERED else []
    near = [one for one in gone if one.is_text and one.box.gap_y(clicked) <= CUE_REACH * line_height(one)]
    wordy = [one for one in near if one.box.w >= NARROWEST_CUE * line_height(one) and not one.box.same_place(clicked)]
    if change.opened or not wordy or not (words := tidy((text := max(wordy, key=lambda one: one.box.w)).name)):
        return None
    return (
        Sign(template.open_numbers(template.escape(words)), words, text.box) if len(words) <= LONGEST_MESSAGE else None
    )


def removes(clicked: Box, change: Transition) -> bool:
    return change.before.window == change.after.window and any(one.box.same_place(clicked) for one in change.lost)


def generalised(effect: Effect, sentence: Sentence) -> Effect:
    signs = sorted((replace(sign, text=loosened(sign.shown, sentence)) for sign in effect.signs), key=rank_of)
    return replace(effect, title=loosened(effect.title, sentence), signs=tuple(signs))


def loosened(text: str, sentence: Sentence) -> str:
    """Make a template of a message, with open holes for what may differ: numbers, quoted titles, names and codes."""
    pattern = template.open_numbers(sentence.generalise(text))
    if len(re.findall(r"\b[a-z]{2,}\b", template.wording_of(pattern))) < 2:
        return pattern
    chance = r"(?<=[\"“])[^\"“”]+(?=[\"”])|(?<=[a-z,] )[A-Z]\w*(?: [A-Z]\w*)*|\b(?=\w*\d)\w+\b"
    pieces = (re.sub(chance, "\0", part) if isinstance(part, str) else part for part in template.parts(pattern))
    return "".join(
        template.escape(p).replace("\0", str(Hole(ANY_TEXT))) if isinstance(p, str) else str(p) for p in pieces
    )


def _signs(screen: Screen, new: list[Element], sentence: Sentence) -> tuple[Sign, ...]:
    texts = [one for one in new if one.is_text and one.is_in_view and one.box.w >= NARROWEST_SIGN * line_height(one)]
    texts = [one for one in texts if one.role == "text" or not one.style]  # a web control's own name may not be drawn
    listed = {one: _is_listed(one, texts) for one in texts}
    # Messages tend to be sentences near the top, so those come first.
    texts.sort(key=lambda one: (listed[one], -min(one.box.w // (WORD * line_height(one)), SENTENCE_WORDS), one.box.y))
    signs = []
    for text in screen.affordable(texts, MOST_READINGS):
        words = tidy(text.name)
        is_heading = text.nearest(frozenset(("heading",))) is not None
        sign = Sign(sentence.generalise(words), words, text.box, is_announced(text), listed[text], is_heading)
        is_lasting = template.slots_in(sign.text) or (not sign.listed and re.search(r"[^\W\d_]{3}", words))
        in_a_field = (
            not text.told_name
            and text.nearest(INPUTS)
            and text.box.w < WIDEST_FIELD * screen.box.w
            and len(texts) > SIGNS
        )
        if _ADDRESS.match(words):  # a browser shows a link's address while the pointer is on it
            continue
        if is_lasting and len(words) <= LONGEST_MESSAGE and not in_a_field and not words.endswith(("…", "...")):
            signs.append(sign)
    ranked = sorted({sign.shown: sign for sign in signs}.values(), key=rank_of)
    # On a new page, keep a fixed text too, because the record's own text may be out of view next time.
    fixed = [sign for sign in ranked[SIGNS:] if not template.slots_in(sign.text)][:1]
    return (*ranked[:SIGNS], *fixed)


def _is_listed(text: Element, new: list[Element]) -> bool:
    """Return whether the text is a row of a list or a line of a paragraph, which will be different next time."""
    if text.record and peers_of(text.record) and not is_announced(text):
        return True
    box, height = text.box, line_height(text)
    column = [
        one for one in new if abs(one.box.x - box.x) <= 2 and abs(line_height(one) - height) <= SAME_HEIGHT * height
    ]
    return not text.handle and sum(abs(one.box.cy - box.cy) <= LIST_REACH * height for one in column) >= LIST_LENGTH
