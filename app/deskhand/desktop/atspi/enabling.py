"""Chromium and Qt describe themselves only if they are told to, when they start."""

import subprocess

# For one program, and for as long as it runs. GTK needs no telling.
VARIABLES = {"ACCESSIBILITY_ENABLED": "1", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
_BUS = ("dbus-send", "--session", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus")
ANSWER_SECONDS = 5


def start_bus() -> bool:
    """Qt uses the session's accessibility bus only if it is there already."""
    return _call("org.a11y.Bus.GetAddress")


def set_for_all(on: bool) -> bool:
    """This is a lasting setting of the user's desktop, so it is changed only when the user asks for that."""
    setting = ("string:org.a11y.Status", "string:IsEnabled", f"variant:boolean:{str(on).lower()}")
    return _call("org.freedesktop.DBus.Properties.Set", *setting)


def _call(*words: str) -> bool:
    try:
        done = subprocess.run([*_BUS, *words], stdin=subprocess.DEVNULL, capture_output=True, timeout=ANSWER_SECONDS)
    except (OSError, subprocess.SubprocessError):
        return False
    return done.returncode == 0
