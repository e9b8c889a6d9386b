"""Scores each task against a request, after taking the values out of the request."""

import difflib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from deskhand.language.tokens import is_verb, stem, tokens_of
from deskhand.service.requests.guessing.intent import does_the_same
from deskhand.service.requests.guessing.picking import Pick, ValuePicker
from deskhand.task import tree
from deskhand.task.model.tasks import Task
from deskhand.task.text import template
from deskhand_memory.search.embedder import Vectors

LONGEST_GUESS = 60  # in words; the number of spans to score grows with its square
SHORTLIST = 30
# Tuned on the first two thirds of benchmarks/paraphrases.toml.
LEAST_SCORE = 0.45
TOO_CLOSE = 0.02
SAME_THING = 0.55
RELATED = 0.3
FAR_BEHIND = 0.15
_BLANK = "slot0"


@dataclass(frozen=True)
class Guess:
    task: Task
    values: dict[str, str]
    wording: str  # the request as a template
    score: float
    unused: list[str]  # names, numbers and possible ends of values that no slot took
    differs: bool  # the task is close in meaning, but does something else


class Meanings:
    """Compares texts by the cosine of their embeddings or, without a model, by their share of common words."""

    def __init__(self, embed: Callable[[list[str]], Vectors] | None) -> None:
        self._embed = embed
        self._known: dict[str, Vectors] = {}

    def learn(self, texts: Iterable[str]) -> None:
        if self._embed and (new := [text for text in dict.fromkeys(texts) if text not in self._known]):
            self._known |= zip(new, self._embed(new), strict=True)

    def likeness(self, first: str, second: str) -> float:
        if self._embed:
            known = first in self._known and second in self._known
            return float(np.dot(self._known[first], self._known[second])) if known else 0.0
        ours, theirs = ({stem(word) for word in _content(text)} for text in (first, second))
        return 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)


def guesses(
    request: str,
    tasks: Sequence[Task],
    meanings: Meanings,
    seen: Callable[[Task], Mapping[str, Sequence[str]]],
    subjects: Sequence[str] = (),
) -> list[Guess]:
    """Returns the likeliest guess, and any that are about as likely. The list is empty if no task fits."""
    if len(tokens_of(request)) > LONGEST_GUESS:
        return []
    meanings.learn([request, *map(_example, tasks)])
    near = sorted(tasks, key=lambda task: -meanings.likeness(request, _example(task)))[:SHORTLIST]
    pickers = [ValuePicker(request, task, seen(task), subjects) for task in near]
    slots = [slot for task in near for slot in task.slots]
    meanings.learn(text for picker in pickers[:1] for text in picker.short_spans())
    meanings.learn(text for slot in slots for text in (slot.example, slot.name.replace("_", " ")))
    readings = [
        _Paraphrase(task, picker, picker.picks(meanings.likeness)) for task, picker in zip(near, pickers, strict=True)
    ]
    meanings.learn(text for reading in readings for text in reading.texts())
    ranked = sorted((reading.guess(meanings) for reading in readings), key=lambda guess: -guess.score)
    # If the nearest task does something else, a task that scores far below it is not meant either.
    fitting = [g for g in ranked if not g.differs and g.score >= max(LEAST_SCORE, ranked[0].score - FAR_BEHIND)]
    return [guess for guess in fitting if guess.score >= fitting[0].score - TOO_CLOSE]


