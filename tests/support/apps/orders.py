"""Lessons on tests/pages/order.html."""


def fill(browser, person, **texts):
    for name, text in texts.items():
        person.click(browser.box(f"#{name}"))
        person.type(text)


def teach_order(deskhand, browser, person, *words, sentence="Take an order from Ana Lima", **texts):
    with deskhand.lesson("order", sentence, *words):
        fill(browser, person, **{"customer": "Ana Lima"} | texts)
        person.click(browser.box("#save"))
