"""Lines up the steps of two lessons of one task."""

from collections.abc import Callable, Sequence

from deskhand.task.model.step_parts import is_on_field, slots_of
from deskhand.task.model.steps import Clicking, Fill, Keying, Step, Type
from deskhand.teaching.step_comparison import alike

Pairs = list[tuple[int, int]]


def aligned(old: Sequence[Step], new: Sequence[Step], varies: Callable[[Step, Step], bool]) -> Pairs:
    """Return the index pairs of the steps that are the same, or that differ only in a value."""

    def worth(i: int, j: int) -> float:
        base = 2 if alike(old[i], new[j]) else 1 if varies(old[i], new[j]) else 0
        # All typing looks alike, so the slot's name and the previous step decide which steps pair up.
        same_name = bool(slots_of(old[i]) & slots_of(new[j]))
        return base and base + 0.5 * same_name + 0.5 * bool(i and j and alike(old[i - 1], new[j - 1]))

    best = [[0.0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for i in reversed(range(len(old))):
        for j in reversed(range(len(new))):
            best[i][j] = max(best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + worth(i, j))
    pairs, i, j = [], 0, 0
    while i < len(old) and j < len(new):
        if (gain := worth(i, j)) and best[i][j] == best[i + 1][j + 1] + gain:
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif best[i][j] == best[i + 1][j]:
            i += 1
        else:
            j += 1
    return [(i, j) for i, j in pairs if not _in_other_fields(old, new, i, j, pairs)]


def _in_other_fields(old: Sequence[Step], new: Sequence[Step], i: int, j: int, pairs: Pairs) -> bool:
    """Return whether two typing steps went into different fields, judging by the click and the Tabs before each."""
    if not isinstance(old[i], Type) or not isinstance(new[j], Type):
        return False
    (ours, our_tabs), (theirs, their_tabs) = route_to(old, i), route_to(new, j)
    clicks = [steps[index] for steps, index in ((old, ours), (new, theirs)) if index is not None]
    fields = len(clicks) == 2 and all(is_on_field(one) or isinstance(one, Fill) for one in clicks)
    return our_tabs != their_tabs or (
        fields and (ours, theirs) not in pairs and not slots_of(old[i]) & slots_of(new[j])
    )


def route_to(steps: Sequence[Step], index: int) -> tuple[int | None, int]:
    """Return the index of the last step that chose its own place, and how many fields Tab has moved on since."""
    tabs = 0
    for earlier in reversed(range(index)):
        if isinstance(step := steps[earlier], Clicking | Fill):
            return earlier, tabs
        tabs += {"tab": 1, "shift+tab": -1}.get(step.chord, 0) * step.times if isinstance(step, Keying) else 0
    return None, tabs
