"""Flattens a task's steps into a list, each with the loops and optional parts around it, and nests them again."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from deskhand.task.model.steps import Keying, Step
from deskhand.task.model.tasks import Block, Loop, Maybe, Part


class NotFlat(Exception):
    """The task has a loop over rows, a condition or a call, whose steps cannot be lined up with another lesson's."""


class Leaf(NamedTuple):
    step: Step
    within: tuple[Loop | Maybe, ...] = ()


def is_tab(step: Step) -> bool:
    return isinstance(step, Keying) and step.chord in ("tab", "shift+tab")


def leaves_of(parts: Iterable[Part], within: tuple[Loop | Maybe, ...] = ()) -> Iterator[Leaf]:
    """Flatten the steps. Repeated Tabs are yielded one by one, as another lesson may have typed between them."""
    for part in parts:
        if isinstance(part, Loop | Maybe):
            yield from leaves_of(part.steps, (*within, part))
        elif isinstance(part, Block):
            raise NotFlat
        elif isinstance(part, Keying) and is_tab(part):
            yield from [Leaf(replace(part, times=1), within)] * part.times
        else:
            yield Leaf(part, within)


def nested(leaves: list[Leaf]) -> tuple[Part, ...]:
    """Rebuild the tree. A step that lies between two steps of a loop goes into that loop."""
    leaves = list(leaves)
    for loop in dict.fromkeys(part for leaf in leaves for part in leaf.within if isinstance(part, Loop)):
        inside = [index for index, leaf in enumerate(leaves) if loop in leaf.within]
        outer = leaves[inside[0]].within[: leaves[inside[0]].within.index(loop) + 1]
        for index in set(range(inside[0], inside[-1])) - set(inside):
            leaves[index] = Leaf(leaves[index].step, tuple(dict.fromkeys((*outer, *leaves[index].within))))
    return tuple(_grouped(leaves, 0))


def _grouped(leaves: list[Leaf], depth: int) -> Iterator[Part]:
    for owner, members in itertools.groupby(leaves, key=lambda leaf: leaf.within[depth : depth + 1]):
        if owner:
            yield replace(owner[0], steps=tuple(_grouped(list(members), depth + 1)))
        else:
            yield from (leaf.step for leaf in members)
