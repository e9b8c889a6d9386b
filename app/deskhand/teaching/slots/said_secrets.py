"""Finds the words of a sentence that it calls a password or the like."""

import re

from deskhand.language.spans import Span, quoted_in, word_runs
from deskhand_resources import vocabulary


def secrets_in(text: str) -> list[Span]:
    """Return the spans that stand where a secret would, such as after "with the password"."""
    quoted = quoted_in(text)
    words = list(vocabulary("secrets").finditer(text))
    # "Send the password to Ana" gives no password, so "to" counts only with a verb such as "set" or "change".
    new = r"|(?: (?:of|for) .{1,60}?)? to" if re.search(r"\b(?:(?:re)?set|change|update)\b", text, re.I) else ""
    after, before = rf"(?: is|:| ?={new})? ['\"“‘]?", r"['\"”’]? as (?:the |my |a )?(?:new )?"
    spans = [span for span in word_runs(text) if span in quoted or " " not in text[slice(*span)]]
    joined = (re.compile(r"=(\S+)").match(text, word.end()) for word in words)
    return [Span(*found.span(1)) for found in joined if found] + [
        span
        for span in spans
        if not vocabulary("fillers").fullmatch(text[slice(*span)])
        and not _is_a_kind_of_thing(text, span)
        and any(
            re.fullmatch(after, text[word.end() : span.start]) or re.fullmatch(before, text[span.end : word.start()])
            for word in words
        )
    ]


def _is_a_kind_of_thing(text: str, span: Span) -> bool:
    """In "Add a password entry for Tom", the last word of "a password entry" is no password."""
    follows_an_article = re.search(r"\ban? \w+ $", text[: span.start], re.IGNORECASE)
    return bool(
        follows_an_article
        and any(vocabulary(kind).fullmatch(text[slice(*span)]) for kind in ("about_secrets", "secret_holders"))
    )
