"""Picks a task's values out of a request: by their shape, the words around them, and values seen before."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from deskhand.language import value_kinds
from deskhand.language.tokens import Token, is_verb, stem, tokens_of
from deskhand.language.value_kinds import Kind
from deskhand.task import tree
from deskhand.task.model.tasks import Slot, Task
from deskhand.task.text import template
from deskhand.task.text.spoken_lists import items_of
from deskhand.task.text.template import Hole
from deskhand_resources import request_words

LONGEST_NAME = 6  # tokens
LONGEST_TEXT = 40
BEAM = 40
# The weights below were tuned on the first two thirds of benchmarks/paraphrases.toml.
LEAST_FIT, INSIDE_FIT = 0.6, 4.5
_ARTICLES = {"the", "a", "an", "my", "our", "his", "her", "their", "is", "be", "of", ":"}
Likeness = Callable[[str, str], float]


def kind_of(text: str) -> Kind:
    """A request may give an amount with or without its currency."""
    return "number" if (kind := value_kinds.kind_of(text)) == "amount" else kind


class Pick(NamedTuple):
    first: int
    last: int  # the index of its last token
    value: str
    fit: float
    around: tuple[str, str] = ("", "")  # what its tokens have before and after the value, as ".pdf" in "{name}.pdf"


@dataclass
class _Hints:
    """What the taught sentences say about one slot."""

    slot: Slot
    kind: Kind
    seen: Mapping[str, str]  # earlier values, keyed by their lower-case form
    leads: set[str] = field(default_factory=set)  # the small words that come right before the slot
    before: set[str] = field(default_factory=set)  # the stems that name the slot and come before it
    after: set[str] = field(default_factory=set)
    between: set[tuple[str, str]] = field(default_factory=set)  # the words on its two sides; "" where a clause ends
    around: set[tuple[str, str]] = field(default_factory=set)  # what is written in one word with the slot
    quoted: bool = False

    @property
    def is_free_text(self) -> bool:
        return self.kind == "text" and (self.quoted or len(self.slot.example.split()) > 2)


class ValuePicker:
    def __init__(self, request: str, task: Task, seen: Mapping[str, Sequence[str]], subjects: Sequence[str]) -> None:
        """`subjects` are the subjects of the user's facts. Each of them may stand for a value."""
        self.request, self.tokens, self._subjects = request, tokens_of(request), subjects
        sentences = [wording.sentence for wording in tree.wordings_of(task)]
        self.own = {stem(word) for text in sentences for word in template.words_of(template.wording_of(text))}
        said = [name for text in sentences for name in template.slots_in(text)]
        self._hints = [_hints(slot, sentences, seen.get(slot.name, ())) for slot in task.slots if slot.name in said]
        self.own |= {stem(word) for hints in self._hints for word in template.words_of(hints.slot.name)}
        self._shouts = request.isupper() or not any(
            c.isupper() for c in request[1:].replace("I ", "").replace("I'", "")
        )

    def short_spans(self) -> Iterator[str]:
        """Yields the spans of up to three words whose meaning may decide between slots."""
        for first, last in itertools.combinations_with_replacement(range(len(self.tokens)), 2):
            if last - first < 3 and not any(token.is_slight for token in self.tokens[first : last + 1]):
                yield self._text(first, last)

    def picks(self, likeness: Likeness) -> dict[str, Pick]:
        beam: list[tuple[float, dict[str, Pick]]] = [(0, {})]
        for hints in self._hints:
            options = sorted(self._options(hints, likeness), key=lambda pick: -pick.fit)[:BEAM]
            grown = [
                (score + pick.fit + _in_order(pick, picks), picks | {hints.slot.name: pick})
                for score, picks in beam
                for pick in options
                if all(self._are_apart(pick, other) for other in picks.values())
            ]
            beam = sorted(beam + grown, key=lambda entry: -entry[0])[:BEAM]
        return self._with_cells(self._with_the_rest(self._whole(beam[0][1])))

    def _whole(self, picks: dict[str, Pick]) -> dict[str, Pick]:
        """Where the taught words stand on both sides of a name or a text, all that is between them is the value."""
        for hints in self._hints:
            if (pick := picks.get(hints.slot.name)) and hints.kind in ("name", "text") and not any(pick.around):
                first, last = self._room_of(pick, picks, hints)
                added = [*self.tokens[first : pick.first], *self.tokens[pick.last + 1 : last + 1]]
                # "Move project Lantern to the archive" has the task's own words there.
                is_a_clause = any(one.is_slight for one in added) and any(
                    stem(one.word) in self.own and not one.is_slight for one in added
                )
                if (self._word_at(first - 1), self._word_at(last + 1)) in hints.between and not is_a_clause:
                    while last > pick.last and self.tokens[last].is_slight and not hints.is_free_text:
                        last -= 1
                    value = pick.value if (first, last) == pick[:2] else self._text(first, last)
                    picks[hints.slot.name] = Pick(first, last, value, pick.fit)
        return picks

    def _with_the_rest(self, picks: dict[str, Pick]) -> dict[str, Pick]:
        """If one name is lacking and one phrase has no place, as "A4 notepads" may, then that is the name."""
        lacking = [hints for hints in self._hints if hints.slot.name not in picks and hints.slot.default is None]
        left = self.left_over(picks)
        free = [one in left and not (one.is_slight or one.is_mark or self._is_own(one)) for one in self.tokens]
        runs = [list(run) for is_free, run in itertools.groupby(range(len(free)), free.__getitem__) if is_free]
        phrases = [run for run in runs if len(run) > 1 and any(self.is_particular(self.tokens[n]) for n in run)]
        if len(lacking) == len(phrases) == 1 and lacking[0].kind in ("name", "text") and not lacking[0].slot.secret:
            first, last = phrases[0][0], phrases[0][-1]
            picks[lacking[0].slot.name] = Pick(first, last, self._text(first, last), LEAST_FIT)
        return picks

    def _room_of(self, pick: Pick, picks: Mapping[str, Pick], hints: _Hints) -> tuple[int, int]:
        """Returns how far the pick reaches before a taught neighbour, another value, or the end of its clause."""
        taken = {index for other in picks.values() if other is not pick for index in range(other.first, other.last + 1)}
        befores, afters = zip(*hints.between, strict=True) if hints.between else ((), ())

        def is_free(index: int, neighbours: Sequence[str]) -> bool:
            word = self._word_at(index)
            return bool(word) and word not in neighbours and index not in taken and not self.tokens[index].quoted

        first, last = pick.first, pick.last
        while not self.tokens[first].quoted and is_free(first - 1, befores):
            first -= 1
        while not self.tokens[last].quoted and is_free(last + 1, afters):
            last += 1
        return first, last

    def _word_at(self, index: int) -> str:
        """Returns "" where a clause ends, and for a closing "please"."""
        if not 0 <= index < len(self.tokens) or self.tokens[index].is_mark:
            return ""
        rest = " ".join(token.text for token in self.tokens[index:] if not token.is_mark)
        return "" if request_words("words")["polite"].fullmatch(rest) else self.tokens[index].word

    def beside_values(self, picks: Mapping[str, Pick]) -> list[Token]:
        """Returns the strange words right after a value that has its taught word before it. They may be its end."""
        left, found = self.left_over(picks), list[Token]()
        for hints in self._hints:
            if (pick := picks.get(hints.slot.name)) and self._word_at(pick.first - 1) in dict(hints.between):
                following = self.tokens[pick.last + 1 :] if hints.kind in ("name", "text") else []
                found += itertools.takewhile(
                    lambda one: one in left and not (one.is_slight or self._is_own(one)), following
                )
        return found

    def _are_apart(self, first: Pick, second: Pick) -> bool:
        """Whether two picks can both stand: they must not overlap, or be two halves of one name."""
        gap = max(first.first, second.first) - min(first.last, second.last)
        one_name = all(kind_of(pick.value) == "name" and not self.tokens[pick.first].quoted for pick in (first, second))
        return gap > 1 or (gap == 1 and not one_name)

    def _with_cells(self, picks: dict[str, Pick]) -> dict[str, Pick]:
        """Splits a word such as "C7" between a slot for letters and a slot for digits."""
        for first, second in itertools.pairwise(hints.slot for hints in self._hints):
            if (first.shape, second.shape) == ("letters", "digits") and (cell := picks.get(first.name)):
                letters = cell.value.rstrip("0123456789")
                picks[first.name], picks[second.name] = (
                    cell._replace(value=letters),
                    cell._replace(value=cell.value[len(letters) :]),
                )
        return picks

    def left_over(self, picks: Mapping[str, Pick]) -> list[Token]:
        used = {index for pick in picks.values() for index in range(pick.first, pick.last + 1)}
        return [token for index, token in enumerate(self.tokens) if index not in used]

    def is_particular(self, token: Token) -> bool:
        """Whether the token is a name, a number or the like, and not one of the task's own words."""
        if token.is_slight or (stem(token.word) in self.own and not token.quoted):
            return False
        kind = kind_of(token.text)
        return token.quoted or kind not in ("name", "text") or (kind == "name" and not self._opens_sentence(token))

    def _opens_sentence(self, token: Token) -> bool:
        return not re.search(r"[^.!?\s]\s*$", self.request[: token.start])

    def _text(self, first: int, last: int) -> str:
        head, tail = self.tokens[first], self.tokens[last]
        keep = first != last  # a span of several tokens keeps its quotes, which set off the items of a list
        return self.request[head.start - (keep and head.quoted) : tail.end + (keep and tail.quoted)]

    def _options(self, hints: _Hints, likeness: Likeness) -> Iterator[Pick]:
        tokens = self.tokens
        yield from self._inside_words(hints)
        longest = LONGEST_TEXT if hints.kind == "text" or hints.slot.shape == "list" else LONGEST_NAME
        for first in range(len(tokens)):
            for last in range(first, min(first + longest, len(tokens))):
                text = self._text(first, last)
                if tokens[first].is_mark or tokens[last].is_mark or (shape := self._shape(hints, first, last)) is None:
                    continue
                if first == 0 and self._is_opening_verb(last):
                    continue
                fit = shape + self._context(hints, first, last) + 2 * (text.casefold() in hints.seen)
                if (
                    hints.kind in ("name", "text")
                    and hints.slot.example
                    and hints.slot.shape != "list"
                    and not hints.is_free_text
                ):
                    fit += 2 * likeness(text, hints.slot.example) + likeness(text, hints.slot.name.replace("_", " "))
                if fit >= LEAST_FIT:
                    yield Pick(first, last, hints.seen.get(text, text) if self._shouts else text, fit)

    def _inside_words(self, hints: _Hints) -> Iterator[Pick]:
        """A word that has the taught beginning and ending holds the value."""
        for (index, token), (start, end) in itertools.product(enumerate(self.tokens), hints.around):
            if found := re.fullmatch(f"{re.escape(start)}(.+){re.escape(end)}", token.text, re.IGNORECASE):
                yield Pick(index, index, found[1], INSIDE_FIT + self._context(hints, index, index), (start, end))

    def _shape(self, hints: _Hints, first: int, last: int) -> float | None:
        span, text = self.tokens[first : last + 1], self._text(first, last)
        kind = kind_of(text)
        if text.casefold() in self._subjects:
            return 3.5
        if hints.slot.shape == "list":
            return self._as_list(hints, first, last)
        if hints.slot.secret:
            return (
                None
                if len(span) > 1 or span[0].is_slight
                else 0.5 * self.is_particular(span[0]) - self._is_own(span[0])
            )
        if hints.slot.shape in ("letters", "digits"):
            return 3.5 if hints.slot.shape == "letters" and re.fullmatch(r"[A-Za-z]{1,3}\d+", text) else None
        if len(span) == 1 and span[0].quoted:
            return 3 + hints.quoted + (kind == hints.kind) if hints.kind in ("name", "text", kind) else None
        if any(token.quoted for token in span):
            return None
        if hints.kind not in ("name", "text"):
            if len(span) > 1 and kind == hints.kind == "code" and " " in hints.slot.example:
                return 3.5 + 0.2 * len(span)  # groups of digits, as in the lesson's phone number
            if len(span) > 1 or span[0].is_slight:
                return None
            near = {kind, hints.kind} == {"number", "code"} or (hints.kind == "file" and kind in ("name", "code"))
            near &= not self._names_beside(first, last)
            return (
                3.5 + 0.5 * (_outline(text) == _outline(hints.slot.example))
                if kind == hints.kind
                else 1.5
                if near
                else None
            )
        return self._as_name(hints, first, last) if hints.kind == "name" else self._as_text(hints, first, last)

    def _is_opening_verb(self, last: int) -> bool:
        opener, following = self.tokens[0], "".join(token.word for token in self.tokens[1:2])
        if opener.quoted or kind_of(opener.text) not in ("name", "text"):
            return False
        goes_on = request_words("words")["after_subject"].fullmatch(following) or stem(following) in self.own
        is_half_a_name = following[:1].isalpha() and self.tokens[1].text[0].isupper() and not is_verb(opener.word)
        if is_half_a_name and last:
            return False
        return is_verb(opener.word) or (last == 0 and (not goes_on or self.tokens[1].word in ("the", "a")))

    def _names_beside(self, first: int, last: int) -> int:
        """Counts the names next to a name. A span with a capitalised neighbour is likely only part of a name."""
        neighbours = [self.tokens[i] for i in (first - 1, last + 1) if 0 <= i < len(self.tokens)]
        named = kind_of(self._text(first, last)) == "name"
        is_a_subject = request_words("words")["after_subject"].fullmatch(self._word_at(last + 1))
        return named * sum(
            kind_of(token.text) == "name"
            and (self.is_particular(token) or bool(is_a_subject and not (token.is_slight or self._is_own(token))))
            for token in neighbours
        )

    def _is_own(self, token: Token) -> bool:
        return stem(token.word) in self.own or is_verb(token.word)

    def _as_name(self, hints: _Hints, first: int, last: int) -> float | None:
        span, text = self.tokens[first : last + 1], self._text(first, last)
        if any(token.is_mark or kind_of(token.text) not in ("name", "text", "code", "number") for token in span):
            return None
        if span[0].is_slight or span[-1].is_slight:
            return None
        example = hints.slot.example
        # "First aid" is a name that is written like the lesson's "Fire safety".
        if first and all(" " in one and one == one.capitalize() for one in (text, example)):
            return 2.8 + 0.4 * (len(span) == len(example.split())) - 1.5 * sum(map(self._is_own, span))
        same_length = 0.4 * (len(span) == len(hints.slot.example.split()))
        own = sum(stem(token.word) in self.own for token in span)
        if kind_of(text) == "name" and not self._shouts:
            cut = self._names_beside(first, last)
            lone_opener = len(span) == 1 and self._opens_sentence(span[0])
            digits = any(kind_of(token.text) == "number" for token in span) and not re.search(r"\d", hints.slot.example)
            return 2.2 + 0.3 * len(span) + same_length - 1.6 * cut - 1.5 * own - 1.5 * lone_opener - 2 * digits
        if own or any(token.is_slight or is_verb(token.word) or kind_of(token.text) == "number" for token in span):
            return None
        return 0.2 * len(span) + same_length - (0.2 if self._shouts else 1.5)

    def _as_text(self, hints: _Hints, first: int, last: int) -> float | None:
        span, tokens = self.tokens[first : last + 1], self.tokens
        if not hints.is_free_text:
            if len(span) > 4 or any(t.is_slight or stem(t.word) in self.own for t in span):
                return None
            if (
                any(kind_of(token.text) not in ("name", "text", "code") for token in span)
                or kind_of(span[-1].text) == "code"
            ):
                return None
            is_cut = (
                first > 0
                and self.is_particular(tokens[first - 1])
                and kind_of(tokens[first - 1].text) in ("name", "code")
            )
            return 0.3 + 0.3 * len(span) - 1.2 * sum(is_verb(token.word) for token in span) - 0.8 * is_cut
        lead = tokens[first - 1] if first else None
        rest = [token for token in tokens[last + 1 :] if not token.is_mark]
        ends = not rest or bool(request_words("words")["polite"].fullmatch(" ".join(t.text for t in rest)))
        if (span[-1].is_slight and not ends) or request_words("words")["polite"].fullmatch(span[-1].text):
            return None
        announced = bool(lead and (lead.text.endswith(":") or request_words("words")["quoting"].fullmatch(lead.text)))
        leads_in = request_words("words")["quoting"].fullmatch(span[0].text) or any(t.text.endswith(":") for t in span)
        fit = 0.25 * sum(not token.is_slight and stem(token.word) not in self.own for token in span)
        fit += 0.6 * bool(lead and lead.word in ("to", "about", "for", "note"))
        fit += 1.4 * announced + 0.5 * ends - 0.6 * sum(stem(t.word) in self.own for t in span if not t.is_slight)
        return fit - 2 * (first == 0) - bool(leads_in) - 0.3 * (span[0].is_slight and not announced)

    def _as_list(self, hints: _Hints, first: int, last: int) -> float | None:
        if not (items := items_of(self._text(first, last))):
            return 2.0
        fits = []
        for item in items:
            tokens = tokens_of(item)
            if not tokens or any(token.is_slight or stem(token.word) in self.own for token in tokens):
                return None
            kind = kind_of(item)
            if kind != hints.kind and not {kind, hints.kind} <= {"name", "text", "code"}:
                return None
            verbal = is_verb(tokens[0].word) or (len(tokens) > 1 and tokens[-1].word.endswith("ed"))
            fits.append(0.4 + 0.6 * (kind == hints.kind) + 0.1 * len(tokens) - 1.2 * verbal)
        return 0.5 + sum(fits)

    def _context(self, hints: _Hints, first: int, last: int) -> float:
        before = [token.word for token in self.tokens[max(first - 4, 0) : first]]
        after = [token.word for token in self.tokens[last + 1 : last + 2]]
        lead = next((word for word in reversed(before[-2:]) if word not in _ARTICLES - {"of"}), "")
        named = [word for word in before if word not in _ARTICLES | {"to", "as", "address", "number"}][-1:]
        fit = 1.5 * any(stem(word) in hints.before for word in named) + 1.2 * any(stem(w) in hints.after for w in after)
        if lead in hints.leads:
            return fit + 1.3
        if _roles(lead) & {role for word in hints.leads for role in _roles(word)}:
            return fit + 0.6
        return fit - 0.8 * any(lead in other.leads for other in self._hints)


