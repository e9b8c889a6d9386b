"""Holds the user's sentence, and tracks which of its spans the lesson has shown to be slots."""

import contextlib
import dataclasses
import datetime
import functools
import itertools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from deskhand.language import value_names
from deskhand.language.conditions import sentence_shapes
from deskhand.language.spans import Span, occurrences, quoted_in, with_holes, word_runs
from deskhand.language.tokens import tokens_of
from deskhand.language.value_kinds import is_particular, kind_of
from deskhand.language.value_names import name_from
from deskhand.task.model.tasks import Slot
from deskhand.task.risk import is_deed
from deskhand.task.text import dates, spoken_lists
from deskhand.task.text.secret_words import shows_secret
from deskhand.task.text.template import CASES, SPELLINGS, Hole, escape, words_of
from deskhand.task.tree import free_name
from deskhand.teaching.slots import sentence_dates
from deskhand.teaching.slots.said_secrets import secrets_in
from deskhand_resources import vocabulary

_BEFORE_A_BRANCH = re.compile(r"(?:^(?:if|unless|when|for (?:each|every))\b(?:[^,]|,\d)*,|\b(?:otherwise|else),?) $")
# A shorter typed text could equal a fact by chance.
SHORTEST_LINK = 3
REMARK_MARK = ",\N{NO-BREAK SPACE}"  # it parts a remark from the sentence, and nobody types it
_LIMITING = re.compile(r"(?:only|except|but|not|never|skip)\b", re.IGNORECASE)
_SAY_LITTLE = ("text", "choice", "value")
SHORTEST_PART = 4  # spans are looked for only inside typed text of at least this many characters


@dataclass(frozen=True)
class _Claim:
    span: Span | None  # None for a value that is not in the sentence, such as a reading or a secret
    slot: Slot
    value: str
    asked: bool = True  # False for a value that was read


