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


@functools.cache
def request_words(table: str) -> dict[str, re.Pattern[str]]:
    """The same for each list in a table of `requests.toml`."""
    return {name: _pattern(entries) for name, entries in _lists("requests.toml")[table].items()}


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
