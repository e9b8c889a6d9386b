"""A task with its values put in: loops unrolled, and the optional parts that depend on a value settled."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.lists import MOST_ITEMS, items_of
from deskhand.task.model import Click, Loop, Maybe, Part, Read, Step, Task
from deskhand.task.template import Values, fill, slots_in
from deskhand_resources import vocabulary

MOST_STEPS = 5000
SWITCH = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("no", "n", "false", "0", ""), False)


@dataclass(frozen=True)
class Plan:
    task: Task
    steps: list[Step]
    optional: dict[int, int]  # steps from this index up to that one are done only if the first one's target shows
    values: dict[str, str]  # with each item of a list under a name of its own


def plan(task: Task, values: Values) -> Plan:
    planner = _Planner(task, values)
    planner.add(task.steps)
    return Plan(task, planner.steps, planner.optional, planner.values)


class _Planner:
    def __init__(self, task: Task, values: Values) -> None:
        self.values = dict(values)
        self._taken = tree.names_in(task)
        self._switches = {slot.name for slot in task.slots if slot.shape == "switch"}
        self._count = 0
        self.steps: list[Step] = []
        self.optional: dict[int, int] = {}

    def add(self, parts: Iterable[Part]) -> None:
        for part in parts:
            self._count += 1
            if self._count > MOST_STEPS:
                raise BadInput(f"That makes more than {MOST_STEPS} steps. Ask for it in parts.")
            if isinstance(part, Loop):
                self._add_rounds(part)
            elif not isinstance(part, Maybe):
                self.steps.append(self._marked(part))
            elif not part.slot:
                start = len(self.steps)
                self.add(part.steps)
                self.optional |= {start: len(self.steps)} if len(self.steps) > start else {}
            elif self._is_on(part.slot):
                self.add(part.steps)

    def _is_on(self, slot: str) -> bool:
        value = self.values.get(slot, "").strip()
        return SWITCH.get(value.lower(), False) if slot in self._switches else bool(value)

    def _add_rounds(self, loop: Loop) -> None:
        items = items_of(self.values.get(loop.slot, ""))
        if len(items) > MOST_ITEMS:
            raise BadInput(f"The list of {loop.slot} has more than {MOST_ITEMS} items. Use `run --each` with a file.")
        for number, item in enumerate(items, 1):
            steps = loop.first if number == 1 and loop.first else loop.steps
            own = dict.fromkeys([loop.slot, *(read.name for read in tree.records_in(steps, Read))])
            names = {name: tree.free_name(f"{name}_{number}", self._taken) for name in own}
            self._taken |= set(names.values())
            self.values[names[loop.slot]] = item
            self.add(tree.renamed(steps, names))

    def _marked(self, step: Step) -> Step:
        """A slot that was taught with "Archive" may be asked for with "Delete"."""
        if isinstance(step, Click) and slots_in(label := step.target.mark.text):
            if vocabulary("commits").fullmatch(fill(label, self.values)):
                return replace(step, commits=True)
        return step
