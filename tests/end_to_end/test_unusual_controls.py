"""Controls whose words say something else than what they are, or what they hold."""


def test_a_switch_whose_label_is_its_state_is_turned_on_or_left_on(deskhand, browser, person):
    browser.open("kinds", kind="switch")
    with deskhand.lesson("alerts", "Turn on the alerts of Ana Lima"):
        person.click(browser.box('[data-of="Ana Lima"]'))
    for already, log in (("", [["Jon Berg", "On"]]), ("Jon Berg", [])):
        browser.open("kinds", kind="switch", on=already)
        result = deskhand.ask("Turn on the alerts of Jon Berg")
        assert (result.status, browser.log) == ("done", log), (result.message, deskhand.steps)


def test_the_placeholder_of_a_rich_text_field_is_not_its_content(deskhand, browser, person):
    browser.open("kinds", kind="note")
    with deskhand.lesson("note", 'Note "Call the bank"'):
        person.click(browser.box("#note"))
        person.type("Call the bank")
        person.click(browser.box("button"))
    browser.open("kinds", kind="note")
    result = deskhand.ask('Note "Order paper"')
    assert (result.status, browser.log) == ("done", ["Order paper"]), (result.message, deskhand.steps)


def test_a_record_is_found_by_a_name_that_is_quoted_in_a_hidden_label(deskhand, browser, person):
    browser.open("kinds", kind="quoted")
    with deskhand.lesson("file", "Open the file of Ana Lima"):
        person.click(browser.box('[data-of="Ana Lima"]'))
    browser.open("kinds", kind="quoted")
    result = deskhand.ask("Open the file of Jon Berg")
    assert (result.status, browser.log) == ("done", ["Jon Berg"]), (result.message, deskhand.steps)


def test_a_suggestion_may_keep_the_focus_under_a_heading_with_another_number(deskhand, browser, person):
    browser.open("kinds", kind="heading", number=17)
    with deskhand.lesson("assign", "Assign the ticket to Li Wei in room 12"):
        person.click(browser.box("#owner"))
        person.type("Li")
        person.click(browser.box("li"))
        person.click(browser.box("#room"))
        person.type("12")
        person.click(browser.box("button"))
    browser.open("kinds", kind="heading", number=4051)
    result = deskhand.ask("Assign the ticket to Jon Berg in room 7")
    assert (result.status, browser.log) == ("done", [["Jon Berg", "7"]]), (result.message, deskhand.steps)
