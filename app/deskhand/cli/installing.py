"""Registers an installed Deskhand with the system, or removes it. The scripts in installers/ call this."""

import argparse
import contextlib
import io
import json
import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import psutil
from PIL import Image

from deskhand.client import Client, DeskhandError
from deskhand.client.folder import data_folder
from deskhand.desktop.win32 import win32_session
from deskhand.service.library import autostart, settings
from deskhand.service.library.library import Library, StoreError
from deskhand.service.model_runs.model_settings import KEYS, choice_for
from deskhand.service.notifying import notifier
from deskhand_resources import path_of

# Only a folder with this file in it was made by an installer, and may be removed.
MARK = "installed-by-deskhand"
# Only these are deleted from the data folder, because the user may have chosen a folder that holds other files.
_DATA = (
    "deskhand.db*",
    "meanings.index*",
    "runs",
    "desktop",
    "fleet",
    "window.json*",
    "token",
    "self-test.json",
    "service.*",
    "devices.json*",
    "channels.json*",
    "page*.pem*",
    "copies",
    "replaced",
    *(f"{name}.lock" for name in ("migration", "write", "copies", "index", "token")),
)


def _links(prefix: Path) -> dict[Path, Path]:
    return {Path.home() / ".local/bin" / name: prefix / "bin" / name for name in ("deskhand", "deskhand-uninstall")}


def _entries(prefix: Path, system: str) -> dict[Path, bytes]:
    """Returns the files of the menu entry or the macOS bundle, with their contents."""
    program = prefix / "bin/deskhand"
    if system == "darwin":
        contents = autostart.mac_bundle() / "Contents"
        about = {"CFBundleName": "Deskhand", "CFBundleIdentifier": "deskhand.workspace", "CFBundlePackageType": "APPL"}
        about |= {"CFBundleExecutable": "applet", "CFBundleIconFile": "deskhand.icns"}
        about |= {"CFBundleShortVersionString": metadata.version("deskhand")}
        # The applet stays out of the Dock, as it only waits for Deskhand, which has an icon of its own there.
        return {
            contents / "Info.plist": plistlib.dumps(about | {"NSHighResolutionCapable": True, "LSUIElement": True}),
            contents / "Resources/deskhand.icns": _icon("ICNS"),
        }
    if system == "win32":  # its installer makes the shortcut
        return {}
    shared = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    entry = autostart.desktop_entry([str(program)]) + "Comment=Show it a task once, and it does it again\n"
    return {
        shared / "applications/deskhand.desktop": f"{entry}Categories=Utility;\nStartupWMClass=Deskhand\n".encode(),
        shared / "icons/hicolor/256x256/apps/deskhand.png": _icon("PNG"),
    }


def _icon(kind: str) -> bytes:
    Image.open(path_of("deskhand.png")).save(content := io.BytesIO(), kind)
    return content.getvalue()


def _script(*command: str) -> bytes:
    return f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'.encode()


def _make_applet(program: Path) -> None:
    """macOS gives permissions to a bundle only if its program is a real one, and not a shell script.

    The compiler for AppleScript is on every Mac, and makes such a program. What that starts has its permissions.
    """
    shutil.rmtree(bundle := autostart.mac_bundle(), ignore_errors=True)
    bundle.parent.mkdir(parents=True, exist_ok=True)
    command = json.dumps(f"{shlex.quote(str(program))} >/dev/null 2>&1; true", ensure_ascii=False)
    subprocess.run(["osacompile", "-o", bundle, "-e", f"do shell script {command}"], check=True)


def add(prefix: Path, system: str, start_at_login: bool) -> list[str]:
    files, said = _entries(prefix, system) | {prefix / MARK: b""}, ["Deskhand is installed, and in your menu."]
    if system != "win32":
        files[prefix / "bin/deskhand-uninstall"] = _script(
            sys.executable, "-P", "-m", "deskhand.cli.installing", "remove"
        )
    if system == "darwin":
        _make_applet(prefix / "bin/deskhand")
    for file, content in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        file.chmod(0o755 if content.startswith(b"#!") else 0o644)
    if sys.platform == "darwin":  # macOS knows an application by its signature, which needs no certificate
        subprocess.run(["codesign", "--force", "--sign", "-", autostart.mac_bundle()], check=False)
    for link, target in _links(prefix).items() if system != "win32" else ():
        link.parent.mkdir(parents=True, exist_ok=True)
        if not os.path.lexists(link):
            link.symlink_to(target)
        elif link.resolve() != target.resolve():
            said.append(f"I left {link} as it is, which is not mine. The command is {target}")
    if system != "win32" and str(Path.home() / ".local/bin") not in os.get_exec_path():
        said.append("To type `deskhand` in a terminal, add ~/.local/bin to PATH, or log in again.")
    with contextlib.closing(Library()) as library:
        if start_at_login or settings.START_AT_LOGIN.of(library) == "yes":
            settings.change(library, settings.START_AT_LOGIN, "yes")
    return said


def remove(prefix: Path, system: str, delete_data: bool) -> list[str]:
    if not (prefix / MARK).exists():
        raise DeskhandError(f"No installer made {prefix}, so I leave it. Use `pip uninstall deskhand` there.")
    Client().end_service()
    if system == "win32":
        quit_all(prefix)
    autostart.start_at_login(folder := data_folder(None), False)
    if delete_data:
        _delete_data(folder)
    for file in _entries(prefix, system):
        file.unlink(missing_ok=True)
    if system == "darwin":
        shutil.rmtree(autostart.mac_bundle(), ignore_errors=True)
    for link, target in _links(prefix).items():
        if link.is_symlink() and link.resolve() == target.resolve():
            link.unlink()
    if system != "win32":  # Windows cannot delete a running program
        shutil.rmtree(prefix)
    left = f"Your {'shared files' if delete_data else 'tasks and files'} are still in {folder}"
    return ["Deskhand is removed.", *[left] * folder.exists()]


def quit_all(prefix: Path) -> list[str]:
    """Ends the service, and then the window, because Windows cannot replace the files of a running program."""
    Client().end_service()
    for process in psutil.process_iter():
        if process.pid != os.getpid() and Path(win32_session.program_of(process.pid)).parent == prefix:
            with contextlib.suppress(psutil.Error):
                process.terminate()
                process.wait(10)
    return []


def _delete_data(folder: Path) -> None:
    with contextlib.suppress(StoreError, DeskhandError), contextlib.closing(Library(folder)) as library:
        for channel in notifier.stored_channels(library):
            library.secrets.delete(notifier.KEYRING, channel)
        for name in library.names():
            library.delete(name)  # this also deletes its secrets
        if choice := choice_for(library, {}):
            library.secrets.delete(KEYS, choice.host)
    for path in (path for pattern in _DATA for path in folder.glob(pattern)):
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    for empty in (folder / "shared", folder):
        with contextlib.suppress(OSError):
            empty.rmdir()


def main() -> None:
    parser = argparse.ArgumentParser(prog="deskhand-uninstall", allow_abbrev=False)
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("add").add_argument("--start-at-login", action="store_true", dest="more")
    actions.add_parser("quit")
    removal = actions.add_parser("remove", prog=parser.prog, allow_abbrev=False)
    removal.add_argument(
        "--delete-data", action="store_true", dest="more", help="also delete all tasks, runs and secrets"
    )
    options = parser.parse_args()
    try:
        prefix, change = Path(sys.prefix), add if options.action == "add" else remove
        print(*(quit_all(prefix) if options.action == "quit" else change(prefix, sys.platform, options.more)), sep="\n")
    except (DeskhandError, StoreError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
