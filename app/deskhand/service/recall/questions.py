"""Answers questions about the user from facts, and about the assistant's own work from its runs."""

import contextlib
import datetime
import re
from collections.abc import Sequence

from deskhand.language.question_phrases import AskedQuestion, question_in
from deskhand.service.library.library import Library
from deskhand.service.recall.memory_search import Recaller
from deskhand.service.recall.past_runs import PastRun, RunFinder
from deskhand.service.recall.table_questions import about_a_table
from deskhand.task.errors import Stuck
from deskhand.task.model.value_types import Summary
from deskhand.task.run import UNDER_WAY, Run
from deskhand.task.text.template import words_of
from deskhand.values.comparing import order_of, ranks_of
from deskhand.values.evaluation import Evaluator

MOST_LISTED = 15
_FIGURES = ("CHANGE", "HIGHEST", "LOWEST", "SUM", "AVERAGE")


def is_about_the_past(request: str, today: datetime.date) -> bool:
    return bool((question := question_in(request, today)) and question.is_about_own_work)


def about_a_fact(library: Library, request: str) -> Run | None:
    found = re.fullmatch(r"(?:what|where|who|when|which)(?: is| are|['’]s) (.+?)[ ?.]*", request.strip(), re.IGNORECASE)
    for fact in library.memories.of_kind("fact") if found else ():
        if found and words_of(fact.subject) == words_of(found[1]):
            message = f"On {fact.created[:16].replace('T', ' at ')} you told me that {fact.text}."
            return Run("", {}, "done", {fact.subject: fact.value}, message)
    return None


def about_a_row(library: Library, request: str, today: datetime.date) -> Run | None:
    """Answers from a collected table, if the request is a question that names one of its rows."""
    if not (question := question_in(request, today)) or question.opening == "DID" or question.outcome:
        return None
    return about_a_table(library, request, question.period if question.is_about_own_work else None)


def about_the_past(library: Library, recaller: Recaller, request: str, today: datetime.date) -> Run | None:
    """Returns None if no run has anything to do with the question."""
    if not (question := question_in(request, today)):
        return None
    try:
        return _Answerer(question, RunFinder(library, recaller, question)).answer()
    except Stuck as error:  # the readings cannot be compared
        return Run("", {}, "stuck", message=str(error))


