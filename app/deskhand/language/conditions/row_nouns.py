"""Finds the words with which a sentence names the rows of a list, such as "every pending claim"."""

import re
from collections.abc import Callable, Sequence

from deskhand.language.spans import Span
from deskhand.language.tokens import Token, stem

VALUES = ("VALUE", "VALUE_OR_SUBJECT", "PART", "NAME", "QUOTED")
EXTREMES = ("LOWEST", "HIGHEST", "EARLIEST", "LATEST", "CHEAPEST", "DEAREST")
NOUN_LIKE = ("WORD", "SUBJECT", "PART", "VALUE_OR_SUBJECT", "PLACE", "UNIT")
_BEFORE_A_NOUN = (
    *NOUN_LIKE,
    *VALUES,
    *EXTREMES,
    "NOT",
    "OPPOSITE",
    "OWNER",
    "DATE",
    "LIGHT_VERB",
    "EMPTY",
    "LATE",
    "PASSED",
    "NEGATIVE",
    "COMMA",
    "AND",
    "OR",
)
IsShown = Callable[[Token], bool]  # it says whether a title around the list has the word


def with_noun(tokens: list[Token], quantifier: Span | None, is_shown: IsShown) -> tuple[list[Token], int, str]:
    """Mark the noun wherever it stands. Also return where its phrase begins, and the noun if no title has it."""
    first = (
        next((n for n, one in enumerate(tokens) if one.end > quantifier.start), 0)
        if quantifier
        else _beginning(tokens, is_shown)
    )
    run = _run_from(tokens, first)
    nouns = [token for token in run if token.type in NOUN_LIKE]
    shown = [token for token in nouns if is_shown(token)]
    plural = [token for token in nouns if is_plural(token) and token.type != "VALUE_OR_SUBJECT"]
    words = [token for token in nouns if token.type == "WORD" and not token.word.endswith(("ed", "ing"))]
    opening = "".join(token.word for token in tokens[first : first + 1])
    likeliest = shown[-1:] or plural[:1] * (opening not in ("every", "each")) or words[-1:] or nouns[-1:]
    if not likeliest or opening.endswith(("one", "body", "thing", "ever")):
        return tokens, first, ""
    noun = likeliest[0]
    others = [one for one in tokens if one.type in NOUN_LIKE and (one.type != "SUBJECT" or is_shown(one))]
    same = [noun, *(one for one in others if stem(one.word) == stem(noun.word))]
    titled = [token for token in shown if token.type == "SUBJECT" and token.start < noun.start]  # "expense claims"
    marked = [one.as_a("NOUN") if one in same else one.as_a("SLIGHT") if one in titled else one for one in tokens]
    return marked, first, "" if shown or noun.type != "WORD" else noun.text


def is_plural(token: Token) -> bool:
    return bool(re.search(r"[a-z][^su]s$|^people$", token.word))


def _run_from(tokens: Sequence[Token], first: int) -> list[Token]:
    run: list[Token] = []
    for token in tokens[first:]:
        has_noun = any(one.type == "WORD" for one in run)
        if has_noun and token.type in ("COMMA", "AND", "OR", "OWNER", "LIGHT_VERB"):
            break
        if token.type in _BEFORE_A_NOUN:
            run.append(token)
        elif run or token.type not in ("ALSO", "SLIGHT", "ARTICLE"):
            break
    return run


def _beginning(tokens: Sequence[Token], is_shown: IsShown) -> int:
    """Without "every", the rows are "anything", or else a plural, or else what the list's title calls them."""
    nouns = [n for n, token in enumerate(tokens) if token.type in (*NOUN_LIKE, "VALUE") and (n or is_plural(token))]
    some = [n for n, token in enumerate(tokens) if token.type == "ALSO" and (not n or tokens[n - 1].type != "EXCEPT")]
    plural = [n for n in nouns if is_plural(tokens[n]) and tokens[n - 1].type not in ("NUMBER", "COUNT")]
    extreme = [n for n, token in enumerate(tokens) if token.type in EXTREMES]
    shown = [n for n in nouns if is_shown(tokens[n])]
    # In "Print sheets for the March events", the rows are the events.
    plural = [n for n in plural if not any(one.word == "for" for one in tokens[n + 1 : n + 2]) or n == plural[-1]]
    found = sorted([*some[:1], *([n for n in plural if n in shown] or plural)[:1]]) or shown or extreme
    if not found:
        return len(tokens)
    first = found[0]
    while (
        first > 1
        and first not in some
        and tokens[first - 1].type in _BEFORE_A_NOUN
        and tokens[first - 1].type != "COMMA"
    ):
        first -= 1
    return first
