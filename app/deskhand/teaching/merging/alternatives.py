"""Adds alternative ways of doing a step."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.task.model.step_parts import by_a_click, gestures_of, slots_of
from deskhand.task.model.steps import Fill, Pointed, Read, Step


def is_other_way(step: Step, way: Sequence[Step]) -> bool:
    """Return whether `way` can stand in for the step.

    It must use the same slots, or it would pick the same record for every request.
    """
    used = {name for other in way for name in slots_of(other)}
    same_kind = isinstance(step, Read) == isinstance(way[-1], Read)
    both_point = all(isinstance(one, Fill) or isinstance(gestures_of(one)[0], Pointed) for one in (step, way[0]))
    return both_point and same_kind and used == slots_of(step)


def with_way(step: Step, way: Sequence[Step]) -> Step:
    last = replace(way[-1], commits=way[-1].commits or step.commits)
    last = replace(last, name=step.name) if isinstance(last, Read) and isinstance(step, Read) else last
    first, *rest = *way[:-1], last
    return replace(step, ways=(*step.ways, (by_a_click(first) if isinstance(first, Fill) else first, *rest)))
