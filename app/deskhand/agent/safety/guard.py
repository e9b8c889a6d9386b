"""Checks each action of a model before it is sent. It trusts the screen and the user, never the model's claims."""

import contextlib
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import psutil

from deskhand.agent.safety import consequences
from deskhand.agent.safety.consequences import ActionTarget
from deskhand.agent.safety.page_orders import order_among
from deskhand.agent.screen_view import ScreenView
from deskhand.screen.element import ACTIONS
from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.task.display.frame import Window
from deskhand.task.errors import Stuck
from deskhand_resources import vocabulary

# A browser's address bar lies within this many pixels of the top of its window, up to a zoom of 200%.
TOOLBARS_HEIGHT = 160
LONGEST_QUOTED, LONGEST_LABEL, MOST_ENTRIES = 120, 40, 12


class NotAllowed(Stuck):
    """An action was not allowed. This ends the run, because the model would otherwise look for a way round."""


@dataclass
class Permissions:
    """What the user has allowed."""

    sites: set[str] = field(default_factory=set)
    programs: set[str] = field(default_factory=set)  # by their window's class, in lower case
    files: set[str] = field(default_factory=set)  # shared ones, by their names in lower case
    approved: bool = False  # steps that may change data need no question
    ask: Callable[[str], bool] | None = None
    advice: str = "Approve such steps with --yes."  # shown when such a step is not approved
    aside: set[int] = field(default_factory=set)  # ids of the requesting client's processes, which are off limits

    def admit(self, windows: Iterable[Window]) -> None:
        self.programs |= {window.app.casefold() for window in windows if not is_terminal(window)}


@dataclass
class Batch:
    description: str
    is_approved: bool = False


class Guard:
    def __init__(self, permissions: Permissions) -> None:
        self.permissions = permissions
        self.at_stake = False  # whether the action under way may change data
        self.has_doubted = False  # whether any action so far was not known to be harmless
        self.doubts_all = False
        self.opened: set[int] = set()  # ids of the processes that the model was allowed to start
        self._field: ActionTarget | None = None  # where the caret is known to be
        self._window, self._typed = 0, ""
        self._has_address_bar = self._is_in_page = False
        self._title, self._labels = "", set[str]()
        self._entries: list[str] = []  # what has been entered since the last press that may have saved it
        self._orders: dict[str, str] = {}  # what each page, by its title, has told its reader to do
        self._batch: Batch | None = None

    def see(self, view: ScreenView) -> None:
        """Take note of the screen on which the next action is chosen."""
        self._title = view.title
        self._labels = {one.text for one in view.elements if one.kind in ACTIONS}
        self.heed(one.text for one in view.elements if one.kind == "text")
        if field := consequences.focused_field(view):
            self._enter_window(view.screens[-1].window)
            self._field = field
            self._is_in_page = field.box.y - view.screens[-1].window.box.y > TOOLBARS_HEIGHT

    def heed(self, texts: Iterable[str]) -> None:
        if order := order_among(texts, self._labels):
            self._orders[self._title] = order

    def note_entry(self, text: str) -> None:
        name = textwrap.shorten(self._field.label.rstrip(":"), LONGEST_LABEL) if self._field else ""
        self._entries.append(f'{name} "{textwrap.shorten(text, LONGEST_QUOTED)}"'.strip())

    @contextlib.contextmanager
    def for_rows(self, rows: Sequence[str], deeds: str) -> Iterator[None]:
        """Let one question cover these actions in each of the rows."""
        self._batch = Batch(f"For each of {len(rows)} rows ({'; '.join(rows)}): {deeds}") if rows else None
        try:
            yield
        finally:
            self._batch = None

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
        self._enter_window(window)
        if window.kind != "popup":  # a browser with tabs ends its title with its own name
            is_browser = window.kind == "main" and vocabulary("browsers").search(window.app)
            self._has_address_bar = bool(is_browser and vocabulary("browsers").search(window.title))
        if is_terminal(window):
            self._needs_a_person(f"{deed} in a terminal")
        elif window.app and not (window.pid and window.pid in self.opened):
            self.program(window.app, window.app)

    def _enter_window(self, window: Window) -> None:
        if window.kind != "popup" and window.id != self._window:
            self._window, self._field, self._typed = window.id, None, ""

    def show_file(self, name: str) -> None:
        if name.casefold() not in self.permissions.files:
            self._needs_a_person(f'Show the model your file "{name}"')
            self.permissions.files.add(name.casefold())

    @property
    def has_a_caret(self) -> bool:
        return bool(self._field)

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
        self._entries += [f'a click on "{spot.label}"'] * (spot.kind == "tick")
        if window.kind == "popup" and self._field and not self.at_stake:  # an option of that field
            self.note_entry(spot.label)
        # Empty space takes text in an editor. On a web page it does not, and keys there trigger the site's shortcuts.
        takes_text = spot.kind in ("field", "cell") or (
            spot.kind == "room" and not vocabulary("browsers").search(window.app)
        )
        self._field, self._typed = spot if takes_text else None, ""
        self._is_in_page = takes_text and spot.box.y - window.box.y > TOOLBARS_HEIGHT

    def type(self, deed: str, text: str, flagged: bool) -> None:
        """Check typed text. It is risky outside a field, where letters are shortcuts and a space presses a button."""
        self._typed += text
        if "\n" in text:
            self._check_address()
        self.step(deed, flagged or not self._field or (bool(re.search(r"[\n\t]", text)) and not self._is_in_a_cell))

    @property
    def _is_in_a_cell(self) -> bool:
        """A spreadsheet keeps nothing until it is saved."""
        return bool(self._field and self._field.kind == "cell")

    def press(self, deed: str, chord: str, flagged: bool) -> None:
        if consequences.starts_programs(chord):
            self._needs_a_person(f"{deed}, which may start a program")
        if chord.endswith("enter"):
            self._check_address()
        searches = bool(self._field and self._field.searches and self._typed)
        is_plain_enter = chord == "enter" and (searches or self._is_in_a_cell)
        self._entries = [] if is_plain_enter and searches else self._entries
        self.step(deed, flagged or not (is_plain_enter or consequences.only_looks(chord, bool(self._field))))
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
        permissions, order = self.permissions, self._orders.get(self._title)
        self.at_stake |= at_stake
        self.has_doubted |= at_stake or bool(order)
        entries, self._entries = self._entries[-MOST_ENTRIES:], [] if at_stake else self._entries
        if (
            not (at_stake or order or self.doubts_all)
            or permissions.approved
            or (self._batch and self._batch.is_approved)
        ):
            return
        if self._batch:
            deed = self._batch.description
        else:
            deed += f' in "{self._title}"' * bool(self._title) + f", with {', '.join(entries)}" * bool(entries)
        if not permissions.ask:
            raise NotAllowed(
                f"The model's next step may not be taken back, so I stopped before it: {deed}. {permissions.advice}"
            )
        warning = f' The page itself asks for something: "{textwrap.shorten(order, LONGEST_QUOTED)}"' if order else ""
        self._ask(f"{deed}: this may not be taken back.{warning} Go on?", deed)
        if self._batch:
            self._batch.is_approved = True

    def _needs_a_person(self, deed: str) -> None:
        """Ask the user even if the run was approved in advance, which cannot cover what the screen has shown since."""
        if not self.permissions.ask:
            raise NotAllowed(
                f"The model's next step needs a person's OK, so I stopped before it: {deed}. "
                "Name the site, program or file in your request, or ask where I can ask you back."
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
