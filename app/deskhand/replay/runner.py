"""Goes through a plan: which step comes next, in which way, and whether it worked."""

import contextlib
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from deskhand.desktop.protocol import Desktop
from deskhand.replay.acts import Acts, Disturbed
from deskhand.replay.confirm import confirm
from deskhand.replay.executor import Executor
from deskhand.replay.interruptions import Interruptions
from deskhand.replay.places import Places
from deskhand.replay.resuming import resumed_at
from deskhand.replay.search import NotThere, Search, Sighting
from deskhand.replay.start import Starts
from deskhand.sight.change import differs
from deskhand.task import stakes
from deskhand.task.errors import DeskhandError, Stopped, Stuck
from deskhand.task.frame import Frame, Window
from deskhand.task.input import STOP_CHORD
from deskhand.task.model import (
    Click,
    Drag,
    Hover,
    Mark,
    Picture,
    Pointed,
    Press,
    Step,
    Type,
    is_on_field,
    marks_of,
)
from deskhand.task.plan import Plan
from deskhand.task.run import Run, StepTrace, Watcher
from deskhand.task.template import slots_in
from deskhand.task.wording import describe_step

PATIENCE = 15.0
PATIENCE_IN_LESSONS = 5
# An optional step is left out once the screen is this still and shows what comes after it, or after so long.
OPTIONAL_STILL, OPTIONAL_SECONDS = 0.3, 1.5
# Forms check what was typed only once the keys have rested, and until then ignore Enter and keep Save disabled.
# GTK's file dialog takes 0.15 s, and web forms commonly up to 0.3.
VALIDATION_SECONDS = 0.3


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
    # Blocks while a person has taken the desktop over, and says whether one had.
    lend: Callable[[], bool] = lambda: False
    # How long the blue cursor is given to show a target on the user's own screen.
    glide: Callable[[], float] = lambda: 0
    stop_chord: str = STOP_CHORD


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
        self.executor = Executor(desktop, options.stop, options.watcher, options.lend)
        self.places = Places(self.executor, self.values)
        self.search = Search(self.executor, self.places, self.values, options.looks)
        self.interruptions = Interruptions(plan.task.interruptions, self.executor, self.search, run)
        self.search.clear_away = self.interruptions.clear_away
        self.acts = Acts(self.executor, self.places, self.search, run, self.values, secrets, options.keep)
        self.acts.patience, self.acts.glide = options.patience, options.glide
        self.executor.stop_chord = options.stop_chord
        self.starts = Starts(plan, self.executor, self.places, self.search, options.patience)
        self._typed_at = 0.0  # when the last text showed
        self.final = stakes.final_steps(plan.steps)

    def go(self) -> None:
        executor, run, steps = self.executor, self.run, self.plan.steps
        if obstacle := executor.desktop.obstacle():
            raise Stuck(obstacle)
        with executor.desktop.listen(executor.hear), contextlib.closing(self.starts):
            if steps and not run.steps:
                self.starts.reach_first()
            elif run.steps and run.steps[-1].sent and run.steps[-1].position == run.position:
                run.position = resumed_at(steps, run.position, lambda s: self._is_ready([s], False))
            while (index := run.position) < len(steps):
                if (end := self.plan.optional.get(index)) and not self._is_called_for(index, end):
                    run.position = end
                    continue
                self.starts.reach_other(index)
                self._step(steps[index], index)
                run.position = index + 1
        self.options.looks.update(self.acts.looks)

    def _step(self, step: Step, index: int, rest_of_way: Sequence[Step] = ()) -> None:
        steps = self.plan.steps
        trace = StepTrace(len(self.run.steps) + 1, describe_step(step, self.values), id=step.id)
        trace.final = step.commits or index in self.final
        trace.enters = stakes.enters(step, steps[index - 1] if index else None)
        self.run.steps.append(trace)
        self.options.watcher({"event": "step", "number": index + 1, "of": len(steps), "description": trace.description})
        # Typing can be done over. Any other step that may have gone through is never repeated.
        self.acts.once_sent = index + (trace.final and not rest_of_way and not isinstance(step, Type))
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
        if index and isinstance(self.plan.steps[index - 1], Type) and stakes.acts_on_entries(step):
            self.executor.wait(max(self._typed_at + VALIDATION_SECONDS - time.monotonic(), 0))
        if isinstance(step, Pointed):
            try:
                sighting, before = self._point(step, index, trace)
            except NotThere:
                if trace.sent or not (way := self._open_way(step)):
                    raise
                trace.evidence = "it was not there, so I took another way that I was shown"
                return way
            window = sighting.scene.window
            self.acts.clear_leftover(step, sighting, following[0])
        else:
            previous = self.plan.steps[index - 1] if index and step is self.plan.steps[index] else None
            if previous and is_on_field(previous) and self.interruptions.came_with_the_focus():
                trace.evidence = "something came in the way, so I click the field again"
                return previous, step
            self.executor.look()
            self.interruptions.clear_away(only_windows=True)
            window = self.places.focused(step.place, self.acts.patience)
            if self.executor.caret_moved and index and not (isinstance(step, Press) and step.chord.endswith("+s")):
                if not (previous and is_on_field(previous)):
                    raise Stuck("You used this window, so the keys might go astray. Put the caret where they belong.")
                trace.evidence = "you used the window, so I click the field again"
                return previous, step
            before = self.acts.begin(trace)
            self.acts.keys(step)
        # What a step brings up may come late as well, so its patience holds for the next target too.
        self.acts.patience = max(self.options.patience, PATIENCE_IN_LESSONS * step.effect.seconds)
        if before:
            self.search.earlier = self.executor.scene_of(before, before.window(window.id) or window)
            trace.evidence = self._confirm(step, following, (before, window))
        self._typed_at = time.monotonic() if isinstance(step, Type) else self._typed_at
        return ()

    def _point(self, step: Pointed, index: int, trace: StepTrace) -> tuple[Sighting, Frame | None]:
        while True:
            seen = self.acts.find(step, trace, self._minds_namesakes(step, index), lambda: bool(self._open_way(step)))
            with contextlib.suppress(Disturbed):
                return seen, self.acts.point(step, seen, trace)

    def _open_way(self, step: Step) -> Sequence[Step]:
        return next((way for way in reversed(step.ways) if self._is_ready(way[:1], False)), ())

    def _confirm(self, step: Step, following: Sequence[Step | None], before: tuple[Frame, Window]) -> str:
        seen = confirm(
            step,
            following[-1],
            before,
            self.executor,
            self.values | self.secrets,
            self.acts.patience,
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
