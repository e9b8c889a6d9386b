"""Secrets live in the system keyring, and nowhere else."""

import hashlib
import os
import threading
from collections.abc import Callable
from operator import methodcaller
from pathlib import Path
from typing import Any

# A locked keyring blocks until someone has typed its password. This is less than a client waits for the service.
KEYRING_SECONDS = 90.0
_unanswered: list[threading.Thread] = []


def variable_for(name: str) -> str:
    return f"DESKHAND_SECRET_{name.upper()}"


def name_by_path(folder: Path) -> str:
    """Before database format 8, a folder's secrets were kept under a name that was made from its path."""
    return "deskhand-" + hashlib.sha256(bytes(folder.resolve())).hexdigest()[:12]


class Secrets:
    def __init__(self, names: Callable[[], list[str]]) -> None:
        """`names` gives the folder's names in the keyring, the present one first. A restore may change them."""
        self._names = names

    def get(self, task: str, name: str) -> str | None:
        return os.environ.get(variable_for(name)) or self.stored(task, name)

    def stored(self, task: str, name: str) -> str | None:
        found = (_ask(methodcaller("get_password", service, f"{task}/{name}")) for service in self._names())
        return next(filter(None, found), None)

    def put(self, task: str, name: str, secret: str) -> bool:
        """Store a secret and return whether that worked. Some back ends drop a write silently, so it is read back."""
        _ask(methodcaller("set_password", self._names()[0], f"{task}/{name}", secret))
        return self.stored(task, name) == secret

    def delete(self, task: str, name: str) -> None:
        for service in self._names():
            _ask(methodcaller("delete_password", service, f"{task}/{name}"))


def _ask(question: Callable[[Any], str | None]) -> str | None:
    """Return the keyring's answer, or None if it gives none in time."""
    answers: list[str | None] = []

    def call() -> None:
        try:
            import keyring

            answers.append(question(keyring))
        except Exception:  # each back end has its own errors, and all of them mean "no keyring"
            answers.append(None)

    _unanswered[:] = [thread for thread in _unanswered if thread.is_alive()]
    if _unanswered:  # nobody has answered the last prompt, so nobody would answer another one
        return None
    thread = threading.Thread(target=call, daemon=True)
    thread.start()
    thread.join(KEYRING_SECONDS)
    _unanswered.extend([thread] * thread.is_alive())
    return answers[0] if answers else None
