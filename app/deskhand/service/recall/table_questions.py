"""Answers a question about one row of a table that a run collected, such as "What did Ana Lima owe?"."""

import datetime
import re

from deskhand.language.tokens import stem
from deskhand.screen.matching import places_in
from deskhand.service.library.library import Library
from deskhand.task.run import Run
from deskhand.task.text import dates
from deskhand.task.text.template import words_of

TABLES_SEARCHED, MOST_ANSWERS = 200, 7
SHORTEST_NAME = 3


def about_a_table(library: Library, question: str, period: dates.Period | None = None) -> Run | None:
    """Looks in the latest table that has a row which the question names, and that has a column which it asks for."""
    asked = {word[:3] for word in map(stem, words_of(question))}
    for saved in map(library.saved_run, reversed(library.store.runs_holding('"is_finished":true')[-TABLES_SEARCHED:])):
        if period and not period.first <= datetime.date.fromisoformat(saved.started[:10]) <= period.last:
            continue
        named = [(row, cells) for row in saved.run.table or () if (cells := _named_in(question, row))]
        most = max((len("".join(cells.values())) for _, cells in named), default=0)
        named = [(row, cells) for row, cells in named if len("".join(cells.values())) == most]
        columns = [name for row, cells in named[:1] for name in row if name not in cells]
        wanted = [name for name in columns if asked & {word[:3] for word in words_of(name)}]
        is_general = re.search(r"\b(?:about|how much|how many|who)\b", question, re.IGNORECASE)
        if shown := wanted or (columns if is_general else []):
            lines = [
                ", ".join(f"{n.replace('_', ' ')}: {row.get(n, '')}" for n in (*cells, *shown)) for row, cells in named
            ]
            more = f"; and {len(lines) - MOST_ANSWERS} more" * (len(lines) > MOST_ANSWERS)
            message = f"On {saved.started[:16].replace('T', ' at ')} I read {'; '.join(lines[:MOST_ANSWERS])}{more}."
            outputs = {name: named[0][0].get(name, "") for name in shown} if len(named) == 1 else {}
            return Run(saved.run.task, {}, "done", outputs, message)
    return None


def _named_in(question: str, row: dict[str, str]) -> dict[str, str]:
    text = re.sub(r"['’]s\b", "", question)
    return {
        name: value
        for name, value in row.items()
        if len(value) >= SHORTEST_NAME and value.casefold() in text.casefold() and any(places_in(text, value))
    }
