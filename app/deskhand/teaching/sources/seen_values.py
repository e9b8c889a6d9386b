"""Finds the values that a lesson's screens showed in a place that can be found again."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from deskhand.controls.lesson_view import Scene
from deskhand.language.spans import occurrences
from deskhand.screen.contents.written_lines import written_lines
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.lists.row_cells import ShownRow
from deskhand.screen.lists.shown_lists import ShownList, lists_like
from deskhand.screen.matching import tidy
from deskhand.screen.relations import is_level, labels_of
from deskhand.screen.sheets.grid import heading_row
from deskhand.screen.transition import Transition
from deskhand.task.display.accessible import Role, State
from deskhand.task.display.geometry import Point
from deskhand.task.display.sheet import CellAt, SheetGlimpse
from deskhand.task.model.steps import Pointed, Read
from deskhand.task.text.secret_words import names_a_secret
from deskhand.task.text.template import NUMBER
from deskhand.teaching.sheets.cell_locators import CellDescriber
from deskhand.teaching.sheets.sheet_log import Landing, SheetLog
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.sources.line_parts import LinePart, parts_of

MOST_LABELLED = 40  # for each screen and typed text, as finding a label means looking at all other texts
MOST_READ_OFF = 40  # texts of a screen without a tree
LONGEST_VALUE, MOST_LABEL_WORDS = 200, 5
_CHROME: frozenset[Role] = frozenset(("menu", "navigation", "status", "tab", "button", "header"))


@dataclass(frozen=True, eq=False)
class SeenValue:
    scene: Scene
    element: Element
    text: str
    label: str
    point: Point
    peers: tuple[str, ...] = ()
    key: "SeenValue | None" = None  # another seen value, which names the row that this one is in
    cell: Landing | None = None  # where it is in a spreadsheet
    part: LinePart | None = None  # where it is in a line of plain text

    def scene_of(self, read: Read) -> Scene:
        """Return the scene that pointing at the value would have made."""
        screen = self.scene.screen
        return Scene(read, screen, Transition(screen, screen, [], False), self.point)


class SeenScreen:
    """One screen of the lesson."""

    def __init__(
        self, scene: Scene, sentence: Sentence, sheet: Sequence[SheetGlimpse] = (), worked: bool = True
    ) -> None:
        """`sheet` has the window's glimpses, the latest first. Without `worked`, the scene's step went elsewhere."""
        self.scene, self._screen, self._sentence = scene, scene.screen, sentence
        self._sheet, self.is_worked_in = sheet, worked
        self._labelled: dict[Element, list[SeenValue]] = {}
        self._cells: dict[CellAt | LinePart, Element] = {}

    @cached_property
    def lists(self) -> list[ShownList]:
        """The lists of records. The lines of a form, or of labels and their values, are none."""
        lists = (one for one in lists_like(self._screen, None) if len(one.rows) > 1)
        return [one for one in lists if one.headings or len(one.columns) > 2]

    @cached_property
    def _loose(self) -> list[Element]:
        """The texts that are in no list, and the fields that showed a value."""
        listed = {element for one in self.lists for element in one.members}
        fields = [
            one for one in self._screen.told if one.role in INPUTS and one.value and State.MASKED not in one.states
        ]
        texts = [one for one in self._screen.texts if not one.nearest(INPUTS) and not one.nearest(_CHROME)]
        free = [one for one in (*texts, *fields) if one.box.area and listed.isdisjoint(one.lineage())]
        return self._screen.affordable(free, MOST_READ_OFF)

    def shows(self, text: str) -> bool:
        """Return whether the text stands anywhere in the window, even where no run could find it again."""
        told = (f"{one.name} {one.value or ''}" for one in self._screen.told)
        cells = (cell for glimpse in self._sheet for row in glimpse.rows.values() for cell in row)
        pixels = self._screen.pixels
        return any(text in one for one in (*told, *cells)) or bool(pixels.find_text(text, pixels.root, True, True))

    def labelled(self, may_matter: Callable[[str], bool]) -> list[SeenValue]:
        found = [one for one in self._loose if 0 < len(text_of(one)) <= LONGEST_VALUE and may_matter(text_of(one))]
        for element in found[:MOST_LABELLED]:
            if element not in self._labelled:
                self._labelled[element] = [one for one in self._values_in(element) if not names_a_secret(one.label)]
        return [value for element in found[:MOST_LABELLED] for value in self._labelled[element]]

    def _values_in(self, element: Element) -> Iterator[SeenValue]:
        text, box = text_of(element), element.box

        def inside(start: int, end: int, label: str) -> SeenValue:
            point = round(box.x + box.w * (start + end) / 2 / len(text)), round(box.cy)
            return SeenValue(self.scene, element, text[start:end], label, point)

        own_label, colon, rest = text.partition(": ")
        numbers = list(re.finditer(rf"(?<![\w-]){NUMBER}(?!\w)", text)) if element.value is None else []
        if element.value is None and colon and _is_a_label(own_label):
            yield inside(len(text) - len(rest), len(text), own_label)
        elif label := self._label_of(element):
            yield SeenValue(self.scene, element, text, label, box.centre)
        elif re.search(r"[^\W\d_]{3}", text):  # as in "Order 4411" or "12 items in stock"
            for found in numbers:
                words = text[: found.start()].split()[-1:] or text[found.end() :].split()[:1]
                yield inside(*found.span(), "".join(words).strip("#:"))

    def _label_of(self, element: Element) -> str:
        if element.value is not None and element.name:
            return element.name
        text = text_of(element)
        for label in labels_of(self._screen, element)[:1] if not text.endswith(":") else ():
            # Under a heading or another line, any text may stand. Only a value is told by its form.
            is_bound = label.name.strip().endswith(":") or is_level(label.box, element.box)
            is_a_value = bool(re.search(r"[\d@]", text)) or element.box.x > label.box.x + 2
            if _is_a_label(label.name) and (is_bound or is_a_value) and not label.nearest(frozenset(("heading",))):
                return label.name.strip(" :*")
        return ""

    def in_rows(self, keys: Sequence[SeenValue]) -> Iterator[SeenValue]:
        """Yield the cells of the row that the user went on to work in, and of each that a known value names."""
        by_text = {key.text: key for key in keys}
        known = {value.casefold() for value in self._sentence.values.values()}
        said = {self._sentence[span].casefold() for span in self._sentence.runs if self._sentence.may_be_chosen(span)}
        pointed = self.scene.element if self.is_worked_in and isinstance(self.scene.step, Pointed) else None
        yield from self._in_the_sheet(known | said)
        yield from () if self.is_worked_in else self._in_the_text(names_said(self._sentence))
        for shown, rows_by_word in zip(self.lists, self._rows_by_word, strict=True):
            for names, key in (
                (known, None),
                (said, None),
                *(({text.casefold()}, key) for text, key in by_text.items()),
            ):
                named = list({id(row): row for name in names for row in rows_by_word.get(name, ())}.values())
                named = named or _rows_with_a_part(rows_by_word, known if names is known else set())
                yield from self._cells_of(named[0], shown, names, key) if len(named) == 1 else ()
            if pointed and self._sentence.quantifier and (row := shown.row_of(pointed)):
                yield from self._cells_of(row, shown, set(), None)

    def _in_the_sheet(self, names: set[str]) -> Iterator[SeenValue]:
        """Yield the cells of the one row of a spreadsheet that one of these names is in."""
        holders = {row: glimpse for glimpse in reversed(self._sheet) for row in glimpse.rows}
        named = [
            (row, glimpse)
            for row, glimpse in holders.items()
            if row != heading_row(glimpse.rows)
            and any(may_name(one) and one.casefold() in names for one in glimpse.rows[row])
        ]
        for row, glimpse in named if len(named) == 1 else ():
            box = self._screen.canvas.from_screen(glimpse.box)
            for column, text in enumerate(glimpse.rows[row]):
                if text and text.casefold() not in names:
                    landing = Landing(CellAt(row, column), glimpse)
                    heading = CellDescriber(landing, box, self._sentence).heading
                    peers = tuple(glimpse.text(CellAt(other, column)) or "" for other in glimpse.rows if other)
                    element = self._cells.setdefault(landing.cell, Element("cell", box))
                    if not names_a_secret(heading):
                        yield SeenValue(self.scene, element, text, heading, box.centre, peers, cell=landing)

    def _in_the_text(self, names: Sequence[str]) -> Iterator[SeenValue]:
        """Yield the parts of the one line of a plain text that has the most of these names."""
        counts = {line: sum(bool(occurrences(name, line.name)) for name in names) for line in self._lines}
        most = max(counts.values(), default=0)
        named = [line for line, count in counts.items() if count == most]
        for line in named if most and len(named) == 1 < len(counts) else ():
            for part in parts_of(tidy(line.name), names):
                element = self._cells.setdefault(part, Element("field", line.box, part.text, line.parent))
                if not names_a_secret(part.label):
                    yield SeenValue(self.scene, element, part.text, part.label, line.box.centre, part=part)

    @cached_property
    def _lines(self) -> list[Element]:
        return [line for line in written_lines(self._screen.root) if len(line.name) <= LONGEST_VALUE]

    def has_a_cell(self, text: str) -> bool:
        in_sheet = (cell for glimpse in self._sheet for row in glimpse.rows.values() for cell in row)
        return text in in_sheet or any(text.casefold() in words for words in self._rows_by_word)

    @cached_property
    def _rows_by_word(self) -> list[dict[str, list[ShownRow]]]:
        indexes: list[dict[str, list[ShownRow]]] = [{} for _ in self.lists]
        for shown, index in zip(self.lists, indexes, strict=True):
            for row in shown.rows if self._screen.sees_beyond_view else self._worth_reading(shown):
                for word in filter(may_name, row.words):
                    index.setdefault(word.casefold(), []).append(row)
        return indexes

    def _worth_reading(self, shown: ShownList) -> list[ShownRow]:
        """Reading pixels is slow, so this gives only the rows in which a value of the sentence is found."""
        values = filter(may_name, self._sentence.values.values())
        found = (text for value in values for text in self._screen.find_text(value, self._screen.root, True))
        named = [row for text in found if (row := shown.row_of(text))]
        return list({id(row): row for row in named or shown.rows[: MOST_READ_OFF // 4]}.values())

    def _cells_of(self, row: ShownRow, shown: ShownList, names: set[str], key: SeenValue | None) -> Iterator[SeenValue]:
        for cell in row.cells:
            if not (cell.is_button or cell.element.is_part or cell.text.casefold() in names):
                peers = tuple(other.text(row.column_of(cell)) for other in shown.rows[:MOST_LABELLED])
                yield SeenValue(self.scene, cell.element, cell.text, cell.label, cell.element.box.centre, peers, key)


def seen_screens(
    scenes: Iterable[Scene], glances: Iterable[Scene], sheets: SheetLog, sentence: Sentence
) -> list[SeenScreen]:
    """Return all that the user had before their eyes, in its order."""
    screens = []
    for scene, worked in (*((one, False) for one in glances), *((one, True) for one in scenes)):
        sheet = sheets.before(scene.step.id, scene.screen.window.id)
        screens.append(SeenScreen(scene, sentence, sheet, worked))
        # A tree says nothing of what a canvas shows, such as the cells of some spreadsheet programs.
        is_drawn = (
            worked and isinstance(scene.step, Pointed) and not scene.screen.measures_like(scene.step.target.traits)
        )
        if is_drawn and not sheet:
            screens.append(SeenScreen(dataclasses.replace(scene, screen=scene.screen.pixels), sentence))
    return sorted(screens, key=lambda one: one.scene.step.id)


def _rows_with_a_part(rows_by_word: dict[str, list[ShownRow]], names: set[str]) -> list[ShownRow]:
    """A value also names a row where it is only a part of a cell, as "memo7" is of "memo7.mp3"."""
    parts = list(filter(may_name, names))
    words = {word for part in parts for word in rows_by_word if part in word and occurrences(part, word)}
    held = (rows for word, rows in rows_by_word.items() if word in words) if words else ()
    return list({id(row): row for rows in held for row in rows}.values())


def text_of(element: Element) -> str:
    return tidy(element.name if element.value is None else element.value)


def _is_a_label(text: str) -> bool:
    return (
        0 < len(text.split()) <= MOST_LABEL_WORDS
        and bool(re.search(r"[^\W\d_]{2}", text))
        and not re.search(r"\d{3}|@", text)
    )


def may_name(text: str) -> bool:
    return len(text) > 2


def names_said(sentence: Sentence) -> list[str]:
    said = (*sentence.spans_of(), *sentence.free_values())
    return [sentence[span] for span in said if may_name(sentence[span]) and sentence.is_particular(span)]
