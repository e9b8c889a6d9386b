"""Makes windows of the entries that Quartz's CGWindowListCopyWindowInfo gives, which come from front to back."""

from collections.abc import Iterable, Mapping
from typing import Any

from deskhand.desktop.portable.space import Space
from deskhand.task.display.frame import Window, WindowKind

# These are window levels from CGWindowLevel.h.
NORMAL, MODAL_PANEL, DOCK, MENU_BAR, STATUS, POP_UP_MENU = 0, 8, 20, 24, 25, 101
SMALLEST = 5  # points
Entry = Mapping[str, Any]


def windows_of(entries: Iterable[Entry], space: Space, focused_pid: int = 0) -> list[Window]:
    drawn = [one for one in entries if one.get("kCGWindowAlpha", 1) and min(_bounds(one)[2:]) >= SMALLEST]
    # The Dock's window covers the whole screen, although nearly all of it is clear.
    drawn = [one for one in drawn if one["kCGWindowLayer"] >= NORMAL and one["kCGWindowLayer"] not in (DOCK, STATUS)]
    kinds = [_kind(one, drawn[index + 1 :]) for index, one in enumerate(drawn)]
    real = [one for one, kind in zip(drawn, kinds, strict=True) if kind in ("main", "dialog")]
    own = [one for one in real if one["kCGWindowOwnerPID"] == focused_pid] or real
    # A floating panel, such as a call's small window, lies on top without having the keyboard.
    front = next((one for one in own if one["kCGWindowLayer"] in (NORMAL, MODAL_PANEL)), own[0] if own else {})
    windows = []
    for entry, kind in zip(drawn, kinds, strict=True):
        owner = front if entry["kCGWindowLayer"] == MENU_BAR and front else entry  # its menus are the front one's
        windows.append(
            Window(
                entry["kCGWindowNumber"],
                str(owner.get("kCGWindowOwnerName", "")),
                str(entry.get("kCGWindowName") or ""),
                kind,
                space.box_to_frame(*_bounds(entry)),
                entry is front,
                owner["kCGWindowOwnerPID"],
            )
        )
    return windows


def _bounds(entry: Entry) -> list[float]:
    return [entry["kCGWindowBounds"][side] for side in ("X", "Y", "Width", "Height")]


def _kind(entry: Entry, behind: list[Entry]) -> WindowKind:
    level = entry["kCGWindowLayer"]
    if level > POP_UP_MENU:
        return "tip"
    if level in (POP_UP_MENU, MENU_BAR):
        return "popup"
    # A sheet has no title, and lies on a window of its own application. Alerts and panels have a higher level.
    is_on_own = any(one["kCGWindowOwnerPID"] == entry["kCGWindowOwnerPID"] for one in behind[:1])
    if level != NORMAL:
        return "dialog" if any(one["kCGWindowOwnerPID"] == entry["kCGWindowOwnerPID"] for one in behind) else "popup"
    return "dialog" if is_on_own and not entry.get("kCGWindowName") else "main"
