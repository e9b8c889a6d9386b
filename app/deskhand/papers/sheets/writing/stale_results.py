"""Finds the formulas whose stored results new cells make untrue.

LibreOffice shows a stored result without working it out again, so a sum over new rows must lose its old one.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lxml import etree
from openpyxl.formula.tokenizer import Token, Tokenizer
from openpyxl.formula.translate import Translator
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384
_UNTRACEABLE = re.compile(r"\b(?:INDIRECT|OFFSET)\(", re.IGNORECASE)


class CellRange(NamedTuple):
    sheet: str  # in lower case
    left: int
    top: int
    right: int
    bottom: int

    def meets(self, other: "CellRange") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return self.sheet == other.sheet and across and self.top <= other.bottom and other.top <= self.bottom


class _Formula(NamedTuple):
    cell: etree._Element
    place: CellRange
    reads: list[CellRange] | None  # None if its text does not tell, as with a defined name


def range_of(sheet: str, address: str) -> CellRange:
    left, top, right, bottom = range_boundaries(address)
    return CellRange(sheet.casefold(), left or 1, top or 1, right or LAST_COLUMN, bottom or LAST_ROW)


def drop_stale_results(sheets: Mapping[str, etree._Element], changed: list[CellRange]) -> set[str]:
    """Returns the names of the sheets in which a formula lost its result."""
    formulas, touched = [one for name, root in sheets.items() for one in _formulas_in(name, root)], set[str]()
    while changed:
        stale, others = list[_Formula](), list[_Formula]()
        for formula in formulas:
            is_stale = formula.reads is None or any(one.meets(other) for one in formula.reads for other in changed)
            (stale if is_stale else others).append(formula)
        for formula in stale:
            formula.cell.attrib.pop("t", "")
            for result in formula.cell.findall("{*}v"):
                formula.cell.remove(result)
            touched.add(formula.place.sheet)
        formulas, changed = others, by_column([formula.place for formula in stale])
    return {name for name in sheets if name.casefold() in touched}


def by_column(places: list[CellRange]) -> list[CellRange]:
    """Joins cells that stand one under the other, so that a column of formulas is compared only once."""
    joined: list[CellRange] = []
    for place in sorted(places):
        if joined and joined[-1]._replace(top=place.top, bottom=joined[-1].bottom + 1) == place:
            joined[-1] = joined[-1]._replace(bottom=place.bottom)
        else:
            joined.append(place)
    return joined


def _formulas_in(sheet: str, root: etree._Element) -> Iterator[_Formula]:
    shared: dict[str | None, Translator] = {}
    for formula in root.iterfind("{*}sheetData/{*}row/{*}c/{*}f"):
        cell, text = next(formula.iterancestors()), f"={formula.text or ''}"
        row, column = coordinate_to_tuple(address := cell.get("r", ""))
        if formula.get("t") == "shared" and formula.text:
            shared[formula.get("si")] = Translator(text, address)
        elif formula.get("t") == "shared":
            text = shared[formula.get("si")].translate_formula(address)
        yield _Formula(cell, CellRange(sheet.casefold(), column, row, column, row), _ranges_read(sheet, row, text))


def _ranges_read(sheet: str, row: int, formula: str) -> list[CellRange] | None:
    if _UNTRACEABLE.search(formula):
        return None
    ranges = []
    for token in Tokenizer(formula).items:
        if token.subtype == Token.RANGE and re.search(r"\[@|\[#This Row\]", token.value):
            ranges.append(range_of(sheet, f"{row}:{row}"))
        elif token.subtype == Token.RANGE:
            other, _, address = token.value.rpartition("!")
            if ":" in other or not re.fullmatch(r"\$?[A-Z]{1,3}\$?\d+|[$A-Z\d]+:[$A-Z\d]+", address):
                return None
            ranges.append(range_of(other.strip("'").replace("''", "'") or sheet, address))
    return ranges
