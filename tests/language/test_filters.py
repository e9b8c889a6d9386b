"""From a sentence to the tree of its condition."""

import contextlib
import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.language.conditions.restrictions import Lesson, limits_in
from deskhand.language.conditions.sentence_shapes import clause_in, presence_in
from deskhand.language.conditions.subjects import Subject
from deskhand.task.condition_wording import describe_conditions
from deskhand.task.errors import BadInput
from deskhand.task.model.locators import Column
from deskhand.task.model.tasks import AllOf, AnyOf, Criterion, Slot
from deskhand.task.text import dates
from deskhand.teaching.conditions.reading_conditions import reading_conditions
from deskhand.teaching.conditions.said_conditions import written_conditions
from deskhand.teaching.slots.sentence import Sentence
from support.fakes.plain_lists import PlainList

CLAIMS = PlainList(
    ["Name", "Team", "Amount", "Status", "Filed", "Receipt", "Note"],
    [
        ["Ana Lima", "Sales", "120.00", "Pending", "2027-03-04", "Yes", ""],
        ["Jon Berg", "Legal", "860.50", "Disputed", "2026-11-20", "No", "Taxi to the fair"],
        ["Noor Fox", "Sales", "45.10", "On hold", "2027-02-14", "Yes", ""],
    ],
    "Expense claims",
)


@pytest.fixture(autouse=True)
def _today(monkeypatch):
    monkeypatch.setattr(dates, "today", lambda: datetime.date(2027, 3, 10))


def filter_of(text, *typed):
    sentence = Sentence(text)
    for one in typed:
        sentence.typed(one, "")
    found = CLAIMS.filter_of(sentence, [])
    return f"? {found.doubt}" if found.doubt else describe_conditions(found.conditions, sentence.values)


@pytest.mark.parametrize(
    ("said", "tree"),
    [
        ("Approve every claim", ""),
        ("Approve every pending claim under 500", 'Status is "pending" and Amount is under 500'),
        ("Approve every claim that is pending or under 500", 'Status is "pending" or Amount is under 500'),
        ("Approve all claims over 10 but under 50", "Amount is over 10 and Amount is under 50"),
        ("Approve every pending claim except Noor's", 'Status is "pending" and Name does not contain "Noor"'),
        ("Approve all claims except the one of Eva Holm", 'none of its texts contains "Eva Holm"'),
        ("Approve all claims up to a limit of 500", "Amount is at most 500"),
        ("Pay all claims of no more than $1,200.50", "Amount is not over $1,200.50"),
        ("Pay all claims of 300 or more", "Amount is at least 300"),
        ("Archive all claims from last year", 'Filed is "last year"'),
        ("Archive every claim older than 30 days", "Filed is before 30 days ago"),
        ("Archive the claims filed in the last 2 weeks", "Filed is between 2 weeks ago and today"),
        ("Pay all claims from 1 May 2027 to 9 May 2027", "Filed is between 1 May 2027 and 9 May 2027"),
        ("Reject all claims filed before March", "Filed is before March"),
        ("Remind everyone whose claim is pending or disputed", 'Status is "pending or disputed"'),
        ("Export all pending and disputed claims", 'Status is "pending" or Status is "disputed"'),
        ("Pay each claim that is neither disputed nor on hold", 'Status is not "disputed" and Status is not "on hold"'),
        ("Pay all claims that are not from Sales or Legal", 'Team is not "Sales or Legal"'),
        ("Approve all undisputed claims", 'Status is not "disputed"'),
        ("Reject every claim without a receipt", 'Receipt is not "Yes"'),
        ("Flag all claims with a note", "Note is not empty"),
        ("Flag each claim whose note mentions taxi", 'Note contains "taxi"'),
        (
            "Approve every Sales claim that is under 50 or on hold",
            'Team is "Sales" and (Amount is under 50 or Status is "on hold")',
        ),
        (
            "Approve all claims, unless they are disputed and over 500",
            'Status is not "disputed" or Amount is not over 500',
        ),
        (
            "Approve all pending claims but skip those from Legal and those over 500",
            'Status is "pending" and Team is not "Legal" and Amount is not over 500',
        ),
        ("For each claim over 500, send a reminder and archive it", "Amount is over 500"),
        (
            "Send everyone in Sales a reminder, but only if the amount is under 50",
            'Team is "Sales" and Amount is under 50',
        ),
        ("Open the pending claim with the highest amount", 'Status is "pending" and Amount is highest'),
        ("Collect the name and the amount of every claim in the list", ""),
    ],
)
def test_a_sentence_gives_its_filter(said, tree):
    assert filter_of(said) == tree


