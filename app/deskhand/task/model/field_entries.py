"""Makes one `Fill` of each text whose field is known. Whatever only took the focus there leaves no step."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from deskhand.task.model.locators import CellLocator, FieldLocator
from deskhand.task.model.step_parts import by_a_click, recast
from deskhand.task.model.steps import Click, Fill, Press, Step, Type


def with_fills(steps: Sequence[Step], unique: Collection[int] = ()) -> tuple[list[Step], dict[int, int]]:
    """Return the new steps, and the id of the click that each `Fill` has taken in.

    `unique` has the ids of the texts whose field can be found without the way that the lesson took to it.
    """
    kept, clicks = list[Step](), dict[int, int]()
    for step in steps:
        if isinstance(step, Type) and (entry := _clicked(step, kept) or _tabbed(step, kept, step.id in unique)):
            step, count = entry
            way, kept = kept[len(kept) - count :], kept[: len(kept) - count]
            if way and isinstance(way[0], Click) and way[0].target is step.field:
                clicks[step.id] = way[0].id
            step = replace(step, note=" ".join(filter(None, (one.note for one in (*way, step)))))
        kept.append(step)
    return kept, clicks


def _clicked(typing: Type, before: Sequence[Step]) -> tuple[Fill, int] | None:
    """Return the entry, and how many of the steps before it were only the way there."""
    clears = _is_key(before, 1, "ctrl+a", "super+a")
    if not (click := _click_for_the_focus(before, 1 + clears, typing)):
        return None
    assert isinstance(click.target, FieldLocator | CellLocator)
    return recast(typing, Fill, field=click.target, mode="replace" if clears else typing.mode), 1 + clears


def _tabbed(typing: Type, before: Sequence[Step], is_unique: bool) -> tuple[Fill, int] | None:
    field, clears = typing.into, _is_key(before, 1, "ctrl+a", "super+a")
    if not field or not (field.name or field.text) or not (typing.is_alone or clears or field.role == "dropdown"):
        return None
    count, tabs = int(clears), 0
    while _is_key(before, count + 1, "tab", "shift+tab") and isinstance(tab := before[-count - 1], Press):
        count, tabs = count + 1, tabs + tab.times * (1 if tab.chord == "tab" else -1)
    entry = recast(typing, Fill, field=field, tabs=tabs, mode="replace" if clears else typing.mode)
    if tabs and is_unique and field.role == "field" and _click_for_the_focus(before, count + 1, typing):
        return by_a_click(entry), count + 1  # the click was in another field, from which the Tabs started
    return entry, count


def _is_key(steps: Sequence[Step], back: int, *chords: str) -> bool:
    """Return whether the step so many from the end is one of these keys, and brought nothing about."""
    step = steps[-back] if back <= len(steps) else None
    return isinstance(step, Press) and step.chord in chords and _is_silent(step)


def _click_for_the_focus(steps: Sequence[Step], back: int, typing: Type) -> Click | None:
    step = steps[-back] if back <= len(steps) else None
    if not isinstance(step, Click) or (step.button, step.count, step.modifiers) != ("left", 1, ()):
        return None
    takes_text = step.target.kind in ("field", "cell") and step.target.role != "dropdown"
    is_there = (step.place.app, step.place.kind) == (typing.place.app, typing.place.kind)
    return step if takes_text and is_there and _is_silent(step) else None


def _is_silent(step: Step) -> bool:
    effect = step.effect
    return not (
        effect.opens or effect.closes or effect.saves or step.commits or step.download or step.ways or step.label
    )
