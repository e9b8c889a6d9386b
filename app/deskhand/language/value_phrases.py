"""Reads a Value that the user wrote, such as "Total minus Shipping" or "today plus 14 days"."""

import re
from collections.abc import Mapping

from deskhand.language.parsing import ParsedPhrase, parses
from deskhand.language.tokens import Token, one_of, scan
from deskhand.task.errors import BadInput
from deskhand.task.model.value_types import (
    Arithmetic,
    AsDate,
    AsNumber,
    Fixed,
    Joined,
    LookedUp,
    MonthEdge,
    MovedDate,
    Named,
    NumberIn,
    Operator,
    Piece,
    Replaced,
    Respelt,
    Rounded,
    Spelling,
    Summary,
    Today,
    Value,
)
from deskhand_resources import grammar_words

_OPERATORS: dict[str, Operator] = {
    "PLUS": "plus", "MINUS": "minus", "TIMES": "times", "DIVIDED": "divided by", "PERCENT_OF": "percent of",
}  # fmt: skip
_SPELLINGS: dict[str, Spelling] = {
    "lower": "lower", "small": "lower", "capitals": "upper", "upper": "upper", "title": "title", "accents": "plain",
    "spaces": "bare", "digits": "digits", "initials": "initials",
}  # fmt: skip
_SIGNS = {
    "OPEN": r"\(",
    "CLOSE": r"\)",
    "PLUS": r"\+",
    "MINUS": "-(?= )",
    "TIMES": "[*×]",
    "DIVIDED": "/",
    "PERCENT_OF": "% of",
}
_QUOTED = re.compile(r'"([^"]*)"|“([^”]*)”')
LARGEST_INDEX = 1000


def value_in(text: str, known: Mapping[str, Named]) -> Value:
    """`known` has the slots and readings by their names. Each may be written with or without braces."""
    names = {form: value for name, value in known.items() for form in (f"{{{name}}}", name, name.replace("_", " "))}
    lexicon = [
        ("QUOTED", _QUOTED),
        ("NUMBER", re.compile(r"-?\d+(?:\.\d+)?")),
        ("NAME", one_of(form for form in names if form.startswith("{"))),
        *grammar_words("values").items(),
        ("NAME", one_of(names)),
        *((kind, re.compile(sign)) for kind, sign in _SIGNS.items()),
    ]
    tokens = [
        token for token in scan(text, lexicon) if token.type != "THE" and (token.quoted or token.text not in ",.")
    ]
    # A value may be called "number" or "days", which are words of the grammar too.
    named = [token.as_a("NAME") if token.word in names and not token.quoted else token for token in tokens]
    for parse in parses("value", tokens) or parses("value", named):
        return _ValueReader(names).read(parse)
    strange = " ".join(token.text for token in tokens if token.type == "WORD") or text
    raise BadInput(
        f'I do not understand "{strange[:100]}". Write it like \'today plus 14 days as a date like "DD.MM.YYYY"\' or'
        f" 'total minus shipping'. The values that I have by then are: {', '.join(known) or 'none'}."
    )


class _ValueReader:
    def __init__(self, names: Mapping[str, Named]) -> None:
        self._names = {form.casefold(): value for form, value in names.items()}

    def read(self, node: ParsedPhrase | Token) -> Value:
        if isinstance(node, Token):
            return (
                self._names[node.word] if node.type == "NAME" else Today() if node.type == "TODAY" else Fixed(node.text)
            )
        match node.type:
            case "look_up":
                heading, key_heading = (token.text for token in node.own("QUOTED")[:2])
                file = self._names[node.own("NAME")[0].word]
                return LookedUp(heading, file, key_heading, self.read(node.parts[-1]))
            case "value":
                parts = tuple(map(self.read, node.parts[::2]))
                return parts[0] if len(parts) == 1 else Joined(parts)
            case "bracket":
                return self.read(node.parts[1])
            case "sum" | "product":
                left, operator, right = node.parts
                return Arithmetic(self.read(left), _OPERATORS[operator.type], self.read(right))
            case "move":
                return self._move(node)
            case "shaped":
                return self._shaped(node)
            case "part_of":
                return self._part_of(node)
            case "beside":
                index = 1 if node.own("BEFORE") else -1
                return Piece(self.read(node.parts[2]), node.own()[-1].text, index, index)
        return self._piece(node)

    def _move(self, node: ParsedPhrase) -> Value:
        day, sign, count, _ = node.parts
        unit, by = node.own()[-1].word.removesuffix("s"), self.read(count)
        factor = {"week": 7, "year": 12}.get(unit, 1) * (-1 if sign.type == "MINUS" else 1)
        if isinstance(by, Fixed) and re.fullmatch(r"-?\d+", by.text):
            by = Fixed(str(int(by.text) * factor))
        elif factor != 1:
            by = Arithmetic(by, "times", Fixed(str(factor)))
        if unit in ("month", "year"):
            return MovedDate(self.read(day), by, "months")
        return MovedDate(self.read(day), by, "working days" if unit.startswith("working") else "days")

    def _shaped(self, node: ParsedPhrase) -> Value:
        value, (word, *rest) = self.read(node.parts[0]), [part for part in node.parts[1:] if isinstance(part, Token)]
        match word.type:
            case "SPELT":
                return Respelt(value, _SPELLINGS[word.word.split()[1]])
            case "BARE_NUMBER":
                return AsNumber(value, "1234.50")
            case "AS_NUMBER":
                return AsNumber(value, rest[0].text)
            case "AS_DATE":
                return AsDate(value, rest[0].text)
            case "WITH":
                return Replaced(value, rest[0].text, rest[2].text)
        return Rounded(value)

    def _part_of(self, node: ParsedPhrase) -> Value:
        word, value = node.own()[0].word.split()[0], self.read(node.parts[1])
        if word in ("start", "end"):
            return MonthEdge(value, "start" if word == "start" else "end")
        if word in _SPELLINGS:
            return Respelt(value, _SPELLINGS[word])
        if not isinstance(value, Named):
            raise BadInput(f'After "{word} of all", name a value that the task reads in each row.')
        return Summary(word, value.name)  # type: ignore[arg-type]

    def _piece(self, node: ParsedPhrase) -> Value:
        at = next(index for index, part in enumerate(node.parts) if part.type == "OF")
        words, value = ParsedPhrase("", node.parts[:at]), self.read(node.parts[at + 1])
        if any("." in one.text or not 0 < abs(int(one.text)) <= LARGEST_INDEX for one in words.own("NUMBER")):
            raise BadInput("Count words and letters from 1, in whole numbers.")
        numbers = [int(token.text) for token in words.own("NUMBER")] or [1]
        first, last = numbers[0], numbers[-1]
        if words.own("FIRST"):
            first, last = (last + 1, -1) if words.own("ALL_BUT") else (1, last)
        elif words.own("LAST"):
            first, last = (1, -last - 1) if words.own("ALL_BUT") else (-last, -1)
        if words.own("A_NUMBER"):
            return NumberIn(value, first)
        usual = "" if words.own("PIECE")[0].word.startswith(("letter", "character")) else " "
        return Piece(value, node.own()[-1].text if node.own("SPLIT") else usual, first, last)
