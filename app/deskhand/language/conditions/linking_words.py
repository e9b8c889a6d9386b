"""Makes one tree of a parsed condition, by the scopes that "and", "or", "not" and "except" have in English."""

import contextlib
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from deskhand.language.conditions.said_trees import (
    Misread,
    SaidCondition,
    SaidTest,
    SaidValue,
    TwoReadings,
    grouped,
    opposite,
    tests_in,
)
from deskhand.language.conditions.single_tests import SingleTest
from deskhand.language.conditions.subjects import Subject
from deskhand.language.parsing import ParsedPhrase, parses
from deskhand.language.spans import Span
from deskhand.language.tokens import Token
from deskhand.task.condition_wording import WORDED

Link = Literal["as well as", "that", ", or", ", and", "or", "and", ",", "beside"]
# From the loosest link to the tightest. Each of these groups is a question where it has both "or" and "and".
_LEVELS: tuple[tuple[Link, ...], ...] = (("as well as",), ("that",), (", or", ", and"), ("or", "and", ",", "beside"))
_ALTERNATIVES = ("as well as", ", or", "or")


class _Item(NamedTuple):
    link: Link  # to the item before it
    said: SaidCondition


def condition_of(tokens: Sequence[Token], text: str, subjects: Sequence[Subject]) -> SaidCondition | None:
    """Return the simplest reading that makes sense, or None. Raise TwoReadings if its grouping is in doubt."""
    for parse in parses("condition", tokens):
        with contextlib.suppress(Misread):
            return grouped(False, [_part(part, text, subjects) for part in parse.all()])
    return None


def _part(part: ParsedPhrase, text: str, subjects: Sequence[Subject]) -> SaidCondition:
    (opener,), (chain,) = part.own(), part.all()
    # "Except A and B" leaves out both, but "unless A and B" and "except those that are A and B" ask for both at once.
    is_a_list = opener.type == "EXCEPT" and not re.search(r"unless|\bif|when", opener.word) and not chain.tokens("THAT")
    said = _chain(chain, text, subjects, is_a_list)
    return opposite(said) if opener.type == "EXCEPT" else said


def _chain(chain: ParsedPhrase, text: str, subjects: Sequence[Subject], is_a_list: bool = False) -> SaidCondition:
    items: list[_Item] = []
    words: set[str] = set()
    for part in chain.parts:
        if isinstance(part, Token):
            words.add(part.type)
            continue
        link, words = _link(words, items), set()
        if part.type == "group":
            said = _chain(part.all()[0], text, subjects)
            items.append(_Item(link, opposite(said) if part.own("NOT") else said))
            continue
        goes_on = (
            items
            and link not in ("beside", "as well as")
            and (link != "that" or text[: part.tokens()[0].start].rstrip().endswith("but"))
        )
        test = SingleTest(part, text, subjects, tests_in(items[-1].said)[-1] if goes_on else None).said()
        if goes_on and (both := _as_alternatives(items[-1].said, link, test, part, text)):
            items[-1] = items[-1]._replace(said=both)
        elif items and (
            (is_a_list and link == "and") or (link == "or" and _is_denied(items[-1].said) and _is_bare(part))
        ):
            raise TwoReadings
        else:
            items.append(_Item(link, test))
    if not items:
        raise Misread
    return _by_levels(_with_commas_resolved(items), 0)


def _link(words: set[str], earlier: Sequence[_Item]) -> Link:
    if "ALSO" in words and words & {"AND", "OR", "COMMA"}:
        return "as well as"
    if "EITHER" in words or "BUT" in words:
        return "that"
    if "OR" in words:
        return ", or" if "COMMA" in words else "or"
    if "AND" in words:
        return ", and" if words & {"COMMA", "THAT"} else "and"
    if "NOUN" in words or ("THAT" in words and not any(item.link == "or" for item in earlier[1:])):
        return "that"
    return "," if "COMMA" in words else "beside"


def _is_bare(test: ParsedPhrase) -> bool:
    """Return whether the test is only a value, with no subject, no "not" and no comparison of its own."""
    return len(test.parts) == 1 and bool(test.all("matching", "bound")) and not test.all()[0].own()


def _is_denied(said: SaidCondition) -> bool:
    return all(test.negated for test in tests_in(said))


def _as_alternatives(
    before: SaidCondition, link: Link, test: SaidTest, said: ParsedPhrase, text: str
) -> SaidCondition | None:
    """Join tests of one subject, which bind tightest: "new or open", "not Acme or Globex", "under 5 or over 50"."""
    last = tests_in(before)[-1]
    is_akin = bool(set(last.subjects) & set(test.subjects)) or not (last.subjects and test.subjects)
    if not is_akin or link == "that" or (last.comparison in WORDED) != (test.comparison in WORDED):
        return None
    if not _is_bare(said):
        is_near = not said.all("subject") and not (last.negated or test.negated)
        return grouped(True, [before, test]) if link == "or" and is_near else None
    # A cell cannot be two things, so "pending and disputed claims" are both kinds. But it can contain two.
    is_about_parts = last.comparison != "is" and re.search(r"contain|mention|includ|tag", text) is not None
    if link.endswith("and") and (last.negated or is_about_parts):
        return None
    if isinstance(before, SaidTest) and (value := _as_one_value(last, test, text)):
        return last._replace(values=(value,))
    return grouped(not last.negated, [before, test._replace(negated=last.negated)])


def _as_one_value(first: SaidTest, second: SaidTest, text: str) -> SaidValue | None:
    """Keep "new or open" as one slot, so that a request can name one status or three."""
    ours, theirs = first.values[0].span if first.values else None, second.values[0].span
    is_alike = (first.subjects, first.comparison) == (second.subjects, second.comparison)
    if not (ours and theirs and is_alike and first.subjects and text[ours.end : theirs.start] == " or "):
        return None
    return (
        SaidValue(text[ours.start : theirs.end], Span(ours.start, theirs.end))
        if first.subjects[0].kind == "words"
        else None
    )


def _with_commas_resolved(items: list[_Item]) -> list[_Item]:
    """The commas of "A, B or C" are the word before its last item."""
    for index in reversed(range(1, len(items) - 1)):
        if items[index].link == "," and (word := items[index + 1].link) in ("or", ", or", "and", ", and"):
            items[index] = items[index]._replace(link=word)
    return items


def _by_levels(items: Sequence[_Item], level: int) -> SaidCondition:
    if len(items) == 1:
        return items[0].said
    cuts = [index for index, item in enumerate(items) if index and item.link in _LEVELS[level]]
    if len(ways := {items[index].link in _ALTERNATIVES for index in cuts}) > 1:
        raise TwoReadings
    runs = (items[start:end] for start, end in zip([0, *cuts], [*cuts, len(items)], strict=True))
    return grouped(True in ways, [_by_levels(run, level + 1) for run in runs])
