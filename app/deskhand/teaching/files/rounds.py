"""Cuts a lesson that went through the rows of a file, or the files of a folder, into its rounds."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from deskhand.task import step_risk
from deskhand.task.model.step_parts import opening_of, targets_of, value_in
from deskhand.task.model.steps import Choose, Step, Typing, Valued
from deskhand.task.text import template
from deskhand.teaching.step_comparison import alike, in_the_same_control, same_act


class FileRounds(NamedTuple):
    before: list[Step]
    body: list[Step]  # the first round
    later: list[list[Step]]
    after: list[Step]


def entered_by(step: Step) -> str:
    """Return the text that the step types or chooses, unless the sentence or a reading has explained it."""
    text = step.target.text if isinstance(step, Choose) and step.target.kind == "text" else value_in(step)
    is_open = isinstance(step, Typing | Valued | Choose) and not step.signs_in and not template.holes_in(text)
    return template.fill(text, {}).strip() if is_open else ""


def is_its_like(first: Step, second: Step) -> bool:
    """Return whether the steps do the same in two rounds, whatever they enter."""
    if isinstance(first, Typing | Valued | Choose):
        return same_act(first, second) and in_the_same_control(first, second)
    return alike(first, second)


def rounds_in(steps: Sequence[Step], first: int, is_of_the_first: Callable[[str], bool]) -> FileRounds:
    """`first` is the index of the first step that enters something of a row."""
    opener, starts = steps[first], [first]
    is_known = bool(targets_of(opener) if isinstance(opener, Typing) else opening_of(opener))
    for index in range(first + 1, len(steps)):
        if entered_by(step := steps[index]) and is_its_like(opener, step):
            # Where no field is known, a round ends with a press, and the next begins with a text of another row.
            follows_a_press = step_risk.acts_on_entries(steps[index - 1]) or step_risk.acts_on_entries(steps[index - 2])
            is_new = bool(targets_of(step) or opening_of(step)) if is_known else follows_a_press
            starts += [index] * (is_new and (is_known or not is_of_the_first(entered_by(step))))
    if len(starts) == 1:
        return _only_round(steps, first, is_of_the_first)
    lead = 0
    while lead < min(first, starts[1] - first - 1) and is_its_like(
        steps[first - lead - 1], steps[starts[1] - lead - 1]
    ):
        lead += 1
    body, last = list(steps[first - lead : starts[1] - lead]), list(steps[starts[-1] - lead :])
    end = max(pairs_in(body, last).values()) + 1
    bounds = [start - lead for start in starts[1:]]
    later = [list(steps[start:stop]) for start, stop in zip(bounds, [*bounds[1:], bounds[-1] + end], strict=True)]
    return FileRounds(list(steps[: first - lead]), body, later, last[end:])


def _only_round(steps: Sequence[Step], first: int, is_of_the_first: Callable[[str], bool]) -> FileRounds:
    """With one row, the round is taken to end with the press after its last value."""
    last = max(
        n for n, step in enumerate(steps) if n == first or (entered_by(step) and is_of_the_first(entered_by(step)))
    )
    end = next((n + 1 for n in range(last, len(steps)) if step_risk.acts_on_entries(steps[n])), len(steps))
    return FileRounds(list(steps[:first]), list(steps[first:end]), [], list(steps[end:]))


def pairs_in(body: Sequence[Step], other: Sequence[Step]) -> dict[int, int]:
    """Return, by the id of each step of the body, the index of the step that does the same in another round."""
    pairs: dict[int, int] = {}
    for step in body:
        free = (index for index in range(len(other)) if index not in pairs.values())
        if (index := next((one for one in free if is_its_like(step, other[one])), None)) is not None:
            pairs[step.id] = index
    return pairs
