"""Finds one step's target, and sends its input."""

import time
from collections.abc import Callable

from msgspec.structs import replace

from deskhand.replay.executor import Executor
from deskhand.replay.places import Places
from deskhand.replay.search import Search, Sighting
from deskhand.sight.blanks import is_empty
from deskhand.sight.pixels import take_picture
from deskhand.sight.values import read_value
from deskhand.task.errors import Stuck
from deskhand.task.frame import Frame
from deskhand.task.input import SELECT_ALL
from deskhand.task.model import (
    Click,
    Drag,
    Mark,
    Picture,
    Pointed,
    Press,
    Read,
    Scroll,
    Step,
    Target,
    Type,
    is_on_field,
    is_one_line,
)
from deskhand.task.run import Run, StepTrace
from deskhand.task.template import escape, fill

HOVER_SECONDS = 0.04
# Two clicks on one place that come closer than this are a double click.
BETWEEN_CLICKS = 0.45


class Disturbed(Exception):
    """A person used the desktop after the target was found, so it must be found again."""


class Acts:
    def __init__(
        self,
        executor: Executor,
        places: Places,
        search: Search,
        run: Run,
        values: dict[str, str],
        secrets: dict[str, str],
        keep: Callable[[Run, str, Frame], None],
    ) -> None:
        self.executor, self.places, self.search, self.run = executor, places, search, run
        self.values, self.secrets, self._keep = values, secrets, keep
        self.patience = 0.0
        self.glide: Callable[[], float] = lambda: 0
        self.once_sent = 0  # the run's position when the step under way has been sent
        self.looks: dict[Mark, Picture] = {}  # of the marks that took a slow search
        self.last_click = (0, 0), 0.0
        self._pauses = 0  # the executor's, when the search began

    def _check_undisturbed(self) -> None:
        self.executor.look()
        if self.executor.pauses != self._pauses:
            raise Disturbed

    def find(self, step: Pointed, trace: StepTrace, whole_pane: bool, give_up: Callable[[], bool]) -> Sighting:
        target = (
            _key_for(step.target, self._spelt(step)[:1]) if isinstance(step, Click) and step.spells else step.target
        )
        self._pauses = self.executor.pauses
        seen = self.search.find(target, step.place, self.patience, trace, whole_pane, give_up)
        for mark, box in seen.found.slow:
            self.looks[mark] = take_picture(seen.scene, box, of_text=mark.kind == "text")
        self.executor.tell({"event": "pointing", "point": seen.point, "box": trace.chose, "label": trace.description})
        if seconds := self.glide():
            self.executor.wait(seconds)
            return self.search.find(target, step.place, self.patience, trace, False)  # it may have moved meanwhile
        return seen

    def begin(self, trace: StepTrace) -> Frame:
        """For after a look, with no pause since."""
        frame = self.executor.frame
        trace.sent, self.run.position = True, self.once_sent
        self._keep(self.run, "before", frame)
        return frame

    def point(self, step: Pointed, sighting: Sighting, trace: StepTrace) -> Frame | None:
        """The screen just before the input, or None if there is no effect to wait for."""
        executor = self.executor
        if isinstance(step, Read) or sighting.found.already_ticked:
            self._keep(self.run, "before", sighting.scene.frame)
            trace.evidence = self._read(step, sighting) if isinstance(step, Read) else "it was ticked already"
            return None
        if isinstance(step, Drag):
            end = self.search.find(step.to, step.to_place, self.patience, trace, False)
            if not (start := self.search.sees(step.target, step.place)):
                raise Stuck("The two ends of the drag do not fit on the screen together. Make the window larger.")
            self._check_undisturbed()
            before = self.begin(trace)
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
        self._check_undisturbed()
        under = executor.frame.window_at(sighting.point)
        if under.kind != "tip" and (under.id, under.box) != (sighting.scene.window.id, sighting.scene.window.box):
            raise Stuck("Another window came in the way at the last moment.")
        return self.begin(trace)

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
        self._check_undisturbed()
        for character in text:
            self.executor.move(keys[character].point)
            self.executor.click(keys[character].point, "left", 1, ())
            self.executor.wait(0.08)

    def _read(self, step: Read, sighting: Sighting) -> str:
        value = read_value(sighting.scene, sighting.found.box, step.target.mark, step.hole, self.values)
        self.values[step.name] = self.run.outputs[step.name] = value
        return f'read "{value}"'

    def keys(self, step: Type | Press) -> None:
        if isinstance(step, Type):
            text = fill(step.text, self.values | self.secrets)
            self.executor.write(text, lambda: self.places.focused(step.place, self.patience))
            return
        for _ in range(step.times):
            self.executor.press(step.chord)

    def clear_leftover(self, step: Step, sighting: Sighting, following: Step | None) -> None:
        """A one-line field that was empty in the lesson may hold what a stopped run left."""
        scene, box = sighting.scene, sighting.found.box
        if isinstance(step, Click) and is_on_field(step) and isinstance(following, Type):
            if not step.target.mark.shown and is_one_line(box, scene.text_height) and not is_empty(scene, box):
                self.executor.wait(0.1)
                self.places.focused(step.place, self.patience)
                if not self.executor.caret_moved:
                    self.executor.press(SELECT_ALL)


def _key_for(target: Target, character: str) -> Target:
    return replace(target, mark=replace(target.mark, text=escape(character)))
