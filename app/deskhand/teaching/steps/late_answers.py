"""Gives a dialog's coming or going to the step that caused it, where the user typed on before the screen answered."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.task.model.step_effects import Effect
from deskhand.task.model.steps import Keying, Step, Typing


def with_late_answers(steps: Sequence[Step]) -> list[Step]:
    found = list(steps)
    for index, step in enumerate(steps[:-1]):
        is_answered = step.effect.opens == "dialog" or (step.effect.closes and step.place.kind == "dialog")
        if not (is_answered and _only_edits(step)):
            continue
        cause = next((number for number in reversed(range(index)) if not _only_edits(found[number])), None)
        if cause is None or not _went_unanswered(found[cause], step) or steps[index + 1].place == step.place:
            continue
        found[cause] = replace(found[cause], effect=step.effect)
        for number in range(cause + 1, index + 1):
            found[number] = replace(found[number], place=steps[index + 1].place, effect=Effect())
    return found


def _only_edits(step: Step) -> bool:
    """Return whether the step is typing or a move of the caret, neither of which opens or closes a dialog."""
    is_a_move = isinstance(step, Keying) and step.chord.endswith(("home", "end", "tab", "+a"))
    return isinstance(step, Typing) or is_a_move


def _went_unanswered(cause: Step, late: Step) -> bool:
    """Only Enter is known to close a dialog. A click there may just have put the caret into a field."""
    is_a_key = isinstance(cause, Keying) and (cause.chord == "enter" or not late.effect.closes)
    is_silent = not (cause.effect.opens or cause.effect.closes or cause.effect.title)
    return is_a_key and is_silent and (cause.place.kind, cause.place.title) == (late.place.kind, late.place.title)
