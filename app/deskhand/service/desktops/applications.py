"""The applications of the assistant's desktop: the catalogue, those that the user added, and opening them."""

import contextlib
import difflib
import mimetypes
import re
import time
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from deskhand.desktop.own import browser, entries
from deskhand.desktop.protocol import Desktop, SharedScreen
from deskhand.replay.finding.places import ACTIVATION_SECONDS
from deskhand.replay.start import LAUNCH_SECONDS
from deskhand.service.library.library import Library, as_json
from deskhand.task.display.frame import Frame, Window
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.text.file_endings import PAPER_ENDINGS, SHEET_ENDINGS
from deskhand.task.tree import free_name
from deskhand_resources import path_of, web_applications

LONGEST_NAME, LONGEST_ADDRESS, MOST_ADDED = 60, 2000, 100


class Application(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    command: tuple[str, ...]
    window_class: str = ""  # empty for a web application


def catalogue() -> list[Application]:
    web = [Application(n, browser.for_page(a["address"], "tabs" in a)) for n, a in web_applications().items()]
    practice = Application("Practice", browser.for_page(path_of("practice.html").as_uri()))
    return [*web, practice] + [
        Application(*entry[:3]) for entry in entries.installed() if not browser.page_of(entry.command)
    ]


def added(library: Library) -> list[Application]:
    found = []
    for body in library.store.applications().values():
        with contextlib.suppress(msgspec.DecodeError):
            found.append(msgspec.json.decode(body, type=Application))
    return found


def find(library: Library, what: str) -> Application:
    """Finds an application by its name, or makes one from a web address."""
    known = {application.name.casefold(): application for application in (*catalogue(), *added(library))}
    if application := known.get(what.strip().casefold()):
        return application
    if re.fullmatch(r"(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?(?:/\S*)?", address := what.strip(), re.IGNORECASE):
        address = f"https://{address}"
    elif re.fullmatch(r"(?:localhost|\d{1,3}(?:\.\d{1,3}){3}|[\w-]+(?=:))(?::\d+)?(?:/\S*)?", address):
        address = f"http://{address}"  # a machine in the house or the office seldom has a certificate
    with contextlib.suppress(ValueError):
        if re.fullmatch(r"https?://\S+", address) and address.isprintable() and len(address) <= LONGEST_ADDRESS:
            if (parts := urlsplit(address)).password:
                raise BadInput("That address holds a password. Leave it out, and sign in on the page.")
            if parts.hostname:
                return Application(parts.hostname.removeprefix("www.")[:LONGEST_NAME], browser.for_page(address))
    close = difflib.get_close_matches(what[:LONGEST_NAME].casefold(), known, 1)
    advice = f'Did you mean "{known[close[0]].name}"?' if close else "Give a name from the catalogue, or a web address."
    raise BadInput(f'There is no application "{what[:LONGEST_NAME]}". {advice}')


def command_for(file: Path) -> tuple[str, ...]:
    """Returns what shows a document. No other file is opened, as it could be a program."""
    ending = file.suffix.lower()
    if ending in (".pdf", ".jpg", ".jpeg", ".png", ".webp", ".txt"):
        return browser.for_page(file.absolute().as_uri())
    if ending in (*PAPER_ENDINGS, *SHEET_ENDINGS, ".odt"):
        kind = mimetypes.guess_type(file.name)[0]
        if entry := next((one for one in entries.installed() if kind in one.opens), None):
            return (*entry.command, str(file.absolute()))
    raise BadInput(f"I have no application that shows {file.name}. Install one, or save a copy and open that.")


def add(library: Library, what: str, name: str = "") -> Application:
    found, others = find(library, what), added(library)
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise BadInput(f"An application's name can have {LONGEST_NAME} printable characters. Shorten it.")
    if same := next((other for other in others if other.command == found.command and not name), None):
        return same
    unused = free_name(found.name, [other.name for other in others])  # one host may serve several applications
    application = msgspec.structs.replace(found, name=name.strip() or unused)
    if any(other.name.casefold() == application.name.casefold() and other != application for other in others):
        raise BadInput(f'There is an application "{application.name}" already. Give this one another name.')
    if len(others) >= MOST_ADDED:
        raise BadInput(f"There are {MOST_ADDED} applications already. Remove one first.")
    library.store.set_application(application.name, as_json(application))
    return application


def remove(library: Library, name: str) -> None:
    """Removes an added application. Its profile is kept, so tasks that use it still work."""
    if not (found := [a.name for a in added(library) if a.name.casefold() == name.casefold()]):
        raise BadInput(f'You have not added "{name}". `deskhand desktop` shows those that you have.')
    library.store.set_application(found[0], None)


def open_window(desktop: Desktop, command: Sequence[str], folder: str = "", until_painted: bool = False) -> Window:
    known = {window.id for window in desktop.grab().windows}
    desktop.launch(command, folder)
    deadline = time.monotonic() + LAUNCH_SECONDS
    while time.monotonic() < deadline:
        time.sleep(0.05)
        for window in desktop.grab().windows:
            is_new = window.kind in ("main", "dialog") and window.id not in known
            # Windows leaves a program behind the front window unless that window's own program started it.
            if is_new and not window.active and isinstance(desktop, SharedScreen):
                desktop.activate(window)
            if is_new and window.active:
                desktop.claim(window, for_run=False)
                while until_painted and time.monotonic() < deadline and _is_blank(desktop.grab()):
                    time.sleep(0.1)
                return window
    raise Stuck(f"I started {command[0]}, but no window came. It may be unable to run on the assistant's desktop.")


def _is_blank(frame: Frame) -> bool:
    return float(frame.image[frame.active.box.slices].std(axis=(0, 1)).max()) < 1


def switch_to(desktop: Desktop, window: Window) -> None:
    desktop.activate(window)
    deadline = time.monotonic() + ACTIVATION_SECONDS
    while desktop.grab().active.app != window.app and time.monotonic() < deadline:
        time.sleep(0.05)
    time.sleep(0.15)  # give the window time to paint the parts that were hidden
