"""Removes secrets from a task. A page may show a secret in plain text, which then ends up in a locator or a title."""

from collections.abc import Mapping
from functools import partial
from typing import Any
from urllib.parse import unquote

from msgspec.structs import replace

from deskhand.language.spans import occurrences, with_holes
from deskhand.task import tree
from deskhand.task.model.locators import BaseLocator, TextLocator, Traits
from deskhand.task.model.step_effects import Sign
from deskhand.task.model.tasks import Start, Task
from deskhand.task.text.secret_words import SHORTEST_SECRET, shows_secret
from deskhand.task.text.template import Hole, parts, renamed, words_of


def without_secrets(task: Task, secrets: Mapping[str, str]) -> Task:
    long = {name: secret for name, secret in secrets.items() if len(secret) >= SHORTEST_SECRET}

    def tells(text: str) -> bool:
        return any(shows_secret(text, secret) for secret in long.values())

    def cleaned(record: Any) -> Any:
        if isinstance(record, BaseLocator | Sign) and tells(record.shown):
            return (
                replace(record, shown="", picture=None)
                if isinstance(record, TextLocator)
                else replace(record, shown="")
            )
        if isinstance(record, Traits) and tells(f"{record.neighbour} {record.id} {record.trail}"):
            return replace(record, neighbour="", id="", trail=())
        if isinstance(record, Start):
            kept = (word for word in record.command if not any(secret in unquote(word) for secret in secrets.values()))
            return replace(record, command=tuple(kept))
        return record

    task = _with_harmless_names(tree.rewritten(task, cleaned), long)
    for name, secret in long.items():
        task = tree.with_templates(task, partial(with_slot, text=secret, hole=Hole(name)))
    return task


def _with_harmless_names(task: Task, secrets: Mapping[str, str]) -> Task:
    """A slot or a reading is named after the words beside it, and those may have been a secret."""
    spelt = ["_".join(words_of(secret)) for secret in secrets.values()]
    taken, names = tree.names_in(task), dict[str, str]()
    for name in sorted(taken - set(secrets)):
        if any(shows_secret(name, secret) for secret in spelt):
            names[name] = tree.free_name("value", {*taken, *names.values()})
    slots = tuple(replace(slot, name=names.get(slot.name, slot.name)) for slot in task.slots)
    return replace(tree.renamed(task, names), slots=slots, sentence=renamed(task.sentence, names)) if names else task


def with_slot(template: str, text: str, hole: Hole | str) -> str:
    """Return the template with the hole in place of each occurrence of the text."""
    return "".join(
        with_holes(part, [(span, hole) for span in occurrences(text, part)]) if isinstance(part, str) else str(part)
        for part in parts(template)
    )