def test_what_the_steps_choose_is_no_part_of_the_filter():
    assert filter_of("Move every pending claim to Legal", "Legal") == 'Status is "pending"'


@pytest.mark.parametrize(
    ("said", "words"),
    [
        ("Approve every pending claim, but leave the big ones", "but leave the big"),
        ("Approve every urgent claim", "urgent"),
        ("Approve all claims that are pending and urgent", "urgent"),
        ("Approve all claims with a discount over 10", "discount"),
        ("Approve all claims that are pending and from Sales or under 50", "pending and from Sales or under 50"),
    ],
)
def test_words_that_have_no_place_are_a_question(said, words):
    assert filter_of(said).startswith("? I cannot tell from the list") and words in filter_of(said)


CLAUSES = [
    *(
        "except Noor's",
        "unless it is disputed",
        "but not the big ones",
        "that is over 100",
        "from last year",
        "in Legal",
    ),
    *("without a receipt", "if it looks right", "that Ana has checked", "filed before 1 March 2027", "up to 500"),
    *("but only the urgent ones", "from our Dutch suppliers", "with three signatures", "as long as there is money"),
]
BEGINNINGS = [
    "Approve every claim",
    "Pay all pending claims",
    "Archive each claim under 900",
    "Print every Sales claim",
]


@settings(max_examples=60)
@given(st.sampled_from(BEGINNINGS), st.lists(st.sampled_from(CLAUSES), min_size=1, max_size=2, unique=True))
def test_a_further_clause_changes_the_tree_or_is_a_question(beginning, clauses):
    longer = filter_of(" ".join([beginning, *clauses]))
    assert longer.startswith("?") or longer != filter_of(" ".join([beginning, *clauses[:-1]]))


@pytest.mark.parametrize(
    ("said", "tree"),
    [
        ("When the stock is below 50, restock it", "stock is under 50"),
        ("Restock it if the stock is over 10 but under 50", "stock is over 10 and stock is under 50"),
        ("If the stock drops below 50 order more", "stock is under 50"),
        ("Order more unless the stock exceeds 50", "stock is not over 50"),
        ("Reorder if the stock is below the minimum", "stock is under 20"),
        ("Ship it if the status is paid or the stock is 0", 'status is "paid" or stock is "0"'),
        ("Ship it provided that the status is not cancelled", 'status is not "cancelled"'),
        ("Tell me if the stock has changed", "stock has changed"),
        ("Restock it if the stock is low", ""),
        ("Restock it if the stock is below 50 and the shop is open", ""),
    ],
)
def test_an_if_is_about_the_values_that_were_read(said, tree):
    sentence = Sentence(said)
    names = [sentence.add_reading(*one) for one in (("Stock", "12"), ("Minimum", "20"), ("Status", "Paid"))]
    assert describe_conditions(reading_conditions(sentence, names), sentence.values) == tree


@pytest.mark.parametrize(
    ("clause", "what", "negated"),
    [
        ("Flour is not in the list", "Flour", True),
        ("there is already a Rye Flour", "Rye Flour", False),
        ("it doesn't exist yet", "it", True),
        ("Flour is missing", "Flour", True),
    ],
)
def test_an_if_may_ask_whether_something_is_there(clause, what, negated):
    text = f"If {clause}, add it"
    found = presence_in(text, clause_in(text, ()).span)
    assert (text[slice(*found.what)], found.negated) == (what, negated)


@pytest.mark.parametrize(
    ("said", "words"),
    [
        ("Pay the bill up to a limit of 500", "up to a limit of 500"),
        ("Send the report, but not on Fridays", "but not on Fridays"),
        ("Click the button under the picture", ""),
        ("Pay the bill", ""),
    ],
)
def test_a_plain_task_has_no_words_that_limit_it(said, words):
    assert limits_in(said, Lesson()) == words


