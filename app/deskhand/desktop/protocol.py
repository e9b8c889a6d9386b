"""What teaching and replay need from a desktop. Points are pixels of the frame; a back end converts them."""

from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager
from typing import Protocol, runtime_checkable

from deskhand.task.display.accessible import Tree
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box, Point
from deskhand.task.display.input_events import Button, InputEvent
from deskhand.task.display.sheet import CellAt, CellState
from deskhand.task.model.tasks import Launch

Listener = Callable[[InputEvent], None]


class Sheet(Protocol):
    """The sheet that a spreadsheet program shows. Each method raises Stuck if the program does not answer."""

    @property
    def name(self) -> str: ...

    @property
    def box(self) -> Box:
        """Where its cells are on the screen."""

    def has_focus(self) -> bool: ...

    def cursor(self) -> CellAt | None:
        """Return None if several cells are selected, or if the program does not tell."""

    def at(self, point: Point) -> CellAt | None: ...

    def texts(self, cells: Sequence[CellAt]) -> list[str]: ...

    def state(self, cell: CellAt) -> CellState: ...


class Accessibility(Protocol):
    """Reads what applications tell screen readers. Every call has a time limit, and any thread may call."""

    def tree(self, window: Window, meanwhile: Callable[[], None] = ...) -> Tree:
        """Return the window's tree, which is empty if the application offers none, hangs or has gone.

        `meanwhile` is called often during the wait.
        """

    def handle_at(self, window: Window, point: Point) -> str:
        """Return the handle of the innermost part at the point, or "". A browser's first answer can be a guess."""

    def scroll_to(self, handle: str) -> bool:
        """Ask for the part to be brought into view, and say whether the application agreed."""

    def selection(self, handle: str) -> tuple[int, int] | None:
        """Return which characters of a writable part are selected. Both ends are equal for a caret."""

    def page(self, window: Window) -> str:
        """Return the address of the web page that the window's tree had when it was last read, or ""."""

    def sheet(self, window: Window) -> Sheet | None:
        """Return the sheet that the window's tree had when it was last read."""

    def close(self) -> None: ...


class NoAccessibility:
    """A stand-in that gives no trees, for systems without a back end and for working from pixels alone."""

    def tree(self, window: Window, meanwhile: Callable[[], None] = lambda: None) -> Tree:
        return ()

    def handle_at(self, window: Window, point: Point) -> str:
        return ""

    def scroll_to(self, handle: str) -> bool:
        return False

    def selection(self, handle: str) -> tuple[int, int] | None:
        return None

    def page(self, window: Window) -> str:
        return ""

    def sheet(self, window: Window) -> Sheet | None:
        return None

    def close(self) -> None:
        return None


class Display(Protocol):
    """Shows what is on a desktop."""

    def grab(self) -> Frame:
        """Capture all monitors as one picture, with the list of windows."""

    def accessibility(self) -> Accessibility:
        """Open a new connection, which the caller must close."""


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

    def clipboard_holding(self, text: str) -> AbstractContextManager[None]:
        """Put the text on the clipboard, and put back what was there once the context is left."""

    def release_all(self) -> None:
        """Let go of every key and button that this desktop pressed. Never raises."""

    def why_no_lesson(self) -> str:
        """Why the user's input cannot be heard on this desktop, or "" if it can."""

    def listen(self, listener: Listener) -> AbstractContextManager[None]:
        """Call the listener, from another thread, for all input. Listening has begun once the context is entered."""


class Windows(Protocol):
    """Knows the windows of a desktop, and brings one to the front."""

    def hidden_windows(self) -> list[Window]:
        """List the windows that are minimised or on another workspace."""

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
        """Return the command with which a person had this desktop open the window, or an empty `Launch`."""

    def opens_afresh(self, command: Sequence[str]) -> bool:
        """Whether each run gets a new window from this command, because an open one would show an old page."""

    def claim(self, window: Window, for_run: bool) -> None:
        """Record that the last launch opened this window."""

    def keep_only(self, windows: set[int]) -> None:
        """Close all windows that runs have opened afresh, except these."""


@runtime_checkable
class SharedScreen(Protocol):
    """A desktop that is the user's only one, and that a run therefore borrows."""

    def idle_seconds(self) -> float:
        """How long ago the mouse or the keyboard was last used."""

    def kept_awake(self) -> AbstractContextManager[None]:
        """Keep the computer from sleeping, and its screen from going dark. Leave the context on the same thread."""

    def minimise(self, window: Window) -> None: ...


class Desktop(Display, Input, Windows, Launcher, Protocol):
    """A whole desktop, which combines the four protocols. Each method raises DesktopError once the desktop is gone."""

    def lease(self) -> AbstractContextManager[None]:
        """Keep other lessons and runs off this desktop, in any process."""

    def close(self) -> None: ...
