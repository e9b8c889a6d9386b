"""Gathers all that a text of a lesson may have come from, and makes the steps that read what a run will need."""

import contextlib
import dataclasses
import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, TypeVar

from msgspec.structs import replace

from deskhand.controls.lesson_view import Scene
from deskhand.language.spans import Span
from deskhand.language.value_kinds import is_particular
from deskhand.locate.outcome import Found
from deskhand.locate.resolve import SearchHints, resolve
from deskhand.papers.layouts.learning import Offer
from deskhand.screen.element import Element
from deskhand.screen.matching import tidy
from deskhand.task import tree
from deskhand.task.errors import Stuck
from deskhand.task.model.step_parts import names_behind
from deskhand.task.model.steps import Read, Step
from deskhand.task.model.value_types import Extreme, Named, Summary, Value
from deskhand.task.text import notation
from deskhand.teaching.files.file_sources import FileSources, FileValue
from deskhand.teaching.files.items import is_a_copy
from deskhand.teaching.locators.sound_locators import place_of
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.sources.seen_readings import reading_of
from deskhand.teaching.sources.seen_values import SeenScreen, SeenValue
from deskhand.values.evaluation import Evaluator
from deskhand.values.search.sources import Source
from deskhand.values.search.text_matches import could_match

MOST_SCREENS = 12  # before each typed text
_FIGURES: tuple[Literal["sum", "average"] | Extreme, ...] = ("sum", "lowest", "highest", "average")
T = TypeVar("T")


