"""What a condition can be about, such as a list's columns, and the words of a sentence that point to those."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from deskhand.language.spans import Span, word_runs
from deskhand.language.tokens import COUNT, LITERALS, Token, one_of, scan, stem
from deskhand.task.text import notation
from deskhand.task.text.dates import MONTHS
from deskhand.task.text.shown_words import has_words, is_blank, plain
from deskhand.task.text.template import words_of
from deskhand_resources import grammar_words, vocabulary

AMOUNTS = ("NUMBER", "COUNT", "DATE")
SHORTEST_STEM = 4  # two words that share fewer letters are not forms of one word
_SIGNS = {"AT_MOST": "<=|≤", "AT_LEAST": ">=|≥", "UNDER": "<", "OVER": ">", "EQUALS": "==?", "OR_MORE": r"\+"}
_SIGNS |= {"OPEN": r"\(", "CLOSE": r"\)", "COMMA": "[,;]", "AND": "&", "TO": "[–-](?= )", "HOLE": r"\{\w+\}"}
_SLOT = re.compile(r"\{\w+\}")  # it is a value, even if it has the name of a subject
_MONTH = re.compile("|".join(month for month in MONTHS if month != "May") + "|(?-i:May)", re.IGNORECASE)
_MEASURE = re.compile(r"\d+(?:[.,]\d+)?(?:[mck]m|[km]?g|ml|lbs?|[KMG]B)")
_OPPOSITE = re.compile(r"(?:un|non-?|in)(?=[a-z]{3})", re.IGNORECASE)
_LOGIC = ("NOT", "AND", "OR", "NOR", "BUT", "ALSO", "THAT", "SLIGHT", "TO", "AS", "ARTICLE", "BE")


@dataclass(frozen=True, eq=False)
class Subject:
    """A column or a reading, with the texts that it has shown."""

    name: str
    texts: tuple[str, ...] = ()

    @cached_property
    def filled(self) -> list[str]:
        return [text for text in self.texts if not is_blank(text)]

    @cached_property
    def kind(self) -> Literal["number", "date", "yes or no", "words", "unknown"]:
        if not self.filled:
            return "unknown"
        if all(
            grammar_words("cells")["yes"].fullmatch(t) or grammar_words("cells")["no"].fullmatch(t) for t in self.filled
        ):
            return "yes or no"
        dated = [
            text
            for text in self.filled
            if notation.days_meant(text) and len(text) < 2 * len(notation.date_in(text)) + 20
        ]
        counted = [text for text in self.filled if notation.numbers_by_mark(text) and _begins_as_a_number(text)]
        return (
            "date"
            if 2 * len(dated) > len(self.filled)
            else "number"
            if 2 * len(counted) > len(self.filled)
            else "words"
        )

    @property
    def is_money(self) -> bool:
        has_cents = all(re.search(r"\d[.,]\d\d(?!\d)", text) for text in self.filled)
        is_named = bool(grammar_words("conditions")["MONEY"].search(self.name))
        return self.kind == "number" and (has_cents or is_named or any(map(notation.currency_of, self.filled)))

    def shows(self, words: str, comparison: str) -> bool:
        return plain(words) in self._all_texts and any(has_words(text, comparison, words) for text in self.texts)

    @cached_property
    def _all_texts(self) -> str:
        return "\n".join(map(plain, self.texts))

    def is_called(self, words: str) -> bool:
        """Return whether each of the words is a form of one in its name, or is the unit of its numbers."""
        own = [word for word in words_of(self.name) if not vocabulary("fillers").fullmatch(word)]
        said = [word for word in words_of(words) if not vocabulary("fillers").fullmatch(word)]
        is_unit = self.kind == "number" and notation.unit_of(f"1 {words}") == notation.unit_of(self.filled[0]) != ""
        is_like = bool(said) and '"' not in self.name and all(any(_are_akin(a, b) for b in own) for a in said)
        return is_like or (is_unit and " " not in words)


def _begins_as_a_number(text: str) -> bool:
    return bool(re.match(rf"[-−+(]?(?:{notation.CURRENCY})?\s?[-−]?\d", text))


def _are_akin(first: str, second: str) -> bool:
    """As "assigned" and "Assignee" are."""
    ours, theirs = (grammar_words("headings").get(word) for word in (first, second))
    if (ours and ours.fullmatch(second)) or (theirs and theirs.fullmatch(first)) or stem(first) == stem(second):
        return True
    shared = next(
        (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), min(len(first), len(second))
    )
    return shared >= max(SHORTEST_STEM + 1, min(len(first), len(second)) - 2, max(len(first), len(second)) - 4)


def named_by(token: Token, subjects: Sequence[Subject]) -> list[Subject]:
    """Return the subjects that the words may name. "Total" may name any amount, if no subject has that word."""
    words, lists = token.text, grammar_words("conditions")
    exact = [one for one in subjects if one.name.casefold() == token.word or words_of(one.name) == words_of(words)]
    if found := exact or [one for one in subjects if one.is_called(words)]:
        return found
    if lists["MONEY"].fullmatch(words):
        return [one for one in subjects if one.is_money]
    kinds = {"date": lists["DATED"], "words": lists["STATUS"]}
    return [one for one in subjects if one.kind in kinds and kinds[one.kind].fullmatch(words)]


def showing(words: str, subjects: Sequence[Subject]) -> tuple[list[Subject], str, str]:
    """Return the subjects that show the words, how they do, and the words as they are shown."""
    worded = [one for one in subjects if one.kind == "words"]
    for comparison in ("is", "contains"):
        for form in (words, re.sub(r"ies$", "y", words), words.removesuffix("s")):
            if found := [one for one in worded if one.shows(form, comparison)]:
                items = {plain(item) for one in found for text in one.texts if "," in text for item in text.split(",")}
                return found, "contains" if plain(form) in items else comparison, form  # as in "Vegan, nut allergy"
    return [], "", words


def tokens_about(text: str, subjects: Sequence[Subject], used: Iterable[Span] = ()) -> list[Token]:
    """Cut a sentence into tokens, and mark the words that name a subject or that one shows."""
    runs = [text[slice(*span)] for span in word_runs(text) if text[slice(*span)].strip()] if subjects else []
    keywords = grammar_words("conditions")
    cells = {plain(text) for one in subjects if one.kind == "words" for text in one.texts}
    whole = [run for run in runs if {plain(run), plain(run).removesuffix("s")} & cells and run[-1].isalnum()]
    bare = [run for run in runs if not any(keywords[kind].fullmatch(w) for kind in _LOGIC for w in _ends_of(run))]
    names = [run for run in bare if not re.search(r"[\d,]", run) and any(_names(run, one) for one in subjects)]
    parts = [run for run in bare if run[0].isalnum() and run[-1].isalnum() and _is_a_telling_part(run, subjects)]
    lexicon = [
        *LITERALS,
        ("WORD", _SLOT),
        ("NUMBER", _MEASURE),
        *((kind, keywords[kind]) for kind in _LOGIC),
        ("VALUE", one_of(whole)),
        ("PERIOD", keywords["PERIOD"]),
        ("SUBJECT", one_of([*names, *(one.name for one in subjects)])),
        ("DATE", _MONTH),
        *keywords.items(),
        *((kind, re.compile(sign)) for kind, sign in _SIGNS.items()),
        ("COUNT", COUNT),
        ("PART", one_of(parts)),
    ]
    given = [Token(*span, text[slice(*span)], "USED") for span in used]
    scanned = scan(text, lexicon, given)
    if links := list(_taken_too_far(scanned)):
        scanned = scan(text, lexicon, [*given, *links])
    placed = (_in_its_place(scanned, index, subjects) for index in range(len(scanned)))
    return _with_whole_names([new for token in placed for new in _refined(token, subjects)], text)


def _names(words: str, subject: Subject) -> bool:
    return all(word == "of" or subject.is_called(word) for word in words.split())


def _taken_too_far(tokens: Sequence[Token]) -> Iterator[Token]:
    """Yield the first word of each phrase that is none here, as "or under" is none in "pending or under 500"."""
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        follows_an_amount = before and before.type in (*AMOUNTS, "PERIOD", "MONEY_UNIT", "UNIT", "SUBJECT")
        has_an_amount = after and (after.type in (*AMOUNTS, "PERIOD") or after.word == "than")
        first = Token(token.start, token.start + len(word := token.text.partition(" ")[0]), word)
        if token.type in ("OR_MORE", "OR_LESS") and first.word == "or" and (has_an_amount or not follows_an_amount):
            yield first.as_a("OR")
        elif token.type in ("PAST", "NEXT") and not has_an_amount:
            yield first.as_a("ARTICLE")


def _ends_of(run: str) -> tuple[str, str]:
    return run.split()[0], run.split()[-1]


def _is_a_telling_part(words: str, subjects: Sequence[Subject]) -> bool:
    """A word that each row has, such as "Order" in "Order 12", limits nothing."""
    showing_it = (one for one in subjects if one.kind == "words" and one.shows(words, "contains"))
    return any(
        len(one.texts) == 1 or not all(has_words(text, "contains", words) for text in one.texts) for one in showing_it
    )


def _in_its_place(tokens: Sequence[Token], index: int, subjects: Sequence[Subject]) -> Token:
    """Settle the words whose neighbours say what they are."""
    token = tokens[index]
    before, after = (tokens[n].type if 0 <= n < len(tokens) else "" for n in (index - 1, index + 1))
    if token.type == "SPARE":
        return token.as_a("EXCEPT" if before in ("COMMA", "MARK") else "WORD")
    if token.word == "where" and _is_an_if(tokens, index):
        return token.as_a("IF")
    if not index and token.type == "BE" and any(one.text == "?" for one in tokens[:-1]):
        return token.as_a("IF")  # "Is it over 40? Then say so"
    if token.word == "away" and before == "PERIOD":
        return token.as_a("AHEAD")
    ends_a_range = index > 2 and tokens[index - 2].type in ("TO", "AND") and tokens[index - 3].type in AMOUNTS
    is_counted = before in (*AMOUNTS, "PAST", "NEXT", "ARTICLE", "HOLE", "OR_MORE", "OR_LESS") and not ends_a_range
    if token.type == "PERIOD" and not is_counted:
        return token.as_a("SUBJECT" if any(one.is_called(token.text) for one in subjects) else "WORD")
    return token.as_a("SLIGHT") if token.word == "over" and after in ("TO", "") else token


def _is_an_if(tokens: Sequence[Token], index: int) -> bool:
    """As in "Where the number is blank, hold it", and not in "Find out where the parcel is"."""
    later = [token.type for token in tokens[index + 1 :]]
    has_a_test = any(pair[0] == "BE" and pair[1] in ("EMPTY", "NOT", "NEGATIVE") for pair in itertools.pairwise(later))
    return has_a_test or (not index and "COMMA" in later)


def _refined(token: Token, subjects: Sequence[Subject]) -> list[Token]:
    if token.type in ("MONEY", "DATED", "STATUS"):
        return [token.as_a("SUBJECT" if named_by(token, subjects) else "WORD")]
    if token.type == "VALUE" and any(one.is_called(token.text) for one in subjects):
        return [token.as_a("VALUE_OR_SUBJECT")]
    if token.type in ("WORD", "PART") and (prefix := _OPPOSITE.match(token.text)) and token.text[1:].islower():
        rest = Token(token.start + prefix.end(), token.end, token.text[prefix.end() :])
        denial = Token(token.start, rest.start, prefix[0], "NOT")
        if showing(rest.text, subjects)[1] == "is":  # "unpaid" is whatever is not "Paid"
            return [denial, rest.as_a("OPPOSITE")]
        if any(one.is_called(rest.text) for one in subjects):
            return [denial, rest.as_a("SUBJECT")]
    is_a_name = token.start and (token.text[0].isupper() or re.search(r"[\d@]", token.text))
    return [token.as_a("NAME") if token.type in ("WORD", "PHONE", "TIME") and is_a_name else token]


def _with_whole_names(tokens: list[Token], text: str) -> list[Token]:
    """Join "Noor Fox", also where the list has another Noor."""
    joined: list[Token] = []
    for token in tokens:
        last = joined[-1] if joined else None
        kinds = {last.type, token.type} if last and last.text[0].isupper() and token.text[0].isupper() else {""}
        if last and last.start and kinds <= {"NAME", "PART"} and text[last.end : token.start] == " ":
            joined[-1] = Token(last.start, token.end, text[last.start : token.end], "NAME")
        else:
            joined.append(token)
    return joined
