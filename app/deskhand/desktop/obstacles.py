"""Asks the operating system whether the user's own screen is locked, or this program lacks permission to use it."""

import contextlib
import ctypes
import importlib
import os
import subprocess
import sys

LOCKED = "The screen is locked, so I sent nothing. Unlock it, and try again."
BUSY = "Another lesson or run is using this desktop. Wait for it to end, or stop it with Ctrl+Shift+F12."
_DESKTOP_SWITCHDESKTOP = 0x100


def session_is_locked() -> bool:
    if sys.platform == "darwin":
        session = importlib.import_module("Quartz").CGSessionCopyCurrentDictionary()
        return bool(session and session.get("CGSSessionScreenIsLocked"))
    if sys.platform == "win32":
        # The sign-in screen is a desktop of its own, which no user's program may open.
        desktop = ctypes.windll.user32.OpenInputDesktop(0, False, _DESKTOP_SWITCHDESKTOP)
        return not desktop or not ctypes.windll.user32.CloseDesktop(desktop)
    if session_id := os.environ.get("XDG_SESSION_ID"):
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            command = ["loginctl", "show-session", session_id, "--property=LockedHint", "--value"]
            return subprocess.run(command, capture_output=True, text=True, timeout=2).stdout.strip() == "yes"
    return False


def missing_permissions() -> str | None:
    """Explain which macOS permissions are missing, if any.

    Without them macOS reports no error: it shows only the wallpaper, and drops all input.
    """
    if sys.platform != "darwin":
        return None
    quartz, services = importlib.import_module("Quartz"), importlib.import_module("ApplicationServices")
    return explain_permissions(
        {
            "Screen Recording": quartz.CGPreflightScreenCaptureAccess(),
            "Accessibility": services.AXIsProcessTrusted(),
            "Input Monitoring": quartz.CGPreflightListenEventAccess(),
        }
    )


def explain_permissions(granted: dict[str, bool]) -> str | None:
    if not (missing := [name for name, allowed in granted.items() if not allowed]):
        return None
    return (
        f"macOS has not allowed {' and '.join(missing)} for the program that Deskhand runs in. "
        "Allow it in System Settings > Privacy & Security, and start that program again."
    )
