"""What a paired browser may ask for. A route or a field that is not listed here is closed to it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from deskhand.task.errors import BadInput
from deskhand.task.run import HERE, OWN
from deskhand.task.text.plain_messages import plain, without_paths

_PATHS = {
    "GET": "/status /job /overview /task /task/screen /runs /run /run/picture /run/table /run/file /run/results "
    "/run/paper /desktop /desktop/picture /needs /readings",
    "DELETE": "/needs /schedule",
    "POST": "/jobs /job/answer /job/stop /job/steer /task/sheet /run/give-up /run/paper/value /schedule /file "
    "/desktop/take-over /desktop/hand-back /desktop/open /schedule/run /task/answer /task/revise /speech "
    "/speech/ready",
}
OPEN_ROUTES = {(method, path) for method, paths in _PATHS.items() for path in paths.split()}
_JOB_FIELDS = {
    "ask": "sentence",
    "run": "task values each sheet columns most encoding totals notes hidden resume again skip_stuck",
    "continue": "run help values batch",
    "teach": "task sentence opens",
}
_USERS_DATA = ("values", "outputs", "table", "rows", "examples", "defaults", "columns", "revision")
REFUSAL = "A paired device cannot do that. Use Deskhand on its own computer."


def check(method: str, path: str, arguments: Mapping[str, Any], shared: Path) -> None:
    """Refuses arguments that name a command, or a file outside the shared folder. It confines a job to that folder."""
    is_allowed = True
    if path == "/jobs" and isinstance(work := arguments.get("work"), dict):
        fields = f"do desktop yes attended zone {_JOB_FIELDS.get(str(work.get('do')))}".split()
        is_allowed = (
            str(work.get("do")) in _JOB_FIELDS
            and set(work) <= set(fields)
            and work.get("desktop", "") in ("", OWN, HERE)
            and ("each" not in work or _is_in(shared, work["each"]))
            and ("opens" not in work or bool(re.match(r"https?://", str(work["opens"]))))
        )
        work["confined"] = True
    elif path == "/task/sheet":
        is_allowed = _is_in(shared, arguments.get("file"))
    elif (method, path) == ("POST", "/schedule"):
        is_allowed = isinstance(change := arguments.get("change"), dict) and set(change) <= {"paused"}
    elif path == "/task/revise":
        is_allowed = arguments.get("revision") == {"change": "undo"}
    if not is_allowed:
        raise BadInput(REFUSAL, code="forbidden")


def _is_in(folder: Path, file: object) -> bool:
    return isinstance(file, str) and file.isprintable() and Path(file).resolve().parent == folder.resolve()


def reworded(reply: Any) -> Any:
    """Returns a reply or an event with its messages as the window shows them, and without a token."""
    if isinstance(reply, list):
        return [*map(reworded, reply)]
    if not isinstance(reply, dict):
        return reply

    if token := reply.get("token"):  # a new webhook's token is for whoever made it, and would outlast the pairing
        reply = {**reply, "token": "", "message": str(reply["message"]).replace(token, "…")}

    def value_of(key: str, value: Any) -> Any:
        is_message = key in ("message", "reason", "problem", "paused") and isinstance(value, str)
        return without_paths(plain(value)) if is_message else value if key in _USERS_DATA else reworded(value)

    return {key: value_of(key, value) for key, value in reply.items()}
