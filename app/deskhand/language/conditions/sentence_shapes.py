"""Finds the words with which a sentence asks for many rows, for a condition, or for a figure about what it reads."""

import itertools
import re
from collections.abc import Collection
from typing import Literal, NamedTuple

from deskhand.language.conditions.row_nouns import EXTREMES, is_plural
from deskhand.language.conditions.subjects import tokens_about
from deskhand.language.parsing import parses
from deskhand.language.spans import Span
from deskhand.language.tokens import LITERALS, Token, is_verb, scan, tokens_of, without_courtesy
from deskhand.language.value_kinds import is_particular
from deskhand_resources import grammar_words, request_words, vocabulary

_COMPARISONS = ("UNDER", "OVER", "AT_MOST", "AT_LEAST", "BETWEEN", "OR_MORE", "OR_LESS")
Figure = Literal["sum", "count", "average", "lowest", "highest"]


class Clause(NamedTuple):
    opener: int  # where its "if" begins
    span: Span  # the words after that
    negated: bool  # it began with "unless"


class Presence(NamedTuple):
    """The condition that something is on the screen."""

    what: Span
    negated: bool


def clause_in(text: str, used: Collection[Span]) -> Clause | None:
    tokens = tokens_about(text, (), used)
    for index, opener in enumerate(tokens):
        if opener.type == "IF" or (opener.type == "EXCEPT" and re.search(r"unless|\bif\b|when|where", opener.word)):
            ends = (
                one.start
                for one in tokens[index + 1 :]
                if one.type in ("COMMA", "THEN", "OTHERWISE") or one.text in ".!?"
            )
            words = text[opener.end : next(ends, len(text))]
            span = Span(opener.end + len(words) - len(words.lstrip()), opener.end + len(words.rstrip()))
            # "Once" and "should" have other meanings too.
            is_meant = (
                opener.word not in ("once", "should")
                or not index
                or any(one.type in (*_COMPARISONS, "BE") for one in tokens[index:])
            )
            if (
                is_meant
                and words.strip() not in ("", "not")
                and not vocabulary("idle_conditions").fullmatch(words.strip())
            ):
                return Clause(opener.start, span, (opener.type == "EXCEPT") != (tokens[0].type == "NOT"))
    return None


def presence_in(text: str, clause: Span) -> Presence | None:
    words = text[slice(*clause)]
    if any(token.type in _COMPARISONS for token in tokens_about(words, ())):
        return None
    known = grammar_words("presence")
    denials = [Token(*found.span(), found[0], "NOT") for found in re.finditer(r"n['’]t\b", words)]
    tokens = [token for token in scan(words, [*LITERALS, *known.items()], denials) if token.type != "STILL"]
    tokens = [token if token.type in known else token.as_a("WORD") for token in tokens if token.type != "MARK"]
    for parse in parses("presence", tokens):
        what = parse.all("what")[0].tokens()
        return Presence(
            Span(clause.start + what[0].start, clause.start + what[-1].end), len(parse.own("NOT", "GONE")) == 1
        )
    return None


def quantifier_in(text: str) -> Span | None:
    """Return the word, such as "every", with which the sentence asks for many rows."""
    tokens = scan(text, [*LITERALS, ("MANY", vocabulary("quantifiers"))])
    said = (token for token in tokens if token.type == "MANY")
    return next((one.span for one in said if not vocabulary("periods").match(text[one.end :].lstrip())), None)


def may_mean_rows(text: str) -> bool:
    """Return whether the sentence may ask for rows without "every", as "Approve pending claims" does."""
    tokens = tokens_about(text, ())
    return any(
        one.type in ("ALSO", "IF", *EXTREMES) or (one.type == "WORD" and is_plural(one)) or one.word == "where"
        for one in tokens
    )


def extreme_in(text: str) -> Token | None:
    """Return a word such as "highest", with which the sentence may ask for one row of a list."""
    return next((token for token in tokens_about(text, ()) if token.type in EXTREMES), None)


def figures_in(text: str) -> list[Figure]:
    """Return what the sentence asks to be worked out from the values that the task reads."""
    names: dict[str, Figure] = {name.upper(): name for name in ("sum", "count", "average", "lowest", "highest")}
    tokens = scan(text, [*LITERALS, *grammar_words("figures").items()])
    return list(dict.fromkeys(names[token.type] for token in tokens if token.type in names))


def verb_in(text: str) -> Span | None:
    """Return the word with which an order begins. A statement, such as "Mira Patel has moved", has none."""
    first = re.compile(r"\S+").match(text, len(text) - len(without_courtesy(text)))
    tokens = [token for token in tokens_of(text) if first and token.start >= first.start()]
    name = list(itertools.takewhile(lambda token: is_particular(token.text), tokens))
    after = tokens[len(name)] if len(name) < len(tokens) else None
    if name and after and after.word != "and" and request_words("words")["after_subject"].fullmatch(after.word):
        # "Change Ana's city" begins with a verb, and "Mark Evans has moved" does not.
        if after.type != "OWNER" or not is_verb(name[0].text):
            return None
    return Span(*first.span()) if first else None
