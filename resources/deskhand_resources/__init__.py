"""Files that ship with Deskhand."""

import functools
import re
import tomllib
from pathlib import Path
from typing import Any


@functools.cache
def vocabulary(name: str) -> re.Pattern[str]:
    """Matches any entry of a list in `vocabulary.toml`, as whole words in any letter case."""
    return _pattern(_lists("vocabulary.toml")[name])


def vocabulary_entries(name: str) -> list[str]:
    return list(_lists("vocabulary.toml")[name])


@functools.cache
def month_names() -> dict[str, int]:
    """The number of each month, by its names in lower case and by their first three and four letters."""
    names = [(name, number) for row in vocabulary_entries("months") for number, name in enumerate(row.split(), 1)]
    return {name[:length]: number for length in (3, 4, None) for name, number in reversed(names)}


@functools.cache
def request_words(table: str) -> dict[str, re.Pattern[str]]:
    """The same for each list in a table of `requests.toml`."""
    return {name: _pattern(entries) for name, entries in _lists("requests.toml")[table].items()}


@functools.cache
def grammar_words(table: str) -> dict[str, re.Pattern[str]]:
    """The same for each list in a table of `grammar.toml`."""
    return {name: _pattern(entries) for name, entries in _lists("grammar.toml")[table].items()}


@functools.cache
def paper_words(table: str) -> dict[str, re.Pattern[str]]:
    """The same for each list in a table of `papers.toml`."""
    return {name: _pattern(entries) for name, entries in _lists("papers.toml")[table].items()}


def paper_languages() -> list[str]:
    return list(_lists("papers.toml")["words"]["languages"])


@functools.cache
def risk_words(table: str) -> re.Pattern[str]:
    """Matches any entry of a table in `risk.toml`, in any of its languages."""
    entries = " ".join(_lists("risk.toml")[table].values()).split()
    return re.compile(rf"(?<!\w)(?:{'|'.join(sorted(entries, key=len, reverse=True))})(?!\w)")


def path_of(name: str) -> Path:
    return Path(__file__).parent / name


def themes() -> dict[str, dict[str, Any]]:
    return _lists("themes.toml")


def web_applications() -> dict[str, dict[str, Any]]:
    return _lists("applications.toml")


@functools.cache
def _lists(file: str) -> dict[str, Any]:
    return tomllib.loads(path_of(file).read_text("utf-8"))


def _pattern(words: list[str]) -> re.Pattern[str]:
    """The longest entry wins, and "..." in one stands for a few words."""
    entries = (
        re.escape(entry).replace("'", "['’]").replace(r"\ \.\.\.\ ", r"(?:\s+\S+){0,4}?\s+").replace(r"\ ", r"\s*")
        for entry in sorted(words, key=len, reverse=True)
    )
    return re.compile(rf"(?<!\w)(?:{'|'.join(entries)})(?!\w)", re.IGNORECASE)
