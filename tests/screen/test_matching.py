"""Text matches whole, in names, in messages and in what was typed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.screen.contents.echo import is_formatted
from deskhand.screen.matching import is_same, match_pattern, places_in, says
from deskhand.task.text.template import escape

MESSAGE, VALUES = "The order of {name} was saved as {#}", {"name": "Ana Lima"}


@pytest.mark.parametrize(
    ("seen", "is_it"),
    [
        ("The order of “Ana Lima” was saved as 18.", True),
        ("The order of Ana Lima was saved as 1,204", True),
        ("The order of Ana Limas was saved as 18", False),
        ("The order of Jon Berg was saved as 18", False),
        ("The order of Ana Lima was not saved as 18", False),
        ("The order of Ana Lima was saved as a draft", False),
        ("The order of Ana Lima was saved as 18, but not sent", False),
    ],
)
def test_a_message_is_the_taught_one_word_for_word(seen, is_it):
    assert says(MESSAGE, VALUES, seen) == is_it


@given(st.integers(0, 10**9), st.sampled_from("0123456789"))
def test_one_more_digit_is_another_record(number, digit):
    for pattern in ("Invoice {n} booked", "{*} {n} {*}", "Invoice {n} of {#}"):
        seen = pattern.replace("{*}", "so").replace("{#}", "7")
        assert says(pattern, {"n": str(number)}, seen.replace("{n}", str(number)))
        assert not says(pattern, {"n": str(number)}, seen.replace("{n}", f"{number}{digit}"))


@given(st.text(max_size=40))
def test_any_text_says_itself(text):
    assert says(escape(text), {}, text)
    assert says("Saved {v}", {"v": text}, f"Saved {text}")
    assert is_same(text, text, True)


def test_a_pattern_gives_its_value_also_in_the_singular():
    assert match_pattern("{#} items left", {}, "1 item left")[1] == "1"


@pytest.mark.parametrize(
    ("seen", "wanted", "is_in"),
    [
        ("Mail from Ana Lima, today", "Ana Lima", True),
        ("Ana Lima Jr wrote", "Ana Lima", False),
        ("Dear Maria Ana Lima", "Ana Lima", False),
        ("#1008 (open)", "1008", True),
        ("INV-1008", "1008", False),
        ("bug-old", "bug", False),
        ("bug report", "bug", False),
    ],
)
def test_a_name_inside_a_text_is_no_part_of_a_longer_name(seen, wanted, is_in):
    assert any(places_in(seen, wanted)) == is_in


@pytest.mark.parametrize(
    ("typed", "shown", "is_it"),
    [
        ("5551234567", "(555) 123-4567", True),
        ("de89370400", "DE89 3704 00", True),
        ("1200", "1,200.00", True),
        ("12.5", "$12.50", True),
        ("12.5", "125", False),
        ("125", "1.25", False),
        ("1200", "1.200,00", True),
        ("-40", "40", False),
        ("123456789012", "1234567890", False),
        ("Ana Lima", "AnaLima", False),
        ("a@b.org", "ab.org", False),
        ("Party 🎉", "Party", False),
    ],
)
def test_a_field_may_format_what_was_typed_and_no_more(typed, shown, is_it):
    assert is_formatted(shown, typed) == is_it
