"""Converts a task from format 4, in which each step was a gesture that might have a goal, to steps of their own kinds.

Each step keeps its id, so that a stuck run can go on.
"""

from typing import Any, TypeVar, cast, get_args

from msgspec import Struct
from msgspec.structs import asdict

from deskhand.task.formats import format4
from deskhand.task.model import locators, step_effects, steps, tasks
from deskhand.task.model.field_entries import with_fills
from deskhand.task.model.locators import BaseLocator, Hiding, Locator
from deskhand.task.model.step_parts import recast, understood
from deskhand.task.model.steps import (
    Attach,
    BaseClick,
    Choose,
    ChooseAny,
    Click,
    FillCell,
    FillPassage,
    Flip,
    Gesture,
    KeyIn,
    MenuPath,
    OpenFile,
    PickDate,
    PickNth,
    Read,
    SetNumber,
    Slide,
    Step,
    Tick,
    Type,
    Unfold,
)
from deskhand.task.model.tasks import Criterion, Do, RowList, Task
from deskhand.task.text.template import fill

_LOCATORS: dict[str, type[BaseLocator]] = {kind.kind: kind for kind in get_args(Locator)}
_CLICKED: dict[str, type[BaseClick]] = {
    "choice": Choose,
    "suggestion": Choose,
    "any suggestion": ChooseAny,
    "calendar": PickDate,
    "stepper": SetNumber,
    "slider": Slide,
    "menu": MenuPath,
    "ordinal": PickNth,
    "section": Unfold,
    "worded switch": Flip,
}
S = TypeVar("S", bound=Struct)


def from_format4(task: format4.TaskV4) -> Task:
    interruptions = tuple(_made(Click, click) for click in task.interruptions)
    return _made(Task, task, interruptions=interruptions)


def _made(kind: type[S], old: Struct, **given: Any) -> S:
    """Make a record from the old one's fields of the same names, and from those of the given ones that it has."""
    own = {name: _converted(value) for name, value in asdict(old).items() if name in kind.__struct_fields__}
    return kind(**own | {name: value for name, value in given.items() if name in kind.__struct_fields__})


def _converted(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(
            new for old in value for new in (_steps(old) if isinstance(old, format4.Step) else [_converted(old)])
        )
    match value:
        case format4.LocatorV4():
            return _locator(value)
        case format4.RowListV4():
            return _made(RowList, value, naming=_converted(value.sample.column))
        case format4.ConditionV4():
            return _made(Criterion, value)
        case format4.DoV4():
            return _made(Do, value, interruptions=tuple(_made(Click, click) for click in value.interruptions))
        case Struct():  # the other records have not changed
            name = type(value).__name__.removesuffix("V4")
            return _made(
                next(getattr(one, name) for one in (locators, step_effects, steps, tasks) if hasattr(one, name)), value
            )
    return value


def _locator(old: format4.LocatorV4, kind: str = "") -> Any:
    hiding = _made(Hiding, old)
    # Format 3 knew a text by its name only if it had no words.
    return _made(
        _LOCATORS[kind or old.kind],
        old,
        hiding=hiding,
        was_filled=bool(old.shown),
        text=old.text or old.name * (old.kind == "text"),
    )


def _steps(old: format4.Step) -> list[Step]:
    """Return the step, after any gestures of its goal that it cannot take in."""
    control = old.goal.control if old.goal else ""
    lead = [_gesture(one) for one in old.goal.lead] if old.goal else []
    if isinstance(old, format4.TypeV4):
        return _entry(old, lead)
    if old.goal and control == "attachment":
        button = _locator(old.target) if isinstance(old, format4.ClickV4) else None
        kind = Attach if old.goal.enters else OpenFile
        return [cast(Step, _made(kind, old, value=old.goal.value, opening=tuple(lead[:-2]), button=button))]
    if isinstance(old, format4.ReadV4):
        return [_made(Read, old, target=_locator(old.target, "grid" * (control == "cell")))]
    if not isinstance(old, format4.ClickV4):
        return [*lead, understood(_gesture(old))]
    if old.goal and control in _CLICKED:
        shows, value = old.goal.shows, old.goal.value
        details = {
            "value": value,
            "state": fill(value, {}),
            "form": shows.shown if shows and shows.kind == "field" else "",
        }
        return [cast(Step, _made(_CLICKED[control], old, opening=tuple(lead), shows=_converted(shows), **details))]
    if old.target.ticks is not None:
        return [*lead, _made(Tick, old, on=old.target.ticks)]
    return [*lead, _made(KeyIn, old) if old.spells else understood(_gesture(old))]


def _gesture(old: format4.Step) -> Gesture:
    if isinstance(old, format4.ReadV4):
        raise ValueError(f"step {old.id} does more than it says")
    if not isinstance(old, format4.TypeV4):
        gesture: Gesture = _made(getattr(steps, type(old).__name__.removesuffix("V4")), old)
        return gesture
    echo = "reworded" if old.reworded else ("alone" if old.alone else "among") if old.echoes else "unseen"
    mode = "fill" if old.alone else "append" if old.appends else "insert"
    return _made(Type, old, echo=echo, mode=mode, into=old.into and _locator(old.into, "field"))


def _entry(old: format4.TypeV4, lead: list[Gesture]) -> list[Step]:
    typing, goal = _gesture(old), old.goal
    if goal and goal.shows and goal.control == "cell":
        return [recast(typing, FillCell, cell=_locator(goal.shows, "grid"))]
    if goal and goal.shows and goal.control == "passage":
        return [recast(typing, FillPassage, passage=_locator(goal.shows, "passage"))]
    return with_fills([*lead, typing])[0] if goal else [typing]
