import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.service.library.slot_values import completed
from deskhand.task.errors import BadInput
from deskhand.task.text.dates import Period, forms_of, order_in, period_of, written, year_in_doubt
from deskhand.task.text.template import fill
from deskhand.teaching.slots.sentence import Sentence
from support.fakes.steps import task, typing

TODAY = datetime.date(2026, 3, 31)  # a Tuesday


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("today", "2026-03-31"),
        ("The day after  tomorrow", "2026-04-02"),
        ("last month", "2026-02-01 2026-02-28"),
        ("this week", "2026-03-30 2026-04-05"),
        ("next year", "2027-01-01 2027-12-31"),
        ("a month ago", "2026-02-28"),
        ("in two weeks", "2026-04-14"),
        ("Friday", "2026-04-03"),
        ("next Tuesday", "2026-04-07"),
        ("last Tuesday", "2026-03-24"),
        ("4th of May", "2026-05-04"),
        ("Sept 3, 2027", "2027-09-03"),
        ("February 2028", "2028-02-01 2028-02-29"),
        ("25.12.26", "2026-12-25"),
        ("12/25/2026", "2026-12-25"),
        ("31 February", ""),
        ("May", ""),
    ],
)
def test_what_a_date_means(text, days):
    assert " ".join(map(str, dict.fromkeys(period_of(text, TODAY) or ()))) == days


def test_a_date_with_two_readings_is_refused_unless_the_lesson_showed_the_order():
    with pytest.raises(BadInput, match="two dates"):
        period_of("03/04/2026", TODAY)
    assert [period_of("03/04/2026", TODAY, order).first.month for order in ("dmy", "mdy")] == [4, 3]


@given(
    st.dates(datetime.date(2000, 1, 1), datetime.date(2040, 1, 1)),
    st.sampled_from(["YYYY-MM-DD", "D.M.YY", "MM/DD/YYYY", "D MMMM YYYY", "MMM D, YYYY"]),
)
def test_a_written_date_reads_back(day, form):
    text = written(period := Period(day, day), form)
    assert period_of(text, TODAY, order_in(form)) == period
    assert form in forms_of(period)[text]


@given(
    st.lists(
        st.sampled_from([*"0139 ./-,", "31", "2026", "0000", "may", "next", "in", "days", "ago", "week"]), max_size=7
    )
)
def test_any_text_is_a_date_or_none_or_refused(pieces):
    period = period_of("".join(pieces), TODAY, "dmy")
    assert period is None or period.first <= period.last


@pytest.mark.parametrize(
    ("said", "typed", "asked", "then_typed"),
    [
        ("Book 14 March 2027", ["14.03.2027"], "2 May 2028", ["02.05.2028"]),
        ("Book tomorrow", ["2026-04-01", "April 1, 2026"], "2027-01-09", ["2027-01-09", "January 9, 2027"]),
        ("Report on last month", ["02/01/2026", "02/28/2026"], "April 2027", ["04/01/2027", "04/30/2027"]),
        ("Report on last month", ["sales 2026-02.pdf"], "June 2027", ["sales 2027-06.pdf"]),
        ("Book 03/04/2026", ["2026-04-03"], "05/06/2027", ["2027-06-05"]),
        ("Book 25/12/2026", ["25/12/2026"], "1 May 2027", ["01/05/2027"]),
        ("Wake me at 7:05 AM", ["0705AM", "07:05"], "9pm", ["0900PM", "21:00"]),
        ("Book 05/05/2026", ["05052026"], "03/04/2027", ["03042027"]),
        ("Pay $1,200.50 now", ["1200.50"], "$3,000.10", ["3000.10"]),
    ],
)
def test_a_slot_is_typed_in_the_lessons_spelling(said, typed, asked, then_typed):
    sentence = Sentence(said, today=TODAY)
    templates = [sentence.typed(text, "") for text in typed]
    [slot] = sentence.slots
    assert [fill(template, {slot.name: asked}) for template in templates] == then_typed


def test_todays_date_and_a_fact_stand_for_what_they_are_on_the_day_of_a_run():
    sentence = Sentence("File the report", {"my office": "Leeds"}, TODAY)
    templates = [sentence.typed(text, "") for text in ("31.03.2026", "Leeds")]
    assert [(slot.name, slot.offer) for slot in sentence.slots] == [("date", "today"), ("office", "my office")]
    assert [slot.default for slot in sentence.slots] == ["today", "my office"]
    assert [fill(template, {"date": "2027-01-02", "office": "York"}) for template in templates] == [
        "02.01.2027",
        "York",
    ]


def test_a_fact_in_the_lessons_sentence_is_a_slot_if_its_value_is_typed():
    sentence = Sentence("Ship my bike to my office", {"my office": "Leeds", "my bike": "Brompton"})
    assert sentence.typed("Leeds", "City") == "{city}"
    assert sentence.template() == "Ship my bike to {city}"


@pytest.mark.parametrize(
    ("template", "example", "value"),
    [
        ("{day|date:DD.MM.YYYY}", "tomorrow", "soonish"),
        ("{day|date:DD.MM.YYYY}", "tomorrow", "03/04/2027"),
        ("{day}", "03/04/2026", "today"),
        ("{day|dmy:DD.MM.YYYY}", "tomorrow", "14.03.85"),
        ("{day|date:DD.MM.YYYY}", "tomorrow", "next month"),
    ],
)
def test_a_date_that_cannot_be_written_is_refused_before_the_run(template, example, value):
    with pytest.raises(BadInput, match=value):
        completed(task("Book {day}", typing(template), day=example), {"day": value}, {})


@pytest.mark.parametrize(("text", "doubt"), [("4 May", False), ("20 December", True), ("20 December 2026", False)])
def test_a_day_without_a_year_is_in_doubt_where_another_years_is_nearer(text, doubt):
    assert year_in_doubt(text, period_of(text, TODAY), TODAY) is doubt
