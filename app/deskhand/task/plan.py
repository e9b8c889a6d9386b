"""Walks a task's tree of steps with a request's values filled in.

A run decides each condition when it gets there. A plan is the same walk made beforehand. It has both branches of each
condition, and one round of each loop over rows. Plans are used for dry runs, approvals and looking ahead.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from deskhand.task import step_risk, tree
from deskhand.task.errors import BadInput
from deskhand.task.model.step_parts import gestures_of
from deskhand.task.model.steps import Step, Tick
from deskhand.task.model.tasks import Do, Each, If, Loop, Maybe, Part, Task
from deskhand.task.run import Path, Run
from deskhand.task.text import template
from deskhand.task.text.spoken_lists import MOST_ITEMS, items_of
from deskhand.task.text.template import Values

MOST_STEPS = 5000
SWITCH = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("no", "n", "false", "0", ""), False)


class Visit(NamedTuple):
    step: Step
    path: Path


class Guide:
    """Answers the questions that depend on the screen. This one, for plans, takes every branch and one round."""

    def is_called_for(self, optional: Maybe, visits: list[Visit]) -> bool:
        return True

    def branches(self, block: If, path: Path) -> Iterable[tuple[Part, ...]]:
        return block.steps, block.otherwise

    def rounds(self, block: Each | Do, path: Path) -> Iterable[None]:
        """Yield once before each time that the block's steps are done."""
        return [None]


class Walk:
    def __init__(self, task: Task, values: Values, guide: Guide) -> None:
        self.values = dict(values)  # each item of a list is added under a name of its own
        self.tables: dict[Path, dict[str, str]] = {}  # for each item of a list, the names that its readings get
        self._task, self._guide = task, guide
        self._switches = {slot.name for slot in task.slots if slot.shape == "switch"}
        self._names: dict[tuple[Path, str], str] = {}

    @cached_property
    def _taken(self) -> set[str]:
        return tree.names_in(self._task)

    def __iter__(self) -> Iterator[Visit]:
        return self._visits(self._task.steps, (), self._guide)

    def _visits(self, parts: Iterable[Part], path: Path, guide: Guide) -> Iterator[Visit]:
        for part in parts:
            inner = (*path, str(part.id))
            if isinstance(part, Loop):
                for steps, inner in self._rounds(part, path):
                    yield from self._visits(steps, inner, guide)
            elif isinstance(part, Each | Do):
                for _ in guide.rounds(part, inner):
                    yield from self._visits(part.steps, inner, guide)
            elif isinstance(part, If):
                for steps in guide.branches(part, inner):
                    yield from self._visits(steps, inner, guide)
            elif not isinstance(part, Maybe):
                yield Visit(self._marked(part), inner)
            elif self._holds(part, path, guide):
                yield from self._visits(part.steps, path, guide)

    def _holds(self, part: Maybe, path: Path, guide: Guide) -> bool:
        if not part.slot:
            visits = list(self._visits(part.steps, path, Guide()))
            return bool(visits) and guide.is_called_for(part, visits)
        value = self.values.get(part.slot, "").strip()
        return SWITCH.get(value.lower(), False) if part.slot in self._switches else bool(value)

    def _rounds(self, loop: Loop, path: Path) -> Iterator[tuple[tuple[Part, ...], Path]]:
        items, times = items_of(self.values.get(loop.slot, "")), Counter[str]()
        if len(items) > MOST_ITEMS:
            raise BadInput(f"The list of {loop.slot} has more than {MOST_ITEMS} items. Use `run --each` with a file.")
        for number, item in enumerate(items, 1):
            times[item] += 1
            steps, inner = (
                loop.first if number == 1 and loop.first else loop.steps,
                (*path, f"{loop.id}/{times[item]}/{item}"),
            )
            outputs = tree.outputs_in(steps)
            names = {
                name: self._name_in_round(inner, f"{name}_{number}")
                for name in (loop.slot, *outputs, *tree.derived_in(steps))
            }
            self.tables[inner] = {name: names[name] for name in outputs}
            self.values[names[loop.slot]] = item
            if len(self._names) > MOST_STEPS:
                raise _too_long()
            yield tree.renamed(steps, names), inner

    def _name_in_round(self, path: Path, wanted: str) -> str:
        if (path, wanted) not in self._names:
            self._names[path, wanted] = name = tree.free_name(wanted, self._taken)
            self._taken.add(name)
        return self._names[path, wanted]

    def _marked(self, step: Step) -> Step:
        """Mark the step as committing if its values make it so, as when "Delete" fills a slot taught with "Archive"."""
        if isinstance(step, Tick) and step.value:
            said = template.fill(step.value, self.values).strip().lower()
            step = replace(step, on=SWITCH.get(said, step.on), value="")
        return replace(step, commits=True) if step_risk.commits_with(step, self.values) else step


