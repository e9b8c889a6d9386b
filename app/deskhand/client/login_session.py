"""Finds the user's screen and session bus, for a process that was started with almost no environment."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

import psutil

from deskhand.client.local import SESSION_VARIABLES

_WANTED = (*SESSION_VARIABLES, "XDG_RUNTIME_DIR", "LANG")


def adopt() -> None:
    """Fill in the variables that this process lacks. A screen that it was given stays."""
    if not sys.platform.startswith("linux") or "DISPLAY" in os.environ:
        return
    runtime = Path(f"/run/user/{os.getuid()}")
    usual = {"XDG_RUNTIME_DIR": str(runtime), "DBUS_SESSION_BUS_ADDRESS": f"unix:path={runtime}/bus"}
    usual = usual if (runtime / "bus").exists() else {}
    session = next((one for one in _environments(usual) if "DISPLAY" in one or "WAYLAND_DISPLAY" in one), {})
    for name, value in (usual | dict(session)).items():
        if name in _WANTED:
            os.environ.setdefault(name, value)


def _environments(usual: Mapping[str, str]) -> Iterator[Mapping[str, str]]:
    """The program that started this one has the session's variables, and so has the user's service manager."""
    for parent in psutil.Process().parents():
        with contextlib.suppress(psutil.Error):
            if parent.uids().real == os.getuid():
                yield parent.environ()
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        command = ["systemctl", "--user", "show-environment"]
        shown = subprocess.run(
            command, env=os.environ | dict(usual), stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=3
        )
        yield dict(line.split("=", 1) for line in shown.stdout.splitlines() if "=" in line)
