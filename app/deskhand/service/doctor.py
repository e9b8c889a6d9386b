"""Checks what Deskhand needs of this machine, and names the fix for what it lacks."""

import contextlib
import ctypes
import importlib.util
import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from deskhand.client import fetching
from deskhand.service.context import JobContext
from deskhand.service.full_disk import is_nearly_full
from deskhand.service.library import settings
from deskhand.service.library.library import Library, StoreError
from deskhand.service.upkeep import daily_copies
from deskhand.task.errors import DeskhandError

IS_LINUX = sys.platform.startswith("linux")
_PACKAGES = {"Xvfb": "xvfb", "openbox": "openbox", "dbus-daemon": "dbus", "xclip": "xclip"}
_REINSTALL = "Install Deskhand again."


class Finding(NamedTuple):
    state: Literal["ok", "limited", "broken"]
    message: str


def examine(home: Path, variables: Mapping[str, str]) -> Iterator[tuple[str, Finding]]:
    """Yields each check's name and finding. A check that raises is reported as broken, and the others still run."""
    with contextlib.ExitStack() as stack:
        try:
            if damage := daily_copies.damage_report(home):
                raise StoreError(damage)
            library = stack.enter_context(contextlib.closing(Library(home)))
            yield "data folder", _folder(library)
        except (StoreError, OSError) as error:
            yield "data folder", Finding("broken", str(error))
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            library = stack.enter_context(contextlib.closing(Library(scratch)))
        checks: dict[str, Callable[[], Finding]] = {
            "your screen": _screen,
            "permissions": _permissions,
            "window": _window,
            "text recogniser": _recogniser,
            "programs": partial(_programs, library),
            "assistant's desktop": partial(_own_desktop, library),
            "keyring": partial(_keyring, library),
            "embedding model": partial(_embedding_model, library),
            "language model": partial(_language_model, library, variables),
            "senses": partial(_senses, library),
        }
        for name, check in checks.items():
            try:
                yield name, check()
            except DeskhandError as error:
                yield name, Finding("broken", str(error))
            except ModuleNotFoundError as error:
                yield name, Finding("limited" if fetching.progress() else "broken", fetching.explain_missing(error))
            except Exception as error:
                yield name, Finding("broken", f"The check itself failed ({error!r}). {_REINSTALL}")


def _folder(library: Library) -> Finding:
    folder, damaged = library.store.folder, library.tasks()[1]
    if is_nearly_full(library):
        return Finding("broken", f"The disk with {folder} is nearly full. Make room.")
    if damaged:
        return Finding("limited", f"These tasks are damaged: {', '.join(damaged)}. Teach them again, or delete them.")
    return Finding("ok", str(folder))


def _screen() -> Finding:
    from deskhand.desktop.connect import check_lessons_can_be_heard, connect

    try:
        check_lessons_can_be_heard()
        with contextlib.closing(connect(None)) as desktop, desktop.listen(lambda event: None):
            box, obstacle = desktop.grab().box, desktop.obstacle()
    except DeskhandError as error:
        return Finding("limited" if IS_LINUX else "broken", str(error))
    return Finding("limited", obstacle) if obstacle else Finding("ok", f"I can see and hear it, {box.w} by {box.h}.")


def _senses(library: Library) -> Finding:
    """Reports which of the open applications offer an accessibility tree."""
    from deskhand.desktop.connect import connect, is_wayland

    if is_wayland():
        return Finding("ok", "On your Wayland screen I go by pixels. On my own desktop I read trees too.")
    if settings.SENSE.of(library) == "pixels":
        return Finding("ok", "I go by pixels alone, as you set. To change that: deskhand settings sense auto")
    try:
        with contextlib.closing(connect(None)) as desktop, contextlib.closing(desktop.accessibility()) as trees:
            windows = {one.app: one for one in desktop.grab().windows[::-1] if one.kind == "main" and one.app}
            offers = {app: bool(trees.tree(window)) for app, window in sorted(windows.items())}
    except DeskhandError:
        return Finding("ok", "There is no screen of yours to ask.")
    listed = "; ".join(f"{app}: {'its tree' if has_tree else 'pixels only'}" for app, has_tree in offers.items())
    if all(offers.values()) or not IS_LINUX or settings.ACCESSIBILITY.of(library) == "yes":
        return Finding("ok", f"{listed or 'No application is open'}.")
    advice = "More may offer one from their next start after: deskhand settings accessibility yes"
    return Finding("limited", f"{listed}. With a tree I stop less often. {advice} (a lasting setting of your desktop)")


