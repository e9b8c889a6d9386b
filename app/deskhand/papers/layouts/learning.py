"""Offers the values of a document that a typed text may have come from, and makes a layout of those that were used."""

import contextlib
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from deskhand.papers.document import Area
from deskhand.papers.layouts import kinds, sums
from deskhand.papers.layouts.describing import occurrences_of, spots_of
from deskhand.papers.layouts.spots import Found, of_kind, text_of
from deskhand.papers.layouts.taking import by_layout, meaning_of
from deskhand.papers.opening import document_of
from deskhand.papers.page_view import PageView, view_of
from deskhand.papers.terms import CURRENCY, Term, days_in, fold
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.model.papers import LineTable, Marks, PaperField, PaperLayout, ValueKind
from deskhand.task.text import notation
from deskhand.task.text.dates import Order

MOST_OFFERED = 40  # of each kind; those that the typed text has come first
MOST_PAGES = 6  # of a long file, only so many pages at each end are offered from


class Offer(NamedTuple):
    field: PaperField  # it has no name yet
    found: Found

    @property
    def label(self) -> str:
        spot = self.field.spots[0]
        return re.sub(r"\S*\d\S*", "", spot.label).strip(" :") if spot.way in ("after", "under") else ""


class PaperOffers:
    def __init__(self, file: Path, typed: Collection[str]) -> None:
        """`typed` are all the texts that were typed from this file. They will be other ones next time."""
        self.file, self.view, self._typed = file, view_of(document_of(file)), typed
        self._known: dict[tuple[Term, ValueKind, Order], Offer | None] = {}
        count = len(self.view.document.pages)
        self._terms = [one for one in self.view.all_terms if not MOST_PAGES <= one.phrase.page < count - MOST_PAGES]

    def for_text(self, text: str) -> list[Offer]:
        digits, found = re.sub(r"\D", "", text), list[Offer | None]()

        def likeliest(terms: list[Term]) -> list[Term]:
            terms = sorted(terms, key=lambda term: re.sub(r"\D", "", term.text).strip("0") in digits)[::-1]
            return terms[:MOST_OFFERED] if digits else []

        is_a_date = bool(notation.date_in(text))
        for term in likeliest(of_kind(self._terms, "date")):
            found += (self._offer([term], "date", order) for order in self._orders_of(term, text))
            # A date that is copied as it stands needs no reading, which may not be possible.
            found += [self._offer([term], "text")] if term.text == text and not self._orders_of(term, text) else []
        for term in likeliest(of_kind(self._terms, "code")) if not is_a_date else ():
            found.append(self._offer([term], self._kind_of(term, text)))
        known = {one.found[0][1:] for one in found if one}
        for words in list(occurrences_of(text, self.view))[:MOST_OFFERED] if not is_a_date or not any(found) else ():
            found += [self._offer(words, "text")] if words[0][1:] not in known and not notation.is_number(text) else []
        found += (self._offer([rest], "text") for rest in self._phrases_around(text))
        return list({(one.field.kind, one.field.spots, one.field.order): one for one in found if one}.values())

    def _orders_of(self, term: Term, typed: str) -> list[Order]:
        days = days_in(term.text)
        if len(days) == 1 or self.view.order != "date":
            return [self.view.order if self.view.order in days else next(iter(days))]
        return list(days) if term.text != typed and (re.match(r"\d{4}", typed) or re.search("[A-Za-z.]", typed)) else []

    def _kind_of(self, term: Term, typed: str) -> ValueKind:
        """A whole number stays as it is written, with its noughts, unless it is money."""
        is_money = bool(re.search(CURRENCY, term.phrase.text))
        is_an_amount = term.kind == "number" and (not term.text.isdigit() or is_money)
        return (
            "amount"
            if is_an_amount and self.view.amount(term) is not None and not self._is_a_code(term, typed)
            else "code"
        )

    def _is_a_code(self, term: Term, typed: str) -> bool:
        """As "2027.0412" is."""
        return term.text == typed and bool(re.search(r"[.,]\d{4}", typed))

    def _phrases_around(self, text: str) -> Iterator[Term]:
        """Yield the labelled texts that have a word of this one, of which it may be a part or another spelling."""
        words = {key for word in re.findall(r"[^\W\d_]{3,}", text) if (key := fold(word))}
        phrases = dict.fromkeys(term.phrase for term in self._terms if term.kind == "word" and term.key in words)
        for phrase in list(phrases)[:MOST_OFFERED]:
            start = found.end() if (found := re.match(r"[^:]+: ", phrase.text)) else 0
            if fold(phrase.text[start:]) != fold(text) and len(phrase.text[start:].split()) <= 4:
                yield Term("text", phrase, start, len(phrase.text))

    def _offer(self, found: Found, kind: ValueKind, order: Order = "date") -> Offer | None:
        if (key := (found[0], kind, order)) not in self._known:
            own = field_for("", found, kind, self.view, self._typed, order)
            self._known[key] = Offer(own, found) if own else None
        return self._known[key]

    def value_of(self, own: PaperField) -> str:
        """Return what this file has in the place of a value of another file, or ""."""
        return by_layout(PaperLayout("", Marks(), (own,)), self.view, ()).values.get(own.name, "")


