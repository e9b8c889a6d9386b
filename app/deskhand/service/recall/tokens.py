"""Splits a request into words, keeping quotes, dates and times whole, and classifies values by their shape."""

import re
from typing import Literal, NamedTuple

from deskhand.task.text.dates import DATE
from deskhand.task.text.template import NUMBER
from deskhand_resources import request_words

Kind = Literal["email", "address", "date", "time", "number", "file", "code", "name", "text"]

_TIME = r"\d{1,2}(?:[:.]\d\d)? ?[ap]m\b|\d{1,2}:\d\d|noon\b|midnight\b"
_PHONE = r"(?:\+\d+|\(\d+\)|\b0\d+)(?: \(?\d[\d-]*\b\)?)+"  # its groups of digits are one value
_SHAPES: dict[Kind, str] = {
    "email": r"\S+@\S+\.\w+",
    "address": r"https?://\S+|www\.\S+",
    "date": DATE.pattern,
    "time": _TIME,
    "number": rf"#?{NUMBER}",
    "file": r"\S+\.[a-z][a-z0-9]{1,3}",
    "code": rf"\S*\d\S*|{_PHONE}|\d+(?: \d+)+",
}
_PARTICLES = {"van", "von", "de", "der", "den", "da", "del", "di", "la", "le", "bin", "al", "&"}
_TOKEN = re.compile(
    rf"""["“](?P<double>[^"”]+)["”]|(?<!\w)['‘](?P<single>[^'’]+)['’](?!\w)"""
    rf"""|(?P<whole>{DATE.pattern}|{_TIME}|{_PHONE})|(?P<word>[^\s"“”(),;]*\d,\d[^\s"“”();]*|[^\s"“”(),;]+)|[,;]""",
    re.IGNORECASE,
)


class Token(NamedTuple):
    start: int
    end: int
    text: str
    quoted: bool = False

    @property
    def word(self) -> str:
        return self.text.casefold()

    @property
    def is_mark(self) -> bool:
        """Whether the token is punctuation or a possessive 's."""
        return not self.quoted and (self.word in ("'s", "’s") or not re.search(r"[\w&]", self.text))

    @property
    def is_slight(self) -> bool:
        return not self.quoted and (self.is_mark or bool(request_words("words")["slight"].fullmatch(self.text)))


def tokens_of(text: str) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(text):
        if found.lastgroup != "word":
            tokens.append(
                Token(*found.span(group := found.lastgroup or 0), found[group], group in ("double", "single"))
            )
            continue
        core = found[0].rstrip(".!?:,")
        if not request_words("words")["slight"].fullmatch(core):
            core = re.sub(r"(?<=\w)['’]s$|(?<=s)['’]$", "", core)
        cut = found.start() + len(core)
        pieces = (Token(found.start(), cut, core), Token(cut, found.end(), found[0][len(core) :]))
        tokens += [piece for piece in pieces if piece.text]
    return tokens


def kind_of(text: str) -> Kind:
    for kind, shape in _SHAPES.items():
        if re.fullmatch(shape, text, re.IGNORECASE):
            return kind
    words = text.split()
    named = words and words[0][0].isupper() and words[-1] not in _PARTICLES
    return "name" if named and all(not w[0].islower() or w in _PARTICLES for w in words) else "text"


def stem(word: str) -> str:
    """Strips common endings, which is just enough to match two forms of one word."""
    word = word.casefold()
    return re.sub(r"(?:ies|ing|ed|es|[sey])$", "", word) if len(word) > 3 else word


def stems_of(text: str) -> set[str]:
    return {stem(token.word) for token in tokens_of(text) if not token.is_slight}
