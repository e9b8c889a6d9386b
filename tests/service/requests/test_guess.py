import pytest

from deskhand.service.requests.guessing.guess import Meanings, guesses
from deskhand.task.model.steps import Place
from deskhand.task.model.tasks import Slot, Start, Task


@pytest.mark.parametrize(
    ("taught", "asked", "value", "wording"),
    [
        ("Save the open scan as {name}.txt", "Save scan as NDA-2027.txt", "NDA-2027", "Save scan as {name}.txt"),
        ("Pay the open invoice INV-{name}", "Pay invoice INV-0412", "0412", "Pay invoice INV-{name}"),
    ],
)
def test_a_value_is_found_inside_a_word_and_the_rest_of_the_word_stays_in_the_wording(taught, asked, value, wording):
    task = Task(
        name="task",
        sentence=taught,
        slots=(Slot("name", "lease"),),
        start=Start(Place("app", "main", "", (800, 600))),
        steps=(),
    )
    (guess,) = guesses(asked, [task], Meanings(None), lambda task: {})
    assert (guess.values, guess.wording, guess.unused) == ({"name": value}, wording, [])
