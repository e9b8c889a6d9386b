"""The three permissions of macOS. Without them it reports no error: it shows only the wallpaper, and drops input."""

import importlib
import subprocess
from collections.abc import Callable
from typing import NamedTuple

_SETTINGS = "x-apple.systempreferences:com.apple.preference.security?Privacy_"


class Permission(NamedTuple):
    name: str  # as System Settings calls it
    pane: str
    is_granted: Callable[[], bool]
    request: Callable[[], object]  # only a request makes macOS list the application


def needed() -> list[Permission]:
    quartz, services = importlib.import_module("Quartz"), importlib.import_module("ApplicationServices")
    return [
        Permission(
            "Screen Recording",
            "ScreenCapture",
            quartz.CGPreflightScreenCaptureAccess,
            quartz.CGRequestScreenCaptureAccess,
        ),
        Permission(
            "Accessibility",
            "Accessibility",
            services.AXIsProcessTrusted,
            lambda: services.AXIsProcessTrustedWithOptions({services.kAXTrustedCheckOptionPrompt: True}),
        ),
        Permission(
            "Input Monitoring", "ListenEvent", quartz.CGPreflightListenEventAccess, quartz.CGRequestListenEventAccess
        ),
    ]


def ask_for_missing(permissions: list[Permission], open_pane: Callable[[str], object]) -> str:
    """Request all that are missing, and show the first one's settings. Return what the user is to do, or ""."""
    if not (missing := [one for one in permissions if not one.is_granted()]):
        return ""
    for one in missing:
        one.request()
    open_pane(_SETTINGS + missing[0].pane)
    names = " and then under ".join(one.name for one in missing)
    return (
        f"macOS must allow me to see and work on your screen. In System Settings > Privacy & Security, turn Deskhand on"
        f" under {names}. If you started me in a terminal, turn that on instead. Then open Deskhand again."
    )


def missing_permissions() -> str:
    return ask_for_missing(needed(), lambda address: subprocess.run(["open", address], check=False))
