"""Walks a task's tree of steps with a request's values filled in.

A run decides each condition when it gets there. A plan is the same walk made beforehand, which assumes that every
condition on the screen holds. Plans are used for dry runs, approvals and looking ahead.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from deskhand.task import step_risk, tree
from deskhand.task.errors import BadInput
from deskhand.task.model import Loop, Maybe, Part, Read, Step, Task, gestures_of
from deskhand.task.run import Path, Run
from deskhand.task.text.spoken_lists import MOST_ITEMS, items_of
from deskhand.task.text.template import Values

MOST_STEPS = 5000
SWITCH = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("no", "n", "false", "0", ""), False)


class Visit(NamedTuple):
    step: Step
    path: Path


# This callback gets the steps of a part that depends on the screen, and returns whether to do them.
Decide = Callable[[list[Visit]], bool]


class Walk:
    def __init__(self, task: Task, values: Values, decide: Decide) -> None:
        self.values = dict(values)  # each item of a list is added under a name of its own
        self._task, self._decide, self._taken = task, decide, tree.names_in(task)
        self._switches = {slot.name for slot in task.slots if slot.shape == "switch"}
        self._names: dict[tuple[Path, str], str] = {}

    def __iter__(self) -> Iterator[Visit]:
        return self._visits(self._task.steps, (), self._decide)

    def _visits(self, parts: Iterable[Part], path: Path, decide: Decide) -> Iterator[Visit]:
        for part in parts:
            if isinstance(part, Loop):
                for steps, inner in self._rounds(part, path):
                    yield from self._visits(steps, inner, decide)
            elif not isinstance(part, Maybe):
                yield Visit(self._marked(part), (*path, str(part.id)))
            elif self._holds(part, path, decide):
                yield from self._visits(part.steps, path, decide)

    def _holds(self, part: Maybe, path: Path, decide: Decide) -> bool:
        if not part.slot:
            visits = list(self._visits(part.steps, path, lambda _: True))
            return bool(visits) and decide(visits)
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
            own = dict.fromkeys([loop.slot, *(read.name for read in tree.records_in(steps, Read))])
            names = {name: self._name_in_round(inner, f"{name}_{number}") for name in own}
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
        return replace(step, commits=True) if step_risk.commits_with(step, self.values) else step


@dataclass(frozen=True)
class Plan:
    task: Task
    steps: list[Step]
    paths: list[Path]
    optional: dict[int, int]  # start index to end index of steps that are done only if the first one's target shows
    values: dict[str, str]

    @cached_property
    def index(self) -> dict[Path, int]:
        return {path: number for number, path in enumerate(self.paths)}

    def position(self, run: Run) -> int:
        """The index of the step that the run does next."""
        return self.index[run.at] + run.past if run.at in self.index else 0

    def rest(self, run: Run) -> "Plan":
        start = self.position(run)
        return Plan(self.task, self.steps[start:], self.paths[start:], {}, self.values)

    def following(self, index: int) -> list[Step | None]:
        """Return each gesture that may come right after this step.

        Those of optional steps come first, and None stands for the end of the task.
        """
        steps: list[Step | None] = []
        start: int | None = index + 1
        while start is not None:
            steps.append(gestures_of(self.steps[start])[0] if start < len(self.steps) else None)
            start = self.optional.get(start)
        return steps


def plan(task: Task, values: Values) -> Plan:
    visits: list[Visit] = []
    optional: dict[int, int] = {}

    def assume(inside: list[Visit]) -> bool:
        optional.setdefault(len(visits), len(visits) + len(inside))
        return True

    for visit in (walk := Walk(task, values, assume)):
        visits.append(visit)
        if len(visits) > MOST_STEPS:
            raise _too_long()
    return Plan(task, [visit.step for visit in visits], [visit.path for visit in visits], optional, walk.values)


def _too_long() -> BadInput:
    return BadInput(f"That makes more than {MOST_STEPS} steps. Ask for it in parts.")
