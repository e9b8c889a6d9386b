"""A task learns from later lessons, and from being shown one step."""

import json
import signal

from support.apps.orders import fill, teach_order


def show(deskhand, screen, act):
    process = deskhand.begin("continue", "--show")
    assert json.loads(process.stdout.readline()) == {"event": "recording"}
    act()
    screen.settle(0.5)
    process.send_signal(signal.SIGINT)
    return deskhand.finish(process)


def test_a_second_lesson_adds_a_slot_and_another_way_and_can_be_undone(deskhand, browser, person):
    browser.open("order")
    teach_order(deskhand, browser, person)
    browser.open("order", label="Put through")
    sentence = "Take an order from Jon Berg with voucher SPRING5"
    teach_order(deskhand, browser, person, sentence=sentence, customer="Jon Berg", voucher="SPRING5")
    assert deskhand.steps[1:] == ['With {voucher}: Fill "Voucher" with "{voucher}"', 'Press "Save"']

    for request, look, order in (
        ("Take an order from Wei Sato", {"label": "Put through"}, "Wei Sato"),
        ("Take an order from Omar Lind with voucher X77", {}, "Omar Lind|X77"),
    ):
        browser.open("order", **look)
        result = deskhand.ask(request)
        assert (result.status, browser.log) == ("done", [order]), result.message
    assert deskhand("undo", "order").slots == ["customer"]


def test_a_banner_from_the_lesson_is_put_away_whenever_it_comes_and_no_other(deskhand, browser, person):
    browser.open("order", nag="cookies")
    with deskhand.lesson("order", "Take an order from Ana Lima"):
        person.click(browser.box("#dismiss"))
        fill(browser, person, customer="Ana Lima")
        person.click(browser.box("#save"))
    assert len(deskhand.steps) == 2

    for look, log in (({}, []), ({"nag": "cookies"}, ["dismissed"]), ({"nag": "cookies", "late": 1}, ["dismissed"])):
        browser.open("order", **look)
        result = deskhand.ask("Take an order from Jon Berg")
        assert (result.status, browser.log) == ("done", [*log, "Jon Berg"]), (look, result.message)

    browser.open("order", nag="terms")
    assert (deskhand.ask("Take an order from Jon Berg", "--patience", 2).status, browser.log) == ("stuck", [])


def test_a_stuck_run_is_shown_the_step_and_goes_on(deskhand, browser, person, screen):
    browser.open("order")
    teach_order(deskhand, browser, person)

    browser.open("order", tucked=1, label="Put through")
    assert deskhand.ask("Take an order from Jon Berg", "--patience", 2).status == "stuck"
    result = show(deskhand, screen, lambda: [person.click(browser.box(css)) for css in ("#more", "#save")])
    assert (result.status, browser.log) == ("done", ["Jon Berg"]), result.message
    assert deskhand("show", "order").steps[-1]["ways"] == ['Press "More options", then Press "Put through"']

    browser.open("order", tucked=1, label="Put through")
    result = deskhand.ask("Take an order from Wei Sato")
    assert (result.status, browser.log) == ("done", ["Wei Sato"]), result.message
    assert "Only a stuck run" in deskhand.finish(deskhand.begin("continue")).errors


def test_a_stuck_run_is_shown_how_to_put_a_notice_away(deskhand, browser, person, screen):
    browser.open("order")
    teach_order(deskhand, browser, person)

    browser.open("order", nag="offer")
    assert deskhand.ask("Take an order from Jon Berg", "--patience", 2).status == "stuck"
    result = show(deskhand, screen, lambda: person.click(browser.box("#dismiss")))
    assert (result.status, browser.log) == ("done", ["dismissed", "Jon Berg"]), result.message

    browser.open("order", nag="offer", late=1)
    result = deskhand.ask("Take an order from Wei Sato")
    assert (result.status, browser.log) == ("done", ["dismissed", "Wei Sato"]), result.message
