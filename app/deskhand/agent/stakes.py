"""What sight alone says about an action of a model: what it hits, and whether it could change data.

A lesson's steps were chosen by a person, so only plain words like Delete make them ask. Here it is the other way round.
"""

import re
from dataclasses import dataclass
from typing import Literal

from deskhand.agent.view import is_button, is_field
from deskhand.sight.scene import Scene
from deskhand.task.geometry import Box, Point
from deskhand.task.stakes import MOVING_CHORDS
from deskhand.teaching import surroundings as around
from deskhand.teaching.describe import item_at
from deskhand_resources import vocabulary

_LOOKING = {"up", "down", "alt+left", "alt+right", "ctrl+home", "ctrl+end", "ctrl+tab", "ctrl+o", "ctrl+plus", "ctrl+-"}
_EDITING = r"backspace|delete|(?:ctrl|super)\+[vx]|(?:ctrl\+)?shift\+(?:left|right|up|down|home|end)"
# Launchers, consoles and a browser's developer tools.
_STARTING = (
    r"super(?:\+(?:space|r|t))?|alt\+(?:f2|space)|(?:ctrl\+)?(?:shift\+)?f12|ctrl\+`|(?:ctrl\+alt|alt\+super)\+.+"
)
_STARTING += r"|ctrl\+shift\+[ijkcp]"
_ADDRESS = re.compile(r"((?:[\w-]+\.)+[^\W\d]{2,}|(?:\d{1,3}\.){3}\d{1,3}|localhost)(:\d+)?(?![\w@.])", re.I)
LONGEST_LABEL = 8  # words


@dataclass(frozen=True)
class Spot:
    kind: Literal["button", "text", "field", "icon", "room"]
    label: str
    box: Box  # on screen
    holds: str = ""  # the words in a field, which may be a wide button after all

    def __str__(self) -> str:
        named = f'"{self.label}"' if self.label else ""
        if self.kind in ("button", "text"):
            return named
        what = {"field": "the field", "icon": "the icon", "room": "an empty part of the window"}[self.kind]
        return f"{what} beside {named}" if named else what

    @property
    def plainly_commits(self) -> bool:
        words = re.sub(r"(?i)^(?:yes|ok|confirm|move to)\W*", "", self.label) if self.kind in ("button", "text") else ""
        return bool(vocabulary("commits").match(words))

    @property
    def is_harmless(self) -> bool:
        """Of a click on it. A button must be known to be, as its word may be in any language."""
        words = self.holds if self.kind == "field" else self.label
        words = " ".join(words.lstrip("+<‹← ").split()[:LONGEST_LABEL])
        if self.kind == "icon" or any(vocabulary(kind).search(words) for kind in ("commits", "confirms")):
            return False
        if vocabulary("harmless_alone").fullmatch(words.rstrip(".…")) or vocabulary("harmless").match(words):
            return True
        is_key = bool(re.fullmatch(r"[\d=*/.%]*", words))
        return is_key if self.kind == "button" else not vocabulary("verbs").match(words)

    @property
    def searches(self) -> bool:
        return self.kind == "field" and bool(vocabulary("searches").search(f"{self.label} {self.holds}"))


def spot_at(scene: Scene, point: Point) -> Spot:
    here, em = scene.from_screen(Box.at(point)), scene.text_height

    def words(boxes: list[Box]) -> str:
        return " ".join(reading.text for reading in scene.read_all(boxes[:4]) if reading.is_text)

    item = item_at(scene, here[:2], 0.7 * em)
    control = scene.control_around(item.box if item else here)
    pane = control or scene.enclosure(here)
    if scene.window.kind == "popup":
        pass  # its separators only look like borders
    elif control and is_button(scene, control) and not around.is_cell(scene, control):
        if label := words([inner.box for inner in scene.inside(control) if not inner.is_icon]):
            return Spot("button", label, scene.to_screen(control))
        item = item or scene.inside(control)[0]
    elif pane and pane.holds(here.centre) and is_field(scene, pane) and not (item and item.is_icon and item.box.w > 4):
        label = words(around.label_of(scene, pane, ("left", "above"))[:1])
        held = words([inner.box for inner in scene.inside(pane) if not inner.is_icon])
        return Spot("field", label or held, scene.to_screen(pane), held)
    # A menu's entry reaches across its whole row, and a button without a border some way around its words.
    row = [one for one in scene.phrases if one.box.gap_y(here) <= em / 2] if scene.window.kind == "popup" else []
    item = (
        min(row, key=lambda one: (one.box.gap_y(here) > 0, one.box.x), default=None)
        or item
        or item_at(scene, here[:2], 2.5 * em)
    )
    if not item:
        return Spot("room", "", Box.at(point).grown(8))
    if not item.is_icon and (label := words([item.box])) and (len(label) > 1 or label.isdigit()):
        return Spot("text", label, scene.to_screen(item.box))
    return Spot("icon", words(around.row_of(scene, item.box)[:1]), scene.to_screen(item.box))


def only_looks(chord: str, has_caret: bool) -> bool:
    return chord in MOVING_CHORDS | _LOOKING or (has_caret and edits(chord))


def edits(chord: str) -> bool:
    return bool(re.fullmatch(_EDITING, chord))


def starts_programs(chord: str) -> bool:
    return bool(re.fullmatch(_STARTING, chord))


def site_of(text: str) -> str:
    """The host, if the text begins with a web address."""
    if whole := re.match(r"https?://(?:[^/\\?#\s]*@)?([^/\\?#\s]+)", text.strip(), re.IGNORECASE):
        return whole[1].casefold().removeprefix("www.")
    found = _ADDRESS.match(text.strip())
    return (found[1].casefold().removeprefix("www.") + (found[2] or "")) if found else ""


def sites_in(text: str) -> set[str]:
    return {site_of(word.strip("\"'“”()<>,;!?").removesuffix(".")) for word in text.split()} - {""}
