"""What teaching and replay need from a desktop. Points are pixels of the frame; a back end converts them."""

from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from deskhand.task.display.accessible import Tree
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Point
from deskhand.task.display.input_events import Button, InputEvent
from deskhand.task.model import Launch

Listener = Callable[[InputEvent], None]


class Accessibility(Protocol):
    """What applications tell screen readers. Each wait is bounded, and any thread may ask."""

    def tree(self, window: Window, meanwhile: Callable[[], None] = ...) -> Tree:
        """Empty if the application offers none, hangs or has gone. `meanwhile` is called often while it waits."""

    def handle_at(self, window: Window, point: Point) -> str:
        """Of the innermost part there, or empty. A browser's first answer for a point can be a guess."""

    def scroll_to(self, handle: str) -> bool:
        """Ask for the part to be brought into view, and say whether the application agreed."""

    def close(self) -> None: ...


class NoAccessibility:
    """For a system without a back end, and for work by pixels alone."""

    def tree(self, window: Window, meanwhile: Callable[[], None] = lambda: None) -> Tree:
        return ()

    def handle_at(self, window: Window, point: Point) -> str:
        return ""

    def scroll_to(self, handle: str) -> bool:
        return False

    def close(self) -> None:
        return None


class Display(Protocol):
    """Shows what is on a desktop."""

    def grab(self) -> Frame:
        """All monitors as one picture, with the windows on it."""

    def accessibility(self) -> Accessibility:
        """A connection of the caller's own, which it closes."""


class Input(Protocol):
    """Sends mouse and keyboard input, and hears all input."""

    def obstacle(self) -> str | None:
        """Why no input may be sent just now, such as a locked screen."""

    def move(self, point: Point) -> None: ...

    def click(self, button: Button, count: int) -> None: ...

    def button(self, button: Button, down: bool) -> None: ...

    def wheel(self, notches: Point) -> None: ...

    def key(self, name: str, down: bool) -> None: ...

    def write(self, text: str) -> Generator[None, None, None]:
        """Type the text, yielding before each character. Closing the iterator ends the typing cleanly."""

    def release_all(self) -> None:
        """Let go of every key and button that this desktop pressed. Never raises."""

    def listen(self, listener: Listener) -> AbstractContextManager[None]:
        """Call the listener, from another thread, for all input. It is being heard once the context is entered."""


class Windows(Protocol):
    """Knows the windows of a desktop, and brings one to the front."""

    def hidden_windows(self) -> list[Window]:
        """Those that are minimised or on another workspace."""

    def focus(self) -> object:
        """A token that changes when the keyboard focus does. Cheap enough to ask before each key."""

    def activate(self, window: Window) -> None: ...


class Launcher(Protocol):
    """Starts programs, and knows how each window was opened."""

    def launch(self, command: Sequence[str], folder: str) -> None:
        """Start a program on this desktop, and leave it running."""

    def origin(self, window: Window, moment: float) -> Launch:
        """How to open the window again as it was at that moment. It may take seconds, and be called from any thread."""

    def opened_by_user(self, window: Window) -> Launch:
        """What a person asked this desktop to open the window with, if one did."""

    def opens_afresh(self, command: Sequence[str]) -> bool:
        """Whether each run gets a new window from this command, as one that is open shows yesterday's page."""

    def claim(self, window: Window, for_run: bool) -> None:
        """Note that this window came of the last launch."""

    def keep_only(self, windows: set[int]) -> None:
        """Of the windows that runs have opened afresh, close all but these."""


class Desktop(Display, Input, Windows, Launcher, Protocol):
    """All four jobs on one desktop. Each method raises DesktopError once the desktop is gone."""

    def lease(self) -> AbstractContextManager[None]:
        """Keep other lessons and runs off this desktop, in any process."""

    def close(self) -> None: ...
