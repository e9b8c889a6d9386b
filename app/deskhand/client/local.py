"""Finds the service of a data folder on this machine, and starts it if it is not running."""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
import warnings
from pathlib import Path

from deskhand.client.folder import ADDRESS, LOCK, LOG, TOKEN
from deskhand.client.transport import Transport, Unreachable
from deskhand.task.errors import BadInput

START_SECONDS = 60.0
LARGEST_LOG = 2**20
SECRET_PREFIX = "DESKHAND_SECRET_"
MODEL_VARIABLES = ("DESKHAND_MODEL", "DESKHAND_MODEL_URL", "DESKHAND_MODEL_KEY")
# These variables identify the screen of one login session.
SESSION_VARIABLES = (
    "DISPLAY",
    "XAUTHORITY",
    "WAYLAND_DISPLAY",
    "XDG_SESSION_TYPE",
    "XDG_SESSION_ID",
    "DBUS_SESSION_BUS_ADDRESS",
)


def time_zone() -> str:
    """Return the name of the local time zone, or "" if the system does not give one."""
    import tzlocal

    with contextlib.suppress(LookupError, ValueError, OSError), warnings.catch_warnings(action="ignore"):
        return tzlocal.get_localzone_name() or ("UTC" if time.tzname == ("UTC", "UTC") else "")
    return ""


def is_running(folder: Path) -> bool:
    import filelock  # imported late, as it takes 0.1 s and a run on a named display does not need it

    try:
        if (folder / LOCK).exists():
            with filelock.FileLock(folder / LOCK, timeout=0.05, poll_interval=0.02):  # another client may be testing it
                pass
    except filelock.Timeout:
        return True
    except OSError:
        pass
    return False


def found(folder: Path) -> Transport | None:
    """Return a transport to the running service, or None.

    Another program may have a dead service's port by now, so the token is sent only while the service holds its lock.
    """
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        if is_running(folder):
            return Transport(json.loads((folder / ADDRESS).read_text())["url"], (folder / TOKEN).read_text())
    return None


def started(folder: Path) -> Transport:
    deadline = time.monotonic() + START_SECONDS
    process: subprocess.Popen[bytes] | None = None
    while not (transport := found(folder)):
        if not is_running(folder):  # a lock without an address means that a service is starting or ending
            if process and process.returncode is not None:
                last = (folder / LOG).read_text(errors="replace").strip().rpartition("\n")[2]
                raise (BadInput if process.returncode == 2 else Unreachable)(last or "The service did not start.")
            process = process or _spawn(folder)
        if time.monotonic() > deadline:
            raise Unreachable(f"The service did not start in time. See {folder / LOG}.")
        time.sleep(0.03)
    return transport


def _spawn(folder: Path) -> "subprocess.Popen[bytes]":
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (log := folder / LOG).touch(0o600)
        with log.open("ab" if log.stat().st_size < LARGEST_LOG else "wb") as opened:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "deskhand", "--home", str(folder), "serve"],
                stdin=subprocess.DEVNULL,
                stdout=opened,
                stderr=opened,
                cwd=folder.anchor,
                # A secret or a model that was meant for one command must not serve every later run.
                env={
                    name: value
                    for name, value in os.environ.items()
                    if not name.startswith((SECRET_PREFIX, *MODEL_VARIABLES))
                },
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
    except OSError as error:
        advice = "Make room or give access, or name another folder in DESKHAND_HOME."
        raise BadInput(f"I cannot use the data folder {folder}: {error.strerror}. {advice}") from error
    threading.Thread(target=process.wait, name="service", daemon=True).start()
    return process
