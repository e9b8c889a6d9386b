"""The calls into Windows for windows and keys."""

import ctypes
import functools
from collections.abc import Callable
from ctypes import byref, sizeof, wintypes
from typing import Any

from deskhand.desktop.win32.window_kinds import RawWindow

_GWL_STYLE, _GWL_EXSTYLE, _GW_OWNER, _GA_ROOT, _SW_RESTORE = -16, -20, 4, 2, 9
_DWMWA_EXTENDED_FRAME_BOUNDS, _DWMWA_CLOAKED = 9, 14
_INPUT_MOUSE, _INPUT_KEYBOARD = 0, 1
_EXTENDED_KEY, _KEY_UP, _UNICODE = 1, 2, 4
_KEEP_KEYBOARD_STATE = 4  # without it, decoding a dead key would take the accent away from the application
_SW_MINIMIZE, _SM_SWAPBUTTON, _ES_MULTILINE, _LWA_ALPHA = 6, 23, 4, 2
_STORE_FRAME, _STORE_CONTENT = "ApplicationFrameWindow", "Windows.UI.Core.CoreWindow"
_VK_CAPITAL, _VK_NUMLOCK = 0x14, 0x90
LONGEST_TITLE = 512


class _KeyInput(ctypes.Structure):
    _fields_ = (
        ("key", wintypes.WORD),
        ("scan", wintypes.WORD),
        ("flags", wintypes.DWORD),
        ("time", wintypes.DWORD),
        ("extra", ctypes.c_size_t),
        ("room_for_mouse_input", ctypes.c_byte * 8),
    )


class _SystemInput(ctypes.Structure):
    _fields_ = (("type", wintypes.DWORD), ("key", _KeyInput))


class _ThreadInfo(ctypes.Structure):
    _fields_ = (
        ("size", wintypes.DWORD),
        ("flags", wintypes.DWORD),
        *((name, wintypes.HWND) for name in ("active", "focus", "capture", "menu_owner", "moving", "caret")),
        ("caret_box", wintypes.RECT),
    )


@functools.cache
def library(name: str) -> Any:
    """Load a private copy, so that its declarations do not clash with those of mss and pynput."""
    loaded = getattr(ctypes, "WinDLL")(name, use_last_error=True)  # noqa: B009 (it exists only on Windows)
    handles = {
        "user32": ("GetForegroundWindow", "GetWindow", "GetAncestor", "WindowFromPoint", "GetKeyboardLayout"),
        "kernel32": ("OpenProcess", "CreateFileW"),
    }
    for function in (*handles.get(name, ()), *("OpenInputDesktop", "FindWindowExW") * (name == "user32")):
        getattr(loaded, function).restype = ctypes.c_size_t
    return loaded


def _user() -> Any:
    return library("user32")


def top_windows() -> list[RawWindow]:
    """List the visible top-level windows, the topmost first. A window that closes meanwhile gives empty values."""
    handles: list[int] = []
    callback = getattr(ctypes, "WINFUNCTYPE")(wintypes.BOOL, ctypes.c_size_t, wintypes.LPARAM)  # noqa: B009
    _user().EnumWindows(callback(lambda handle, _: handles.append(handle) or True), 0)  # type: ignore[func-returns-value]
    return [_described(wintypes.HWND(handle)) for handle in handles if _user().IsWindowVisible(wintypes.HWND(handle))]


def _described(window: wintypes.HWND) -> RawWindow:
    user, dwm = _user(), library("dwmapi")
    box, cloaked, corner = wintypes.RECT(), wintypes.DWORD(), wintypes.POINT()
    # GetWindowRect counts the invisible border for resizing, so it is only the second choice.
    if dwm.DwmGetWindowAttribute(window, _DWMWA_EXTENDED_FRAME_BOUNDS, byref(box), sizeof(box)):
        user.GetWindowRect(window, byref(box))
    dwm.DwmGetWindowAttribute(window, _DWMWA_CLOAKED, byref(cloaked), sizeof(cloaked))
    return RawWindow(
        handle=window.value or 0,
        pid=pid_of(window),
        title=_text(user.InternalGetWindowText, window),  # this never waits for an application that hangs
        window_class=_text(user.GetClassNameW, window),
        box=(box.left, box.top, box.right - box.left, box.bottom - box.top),
        style=user.GetWindowLongW(window, _GWL_STYLE) & 0xFFFFFFFF,
        extended_style=user.GetWindowLongW(window, _GWL_EXSTYLE) & 0xFFFFFFFF,
        has_owner=bool(user.GetWindow(window, _GW_OWNER)),
        is_cloaked=bool(cloaked.value),
        client_top=corner.y if user.ClientToScreen(window, byref(corner)) else box.top,
        is_clear=_is_clear(window),
    )


