"""Describes a cell as its user would: by its heading and its record, as the next empty one, or by its address."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from deskhand.language.spans import Span
from deskhand.screen.sheets.grid import heading_row
from deskhand.task.display.geometry import Box
from deskhand.task.display.sheet import CellAt, letters_of
from deskhand.task.model.locators import GridLocator, Scope, TextLocator
from deskhand.task.text.template import Hole, escape
from deskhand.teaching.sheets.sheet_log import Landing
from deskhand.teaching.slots.sentence import Sentence


class CellDescriber:
    def __init__(self, landing: Landing, box: Box, sentence: Sentence) -> None:
        """`box` is the cell's place in the window of the lesson."""
        self._cell, self._glimpse, self._box, self._sentence = landing.cell, landing.glimpse, box, sentence
        row = heading_row(self._glimpse.rows)
        self._heading_row = row if row is not None and row < self._cell.row else None

    @property
    def heading(self) -> str:
        return self._heading_of(self._cell.column)

    def locator(self, entered: Collection[CellAt]) -> GridLocator:
        """`entered` are the cells that the lesson has typed into before, which cannot name their row."""
        cell = self._cell
        plain = GridLocator(self._box, name=self._sentence.generalise(self._glimpse.name), role="cell")
        if spans := self._sentence.spans_said(str(cell)):
            return replace(plain, scopes=self._said_address(spans[0]))
        new_rows = {one.row for one in entered if one.row >= self._glimpse.free_row}
        if cell.row in new_rows and cell.row == max(new_rows):
            return replace(plain, scopes=(self._column(),), vacant=True)
        if cell.row == max(new_rows, default=self._glimpse.free_row - 1) + 1 and self._glimpse.free_row:
            return replace(plain, scopes=(self._column(),), vacant=True, after_last=True)
        return replace(plain, scopes=(self._row(entered), self._column()))

    def _heading_of(self, column: int) -> str:
        row = self._heading_row
        return "" if row is None else self._glimpse.text(CellAt(row, column)) or ""

    def _words(self, text: str, shown: str) -> TextLocator:
        return TextLocator(self._box, text=text, shown=shown)

    def _said_address(self, span: Span) -> tuple[Scope, Scope]:
        letters = letters_of(self._cell.column)
        middle = span.start + len(letters)
        column = self._sentence.claim(Span(span.start, middle), "column", "", "letters")
        row = self._sentence.claim(Span(middle, span.end), "row", "", "digits")
        return self._numbered(str(row)), self._lettered(str(column), letters)

    def _numbered(self, text: str) -> Scope:
        return Scope("in", self._words(text, str(self._cell.row + 1)), leading=True)

    def _lettered(self, text: str, shown: str) -> Scope:
        return Scope("column", self._words(text, shown), leading=True)

    def _fixed_column(self, column: int) -> Scope:
        if heading := self._heading_of(column):
            return Scope("column", self._words(escape(heading), heading))
        return self._lettered(letters_of(column), letters_of(column))

    def _column(self) -> Scope:
        """The heading is a slot if the sentence names it as one of several, as in "the West stock"."""
        scope, sentence = self._fixed_column(self._cell.column), self._sentence
        for span in sentence.spans_said(self.heading) if self.heading else ():
            if sentence.may_be_chosen(span) and sentence.is_particular(span):
                return replace(scope, key=replace(scope.key, text=str(sentence.claim(span, "column", ""))))
        return scope

    def _row(self, entered: Collection[CellAt]) -> Scope:
        """A row is known by what the sentence says of it, or else by its first words, or else by its number."""
        row, texts = self._cell.row, enumerate(self._glimpse.rows.get(self._cell.row, ()))
        keys = {column: text for column, text in texts if text and CellAt(row, column) not in (self._cell, *entered)}
        for column, text in keys.items():
            if hole := self._hole_for(text, self._heading_of(column)):
                return self._keyed(column, str(hole), text)
        worded = [(column, text) for column, text in keys.items() if re.search(r"[^\W\d]", text)]
        if worded and worded[0][0] < self._cell.column:
            return self._keyed(worded[0][0], escape(worded[0][1]), worded[0][1])
        return self._numbered(str(row + 1))

    def _keyed(self, column: int, template: str, shown: str) -> Scope:
        return Scope("in", replace(self._words(template, shown), scopes=(self._fixed_column(column),)))

    def _hole_for(self, text: str, heading: str) -> Hole | None:
        sentence = self._sentence
        if re.search(r"\d\D+\d", text) and (hole := sentence.date_hole(text, heading)):
            return hole
        spans = (span for span in sentence.spans_said(text) if sentence.may_be_chosen(span))
        span = next((span for span in spans if sentence.is_whole_name(span)), None)
        return sentence.claim(span, heading, "row") if span else sentence.reading_of(text)
