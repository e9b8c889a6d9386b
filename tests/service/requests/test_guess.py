import pytest

from deskhand.service.requests.guessing.guess import Meanings, guesses
from deskhand.task.model.steps import Place
from deskhand.task.model.tasks import Slot, Start, Task

START = Start(Place("app", "main", "", (800, 600)))


@pytest.mark.parametrize(
    ("taught", "asked", "value", "wording"),
    [
        ("Save the open scan as {name}.txt", "Save scan as NDA-2027.txt", "NDA-2027", "Save scan as {name}.txt"),
        ("Pay the open invoice INV-{name}", "Pay invoice INV-0412", "0412", "Pay invoice INV-{name}"),
    ],
)
def test_a_value_is_found_inside_a_word_and_the_rest_of_the_word_stays_in_the_wording(taught, asked, value, wording):
    task = Task("task", taught, (Slot("name", "lease"),), START, ())
    (guess,) = guesses(asked, [task], Meanings(None), lambda task: {})
    assert (guess.values, guess.wording, guess.unused) == ({"name": value}, wording, [])


def test_the_one_phrase_that_has_no_place_is_the_one_name_that_is_lacking():
    slots = (Slot("quantity", "12"), Slot("item", "Ring Binder"), Slot("supplier", "Baxter Office"))
    task = Task("task", "Order {quantity} {item} from {supplier}", slots, START, ())
    (guess,) = guesses("From Nordpapier, order 30 A4 notepads", [task], Meanings(None), lambda task: {})
    assert guess.values == {"quantity": "30", "item": "A4 notepads", "supplier": "Nordpapier"}
