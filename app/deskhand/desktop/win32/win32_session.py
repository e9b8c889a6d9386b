"""The calls into Windows for processes, their rights, and the state of the user's session."""

import contextlib
import ctypes
from collections.abc import Iterator
from ctypes import byref, sizeof, wintypes

from deskhand.desktop.win32.user32 import library, pid_of

_QUERY_LIMITED_INFORMATION, _TOKEN_QUERY, _TOKEN_ELEVATION = 0x1000, 8, 20
_DESKTOP_SWITCHDESKTOP = 0x100
_THIS_SESSION, _SESSION_INFO_EX, _DISCONNECTED, _LOCKED = 0xFFFFFFFF, 25, 4, 0
_CONTINUOUS, _SYSTEM_REQUIRED, _DISPLAY_REQUIRED = 0x80000000, 1, 2
_READ, _SHARE_READ, _OPEN_EXISTING, _SHARING_VIOLATION = 0x80000000, 1, 3, 32
LONGEST_PATH = 4096


class _SessionInfo(ctypes.Structure):
    """The start of WTSINFOEXW, whose union is aligned to eight bytes."""

    _fields_ = tuple((name, ctypes.c_int32) for name in ("level", "padding", "session", "state", "flags"))


class _LastInput(ctypes.Structure):
    _fields_ = (("size", ctypes.c_uint32), ("tick", ctypes.c_uint32))


@contextlib.contextmanager
def _opened(pid: int) -> Iterator[wintypes.HANDLE]:
    """This needs few rights, so it works for an elevated process too. Calls with a failed handle just fail."""
    process = wintypes.HANDLE(library("kernel32").OpenProcess(_QUERY_LIMITED_INFORMATION, False, pid))
    try:
        yield process
    finally:
        library("kernel32").CloseHandle(process)


def program_of(pid: int) -> str:
    """Return the path of a process's program, or ""."""
    path = ctypes.create_unicode_buffer(LONGEST_PATH)
    with _opened(pid) as process:
        library("kernel32").QueryFullProcessImageNameW(process, 0, path, byref(wintypes.DWORD(LONGEST_PATH)))
    return path.value


def store_name_of(pid: int) -> str:
    """Return the AppUserModelID of a Store application, or ""."""
    name = ctypes.create_unicode_buffer(LONGEST_PATH)
    with _opened(pid) as process:
        failed = library("kernel32").GetApplicationUserModelId(process, byref(wintypes.DWORD(LONGEST_PATH)), name)
    return "" if failed else name.value


def is_elevated(window: int | None) -> bool:
    """Whether the window's program, or else this one, runs as administrator."""
    kernel, security = library("kernel32"), library("advapi32")
    token, elevated = wintypes.HANDLE(), wintypes.DWORD()
    with _opened(kernel.GetCurrentProcessId() if window is None else pid_of(wintypes.HWND(window))) as process:
        if security.OpenProcessToken(process, _TOKEN_QUERY, byref(token)):
            security.GetTokenInformation(token, _TOKEN_ELEVATION, byref(elevated), 4, byref(wintypes.DWORD()))
            kernel.CloseHandle(token)
    return bool(elevated.value)


def is_locked() -> bool:
    """The lock screen shows on the user's own desktop, so only the session's state tells of it.

    The sign-in screen and the prompt for administrator rights are desktops that no user's program may open.
    """
    sessions, info, size = library("wtsapi32"), ctypes.POINTER(_SessionInfo)(), wintypes.DWORD()
    if sessions.WTSQuerySessionInformationW(
        None, wintypes.DWORD(_THIS_SESSION), _SESSION_INFO_EX, byref(info), byref(size)
    ):
        is_away = info.contents.level == 1 and (info.contents.flags == _LOCKED or info.contents.state == _DISCONNECTED)
        sessions.WTSFreeMemory(info)
        if is_away:
            return True
    desktop = library("user32").OpenInputDesktop(0, False, _DESKTOP_SWITCHDESKTOP)
    return not desktop or not library("user32").CloseDesktop(wintypes.HANDLE(desktop))


def has_a_writer(path: str) -> bool:
    """Windows refuses to open a file for readers only while someone has it open for writing."""
    kernel = library("kernel32")
    file = kernel.CreateFileW(path, wintypes.DWORD(_READ), _SHARE_READ, None, _OPEN_EXISTING, 0, None)
    if file == ctypes.c_size_t(-1).value:
        return bool(getattr(ctypes, "get_last_error")() == _SHARING_VIOLATION)  # noqa: B009
    kernel.CloseHandle(wintypes.HANDLE(file))
    return False


def idle_seconds() -> float:
    library("user32").GetLastInputInfo(byref(last := _LastInput(sizeof(_LastInput))))
    return int((library("kernel32").GetTickCount() - last.tick) % 2**32) / 1000  # the count wraps after 49 days


@contextlib.contextmanager
def kept_awake() -> Iterator[None]:
    library("kernel32").SetThreadExecutionState(wintypes.DWORD(_CONTINUOUS | _SYSTEM_REQUIRED | _DISPLAY_REQUIRED))
    try:
        yield
    finally:
        library("kernel32").SetThreadExecutionState(wintypes.DWORD(_CONTINUOUS))
