"""Walks a task's tree on a desktop: which step comes next, and in which way."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from deskhand.controls.control import control_for
from deskhand.controls.hands import ANSWER_SECONDS
from deskhand.controls.navigation.sign_in import is_asked_for
from deskhand.desktop.protocol import Desktop
from deskhand.replay.acting.effect_check import is_marked, result_shows
from deskhand.replay.acting.ledger import Ledger
from deskhand.replay.executor import Executor
from deskhand.replay.finding.search import FoundTwice, NotThere
from deskhand.replay.gesture_runner import GestureRunner
from deskhand.replay.jobs import row_reports
from deskhand.replay.jobs.row_loop import LoopOptions
from deskhand.replay.jobs.run_guide import RunGuide
from deskhand.replay.observer import PAINT_SECONDS, Supervision
from deskhand.replay.resuming import resumed_at
from deskhand.replay.run_hands import CurrentStep, RunHands, UniqueNames
from deskhand.replay.run_secrets import RunSecrets
from deskhand.replay.run_values import RunValues
from deskhand.replay.sign_ins import SignInPrompts, StartOver
from deskhand.replay.start import Starts
from deskhand.task import step_risk, tree
from deskhand.task.display.frame import Frame
from deskhand.task.errors import DeskhandError, Stopped, Stuck
from deskhand.task.events import StepEvent
from deskhand.task.model.step_parts import by_a_click, gestures_of, is_in_row
from deskhand.task.model.steps import Clicking, Drag, Fill, Hover, Pointed, Read, Step
from deskhand.task.plan import Plan, Visit, Walk
from deskhand.task.run import Path, Run, StepTrace
from deskhand.task.wording import describe_entry, describe_step, open_question
from deskhand.values.deriving import Chooser

PATIENCE = 15.0
# An optional step is left out once the screen is this still and shows what comes after it, or after so long.
OPTIONAL_STILL, OPTIONAL_SECONDS = 0.6, 1.5
LONGEST_OPTIONAL = 3 * OPTIONAL_SECONDS


def _no_secret(name: str) -> str:
    raise Stuck(f"I need the secret {name}, and do not have it.")


@dataclass
class Options(Supervision):
    approve: Callable[[str], bool] = lambda description: False
    asks_approval: bool = False  # `approve` asks a person, who is first shown the target
    # Asks a person, whatever was approved beforehand.
    may_repeat: Callable[[str], bool] = lambda description: False
    # Called before a step's input and after its end, with the screen at that time. It returns a true value if storing
    # the record took so long that the screen may have changed.
    keep: Callable[[Run, str, Frame], object] = lambda run, which, frame: None
    patience: float = PATIENCE
    # The stages of signing in that other tasks know, and a secret that only signing in needs.
    sign_ins: Callable[[], Sequence[Sequence[Step]]] = lambda: ()
    secret: Callable[[str], str] = _no_secret
    before_secret: Callable[[str], None] = lambda secret: None  # so that no later picture shows it
    was_in_lesson: Callable[[str, str], bool] = lambda app, words: False
    unique_names: UniqueNames = field(default_factory=UniqueNames)
    # Called once a step's target is found and before its first input, with its description and whether it commits.
    before_step: Callable[[str, bool], None] | None = None
    until: int | None = None  # the id of a step after which the run is to end; 0 ends it before the first
    # Asks whether to go on with the other rows, after one has failed.
    may_go_on: Callable[[str], bool] = lambda question: False
    save: Callable[[], object] = lambda: None  # stores the run's record
    forget: Callable[[list[StepTrace]], None] = lambda steps: None  # deletes the pictures of these steps
    choose: Chooser = lambda question, derived, value: False  # asks which explanation of a text is the right one
    earlier_outputs: Callable[[], Mapping[str, str]] = dict  # those of the task's last run with the same values


class Reached(Exception):
    """The run has done the step that it was to end at."""


def replay(plan: Plan, run: Run, secrets: dict[str, str], desktop: Desktop, options: Options) -> None:
    """Fill in the run from its place on, and give it its end. The caller holds the desktop's lease."""
    hidden = RunSecrets(secrets, options.secret, options.before_secret)
    try:
        with contextlib.closing(Executor(desktop, options)) as executor:
            _Interpreter(plan, run, hidden, executor, options).go()
            executor.bear_witness("end")
    except Reached:
        run.status, run.message, run.code = "stopped", "I stopped here, to be shown more steps.", "reached"
    except DeskhandError as error:
        run.status = "stuck" if isinstance(error, Stuck) else "stopped" if isinstance(error, Stopped) else "failed"
        run.message = str(error)
        if run.steps:
            step = run.steps[-1]
            untouched = "" if step.sent else " Nothing was clicked or typed in this step."
            run.message = f"{step.heading}{error}{untouched}"
        run.message = hidden.hidden(run.message + row_reports.rest_of(run))
    else:
        is_sure = not any(row.status == "unsure" for loop in run.loops.values() for row in loop.rows)
        run.status, run.message = "done" if is_sure else "stuck", hidden.hidden(" ".join(run.notes)) or "Done."
    run.message = " ".join([run.message, *map(hidden.hidden, run.closed)])
    run.table = plan.table_of(run)


