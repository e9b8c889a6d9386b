"""Where a stuck run takes up again, if its last step was sent but did not show its effect."""

from collections.abc import Callable, Sequence

from deskhand.task.errors import Stuck
from deskhand.task.model import Click, Pointed, Press, Step, Type, is_one_line


def resumed_at(steps: Sequence[Step], index: int, shows: Callable[[Step], bool]) -> int:
    """The step cannot have changed anything for good, or the run's position would be past it."""
    step = steps[index]
    if not isinstance(step, Type):
        return index + 1 if isinstance(step, Pointed) and not shows(step) else index
    # Some of the text may be there, and the focus gone. So it is typed again only if a click empties its field.
    chords = []
    for start in reversed(range(index)):
        if isinstance(earlier := steps[start], Press) and earlier.chord.endswith(("+a", "backspace")):
            chords.append(earlier.chord)
            continue
        if isinstance(earlier, Click) and (field := earlier.target).kind == "field":
            one_empty_line = not field.shown and is_one_line(field.box, earlier.place.text_height)
            if any(chord.endswith("+a") for chord in chords) or (one_empty_line and not chords):
                return start
        break
    raise Stuck("I cannot tell how much of it was typed. Put it right while I watch: deskhand continue --show")
