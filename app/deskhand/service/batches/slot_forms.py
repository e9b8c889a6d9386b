"""Writes a sheet's numbers and dates in the form that the lesson typed, so that the application reads them right."""

import contextlib
import datetime
import re
from collections.abc import Callable, Sequence

from deskhand.papers.sheets.amounts import Amount, amounts_in, decimal_mark_in
from deskhand.papers.sheets.tables import RealDate, RealNumber
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.tasks import Slot, Task
from deskhand.task.text import dates, template
from deskhand.task.text.dates import Period
from deskhand.task.text.notation import days_meant, order_shown_by

_DAY_AND_TIME = re.compile(rf"({dates.NUMERIC})[ T]\d\d?:\d\d(?::\d\d)?")


class SlotForms:
    def __init__(self, task: Task) -> None:
        self._slots = {slot.name: slot for slot in task.slots if not slot.secret and slot.shape != "list"}
        holes = (hole for text in tree.templates_in(task.steps) for hole in template.holes_in(text))
        self._dated = {hole.name: hole for hole in holes if hole.is_date}
        self._mark = decimal_mark_in(slot.example for slot in self._slots.values()) or "."

    def writer(self, name: str, column: Sequence[str]) -> Callable[[str], str]:
        """Returns a function that gives the slot's value for a cell of this column, or raises BadInput."""
        if not (slot := self._slots.get(name)):
            return str
        own_mark, order = decimal_mark_in([slot.example]), order_shown_by(column)
        amounts = amounts_in(cell for cell in column if not isinstance(cell, RealNumber)) if own_mark else {}
        units = {amount.unit for amount in amounts.values()} - {""}
        taught_unit = amounts_in([slot.example])[slot.example].unit if own_mark else ""

        def write(cell: str) -> str:
            if isinstance(cell, RealNumber):
                return cell.replace(".", own_mark or self._mark)
            if isinstance(cell, RealDate):
                return self._real_date(slot, cell)
            if cell in amounts and not taught_unit:
                return _amount(cell, amounts[cell], own_mark, units)
            return self._typed_date(self._dated[name], cell, order) if name in self._dated else cell

        return write

    def _real_date(self, slot: Slot, cell: str) -> str:
        if not re.match(r"\d{4}-", cell):  # it is a time of day
            is_half_day = re.search(r"\d ?[ap]m$", slot.example, re.IGNORECASE)
            return template.SPELLINGS["half_day"](cell) if is_half_day else str(cell)
        day = datetime.date.fromisoformat(cell.split()[0])
        if slot.name in self._dated:  # the step writes it in the taught form
            return str(day)
        if not (taught := re.search(dates.NUMERIC, slot.example)):
            return str(cell)
        forms = (
            form for period in days_meant(taught[0], [taught[0]]) for form in dates.forms_of(period).get(taught[0], ())
        )
        by_order = {dates.order_in(form): form for form in reversed(list(forms))}
        if len(ways := {dates.written(Period(day, day), form) for form in by_order.values()}) != 1:
            raise BadInput(
                f'The lesson\'s "{taught[0]}" does not show whether the day or the month comes first, so I cannot type'
                f" {day}. Teach the task again with a day after the 12th."
            )
        return ways.pop() + cell.removeprefix(str(day)) * (taught[0] != slot.example)

    @staticmethod
    def _typed_date(hole: template.Hole, cell: str, order: list[str]) -> str:
        """The other dates of the column show how to read 03/04/2027. Failing that, it must be in the taught form."""
        text = found[1] if (found := _DAY_AND_TIME.fullmatch(cell)) else cell
        days = list(days_meant(text, order)) if re.fullmatch(dates.NUMERIC, text) else []
        if len(days) == 1 and not dates.year_in_doubt(text, days[0], dates.today()):
            return str(days[0].first)
        if len(days) > 1 and not set(re.sub(r"\d", "", text)) <= set(hole.spelling):
            raise BadInput(f'"{text}" can be two dates. Write it as 2026-03-04 or as 4 March 2026.')
        return text

    def meaning(self, name: str, value: str, day: str) -> str:
        """Returns a text that is equal for two values of a slot if they mean the same. `day` is when it was used."""
        if dates.is_relative(value):
            return f"{value.casefold()} on {day}"
        if name in self._dated and dates.DATE.fullmatch(value):
            with contextlib.suppress(BadInput):  # an earlier version of the task may have taken it as it was
                return self._dated[name].filled({name: value})
        if not value.isdigit() and (amount := amounts_in([value]).get(value)) and len(amount.numbers) == 1:
            return f"{amount.numbers[0].normalize():f}{amount.unit}"
        return " ".join(value.casefold().split())


def _amount(cell: str, amount: Amount, mark: str, units: set[str]) -> str:
    if len(units) > 1:
        raise BadInput(f"Its column has amounts in {' and '.join(sorted(units))}. Give each its own file.")
    if len(amount.numbers) > 1:
        ways = " or ".join(f"{number.normalize():f}" for number in amount.numbers)
        raise BadInput(
            f'"{cell}" can be {ways}. Write it without a mark for the thousands, and with two or four decimals.'
        )
    if cell.isdigit():
        return cell
    return f"{amount.numbers[0]:f}".replace(".", mark) + "%" * (amount.unit == "%")
