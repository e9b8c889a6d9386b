"""Teaches a click on each control of a stored screen, and resolves it on the screen's twins."""

import dataclasses
import math
import traceback
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from unittest import mock

from tally import Tally

from deskhand.bench import pointing
from deskhand.bench.truth import TrueControl, controls_of
from deskhand.locate.outcome import Ambiguous, Found, Outcome
from deskhand.locate.resolve import SearchHints, resolve
from deskhand.screen.element import Element
from deskhand.screen.matching import tidy
from deskhand.screen.screen import Screen
from deskhand.screen.screens import screen_of
from deskhand.task.display.frame import Frame, Window
from deskhand.task.model.steps import Click
from deskhand.task.wording import describe_target
from deskhand.teaching.recording.gestures import Gesture
from deskhand.teaching.recording.lesson_format import Moment
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.steps.builder import StepBuilder


class View:
    """One stored frame, with its screens worked out once."""

    def __init__(self, frame: Frame) -> None:
        self.frames = {"tree": frame, "pixels": dataclasses.replace(frame, trees={})}
        self._screens: dict[tuple[Window, bool], Screen] = {}
        self.tree = self.screen("tree")

    def screen(self, sense: str) -> Screen:
        return self.screen_of(self.frames[sense], self.frames[sense].active)

    def screen_of(self, frame: Frame, window: Window) -> Screen:
        """For this frame and for copies of it, which a `StepBuilder` makes."""
        if (key := (window, bool(frame.trees))) not in self._screens:
            self._screens[key] = screen_of(frame, window)
        return self._screens[key]

    @cached_property
    def namesakes(self) -> dict[tuple[str, str], list[Element]]:
        """By role and name, in the tree's order, and whether in view or not."""
        found = defaultdict(list)
        for element in self.tree.elements:
            found[element.role, tidy(element.name)].append(element)
        return found


def try_all(taught: View, twins: dict[str, View], sense: str, most: int | None, part: slice, where: str) -> Tally:
    """`most` controls are chosen evenly, and `part` is this process's share of them."""
    tally, controls = Tally(), list(pointing._shot(taught.frames["tree"], controls_of(taught.tree)).controls.items())
    for name, control in (controls[:: math.ceil(len(controls) / most)] if most and controls else controls)[part]:
        truths = {look: truth for look, twin in twins.items() if (truth := _same_control(control, taught, twin))}
        tally.counts[sense, "skipped"] += len(twins) - len(truths)
        if not truths:
            continue
        sentence = Sentence("Do it")  # a name in the sentence would be a slot, whose twins are rightly a stop
        try:
            step = _teach(taught, sense, control, sentence)
        except Exception as error:  # one fault must not hide the other results
            tally.counts[sense, "error"] += len(truths)
            tally.misses.append(f"{where}: error in teaching {name}: {_fault(error)}")
            continue
        for look, truth in truths.items():
            try:
                screen = twins[look].screen(sense)
                outcome = resolve(step.target, screen, sentence.values, SearchHints(step.place))
                verdict, detail = _verdict(outcome, truth, twins[look].tree, sense), _told(outcome)
            except Exception as error:
                verdict, detail = "error", _fault(error)
            tally.counts[sense, verdict] += 1
            if verdict not in ("right", "skipped"):
                described = f"taught as {describe_target(step.target, sentence.values)}"
                tally.misses.append(f"{where}, {look}: {verdict}: {name} {tuple(truth.box)}, {described}; {detail}")
    return tally


def _same_control(control: TrueControl, taught: View, twin: View) -> Element | None:
    """Some lists name only the rows in view. So where the whole trees differ in the count, those in view decide."""
    ours, theirs = (view.namesakes[control.role, control.name] for view in (taught, twin))
    if len(ours) != len(theirs):
        ours, theirs = ([one for one in named if one.visible.area] for named in (ours, theirs))
    if len(ours) != len(theirs):
        return None
    return theirs[[taught.tree.to_screen(one.visible) for one in ours].index(control.box)]


def _teach(view: View, sense: str, control: TrueControl, sentence: Sentence) -> Click:
    frame, builder = view.frames[sense], StepBuilder(sentence, lambda step: None, lambda doubt: None)
    builder._screen_of = view.screen_of  # or each control would pay for the same screen again
    with mock.patch.object(pointing, "Canvas", lambda frame, window: view.screen(sense).canvas):  # likewise
        point = pointing._persons_point(frame, control)
    builder.feed(Moment((frame,), Gesture("click", frame.time, frame.time, point)))
    typing = Gesture("type", frame.time, frame.time, text="x") if control.role == "field" else None
    builder.feed(Moment((frame,), typing))
    step = builder.steps[0]
    assert isinstance(step, Click)
    return step


def _verdict(outcome: Outcome, truth: Element, tree: Screen, sense: str) -> str:
    if not isinstance(outcome, Found):  # pixels cannot find what is out of view
        return "none" if sense == "tree" or truth.is_in_view else "skipped"
    if outcome.screen.is_exact and not outcome.element.is_in_view:
        return "right" if truth.holds(outcome.element) else "wrong"
    return "right" if tree.to_screen(truth.visible).holds(outcome.point) else "wrong"


def _told(outcome: Outcome) -> str:
    if isinstance(outcome, Found):
        return f"found {outcome.element.role} {tuple(outcome.element.box)}: {outcome.why}"
    return f"{len(outcome.elements)} places fit" if isinstance(outcome, Ambiguous) else "missing"


def _fault(error: Exception) -> str:
    last = traceback.extract_tb(error.__traceback__)[-1]
    return f"{error!r} in {last.name}, {Path(last.filename).name}:{last.lineno}"
