"""Waits for a step's effect: the next step gets no input before it, and the run no "done" without it."""

import operator
from collections.abc import Callable
from functools import partial

from deskhand.replay.evidence import Verdict, expects_nothing, judge
from deskhand.replay.executor import Executor
from deskhand.sight.completions import is_completed, stands_alone
from deskhand.sight.reading import blurred
from deskhand.sight.signs import find_sign
from deskhand.sight.stage import stage_of
from deskhand.task.errors import Stuck
from deskhand.task.frame import Frame, Window
from deskhand.task.model import Effect, Pointed, Press, Step, Type
from deskhand.task.template import Values, fill, wording_of, words_of

# A screen is judged once it has been still this long, and at least this often if it never is.
STILL, JUDGE_EVERY = 0.06, 0.5
# An error may follow a first sign of success, and a progress dialog may pass.
LAST_WORD_SECONDS = 0.25
SILENT_STEP_SECONDS = 0.6
COMPLAINT_SECONDS = 2.0
# After so long a changed, still screen on which the next target has appeared counts in place of the taught words.
OTHER_WORDS_SECONDS = 1.0
# How long a change without words, such as a highlight, is waited for. It may have been so already.
WORDLESS_SECONDS = 1.5
HALF_A_BLINK, LAST_KEYS_SECONDS = 0.3, 0.2
SMALL_EFFECT = 4  # phrases and icons that came or went


def confirm(
    step: Step,
    following: Step | None,
    before: tuple[Frame, Window],
    executor: Executor,
    values: Values,
    patience: float,
    next_is_ready: Callable[[bool], bool],
    clear_away: Callable[[], bool],
) -> str:
    """What showed that the step worked. `next_is_ready` looks for the next target, which may have to be new."""
    effect, strict = step.effect, following is None or step.commits
    if expects_nothing(effect) and not strict:
        executor.wait(0.03 if isinstance(following, Pointed) else 0.08)
        return "the lesson showed no change either"
    small = effect.new_items + effect.lost_items <= SMALL_EFFECT
    small &= not (effect.opens or effect.closes or effect.title or isinstance(step, Type))
    wordless = small and not effect.signs
    started = judged_at = executor.now()
    judged, verdict, told, uncompleted = None, Verdict(), False, False
    while True:
        frame = executor.settle(STILL, JUDGE_EVERY)
        stage = stage_of(before[0], frame, before[1], executor.scene_of)
        if frame is not judged:
            earlier, judged, judged_at, verdict = verdict, frame, executor.now(), judge(step, stage, values, strict)
            # The "changed" mark that Ctrl+S clears may not have come up yet.
            if (
                isinstance(step, Press)
                and wordless
                and not (effect.new_items or effect.lost_items)
                and not verdict.complaint
            ):
                verdict = earlier if earlier.seen else verdict
            if isinstance(step, Type) and step.alone and is_completed(stage, fill(step.text, values)):
                if uncompleted:
                    raise Stuck("The application keeps adding to the text that I typed. Please check.")
                executor.press("backspace")  # which takes the selected letters, and no others
                uncompleted = True
                executor.until(partial(operator.is_not, frame), WORDLESS_SECONDS)
                executor.settle(LAST_KEYS_SECONDS, 1)
                continue
            if uncompleted and isinstance(step, Type) and not verdict.complaint:
                text = fill(step.text, values)
                verdict = Verdict(f'"{text}" appeared' if stands_alone(stage, text) else "")
            if not verdict.seen and clear_away():
                continue
        waited = executor.now() - started
        still, late = min(executor.still_for, waited), waited > patience
        if isinstance(step, Type) and not verdict.seen and executor.now() - judged_at > HALF_A_BLINK:
            executor.look_afresh()
        if (
            verdict.seen
            and _is_partial_echo(step, verdict, values)
            and executor.now() - judged_at < LAST_KEYS_SECONDS
            and waited < 2
        ):
            executor.wait()  # the application may still be taking in the keys
            continue
        if verdict.seen:
            linger = LAST_WORD_SECONDS if effect.signs or effect.title else SILENT_STEP_SECONDS
            if not strict or still >= linger or waited > 8 * linger + effect.seconds:
                return verdict.seen
        elif verdict.complaint:
            if still >= (COMPLAINT_SECONDS if "says" in verdict.complaint else patience) or late:
                raise Stuck(f"I did it, but {verdict.complaint}. Please check.")
        elif not strict:
            if wordless and waited > max(WORDLESS_SECONDS, 5 * effect.seconds):
                return "nothing changed, so it was as the lesson left it"
            # A small effect, like a count that goes up, may be out of view.
            if (
                verdict.stirred
                and still >= OTHER_WORDS_SECONDS
                and next_is_ready(not (small and still >= WORDLESS_SECONDS))
            ):
                return "the next step's target appeared"
            # Text that was entered may be too long for its cell. That it arrived was seen as it was typed.
            if (
                isinstance(step, Press)
                and _only_fills_a_cell(effect)
                and verdict.stirred
                and still >= OTHER_WORDS_SECONDS
            ):
                return "the window changed, though I could not read the text back"
            # Keys have no target of their own that would show the step to have failed.
            if late and effect.signs and isinstance(following, Pointed):
                if all(find_sign(stage.after, stage.after.items, sign, values) for sign in effect.signs):
                    return "what the lesson brought up was there already"
        if late:
            raise Stuck(
                f"I did it, but could not confirm it: {_awaited(step, values, not stage.closed)}. Please check."
            )
        if waited > 2 and not told:
            executor.tell({"event": "waiting", "message": "Waiting for the screen to answer."})
            told = True
        executor.wait()


def _only_fills_a_cell(effect: Effect) -> bool:
    if effect.opens or effect.closes or effect.title or not effect.signs:
        return False
    return bool(effect.signs[0].enclosure) and not words_of(wording_of(effect.signs[0].text))


def _is_partial_echo(step: Step, verdict: Verdict, values: Values) -> bool:
    return isinstance(step, Type) and blurred(fill(step.text, values)) not in blurred(verdict.seen)


def _awaited(step: Step, values: Values, is_open: bool) -> str:
    effect = step.effect
    if isinstance(step, Type) and not effect.signs:
        return "the text did not appear, or not by itself" if step.alone else "the text did not appear"
    if effect.opens:
        return "no menu or list opened" if effect.opens == "popup" else "the taught window did not open"
    if effect.closes and is_open:
        return "the window did not close"
    if effect.signs:
        return f'"{fill(effect.signs[0].text, values)}" did not appear'
    if effect.title:
        return f'the window did not become "{fill(effect.title, values)}"'
    return "the screen did not change as it did in the lesson"
