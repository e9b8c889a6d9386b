"""Writes lessons and ranked runs as a training set. docs/models.md has the format."""

import contextlib
import itertools
import json
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import msgspec

from deskhand.agent.prompt import INSTRUCTIONS
from deskhand.agent.screen_view import HIDDEN
from deskhand.service.library.library import Library
from deskhand.service.model_runs import drafts
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box, Point
from deskhand.task.errors import BadInput
from deskhand.task.model.tasks import Task
from deskhand.task.text import template
from deskhand.teaching import preview
from deskhand.teaching.recording import lesson_format
from deskhand.teaching.recording.gestures import Gesture

FORMAT = 1
Line = dict[str, Any]


def export(library: Library, folder: Path) -> Counter[str]:
    """Writes the training set. An episode ends where a secret is typed, because any later screen might show it."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(f"{folder} is there already. Name a new folder.")
    try:
        (folder / "images").mkdir(mode=0o700, parents=True)
        steps, pairs = list(_lessons(library, folder)), list[Line]()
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
    for count, (gesture, frame) in enumerate(((m.gesture, m.views[-1]) for m in moments if m.gesture), 1):
        box, image = _shown(frame, gesture), f"images/lesson-{number}-{count}.png"
        (folder / image).write_bytes(cv2.imencode(".png", frame.image[box.slices])[1].tobytes())
        yield (
            {"episode": f"lesson-{number}", "step": count}
            | about
            | {
                "observation": {"image": image, "text": ""},
                "reasoning": preview.words_for(gesture, frame),
                "action": _action(gesture, box),
            }
        )
        if gesture.secret:
            return


def _shown(frame: Frame, gesture: Gesture) -> Box:
    """Returns the area of the gesture's windows. The picture is cropped to it, to hide whatever else was open."""
    touched = [frame.window_at(gesture.point)] if gesture.points else []
    touched += [frame.window_at(gesture.to)] if gesture.kind == "drag" else []
    behind = [frame.active] if not touched or touched[0].kind == "popup" else []
    return Box.around(window.box for window in (*touched, *behind)).clipped(frame.box)


def _action(gesture: Gesture, box: Box) -> Line:
    def inside(point: Point, prefix: str = "") -> Line:
        return {f"{prefix}x": point[0] - box.x, f"{prefix}y": point[1] - box.y}

    if gesture.kind == "type":
        return {"action": "secret"} if gesture.secret else {"action": "type", "text": gesture.text}
    if gesture.kind == "press":
        return {"action": "press", "keys": gesture.text, "count": gesture.count}
    held = {"keys": "+".join(gesture.modifiers)} if gesture.modifiers else {}
    details: dict[str, Line] = {
        "click": {"button": gesture.button, "count": gesture.count},
        "drag": inside(gesture.to, "to_"),
        "wheel": {"action": "scroll", "right": gesture.to[0], "down": gesture.to[1]},
    }
    return {"action": gesture.kind} | inside(gesture.point) | held | details.get(gesture.kind, {})
