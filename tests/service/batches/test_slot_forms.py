"""A sheet's numbers and dates reach the form as the lesson typed them."""

import pytest

from deskhand.papers.sheets.tables import RealDate, RealNumber
from deskhand.service.batches.slot_forms import SlotForms
from deskhand.task.errors import BadInput
from deskhand.task.text.template import fill
from support.fakes.steps import task, typing


def typed(hole, example, *column):
    write = SlotForms(task("Enter {value}", typing(hole), value=example)).writer("value", column)
    return [fill(hole, {"value": write(cell)}) for cell in column]


@pytest.mark.parametrize(
    ("hole", "example", "wanted"),
    [
        ("{value|mdy:MM/DD/YYYY}", "03/24/2027", "03/04/2027"),
        ("{value|dmy:DD.MM.YYYY}", "24.03.2027", "04.03.2027"),
        ("{value|date:YYYY-MM-DD}", "2027-03-24", "2027-03-04"),
        ("{value}", "24/03/2027", "04/03/2027"),
        ("{value}", "Some note", "2027-03-04"),
    ],
)
def test_a_real_date_is_typed_in_the_taught_order(hole, example, wanted):
    assert typed(hole, example, RealDate("2027-03-04")) == [wanted]


def test_a_lesson_that_shows_no_order_cannot_type_a_real_date():
    assert typed("{value}", "05/06/2027", RealDate("2027-03-03")) == ["03/03/2027"]
    with pytest.raises(BadInput, match="day or the month comes first"):
        typed("{value}", "05/06/2027", RealDate("2027-03-04"))


def test_the_other_dates_of_a_column_show_how_to_read_a_typed_one():
    hole = "{value|mdy:MM/DD/YYYY}"
    assert typed(hole, "03/24/2027", "04/03/2027", "25/03/2027") == ["03/04/2027", "03/25/2027"]
    assert typed(hole, "03/24/2027", "04/03/2027") == ["04/03/2027"]
    with pytest.raises(BadInput, match="two dates"):
        typed(hole, "03/24/2027", "04.03.2027")


@pytest.mark.parametrize(
    ("example", "column", "wanted"),
    [
        ("120,50", [RealNumber("12.49"), RealNumber("1.250")], ["12,49", "1,250"]),
        ("120.50", ["1.234,50 €", "12,49 €", "1.250 €"], ["1234.50", "12.49", "1250"]),
        ("120.50", ["(75.25)", "75.25-", "1,200.00", "007"], ["-75.25", "-75.25", "1200.00", "007"]),
        ("555 0199", ["1.10", "020 7946"], ["1.10", "020 7946"]),
    ],
)
def test_an_amount_gets_the_taught_decimal_mark(example, column, wanted):
    assert typed("{value}", example, *column) == wanted


@pytest.mark.parametrize(("column", "cause"), [(["1.250"], "can be 1.25 or 1250"), (["$5.00", "€5.00"], "own file")])
def test_an_amount_in_doubt_is_refused(column, cause):
    with pytest.raises(BadInput, match=cause):
        typed("{value}", "120.50", *column)
