"""Judges whether a step's taught effect has come about."""

import math
from dataclasses import dataclass

from deskhand.screen import matching
from deskhand.screen.matching import LONGEST_QUOTE
from deskhand.screen.screen import Screen
from deskhand.screen.signs.messages import complaint_words, complaints, find_sign, is_announced
from deskhand.screen.signs.saving import has_emptied, has_value, new_records
from deskhand.screen.transition import Transition
from deskhand.task.formats.portability import same_program
from deskhand.task.model.step_effects import Effect, Sign
from deskhand.task.model.steps import Step
from deskhand.task.step_risk import rank_of
from deskhand.task.text import template

# Where the lesson's change had no words to go by, this share of it must come again, counted up to so many items.
LEAST_CHANGE, MOST_COUNTED = 0.25, 40
SHORTEST_MESSAGE = 3  # words


@dataclass(frozen=True)
class Verdict:
    seen: str = ""  # what confirms the step
    complaint: str = ""  # what came in its place
    stirred: bool = False  # the right windows are there, and something of substance changed


def expects_nothing(effect: Effect) -> bool:
    return not (is_marked(effect) or effect.new_items or effect.lost_items or effect.repaints)


def is_marked(effect: Effect) -> bool:
    """Whether a window or words showed that the step had worked."""
    return bool(effect.opens or effect.closes or effect.title or effect.signs)


def judge(step: Step, change: Transition, values: template.Values, strict: bool) -> Verdict:
    """`strict` is for a step that nothing after it will show to have failed: the last, or one that commits."""
    verdicts = []
    for effect in (step.effect, *(other for other in step.other_effects if not other.saves)):
        verdicts.append(verdict := _judge(effect, step.place.app, change, values, strict))
        if verdict.seen:
            return verdict
    return min(verdicts, key=lambda verdict: bool(verdict.complaint))


def result_shows(step: Step, screen: Screen, values: template.Values) -> bool:
    """Return whether the screen has the words or the title that the step brought up in a lesson."""
    for effect in (step.effect, *step.other_effects):
        if signs := awaited_signs(effect, strict=True):
            if any(find_sign(screen, screen.texts, sign, values) for sign in signs):
                return True
        elif effect.title and matching.says(effect.title, values, screen.window.title):
            return True
    return False


def _judge(effect: Effect, app: str, change: Transition, values: template.Values, strict: bool) -> Verdict:
    windows = [window for window in change.opened if window.kind != "popup"]
    if (
        windows
        and effect.opens in (None, "popup")
        and (windows[0].kind == "dialog" or (strict and same_program(windows[0].app, app)))
    ):
        said = next(iter(complaints(change.after, change.after.texts).values()), "")
        return Verdict(complaint=f'the screen says "{said}"' if said else f'a dialog opened ("{windows[0].title}")')
    came = [window for window in change.opened if (window.kind == "popup") == (effect.opens == "popup")]
    if (effect.opens and not came) or (effect.closes and not change.closed):
        return Verdict(complaint=_complaint(effect, change, values))
    if complaint := _other_record(effect, change, values) or (strict and _untaught_message(effect, change, values)):
        return Verdict(complaint=complaint)
    seen = _confirmation(effect, change, values, strict)
    if (strict or not seen or windows) and (complaint := _complaint(effect, change, values, seen)):
        return Verdict(complaint=complaint)
    return Verdict(seen, stirred=bool(seen or came or change.closed or change.new or change.lost))


def _other_record(effect: Effect, change: Transition, values: template.Values) -> str:
    """Say so if the row with this run's name has come, but not with the other values that were entered."""
    known = all(name in values for text in effect.record for name in template.slots_in(text))
    wanted = [template.fill(text, values) for text in effect.record if known]
    own = [texts for texts in new_records(change) if has_value(texts, wanted[0])] if wanted else []
    if not own or any(all(has_value(texts, value) for value in wanted if value) for texts in own):
        return ""
    lacking = next(value for value in wanted if value and not has_value(own[-1], value))
    return f'the saved row says "{", ".join(own[-1])[:LONGEST_QUOTE]}", and not "{lacking}"'


