"""A session with the RemoteDesktop and ScreenCast portals, through which the user lets a program see and act."""

import contextlib
import secrets
from typing import Any

import platformdirs
from jeepney import DBusAddress, DBusErrorResponse, MatchRule, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from deskhand.task.errors import BadInput, DesktopError

_NAME, _PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
_KEYBOARD_AND_POINTER, _MONITOR, _UNTIL_REVOKED = 3, 1, 2
CONSENT_SECONDS, ANSWER_SECONDS = 120, 30
ELSEWHERE = "Or use the assistant's desktop, by leaving out --here."
ENDED = "The sharing of your screen has ended, so I stopped. Check what was done."
Options = dict[str, tuple[str, Any]]


class Portal:
    def __init__(self) -> None:
        """Ask the user for the screen. A portal that can remember the answer asks only the first time."""
        try:
            self._bus = open_dbus_connection("SESSION", enable_fds=True)
        except (OSError, KeyError, ValueError) as error:
            raise BadInput(f"This screen uses Wayland, and I find no session bus to ask for it. {ELSEWHERE}") from error
        try:
            self._open()
        except BaseException as error:
            self._bus.close()
            if isinstance(error, DBusErrorResponse | OSError):
                advice = "Install your desktop's xdg-desktop-portal, and answer its question."
                raise BadInput(
                    f"This Wayland desktop did not share its screen ({error}). {advice} {ELSEWHERE}"
                ) from error
            raise

    def _open(self) -> None:
        token_file = platformdirs.user_state_path("deskhand", False, ensure_exists=True) / "screen-consent"
        made = self._request("RemoteDesktop", "CreateSession", "", session_handle_token=("s", _token()))
        self._session = made["session_handle"]
        devices: Options = {"types": ("u", _KEYBOARD_AND_POINTER), "persist_mode": ("u", _UNTIL_REVOKED)}
        with contextlib.suppress(FileNotFoundError):
            devices["restore_token"] = "s", token_file.read_text("ascii")
        self._request("RemoteDesktop", "SelectDevices", "o", self._session, **devices)
        self._request("ScreenCast", "SelectSources", "o", self._session, types=("u", _MONITOR))
        granted = self._request("RemoteDesktop", "Start", "os", self._session, "")
        if granted.get("devices", 0) & _KEYBOARD_AND_POINTER != _KEYBOARD_AND_POINTER or not granted.get("streams"):
            raise BadInput(f"I need the screen, and remote interaction too. Allow both when you are asked. {ELSEWHERE}")
        if token := granted.get("restore_token"):
            token_file.touch(0o600)
            token_file.write_text(token, "ascii")
        self.stream, details = granted["streams"][0]
        self.size: tuple[int, int] | None = details["size"][1] if "size" in details else None  # in the system's units

    def _call(self, portal: str, member: str, signature: str, *body: object) -> Any:
        address = DBusAddress(_PATH, _NAME, f"org.freedesktop.portal.{portal}")
        return unwrap_msg(
            self._bus.send_and_get_reply(new_method_call(address, member, signature, body), timeout=ANSWER_SECONDS)
        )

    def _request(
        self, portal: str, member: str, signature: str, *body: object, **options: tuple[str, Any]
    ) -> dict[str, Any]:
        """The answer comes as a signal, which must be listened for before the call is made."""
        token, sender = _token(), self._bus.unique_name[1:].replace(".", "_")
        rule = MatchRule(type="signal", member="Response", path=f"{_PATH}/request/{sender}/{token}")
        self._bus.send_and_get_reply(message_bus.AddMatch(rule))
        with self._bus.filter(rule) as answers:
            self._call(portal, member, f"{signature}a{{sv}}", *body, options | {"handle_token": ("s", token)})
            refusal, results = self._bus.recv_until_filtered(answers, timeout=CONSENT_SECONDS).body
        if refusal:
            raise BadInput(f"Your screen was not shared with me. Allow it when you are asked. {ELSEWHERE}")
        return {name: value for name, (_, value) in results.items()}

    def open_stream(self) -> int:
        """Return a file descriptor for PipeWire, which the caller must close."""
        return int(self._call("ScreenCast", "OpenPipeWireRemote", "oa{sv}", self._session, {})[0].to_raw_fd())

    def send(self, member: str, signature: str, *body: object) -> None:
        try:
            self._call("RemoteDesktop", f"Notify{member}", f"oa{{sv}}{signature}", self._session, {}, *body)
        except (DBusErrorResponse, OSError) as error:
            raise DesktopError(ENDED) from error

    def close(self) -> None:
        self._bus.close()  # the session ends with its connection


def _token() -> str:
    return f"deskhand{secrets.token_hex(6)}"
