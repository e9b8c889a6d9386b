"""What the controls make of screens from real lessons."""

import pytest

from deskhand.controls.inputs.calendar import _arrows
from deskhand.screen.contents.calendar_page import pages_in
from deskhand.screen.lists.shown_lists import lists_around
from deskhand.screen.lists.type_face import TYPE_FACE
from support.kept_lessons import screen_before


@pytest.mark.parametrize("lesson", ["orage-appointment", "rednotebook-entry"])
def test_arrows_that_touch_the_month_and_the_year_are_found(lesson):
    (page,) = pages_in(screen_before(lesson, 0))
    assert ((page.year, page.month), len(_arrows([page]))) == ((2026, 12), 4)


def test_a_list_of_mail_has_its_last_row_and_not_the_status_line():
    screen = screen_before("sylpheed-filing", 2)
    (shown,) = lists_around(screen, screen.find_text("Sick note", screen.root, True)[0])
    assert [row.text(TYPE_FACE) for row in shown.rows] == [*["bold"] * 3, "plain", *["bold"] * 3]
    assert shown.rows[-1].cells[0].text == "Lunch on Friday"
