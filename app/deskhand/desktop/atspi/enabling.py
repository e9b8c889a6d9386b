"""Turns accessibility on. Chromium, Firefox and Qt offer a tree only if they are told to when they start."""

import subprocess

# These variables turn accessibility on for one program, for as long as it runs. GTK does not need them.
VARIABLES = {"ACCESSIBILITY_ENABLED": "1", "GNOME_ACCESSIBILITY": "1", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
_BUS = ("dbus-send", "--session", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus")
ANSWER_SECONDS = 5


def start_bus() -> bool:
    """Start the session's accessibility bus, because Qt uses it only if it is already running."""
    return _call("org.a11y.Bus.GetAddress")


def set_for_all(on: bool) -> bool:
    """Turn accessibility on or off for the whole desktop. The setting persists, so change it only if the user asks."""
    setting = ("string:org.a11y.Status", "string:IsEnabled", f"variant:boolean:{str(on).lower()}")
    return _call("org.freedesktop.DBus.Properties.Set", *setting)


def _call(*words: str) -> bool:
    try:
        done = subprocess.run([*_BUS, *words], stdin=subprocess.DEVNULL, capture_output=True, timeout=ANSWER_SECONDS)
    except (OSError, subprocess.SubprocessError):
        return False
    return done.returncode == 0
