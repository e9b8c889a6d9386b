"""Finds the steps of a lesson that downloaded a file, and the later ones that used it."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from deskhand.desktop import downloads
from deskhand.task import step_risk, tree
from deskhand.task.display.frame import Window
from deskhand.task.model.locators import Worded
from deskhand.task.model.step_effects import Download, Effect
from deskhand.task.model.step_parts import slots_of
from deskhand.task.model.steps import Clicking, Keying, Step, Typing, Valued
from deskhand.task.text.template import Hole, escape, fill
from deskhand.task.wording import words_on
from deskhand.teaching.slots.sentence import Sentence
from deskhand_resources import vocabulary

# A file counts as a press's download if it arrives at most this many seconds later.
LONGEST_WAIT = 600


class _Pressed(NamedTuple):
    step: Step
    time: float  # by the wall clock, which files go by


class DownloadWatch:
    def __init__(self) -> None:
        self._pressed: list[_Pressed] = []
        self._folders: dict[int, list[Path]] = {}

    def note(self, step: Step, window: Window, moment: float) -> None:
        """Note a gesture. `moment` is its time on the monotonic clock."""
        if (
            isinstance(step, Clicking | Keying)
            and window.kind != "dialog"
            and vocabulary("browsers").search(window.app)
        ):
            if window.pid not in self._folders:
                self._folders[window.pid] = downloads.folders_of(window.pid)
            self._pressed.append(_Pressed(step, time.time() - time.monotonic() + moment))

    def marked(self, steps: Sequence[Step], sentence: Sentence) -> list[Step]:
        """Return the steps, with a `Download` on each that made a file arrive."""
        files = downloads.files_in(folder for some in self._folders.values() for folder in some)
        free = [
            one
            for one in self._pressed
            if any(step.id == one.step.id and step_risk.acts_on_entries(step) for step in steps)
        ]
        steps, used = list(steps), _slots_used(steps)
        for file in sorted(files, key=lambda file: files[file].changed):
            earlier = [one for one in free if 0 <= files[file].changed - one.time <= LONGEST_WAIT]
            # The user may have gone on before a slow download ended.
            named = [one for one in earlier if vocabulary("downloads").search(words_on(one.step))]
            if earlier and not file.name.startswith((".", "~$")):
                free.remove(pressed := (named or earlier)[-1])
                index = next(n for n, step in enumerate(steps) if step.id == pressed.step.id)
                steps[index:] = _with_download(steps[index:], file, sentence)
        sentence.release(used - _slots_used(steps))
        return steps


def _slots_used(steps: Sequence[Step]) -> set[str]:
    return {name for step in steps for name in slots_of(step)}


def _with_download(steps: list[Step], file: Path, sentence: Sentence) -> list[Step]:
    own_name = file.stem if downloads.is_unfinished(file) else file.name
    download = Download(name := sentence.add_reading("file", str(file)), escape(own_name))
    forms = {str(file): str(Hole(name)), file.name: str(Hole(name, "file"))}

    def linked(text: str) -> str:
        """A word of the sentence in the file's name may have been taken for a slot."""
        return forms.get(fill(text, sentence.values), text)

    def using(record: Any) -> Any:
        if isinstance(record, Typing | Worded):
            return replace(record, text=linked(record.text))
        return replace(record, value=linked(record.value)) if isinstance(record, Valued) else record

    # What the browser shows of a download differs from run to run. The file itself is the evidence.
    first = replace(steps[0], download=download, effect=Effect(seconds=steps[0].effect.seconds))
    return [first, *tree.rewritten(tuple(steps[1:]), using)]
