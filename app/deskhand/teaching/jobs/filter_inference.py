"""Reads a loop's filter from the sentence, and checks it against the rows that the user took and left."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from deskhand.locate import row_filters
from deskhand.screen.lists.row_cells import ShownRow
from deskhand.screen.lists.type_face import TYPE_FACE
from deskhand.task.conditions import choices_of, describe_conditions, fits, name_of_column
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Column
from deskhand.task.model.tasks import Comparison, Condition
from deskhand.task.text import comparing, dates
from deskhand.task.text.template import escape, words_of
from deskhand.teaching.jobs.comparison_words import SaidComparison, comparisons_in, cue_before, is_negated
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.slots.spans import Span
from deskhand_resources import vocabulary

LONGEST_VALUE = 6  # words
_CLAUSE_END = r"[,;.]\s|\s(?:and|then|to|into|onto|as)\s|$"
_NOUN_END = r"\s(?:that|which|whose|who|where|with|without|except|unless|if|from|in|on|of|for|by|at)\b|['’]s\b|$"
_RESTRICTION = r"\b(?:that|which|whose|who|where|without|except|unless|if)\b"
_BEFORE_A_STATUS = r"\b(?:every|each|all|any|is|are|status|marked|as|from|in|by|says?)(?: of)?(?: the| my| our)? $"
_EMPTY_WORDS = {
    "single",
    "one",
    "last",
    "other",
    "remaining",
    "listed",
    "shown",
    "these",
    "those",
    "our",
    "your",
    "them",
}


@dataclass
class Evidence:
    """The rows of a lesson."""

    taken: list[ShownRow]
    left: list[ShownRow]  # those that the user passed over on the way to a later one
    all_rows: list[ShownRow]
    columns: list[Column]
    context: str  # words that show around the list, or that earlier steps chose


@dataclass
class Filter:
    conditions: list[Condition] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)  # the parts of the sentence that it accounts for
    remarks: list[str] = field(default_factory=list)
    doubt: str = ""


class FilterReader:
    def __init__(self, sentence: Sentence, evidence: Evidence, used: Collection[Span]) -> None:
        """`used` are the spans that the loop's own steps type or choose."""
        self._sentence, self._text, self._rows, self._used = sentence, sentence.text, evidence, list(used)
        self._filter = Filter()

    def read(self, changes_data: bool) -> Filter:
        for said in comparisons_in(self._text):
            if not any(value.overlaps(span) for value in said.values for span in self._used):
                self._add_comparison(said)
        for found in dates.DATE.finditer(self._text):
            if self._is_free(span := Span(*found.span())):
                self._add_comparison(SaidComparison("is", span, (span,), is_negated(self._text, span.start)))
        for span in sorted(self._sentence.runs, key=lambda span: span.start - span.end):
            if self._is_free(span) and self._may_be_a_value(span):
                self._add_words(span)
        self._check(changes_data)
        return self._filter

    def _is_free(self, span: Span) -> bool:
        return not any(map(span.overlaps, (*self._used, *self._filter.spans)))

    def _passes(self, conditions: Sequence[Condition], rows: Sequence[ShownRow]) -> list[bool]:
        """Test the rows. All the lesson's rows are tested with them, because they show how numbers are written."""
        values = self._sentence.values
        tested = [
            [row_filters.texts_tested(one, row, values) for one in conditions] for row in (*rows, *self._rows.all_rows)
        ]
        try:
            return row_filters.passing(conditions, tested, values)[: len(rows)]
        except Stuck:
            return [False] * len(rows)

    def _best(self, candidates: Sequence[Condition]) -> list[Condition]:
        """Return those that pass the taken rows, and that fit the sentence and the rows left best."""

        def merit(one: Condition) -> tuple[bool, int]:
            is_named = bool(one.column and one.column.label and self._names(one.column.label))
            return is_named, -sum(self._passes([*self._filter.conditions, one], self._rows.left))

        fitting = {one: merit(one) for one in candidates if all(self._passes([one], self._rows.taken))}
        return [one for one in fitting if fitting[one] == max(fitting.values())]

    def _names(self, label: str) -> bool:
        said = {word[:4] for word in words_of(self._text)}
        return any(word[:4] in said for word in words_of(label) if not vocabulary("fillers").fullmatch(word))

    def _add_comparison(self, said: SaidComparison) -> None:
        texts = [self._text[slice(*span)] + said.suffix for span in said.values]
        is_dated = said.comparison in ("before", "after") or all(map(comparing.is_date, texts))

        def holds_such(column: Column) -> bool:
            shown = [row.text(column) for row in self._rows.taken]
            are_dates = all(comparing.days_meant(text, ()) for text in shown)
            return are_dates if is_dated else not are_dates and all(comparing.numbers_meant(text, ()) for text in shown)

        columns = list(filter(holds_such, self._rows.columns))
        best = self._best(
            [Condition(said.comparison, tuple(map(escape, texts)), said.negated, column=c) for c in columns]
        )
        if not best:
            if said.comparison != "is":
                self._filter.spans += [said.span] * bool(columns)
                which = "are not all" if columns else "show nothing that is"
                self._filter.doubt = f'The rows that you took {which} "{self._text[slice(*said.span)]}".'
            return
        # A number that all rows have in the same words, such as "Order 12", is less likely meant than an amount.
        chosen = max(best, key=lambda one: bool(one.column and re.search(r"[$€£¥]|\d[.,]\d", one.column.example)))
        assert chosen.column
        if any(one.column and " part" not in one.column.group and one is not chosen for one in best):
            others = " or ".join(name_of_column(one.column) for one in best if one.column)
            self._filter.doubt = f'"{self._text[slice(*said.span)]}" fits {others}, and I cannot tell which you mean.'
        holes = [self._sentence.claim(span, chosen.column.label, "limit") for span in said.values]
        self._filter.conditions.append(replace(chosen, values=tuple(f"{hole}{said.suffix}" for hole in holes)))
        self._filter.spans.append(said.span)

    def _may_be_a_value(self, span: Span) -> bool:
        words = self._sentence[span].split()
        if self._sentence.is_quoted(span):
            return True
        ends = (
            vocabulary(kind).fullmatch(word) for word in (words[0], words[-1]) for kind in ("fillers", "quantifiers")
        )
        is_heading = any(words_of(column.label) == words_of(self._sentence[span]) for column in self._rows.columns)
        is_plain = span.start > 0 and len(words) <= LONGEST_VALUE and not re.search(r"[\"“”]", self._sentence[span])
        # "in progress" and "on hold" begin with a filler, so one may, but only as a whole cell.
        return (
            is_plain
            and not is_heading
            and (not any(ends) or (len(words) > 1 and self._shows(self._sentence[span], "is")))
        )

    def _shows(self, text: str, comparison: Comparison) -> bool:
        condition = Condition(comparison, (escape(text),))
        return any(self._passes([condition], self._rows.all_rows))

    def _candidates(self, span: Span) -> Iterator[list[Condition]]:
        """Yield the conditions that the words may stand for, the likeliest group first."""
        text, cue = self._sentence[span], cue_before(self._text, span.start)
        is_marked = self._sentence.is_quoted(span) or cue is not None
        negated, columns = is_negated(self._text, span.start), self._rows.columns
        if len(choices := choices_of(text)) > 1 and any(
            " " in one and not self._shows(one, "is") for one in choices[1:]
        ):
            return

        def tests(comparison: Comparison, value: str, negated: bool) -> list[Condition]:
            own = [Condition(comparison, (escape(value),), column=column) for column in columns]
            seen = [one for one in own if any(self._passes([one], self._rows.all_rows))]
            return [replace(one, negated=negated, example=value * negated) for one in seen]

        def is_telling(condition: Condition) -> bool:
            return not all(self._passes([condition], self._rows.all_rows))

        is_status = is_marked or bool(re.search(_BEFORE_A_STATUS, self._text[: span.start], re.IGNORECASE))
        if cue in (None, "contains"):
            yield [
                one
                for one in tests("is", text, negated)
                if (is_status or is_telling(one)) and (cue is None or not self._shows_inside(text))
            ]
        inside = tests(cue or "contains", text, negated)
        may_be_part = is_marked or negated or span.start >= (self._sentence.quantifier or span).end
        yield [one for one in inside if may_be_part and (self._sentence.is_quoted(span) or is_telling(one))]
        anywhere = Condition(cue or "contains", (escape(text),), negated, example=text * negated)
        ends_clause = re.match(_CLAUSE_END, self._text[span.end :]) and " " not in text
        yield (
            [anywhere]
            if (inside and is_marked and is_telling(anywhere))
            or (negated and (ends_clause or self._sentence.is_quoted(span)))
            else []
        )

    def _shows_inside(self, text: str) -> bool:
        """Return whether some cell has the text among other words."""
        whole, part = (Condition(comparison, (escape(text),)) for comparison in ("is", "contains"))
        return any(
            fits(part, cell.text, {}) and not fits(whole, cell.text, {})
            for row in self._rows.all_rows
            for cell in row.cells
        )

    def _add_words(self, span: Span) -> None:
        text = self._sentence[span]
        if best := next(filter(None, map(self._best, self._candidates(span))), None):
            hint = best[0].column.label if best[0].column else ""
            self._filter.conditions.append(replace(best[0], values=(str(self._sentence.claim(span, hint, "status")),)))
            self._filter.spans.append(span)
        elif (stem := re.sub(r"^(?:un|non-?)", "", text, flags=re.IGNORECASE)) != text and self._shows(stem, "is"):
            opposites = [Condition("is", (escape(stem),), column=column) for column in self._rows.columns]
            seen = (replace(one, negated=True) for one in opposites if any(self._passes([one], self._rows.all_rows)))
            if best := self._best(list(seen)):  # "unpaid" is whatever is not "Paid"
                self._filter.conditions.append(best[0])
                self._filter.spans.append(span)

    def _unexplained(self) -> str:
        """Return the words that narrow the rows down, and that nothing on the screen accounts for."""
        if not (quantifier := self._sentence.quantifier):
            return ""
        marks = list(self._text)
        for span in (*self._filter.spans, *self._sentence.spans_of()):
            marks[slice(*span)] = "\0" * (span.end - span.start)
        phrase = re.split(_CLAUSE_END, "".join(marks)[quantifier.end :].replace(" of the ", " ", 1), maxsplit=1)[0]
        noun_phrase = re.split(r"(?<=\w) \0", re.split(_NOUN_END, phrase, maxsplit=1)[0])[0]
        known = {word.removesuffix("s") for word in words_of(self._rows.context)} | _EMPTY_WORDS
        adjectives = [
            word
            for word in words_of(noun_phrase)[:-1]
            if word.removesuffix("s") not in known and word not in known and not vocabulary("fillers").fullmatch(word)
        ]
        restriction = re.search(_RESTRICTION + ".*", phrase, re.IGNORECASE)
        is_open = (
            restriction
            and "\0" not in restriction[0]
            and not re.search(r"\b(?:listed|shown|see|there)\b", restriction[0])
        )
        return " ".join(adjectives) or (restriction[0] if restriction and is_open else "")

    def _check(self, changes_data: bool) -> None:
        own, rows = self._filter, self._rows
        passed_over = [
            row for row, passes in zip(rows.left, self._passes(own.conditions, rows.left), strict=True) if passes
        ]
        if words := self._unexplained():
            by_type = self._from_the_type(passed_over)
            if by_type and words == "unread":  # that is what bold type means in a list
                own.conditions.append(by_type)
            elif guess := self._from_rows(passed_over) or by_type:
                own.conditions.append(guess)
                own.doubt = (
                    own.doubt or f'I took "{words}" to mean that {describe_conditions([guess], {})}, but I am not sure.'
                )
            elif passed_over or (changes_data and len(rows.all_rows) > len(rows.taken)):
                own.doubt = own.doubt or f'I cannot tell from the list which rows "{words}" means.'
        elif passed_over:
            own.remarks.append(
                f'You passed over the row of "{passed_over[0].cells[0].text}", but a run will take it too.'
            )

    def _from_rows(self, passed_over: list[ShownRow]) -> Condition | None:
        """Return the one text that all the taken rows have, and none of the others."""
        shared = (
            Condition("is", (escape(text),), column=c)
            for c in self._rows.columns
            if (text := self._rows.taken[0].text(c))
        )
        telling = [
            one
            for one in shared
            if all(self._passes([one], self._rows.taken)) and not any(self._passes([one], passed_over))
        ]
        return telling[0] if passed_over and len(telling) == 1 and len(self._rows.taken) > 1 else None

    def _from_the_type(self, passed_over: list[ShownRow]) -> Condition | None:
        """Return a test for bold type, if the taken rows were bold, and the list has plain ones too."""
        taken, left, listed = (
            {row.text(TYPE_FACE) for row in rows} for rows in (self._rows.taken, passed_over, self._rows.all_rows)
        )
        is_telling = taken == {"bold"} and left <= {"plain"} and "plain" in listed
        return Condition("is", ("bold",), column=TYPE_FACE) if is_telling else None
