"""Teaches one click on each control of a window, and has each method find it again after the appearance changes.

The ground truth comes from the accessibility tree. The methods get frames without a tree, so only pixels are tested.
"""

import contextlib
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pyscreeze

from deskhand.bench.measurements import PICTURE, REPLAY, Outcome, Pointing
from deskhand.bench.staging import AS_TAUGHT, CHANGES, Staging
from deskhand.bench.truth import TrueControl
from deskhand.locate.outcome import Found
from deskhand.locate.resolve import SearchHints, resolve
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.screens import screen_of
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box, Point
from deskhand.task.model.steps import Clicking
from deskhand.teaching.recording.gestures import Gesture
from deskhand.teaching.recording.lesson_format import Moment
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.steps.builder import StepBuilder

if TYPE_CHECKING:
    from deskhand.agent.models.language_model import Model

# SikuliX and PyAutoGUI users commonly set this value. Without it, only identical pixels match.
CONFIDENCE = 0.9
Finder = Callable[[Frame], Point | None]


@dataclass(frozen=True)
class Shot:
    frame: Frame
    controls: dict[str, TrueControl]  # by a name that is the same in every appearance


def shots_of(stage: Staging, command: Sequence[str]) -> dict[str, Shot]:
    shots = {}
    for look in (AS_TAUGHT, *CHANGES[1:]):
        with stage.showing(command, look):
            shots[look.name] = _shot(*stage.controls())
            if look is AS_TAUGHT:
                stage.place(CHANGES[0])
                shots[CHANGES[0].name] = _shot(*stage.controls())
    return shots


def _shot(frame: Frame, controls: list[TrueControl]) -> Shot:
    """Name the controls of a frame, leaving out those that contain another control or that show nothing."""
    canvas, seen = Canvas(frame, frame.active), Counter[tuple[str, str]]()
    totals, named = Counter(one[:2] for one in controls), {}
    for one in controls:
        seen[one[:2]] += 1
        is_empty = one.role != "field" and not _items_in(canvas, one.box)
        if not is_empty and not any(other.box != one.box and one.box.covers(other.box) for other in controls):
            which = f" {seen[one[:2]]} of {totals[one[:2]]}" * (totals[one[:2]] > 1)
            named[f'{one.role} "{one.name}"{which}'] = one
    return Shot(frame, named)


def _items_in(canvas: Canvas, box: Box) -> list[Box]:
    return [shown for item in canvas.items if (shown := canvas.to_screen(item.box).clipped(box)).area > 12]


def measure(program: str, shots: dict[str, Shot], most: int | None, model: "Model | None") -> Iterator[Pointing]:
    taught = shots[AS_TAUGHT.name]
    names = [name for name in taught.controls if all(name in shot.controls for shot in shots.values())]
    for name in names[:: math.ceil(len(names) / most)] if most and names else names:
        control = taught.controls[name]
        point = _persons_point(taught.frame, control)
        methods = {
            REPLAY: _by_description(taught.frame, control, point),
            PICTURE: _by_picture(taught.frame, control, point),
        }
        for method, find in methods.items():
            # A method may choose its own spot in a control, such as the middle of its words, but must keep to it.
            own = find(taught.frame)
            spot = own if own and control.box.holds(own) else point
            yield from (_try(method, program, name, look.name, find, shots, spot) for look in CHANGES)
        if model and control.name and " of " not in name.rpartition('"')[2]:
            asking = _by_model(model, control)
            yield from (_try(model.choice.name, program, name, look.name, asking, shots, point) for look in CHANGES)


def _try(
    method: str, program: str, name: str, look: str, find: Finder, shots: dict[str, Shot], spot: Point
) -> Pointing:
    then, now = shots[AS_TAUGHT.name].controls[name].box, shots[look].controls[name].box
    recogniser.forget()  # otherwise cached readings would make the search look faster
    started = time.perf_counter()
    point = find(shots[look].frame)
    seconds = time.perf_counter() - started
    if point is None:
        return Pointing(method, program, name, look, "stopped", None, None, seconds)
    wanted = now.x + (spot[0] - then.x) * now.w / then.w, now.y + (spot[1] - then.y) * now.h / then.h
    outcome: Outcome = "right" if now.holds(point) else "wrong"
    return Pointing(
        method, program, name, look, outcome, math.dist(point, wanted), math.dist(point, now.centre), seconds
    )


def _persons_point(frame: Frame, control: TrueControl) -> Point:
    """Where a person would click: the control's centre, or the centre of its content if it is mostly empty."""
    shown = _items_in(Canvas(frame, frame.active), control.box)
    if control.role in ("field", "dropdown") or any(box.grown(2).holds(control.box.centre) for box in shown):
        return control.box.centre
    return max(shown, key=lambda box: box.area).centre


def _by_description(frame: Frame, control: TrueControl, point: Point) -> Finder:
    sentence = Sentence(f"Click {control.name}")
    builder = StepBuilder(sentence, lambda step: None, lambda doubt: None)
    builder.feed(Moment((frame,), Gesture("click", frame.time, frame.time, point)))
    typing = Gesture("type", frame.time, frame.time, text="x") if control.role == "field" else None
    builder.feed(Moment((frame,), typing))
    step = builder.steps[0]
    assert isinstance(step, Clicking)

    def find(now: Frame) -> Point | None:
        found = resolve(step.target, screen_of(now, now.active), sentence.values, SearchHints(step.place))
        return found.point if isinstance(found, Found) else None

    return find


def _by_picture(frame: Frame, control: TrueControl, point: Point) -> Finder:
    needle = frame.image[control.box.slices].copy()

    def find(now: Frame) -> Point | None:
        with contextlib.suppress(pyscreeze.ImageNotFoundException):
            if found := pyscreeze.locate(needle, now.image, confidence=CONFIDENCE):
                return int(found[0]) + point[0] - control.box.x, int(found[1]) + point[1] - control.box.y
        return None

    return find


def _by_model(model: "Model", control: TrueControl) -> Finder:
    from deskhand.agent import aiming, prompt, reply, screen_view

    def find(now: Frame) -> Point | None:
        seen = screen_view.view_of(now, lambda window: True, (), lambda: None)
        briefing = prompt.Briefing(f'Click the {control.role} "{control.name}".')
        with contextlib.suppress(reply.Mistake):
            said = reply.parse(model.ask(prompt.question(briefing, seen, model.choice)))
            if said.action == "click":
                return aiming.point_of(seen, model.choice, said)
        return None

    return find
