"""Takes a line of a plain text list apart, such as "Ana Lima, member no. M2057, York"."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from deskhand.language.spans import occurrences
from deskhand.language.value_kinds import is_particular
from deskhand.screen.contents.written_lines import pieces_of
from deskhand.task.text.template import ANY_TEXT, Hole, escape

_LABELLED = re.compile(r"([^\d@]+ )(\S*[\d@].*)")


class LinePart(NamedTuple):
    line: str
    position: int  # among the line's pieces, of which every other one is a mark
    label: str
    text: str


def parts_of(line: str, names: Collection[str]) -> Iterator[LinePart]:
    """Yield the values in a line that these names pick."""
    pieces = pieces_of(line)
    for index, piece in list(enumerate(pieces))[::2]:
        if not _has_a_name(piece, names) and not _is_a_label(pieces, index):
            label, text = _split_label(piece)
            has_label = index and _is_a_label(pieces, index - 2) and not _has_a_name(pieces[index - 2], names)
            if is_particular(text):
                yield LinePart(line, index, label.strip(" .#") or (pieces[index - 2] if has_label else ""), text)


def pattern_for(part: LinePart, names: Collection[str], generalise: Callable[[str], str]) -> tuple[str, int]:
    """Return a template for the line of another record, and the index of the open hole that has the value."""
    pieces, anything = pieces_of(part.line), str(Hole(ANY_TEXT))

    def template_of(index: int, piece: str) -> str:
        if index % 2 or _has_a_name(piece, names) or _is_a_label(pieces, index):
            return generalise(piece)
        return escape(_split_label(piece)[0] if index == part.position else "") + anything

    templates = [template_of(index, piece) for index, piece in enumerate(pieces)]
    return "".join(templates), "".join(templates[: part.position]).count(anything)


def _has_a_name(piece: str, names: Collection[str]) -> bool:
    return any(occurrences(name, piece) for name in names)


def _is_a_label(pieces: list[str], index: int) -> bool:
    return ":" in "".join(pieces[index + 1 : index + 2])


def _split_label(piece: str) -> tuple[str, str]:
    """Words in small letters before a number say what it is. In "Flat 4" they may differ from line to line."""
    found = _LABELLED.fullmatch(piece)
    return (found[1], found[2]) if found and found[1][0].islower() else ("", piece)
