"""Turns the moments of a lesson into steps, one by one while the lesson goes on, so that saving is quick."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from deskhand.sight.change import changed_boxes, scrolled_by
from deskhand.sight.patterns import is_all_of, match_reading
from deskhand.sight.scene import Scene
from deskhand.sight.stage import Scenes, Stage, stage_of
from deskhand.task.frame import Frame, Window
from deskhand.task.geometry import Box, Point
from deskhand.task.input import SELECT_ALL
from deskhand.task.model import (
    Click,
    Drag,
    Effect,
    Hover,
    Place,
    Press,
    Read,
    Scroll,
    Step,
    Target,
    Type,
    marks_of,
    slots_of,
)
from deskhand.task.template import slots_in
from deskhand.teaching import effects
from deskhand.teaching import surroundings as around
from deskhand.teaching.approach import Approach, approach_to
from deskhand.teaching.describe import Context, Describer, first_sound, item_at
from deskhand.teaching.gestures import Gesture
from deskhand.teaching.lesson import Moment
from deskhand.teaching.readings import ValueDescriber
from deskhand.teaching.sentence import Sentence

_EDITING_CHORDS = {"ctrl+a", "super+a", "ctrl+v", "super+v", "backspace", "delete", "end", "home", "shift+home"}
# Seconds. What goes again sooner is a progress bar, which a run may never get to see.
SHORTEST_MESSAGE = 1.4
_COPYING_CHORDS = {"ctrl+c", "super+c", "ctrl+x", "super+x", "ctrl+insert"}


@dataclass(frozen=True)
class _Act:
    """A gesture with the views that led up to it."""

    gesture: Gesture
    approach: Approach
    last_view: Frame
    released: Frame | None

    @property
    def window(self) -> Window:
        frame = self.approach.resting
        return frame.window_at(self.gesture.point) if self.gesture.points else frame.active


class StepBuilder:
    def __init__(self, sentence: Sentence, on_step: Callable[[Step], None], on_doubt: Callable[[str], None]) -> None:
        self.sentence, self._on_step, self._on_doubt = sentence, on_step, on_doubt
        self.steps: list[Step] = []
        self._scene_of = Scenes(12)
        self._pending: _Act | None = None  # a gesture is understood only with the next one
        self._earlier: Scene | None = None
        self._wheel: _Act | None = None
        self._filled: list[Box] = []  # on screen

    def feed(self, moment: Moment) -> None:
        pending, gesture, views = self._pending, moment.gesture, moment.views
        approach = Approach(views[-1], [], views[-1])
        if gesture and gesture.kind in ("click", "drag", "read"):
            since = (pending.gesture.end, views[0].pointer) if pending else (views[0].time - 1, views[0].pointer)
            if pending and pending.gesture.points:
                since = since[0], pending.gesture.to if pending.gesture.kind == "drag" else pending.gesture.point
            approach = approach_to(gesture.point, views, since, self._scene_of)
        self._pending = _Act(gesture, approach, views[-1], moment.released) if gesture else None
        if pending:
            after = approach.settled if gesture else self._ending(pending, views)
            self._understand(pending, after, _reaction_time(pending.gesture, views))

    def _ending(self, act: _Act, views: tuple[Frame, ...]) -> Frame:
        """The last view, unless the step's only result was a message that has faded again."""

        def shows_more(view: Frame) -> bool:
            stage = stage_of(act.last_view, view, act.window, self._scene_of)
            return bool(stage.opened or stage.closed or stage.new)

        if shows_more(views[-1]):
            return views[-1]
        shown = [index for index, view in enumerate(views[1:-1], 1) if shows_more(view)]
        lasted = views[shown[-1] + 1].time - views[shown[0]].time if shown else 0
        return views[shown[-1]] if lasted >= SHORTEST_MESSAGE else views[-1]

    def _understand(self, act: _Act, after: Frame, seconds: float) -> None:
        gesture, following = act.gesture, self._pending
        for frame, point in act.approach.hovers:
            scene = self._scene_of(frame, frame.window_at(point))
            self._add(Hover, scene, Effect(), target=self._describe(scene, point, self._context(scene)))
        scene = self._scene_of(act.approach.resting, act.window)
        stage = stage_of(act.last_view, after, act.window, self._scene_of)
        if gesture.kind == "wheel" and self._only_searches(act, stage):
            self._wheel = self._wheel or act
            return
        if gesture.kind == "read":
            self._read(scene, gesture.point)
        elif gesture.kind == "hover":
            self._add(Hover, scene, Effect(), target=self._describe(scene, gesture.point, self._context(scene)))
        elif gesture.kind == "type":
            self._type(gesture, scene, stage, seconds)
        else:
            effect = effects.effect_of(stage, self.sentence, self._popup_matters(), seconds)
            if gesture.kind == "press":
                self._press(gesture, scene, stage, effect)
            else:
                self._point(act, scene, stage, effect, following)
        self._earlier, self._wheel = scene, None

    def _only_searches(self, act: _Act, stage: Stage) -> bool:
        """A run scrolls as far as it must by itself. The wheel is a step only where it zooms or sets something."""
        zooms = bool(set(act.gesture.modifiers) - {"shift"})
        changes = stage.changes
        small = bool(changes) and Box.around(changes).h < 4 * stage.after.text_height
        sets_a_value = small and not scrolled_by(stage.before, stage.after)
        return not zooms and not sets_a_value and bool(self._pending or self.steps)

    def _popup_matters(self) -> bool:
        """Browsers also pop up suggestions and link addresses, which may not come again."""
        following = self._pending
        if following is None:
            return False
        return following.window.kind == "popup" or following.gesture.text in ("down", "up")

    def _context(self, scene: Scene, stage: Stage | None = None, following: _Act | None = None) -> Context:
        next_gesture = following.gesture if following else None
        edits = bool(next_gesture and (next_gesture.kind == "type" or next_gesture.text in _EDITING_CHORDS))
        stays = bool(stage and stage.after.window.id == scene.window.id)
        clicks_next = following and following.gesture.kind in ("click", "wheel")
        return Context(
            self.sentence,
            earlier=self._earlier,
            unscrolled=self._scene_of(self._wheel.last_view, self._wheel.window) if self._wheel else None,
            after=stage.after if stage and stays else None,
            listing=self._scene_of(following.approach.resting, following.window) if following and clicks_next else None,
            types_next=edits and stays,
            filled=[scene.from_screen(box) for box in self._filled],
        )

    def _describe(self, scene: Scene, point: Point, context: Context) -> Target:
        describer = Describer(scene, scene.from_screen(Box.at(point))[:2], context)
        return self._kept(scene, *first_sound(describer.targets(), scene, context))

    def _kept(self, scene: Scene, target: Target, sound: bool) -> Target:
        if not sound:
            self._on_doubt(f"Step {len(self.steps) + 1}: I cannot tell this place from others, so a run may stop here.")
        if self._wheel and self._wheel.window.id == scene.window.id:
            return replace(target, wheel=scene.from_screen(Box.at(self._wheel.gesture.point))[:2])
        return target

    def _value(self, scene: Scene, point: Point, whole: bool) -> tuple[ValueDescriber, Target] | None:
        local = scene.from_screen(Box.at(point))[:2]
        item, control = item_at(scene, local, 1.5 * scene.text_height), scene.control_around(Box.at(local))
        inside = scene.inside(control) if control else []
        if not (item := inside[0] if len(inside) == 1 else item):
            return None
        context = self._context(scene)
        describer = ValueDescriber(scene, item.box, local, context)
        return describer, self._kept(scene, *first_sound(describer.targets(whole), scene, context))

    def _read(self, scene: Scene, point: Point) -> None:
        if not (found := self._value(scene, point, whole=False)):
            self._on_doubt("There was no text under the pointer when you tapped Ctrl twice, so nothing is read there.")
            return
        describer, target = found
        hole, text = describer.hole(target), describer.text
        if hole is not None and (match := match_reading(target.mark.text, self.sentence.values, text)):
            text = match[hole + 1]
        name = self.sentence.add_reading(describer.name_hint(target), text)
        self._add(Read, scene, Effect(), target=target, name=name, hole=hole)

    def _type(self, gesture: Gesture, scene: Scene, stage: Stage, seconds: float) -> None:
        secret = gesture.secret or self.sentence.holds_secret(gesture.text)
        echo = None if secret else effects.echo_of(stage, gesture.text)
        box = stage.after.control_around(echo.box) if echo else None
        previous = self.steps[-1] if self.steps else None
        labels = [a.mark.shown for a in previous.target.anchors if a.needed] if isinstance(previous, Click) else []
        if box and not around.is_cell(stage.after, box):
            labels += [stage.after.read(label).text for label in around.label_of(stage.after, box, ("left",))]
        hint = next((one for one in labels[::-1] if len(one) > 1 and one not in self.sentence.values.values()), "")
        text = self.sentence.secret(gesture.text, hint) if secret else self.sentence.typed(gesture.text, hint)
        if echo:
            self._filled.append(stage.after.to_screen(box or echo.box))
        effect = Effect(repaints=bool(stage.changes), seconds=round(seconds, 2))
        if stage.closed or any(window.kind != "popup" or self._popup_matters() for window in stage.opened):
            effect = effects.effect_of(stage, self.sentence, self._popup_matters(), seconds)
        alone = (
            echo is not None
            and (box is not None or self._replaces())
            and is_all_of(stage.after.read(echo.box).text, gesture.text)
        )
        self._add(Type, scene, effect, text=text, secret=secret, echoes=bool(echo), alone=alone)

    def _replaces(self) -> bool:
        return bool(self.steps) and isinstance(last := self.steps[-1], Press) and last.chord.endswith("+a")

    def _press(self, gesture: Gesture, scene: Scene, stage: Stage, effect: Effect) -> None:
        if gesture.text in ("backspace", "delete") and self._filled and not effect.new_items > 2:
            field = scene.from_screen(self._filled[-1]).grown(-3)
            emptied = [any(i.box.w > 0.5 * i.box.h for i in s.inside(field)) for s in (stage.before, stage.after)]
            if emptied == [True, False] and not self._replaces() and gesture.count > 1:
                # The old text will have another length next time.
                self._add(Press, scene, Effect(), chord=SELECT_ALL)
                self._add(Press, scene, Effect(), chord="backspace")
                return
        if gesture.text in _EDITING_CHORDS - {"delete"}:  # what these show depends on the old text
            effect = Effect(repaints=effect.repaints and gesture.text.endswith("+v"))
        self._add(Press, scene, effect, chord=gesture.text, times=gesture.count)

    def _point(self, act: _Act, scene: Scene, stage: Stage, effect: Effect, following: _Act | None) -> None:
        gesture, context = act.gesture, self._context(scene, stage, following)
        held = {"button": gesture.button, "modifiers": gesture.modifiers}
        copies = bool(following and following.gesture.text in _COPYING_CHORDS)
        if gesture.kind == "drag":
            self._drag(act, scene, effect, copies, held)
            return
        target = self._describe(scene, gesture.point, context)
        if gesture.kind == "wheel":
            self._add(Scroll, scene, effect, target=target, notches=gesture.to, modifiers=gesture.modifiers)
            return
        if (
            copies
            and gesture.count > 1
            and _is_fixed_text(target)
            and (value := self._value(scene, gesture.point, True))
        ):
            target, effect = value[1], Effect()
        if target.mark.kind in ("field", "area") and not (effect.opens or effect.closes) and context.types_next:
            effect = Effect()  # the focus may be there already
        if target.mark.kind == "spot" and not (effect.opens or effect.closes) and context.types_next:
            effect = Effect(repaints=effect.repaints)  # so may a sheet's cursor
        if target.ticked and not (effect.opens or effect.closes) and following and following.gesture.points:
            effect = Effect(repaints=True)  # the tick is the effect; a count of ticks may be scrolled out of view
        if target.mark.kind in ("text", "icon") and not any(slots_in(mark.text) for mark in marks_of(target)):
            effect = replace(effect, cue=effects.cue_of(scene, target.mark.box, stage))
        if target.mark.kind == "field":
            self._filled.append(scene.to_screen(target.mark.box))
        self._add(Click, scene, effect, target=target, count=gesture.count, **held)

    def _drag(self, act: _Act, scene: Scene, effect: Effect, copies: bool, held: dict[str, Any]) -> None:
        gesture, resting = act.gesture, act.approach.resting
        ends = [scene.from_screen(Box.at(point)) for point in (gesture.point, gesture.to)]
        stroke = Box.around(ends)
        swept = [item.box for item in scene.phrases if item.box.grown(0, 4).holds(stroke.centre)]
        if swept and stroke.h < scene.text_height and stroke.w > 0.8 * swept[0].w and copies:
            if value := self._value(scene, scene.to_screen(swept[0]).centre, whole=True):
                start, end = (replace(value[1], at=(side, 0.5), shift=(2 * side - 1, 0)) for side in (0, 1))
                self._add(Drag, scene, Effect(), target=start, to=end, to_place=place_of(scene), **held)
                return
        source = self._describe(scene, gesture.point, self._context(scene))
        landing = (act.released or resting).window_at(gesture.to)
        if act.released and landing.kind == "popup" and not resting.window(landing.id) and landing.box.h > 60:
            # Pressing on a menu and letting go on its entry is two clicks.
            menu = self._scene_of(act.released, landing)
            self._add(Click, scene, Effect(opens="popup"), target=source, **held)
            self._add(Click, menu, effect, target=self._describe(menu, gesture.to, Context(self.sentence)))
            return
        there = self._scene_of(resting, resting.window_at(gesture.to))
        to = _exactly(self._describe(there, gesture.to, self._context(there)), there, gesture.to)
        source = _exactly(source, scene, gesture.point)
        self._add(Drag, scene, effect, target=source, to=to, to_place=place_of(there), **held)

    def _add(self, kind: Callable[..., Step], scene: Scene, effect: Effect, **details: Any) -> None:
        self.steps.append(kind(id=len(self.steps) + 1, place=place_of(scene), effect=effect, **details))
        self.sentence.keep_only({name for step in self.steps for name in slots_of(step)})
        self._on_step(self.steps[-1])
        while self.sentence.doubts:
            self._on_doubt(self.sentence.doubts.pop())


def place_of(scene: Scene) -> Place:
    window = scene.window
    return Place(window.app, window.kind, window.title, (scene.box.w, scene.box.h), scene.text_height)


def _is_fixed_text(target: Target) -> bool:
    return target.mark.kind == "text" and "{" not in target.mark.text and target.mark.extent != "caption"


def _exactly(target: Target, scene: Scene, point: Point) -> Target:
    """In a drag it matters whether the pointer was above or below the middle of a row."""
    mark = target.mark
    if mark.kind not in ("text", "icon") or mark.extent == "caption":
        return target
    return replace(target, shift=(0, round(scene.from_screen(Box.at(point)).y - mark.box.cy)))


def _reaction_time(gesture: Gesture, views: tuple[Frame, ...]) -> float:
    """How long after the gesture the screen changed most."""
    changes = [
        (sum(box.area for box in changed_boxes(before.image, after.image)), after.time)
        for before, after in itertools.pairwise(views)
    ]
    return min(max(max(changes)[1] - gesture.end, 0), 600) if changes else 0.0
