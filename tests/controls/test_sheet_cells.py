"""In a spreadsheet, a task is the cell that changed, and not the keys that led there."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.task import tree
from deskhand.task.display.sheet import CellAt, cell_named
from deskhand.task.wording import describe_step
from support.fakes.fake_desktop import perform, teach
from support.fakes.paper_sheet import PaperSheet

SAVE = "Press Ctrl+S"


def stock(count=300):
    return [["Item", "Price", "Stock"], *([f"Salt {number}", "5", "7"] for number in range(1, count))]


def keys(*chords):
    return [("press", chord) for chord in chords]


def steps(task):
    return [describe_step(step, {}) for step in tree.steps_in(task.steps)]


WAYS_TO_THE_CELL = {
    "a click": lambda app: [("click", app.middle_of_cell(3, 2))],
    "arrows": lambda app: keys("down", "right", "down", "right", "down"),
    "a search": lambda app: [
        ("click", app.middle_of_cell(9, 4)),
        *keys("ctrl+f"),
        ("type", "Salt 3"),
        *keys("enter", "escape", "right", "tab"),
    ],
    "a slip": lambda app: [("click", app.middle_of_cell(3, 2)), ("type", "53"), *keys("enter", "up")],
}


def setting_stock(way="a click"):
    app = PaperSheet(stock())
    script = *WAYS_TO_THE_CELL[way](app), ("type", "35"), *keys("enter", "ctrl+s")
    return teach(app, "Set the stock of Salt 3 to 35", *script)


@pytest.mark.parametrize("way", WAYS_TO_THE_CELL)
def test_every_way_to_a_cell_teaches_the_same_task(way):
    assert steps(setting_stock(way)) == ['Fill the cell under Stock in the row of {item} with "{stock}"', SAVE]


def test_a_far_row_is_found_under_a_title_and_with_other_columns():
    rows = [["Stock of March"], [], *([amount, item, price] for item, price, amount in stock())]
    run = perform(setting_stock(), app := PaperSheet(rows), item="Salt 25", stock="9")
    assert (run.status, [row for row in app.log[0] if row[0] == "9"]) == ("done", [["9", "Salt 25", "5"]]), run.message


@pytest.mark.parametrize(
    ("app", "why"),
    [
        (lambda: PaperSheet(stock(200)), 'could not find "Salt 250"'),
        (lambda: PaperSheet([*stock(), ["Salt 250", "1", "1"]]), "row 251 and 301"),
        (lambda: PaperSheet([["Item", "Price", "Left"], *stock()[1:]]), 'no column "Stock"'),
        (lambda: PaperSheet(stock(), name="Last year"), '"Last year" is in front'),
    ],
)
def test_a_cell_that_is_in_doubt_is_not_touched(app, why):
    before = (app := app()).rows()
    run = perform(setting_stock(), app, item="Salt 250", stock="9")
    assert (run.status, why in run.message, app.rows(), app.log) == ("stuck", True, before, []), run.message


@pytest.mark.parametrize("item", ["Sal", "00123", "=1+1", "1234567890123456789"])
def test_a_new_line_goes_after_the_last_one_and_keeps_its_values(item):
    script = *keys("ctrl+end", "down"), ("type", "Rice"), *keys("tab", "tab"), ("type", "12"), *keys("enter", "ctrl+s")
    task = teach(PaperSheet(stock(40)), "Add Rice with a stock of 12", *script)
    rows = stock()
    rows[90:92] = [["", "", ""]] * 2
    run = perform(task, app := PaperSheet(rows), item=item, stock="8")
    assert (run.status, app.log) == ("done", [[*rows, [item, "", "8"]]]), run.message


def test_a_cell_is_read_by_its_record_or_by_its_address():
    app, rows = PaperSheet(stock()), stock()
    rows[200][1] = "99.5"
    by_record = teach(app, "Look up the price of Salt 3", ("read", app.middle_of_cell(3, 1)))
    by_address = teach(app, "Read B4", ("read", app.middle_of_cell(3, 1)))
    assert perform(by_record, PaperSheet(rows), item="Salt 200").outputs == {"price": "99.5"}
    assert perform(by_address, PaperSheet(rows), column="B", row="201").outputs == {"price": "99.5"}


@given(st.integers(0, 1_048_575), st.integers(0, 16_383))
def test_an_address_names_its_cell(row, column):
    assert cell_named(str(CellAt(row, column))) == (row, column)


def test_a_line_is_learnt_from_a_program_that_told_nothing_until_it_was_entered():
    app = PaperSheet(stock(10))

    def being_busy(busy):
        def chord():
            app.sheet = None if busy else app
            return "down" if busy else "enter"

        return "press", chord

    script = *keys("ctrl+end"), being_busy(True), ("type", "Flour 49"), *keys("tab", "tab"), ("type", "357")
    task = teach(app, "Add Flour 49 with a stock of 357", *script, being_busy(False), *keys("ctrl+s"))
    assert steps(task) == [
        'Fill the next empty cell under Item with "{item}"',
        'Fill the same row\'s cell under Stock with "{stock}"',
        SAVE,
    ]
