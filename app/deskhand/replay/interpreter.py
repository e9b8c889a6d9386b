"""Walks a task's tree on a desktop: which step comes next, in which way, and whether it worked."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from deskhand.desktop.protocol import Desktop
from deskhand.locate.evidence import is_fresh
from deskhand.locate.outcome import Found, Missing
from deskhand.replay.acts import Acts
from deskhand.replay.confirm import Confirmation, Watch
from deskhand.replay.entry import Entry
from deskhand.replay.evidence import is_marked
from deskhand.replay.executor import Executor
from deskhand.replay.interruptions import Interruptions
from deskhand.replay.observer import PAINT_SECONDS, Controls
from deskhand.replay.places import Places
from deskhand.replay.resuming import resumed_at
from deskhand.replay.search import NotThere, Search
from deskhand.replay.start import Starts
from deskhand.task import stakes
from deskhand.task.errors import DeskhandError, Stopped, Stuck
from deskhand.task.frame import Frame, Window
from deskhand.task.input import SELECT_ALL
from deskhand.task.model import Click, Hover, Pointed, Press, Read, Step, Type, is_on_field
from deskhand.task.plan import Plan, Visit, Walk
from deskhand.task.run import Run, StepTrace
from deskhand.task.template import fill
from deskhand.task.wording import describe_step

PATIENCE = 15.0
PATIENCE_IN_LESSONS = 5
# An optional step is left out once the screen is this still and shows what comes after it, or after so long.
OPTIONAL_STILL, OPTIONAL_SECONDS = 0.6, 1.5
# Forms check what was typed only once the keys have rested, and until then ignore Enter and keep Save disabled.
# GTK's file dialog takes 0.15 s, and web forms commonly up to 0.3.
VALIDATION_SECONDS = 0.3
# How often a step may have to begin again.
MOST_DETOURS = 3
LONGEST_OPTIONAL = 3 * OPTIONAL_SECONDS


@dataclass
class Options(Controls):
    approve: Callable[[str], bool] = lambda description: False
    # Called before a step's input and after its end, with the screen at that time.
    keep: Callable[[Run, str, Frame], None] = lambda run, which, frame: None
    patience: float = PATIENCE


def replay(plan: Plan, run: Run, secrets: dict[str, str], desktop: Desktop, options: Options) -> None:
    """Fills in the run from its place on, and gives it its end. The caller holds the desktop's lease."""
    try:
        with contextlib.closing(Executor(desktop, options)) as executor:
            _Interpreter(plan, run, secrets, executor, options).go()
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


