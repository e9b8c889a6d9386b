"""Takes a run through the rows of one loop, so that each is handled exactly once, also after a stop."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

from deskhand.controls.hands import ANSWER_SECONDS
from deskhand.replay.gesture_runner import GestureRunner
from deskhand.replay.jobs import row_reports
from deskhand.replay.jobs.loop_list import ListMissing, LoopList
from deskhand.replay.jobs.survey import Survey, read_beforehand, steps_at_row
from deskhand.replay.run_hands import RunHands
from deskhand.screen.lists.row_identity import CurrentRow, rows_showing
from deskhand.screen.lists.shown_lists import ListFinder, ShownList
from deskhand.task import step_risk, tree
from deskhand.task.errors import Stuck
from deskhand.task.model.steps import Step
from deskhand.task.model.tasks import Each
from deskhand.task.plan import Plan, key_of
from deskhand.task.run import LoopState, Path, RowState, Run, StepTrace
from deskhand.task.text.template import fill

# The steps of this many rows at each end of a loop stay in the trace, with those of every row that went wrong.
TRACED_ROWS = 5


class LoopHost(Protocol):
    """What a loop needs of the interpreter."""

    plan: Plan
    run: Run
    values: dict[str, str]
    gestures: GestureRunner
    hands: RunHands

    def traced(self, description: str, path: Path) -> contextlib.AbstractContextManager[StepTrace]:
        """Add a line to the run's trace that is not one of the task's steps."""

    def move_to(self, index: int) -> None:
        """Make this step of the plan the next one."""

    def do_aside(self, step: Step) -> None: ...

    def sign_in_if_asked(self) -> bool: ...

    def read_downloads(self) -> None: ...


@dataclass
class LoopOptions:
    approve: Callable[[str], bool]
    save: Callable[[], object]
    forget: Callable[[list[StepTrace]], None]
    until: int | None  # the id of the step that the run ends at


class RowLoop:
    def __init__(
        self, each: Each, path: Path, span: range, steps: list[Step], host: LoopHost, options: LoopOptions
    ) -> None:
        """`steps` are the loop's steps as the plan has them, at the indices of `span`."""
        self.each, self.path, self.span, self._steps = each, path, span, steps
        self._host, self._options, self._run = host, options, host.run
        self._search, self._executor = host.gestures.search, host.gestures.executor
        ends_here = any(step.id == options.until for step in steps)  # then the user goes on in the first row
        self._needs_row = bool(each.rows) and (ends_here or any(steps_at_row(each)))
        self._only_collects = bool(each.rows) and len(read_beforehand(each)) == len(steps) and not ends_here
        self._current: CurrentRow | None = None
        self._rounds: list[list[StepTrace]] = []
        self.is_approved = False
        if each.rows:
            finder = ListFinder(each.rows, host.values)
            self._browser = LoopList(finder, host.hands, self._executor, host.gestures.places)

    @property
    def state(self) -> LoopState | None:
        return self._run.loops.get(key_of(self.path))

    @property
    def is_at_first_row(self) -> bool:
        return not self.state or all(row.status != "done" for row in self.state.rows)

    def restore(self) -> None:
        """Take up the row that the run had stopped in."""
        if (state := self.state) and (row := state.current):
            self._pin(state, row)
            if self._current:
                self._current.is_touched = any(trace.sent for trace in self._traces(state))

    def note_input(self) -> None:
        if self._current:
            self._current.is_touched = True

    def rounds(self) -> Iterator[None]:
        if (state := self.state) and state.is_finished:
            return
        state = state or self._choose()
        self._approve(state)
        for number, row in enumerate(state.rows, 1):
            if self._only_collects and row.is_open:
                self._keep_readings(row)
                row.status = "done"
            while row.is_open:
                self._executor.tell(row_reports.progress(state, number))
                self._begin(state, row)
                if row.status == "begun":
                    yield
                if row.status == "begun":
                    self._end(state, row)
        self._search.hints.row = self._current = None
        self._run.row, state.is_finished, self.is_approved = {}, True, False
        self._run.notes.append(row_reports.summary(self.each, state, self._host.values, self._only_collects))
        self._host.move_to(self.span.stop)

    def _choose(self) -> LoopState:
        each, run = self.each, self._run
        self._host.move_to(self.span.start)
        if file := each.sheet.file if each.sheet else each.paper:
            self._host.read_downloads()
            rows = [RowState(next(iter(values.values()), ""), values=dict(values)) for values in run.lines[file]]
            state, run.table = LoopState(rows, len(rows)), [] if tree.outputs_in(each.steps) else run.table
        elif not each.rows:
            table = self._host.plan.table_of(run) or ()
            rows = [RowState(next(iter(values.values()), ""), values=values) for values in table]
            state, run.table = LoopState(rows, len(rows)), []
        else:
            with self._host.traced("Look through the list", self.path) as trace:
                state = self._survey()
                trace.evidence = f"I chose {len(state.rows)} of its {state.seen} rows"
            run.table = (run.table or []) if tree.outputs_in(each.steps) else run.table
        run.loops[key_of(self.path)] = state
        return state

    def _survey(self) -> LoopState:
        def tell(count: int) -> None:
            self._executor.tell({"event": "searching", "message": f"Looking through the list: {count} rows so far."})

        survey = Survey(self.each, self._browser, self._host.values, tell)
        try:
            state = survey.chosen()
        except ListMissing:
            if not self._host.sign_in_if_asked():
                raise
            return self._survey()
        if len(survey.pages) > 1 and self.each.selects:
            raise Stuck(
                f"The rows are on {len(survey.pages)} pages, and turning a page may lose the ticks. Show more rows"
                " on one page, or teach me to finish each row before the next."
            )
        return state

    def _approve(self, state: LoopState) -> None:
        rows = [row for row in state.rows if row.is_open]
        if not rows or self._only_collects or self.is_approved:
            return
        preview = row_reports.preview(self._steps, rows, state, self._host.values)
        self._executor.tell({"event": "rows", "message": f"{preview}."})
        if any(step.commits for step in self._steps) and not self._options.approve(preview):
            raise Stuck(f"{preview}. That cannot be taken back, and was not approved.", code="needs_approval")
        self.is_approved = True

    def _traces(self, state: LoopState) -> list[StepTrace]:
        return [trace for trace in self._run.steps if trace.number >= state.since]

    def _pin(self, state: LoopState, row: RowState) -> None:
        self._host.values.update(row.values)
        self._run.row = row.values
        if self.each.rows:
            twins = (
                sum(other.texts == row.texts and other.status == "done" for other in state.rows) if row.twins > 1 else 0
            )
            self._current = CurrentRow(
                self._browser.finder, row, twins, bool(self.each.change), not row.is_named and row.twins == 1
            )
            self._search.hints.row = self._current.on

    def _begin(self, state: LoopState, row: RowState) -> None:
        """Start on the row, unless the run stopped in the middle of it."""
        if row.status == "begun" and any(trace.sent and trace.path != self.path for trace in self._traces(state)):
            return
        run, inner = self._run, f"{key_of(self.path)} "
        run.loops = {key: loop for key, loop in run.loops.items() if not key.startswith(inner)}
        run.branches = {key: held for key, held in run.branches.items() if not key.startswith(inner)}
        for name in tree.outputs_in(self.each.steps):
            run.outputs.pop(name, None)
            self._host.values.pop(name, None)
        row.status, state.since = "begun", run.next_number
        self._host.move_to(self.span.start)
        self._pin(state, row)
        with self._host.traced(f"Go to the row of {row.title}", self.path) as trace:
            if self._needs_row:
                self._find(state, row)
            trace.evidence = "it is in the list"

    def _find(self, state: LoopState, row: RowState) -> None:
        current, browser = self._current, self._browser
        assert current
        if not browser.showing():
            self._go_back()

        def is_behind(shown: ShownList) -> bool:
            """Rows move up when others leave, so the page may begin with one that is to come later."""
            texts = {text for one in shown.rows for text in one.texts.values()}
            earlier = [one for one in state.rows if not one.is_open]
            has_later = any(one.title in texts for one in state.rows if one.status == "waiting")
            return (has_later or not earlier) and not any(one.title in texts for one in earlier)

        if not browser.find(current.on, is_behind):
            equals = current.equals_on(screen) if (screen := browser.screen()) else []
            raise Stuck(
                "I cannot tell it from another row that looks the same." if equals else "It is gone, or has changed."
            )

    def _go_back(self) -> None:
        """After a row that failed on its own page, take the lesson's way back to the list."""
        self._browser.bring_forward()
        if self._host.hands.until(self._browser.showing, ANSWER_SECONDS):
            return
        last = self._steps[-1]
        if step_risk.only_goes_back(last) and (not hasattr(last, "target") or self._search.shows([last])):
            self._host.do_aside(last)

    def _end(self, state: LoopState, row: RowState) -> None:
        traces = self._traces(state)
        presses = [trace for trace in traces if trace.sent and trace.final]
        is_sure = all(trace.evidence for trace in presses[-1:])
        if presses and self.each.change and self._current:
            try:
                self._check_change(row)
            except Stuck:
                if is_sure:
                    presses[-1].evidence = ""
                    raise
            else:
                is_sure = True
        row.status = "done" if is_sure else "unsure"
        self._keep_readings(row)
        if is_sure:
            self._rounds.append(traces)
        if len(self._rounds) > 2 * TRACED_ROWS:
            dropped = self._rounds.pop(TRACED_ROWS)
            self._run.steps = [trace for trace in self._run.steps if not any(trace is one for one in dropped)]
            self._options.forget(dropped)
        self._options.save()

    def _check_change(self, row: RowState) -> None:
        """Wait until the row has left the list or shows its new text, as the rows of the lesson did."""
        current, change, values = self._current, self.each.change, self._host.values
        assert current and change
        wanted, seen = fill(change.text, values), [""]

        def has_changed() -> bool:
            screen = self._browser.screen()
            if not screen or not (shown := current.finder.on(screen)) or not shown.rows:
                return screen is not None and not change.column
            if change.column and (now := current.as_it_is_now(screen)):
                seen[0] = now.text(change.column)
                return seen[0].casefold() == wanted.casefold()
            return len(rows_showing(shown.rows, row.texts)) < row.twins - current.handled_twins

        if not self._host.hands.until(has_changed):
            fault = f'says "{seen[0]}" and not "{wanted}"' if change.column else "is still in the list"
            raise Stuck(f"I did it, but the row {fault}. Please check.")

    def _keep_readings(self, row: RowState) -> None:
        run, names = self._run, tree.outputs_in(self.each.steps)
        read = {name: run.outputs.pop(name, "") or row.values.get(name, "") for name in names}
        if run.table is not None and (read or not self.each.rows):
            run.table.append(read if self.each.rows else row.values | read)
