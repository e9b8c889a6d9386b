"""A virtual list shows the same record with other handles each time that it comes into view."""

import pytest

from deskhand.screen.lists.record_lists import has_same_neighbours
from deskhand.screen.screens import screen_of
from support.fakes.fake_desktop import FakeDesktop
from support.fakes.paper import Paper, box, text


def mia_among(*names):
    rows = [box("row", (20, 60 + 40 * n, 400, 40), text(name, 30, 70 + 40 * n)) for n, name in enumerate(names)]
    frame = FakeDesktop(Paper(lambda app: [box("table", (20, 60, 400, 300), *rows)])).described()
    return next(one for one in screen_of(frame, frame.active).texts if one.name == "Mia")


@pytest.mark.parametrize(
    ("later", "is_same"),
    [
        (("Li", "Ana", "Mia", "Jon"), True),
        (("Mia", "Jon", "Omar"), True),
        (("Ana", "Mia", "Omar"), False),
        (("Omar", "Mia"), False),
        (("Mia",), False),
    ],
)
def test_a_record_is_told_from_its_namesake_by_the_rows_around_it(later, is_same):
    assert has_same_neighbours(mia_among("Ana", "Mia", "Jon"), mia_among(*later)) is is_same
