"""Does a task's steps in order."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from deskhand.desktop.protocol import Desktop
from deskhand.replay.confirm import confirm
from deskhand.replay.executor import Executor
from deskhand.replay.places import Places
from deskhand.replay.search import Search, Sighting
from deskhand.replay.start import reach_start
from deskhand.sight.change import differs
from deskhand.sight.values import read_value
from deskhand.task.errors import DeskhandError, Stopped, Stuck
from deskhand.task.frame import Frame, Window
from deskhand.task.model import Click, Drag, Hover, Pointed, Press, Read, Scroll, Step, Target, Task, Type, marks_of
from deskhand.task.run import Run, StepTrace, Watcher
from deskhand.task.template import escape, fill, slots_in
from deskhand.task.wording import describe_step
from deskhand_resources import vocabulary

PATIENCE = 15.0
PATIENCE_IN_LESSONS = 5
HOVER_SECONDS = 0.04
# Two clicks on one place that come closer than this are a double click.
BETWEEN_CLICKS = 0.45


@dataclass
class Options:
    watcher: Watcher = lambda event: None
    approve: Callable[[str], bool] = lambda description: False
    # Called before a step's input and after its end, with the screen at that time.
    keep: Callable[[Run, str, Frame], None] = lambda run, which, frame: None
    stop: threading.Event = field(default_factory=threading.Event)
    patience: float = PATIENCE


def replay(task: Task, run: Run, secrets: dict[str, str], desktop: Desktop, options: Options) -> None:
    """Fills in the run as it goes, and gives it its end."""
    try:
        with desktop.lease():
            _Runner(task, run, secrets, desktop, options).go()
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
    def __init__(self, task: Task, run: Run, secrets: dict[str, str], desktop: Desktop, options: Options) -> None:
        self.task, self.run, self.secrets, self.options = task, run, secrets, options
        self.values = dict(run.values)  # and what is read on the way; never a secret
        self.executor = Executor(desktop, options.stop, options.watcher)
        self.places = Places(self.executor, self.values)
        self.search = Search(self.executor, self.places, self.values)
        self.patience = options.patience
        self.last_click = (0, 0), 0.0

    def go(self) -> None:
        executor, steps = self.executor, self.task.steps
        if obstacle := executor.desktop.obstacle():
            raise Stuck(obstacle)
        with executor.desktop.listen(executor.hear):
            reach_start(self.task, executor, self.places, self.search, self.values, self.patience)
            for index, step in enumerate(steps):
                self.run.steps.append(trace := StepTrace(index + 1, describe_step(step, self.values)))
                event = {"event": "step", "number": index + 1, "of": len(steps), "description": trace.description}
                self.options.watcher(event)
                started = time.monotonic()
                try:
                    self._do(index, trace)
                finally:
                    trace.seconds = round(time.monotonic() - started, 2)
                    self.options.keep(self.run, "after", executor.frame)

    def _do(self, index: int, trace: StepTrace) -> None:
        step, later = self.task.steps[index], self.task.steps[index + 1 :]
        if isinstance(step, Hover) and self._next_is_ready(tuple(s for s in later if not isinstance(s, Hover)), False):
            trace.evidence = "not needed: what it brings up is showing"
            return
        if step.commits and not self.options.approve(trace.description):
            raise Stuck("This step cannot be taken back, and was not approved.")
        if isinstance(step, Pointed):
            sighting = self._find(step.target, step, trace, self._minds_namesakes(index))
            window = sighting.scene.window
            before = self._point(step, sighting, trace)
        else:
            window = self.places.focused(step.place, self.patience)
            before = self._begin(trace)
            self._keys(step)
        # What a step brings up may come late as well, so its patience holds for the next target too.
        self.patience = max(self.options.patience, PATIENCE_IN_LESSONS * step.effect.seconds)
        if before:
            self.search.earlier = self.executor.scene_of(before, before.window(window.id) or window)
            trace.evidence = self._confirm(step, later, (before, window))

    def _confirm(self, step: Step, later: tuple[Step, ...], before: tuple[Frame, Window]) -> str:
        following = later[0] if later else None
        values = self.values | self.secrets
        seen = confirm(
            step, following, before, self.executor, values, self.patience, lambda new: self._next_is_ready(later, new)
        )
        return "the text appeared" if any(secret in seen for secret in self.secrets.values() if secret) else seen

    def _next_is_ready(self, later: tuple[Step, ...], must_be_new: bool) -> bool:
        if not later or not isinstance(step := later[0], Pointed):
            return False
        sighting, earlier = self.search.sees(step.target, step.place), self.search.earlier
        if sighting and must_be_new and earlier:
            return any(differs(earlier, sighting.scene, box) for box in (sighting.found.box, *sighting.found.support))
        return sighting is not None

    def _minds_namesakes(self, index: int) -> bool:
        """Whether this step picks a record by name in a task that goes on to change something."""
        steps, step = self.task.steps, self.task.steps[index]
        if not isinstance(step, Click | Drag) or step.place.kind == "popup" or getattr(step, "spells", False):
            return False
        previous = steps[index - 1] if index else None
        is_option = isinstance(previous, Click) and previous.target.mark.kind == "field" and step.target.fresh
        named = [mark for mark in marks_of(step.target) if slots_in(mark.text)]
        by_coordinates = any(len(mark.shown) <= 2 for mark in named)
        return bool(named) and not is_option and not by_coordinates and any(map(_changes_data, steps[index:]))

    def _find(self, target: Target, step: Step, trace: StepTrace, whole_pane: bool = False) -> Sighting:
        if isinstance(step, Click) and step.spells:
            target = _key_for(target, self._spelt(step)[:1])
        return self.search.find(target, step.place, self.patience, trace, whole_pane)

    def _begin(self, trace: StepTrace) -> Frame:
        frame = self.executor.look()
        trace.sent = True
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


def _changes_data(step: Step) -> bool:
    acts = (
        isinstance(step, Click) and not slots_in(label := step.target.mark.text) and vocabulary("commands").match(label)
    )
    return step.commits or isinstance(step, Type | Press | Drag) or bool(acts)
