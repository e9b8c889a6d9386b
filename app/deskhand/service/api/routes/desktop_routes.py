"""The routes for the assistant's desktop: its windows, applications, clipboard and shared folder."""

import contextlib
import hashlib
from pathlib import Path
from typing import Literal

from typing_extensions import TypedDict

from deskhand.client.transfers import LARGEST_FILE
from deskhand.desktop.own import browser
from deskhand.service.api.routing import route
from deskhand.service.desktops import applications, shared_folder
from deskhand.service.desktops.applications import Application
from deskhand.service.desktops.desktop_registry import DesktopRegistry
from deskhand.service.jobs.event_bus import EventBus
from deskhand.service.library import settings
from deskhand.service.library.library import Library
from deskhand.task.display.frame import Window
from deskhand.task.errors import BadInput, DesktopError
from deskhand.task.reply_models import SharedFile

_PAGE_KEYS = {"back": ("alt", "left"), "forward": ("alt", "right"), "reload": ("f5",)}


class ApplicationEntry(TypedDict):
    application: str
    address: str


class OpenedWindow(ApplicationEntry):
    window: int


class WindowEntry(TypedDict):
    window: int
    title: str
    active: bool
    application: str
    address: str  # the web address that it was opened with, or empty


class DesktopState(TypedDict):
    display: str
    xauthority: str
    size: list[int]
    problem: str
    taken_over: bool
    shared: str
    applications: list[ApplicationEntry]
    windows: list[WindowEntry]


class ClipboardText(TypedDict):
    text: str


class UploadedFile(TypedDict):
    file: str
    path: str


@route("GET", "/desktop")
def describe(library: Library, desktops: DesktopRegistry) -> DesktopState:
    """Returns the state, windows and applications of the assistant's desktop."""
    from deskhand.desktop.own.authority import FILE

    session, windows, problem = desktops.own.session, {}, ""
    try:
        windows = _windows(desktops)
    except DesktopError as error:
        problem = str(error)
    added = applications.added(library)
    owners = {w.id: next((one.name for one in added if _belongs(w, windows[w], one)), "") for w in windows}
    return {
        "display": session.display,
        "xauthority": str(session.folder / FILE),
        "size": [int(side) for side in session.size.split("x")],
        "problem": problem,
        "taken_over": desktops.own.taken_over,
        "shared": str(session.home.shared),
        "applications": [_line(application) for application in added],
        "windows": [
            {"window": w.id, "title": w.title, "active": w.active, "application": owners[w.id], "address": _address(by)}
            for w, by in windows.items()
        ],
    }


def _windows(desktops: DesktopRegistry) -> dict[Window, tuple[str, ...]]:
    """Maps each main window to the command that opened it, or to () if that is unknown.

    A dialog counts if its program has no main window, as when it asks something while it starts.
    """
    with contextlib.closing(desktops.own.connect()) as desktop:
        windows = desktop.all_windows()
        programs = {window.pid for window in windows if window.kind == "main"}
        shown = (one for one in windows if one.kind == "main" or (one.kind == "dialog" and one.pid not in programs))
        openings = {window: desktop.opening_of(window) for window in shown}
    return {window: opening.command if opening else () for window, opening in openings.items()}


def _address(command: tuple[str, ...]) -> str:
    return page[-1].removeprefix("--app=") if (page := browser.page_of(command)) else ""


def _belongs(window: Window, opened_by: tuple[str, ...], application: Application) -> bool:
    if opened_by:
        return opened_by == application.command
    return bool(window.app) and window.app.casefold() == application.window_class.casefold()


def _line(application: Application) -> ApplicationEntry:
    address = "" if application.window_class else application.command[-1].removeprefix("--app=")
    return {"application": application.name, "address": address}


@route("GET", "/desktop/picture")
def picture(desktops: DesktopRegistry) -> bytes:
    """Returns a PNG of the desktop."""
    import cv2

    with contextlib.closing(desktops.own.connect()) as desktop:
        return cv2.imencode(".png", desktop.grab().image)[1].tobytes()


@route("POST", "/desktop/take-over")
def take_over(desktops: DesktopRegistry) -> None:
    """Takes the desktop over."""
    desktops.own.take_over()


@route("POST", "/desktop/hand-back")
def hand_back(desktops: DesktopRegistry) -> None:
    """Hands the desktop back."""
    desktops.own.hand_back()


@route("GET", "/applications")
def catalogue() -> list[ApplicationEntry]:
    """Lists the applications that can be added."""
    return [*map(_line, applications.catalogue())]


