"""Gives a model the text of a whole page, sheet or file, also what is out of view."""

import itertools
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

from deskhand.agent.prompt import quoted
from deskhand.agent.screen_view import ScreenView, shown_as
from deskhand.desktop.protocol import Accessibility, Sheet
from deskhand.papers.opening import document_of
from deskhand.papers.sheets.listings import listings_in
from deskhand.screen.matching import tidy
from deskhand.screen.screen import Screen
from deskhand.screen.sheets.grid import Grid
from deskhand.task.display.sheet import CellAt
from deskhand.task.text.file_endings import SHEET_ENDINGS

MOST_CHARACTERS = 16_000
FIRST_ROWS, LAST_ROWS, MOST_ROWS = 20, 3, 1000  # of a sheet: on each turn, and in all
Line = list[str]


def with_what_the_application_tells(view: ScreenView, tree: Accessibility, secrets: Collection[str]) -> ScreenView:
    if not view.screens:
        return view
    window = view.screens[-1].window
    parts = urlsplit(tree.page(window))  # a query often holds a key
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{unquote(parts.path)}" * bool(parts.scheme)
    view = replace(view, address=shown_as(address, secrets))
    if not (sheet := tree.sheet(window)):
        return view
    end = (grid := Grid(sheet)).free_row
    rows = [*range(min(end, FIRST_ROWS)), *range(end - LAST_ROWS, end)]
    about = f"The sheet {quoted(sheet.name)} has {end} rows. The cursor is in {sheet.cursor() or 'several cells'}."
    return replace(
        view,
        is_whole=end <= FIRST_ROWS + LAST_ROWS,
        sheet=sheet,
        cells=[about, *bounded(_cells_of(grid, rows), secrets)],
    )


def lines_on(screen: Screen, sheet: Sheet | None) -> Iterable[Line]:
    if sheet:
        return _cells_of(grid := Grid(sheet), range(min(grid.free_row, MOST_ROWS)))
    parts = (one for one in screen.elements if (one.is_text and not one.is_part) or one.value)
    return (
        list(dict.fromkeys(words for one in line if (words := tidy(one.value or one.name))))
        for _, line in itertools.groupby(parts, lambda one: one.record or one)
    )


def lines_in(file: Path) -> Iterator[Line]:
    if file.suffix.lower() in SHEET_ENDINGS:
        for listing in listings_in(file):
            yield list(listing.headings)
            yield from ([str(line.cell(index) or "") for index in listing.headings.values()] for line in listing.lines)
        return
    phrases = document_of(file).phrases
    starts = [n for n, one in enumerate(phrases) if not n or not one.is_level_with(phrases[n - 1])]
    for start, end in itertools.pairwise([*starts, len(phrases)]):
        yield [one.text for one in sorted(phrases[start:end], key=lambda one: one.left)]


def bounded(lines: Iterable[Line], secrets: Collection[str]) -> list[str]:
    kept, room = [], MOST_CHARACTERS
    for line in filter(None, lines):
        kept.append(quoted([shown_as(text, secrets) for text in line])[:room])
        if (room := room - len(kept[-1])) <= 0:
            return [*kept, "It goes on, but that is all that I can give you. Narrow it down with a search or a filter."]
    return kept


def _cells_of(grid: Grid, rows: Iterable[int]) -> Iterator[Line]:
    for row, texts in grid.rows(rows, range(grid.width)).items():
        yield [f"{CellAt(row, column)}: {text}" for column, text in enumerate(texts) if text]
