import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from deskhand.service.library.text_limits import LONGEST_REQUEST
from deskhand.service.requests.taught_words import understand
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import TextLocator
from deskhand.task.model.steps import Click, Place, Type
from deskhand.task.model.tasks import Slot, Task


def task(sentence, name="task", **examples):
    shapes = {"column": "letters", "row": "digits"}
    names = dict.fromkeys(re.findall(r"\{(\w+)\}", sentence))
    return Task(
        name, sentence, tuple(Slot(n, examples.get(n, "Ana"), shape=shapes.get(n, "text")) for n in names), None, ()
    )


def values(request, *tasks):
    return [understood.values for understood in understand(request, list(tasks))]


words = st.lists(st.text("bcdfgéß東0123'-@", min_size=1, max_size=8), min_size=1, max_size=3).map(" ".join)


@given(words, words, st.sampled_from([str.lower, str.upper]), st.sampled_from([" ", "  ", "\t"]))
def test_the_taught_words_match_in_any_case_and_spacing(name, city, case, space):
    request = space.join([case("Move"), name, case("over"), case("to"), city])
    assert values(request, task("Move {name} over to {city}")) == [{"name": name, "city": city}]


@given(st.text(max_size=60))
def test_any_request_is_read_without_error_and_values_come_from_it(request):
    for found in values(request, task('{a} "{b}" {a}.'), task("{a} {b}"), task("x{column}{row}")):
        assert all(value in request for value in found.values())


@pytest.mark.parametrize(
    ("sentence", "request_", "expected"),
    [
        ('Write "{text}" down', "write “to be, or not” down.", [{"text": "to be, or not"}]),
        ("Click on {tab}.", "Click on Tab #2", [{"tab": "Tab #2"}]),
        ("Put {n} in {column}{row}", "Put 5 in AB12", [{"n": "5", "column": "AB", "row": "12"}]),
        ("{who} has moved to {city}", "Please Jon Berg has moved to Graz", [{"who": "Jon Berg", "city": "Graz"}]),
        ("Please give {who} her key", "Could you give Jon his key?", [{"who": "Jon"}]),
        ("Pay {who}, I said {who}", "Pay Ana, I said Jon", []),
        ("Change the city of {name} to {city}", "Change the name of Ana to Graz", []),
    ],
)
def test_readings(sentence, request_, expected):
    assert values(request_, task(sentence)) == expected


def test_a_request_with_two_readings_gives_both():
    assert len(values("Move Ana to Graz to Pune", task("Move {name} to {city}"))) == 2


def test_the_task_with_more_of_the_words_wins():
    tasks = task("Open {what}", "any"), task("Open the file {what}", "file")
    assert [found.task.name for found in understand("Open the file Notes", list(tasks))] == ["file"]


def test_a_long_request_with_countless_near_readings_ends():
    assert values("a " * (LONGEST_REQUEST // 2), task("{a} {b} {c} {d} {e} never")) == []


def test_an_article_is_no_part_of_a_name_that_is_only_looked_for():
    place = Place("app", "main", "", (800, 600))
    sought = Click(id=1, place=place, target=TextLocator(Box(0, 0, 9, 9), "{item}"))
    typed = Type(id=2, place=place, text="{item}")
    for steps, item in (((sought,), "hole punch"), ((sought, typed), "the hole punch")):
        assert values("Order the hole punch", replace(task("Order {item}"), steps=steps)) == [{"item": item}]
