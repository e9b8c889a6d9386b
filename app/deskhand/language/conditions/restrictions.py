"""Tells the words of a sentence that limit its job from those that say what to do, and reads the former."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from deskhand.language.conditions.linking_words import condition_of
from deskhand.language.conditions.row_nouns import NOUN_LIKE, VALUES, is_plural, with_noun
from deskhand.language.conditions.said_trees import SaidCondition, TwoReadings, opposite
from deskhand.language.conditions.subjects import AMOUNTS, Subject, named_by, tokens_about
from deskhand.language.spans import Span
from deskhand.language.tokens import Token, is_verb, stem
from deskhand.task.text.template import words_of
from deskhand_resources import grammar_words, vocabulary

_OPENERS = ("IF", "ONLY", "EXCEPT")
_BOUNDS = (
    "UNDER",
    "OVER",
    "AT_MOST",
    "AT_LEAST",
    "BEFORE",
    "AFTER",
    "OLDER",
    "NEWER",
    "BETWEEN",
    "PAST",
    "NEXT",
    "WITHIN",
)
_SILENT = (
    "SLIGHT",
    "BE",
    "ARTICLE",
    "AS",
    "TO",
    "LIGHT_VERB",
    "PLACE",
    "UNIT",
    "OWNER",
    "MARK",
    "USED",
    "BY",
    "THEN",
    "PRONOUN",
)


class Restriction(NamedTuple):
    said: SaidCondition | None = None
    unplaced: str = ""  # the words that may limit the job, and that the tree does not account for
    noun: str = ""  # what the sentence calls the rows, if nothing on the screen does


@dataclass(frozen=True)
class Lesson:
    """What the lesson says about the words of its sentence."""

    subjects: Sequence[Subject] = ()
    used: Collection[Span] = ()  # the steps type or choose these
    labels: str = ""  # the words that the steps press or type
    surroundings: str = ""  # titles and headings

    def bears_out(self, token: Token, texts: str) -> bool:
        known = {stem(word) for word in words_of(texts)}
        return all(stem(word) in known for word in words_of(token.text))


def filter_in(text: str, quantifier: Span | None, lesson: Lesson) -> Restriction:
    """Read which rows a sentence means. `quantifier` is the word, such as "every", with which it asks for them."""
    tokens = tokens_about(text, lesson.subjects, lesson.used)
    if _forbids(tokens):
        return Restriction(None, tokens[0].text)
    titles = " ".join([lesson.surroundings, *(one.name for one in lesson.subjects[:1])])  # the first column names a row
    tokens, first, noun = with_noun(tokens, quantifier, lambda token: lesson.bears_out(token, titles))
    limiting = list(_Walker(tokens, lesson).about_rows(first))
    found = _read(limiting, text, lesson)
    values = (one for one in tokens[:first] if one.type == "VALUE" and one not in limiting and not is_verb(one.word))
    if loose := [one.text for one in values if not lesson.bears_out(one, f"{lesson.labels} {lesson.surroundings}")]:
        return found._replace(unplaced=" ".join([*loose, found.unplaced]).strip())
    # Without "every", rows that the user passed over show that some words were a filter after all.
    return found._replace(noun=noun if quantifier or found.said else noun or text)


def _forbids(tokens: Sequence[Token]) -> bool:
    return bool(tokens) and tokens[0].type == "NOT"


def condition_in(text: str, lesson: Lesson) -> Restriction:
    """Read the "if" or "unless" of a sentence. The subjects are the values that the lesson read or showed."""
    tokens = tokens_about(text, lesson.subjects, lesson.used)
    end = next((n for n, token in enumerate(tokens) if token.type == "OTHERWISE"), len(tokens))
    limiting = list(_Walker(tokens, lesson).limiting(0, end, is_open=False, has_rows=False, opens_on=("IF", "EXCEPT")))
    marked = _with_unnamed_subjects(_with_units(limiting) if len(lesson.subjects) == 1 else limiting)
    named = {one for token in marked if token.type == "SUBJECT" for one in named_by(token, lesson.subjects)}
    unnamed = [token.text for token in marked if token.type == "SOME_SUBJECT" and token.word not in ("it", "they")]
    if len(named) + len(unnamed) > len(lesson.subjects):  # one of them is something that the lesson did not read
        return Restriction(None, " ".join(unnamed))
    found = _read(marked, text, lesson)
    # "Don't pay unless it is due" is "Pay if it is due".
    return found._replace(said=opposite(found.said)) if found.said and _forbids(tokens) else found


def rule_in(text: str, subjects: Sequence[Subject]) -> Restriction:
    """Read a text that is nothing but a condition."""
    return _read(tokens_about(text, subjects), text, Lesson(subjects))


def limits_in(text: str, lesson: Lesson) -> str:
    """Return words that limit a plain task, although none of its steps does anything about them."""
    tokens = tokens_about(text, (), lesson.used)
    for index, token in enumerate(tokens):
        rest = tokens[index + 1 :]
        rest = rest[: next((n for n, one in enumerate(rest) if one.type in ("COMMA", "THEN", "AND")), len(rest))]
        if token.type in _BOUNDS:
            rest = [one for one in rest if one.type not in ("SLIGHT", "ARTICLE")][:1]
            rest = [one for one in rest if one.type in AMOUNTS]
        elif token.type not in ("EXCEPT", "BUT"):
            continue
        free = [one for one in rest if one.type not in _SILENT and not lesson.bears_out(one, lesson.labels)]
        if free and not any(one.type == "USED" for one in rest):
            return text[token.start : rest[-1].end + rest[-1].quoted]
    return ""


class _Walker:
    """Goes through a sentence, and yields the tokens that stand in a restriction and not in an order."""

    def __init__(self, tokens: Sequence[Token], lesson: Lesson) -> None:
        self._tokens, self._lesson = tokens, lesson

    def about_rows(self, first: int) -> Iterator[Token]:
        """The words for the rows begin at the token with this index."""
        opener = Token(0, 0, "", "ONLY")
        before = self.limiting(0, first, is_open=False, has_rows=False)
        for token in (*before, opener, *self.limiting(first, len(self._tokens), is_open=True, has_rows=True)):
            if token.type != "WORD" or not self._lesson.bears_out(token, self._lesson.surroundings):
                yield token

    def limiting(
        self, start: int, end: int, is_open: bool, has_rows: bool, opens_on: Collection[str] = ()
    ) -> Iterator[Token]:
        for index in range(start, end):
            token = self._tokens[index]
            if is_open and self._begins_an_order(index, has_rows):
                is_open = False
            elif not is_open and (token.type in opens_on if opens_on else self._begins_a_limit(index, has_rows)):
                is_open = True
                if token.type not in _OPENERS:
                    yield Token(token.start, token.start, "", "ONLY")
                    yield from self._subject_before(index)
            if is_open:
                yield token

    def _type_at(self, index: int) -> str:
        return self._tokens[index].type if 0 <= index < len(self._tokens) else ""

    def _next_after(self, index: int) -> int:
        silent = ("SLIGHT", "ARTICLE", "THEN", "AND", "COMMA", "MARK")
        return next(n for n in range(index + 1, len(self._tokens) + 1) if self._type_at(n) not in silent)

    def _is_done_by_a_step(self, index: int) -> bool:
        token = self._tokens[index]
        return token.type == "USED" or (
            token.type in (*NOUN_LIKE, *VALUES) and self._lesson.bears_out(token, self._lesson.labels)
        )

    def _is_a_verb(self, index: int) -> bool:
        if self._type_at(index) not in ("WORD", "VALUE", "PART", "SUBJECT", "VALUE_OR_SUBJECT", "NOUN", "LIGHT_VERB"):
            return False
        has_object = self._type_at(index + 1) in ("PRONOUN", "ARTICLE", "USED", "ALSO")
        token = self._tokens[index]
        return (has_object and not token.word.endswith(("ed", "ing"))) or (
            token.type in ("WORD", "PART")
            and token.text.islower()
            and (is_verb(token.word) or self._is_done_by_a_step(index))
        )

    def _begins_an_order(self, index: int, has_rows: bool) -> bool:
        kind, before, following = self._type_at(index), self._type_at(index - 1), self._next_after(index)
        if kind in ("COMMA", "AND", "MARK"):
            is_leading = (
                kind == "COMMA"
                and self._tokens[0].type in (*_OPENERS, "SLIGHT", "THAT")
                and self._type_at(following) == "WORD"
            )
            return self._is_a_verb(following) or is_leading
        if kind in ("THEN", "OTHERWISE", "MUST") or (
            before in (*AMOUNTS, "VALUE", "QUOTED") and self._is_a_verb(index)
        ):
            return True
        if not has_rows:
            return False
        if kind in ("TO", "AS"):
            is_a_range = before in AMOUNTS and self._type_at(following) in AMOUNTS
            is_a_relation = (
                before in ("SUBJECT", "VALUE_OR_SUBJECT", "LIGHT_VERB") and self._type_at(following) != "USED"
            )
            is_a_value = (
                kind == "TO"
                and self._type_at(following) in ("VALUE", "PART")
                and not self._is_done_by_a_step(following)
            )
            is_a_relation &= kind == "TO" or before == "LIGHT_VERB"
            return not (
                is_a_range or is_a_relation or is_a_value or (kind, self._type_at(following)) == ("AS", "SUBJECT")
            )
        if self._tokens[index].word in ("on", "in", "down") and self._type_at(following) == "WORD":
            return bool(grammar_words("verbs")["placing"].fullmatch(self._tokens[0].word))
        if kind == "IF":  # "Members with no visits should get a reminder"
            return self._tokens[index].word == "should"
        if kind == "OWNER":
            return before == "NOUN"
        if kind == "ARTICLE":  # "Send every customer a reminder"
            return before in ("NOUN", *AMOUNTS, *VALUES, "SUBJECT") and self._type_at(following) != "SUBJECT"
        is_last = following == len(self._tokens) and before not in (
            "BE",
            "NOT",
            "OR",
            "AND",
            "THAT",
            "LIGHT_VERB",
            "EXCEPT",
        )
        is_after_noun = any(token.type == "NOUN" for token in self._tokens[:index])
        is_a_result = (
            self._is_done_by_a_step(index) and is_after_noun and (kind == "WORD" or (is_last and before != "SLIGHT"))
        )
        return kind == "USED" or (is_a_result and before not in ("BE", "NOT", "EXCEPT"))

    def _begins_a_limit(self, index: int, has_rows: bool) -> bool:
        kind, following = self._type_at(index), self._type_at(self._next_after(index))
        if kind in ("IF", "EXCEPT", "BUT") or (kind in _BOUNDS and following in (*AMOUNTS, "PERIOD")):
            return True
        if kind == "THAT":
            word = self._tokens[index].word
            return word.startswith(("where", "whose")) or (has_rows and (word != "with" or following == "SUBJECT"))
        if kind in ("ONLY", "NOT") or (kind in ("EMPTY", "NEGATIVE", "PASSED") and self._type_at(index - 1) == "BE"):
            return has_rows or kind not in ("ONLY", "NOT")
        is_a_value = kind in ("VALUE", "PART", "NAME") and (kind == "VALUE" or self._tokens[index].text[0].isupper())
        is_scenery = self._lesson.bears_out(self._tokens[index], self._lesson.surroundings)
        is_related = self._type_at(index - 1) in ("SLIGHT", "BY") and (has_rows or kind != "NAME")
        return is_a_value and is_related and not (self._is_done_by_a_step(index) or is_scenery)

    def _subject_before(self, index: int) -> list[Token]:
        earlier = [
            token for token in self._tokens[max(index - 3, 0) : index] if token.type not in ("SLIGHT", "BE", "BY")
        ]
        return [token for token in earlier[-1:] if token.type == "SUBJECT"]


def _with_units(tokens: Sequence[Token]) -> list[Token]:
    """Where the lesson read one value, "people" in "fewer than five people" is what that counts."""
    counted = {n + 1 for n, token in enumerate(tokens) if token.type in AMOUNTS}
    units = {n for n, token in enumerate(tokens) if n in counted and token.type == "WORD" and is_plural(token)}
    return [token.as_a("UNIT") if n in units else token for n, token in enumerate(tokens)]


def _with_unnamed_subjects(tokens: Sequence[Token]) -> list[Token]:
    """What stands before "is" or "below" names the value that was read, even if not by its label."""
    marked, noun_phrase = list(tokens), list[int]()
    for index, token in enumerate(tokens):
        if token.type in (*_OPENERS, "AND", "OR", "BUT", "COMMA"):
            noun_phrase = [index]
        elif token.type in (
            "OWNER",
            "FILLED",
            "BE",
            "LIGHT_VERB",
            "NOT",
            "CHANGED",
            "PASSED",
            "CONTAINS",
            "EQUALS",
            *_BOUNDS,
        ):
            names = [
                n for n in noun_phrase if tokens[n].type in ("WORD", "NAME", "PART", "PRONOUN", "QUOTED", "NUMBER")
            ]
            is_named = any(tokens[n].type in ("SUBJECT", "VALUE_OR_SUBJECT") for n in noun_phrase)
            if is_named or any(tokens[n].type != "NUMBER" for n in names):
                marked = [one.as_a("SLIGHT") if n in names else one for n, one in enumerate(marked)]
                if not is_named and (tokens[names[0]].type != "PRONOUN" or not noun_phrase[0]):
                    marked[names[0]] = tokens[names[0]].as_a("SOME_SUBJECT")
            noun_phrase = []
        elif noun_phrase:
            noun_phrase.append(index)
    return marked


def _read(tokens: Sequence[Token], text: str, lesson: Lesson) -> Restriction:
    """Where words cannot be placed, keep what can be read without them."""
    parts = _parts_of(_for_the_grammar(tokens))
    said = [token for token in tokens if token.text and token.type not in ("ALSO", "MARK")]
    everything = text[said[0].start : said[-1].end] if said else ""
    try:
        if not parts or (whole := condition_of([token for part in parts for token in part], text, lesson.subjects)):
            return Restriction(whole if parts else None)
        kept, unplaced = list[Token](), list[str]()
        for part in parts:
            known = [token for token in part if token.type != "WORD"]
            if condition_of(part, text, lesson.subjects):
                kept += part
            elif (
                part[0].type != "EXCEPT"
                and known != part
                and (not _parts_of(known) or condition_of(known, text, lesson.subjects))
            ):
                kept += known if _parts_of(known) else []
                unplaced += [token.text for token in part if token.type == "WORD"]
            else:
                own = [token for token in part if token.text and token.type != "ALSO"]
                unplaced.append(text[own[0].start - own[0].quoted : own[-1].end + own[-1].quoted])
        return Restriction(condition_of(kept, text, lesson.subjects), " ".join(unplaced) or everything)
    except TwoReadings:
        return Restriction(None, everything)


def _for_the_grammar(tokens: Sequence[Token]) -> Iterator[Token]:
    """Drop the words that change nothing, and spell out those that stand for two."""
    for index, token in enumerate(tokens):
        before, following = (tokens[n].type if 0 <= n < len(tokens) else "" for n in (index - 1, index + 1))
        later = [one.type for one in tokens[index + 1 :] if one.type not in ("SLIGHT", "ARTICLE")]
        if token.type == "SUBJECT" and before in AMOUNTS and following in ("OR_MORE", "OR_LESS"):
            yield from (tokens[index + 1], token)  # "5 visits or fewer"
        elif token.type in ("OR_MORE", "OR_LESS") and before == "SUBJECT":
            continue
        elif token.type == "FILLED":
            yield from () if before in ("SUBJECT", "BE") else [token]  # the subject alone says that
        elif token.type == "NOR":
            yield from (token.as_a("AND"), token.as_a("NOT"))
        elif token.type == "BY" and later[:1] == ["DATE"]:
            yield token.as_a("AT_MOST")
        elif token.type == "TO" and before in AMOUNTS and following in AMOUNTS:
            yield token
        elif (
            token.type == "COUNT"
            and token.word == "one"
            and before not in (*_BOUNDS, "EQUALS", "SUBJECT", "BE")
            and following not in ("OR_MORE", "PERIOD")
        ):
            continue
        elif token.type in ("AND", "OR") and before == "NOUN" and "NOUN" in later:
            yield from (token, token.as_a("ALSO"))
        elif token.type == "NOUN" and before in ("AND", "OR"):
            yield token.as_a("ALSO")
        elif token.type not in _SILENT:
            yield token.as_a("ONLY") if token.type == "IF" else token


def _parts_of(tokens: Iterator[Token] | Sequence[Token]) -> list[list[Token]]:
    """Cut at each "only" or "except", and drop the parts that say nothing."""
    parts: list[list[Token]] = [[Token(0, 0, "", "ONLY")]]
    links = ("ONLY", "AND", "OR", "COMMA", "THAT", "BUT", "ALSO", "NOUN", "EITHER")
    for token in tokens:
        if token.type == "ONLY" and parts[-1][-1].type in ("AND", "OR", "EXCEPT"):  # "if A or if B"
            continue
        parts += [[]] if token.type in ("ONLY", "EXCEPT") else []
        parts[-1].append(token)
    said = [part for part in parts if any(token.type not in links for token in part)]
    return [
        part for part in said if not vocabulary("idle_conditions").fullmatch(" ".join(one.text for one in part[1:]))
    ]
