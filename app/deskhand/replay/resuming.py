"""Where a stuck run takes up again, if its last step was sent but did not show its effect."""

from collections.abc import Callable, Sequence

from deskhand.task import step_risk
from deskhand.task.errors import Stuck
from deskhand.task.model import Click, Pointed, Press, Step, Type, gestures_of, is_one_line
from deskhand.task.run import StepTrace


def resumed_at(
    steps: Sequence[Step], index: int, trace: StepTrace, shows: Callable[[Step], bool], may_repeat: Callable[[], bool]
) -> int:
    """`may_repeat` asks a person. No press that may have been delivered is repeated without one, whatever it says."""
    step = steps[index]
    if step.goal and not trace.delivered:
        return index
    if isinstance(step, Type):
        return _retyped_from(steps, index)
    if not step_risk.acts_on_entries(step):
        return index if step.goal or not isinstance(step, Pointed) or shows(step) else index + 1
    if isinstance(step, Pointed) and not shows(step):
        return index + 1
    if may_repeat():
        return index
    raise Stuck(
        "That press may have gone through, so I do not repeat it by myself. If it did: deskhand continue --skip."
        " If not, do it while I watch: deskhand continue --show"
    )


def _retyped_from(steps: Sequence[Step], index: int) -> int:
    """Some of the text may be there, and the focus gone. So it is typed again only if a click empties its field."""
    before = [(start, one) for start in range(index + 1) for one in gestures_of(steps[start])][:-1]
    chords = []
    for start, earlier in reversed(before):
        if isinstance(earlier, Press) and earlier.chord.endswith(("+a", "backspace")):
            chords.append(earlier.chord)
            continue
        if isinstance(earlier, Click) and (field := earlier.target).kind == "field":
            one_empty_line = not field.shown and is_one_line(field.box, earlier.place.text_height)
            if any(chord.endswith("+a") for chord in chords) or (one_empty_line and not chords):
                return start
        break
    raise Stuck("I cannot tell how much of it was typed. Put it right while I watch: deskhand continue --show")
