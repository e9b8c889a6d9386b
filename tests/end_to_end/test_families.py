"""One lesson covers a family of requests."""

import datetime

import pytest

from support.apps.orders import fill, teach_order


def test_a_list_of_any_length_and_a_date_in_any_words(deskhand, browser, person):
    browser.open("order")
    with deskhand.lesson("order", "Order basil and olives for Ana Lima on 14 March 2027"):
        fill(browser, person, customer="Ana Lima", due="14.03.2027")
        for extra in ("Olives", "Basil"):
            person.click(browser.box("input", extra))
        person.click(browser.box("#save"))
    assert deskhand.taught.sentence == "Order {choices} for {customer} on {due}"

    browser.open("order", seed=1)
    for extras, due in (("garlic, onions and peppers", "tomorrow"), ("nothing", "2028-01-05")):
        result = deskhand.ask(f"Order {extras} for Jon Berg on {due}")
        assert result.status == "done", result.message
        browser.js("$('#status').textContent = ''")
    tomorrow = datetime.date.today() + datetime.timedelta(days=1)
    assert browser.log == [f"Jon Berg|{tomorrow:%d.%m.%Y}|Garlic|Onions|Peppers", "Jon Berg|05.01.2028"]


@pytest.mark.both_senses
def test_a_day_in_a_calendar_is_clicked_only_under_its_month(deskhand, browser, person):
    browser.open("order", month="March 2027")
    with deskhand.lesson("order", "Deliver to Ana Lima on 2027-03-17"):
        fill(browser, person, customer="Ana Lima")
        person.click(browser.box("#days div", "17"))
        person.click(browser.box("#save"))

    browser.open("order", month="June 2027")
    assert deskhand.ask("Deliver to Jon Berg on 23 July 2027", "--patience", 2).status == "stuck"
    result = deskhand.ask("Deliver to Wei Sato on 23 June 2027")
    assert result.status == "done", result.message
    assert browser.log == ["Wei Sato|23 June 2027"], "what the stuck run left in the field is replaced"


def test_a_value_that_was_read_is_typed(deskhand, browser, person):
    browser.open("board")
    with deskhand.lesson("carry", "Note the Reference in the ledger"):
        person.read(browser.box("#reference"))
        person.click(browser.box("#ledger"))
        person.type("No. K4471")

    browser.open("board", reference="ZP90817263")
    assert deskhand.ask("Note the Reference in the ledger").status == "done"
    assert browser.js("$('#ledger').value") == "No. ZP90817263"


def test_a_button_is_found_in_another_look_and_one_with_another_label_is_left_alone(deskhand, browser, person):
    browser.open("order")
    teach_order(deskhand, browser, person)

    browser.open("order", dark=1, zoom=1.25)
    assert (deskhand.ask("Take an order from Jon Berg").status, browser.log) == ("done", ["Jon Berg"])

    browser.open("order", dark=1, zoom=1.25, label="Sale")
    assert (deskhand.ask("Take an order from Omar Lind", "--patience", 2).status, browser.log) == ("stuck", [])


def test_text_that_the_page_adds_to_is_not_saved(deskhand, browser, person):
    browser.open("order")
    teach_order(deskhand, browser, person)
    browser.open("order")
    browser.js(
        "$('#customer').oninput = (event) => event.target.value === 'Jon Berg' && (event.target.value += 'mann'); 0"
    )
    result = deskhand.ask("Take an order from Jon Berg", "--patience", 2)
    assert (result.status, "not by itself" in result.message, browser.log) == ("stuck", True, [])