def _untaught_message(effect: Effect, change: Transition, values: template.Values) -> str:
    """Where the lesson got no message, any message is taken for a refusal, in whatever language."""
    if is_marked(effect) or effect.new_items or effect.saves or effect.is_unseen:
        return ""
    told = (text for text in change.new if text.handle and text.is_in_view and not (text.record or text.control))
    messages = (text for text in told if is_announced(text) or len(template.words_of(text.name)) >= SHORTEST_MESSAGE)
    return next((f'the screen says "{matching.tidy(text.name)[:LONGEST_QUOTE]}"' for text in messages), "")


def _complaint(effect: Effect, change: Transition, values: template.Values, confirmation: str = "") -> str:
    harmless = {*effect.usual_complaints, *complaint_words(" ".join((*values.values(), effect.title)))}
    harmless |= {word for sign in effect.signs for word in complaint_words(sign.shown)}
    found, title = complaints(change.after, change.new), change.after.window.title
    if title != change.before.window.title:
        found = dict.fromkeys(complaint_words(title), title) | found
    found |= dict.fromkeys(complaint_words(confirmation), confirmation)
    return next((f'the screen says "{text}"' for word, text in reversed(found.items()) if word not in harmless), "")


def awaited_signs(effect: Effect, strict: bool) -> list[Sign]:
    """Any one of them will do. But where the lesson ended on a message, nothing else does."""
    return [sign for sign in effect.signs if strict and rank_of(sign) == 0] or list(effect.signs)


def _confirmation(effect: Effect, change: Transition, values: template.Values, strict: bool) -> str:
    title, signs = change.after.window.title, awaited_signs(effect, strict)
    if effect.opens == "popup":
        return "a menu or list opened"
    needs_message = strict and any(rank_of(sign) == 0 for sign in signs)
    titled = bool(effect.title) and matching.says(effect.title, values, title)
    titled &= title != change.before.window.title or bool(change.opened) or effect.closes
    if strict and not titled and lacks_a_value(effect, values, title):
        return ""
    if titled and (effect.opens or effect.closes) and not needs_message:
        return f'the window is now "{title}"'
    for sign in signs:
        if text := find_sign(change.after, change.new, sign, values):
            return f'"{text}" appeared'
    if effect.removes and signs and _is_gone(effect, change):
        # The same message may still stand from the last time.
        for sign in (sign for sign in signs if not template.slots_in(sign.text) and not change.new):
            if text := find_sign(change.after, change.after.texts, sign, values):
                return f'what I clicked went away, and "{text}" shows'
    if effect.closes and not effect.opens and not needs_message:
        return "the menu or list closed" if change.before.window.id == change.after.window.id else "the window closed"
    if titled and template.slots_in(effect.title) and not needs_message and not signs:
        return f'the window is now "{title}"'
    return "" if signs else _wordless(effect, change, titled)


def _wordless(effect: Effect, change: Transition, titled: bool) -> str:
    if effect.opens:
        return "" if effect.title else "a window opened"
    if effect.new_items or effect.lost_items:
        wanted = math.ceil(LEAST_CHANGE * min(max(effect.new_items, effect.lost_items), MOST_COUNTED))
        changed = len(change.new) or (effect.lost_items and len(change.lost))
        return "the window changed as in the lesson" if changed >= wanted else ""
    if effect.title:
        return f'the window is now "{change.after.window.title}"' if titled else ""
    if effect.empties and (is_empty := has_emptied(change)) is not None:
        return "the form emptied" if is_empty else ""
    if effect.repaints:
        return "the window changed" if change.changes else ""
    return "the lesson showed no change either"


def _is_gone(effect: Effect, change: Transition) -> bool:
    return len(change.lost) >= math.ceil(LEAST_CHANGE * min(max(effect.lost_items, 1), MOST_COUNTED))


def lacks_a_value(effect: Effect, values: template.Values, title: str) -> bool:
    """Return whether the title should name this run's record, and does not.

    Its other words may differ. So may a value in another letter case, which is often a code that only looked like it.
    """
    holes = (one for one in template.holes_in(effect.title) if one.spelling not in ("lower", "upper"))
    shown = (hole.filled(values) for hole in holes if hole.name in values)
    return not all(matching.says(f"{{*}} {template.escape(value)} {{*}}", {}, title) for value in shown)
