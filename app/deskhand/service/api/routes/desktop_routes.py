"""The routes for the assistant's desktop: its windows, applications, clipboard and shared folder."""

import contextlib
from pathlib import Path

from deskhand.client.transfers import LARGEST_FILE
from deskhand.service.api.routing import route
from deskhand.service.desktops import applications, shared_folder
from deskhand.service.desktops.applications import Application
from deskhand.service.jobs.service import Service
from deskhand.service.library import settings
from deskhand.service.replies import Data
from deskhand.task.display.frame import Window
from deskhand.task.errors import BadInput, DesktopError


@route("GET", "/desktop")
def describe(service: Service) -> Data:
    from deskhand.desktop.own.authority import FILE

    session, windows, problem = service.own.session, {}, ""
    try:
        windows = _windows(service)
    except DesktopError as error:
        problem = str(error)
    added = applications.added(service.library)
    owners = {w.id: next((one.name for one in added if _belongs(w, windows[w], one)), "") for w in windows}
    return {
        "display": session.display,
        "xauthority": str(session.folder / FILE),
        "size": [int(side) for side in session.size.split("x")],
        "problem": problem,
        "taken_over": service.own.taken_over,
        "shared": str(session.home.shared),
        "applications": [_line(application) for application in added],
        "windows": [
            {"window": w.id, "title": w.title, "active": w.active, "application": owners[w.id]} for w in windows
        ],
    }


def _windows(service: Service) -> dict[Window, tuple[str, ...]]:
    """Each with the command that opened it, if that is known."""
    with contextlib.closing(service.own.connect()) as desktop:
        openings = {window: desktop.opening_of(window) for window in desktop.all_windows() if window.kind == "main"}
    return {window: opening.command if opening else () for window, opening in openings.items()}


def _belongs(window: Window, opened_by: tuple[str, ...], application: Application) -> bool:
    if opened_by:
        return opened_by == application.command
    return bool(window.app) and window.app.casefold() == application.window_class.casefold()


def _line(application: Application) -> Data:
    address = "" if application.window_class else application.command[-1].removeprefix("--app=")
    return {"application": application.name, "address": address}


@route("POST", "/desktop/take-over")
def take_over(service: Service) -> None:
    service.own.take_over()


@route("POST", "/desktop/hand-back")
def hand_back(service: Service) -> None:
    service.own.hand_back()


@route("GET", "/applications")
def catalogue(service: Service) -> list[Data]:
    return [*map(_line, applications.catalogue())]


@route("POST", "/applications")
def add(service: Service, what: str, name: str = "") -> Data:
    added = applications.add(service.library, what, name)
    service.publish({"event": "desktop"})
    return _line(added)


@route("DELETE", "/applications")
def remove(service: Service, name: str) -> None:
    applications.remove(service.library, name)
    service.publish({"event": "desktop"})


@route("POST", "/desktop/open")
def open_application(service: Service, what: str) -> Data:
    """Or switch to it, if it is open."""
    application = applications.find(service.library, what)
    with service.own.borrowed() as desktop:
        if window := next((w for w, by in _windows(service).items() if _belongs(w, by, application)), None):
            applications.switch_to(desktop, window)
        else:
            window = applications.open_window(desktop, application.command)
    service.publish({"event": "desktop"})
    return {"window": window.id} | _line(application)


def _window(service: Service, number: int) -> Window:
    if window := next((window for window in _windows(service) if window.id == number), None):
        return window
    raise BadInput(f"There is no window {number}. `deskhand desktop` shows those that there are.")


@route("POST", "/desktop/window")
def switch(service: Service, window: int) -> None:
    with service.own.borrowed() as desktop:
        applications.switch_to(desktop, _window(service, window))


@route("DELETE", "/desktop/window")
def close(service: Service, window: int) -> None:
    with service.own.borrowed() as desktop:
        desktop.close_window(_window(service, window).id)


@route("GET", "/desktop/clipboard")
def clipboard(service: Service) -> Data:
    return {"text": service.own.session.clipboard()}


@route("POST", "/desktop/clipboard")
def set_clipboard(service: Service, text: str) -> None:
    with service.own.borrowed():  # a run may be about to paste
        service.own.session.set_clipboard(text)


def _shared(service: Service) -> Path:
    return service.own.session.home.shared if service.has_desktop else settings.shared_folder(service.library)


@route("GET", "/files")
def list_files(service: Service) -> list[Data]:
    return shared_folder.listing(_shared(service))


@route("GET", "/file")
def read_file(service: Service, name: str) -> bytes:
    return shared_folder.read(_shared(service), name)


@route("POST", "/file", LARGEST_FILE)
def write_file(service: Service, content: bytes, name: str, replace: bool = False) -> Data:
    shared_folder.write(_shared(service), name, content, replace)
    return {"file": name, "path": str(_shared(service) / name)}
