"""What can only be settled once a lesson is whole: keyed-in numbers, commitments, secrets, templates."""

import itertools
import re
from typing import Any

import msgspec
from msgspec.structs import replace

from deskhand.task import template
from deskhand.task.model import Click, Drag, Hover, Mark, Place, Press, Read, Scroll, Start, Step, Task, Type
from deskhand.teaching import effects
from deskhand.teaching.sentence import Sentence
from deskhand_resources import vocabulary

_SENDING_CHORDS = {"shift+delete", "ctrl+enter", "super+enter"}


def finished(name: str, sentence: Sentence, steps: list[Step], command: tuple[str, ...], folder: str) -> Task:
    steps = _marked_commits(_joined_keys(steps, sentence), sentence)
    steps = [_generalised(step, number, sentence) for number, step in enumerate(steps, 1)]
    start = Start(steps[0].place, command, folder)
    return _without_secrets(Task(name, sentence.template(), sentence.slots, start, tuple(steps)), sentence)


def _key_of(step: Step) -> str:
    """The characters that a click on an on-screen key enters."""
    if isinstance(step, Click) and step.target.mark.kind == "text" and step.button == "left":
        return step.target.mark.shown * step.count if len(step.target.mark.shown) == 1 else ""
    return ""


def _joined_keys(steps: list[Step], sentence: Sentence) -> list[Step]:
    """Clicks on keys that spell a word or number of the sentence become one step, for any length of it."""
    joined: list[Step] = []
    while steps:
        run = list(itertools.takewhile(_key_of, steps))
        for count in range(len(run), 0, -1):
            first, spelt = run[0], "".join(map(_key_of, run[:count]))
            spans = [span for span in sentence.spans_said(spelt) if sentence.may_be_chosen(span)]
            if spans and isinstance(first, Click) and spelt[0].isalnum():
                own = first.target.mark.text
                text = own if count == 1 and template.slots_in(own) else str(sentence.claim(spans[0], "", "keys"))
                target = replace(first.target, mark=replace(first.target.mark, text=text), anchors=())
                if count > 1 or (spelt.isdigit() and _is_keypad(first)):
                    joined.append(replace(first, target=target, count=1, spells=True, effect=run[count - 1].effect))
                    steps = steps[count:]
                    break
        else:
            joined.append(steps[0])
            steps = steps[1:]
    return joined


def _is_keypad(click: Click) -> bool:
    """A key has a border and changes little, unlike a day in a calendar or a page number."""
    effect = click.effect
    return bool(click.target.mark.enclosure) and effect.new_items <= 2 and not effect.closes and not effect.signs


def _marked_commits(steps: list[Step], sentence: Sentence) -> list[Step]:
    commits = vocabulary("commits")

    def by_itself(step: Step) -> bool:
        if isinstance(step, Press):
            return step.chord in _SENDING_CHORDS
        label = step.target.mark.text if isinstance(step, Click) else ""
        return not template.slots_in(label) and bool(commits.match(label.lstrip("+ "))) and len(label.split()) <= 5

    marked = [index for index, step in enumerate(steps) if by_itself(step)]
    # "Delete the message" may be done with an icon, a key or an OK button: then its last act is what commits.
    verbs = (word for word in commits.finditer(sentence.text))
    if not marked and any(
        re.search(r"(^|\b(and|then|to|please) |, )$", sentence.text[: v.start()], re.I) for v in verbs
    ):
        marked = [i for i, step in enumerate(steps) if not isinstance(step, Read | Hover | Scroll | Type)][-1:]
    return [replace(step, commits=True) if index in marked else step for index, step in enumerate(steps)]


def _generalised(step: Step, number: int, sentence: Sentence) -> Step:
    def opened(place: Place) -> Place:
        return replace(place, title=template.open_numbers(sentence.generalise(place.title)))

    step = replace(step, id=number, place=opened(step.place), effect=effects.generalised(step.effect, sentence))
    return replace(step, to_place=opened(step.to_place)) if isinstance(step, Drag) else step


def _without_secrets(task: Task, sentence: Sentence) -> Task:
    """A page may show the secret in plain text, and so have put it in a mark."""
    secrets = sentence.secrets

    def cleaned(value: Any) -> Any:
        if isinstance(value, Mark) and any(secret in value.shown for secret in secrets.values() if len(secret) > 3):
            return replace(value, text=sentence.generalise(value.shown), shown="", picture=None)
        if isinstance(value, msgspec.Struct):
            return replace(value, **{name: cleaned(getattr(value, name)) for name in value.__struct_fields__})
        return tuple(map(cleaned, value)) if type(value) is tuple else value

    command = tuple(word for word in task.start.command if not any(secret in word for secret in secrets.values()))
    return replace(task, steps=cleaned(task.steps), start=replace(task.start, command=command)) if secrets else task