BLANKS = {Subject(name): Criterion("is", column=Column(name, label=name)) for name in ("Status", "Amount", "Due date")}
WORDS = st.from_regex(r"[A-Za-z]{1,8}( and [a-z]{1,5})?", fullmatch=True)
NUMBERS = st.integers(0, 9999).map(str)
TESTS = st.one_of(
    st.tuples(st.sampled_from(["is", "contains", "starts with", "ends with"]), st.tuples(WORDS)),
    st.tuples(st.sampled_from(["under", "at most", "over", "at least"]), st.tuples(NUMBERS)),
    st.tuples(st.just("between"), st.tuples(NUMBERS, NUMBERS)),
    st.tuples(st.sampled_from(["before", "after"]), st.just(("4 March 2027",))),
    st.tuples(st.just("empty"), st.just(())),
)
CRITERIA = st.builds(
    lambda test, negated, blank: Criterion(*test, negated, blank.column, example="".join(test[1][:negated])),
    TESTS,
    st.booleans(),
    st.sampled_from(list(BLANKS.values())),
)
ALTERNATIVES = st.lists(CRITERIA | st.builds(AllOf, st.tuples(CRITERIA, CRITERIA)), min_size=2, max_size=3)


@settings(max_examples=60)
@given(st.lists(CRITERIA | ALTERNATIVES.map(tuple).map(AnyOf), min_size=1, max_size=2))
def test_a_tree_reads_back_from_its_wording(conditions):
    assert written_conditions(describe_conditions(conditions, {}), BLANKS, [], True) == tuple(conditions)


SCRAPS = [
    "Status",
    "is",
    "not",
    "and",
    "or",
    "between",
    "5",
    '"',
    "{x}",
    "under",
    "changed",
    "it",
    "(",
    ")",
    "days",
    "no",
]


@settings(max_examples=80)
@given(st.lists(st.sampled_from(SCRAPS), max_size=9) | st.lists(st.text(max_size=6), max_size=5))
def test_any_words_give_a_condition_or_advice(words):
    assert isinstance(filter_of(" ".join(["Approve", "all", *words])), str)
    with contextlib.suppress(BadInput):
        assert all(describe_conditions([one], {}) for one in written_conditions(" ".join(words), BLANKS, [], True))


@pytest.mark.parametrize(
    ("said", "tree"),
    [
        ("Put a hold on the disputed ones", 'Status is "disputed"'),
        ("Put the claims with no note on the board", "Note is empty"),
        ("Pay everybody but the Legal team", 'Team is not "Legal"'),
        ("Pin any claim with upwards of 100 in the amount", "Amount is over 100"),
    ],
)
def test_everyday_wordings_give_their_filter(said, tree):
    assert filter_of(said) == tree


@pytest.mark.parametrize(
    ("said", "taken"),
    [
        ("Hide the rude ones", [0, 2]),
        ("Jon Berg is leaving, so archive all his claims", [1]),
        ("Send back the claims that don't match the rota", [0, 2]),
    ],
)
def test_a_filter_that_the_list_does_not_bear_out_is_a_question(said, taken):
    assert CLAIMS.filter_of(Sentence(said), taken).doubt


@pytest.mark.parametrize(
    ("said", "reading", "tree"),
    [
        ("Send it, but only once his references are complete", ("References", "Complete"), 'references is "complete"'),
        ("Where the VAT number is blank, hold it", ("VAT number", "GB12"), "vat number is empty"),
        ("Is the backlog above 40? Then tell Duncan", ("Backlog", "57"), "backlog is over 40"),
        ("If the dog weighs more than 20 kg, dispense the tablets", ("Weight", "28.4 kg"), "weight is over 20"),
        (
            "Pay if the event is less than 14 days away",
            ("Event date", "18 March 2027"),
            "event date is before in 14 days",
        ),
        ("Send the survey unless the customer has opted out", ("Preference", "Subscribed"), ""),
    ],
)
def test_an_if_may_be_said_in_many_ways(said, reading, tree):
    sentence = Sentence(said)
    name = sentence.add_reading(*reading)
    assert sentence.clause
    assert describe_conditions(reading_conditions(sentence, [name]), sentence.values) == tree


@pytest.mark.parametrize(
    "written", ["Amount is under {limit} and Name is not Ed Fox", "Filed is before {day}", "Amount is {limit}"]
)
def test_a_slot_may_stand_for_a_number_or_a_date_in_a_written_condition(written):
    blanks = {Subject(name): Criterion("is", column=Column(name)) for name in ("Name", "Amount", "Filed")}
    conditions = written_conditions(written, blanks, [Slot("limit", "€500"), Slot("day", "4 March")], True)
    assert conditions[0].values == ("{day}" if "{day}" in written else "{limit}",)
