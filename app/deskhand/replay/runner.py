"""Does a task's steps in order."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from deskhand.desktop.protocol import Desktop
from deskhand.replay.confirm import confirm
from deskhand.replay.executor import Executor
from deskhand.replay.interruptions import Interruptions
from deskhand.replay.places import Places
from deskhand.replay.resuming import resumed_at
from deskhand.replay.search import NotThere, Search, Sighting
from deskhand.replay.start import reach_start
from deskhand.sight.blanks import is_empty
from deskhand.sight.change import differs
from deskhand.sight.pixels import take_picture
from deskhand.sight.values import read_value
from deskhand.task import stakes
from deskhand.task.errors import DeskhandError, Stopped, Stuck
from deskhand.task.frame import Frame, Window
from deskhand.task.input import SELECT_ALL
from deskhand.task.model import (
    Click,
    Drag,
    Hover,
    Mark,
    Picture,
    Pointed,
    Press,
    Read,
    Scroll,
    Step,
    Target,
    Type,
    marks_of,
)
from deskhand.task.plan import Plan
from deskhand.task.run import Run, StepTrace, Watcher
from deskhand.task.template import escape, fill, slots_in
from deskhand.task.wording import describe_step

PATIENCE = 15.0
PATIENCE_IN_LESSONS = 5
HOVER_SECONDS = 0.04
# Two clicks on one place that come closer than this are a double click.
BETWEEN_CLICKS = 0.45
# An optional step is left out once the screen is this still and shows what comes after it, or after so long.
OPTIONAL_STILL, OPTIONAL_SECONDS = 0.3, 1.5


@dataclass
class Options:
    watcher: Watcher = lambda event: None
    approve: Callable[[str], bool] = lambda description: False
    # Called before a step's input and after its end, with the screen at that time.
    keep: Callable[[Run, str, Frame], None] = lambda run, which, frame: None
    stop: threading.Event = field(default_factory=threading.Event)
    patience: float = PATIENCE
    # How marks looked last time. A run that ends as done adds those that it had to search for.
    looks: dict[Mark, Picture] = field(default_factory=dict)


def replay(plan: Plan, run: Run, secrets: dict[str, str], desktop: Desktop, options: Options) -> None:
    """Fills in the run from its position on, and gives it its end. The caller holds the desktop's lease."""
    try:
        _Runner(plan, run, secrets, desktop, options).go()
    except DeskhandError as error:
        run.status = "stuck" if isinstance(error, Stuck) else "stopped" if isinstance(error, Stopped) else "failed"
        run.message = str(error)
        if run.steps:
            step = run.steps[-1]
            untouched = "" if step.sent else " Nothing was clicked or typed in this step."
            run.message = f"Step {step.number} ({step.description}): {error}{untouched}"
        for name, secret in secrets.items():
            run.message = run.message.replace(secret, f"{{{name}}}") if secret else run.message
    else:
        run.status, run.message = "done", "Done."


