"""Normalises a model's key names to the one spelling that the guard checks."""

import re

from deskhand.agent.reply import Mistake
from deskhand.task.display.input_events import MODIFIERS

_ALIASES = {"return": "enter", "esc": "escape", "del": "delete", "control": "ctrl", "cmd": "super", "meta": "super"}
_ALIASES |= {"win": "super", "command": "super", "option": "alt", "pgup": "pageup", "pgdn": "pagedown"}
_KEY = r"[!-~]|f[1-9]|f1[0-2]|enter|tab|escape|space|backspace|delete|home|end|page(?:up|down)|up|down|left|right|plus"


def chord_of(keys: str) -> str:
    *held, key = _names(keys) or [""]
    if not re.fullmatch(_KEY, key):
        raise Mistake('"keys" must be one key with those to hold before it, such as enter or ctrl+a.')
    return "+".join((*modifiers_of("+".join(held)), key))


def modifiers_of(keys: str) -> tuple[str, ...]:
    if set(names := _names(keys)) - set(MODIFIERS):
        raise Mistake("Only ctrl, alt, super and shift can be held.")
    return tuple(name for name in MODIFIERS if name in names)


def _names(keys: str) -> list[str]:
    names = re.split(r"\s*\+\s*", re.sub(r"(?<![^+])\+$", "plus", keys.strip().casefold()))
    plain = (re.sub(r"^arrow|(?<=.)[ _]", "", name) for name in names if name)
    return [_ALIASES.get(name, name) for name in plain]