class _Answerer:
    def __init__(self, question: AskedQuestion, finder: RunFinder) -> None:
        self._question, self._finder, self._runs = question, finder, finder.runs()
        self._done = [run for run in self._runs if run.status == "done"]

    def answer(self) -> Run | None:
        question, done = self._question, self._done
        if question.outcome or question.opening == "WHY":
            return self._failures()
        number = self._finder.field_in(done, is_a_number=True)
        is_a_quantity = number and self._finder.counts_a_value(number, done)
        if question.opening == "HOW_OFTEN" or (question.opening == "HOW_MANY" and not is_a_quantity):
            return self._count()
        if question.figure in _FIGURES and number and not (question.opening == "DID" and question.says_you):
            return self._figure(number, question.figure)
        if question.opening in ("DID", "WHEN"):
            return self._whether()
        if question.opening in ("HOW_MUCH", "HOW_MANY") and number and len(done) > 1:
            # Runs for several records add up, but readings of one thing on several days do not.
            is_about_many = (question.says_you or question.period) and len({run.said for run in done}) > 1
            adds_up = number in done[-1].entered or is_about_many
            if adds_up and question.figure != "LATEST":
                return self._figure(number, "SUM")
        return self._value() if question.words or question.names else self._activity(self._runs)

    def _failures(self) -> Run:
        question = self._question
        bad = [run for run in self._runs if run.status not in ("done", *UNDER_WAY)]
        bad = self._chosen(bad)
        verdict = ("Yes. " if bad else "No. ") * (question.opening == "DID")
        if not bad:
            return _answer(f"{verdict}No such run failed or got stuck.")
        failed = sum(run.status == "failed" for run in bad)
        counts = f"{failed} failed, and {len(bad) - failed} stopped before the end" if 0 < failed < len(bad) else ""
        return _answer(f"{verdict}{_runs(len(bad))} did not end well{': ' * bool(counts)}{counts}. {_listed(bad)}")

    def _count(self) -> Run:
        others = len(self._runs) - len(self._done)
        numbers = ", ".join(str(run.number) for run in self._done[-MOST_LISTED:])
        which = f", among them {numbers}" if len(self._done) > MOST_LISTED else f": {numbers}" * bool(numbers)
        message = f"{_runs(len(self._done))} ended as done{which}." + f" {others} more did not end well." * bool(others)
        return _answer(message, count=str(len(self._done)))

    def _chosen(self, runs: list[PastRun]) -> list[PastRun]:
        return {"FIRST": runs[:1], "LATEST": runs[-1:]}.get(self._question.figure, runs)

    def _whether(self) -> Run:
        yes, no = ("Yes. ", "No. ") if self._question.opening == "DID" else ("", "")
        if self._done:
            return _answer(yes + _listed(self._chosen(self._done)))
        if self._runs:
            return _answer(f"{no}I tried, but did not finish. {_listed(self._runs)}")
        return _answer(f"{no}I have no such run{' from that time' * bool(self._question.period)}.")

    def _activity(self, runs: list[PastRun]) -> Run:
        runs = self._chosen(runs)
        return _answer(f"{_runs(len(runs))}. {_listed(runs)}" if runs else "I have no run from that time.")

    def _value(self) -> Run | None:
        question, runs = self._question, self._chosen(self._done)
        if not runs:
            if not (other := self._runs or self._finder.runs(any_time=True)):
                return None
            return Run("", {}, "stuck", message=f"I have no such result. The nearest is this. {_listed(other[-1:])}")
        field = self._finder.field_in(runs, is_a_number=False)
        if field not in runs[-1].read:
            return _answer(
                _listed(runs), runs[-1], **({field: runs[-1].fields[field]} if len(runs) == 1 and field else {})
            )
        if len(records := list(dict.fromkeys(run.said for run in reversed(runs)))) > 1 and not (
            question.period or question.says_you
        ):
            return Run("", {}, "stuck", message=f"That can mean {' or '.join(records[:4])}. Say which.")
        runs = runs if question.period else list({run.said: run for run in runs}.values())
        return _answer(_listed(runs[::-1]), runs[-1], **{field: runs[-1].read[field]})

    def _figure(self, field: str, figure: str) -> Run | None:
        # What a model read on its way to an answer may be only a sample.
        if not (runs := [run for run in self._done if run.fields.get(field) and run.task]):
            return None
        texts, name = [run.fields[field] for run in runs], field.replace("_", " ")
        ranks = order_of(texts)
        if figure in ("HIGHEST", "LOWEST"):
            best = ranks.index(max(ranks) if figure == "HIGHEST" else min(ranks))
            message = f"The {figure.lower()} {name} was {texts[best]}. {_listed([runs[best]])}"
            return _answer(message, runs[best], **{field: texts[best]})
        if figure == "CHANGE":
            if len(records := list(dict.fromkeys(run.said for run in runs))) > 1 and field in runs[-1].read:
                return Run("", {}, "stuck", message=f"That can mean {' or '.join(records[:4])}. Say which.")
            ends = [f"{texts[n]} on {runs[n].started[:10]} (run {runs[n].number})" for n in (0, -1)]
            by = "no change" if ranks[-1] == ranks[0] else "up" if ranks[-1] > ranks[0] else "down"
            with contextlib.suppress(Stuck):  # the step is told only if the numbers can be read in just one way
                first, *_, last = ranks_of([texts[0], *texts])
                by += f" by {abs(last - first)}" * (last != first)
            between = f" In between: {', '.join(texts[1:-1][-MOST_LISTED:])}." * (len(runs) > 2)
            return _answer(f"The {name} went from {ends[0]} to {ends[1]}, which is {by}.{between}", runs[-1])
        summary = Summary("sum" if figure == "SUM" else "average", field)
        total = Evaluator({}, [{field: text} for text in texts]).text(summary)
        numbers = ", ".join(str(run.number) for run in runs[-MOST_LISTED:])
        return _answer(
            f"The {summary.function} of {name} is {total}, from {_runs(len(runs))}: {numbers}.", **{field: total}
        )


def _answer(message: str, run: PastRun | None = None, /, **outputs: str) -> Run:
    return Run(run.task if run else "", {}, "done", outputs, message)


def _runs(count: int) -> str:
    return f"{count} run{'s' * (count != 1)}"


def _listed(runs: Sequence[PastRun]) -> str:
    def line(run: PastRun) -> str:
        unsaid = {name: text for name, text in run.fields.items() if name in run.read or text not in run.said}
        values = "".join(f", {name.replace('_', ' ')}: {text}" for name, text in unsaid.items())
        end = "." if run.status == "done" else f" It was {run.status}: {run.message}"
        return f'On {run.when}, run {run.number}: "{run.said}"{values}{"." * (end != ".")}{end}'

    more = f" And {len(runs) - MOST_LISTED} earlier ones." * (len(runs) > MOST_LISTED)
    return " ".join(map(line, runs[-MOST_LISTED:])) + more
