"""From a request in the taught words to a task and its values."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from deskhand.task import template
from deskhand.task.errors import BadInput
from deskhand.task.model import Slot, Task
from deskhand.task.template import Hole

LONGEST_REQUEST = 4000
LONGEST_VALUE = 10_000
MOST_READINGS = 50
_QUOTES = str.maketrans("“”„«»‘’", '"""""\'\'')
_SHAPES = {"letters": r"[^\W\d_]+", "digits": r"\d+"}


@dataclass(frozen=True)
class Understood:
    task: Task
    values: dict[str, str]


def check_request(sentence: str) -> None:
    if not sentence.strip():
        raise BadInput('The sentence is empty. Say what the task does, such as "Change the city of Ana Lima to Porto".')
    if len(sentence) > LONGEST_REQUEST:
        raise BadInput(f"The sentence has more than {LONGEST_REQUEST} characters. Give long text with `run --set`.")
    check_text(sentence, "The sentence")


def check_text(text: str, what: str) -> None:
    if len(text) > LONGEST_VALUE:
        raise BadInput(f"{what} has more than {LONGEST_VALUE} characters. Shorten it.")
    if re.search(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]", text):
        raise BadInput(f"{what} holds a control character or is not valid text. Type it again.")


def understand(request: str, tasks: list[Task]) -> list[Understood]:
    """The readings of the request that fit best. More than one means that it is ambiguous."""
    scored = [(_score(task, values), Understood(task, values)) for task in tasks for values in _readings(request, task)]
    best = max((score for score, _ in scored), default=None)
    return [understood for score, understood in scored if score == best]


def nearest(request: str, tasks: list[Task]) -> Task | None:
    def closeness(task: Task) -> float:
        words = template.words_of(template.fill(task.sentence, dict.fromkeys(template.slots_in(task.sentence), "")))
        return difflib.SequenceMatcher(None, words, template.words_of(request)).ratio()

    best = max(tasks, key=closeness, default=None)
    return best if best and closeness(best) > 0.25 else None


def _score(task: Task, values: dict[str, str]) -> tuple[int, int]:
    """More of the taught words first, then values that look more like the taught ones."""
    wording = sum(len(part) for part in template.parts(task.sentence) if isinstance(part, str))
    alike = sum(_form(slot.example) == _form(values[slot.name]) for slot in task.slots if slot.name in values)
    return wording, alike


def _form(value: str) -> tuple[bool, ...]:
    words = value.split() or [""]
    return "@" in value, words[0][:1].isdigit(), words[-1][-1:].isdigit(), words[0].islower(), words[-1].islower()


def _readings(request: str, task: Task) -> list[dict[str, str]]:
    request, slots = request.strip(), {slot.name: slot for slot in task.slots}
    parts = list(template.parts(task.sentence))
    if parts and isinstance(parts[-1], str):
        parts[-1] = parts[-1].rstrip(".!? ")
    # A full stop at the end closes the request, and is no part of its last value.
    ends = {len(request)} if not request.endswith((".", "!", "?")) or request.endswith("..") else {len(request) - 1}
    if parts and isinstance(parts[-1], Hole) and slots[parts[-1].name].example.endswith((".", "!", "?")):
        ends = {len(request)}
    if parts and isinstance(parts[-1], Hole) and slots[parts[-1].name].secret and not task.sentence.endswith("."):
        ends = {len(request)}
    plain = request.translate(_QUOTES)
    dead_ends: set[tuple[int, int]] = set()

    def read(index: int, position: int, values: dict[str, str]) -> Iterator[dict[str, str]]:
        if index == len(parts):
            yield from [values] if position in ends else []
            return
        if (index, position) in dead_ends:
            return
        found = False
        for end, value in _matches(parts, index, slots, plain, position):
            part, text = parts[index], request[position:end].strip()
            if isinstance(part, Hole) and values.get(part.name, text) != text:
                found = True  # it depends on the values so far, so it is no dead end for others
                continue
            for reading in read(
                index + 1, end, values | {part.name: text} if value and isinstance(part, Hole) else values
            ):
                found = True
                yield reading
        if not found:
            dead_ends.add((index, position))

    readings: list[dict[str, str]] = []
    for reading in read(0, 0, {}):
        readings += [reading] if reading not in readings else []
        if len(readings) >= MOST_READINGS:
            break
    return readings


def _matches(
    parts: list[str | Hole], index: int, slots: dict[str, Slot], text: str, start: int
) -> Iterator[tuple[int, bool]]:
    """Where the part can end if it begins at `start`, and whether it is a value."""
    part = parts[index]
    if isinstance(part, str):
        if found := _wording(part).match(text, start):
            yield found.end(), False
    elif shape := _SHAPES.get(slots[part.name].shape):
        if found := re.compile(shape).match(text, start):
            yield found.end(), True
    else:
        following = parts[index + 1] if index + 1 < len(parts) else ""
        for end in range(start + 1, len(text) + 1):
            fits = not following or isinstance(following, Hole) or _wording(following).match(text, end)
            if fits and not text[end - 1].isspace():
                yield end, True


def _wording(text: str) -> re.Pattern[str]:
    """In any case and spacing, and with any kind of quotes."""
    return re.compile(r"\s+".join(map(re.escape, re.split(r"\s+", text.translate(_QUOTES)))), re.IGNORECASE)
