"""Secrets live in the system keyring, and nowhere else."""

import hashlib
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

# A locked keyring blocks until someone has typed its password. This is less than a client waits for the service.
KEYRING_SECONDS = 90.0
_unanswered: list[threading.Thread] = []


def variable_for(name: str) -> str:
    return f"DESKHAND_SECRET_{name.upper()}"


class Secrets:
    def __init__(self, folder: Path) -> None:
        self._service = "deskhand-" + hashlib.sha256(bytes(folder.resolve())).hexdigest()[:12]

    def get(self, task: str, name: str) -> str | None:
        return os.environ.get(variable_for(name)) or self.stored(task, name)

    def stored(self, task: str, name: str) -> str | None:
        return _ask(lambda keyring: keyring.get_password(self._service, f"{task}/{name}"))

    def put(self, task: str, name: str, secret: str) -> bool:
        """Store a secret and return whether that worked. Some back ends drop a write silently, so it is read back."""
        _ask(lambda keyring: keyring.set_password(self._service, f"{task}/{name}", secret))
        return self.stored(task, name) == secret

    def delete(self, task: str, name: str) -> None:
        _ask(lambda keyring: keyring.delete_password(self._service, f"{task}/{name}"))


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
