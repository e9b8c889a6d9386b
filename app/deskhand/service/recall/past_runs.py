"""Finds the runs, and the value in them, that a question is about."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from deskhand.language.question_phrases import AskedQuestion
from deskhand.language.tokens import is_verb, stem
from deskhand.service.library.library import Library
from deskhand.service.recall.memory_search import Recaller, catch_up
from deskhand.task.errors import BadInput
from deskhand.task.text import notation, template
from deskhand.task.text.template import words_of
from deskhand_resources import grammar_words, request_words

MOST_RUNS = 20_000
# Against a subscriber count, "followers" has a cosine of 0.35, and "views" has 0.25.
SAME_SUBJECT = 0.3


@dataclass(frozen=True)
class PastRun:
    number: int
    task: str
    started: str
    status: str
    sentence: str  # a template
    entered: dict[str, str]  # its values, and those that it worked out
    read: dict[str, str]
    message: str

    @property
    def said(self) -> str:
        return template.fill(self.sentence, self.entered)

    @property
    def fields(self) -> dict[str, str]:
        return self.read | self.entered

    @property
    def when(self) -> str:
        return self.started[:16].replace("T", " at ")

    @cached_property
    def own_words(self) -> set[str]:
        return _stems(self.fields.values())

    @cached_property
    def task_words(self) -> set[str]:
        return _stems((self.task, template.wording_of(self.sentence), *self.fields))


def _stems(texts: Iterable[str]) -> set[str]:
    return {_base(word) for text in texts for word in words_of(text)}


def _base(word: str) -> str:
    present = next((verb for verb, past in grammar_words("past_tenses").items() if past.fullmatch(word)), word)
    return stem(present)


class RunFinder:
    def __init__(self, library: Library, recaller: Recaller, question: AskedQuestion) -> None:
        self._library, self._recaller, self._question = library, recaller, question
        self._asked = _stems(question.words)

    def runs(self, any_time: bool = False) -> list[PastRun]:
        """Returns the runs that are meant, the oldest first."""
        period = None if any_time else self._question.period
        runs = [run for run in self._all if not period or str(period.first) <= run.started[:10] <= str(period.last)]
        return [run for run in runs if run.task in self._tasks and self._names <= run.own_words | run.task_words]

    @cached_property
    def _sentences(self) -> dict[str, str]:
        return {one.task.name: one.task.sentence for one in self._library.tasks()[0]}

    @cached_property
    def _all(self) -> list[PastRun]:
        question, sentences = self._question, self._sentences
        fixed = {word for sentence in sentences.values() for word in words_of(sentence)}
        words = [word for name in question.names for word in words_of(name) if word.isascii() and word not in fixed]
        rows = self._library.store.run_facts("", "9", words, MOST_RUNS)
        if len(rows) == MOST_RUNS:
            if not question.period and question.figure not in ("", "LATEST"):
                raise BadInput(f'That is about more than {MOST_RUNS} runs. Name a time, such as "last month".')
            if period := question.period:
                rows = self._library.store.run_facts(str(period.first), str(period.last), words, MOST_RUNS)
        found = []
        for number, task, started, status, facts in reversed(rows):
            values, outputs, derived, message, request = json.loads(facts)
            sentence = template.escape(request) if request else sentences.get(task, template.escape(task))
            found.append(
                PastRun(number, task, started, status, sentence, values | (derived or {}), outputs or {}, message or "")
            )
        return found

    @cached_property
    def _names(self) -> set[str]:
        """The question's names, and its common words that are values, as "salt" may be."""
        about_tasks = {word for run in self._all for word in run.task_words}
        about_values = {word for run in self._all for word in _stems(run.entered.values())}
        return _stems(self._question.names) | (self._asked & about_values) - about_tasks

    @cached_property
    def _tasks(self) -> set[str]:
        """The tasks that have most of the question's words, or else the one that is nearest in meaning."""
        named = [run for run in self._all if self._names <= run.own_words | run.task_words]
        words = {run.task: run.task_words for run in named if not self._does_otherwise(run)}
        if not (asked := self._asked - self._names):
            return set(words)
        most = max((len(asked & own) for own in words.values()), default=0)
        if any(len(asked & _stems([template.wording_of(one)])) > most for one in self._sentences.values()):
            return set()  # the question is about a task that never ran with these names
        if most:
            return {task for task, own in words.items() if len(asked & own) == most}
        near = self._by_meaning({run.task: run for run in named if run.task in words})
        return near or (set(words) if self._question.outcome else set())  # a failure must not go untold

    def _does_otherwise(self, run: PastRun) -> bool:
        """A run that changed Ana's limit is no answer to "Did you delete Ana?"."""
        remove = request_words("actions")["remove"]
        verbs = [word for word in self._question.words if is_verb(word) and _base(word) not in run.task_words]
        return any(map(remove.fullmatch, verbs)) and not remove.search(run.sentence)

    def _by_meaning(self, runs: dict[str, PastRun]) -> set[str]:
        if not runs or not self._recaller.has_model:
            return set()
        catch_up(self._library)
        # A name alone makes any two sentences alike, so they are compared without it.
        subject = " ".join(word for word in self._question.words if _base(word) not in self._names)
        near = [hit.memory.task for hit in self._recaller.search(subject, ["task", "reading", "run"])]
        tasks = [task for task in dict.fromkeys(near) if task in runs] or list(runs)
        texts = [f"{' '.join(runs[task].read)}: {template.wording_of(runs[task].sentence)}" for task in tasks]
        asked, *known = self._recaller.embed([subject, *texts])
        score, task = max(zip((float(asked @ one) for one in known), tasks, strict=True))
        is_the_only_one = len(runs) == 1 and self._question.names and all(map(is_verb, subject.split()))
        return {task} if score >= SAME_SUBJECT or is_the_only_one else set()

    def field_in(self, runs: Sequence[PastRun], is_a_number: bool) -> str:
        """Returns the name of the value that is asked for, or "" if the runs have none that fits."""
        examples = {name: text for run in runs for name, text in run.fields.items()}
        free = [name for name, text in examples.items() if not _stems([text]) <= self._names]
        free = [name for name in free if not is_a_number or _is_a_quantity(examples[name])]
        read = {name for run in runs for name in run.read}

        def merit(name: str) -> tuple[object, ...]:
            is_money = bool(re.search(r"\d[.,]\d\d\b", examples[name]))
            own = _stems([name])
            return (
                len(self._asked & own),
                -len(own - self._asked) * bool(self._asked & own),
                name in read,
                is_a_number and is_money,
            )

        return max(free, key=merit, default="")

    def counts_a_value(self, field: str, runs: Sequence[PastRun]) -> bool:
        """Whether "how many" asks for this value, as "hours" or "followers" may, and not for a number of runs."""
        is_whole = not any(re.search(r"\d[.,]\d\d\b", run.fields.get(field, "")) for run in runs)
        is_named = bool(_stems(self._question.words[:1]) & _stems([field]))
        return _stems([field]) <= self._asked or (is_whole and (is_named or not self._question.says_you))


def _is_a_quantity(text: str) -> bool:
    return bool(notation.numbers_by_mark(text)) and not notation.date_in(text) and not re.match(r"[^\W\d]\w*-\d", text)
