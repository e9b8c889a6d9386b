"""Decides which rows of a list meet a loop's conditions."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from deskhand.task import tree
from deskhand.task.condition_wording import WORDED, name_of_column
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Column
from deskhand.task.model.tasks import Condition, Criterion
from deskhand.task.text import notation
from deskhand.task.text.shown_words import is_blank
from deskhand.task.text.template import Values, escape
from deskhand.values.comparing import all_hold, fits, order_of


class ListedRow(Protocol):
    @property
    def words(self) -> list[str]:
        """All its texts but those of buttons."""

    @property
    def is_a_card(self) -> bool: ...

    def text(self, column: Column) -> str: ...


class Tested(NamedTuple):
    """The texts of a row that one criterion is about."""

    texts: list[str]  # none if the row lacks that column
    against: str


def criteria_in(conditions: Sequence[Condition]) -> list[Criterion]:
    return list(tree.records_in(tuple(conditions), Criterion))


def tested_in(conditions: Sequence[Condition], row: ListedRow, values: Values) -> dict[Criterion, Tested]:
    def texts(one: Criterion) -> list[str]:
        if not one.column:
            return row.words
        if text := row.text(one.column):
            return [text]
        # A card has no headings, so a status may be the same column in another wrapping.
        is_loose = one.comparison in WORDED and row.is_a_card and not one.against
        return [text for text in row.words if is_loose and fits(one, text, values)]

    return {one: Tested(texts(one), row.text(one.against) if one.against else "") for one in criteria_in(conditions)}


def passing(conditions: Sequence[Condition], rows: Sequence[Mapping[Criterion, Tested]], values: Values) -> list[bool]:
    """Test each row, which is given by what `tested_in` says of it. Raise Stuck if an answer is in doubt."""
    peers = {
        one: notation.telling([text for row in rows for text in row[one].texts if one.column])
        for one in criteria_in(conditions)
    }

    def test(row: Mapping[Criterion, Tested], one: Criterion) -> bool:
        texts, other = row[one]
        if one.comparison == "empty":
            return all(map(is_blank, texts))
        if one.against and is_blank(other):
            return False
        filled = replace(one, values=(escape(other),)) if one.against else one
        return any(fits(filled, text, values, peers[one]) for text in texts)

    extremes = [one for one in conditions if isinstance(one, Criterion) and one.comparison in ("lowest", "highest")]
    others = [one for one in conditions if one not in extremes]
    passes = [all_hold(others, partial(test, row)) for row in rows]
    for one in extremes:
        texts = {n: text for n, row in enumerate(rows) for text in row[one].texts if passes[n] and not is_blank(text)}
        winner = _extreme(texts, one)
        passes = [passes[n] and (n == winner) != one.negated for n in range(len(rows))]
    return passes


def _extreme(texts: dict[int, str], criterion: Criterion) -> int | None:
    ranks = dict(zip(texts, order_of(list(texts.values())), strict=True))
    best = (min if criterion.comparison == "lowest" else max)(ranks.values(), default=None)
    if len(winners := [number for number, rank in ranks.items() if rank == best]) > 1:
        raise Stuck(f'{len(winners)} rows have the {criterion.comparison}, "{texts[winners[0]]}". I will not guess.')
    return next(iter(winners), None)


def check_columns(rows: Sequence[Mapping[Criterion, Tested]], headings: Sequence[str]) -> None:
    """Raise Stuck if a column is gone, because a filter that cannot see it would quietly pass every row, or none."""
    for one in rows[0]:
        is_shown = any(row[one].texts for row in rows), any(row[one].against for row in rows)
        for column, shown in zip((one.column, one.against), is_shown, strict=True):
            if column and not shown and column.label not in headings and (headings or one.comparison not in WORDED):
                raise Stuck(f"The list no longer shows {name_of_column(column)}, so I cannot tell which rows you mean.")
