"""Makes a task of a whole lesson, and settles its keyed-in numbers, commits, loops, secrets and templates."""

import itertools
import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from deskhand.task import tree
from deskhand.task.model import (
    Click,
    Drag,
    Hover,
    Launch,
    Loop,
    Maybe,
    Part,
    Place,
    Read,
    Scroll,
    Start,
    Step,
    Task,
    Type,
)
from deskhand.task.risk import orders_a_deed
from deskhand.task.step_risk import acts_on_entries, plainly_commits
from deskhand.task.text import template
from deskhand.teaching.finishing import folding
from deskhand.teaching.finishing.interruption_detection import without_interruptions
from deskhand.teaching.finishing.loops import with_loops
from deskhand.teaching.slots.scrubbing import without_secrets
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.steps import effects


def finished(
    name: str, sentence: Sentence, steps: list[Step], launch: Launch, others: Mapping[tuple[str, str], Launch]
) -> Task:
    """Make a task of the lesson's steps. `others` says how to open further windows, by application and title."""
    steps = list(folding.numbered(tuple(_marked_commits(steps, sentence))))
    leads = folding.leads_of(steps)
    steps, interruptions = without_interruptions(_joined_keys(folding.unfolded(steps), sentence), sentence)
    places = {(step.place.app, step.place.title): generalised(step, sentence).place for step in steps}
    more = tuple(Start(places[key], how.command, how.folder) for key, how in others.items() if key in places)
    steps = [generalised(step, sentence) for step in steps]
    parts = _with_optional_sign_in(folding.folded(with_loops(steps, sentence), leads))
    interruptions = [replace(click, answers="") for click in interruptions]
    names = {slot.name for slot in sentence.slots}
    start = Start(next(tree.gestures_in(parts)).place, launch.command, launch.folder)
    start = tree.renamed(start, {n: template.ANY_TEXT for n in template.slots_in(start.place.title) if n not in names})
    task = Task(name, sentence.template(), sentence.slots, start, tuple(parts), interruptions=tuple(interruptions))
    task = replace(task, others=tuple(other for other in more if other.command and not start.is_for(other.place)))
    return without_secrets(folding.numbered(task), sentence.secrets)


def _with_optional_sign_in(parts: Sequence[Part]) -> list[Part]:
    """Make each stage of signing in optional. If no step follows it, signing in is the task itself, and always runs."""
    found: list[Part] = []
    stage: list[Step] = []
    for index, part in enumerate(parts):
        if isinstance(part, Loop | Maybe) or not part.signs_in:
            found += [*([Maybe(id=0, steps=tuple(stage))] if stage else []), part]
            stage = []
        elif all(getattr(later, "signs_in", False) for later in parts[index:]):
            found.append(replace(part, signs_in=False))
        elif (stage := [*stage, part]) and acts_on_entries(part):
            found.append(Maybe(id=0, steps=tuple(stage)))
            stage = []
    return found


def _key_of(step: Step) -> str:
    """Return the characters that a click on an on-screen key enters, or ""."""
    if isinstance(step, Click) and step.target.kind == "text" and step.button == "left" and not step.goal:
        return step.target.shown * step.count if len(step.target.shown) == 1 else ""
    return ""


def _joined_keys(steps: list[Step], sentence: Sentence) -> list[Step]:
    """Join clicks on keys that spell a word or number of the sentence into one step, which works for any length."""
    joined: list[Step] = []
    while steps:
        run = list(itertools.takewhile(_key_of, steps))
        for count in range(len(run), 0, -1):
            first, spelt = run[0], "".join(map(_key_of, run[:count]))
            spans = [span for span in sentence.spans_said(spelt) if sentence.may_be_chosen(span)]
            if spans and isinstance(first, Click) and spelt[0].isalnum():
                own = first.target.text
                text = own if count == 1 and template.slots_in(own) else str(sentence.claim(spans[0], "", "keys"))
                target = replace(
                    first.target, text=text, scopes=(), traits=replace(first.target.traits, id="", neighbour="")
                )
                if count > 1 or (spelt.isdigit() and _is_keypad(first)):
                    joined.append(replace(first, target=target, count=1, spells=True, effect=run[count - 1].effect))
                    steps = steps[count:]
                    break
        else:
            joined.append(steps[0])
            steps = steps[1:]
    return joined


def _is_keypad(click: Click) -> bool:
    """Return whether the click is on a key, which has a border and changes little, unlike a day or a page number."""
    effect = click.effect
    return click.target.role == "button" and effect.new_items <= 2 and not effect.closes and not effect.signs


def _marked_commits(steps: list[Step], sentence: Sentence) -> list[Step]:
    marked = [
        index for index, step in enumerate(steps) if (step.commits or plainly_commits(step)) and not step.signs_in
    ]
    wording = template.fill(sentence.template(), {})
    # "Delete the message" may be done with an icon, a key or an OK button. In that case the last action commits.
    clauses = re.split(r"\b(?:and|then|to|please) |, ", wording, flags=re.IGNORECASE)
    if not marked and any(map(orders_a_deed, clauses)):
        marked = [i for i, step in enumerate(steps) if not isinstance(step, Read | Hover | Scroll | Type)][-1:]
    return [replace(step, commits=True) if index in marked else step for index, step in enumerate(steps)]


def generalised(step: Step, sentence: Sentence) -> Step:
    def opened(place: Place) -> Place:
        return replace(place, title=template.open_numbers(sentence.generalise(place.title)))

    step = replace(step, place=opened(step.place), effect=effects.generalised(step.effect, sentence))
    if step.goal:
        step = replace(step, goal=replace(step.goal, lead=tuple(generalised(one, sentence) for one in step.goal.lead)))
    if isinstance(step, Click):
        return replace(step, answers=effects.loosened(step.answers, sentence))
    return replace(step, to_place=opened(step.to_place)) if isinstance(step, Drag) else step
