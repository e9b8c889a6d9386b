"""Waits for a step's effect: the next step gets no input before it, and the run no "done" without it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from deskhand.desktop.documents import written_at
from deskhand.replay.acting.effect_check import Verdict, awaited_signs, expects_nothing, judge, lacks_a_value
from deskhand.replay.acting.passing import Passing, Sight
from deskhand.replay.executor import Executor
from deskhand.screen.screen import TREE_LAG, Screen
from deskhand.screen.screens import screen_of
from deskhand.screen.signs.messages import LONGEST_MESSAGE, is_announced
from deskhand.screen.signs.saving import has_emptied
from deskhand.screen.transition import Transition, opened_since, window_of_effect
from deskhand.task.display.accessible import Role
from deskhand.task.display.frame import Frame, Window
from deskhand.task.errors import Stuck
from deskhand.task.model.steps import Keying, Pointed, Step, Typing
from deskhand.task.text.template import Values, fill

# A screen is judged once it has been still this long, and at least this often if it never is.
STILL, JUDGE_EVERY = 0.06, 0.4
# An error may follow a first sign of success, and a progress dialog may pass.
LAST_WORD_SECONDS, SILENT_STEP_SECONDS, COMPLAINT_SECONDS = 0.25, 0.6, 2.0
# After a step that shows nothing: before one that will find its own target, and before keys.
BEFORE_POINTING, BEFORE_KEYS = 0.03, 0.08
RESTLESS = 8  # a screen that never rests is given this many times the wait for a last word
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
        """Return what has changed by the last look, or by an earlier frame, which has only pixels."""
        now = frame or self._executor.frame
        shown = window_of_effect(self.frame, now, self._window)
        after = screen_of(frame, shown) if frame else self._executor.screen(shown)
        if not self._last or self._last.after is not after:
            self._last = Transition(
                self.before(shown), after, opened_since(self.frame, now, self._window), not now.window(self._window.id)
            )
        return self._last

    def before(self, window: Window) -> Screen:
        """Return the window as it was before the input: its last tree, with the pixels of that moment."""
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
    passing: Passing
    clear_away: Callable[[], bool]
    _seen_in_pixels: Transition | None = None

    @property
    def _strict(self) -> bool:
        return self.following is None or self.step.commits

    def wait(self, patience: float) -> str:
        """Wait for the step's effect, and return what showed that it worked."""
        executor, effect = self.executor, self.step.effect
        if expects_nothing(effect) and not self._strict:
            executor.wait(BEFORE_POINTING if self._next_waits_for_itself() else BEFORE_KEYS)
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

    def _next_waits_for_itself(self) -> bool:
        """A click waits for its target, and a text for the focus in its field if the application tells of that."""
        following, screen = self.following, self.executor.last_screen(self.executor.frame.active)
        has_a_field = isinstance(following, Typing) and following.into and (following.into.name or following.into.text)
        return isinstance(following, Pointed) or bool(has_a_field and screen and screen.knows_states)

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
        """Judge by the pixels, which show what a tree leaves out, and a message that has gone since."""
        if change.in_pixels is not change and self._seen_in_pixels is not change:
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
        return self.passing.reason(Sight(change, verdict.stirred, still, waited, late))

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
