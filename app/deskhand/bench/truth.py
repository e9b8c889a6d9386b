"""Where an application itself says that its controls are. The methods that are measured never get to see this."""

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
    """Those that show whole, and can be used."""
    usable = (
        one for one in screen.elements if one.role in CONTROLS | {"cell", "item"} and State.DISABLED not in one.states
    )
    shown = (one for one in usable if screen.is_exact and one.visible == one.box and min(one.box[2:]) >= SMALLEST)
    return [TrueControl(one.role, tidy(one.name), screen.to_screen(one.box)) for one in shown]
