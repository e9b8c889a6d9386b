"""Parses tokens by a rule of `grammar.lark`."""

import functools
import heapq
import itertools
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from deskhand.language.tokens import Token
from deskhand_resources import path_of

if TYPE_CHECKING:
    import lark

RULES = ["condition", "presence", "value", "schedule", "question"]
MOST_TOKENS = 120  # the parser's time grows with the cube of their number
MOST_PARSES = 60
# A parse is the simpler, the fewer it has of these rules.
_COSTS = {"test": 10, "trailing": 1, "month_days": 1, "times": 1, "every": 1, "days": 1}


class ParsedPhrase(NamedTuple):
    """A part of a parse, named after its rule."""

    type: str
    parts: "tuple[ParsedPhrase | Token, ...]"

    def all(self, *types: str) -> list["ParsedPhrase"]:
        return [part for part in self.parts if isinstance(part, ParsedPhrase) and (part.type in types or not types)]

    def own(self, *types: str) -> list[Token]:
        return [part for part in self.parts if isinstance(part, Token) and (part.type in types or not types)]

    def tokens(self, *types: str) -> list[Token]:
        """Return its tokens at any depth."""
        inner = (
            token for part in self.parts for token in (part.tokens() if isinstance(part, ParsedPhrase) else [part])
        )
        return [token for token in inner if token.type in types or not types]


_Way = tuple[int, ParsedPhrase | Token]  # with its cost


def parses(rule: str, tokens: Sequence[Token]) -> list[ParsedPhrase]:
    """Return the ways in which the rule gives just these tokens, the simplest first."""
    from lark import UnexpectedInput

    if not 0 < len(tokens) <= MOST_TOKENS:
        return []
    try:
        tree = _parser().parse(tokens, rule)
    except UnexpectedInput:
        return []
    return [one for _, one in _ways(tree, tokens, {}) if isinstance(one, ParsedPhrase)]


def _ways(node: Any, tokens: Sequence[Token], known: dict[int, list[_Way]]) -> list[_Way]:
    """The parses share their parts, and `known` has those that are done."""
    if isinstance(node, str):
        return [(0, tokens[int(node)])]
    if id(node) not in known:
        inner = [_ways(child, tokens, known) for child in node.children]
        if node.data == "_ambig":
            known[id(node)] = heapq.nsmallest(MOST_PARSES, itertools.chain(*inner), key=itemgetter(0))
        else:
            begun: list[tuple[int, tuple[ParsedPhrase | Token, ...]]] = [(_COSTS.get(node.data, 0), ())]
            for ways in inner:
                longer = ((cost + more, (*parts, part)) for cost, parts in begun for more, part in ways)
                begun = heapq.nsmallest(MOST_PARSES, longer, key=itemgetter(0))
            known[id(node)] = [(cost, ParsedPhrase(str(node.data), parts)) for cost, parts in begun]
    return known[id(node)]


@functools.cache
def _parser() -> "lark.Lark":
    import lark  # a request in the taught words needs no parser, and must not wait for one

    class Scanned(lark.lexer.Lexer):
        """Hands on tokens that are cut already. Each one's text is its index."""

        def __init__(self, configuration: object) -> None:
            pass

        def lex(self, tokens: Sequence[Token]) -> Iterator[lark.Token]:  # type: ignore[override]
            return (lark.Token(token.type, str(index)) for index, token in enumerate(tokens))

    grammar = path_of("grammar.lark").read_text("utf-8")
    return lark.Lark(grammar, start=RULES, lexer=Scanned, ambiguity="explicit", maybe_placeholders=False)
