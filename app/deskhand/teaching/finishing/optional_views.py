"""Finds the views of a lesson that need not come in a run: a prompt, or a wizard's page that takes no value."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.task.model.step_parts import is_plain, slots_of
from deskhand.task.model.steps import Clicking, Step
from deskhand.task.model.tasks import Maybe, Part
from deskhand.teaching.step_comparison import alike


def with_optional_views(parts: Sequence[Part]) -> list[Part]:
    found = list(parts[:1])
    for index, part in enumerate(parts[1:], 2):
        before = found[-1]
        if isinstance(before, Step) and isinstance(part, Clicking) and _only_answers(part, before):
            if _is_a_prompt(before, part) or (index < len(parts) and _is_a_page_between(before, part)):
                # Without the view, the step before brings about what this click did.
                instead = replace(part.effect, closes=False, cue=None, removes=False)
                found[-1] = replace(before, other_effects=(*before.other_effects, instead))
                part = Maybe(id=0, steps=(part,))
        found.append(part)
    return found


def _is_a_page_between(before: Step, click: Clicking) -> bool:
    """Return whether both press the same Next, and each brings up a page that has a heading of its own."""
    return alike(before, click) and all(any(sign.heading for sign in one.effect.signs) for one in (before, click))


def _only_answers(click: Clicking, before: Step) -> bool:
    """If the view does not come, the step before does this click's work, and so must need the same approval."""
    return (
        not (slots_of(click) or not is_plain(click) or click.download or click.signs_in)
        and click.commits <= before.commits
    )


def _is_a_prompt(before: Step, click: Clicking) -> bool:
    """Without proof of its own, a prompt that is only late could not be told from one that does not come."""
    has_proof = click.effect.saves or any(sign.announced for sign in click.effect.signs)
    return before.effect.opens == click.place.kind == "dialog" and click.effect.closes and has_proof
