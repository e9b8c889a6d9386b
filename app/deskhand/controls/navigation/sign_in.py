"""Recognises the steps of signing in, so that a run does them only when the application asks for them."""

import itertools
import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from deskhand.controls.control import Control
from deskhand.controls.hands import Hands
from deskhand.controls.lesson_view import Interpretation, LessonView, Passage
from deskhand.locate.outcome import Found
from deskhand.screen.signs.sign_in_page import is_a_sign_in_page
from deskhand.task import step_risk, tree
from deskhand.task.model.step_parts import gestures_of, slots_of
from deskhand.task.model.steps import BaseStep, Clicking, Keying, Step, Typing
from deskhand.task.text.template import slots_in
from deskhand.task.wording import words_on
from deskhand_resources import vocabulary


class SignIn(Control):
    """This control only marks steps. The interpreter calls `is_asked_for` before it does them."""

    name, order = "sign in", 70

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        last = lesson.recent[-1]
        step, scene = last.step, last.scene
        if isinstance(step, Typing):
            is_code = vocabulary("one_time_codes").search(scene.label) and re.fullmatch(r"[\d ]{6,9}", scene.typed)
            if not is_code or lesson.sentence.has(scene.typed):
                return None
            lesson.release(last)
            return Interpretation(
                1,
                [
                    *last.steps[:-1],
                    replace(step, text=lesson.sentence.code(), secret=True, echo="unseen", signs_in=True),
                ],
            )
        if not (last.click or (isinstance(step, Keying) and step.chord == "enter")) or not step_risk.acts_on_entries(
            step
        ):
            return None
        form = list(itertools.takewhile(_is_entry, lesson.recent[-2::-1]))
        steps = [one for passage in (*form[::-1], last) for one in passage.steps]
        typed = [one for one in steps if isinstance(one, Typing)]
        # A sign-in that the sentence names is never skipped, because someone else may be signed in.
        is_said = set(slots_in(lesson.sentence.template())) & {name for one in steps for name in slots_of(one)}
        is_labelled = bool(vocabulary("sign_ins").fullmatch(words_on(step)))
        is_form = bool(typed) and (any(one.signs_in for one in typed) or is_a_sign_in_page(scene.screen))
        if is_said or (step.commits and not typed) or not (is_labelled or is_form):
            return None
        return Interpretation(len(form) + 1, [_marked(one) for one in steps])


def _marked(step: Step) -> Step:
    def marked(record: Any) -> Any:
        return replace(record, signs_in=True, commits=False) if isinstance(record, BaseStep) else record

    return tree.rewritten(step, marked)


def _is_entry(passage: Passage) -> bool:
    return not step_risk.acts_on_entries(passage.step) and not (
        isinstance(passage.step, Clicking) and passage.step.signs_in
    )


def is_asked_for(steps: Sequence[Step], hands: Hands) -> bool:
    """Return whether this stage of signing in shows.

    Its fields alone do not prove it, because an ordinary form may have an "Email" field too.
    """
    gestures = [gesture for step in steps for gesture in gestures_of(step)]
    targets = [(one.target, one.place) for one in gestures if isinstance(one, Clicking)]
    targets = targets or [(one.into, one.place) for one in gestures if isinstance(one, Typing) and one.into]
    if not all(isinstance(hands.glance(target, place), Found) for target, place in targets):
        return False
    is_labelled = any(vocabulary("sign_ins").fullmatch(words_on(one)) for one in gestures)
    asks_for_code = any(vocabulary("one_time_codes").search(f"{target.text} {target.name}") for target, _ in targets)
    return is_labelled or asks_for_code or any(map(is_a_sign_in_page, hands.screens(steps[0].place)))