class _Interpreter:
    def __init__(self, plan: Plan, run: Run, secrets: RunSecrets, executor: Executor, options: Options) -> None:
        self.plan, self.run, self.executor, self.options = plan, run, executor, options
        self.values = plan.values | run.derived | run.row | run.outputs  # and what is read on the way; never a secret
        interruptions = tree.interruptions_of(plan.task)
        self.gestures = GestureRunner(
            executor, run, self.values, secrets, interruptions, options.keep, options.patience
        )
        self.hands, self.search = (
            RunHands(self.gestures, plan.steps, run, self.values, options.was_in_lesson, options.unique_names),
            self.gestures.search,
        )
        self._sign_ins = SignInPrompts(plan, run, self.hands, self.search, options.sign_ins)
        self.starts = Starts(plan, executor, self.gestures.places, self.search, options.patience)
        self.starts.is_way_in = lambda: bool(self._sign_ins.asked_for())
        self._guide = RunGuide(
            self, LoopOptions(options.approve, options.save, options.forget, options.until), options.earlier_outputs
        )
        self._final = {n for end in (*plan.ends, len(plan.steps)) for n in step_risk.final_steps(plan.steps[: end + 1])}
        self.first = 0  # the index in the plan of the first step that is still to be done
        self._ledger = Ledger(self.hands)
        self._sources = RunValues(plan, run, self.values, options.may_go_on, options.choose, self.traced)

    def go(self) -> None:
        executor, run, plan = self.executor, self.run, self.plan
        if obstacle := executor.desktop.obstacle() or open_question(plan.task):
            raise Stuck(obstacle)
        if not run.steps:
            self._sources.read_files()
        with executor.desktop.listen(executor.hear), contextlib.closing(self.starts):
            self.first = plan.position(run)
            if plan.steps and not run.steps:
                self.starts.reach_first()
            elif run.is_at_a_step and run.steps[-1].sent:
                self._take_up(run.steps[-1])
            elif run.lacks_proof and not run.current_loop:  # a loop reports such a row, and goes on with the next
                self.first -= 1
                self._take_up(run.steps[-1])
            if self.options.until == 0:
                raise Reached
            self.gestures.previous = plan.steps[self.first - 1] if self.first else None
            while not self._walk():
                self.first, run.branches = 0, {}
                self._ledger.close()
                self.starts.reach_first()
        self._sources.work_out_results()

    def read_downloads(self) -> None:
        self._sources.read_downloads()

    def _take_up(self, last: StepTrace) -> None:
        def shows(step: Step) -> bool:  # a row's target is looked for only once the loop has found its row
            return is_in_row(step) or self.search.shows([step])

        def has_worked(step: Step) -> bool:
            return result_shows(step, self.executor.screen(self.executor.look().active), self.values)

        if last.evidence and last.delivered:  # the process was killed between two steps
            self.first += 1
        else:
            may_repeat = partial(self.options.may_repeat, last.description)
            self.first = resumed_at(self.plan.steps, self.first, last, shows, has_worked, may_repeat)

    def _walk(self) -> bool:
        """Return whether it got to the end."""
        visits = iter(Walk(self.plan.task, self.run.values, self._guide))
        while True:
            try:
                for step, path in visits:
                    if (index := self.plan.index[path]) >= self.first:
                        self._visit(step, index)
            except StartOver:
                return False
            except Stuck as error:
                if not self._leaves_row_out(error):
                    raise
                visits = iter(Walk(self.plan.task, self.run.values, self._guide))
            else:
                return True

    def _visit(self, step: Step, index: int) -> None:
        loops = self._guide.loops
        self.move_to(index)
        if not (isinstance(step, Read) and loops and step.name in self.run.row):  # the survey may have read it
            self._do(step, index)
        self.run.past = True
        if step.id == self.options.until:
            raise Reached

    def _do(self, step: Step, index: int) -> None:
        loops = self._guide.loops
        if loops and loops[-1].is_at_first_row and is_marked(step.effect):
            # A later row may show no message, if the same one still stands. The first row must.
            step = replace(step, other_effects=tuple(filter(is_marked, step.other_effects)))
        self.starts.reach_other(index)
        is_a_press = step_risk.acts_on_entries(step) and not step.signs_in
        if is_a_press and (step.commits or index in self._final):
            self._check_ledger()
        self._step(step, index, self.plan.following(index))
        if is_a_press:
            self._ledger.close()
        if loops and self.run.steps[-1].sent:
            loops[-1].note_input()

    def _check_ledger(self) -> None:
        """Enter once more what the application has changed since. If it changes that again, stop."""
        if not (changed := self._ledger.changed()):
            return
        entries = self._ledger.entries
        # Going back to the last entry leaves the other fields, and puts the focus where it was.
        for entry in [one for one in entries if one in changed or one is entries[-1]]:
            step = by_a_click(entry.step) if isinstance(entry.step, Fill) else entry.step
            if entry not in changed and isinstance(step, Fill) and step.field.kind == "field":
                self._step(gestures_of(step)[0], entry.index, [step], ends_step=False)
            elif step_risk.can_be_entered_again(step):
                self._step(step, entry.index, [None], ends_step=False)
        self.hands.settle()
        for entry, fault in self._ledger.changed().items():
            what = describe_entry(entry.step, self.values)
            raise Stuck(f"I entered {what}, but {fault}. So I did not go on to save it.")

    def _leaves_row_out(self, error: Stuck) -> bool:
        """Ask whether the other rows are to go on without the one that failed."""
        state = self.run.current_loop
        if not state or not (row := state.current) or error.code == "needs_approval":
            return False
        others = sum(one.status == "waiting" for one in state.rows)
        if not others or not self.options.may_go_on(f"{row.title}: {error} Shall I go on with the other {others}?"):
            return False
        self.run.leave_row_out()
        self._ledger.close()
        return True

    def move_to(self, index: int) -> None:
        paths = self.plan.paths
        self.first = index
        self.run.at, self.run.past = (paths[index], False) if index < len(paths) else (paths[-1] if paths else (), True)

    @contextlib.contextmanager
    def traced(self, description: str, path: Path) -> Iterator[StepTrace]:
        started = self.executor.clock.now()
        self.run.steps.append(trace := StepTrace(self.run.next_number, description, path=path, position=0))
        self.hands.begin(CurrentStep(trace, [None]))
        try:
            yield trace
        finally:
            trace.seconds = round(self.executor.clock.now() - started, 2)
            if not trace.evidence or not self.run.row:
                self.options.keep(self.run, "after", self.executor.frame)

    def do_aside(self, step: Step) -> None:
        self.hands.do(step, checked=True)

    def sign_in_if_asked(self) -> bool:
        if not self._sign_ins.asked_for():
            return False
        self._sign_ins.pass_stages(self.plan.steps[self.first], partial(self._do_on_the_way, self.first))
        return True

    def _do_on_the_way(self, index: int, step: Step, later: Step) -> None:
        """Do a step that is not in the plan, and leads to the one with this index."""
        self._step(step, index, [gestures_of(later)[0]], ends_step=False)

    def target_shows(self, optional: list[Visit]) -> bool:
        """Whether an optional step's target shows before the one after it does, or before the screen comes to rest."""
        executor, started, steps = self.executor, self.executor.now(), [visit.step for visit in optional]
        following = self.plan.following(self.plan.index[optional[-1].path])
        while not (is_asked_for(steps, self.hands) if steps[0].signs_in else self._view_shows(steps[0])):
            waited, is_still = executor.now() - started, executor.still_for >= OPTIONAL_STILL
            rested = not any(isinstance(step, Pointed) for step in following) or waited > LONGEST_OPTIONAL
            if (is_still and self.search.shows(following)) or (rested and waited > OPTIONAL_SECONDS):
                return False
            executor.wait(PAINT_SECONDS)
            executor.look()
        return True

    def _view_shows(self, step: Step) -> bool:
        """A dialog that is open must be answered, even if it lacks the taught button."""
        return self.search.shows([step]) or (step.place.kind == "dialog" and bool(self.hands.screens(step.place)))

    def _step(self, step: Step, index: int, following: Sequence[Step | None], ends_step: bool = True) -> None:
        """Do the step, or what takes its place: another way that was shown, or signing in first."""
        self._sources.work_out_for(step)
        try:
            self._traced(step, index, following, ends_step)
        except (NotThere, FoundTwice) as error:
            if way := self.search.open_way(step):
                self.run.steps[-1].evidence = "it was not there, so I took another way that I was shown"
                for one, later in itertools.pairwise(way):
                    self._do_on_the_way(index, one, later)
                self._step(way[-1], index, following, ends_step)
            elif isinstance(error, NotThere) and not step.signs_in and self._sign_ins.asked_for():
                self.run.steps[-1].evidence = "the application asked me to sign in"
                self._sign_ins.sign_in_halfway(index, step, partial(self._do_on_the_way, index))
                self._step(step, index, following, ends_step)
            else:
                raise

    def _approve(self, step: Step, trace: StepTrace) -> bool:
        if self.options.asks_approval and isinstance(step, Pointed):
            if found := self.hands.until(lambda: self.hands.sees(step.target, step.place), ANSWER_SECONDS):
                self.gestures.acts.show(found, trace)
        entered = self._ledger.summary()
        return self.options.approve(f"{trace.description}, with {entered}" if entered else trace.description)

    def _traced(self, step: Step, index: int, following: Sequence[Step | None], ends_step: bool) -> None:
        steps, run, started = self.plan.steps, self.run, self.executor.clock.now()
        trace = StepTrace(run.next_number, describe_step(step, self.values), id=gestures_of(step)[0].id, path=run.at)
        trace.position = self.plan.numbers[index]
        trace.final = step.commits or (index in self._final and not step.signs_in)
        trace.enters = step_risk.enters(step, steps[index - 1] if index else None) and not step.signs_in
        job = self._job(step, index, trace, following, ends_step)
        run.steps.append(trace)
        event: StepEvent = {"event": "step", "number": index + 1, "of": len(steps), "description": trace.description}
        self.options.watcher(event | {"step": trace.position})
        try:
            is_approved = any(loop.is_approved for loop in self._guide.loops)
            if self.options.before_step:  # it takes the place of the approval
                self.gestures.gate = partial(self.options.before_step, trace.description, step.commits)
            elif step.commits and not is_approved and not self._approve(step, trace):
                raise Stuck("This step cannot be taken back, and was not approved.")
            control = control_for(step)
            self.hands.begin(job)
            if isinstance(step, Hover) and self.search.shows(
                [one for one in steps[index:] if not isinstance(one, Hover)][:1]
            ):
                trace.evidence = "not needed: what it brings up is showing"
            elif step.signs_in and step_risk.acts_on_entries(step):
                self._sign_ins.send(step, following)
            else:
                seen = control.operate(step, self.hands)
                trace.evidence = control.check(step, self.hands) or seen or "it shows as it should"
                if trace.enters:
                    self._ledger.note(step, index, control)
        finally:
            trace.seconds = round(self.executor.clock.now() - started, 2)
            self.options.keep(run, "after", self.executor.frame)

    def _job(
        self, step: Step, index: int, trace: StepTrace, following: Sequence[Step | None], ends_step: bool
    ) -> CurrentStep:
        before = self.plan.steps[:index]
        unsaved = list(itertools.takewhile(lambda one: not step_risk.acts_on_entries(one), reversed(before)))
        return CurrentStep(
            trace,
            following,
            ends_step,
            has_entries=any(step_risk.enters(one, None) for one in unsaved),
            has_picks=any(isinstance(one, Clicking | Drag) and step_risk.picks_a_record(one, None) for one in unsaved),
            gives_up=lambda: bool(self.search.open_way(step) or (not step.signs_in and self._sign_ins.asked_for())),
        )