def field_for(
    name: str, found: Found, kind: ValueKind, view: PageView, varying: Collection[str], order: Order = "date"
) -> PaperField | None:
    with contextlib.suppress(Stuck):
        if spots := spots_of(found, kind, view, varying):
            return PaperField(name, kind, spots, meaning_of(found, kind, view, order), order)
    return None


def layout_of(
    file: Path, used: Sequence[Offer], varying: Collection[str], table: LineTable | None = None, rows_on: int = 0
) -> PaperLayout:
    """`rows_on` is the page on which the table begins."""
    document = document_of(file)
    pages = [one.found[0].phrase.page for one in used] + [rows_on] * bool(table)
    is_mail = any(document.pages[page].is_mail for page in pages)
    view = view_of(document, is_mail)
    changing = [one for one in used if one.field.spots[0].way != "itself"]
    steady = {fold(one.field.example) for one in used if one not in changing}
    varying = [text for text in (*varying, *(text_of(one.found) for one in changing)) if fold(text) not in steady]
    marks = kinds.marks_of(view, [term.phrase for one in changing for term in one.found], is_mail, varying)
    fields = (
        replace(one.field, adds_up=one.field.kind == "amount" and sums.adds_up(one.found[0], view)) for one in used
    )
    return PaperLayout(str(file), marks, tuple(fields), table, is_mail)


def pointed_layout(file: Path, model: PaperLayout, places: Mapping[str, Area | str]) -> PaperLayout:
    """Make a layout for the values that the user has pointed at, or has written out."""
    view, used = view_of(document_of(file)), []
    kinds_by_name = {one.name: one.kind for one in model.fields}
    found = {name: _meant(name, kinds_by_name[name], place, view) for name, place in places.items()}
    varying = [text_of(some[0]) for some in found.values()]
    for name, some in found.items():
        kind, place = kinds_by_name[name], places[name]
        orders = [_order_meant(one[0], place, view) if kind == "date" else "date" for one in some]
        offers = [
            Offer(own, one)
            for one, order in zip(some, orders, strict=True)
            if (own := field_for(name, one, kind, view, varying, order))
        ]
        if not offers:
            raise BadInput(f'No words lead to "{text_of(some[0])}". Point at the {name} where it has a label.')
        used.append(offers[-1] if kind == "amount" else offers[0])  # a total stands under its parts
    return layout_of(file, used, varying, model.table)


def _order_meant(term: Term, place: Area | str, view: PageView) -> Order:
    days = days_in(term.text)
    fitting = [order for order, day in days.items() if str(day) == place or order == view.order] or list(days)
    if len({days[order] for order in fitting}) > 1:
        raise BadInput(f'"{term.text}" can be two dates. Write the one that it is, such as {min(days.values())}.')
    return fitting[0]


def _meant(name: str, kind: ValueKind, place: Area | str, view: PageView) -> list[Found]:
    if not isinstance(place, str):
        found = value_in(place, kind, view)
    elif kind == "text":
        found = list(occurrences_of(place, view))
    else:
        found = [[term] for term in of_kind(view.all_terms, kind) if _is_written_as(place, term, view)]
    if not found:
        where = f'as "{place}"' if isinstance(place, str) else "there"
        raise BadInput(
            f"The file has no {name.replace('_', ' ')} {where}. It must be {'an' if kind == 'amount' else 'a'} {kind}."
        )
    return found


def _is_written_as(text: str, term: Term, view: PageView) -> bool:
    is_the_amount = notation.is_number(text) and view.amount(term) in notation.numbers_meant(text)
    return text == term.text or is_the_amount or (term.kind == "date" and text in map(str, days_in(term.text).values()))


def value_in(area: Area, kind: ValueKind, view: PageView) -> list[Found]:
    """Return the value at a click, or the words that a drag went over."""

    def is_hit(term: Term) -> bool:
        own, room = term.area, term.phrase.height / 3
        is_level = own.top - room <= area.bottom and area.top <= own.bottom + room
        return is_level and own.left - room <= area.right and area.left <= own.right + room

    hit = [term for phrase in view.on_page(area.page) for term in view.terms(phrase) if is_hit(term)]
    hit = [term for term in hit if term.phrase is min(hit, key=lambda one: abs(one.phrase.middle - area.top)).phrase]
    if not hit:
        return []
    phrase = hit[0].phrase
    if kind != "text":
        own = of_kind(view.terms(phrase), kind)
        return [[term] for term in of_kind(hit, kind)[:1] or own * (len(own) == 1)]
    if area.right - area.left > phrase.height:
        return [[Term("text", phrase, hit[0].start, hit[-1].end)]]
    label = re.match(r"[^:]+: ", phrase.text)
    return [[Term("text", phrase, label.end() if label else 0, len(phrase.text))]]
