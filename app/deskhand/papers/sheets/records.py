"""Tells a sheet's records from its other lines: titles, repeated headers, captions, totals, notes and hidden rows."""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Literal, NamedTuple

from deskhand.papers.sheets.amounts import amounts_in
from deskhand.papers.sheets.tables import MERGED_ACROSS, Line, RealDate, plain_name, trimmed
from deskhand.task.errors import BadInput
from deskhand_resources import vocabulary

LONGEST_SAMPLE, MOST_NAMED = 60, 5
LONGEST_FOOTER = 6  # lines
DoubtKind = Literal["totals", "notes", "hidden"]
_REASONS: dict[DoubtKind, str] = {
    "totals": "may be a total",
    "notes": "may be a note or a footer",
    "hidden": "is hidden or filtered out",
}


class RowDoubt(NamedTuple):
    """Lines that may or may not be records, for one reason."""

    kind: DoubtKind
    lines: list[Line]
    is_proven: bool = False  # they are totals, and their numbers add up

    @property
    def message(self) -> str:
        several = len(self.lines) > 1
        reason = _REASONS[self.kind].replace("is ", "are " if several else "is ")
        return f"{_listed(self.lines).capitalize()} ({sample_of(self.lines[0])}{'; …' * several}) {reason}."


def record_lines(
    file: Path, filled: list[Line], header: Line, used: Sequence[int], are_records: Callable[[RowDoubt], bool]
) -> tuple[list[Line], list[str]]:
    """Returns the lines to run, and a note on each kind that was left out. `used` are the columns that are needed."""
    named = [index for index, cell in enumerate(header.cells) if plain_name(cell)]
    lines, notes = _without_page_heads(file, filled, header, used), []

    def leave_out(others: list[Line], why: str) -> None:
        if numbers := {line.number for line in others}:
            lines[:] = [line for line in lines if line.number not in numbers]
            notes.append(f"I left out {_listed(others)}{why}.")

    leave_out([line for line in lines if _is_caption(line, named)], ", merged across the table like a heading")
    leave_out(_continued(lines, used), ", merged with the row above in all the columns that I need")
    for doubt in doubts_about(lines, named, used):
        if not are_records(doubt):
            leave_out(doubt.lines, f" ({sample_of(doubt.lines[0])})" + ", which adds up the others" * doubt.is_proven)
    return lines, notes


def doubts_about(lines: list[Line], named: Sequence[int], used: Sequence[int]) -> list[RowDoubt]:
    """Each line is in one doubt at most."""
    worded = [line for line in lines if vocabulary("totals").search(_label_of(line))]
    adding = _adding_up(lines, worded, named)
    likely = [line for line in worded if _looks_like_a_total(line, named, line is lines[-1])]
    proven = [line for line in adding if line in likely]  # a customer's number may be a sum by chance
    # The last line may add up the others under a word that is not known, or under none.
    closing = _adding_up(lines, [*adding, *lines[-1:]], named, beyond_chance=True)
    totals = sorted({line.number: line for line in (*adding, *likely, *closing)}.values())
    rest = _without(lines, totals)
    notes = _notes(rest, named, used, {line.number for line in lines})
    doubts = [
        RowDoubt("totals", proven, is_proven=True),
        RowDoubt("totals", _without(totals, proven)),
        RowDoubt("notes", notes),
        RowDoubt("hidden", [line for line in _without(rest, notes) if line.hidden]),
    ]
    return [doubt for doubt in doubts if doubt.lines]


def sample_of(line: Line) -> str:
    return ", ".join(_texts(line))[:LONGEST_SAMPLE]


def _listed(lines: list[Line]) -> str:
    numbers = ", ".join(str(line.number) for line in lines[:MOST_NAMED])
    return f"row{'s' * (len(lines) > 1)} {numbers}" + f" and {len(lines) - MOST_NAMED} more" * (len(lines) > MOST_NAMED)


def _texts(line: Line) -> list[str]:
    return [cell for cell in map(trimmed, line.cells) if cell and isinstance(cell, str)]


def _text(line: Line, index: int) -> str:
    return cell if isinstance(cell := line.cell(index), str) else ""


def _without(lines: list[Line], others: Iterable[Line]) -> list[Line]:
    numbers = {line.number for line in others}
    return [line for line in lines if line.number not in numbers]


def _without_page_heads(file: Path, filled: list[Line], header: Line, used: Sequence[int]) -> list[Line]:
    """A report repeats its title and its header on each page. A title that no header follows is a record."""
    titles, lines = [_texts(line) for line in filled if line.number < header.number], list[Line]()
    headings = {index: plain_name(header.cells[index]) for index in used}
    for line in (line for line in filled if line.number > header.number):
        if plain_name(line.cell(used[0])) not in headings.values():  # this settles nearly every line, and quickly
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
    return len(named) > 1 and all(line.cell(index) is MERGED_ACROSS for index in named[1:])


