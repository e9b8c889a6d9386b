"""Updates a task with the step that the user showed to a stuck run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from deskhand.locate.outcome import Missing
from deskhand.locate.resolve import SearchHints, resolve
from deskhand.screen.screens import screen_of
from deskhand.screen.signs.messages import find_sign
from deskhand.task import tree
from deskhand.task.display.frame import Frame
from deskhand.task.model.locators import CellLocator, FieldLocator, Locator, slots_sought
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.step_parts import by_a_click, gestures_of, is_in_row, is_plain, opening_of, slots_of
from deskhand.task.model.steps import BaseStep, Click, Clicking, Fill, Keying, Opened, Pointed, Push, Step, Type, Typing
from deskhand.task.model.tasks import Task
from deskhand.task.step_risk import may_dismiss
from deskhand.task.text import template
from deskhand.teaching.finishing.finish import generalised
from deskhand.teaching.finishing.interruption_detection import as_interruption, dismisses, is_new_interruption
from deskhand.teaching.merging.alternatives import is_other_way, with_way
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.step_comparison import alike


@dataclass(frozen=True)
class Shown:
    task: Task
    did_the_step: bool
    message: str


def shows(step: Step, frames: Iterable[Frame], values: Mapping[str, str]) -> bool:
    """Return whether the step's target is in any of the frames."""
    if not isinstance(step := gestures_of(step)[0], Pointed):
        return False
    cue = step.effect.cue
    for frame in frames:
        for window in (w for w in frame.windows if (w.app, w.kind) == (step.place.app, step.place.kind)):
            screen = screen_of(frame, window)
            if not isinstance(resolve(step.target, screen, values, SearchHints(step.place)), Missing):
                if not cue or find_sign(screen, screen.texts, cue, {}):
                    return True
    return False


def sentence_for(step: Step | None, values: Mapping[str, str]) -> Sentence:
    """Make a sentence that names the step's values, so that clicking or typing them makes slots again."""
    names = sorted(slots_of(step) & set(values)) if step else []
    return Sentence("Use " + " / ".join(f'"{values[name]}"' for name in names))


def gesture_shown(step: Step, stuck_at: int, shown: list[Step]) -> Step:
    """Return the opening gesture that the run was stuck at, if the user showed no more than that, or else the step."""
    gestures = gestures_of(by_a_click(step) if isinstance(step, Fill) else step)
    opening = next((one for one in gestures[:-1] if one.id == stuck_at), None)
    is_whole = any(not is_plain(one) or isinstance(one, Typing) or slots_of(one) for one in shown)
    return opening if opening and not is_whole else step


def learnt(
    task: Task, stuck: Step | None, values: Mapping[str, str], shown: list[Step], sentence: Sentence, target_shows: bool
) -> Shown:
    """Add what the user showed to the task.

    `stuck` is the step of the plan that could not be done, or None if that step may have gone through.
    """
    shown = list(tree.with_new_ids(tuple(generalised(step, sentence) for step in shown), task))

    def only_puts_away(step: Step) -> bool:
        is_banner = isinstance(step, Click | Push) and may_dismiss(step)
        return dismisses(step) or (
            is_banner and (target_shows or not stuck or not isinstance(gestures_of(stuck)[0], Pointed))
        )

    way = [step for step in shown if not only_puts_away(step)]
    for click in (as_interruption(step) for step in shown if isinstance(step, Clicking) and only_puts_away(step)):
        if is_new_interruption(click, task.interruptions):
            task = replace(task, interruptions=(*task.interruptions, click))
    if not way:
        return Shown(task, False, "From now on I put that away whenever it comes.")
    if isinstance(stuck, Typing) and not any(
        isinstance(step, Typing | Keying) or not is_plain(step) or slots_of(step) for step in way
    ):
        return Shown(task, False, "You typed nothing, so I try this step again.")
    parts = (one for step in tree.steps_in(task.steps) for one in (step, *opening_of(step)))
    original = next((one for one in parts if stuck and one.id == stuck.id), None)
    if stuck is None or original is None:
        return Shown(task, False, "I go on from here. To make that a part of the task, teach it again.")
    if isinstance(original, Fill) and not isinstance(stuck, Fill):
        return _with_other_field(task, original, way)
    # In a loop, the plan has a slot name for each item, but the task has one name for all items.
    planned, own = (
        [
            name
            for text in tree.templates_in(replace(step, effect=Effect(), ways=()))
            for name in template.slots_in(text)
        ]
        for step in (stuck, original)
    )
    by_value = {values.get(name): mine for name, mine in zip(planned, own, strict=False)}
    way = list(tree.renamed(tuple(way), {n: by_value.get(v, template.ANY_TEXT) for n, v in sentence.values.items()}))
    # Another way for a step in a row would be for the row that was shown, and not for each.
    if (
        is_in_row(original)
        or any(isinstance(step, Typing) and step.secret for step in way)
        or not is_other_way(original, way)
    ):
        return Shown(task, True, "I go on, but keep nothing: what you did would not fit other values.")
    if len(way) == 1 and alike(original, way[0]) and target_shows and not _tells_twins_apart(way[0], original):
        return Shown(task, True, "I go on. That is the step as I know it.")

    def mended(record: Any) -> Any:
        if isinstance(record, Opened) and any(one.id == original.id for one in record.opening):
            # The focus is to be in whichever field was clicked.
            opening = (replace(one, into=None) if isinstance(one, Type) else one for one in record.opening)
            return replace(record, opening=tuple(opening))
        return with_way(original, way) if isinstance(record, BaseStep) and record.id == original.id else record

    return Shown(tree.rewritten(task, mended), True, "From now on I know both ways.")


def _with_other_field(task: Task, step: Fill, way: list[Step]) -> Shown:
    """The user has only pointed the field out, so the run types the text itself."""
    *before, click = way
    if not (isinstance(click, Click) and isinstance(click.target, FieldLocator | CellLocator)) or is_in_row(step):
        return Shown(task, False, "You typed nothing, so I try this step again.")
    other = replace(by_a_click(step), id=click.id, field=click.target, into=None, ways=())
    if slots_of(other) != slots_of(step) or (alike(step, other) and not _tells_twins_apart(other, by_a_click(step))):
        return Shown(task, False, "I go on. That is the field as I know it.")
    mended = with_way(step, [*before, other])
    task = tree.rewritten(task, lambda record: mended if record == step else record)
    return Shown(task, False, "From now on I know both ways.")


def _tells_twins_apart(shown: Step, known: Step) -> bool:
    """Return whether the shown target is described more closely. Which namesake is meant differs from run to run."""
    ours, theirs = gestures_of(shown)[0], gestures_of(known)[0]
    if not (isinstance(ours, Pointed) and isinstance(theirs, Pointed)) or slots_sought(theirs.target):
        return False

    def description(target: Locator) -> tuple[object, ...]:
        traits = target.traits
        return [scope.key.text for scope in target.scopes], target.among, traits.id, traits.trail, traits.neighbour

    return description(ours.target) != description(theirs.target)
