"""The real model, FAISS and SQLite."""

import datetime

import pytest

from deskhand.service.context import JobContext
from deskhand.service.library.library import Library, as_json
from deskhand.service.recall import personal_facts, questions
from deskhand.service.recall.memory_search import Recaller, catch_up
from deskhand.service.requests.guessing.proposals import proposals
from deskhand.task.model.tasks import Slot
from deskhand.task.run import Run
from deskhand_memory.database import INDEX_FILE
from deskhand_memory.memories import Memory
from support.fakes.steps import task, typing

NOTES = ["The printer on the second floor jams", "Ana is allergic to peanuts", "The gate code is kept at desk QX7"]
TASKS = [
    task(
        "Book a table at {place} for {guests} people", typing("{place}{guests}"), name="book", place="Luigi", guests="4"
    ),
    task("Look up the balance of {who}", typing("{who}"), name="balance", who="Ana Lima"),
    task("Check the subscriber count", typing("x"), name="count"),
    task(
        "Put {n} in cell {column}{row}",
        typing("{n}"),
        name="cell",
        n="5",
        column=Slot("column", "C", shape="letters"),
        row=Slot("row", "7", shape="digits"),
    ),
]


@pytest.fixture
def library(tmp_path):
    library = Library(tmp_path)
    for one in TASKS:
        library.save(one)
    for note in NOTES:
        personal_facts.told(library, f"Remember that {note}", dry_run=False)
    return library


@pytest.fixture
def recaller(library, embedder):
    return Recaller(library, JobContext(), embedder)


def first(library, embedder, text):
    return Recaller(library, JobContext(), embedder).search(text)[0].memory.text


def read(library, name, values, outputs, day):
    run = library.store.begin_run(name, 1, "0", as_json(Run(name, values, "done", outputs)), "done")
    library.store.db.rows("update runs set started = ? where id = ?", f"{day}T08:00:00+01:00", run)


def test_recall_goes_by_meaning_and_by_words(library, embedder):
    read(library, "balance", {"who": "Jon Berg"}, {"balance": "3,886.21"}, "2026-03-02")
    catch_up(library)
    assert first(library, embedder, "food intolerance") == NOTES[1]
    assert first(library, embedder, "qx7") == NOTES[2]
    assert first(library, embedder, "restaurant reservation").startswith("book: ")
    assert first(library, embedder, "3,886.21") == "balance: 3,886.21 (Look up the balance of Jon Berg)"


@pytest.mark.parametrize("harm", ["deleted", "cut", "one byte", "stale"])
def test_the_index_rebuilds_itself(library, embedder, harm):
    assert first(library, embedder, "paper stuck") == NOTES[0]
    sound = (file := library.store.folder / INDEX_FILE).read_bytes()
    if harm == "stale":
        personal_facts.told(library, "Forget the peanuts", dry_run=False)
    damaged = {"cut": sound[:99], "one byte": sound[:30] + b"\xff" + sound[31:], "stale": sound}
    file.write_bytes(damaged[harm]) if harm in damaged else file.unlink()
    assert first(library, embedder, "paper stuck") == NOTES[0]
    assert len(file.read_bytes()) < len(sound) if harm == "stale" else file.read_bytes() == sound


def test_what_is_forgotten_is_in_no_file_as_words_or_as_a_vector(library, embedder, recaller):
    def files_with(content):
        return [file.name for file in library.store.folder.iterdir() if content in file.read_bytes().lower()]

    for town in ("Harrogate", "Llandudno"):
        personal_facts.told(library, f"Remember that my office is in {town}.", dry_run=False)
    assert (library.facts(), files_with(b"harrog")) == ({"my office": "Llandudno"}, [])
    assert recaller.search("where I work")[0].memory.value == "Llandudno"
    [(vector,)] = library.store.db.rows("select vector from meanings where text like 'my office%'")
    assert INDEX_FILE in files_with(vector[:64].lower())

    assert personal_facts.told(library, "forget my office", dry_run=False).status == "done"
    assert files_with(b"llandud") + files_with(vector[:64].lower()) == []
    assert all(hit.memory.kind != "fact" for hit in recaller.search("where I work"))


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What was the subscriber count last week?", "1,260"),
        ("what was the subscriber count on 2 March", "1,200"),
        ("How many followers did I have?", "1,300"),
        ("What was Jon Berg's balance in February?", "17.00"),
        ("What was the balance of Ana Lima?", "5.00"),
        ("What was the subscriber count in January?", None),
        ("What was the balance of Jon Borg?", None),
        ("What was the balance of Ana Limas?", None),
        ("What was the balance?", None),
        ("What was the weather yesterday?", None),
    ],
)
def test_questions_about_the_past(library, recaller, question, answer):
    for day, count in (("02", "1,200"), ("05", "1,260"), ("10", "1,300")):
        read(library, "count", {}, {"subscribers": count}, f"2026-03-{day}")
    read(library, "balance", {"who": "Jon Berg"}, {"balance": "17.00"}, "2026-02-11")
    read(library, "balance", {"who": "Ana Lima"}, {"balance": "5.00"}, "2026-02-12")
    result = questions.about_the_past(library, recaller, question, datetime.date(2026, 3, 11))
    told = [*result.outputs.values()] if result and result.status == "done" else None
    assert told == ([answer] if answer else None), result
    assert not answer or result.message.startswith("On 2026-0")


@pytest.mark.parametrize(
    ("request_", "guess"),
    [
        ("Reserve Chez Marie for 6 guests", ("book", {"place": "Chez Marie", "guests": "6"})),
        ("How much does Wei Sato have in the account?", ("balance", {"who": "Wei Sato"})),
        ("Enter 12 into B3", ("cell", {"n": "12", "column": "B", "row": "3"})),
        ("Cancel the table at Luigi for 4 people", None),
        ("Look up the address of Wei Sato", None),
        ("Do not book a table at Luigi for 4 people", None),
    ],
)
def test_guesses(library, recaller, request_, guess):
    found = proposals(library, recaller, request_, TASKS)[0]
    assert [(one.task.name, one.values) for one in found] == ([guess] if guess else [])


NOTED = task(
    "Set the price of {item} to {price} with the note {note}",
    *map(typing, ("{item}", "{price}", "{note}")),
    item="Ring binder",
    price="3.75",
    note="Renewal terms",
)


def test_a_guess_keeps_all_that_stands_between_the_taught_words(library, recaller):
    request = "Change the price of Whiteboard marker set to 9.50 with the note Went through the travel costs"
    (guess,), remark = proposals(library, recaller, request, [NOTED])
    assert guess.values == {"item": "Whiteboard marker set", "price": "9.50", "note": "Went through the travel costs"}
    assert remark == ""


def test_a_guess_names_the_words_that_it_cut_off_a_value(library, recaller):
    request = "Change the price of Whiteboard marker refill, which is now 9.50, with the note Cheaper"
    (guess,), remark = proposals(library, recaller, request, [NOTED])
    assert guess.values["item"] == "Whiteboard marker refill" or "refill" in remark


def test_an_exact_number_beats_many_near_meanings(library, embedder):
    texts = [f"order {number} of Ana Lima" for number in range(5000, 5300)]
    library.memories.add(Memory("note", text, "", text, "2026-03-01") for text in texts)
    assert first(library, embedder, "Ana Lima's order 5177") == "order 5177 of Ana Lima"
