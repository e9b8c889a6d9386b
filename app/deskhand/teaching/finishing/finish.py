"""Makes a task of a whole lesson, and settles its keyed-in numbers, commits, loops, secrets and templates."""

import dataclasses
import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from deskhand.language.conditions.restrictions import Lesson, limits_in
from deskhand.language.spans import occurrences
from deskhand.task import tree
from deskhand.task.model.step_parts import recast
from deskhand.task.model.steps import (
    Clicking,
    Drag,
    Hover,
    KeyIn,
    Opened,
    Place,
    Push,
    Read,
    Scroll,
    Step,
    Tick,
    Typing,
)
from deskhand.task.model.tasks import Block, Each, If, Launch, Maybe, Part, Start, Task
from deskhand.task.model.value_types import Summary
from deskhand.task.risk import orders_a_deed
from deskhand.task.step_risk import acts_on_entries, only_goes_back, plainly_commits
from deskhand.task.text import template
from deskhand.task.wording import words_of_steps
from deskhand.teaching.files.file_sources import FileSources
from deskhand.teaching.finishing.figures import results_of
from deskhand.teaching.finishing.file_parts import FileParts
from deskhand.teaching.finishing.interruption_detection import without_interruptions
from deskhand.teaching.finishing.loops import with_loops
from deskhand.teaching.finishing.optional_views import with_optional_views
from deskhand.teaching.jobs.branch_inference import BranchMaker
from deskhand.teaching.jobs.row_loops import UnlikeRounds, first_row_loop, loop_in
from deskhand.teaching.jobs.row_sightings import Scenes, sightings_of
from deskhand.teaching.slots.scrubbing import without_secrets
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.sources.typed_sources import without_settled_doubt
from deskhand.teaching.steps import effects


def finished(
    name: str,
    sentence: Sentence,
    steps: list[Step],
    launch: Launch,
    others: Mapping[tuple[str, str], Launch],
    scenes: Scenes | None = None,
    warn: Callable[[str], None] = lambda message: None,
    files: FileSources | None = None,
) -> Task:
    """Make a task of the lesson's steps. `others` says how to open further windows, by application and title."""
    filed = FileParts(files, sentence) if files and files.files.files else None
    steps = filed.without_result_cells(steps) if filed else steps
    if files and filed and any(one.path.name in " ".join(launch.command) for one in files.files.files):
        launch = next((how for (app, _), how in others.items() if app == steps[0].place.app), launch)  # not the viewer
    if steps and isinstance(steps[0], Read):  # the lesson may only have looked at that window
        launch = others.get((steps[0].place.app, steps[0].place.title), launch)
    shown, steps = steps, list(tree.numbered(tuple(_marked_commits(steps, sentence))))
    pairs = list(zip(tree.gestures_in(shown), tree.gestures_in(steps), strict=True))
    scenes = {new.id: scenes[old.id] for old, new in pairs if scenes and old.id in scenes}
    steps, interruptions = without_interruptions(_joined_keys(steps, sentence), sentence)
    if filed and filed.loop:
        nested = filed.looped(steps, {new.id: old.id for old, new in pairs}, partial(_plain_parts, sentence=sentence))
    else:
        nested = _parts_of(steps, scenes, sentence, warn, [one.name for one in files.used] if files else [])
    parts = tree.rewritten(tuple(nested), without_settled_doubt)
    places = {(one.place.app, one.place.title): generalised(one, sentence).place for one in tree.gestures_in(steps)}
    more = tuple(Start(places[key], how.command, how.folder) for key, how in others.items() if key in places)
    interruptions = [replace(click, answers="") for click in interruptions]
    names = {slot.name for slot in sentence.slots}
    start = Start(next(tree.gestures_in(parts)).place, launch.command, launch.folder)
    start = tree.renamed(start, {n: template.ANY_TEXT for n in template.slots_in(start.place.title) if n not in names})
    task = Task(name, sentence.template(), sentence.slots, start, tuple(parts), interruptions=tuple(interruptions))
    task = replace(task, others=tuple(other for other in more if other.command and not start.is_for(other.place)))
    task = replace(task, results=results_of(parts, sentence))
    task = filed.completed(task, warn) if filed else task
    task = tree.renamed(task, dict.fromkeys(set(sentence.values) - tree.names_in(task), template.ANY_TEXT))
    task = replace(task, doubt=filed.doubt if filed and filed.loop else _doubt_about_words(task, sentence))
    return without_secrets(tree.numbered(task), sentence.secrets)


def _plain_parts(steps: list[Step], sentence: Sentence) -> list[Part]:
    return _with_optional_sign_in([generalised(step, sentence) for step in steps])


