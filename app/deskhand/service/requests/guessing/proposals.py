"""Guesses what a request means, using the stored tasks, runs and facts."""

import re
from collections import defaultdict

from deskhand.service.library.library import Library
from deskhand.service.recall.memory_search import Recaller
from deskhand.service.requests import taught_words
from deskhand.service.requests.guessing.guess import Meanings, guesses
from deskhand.service.requests.taught_words import Understood
from deskhand.task.model.tasks import Task, Wording
from deskhand.task.text.template import escape
from deskhand_resources import request_words

RUNS_RECALLED = 200
STRONG_SCORE = 0.6


def proposals(
    library: Library, recaller: Recaller, request: str, tasks: list[Task], only_strong: bool = False
) -> tuple[list[Understood], str]:
    """Returns the likeliest readings of the request, and a remark about them for the user."""
    if not tasks:
        return [], ""
    if politely := _in_polite_words(request, tasks):
        return politely, ""

    def seen(task: Task) -> dict[str, list[str]]:
        values = defaultdict(list)
        for name, value in library.store.values_used(task.name, RUNS_RECALLED):
            values[name].append(value)
        return values

    meanings = Meanings(recaller.embed if recaller.has_model else None)
    found = guesses(request, tasks, meanings, seen, list(library.facts()))
    found = [one for one in found if not only_strong or (one.score >= STRONG_SCORE and not one.unused)]
    unused = found[0].unused if found and not any(slot.secret for slot in found[0].task.slots) else []
    remark = f"It has no place for {', '.join(unused)}. " if unused else ""
    # A wording is not kept if it holds a value that no slot took, because it would not fit other requests.
    wordings = [Wording("" if guess.unused else guess.wording) for guess in found]
    readings = [Understood(guess.task, guess.values, wording) for guess, wording in zip(found, wordings, strict=True)]
    return readings, (remark + recaller.words_only).strip()


def _in_polite_words(request: str, tasks: list[Task]) -> list[Understood]:
    """Matches the taught words with a "please" or the like around them, which needs no embedding model."""
    polite = request_words("words")["polite"].pattern
    pattern = rf"((?:[\s,]*{polite}){{0,4}}[\s,]*)(.*?)((?:[\s,]+{polite}){{0,3}}[\s.!?]*)"
    if not (found := re.fullmatch(pattern, " ".join(request.split()), re.IGNORECASE)):
        return []
    lead, core, trail = found.groups()
    return [
        Understood(
            r.task,
            r.values,
            Wording(escape(lead) + r.wording.sentence.rstrip(".!?") + escape(trail), r.wording.switches),
        )
        for r in taught_words.understand(core, tasks)
    ]
