"""What lets a task run in another browser, and on another system."""

import re
from typing import Any

from msgspec.structs import replace

from deskhand.task import tree
from deskhand.task.display.input_events import MODIFIERS
from deskhand.task.model.steps import Clicking, Drag, Keying
from deskhand.task.model.tasks import Task
from deskhand_resources import vocabulary

# Edge puts a space of no width into its name.
_BROWSERS_NAME = re.compile(r" [-–—] (?:Chromium|Google Chrome|Mozilla Firefox|Microsoft\W+Edge|Brave|Opera|Vivaldi)$")
# Before its name, Edge counts the window's other tabs, and names the profile if there are several.
_EDGES_EXTRAS = re.compile(
    r"(?: (?:and|und|et|y|e|en) \d+ (?:\w+ ){0,2}(?:pages?|Seiten?|páginas?|pagin[ae]|pagina's)(?: de plus| más)?)?"
    r"(?: - (?:Personal|Work|School|Profile \d+))?(?= - (?:[^-]+ - )?Microsoft\W+Edge$)"
)
# These differ on a Mac by more than Cmd for Ctrl. Each may also be held with Shift.
_ON_A_MAC = {"ctrl+home": "super+up", "ctrl+end": "super+down", "ctrl+left": "alt+left", "ctrl+right": "alt+right"}
_ON_A_MAC |= {"ctrl+backspace": "alt+backspace", "ctrl+tab": "ctrl+tab", "alt+left": "super+[", "alt+right": "super+]"}
_FROM_A_MAC = {mac: other for other, mac in _ON_A_MAC.items()} | {"super+left": "home", "super+right": "end"}


def same_program(first: str, second: str) -> bool:
    """Any browser can stand in for another. A run still checks the page's title, and its site before a secret."""
    ours, theirs = (name.casefold().removesuffix(".exe") for name in (first, second))
    return ours == theirs or all(vocabulary("browsers").search(name) for name in (ours, theirs))


def page_title(title: str) -> str:
    return _BROWSERS_NAME.sub("", _EDGES_EXTRAS.sub("", title))


def for_system(task: Task, was_on_a_mac: bool, is_on_a_mac: bool) -> Task:
    """Return the task with Cmd for Ctrl, or the other way round."""
    if was_on_a_mac == is_on_a_mac:
        return task
    special, old, new = (_ON_A_MAC, "ctrl", "super") if is_on_a_mac else (_FROM_A_MAC, "super", "ctrl")

    def held(names: list[str] | tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in MODIFIERS if name in {new if one == old else one for one in names})

    def mapped(record: Any) -> Any:
        if isinstance(record, Clicking | Drag):
            return replace(record, modifiers=held(record.modifiers))
        if not isinstance(record, Keying):
            return record
        *names, key = record.chord.split("+")
        if other := special.get("+".join([*(name for name in names if name != "shift"), key])):
            *own, key = other.split("+")
            return replace(record, chord="+".join([*own, *["shift"] * ("shift" in names), key]))
        return replace(record, chord="+".join([*held(names), key]))

    return tree.rewritten(task, mapped)
