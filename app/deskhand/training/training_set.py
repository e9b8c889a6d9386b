"""Reads what `deskhand dataset` wrote, and makes of it the examples for each stage of training."""

import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from deskhand.agent import prompt
from deskhand.agent.reply import MOST_PLANNED, Reply
from deskhand.task.errors import BadInput

LARGEST_FILE = 1_000_000_000  # bytes
HELD_OUT = 0.2  # of the requests


class _Observation(Struct):
    text: str


class _Line(Struct):
    episode: str
    source: str
    success: bool
    instruction: str
    observation: _Observation
    reasoning: str
    action: Reply
    result: str = ""
    failed: bool = False


class _Preference(Struct):
    chosen: str
    rejected: str


class Exercise(NamedTuple):
    """A turn's prompt, and the reply that is to be learnt."""

    prompt: str
    reply: str


class Contrast(NamedTuple):
    """Two replies to the same screen, from a better and a worse attempt."""

    prompt: str
    chosen: str
    rejected: str


@dataclass(frozen=True)
class TrainingSet:
    episodes: dict[str, list[_Line]]
    preferences: list[_Preference]
    digest: str

    @property
    def held_out(self) -> set[str]:
        """Whole requests are held out, as the episodes of one request are nearly alike. Practised ones never are."""
        requests = {lines[0].instruction for lines in self.episodes.values() if lines[0].success}
        practised = {self.episodes[pair.chosen][0].instruction for pair in self.preferences}
        shuffled = sorted(requests - practised, key=lambda text: hashlib.sha256(text.encode()).digest())
        return set(shuffled[: min(math.ceil(HELD_OUT * len(requests)), len(requests) - 1)])

    def exercises(self, thinks: bool, held_out: bool) -> list[Exercise]:
        """Only steps that worked, of episodes that succeeded, are worth copying."""
        requests = self.held_out
        episodes = (one for one in self.episodes.values() if one[0].success)
        turns = (
            turn for one in episodes if (one[0].instruction in requests) == held_out for turn in _turns(one, thinks)
        )
        return [exercise for line, exercise in turns if line.observation.text and not line.failed]

    def contrasts(self) -> list[Contrast]:
        """Pairs each step of a worse attempt with the better one's step at that screen, if it never did the same."""
        found: list[Contrast] = []
        for pair in self.preferences:
            better = [turn for turn in _turns(self.episodes[pair.chosen], True) if not turn[0].failed]
            for worse, exercise in _turns(self.episodes[pair.rejected], True):
                there = [turn for turn in better if turn[0].observation == worse.observation]
                if there and all(_action_of(line) != _action_of(worse) for line, _ in there):
                    found.append(Contrast(exercise.prompt, there[0][1].reply, exercise.reply))
        return list(dict.fromkeys(found))


def read(folder: Path) -> TrainingSet:
    steps, pairs = (_content(folder / f"{name}.jsonl") for name in ("steps", "preferences"))
    episodes = defaultdict[str, list[_Line]](list)
    try:
        for line in msgspec.json.Decoder(_Line, strict=False).decode_lines(steps):
            episodes[line.episode].append(line)
        preferences = msgspec.json.Decoder(_Preference).decode_lines(pairs)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise BadInput(
            f"The training set in {folder} is damaged ({error}). Write it again: deskhand dataset"
        ) from error
    known = [pair for pair in preferences if pair.chosen in episodes and pair.rejected in episodes]
    digest = hashlib.sha256(msgspec.json.encode([episodes, known])).hexdigest()[:12]
    return TrainingSet(dict(episodes), known, digest)


def _content(file: Path) -> bytes:
    try:
        if file.stat().st_size > LARGEST_FILE:
            raise BadInput(f"{file} is larger than {LARGEST_FILE // 10**9} GB. Take some episodes out of it.")
        return file.read_text("utf-8-sig").encode()
    except (OSError, UnicodeError) as error:
        raise BadInput(f"I cannot read {file} as UTF-8 text. Name a folder that deskhand dataset wrote.") from error


def _turns(episode: list[_Line], thinks: bool) -> Iterator[tuple[_Line, Exercise]]:
    """Rebuilds each prompt as the loop would have made it, had the model given the earlier replies."""
    briefing = prompt.Briefing(episode[0].instruction)
    is_shown = episode[0].source != "model" and len(episode) <= MOST_PLANNED
    plan, outcome = [line.reasoning[:120] for line in episode] if thinks and is_shown else [], "nothing is done yet"
    for number, line in enumerate(episode, 1):
        thoughts: dict[str, Any] = {}
        if thinks:
            window = line.observation.text.partition(". x runs")[0]
            thoughts = {"observation": f"{window}: {outcome}."} if line.source != "model" else {}
            thoughts |= ({"plan": plan} if number == 1 else {"doing": number}) if plan else {}
            thoughts["reasoning"] = line.reasoning
        reply = json.dumps(thoughts | _action_of(line), ensure_ascii=False)
        yield line, Exercise(prompt.text_of(briefing, [line.observation.text]), reply)
        why = f"{thoughts.get('observation', '')} {thoughts.get('reasoning', '')}".strip()
        briefing.plan = plan or [briefing.request[:120]]
        briefing.note_turn(why, line.result)
        outcome = line.result.rpartition(" -> ")[2]


def _action_of(line: _Line) -> dict[str, Any]:
    """A place is given by its number in the list where it has one, since coordinates are much harder to learn."""
    deed = line.action.deed
    needless = [f"{end}{axis}" for end in ("", "to_") for axis in "xy" if f"{end}item" in deed]
    return {name: value for name, value in deed.items() if name not in needless}
