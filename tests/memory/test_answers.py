"""Questions about the assistant's own work are answered from its runs."""

import datetime

import pytest

from deskhand.service.context import JobContext
from deskhand.service.library.library import Library, as_json
from deskhand.service.recall import personal_facts, questions
from deskhand.service.recall.memory_search import Recaller
from deskhand.service.requests.guessing.proposals import proposals
from deskhand.task.run import Run
from support.fakes.steps import task, typing

TODAY = datetime.date(2027, 3, 10)
TASKS = [
    task("Check the subscriber count", typing("x"), name="count"),
    task("Read the total of invoice {number}", typing("{number}"), name="total", number="3001"),
    task("Change the limit of {who} to {limit}", typing("{who}{limit}"), name="limit", who="Ana Lima", limit="5"),
    task("Pay {vendor} {amount}", typing("{vendor}{amount}"), name="pay", vendor="Acme", amount="1.00"),
    task("Refund order {number}", typing("{number}"), name="refund", number="7001"),
    task("Close ticket 4411", typing("x"), name="close"),
]
RUNS = [
    ("count", "02-20", {}, {"subscribers": "1,200"}),
    ("count", "03-01", {}, {"subscribers": "1,450"}),
    ("pay", "03-02", {"vendor": "Metro Water", "amount": "88.15"}, {}),
    ("total", "03-03", {"number": "3171"}, {"total": "$419.00"}),
    ("total", "03-04", {"number": "3172"}, {"total": "$12.50"}),
    ("pay", "03-05", {"vendor": "Metro Water", "amount": "11.85"}, {}),
    ("count", "03-09", {}, {"subscribers": "1,390"}),
    ("limit", "03-10", {"who": "Simon Adler", "limit": "900"}, {}),
]


@pytest.fixture
def library(tmp_path):
    library = Library(tmp_path)
    for one in TASKS:
        library.save(one)
    failed = Run("refund", {"number": "9082"}, "stuck", message="I found no such order.")
    for day, run in [*((day, Run(name, values, "done", read)) for name, day, values, read in RUNS), ("03-10", failed)]:
        number = library.store.begin_run(run.task, 1, "0", as_json(run))
        library.store.db.rows(
            "update runs set started = ?, status = ? where id = ?", f"2027-{day}T08:00:00", run.status, number
        )
    return library


@pytest.fixture
def recaller(library, embedder):
    return Recaller(library, JobContext(), embedder)


@pytest.mark.parametrize(
    ("question", "has", "lacks"),
    [
        ("How has the subscriber count changed?", ["1,200", "1,390", "up", "run 7"], []),
        ("What was the highest subscriber count?", ["1,450", "run 2"], ["1,390"]),
        ("What was the lowest number of followers you have read?", ["1,200", "run 1"], ["1,450"]),
        ("What did you do today?", ["Simon Adler", "9082"], ["3171"]),
        ("What was the total of invoice 3171?", ["$419.00", "run 4"], ["12.50"]),
        ("Did you change Simon Adler's limit?", ["Yes", "900", "run 8"], []),
        ("Did you change Ana Lima's limit?", ["No"], ["Yes"]),
        ("Did you pay Simon Adler?", ["No"], ["Yes"]),
        ("What failed this week?", ["9082", "no such order"], ["Simon"]),
        ("Any problems today?", ["9082"], ["Simon"]),
        ("How much have you paid Metro Water in total?", ["100.00", "3, 6"], []),
    ],
)
def test_an_answer_names_the_runs_that_it_comes_from(library, recaller, question, has, lacks):
    assert questions.is_about_the_past(question, TODAY)
    message = questions.about_the_past(library, recaller, question, TODAY).message
    assert [text for text in (*has, *lacks) if text in message] == has, message


def test_a_statement_about_oneself_is_a_fact_without_remember(library):
    assert personal_facts.told(library, "My phone number is 555-0142", dry_run=False).status == "done"
    assert "555-0142" in questions.about_a_fact(library, "What is my phone number?").message


@pytest.mark.parametrize(
    ("request_", "guessed"),
    [
        ("Give the customer their money back for order 9082", [("refund", {"number": "9082"})]),
        ("Please shut ticket 4412", []),
        ("Which customer has the highest balance?", []),
    ],
)
def test_a_guess_accounts_for_the_words_of_the_request(library, recaller, request_, guessed):
    assert [(one.task.name, one.values) for one in proposals(library, recaller, request_, TASKS)[0]] == guessed
