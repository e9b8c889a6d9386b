import pytest


@pytest.mark.both_senses
def test_a_row_is_found_by_its_name_or_not_at_all(deskhand, browser, person):
    browser.open("table", rows="3:Ana Lima")
    with deskhand.lesson("close", "Delete the account of Ana Lima"):
        person.click(browser.box(".bin", "Ana Lima"))
    assert [step.partition(" ")[2] for step in deskhand.steps] == ["the icon in the row of {holder}"]

    browser.open("table", rows="33:Jon Berg;2:Jon Borg", seed=2)
    unapproved = deskhand.finish(deskhand.begin("run", "close", "--set", "holder=Jon Berg"))
    assert (unapproved.status, browser.log) == ("stuck", [])
    assert "--yes" in unapproved.message
    assert deskhand.ask("Delete the account of Jon Berg").status == "done"
    assert browser.log == [["delete", "Jon Berg"]]

    browser.open("table", rows="2:Wei Satos", without="Wei Sato", seed=3)
    result = deskhand.ask("Delete the account of Wei Sato", "--patience", 2)
    assert (result.status, browser.log) == ("stuck", [])
    assert 'could not find "Wei Sato", and scrolled to the end. The nearest was "Wei Satos".' in result.message

    for second, look in ((5, {}), (38, {}), (41, {"falter": 1})):
        browser.open("table", rows=f"1:Wei Sato;{second}:Wei Sato", **look)
        result = deskhand.ask("Delete the account of Wei Sato")
        assert (result.status, browser.log) == ("stuck", [])
        assert "will not guess" in result.message

    browser.open("table", rows="4:Omar Lind", seed=4, dark=1, zoom=1.5, size=(1300, 850))
    assert deskhand.ask("Delete the account of Omar Lind").status == "done"
    assert browser.log == [["delete", "Omar Lind"]]


@pytest.mark.both_senses
def test_values_are_read_by_row_and_heading_also_when_taught_at_200_percent(deskhand, browser, person):
    browser.open("table", rows="2:Ana Lima", zoom=2, size=(1420, 860))
    with deskhand.lesson("debit", "Look up the debit of Ana Lima"):
        person.read(browser.box(".debit", "Ana Lima"))
        person.read(browser.box("#count"))
    assert deskhand.steps == [
        "Read the value under Debit in the row of {holder} as debit",
        'Read the number in "There are … accounts in the book." as accounts',
    ]

    for look in ({"rows": "5:Joan Berg", "seed": 5, "count": 31}, {"rows": "36:Joan Berg", "seed": 6, "dark": 1}):
        browser.open("table", **look)
        result = deskhand.ask("look up the  debit of Joan Berg")
        assert result.status == "done", result.message
        assert result.outputs == {
            "debit": browser.js("amounts['Joan Berg'][1]"),
            "accounts": str(look.get("count", 44)),
        }


def test_a_lesson_that_scrolled_holds_where_there_is_nothing_to_scroll(deskhand, browser, person):
    browser.open("table", rows="17:Ana Lima")
    with deskhand.lesson("remind", "Remind Ana Lima"):
        person.scroll(browser.box("#pane"), 3)
        row = browser.box(".debit", "Ana Lima")
        person.point(row)
        person.click(browser.box("a", "Ana Lima"))
    assert browser.log == [["remind", "Ana Lima"]]
    assert deskhand.steps[-1] == "Click Remind in the row of {holder}"
    assert not any("wheel" in step for step in deskhand.steps)

    browser.open("table", rows="2:Marty Borg", count=6, seed=2)
    result = deskhand.ask("Remind Marty Borg")
    assert result.status == "done", result.message
    assert browser.log == [["remind", "Marty Borg"]]


def test_a_box_that_is_ticked_already_stays_ticked(deskhand, browser, person):
    browser.open("table", rows="3:Ana Lima", count=9)
    with deskhand.lesson("tick", "Mark Ana Lima"):
        person.click(browser.box("input", "Ana Lima"))
    for options in ({}, {"ticked": "Wei Berg"}):
        browser.open("table", rows="6:Wei Berg", count=9, seed=2, **options)
        assert deskhand.ask("Mark Wei Berg").status == "done"
        assert browser.js("ticked()") == ["Wei Berg"]
