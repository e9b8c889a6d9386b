"""Gives one parsed test, such as "due before 4 March", its meaning for the subjects that there are."""

import re
from collections.abc import Sequence

from deskhand.language.conditions.said_trees import Misread, SaidTest, SaidValue
from deskhand.language.conditions.subjects import Subject, named_by, showing
from deskhand.language.parsing import ParsedPhrase
from deskhand.language.spans import Span
from deskhand.language.tokens import COUNTS, Token
from deskhand.task.model.tasks import Comparison
from deskhand.task.text import dates, notation
from deskhand_resources import grammar_words

_BOUNDS: dict[str, Comparison] = {
    "UNDER": "under", "OVER": "over", "AT_MOST": "at most", "AT_LEAST": "at least", "BEFORE": "before",
    "AFTER": "after", "OLDER": "before", "NEWER": "after", "OR_LESS": "at most", "OR_MORE": "at least", "EQUALS": "is",
}  # fmt: skip
# More days ago is an earlier day.
_AGES: dict[Comparison, Comparison] = {"over": "before", "under": "after", "at least": "at most", "at most": "at least"}
_SOONER: dict[Comparison, Comparison] = {"under": "before", "over": "after"}
_MATCHES: dict[str, Comparison] = {"CONTAINS": "contains", "STARTS": "starts with", "ENDS": "ends with", "EQUALS": "is"}
_TODAY = SaidValue("today")