def _parts_of(
    steps: list[Step], scenes: Scenes, sentence: Sentence, warn: Callable[[str], None], filed: list[str]
) -> list[Part]:
    """Nest the steps in the loops and the condition that the sentence asks for."""

    def plain(some: list[Step]) -> list[Part]:
        return with_loops([generalised(step, sentence) for step in some], sentence)

    clause, summed = sentence.clause, {one.column for one in tree.records_in(tuple(steps), Summary)}
    columns = {
        step.id: _in_each_row(step, scenes, sentence)
        for step in steps
        if isinstance(step, Read) and step.name in summed
    }
    if columns:
        return [columns.get(part.id, part) for part in _with_optional_sign_in(plain(steps))]
    try:
        loop = loop_in(steps, scenes, sentence, partial(generalised, sentence=sentence), warn)
    except UnlikeRounds:  # repeating only these steps would pass for having done every row
        doubt = "You did not do the same on each row, so I could only repeat these very steps."
        return [If(id=0, conditions=(), place=steps[0].place, steps=tuple(plain(steps)), doubt=doubt)]
    clause = None if loop and loop.takes_clause else clause
    brancher = BranchMaker(clause, sentence, scenes, warn, filed) if clause else None
    if not loop:
        parts = _with_optional_sign_in(plain(steps))
        return brancher.branched(parts) if brancher else with_optional_views(parts)
    each = loop.each
    if brancher and any(isinstance(part, Read) for part in each.steps):
        tail = list(itertools.takewhile(only_goes_back, reversed(list(tree.steps_in(each.steps)))))
        body = brancher.branched(each.steps, loop.conditional, len(tail))
        each, brancher = replace(each, steps=tuple(body), change=None), None
    # What the rounds read is another value in each run, and is not known outside the loop.
    gone = dict.fromkeys(
        set(tree.outputs_in(steps)) - set(tree.outputs_in((*loop.before, *loop.after))), template.ANY_TEXT
    )
    before, after = (tree.renamed(tuple(plain(some)), gone) for some in (loop.before, loop.after))
    parts = _with_optional_sign_in([*before, each, *after])
    return brancher.branched(parts) if brancher else parts


def _in_each_row(read: Read, scenes: Scenes, sentence: Sentence) -> Each:
    """Make a loop that collects the column whose first cell the step reads."""
    scene = scenes[read.id]
    first = sightings_of(dataclasses.replace(scene, step=read), ())[0]
    return replace(first_row_loop(first, [generalised(read, sentence)], sentence), only_first=False)


def _doubt_about_words(task: Task, sentence: Sentence) -> str:
    """A filter and a condition account for their own words."""
    blocks = tree.tested_blocks(task)
    lesson = Lesson(used=sentence.spans_of(), labels=words_of_steps(tree.steps_in(task.steps)))
    words = "" if blocks and not any(tree.records_in(task.steps, Summary)) else limits_in(sentence.text, lesson)
    # "Waive the fee for Gold guests" is an "if" in other words, when the lesson read "Gold".
    read = [] if blocks else [sentence.values.get(name, "") for name in tree.outputs_in(task.steps)]
    named = (text for text in read if text.isalpha() and text.istitle() and not occurrences(text, lesson.labels))
    words = words or next((text for text in named if occurrences(text, template.wording_of(task.sentence))), "")
    return words and f'You said "{words}", but none of the steps takes care of that.'


def _with_optional_sign_in(parts: Sequence[Part]) -> list[Part]:
    """Make each stage of signing in optional. If no step follows it, signing in is the task itself, and always runs."""
    found: list[Part] = []
    stage: list[Step] = []
    for index, part in enumerate(parts):
        if isinstance(part, Block) or not part.signs_in:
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
    if isinstance(step, Push) and step.target.kind == "text" and step.button == "left":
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
            if spans and isinstance(first, Clicking) and spelt[0].isalnum():
                own = first.target.text
                text = own if count == 1 and template.slots_in(own) else str(sentence.claim(spans[0], "", "keys"))
                target = replace(
                    first.target, text=text, scopes=(), traits=replace(first.target.traits, id="", neighbour="")
                )
                if count > 1 or (spelt.isdigit() and _is_keypad(first)):
                    joined.append(recast(first, KeyIn, target=target, count=1, effect=run[count - 1].effect))
                    steps = steps[count:]
                    break
        else:
            joined.append(steps[0])
            steps = steps[1:]
    return joined


def _is_keypad(click: Clicking) -> bool:
    """Return whether the click is on a key, which has a border and changes little, unlike a day or a page number."""
    effect = click.effect
    return click.target.role == "button" and effect.new_items <= 2 and not effect.closes and not effect.signs


def _marked_commits(steps: list[Step], sentence: Sentence) -> list[Step]:
    marked = [
        index for index, step in enumerate(steps) if (step.commits or plainly_commits(step)) and not step.signs_in
    ]
    # A box such as "Send a mail" does nothing by itself. If it is ticked, the press that follows it commits.
    for index in [index for index in marked if isinstance(steps[index], Tick)]:
        presses = [
            n for n in range(index + 1, len(steps)) if acts_on_entries(steps[n]) and not isinstance(steps[n], Tick)
        ]
        if presses and isinstance(box := steps[index], Tick) and box.target.role == "checkbox":
            marked = [n for n in marked if n != index] + presses[:1] * box.on
            steps = [replace(step, commits=False) if step is box else step for step in steps]
    wording = template.fill(sentence.template(), {})
    # "Delete the message" may be done with an icon, a key or an OK button. In that case the last action commits.
    clauses = re.split(r"\b(?:and|then|to|please) |, ", wording, flags=re.IGNORECASE)
    if not marked and any(map(orders_a_deed, clauses)):
        marked = [i for i, step in enumerate(steps) if not isinstance(step, Read | Hover | Scroll | Typing)][-1:]
    return [replace(step, commits=True) if index in marked else step for index, step in enumerate(steps)]


def generalised(step: Step, sentence: Sentence) -> Step:
    def opened(place: Place) -> Place:
        return replace(place, title=template.open_numbers(sentence.generalise(place.title)))

    step = replace(step, place=opened(step.place), effect=effects.generalised(step.effect, sentence))
    if step.download:
        file = sentence.generalise(template.fill(step.download.file, {}), without=step.download.name)
        step = replace(step, download=replace(step.download, file=file))
    if isinstance(step, Opened):
        step = replace(step, opening=tuple(generalised(one, sentence) for one in step.opening))
    if isinstance(step, Clicking):
        return replace(step, answers=effects.loosened(step.answers, sentence))
    return replace(step, to_place=opened(step.to_place)) if isinstance(step, Drag) else step
