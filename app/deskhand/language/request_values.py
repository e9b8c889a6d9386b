"""Finds the words in a requested value that may be no part of it, as "asap" is in "Bo Berg asap"."""

import re

from deskhand.language.tokens import Token, tokens_of
from deskhand.language.value_kinds import kind_of
from deskhand_resources import vocabulary


def further_wish(value: str, example: str) -> str:
    """Return the rest of the value from a word, such as "unless", that begins a condition or another order."""
    return _from(value, vocabulary("clauses"), example)


def stray_words(value: str, example: str) -> str:
    """Return the words in which a name, a number or the like is unlike the lesson's, or ""."""
    tokens, kind = tokens_of(value), kind_of(example)
    if len(tokens) < 2 or kind_of(value) in ("date", "time", "number", "amount"):
        return ""
    if kind in ("date", "number", "amount", "email", "address", "file") and kind_of(tokens[0].text) not in (
        "name",
        "text",
    ):
        rest = value[tokens[0].end :].lstrip(",; ")
        return rest if re.search("[a-z]{2}", rest) else ""
    found = max(further_wish(value, example), _from(value, vocabulary("qualifiers"), example), key=len)
    return found or (_unlike_a_name(value, tokens, example) if kind == "name" and not value.islower() else "")


def _unlike_a_name(value: str, tokens: list[Token], example: str) -> str:
    words = [token for token in tokens if not token.is_mark]
    if not words:
        return ""
    if words[0].text.islower() and kind_of(f"A {words[0].text} B") != "name":  # "called Bo Berg"
        return words[0].text
    # "Marks and Spencer" is one name, but "Bo Berg and Cy Dahl" are two like the lesson's.
    first, link, second = re.split(r"(, | and |$)", value, maxsplit=1)
    if link and link not in example and len(example.split()) <= min(len(first.split()), len(second.split())) > 1:
        return (link + second).lstrip(", ")
    # A title may go on in small letters, as "Whiteboard marker" does. A full name does not.
    rest = re.sub(r"^(?:[^\sa-z]\S* )+", "", value)
    return rest if len(value.split()) - len(rest.split()) > 1 and rest.islower() else ""


def _from(value: str, words: re.Pattern[str], example: str) -> str:
    """Return the rest of the value from the first match of `words`. A capitalised match counts as part of a name."""
    known = {word.casefold() for word in words.findall(example)}
    for found in words.finditer(value):
        stands_alone = value[: found.start()].endswith(" ") and value[found.end() : found.end() + 1] in ("", " ", ",")
        joins_names = found[0] == "and" and value[found.end() :].strip().istitle()
        if stands_alone and found[0].islower() and found[0] not in known and not joins_names:
            return value[found.start() :]
    return ""
