"""Cuts a sentence into tokens. Quotes, dates, times and numbers stay whole."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from deskhand.language.spans import QUOTED, Span
from deskhand.task.text.dates import DATE
from deskhand.task.text.notation import CURRENCY
from deskhand_resources import request_words

Lexicon = Sequence[tuple[str, re.Pattern[str]]]  # each type of token with its pattern; the first wins a tie

TIME = re.compile(r"\d{1,2}(?:[:.]\d\d)? ?[ap]m\b|\d{1,2}:\d\d|noon\b|midnight\b", re.IGNORECASE)
PHONE = re.compile(r"(?:\+\d+|\(\d+\)|\b0\d+)(?: \(?\d[\d-]*\b\)?)+")  # its groups of digits are one value
NUMBER = re.compile(rf"[-−]?(?:(?:{CURRENCY}) ?)?[-−]?\d(?:[\d.,]*\d)?(?:[kKM]\b)?(?: ?(?:%|{CURRENCY}))?")
COUNTS = {
    word: n
    for n, word in enumerate(re.split(" ", "zero one two three four five six seven eight nine ten eleven twelve"))
}
COUNTS |= {
    "fourteen": 14,
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "forty-five": 45,
    "fifty": 50,
    "sixty": 60,
    "ninety": 90,
}
COUNT = re.compile("|".join(sorted(COUNTS, key=len, reverse=True)), re.IGNORECASE)
LITERALS: Lexicon = [("QUOTED", QUOTED), ("DATE", DATE), ("TIME", TIME), ("PHONE", PHONE), ("NUMBER", NUMBER)]
_WORD = r"""(?:[^\s"“”(),;]|(?<=\d),(?=\d))+?(?=(?:['’]s|(?<=s)['’])?[.!?:]*(?:[\s"“”();]|,(?!\d)|(?<!\d),|$))"""
_LAST_RESORT = re.compile(rf"""(?P<OWNER>(?<=\w)['’]s?(?!\w))|(?P<MARK>[.!?:]+(?!\w)|["“”(),;])|(?P<WORD>{_WORD})""")
_RUNS_ON = re.compile(r"\w|[-@./:&]\w|['’](?!s\b)\w")


class Token(NamedTuple):
    start: int  # a quoted text begins and ends inside its quotes
    end: int
    text: str
    type: str = "WORD"

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def word(self) -> str:
        return self.text.casefold()

    @property
    def quoted(self) -> bool:
        return self.type == "QUOTED"

    @property
    def is_mark(self) -> bool:
        """Whether the token is punctuation or a possessive 's."""
        return not self.quoted and (self.type == "OWNER" or not re.search(r"[\w&]", self.text))

    @property
    def is_slight(self) -> bool:
        return not self.quoted and (self.is_mark or bool(request_words("words")["slight"].fullmatch(self.text)))

    def as_a(self, kind: str) -> "Token":
        return self._replace(type=kind)


def scan(text: str, lexicon: Lexicon, given: Iterable[Token] = ()) -> list[Token]:
    """Take the longest entry of the lexicon at each place, or else a word. No token cuts into one that is `given`."""
    waiting, tokens, position = sorted(given), list[Token](), 0
    for known in (*waiting, Token(len(text), len(text), "")):
        while rest := text[position : known.start].lstrip():
            token, position = _token_at(text, known.start - len(rest), known.start, lexicon)
            tokens.append(token)
        if known.text and known.start >= position:
            tokens.append(known)
            position = known.end
    return tokens


def _token_at(text: str, start: int, limit: int, lexicon: Lexicon) -> tuple[Token, int]:
    """Also return where the next token may begin."""
    matches = ((kind, found) for kind, pattern in lexicon if (found := pattern.match(text, start, limit)) and found[0])
    whole = [(kind, m) for kind, m in matches if not (m[0][-1].isalnum() and _RUNS_ON.match(text, m.end(), limit))]
    if not whole:
        found = _LAST_RESORT.match(text, start, limit)
        assert found
        return Token(start, found.end(), found[0], found.lastgroup or ""), found.end()
    kind, found = max(whole, key=lambda pair: pair[1].end())
    inner = (found.lastindex or 0) if kind == "QUOTED" else 0
    return Token(*found.span(inner), found[inner], kind), found.end()


def tokens_of(text: str) -> list[Token]:
    """Cut a request into its words and values."""
    tokens = scan(text, [*LITERALS, ("WORD", request_words("words")["slight"])])
    return [token for token in tokens if token.quoted or token.text not in '()"“”']


def one_of(texts: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern for these very texts, in any case."""
    return re.compile("|".join(map(re.escape, sorted(set(texts), key=len, reverse=True))), re.IGNORECASE)


def stem(word: str) -> str:
    """Strip common endings, which is just enough to match two forms of one word."""
    word = word.casefold()
    if len(word) <= 3:
        return word
    return re.sub(r"([bdgmnpt])\1$", r"\1", re.sub(r"(?:ies|ied|ing|ed|es|(?<!s)s|[ey])$", "", word))


def stems_of(text: str) -> set[str]:
    return {stem(token.word) for token in tokens_of(text) if not token.is_slight}


def is_verb(word: str) -> bool:
    forms = {word, re.sub(r"^(?:un|de|dis|re)(?=\w{3})", "", word, flags=re.IGNORECASE)}
    return any(pattern.fullmatch(form) for form in forms for pattern in request_words("actions").values())


def without_courtesy(request: str, words: Literal["courtesy", "polite"] = "courtesy") -> str:
    """Return what follows opening words such as "Could you please"."""
    rest = request.lstrip()
    while (polite := request_words("words")[words].match(rest)) and rest[polite.end() :].strip(" ,"):
        rest = rest[polite.end() :].lstrip(" ,")
    return rest
