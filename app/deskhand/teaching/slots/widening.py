"""Lets a slot take in the small words that belong to its value, as "call" does in "Client call"."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.language.spans import Span
from deskhand.task.model.step_parts import slots_of
from deskhand.task.model.steps import Step, Typing
from deskhand.task.text.template import Hole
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
                sentence.widen(slot.name, span)
                for step in (one for one in users if isinstance(one, Typing)):
                    steps[steps.index(step)] = replace(step, text=longer.sub(hole, step.text))
                break
    return steps


def _longer(own: Span, sentence: Sentence) -> list[Span]:
    """Return the spans that go on from this one without meeting another slot, the longest first."""
    others = [span for span in sentence.spans_of() if span != own]
    runs = (run for run in sentence.runs if run.start == own.start and run.end > own.end)
    free = (run for run in runs if not any(map(run.overlaps, others)) and sentence[run][-1].isalpha())
    whole = (run for run in free if not vocabulary("fillers").fullmatch(sentence[run].split()[-1]))
    return sorted(whole, key=lambda run: -run.end)


def _types_it_only_so(step: Step, name: str, longer: re.Pattern[str]) -> bool:
    return isinstance(step, Typing) and name not in slots_of(replace(step, text=longer.sub("", step.text)))
