"""The files of one lesson: those that its sentence names, that it had open, and that it downloaded."""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from deskhand.language.spans import Span
from deskhand.papers.finding import papers_in
from deskhand.papers.sheets.listings import listings_in
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.step_parts import slots_of
from deskhand.task.model.steps import Step
from deskhand.task.text import template
from deskhand.task.text.file_endings import PAPER_ENDINGS, SHEET_ENDINGS
from deskhand.teaching.files.items import FileItem, PaperItem, RowItem, best_item
from deskhand.teaching.files.rounds import FileRounds, entered_by, rounds_in
from deskhand.teaching.files.viewing import FileViewers
from deskhand.teaching.slots.sentence import Sentence

MOST_SEARCHED = 50  # files of a folder, for those that the lesson did
Locate = Callable[[str], Path | None]


@dataclass(eq=False)
class LessonFile:
    path: Path
    span: Span | None = None  # where the sentence names it
    name: str = ""  # of its slot or its download, once it has one
    since: int = 0  # the id of the step that downloaded it
    paper: PaperItem | None = None  # for a folder, that of the first round
    items: list[FileItem] = field(default_factory=list)  # what a loop can go through

    @property
    def is_a_sheet(self) -> bool:
        return self.path.suffix.lower() in SHEET_ENDINGS and not self.path.is_dir()


class FileLoop(NamedTuple):
    file: LessonFile
    rounds: FileRounds
    items: list[FileItem | None]  # that of each round; the first is known
    quantifier: Span


