"""Unfolds the gestures that open a step's control into steps of their own, and folds them back.

Loops, banners and later lessons are all analysed gesture by gesture, so they need the unfolded form.
"""

import itertools
from collections.abc import Iterable, Sequence
from typing import TypeVar, cast

from msgspec.structs import replace

from deskhand.task import tree
from deskhand.task.model import BaseStep, Block, Node, Part, Step

T = TypeVar("T")
P = TypeVar("P", bound=Part)
Leads = dict[int, set[int]]  # maps a step's id to the ids of the gestures in its lead


def numbered(value: T) -> T:
    """Return a copy with a new id for each step and gesture, in the order in which they are done."""
    ids = itertools.count(1)
    return tree.rewritten(value, lambda record: replace(record, id=next(ids)) if isinstance(record, Node) else record)


def leads_of(parts: Iterable[Part]) -> Leads:
    return {step.id: {one.id for one in step.goal.lead} for step in tree.steps_in(parts) if step.goal}


def unfolded(parts: Sequence[P]) -> list[P]:
    found: list[Part] = []
    for part in parts:
        if isinstance(part, Block):
            found.append(tree.with_branches(part, unfolded))
        elif isinstance(part, BaseStep) and part.goal:
            found += [*part.goal.lead, replace(part, goal=replace(part.goal, lead=()))]
        else:
            found.append(part)
    return cast(list[P], found)


def folded(parts: Sequence[Part], leads: Leads) -> tuple[Part, ...]:
    """Put each lead back into its step. A gesture that now commits, or is no longer right before it, stays separate."""
    found: list[Part] = []
    for part in parts:
        if isinstance(part, Block):
            part = tree.with_branches(part, lambda steps: folded(steps, leads))
        elif part.goal:
            lead: list[Step] = []
            while found and not isinstance(last := found[-1], Block) and last.id in leads.get(part.id, ()):
                if last.commits:
                    break
                lead.insert(0, last)
                found.pop()
            part = replace(part, goal=replace(part.goal, lead=tuple(lead)))
        found.append(part)
    return tuple(found)
