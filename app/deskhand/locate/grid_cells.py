"""Finds the one cell of a grid that a locator describes, or says why there is none."""

import difflib

from deskhand.screen.matching import is_same
from deskhand.screen.sheets.grid import Grid
from deskhand.task.display.sheet import CellAt, cell_named
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import GridLocator, Scope
from deskhand.task.text.template import Values, fill


def cell_in(grid: Grid, locator: GridLocator, values: Values) -> CellAt:
    if (taught := fill(locator.name, values)) != grid.sheet.name:
        raise Stuck(f'"{grid.sheet.name}" is in front, and I was taught on "{taught}". Choose that one, and try again.')
    scopes = {scope.relation: scope for scope in locator.scopes}
    column = _heading(grid, scopes["column"], values).column
    if "in" in scopes:
        return CellAt(_row(grid, scopes["in"], values), column)
    return CellAt(grid.free_row if locator.after_last else max(grid.free_row - 1, 0), column)


def _heading(grid: Grid, scope: Scope, values: Values) -> CellAt:
    """A column that is known by its letters has its heading above the first row."""
    name = fill(scope.key.text, values)
    lettered = cell_named(f"{name}1") if scope.leading else None
    found = [lettered._replace(row=-1)] if lettered else [] if scope.leading else grid.headings_like(name)
    if len(found) > 1:
        raise Stuck(f'The sheet has {len(found)} columns "{name}", and I will not guess which one you mean.')
    if not found:
        raise Stuck(f'The sheet has no column "{name}".')
    return found[0]


def _row(grid: Grid, scope: Scope, values: Values) -> int:
    name = fill(scope.key.text, values)
    if scope.leading:
        if not (cell := cell_named(f"A{name}")):
            raise Stuck(f'"{name}" is not the number of a row.')
        return cell.row
    texts = grid.column_under(_heading(grid, scope.key.scopes[0], values))
    rows = [row for row, text in texts.items() if is_same(text, name, True)]
    if len(rows) > 1:
        places = " and ".join(str(row + 1) for row in rows[:4])
        raise Stuck(f'"{name}" is in row {places}, and I will not guess which one you mean.')
    if not rows:
        nearest = "".join(f' The nearest was "{one}".' for one in difflib.get_close_matches(name, texts.values(), 1))
        raise Stuck(f'I could not find "{name}" in the {len(texts)} rows of the sheet.{nearest}')
    return rows[0]
