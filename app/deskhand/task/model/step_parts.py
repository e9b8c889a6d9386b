"""Takes a step apart: into its usual gestures, its targets and the values that it needs."""

import re
from collections.abc import Iterator
from typing import Any, Literal, TypeVar

from msgspec.structs import asdict, astuple, replace

from deskhand.task.display.input_events import SELECT_ALL
from deskhand.task.model.locators import Locator, slots_sought
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.steps import (
    Activate,
    BaseStep,
    Click,
    Clicking,
    Drag,
    Enter,
    FileChoice,
    Fill,
    FillCell,
    FillPassage,
    Gesture,
    KeyIn,
    Keying,
    Opened,
    Pointed,
    Press,
    Push,
    Read,
    Shortcut,
    Showing,
    Step,
    Tick,
    Type,
    Typing,
    Valued,
)
from deskhand.task.model.value_types import BaseValue, Named
from deskhand.task.text.template import slots_in

# The file choosers of GTK, Qt and Windows all take a typed path. This chord shows GTK's path field, and does no harm in
# the others.
PATH_CHORD = "ctrl+l"
_MOVES = r"(?:(?:ctrl|super|shift)\+)*(?:up|down|left|right|home|end|page(?:up|down)|backspace)|(?:shift\+)?tab"
_EDITS = r"(?:ctrl|super)\+[acvx]"


def step_kind(step: Step) -> Literal["enter", "activate", "read", "gesture"]:
    if isinstance(step, Enter):
        return "enter"
    if isinstance(step, Activate):
        return "activate"
    return "read" if isinstance(step, Read) else "gesture"


def understood(step: Step) -> Step:
    """Return a click on an element, or a key that gives an order, as an Activate. Any other step stays as it is."""
    if isinstance(step, Click) and step.target.kind in ("text", "icon", "value"):
        return recast(step, Push)
    if isinstance(step, Press) and gives_an_order(step.chord):
        return recast(step, Shortcut)
    return step


def gives_an_order(chord: str) -> bool:
    return not re.fullmatch(f"{_MOVES}|{_EDITS}", chord)


S = TypeVar("S", bound=BaseStep)


def recast(step: BaseStep, kind: type[S], **more: Any) -> S:
    """Make a step of another kind, with those of this one's fields that both kinds have."""
    shared = {name: value for name, value in asdict(step).items() if name in kind.__struct_fields__}
    return kind(**shared | more)


def gestures_of(step: Step) -> list[Step]:
    """Return the input that does the step if nothing is in place yet. The last one brings about the step's effect."""
    if isinstance(step, Fill):
        return [*_way_into(step), step]
    if isinstance(step, FileChoice):
        return [*step.opening, *_in_the_chooser(step)]
    return [*opening_of(step), step]


def _way_into(step: Fill) -> Iterator[Gesture]:
    own: dict[str, Any] = {"id": step.id, "place": step.place, "signs_in": step.signs_in}
    if step.tabs is None:
        # A spreadsheet's cursor shows that it has moved. The focus in a field is checked before the keys go out.
        yield Click(target=step.field, effect=Effect(repaints=step.field.kind == "cell"), **own)
    elif step.tabs:
        yield Press(chord="tab" if step.tabs > 0 else "shift+tab", times=abs(step.tabs), **own)
    if step.mode == "replace":
        yield Press(chord=SELECT_ALL, **own)


def by_a_click(step: Fill) -> Fill:
    """Return the step for when the focus may be anywhere. Unlike Tab, a click does not select the old text."""
    if step.tabs is None:
        return step
    was_filled = step.field.kind == "field" and step.field.was_filled
    return replace(step, tabs=None, mode="replace" if was_filled else step.mode)


def fills_all(step: Fill) -> bool:
    """Return whether the text is all that the field is to hold."""
    return step.is_alone or step.mode == "replace" or not (step.field.kind == "field" and step.field.was_filled)


def _in_the_chooser(step: FileChoice) -> Iterator[Gesture]:
    yield Press(id=step.id, place=step.place, chord=PATH_CHORD)
    yield Type(id=step.id, place=step.place, text=step.value, effect=Effect(repaints=True), echo="alone")
    yield recast(step, Click, target=step.button, button="left") if step.button else recast(step, Press, chord="enter")


def as_gestures(step: Step) -> list[Gesture]:
    """Return the step as plain input, for use as the opening of another step."""
    return [_as_a_gesture(one) for one in gestures_of(step) if not isinstance(one, Read | FileChoice)]


def _as_a_gesture(step: Clicking | Keying | Typing | Gesture) -> Gesture:
    if isinstance(step, Clicking):
        return recast(step, Click)
    if isinstance(step, Keying):
        return recast(step, Press)
    return recast(step, Type) if isinstance(step, Typing) else step


def opening_of(step: Step) -> tuple[Gesture, ...]:
    return step.opening if isinstance(step, Opened) else ()


def is_plain(step: Step) -> bool:
    """Return whether the step is one input, which is the same whatever state a run meets."""
    return isinstance(step, Gesture | Push | Shortcut | KeyIn) or (
        isinstance(step, Read) and not finds_its_own_place(step)
    )


def is_on_field(step: Step | None) -> bool:
    return isinstance(step, Clicking) and step.target.kind == "field"


def finds_its_own_place(step: Step) -> bool:
    """Return whether the step works on a cell or a passage, wherever the cursor is."""
    return isinstance(step, FillCell | FillPassage) or (isinstance(step, Read) and step.target.kind == "grid")


def is_in_row(step: Step) -> bool:
    return any(target.in_row for gesture in gestures_of(step) for target in targets_of(gesture))


def output_of(step: Step) -> str:
    """Return the name of the value that the step reads or downloads, or ""."""
    return step.name if isinstance(step, Read) else step.download.name if step.download else ""


def targets_of(step: Step) -> list[Locator]:
    """Return what the step itself acts on, without what only opens its control."""
    match step:
        case Drag():
            return [step.target, step.to]
        case Fill():
            return [step.field]
        case FillCell():
            return [step.cell]
        case FillPassage():
            return [step.passage]
    return [step.target] if isinstance(step, Pointed) else []


def value_in(step: Step) -> str:
    """Return the template of the value that the step types or sets, unless its target's text is that value."""
    if isinstance(step, Typing):
        return step.text
    return step.value if isinstance(step, Valued | Tick) else ""


def slots_of(step: Step) -> set[str]:
    """Return the names of the slots and earlier readings that the step needs."""
    shows = [step.shows] if isinstance(step, Showing) and step.shows else []
    slots = {slot for target in (*targets_of(step), *shows) for slot in slots_sought(target)}
    slots |= set(slots_in(step.download.move_to)) if step.download else set()
    slots = slots.union(slots_in(value_in(step)), *map(slots_of, opening_of(step)))
    return slots.union(*(names_behind((one.value, *one.rivals)) for one in step.derived))


def names_behind(value: object) -> set[str]:
    """Return the names of the slots and readings that a Value is made of."""
    if isinstance(value, Named):
        return {value.name}
    members = astuple(value) if isinstance(value, BaseValue) else value if isinstance(value, tuple) else ()
    return {name for member in members for name in names_behind(member)}