def _hints(slot: Slot, sentences: list[str], seen: Sequence[str]) -> _Hints:
    example = next(iter(items_of(slot.example)), "") if slot.shape == "list" else slot.example
    hints = _Hints(slot, kind_of(example), {value.casefold(): value for value in (*seen, slot.example) if value})
    hints.before = {stem(word) for word in template.words_of(slot.name) if not word.isdigit()} - {"text", "choic"}
    hints.after = set(hints.before)
    for sentence in sentences:
        parts = ["", *template.parts(sentence), ""]
        for before, hole, after in zip(parts, parts[1:], parts[2:], strict=False):
            if isinstance(hole, Hole) and hole.name == slot.name and isinstance(before, str) and isinstance(after, str):
                around = re.split(r"[\s\"“(]", before)[-1], re.split(r"[\s\"”)]", after)[0].rstrip(".,;:!?")
                if re.search(r"[^\W_]{2}", "".join(around)):
                    hints.around.add(around)
                sides = tokens_of(before)[-1:], tokens_of(after)[:1]
                left, right = ("".join(token.word for token in side if not token.is_mark) for side in sides)
                hints.between |= {(left, right)} if left else set()
                hints.quoted |= before.endswith(('"', "“", "'"))
                lead = [
                    token for token in tokens_of(before) if not token.is_mark and token.word not in _ARTICLES - {"of"}
                ]
                hints.leads |= {token.word for token in lead[-1:] if token.is_slight}
                hints.before |= {stem(token.word) for token in lead[-1:] if not token.is_slight}
                hints.after |= {stem(token.word) for token in tokens_of(after)[:1] if not token.is_slight}
    return hints


def _roles(word: str) -> set[str]:
    return {role for role, pattern in request_words("roles").items() if pattern.fullmatch(word)}


def _outline(text: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", text))


def _in_order(pick: Pick, earlier: Mapping[str, Pick]) -> float:
    """Gives a small bonus to values that come in the taught order, to break ties."""
    return 0.15 * all(other.first < pick.first for other in earlier.values())
