"""Decides whether the conditions of an If hold, and says why."""

from collections.abc import Callable, Mapping

from deskhand.controls.hands import ANSWER_SECONDS, Hands
from deskhand.locate.outcome import Missing
from deskhand.replay.finding.search import NotThere
from deskhand.screen.lists.record_lists import records_like
from deskhand.task.condition_wording import describe_condition
from deskhand.task.errors import Stuck
from deskhand.task.model.steps import Place
from deskhand.task.model.tasks import Criterion, If
from deskhand.task.text import notation
from deskhand.task.text.template import fill
from deskhand.values.comparing import all_hold, fits


def decide(block: If, hands: Hands, earlier: Callable[[], Mapping[str, str]]) -> tuple[bool, str]:
    """Return whether all conditions hold, and what was seen. `earlier` gives the outputs of the task's last run."""
    facts = []

    def test(criterion: Criterion) -> bool:
        holds, fact = _test(criterion, block.place, hands, earlier)
        facts.append(fact)
        return holds

    return all_hold(block.conditions, test), " and ".join(facts)


def _test(
    condition: Criterion, place: Place, hands: Hands, earlier: Callable[[], Mapping[str, str]]
) -> tuple[bool, str]:
    values = hands.values
    if condition.comparison == "shows":
        is_there = _shows(condition, place, hands)
        return is_there, f'"{fill(condition.values[0], values)}" is {"not " * (not is_there)}there'
    name, value = condition.reading.replace("_", " "), values[condition.reading]
    if condition.comparison == "changed":
        if (before := earlier().get(condition.reading)) is None:
            return False, f"{name} is {value}, and I have no earlier run to compare that with"
        return (
            before != value,
            f"{name} has changed from {before} to {value}" if before != value else f"{name} is still {value}",
        )
    texts = [one.name for screen in hands.screens(place) for one in screen.told if one.is_text and not one.is_part]
    peers = [text for text in texts if notation.is_number(text) or notation.is_date(text)]
    # Whole numbers elsewhere on the screen say nothing about how this value is written.
    holds = fits(condition, value, values, [peer for peer in peers if not peer.strip().isdigit()])
    wanted = describe_condition(Criterion(condition.comparison, condition.values, not holds, reading="which"), values)
    return holds, f"{name} is {value}, {wanted}"


def _shows(condition: Criterion, place: Place, hands: Hands) -> bool:
    """Look on the screen first, and then through the list that the lesson showed, with its other pages."""

    def is_there() -> bool:
        outcomes = (hands.glance(target, place) for target in condition.sought)
        return any(outcome and not isinstance(outcome, Missing) for outcome in outcomes)

    if not hands.until(lambda: hands.screens(place)):
        raise Stuck("Its window did not open, so I cannot tell what it shows.")
    hands.settle()
    if is_there():
        return True
    try:
        hands.find(condition.sought[-1], place)
    except NotThere:
        listed = condition.sought[-1]
        if (
            listed.traits.exact
            and listed.traits.region
            and not any(records_like(listed, s) for s in hands.screens(place))
        ):
            return bool(hands.until(is_there, ANSWER_SECONDS))
        return is_there()
    except Stuck:
        if not is_there():  # it is there twice, or cannot be clicked, and either way it is there
            raise
    return True