class Sentence:
    def __init__(self, text: str, facts: Mapping[str, str] | None = None, today: datetime.date | None = None) -> None:
        """`facts` maps subjects to values. Where the sentence has "my office", the lesson will show "Leeds"."""
        self._facts, self.today = facts or {}, today or dates.today()
        self.text, self._subjects = _with_facts(text.strip(), self._facts)
        self._claims: list[_Claim] = []
        self._released: list[_Claim] = []
        self._quoted, self._runs = quoted_in(self.text), word_runs(self.text)
        self._dates = sentence_dates.said_in(self.text, self.today)
        self.doubts: list[str] = []
        self.has_a_remark = False
        self._verb = sentence_shapes.verb_in(self.text)

    def _has_the_verb(self, span: Span) -> bool:
        """Return whether the span begins with the word that says what to do, or before it."""
        return self._verb is not None and span.start <= self._verb.start

    def take_remarks(self, remarks: Iterable[str]) -> str:
        """Add a remark that limits the task, as if the sentence had ended with it. Return those that find no room."""
        limiting = [one.strip(" .") for one in remarks if _LIMITING.match(one) or Sentence(f"Do it {one}").clause]
        if limiting and not self.clause:
            remark, self.has_a_remark = limiting.pop(0), True
            self.text += f"{REMARK_MARK}{remark[0].lower()}{remark[1:]}"
            self._quoted, self._runs = quoted_in(self.text), word_runs(self.text)
            self._dates = sentence_dates.said_in(self.text, self.today)
        return ", ".join(limiting)

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    @property
    def values(self) -> dict[str, str]:
        return {claim.slot.name: claim.value for claim in self._claims}

    @property
    def slots(self) -> tuple[Slot, ...]:
        order = sorted(self._claims, key=lambda claim: claim.span.start if claim.span else len(self.text))
        return tuple(claim.slot for claim in order if claim.asked)

    @property
    def secrets(self) -> dict[str, str]:
        return {claim.slot.name: claim.value for claim in self._claims if claim.slot.secret and claim.value}

    @property
    def masked(self) -> str:
        """The sentence for display, with anything hidden that it calls a password or that was typed as one."""
        secret = [*secrets_in(self.text), *(c.span for c in self._claims if c.span and c.slot.secret)]
        longest_first = sorted(secret, key=lambda span: span.start - span.end)
        return functools.reduce(lambda text, span: text.replace(self[span], "•••"), longest_first, self.text)

    def template(self) -> str:
        holes = [(claim.span, Hole(claim.slot.name)) for claim in self._claims if claim.span]
        holes += self._known_values(self.text, only_secrets=True)
        unused = [(span, escape(said)) for span, said in self._subjects if not any(span.overlaps(s) for s, _ in holes)]
        return with_holes(self.text, [*holes, *unused])

    def mentions(self, label: str) -> bool:
        words = set(words_of(self.text))
        named = [word for word in words_of(label) if not vocabulary("fillers").fullmatch(word)]
        return bool(named) and all({word, word + "s", word.removesuffix("s")} & words for word in named)

    def is_quoted(self, span: Span) -> bool:
        return span in self._quoted

    def is_claimed(self, span: Span) -> bool:
        return any(claim.span == span for claim in self._claims)

    def is_particular(self, span: Span) -> bool:
        """Return whether the span looks like a name or a number, and not like a common word."""
        text = self[span]
        is_a_name = text != text.lower() and not self._has_the_verb(span)
        return self.is_quoted(span) or bool(re.search(r"[\d@]", text)) or is_a_name

    def may_be_chosen(self, span: Span) -> bool:
        """Return whether clicking this span may make it a slot.

        Words that say what to do, as in "press Submit" or "the city of", stay fixed.
        """
        text, before, after = self[span], self.text[: span.start].casefold(), self.text[span.end :].casefold()
        if self.is_quoted(span) or self.is_claimed(span):
            return True
        if self._has_the_verb(span) or vocabulary("fillers").fullmatch(text):
            return False
        # "Tom" is a verb in Swedish, but no verb follows these words.
        is_a_verb = is_deed(text) and not before.endswith((" for ", " of ", " by ", " with "))
        if vocabulary("commands").fullmatch(text) or is_a_verb:
            return text[0].isupper() and before.endswith((" to ", " into ", " in ", " from "))  # "into Archive"
        ends_list = before.endswith(" and ") and (
            bool(re.search(r"\S, [^,]{1,30},? and $", before))
            or any(claim.span and claim.span.end == span.start - len(" and ") for claim in self._claims)
        )
        names_a_part = before.endswith("the ") and after.startswith((" of ", " for "))
        names_a_place = bool(re.search(r"\b(?:my|our) (?:[A-Z]\w+ )?$", self.text[: span.start]))  # "my Osmo contacts"
        leads_a_clause = (before.endswith((" and ", " then ")) and not ends_list) or bool(
            _BEFORE_A_BRANCH.search(before)
        )
        return self.is_particular(span) or not (names_a_part or names_a_place or leads_a_clause)

    def spans_shown(self, text: str, says: Callable[[str], bool]) -> list[Span]:
        """Return the spans that equal a whole text on screen. The text may have been misread, so `says` decides."""
        length = len(re.sub(r"\W", "", text))
        near = (span for span in self._runs if abs(len(re.sub(r"\W", "", self[span])) - length) <= 2)
        # The sentence's own punctuation is not part of a name.
        bare = (span for span in near if all(end.isalnum() or end in text for end in (self[span][0], self[span][-1])))
        return self._preferred([span for span in bare if says(self[span])])

    def span_filed_as(self, text: str) -> Span | None:
        """Return the name that the text gives with its last word first, as "Lima, Ana" does."""
        names = (span for span in self._runs if ", " in text and self[span] != text and self.is_particular(span))
        return next(iter(self._preferred([span for span in names if SPELLINGS["filed"](self[span]) == text])), None)

    def is_whole_name(self, span: Span) -> bool:
        """Return whether the span is free to be a slot, and is not part of a longer name, like "Lima" in "Ana Lima"."""
        before, after = self.text[: span.start], self.text[span.end :]
        before = before[self._verb.end :] if self._verb else f" {before}"
        runs_on = re.search(r"\s[A-ZÀ-Þ]\w* $", before) or re.match(r" [A-ZÀ-Þ]", after)
        is_settled = self.is_quoted(span) or self.is_claimed(span)
        return bool(self._preferred([span])) and (is_settled or not (runs_on and self[span][0].isupper()))

    def spans_within(self, text: str) -> list[tuple[Span, Span]]:
        """Find the sentence's names and numbers in the text, the longest first.

        Each result pairs a span of the sentence with its span in the text.
        """
        found = []
        whole = (span for span in self._runs if not any(_is_a_part_of(span, date.span) for date in self._dates))
        for span in sorted(whole, key=lambda span: span.start - span.end):
            ends = re.findall(r"\S+", self[span])
            named = all(re.search(r"[\dA-Z@]", word) or not word.isascii() for word in (ends[0], ends[-1]))
            if (self.is_quoted(span) or self.is_claimed(span) or named) and self.may_be_chosen(span):
                found += [(span, there) for there in occurrences(self[span], text)[:1]]
        return found

    def spans_said(self, text: str) -> list[Span]:
        return self._preferred(occurrences(text, self.text))

    def claim(self, span: Span, hint: str, fallback: str, shape: Literal["text", "letters", "digits"] = "text") -> Hole:
        for claim in self._claims:
            if claim.span == span:
                return Hole(claim.slot.name)
        taken = {*self.values, *(old.slot.name for old in self._released if old.span and not old.span.overlaps(span))}
        name = self._name_from(hint) or value_names.name_in(self.text, span)
        kind = value_names.name_by_kind(self[span])
        says_more = fallback and (kind == "text" or kind in taken or fallback not in _SAY_LITTLE)
        name = free_name(name or (fallback if says_more else kind), taken)
        self._claims.append(_Claim(span, Slot(name, self[span], shape=shape), self[span]))
        return Hole(name)

    def _name_from(self, label: str) -> str:
        """Make a slot's name of a label, unless that is really a record's name or another value."""
        is_a_value = " " in label.strip() and kind_of(label.strip()) == "name" and label.strip() in self.text
        return "" if is_a_value or label in self.values.values() else name_from(label)

    def rename(self, name: str, label: str) -> str:
        """Name a slot of the sentence after this label, if that makes a free name. Return the name that it now has."""
        new = name_from(label)
        for index, claim in enumerate(self._claims):
            if claim.slot.name == name and claim.span and new and new not in self.values:
                self._claims[index] = dataclasses.replace(claim, slot=replace(claim.slot, name=new))
                return new
        return name

    def move(self, name: str, span: Span) -> None:
        """Let a slot stand for this longer or shorter span."""
        for index, claim in enumerate(self._claims):
            if claim.slot.name == name:
                self._claims[index] = _Claim(span, replace(claim.slot, example=self[span]), self[span])

    def keep_only(self, names: set[str]) -> None:
        """Give back the spans that were claimed for a locator which was then not used."""
        self._claims = [claim for claim in self._claims if claim.slot.name in names or not claim.span]

    def release(self, names: set[str]) -> None:
        """Give back slots and secrets whose steps turned out to mean something else."""
        self._released += [claim for claim in self._claims if claim.slot.name in names and claim.span]
        self._claims = [claim for claim in self._claims if claim.slot.name not in names or not claim.asked]

    def take_back(self, used: set[str]) -> dict[str, str]:
        """Claim again the released slots that are still used.

        Return a map from old to new names for those whose span has been claimed under another name meanwhile.
        """
        names = {}
        for old in self._released:
            if old.slot.name in used and old.slot.name not in self.values:
                if new := next((claim for claim in self._claims if claim.span == old.span), None):
                    names[old.slot.name] = new.slot.name
                else:
                    self._claims.append(old)
        self._released = []
        return names

    def code(self) -> str:
        """Return the template for a one-time code. The code that was typed in the lesson is not kept."""
        name = self._free_name("code")
        self._claims.append(_Claim(None, Slot(name, secret=True, shape="code"), ""))
        return str(Hole(name))

    def add_reading(self, hint: str, value: str) -> str:
        kind, noun = value_names.name_by_kind(value), value_names.what_is_read(self.text)
        said = hint.casefold() if hint.isalpha() and self.mentions(hint) and hint not in self.text else ""  # "Login"
        name = self._free_name(self._name_from(hint) or said or noun * (noun not in self.values) or kind)
        self._claims.append(_Claim(None, Slot(name), value, asked=False))
        return name

    def add_derived(self, label: str, value: str) -> str:
        """Name a value that is worked out. It is then known as a reading is."""
        name = name_from(label) or value_names.name_by_kind(value)
        name = self._free_name(f"{name}_as_typed" if name in self.values else name)
        self._claims.append(_Claim(None, Slot(name), value, asked=False))
        return name

    def add_slot(self, hint: str, value: str) -> str:
        """Add a slot that the sentence does not have, such as a column of the workbook that it names."""
        name = self._free_name(name_from(hint) or "_".join(words_of(hint)[:3]) or "value")
        self._claims.append(_Claim(None, Slot(name, value), value))
        return name

    def claim_file(self, span: Span | None, path: str, hint: str) -> str:
        """Make a slot of a file that the task reads. Without a span, a run asks for it."""
        said = (claim for claim in self._claims if span and claim.span == span)
        name = next((claim.slot.name for claim in said), self._free_name(hint))
        self._claims = [claim for claim in self._claims if claim.slot.name != name]
        self._claims.append(_Claim(span, Slot(name, path, shape="file"), path))
        return name

    def forget(self, names: Collection[str]) -> None:
        self._claims = [claim for claim in self._claims if claim.slot.name not in names]

    def alias_reading(self, name: str, new_name: str) -> None:
        """Give a reading a second name, so that a condition can still tell what the lesson read."""
        self._claims.append(_Claim(None, Slot(new_name), self.values.get(name, ""), asked=False))

    @contextlib.contextmanager
    def knowing(self, values: Mapping[str, str]) -> Iterator[None]:
        """Treat these values as if they had been read, such as the texts of one row."""
        known = [_Claim(None, Slot(name), value, asked=False) for name, value in values.items()]
        self._claims = known + self._claims
        try:
            yield
        finally:
            self._claims = [claim for claim in self._claims if claim not in known]

    def reading_of(self, text: str) -> Hole | None:
        """Return the hole for the latest reading that is this whole text."""
        same = (c for c in reversed(self._claims) if not c.asked and c.value == text and len(text) >= SHORTEST_LINK)
        return next((Hole(claim.slot.name) for claim in same), None)

    @property
    def runs(self) -> list[Span]:
        """The span of each run of words."""
        return self._runs

    def spans_of(self, names: Collection[str] | None = None) -> list[Span]:
        """Return the spans of these slots, or of all slots."""
        return [c.span for c in self._claims if c.span and (names is None or c.slot.name in names)]

    @functools.cached_property
    def quantifier(self) -> Span | None:
        """The word, such as "every", with which the sentence asks for many rows."""
        return sentence_shapes.quantifier_in(self.text)

    @functools.cached_property
    def may_be_about_rows(self) -> bool:
        return bool(self.quantifier) or sentence_shapes.may_mean_rows(self.text)

    @property
    def clause(self) -> sentence_shapes.Clause | None:
        return sentence_shapes.clause_in(self.text, self.spans_of())

    def free_values(self) -> list[Span]:
        """Return the names, numbers and quotes that are no slots yet."""
        found: list[Span] = []
        for token in (one for one in tokens_of(self.text) if not self._has_the_verb(one.span)):
            if found and kind_of(self.text[found[-1].start : token.end]) == "name" == kind_of(token.text):
                found[-1] = Span(found[-1].start, token.end)
            elif token.quoted or (is_particular(token.text) and not token.is_slight):
                found.append(token.span)
        return [span for span in found if not any(map(span.overlaps, self.spans_of()))]

    @property
    def announced_secrets(self) -> list[str]:
        """The texts that the sentence calls a password. A plain word after "pass" or "token" is probably not one."""
        spans = sorted(secrets_in(self.text), key=lambda span: (span.start, not self.is_quoted(span), -span.end))
        longest = (next(alike) for _, alike in itertools.groupby(spans, key=lambda span: span.start))
        outright = re.search(r"pass(?:word|phrase|code|wort)", self.text, re.IGNORECASE)
        return [self[span] for span in longest if outright or self.is_quoted(span) or not self[span].isalpha()]

    def holds_secret(self, text: str) -> bool:
        """Return whether the sentence itself calls this text a password."""
        return not set(secrets_in(self.text)).isdisjoint(self.spans_said(text))

    def may_begin_secret(self, text: str) -> bool:
        return any(self[span].startswith(text) for span in secrets_in(self.text))

    def secret(self, text: str, hint: str) -> str:
        """Return the template for a secret. `text` is empty in a resumed lesson, because secrets are never stored."""
        if known := next((c for c in self._claims if text and c.slot.secret and c.value == text), None):
            return str(Hole(known.slot.name))
        spans = self.spans_said(text) if text else self._preferred(secrets_in(self.text))
        span = next((span for span in spans if not self.is_claimed(span)), None)
        value = self[span] if span else text
        # What passed for the field's label may be the secret itself, if the field shows it.
        is_telling = shows_secret(hint, value) or not set(words_of(hint)).isdisjoint(words_of(value))
        name = self._free_name(name_from("" if is_telling else hint) or "password")
        self._claims.append(_Claim(span, Slot(name, secret=True), value))
        return str(Hole(name))

    def typed(self, text: str, hint: str) -> str:
        """Return the template for typed text, and claim the spans that it is made of."""
        core = text.strip()
        if hole := self.date_hole(core, hint):
            return with_holes(text, [(Span(text.index(core), text.index(core) + len(core)), hole)])
        for spelling, spell in SPELLINGS.items():
            runs = occurrences(core, self.text) if spelling in CASES else self._runs
            spans = [span for span in self._preferred(list(runs)) if spell(self[span]) == core]
            spans = [span for span in spans if not re.match(r" ?[ap]m\b", self.text[span.end :], re.I)] or spans
            if spans and (self.is_quoted(spans[0]) or not vocabulary("fillers").fullmatch(core)):
                start = text.index(core)
                hole = self.claim(spans[0], hint, "text")._replace(spelling=spelling)
                return with_holes(text, [(Span(start, start + len(core)), hole)])
        if not self._known_values(text) and (hole := self._offered(text, hint)):
            return str(hole)
        for date in self._dates:
            if date.found_in(text) and self._preferred([date.span]):
                self._claim_date(date, "")
        holes = self._known_values(text)
        # Of a file's path only the name counts, and the same word among its folders stays as it is.
        name = re.split(r"[/\\]", core)[-1] if re.match(r"~?/|[A-Za-z]:\\|\\\\", core) else core
        at = text.rindex(name)
        common = [
            (span, Span(at + there.start, at + there.end))
            for span in self._runs
            for there in occurrences(self[span], name)[:1]
        ]
        # A common word is a slot only where it is most of what was typed, as "report" is of "report.txt".
        large = [
            (span, there)
            for span, there in common
            if 2 * (span.end - span.start) >= len(name) >= SHORTEST_PART
            and not (self._has_the_verb(span) or self.introduces_a_value(span))
        ]
        for span, there in self.spans_within(text) + sorted(large, key=lambda pair: pair[0].start - pair[0].end):
            if self._preferred([span]) and not any(there.overlaps(taken) for taken, _ in holes):
                if spelling := next(
                    (f"|{s}" for s, spell in SPELLINGS.items() if spell(self[span]) == text[slice(*there)]), ""
                ):
                    holes.append(
                        (there, self.claim(span, "", name_from(hint) or "text")._replace(spelling=spelling[1:]))
                    )
        return with_holes(text, holes)

    def introduces_a_value(self, span: Span) -> bool:
        """Return whether the span is the noun for the name after it, as in "visitor Sara Klein"."""
        following = tokens_of(self.text[span.end :])[:1]
        return self[span].islower() and any(is_particular(one.text) for one in following)

    def date_hole(self, text: str, hint: str) -> Hole | None:
        """Claim a date of the sentence and return its hole, if the text is that date in any form."""
        for date in sorted(self._dates, key=lambda date: self.is_claimed(date.span)):
            if (spelling := date.spelling_of(text)) and self._preferred([date.span]):
                self.doubts += date.doubts_about(text)
                return self._claim_date(date, hint)._replace(spelling=spelling)
        return None

    def has(self, text: str) -> bool:
        """Return whether the sentence contains this text, whether or not it is claimed."""
        return bool(occurrences(text.strip(), self.text))

    def slot_for(self, text: str, hint: str) -> Hole | None:
        return next((self.claim(span, hint, "value") for span in self.spans_said(text)), None)

    def _claim_date(self, date: sentence_dates.SaidDate, hint: str) -> Hole:
        return self.claim(date.span, hint or "date", "")

    def _offered(self, text: str, hint: str) -> Hole | None:
        """Make a slot of text that equals a fact or today's date, which is then its default."""
        subject = next((subject for subject, value in self._facts.items() if value == text), "")
        spelling = (
            sentence_dates.said_in("today", self.today)[0].spelling_of(text) if re.search(r"\d\D+\d", text) else ""
        )
        if len(text) < SHORTEST_LINK or not (subject or spelling):
            return None
        name = self._free_name(name_from(hint) or name_from(subject.removeprefix("my ")) or "date")
        self._claims.append(_Claim(None, Slot(name, text, default=subject or "today", offer=subject or "today"), text))
        return Hole(name, "" if subject else sentence_dates.as_written(spelling))

    def lists(self) -> list[list[str]]:
        """Return the runs of slots that have only a comma or an "and" between them."""
        spans = sorted((self._with_quotes(c.span), c.slot.name) for c in self._claims if c.span and not c.slot.secret)
        runs = [[name] for _, name in spans[:1]]
        for (before, _), (span, name) in itertools.pairwise(spans):
            if spoken_lists.SEPARATOR.fullmatch(self.text[before.end : span.start]):
                runs[-1].append(name)
            else:
                runs.append([name])
        return [run for run in runs if len(run) > 1]

    def join(self, names: list[str]) -> str:
        """Replace the slots of a list's items with one list slot, and return its name."""
        spans = sorted(self._with_quotes(c.span) for c in self._claims if c.span and c.slot.name in names)
        span = Span(spans[0].start, spans[-1].end)
        stem = min((re.sub(r"_\d+$", "", name) for name in names), key=lambda name: name in ("text", "choice"))
        self._claims = [claim for claim in self._claims if claim.slot.name not in names]
        slot = Slot(self._free_name(stem.removesuffix("s") + "s"), self[span], shape="list")
        self._claims.append(_Claim(span, slot, self[span]))
        return slot.name

    def _with_quotes(self, span: Span) -> Span:
        return Span(span.start - 1, span.end + 1) if self.is_quoted(span) else span

    def generalise(self, text: str, without: str = "") -> str:
        """Turn text from the screen into a template, with a hole for each known value but the one named `without`."""
        return with_holes(text, self._known_values(text, without=without))

    def _known_values(self, text: str, only_secrets: bool = False, without: str = "") -> list[tuple[Span, Hole]]:
        claims = [c for c in self._claims if c.value and (c.slot.secret or not only_secrets) and c.slot.name != without]
        holes: list[tuple[Span, Hole]] = []
        for claim in sorted(claims, key=lambda claim: (not claim.slot.secret, -len(claim.value))):
            if date := next((date for date in self._dates if date.span == claim.span), None):
                for span, spelling in date.found_in(text):
                    if not any(span.overlaps(taken) for taken, _ in holes):
                        holes.append((span, Hole(claim.slot.name, spelling)))
                continue
            for span in (*occurrences(claim.value, text), *occurrences(SPELLINGS["filed"](claim.value), text)):
                spellings = (name for name, spell in SPELLINGS.items() if spell(claim.value) == text[slice(*span)])
                if not any(span.overlaps(taken) for taken, _ in holes):
                    holes.append((span, Hole(claim.slot.name, next(spellings, ""))))
            if not claim.slot.secret and re.fullmatch(
                r".+\.[a-z][a-z0-9]{1,3}", name := SPELLINGS["file"](claim.value)
            ):
                free = (one for one in occurrences(name, text) if not any(one.overlaps(taken) for taken, _ in holes))
                holes += [(span, Hole(claim.slot.name, "file")) for span in free]
        return holes

    def _preferred(self, spans: list[Span]) -> list[Span]:
        """Return the spans that cut no slot in two, the best first.

        A value that is said twice takes its unused span.
        """
        taken = [claim.span for claim in self._claims if claim.span]
        free = [span for span in spans if all(span == other or not span.overlaps(other) for other in taken)]
        return sorted(free, key=lambda span: (self.is_claimed(span), not self.is_quoted(span), not span.start, span))

    def _free_name(self, name: str) -> str:
        return free_name(name, self.values)


def _is_a_part_of(part: Span, whole: Span) -> bool:
    return whole.start <= part.start and part.end <= whole.end and part != whole


def _with_facts(text: str, facts: Mapping[str, str]) -> tuple[str, list[tuple[Span, str]]]:
    """Replace the subjects of facts with their values. Also return each value's span and the subject it replaced."""
    said = [(span, value) for subject, value in facts.items() for span in occurrences(subject, text)]
    result, position, subjects = "", 0, []
    for span, value in sorted(said, key=lambda pair: (pair[0].start, -pair[0].end)):
        if span.start >= position and not any(span.overlaps(quoted) for quoted in quoted_in(text)):
            result += text[position : span.start]
            subjects.append((Span(len(result), len(result) + len(value)), text[slice(*span)]))
            result, position = result + value, span.end
    return result + text[position:], subjects
