"""Fills or reads a cell of a spreadsheet program, wherever its row and its column have moved to."""

from collections.abc import Callable

from deskhand.controls.control import Control
from deskhand.controls.hands import ANSWER_SECONDS, Hands, Spot
from deskhand.locate.grid_cells import cell_in
from deskhand.screen.element import Element
from deskhand.screen.matching import LONGEST_QUOTE
from deskhand.screen.sheets.cell_values import holds, looks_like_a_formula
from deskhand.screen.sheets.grid import Grid
from deskhand.task.display.geometry import Box
from deskhand.task.display.sheet import CellAt
from deskhand.task.errors import Stuck
from deskhand.task.model.step_parts import targets_of
from deskhand.task.model.steps import FillCell, Place, Read, Step
from deskhand.task.text.template import fill, holes_in

MOST_MOVES = 12
USUAL_ROW = 20  # pixels


class SheetCell(Control):
    """`teaching.sheets` learns these steps from the whole lesson, so this control recognises nothing."""

    name, order = "cell", 70

    def does(self, step: Step) -> bool:
        return any(target.kind == "grid" for target in targets_of(step))

    def operate(self, step: Step, hands: Hands) -> str:
        (target,) = targets_of(step)
        assert target.kind == "grid"
        if not (grid := hands.until(lambda: hands.grid(step.place))):
            raise Stuck("The spreadsheet program does not tell me its cells. `deskhand doctor` says how to allow that.")
        cell = cell_in(grid, target, hands.values)
        hands.note(f"That is the cell {cell}.")
        if isinstance(step, Read):
            hands.keep(step.name, text := grid.sheet.state(cell).text.strip())
            return f'read "{text}"'
        assert isinstance(step, FillCell)
        return _fill(step, cell, grid, hands)


def _fill(step: FillCell, cell: CellAt, grid: Grid, hands: Hands) -> str:
    text, old = fill(step.text, hands.values), grid.sheet.state(cell)
    if step.cell.vacant and old.text:
        raise Stuck(f'The cell {cell} holds "{old.text[:LONGEST_QUOTE]}". I will not type over it.')
    if not text.strip() or not text.isprintable():
        raise Stuck("I cannot type an empty text, a line break or a tab into a cell. Give another value.")
    if holds(old.text, old.number, text):
        return "it was so already"
    is_meant_to_change = (
        step.echo == "reworded" or step.text.startswith("=") or any(one.is_date for one in holes_in(step.text))
    )
    # An apostrophe in front keeps a text as it is, except in a cell that keeps every text so.
    spellings = [text, f"'{text}"]
    for keys in reversed(spellings) if looks_like_a_formula(text) and not step.text.startswith("=") else spellings:
        _go_to(cell, grid, step.place, hands)
        before = grid.sheet.state(cell)
        hands.begin_input(step.place)
        hands.write(keys, step.place)
        # Delete drops what the program offers to complete. The two Tabs enter the text, and leave the cursor on it.
        for chord in ("delete", "tab", "shift+tab"):
            hands.press(chord, step.place)
        _until_other(lambda: grid.sheet.state(cell)[:2], before[:2], hands)
        now = grid.sheet.state(cell)
        if holds(now.text, now.number, text) or (is_meant_to_change and now.text and now[:2] != old[:2]):
            return f'the cell {cell} holds "{now.text[:LONGEST_QUOTE]}"'
        if not grid.sheet.has_focus():  # the program has refused the value, and says why in a dialog
            break
    raise Stuck(f'I typed it, but the cell {cell} holds "{now.text[:LONGEST_QUOTE]}". Please check.')


def _go_to(cell: CellAt, grid: Grid, place: Place, hands: Hands) -> None:
    """Keys bring the cell into view. A click then picks it, as that does not depend on where the cursor was."""
    sheet = grid.sheet

    def click(where: Callable[[], Box]) -> None:
        def spot() -> Spot | None:
            screen, box = next(iter(hands.screens(place)), None), where()
            if not screen or not box.area:
                return None
            there = screen.canvas.from_screen(box)
            return Spot(screen, Element("cell", there, parent=screen.at(there.centre)))

        hands.click(spot, "a cell of the sheet")

    def has_arrived() -> bool:
        return sheet.has_focus() and sheet.state(cell).has_cursor and sheet.cursor() in (cell, None)

    for _ in range(MOST_MOVES):
        if (box := sheet.state(cell).box).h > USUAL_ROW // 2 and box.w > USUAL_ROW // 2:
            click(lambda: sheet.state(cell).box)
            if hands.until(has_arrived, ANSWER_SECONDS):
                return
        elif sheet.has_focus() and (cursor := sheet.cursor()):
            page = sheet.box.h // (sheet.state(cursor).box.h or USUAL_ROW)
            for chord, times in _keys_between(cursor, cell, page).items():
                hands.press(chord, place, times)
            _until_other(sheet.cursor, cursor, hands)
            hands.settle()
        else:
            click(lambda: Box.at(sheet.box.centre).grown(USUAL_ROW // 2))
            hands.until(sheet.has_focus, ANSWER_SECONDS)
    raise Stuck(f"I could not get to the cell {cell}. It may be hidden or filtered out.")


def _until_other(look: Callable[[], object], old: object, hands: Hands) -> None:
    hands.until(lambda: look() != old, ANSWER_SECONDS)


def _keys_between(start: CellAt, end: CellAt, page: int) -> dict[str, int]:
    down, right = end.row - start.row, end.column - start.column
    pages = abs(down) // page
    way = "down" if down > 0 else "up"
    return {f"page{way}" if pages else way: pages or abs(down), "right" if right > 0 else "left": abs(right)}
