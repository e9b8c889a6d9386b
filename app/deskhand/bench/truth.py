"""The ground truth: where an application says that its controls are. The methods under test never see it."""

from typing import NamedTuple

from deskhand.screen.element import CONTROLS
from deskhand.screen.matching import tidy
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box

SMALLEST = 6  # pixels


class TrueControl(NamedTuple):
    role: str
    name: str
    box: Box  # on screen


def controls_of(screen: Screen) -> list[TrueControl]:
    """List the controls that are fully visible and enabled."""
    usable = (
        one for one in screen.told if one.role in CONTROLS | {"cell", "item"} and State.DISABLED not in one.states
    )
    shown = (one for one in usable if one.visible == one.box and min(one.box[2:]) >= SMALLEST)
    return [TrueControl(one.role, tidy(one.name), screen.to_screen(one.box)) for one in shown]
