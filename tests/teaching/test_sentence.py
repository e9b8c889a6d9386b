import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.task.text.template import fill
from deskhand.teaching.slots.sentence import Sentence


@pytest.mark.parametrize(
    ("said", "typed", "sentence", "templates"),
    [
        (
            "Add customer Ana Lima with ana@x.org",
            ["Ana Lima", "ana@x.org"],
            "Add customer {customer} with {email}",
            ["{customer}", "{email}"],
        ),
        (
            "Book 2 adults and 2 children",
            ["2", "2"],
            "Book {adults} adults and {children} children",
            ["{adults}", "{children}"],
        ),
        ("Look for porto", ["Porto"], "Look for {text}", ["{text|title}"]),
        ("Call 555-0199", ["5550199"], "Call {number}", ["{number|bare}"]),
        ("Save it as report", ["report.txt"], "Save it as {text}", ["{text}.txt"]),
        (
            "Thank Ana for the gift",
            ["Dear Ana, the gift {is} lovely"],
            "Thank {name} for the gift",
            ["Dear {name}, the gift {{is}} lovely"],
        ),
        ("Pay 12.50 now", ["12"], "Pay 12.50 now", ["12"]),
        ("Write a note", ["a"], "Write a note", ["a"]),
    ],
)
def test_typed_text_makes_slots(said, typed, sentence, templates):
    parsed = Sentence(said)
    assert [parsed.typed(text, "") for text in typed] == templates
    assert parsed.template() == sentence


@given(
    st.text('abAB12 {}".,', min_size=1, max_size=30),
    st.lists(st.text("abAB12 {}.", min_size=1, max_size=8), max_size=3),
)
def test_whatever_becomes_a_slot_the_lesson_itself_comes_out_unchanged(said, typed):
    sentence = Sentence(said)
    templates = [sentence.typed(text, "") for text in typed]
    assert [fill(template, sentence.values) for template in templates] == typed
    assert fill(sentence.template(), sentence.values) == said.strip()


@pytest.mark.parametrize(
    ("said", "word", "chosen"),
    [
        ("Pick Oslo and press Submit", "Oslo", True),
        ("Pick Oslo and press Submit", "Submit", False),
        ("Pick Oslo and press Submit", "Pick", False),
        ('Click the "Submit" button', "Submit", True),
        ("Change the city of Ana", "city", False),
        ("Put her on the team plan", "team", True),
    ],
)
def test_which_clicked_words_may_vary(said, word, chosen):
    sentence = Sentence(said)
    assert sentence.may_be_chosen(sentence.spans_said(word)[0]) is chosen


def test_a_secret_leaves_the_sentence_wherever_it_stands():
    sentence = Sentence("Sign in with hunter2, yes hunter2")
    assert sentence.secret("hunter2", "") == "{password}"
    assert "hunter2" not in sentence.template() + repr(sentence.slots)


def test_a_value_that_was_read_is_carried_over():
    sentence = Sentence("Copy the total")
    sentence.add_reading("Total:", "41.20")
    assert sentence.typed("EUR 41.20", "") == "EUR {total}"
    assert sentence.slots == ()


@pytest.mark.parametrize("folder", ["C:\\Users\\ida\\errands\\", "/home/ida/errands/", "~/Documents/"])
def test_a_files_name_is_a_slot_at_the_end_of_a_long_path(folder):
    assert Sentence("Save it as errands").typed(f"{folder}errands.txt", "file") == folder + "{file}.txt"
