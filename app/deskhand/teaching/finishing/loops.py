"""Turns steps that repeat for the items of a list in the sentence into a loop."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from deskhand.task import tree
from deskhand.task.model.step_parts import slots_of
from deskhand.task.model.steps import Keying, Pointed, Read, Step, Tick
from deskhand.task.model.tasks import Block, Loop, Part
from deskhand.task.text.template import ANY_TEXT
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.step_comparison import alike


class _Rounds(NamedTuple):
    start: int
    blocks: list[list[Step]]
    items: list[str]  # the slot of each block


def with_loops(steps: Sequence[Step], sentence: Sentence) -> list[Part]:
    parts: list[Part] = list(steps)
    for run in sentence.lists():
        # The run of slots may begin or end with one of another kind, as in "Send it to Ana, Jon and Wei, Monday".
        sublists = (run[i : i + size] for size in range(len(run), 1, -1) for i in range(len(run) - size + 1))
        if rounds := next((rounds for names in sublists for rounds in _rounds(parts, names)), None):
            parts = _looped(parts, rounds, sentence)
    return parts


def _rounds(parts: list[Part], names: list[str]) -> Iterator[_Rounds]:
    uses = {
        n: [i for i, part in enumerate(parts) if any(n in slots_of(s) for s in tree.steps_in([part]))] for n in names
    }
    if not all(uses.values()):
        return
    # People tick items in the order of the screen, not of the sentence.
    items = sorted(names, key=lambda name: uses[name][0])
    firsts = [uses[name][0] for name in items]
    size = firsts[1] - firsts[0]
    if not size or firsts != list(range(firsts[0], firsts[-1] + 1, size)):
        return
    for lead in range(size):
        starts = [first - lead for first in firsts]
        blocks = [
            [part for part in parts[max(start, 0) : start + size] if not isinstance(part, Block)] for start in starts
        ]
        inside = all(uses[name][-1] < start + size for name, start in zip(items, starts, strict=True))
        if inside and all(len(block) == size for block in blocks) and _repeat(blocks, items):
            yield _Rounds(starts[0], blocks, items)


def _repeat(blocks: list[list[Step]], items: list[str]) -> bool:
    # Typing with only Tab in between fills different fields, so it is not a loop.
    if not any(
        isinstance(step, Pointed) or (isinstance(step, Keying) and step.chord != "tab")
        for step in tree.gestures_in(blocks[0])
    ):
        return False
    others = [
        {name for step in block for name in slots_of(step)}
        - {item}
        - {r.name for r in tree.records_in(tuple(block), Read)}
        for block, item in zip(blocks, items, strict=True)
    ]
    same_slots = all(other == others[0] for other in others)
    return same_slots and all(all(map(alike, blocks[0], block)) for block in blocks[1:])


def _looped(parts: list[Part], rounds: _Rounds, sentence: Sentence) -> list[Part]:
    start, blocks, items = rounds
    before, after = parts[:start], parts[start + sum(map(len, blocks)) :]
    name = sentence.join(items)
    reads = [[read.name for read in tree.records_in(tuple(block), Read)] for block in blocks]
    # The values that other rounds left on the screen will differ in a run, so they become open holes.
    gone = dict.fromkeys([*items, *(read for some in reads for read in some)], ANY_TEXT)
    bodies = [
        tree.renamed(tuple(block), gone | {item: name} | dict(zip(own, reads[0], strict=True)))
        for block, item, own in zip(blocks, items, reads, strict=True)
    ]
    held = [[getattr(step, "modifiers", ()) for step in body] for body in bodies]
    first = bodies[0] if held[0] != held[1] else ()  # a plain click, and then Ctrl with each further one
    body = max(bodies[bool(first) :], key=lambda steps: sum(isinstance(s, Tick) and s.on for s in steps))
    loop = Loop(id=0, slot=name, steps=body, first=first)
    return [*tree.renamed(tuple(before), gone), loop, *tree.renamed(tuple(after), gone)]
