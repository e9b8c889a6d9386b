"""A desktop that nobody else uses: for practice, for benchmarks, and for a worker of a fleet."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.service.desktops.desktop_access import DesktopAccess
from deskhand.service.library import settings
from deskhand.service.library.library import Library
from deskhand.task.errors import BadInput

if TYPE_CHECKING:
    from deskhand.desktop.own.own_desktop import OwnDesktop
    from deskhand.desktop.own.session import Session

PRIVATE = "private"


class PrivateDesktop(DesktopAccess):
    def __init__(self, session: "Session") -> None:
        super().__init__(PRIVATE)
        self.session = session

    def connect(self) -> "OwnDesktop":
        from deskhand.desktop.own.own_desktop import OwnDesktop

        return OwnDesktop(self.session)


@contextlib.contextmanager
def open_private_desktop(
    library: Library, folder: Path | None = None, shared: Path | None = None, size: str = ""
) -> Iterator[PrivateDesktop]:
    """Starts a private desktop. Without `folder` it uses a temporary one, and leaves nothing behind.

    X libraries allow a process only one such desktop at a time.
    """
    if not sys.platform.startswith("linux"):
        raise BadInput("That needs a private desktop, which there is only on Linux.")
    from deskhand.desktop.own.home import Home
    from deskhand.desktop.own.session import Session

    with contextlib.ExitStack() as stack:
        if folder is None:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory("", "deskhand-", ignore_cleanup_errors=True)))
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        cookies = os.environ.get("XAUTHORITY")
        stack.callback(lambda: os.environ.update(XAUTHORITY=cookies) if cookies else os.environ.pop("XAUTHORITY", None))
        browser, size = partial(settings.browser_command, library), size or settings.DESKTOP_SIZE.of(library)
        session = Session(folder, Home(folder / "home", shared or folder / "shared"), size, browser, lambda: None)
        stack.callback(session.close)
        session.open()
        yield PrivateDesktop(session)
