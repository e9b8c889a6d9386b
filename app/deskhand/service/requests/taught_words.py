"""Matches a request in the taught words to a task and its values."""

import difflib
import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from deskhand.language.tokens import without_courtesy
from deskhand.task import tree
from deskhand.task.model.step_parts import names_behind, slots_of
from deskhand.task.model.steps import Step, Typing
from deskhand.task.model.tasks import Slot, Task, Wording
from deskhand.task.step_risk import is_a_search
from deskhand.task.text import template
from deskhand.task.text.template import Hole

MOST_READINGS = 50
# A request that fits takes about one try for each character and slot. One that does not fit could take countless.
MOST_TRIES = 100_000
_QUOTES = str.maketrans("“”„«»‘’", '"""""\'\'')
_SHAPES = {"letters": re.compile(r"[^\W\d_]+"), "digits": re.compile(r"\d+")}
_AGREEING = ("an|a", "his|her|their|him|them", "she|he")
_CLOSING = (".", "!", "?")


@dataclass(frozen=True)
class Understood:
    task: Task
    values: dict[str, str]
    wording: Wording


def understand(request: str, tasks: list[Task]) -> list[Understood]:
    """Return the readings of the request that fit best. More than one means that it is ambiguous."""
    readings = [
        Understood(task, values | dict.fromkeys(wording.switches, "yes"), wording)
        for task in tasks
        for wording in tree.wordings_of(task)
        for values in _readings(request, task, wording.sentence)
    ]
    best = max(map(_score, readings), default=None)
    return list({(r.task.name, *sorted(r.values.items())): r for r in readings if _score(r) == best}.values())


def nearest(request: str, tasks: list[Task]) -> Task | None:
    def closeness(task: Task) -> float:
        words = template.words_of(template.fill(task.sentence, dict.fromkeys(template.slots_in(task.sentence), "")))
        return difflib.SequenceMatcher(None, words, template.words_of(request)).ratio()

    best = max(tasks, key=closeness, default=None)
    return best if best and closeness(best) > 0.25 else None


def _score(reading: Understood) -> tuple[int, int]:
    """Ranks a reading by how many of the taught words it has, then by how much its values look like the taught ones."""
    task, values = reading.task, reading.values
    wording = sum(len(part) for part in template.parts(reading.wording.sentence) if isinstance(part, str))
    alike = sum(_form(slot.example) == _form(values[slot.name]) for slot in task.slots if slot.name in values)
    return wording, alike


def _form(value: str) -> tuple[bool, ...]:
    words = value.split() or [""]
    return "@" in value, words[0][:1].isdigit(), words[-1][-1:].isdigit(), words[0].islower(), words[-1].islower()


def _readings(request: str, task: Task, sentence: str) -> list[dict[str, str]]:
    slots, parts = {slot.name: slot for slot in task.slots}, list(template.parts(without_courtesy(sentence)))
    request = without_courtesy(request).strip()
    last = slots[parts[-1].name] if parts and isinstance(parts[-1], Hole) else None
    # A full stop closes the request and is no part of its last value, unless the taught value had one too.
    if not ((last and (last.secret or last.example.endswith(_CLOSING))) or request.endswith("..")):
        request = request[:-1] if request.endswith(_CLOSING) else request
    if parts and isinstance(parts[-1], str):
        parts[-1] = parts[-1].rstrip("".join(_CLOSING) + " ")
    found = itertools.islice(_Reader(request, parts, slots).read(0, 0, {}), MOST_READINGS)
    bare = ({name: _without_article(value, slots[name], task) for name, value in one.items()} for one in found)
    return list({tuple(values.items()): values for values in bare}.values())


def _without_article(value: str, slot: Slot, task: Task) -> str:
    """In "the price of the hole punch", the record is "hole punch". A value that is entered stays as it was said."""
    if not value.startswith("the ") or slot.secret or slot.example.casefold().startswith("the "):
        return value

    def is_entered_by(step: Step) -> bool:
        is_typed = isinstance(step, Typing) and not is_a_search(step) and slot.name in template.slots_in(step.text)
        return is_typed or any(slot.name in names_behind(one.value) for one in step.derived)

    steps = list(tree.steps_in(task.steps))
    is_sought = any(slot.name in slots_of(step) for step in steps)
    return value.removeprefix("the ") if is_sought and not any(map(is_entered_by, steps)) else value


class _Reader:
    """Tries each way to cut the request into the sentence's parts."""

    def __init__(self, request: str, parts: list[str | Hole], slots: dict[str, Slot]) -> None:
        self._request, self._parts, self._slots = request, parts, slots
        self._plain = request.translate(_QUOTES)
        self._tries = 0

    def read(self, index: int, start: int, values: dict[str, str]) -> Iterator[dict[str, str]]:
        if index == len(self._parts):
            yield from [values] if start == len(self._request) else []
            return
        part = self._parts[index]
        for end in self._ends(part, start):
            self._tries += 1
            if self._tries > MOST_TRIES:
                return
            if isinstance(part, str):
                yield from self.read(index + 1, end, values)
            elif values.get(part.name, value := self._request[start:end].strip()) == value:
                yield from self.read(index + 1, end, values | {part.name: value})

    def _ends(self, part: str | Hole, start: int) -> Iterator[int]:
        if pattern := _wording(part) if isinstance(part, str) else _SHAPES.get(self._slots[part.name].shape):
            return iter([found.end()] if (found := pattern.match(self._plain, start)) else [])
        return (end for end in range(start + 1, len(self._plain) + 1) if not self._plain[end - 1].isspace())


@functools.cache
def _wording(text: str) -> re.Pattern[str]:
    """Compiles a pattern that matches the text in any case and spacing, and with any kind of quotes.

    Words that go by a value, as "a" and "an" or "his" and "her" do, count as one.
    """
    words = re.split(r"\s+", text.translate(_QUOTES))
    forms = (next((one for one in _AGREEING if re.fullmatch(one, word.lower())), re.escape(word)) for word in words)
    return re.compile(r"\s+".join(f"(?:{form})" for form in forms), re.IGNORECASE)
