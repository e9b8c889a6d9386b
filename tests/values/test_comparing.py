import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.task.errors import Stuck
from deskhand.task.model.tasks import Criterion
from deskhand.values.comparing import compare, fits

CENTS = st.integers(0, 10**9).map(lambda cents: Decimal(cents) / 100)
DAYS = st.dates(datetime.date(2001, 1, 1), datetime.date(2060, 1, 1))
AMOUNT_FORMS = [
    lambda amount: f"{amount:,.2f}",
    lambda amount: f"${amount:,.2f}",
    lambda amount: f"{amount:.2f} USD",
    lambda amount: f"{amount:,.2f} €".translate(str.maketrans(",.", ".,")),
    lambda amount: f"{amount:,.2f}".translate(str.maketrans(",.", "\N{NO-BREAK SPACE},")),
]


@given(CENTS, st.integers(0, 10**7), st.sampled_from(AMOUNT_FORMS))
def test_an_amount_compares_as_its_number_however_it_is_written(amount, limit, form):
    assert compare(form(amount), "under", [f"{limit:,}"], []) == (amount < limit)
    assert compare(form(amount), "at least", [str(limit)], []) == (amount >= limit)


@given(DAYS, DAYS, st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%Y-%m-%d 14:05", "%d/%m/%Y", "%m/%d/%Y"]))
def test_a_date_compares_as_its_day_when_its_column_shows_the_order(day, limit, form):
    peers = [datetime.date(2027, 3, 25).strftime(form)]
    assert compare(day.strftime(form), "before", [f"{limit:%d %B %Y}"], peers) == (day < limit)


@given(st.text(max_size=30), st.sampled_from(["under", "before", "is"]), st.sampled_from(["500", "4 March 2027"]))
def test_any_text_is_answered_or_refused(shown, comparison, wanted):
    try:
        assert compare(shown, comparison, [wanted], []) in (True, False)
    except Stuck as error:
        assert shown in str(error) or wanted in str(error)


@pytest.mark.parametrize(
    ("shown", "comparison", "wanted", "says"),
    [
        ("1.250", "under", "500", "two ways"),
        ("03/04/2027", "before", "20 March 2027", "two ways"),
        ("€40", "under", "$50", "different currencies"),
        ("5m", "under", "10", "cannot read"),
        ("3 of 12", "over", "5", "cannot read"),
    ],
)
def test_a_doubt_that_matters_is_a_stop(shown, comparison, wanted, says):
    with pytest.raises(Stuck, match=says):
        compare(shown, comparison, [wanted], [])


def test_a_doubt_that_does_not_matter_is_none():
    assert compare("1.250", "under", ["2000"], [])
    assert compare("03/04/2027", "before", ["1 May 2027"], [])
    assert compare("1.250", "over", ["500"], ["17,50"])


@pytest.mark.parametrize(
    ("comparison", "shown", "holds"),
    [("is", "● PAID", True), ("is", "Unpaid", False), ("contains", "Not paid", False), ("contains", "Paid late", True)],
)
def test_words_match_whole(comparison, shown, holds):
    assert fits(Criterion(comparison, ("paid",)), shown, {}) == holds


@pytest.mark.parametrize(
    ("shown", "limit", "peers"), [("1,200.00-", "0", []), ("5 m", "10", []), ("1,659 €", "2", ["1,69 €"])]
)
def test_a_number_is_read_as_its_screen_writes_it(shown, limit, peers):
    assert compare(shown, "under", [limit], peers)


def test_lengths_in_two_units_are_not_compared():
    with pytest.raises(Stuck, match="different units"):
        compare("80 cm", "over", ["2"], ["3 m"])
