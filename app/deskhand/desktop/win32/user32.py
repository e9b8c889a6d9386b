"""The calls into Windows for windows, keys and rights. Only this module and uia_calls.py make any."""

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
_QUERY_LIMITED_INFORMATION, _TOKEN_QUERY, _TOKEN_ELEVATION = 0x1000, 8, 20
_DESKTOP_SWITCHDESKTOP = 0x100
_VK_CAPITAL, _VK_NUMLOCK = 0x14, 0x90
LONGEST_TITLE, LONGEST_PATH = 512, 4096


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
def _library(name: str) -> Any:
    """Load a private copy, so that its declarations do not clash with those of mss and pynput."""
    library = getattr(ctypes, "WinDLL")(name)  # noqa: B009 (it exists only on Windows)
    handles = {
        "user32": ("GetForegroundWindow", "GetWindow", "GetAncestor", "WindowFromPoint", "GetKeyboardLayout"),
        "kernel32": ("OpenProcess",),
    }
    for function in (*handles.get(name, ()), *("OpenInputDesktop",) * (name == "user32")):
        getattr(library, function).restype = ctypes.c_size_t
    return library


def _user() -> Any:
    return _library("user32")


def top_windows() -> list[RawWindow]:
    """List the visible top-level windows, the topmost first. A window that closes meanwhile gives empty values."""
    handles: list[int] = []
    callback = getattr(ctypes, "WINFUNCTYPE")(wintypes.BOOL, ctypes.c_size_t, wintypes.LPARAM)  # noqa: B009
    _user().EnumWindows(callback(lambda handle, _: handles.append(handle) or True), 0)  # type: ignore[func-returns-value]
    return [_described(wintypes.HWND(handle)) for handle in handles if _user().IsWindowVisible(wintypes.HWND(handle))]


def _described(window: wintypes.HWND) -> RawWindow:
    user, dwm = _user(), _library("dwmapi")
    box, cloaked, corner = wintypes.RECT(), wintypes.DWORD(), wintypes.POINT()
    # GetWindowRect counts the invisible border for resizing, so it is only the second choice.
    if dwm.DwmGetWindowAttribute(window, _DWMWA_EXTENDED_FRAME_BOUNDS, byref(box), sizeof(box)):
        user.GetWindowRect(window, byref(box))
    dwm.DwmGetWindowAttribute(window, _DWMWA_CLOAKED, byref(cloaked), sizeof(cloaked))
    return RawWindow(
        handle=window.value or 0,
        pid=_pid_of(window),
        title=_text(user.InternalGetWindowText, window),  # this never waits for an application that hangs
        window_class=_text(user.GetClassNameW, window),
        box=(box.left, box.top, box.right - box.left, box.bottom - box.top),
        style=user.GetWindowLongW(window, _GWL_STYLE) & 0xFFFFFFFF,
        extended_style=user.GetWindowLongW(window, _GWL_EXSTYLE) & 0xFFFFFFFF,
        has_owner=bool(user.GetWindow(window, _GW_OWNER)),
        is_cloaked=bool(cloaked.value),
        client_top=corner.y if user.ClientToScreen(window, byref(corner)) else box.top,
    )


def caption_height() -> int:
    return int(_user().GetSystemMetrics(4))  # SM_CYCAPTION


def _text(read: Callable[..., int], window: wintypes.HWND) -> str:
    read(window, text := ctypes.create_unicode_buffer(LONGEST_TITLE), LONGEST_TITLE)
    return text.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _pid_of(window: wintypes.HWND) -> int:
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
    ours, theirs = _library("kernel32").GetCurrentThreadId(), _foreground_thread()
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


def program_of(pid: int) -> str:
    """Return the path of a process's program, or "". This needs few rights, so it works for an elevated one too."""
    kernel, path = _library("kernel32"), ctypes.create_unicode_buffer(LONGEST_PATH)
    if process := kernel.OpenProcess(_QUERY_LIMITED_INFORMATION, False, pid):
        kernel.QueryFullProcessImageNameW(wintypes.HANDLE(process), 0, path, byref(wintypes.DWORD(LONGEST_PATH)))
        kernel.CloseHandle(wintypes.HANDLE(process))
    return path.value


def is_elevated(window: int | None) -> bool:
    """Whether the window's program, or else this one, runs as administrator."""
    kernel, security = _library("kernel32"), _library("advapi32")
    pid = kernel.GetCurrentProcessId() if window is None else _pid_of(wintypes.HWND(window))
    if not (process := kernel.OpenProcess(_QUERY_LIMITED_INFORMATION, False, pid)):
        return False
    token, elevated = wintypes.HANDLE(), wintypes.DWORD()
    if security.OpenProcessToken(wintypes.HANDLE(process), _TOKEN_QUERY, byref(token)):
        security.GetTokenInformation(token, _TOKEN_ELEVATION, byref(elevated), 4, byref(wintypes.DWORD()))
        kernel.CloseHandle(token)
    kernel.CloseHandle(wintypes.HANDLE(process))
    return bool(elevated.value)


def is_locked() -> bool:
    """The sign-in screen and the prompt for administrator rights are desktops that no user's program may open."""
    desktop = _user().OpenInputDesktop(0, False, _DESKTOP_SWITCHDESKTOP)
    return not desktop or not _user().CloseDesktop(wintypes.HANDLE(desktop))
