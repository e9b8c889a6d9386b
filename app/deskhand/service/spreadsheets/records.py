"""Tells a sheet's records from its other lines: titles, repeated headers, captions, totals and hidden rows."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

from deskhand.service.spreadsheets.tables import MERGED_ACROSS, Cell, Line, plain_name, trimmed
from deskhand.task.errors import BadInput
from deskhand_resources import vocabulary

LONGEST_SAMPLE, MOST_NAMED = 60, 5


def record_lines(
    file: Path, filled: list[Line], header: Line, used: Sequence[int], is_record: Callable[[str], bool]
) -> tuple[list[Line], list[str]]:
    """Returns the lines to run, and a note on each kind that was left out. `used` are the columns that are needed."""
    named = [index for index, cell in enumerate(header.cells) if plain_name(cell)]
    lines, notes = _without_page_heads(file, filled, header, used), []

    def leave_out(others: list[Line], why: str) -> None:
        if numbers := {line.number for line in others}:
            lines[:] = [line for line in lines if line.number not in numbers]
            notes.append(f"I left out {_listed(others)}, {why}")

    leave_out([line for line in lines if line.hidden], "which the sheet hides or filters out.")
    leave_out([line for line in lines if _is_caption(line, named)], "merged across the table like a heading.")
    leave_out(_continued(lines, used), "merged with the row above in all the columns that I need.")
    if totals := _totals(lines, named):
        sample = ", ".join(cell for cell in _texts(totals[0]) if isinstance(cell, str))[:LONGEST_SAMPLE]
        if not is_record(f"{_listed(totals)} ({sample})"):
            leave_out(totals, f"which I took for a total ({sample}). To run it too, give --totals run.")
    return lines, notes


def _listed(lines: list[Line]) -> str:
    numbers = ", ".join(str(line.number) for line in lines[:MOST_NAMED])
    return f"row{'s' * (len(lines) > 1)} {numbers}" + f" and {len(lines) - MOST_NAMED} more" * (len(lines) > MOST_NAMED)


def _texts(line: Line) -> list[Cell]:
    return [cell for cell in map(trimmed, line.cells) if cell]


def _cell(line: Line, index: int) -> Cell:
    return trimmed(line.cells[index]) if index < len(line.cells) else ""


def _without_page_heads(file: Path, filled: list[Line], header: Line, used: Sequence[int]) -> list[Line]:
    """A report repeats its title and its header on each page. A title that no header follows is a record."""
    titles, lines = [_texts(line) for line in filled if line.number < header.number], list[Line]()
    headings = {index: plain_name(header.cells[index]) for index in used}
    for line in (line for line in filled if line.number > header.number):
        if plain_name(_cell(line, used[0])) not in headings.values():  # this settles nearly every line, and quickly
            lines.append(line)
            continue
        names = [plain_name(cell) for cell in line.cells]
        if all(names[index : index + 1] == [name] for index, name in headings.items()):
            while lines and _texts(lines[-1]) in titles:
                lines.pop()
        elif len(used) > 1 and all(name in names for name in headings.values()):
            advice = "Give each table its own file."
            raise BadInput(f"Row {line.number} of {file} is another header, in another order. {advice}")
        else:
            lines.append(line)
    return lines


def _is_caption(line: Line, named: list[int]) -> bool:
    return len(named) > 1 and all(_cell(line, index) is MERGED_ACROSS for index in named[1:])


def _continued(lines: list[Line], used: Sequence[int]) -> list[Line]:
    """Returns the lines that would only repeat the record above them."""
    return [
        line
        for above, line in pairwise(lines)
        if line.from_above
        and all(index in line.from_above or not _cell(line, index) for index in used)
        and all(_cell(line, index) in ("", _cell(above, index)) for index in used)
    ]


def _totals(lines: list[Line], named: list[int]) -> list[Line]:
    """A total has a word for it and otherwise only numbers. It closes the table, or lacks what a record has."""

    def is_total(line: Line) -> bool:
        labels = [cell for cell in line.cells if isinstance(cell, str) and re.search(r"[^\W\d_]{2}", cell)]
        if not labels or not vocabulary("totals").search(labels[0]):
            return False
        is_bare = bool(vocabulary("totals").fullmatch(re.sub(r"^[\W\d]+|[\W\d]+$", "", labels[0])))
        has_gaps = any(_cell(line, index) in ("", MERGED_ACROSS) for index in named)
        has_number = any(isinstance(cell, str) and re.search(r"\d", cell) for cell in line.cells)
        if any(not re.search(r"\d", label) for label in labels[1:]):
            return False
        return (line is lines[-1] or has_gaps) if is_bare else (has_gaps and has_number and line is lines[-1])

    return [line for line in lines if is_total(line)]
