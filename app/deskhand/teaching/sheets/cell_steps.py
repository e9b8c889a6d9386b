"""Makes one step of each cell that a lesson changed. Whatever only took the cursor there leaves no step."""

import itertools
import re
from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.task.display.geometry import Box
from deskhand.task.display.sheet import CellAt
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.step_parts import finds_its_own_place, is_on_field, slots_of
from deskhand.task.model.steps import Click, Clicking, Echoed, FillCell, Keying, Step, Typing
from deskhand.teaching.sheets.cell_locators import CellDescriber
from deskhand.teaching.sheets.sheet_log import SEARCH_KEYS, Landing, SheetLog
from deskhand.teaching.slots.sentence import Sentence

_MOVES = re.compile(r"(?:shift\+)?(?:tab|enter)|(?:ctrl\+|super\+)?(?:up|down|left|right|home|end)|pageup|pagedown")
_SEEKS = (*SEARCH_KEYS, "escape", "ctrl+a", "super+a")
_SAVES = ("ctrl+s", "super+s")


def with_cell_steps(steps: Sequence[Step], log: SheetLog, sentence: Sentence) -> list[Step]:
    landings = _landings(steps, log, sentence)
    kept = _without_getting_there(steps, landings, log)
    # The dropped steps may have named the slots, as a search bar does with "Find".
    others = {name for step in kept if step.id not in landings for name in slots_of(step)}
    sentence.release({name for step in steps for name in slots_of(step)} - others)
    found, entered = list[Step](), list[CellAt]()
    clicked = {step.id: click.target.box for click, step in itertools.pairwise(steps) if isinstance(click, Click)}
    for step in kept:
        if isinstance(step, Typing) and (landing := landings.get(step.id)):
            step = _entry(step, landing, log.typed(step.id), clicked.get(step.id, Box(0, 0, 1, 1)), entered, sentence)
            entered.append(landing.cell)
        found.append(step)
    return found


def _landings(steps: Sequence[Step], log: SheetLog, sentence: Sentence) -> dict[int, Landing]:
    """Return the cell of each step that typed a cell's whole content."""
    landings = {}
    for before, step in itertools.pairwise([None, *steps]):
        if not isinstance(step, Typing) or step.secret or not (landing := log.landing_of(step.id)):
            continue
        if landing.is_reworded and _opens_the_editor(before):
            continue
        # A loop over the sheet's own rows goes by the rows on the screen.
        if not sentence.quantifier or landing.cell.row >= landing.glimpse.free_row:
            landings[step.id] = landing
    return landings


def _opens_the_editor(step: Step | None) -> bool:
    return (isinstance(step, Keying) and step.chord == "f2") or (isinstance(step, Clicking) and step.count > 1)


def _without_getting_there(steps: Sequence[Step], landings: dict[int, Landing], log: SheetLog) -> list[Step]:
    """The cursor's way is kept only where a later step needs the cursor, as pasting does."""
    kept, way = list[Step](), list[Step]()

    def finds_its_cell(step: Step) -> bool:
        return step.id in landings or finds_its_own_place(step)

    for step in (*steps, None):
        follows_typing = not way and bool(kept) and isinstance(kept[-1], Typing) and not finds_its_cell(kept[-1])
        if step and not finds_its_cell(step) and _only_moves(step, log) and not follows_typing:
            way.append(step)
            continue
        follows_a_cell = bool(kept) and finds_its_cell(kept[-1])
        leaves = not step or not log.is_in_a_sheet(step.id) or (isinstance(step, Keying) and step.chord in _SAVES)
        if not (step and finds_its_cell(step)) and not (follows_a_cell and leaves):
            kept += [replace(one, effect=Effect()) if follows_a_cell else one for one in way]
        if step and step.id in landings:
            kept = _without_slip(kept, landings, landings[step.id].cell)
        kept, way = [*kept, step] if step else kept, []
    return kept


def _without_slip(kept: list[Step], landings: dict[int, Landing], cell: CellAt) -> list[Step]:
    """Leave out an entry that is typed over before anything else is done."""
    entries = list(itertools.takewhile(lambda step: step.id in landings, reversed(kept)))
    slips = {step.id for step in entries if landings[step.id].cell == cell}
    return [step for step in kept if step.id not in slips]


def _only_moves(step: Step, log: SheetLog) -> bool:
    if not log.is_in_a_sheet(step.id):
        return False
    if isinstance(step, Keying):
        return bool(_MOVES.fullmatch(step.chord)) or step.chord in _SEEKS
    if isinstance(step, Clicking):
        return step.button == "left" and not step.modifiers and (log.is_on_the_cells(step.id) or is_on_field(step))
    return isinstance(step, Typing) and not log.landing_of(step.id) and log.only_sought(step.id)


def _entry(step: Typing, landing: Landing, typed: str, box: Box, entered: list[CellAt], sentence: Sentence) -> FillCell:
    describer = CellDescriber(landing, box, sentence)
    text = sentence.typed(typed, describer.heading)
    echo: Echoed = "reworded" if landing.is_reworded else "unseen"
    return FillCell(id=step.id, place=step.place, text=text, cell=describer.locator(entered), echo=echo, note=step.note)
