"""What can keep Deskhand off the user's own screen: a lock, or another lesson or run."""

import contextlib
import os
from collections.abc import Iterator
from typing import Any

import platformdirs

from deskhand.task.errors import Busy

LOCKED = "The screen is locked, so I sent nothing. Unlock it, and try again."
BUSY = "Another lesson or run is using this desktop. Wait for it to end, or stop it with Ctrl+Shift+F12."
NO_LESSON = (
    "This screen uses Wayland, which lets no program hear your mouse and keys. Teach me on the assistant's desktop "
    "(leave out --here). I can then do the task on either."
)
ANSWER_SECONDS = 2


def session_is_locked() -> bool:
    """Ask Linux's screen savers, and logind. GNOME tells its programs no session id, so that is left to logind."""
    from jeepney import DBusAddress, Properties, new_method_call

    savers = [
        new_method_call(DBusAddress(f"/{name.replace('.', '/')}", name, name), "GetActive")
        for name in ("org.gnome.ScreenSaver", "org.freedesktop.ScreenSaver")
    ]
    session = DBusAddress(
        "/org/freedesktop/login1/session/auto", "org.freedesktop.login1", "org.freedesktop.login1.Session"
    )
    if "DBUS_SESSION_BUS_ADDRESS" in os.environ and (True,) in _answers("SESSION", savers):
        return True
    is_logged_in = "XDG_SESSION_ID" in os.environ or "XDG_SESSION_TYPE" in os.environ
    return is_logged_in and (("b", True),) in _answers("SYSTEM", [Properties(session).get("LockedHint")])


def _answers(bus: str, calls: list[Any]) -> list[object]:
    from jeepney import MessageFlag
    from jeepney.io.blocking import open_dbus_connection

    answers: list[object] = []
    with contextlib.suppress(OSError, ValueError, RuntimeError), open_dbus_connection(bus) as connection:
        for call in calls:
            call.header.flags |= MessageFlag.no_auto_start
            answers.append(connection.send_and_get_reply(call, timeout=ANSWER_SECONDS).body)
    return answers


@contextlib.contextmanager
def lease_of_own_screen() -> Iterator[None]:
    import filelock

    lock = filelock.FileLock(platformdirs.user_cache_path("deskhand", False, ensure_exists=True) / "screen.lock")
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout as error:
        raise Busy(BUSY) from error
    try:
        yield
    finally:
        lock.release()