class _Interpreter:
    def __init__(self, plan: Plan, run: Run, secrets: dict[str, str], executor: Executor, options: Options) -> None:
        self.plan, self.run, self.secrets, self.executor, self.options = plan, run, secrets, executor, options
        self.values = plan.values | run.outputs  # and what is read on the way; never a secret
        self.places = Places(executor, self.values)
        self.search = Search(executor, self.places, self.values)
        self.interruptions = Interruptions(plan.task.interruptions, executor, self.search, run)
        self.search.clear_away = self.interruptions.clear_away
        self.acts, self.entry = Acts(executor, self.search, self.values), Entry(executor, self.search)
        self.starts = Starts(plan, executor, self.places, self.search, options.patience)
        self._patience, self._final = options.patience, stakes.final_steps(plan.steps)
        self._first = 0  # the index in the plan of the first step that is still to be done
        self._previous: Step | None = None
        self._clicked: Found | None = None  # by the step before
        self._typed_at = 0.0

    def go(self) -> None:
        executor, run, plan = self.executor, self.run, self.plan
        if obstacle := executor.desktop.obstacle():
            raise Stuck(obstacle)
        with executor.desktop.listen(executor.hear), contextlib.closing(self.starts):
            self._first = plan.position(run)
            if plan.steps and not run.steps:
                self.starts.reach_first()
            elif run.is_at_a_step and run.steps[-1].sent:
                self._first = resumed_at(plan.steps, self._first, lambda step: self._shows([step]))
            self._previous = plan.steps[self._first - 1] if self._first else None
            for step, path in Walk(plan.task, run.values, self._is_called_for):
                if (index := plan.index[path]) >= self._first:
                    run.at, run.past = path, False
                    self.starts.reach_other(index)
                    self._step(step, index)
                    run.past = True

    def _is_called_for(self, optional: list[Visit]) -> bool:
        """Whether an optional step's target shows before the one after it does, or before the screen comes to rest."""
        executor, started = self.executor, self.executor.now()
        if self.plan.index[optional[0].path] < self._first:  # it was decided before the run stopped
            return True
        following = self.plan.following(self.plan.index[optional[-1].path])
        while not self._shows([optional[0].step]):
            waited, is_still = executor.now() - started, executor.still_for >= OPTIONAL_STILL
            rested = not any(isinstance(step, Pointed) for step in following) or waited > LONGEST_OPTIONAL
            if (is_still and self._shows(following)) or (rested and waited > OPTIONAL_SECONDS):
                return False
            executor.wait(PAINT_SECONDS)
            executor.look()
        return True

    def _step(self, step: Step, index: int, rest_of_way: Sequence[Step] = (), detours: int = 0) -> None:
        steps, run, started = self.plan.steps, self.run, self.executor.clock.now()
        trace = StepTrace(len(run.steps) + 1, describe_step(step, self.values), id=step.id, path=run.at)
        trace.final = step.commits or index in self._final
        trace.enters = stakes.enters(step, steps[index - 1] if index else None)
        run.steps.append(trace)
        self.options.watcher({"event": "step", "number": index + 1, "of": len(steps), "description": trace.description})
        try:
            if detours > MOST_DETOURS:
                raise Stuck("Its target keeps moving, or losing the focus.")
            way = self._do(step, index, trace, rest_of_way)
        finally:
            trace.seconds = round(self.executor.clock.now() - started, 2)
            self.options.keep(run, "after", self.executor.frame)
        self._previous = self._previous if way else step
        for done, other in enumerate(way, 1):
            self._step(other, index, [*way[done:], *rest_of_way], detours + 1)

    def _do(self, step: Step, index: int, trace: StepTrace, rest_of_way: Sequence[Step]) -> Sequence[Step]:
        """Does the step, or returns another way to do it."""
        following: Sequence[Step | None] = rest_of_way[:1] or self.plan.following(index)
        brought_up = [later for later in (*rest_of_way, *self.plan.steps[index:]) if not isinstance(later, Hover)][:1]
        if isinstance(step, Hover) and self._shows(brought_up):
            trace.evidence = "not needed: what it brings up is showing"
            return ()
        if step.commits and not self.options.approve(trace.description):
            raise Stuck("This step cannot be taken back, and was not approved.")
        if isinstance(self._previous, Type) and stakes.acts_on_entries(step):
            self.executor.wait(max(self._typed_at + VALIDATION_SECONDS - self.executor.now(), 0))

        def begin(window: Window) -> Watch:
            """Typing can be done over. Any other step that may have gone through is never repeated."""
            trace.sent, self.run.past = True, trace.final and not rest_of_way and not isinstance(step, Type)
            watch = Watch(self.executor, window)
            self.search.bearings.earlier = watch.before(window)
            return watch

        if isinstance(step, Pointed):
            return self._point(step, index, trace, following, begin)
        return self._keys(step, trace, following, begin)

    def _point(
        self,
        step: Pointed,
        index: int,
        trace: StepTrace,
        following: Sequence[Step | None],
        begin: Callable[[Window], Watch],
    ) -> Sequence[Step]:
        later = self.plan.steps[index:]
        changes = any(map(stakes.may_change_data, later)) or not isinstance(later[-1], Read)
        minds_namesakes = changes and stakes.picks_a_record(step, self._previous)
        try:
            found, point = self.acts.aim(
                step, self._patience, trace, minds_namesakes, lambda: bool(self._open_way(step))
            )
        except NotThere:
            if not (way := self._open_way(step)):
                raise
            trace.evidence = "it was not there, so I took another way that I was shown"
            return way
        if isinstance(step, Read) or found.is_set:
            self.options.keep(self.run, "before", found.screen.frame)
            if isinstance(step, Read):
                self.values[step.name] = self.run.outputs[step.name] = self.acts.read(step, found)
            trace.evidence = f'read "{self.values[step.name]}"' if isinstance(step, Read) else "it was so already"
            return ()
        send = self.acts.prepare(step, found, point, self._patience, trace)
        watch = begin(found.screen.window)
        self.options.keep(self.run, "before", watch.frame)
        # Keeping the record takes time, so the very last look comes after it.
        if not isinstance(step, Click) or self.acts.is_still_on(found, point):
            send()
            self._clicked = found
            trace.evidence = self._confirm(step, following, watch)
            return ()
        trace.sent, self.run.past, trace.evidence = False, False, "it moved at the last moment, so I look again"
        return (step,)

    def _keys(
        self, step: Type | Press, trace: StepTrace, following: Sequence[Step | None], begin: Callable[[Window], Watch]
    ) -> Sequence[Step]:
        executor, previous = self.executor, self._previous
        if previous and is_on_field(previous) and self.interruptions.came_with_the_focus():
            trace.evidence = "something came in the way, so I click the field again"
            return previous, step
        executor.look()
        self.interruptions.clear_away(only_windows=True)
        window = self.places.focused(step.place, self._patience)
        if executor.caret_moved and previous and not (isinstance(step, Press) and step.chord.endswith("+s")):
            if not is_on_field(previous):
                raise Stuck("You used this window, so the keys might go astray. Put the caret where they belong.")
            trace.evidence = "you used the window, so I click the field again"
            return previous, step
        # Selecting all is for the text that follows, and needs the focus in that text's field just as much.
        typing = following[0] if isinstance(step, Press) and step.chord.endswith("+a") else step
        if isinstance(typing, Type) and (field := self.entry.unfocused(typing, previous, window, self._patience)):
            trace.evidence = "the focus was elsewhere, so I click the field"
            again = [previous] if isinstance(previous, Press) and previous.chord.endswith("+a") else []
            return Click(id=step.id, place=step.place, target=field), *again, step
        if isinstance(step, Press):
            if is_marked(step.effect) or step.effect.new_items or step.effect.lost_items or following[-1] is None:
                executor.screen(window)  # to compare its effect with
            watch = begin(window)
            self.options.keep(self.run, "before", watch.frame)
            for _ in range(step.times):
                executor.press(step.chord)
            trace.evidence = self._confirm(step, following, watch)
        else:
            trace.evidence = self._type(step, window, following, begin)
        self._clicked = None
        return ()

    def _type(
        self, step: Type, window: Window, following: Sequence[Step | None], begin: Callable[[Window], Watch]
    ) -> str:
        executor, text = self.executor, fill(step.text, self.values | self.secrets)
        clicked = self._clicked if isinstance(self._previous, Click) else None
        has_leftover = self.entry.holds_leftover(
            step, self._previous, executor.last_screen(window) or executor.pixels(window), clicked
        )
        watch = begin(window)
        self.options.keep(self.run, "before", watch.frame)
        if has_leftover:
            executor.press(SELECT_ALL)
        executor.write(text, lambda: self.places.focused(step.place, self._patience))
        self._typed_at = executor.now()
        if step.effect.opens or step.effect.closes:
            return self._confirm(step, following, watch)
        # A click on a banner takes the focus, which further keys would need.
        uncover = partial(self.interruptions.clear_away, only_windows=not isinstance(following[0], Pointed))
        seen = self.entry.read_back(step, text, watch.change, self._patience, uncover)
        return "the text appeared" if any(secret in seen for secret in self.secrets.values() if secret) else seen

    def _open_way(self, step: Step) -> Sequence[Step]:
        return next((way for way in reversed(step.ways) if self._shows(way[:1])), ())

    def _confirm(self, step: Step, following: Sequence[Step | None], watch: Watch) -> str:
        # What a step brings up may come late as well, so its patience holds for the next target too.
        self._patience = max(self.options.patience, PATIENCE_IN_LESSONS * step.effect.seconds)
        seen = Confirmation(
            step,
            following[-1],
            watch,
            self.executor,
            self.values | self.secrets,
            lambda must_be_new: self._shows(following, must_be_new),
            self.interruptions.clear_away,
            isinstance(step, Click) and self._clicked is not None and self._clicked.element.is_selected,
        ).wait(self._patience)
        return "the text appeared" if any(secret in seen for secret in self.secrets.values() if secret) else seen

    def _shows(self, steps: Sequence[Step | None], must_be_new: bool = False) -> bool:
        """Whether the target of any of these shows, by any way. One that shows twice does too."""
        for step in [other for one in steps if one for other in (one, *(way[0] for way in one.ways))]:
            outcome = self.search.glance(step.target, step.place) if isinstance(step, Pointed) else None
            if outcome and not isinstance(outcome, Missing):
                elements = (outcome.element, *outcome.keys) if isinstance(outcome, Found) else outcome.elements
                if not must_be_new or any(
                    is_fresh(outcome.screen, self.search.bearings.earlier, one) for one in elements
                ):
                    return True
        return False