def _is_clear(window: wintypes.HWND) -> bool:
    alpha, flags = ctypes.c_ubyte(), wintypes.DWORD()
    is_layered = _user().GetLayeredWindowAttributes(window, None, byref(alpha), byref(flags))
    return bool(is_layered and flags.value & _LWA_ALPHA and not alpha.value)


def is_multiline(edit: int) -> bool:
    return bool(_user().GetWindowLongW(wintypes.HWND(edit), _GWL_STYLE) & _ES_MULTILINE)


def buttons_are_swapped() -> bool:
    return bool(_user().GetSystemMetrics(_SM_SWAPBUTTON))


def double_click_seconds() -> float:
    return int(_user().GetDoubleClickTime()) / 1000


def minimise(handle: int) -> None:
    _user().ShowWindowAsync(wintypes.HWND(handle), _SW_MINIMIZE)


def caption_height() -> int:
    return int(_user().GetSystemMetrics(4))  # SM_CYCAPTION


def _text(read: Callable[..., int], window: wintypes.HWND) -> str:
    read(window, text := ctypes.create_unicode_buffer(LONGEST_TITLE), LONGEST_TITLE)
    return text.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def pid_of(window: wintypes.HWND) -> int:
    """The frame of a Store application belongs to a host that all of them share."""
    if _text(_user().GetClassNameW, window) == _STORE_FRAME:
        window = wintypes.HWND(_user().FindWindowExW(window, None, _STORE_CONTENT, None) or window.value)
    _user().GetWindowThreadProcessId(window, byref(pid := wintypes.DWORD()))
    return pid.value


def foreground() -> int:
    return int(_user().GetForegroundWindow())


def _foreground_thread() -> int:
    return int(_user().GetWindowThreadProcessId(wintypes.HWND(foreground()), None))


def focused_control() -> int:
    _user().GetGUIThreadInfo(_foreground_thread(), byref(info := _ThreadInfo(sizeof(_ThreadInfo))))
    return int(info.focus or 0)


def window_at(x: int, y: int) -> int:
    return int(_user().GetAncestor(wintypes.HWND(_user().WindowFromPoint(wintypes.POINT(x, y))), _GA_ROOT))


def bring_to_front(handle: int) -> None:
    """Windows lets only the process that sent the last input, or that shares the front window's input, do this."""
    user, window = _user(), wintypes.HWND(handle)
    if user.IsIconic(window):
        user.ShowWindowAsync(window, _SW_RESTORE)
    _send(_SystemInput(_INPUT_MOUSE))  # this moves and presses nothing
    if user.SetForegroundWindow(window):
        return
    ours, theirs = library("kernel32").GetCurrentThreadId(), _foreground_thread()
    if not user.IsHungAppWindow(wintypes.HWND(foreground())) and user.AttachThreadInput(ours, theirs, True):
        user.SetForegroundWindow(window)
        user.AttachThreadInput(ours, theirs, False)


def _send(*inputs: _SystemInput) -> None:
    _user().SendInput(len(inputs), (_SystemInput * len(inputs))(*inputs), sizeof(_SystemInput))


def send_key(key: int, down: bool, is_extended: bool) -> None:
    scan = _user().MapVirtualKeyExW(key, 0, _layout())
    _send(_SystemInput(_INPUT_KEYBOARD, _KeyInput(key, scan, _EXTENDED_KEY * is_extended | _KEY_UP * (not down))))


def send_text(text: str) -> None:
    units = memoryview(text.encode("utf-16-le")).cast("H")
    _send(*(_SystemInput(_INPUT_KEYBOARD, _KeyInput(0, unit, _UNICODE | up)) for unit in units for up in (0, _KEY_UP)))


def _layout() -> ctypes.c_size_t:
    """Each application can have a layout of its own."""
    return ctypes.c_size_t(_user().GetKeyboardLayout(_foreground_thread()))


def key_for(character: str) -> int:
    """Return the key that has the character in the front window's layout, or 0."""
    key = _user().VkKeyScanExW(wintypes.WCHAR(character), _layout()) & 0xFF
    return 0 if key == 0xFF else int(key)


def text_of_key(key: int, scan: int, held: list[int], caps_lock: bool) -> tuple[str, bool]:
    """Return what a key types in the front window's layout, and whether it is a dead key."""
    state, text = (ctypes.c_ubyte * 256)(), ctypes.create_unicode_buffer(8)
    for one in held:
        state[one] = 0x80
    state[_VK_CAPITAL], state[_VK_NUMLOCK] = caps_lock, True  # without Num Lock, the keypad sends other keys
    count = _user().ToUnicodeEx(key, scan, state, text, len(text), _KEEP_KEYBOARD_STATE, _layout())
    return text.value[: abs(count)], count < 0


def caps_lock_is_on() -> bool:
    return bool(_user().GetKeyState(_VK_CAPITAL) & 1)
