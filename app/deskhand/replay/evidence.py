"""Judges whether a step's taught effect has come about."""

import difflib
import math
from dataclasses import dataclass

from msgspec.structs import replace

from deskhand.sight.patterns import is_all_of, share_shown
from deskhand.sight.reading import blurred
from deskhand.sight.signs import ENOUGH_OF_THE_WORDING, complaint_words, complaints, find_sign
from deskhand.sight.stage import Stage
from deskhand.task import template
from deskhand.task.geometry import Box
from deskhand.task.model import Effect, Mark, Step, Type

# How much of the lesson's change must come again where it had no words to go by.
LEAST_CHANGE = 0.25
# Typed text counts as read back with this share of it, or this many characters: it may be cut off or wrapped.
ECHO_SHARE, ECHO_CHARACTERS = 0.7, 10


@dataclass(frozen=True)
class Verdict:
    seen: str = ""  # what confirms the step
    complaint: str = ""  # what came in its place
    stirred: bool = False  # the right windows are there, and something of substance changed


def expects_nothing(effect: Effect) -> bool:
    return not (effect.opens or effect.closes or effect.title or effect.signs or _changes(effect) or effect.repaints)


def judge(step: Step, stage: Stage, values: template.Values, strict: bool) -> Verdict:
    """`strict` is for a step that nothing after it will show to have failed: the last, or one that commits."""
    verdicts = []
    for effect in (step.effect, *step.other_effects):
        verdicts.append(verdict := _judge(replace(step, effect=effect), stage, values, strict))
        if verdict.seen:
            return verdict
    return min(verdicts, key=lambda verdict: bool(verdict.complaint))


def _judge(step: Step, stage: Stage, values: template.Values, strict: bool) -> Verdict:
    effect = step.effect
    windows = [window for window in stage.opened if window.kind != "popup"]
    if windows and effect.opens in (None, "popup") and (strict or windows[0].kind == "dialog"):
        if windows[0].app == step.place.app or windows[0].kind == "dialog":
            said = next(iter(complaints(stage.after, stage.after.items).values()), "")
            return Verdict(complaint=f'the screen says "{said}"' if said else f'a dialog opened ("{windows[0].title}")')
    came = [window for window in stage.opened if (window.kind == "popup") == (effect.opens == "popup")]
    if (effect.opens and not came) or (effect.closes and not stage.closed):
        return Verdict(complaint=complaint_in(effect, stage, values))
    seen = _confirmation(step, stage, values, strict)
    if (strict or not seen or windows) and (complaint := complaint_in(effect, stage, values, seen)):
        return Verdict(complaint=complaint)
    return Verdict(seen, stirred=bool(seen or came or stage.closed or stage.new))


def _changes(effect: Effect) -> int:
    return effect.new_items + effect.lost_items


def complaint_in(effect: Effect, stage: Stage, values: template.Values, confirmation: str = "") -> str:
    harmless = {*effect.usual_complaints, *complaint_words(" ".join((*values.values(), effect.title)))}
    harmless |= {word for sign in effect.signs for word in complaint_words(sign.shown)}
    found = complaints(stage.after, stage.new)
    if stage.after.window.title != stage.before.window.title:
        found = dict.fromkeys(complaint_words(stage.after.window.title), stage.after.window.title) | found
    found |= dict.fromkeys(complaint_words(confirmation), confirmation)
    return next((f'the screen says "{text}"' for word, text in reversed(found.items()) if word not in harmless), "")


def is_message(sign: Mark) -> bool:
    """Words around a slot, like "{name} was saved": the surest sign that there is."""
    return bool(template.slots_in(sign.text) and template.words_of(template.wording_of(sign.text)))


def _confirmation(step: Step, stage: Stage, values: template.Values, strict: bool) -> str:
    effect, title = step.effect, stage.after.window.title
    if effect.opens == "popup":
        return "a menu or list opened"
    titled = bool(effect.title) and share_shown(effect.title, values, title) >= ENOUGH_OF_THE_WORDING
    titled &= title != stage.before.window.title or bool(stage.opened) or effect.closes
    if template.slots_in(effect.title) and strict and not titled:
        return ""
    signs = effect.signs[:1] if strict and effect.signs and is_message(effect.signs[0]) else effect.signs
    if titled and (effect.opens or effect.closes) and not (strict and signs and is_message(signs[0])):
        return f'the window is now "{title}"'
    for sign in signs if strict else sorted(signs, key=lambda sign: len(sign.shown)):  # short ones read faster
        if text := find_sign(stage.after, stage.new, sign, values):
            return f'"{text}" appeared'
    if effect.closes and not effect.opens and not (signs and is_message(signs[0])):
        return "the menu or list closed" if stage.before.window.id == stage.after.window.id else "the window closed"
    if signs:
        return ""
    if effect.opens:
        return "" if effect.title else "a window opened"
    if isinstance(step, Type) and step.echoes:
        return _echo(stage, template.fill(step.text, values), step.alone)
    if effect.new_items or effect.lost_items:
        wanted = math.ceil(LEAST_CHANGE * min(max(effect.new_items, effect.lost_items), 40))
        changed = len(stage.new) or (effect.lost_items and len(stage.lost))
        return "the window changed as in the lesson" if changed >= wanted else ""
    if effect.title:
        return f'the window is now "{title}"' if titled else ""
    if effect.repaints:
        return "the window changed" if stage.changes else ""
    return "the lesson showed no change either"


def _echo(stage: Stage, typed: str, alone: bool) -> str:
    changes = stage.changes
    wanted = blurred(typed)
    if not changes or len(wanted) <= 2 or not typed.isascii():
        return "the text appeared, though I could not read it back" if changes or not wanted else ""
    # A caret that touches a word makes it look like an icon.
    shown = (item.box for item in stage.after.items if item.box.h >= 6 and (item.words or item.box.w > item.box.h))
    touched = [box for box in shown if any(box.overlaps(change) for change in changes)]
    lines = sorted(touched, key=lambda box: abs(box.w / box.h - len(typed) / 1.8))[:4]
    rest = [i.box for i in stage.after.items if lines and i.box.same_row(lines[0]) and i.box.gap_x(lines[0]) < i.box.h]
    unreadable = not touched
    for box in [*lines, Box.around(rest)] if len(rest) > 1 else lines:
        reading = stage.after.read(box)
        shared = sum(
            block.size for block in difflib.SequenceMatcher(None, wanted, blurred(reading.text)).get_matching_blocks()
        )
        if alone and wanted in blurred(reading.text) and not is_all_of(reading.text, typed):
            return ""  # the field still held something, or the application completed the text
        if shared >= min(ECHO_SHARE * len(wanted), ECHO_CHARACTERS):
            return f'"{reading.text}" appeared'
        border = stage.after.control_around(box)
        unreadable |= not reading.is_text or bool(border and box.w > 0.75 * border.w)
    return "the text appeared, though I could not read it back" if unreadable else ""
