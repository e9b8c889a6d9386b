"""Removes secrets from a task. A page may show a secret in plain text, which then ends up in a locator or a title."""

from collections.abc import Mapping
from functools import partial
from typing import Any
from urllib.parse import unquote

from msgspec.structs import replace

from deskhand.task import tree
from deskhand.task.model import Locator, Sign, Start, Task, Traits
from deskhand.task.text.template import Hole, parts
from deskhand.teaching.slots.spans import occurrences, with_holes

# A shorter secret could occur in other text by chance.
SHORTEST = 4


def without_secrets(task: Task, secrets: Mapping[str, str]) -> Task:
    long = {name: secret for name, secret in secrets.items() if len(secret) >= SHORTEST}

    def tells(text: str) -> bool:
        return any(secret.casefold() in text.casefold() for secret in long.values())

    def cleaned(record: Any) -> Any:
        if isinstance(record, Locator | Sign) and tells(record.shown):
            return replace(record, shown="", picture=None) if isinstance(record, Locator) else replace(record, shown="")
        if isinstance(record, Traits) and tells(f"{record.neighbour} {record.id} {record.trail}"):
            return replace(record, neighbour="", id="", trail=())
        if isinstance(record, Start):
            kept = (word for word in record.command if not any(secret in unquote(word) for secret in secrets.values()))
            return replace(record, command=tuple(kept))
        return record

    task = tree.rewritten(task, cleaned)
    for name, secret in long.items():
        task = tree.with_templates(task, partial(with_slot, text=secret, hole=Hole(name)))
    return task


def with_slot(template: str, text: str, hole: Hole | str) -> str:
    """Return the template with the hole in place of each occurrence of the text."""
    return "".join(
        with_holes(part, [(span, hole) for span in occurrences(text, part)]) if isinstance(part, str) else str(part)
        for part in parts(template)
    )
