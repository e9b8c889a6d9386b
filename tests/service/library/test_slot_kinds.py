"""A value must fit its slot, and a task gets a name that a person would give."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.service.lessons.lesson_request import title_of
from deskhand.service.library.slot_kinds import kind_of, misfit, unquoted
from deskhand.task.model.tasks import Slot


@pytest.mark.parametrize(
    ("example", "kind"),
    [
        ("12", "number"),
        ("€1,200.50", "amount"),
        ("4 March 2026", "date"),
        ("ana@example.org", "address"),
        ("report.pdf", "file"),
        ("Ana Lima", "name"),
        ("paid late", "short text"),
        ("Please call me back after lunch", "free text"),
    ],
)
def test_a_slot_has_the_kind_of_its_example(example, kind):
    assert kind_of(Slot("value", example)) == kind


@pytest.mark.parametrize(
    ("example", "value", "rest"),
    [
        ("Porto", "Leeds unless it is closed today", "unless it is closed today"),
        ("Porto", "Leeds and tell the team", "and tell the team"),
        ("Porto", "Marks and Spencer", ""),
        ("Porto", "Stratford-upon-Avon", ""),
        ("Ana Lima", "Bo Berg and Cy Dahl", "and Cy Dahl"),
        ("Ana Lima", "called Bo Berg", "called"),
        ("Ana Lima", "Bo Berg asap", "asap"),
        ("Ana Lima", "Ludwig van der Berg", ""),
        ("Ana Lima", "Whiteboard marker", ""),
        ("12", "15 if it is in stock", "if it is in stock"),
        ("12", "plenty", "plenty"),
        ("12", "1,500", ""),
        ("ana@example.org", "jon@example.org, but only once", "but only once"),
        ("Please call me back after lunch", "Call me if it rains", ""),
    ],
)
def test_words_left_over_are_no_part_of_a_value(example, value, rest):
    assert misfit(Slot("value", example), value) == rest


@given(st.sampled_from(["Porto", "12", "€5", "a@b.cd", "x.txt", "today", "paid late"]), st.text(max_size=40))
def test_what_is_left_over_is_a_part_of_the_value(example, value):
    assert misfit(Slot("value", example), value) in value


def test_quotes_take_a_value_as_it_stands():
    assert unquoted(Slot("title", "Yoga"), "“Rain or shine”") == "Rain or shine"
    assert unquoted(Slot("title", "Yoga"), '"Rain" or "shine"') is None


@pytest.mark.parametrize(
    ("sentence", "title"),
    [
        ("Change the city of {name} to {city}", "Change the city"),
        ("Remove {member}", "Remove member"),
        ("In {name}, rename {file}", "Rename file"),
    ],
)
def test_a_suggested_name(sentence, title):
    assert title_of(sentence) == title