def _continued(lines: list[Line], used: Sequence[int]) -> list[Line]:
    """Returns the lines that would only repeat the record above them."""
    return [
        line
        for above, line in pairwise(lines)
        if line.from_above
        and all(index in line.from_above or not line.cell(index) for index in used)
        and all(line.cell(index) in ("", above.cell(index)) for index in used)
    ]


def _label_of(line: Line) -> str:
    return next((cell for cell in line.cells if isinstance(cell, str) and re.search(r"[^\W\d_]{2}", cell)), "")


def _looks_like_a_total(line: Line, named: Sequence[int], is_last: bool) -> bool:
    """A total has a word for it and otherwise only numbers. It closes the table, or lacks what a record has."""
    label = _label_of(line)
    others = [cell for cell in map(trimmed, line.cells) if cell and cell not in (label.strip(), MERGED_ACROSS)]
    texts = [cell for cell in others if isinstance(cell, str)]
    has_number = bool(others) or bool(re.search(r"\d", label))
    if not has_number or any(isinstance(text, RealDate) or re.fullmatch(r"\D*[^\W\d]\D*", text) for text in texts):
        return False
    is_bare = bool(vocabulary("totals").fullmatch(re.sub(r"^[\W\d]+|[\W\d]+$", "", label)))
    return any(line.cell(index) in ("", MERGED_ACROSS) for index in named) or (is_bare and is_last)


def _adding_up(lines: list[Line], totals: list[Line], named: Sequence[int], beyond_chance: bool = False) -> list[Line]:
    """Returns those of `totals` that have the sum of the rows above them: of all, or of those since the last total.

    Two whole numbers often add up to a third, as in a column that counts 1, 2, 3. `beyond_chance` rules those out.
    """
    numbers, found = {line.number for line in totals}, set[int]()

    def is_sum(own: list[Decimal], above: list[Decimal]) -> bool:
        least = 3 if beyond_chance and not any(one % 1 for one in above) else 2
        return own == [sum(above)] and sum(map(bool, above)) >= least

    for index in named if totals else ():
        amounts = amounts_in(_text(line, index) for line in lines)
        whole, part = list[Decimal](), list[Decimal]()
        for line in lines:
            own = amounts[text].numbers[-1:] if (text := _text(line, index)) in amounts else []
            if line.number not in numbers:
                whole += own
                part += own
                continue
            if is_sum(own, whole) or is_sum(own, part):
                found.add(line.number)
            part = []
    return [line for line in totals if line.number in found]


def _notes(lines: list[Line], named: Sequence[int], used: Sequence[int], numbers: set[int]) -> list[Line]:
    """Returns the lines that are not built like the records. `numbers` are those of all lines that are not empty."""
    if len(lines) < 2:
        return []
    widths = {line.number: sum(line.cell(index) not in ("", MERGED_ACROSS) for index in named) for line in lines}
    footer = _set_apart(lines, numbers, widths) or _closing_remarks(lines, used[0], widths)
    body = _without(lines, footer)
    lone = [line for line in body if widths[line.number] <= 1]
    are_lone_lines_rare = len(lone) <= len(body) - len(lone) and (len(named) > 2 or 3 * len(lone) <= len(body))
    return [*(lone if are_lone_lines_rare else ()), *footer]


def _set_apart(lines: list[Line], numbers: set[int], widths: dict[int, int]) -> list[Line]:
    """Returns the last few lines if an empty line sets them apart, and they have fewer cells than the first record."""
    starts = [index for index, line in enumerate(lines) if index and line.number - 1 not in numbers]
    if len(starts) > 1 and len(starts) == len(lines) - 1:  # an empty line follows every record
        return []
    for start in (index for index in starts if index >= len(lines) - LONGEST_FOOTER):
        narrowest = min(widths[line.number] for line in lines[:start] if widths[line.number] >= widths[lines[0].number])
        if all(widths[line.number] < max(narrowest, 2) for line in lines[start:]):
            return lines[start:]
    return []


def _closing_remarks(lines: list[Line], column: int, widths: dict[int, int]) -> list[Line]:
    """Returns the last lines if they have digits unlike the records, a sentence among names, or a footer's words."""
    first = lines[: max(len(lines) - LONGEST_FOOTER, (len(lines) + 1) // 2)]
    texts, widest = [_text(line, column) for line in first], max(widths[line.number] for line in first)
    has_digits, most_words = any(re.search(r"\d", text) for text in texts), max(len(text.split()) for text in texts)

    def is_remark(line: Line) -> bool:
        text = _text(line, column)
        is_unlike = (not has_digits and re.search(r"\d", text)) or len(text.split()) > 2 * most_words
        is_narrow = widths[line.number] < max(widest, 2)
        return bool(((is_unlike or text.endswith(":")) and is_narrow) or vocabulary("footers").search(_label_of(line)))

    return list(takewhile(is_remark, reversed(lines[len(first) :])))[::-1]
