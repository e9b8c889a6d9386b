"""Offers the values of a lesson's files as sources of its texts, and notes which of them were used."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple, cast

from msgspec.structs import replace

from deskhand.language.spans import Span
from deskhand.papers.layouts.learning import Offer
from deskhand.papers.sheets.listings import Listing, listings_in, looked_up, same_key
from deskhand.task import step_risk
from deskhand.task.errors import Stuck
from deskhand.task.model.steps import Step
from deskhand.task.model.value_types import LookedUp, Named, Value
from deskhand.teaching.files.items import Filed, FileItem, Place, RowItem
from deskhand.teaching.files.lesson_files import LessonFile, LessonFiles
from deskhand.teaching.files.rounds import entered_by, pairs_in
from deskhand.teaching.slots.sentence import Sentence


class FileValue(NamedTuple):
    filed: Filed
    later: Callable[[int], str]  # what stands in its place in the later round with this index
    take: Callable[[str], Value]  # it makes the value a part of the task, and is given the label of the field


class Used(NamedTuple):
    file: LessonFile
    place: Place
    name: str
    later: Callable[[int], str]
    peers: tuple[str, ...] = ()


class FileSources:
    def __init__(self, files: LessonFiles, sentence: Sentence) -> None:
        self.files, self._sentence, self._loop = files, sentence, files.loop
        self.used: list[Used] = []

    @property
    def is_a_run_for_each(self) -> bool:
        """Whether each row is a whole job, and not a part of one form that is begun before the rows or sent after."""
        if not (loop := self._loop) or not (loop.file.is_a_sheet or loop.file.path.is_dir()):
            return False
        enters = any(step_risk.enters(step, None) and not step.signs_in for step in loop.rounds.before)
        sends = any(
            step.commits or (step_risk.may_change_data(step) and not step.effect.saves) for step in loop.rounds.after
        )
        return loop.file.path.is_dir() or not loop.rounds.later or not (enters or sends)

    def _is_in_the_loop(self, step: int) -> bool:
        loop = self._loop
        return loop is not None and (self.is_a_run_for_each or any(one.id == step for one in loop.rounds.body))

    def values_for(self, text: str, step: int, known: Mapping[str, str]) -> Iterator[FileValue]:
        """`known` are the values that the task has by then, any of which may name a row of a workbook."""
        loop = self._loop
        for file in (one for one in self.files.files if one.since < step):
            is_looped = loop is not None and loop.file is file
            if loop and is_looped and loop.items[0] and self._is_in_the_loop(step):
                yield from self._of_item(file, loop.items[0], text, loop.items[1:])
            if file.paper and not file.path.is_dir():
                paper, own = file.paper, self._of_item(file, file.paper, text, None)
                yield from (one for one in own if not (is_looped and paper.is_in_a_row(cast(Offer, one.filed.place))))
            elif file.is_a_sheet and not is_looped:
                yield from self._look_ups(file, known)

    def _of_item(
        self, file: LessonFile, item: FileItem, text: str, others: list[FileItem | None] | None
    ) -> Iterator[FileValue]:
        for filed in item.offers(text):
            later = partial(_text_in, others, filed)
            if not any(one.file is file and _is_same(one.place, filed.place) for one in self.used):
                yield FileValue(filed, later, partial(self._take, file, filed, later))

    def _take(self, file: LessonFile, filed: Filed, later: Callable[[int], str], label: str) -> Value:
        self.files.slot_of(file)
        if isinstance(filed.place, str) and self.is_a_run_for_each:
            name = self._sentence.add_slot(filed.label, filed.text)
        else:
            name = self._sentence.add_reading(label or filed.label, filed.text)
        self.used.append(Used(file, filed.place, name, later, filed.peers))
        return Named(name)

    def _look_ups(self, file: LessonFile, known: Mapping[str, str]) -> Iterator[FileValue]:
        said = [span for span in self._sentence.free_values() if not (file.span and span.overlaps(file.span))]
        keys: dict[str, str | Span] = {same_key(self._sentence[span]): span for span in said}
        keys |= {same_key(value): name for name, value in reversed(list(known.items()))}
        for listing in listings_in(file.path):
            for key_heading, key, row in _rows_named(listing, keys):
                for filed in (one for one in row.offers("") if one.label != key_heading):
                    later = partial(self._looked_up_later, file, filed, key_heading, key)
                    yield FileValue(filed, later, partial(self._look_up, file, filed.label, key_heading, key))

    def _look_up(self, file: LessonFile, heading: str, key_heading: str, key: str | Span, label: str) -> Value:
        name = key if isinstance(key, str) else self._sentence.claim(key, key_heading, "").name
        return LookedUp(heading, Named(self.files.slot_of(file)), key_heading, Named(name))

    def _looked_up_later(self, file: LessonFile, filed: Filed, key_heading: str, key: str | Span, number: int) -> str:
        if (own := self.later_values(number).get(key) if isinstance(key, str) else None) is None:
            return filed.text
        with contextlib.suppress(Stuck):
            return looked_up(file.path, filed.label, key_heading, own)
        return ""

    def later_values(self, number: int) -> dict[str, str]:
        return {one.name: one.later(number) for one in self.used}

    def later_texts(self, step: Step) -> dict[int, str]:
        """Return what each later round entered in this step's place, by the round's index."""
        if not (loop := self._loop):
            return {}
        rounds = enumerate(loop.rounds.later)
        pairs = ((n, steps, pairs_in(loop.rounds.body, steps)) for n, steps in rounds if loop.items[n + 1])
        return {n: entered_by(steps[own[step.id]]) for n, steps, own in pairs if step.id in own}


def _text_in(others: list[FileItem | None] | None, filed: Filed, number: int) -> str:
    if others is None:
        return filed.text
    return item.text_at(filed.place) if (item := others[number]) else ""


def _is_same(first: Place, second: Place) -> bool:
    if isinstance(first, Offer) and isinstance(second, Offer):
        return replace(first.field, name="") == second.field
    return first == second


def _rows_named(listing: Listing, keys: Mapping[str, str | Span]) -> Iterator[tuple[str, str | Span, RowItem]]:
    for heading, index in listing.headings.items():
        lines = [(key, line) for line in listing.lines if (key := same_key(line.cell(index))) in keys]
        for key, line in lines:
            if sum(other == key for other, _ in lines) == 1:
                yield heading, keys[key], RowItem(listing, line)
