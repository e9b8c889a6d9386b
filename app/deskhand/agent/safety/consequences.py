"""Works out what a model's action would do: what a click hits on the screen, and what a key press means."""

import re
import sys
from dataclasses import dataclass
from typing import Literal

from deskhand.agent.aiming import record_at
from deskhand.agent.screen_view import ScreenView, label_of, words_beside
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.matching import tidy
from deskhand.screen.pointing.subject import subject_at
from deskhand.screen.screen import Screen
from deskhand.screen.signs.messages import question_around
from deskhand.task.display.geometry import Box, Point
from deskhand.task.risk import Risk, risk_of
from deskhand.task.step_risk import MOVING_CHORDS
from deskhand_resources import vocabulary

_LOOKING = {"up", "down", "alt+left", "alt+right", "ctrl+home", "ctrl+end", "ctrl+tab", "ctrl+o", "ctrl+plus", "ctrl+-"}
_EDITING = r"backspace|delete|(?:ctrl|super)\+[vx]|(?:ctrl\+)?shift\+(?:left|right|up|down|home|end)"
# These shortcuts open launchers, consoles or a browser's developer tools.
_STARTING = (
    r"super(?:\+(?:space|r|t))?|alt\+(?:f2|space)|(?:ctrl\+)?(?:shift\+)?f12|ctrl\+`|(?:ctrl\+alt|alt\+super)\+.+"
)
_STARTING += r"|ctrl\+shift\+[ijkcp]"
_ADDRESS = re.compile(r"((?:[\w-]+\.)+[^\W\d]{2,}|(?:\d{1,3}\.){3}\d{1,3}|localhost)(:\d+)?(?![\w@.])", re.I)
# A button without a border is taken to extend this many text heights around its label.
BORDERLESS = 2.5


@dataclass(frozen=True)
class ActionTarget:
    kind: Literal["button", "text", "field", "icon", "room", "cell", "tick"]
    label: str
    box: Box  # on screen
    holds: str = ""  # the text in a field, which matters if the field is really a wide button
    question: str = ""  # the question that its dialog asks

    def __str__(self) -> str:
        named = f'"{self.label}"' if self.label else ""
        if self.kind in ("button", "text", "tick"):
            return named
        if self.kind == "cell":
            return f"the cell {self.label}"
        what = {"field": "the field", "icon": "the icon", "room": "an empty part of the window"}[self.kind]
        return f"{what} beside {named}" if named else what

    @property
    def plainly_commits(self) -> bool:
        return self.kind in ("button", "text", "tick") and self._risk == "commits"

    @property
    def is_harmless(self) -> bool:
        """Whether a click on this target is harmless."""
        return self.kind != "icon" and self._risk == "harmless"

    @property
    def _risk(self) -> Risk:
        if self.kind == "cell" or not (words := self.holds if self.kind == "field" else self.label):
            return "harmless"
        return risk_of(words, "button" if self.kind == "button" else "text", self.question)

    @property
    def searches(self) -> bool:
        return self.kind == "field" and bool(vocabulary("searches").search(f"{self.label} {self.holds}"))


def spot_at(screen: Screen, point: Point) -> ActionTarget:
    seen, element = subject_at(screen, screen.local(point))
    control = element.control if seen.window.kind != "popup" else element.told_control
    if (
        control
        and control.role in INPUTS
        and not (element.role == "image" and element.box.w > 4 and not control.handle)
    ):
        held = "" if control.handle else " ".join(text.name for text in control.texts()[:4])
        return ActionTarget("field", label_of(seen, control), seen.to_screen(control.visible), held)
    if control and control.role not in INPUTS:
        words = tidy(control.told_name or " ".join(text.name for text in control.texts()[:4]))
        kind: Literal["text", "button"] = "text" if control.role in ("link", "option", "tab") else "button"
        label, box = words or words_beside(seen, control), seen.to_screen(control.visible)
        if control.role == "checkbox" and _is_sent_later(seen, control):
            return ActionTarget("tick", label, box)
        return ActionTarget(kind if words else "icon", label, box, question=question_around(seen, control))
    if not (element.is_text or element.role == "image"):
        seen, element = subject_at(screen.pixels, screen.local(point), BORDERLESS)
    if element.is_text and (len(words := tidy(element.name)) > 1 or words.isdigit()):
        # A click on a check box's label ticks it.
        if tick := next((one for one in seen.told if one.role == "checkbox" and seen.is_named(one, words)), None):
            return ActionTarget(
                "tick" if _is_sent_later(seen, tick) else "button", words, seen.to_screen(element.visible)
            )
        return ActionTarget("text", words, seen.to_screen(element.visible))
    if element.is_text or element.role == "image":
        return ActionTarget("icon", words_beside(seen, element), seen.to_screen(element.visible))
    return ActionTarget("room", "", Box.at(point).grown(8))


def _is_sent_later(screen: Screen, tick: Element) -> bool:
    """Whether a check box is an entry of a form. One in a row, or with no button to save it, may act by itself."""
    buttons = (one for one in screen.told if one.role == "button" and one.box.y >= tick.box.y)
    is_listed = bool(record_at(screen, screen.to_screen(tick.visible).centre))
    return not is_listed and any(risk_of(one.name, "button") != "harmless" for one in buttons)


def focused_field(view: ScreenView) -> ActionTarget | None:
    """Where typed text would go, if the application tells."""
    if len(view.screens) != 1:
        return None
    if view.sheet and view.sheet.has_focus():
        return ActionTarget("cell", str(view.sheet.cursor() or ""), view.sheet.box)
    screen = view.screens[0]
    field = screen.focus and screen.focus.control
    if not field or field.role != "field":
        return None
    return ActionTarget("field", label_of(screen, field), screen.to_screen(field.visible))


def only_looks(chord: str, has_caret: bool) -> bool:
    return chord in MOVING_CHORDS | _LOOKING or (has_caret and edits(chord))


def edits(chord: str) -> bool:
    return bool(re.fullmatch(_EDITING, chord))


def starts_programs(chord: str, system: str = sys.platform) -> bool:
    """Outside macOS, every chord with Super belongs to the desktop, and many of them open programs."""
    return bool(re.fullmatch(_STARTING, chord)) or (system != "darwin" and "super" in chord.split("+"))


def site_of(text: str) -> str:
    """The host, if the text begins with a web address."""
    if whole := re.match(r"https?://(?:[^/\\?#\s]*@)?([^/\\?#\s]+)", text.strip(), re.IGNORECASE):
        return whole[1].casefold().removeprefix("www.")
    found = _ADDRESS.match(text.strip())
    return (found[1].casefold().removeprefix("www.") + (found[2] or "")) if found else ""


def sites_in(text: str) -> set[str]:
    return {site_of(word.strip("\"'“”()<>,;!?").removesuffix(".")) for word in text.split()} - {""}
