import datetime
import itertools
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.service.triggers.alerts import rule_of
from deskhand.service.triggers.schedule_parser import recurrence_of
from deskhand.task.errors import BadInput
from deskhand.task.text.notation import number_in

ZONE = "Europe/Berlin"


def at(text, zone=ZONE):
    return datetime.datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone)).timestamp()


NOW = at("2027-01-15 10:05")  # a Friday


@pytest.mark.parametrize(
    ("phrase", "words", "times"),
    [
        ("every weekday at 9:30", "every weekday at 9:30 am", "01-18T09:30 01-19T09:30"),
        ("Sundays at 7pm", "every Sunday at 7:00 pm", "01-17T19:00 01-24T19:00"),
        ("on the 1st of every month", "on the 1st of every month at 9:00 am", "02-01T09:00 03-01T09:00"),
        ("every 15 minutes", "every 15 minutes", "01-15T10:15 01-15T10:30"),
        ("every 45 min", "every 45 minutes", "01-15T10:50 01-15T11:35"),
        ("every five hours", "every 5 hours", "01-15T15:05 01-15T20:05"),
        ("every 2 hours", "every 2 hours", "01-15T12:00 01-15T14:00"),
        ("hourly at half past", "every hour at 30 past", "01-15T10:30 01-15T11:30"),
        ("0 9 * * 1-5", "at 09:00 on Monday through Friday", "01-18T09:00 01-19T09:00"),
        ("@weekly", "at 00:00 on Sunday", "01-17T00:00 01-24T00:00"),
        ("Daily at 8.15 a.m. and 5 p.m.", "every day at 8:15 am and 5:00 pm", "01-15T17:00 01-16T08:15"),
        ("at 9 and 5pm every day", "every day at 9:00 am and 5:00 pm", "01-15T17:00 01-16T09:00"),
        ("every day at 2 and 4pm", "every day at 2:00 pm and 4:00 pm", "01-15T14:00 01-15T16:00"),
        ("every day at 8 and 8pm", "every day at 8:00 am and 8:00 pm", "01-15T20:00 01-16T08:00"),
        ("every day at 6, 12 noon and 6pm", "every day at 6:00 am, noon and 6:00 pm", "01-15T12:00"),
        ("every day at 06:00 and 9pm", "every day at 6:00 am and 9:00 pm", "01-15T21:00"),
        ("every hour from 2 to 4pm", "every hour from 2:00 pm to 4:00 pm", "01-15T14:00"),
        ("every morning at quarter to 12", "every day at 11:45 am", "01-15T11:45"),
        (
            "first and third Monday of the month",
            "on the first and third Monday of every month at 9:00 am",
            "01-18T09:00",
        ),
        ("every evening at quarter to 8", "every day at 7:45 pm", "01-15T19:45 01-16T19:45"),
        ("every night at 12", "every day at midnight", "01-16T00:00 01-17T00:00"),
        ("each Mon, Wed and Fri at noon", "every Monday, Wednesday and Friday at noon", "01-15T12:00 01-18T12:00"),
        ("mon-fri 17:00", "every weekday at 5:00 pm", "01-15T17:00 01-18T17:00"),
        ("weekends at 12am", "every Saturday and Sunday at midnight", "01-16T00:00 01-17T00:00 01-23T00:00"),
        ("every day except weekends at 8", "every weekday at 8:00 am", "01-18T08:00"),
        ("every other Monday at 8", "every 2 weeks on Monday at 8:00 am", "01-18T08:00 02-01T08:00"),
        ("every 3 days at 6am", "every 3 days at 6:00 am", "01-16T06:00 01-19T06:00"),
        ("the last Friday of the month at 16:00", "on the last Friday of every month at 4:00 pm", "01-29T16:00"),
        ("second Tuesday of every month", "on the second Tuesday of every month at 9:00 am", "02-09T09:00"),
        ("monthly on the 15th and last day", "on the 15th and last day of every month at 9:00 am", "01-31T09:00"),
        ("on the 31st of each month", "on the 31st of every month that has one at 9:00 am", "01-31T09:00 03-31T09:00"),
        ("every 3 months on the 1st", "on the 1st of every 3 months at 9:00 am", "02-01T09:00 05-01T09:00"),
        ("every year on 3 March at 7", "every year on 3 March at 7:00 am", "03-03T07:00"),
        (
            "every 4 hours on weekdays from 9 to 5",
            "every 4 hours on weekdays from 9:00 am to 5:00 pm",
            "01-15T13:00 01-15T17:00 01-18T09:00",
        ),
        ("1st Monday", "on the first Monday of every month at 9:00 am", "02-01T09:00 03-01T09:00"),
        ("last working day of the month", "on the last weekday of every month at 9:00 am", "01-29T09:00"),
        ("every other Friday", "every 2 weeks on Friday at 9:00 am", "01-22T09:00 02-05T09:00"),
        ("every second Friday", "every 2 weeks on Friday at 9:00 am", "01-22T09:00"),
        ("weekdays 9-5 every 30 min", "every 30 minutes on weekdays from 9:00 am to 5:00 pm", "01-15T10:30"),
        ("weekdays at 9 and 5", "every weekday at 9:00 am and 5:00 pm", "01-15T17:00 01-18T09:00"),
        ("every day at 8 in Asia/Tokyo", "every day at 8:00 am (Asia/Tokyo time)", "01-16T08:00"),
    ],
)
def test_a_phrase_is_read_back_with_its_times(phrase, words, times):
    recurrence = recurrence_of(phrase, NOW, ZONE)
    assert recurrence.words == words
    assert [time[5:16] for time in recurrence.coming(NOW, len(times.split()))] == times.split()