@route("POST", "/applications")
def add(library: Library, events: EventBus, what: str, name: str = "") -> ApplicationEntry:
    """Adds an application."""
    added = applications.add(library, what, name)
    events.publish({"event": "desktop"})
    return _line(added)


@route("DELETE", "/applications")
def remove(library: Library, events: EventBus, name: str) -> None:
    """Removes an application."""
    applications.remove(library, name)
    events.publish({"event": "desktop"})


@route("POST", "/desktop/open")
def open_application(library: Library, desktops: DesktopRegistry, events: EventBus, what: str) -> OpenedWindow:
    """Opens an application, or switches to it if it is open."""
    application = applications.find(library, what)
    with desktops.own.borrowed() as desktop:
        if window := next((w for w, by in _windows(desktops).items() if _belongs(w, by, application)), None):
            applications.switch_to(desktop, window)
        else:
            window = applications.open_window(desktop, application.command)
    events.publish({"event": "desktop"})
    return {"window": window.id, **_line(application)}


def _window(desktops: DesktopRegistry, number: int) -> Window:
    if window := next((window for window in _windows(desktops) if window.id == number), None):
        return window
    raise BadInput(f"There is no window {number}. `deskhand desktop` shows those that there are.")


@route("POST", "/desktop/window")
def switch(desktops: DesktopRegistry, window: int) -> None:
    """Switches to a window."""
    with desktops.own.borrowed() as desktop:
        applications.switch_to(desktop, _window(desktops, window))


@route("DELETE", "/desktop/window")
def close(desktops: DesktopRegistry, window: int) -> None:
    """Closes a window."""
    with desktops.own.borrowed() as desktop:
        desktop.close_window(_window(desktops, window).id)


@route("POST", "/desktop/page")
def turn_page(desktops: DesktopRegistry, action: Literal["back", "forward", "reload"]) -> None:
    """Goes `back` or `forward` in the web application in front, or does a `reload`."""
    with desktops.own.borrowed() as desktop:
        if not any(window.active and _address(command) for window, command in _windows(desktops).items()):
            raise BadInput("No web application is in front.")
        for key in _PAGE_KEYS[action]:
            desktop.key(key, down=True)
        desktop.release_all()


@route("GET", "/desktop/icon")
def icon(library: Library, desktops: DesktopRegistry, name: str) -> bytes:
    """Returns an application's icon as a PNG, empty until it has been open once."""
    application = applications.find(library, name)
    file = (
        desktops.own.session.folder / "icons" / f"{hashlib.sha256(repr(application.command).encode()).hexdigest()}.png"
    )
    with contextlib.suppress(DesktopError, OSError), contextlib.closing(desktops.own.connect()) as desktop:
        own = (window for window, by in _windows(desktops).items() if _belongs(window, by, application))
        if png := next(filter(None, (desktop.icon_of(window.id) for window in own)), b""):
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(png)
    return file.read_bytes() if file.is_file() else b""


@route("GET", "/desktop/clipboard")
def clipboard(desktops: DesktopRegistry) -> ClipboardText:
    """Returns the clipboard's text."""
    return {"text": desktops.own.session.clipboard()}


@route("POST", "/desktop/clipboard")
def set_clipboard(desktops: DesktopRegistry, text: str) -> None:
    """Puts text on the clipboard."""
    with desktops.own.borrowed():  # a run may be about to paste
        desktops.own.session.set_clipboard(text)


def shared_path(library: Library, desktops: DesktopRegistry) -> Path:
    return desktops.own.session.home.shared if desktops.has_own else settings.shared_folder(library)


@route("GET", "/files")
def list_files(library: Library, desktops: DesktopRegistry) -> list[SharedFile]:
    """Lists the shared folder."""
    return shared_folder.listing(shared_path(library, desktops))


@route("GET", "/file")
def read_file(library: Library, desktops: DesktopRegistry, name: str) -> bytes:
    """Downloads a shared file."""
    return shared_folder.read(shared_path(library, desktops), name)


@route("POST", "/file", LARGEST_FILE)
def write_file(
    library: Library, desktops: DesktopRegistry, content: bytes, name: str, replace: bool = False
) -> UploadedFile:
    """Uploads a shared file."""
    shared_folder.write(shared_path(library, desktops), name, content, replace)
    return {"file": name, "path": str(shared_path(library, desktops) / name)}


@route("POST", "/file/open")
def open_file(library: Library, desktops: DesktopRegistry, events: EventBus, name: str) -> None:
    """Shows a shared file in its application."""
    command = applications.command_for(shared_folder.existing(shared_path(library, desktops), name))
    with desktops.own.borrowed() as desktop:
        applications.open_window(desktop, command)
    events.publish({"event": "desktop"})
