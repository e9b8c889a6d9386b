"""The secrets of a run. One for signing in is fetched only when the application asks for it."""

from collections.abc import Callable

from deskhand.task.model.steps import Typing
from deskhand.task.text.template import slots_in


class RunSecrets:
    def __init__(self, known: dict[str, str], fetch: Callable[[str], str], announce: Callable[[str], None]) -> None:
        """`announce` is called with each secret before it is typed."""
        self.known, self._fetch, self._announce = dict(known), fetch, announce
        self._fetched: set[str] = set()

    def provide(self, step: Typing, values: dict[str, str]) -> None:
        """Get the step's secrets. They are fetched each time, as one may be a code that works only once."""
        for name in slots_in(step.text) if step.secret else ():
            if name not in values and (name not in self.known or name in self._fetched):
                self.known[name] = self._fetch(name)
                self._fetched.add(name)
            if name not in values:
                self._announce(self.known[name])

    def are_in(self, text: str) -> bool:
        return any(secret in text for secret in self.known.values() if secret)

    def hidden(self, text: str) -> str:
        for name, secret in self.known.items():
            text = text.replace(secret, f"{{{name}}}") if secret else text
        return text