@pytest.mark.parametrize(
    "phrase",
    [
        *("", "often", "every now and then", "every morning", "every week", "monthly", "twice a day"),
        *("next week", "in a while", "every 30 seconds", "every 0 minutes", "every few hours", "every day at 25"),
        *("every day at 13pm", "every day at about 8", "every day at 8 until June", "on the 32nd of every month"),
        *("every 30 February", "0 9 30 2 *", "61 * * * *", "* * * * * *", "every day at 8 in Mars/Base", "every " * 99),
        *("every 15 minutes at 9", "every Monday except Monday", "every day in March", "not every day"),
        *("every other weekday at 9", "every Friday night at 1", "Friday night at 1"),
    ],
)
def test_what_is_vague_or_impossible_is_refused_with_an_example(phrase):
    with pytest.raises(BadInput, match="like "):
        recurrence_of(phrase, NOW, ZONE)


def test_a_clock_change_neither_drops_nor_doubles_a_time():
    nightly = recurrence_of("every day at 2:30", NOW, ZONE)
    assert nightly.coming(at("2027-03-27 12:00"), 2) == ["2027-03-28T03:00:00+02:00", "2027-03-29T02:30:00+02:00"]
    assert nightly.coming(at("2027-10-30 12:00"), 2) == ["2027-10-31T02:30:00+02:00", "2027-11-01T02:30:00+01:00"]
    assert nightly.coming(at("2027-10-31 02:10") + 3600, 1) == ["2027-11-01T02:30:00+01:00"]
    for phrase, day in itertools.product(("every 30 minutes", "every 45 minutes"), ("03-28", "10-31")):
        times = itertools.islice(recurrence_of(phrase, NOW, ZONE).times(at(f"2027-{day} 00:00")), 12)
        assert {later - time for time, later in itertools.pairwise(times)} == {60 * int(phrase.split()[1])}


WORDS = "every other day days week month year minutes hours at on the of and from to except last first Mondays fri "
WORDS += "weekday March noon night 0 1 2 15 31st 99 9:30 7pm half past * */5 1-5 L 5#2 , UTC"
PHRASES = st.lists(st.sampled_from(WORDS.split()), max_size=6).map(lambda words: " ".join(["every", *words]))
CRONS = st.lists(st.sampled_from(["*", "*/5", "1-5", "0", "2", "31", "L", "5#2", "5L"]), min_size=5, max_size=5).map(
    " ".join
)


@given(
    st.text(max_size=30) | PHRASES | CRONS,
    st.floats(NOW, NOW + 4e7),
    st.sampled_from([ZONE, "UTC", "America/Santiago", "Australia/Lord_Howe"]),
)
def test_any_phrase_is_refused_or_has_times_that_only_go_forward(phrase, now, zone):
    try:
        recurrence = recurrence_of(phrase, now, zone)
    except BadInput:
        return
    times = [now, *itertools.islice(recurrence.times(now), 4)]
    assert len(times) == 5
    assert all(later == recurrence.next_after(time) > time for time, later in itertools.pairwise(times))


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *(("12,480", "12480"), ("$3,886.21", "3886.21"), ("1.234,5 €", "1234.5"), ("1 234 567", "1234567")),
        *(("1.2K subscribers", "1200"), ("−5", "-5"), ("-$40.10", "-40.1"), ("(12.50)", "-12.5"), ("19.5%", "19.5")),
        *(("0.125", "0.125"), ("12,34,567", "1234567"), ("Inbox (3)", "3"), ("3 of 7", None), ("none", None)),
        *(("2027-01-15", None), ("1.2.3", None), ("1,2 Mio.", None)),
    ],
)
def test_the_number_in_a_reading(text, number):
    assert number_in(text) == (number and Decimal(number))


@given(st.text("0123456789.,' -(k$", max_size=12))
def test_any_reading_has_one_number_or_none(text):
    assert (number := number_in(text)) is None or (number.is_finite() and any(map(str.isdigit, text)))


def test_a_threshold_is_told_when_it_is_crossed():
    rule = rule_of("the balance drops below 1,000", ["balance", "count"])
    series = [{}, *({"balance": value, "count": "1"} for value in ("1,200", "999.50", "900", "1,100", "20", "n/a"))]
    assert [rule.news(now, before) for before, now in itertools.pairwise(series)] == [
        *("", "balance: 999.50, which is below 1000", "", "", "balance: 20, which is below 1000"),
        "balance: n/a, which I cannot compare with 1000",
    ]
