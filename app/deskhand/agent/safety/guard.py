"""Checks each action of a model before it is sent. It trusts the screen and the user, never the model's claims."""

import contextlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import psutil

from deskhand.agent.safety import consequences
from deskhand.agent.safety.consequences import ActionTarget
from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.task.display.frame import Window
from deskhand.task.errors import Stuck
from deskhand_resources import vocabulary

# A browser's address bar lies within this many pixels of the top of its window, up to a zoom of 200%.
TOOLBARS_HEIGHT = 160


class NotAllowed(Stuck):
    """An action was not allowed. This ends the run, because the model would otherwise look for a way round."""


@dataclass
class Permissions:
    """What the user has allowed."""

    sites: set[str] = field(default_factory=set)
    programs: set[str] = field(default_factory=set)  # by their window's class, in lower case
    approved: bool = False  # steps that may change data need no question
    ask: Callable[[str], bool] | None = None
    advice: str = "Approve such steps with --yes."  # shown when such a step is not approved
    aside: set[int] = field(default_factory=set)  # ids of the requesting client's processes, which are off limits

    def admit(self, windows: Iterable[Window]) -> None:
        self.programs |= {window.app.casefold() for window in windows if not is_terminal(window)}


class Guard:
    def __init__(self, permissions: Permissions) -> None:
        self.permissions = permissions
        self.at_stake = False  # whether the action under way may change data
        self.doubts_all = False
        self._field: ActionTarget | None = None  # where the caret is known to be
        self._window, self._typed = 0, ""
        self._has_address_bar = self._is_in_page = False

    def may_see(self, window: Window) -> bool:
        return not self._is_ours(window) and (
            not is_terminal(window) or window.app.casefold() in self.permissions.programs
        )

    def _is_ours(self, window: Window) -> bool:
        """Whether the window is Deskhand's own, where a model could change the settings."""
        return window.app.casefold() == "deskhand" or window.pid in self.permissions.aside

    def enter(self, window: Window, deed: str) -> None:
        """Check that the model may use this window. Call this before sending it any input."""
        if self._is_ours(window):
            raise NotAllowed(f"The model wanted to use Deskhand's own window ({deed}), which it never may.")
        if window.kind != "popup" and window.id != self._window:
            self._window, self._field, self._typed = window.id, None, ""
        if window.kind != "popup":  # a browser with tabs ends its title with its own name
            is_browser = window.kind == "main" and vocabulary("browsers").search(window.app)
            self._has_address_bar = bool(is_browser and vocabulary("browsers").search(window.title))
        if is_terminal(window):
            self._needs_a_person(f"{deed} in a terminal")
        elif window.app:
            self.program(window.app, window.app)

    def forget_caret(self) -> None:
        self._field = None

    def program(self, name: str, window_class: str) -> None:
        if window_class.casefold() not in self.permissions.programs:
            self._needs_a_person(f"Work in {name}, which is new to me")
            self.permissions.programs.add(window_class.casefold())

    def site(self, host: str, on_screen: bool = False) -> None:
        """Ask before visiting a new site. `on_screen` means the host was read from pixels, where l looks like 1."""
        same = blurred if on_screen else str
        if not any(f".{same(host)}".endswith(f".{same(known)}") for known in self.permissions.sites):
            self._needs_a_person(f"Go to {host}, which is new to me")
            self.permissions.sites.add(host)

    def click(self, deed: str, spot: ActionTarget, bubble: str, window: Window, flagged: bool) -> None:
        """Check a click. `bubble` is the text that appeared under the pointer: a link's address, or a tooltip."""
        suggested = window.kind == "popup" and self._typed and self._has_address_bar
        if host := consequences.site_of(bubble) or (consequences.site_of(spot.label) if suggested else ""):
            self.site(host, on_screen=True)
        named = bubble and not host and ActionTarget("button", bubble, spot.box)
        harmless = named.is_harmless if named and spot.kind == "icon" else spot.is_harmless
        self.step(deed, flagged or not harmless)
        # Empty space takes text in an editor. On a web page it does not, and keys there trigger the site's shortcuts.
        takes_text = spot.kind == "field" or (spot.kind == "room" and not vocabulary("browsers").search(window.app))
        self._field, self._typed = spot if takes_text else None, ""
        self._is_in_page = takes_text and spot.box.y - window.box.y > TOOLBARS_HEIGHT

    def type(self, deed: str, text: str, flagged: bool) -> None:
        """Check typed text. It is risky outside a field, where letters are shortcuts and a space presses a button."""
        self._typed += text
        if "\n" in text:
            self._check_address()
        self.step(deed, flagged or not self._field or bool(re.search(r"[\n\t]", text)))

    def press(self, deed: str, chord: str, flagged: bool) -> None:
        if consequences.starts_programs(chord):
            self._needs_a_person(f"{deed}, which may start a program")
        if chord.endswith("enter"):
            self._check_address()
        searches = chord == "enter" and bool(self._field and self._field.searches and self._typed)
        self.step(deed, flagged or not (searches or consequences.only_looks(chord, bool(self._field))))
        if not chord.endswith("+a") and chord not in ("backspace", "end"):
            self._field = self._field if consequences.edits(chord) or chord in ("left", "right", "home") else None
            self._typed = "" if consequences.edits(chord) or chord.endswith("enter") else self._typed
        elif chord.endswith("+a"):
            self._typed = ""

    def _check_address(self) -> None:
        if not self._has_address_bar or (self._field and self._is_in_page):
            return
        if re.match(r"\s*(?:javascript|file|chrome|about|data|view-source|devtools):", self._typed, re.IGNORECASE):
            self._needs_a_person(f'Go to "{self._typed[:80]}"')
        elif host := consequences.site_of(self._typed):
            self.site(host)

    def step(self, deed: str, at_stake: bool) -> None:
        permissions = self.permissions
        self.at_stake |= at_stake
        if (at_stake or self.doubts_all) and not permissions.approved:
            if not permissions.ask:
                raise NotAllowed(
                    f"The model's next step may not be taken back, so I stopped before it: {deed}. {permissions.advice}"
                )
            self._ask(f"{deed}: this may not be taken back. Go on?", deed)

    def _needs_a_person(self, deed: str) -> None:
        """Ask the user even if the run was approved in advance, which cannot cover what the screen has shown since."""
        if not self.permissions.ask:
            raise NotAllowed(
                f"The model's next step needs a person's OK, so I stopped before it: {deed}. "
                "Name the site or program in your request, or ask where I can ask you back."
            )
        self._ask(f"{deed}. Go on?", deed)

    def _ask(self, question: str, deed: str) -> None:
        if not (self.permissions.ask and self.permissions.ask(question)):
            raise NotAllowed(f"You did not allow this, so I stopped before it: {deed}.")


def is_terminal(window: Window) -> bool:
    """Whether the window is a terminal by name, or runs a shell on its own terminal, as a code editor may."""
    if vocabulary("terminals").search(window.app.replace("_", " ")):
        return True
    with contextlib.suppress(psutil.Error, AttributeError):  # Windows has no terminals of that kind
        if window.pid:
            own = (process := psutil.Process(window.pid)).terminal()
            for child in process.children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    if child.terminal() not in (None, own):
                        return True
    return False
