"""Adds the results that a sentence asks to be worked out from its readings, such as a sum or the lowest price."""

import functools
import re
from collections.abc import Iterator, Sequence

from deskhand.language.conditions.sentence_shapes import Figure, figures_in
from deskhand.task import tree
from deskhand.task.model.locators import with_keys
from deskhand.task.model.steps import Read
from deskhand.task.model.tasks import Criterion, Each, Loop, Part
from deskhand.task.model.value_types import Arithmetic, AsNumber, Best, Derived, Fixed, Named, Summary, Value
from deskhand.task.text import notation, template
from deskhand.teaching.slots.sentence import Sentence


def results_of(parts: Sequence[Part], sentence: Sentence) -> tuple[Derived, ...]:
    loop = next((part for part in reversed(parts) if isinstance(part, Each | Loop) and tree.outputs_in([part])), None)
    reads = list(tree.records_in(loop, Read)) if loop else [part for part in parts if isinstance(part, Read)]
    if isinstance(loop, Each) and any(
        one.comparison in ("lowest", "highest") for one in tree.records_in(loop.conditions, Criterion)
    ):
        return tuple(Derived(read.name, Summary("first", read.name)) for read in reads)
    if any(tree.records_in(tuple(parts), Derived)):  # a step has worked it out already
        return ()
    shown = {read.name: sentence.values.get(read.name) or read.target.shown for read in reads}
    numbers = [
        read for read in reads if notation.numbers_by_mark(shown[read.name]) and not notation.date_in(shown[read.name])
    ]
    found = (
        one
        for figure in figures_in(sentence.text)
        for one in (_of_a_table(figure, reads, numbers, sentence) if loop else _of_readings(figure, numbers))
    )
    taken = set(sentence.values)
    return tuple(Derived(tree.free_name(name, taken), value) for name, value in found)


def _of_a_table(
    figure: Figure, reads: list[Read], numbers: list[Read], sentence: Sentence
) -> Iterator[tuple[str, Value]]:
    if figure == "count":
        yield "count", Summary("count", reads[0].name)
        return
    for read in [one for one in numbers if sentence.mentions(one.name)] or numbers:
        yield f"{figure}_{read.name}", Summary(figure, read.name)
        for other in (one for one in reads if one not in numbers and figure in ("lowest", "highest")):
            yield other.name, Summary(figure, read.name, other.name)


def _of_readings(figure: Figure, reads: list[Read]) -> Iterator[tuple[str, Value]]:
    if len(reads) < 2 or figure == "count":
        return
    readings, name = tuple(Named(read.name) for read in reads), f"{figure}_{reads[0].name}"
    if figure in ("lowest", "highest"):
        yield name, Best(figure, readings)
        yield "place", Best(figure, readings, titles_of(reads))
        return
    total: Value = functools.reduce(lambda left, right: Arithmetic(left, "plus", right), readings[1:], readings[0])  # type: ignore[arg-type,return-value]
    yield name, AsNumber(total if figure == "sum" else Arithmetic(total, "divided by", Fixed(str(len(reads)))), "1234")


def titles_of(reads: Sequence[Read]) -> tuple[str, ...]:
    """Name each reading's place by words that no other has: in its window's title, beside it, or in its site."""

    def names_of(read: Read) -> list[str]:
        parts = re.split(r" [-–—|·] |: ", template.fill(read.place.title, {}))
        names = (*parts, *(key.text for key in with_keys(read.target)), read.place.site.partition("://")[2], read.name)
        return [name.strip() for name in names if name.strip() and not re.search(r"[{…]", name)]

    names = [names_of(read) for read in reads]
    return tuple(next(one for one in own if sum(one in other for other in names) == 1) for own in names)
