"""Reads the files of a run, and works out the values that its steps and its results need."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property

from msgspec.structs import replace

from deskhand.replay import paper_reading
from deskhand.task import tree
from deskhand.task.errors import Stuck
from deskhand.task.model.papers import Paper
from deskhand.task.model.steps import Step
from deskhand.task.model.tasks import Each
from deskhand.task.model.value_types import Derived, Value
from deskhand.task.plan import Plan
from deskhand.task.run import Path, Run, StepTrace
from deskhand.task.value_wording import working_out
from deskhand.values.deriving import Chooser, results_from, worked_out
from deskhand.values.evaluation import Evaluator


class RunValues:
    def __init__(
        self,
        plan: Plan,
        run: Run,
        values: dict[str, str],
        may_go_on: Callable[[str], bool],
        ask_which: Chooser,
        traced: Callable[[str, Path], AbstractContextManager[StepTrace]],
    ) -> None:
        """`values` is filled in. `traced` gives a failure a step of its own in the run's record."""
        self._plan, self._run, self._values = plan, run, values
        self._may_go_on, self._ask_which, self._traced = may_go_on, ask_which, traced
        self._chosen: dict[str, Derived] = {}  # the values whose explanation the user has picked in this run

    def read_files(self) -> None:
        """This comes before the application is opened, and leaves no step, so the run can go on at any later time."""
        task, run = self._plan.task, self._run
        for paper, file in paper_reading.unread_papers(task, run, self._values):
            paper_reading.read(task, paper, file, run, self._values, self._may_go_on)
        paper_reading.check_look_ups(task, self._values)
        for sheet in (each.sheet for each in tree.records_in(task, Each)):
            if sheet and self._values.get(sheet.file):
                run.lines[sheet.file] = paper_reading.rows_of_sheet(sheet, self._values)

    def read_downloads(self) -> None:
        task, run = self._plan.task, self._run
        for paper, file in paper_reading.unread_papers(task, run, self._values) if self._has_papers else ():
            try:
                paper_reading.read(task, paper, file, run, self._values, self._may_go_on)
            except Stuck:
                with self._traced(f"Read {file.name}", run.at):
                    raise

    @cached_property
    def _has_papers(self) -> bool:
        return any(tree.records_in(self._plan.task, Paper))

    def work_out_for(self, step: Step) -> None:
        self.read_downloads()
        evaluator = Evaluator(self._values, self._plan.table_of(self._run))
        for derived in (self._chosen.get(one.name, one) for one in step.derived):
            try:
                self._values[derived.name] = self._run.derived[derived.name] = worked_out(
                    derived, evaluator, self._choose
                )
            except Stuck:
                with self._traced(working_out(derived), self._run.at):
                    raise

    def _choose(self, question: str, derived: Derived, value: Value) -> bool:
        if is_chosen := self._ask_which(question, derived, value):
            self._chosen[derived.name] = replace(derived, value=value, rivals=())
        return is_chosen

    def work_out_results(self) -> None:
        self._run.outputs |= (
            texts := results_from(self._plan.task.results, self._values, self._plan.table_of(self._run))
        )
        self._run.notes += (f"{name.replace('_', ' ').capitalize()}: {text}." for name, text in texts.items())