class LessonSources:
    """A source has a name of its own here, and gets its name in the task only once it is `taken`."""

    def __init__(
        self,
        sentence: Sentence,
        scenes: dict[int, Scene],
        screens: Sequence[SeenScreen],
        first_id: int,
        files: FileSources | None,
    ) -> None:
        """The scenes of the new steps are added to `scenes`."""
        self._sentence, self._scenes, self._next_id = sentence, scenes, first_id
        self._screens = screens
        self._offered: dict[str, Span | SeenValue | FileValue] = {}
        self.files = files
        self._read: dict[Element, str] = {}
        self._figures: dict[SeenScreen, list[Source]] = {}
        self._unreadable: set[Element] = set()
        self._offering: list[SeenScreen] = []  # the screens that the last values were taken from
        self.readings: list[tuple[int, Read]] = []  # each with the id of the gesture that it comes before

    def for_text(
        self, text: str, step: int, known: Mapping[str, str], own: Sequence[str], only_copies: bool = True
    ) -> list[Source]:
        """`known` are the values that the task has by then. `own` are the texts that the lesson has entered so far.

        If a file has the very text, `only_copies` leaves out all that the text could be worked out from.
        """
        sentence, slots = self._sentence, {slot.name for slot in self._sentence.slots}
        sources = [
            Source(Named(name), value, "said" if name in slots else "read", name) for name, value in known.items()
        ]
        paths = [one.span for one in self.files.files.files if one.span] if self.files else []
        said = (span for span in sentence.free_values() if not any(map(span.overlaps, paths)))
        sources += [Source(self._offer(span), sentence[span], "said") for span in said]
        if self.files and (filed := self._filed(text, step, known, sources)):
            copies = [one for one in filed if is_a_copy(text, one.text, one.peers)]
            if copies and only_copies:
                return [one for one in copies if self.is_of_a_row(one)] or copies
            sources = [one for one in sources if not any(one.value == other.value for other in filed)] + filed
        is_worked_out = bool(re.search(r"\d", text))
        seen = self.seen(
            step, lambda shown: could_match(text, shown) or (is_worked_out and _is_a_quantity(shown)) or " " not in text
        )
        taken = {*known.values(), *own, *(source.text for source in sources)}
        sources += [
            Source(self._offer(one), one.text, "seen", one.label, one.peers) for one in seen if one.text not in taken
        ]
        screens = [screen for screen in self._screens_before(step) if screen.scene.screen.sees_beyond_view]
        if screens and notation.is_number(text):
            if screens[-1] not in self._figures:
                self._figures[screens[-1]] = list(self._figures_of(screens[-1]))
            sources += self._figures[screens[-1]]
        return sources

    def _filed(self, text: str, step: int, known: Mapping[str, str], named: Sequence[Source]) -> list[Source]:
        """Return the values of the files, with those that the task uses already."""
        assert self.files
        used = {Named(one.name): one.peers for one in self.files.used}
        found = [dataclasses.replace(one, origin="read", peers=used[one.value]) for one in named if one.value in used]
        values = self.files.values_for(text, step, known)
        return found + [
            Source(self._offer(one), one.filed.text, "read", one.filed.label, one.filed.peers) for one in values
        ]

    def in_round(self, sources: Sequence[Source], number: int) -> list[Source]:
        """Return the sources as they were in the later round with this index. What its screens showed is not known."""
        assert self.files
        known, slots = self.files.later_values(number), {slot.name for slot in self._sentence.slots}

        def text_of(source: Source) -> str:
            name = source.value.name if isinstance(source.value, Named) else ""
            if isinstance(what := self._offered.get(name), FileValue):
                return what.later(number)
            return known.get(name, source.text * (name in slots or isinstance(what, Span)))

        return [dataclasses.replace(one, text=text) for one in sources if (text := text_of(one))]

    def is_of_a_row(self, source: Source) -> bool:
        what = self._offered.get(source.value.name) if isinstance(source.value, Named) else None
        return isinstance(what, FileValue) and not isinstance(what.filed.place, Offer)

    def is_from_a_file(self, value: Value) -> bool:
        used = {one.name for one in self.files.used} if self.files else set()
        return any(name in used or isinstance(self._offered.get(name), FileValue) for name in names_behind(value))

    def seen(self, step: int, may_matter: Callable[[str], bool]) -> list[SeenValue]:
        """Return what showed before this gesture. Of a value that showed several times, it gives the first."""
        screens = self._offering = self._screens_before(step)
        labelled = [value for screen in screens for value in screen.labelled(may_matter)]
        keys = [
            value for screen in screens if any(one.lists for one in screens) for value in screen.labelled(is_particular)
        ]
        in_rows = [
            value
            for screen in screens
            for value in screen.in_rows([key for key in keys if key.scene.step.id <= screen.scene.step.id])
        ]
        found: dict[tuple[str, str], SeenValue] = {}
        for value in (*labelled, *in_rows):
            if value.element not in self._unreadable:
                found.setdefault((value.label, value.text), value)
        return list(found.values())

    def showed_elsewhere(self, text: str, step: int) -> bool:
        """Return whether the text stood in another main window than the one that this gesture is for."""
        screens = [one for one in self._screens_before(step) if one.scene.screen.window.kind == "main"]
        own = next((one.scene.screen.window.id for one in reversed(screens) if one.is_worked_in), None)
        return any(one.shows(text) for one in screens if one.scene.screen.window.id != own)

    def _screens_before(self, step: int) -> list[SeenScreen]:
        earlier = [screen for screen in self._screens if screen.scene.step.id <= step]
        is_new = [n == 0 or self._sentence.quantifier or screen.scene.is_a_new_view for n, screen in enumerate(earlier)]
        return list(itertools.compress(earlier, is_new))[-MOST_SCREENS:]

    def _figures_of(self, screen: SeenScreen) -> Iterator[Source]:
        """Yield the sum and the like of each column of numbers. A run reads that column in every row."""
        for shown in screen.lists:
            for column in shown.columns:
                texts, cell = [row.text(column) for row in shown.rows], shown.rows[0].cell(column)
                is_counted = column is shown.naming
                if not cell or not (is_counted or all(map(notation.is_number, filter(None, texts)))):
                    continue
                name = self._offer(
                    SeenValue(
                        screen.scene, cell.element, cell.text, column.label, cell.element.box.centre, tuple(texts)
                    )
                ).name
                evaluator = Evaluator({}, [{name: text} for text in texts])
                for summary in [Summary("count", name)] if is_counted else (Summary(one, name) for one in _FIGURES):
                    with contextlib.suppress(Stuck):
                        number = evaluator.number(summary)
                        label = f"{summary.function} {column.label}" + " total" * (summary.function == "sum")
                        yield Source(summary, f"{number:f}", "seen", label, ("0.5",))

    def _offer(self, what: Span | SeenValue | FileValue) -> Named:
        name = f"source {len(self._offered)}"
        self._offered[name] = what
        return Named(name)

    def are_of_the_row(self, value: object) -> bool:
        """Return whether the Value uses only texts of a loop's row, which the loop puts in by itself."""
        used = [self._offered.get(name) for name in names_behind(value)]
        return bool(self._sentence.quantifier and used) and all(
            isinstance(one, SeenValue) and one.peers for one in used
        )

    def taken(self, values: T, label: str = "") -> T | None:
        """Claim or read the sources of these Values. Return None if one cannot be read; it is not offered again.

        A value of a file that is typed alone is named after `label`, which is that of its field.
        """
        summed = {summary.column for summary in tree.records_in(values, Summary)}
        own = [one.name for one in tree.records_in(values, Named)]
        first = names_behind(values[0]) if isinstance(values, tuple) else set(own)
        names, look_ups, earlier = {}, dict[str, Value](), len(self.readings)

        def hint(name: str) -> str:
            return label if first == {name} else "" if name in first else f"other {label}"

        for name in (one for one in dict.fromkeys([*own, *sorted(summed)]) if one in self._offered):
            what = self._offered[name]
            if isinstance(what, Span):
                names[name] = self._sentence.claim(what, "", "").name
            elif isinstance(what, SeenValue):
                names[name] = self.read(what, name in summed)
            elif isinstance(value := what.take(hint(name)), Named):
                names[name] = value.name
            else:
                look_ups[name] = value

        def looked_up(record: Any) -> Any:
            return look_ups.get(record.name, record) if isinstance(record, Named) else record

        if all(names.values()):
            return tree.renamed(tree.rewritten(values, looked_up), names)
        self._drop_readings_after(earlier)
        return None

    def _drop_readings_after(self, count: int) -> None:
        """A reading that nothing uses could only make a run stop."""
        dropped = [read for _, read in self.readings[count:]]
        del self.readings[count:]
        names = {read.name for read in dropped}
        self._read = {element: name for element, name in self._read.items() if name not in names}
        self._sentence.forget(names)
        for read in dropped:
            del self._scenes[read.id]

    def read(self, seen: SeenValue, in_each_row: bool = False) -> str:
        """Add a step that reads the value, and return the reading's name, or "" if there can be no such step."""
        if seen.element not in self._read and (not seen.key or self.read(seen.key)):
            is_in_a_row = in_each_row or bool(seen.peers and self._sentence.quantifier)
            if step := reading_of(seen, self._sentence, self._next_id, is_in_a_row):
                scene = seen.scene if is_in_a_row else self._last_to_show(seen, step)
                step = replace(step, place=place_of(scene.screen))
                self._scenes[step.id], self._read[seen.element] = seen.scene_of(step), step.name
                self.readings.append((scene.step.id, step))
                self._next_id += 1
        if seen.element not in self._read:
            self._unreadable.add(seen.element)
        return self._read.get(seen.element, "")

    def _last_to_show(self, seen: SeenValue, read: Read) -> Scene:
        """A record that the lesson searched for is read after that search, as the next one may not show before it."""
        later = [one.scene for one in self._offering if one.scene.step.id > seen.scene.step.id]
        for scene in reversed(later) if seen.peers and not (seen.cell or seen.key) else ():
            if scene.screen.window.id == seen.scene.screen.window.id:
                found = resolve(read.target, scene.screen, self._sentence.values, SearchHints(), thorough=False)
                if isinstance(found, Found) and tidy(found.element.name) == seen.text:
                    return scene
        return seen.scene

    def with_readings(self, steps: Sequence[Step], detours: Sequence[Sequence[Step]]) -> list[Step]:
        """Put each new reading before the step that followed its screen. A detour to such a screen stays."""
        needed = [detour for detour in detours if any(detour[0].id < at <= detour[-1].id for at, _ in self.readings)]
        found = list(steps)
        for detour in needed:
            index = next((n for n, step in enumerate(found) if step.id > detour[0].id), len(found))
            found[index:index] = detour
        added = {read.id for _, read in self.readings}
        for at, read in self.readings:
            found.insert(
                next((n for n, one in enumerate(found) if one.id >= at and one.id not in added), len(found)), read
            )
        return found


def _is_a_quantity(text: str) -> bool:
    return bool(re.search(r"\d", text))