def _permissions() -> Finding:
    from deskhand.desktop.macos.permissions import missing_permissions

    missing = missing_permissions() if sys.platform == "darwin" else ""
    return Finding("broken", missing) if missing else Finding("ok", "None is missing.")


def _window() -> Finding:
    if not (qt := importlib.util.find_spec("PySide6")) or not qt.origin:
        return Finding("broken", f"Qt is missing. {_REINSTALL}")
    try:
        ctypes.CDLL(str(Path(qt.origin).parent / "Qt/plugins/platforms/libqxcb.so")) if IS_LINUX else None
    except OSError as error:
        library = str(error).partition(":")[0]
        return Finding("broken", f"Qt lacks {library}. Install the system package with it, as installers/run.sh does.")
    return Finding("ok", "Qt has its libraries.")


def _recogniser() -> Finding:
    from deskhand.screen.pixels.ocr import recogniser
    from deskhand.screen.pixels.ocr.likeness import sketch

    if (read := recogniser.read(sketch("Deskhand")).text) != "Deskhand":
        return Finding("broken", f'It read "{read}" for "Deskhand". {_REINSTALL}')
    return Finding("ok", "It reads.")


def _programs(library: Library) -> Finding:
    if not IS_LINUX:
        return Finding("ok", "None is needed.")
    from deskhand.desktop.own.browser import PROGRAMS, is_snap, usable_browser

    browser = next(
        filter(None, map(shutil.which, settings.browser_command(library)[:1] or [usable_browser(), *PROGRAMS])), None
    )
    if missing := [name for program, name in _PACKAGES.items() if not shutil.which(program)] + ["chromium"] * (
        not browser
    ):
        return Finding("broken", f"Some are missing. On Debian: sudo apt-get install {' '.join(missing)}")
    if browser and is_snap(browser):
        return Finding("limited", f"{browser} is a snap, which cannot run on my desktop. Install Google Chrome.")
    return Finding("ok", f"All are there, with {browser}.")


def _own_desktop(library: Library) -> Finding:
    if not IS_LINUX:
        return Finding("limited", "There is one only on Linux. Use your own screen, or a Linux machine with --server.")
    from deskhand.service.desktops.private_desktop import open_private_desktop

    with open_private_desktop(library) as access, contextlib.closing(access.connect()) as desktop:
        desktop.grab()
    return Finding("ok", "It starts.")


def _keyring(library: Library) -> Finding:
    kept = library.secrets.put("\tdoctor", "probe", uuid.uuid4().hex)
    library.secrets.delete("\tdoctor", "probe")
    advice = "Unlock it, or install one such as gnome-keyring. Until then runs ask, or read DESKHAND_SECRET_<NAME>."
    return Finding("ok", "It keeps secrets.") if kept else Finding("limited", f"No keyring answers. {advice}")


def _embedding_model(library: Library) -> Finding:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import try_to_load_from_cache

    from deskhand_memory.search.exported_model import folder_for

    if (name := settings.EMBEDDING_MODEL.of(library)) == "none":
        default = settings.EMBEDDING_MODEL.default
        return Finding(
            "limited", f"Guesses go by words alone. To change that: deskhand settings embedding-model {default}"
        )
    with contextlib.suppress(ValueError):
        if (
            Path(name).is_dir()
            or folder_for(name).is_dir()
            or isinstance(try_to_load_from_cache(name, "config.json"), str)
        ):
            return Finding("ok", name)
    return Finding("limited", f'{name} is not downloaded yet. To fetch it now: deskhand recall "anything"')


def _language_model(library: Library, variables: Mapping[str, str]) -> Finding:
    """Checks that the model's server answers. It sends no prompt, because that may cost money."""
    from deskhand.service.model_runs import model_settings

    if not model_settings.choice_for(library, variables):
        return Finding("ok", "None is chosen, and taught tasks need none.")
    choice = model_settings.model_for(library, JobContext(model=variables)).choice
    return Finding("ok", f"{choice.name}: {choice.host} answers. To send it a test request: deskhand model")
