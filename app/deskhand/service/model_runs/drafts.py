"""Stores a model's turns and its draft task in the run's folder. The draft waits there until the user keeps it."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from deskhand.service.lessons import lesson_request
from deskhand.service.lessons.lost_parts import losses_by_replacing
from deskhand.service.library.library import Library, as_json, check_name
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.events import Watcher
from deskhand.task.formats.upgrade import FORMAT, task_from
from deskhand.task.model.tasks import Launch, Task
from deskhand.task.text import template
from deskhand.task.validation import check
from deskhand.task.wording import describe_block, describe_step
from deskhand.teaching.recording import lesson_format
from deskhand.teaching.recording.redaction import Redactor
from deskhand.teaching.slots.sentence import Sentence

if TYPE_CHECKING:
    from deskhand.agent.learning.model_lesson import ModelLesson
    from deskhand.agent.loop import Turn

TURNS, DRAFT = "turns.json", "draft.json"
RUNS_SEARCHED = 50
BY_A_MODEL = "worked out by a model"


class StoredTurn(Struct):
    prompt: str
    picture: str  # the screenshot's file in the run's folder, or "" if none was sent
    reasoning: str
    action: dict[str, Any] | None  # None for a reply that could not be read
    result: str
    failed: bool


class Turns(Struct):
    request: str
    turns: list[StoredTurn]
    practice: int = 0  # for a practice attempt, the number of that practice's first run
    rank: int = 0  # 1 is the best, and tied attempts share a rank


class _Stored(Struct):
    task: msgspec.Raw
    moments: list[str]
    sources: dict[str, str]  # for each secret slot, the task and slot that it was taken from
    format: int = 3


@dataclass(frozen=True)
class Draft:
    task: Task
    secrets: dict[str, str]
    doubts: tuple[str, ...]


def keep_turns(library: Library, number: int, request: str, turns: "list[Turn]", clean: Callable[[str], str]) -> None:
    stored = []
    for count, turn in enumerate(turns, 1):
        if name := f"turn-{count}.png" * bool(turn.question.picture):
            _write(library, number, name, turn.question.picture)
        reasoning = f"{turn.reply.observation} {turn.reply.reasoning}".strip() if turn.reply else ""
        deed = turn.reply.deed if turn.reply else {}
        action = _cleaned(deed, clean) or None
        stored.append(
            StoredTurn(clean(turn.question.text), name, clean(reasoning), action, clean(turn.result), turn.failed)
        )
    _write(library, number, TURNS, msgspec.json.encode(Turns(request, stored)))


def _cleaned(value: Any, clean: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {name: _cleaned(member, clean) for name, member in value.items()}
    return (
        [_cleaned(member, clean) for member in value]
        if isinstance(value, list)
        else clean(value)
        if isinstance(value, str)
        else value
    )


def turns_of(folder: Path) -> Turns | None:
    with contextlib.suppress(OSError, msgspec.DecodeError, UnicodeError):
        return msgspec.json.decode((folder / TURNS).read_bytes(), type=Turns)
    return None


def set_rank(library: Library, number: int, practice: int, rank: int) -> None:
    if turns := turns_of(library.store.run_folder(number)):
        _write(library, number, TURNS, msgspec.json.encode(replace(turns, practice=practice, rank=rank)))


def _write(library: Library, number: int, name: str, content: bytes) -> None:
    with contextlib.suppress(OSError):  # a full disk does not undo what was done
        (folder := library.store.run_folder(number)).mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def store(
    library: Library, number: int, task: Task, sentence: Sentence, lesson: "ModelLesson", secrets: Mapping[str, str]
) -> Draft:
    redactor, names = Redactor(sentence), {text: name for name, text in secrets.items()}
    for secret in names:
        redactor.secrets.add(secret)
    moments = [
        lesson_format.pack(
            redactor.storable(moment), lambda name, png: _write(library, number, f"view-{name}.png", png())
        )
        for moment in lesson.moments
    ]
    sources = {slot: names[text] for slot, text in sentence.secrets.items() if text in names}
    _write(library, number, DRAFT, msgspec.json.encode(_Stored(msgspec.Raw(as_json(task)), moments, sources, FORMAT)))
    return Draft(task, sentence.secrets, tuple(lesson.doubts))


def offer(draft: Draft) -> str:
    task = draft.task
    pages = (s.address or s.command[-1] for s in (task.start, *task.others) if s.command and "://" in s.command[-1])
    steps = [f"Open {page.removeprefix('--app=')}" for page in pages]
    steps += [describe_block(block, {}) for block in tree.tested_blocks(task)]
    steps += [describe_step(step, {}) for step in tree.steps_in(task.steps)]
    steps += [
        f"Work out the {result.name.replace('_', ' ')}"
        for result in task.results
        if result.name not in tree.outputs_in(task.steps)
    ]
    listed = "; ".join(steps[:6]) + f"; and {len(steps) - 6} more" * (len(steps) > 6)
    question = f'Shall I keep "{template.fill(task.sentence, {})}" and do it without the model from now on?'
    return " ".join([question, *draft.doubts, f"{listed}."])


def keep(
    library: Library, number: int | None, name: str | None, watcher: Watcher, secrets: dict[str, str] | None = None
) -> str:
    """Saves a run's draft as a task, and returns the task's name. The default is the latest run with a draft."""
    runs = library.runs("", RUNS_SEARCHED) if number is None else [library.run(number)]
    if not (saved := next((one for one in runs if (one.folder / DRAFT).is_file()), None)):
        which = "No run" if number is None else f"Run {number} is none that"
        raise BadInput(f"{which} has a task waiting to be kept. Only a request that a model has done leaves one.")
    try:
        stored = msgspec.json.decode((saved.folder / DRAFT).read_bytes(), type=_Stored)
        check(drafted := task_from(stored.task, stored.format))
    except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise BadInput(f"The task that run {saved.id} left is damaged. Ask for it again.") from error
    if name is not None:
        check_name(name)
        if name in library.names():
            raise BadInput(f'There is a task "{name}" already. Choose another name, or delete that one first.')
    task, store = replace(drafted, name=name or _name_for(library, drafted)), library.store
    if task.name in library.names():
        if lost := losses_by_replacing(library, library.task(task.name).task, task):
            advice = "Keep it under another name, with --as NAME."
            raise BadInput(f'This would replace "{task.name}", which would lose {"; ".join(lost)}. {advice}')
        watcher({"event": "warning", "message": f'This replaces "{task.name}". `deskhand undo` takes that back.'})
    own = store.begin_lesson(task.name, as_json(Launch(task.start.command, task.start.folder)))
    for file in saved.folder.glob("view-*.png"):
        store.keep_picture(own, file.stem.removeprefix("view-"), file.read_bytes)
    store.put_moments(own, 0, stored.moments)
    known = {slot: library.secrets.stored(*source.rsplit("/", 1)) or "" for slot, source in stored.sources.items()}
    unsaid = {slot: text for slot, text in (secrets or known).items() if slot not in template.slots_in(task.sentence)}
    lesson_request.keep_secrets(library, task.name, unsaid, watcher)
    store.adopt_run(saved.id, task.name, library.save(task, own, BY_A_MODEL))
    for file in (saved.folder / DRAFT, *saved.folder.glob("view-*.png")):
        file.unlink()
    return task.name


def _name_for(library: Library, drafted: Task) -> str:
    """A task with the same wording keeps its name. Otherwise the model's name is taken, if it is free."""
    usual, taken = lesson_request.name_for(library, drafted), library.names() + library.unfinished()
    with contextlib.suppress(BadInput):
        check_name(drafted.name)
        return usual if usual in taken or drafted.name in taken else drafted.name
    return usual
