"""Looks through a whole list and chooses its rows, before any of them is handled."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from deskhand.locate.outcome import Found, Missing
from deskhand.locate.resolve import SearchHints, resolve
from deskhand.replay.acting.mouse import value_of
from deskhand.replay.jobs.loop_list import LoopList
from deskhand.screen.lists.row_cells import ShownRow
from deskhand.screen.lists.row_identity import identity_of
from deskhand.screen.lists.shown_lists import ShownList
from deskhand.screen.lists.type_face import TYPE_FACE
from deskhand.task import tree
from deskhand.task.condition_wording import WORDED, name_of_column
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import column_of
from deskhand.task.model.step_parts import gestures_of
from deskhand.task.model.steps import Pointed, Read, Step
from deskhand.task.model.tasks import Criterion, Each
from deskhand.task.run import LoopState, RowState
from deskhand.task.text.template import Values, fill, slots_in
from deskhand.task.wording import describe_target
from deskhand.values import row_filters
from deskhand.values.comparing import fits

MOST_ROWS = 5000


def read_beforehand(each: Each) -> list[Read]:
    """Return the steps that read the row before anything has changed the list. The survey does those."""
    found = []
    for step in tree.steps_in(each.steps):
        if isinstance(step, Read):
            found += [step] if step.target.in_row else []
        elif each.rows and (step.place.app, step.place.title) == (each.rows.place.app, each.rows.place.title):
            break
    return found


def steps_at_row(each: Each) -> Iterator[Step]:
    """Yield the gestures that need the row itself on the screen."""
    known = read_beforehand(each)
    gestures = tree.gestures_in(each.steps)
    return (one for one in gestures if isinstance(one, Pointed) and one.target.in_row and one not in known)


@dataclass
class _Seen:
    state: RowState
    page: int
    tested: dict[Criterion, row_filters.Tested]
    offers_step: bool


class Survey:
    def __init__(self, each: Each, browser: LoopList, values: Values, tell: Callable[[int], None]) -> None:
        self._each, self._browser, self._values, self._tell = each, browser, values, tell
        self._reads, self._first = read_beforehand(each), next(steps_at_row(each), None)
        self._goes_by_type = any(one.column == TYPE_FACE for one in row_filters.criteria_in(each.conditions))
        self._seen: list[_Seen] = []

        self._headings: list[str] = []
        self.pages: set[int] = set()  # those that hold a chosen row

    def chosen(self) -> LoopState:
        for page, shown, rows in self._browser.all_rows(in_view=self._goes_by_type):
            if shown.has_strays:
                raise Stuck("I cannot tell the list's rows apart in the picture, so I might miss some.")
            self._headings = [heading.name for heading in shown.headings]
            self._seen += (self._note(shown, row, page) for row in rows)
            if len(self._seen) > MOST_ROWS:
                raise Stuck(
                    f"The list has more than {MOST_ROWS} rows. Narrow it down with a search, and teach that too."
                )
            self._tell(len(self._seen))
            if self._each.only_first and not self._each.conditions and self._seen:
                break
        seen, conditions = self._seen, self._each.conditions
        if not seen:
            return LoopState([], 0)
        self._check_columns()
        self._number_twins()
        passes = row_filters.passing(conditions, [one.tested for one in seen], self._values)
        wanted = [one for one, passed in zip(seen, passes, strict=True) if passed]
        # If hardly any row shows the button, it may come only under the pointer.
        is_offered = sum(one.offers_step for one in seen) > self._first_needs_pointer()
        kept = [one for one in wanted if one.offers_step or not is_offered]
        kept = [one for one in wanted[:1] if one in kept] if self._each.only_first else kept
        self.pages = {one.page for one in kept}
        return LoopState(
            [one.state for one in kept], len(seen), len(wanted[: 1 if self._each.only_first else None]) - len(kept)
        )

    def _first_needs_pointer(self) -> int:
        """Return how many rows may show the first step's target only because the pointer or the focus is on them."""
        return 2 if self._each.rows and self._each.rows.on_hover else 0

    def _note(self, shown: ShownList, row: ShownRow, page: int) -> _Seen:
        each, hints = self._each, SearchHints(row=lambda screen: row)
        assert each.rows
        values = {name: row.text(column) for name, column in each.named}
        for step in self._reads:
            found = resolve(step.target, shown.screen, {**self._values, **values}, hints)
            values[step.name] = (
                value_of(step, found, self._values, may_be_empty=True) if isinstance(found, Found) else ""
            )
        first = gestures_of(self._first)[0] if self._first else None
        offers = not isinstance(first, Pointed) or (first.target.kind == "icon" and not first.target.name)
        if isinstance(first, Pointed) and not offers:
            offers = not isinstance(resolve(first.target, shown.screen, {**self._values, **values}, hints), Missing)
        state = RowState(shown.name_cell(row, each.rows.naming).text, identity_of(row), values)
        if self._goes_by_type and not row.cell(TYPE_FACE):
            raise Stuck(f'I cannot tell if the row of "{state.title}" is bold, so I did nothing.')
        return _Seen(state, page, row_filters.tested_in(each.conditions, row, self._values), offers)

    def _check_columns(self) -> None:
        seen = self._seen
        row_filters.check_columns([one.tested for one in seen], self._headings)
        for criterion in seen[0].tested:
            # A misspelt word is in no row, so "not" would take them all.
            if criterion.negated and criterion.comparison in WORDED and any(map(slots_in, criterion.values)):
                wanted = fill(criterion.values[0], self._values)
                texts = (text for one in seen for text in one.tested[criterion].texts)
                is_new = wanted.casefold() != criterion.example.casefold()
                if is_new and not any(fits(criterion, text, self._values) for text in texts):
                    raise Stuck(f'No row says "{wanted}", so I would take them all. Check the spelling.')
        wanted_columns = [(step.name, column_of(step.target), step) for step in self._reads]
        for name, column, step in (*wanted_columns, *((name, column, None) for name, column in self._each.named)):
            if not any(one.state.values[name] for one in seen) and not (column and column.label in self._headings):
                what = (
                    name_of_column(column) if column else describe_target(step.target, self._values) if step else name
                )
                raise Stuck(f"No row of the list shows {what} any more. Teach the task again.")

    def _number_twins(self) -> None:
        def key(row: RowState) -> tuple[tuple[str, str], ...]:
            return tuple(row.texts.items())

        rows = [one.state for one in self._seen]
        twins, titles, so_far = Counter(map(key, rows)), Counter(row.title for row in rows), Counter[object]()
        for row in rows:
            row.twins, row.twin, row.is_named = twins[key(row)], so_far[key(row)], titles[row.title] == 1
            so_far[key(row)] += 1
