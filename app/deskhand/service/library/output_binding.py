"""Decides which outputs of one task fill which slots of another."""

import re
from collections.abc import Mapping

from deskhand.service.library.slot_kinds import kind_of
from deskhand.service.library.text_limits import check_text
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.step_effects import Download
from deskhand.task.model.tasks import Block, Do, Each, Loop, Part, Task


def bound(task: Task, source: Task, offered: list[str], given: Mapping[str, str], must_use_one: bool) -> dict[str, str]:
    """Returns the output that fills each slot: the one that was named, or else the one with the slot's own name."""
    slots, names = [slot for slot in task.slots if not slot.secret], {}
    for name, value in given.items():
        check_text(value, f"The value of {name}")
        if name not in (known := [slot.name for slot in slots]):
            raise BadInput(f'"{task.name}" has no slot "{name}". It has: {", ".join(known) or "none"}.')
        if found := re.fullmatch(r"\{(\w+)\}", value):
            if found[1] not in offered:
                raise BadInput(f'The first task gives no "{found[1]}". It gives: {", ".join(offered) or "nothing"}.')
            names[name] = found[1]
    free = [slot for slot in slots if slot.name not in given]
    names |= {slot.name: slot.name for slot in free if slot.name in offered}
    if len(own_files := [one.name for one in tree.records_in(source, Download) if one.name in offered]) == 1:
        names |= {slot.name: own_files[0] for slot in free if kind_of(slot) == "file" and slot.name not in names}
    if not names and len(free) == len(offered) == 1 and must_use_one:
        names[free[0].name] = offered[0]
    return names


def columns_of(parts: tuple[Part, ...]) -> list[str]:
    return tree.outputs_in([*tree.records_in(parts, Each), *tree.records_in(parts, Loop)])


def single_outputs(parts: tuple[Part, ...]) -> list[str]:
    """Returns the outputs that every run has, which leaves out those of loops and conditions."""
    called = [name for part in parts if isinstance(part, Do) for name in single_outputs(part.steps)]
    return [*tree.outputs_in(part for part in parts if not isinstance(part, Block)), *called]
