"""Tasks with an "if" on the fake desktop."""

import functools

import pytest

from deskhand.teaching.merging.second_branch import with_second_branch
from support.fakes.fake_desktop import perform, teach
from support.fakes.paper_lists import pantry

TWO_CASES = "If the stock of {} is below 50, restock it, otherwise discount it"


def lesson(said, stock, *press):
    app = pantry()
    return teach(app, said, ("read", app.middle_of(stock)), *([("click", app.middle_of(*press))] if press else []))


@functools.cache
def restocking():
    return lesson("If the stock of Honey is below 50, restock it", "12", "Restock", 1)


def asked(task, app, *values, **options):
    return perform(task, app, options=options, **dict(zip((slot.name for slot in task.slots), values, strict=True)))


@pytest.mark.parametrize(("stock", "is_low"), [("49", True), ("50", False), ("9", True), ("1,020", False)])
def test_a_value_is_compared_as_a_number(stock, is_low):
    run = asked(restocking(), app := pantry(Rice=stock), "Rice", "50")
    assert (run.status, app.log) == ("done", [("Restock", "Rice")] * is_low), run.message
    assert (stock in run.message, "did nothing" in run.message) == (True, not is_low)


def test_a_value_that_can_be_read_in_two_ways_is_a_stop():
    run = asked(restocking(), app := pantry(Rice="1.025"), "Rice", "50")
    assert (run.status, app.log, "two ways" in run.message) == ("stuck", [], True), run.message


def test_the_other_case_comes_from_a_second_lesson():
    first = lesson(TWO_CASES.format("Honey"), "12", "Restock", 1)
    run = asked(first, app := pantry(), "Salt", "50")
    assert (run.status, app.log, "no lesson has shown me" in run.message) == ("stuck", [], True)

    task = with_second_branch(first, lesson(TWO_CASES.format("Salt"), "310", "Discount", 0)).task
    for limit, label in (("100", "Discount"), ("200", "Restock")):
        run = asked(task, app := pantry(), "Rice", limit)
        assert (run.status, app.log) == ("done", [(label, "Rice")]), run.message


@pytest.mark.parametrize(("item", "log"), [("Rice", []), ("Yeast", [("Add", "Yeast")])])
def test_a_condition_may_be_that_something_is_there(item, log):
    app = pantry()
    script = ("click", (200, 428)), ("type", "Flour"), ("click", app.middle_of("Add"))
    task = teach(app, "If Flour is not in the list, add it", *script)
    run = asked(task, app := pantry(), item)
    assert (run.status, app.log) == ("done", log), run.message


def test_a_change_is_told_against_the_last_run():
    task = lesson("Tell me if the stock of Honey changed", "12")
    messages = [
        asked(task, pantry(), "Rice", earlier_outputs=lambda outputs=outputs: outputs).message
        for outputs in ({}, {"stock": "145"}, {"stock": "150"})
    ]
    assert messages == [
        "Stock is 145, and I have no earlier run to compare that with.",
        "Stock is still 145.",
        "Stock has changed from 150 to 145.",
    ]
