"""Takes a model through the stages of training, scores it after each, and keeps the results in its folder."""

import contextlib
import importlib.util
import math
import os
import shutil
import sys
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct
from tqdm import tqdm

from deskhand.agent import reply
from deskhand.agent.models.model_choice import WEIGHTS
from deskhand.task.errors import BadInput, Stopped
from deskhand.training import training_set
from deskhand.training.training_set import Contrast, Exercise, TrainingSet

if TYPE_CHECKING:
    from deskhand.agent.models.chat_model import ChatModel

STAGES = ("actions", "reasoning", "speedrun")
RECORD = "training.json"
NO_ATTEMPTS = "The speedrun needs a better and a worse attempt at one request. Make them: deskhand practice"
MOST_SCORED = 100
# A scored reply may have this many tokens more than half the characters of the right one.
SPARE_TOKENS = 30
# A finish is right whatever its words, and a reading whatever its name.
_FREELY_WORDED = ("finish", "give_up", "read")


@dataclass(frozen=True)
class Course:
    dataset: Path
    folder: Path
    base: str
    stage: str | None
    steps: int | None


class HeldOutScore(Struct):
    right: int  # replies with the very action of the episode
    of: int


class StageReport(Struct):
    stage: str
    dataset: str  # its digest
    examples: int
    first_loss: float
    last_loss: float
    before: HeldOutScore
    after: HeldOutScore

    def fields(self) -> dict[str, Any]:
        return dict(msgspec.to_builtins(self))

    def words(self) -> str:
        return (
            f"{self.stage}: {self.examples} examples, loss from {self.first_loss:.2f} to {self.last_loss:.2f}. "
            f"Of {self.after.of} held-out steps, {self.before.right} were right before, and {self.after.right} are now."
        )


class _Record(Struct):
    base: str
    stages: list[StageReport] = []


def follow(course: Course, stop: threading.Event) -> Iterator[StageReport]:
    """Yields a report on each stage. One that was done with this training set is not done again."""
    data, record = training_set.read(course.dataset), _record_in(course)
    examples = _examples_by_stage(course, data)
    if not all(map(importlib.util.find_spec, ("trl", "peft"))):
        raise BadInput(
            f'Training needs more packages. In Deskhand\'s folder: {sys.executable} -m pip install ".[train]"'
        )
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", HF_DATASETS_DISABLE_PROGRESS_BARS="1")  # before the imports
    from deskhand.agent.models.chat_model import ChatModel
    from deskhand.training import stages

    chat = ChatModel(course.base)
    _keep(record, course.folder)
    for number, done in enumerate(record.stages, 1):
        stages.add_adapter(chat, _adapter(course, number, done.stage, done.dataset))
    for stage in examples:
        if not (
            report := next((one for one in record.stages if (one.stage, one.dataset) == (stage, data.digest)), None)
        ):
            last = record.stages[-1] if record.stages else None
            before = last.after if last and last.dataset == data.digest else _score(chat, data, _thinks(record), stop)
            adapter = _adapter(course, len(record.stages) + 1, stage, data.digest)
            with contextlib.redirect_stdout(sys.stderr):
                losses = stages.train(chat, examples[stage], course.steps, adapter, stop)
            after = _score(chat, data, stage == "reasoning" or (stage == "speedrun" and _thinks(record)), stop)
            record.stages.append(
                report := StageReport(stage, data.digest, len(examples[stage]), *losses, before, after)
            )
            _keep(record, course.folder)
            shutil.rmtree(adapter / "checkpoints", ignore_errors=True)
        yield report
    chat.save(course.folder / WEIGHTS)


def _examples_by_stage(course: Course, data: TrainingSet) -> dict[str, Sequence[Exercise] | Sequence[Contrast]]:
    if course.steps is not None and course.steps < 1:
        raise BadInput("Give --steps a number from 1 on.")
    if not (data.exercises(False, held_out=False) and data.exercises(False, held_out=True)):
        raise BadInput("I need two different requests, to hold one out. Make more: deskhand dataset --replay NAME FILE")
    examples: dict[str, Sequence[Exercise] | Sequence[Contrast]] = {
        "actions": data.exercises(False, held_out=False),
        "reasoning": data.exercises(True, held_out=False),
        "speedrun": data.contrasts(),
    }
    if course.stage and not examples[course.stage]:
        raise BadInput(NO_ATTEMPTS)
    return {stage: examples[stage] for stage in STAGES if course.stage in (None, stage) and examples[stage]}


def _record_in(course: Course) -> _Record:
    file = course.folder / RECORD
    if not file.exists():
        if course.folder.exists() and (not course.folder.is_dir() or any(course.folder.iterdir())):
            raise BadInput(f"{course.folder} holds something else. Name a new folder.")
        return _Record(course.base)
    try:
        record = msgspec.json.decode(file.read_bytes(), type=_Record)
    except (OSError, msgspec.DecodeError) as error:
        raise BadInput(f"{file} is damaged. Name a new folder.") from error
    if record.base != course.base:
        raise BadInput(f"The model in {course.folder} began as {record.base}. Give that --base, or a new folder.")
    return record


def _keep(record: _Record, folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # a model remembers what the screens showed
        (draft := folder / f"{RECORD}.new").write_bytes(msgspec.json.format(msgspec.json.encode(record)))
        draft.replace(folder / RECORD)
    except OSError as error:
        raise BadInput(f"I cannot write to {folder}: {error.strerror}. Name another folder.") from error


def _adapter(course: Course, number: int, stage: str, digest: str) -> Path:
    return course.folder / f"{number}-{digest}" / stage


def _thinks(record: _Record) -> bool:
    """Whether the model has learnt to reason before it acts. Its prompts then hold its earlier thoughts."""
    copied = [one.stage for one in record.stages if one.stage != "speedrun"]
    return copied[-1:] == ["reasoning"]


def _score(chat: "ChatModel", data: TrainingSet, thinks: bool, stop: threading.Event) -> HeldOutScore:
    exercises = data.exercises(thinks, held_out=True)
    exercises, right = exercises[:: math.ceil(len(exercises) / MOST_SCORED)], 0
    for prompt, wanted in tqdm(exercises, "held-out steps", leave=False, file=sys.stderr):
        if stop.is_set():
            raise Stopped("You stopped the training. The same command goes on from here.")
        right += is_the_same_action(chat.answer(prompt, len(wanted) // 2 + SPARE_TOKENS).text, wanted)
    return HeldOutScore(right, len(exercises))


def is_the_same_action(given: str, wanted: str) -> bool:
    try:
        ours, theirs = reply.parse(given).deed, reply.parse(wanted).deed
    except reply.Mistake:
        return False
    ignored = {"keep", "commits", *["text"] * (theirs["action"] in _FREELY_WORDED)}
    return all(ours.get(name) == theirs.get(name) for name in {*ours, *theirs} - ignored)
