"""Waits for a step's effect: the next step gets no input before it, and the run no "done" without it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from deskhand.desktop.documents import written_at
from deskhand.replay.acting.effect_check import Verdict, awaited_signs, expects_nothing, is_marked, judge, lacks_a_value
from deskhand.replay.executor import Executor
from deskhand.screen.screen import TREE_LAG, Screen
from deskhand.screen.screens import screen_of
from deskhand.screen.signs.messages import LONGEST_MESSAGE, find_sign, is_announced
from deskhand.screen.signs.saving import has_emptied
from deskhand.screen.transition import Transition, opened_since, window_of_effect
from deskhand.task.display.accessible import Role
from deskhand.task.display.frame import Frame, Window
from deskhand.task.errors import Stuck
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.steps import Clicking, Keying, Pointed, Step
from deskhand.task.text.template import Values, fill, slots_in, wording_of, words_of

# A screen is judged once it has been still this long, and at least this often if it never is.
STILL, JUDGE_EVERY = 0.06, 0.4
# An error may follow a first sign of success, and a progress dialog may pass.
LAST_WORD_SECONDS, SILENT_STEP_SECONDS, COMPLAINT_SECONDS = 0.25, 0.6, 2.0
# After so long a changed, still screen on which the next target has appeared counts in place of the taught words.
OTHER_WORDS_SECONDS = 1.0
# How long a change without words, such as a highlight, is waited for. It may have been so already.
WORDLESS_SECONDS = 1.5
SMALL_EFFECT = 4  # texts and icons that came or went
TOOLBAR_EFFECT = 20  # those that a sheet's bars change when a cell is left
# After a step that shows nothing: before one that will find its own target, and before keys.
BEFORE_POINTING, BEFORE_KEYS = 0.03, 0.08
# A screen that never rests is given so many times the wait for a last word, and a change so many times its taught time.
RESTLESS, SLOWER = 8, 5
_HEADING: frozenset[Role] = frozenset(("heading",))


class Watch:
    """The screen just before an input, to compare later looks with."""

    def __init__(self, executor: Executor, window: Window, document: Path | None = None) -> None:
        self._executor, self._window, self.frame = executor, window, executor.frame
        self._known = {one.id: executor.last_screen(one) for one in self.frame.windows}
        self._before: dict[int, Screen] = {}
        self._last: Transition | None = None
        self.document, self._written = document, written_at(document) if document else 0

    @property
    def has_saved(self) -> bool:
        """Whether the document has been written to the disk since."""
        return self.document is not None and written_at(self.document) > self._written

    def change(self, frame: Frame | None = None) -> Transition:
        """Up to the last look, or up to an earlier frame, of which there are only the pixels."""
        now = frame or self._executor.frame
        shown = window_of_effect(self.frame, now, self._window)
        after = screen_of(frame, shown) if frame else self._executor.screen(shown)
        if not self._last or self._last.after is not after:
            self._last = Transition(
                self.before(shown), after, opened_since(self.frame, now, self._window), not now.window(self._window.id)
            )
        return self._last

    def before(self, window: Window) -> Screen:
        """Its last tree, with the pixels of the very moment."""
        if window.id not in self._before:
            known, window = self._known.get(window.id), self.frame.window(window.id) or window
            is_same = known is not None and known.window.box == window.box
            self._before[window.id] = (
                known.at_frame(self.frame, window) if known and is_same else screen_of(self.frame, window)
            )
        return self._before[window.id]


@dataclass
class Confirmation:
    step: Step
    following: Step | None
    watch: Watch
    executor: Executor
    values: Values
    # Whether the next step's target shows. With True, it must have come since the input.
    next_is_ready: Callable[[bool], bool]
    clear_away: Callable[[], bool]
    optional: Sequence[Step | None] = ()  # the gestures that may come before `following`
    was_selected: bool = False  # the step clicked an entry that was selected already
    clicked: str = ""  # the handle of what it clicked
    _seen_in_pixels: Transition | None = None

    @property
    def _strict(self) -> bool:
        return self.following is None or self.step.commits

    def wait(self, patience: float) -> str:
        """What showed that the step worked."""
        executor, effect = self.executor, self.step.effect
        if expects_nothing(effect) and not self._strict:
            executor.wait(BEFORE_POINTING if isinstance(self.following, Pointed) else BEFORE_KEYS)
            return "the lesson showed no change either"
        started, verdict, judged, told = executor.now(), Verdict(), None, False
        if not expects_nothing(effect):  # a tree is not worth reading before the picture has answered
            executor.until(lambda frame: frame is not self.watch.frame, JUDGE_EVERY)
        while True:
            executor.settle(STILL, JUDGE_EVERY)
            waited = executor.now() - started
            still, late = min(executor.still_for, waited), waited > patience
            if (change := self.watch.change()) is not judged:
                judged, verdict = change, self._judged(change, verdict)
                if not verdict.seen and self.clear_away():
                    continue
            if not (verdict.seen or verdict.complaint) and (still > TREE_LAG or late):
                verdict = self._from_pixels(change) or verdict
            if seen := self._conclusion(self._by_the_disk(verdict), change, still, waited, late):
                return seen
            if late:
                raise Stuck(f"I did it, but could not confirm it: {self._awaited(change)}. Please check.")
            if waited > COMPLAINT_SECONDS and not told:
                executor.tell({"event": "waiting", "message": "Waiting for the screen to answer."})
                told = True
            executor.wait()

    def _by_the_disk(self, verdict: Verdict) -> Verdict:
        """A file on the disk is the surest proof. Where the lesson had it, nothing on the screen takes its place."""
        if self.watch.has_saved and not verdict.complaint:
            return Verdict(f"{self.watch.document and self.watch.document.name} was saved")
        return Verdict(complaint=verdict.complaint) if self.watch.document and self.step.effect.saves else verdict

    def _judged(self, change: Transition, earlier: Verdict) -> Verdict:
        """What was seen once stays seen, as a message may be brief, unless a complaint follows it."""
        verdict = judge(self.step, change, self.values, self._strict)
        lasts = earlier.seen and (self.step.effect.signs or isinstance(self.step, Keying))
        return earlier if lasts and not verdict.complaint else verdict

    def _from_pixels(self, change: Transition) -> Verdict | None:
        """For what a tree leaves out, and for a message that was gone before it could be judged."""
        if change.after.is_exact and self._seen_in_pixels is not change:
            self._seen_in_pixels = change
            if (verdict := judge(self.step, change.in_pixels, self.values, self._strict)).seen and not self._tree_knows(
                change
            ):
                return verdict
        while self.executor.glimpses and self.step.effect.signs:
            if (frame := self.executor.glimpses.popleft()) is not change.after.frame:
                if (verdict := judge(self.step, self.watch.change(frame).in_pixels, self.values, self._strict)).seen:
                    return verdict
        return None

    def _tree_knows(self, change: Transition) -> bool:
        """Whether it has told that the form is still full, or of another message in the place of the taught one."""
        if self.step.effect.empties and not self.step.effect.signs and has_emptied(change) is False:
            return True
        return any(sign.announced for sign in self.step.effect.signs) and any(map(is_announced, change.new))

    def _conclusion(self, verdict: Verdict, change: Transition, still: float, waited: float, late: bool) -> str:
        effect = self.step.effect
        if verdict.seen:
            linger = LAST_WORD_SECONDS if effect.signs or effect.title else SILENT_STEP_SECONDS
            return (
                verdict.seen
                if not self._strict or still >= linger or waited > RESTLESS * linger + effect.seconds
                else ""
            )
        if verdict.complaint:
            if late or ("says" in verdict.complaint and still >= COMPLAINT_SECONDS):
                raise Stuck(f"I did it, but {verdict.complaint}. Please check.")
            return ""
        if self._strict:
            return ""
        is_small = effect.new_items + effect.lost_items <= SMALL_EFFECT and not (
            effect.opens or effect.closes or effect.title
        )
        if is_small and not is_marked(effect) and waited > max(WORDLESS_SECONDS, SLOWER * effect.seconds):
            return "nothing changed, so it was as the lesson left it"
        if self.was_selected and still >= OTHER_WORDS_SECONDS and self.next_is_ready(False):
            return "it was selected already"
        record = change.after.by_handle.get(self.clicked) if not (effect.opens or effect.title) else None
        if (
            record
            and record.record
            and record.is_selected
            and still >= OTHER_WORDS_SECONDS
            and not self._awaits_a_value()
        ):
            return "it is selected now"
        if self._needs_its_view():
            return ""
        if verdict.stirred and (still >= OTHER_WORDS_SECONDS or late):
            # A small effect, like a count that goes up, may be out of view.
            if self.next_is_ready(not (is_small and still >= WORDLESS_SECONDS)):
                return "the next step's target appeared"
            # Text that was entered may be too long for its cell. That it arrived was seen as it was typed.
            if isinstance(self.step, Keying) and _only_enters_a_value(effect):
                return "the window changed, though I could not read the text back"
        if late and verdict.stirred and self._brought_only_scenery(change):
            return "the window changed a little, as it did in the lesson"
        # Keys have no target of their own that would show the step to have failed.
        if late and effect.signs and isinstance(self.following, Pointed):
            if all(find_sign(change.after, change.after.texts, sign, self.values) for sign in effect.signs):
                return "what the lesson brought up was there already"
        return ""

    def _brought_only_scenery(self, change: Transition) -> bool:
        """A status line or a count may have other words in a run. Another view or a message may not."""
        effect = self.step.effect
        is_telling = any(sign.heading or sign.announced for sign in effect.signs) or self._awaits_a_value()
        is_small = max(effect.new_items, len(change.new)) <= SMALL_EFFECT and not any(map(is_announced, change.new))
        return is_small and not (is_telling or effect.opens or effect.closes or effect.title)

    def _awaits_a_value(self) -> bool:
        """A panel that is to show the record may come late, and the next step must not act on the last record's."""
        return any(slots_in(sign.text) for sign in self.step.effect.signs)

    def _needs_its_view(self) -> bool:
        """Return whether the next step presses the same button again, which any page of a wizard has."""
        step, following = self.step, self.following
        if not isinstance(step, Clicking):
            return False
        # From pixels it is not known which of the new texts is the heading.
        if not any(sign.heading or not (step.target.traits.exact or sign.listed) for sign in step.effect.signs):
            return False
        return any(
            isinstance(one, Clicking) and one.target.text == step.target.text for one in (following, *self.optional)
        )

    def _awaited(self, change: Transition) -> str:
        effect = self.step.effect
        if effect.saves and self.watch.document:
            return f"{self.watch.document.name} was not saved"
        if effect.opens:
            return "no menu or list opened" if effect.opens == "popup" else "the taught window did not open"
        if effect.closes and not change.closed:
            return "the window did not close"
        signs = awaited_signs(effect, self._strict)
        if signs and not lacks_a_value(effect, self.values, change.after.window.title):
            other = next((text.name.strip() for text in change.new if is_announced(text)), "")
            other = other or next((text.name.strip() for text in change.new if text.nearest(_HEADING)), "")
            instead = f', but "{other[:LONGEST_MESSAGE]}" did' if other else ""
            return f'"{fill(signs[0].text, self.values)}" did not appear{instead}'
        if effect.title:
            return f'the window did not become "{fill(effect.title, self.values)}"'
        return "the screen did not change as it did in the lesson"


def _only_enters_a_value(effect: Effect) -> bool:
    stays = not (effect.opens or effect.closes or effect.title) and effect.new_items <= TOOLBAR_EFFECT
    return stays and bool(effect.signs) and not words_of(wording_of(effect.signs[0].text))
