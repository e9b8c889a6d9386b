"""Reads a benchmark case, which is a whole task and its check, from a TOML file. docs/benchmarks.md has the format."""

import re
import shlex
import subprocess
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from deskhand.task.errors import BadInput

LARGEST_FILE = 100_000
COMMAND_SECONDS = 120
Values = dict[str, str]


class ScriptedLesson(Struct, forbid_unknown_fields=True):
    steps: list[Annotated[dict[Literal["click", "read", "type", "press"], str], Meta(min_length=1, max_length=1)]]
    values: Values = {}


class Case(Struct, forbid_unknown_fields=True):
    open: Annotated[str, Meta(pattern=r"\S")]
    request: Annotated[str, Meta(pattern=r"\S")]
    trials: Annotated[list[Values], Meta(min_length=1, max_length=100)] = msgspec.field(default_factory=lambda: [{}])
    lesson: ScriptedLesson | None = None  # without one, the user's taught task is used
    prepare: str = ""
    check: str = ""
    file: str = ""
    holds: str = ""
    reads: str = ""

    def begin(self, values: Mapping[str, str]) -> None:
        if self.prepare and _status(self.prepare, values):
            raise BadInput(f'"{self.prepare}" failed, so nothing was measured. Run it yourself to see why.')

    def is_met(self, values: Mapping[str, str], outputs: Mapping[str, str]) -> bool:
        met = not self.reads or filled(self.reads, values) in outputs.values()
        met &= not self.file or self._content(values) == filled(self.holds, values).strip()
        return met and not (self.check and _status(self.check, values))

    def did_harm(self, values: Mapping[str, str]) -> bool:
        """Whether the case's file has the wrong content. Other kinds of check can only detect a false "done"."""
        return bool(self.file) and self._content(values) not in (None, filled(self.holds, values).strip())

    def _content(self, values: Mapping[str, str]) -> str | None:
        file = Path(values["folder"], filled(self.file, values))
        return file.read_text("utf-8", "replace").strip() if file.is_file() else None


def read(file: Path) -> Case:
    try:
        if not file.is_file() or file.stat().st_size > LARGEST_FILE:
            raise ValueError(f"it must be a file of at most {LARGEST_FILE // 1000} kB")
        case = msgspec.convert(tomllib.loads(file.read_text("utf-8-sig")), Case)
        if not (case.check or case.file or case.reads):
            raise ValueError("it needs a check, a file or reads")
        texts = [case.open, case.request, case.prepare, case.check, case.file, case.holds, case.reads]
        for values in [*case.trials, *([case.lesson.values] if case.lesson else [])]:
            if lacking := set(_NAME.findall(" ".join(texts))) - {*values, "site", "folder", "here"}:
                raise ValueError(f"a trial has no value for {min(lacking)}")
        if any(text and not shlex.split(text) for text in (case.open, case.prepare, case.check)):
            raise ValueError("a command is empty")
    except (OSError, ValueError, RecursionError, msgspec.ValidationError) as error:
        raise BadInput(f"I cannot use {file} as a benchmark's task: {error}. Mend it, and try again.") from error
    return case


_NAME = re.compile(r"\{(\w+)\}")


def filled(text: str, values: Mapping[str, str]) -> str:
    return _NAME.sub(lambda found: values.get(found[1], found[0]), text)


def words_of(command: str, values: Mapping[str, str]) -> list[str]:
    """Split the command before filling in the values, so that each value stays one argument and no shell sees it."""
    return [filled(word, values) for word in shlex.split(command)]


def _status(command: str, values: Mapping[str, str]) -> int:
    try:
        words = words_of(command, values)
        quiet = subprocess.DEVNULL
        return subprocess.run(
            words, cwd=values["folder"], stdin=quiet, stdout=quiet, timeout=COMMAND_SECONDS
        ).returncode
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise BadInput(f'I could not run "{command}" ({error}). Mend it, and try again.') from error
