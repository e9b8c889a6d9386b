"""Decides whether a small word after a name belongs to its slot, as "call" does in "Client call"."""

import re
from collections.abc import Callable, Sequence
from operator import methodcaller

from msgspec.structs import replace

from deskhand.language.spans import Span
from deskhand.language.value_kinds import kind_of
from deskhand.task import tree
from deskhand.task.model.step_parts import slots_of, value_in
from deskhand.task.model.steps import Step, Typing
from deskhand.task.text.template import Hole, holes_in
from deskhand.teaching.slots.sentence import Sentence
from deskhand_resources import vocabulary


def with_whole_values(steps: Sequence[Step], sentence: Sentence) -> list[Step]:
    """Words belong to a value if they follow it in the sentence, and also wherever the lesson used it."""
    steps = list(steps)
    for slot in sentence.slots:
        users = [step for step in steps if slot.name in slots_of(step)]
        spans, hole = sentence.spans_of([slot.name]), str(Hole(slot.name))
        is_a_name = spans and slot.example[-1:].isalpha() and not (slot.secret or sentence.is_quoted(spans[0]))
        for span in _longer(spans[0], sentence) if is_a_name and users else ():
            longer = re.compile(re.escape(hole + sentence.text[spans[0].end : span.end]) + r"(?!\w)")
            if all(_types_it_only_so(step, slot.name, longer) for step in users):
                sentence.move(slot.name, span)
                for step in (one for one in users if isinstance(one, Typing)):
                    steps[steps.index(step)] = replace(step, text=longer.sub(hole, step.text))
                break
    return steps


def with_bare_names(steps: Sequence[Step], sentence: Sentence, names_a_row: Callable[[str], bool]) -> list[Step]:
    """The slot of "South region" is only "South" if a list knows the record by that."""
    respelt = {hole.name for step in steps for hole in holes_in(value_in(step)) if hole.spelling}
    for slot in sentence.slots:
        name, _, noun = slot.example.rpartition(" ")
        spans, hole = sentence.spans_of([slot.name]), str(Hole(slot.name))
        is_said_so = spans and not sentence.is_quoted(spans[0]) and slot.name not in respelt
        has_a_noun = kind_of(name) == "name" and noun.islower() and noun.isalpha()
        if is_said_so and has_a_noun and names_a_row(name) and not names_a_row(slot.example):
            sentence.move(slot.name, Span(spans[0].start, spans[0].start + len(name)))
            steps = [tree.with_templates(step, methodcaller("replace", hole, f"{hole} {noun}")) for step in steps]
    return list(steps)


def _longer(own: Span, sentence: Sentence) -> list[Span]:
    """Return the spans that go on from this one without meeting another slot, the longest first."""
    others = [span for span in sentence.spans_of() if span != own]
    runs = (run for run in sentence.runs if run.start == own.start and run.end > own.end)
    free = (run for run in runs if not any(map(run.overlaps, others)) and sentence[run][-1].isalpha())
    whole = (run for run in free if not vocabulary("fillers").fullmatch(sentence[run].split()[-1]))
    return sorted(whole, key=lambda run: -run.end)


def _types_it_only_so(step: Step, name: str, longer: re.Pattern[str]) -> bool:
    return isinstance(step, Typing) and name not in slots_of(replace(step, text=longer.sub("", step.text)))