class _Runner:
    def __init__(self, plan: Plan, run: Run, secrets: dict[str, str], desktop: Desktop, options: Options) -> None:
        self.plan, self.run, self.secrets, self.options = plan, run, secrets, options
        self.values = plan.values | run.outputs  # and what is read on the way; never a secret
        self.executor = Executor(desktop, options.stop, options.watcher)
        self.places = Places(self.executor, self.values)
        self.search = Search(self.executor, self.places, self.values, options.looks)
        self.interruptions = Interruptions(plan.task.interruptions, self.executor, self.search, run)
        self.search.clear_away = self.interruptions.clear_away
        self.patience = options.patience
        self.final = stakes.final_steps(plan.steps)
        self.looks: dict[Mark, Picture] = {}
        self.last_click = (0, 0), 0.0
        self.once_sent = 0  # the run's position when the step under way has been sent

    def go(self) -> None:
        executor, run, steps = self.executor, self.run, self.plan.steps
        if obstacle := executor.desktop.obstacle():
            raise Stuck(obstacle)
        with executor.desktop.listen(executor.hear):
            if steps and not run.steps:
                reach_start(self.plan, executor, self.places, self.search, self.patience)
            elif run.steps and run.steps[-1].sent and run.steps[-1].position == run.position:
                run.position = resumed_at(steps, run.position, lambda s: self._is_ready([s], False))
            while (index := run.position) < len(steps):
                if (end := self.plan.optional.get(index)) and not self._is_called_for(index, end):
                    run.position = end
                    continue
                self._step(steps[index], index)
                run.position = index + 1
        self.options.looks.update(self.looks)

    def _step(self, step: Step, index: int, rest_of_way: Sequence[Step] = ()) -> None:
        steps = self.plan.steps
        trace = StepTrace(len(self.run.steps) + 1, describe_step(step, self.values))
        trace.final = step.commits or index in self.final
        self.run.steps.append(trace)
        self.options.watcher({"event": "step", "number": index + 1, "of": len(steps), "description": trace.description})
        # Typing can be done over. Any other step that may have gone through is never repeated.
        self.once_sent = index + (trace.final and not rest_of_way and not isinstance(step, Type))
        trace.position, started = index, time.monotonic()
        try:
            way = self._do(step, index, trace, [*rest_of_way[:1]] or self._next_steps(index))
        finally:
            trace.seconds = round(time.monotonic() - started, 2)
            self.options.keep(self.run, "after", self.executor.frame)
        for done, other in enumerate(way, 1):
            self._step(other, index, way[done:])

    def _next_steps(self, index: int) -> list[Step | None]:
        """Each step that may come next, the one that is sure to come last. None is the end."""
        following: list[Step | None] = []
        start: int | None = index + 1
        while start is not None:
            following.append(self.plan.steps[start] if start < len(self.plan.steps) else None)
            start = self.plan.optional.get(start)
        return following

    def _is_called_for(self, index: int, end: int) -> bool:
        """Whether an optional step's target shows before the one after it does, or before the screen comes to rest."""
        executor, following = self.executor, self._next_steps(end - 1)
        started = executor.now()
        while True:
            executor.settle(OPTIONAL_STILL, 1)
            if self._is_ready([self.plan.steps[index]], False):
                return True
            waited = executor.now() - started
            rested = not any(isinstance(step, Pointed) for step in following) or waited > 3 * OPTIONAL_SECONDS
            if self._is_ready(following, False) or (rested and waited > OPTIONAL_SECONDS):
                return False
            executor.wait(0.1)

    def _do(self, step: Step, index: int, trace: StepTrace, following: Sequence[Step | None]) -> Sequence[Step]:
        """Does the step, or returns another way to do it."""
        brought_up = [later for later in self.plan.steps[index:] if not isinstance(later, Hover)][:1]
        if isinstance(step, Hover) and step is self.plan.steps[index] and self._is_ready(brought_up, False):
            trace.evidence = "not needed: what it brings up is showing"
            return ()
        if step.commits and not self.options.approve(trace.description):
            raise Stuck("This step cannot be taken back, and was not approved.")
        if isinstance(step, Pointed):
            try:
                sighting = self._find(step, trace, self._minds_namesakes(step, index))
            except NotThere:
                if not (way := self._open_way(step)):
                    raise
                trace.evidence = "it was not there, so I took another way that I was shown"
                return way
            window = sighting.scene.window
            before = self._point(step, sighting, trace)
            self._clear_leftover(step, sighting, following[0])
        else:
            previous = self.plan.steps[index - 1] if index else None
            if isinstance(previous, Click) and previous.target.mark.kind == "field" and step is self.plan.steps[index]:
                if self.interruptions.came_with_the_focus():
                    trace.evidence = "something came in the way, so I click the field again"
                    return previous, step
            self.executor.look()
            self.interruptions.clear_away(only_windows=True)
            window = self.places.focused(step.place, self.patience)
            before = self._begin(trace)
            self._keys(step)
        # What a step brings up may come late as well, so its patience holds for the next target too.
        self.patience = max(self.options.patience, PATIENCE_IN_LESSONS * step.effect.seconds)
        if before:
            self.search.earlier = self.executor.scene_of(before, before.window(window.id) or window)
            trace.evidence = self._confirm(step, following, (before, window))
        return ()

    def _open_way(self, step: Step) -> Sequence[Step]:
        return next((way for way in reversed(step.ways) if self._is_ready(way[:1], False)), ())

    def _clear_leftover(self, step: Step, sighting: Sighting, following: Step | None) -> None:
        """A one-line field that was empty in the lesson may hold what a stopped run left."""
        scene, box = sighting.scene, sighting.found.box
        if isinstance(step, Click) and isinstance(following, Type) and step.target.mark.kind == "field":
            if not step.target.mark.shown and box.h < 4 * scene.text_height and not is_empty(scene, box):
                self.executor.wait(0.1)
                self.places.focused(step.place, self.patience)
                self.executor.press(SELECT_ALL)

    def _confirm(self, step: Step, following: Sequence[Step | None], before: tuple[Frame, Window]) -> str:
        seen = confirm(
            step,
            following[-1],
            before,
            self.executor,
            self.values | self.secrets,
            self.patience,
            lambda new: self._is_ready(following, new),
            lambda: self.interruptions.clear_away(only_windows=isinstance(step, Type)),
        )
        return "the text appeared" if any(secret in seen for secret in self.secrets.values() if secret) else seen

    def _is_ready(self, steps: Sequence[Step | None], must_be_new: bool) -> bool:
        """Whether the target of any of these shows, by any way."""
        earlier = self.search.earlier
        for step in [other for one in steps if one for other in (one, *(way[0] for way in one.ways))]:
            if isinstance(step, Pointed) and (seen := self.search.sees(step.target, step.place)):
                boxes = (seen.found.box, *seen.found.support)
                if not (must_be_new and earlier) or any(differs(earlier, seen.scene, box) for box in boxes):
                    return True
        return False

    def _minds_namesakes(self, step: Step, index: int) -> bool:
        """Whether this step picks a record by name in a task that goes on to change something."""
        steps = self.plan.steps
        if not isinstance(step, Click | Drag) or step.place.kind == "popup" or getattr(step, "spells", False):
            return False
        named = [mark for mark in marks_of(step.target) if slots_in(mark.text)]
        by_coordinates = any(len(mark.shown) <= 2 for mark in named)
        picks = bool(named) and not by_coordinates and not stakes.is_option(step, steps[index - 1] if index else None)
        return picks and any(map(stakes.changes_data, steps[index:]))

    def _find(self, step: Pointed, trace: StepTrace, whole_pane: bool) -> Sighting:
        target = (
            _key_for(step.target, self._spelt(step)[:1]) if isinstance(step, Click) and step.spells else step.target
        )
        seen = self.search.find(
            target, step.place, self.patience, trace, whole_pane, lambda: bool(self._open_way(step))
        )
        for mark, box in seen.found.slow:
            self.looks[mark] = take_picture(seen.scene, box, *((0.8 * box.h, 2) if mark.kind == "text" else (3, 3)))
        return seen

    def _begin(self, trace: StepTrace) -> Frame:
        frame = self.executor.look()
        trace.sent, self.run.position = True, self.once_sent
        self.options.keep(self.run, "before", frame)
        return frame

    def _point(self, step: Pointed, sighting: Sighting, trace: StepTrace) -> Frame | None:
        """The screen just before the input, or None if there is no effect to wait for."""
        executor = self.executor
        if isinstance(step, Read) or sighting.found.already_ticked:
            self.options.keep(self.run, "before", sighting.scene.frame)
            trace.evidence = self._read(step, sighting) if isinstance(step, Read) else "it was ticked already"
            return None
        if isinstance(step, Drag):
            end = self.search.find(step.to, step.to_place, self.patience, trace, False)
            if not (start := self.search.sees(step.target, step.place)):
                raise Stuck("The two ends of the drag do not fit on the screen together. Make the window larger.")
            before = self._begin(trace)
            executor.drag(start.point, end.point, step.button, step.modifiers)
            return before
        before = self._arrive(sighting, trace, pause=isinstance(step, Click) and not step.spells)
        if isinstance(step, Scroll):
            executor.wheel(step.notches, step.modifiers)
        elif isinstance(step, Click) and step.spells:
            self._key_in(step, sighting, trace)
        elif isinstance(step, Click):
            executor.click(sighting.point, step.button, step.count, step.modifiers)
            self.last_click = sighting.point, time.monotonic()
        return before

    def _arrive(self, sighting: Sighting, trace: StepTrace, pause: bool) -> Frame:
        executor, (last_point, last_time) = self.executor, self.last_click
        executor.move(sighting.point)
        same_place = max(abs(a - b) for a, b in zip(last_point, sighting.point, strict=True)) < 12
        executor.wait(max(HOVER_SECONDS, last_time + BETWEEN_CLICKS - time.monotonic() if pause and same_place else 0))
        under = executor.look().window_at(sighting.point)
        if under.kind != "tip" and (under.id, under.box) != (sighting.scene.window.id, sighting.scene.window.box):
            raise Stuck("Another window came in the way at the last moment.")
        return self._begin(trace)

    def _spelt(self, step: Click) -> str:
        return "".join(fill(step.target.mark.text, self.values).split())

    def _key_in(self, step: Click, first: Sighting, trace: StepTrace) -> None:
        """All keys are found before the first is pressed, as the display soon shows the same characters."""
        text, keys = self._spelt(step), {self._spelt(step)[0]: first}
        for character in text:
            if character not in keys:
                keys[character] = self.search.find(
                    _key_for(step.target, character), step.place, self.patience, trace, False
                )
        for character in text:
            self.executor.move(keys[character].point)
            self.executor.click(keys[character].point, "left", 1, ())
            self.executor.wait(0.08)

    def _read(self, step: Read, sighting: Sighting) -> str:
        value = read_value(sighting.scene, sighting.found.box, step.target.mark, step.hole, self.values)
        self.values[step.name] = self.run.outputs[step.name] = value
        return f'read "{value}"'

    def _keys(self, step: Type | Press) -> None:
        if isinstance(step, Type):
            text = fill(step.text, self.values | self.secrets)
            self.executor.write(text, lambda: self.places.focused(step.place, self.patience))
            return
        for _ in range(step.times):
            self.executor.press(step.chord)


def _key_for(target: Target, character: str) -> Target:
    return replace(target, mark=replace(target.mark, text=escape(character)))
