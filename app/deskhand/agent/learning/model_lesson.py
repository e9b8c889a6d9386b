"""Hands what a model did to the teaching code, as if a person had shown it."""

import dataclasses
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from deskhand.agent.learning.detours import without_detours
from deskhand.agent.toolbox import Act, ActionLog, TaskDone
from deskhand.task import tree
from deskhand.task.display.frame import Window
from deskhand.task.model.locators import BaseLocator
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.steps import Clicking, Place, Read, Step, Typing, Valued
from deskhand.task.model.tasks import Launch
from deskhand.task.text import template
from deskhand.task.text.template import Hole
from deskhand.teaching.files.file_sources import FileSources
from deskhand.teaching.files.lesson_files import LessonFiles
from deskhand.teaching.jobs.row_sightings import Scenes
from deskhand.teaching.recording.lesson_format import Moment
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.steps.builder import StepBuilder


@dataclass
class ModelLesson:
    steps: list[Step] = field(default_factory=list)
    moments: list[Moment] = field(default_factory=list)
    scenes: Scenes = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    launches: dict[tuple[str, str], Launch] = field(default_factory=dict)  # by application and title, in order of use
    file_sources: FileSources | None = None


def lesson_of(
    log: ActionLog,
    sentence: Sentence,
    origin: Callable[[Window, float], Launch],
    start: str = "",
    files: LessonFiles | None = None,
) -> ModelLesson:
    """`start` is what the model opened when it began the real work."""
    lesson, acts = ModelLesson(), without_detours(_from_the_start(log.acts, start))
    builder = StepBuilder(sentence, lambda step: None, lesson.doubts.append)
    if left_out := [act.label for act in log.acts if act.kind == "click" and not any(act is kept for kept in acts)]:
        lesson.doubts.append(f"I left out what led nowhere: {', '.join(filter(None, left_out)) or 'a click'}.")
    last: Act | None = None
    opened: Launch | None = Launch()

    def feed(moment: Moment) -> None:
        since = last.gesture.start if last and last.gesture else 0
        glimpses = log.sheets.between(since, moment.gesture.start if moment.gesture else math.inf)
        lesson.moments.append(moment := dataclasses.replace(moment, sheets=glimpses))
        builder.feed(moment, last_commits=bool(last and last.commits))

    for act in acts:
        if act.gesture:
            if opened is not None:
                window = act.before.active
                launch = opened if opened.command else origin(window, act.gesture.start)
                lesson.launches.setdefault((window.app, window.title), launch)
            feed(Moment((act.before,), act.gesture))
            last, opened = act, None
        else:
            feed(Moment((last.after,), None)) if last else None
            last, opened = None, act.opened
            if act.task:
                _splice(act.task, builder, lesson)
    feed(Moment((last.after,), None)) if last else None
    lesson.steps, lesson.scenes = builder.result(files=files), builder.scenes
    lesson.file_sources = builder.file_sources
    return lesson


def _from_the_start(acts: list[Act], start: str) -> list[Act]:
    """Whatever may have changed data stays, wherever the model says that it began."""
    first = max((n for n, act in enumerate(acts) if start and act.opened and act.label == start), default=0)
    return acts if any(act.at_stake or act.task for act in acts[:first]) else acts[first:]


def _splice(done: TaskDone, builder: StepBuilder, lesson: ModelLesson) -> None:
    """Add a taught task's steps to the lesson, replacing the task's slots with those of this request."""
    sentence, values = builder.sentence, done.values
    used = {name for text in tree.templates_in(tuple(done.steps)) for name in template.slots_in(text)}
    read = {
        step.name: sentence.add_reading(step.name, values[step.name]) for step in done.steps if isinstance(step, Read)
    }
    texts = {name: str(Hole(new)) for name, new in read.items()}
    texts |= {name: sentence.secret(text, name) for name, text in done.secrets.items() if name in used}
    texts |= {name: sentence.typed(values[name], name) for name in sorted(used - set(texts))}

    def ours(part: str | Hole) -> str:
        if isinstance(part, str) or part.is_open:
            return template.escape(part) if isinstance(part, str) else str(part)
        match list(template.parts(texts[part.name])):
            case [Hole() as hole]:
                return str(hole._replace(spelling=part.spelling or hole.spelling))
        return texts[part.name] if template.slots_in(texts[part.name]) else template.escape(part.filled(values))

    def as_now(text: str) -> str:
        return template.fill(text, values, open_as="0")

    def changed(record: Any) -> Any:
        """Put titles and signs back to their text on screen. They become templates when the lesson is finished."""
        if isinstance(record, Place):
            return replace(record, title=as_now(record.title))
        if isinstance(record, Effect):
            signs = (replace(sign, shown=as_now(sign.text)) for sign in record.signs)
            return replace(record, title=as_now(record.title), signs=tuple(signs))
        if isinstance(record, Clicking):
            return replace(record, answers=as_now(record.answers))
        return replace(record, name=read[record.name]) if isinstance(record, Read) and record.name in read else record

    def renamed(record: Any) -> Any:
        if not isinstance(record, BaseLocator | Typing | Valued):
            return record
        return tree.with_own_templates(record, lambda text: "".join(map(ours, template.parts(text))))

    plain = tuple(replace(step, ways=(), other_effects=()) for step in done.steps)
    builder.meaning.add_whole(list(tree.rewritten(tree.rewritten(plain, changed), renamed)))
    for start in (done.task.start, *done.task.others):
        lesson.launches.setdefault((start.place.app, as_now(start.place.title)), Launch(start.command, start.folder))