class _Paraphrase:
    """The request, read as if it meant one task."""

    def __init__(self, task: Task, picker: ValuePicker, picks: dict[str, Pick]) -> None:
        self.task, self.picker, self.picks = task, picker, picks
        self.wording = self._wording()
        self.asked = _bare(self.wording)
        self.taught = [_bare(wording.sentence) for wording in tree.wordings_of(task)]
        self.as_example = template.fill(self.wording, _examples(task))

    def _wording(self) -> str:
        request, tokens, wording, position = self.picker.request, self.picker.tokens, "", 0
        for name, pick in sorted(self.picks.items(), key=lambda entry: entry[1].first):
            head, tail = tokens[pick.first], tokens[pick.last]
            own_quotes = pick.first != pick.last
            wording += template.escape(request[position : head.start - (own_quotes and head.quoted)])
            wording += str(template.Hole(name)).join(map(template.escape, pick.around))
            position = tail.end + (own_quotes and tail.quoted)
        return (wording + template.escape(request[position:])).strip()

    def texts(self) -> list[str]:
        return [self.asked, self.as_example, *self.taught, *_content(self.asked), *_content(" ".join(self.taught))]

    def guess(self, meanings: Meanings) -> Guess:
        task, picks = self.task, self.picks
        unused = [token.text for token in self.picker.left_over(picks) if self.picker.is_particular(token)]
        needed = [slot for slot in task.slots if slot.name in template.slots_in(task.sentence) and slot.default is None]
        verdicts = [does_the_same(_blanked(self.wording), _blanked(w.sentence)) for w in tree.wordings_of(task)]
        score = 0.55 * max(meanings.likeness(self.asked, taught) for taught in self.taught)
        score += 0.45 * meanings.likeness(self.as_example, _example(task))
        score += 0.1 * (True in verdicts) + 0.02 * sum(min(pick.fit, 5) - 2.5 for pick in picks.values())
        score -= (
            0.1 * len(unused)
            + 0.05 * sum(pick.fit < 2 for pick in picks.values())
            + 0.06 * sum(slot.name not in picks for slot in needed)
        )
        differs = all(verdict is False for verdict in verdicts) or self._is_about_something_else(meanings)
        differs = differs or self._swaps_a_thing(meanings)
        unused += [token.text for token in self.picker.beside_values(picks) if token.text not in unused]
        return Guess(task, {name: pick.value for name, pick in picks.items()}, self.wording, score, unused, differs)

    def _is_about_something_else(self, meanings: Meanings) -> bool:
        """Whether the request lacks most things of the taught words, and has one that they have nothing to do with."""
        taught = [word for word in _content(self.taught[0]) if _is_a_thing(word, self.task.sentence)]
        asked = [word for word in _content(self.asked) if _is_a_thing(word, self.wording)]
        ours, theirs = _content(" ".join(self.taught)), _content(self.asked)

        def lacks(word: str, others: list[str]) -> bool:
            return all(stem(word) != stem(one) and meanings.likeness(word, one) < RELATED for one in others)

        # Ticket 4412 is not ticket 4411, however alike the two look to the model.
        if any(re.search(r"\d", word) and word not in theirs for word in taught) and re.search(r"\d", self.asked):
            return True
        strange = [word for word in asked if stem(word) not in self.picker.own and lacks(word, ours)]
        return bool(strange) and bool(taught) and 2 * sum(lacks(word, theirs) for word in taught) > len(taught)

    def _swaps_a_thing(self, meanings: Meanings) -> bool:
        """Whether the request swaps one thing in the taught words for another, such as Ana's phone for her balance."""
        taught, asked = ([*map(stem, template.words_of(_blanked(text)))] for text in (self.task.sentence, self.wording))
        opcodes = difflib.SequenceMatcher(None, taught, asked, autojunk=False).get_opcodes()
        edits = [(tag, i, i_end, j, j_end) for tag, i, i_end, j, j_end in opcodes if tag != "equal" and i and j]
        if len(edits) != 1 or edits[0][0] != "replace":
            return False
        _, i, i_end, j, j_end = edits[0]
        old = _content(" ".join(template.words_of(_blanked(self.task.sentence))[i:i_end]))
        new = _content(" ".join(template.words_of(_blanked(self.wording))[j:j_end]))
        if not old or not new or len(new) > 2 or _BLANK in (*old, *new) or all(map(is_verb, [*old, *new])):
            return False
        if any(stem(word) in self.picker.own for word in new):
            return False
        return max(meanings.likeness(a, b) for a in old for b in new) < SAME_THING


def _is_a_thing(word: str, wording: str) -> bool:
    """A word such as "order" is a verb, unless it follows an article or stands before its number."""
    return not is_verb(word) or bool(
        re.search(rf"\b(?:the|an?|my|our) {re.escape(word)}\b|\w {re.escape(word)} \{{", wording)
    )


def _blanked(wording: str) -> str:
    return template.fill(wording, dict.fromkeys(template.slots_in(wording), f" {_BLANK} "))


def _examples(task: Task) -> dict[str, str]:
    return {slot.name: slot.example for slot in task.slots}


def _example(task: Task) -> str:
    return template.fill(task.sentence, _examples(task))


def _bare(wording: str) -> str:
    return " ".join(template.wording_of(wording).replace('"', " ").split())


def _content(text: str) -> list[str]:
    return [token.word for token in tokens_of(text) if not token.is_slight]