class LessonFiles:
    def __init__(self, sentence: Sentence, locate: Locate, warn: Callable[[str], None] = lambda message: None) -> None:
        self._sentence, self._warn = sentence, warn
        self.files = list(_named_in(sentence, locate))
        self.loop: FileLoop | None = None
        self.viewers = FileViewers([], {})  # those of the files that are used

    def note_opened(self, command: Sequence[str], folder: str) -> None:
        """Take note of the file that a window of the lesson was opened with."""
        for path in (Path(folder, word.removeprefix("file://")) for word in command[1:]):
            is_known = any(path == one.path or path.parent == one.path for one in self.files)
            if path.suffix.lower() in PAPER_ENDINGS and path.is_file() and not is_known:
                self.files.append(LessonFile(path))

    def with_pastes_typed(self, steps: list[Step], pasted_by: Callable[[int], str]) -> list[Step]:
        for file in self.files:
            if not (viewers := self._viewers_of([file])).are_worked_in(steps):
                typed = viewers.with_pastes_typed(steps, pasted_by)
                steps = typed if typed != steps and self._supplies(file, typed) else steps
        return steps

    def first_round(self, steps: list[Step]) -> list[Step]:
        """Keep the files that the lesson typed from. Return its steps without looking at those, and later rounds."""
        downloads = [(step, Path(self._sentence.values[step.download.name])) for step in steps if step.download]
        self.files += [
            LessonFile(path, name=step.download.name, since=step.id)
            for step, path in downloads
            if step.download and path.suffix.lower() in PAPER_ENDINGS
        ]
        for file in list(self.files):
            own = self._as_plain_text(steps, file)
            viewers = self._viewers_of([file])
            if viewers.are_worked_in(own) or viewers.still_feed(own) or not self._supplies(file, own):
                self.files.remove(file)
            else:
                self._sentence.forget(_names_in(steps) - _names_in(own))
                steps = own
        self.viewers = self._viewers_of(self.files)
        kept = self.viewers.without_looking(steps)
        self._sentence.forget((_names_in(steps) - _names_in(kept)) & {slot.name for slot in self._sentence.slots})
        if (quantifier := self._sentence.quantifier) and (loop := next(self._loops(kept, quantifier), None)):
            self.loop, self._sentence.quantifier, self._sentence.may_be_about_rows = loop, None, False
            return [*loop.rounds.before, *loop.rounds.body, *loop.rounds.after]
        self.files = [one for one in self.files if not one.path.is_dir()]
        return kept

    def slot_of(self, file: LessonFile) -> str:
        hint = "folder" if file.path.is_dir() else "file"
        file.name = file.name or self._sentence.claim_file(file.span, str(file.path), hint)
        return file.name

    def _viewers_of(self, files: Sequence[LessonFile]) -> FileViewers:
        inner = [path for one in files if one.path.is_dir() for path in papers_in(one.path)]
        subjects = [one.paper.view.document.subject for one in files if one.paper]
        return FileViewers(
            [*(one.path.name for one in files), *(one.name for one in inner), *subjects], self._sentence.values
        )

    def _as_plain_text(self, steps: list[Step], file: LessonFile) -> list[Step]:
        """A typed text was taken for a slot if the file's path has it too, or if it happens to be today's date."""
        sentence = self._sentence
        own = file.span or Span(0, 0)
        inside = [
            slot.name
            for slot in sentence.slots
            if slot.offer == "today"
            or any(span != own and span.overlaps(own) for span in sentence.spans_of([slot.name]))
        ]
        values = {name: sentence.values[name] for name in inside}

        def plain(text: str) -> str:
            parts = (
                one.filled(values) if isinstance(one, template.Hole) and one.name in values else one
                for one in template.parts(text)
            )
            return "".join(template.escape(one) if isinstance(one, str) else str(one) for one in parts)

        return list(tree.with_templates(tuple(steps), plain)) if values else steps

    def _texts_in(self, steps: Sequence[Step], file: LessonFile) -> list[str]:
        viewers = self._viewers_of([file])
        return [
            text for step in steps if step.id > file.since and (text := entered_by(step)) and not viewers.show(step)
        ]

    def _supplies(self, file: LessonFile, steps: Sequence[Step]) -> bool:
        """Read the file, and return whether it has one of the texts that were entered elsewhere."""
        if not (texts := self._texts_in(steps, file)):
            return False
        try:
            if file.is_a_sheet:
                file.items = [RowItem(listing, line) for listing in listings_in(file.path) for line in listing.lines]
            elif file.path.is_dir():
                file.items = list(_readable(papers_in(file.path)[:MOST_SEARCHED], texts))
            else:
                file.paper = PaperItem(file.path, texts)
                file.items = [*file.paper.rows]
        except BadInput as error:
            self._warn(f"I took no values from that file. {error}")
            return False
        return any(
            len(text) > 1 and item.has(text) for item in ([file.paper] if file.paper else file.items) for text in texts
        )

    def _loops(self, steps: list[Step], quantifier: Span) -> Iterator[FileLoop]:
        """The file that is meant is the first after "every". Each entry may be the one with which a round begins."""
        for file in sorted(self.files, key=lambda one: not one.span or one.span.start < quantifier.start):
            entries = [n for n, step in enumerate(steps) if entered_by(step) and not self.viewers.show(step)]
            ways = filter(None, map(partial(self._loop_from, steps, file, quantifier), entries))
            if loop := max(ways, key=self._merit, default=None):
                if isinstance(loop.items[0], PaperItem):
                    file.paper = loop.items[0]
                yield loop

    def _loop_from(self, steps: list[Step], file: LessonFile, quantifier: Span, first: int) -> FileLoop | None:
        if not (having := [item for item in file.items if item.has(entered_by(steps[first]))]):
            return None
        rounds = rounds_in(steps, first, having[0].has)
        if not (own := best_item(having, self._texts_in(rounds.body, file), lambda item: True)):
            return None
        rounds, items = rounds_in(steps, first, own.has), list[FileItem | None]([own])
        for later in rounds.later:
            items.append(
                best_item(file.items, self._texts_in(later, file), lambda item: all(item is not one for one in items))
            )
        return FileLoop(file, rounds, items, quantifier)

    def _merit(self, loop: FileLoop) -> int:
        rounds = zip(loop.items, (loop.rounds.body, *loop.rounds.later), strict=True)
        return sum(item.has(text) for item, steps in rounds if item for text in self._texts_in(steps, loop.file))


def _names_in(steps: Sequence[Step]) -> set[str]:
    return {name for step in steps for name in slots_of(step)}


def _readable(files: Sequence[Path], texts: Sequence[str]) -> Iterator[PaperItem]:
    """Stop once each text with a digit has been found, as a scan takes seconds."""
    lacking = {text for text in texts if re.search(r"\d", text)} or set(texts)
    for item in (PaperItem(file, texts) for file in files):
        with contextlib.suppress(BadInput):
            lacking = {text for text in lacking if not item.has(text)}
            yield item
        if not lacking:
            return


def _named_in(sentence: Sentence, locate: Locate) -> Iterator[LessonFile]:
    """A folder without a slash in its name counts only after "in" or "from", and in a sentence with "every"."""
    taken: list[Span] = []
    for span in sorted(sentence.runs, key=lambda one: (one.start - one.end, one.start)):
        text, lead = sentence[span], sentence.text[: span.start].rstrip("\"'“‘ ")
        is_a_file = text.lower().endswith((*PAPER_ENDINGS, *SHEET_ENDINGS))
        is_a_folder = sentence.quantifier and (re.search(r"[/\\]", text) or re.search(r"\b(?:in|from|folder)$", lead))
        if (is_a_file or is_a_folder) and not any(map(span.overlaps, taken)) and (path := locate(text)):
            taken.append(span)
            yield from [LessonFile(path, span)] * (is_a_file != path.is_dir())