@dataclass(frozen=True)
class Plan:
    task: Task
    steps: list[Step]
    paths: list[Path]
    optional: dict[int, int]  # start index to end index of steps that are done only if the first one's target shows
    values: dict[str, str]
    spans: dict[Path, range] = field(default_factory=dict)  # the indices of the steps of each Each, If and Do
    ends: frozenset[int] = frozenset()  # the last steps of those blocks, after which anything may come
    tables: list[dict[str, str]] = field(default_factory=list)  # as in `Walk`

    @cached_property
    def index(self) -> dict[Path, int]:
        return {path: number for number, path in enumerate(self.paths)}

    @cached_property
    def numbers(self) -> list[int]:
        """The number that each step has on the task's page, where a loop's steps are listed once."""
        numbers = {step.id: number for number, step in enumerate(tree.steps_in(self.task.steps), 1)}
        return [numbers.get(step.id, 0) for step in self.steps]

    def position(self, run: Run) -> int:
        """The index of the step that the run does next."""
        return self.index[run.at] + run.past if run.at in self.index else 0

    def rest(self, run: Run) -> "Plan":
        """The steps that the run may yet do. They include all those of a loop that is not finished."""
        open_loops = {key for key, loop in run.loops.items() if not loop.is_finished}
        start = min([self.position(run), *(s.start for path, s in self.spans.items() if key_of(path) in open_loops)])
        return Plan(self.task, self.steps[start:], self.paths[start:], {}, self.values)

    def table_of(self, run: Run) -> list[dict[str, str]] | None:
        """Return the run's table. A loop over a list has numbered outputs, from which its rows are made."""
        if run.table is not None or not self.tables:
            return run.table
        rows = ({name: run.outputs[own] for name, own in names.items() if own in run.outputs} for names in self.tables)
        return [row for row in rows if row] if run.status not in ("stuck", "stopped") else None

    def following(self, index: int) -> list[Step | None]:
        """Return each gesture that may come right after this step.

        Those of optional steps come first, and None stands for the end of the task.
        """
        if index in self.ends:
            return [None]
        steps: list[Step | None] = []
        start: int | None = index + 1
        while start is not None:
            steps.append(gestures_of(self.steps[start])[0] if start < len(self.steps) else None)
            start = self.optional.get(start)
        return steps


class _Planner(Guide):
    """Notes where each block begins and ends among the steps."""

    def __init__(self) -> None:
        self.visits: list[Visit] = []
        self.optional: dict[int, int] = {}
        self.spans: dict[Path, range] = {}
        self.ends: set[int] = set()

    def is_called_for(self, optional: Maybe, visits: list[Visit]) -> bool:
        self.optional.setdefault(len(self.visits), len(self.visits) + len(visits))
        return True

    def branches(self, block: If, path: Path) -> Iterator[tuple[Part, ...]]:
        start = len(self.visits)
        for steps in (block.steps, block.otherwise):
            yield steps
            self.ends |= {len(self.visits) - 1} if steps else set()
        self.spans[path] = range(start, len(self.visits))

    def rounds(self, block: Each | Do, path: Path) -> Iterator[None]:
        start = len(self.visits)
        yield
        self.spans[path] = range(start, len(self.visits))
        self.ends.add(len(self.visits) - 1)


def plan(task: Task, values: Values) -> Plan:
    planner = _Planner()
    for visit in (walk := Walk(task, values, planner)):
        planner.visits.append(visit)
        if len(planner.visits) > MOST_STEPS:
            raise _too_long()
    steps, paths = [visit.step for visit in planner.visits], [visit.path for visit in planner.visits]
    tables = [names for names in walk.tables.values() if names]
    return Plan(task, steps, paths, planner.optional, walk.values, planner.spans, frozenset(planner.ends), tables)


def key_of(path: Path) -> str:
    return " ".join(path)


def _too_long() -> BadInput:
    return BadInput(f"That makes more than {MOST_STEPS} steps. Ask for it in parts.")
