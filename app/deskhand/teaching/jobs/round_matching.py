"""Matches the rounds of a lesson step by step, and makes one body of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from deskhand.task import step_risk
from deskhand.task.model.locators import column_of, is_a_new_line
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.step_parts import gestures_of, is_plain, targets_of
from deskhand.task.model.steps import Click, Clicking, Hover, Keying, Step, Tick, Unfold, Valued
from deskhand.teaching.step_comparison import alike

MOST_OTHER_EFFECTS = 3


@dataclass
class Matching:
    reference: int  # the round whose steps the body has
    places: list[list[int | None]]  # for each round, the index of its own step for each step of the body
    after: int  # the index in the last round of the first step that follows the loop
    conditional: range = range(0)  # steps of the body that some rounds left out, although they matter


def does_the_same(first: Step, second: Step) -> bool:
    def columns(step: Step) -> list[object]:
        targets = (target for gesture in gestures_of(step) for target in targets_of(gesture))
        return [(column.loose, column.index) for column in filter(None, map(column_of, targets))]

    if not (is_plain(first) or is_plain(second)):  # a calendar's day is another target for each date
        return type(first) is type(second) and (
            alike(first, second) or (isinstance(first, Valued) and bool(first.value))
        )
    # A spot that moves on from round to round is a line of some list, and must not become one fixed place.
    spots = (pair for pair in zip(targets_of(first), targets_of(second), strict=False) if pair[0].kind == "spot")
    stays = all(ours.box.gap_y(theirs.box) < first.place.text_height for ours, theirs in spots)
    return alike(first, second) and columns(first) == columns(second) and stays


def is_only_a_start(step: Step) -> bool:
    """Return whether the step puts the caret where the first row's text goes, which later rows follow on from."""
    if isinstance(step, Keying):
        return step.chord in step_risk.MOVING_CHORDS or step.chord in ("ctrl+end", "ctrl+home", "up", "down")
    return (
        isinstance(step, Clicking) and step.target.kind in ("area", "cell", "spot") and not is_a_new_line(step.target)
    )


def _may_be_left_out(step: Step) -> bool:
    is_set = isinstance(step, Tick | Unfold)
    focuses = isinstance(step, Click) and (step.target.kind == "field" or is_a_new_line(step.target))
    return is_set or focuses or isinstance(step, Hover) or is_only_a_start(step) or step_risk.only_goes_back(step)


def matched(rounds: Sequence[Sequence[Step]], has_condition: bool) -> Matching | None:
    """Return how the rounds line up, or None if they are not the same work. The last round may go on after the loop."""
    complete = rounds if has_condition or len(rounds) == 1 else rounds[:-1]
    reference = max(range(len(complete)), key=lambda number: len(complete[number]))
    body, places, after = rounds[reference], [], 0
    for number, steps in enumerate(rounds):
        own: list[int | None] = []
        after = 0
        for step in body:
            is_next = after < len(steps) and does_the_same(step, steps[after])
            own.append(after if is_next else None)
            after += is_next
        if own[0] is None or (after < len(steps) and number < len(rounds) - 1):
            return None
        places.append(own)
    missed = [n for n, step in enumerate(body) if any(own[n] is None for own in places) and not _may_be_left_out(step)]
    if missed and not has_condition:
        return None
    return Matching(reference, places, after, range(missed[0], missed[-1] + 1) if missed else range(0))


def joined(versions: Sequence[Step]) -> Step:
    """Make one step of its versions in several rounds. It counts as done by the effect of any of them."""

    def gist(effect: Effect) -> tuple[object, ...]:
        return (
            effect.opens,
            effect.closes,
            effect.title,
            tuple(sign.text for sign in effect.signs[:1]),
            bool(effect.new_items),
        )

    def strength(effect: Effect) -> tuple[bool, ...]:
        return (
            bool(effect.opens or effect.closes),
            bool(effect.signs),
            bool(effect.title),
            bool(effect.new_items or effect.lost_items),
        )

    effects: dict[object, Effect] = {}
    # The first round often changes more than the others, as when a column makes room for a longer word.
    for one in sorted(
        versions, key=lambda one: 0 if one.effect.signs else one.effect.new_items + one.effect.lost_items
    ):
        effects.setdefault(gist(one.effect), one.effect)
    main, *others = sorted(effects.values(), key=strength, reverse=True)
    return replace(
        versions[0],
        effect=main,
        other_effects=tuple(others[:MOST_OTHER_EFFECTS]),
        commits=any(one.commits for one in versions),
        download=next((one.download for one in versions if one.download), None),
        note=" ".join(dict.fromkeys(one.note for one in versions if one.note)),
    )
