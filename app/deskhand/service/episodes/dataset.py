"""Writes lessons, replays and ranked runs as a training set. docs/models.md has the format."""

import contextlib
import itertools
import json
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import msgspec

from deskhand.agent.prompt import INSTRUCTIONS
from deskhand.agent.screen_view import HIDDEN
from deskhand.service.episodes.demonstrations import Demonstrated, Line, lines_of
from deskhand.service.episodes.replayed_episodes import Replayed
from deskhand.service.library.library import Library
from deskhand.service.model_runs import drafts
from deskhand.task.errors import BadInput, Stopped
from deskhand.task.model.tasks import Task
from deskhand.task.text import template
from deskhand.teaching.recording import lesson_format

FORMAT = 1


def export(library: Library, folder: Path, replays: Iterable[Replayed] = ()) -> Counter[str]:
    """Writes the training set. An episode ends where a secret is typed, because any later screen might show it."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(f"{folder} is there already. Name a new folder.")
    try:
        (folder / "images").mkdir(mode=0o700, parents=True)
        steps, pairs = [*_lessons(library, folder), *_replays(replays, folder)], list[Line]()
        practices: dict[int, list[tuple[int, list[Line]]]] = defaultdict(list)
        for saved in reversed(library.runs(most=-1)):
            if (turns := drafts.turns_of(saved.folder)) and (turns.rank or saved.run.status == "done"):
                if lines := list(_run(f"run-{saved.id}", turns, saved.run.status == "done", saved.folder, folder)):
                    steps += lines
                    practices[turns.practice].append((turns.rank, lines))
        for attempts in (attempts for practice, attempts in practices.items() if practice):
            pairs += [
                {"instruction": good[0]["instruction"], "chosen": good[0]["episode"], "rejected": bad[0]["episode"]}
                for (better, good), (worse, bad) in itertools.permutations(attempts, 2)
                if better < worse and good[0]["success"]
            ]
        for name, written in (("steps", steps), ("preferences", pairs)):
            (folder / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in written))
        (folder / "about.json").write_text(json.dumps({"format": FORMAT, "system": INSTRUCTIONS}, indent=1))
    except Stopped:
        shutil.rmtree(folder / "images")
        raise
    except OSError as error:
        raise BadInput(f"I cannot write to {folder}: {error.strerror}. Name another folder.") from error
    return Counter(episodes=len({line["episode"] for line in steps}), steps=len(steps), preferences=len(pairs))


def _run(episode: str, turns: drafts.Turns, success: bool, source: Path, folder: Path) -> Iterator[Line]:
    for number, turn in enumerate((turn for turn in turns.turns if turn.action), 1):
        image = f"images/{episode}-{number}.png" if turn.picture and (source / turn.picture).is_file() else None
        if image:
            shutil.copyfile(source / turn.picture, folder / image)
        # Only the screen's part of the prompt is exported, because the rest has the user's facts and notes.
        observation = {"image": image, "text": turn.prompt.rpartition("\n# Screen\n")[2]}
        yield {
            "episode": episode,
            "step": number,
            "source": "model",
            "success": success,
            "rank": turns.rank or None,
        } | {
            "instruction": turns.request,
            "observation": observation,
            "reasoning": turn.reasoning,
            "action": turn.action,
            "result": turn.result,
            "failed": turn.failed,
        }
        deeds = [turn.action or {}, *(turn.action or {}).get("then", ())]
        if any(deed.get("action") in ("secret", "run_task") for deed in deeds) or HIDDEN in str(turn.action):
            return


def _lessons(library: Library, folder: Path) -> Iterator[Line]:
    for name in library.names():
        for number, version, change in library.store.taught_versions(name):
            if "model" not in change:  # a model's lesson is already exported, in more detail, as its run
                with contextlib.suppress(BadInput, ValueError, msgspec.DecodeError):
                    yield from _lesson(library, number, library.task(name, version).task, change == "taught", folder)


def _lesson(library: Library, number: int, task: Task, is_first: bool, folder: Path) -> Iterator[Line]:
    """Yields a lesson's training lines. The task's example values are filled in only for its first lesson."""
    examples = {slot.name: slot.example for slot in task.slots if is_first and not slot.secret}
    about = {"source": "person", "success": True, "rank": None, "instruction": template.fill(task.sentence, examples)}
    moments = (
        lesson_format.unpack(body, partial(library.store.picture, number)) for body in library.store.moments(number)
    )
    # Its last screen is left out, as a lesson may end in another window, such as the terminal in which it began.
    shown = (Demonstrated(moment.views[-1], moment.gesture) for moment in moments if moment.gesture)
    yield from (line | about for line in lines_of(f"lesson-{number}", shown, "", folder))


def _replays(replays: Iterable[Replayed], folder: Path) -> Iterator[Line]:
    for number, (instruction, shown, answer) in enumerate(replays, 1):
        about = {"source": "replay", "success": True, "rank": None, "instruction": instruction}
        yield from (line | about for line in lines_of(f"replay-{number}", shown, answer, folder))