class SingleTest:
    def __init__(self, test: ParsedPhrase, text: str, subjects: Sequence[Subject], before: SaidTest | None) -> None:
        """`before` is the test just before this one, whose subject may go without saying here."""
        self._text, self._all, self._before = text, subjects, before
        self._predicate = next((one for one in test.all() if one.type not in ("subject", "trailing")), None)
        self._names = [token for one in test.all("subject", "trailing") for token in one.tokens()]
        self._negated = len(test.own("NOT")) % 2 == 1

    def said(self) -> SaidTest:
        predicate = self._predicate
        test = getattr(self, f"_{predicate.type}")(predicate) if predicate else self._has_it()
        return test._replace(negated=test.negated != self._negated)

    def _named(self, names: Sequence[Token]) -> list[Subject]:
        choices = [self._all if token.type == "SOME_SUBJECT" else named_by(token, self._all) for token in names]
        if not (found := [one for one in self._all if all(one in some for some in choices)]):
            raise Misread
        return found

    def _about(self, *kinds: str) -> tuple[Subject, ...]:
        fitting = [
            one for one in self._named(self._names) if one.kind in kinds or (one.kind == "unknown" and self._is_named)
        ]
        return self._narrowed(fitting)

    @property
    def _is_named(self) -> bool:
        return bool(self._names or self._before)

    def _narrowed(self, fitting: Sequence[Subject]) -> tuple[Subject, ...]:
        if not fitting:
            raise Misread
        inherited = [one for one in fitting if self._before and one in self._before.subjects and not self._names]
        return tuple(inherited or fitting)

    def _has_it(self) -> SaidTest:
        """A subject alone, as in "paid", "with an email" or "out of stock"."""
        if len(named := self._named(self._names)) > 1:
            raise Misread
        (subject,) = named
        if subject.kind == "yes or no":
            lists = grammar_words("cells")
            yes = next((text for text in subject.texts if lists["yes"].fullmatch(text)), "Yes")
            return SaidTest((subject,), "is", (SaidValue(yes),))
        if subject.kind == "date" and self._names[-1].word in ("expired", "ended"):
            return SaidTest((subject,), "before", (_TODAY,))
        if subject.kind == "number" and (self._negated or any(notation.number_in(t) == 0 for t in subject.texts)):
            return SaidTest((subject,), "over", (SaidValue("0"),))
        if len(subject.filled) == len(subject.texts) and (not self._negated or subject.kind == "date"):
            raise Misread  # every row has one, so the word means something else, as "due" does
        return SaidTest((subject,), "empty", negated=True)

    def _empty(self, predicate: ParsedPhrase) -> SaidTest:
        if not self._is_named:
            raise Misread
        return SaidTest(self._about("words", "number", "date"), "empty")

    def _sign(self, predicate: ParsedPhrase) -> SaidTest:
        kind = predicate.own()[0].type
        if kind in ("PASSED", "LATE", "TO_COME"):
            subjects = self._about("date")
            if kind == "LATE":
                subjects = self._narrowed([one for one in subjects if grammar_words("cells")["ahead"].search(one.name)])
            return SaidTest(subjects, "after" if kind == "TO_COME" else "before", (_TODAY,))
        return SaidTest(self._measures(is_money=False), "under" if kind == "NEGATIVE" else "over", (SaidValue("0"),))

    def _changed(self, predicate: ParsedPhrase) -> SaidTest:
        return SaidTest(self._about("words", "number", "date", "yes or no"), "changed")

    def _extreme(self, predicate: ParsedPhrase) -> SaidTest:
        (word,) = predicate.own()
        comparison: Comparison = "lowest" if word.type in ("LOWEST", "EARLIEST", "CHEAPEST") else "highest"
        if word.type in ("EARLIEST", "LATEST"):
            return SaidTest(self._about("date"), comparison)
        subjects = (
            self._about("number", "date") if self._names else self._measures(word.type in ("CHEAPEST", "DEAREST"))
        )
        return SaidTest(subjects, comparison)

    def _measures(self, is_money: bool) -> tuple[Subject, ...]:
        """Return the subjects that a number may be compared with. A number that only names a row is none."""
        subjects = self._about("number")
        measures = [one for one in subjects if not grammar_words("cells")["naming"].search(one.name)] or subjects
        return tuple([one for one in measures if is_money and one.is_money] or measures)

    def _bound(self, predicate: ParsedPhrase) -> SaidTest:
        words = [token for token in predicate.own() if token.type in _BOUNDS]
        return self._compared(_BOUNDS[words[-1].type] if words else "is", predicate)

    def _between(self, predicate: ParsedPhrase) -> SaidTest:
        return self._compared("between", predicate)

    def _compared(self, comparison: Comparison, predicate: ParsedPhrase) -> SaidTest:
        amounts = predicate.all("amount")
        tokens = [amount.own()[0] for amount in amounts]
        values = tuple(map(_value_of, tokens))
        if any(token.type == "DATE" for token in tokens) or self._are_years(tokens, comparison):
            if self._negated and re.match(r"in \w+ (?:day|week|month|year)", tokens[0].word):
                return SaidTest(self._about("date"), "at least", (SaidValue(f"{tokens[0].text[3:]} ago"),))
            words = " ".join(token.word for token in predicate.own())
            if tokens[0].word.endswith(" ago") and not re.search(r"until|till|since|up to|on or|later|earlier", words):
                comparison = _AGES.get(comparison, comparison)
            if len(tokens) == 2 and tokens[0].type == "NUMBER" and not self._are_years(tokens, comparison):
                month = re.sub(r"^\w+", "", tokens[1].text) if tokens[1].text[0].isdigit() else f" {tokens[1].text}"
                values = SaidValue(values[0].text + month), values[1]  # "between 1 and 15 March"
            return SaidTest(self._about("date"), comparison, values)
        if all(token.type == "HOLE" for token in tokens):
            return SaidTest(self._about("number", "date", "words"), comparison, values)
        if comparison in ("before", "after") or (comparison == "is" and not (self._is_named or predicate.own())):
            raise Misread
        is_money = any(notation.currency_of(token.text) for token in tokens) or bool(predicate.tokens("MONEY_UNIT"))
        subjects = self._measures(is_money)
        units = [
            one for one in subjects if notation.unit_of(values[0].text) == "%" and "%" in one.name + "".join(one.texts)
        ]
        return SaidTest(tuple(units) or subjects, comparison, values)

    def _are_years(self, tokens: Sequence[Token], comparison: Comparison) -> bool:
        if not all(re.fullmatch(r"(?:19|20)\d\d", token.text) for token in tokens):
            return False
        kinds = {one.kind for one in self._named(self._names)}
        is_timed = comparison in ("before", "after", "is") or self._lead_of(tokens[0]) in ("since", "until")
        return "date" in kinds and (is_timed or "number" not in kinds)

    def _is_named_earlier(self, token: Token) -> bool:
        subjects = self._before.subjects if self._before else ()
        return any(one.is_called(word) for one in subjects for word in self._text[: token.start].split())

    def _lead_of(self, token: Token) -> str:
        return "".join(self._text[: token.start].casefold().split()[-1:])

    def _length(self, predicate: ParsedPhrase) -> SaidTest:
        """A length of time, as in "older than 30 days", "for more than a week" or "in the next 7 days"."""
        period = predicate.own("PERIOD")[0]
        count = next((_value_of(token) for token in predicate.own("NUMBER", "COUNT")), SaidValue("1"))
        word = next((token for token in predicate.own() if token.type in (*_BOUNDS, "PAST", "NEXT", "WITHIN")), None)
        unit = f"{period.word.removesuffix('s')}s"
        ago, ahead = count._replace(around=f"{{}} {unit} ago"), count._replace(around=f"in {{}} {unit}")
        if word and word.type in _BOUNDS and (counted := self._counted_in(period, predicate)):
            return SaidTest(counted, {"OLDER": "over", "NEWER": "under"}.get(word.type) or _BOUNDS[word.type], (count,))  # type: ignore[arg-type]
        subjects, lead = self._about("date"), self._lead_of(predicate.own()[0])
        if not dates.is_relative(ago.whole):
            raise Misread
        if self._negated and (not word or word.type in ("OVER", "AT_LEAST")) and lead in ("for", "in"):
            return SaidTest(subjects, "at least", (ago,))  # "not seen for more than a year" is "not seen since"
        if not word or word.type == "EQUALS":
            raise Misread
        is_ahead = all(map(_looks_ahead, subjects)) and not predicate.own("AGO")
        if word.type == "NEXT" or (word.type == "WITHIN" and is_ahead):
            return SaidTest(subjects, "between", (_TODAY, ahead))
        if word.type in ("PAST", "WITHIN"):
            return SaidTest(subjects, "between", (ago, _TODAY))
        if predicate.own("AHEAD") or (lead == "in" and not predicate.own("AGO")):
            return SaidTest(subjects, _SOONER.get(_BOUNDS[word.type], _BOUNDS[word.type]), (ahead,))
        if is_ahead and not predicate.own("LATE", "OLDER", "NEWER"):
            raise Misread  # "due less than a week" may look ahead or back
        if predicate.own("LATE"):
            subjects = self._narrowed([one for one in subjects if grammar_words("cells")["ahead"].search(one.name)])
        return SaidTest(subjects, _AGES.get(_BOUNDS[word.type], _BOUNDS[word.type]), (ago,))

    def _counted_in(self, period: Token, predicate: ParsedPhrase) -> tuple[Subject, ...]:
        """Return the subjects whose numbers count this unit of time, such as "Days late"."""
        is_an_age = period.word.startswith("year") and bool(predicate.own("OLDER", "NEWER", "AGO"))
        numbers = (one for one in self._named(self._names) if one.kind == "number")
        return tuple(one for one in numbers if one.is_called(period.text) or (is_an_age and one.is_called("age")))

    def _relation(self, predicate: ParsedPhrase) -> SaidTest:
        if len(others := self._named(predicate.all("other")[0].tokens())) > 1 or not self._names:
            raise Misread
        subjects = tuple(one for one in self._about(others[0].kind) if one is not others[0])
        if not subjects:
            raise Misread
        return SaidTest(subjects, _BOUNDS[predicate.own()[0].type], against=others[0])

    def _is_plainly_equated(self, value: Span) -> bool:
        """As in "the status is void", where "has opted out" leaves open what the screen would show."""
        between = self._text[self._names[-1].end : value.start] or self._text[value.end : self._names[0].start]
        words = re.findall(r"\w[\w']*", between)
        return all(map(grammar_words("cells")["copulas"].fullmatch, words)) and bool(words or not self._negated)

    def _matching(self, predicate: ParsedPhrase) -> SaidTest:
        tokens = predicate.all("words")[0].tokens()
        span = Span(tokens[0].start, tokens[-1].end)
        words, kinds = self._text[slice(*span)], {token.type for token in tokens}
        cue = next((_MATCHES[token.type] for token in predicate.own()), None)
        named = self._named(self._names)
        found, comparison, form = showing(words, named)
        value = SaidValue(form, span if form == words and "OPPOSITE" not in kinds else None)
        is_listed = bool(self._before and self._before.comparison in _MATCHES.values())
        if self._is_named and (ticks := [one for one in named if one.kind == "yes or no" and one.shows(words, "is")]):
            return SaidTest(self._narrowed(ticks), "is", (value,))
        if found:
            is_spelt_out = "QUOTED" in kinds and bool(self._names) and self._lead_of(tokens[0]) != "with"
            is_inside = comparison == "contains" and not (
                is_spelt_out and re.search(r"\bis (?:not )?.$", self._text[: span.start])
            )
            return SaidTest(self._narrowed(found), cue or ("contains" if is_inside else "is"), (value,))
        if self._names and not cue and (elsewhere := showing(words, self._all))[1] == "is" and "QUOTED" not in kinds:
            if named != list(self._all[:1]) or self._names[0].start < span.start:
                raise Misread
            return SaidTest(tuple(elsewhere[0]), "is", (value,))  # in "remote staff", the staff are the rows
        if not (self._names or is_listed or (kinds <= {"QUOTED", "NAME", "HOLE"})) and cue in (None, "is"):
            raise Misread  # these words may not be the screen's, and then they would never be found
        is_loose = all(token.type == "SOME_SUBJECT" for token in self._names) and (
            len(self._all) > 1 or not self._names
        )
        is_enumerated = (
            is_listed and not self._names and self._lead_of(tokens[0]) != "and" and self._is_named_earlier(tokens[0])
        )
        is_loose |= self._lead_of(tokens[0]) in ("on", "in", "at", "for", "as", "to")  # "put those with no PO on hold"
        is_loose |= bool(self._names) and not self._is_plainly_equated(span)
        if "WORD" in kinds and is_loose and not (cue or is_enumerated):
            raise Misread
        if not (self._names or is_listed):
            return SaidTest((), cue or "contains", (value,))
        subjects = self._about("words", *(("number", "date") if kinds <= {"QUOTED", "HOLE"} else ()))
        inherited = self._before.comparison if self._before and is_listed and not self._names else None
        is_half_a_name = "NAME" in kinds and all(
            len(text.split()) > len(words.split()) for one in subjects for text in one.filled
        )
        return SaidTest(
            subjects, cue or inherited or ("contains" if is_half_a_name and subjects[0].filled else "is"), (value,)
        )


def _value_of(token: Token) -> SaidValue:
    return SaidValue(str(COUNTS[token.word])) if token.type == "COUNT" else SaidValue(token.text, token.span)


def _looks_ahead(subject: Subject) -> bool:
    days = [day for text in subject.filled for day in notation.days_meant(text, subject.filled)]
    is_to_come = bool(days) and all(day.first > dates.today() for day in days)
    return is_to_come or bool(grammar_words("cells")["ahead"].search(subject.name))
