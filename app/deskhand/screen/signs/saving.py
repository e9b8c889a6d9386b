"""Finds the signs that a press has saved what was entered: a form that emptied, and a record with its values."""

from collections.abc import Iterable

from deskhand.screen.contents.echo import content_of, still_holds
from deskhand.screen.element import Element
from deskhand.screen.matching import tidy
from deskhand.screen.transition import Transition


def has_emptied(change: Transition) -> bool | None:
    """Return whether a filled field is now empty or gone. It is None if no field is known to have been filled."""
    filled = [one for one in change.before.elements if one.role == "field" and one.handle and content_of(one)]
    if not filled or not change.after.by_handle:
        return None
    now = (change.after.by_handle.get(field.handle) for field in filled)
    return any(field is None or content_of(field) == "" for field in now)


def new_records(change: Transition) -> list[list[str]]:
    """Return the texts of each row or card in which a text has appeared. Pixels cannot be trusted with those."""
    records = dict.fromkeys(text.record for text in change.new if text.handle)
    return [_texts_of(record) for record in records if record]


def has_value(texts: Iterable[str], value: str) -> bool:
    """A list may cut a long value short."""
    cut = (text.rstrip("….") for text in texts if text.endswith(("…", "...")))
    return any(still_holds(text, value) for text in texts) or any(start and value.startswith(start) for start in cut)


def _texts_of(record: Element) -> list[str]:
    return [tidy(text.name) for text in record.texts()]
