"""Finds a loop's row again by what it shows, wherever it has moved to."""

import re
from collections.abc import Mapping

from deskhand.screen.lists.row_cells import ShownRow
from deskhand.screen.lists.shown_lists import ListFinder
from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.screen.screen import Screen
from deskhand.task.run import RowState

_AGE = re.compile(r"\b(?:just now|now|(?:\d+|an?|a few) ?(?:s|m|h|sec|min|hour)\w* ago)\b", re.IGNORECASE)


def identity_of(row: ShownRow) -> dict[str, str]:
    """Return the row's texts, without the labels of buttons that may come and go with the pointer."""
    texts = {key: text for key, text in row.texts.items() if " button#" not in key}
    return texts or row.texts


def _steady(texts: Mapping[str, str], is_exact: bool) -> dict[str, str]:
    """Leave out what changes by itself: an age, and the running number that a row may begin with."""
    steady = {key: _AGE.sub("", text) if is_exact else blurred(text) for key, text in texts.items()}
    first = next(iter(steady))
    return {
        key: text
        for key, text in steady.items()
        if key != first or len(steady) == 1 or not re.fullmatch(r"\d{1,3}\.?", text)
    }


def rows_showing(rows: list[ShownRow], texts: Mapping[str, str], loosely: bool = False) -> list[ShownRow]:
    """Return the rows that show all these texts. They may show more, as a row does under the pointer."""
    same = [row for row in rows if texts.items() <= row.texts.items()]
    if same or not loosely or not rows:
        return same
    is_exact = bool(rows[0].element.handle)
    wanted = _steady(texts, is_exact).items()
    return [row for row in rows if wanted <= _steady(identity_of(row), is_exact).items()]


class CurrentRow:
    """Finds the row that a loop has come to, on each new screen."""

    def __init__(
        self, finder: ListFinder, state: RowState, handled_twins: int, changes: bool, has_lookalikes: bool
    ) -> None:
        """`changes` says that a row leaves or looks different once it is handled.

        `has_lookalikes` says that another row differs from this one only in its age or its running number.
        """
        self.finder, self.state = finder, state
        self.handled_twins, self._changes, self._loosely = handled_twins, changes, not has_lookalikes
        self.is_touched = False  # a step may have changed what it shows
        self._handle = ""

    def equals_on(self, screen: Screen) -> list[ShownRow]:
        shown = self.finder.on(screen)
        return rows_showing(shown.rows, self.state.texts, self._loosely) if shown else []

    def on(self, screen: Screen) -> ShownRow | None:
        if self.is_touched and (row := self.as_it_is_now(screen)):
            return row
        if self.is_touched and self.state.twins > 1:  # the rows that still look as it did may all be its twins
            return None
        if row := self._among(self.equals_on(screen)):
            self._handle = row.element.handle
        return row

    def _among(self, equals: list[ShownRow]) -> ShownRow | None:
        state = self.state
        if len(equals) == state.twins:
            return equals[state.twin]
        is_any_right = self._changes or len(equals) == state.twins - self.handled_twins
        return equals[0] if 0 < len(equals) < state.twins and is_any_right else None

    def as_it_is_now(self, screen: Screen) -> ShownRow | None:
        """Find the row by its title alone, because its other texts may have changed."""
        shown = self.finder.on(screen)
        titled = [row for row in (shown.rows if shown else ()) if self.state.title in row.texts.values()]
        same = [row for row in titled if self._handle and row.element.handle == self._handle]
        return same[0] if same else titled[0] if len(titled) == 1 and self.state.is_named else None
