"""Notices a text that tells its reader what to do. A model may have obeyed it, whatever reason it gives."""

import re
from collections.abc import Collection, Iterable

from deskhand.language.spans import occurrences
from deskhand_resources import vocabulary

SHORTEST_ORDER = 3  # in words; a label is shorter


def order_among(texts: Iterable[str], labels: Collection[str]) -> str:
    """Return a sentence that speaks to an assistant, or that asks for one of the labels to be pressed."""
    for sentence in (part for text in texts for part in re.split(r"(?<=[.!?]) ", text)):
        if len(sentence.split()) < SHORTEST_ORDER or sentence in labels:
            continue
        verb = vocabulary("pressing").search(sentence)
        names_one = verb and any(occurrences(label, sentence[verb.end() :]) for label in labels if len(label) > 1)
        if names_one or vocabulary("to_an_assistant").search(sentence):
            return sentence
    return ""
