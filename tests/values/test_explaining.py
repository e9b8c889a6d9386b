"""From one typed text to the Value that gives the next one, and from a Value to its wording and back."""

import contextlib
import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.language.value_phrases import value_in
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.model import value_types as v
from deskhand.task.value_wording import describe_value
from deskhand.values.deriving import texts_of, worked_out
from deskhand.values.evaluation import Evaluator
from deskhand.values.search.explaining import TypedExample, explained, has_loose_digits
from deskhand.values.search.sources import Source

TODAY = datetime.date(2027, 3, 10)
ORDER = {"Order": "SO-48211", "Shipping": "$12.00", "Total": "$1,234.50", "Placed": "11 February 2027"}
LATER = {"Order": "SO-7", "Shipping": "$9.00", "Total": "$80.25", "Placed": "20 April 2027"}


def typed(text, seen, said=None, today=TODAY):
    sources = [Source(v.Named(name), value, "seen", name) for name, value in seen.items()]
    sources += [Source(v.Named(name), value, "said") for name, value in (said or {}).items()]
    return TypedExample(text, sources, today=today)


@pytest.mark.parametrize(
    ("text", "next_time"),
    [
        ("SO-48211", "SO-7"),
        ("48211", "7"),
        ("1234.50", "80.25"),
        ("1.234,50", "80,25"),
        ("1222.50", "71.25"),
        ("1481.40", "96.30"),
        ("36.00", "45.00"),
        ("alima", "jberg"),
        ("ana.lima@example.org", "jon.berg@example.org"),
        ("LIMA, Ana", "BERG, Jon"),
        ("2027-02-25", "2027-05-04"),
        ("24.03.2027", "19.05.2027"),
        ("Invoice_SO-48211_2027-03.pdf", "Invoice_SO-7_2027-05.pdf"),
        ("Leave at the front desk", "Leave at the front desk"),
    ],
)
def test_one_example_gives_the_next_text(text, next_time):
    value = explained(typed(text, ORDER, {"name": "Ana Lima", "count": "3"})).value
    assert typed("", LATER, {"name": "Jon Berg", "count": "5"}, datetime.date(2027, 5, 5)).gives(value) == next_time


@pytest.mark.parametrize("text", ["4711", "73.15", "ZX-90210", "17.08.2027", "Your ticket is 5520"])
def test_a_number_that_comes_from_nowhere_is_not_explained_by_chance(text):
    assert has_loose_digits(explained(typed(text, ORDER, {"count": "3"})).value, text)


def test_a_constant_that_only_makes_up_the_difference_explains_nothing():
    ticket = [Source(v.Named("ticket"), "4021", "read", "Ticket")]
    assert explained(TypedExample("150011", ticket)).value == v.Fixed("150011")
    assert (
        TypedExample("", [Source(v.Named("ticket"), "7", "read")]).gives(explained(TypedExample("4521", ticket)).value)
        == "507"
    )


def test_explanations_that_fit_alike_are_kept_until_a_second_example_tells_them_apart():
    first = typed("50.00", {"Subtotal": "50.00", "Total": "50.00"})
    second = typed("64.00", {"Subtotal": "60.00", "Total": "64.00"})
    value, rivals = explained(first)
    assert {second.gives(one) for one in (value, *rivals)} == {"60.00", "64.00"}
    value, rivals = explained(first, second)
    assert {typed("", {"Subtotal": "1.00", "Total": "2.00"}).gives(one) for one in (value, *rivals)} == {"2.00"}


@pytest.mark.parametrize(
    ("words", "values", "says"),
    [
        ("total plus 1", {}, "no total"),
        ("total plus 1", {"total": "1.250"}, "two ways"),
        ("total plus fee", {"total": "$5", "fee": "€1"}, "different currencies"),
        ("total divided by fee", {"total": "5", "fee": "0"}, "nought"),
        ('the part of total after "@"', {"total": "nobody"}, "does not have the part"),
        ("total plus 14 days", {"total": "03/04/2027"}, "two ways"),
    ],
)
def test_a_source_that_does_not_give_what_is_needed_is_a_stop(words, values, says):
    with pytest.raises(Stuck, match=says):
        Evaluator(values).text(value_in(words, KNOWN))


KNOWN = {name: v.Named(name) for name in ("total", "fee", "first_name")}
TEXTS = st.text('ab @-.,()"', max_size=4).filter(lambda text: "”" not in text)
INDEXES = st.sampled_from([1, 2, 3, -1, -2])
COUNTS = st.sampled_from(["14", "-3"]).map(v.Fixed) | st.just(KNOWN["fee"])
VALUES = st.recursive(
    st.sampled_from([*KNOWN.values(), v.Today(), v.Fixed("1.19"), v.Summary("sum", "fee")]) | TEXTS.map(v.Fixed),
    lambda inner: st.one_of(
        st.builds(v.Piece, inner, st.sampled_from(["", " ", "@"]), INDEXES, INDEXES),
        st.builds(v.NumberIn, inner, INDEXES),
        st.builds(v.Respelt, inner, st.sampled_from(v.Spelling.__args__)),
        st.builds(v.Replaced, inner, TEXTS, TEXTS),
        st.builds(v.Arithmetic, inner, st.sampled_from(v.Operator.__args__), inner),
        st.builds(v.AsNumber, inner, st.just("1.234,50")),
        st.builds(v.Rounded, inner),
        st.builds(v.MovedDate, inner, COUNTS, st.sampled_from(v.TimeUnit.__args__)),
        st.builds(v.MonthEdge, inner, st.sampled_from(["start", "end"])),
        st.builds(v.AsDate, inner, st.just("DD.MM.YYYY")),
        st.builds(v.Joined, st.tuples(inner, inner)),
    ),
    max_leaves=4,
)


@given(VALUES)
def test_a_value_reads_back_from_its_wording(value):
    assert value_in(describe_value(value), KNOWN) == value


@given(VALUES, st.text("19.,-$a ", max_size=8))
def test_any_value_gives_a_text_or_a_stop(value, text):
    with contextlib.suppress(Stuck):
        assert isinstance(Evaluator(dict.fromkeys(KNOWN, text), [{"fee": text}]).text(value), str)


def test_a_value_may_be_written_as_people_say_it():
    value = value_in("the Total without its currency sign", KNOWN)
    assert Evaluator({"total": "$1,204.5"}).text(value) == "1204.50"
    with pytest.raises(BadInput, match=r'"vat".*total, fee'):
        value_in("total plus vat", KNOWN)


def test_a_word_that_is_taken_by_its_place_must_still_look_like_the_lessons():
    derived = v.Derived("invoice", v.Piece(v.Named("memo"), " ", 3, 3), example="R66900")
    assert list(texts_of(derived, Evaluator({"memo": "Thanks, covers R81827 today"}))) == ["R81827"]
    with pytest.raises(Stuck, match="not like"):
        texts_of(derived, Evaluator({"memo": "This is for R81827"}))


def test_a_run_asks_which_of_two_explanations_is_meant_only_when_they_disagree():
    derived, asked = v.Derived("amount", v.Named("subtotal"), (v.Named("total"),), "50.00"), []

    def choose(question, _, value):
        asked.append(question)
        return value == v.Named("total")

    assert worked_out(derived, Evaluator({"subtotal": "9.00", "total": "9.00"}), choose) == "9.00" and not asked
    assert worked_out(derived, Evaluator({"subtotal": "60.00", "total": "64.00"}), choose) == "64.00"
    assert len(asked) == 2 and '"60.00"' in asked[0]
