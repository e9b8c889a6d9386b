"""Where a stuck run takes up again, if its last step was sent but did not show its effect."""

from collections.abc import Callable, Sequence

from deskhand.replay.executor import Executor
from deskhand.sight.signs import find_sign
from deskhand.task.geometry import Box
from deskhand.task.model import Click, Mark, Pointed, Press, Step, Type
from deskhand.task.template import Values, fill


def resumed_at(
    steps: Sequence[Step], index: int, executor: Executor, values: Values, shows: Callable[[Step], bool]
) -> int:
    """The step cannot have changed anything for good, or the run's position would be past it."""
    step, frame = steps[index], executor.look()
    if isinstance(step, Pointed):
        return index if shows(step) else index + 1
    if not isinstance(step, Type):
        return index
    scene = executor.scene_of(frame, frame.active)
    typed = Mark("text", Box(0, 0, 1, 1), "{typed}")
    if not step.secret and find_sign(scene, scene.phrases, typed, {"typed": fill(step.text, values)}):
        return index + 1
    # Whatever was in the way has taken the focus, so the field is clicked again.
    start = index
    while (
        start and isinstance(earlier := steps[start - 1], Press) and earlier.chord in ("ctrl+a", "super+a", "backspace")
    ):
        start -= 1
    return (
        start - 1
        if start and isinstance(click := steps[start - 1], Click) and click.target.mark.kind == "field"
        else index
    )
