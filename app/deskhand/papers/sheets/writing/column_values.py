"""Decides which of a column's texts are numbers or dates. Codes such as 007, and all that is in doubt, stay text."""

import datetime
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from deskhand.papers.sheets.amounts import amounts_in
from deskhand.task.text import dates
from deskhand.task.text.notation import days_meant, order_shown_by

EXACT_DIGITS = 15  # a spreadsheet program rounds a number that has more
LONGEST_COUNT = 9  # a longer row of digits is a phone, account or card number
FIRST_DAY = datetime.date(1904, 1, 1)  # no workbook can store an earlier one for sure


class CellValue(NamedTuple):
    value: str | Decimal | datetime.date
    form: str = "@"  # the number format that shows it as it was read


def values_of(texts: Sequence[str], holds_codes: bool = False) -> list[CellValue]:
    """`holds_codes` says that the file's column stores its digits as text."""
    amounts, order = amounts_in(texts), order_shown_by(texts)
    holds_codes |= any(map(_is_code, texts))
    has_one_unit = len({amount.unit for amount in amounts.values()} - {""}) <= 1

    def value_of(text: str) -> CellValue:
        if (amount := amounts.get(text)) and len(amount.numbers) == 1 and has_one_unit:
            number = amount.numbers[0]
            is_whole = number.as_tuple().exponent == 0
            if len(number.as_tuple().digits) <= EXACT_DIGITS and not (holds_codes and is_whole and not amount.unit):
                return _number(number, amount.unit, text)
        elif dates.has_year(text) and dates.DATE.fullmatch(text) and len(days := days_meant(text, order)) == 1:
            day, last = days.pop()
            if day == last and day >= FIRST_DAY:
                return CellValue(day, "yyyy-mm-dd")
        return CellValue(text)

    return [value_of(text) for text in texts]


def _is_code(text: str) -> bool:
    """Three groups of digits with spaces or points between them are more often a phone number or an address."""
    return bool(re.fullmatch(rf"0\d[\d ]*|\d{{{LONGEST_COUNT + 1},}}|\d+(?:[ .]\d{{3,}}){{2,}}", text))


def _number(number: Decimal, unit: str, text: str) -> CellValue:
    decimals = -int(number.as_tuple().exponent)
    digits = f"0.{'0' * decimals}" if decimals else "0"
    if unit == "%":
        return CellValue(number / 100, f"{digits}%")
    if unit:
        return CellValue(
            number, f'#,##{digits} "{unit}"' if text.rstrip(")").endswith(unit) else f'"{unit}"#,##{digits}'
        )
    return CellValue(number, f"#,##{digits}" if decimals else "General")
