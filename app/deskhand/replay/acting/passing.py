"""Decides when a run may go on past a step that did not bring about what it did in the lesson.

That is never so for a step that commits, or for the last one. Any other is checked again by the steps after it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from deskhand.replay.acting.effect_check import is_marked
from deskhand.replay.finding.search import SAME_VALUE_SECONDS
from deskhand.screen.contents.echo import only_broke_a_line
from deskhand.screen.element import Element
from deskhand.screen.matching import says
from deskhand.screen.pixels.canvas import MARGIN
from deskhand.screen.relations import is_level
from deskhand.screen.signs.messages import find_sign, is_announced
from deskhand.screen.signs.progress import is_busy
from deskhand.screen.transition import Transition
from deskhand.task.display.geometry import Box
from deskhand.task.model.step_effects import Sign
from deskhand.task.model.steps import Clicking, Keying, Pointed, Step, Typing
from deskhand.task.text import template
from deskhand.task.text.template import ANY_TEXT, Hole, Values, slots_in, wording_of, words_of

# After so long a changed, still screen on which the next target has appeared counts in place of the taught words.
OTHER_WORDS_SECONDS = 1.0
# How long a change without words, such as a highlight, is waited for. It may have been so already.
WORDLESS_SECONDS = 1.5
SLOWER = 5  # a change is given this many times its taught time
SMALL_EFFECT = 4  # texts and icons that came or went
TOOLBAR_EFFECT = 20  # those that a sheet's bars change when a cell is left


class Sight(NamedTuple):
    """One look at what has become of a step."""

    change: Transition
    is_stirred: bool  # the right windows are there, and something of substance changed
    still: float  # for how many seconds nothing has moved
    waited: float
    is_late: bool  # patience has run out


@dataclass
class Passing:
    step: Step
    following: Sequence[Step | None]  # each gesture that may come next, the one that is sure to last
    values: Values
    # Whether the next step's target shows. With True, it must have come since the input.
    next_is_ready: Callable[[bool], bool]
    may_change_data: bool
    clicked: Element | None  # as it was before the click

    def reason(self, sight: Sight) -> str:
        """Return why the run may go on, or "". The surest reason comes first."""
        reasons = (
            (self._shows_the_record, "it shows the record"),
            (self._was_so_already, "nothing changed, so it was as the lesson left it"),
            (self._was_selected, "it was selected already"),
            (self._is_selected, "it is selected now"),
            (self._brought_the_next_target, "the next step's target appeared"),
            (self._brought_the_taught_title, "the window has the title that it had in the lesson"),
            (self._began_a_line, "it began a new line"),
            (self._entered_a_value, "the window changed, though I could not read the text back"),
            (self._brought_other_scenery, "the window changed, though not quite as in the lesson"),
            (self._has_the_taught_words, "what the lesson brought up was there already"),
        )
        return next((reason for holds, reason in reasons if holds(sight)), "")

    @property
    def _stays_in_its_view(self) -> bool:
        effect = self.step.effect
        return not (effect.opens or effect.closes or effect.title)

    @property
    def _is_small(self) -> bool:
        return self._stays_in_its_view and self.step.effect.new_items + self.step.effect.lost_items <= SMALL_EFFECT

    @property
    def _signs_of_the_record(self) -> list[Sign]:
        """A panel that is to show the record may come late, and the next step must not act on the last record's."""
        return [sign for sign in self.step.effect.signs if slots_in(sign.text) and not sign.listed]

    @property
    def _awaits_a_value(self) -> bool:
        return any(slots_in(sign.text) for sign in self.step.effect.signs)

    def _shows_the_record(self, sight: Sight) -> bool:
        """The words after the record's name were the lesson's record's own, as its address is after a sender."""
        effect, after = self.step.effect, sight.change.after
        if self.may_change_data or sight.still < OTHER_WORDS_SECONDS or effect.opens or effect.closes:
            return False
        signs = (replace(sign, text=_up_to_its_value(sign.text)) for sign in self._signs_of_the_record)
        worded = [sign for sign in signs if words_of(wording_of(sign.text))]  # a bare name is in the list too
        outside = [text for text in after.texts if not (self.clicked and is_level(text.box, self.clicked.box))]
        return any(find_sign(after, outside, sign, self.values) for sign in worded)

    def _was_so_already(self, sight: Sight) -> bool:
        effect = self.step.effect
        return (
            self._is_small and not is_marked(effect) and sight.waited > max(WORDLESS_SECONDS, SLOWER * effect.seconds)
        )

    def _was_selected(self, sight: Sight) -> bool:
        was_selected = self.clicked is not None and _may_have_been_selected(self.clicked)
        return was_selected and sight.still >= OTHER_WORDS_SECONDS and self.next_is_ready(False)

    def _is_selected(self, sight: Sight) -> bool:
        effect, now = self.step.effect, sight.change.after.by_handle.get(self.clicked.handle) if self.clicked else None
        is_selected = bool(now and now.record and now.is_selected) and not (effect.opens or effect.title)
        return is_selected and sight.still >= OTHER_WORDS_SECONDS and not self._awaits_a_value

    def _has_come_to_rest(self, sight: Sight) -> bool:
        return sight.is_stirred and (sight.still >= OTHER_WORDS_SECONDS or sight.is_late) and not self._needs_its_view()

    def _brought_the_next_target(self, sight: Sight) -> bool:
        """A small effect, like a count that goes up, may be out of view. The target then need not be new."""
        must_be_new = not (self._is_small and sight.still >= WORDLESS_SECONDS)
        return self._has_come_to_rest(sight) and self.next_is_ready(must_be_new)

    def _brought_the_taught_title(self, sight: Sight) -> bool:
        """The title names the folder or the page that was opened. What it holds may have changed since the lesson."""
        effect, before, after = self.step.effect, sight.change.before.window.title, sight.change.after.window.title
        is_telling = any(sign.heading or sign.announced for sign in effect.signs) or self._awaits_a_value
        has_it = bool(effect.title) and after != before and says(effect.title, self.values, after)
        return has_it and not is_telling and self._has_come_to_rest(sight) and not is_busy(sight.change.after)

    def _began_a_line(self, sight: Sight) -> bool:
        """In the lesson, the screen may still have been answering the text before this Enter."""
        is_enter = isinstance(self.step, Keying) and self.step.chord == "enter" and self._stays_in_its_view
        return is_enter and isinstance(self.following[0], Typing) and only_broke_a_line(sight.change)

    def _entered_a_value(self, sight: Sight) -> bool:
        """Text that was entered may be too long for its cell. That it arrived was seen as it was typed."""
        effect = self.step.effect
        shows_only_it = bool(effect.signs) and not words_of(wording_of(effect.signs[0].text))
        is_an_entry = isinstance(self.step, Keying) and self._stays_in_its_view and effect.new_items <= TOOLBAR_EFFECT
        return is_an_entry and shows_only_it and self._has_come_to_rest(sight)

    def _brought_other_scenery(self, sight: Sight) -> bool:
        """A status line or a count may have other words in a run. Another view or a message may not."""
        effect, change = self.step.effect, sight.change
        if not self._stays_in_its_view or any(map(is_announced, change.new)):
            return False
        if not effect.signs:  # how many things a step changes depends on the data
            own = (self.clicked.control or self.clicked).box.grown(MARGIN) if self.clicked else Box(0, 0, 0, 0)
            has_answered = sight.is_stirred or not all(map(own.covers, change.changes))
            return has_answered and (sight.is_late or sight.still > SAME_VALUE_SECONDS) and not is_busy(change.after)
        is_telling = any(sign.heading or sign.announced for sign in effect.signs) or self._awaits_a_value
        is_small = max(effect.new_items, len(change.new)) <= SMALL_EFFECT
        return sight.is_late and is_small and not is_telling and self._has_come_to_rest(sight)

    def _has_the_taught_words(self, sight: Sight) -> bool:
        """Keys have no target of their own that would show the step to have failed."""
        after, signs = sight.change.after, self.step.effect.signs
        has_waited = sight.is_late or (not self.may_change_data and sight.still > SAME_VALUE_SECONDS)
        if not (has_waited and signs and isinstance(self.following[-1], Pointed)) or self._needs_its_view():
            return False
        return all(find_sign(after, after.texts, sign, self.values) for sign in signs)

    def _needs_its_view(self) -> bool:
        """Return whether the next step presses the same button again, which any page of a wizard has."""
        step = self.step
        if not isinstance(step, Clicking):
            return False
        # From pixels it is not known which of the new texts is the heading.
        if not any(sign.heading or not (step.target.traits.exact or sign.listed) for sign in step.effect.signs):
            return False
        return any(isinstance(one, Clicking) and one.target.text == step.target.text for one in self.following)


def _up_to_its_value(text: str) -> str:
    pieces = list(template.parts(text))
    last = max(index for index, piece in enumerate(pieces) if isinstance(piece, Hole) and not piece.is_open)
    kept = (template.escape(piece) if isinstance(piece, str) else str(piece) for piece in pieces[: last + 1])
    return f"{''.join(kept)} {Hole(ANY_TEXT)}"


def _may_have_been_selected(element: Element) -> bool:
    """Qt does not tell which of its tabs is in front."""
    tab = element.control
    tabs = tab.parent.children if tab and tab.role == "tab" and tab.handle and tab.parent else []
    return element.is_selected or (bool(tabs) and not any(one.is_selected for one in tabs))
