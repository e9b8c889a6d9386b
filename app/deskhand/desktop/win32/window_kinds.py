"""Tells Windows' main windows, dialogs, menus and tooltips apart by their styles."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from deskhand.desktop.portable.space import Space
from deskhand.task.display.cursor_and_hotkeys import OVERLAY_TITLE
from deskhand.task.display.frame import Window, WindowKind
from deskhand.task.display.geometry import Box

WS_POPUP, WS_MINIMIZE, WS_CAPTION, WS_SYSMENU = 0x80000000, 0x20000000, 0x00C00000, 0x00080000
WS_EX_TRANSPARENT, WS_EX_TOOLWINDOW, WS_EX_LAYERED, WS_EX_NOACTIVATE = 0x20, 0x80, 0x80000, 0x08000000
_WALLPAPER, _TASKBARS = ("Progman", "WorkerW", "#32769"), ("Shell_TrayWnd", "Shell_SecondaryTrayWnd")
_MENUS, _DIALOG = ("#32768", "ComboLBox"), "#32770"
SMALLEST = 5  # pixels


class RawWindow(NamedTuple):
    handle: int
    pid: int
    title: str
    window_class: str
    box: tuple[int, int, int, int]
    style: int = WS_CAPTION
    extended_style: int = 0
    has_owner: bool = False
    is_cloaked: bool = False  # it counts as visible but is not drawn, as on another virtual desktop
    client_top: int = 0
    is_clear: bool = False  # it is layered, with an alpha of 0


def kind_of(raw: RawWindow) -> WindowKind:
    if (
        raw.extended_style & WS_EX_TRANSPARENT
        or "tooltip" in raw.window_class.lower()
        or raw.window_class == "SysShadow"
    ):
        return "tip"
    has_caption = raw.style & WS_CAPTION == WS_CAPTION or raw.style & WS_SYSMENU
    floats = raw.extended_style & (WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE) or (raw.has_owner and raw.style & WS_POPUP)
    if raw.window_class in _MENUS or (floats and not has_caption and raw.window_class not in (*_TASKBARS, _DIALOG)):
        return "popup"
    return "dialog" if raw.has_owner and raw.window_class not in _TASKBARS else "main"


def _is_an_overlay(raw: RawWindow) -> bool:
    """Graphics drivers and recorders lay a sheet over the whole screen, which lets both light and clicks through."""
    lets_clicks_through = raw.extended_style & WS_EX_LAYERED and raw.extended_style & WS_EX_TRANSPARENT
    is_drawn = raw.title == OVERLAY_TITLE or "tooltip" in raw.window_class.lower()
    return raw.is_clear or bool(lets_clicks_through and not is_drawn)


def shown(
    raws: Iterable[RawWindow], front: int, space: Space, program: Callable[[int], str], caption: int
) -> Iterator[Window]:
    """Yield the windows that are drawn, each followed by its title bar. `caption` is the height of one."""
    for raw in raws:
        if raw.is_cloaked or raw.style & WS_MINIMIZE or raw.window_class in _WALLPAPER or min(raw.box[2:]) < SMALLEST:
            continue
        if _is_an_overlay(raw):
            continue
        window = _window(raw, space, program, raw.handle == front)
        # An application that draws its own title bar has it inside its client area.
        if (
            window.kind in ("main", "dialog")
            and raw.style & WS_CAPTION == WS_CAPTION
            and raw.client_top - raw.box[1] >= caption
        ):
            x, y, right, bottom = *window.box[:2], window.box.right, window.box.bottom
            yield replace(window, box=Box.spanning(x, y + caption, right, bottom))
            yield replace(window, id=-window.id, kind="border", active=False)
        else:
            yield window


def put_away(raws: Iterable[RawWindow], space: Space, program: Callable[[int], str]) -> Iterator[Window]:
    """Yield the main windows that are minimised."""
    minimised = (raw for raw in raws if raw.style & WS_MINIMIZE and kind_of(raw) == "main")
    return (_window(raw, space, program, False) for raw in minimised)


def _window(raw: RawWindow, space: Space, program: Callable[[int], str], is_active: bool) -> Window:
    app = "taskbar" if raw.window_class in _TASKBARS else program(raw.pid)
    return Window(raw.handle, app, raw.title, kind_of(raw), space.box_to_frame(*raw.box), is_active, raw.pid)
