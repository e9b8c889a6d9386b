"""Where a stuck run takes up again, if its last step was sent but did not show its effect."""

from collections.abc import Callable, Sequence

from deskhand.task import step_risk
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import is_one_line
from deskhand.task.model.step_parts import by_a_click, finds_its_own_place, gestures_of, is_plain
from deskhand.task.model.steps import Clicking, Fill, Keying, Pointed, Step, Typing
from deskhand.task.run import StepTrace


def resumed_at(
    steps: Sequence[Step],
    index: int,
    trace: StepTrace,
    shows: Callable[[Step], bool],
    has_worked: Callable[[Step], bool],
    may_repeat: Callable[[], bool],
) -> int:
    """A step is passed only if its result shows by now. No press is repeated unless `may_repeat` has asked a person."""
    step = steps[index]
    if not (is_plain(step) or trace.delivered) or finds_its_own_place(step):
        return index
    if isinstance(step, Typing):
        return _retyped_from([*steps[:index], by_a_click(step) if isinstance(step, Fill) else step], index)
    if not is_plain(step) and not step_risk.acts_on_entries(step):
        return index
    is_gone = isinstance(step, Pointed) and not shows(step)
    has_no_words = not (step.effect.signs or step.effect.title or trace.final)
    if is_gone and (has_worked(step) or (has_no_words and any(map(shows, steps[index + 1 : index + 2])))):
        return index + 1
    if not step_risk.acts_on_entries(step) or (not is_gone and may_repeat()):
        return index
    raise Stuck(
        "That press may have gone through, so I do not repeat it by myself. If it did: deskhand continue --done."
        " If not, do it while I watch: deskhand continue --show"
    )


def _retyped_from(steps: Sequence[Step], index: int) -> int:
    """Some of the text may be there, and the focus gone. So it is typed again only if a click empties its field."""
    before = [(start, one) for start in range(index + 1) for one in gestures_of(steps[start])][:-1]
    chords = []
    for start, earlier in reversed(before):
        if isinstance(earlier, Keying) and earlier.chord.endswith(("+a", "backspace")):
            chords.append(earlier.chord)
            continue
        if isinstance(earlier, Clicking) and (field := earlier.target).kind == "field":
            one_empty_line = not field.was_filled and is_one_line(field.box, earlier.place.text_height)
            if any(chord.endswith("+a") for chord in chords) or (one_empty_line and not chords):
                return start
        break
    raise Stuck("I cannot tell how much of it was typed. Put it right while I watch: deskhand continue --show")
