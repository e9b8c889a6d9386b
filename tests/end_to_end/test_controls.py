import contextlib
import time

import pyotp
import pytest

from support.apps.web import Browser

KEY, PASSWORD = "JBSWY3DPEHPK3PXP" * 2, "tr0ub4dor&3"


def test_a_page_a_switch_and_a_calendar_are_worked_from_another_state(deskhand, browser, person):
    browser.open("visit", rows="8:Ana Lima")
    with deskhand.lesson("visit", "Plan a visit for Ana Lima on 21 April 2027"):
        person.click(browser.box("#on"))
        for css, text in (("button", "Ana Lima"), ("#remind", None), ("#day", None), ("#later", None)):
            person.click(browser.box(css, text))
        person.click(browser.box("#days button", "2027-04-21"))
        person.click(browser.box("#save"))
    assert [step.split()[0] for step in deskhand.steps] == ["Press", "Tick", "Pick", "Press"]

    # March's page ends with a greyed 2 April, and that of September 2026 begins with a greyed 31 August.
    for place, look, said, day in [
        (1, {"reminded": 1}, "2 April 2027", "2027-04-02"),
        (16, {"month": -3}, "31 August 2026", "2026-08-31"),
    ]:
        browser.open("visit", rows=f"{place}:Jon Berg", **look)
        result = deskhand.ask(f"Plan a visit for Jon Berg on {said}")
        assert result.status == "done", result.message
        assert browser.log == [{"patient": "Jon Berg", "day": day, "reminder": True}]


def test_a_sign_in_makes_its_own_code_and_gives_its_secrets_to_no_other_site(deskhand, browser, person, screen):
    browser.open("visit", out=1, rows="1:Ana Lima")
    with deskhand.lesson("open", "Open the visit of Ana Lima"):
        for css, text in (("#password", PASSWORD), ("#code", "481516")):
            person.click(browser.box(css))
            person.type(text)
        person.click(browser.box("#enter"))
        person.click(browser.box("button", "Ana Lima"))
    assert "481516" not in str(deskhand("show", "open"))

    browser.open("visit", rows="3:Jon Berg")
    result = deskhand.ask("Open the visit of Jon Berg")
    assert (result.status, browser.log, browser.js("patient")) == ("done", [], "Jon Berg"), result.message

    secrets = {"DESKHAND_SECRET_PASSWORD": PASSWORD, "DESKHAND_SECRET_CODE": KEY}
    browser.open("visit", out=1, rows="3:Jon Berg")
    result = deskhand.ask("Open the visit of Jon Berg", **secrets)
    assert result.status == "done", result.message
    [sent] = browser.log
    assert sent["password"] == PASSWORD and pyotp.TOTP(KEY).verify(sent["code"], for_time=time.time(), valid_window=2)

    browser.quit()
    with contextlib.closing(Browser(screen)) as elsewhere:
        elsewhere.visit = browser.visit
        elsewhere.open("visit", out=1)
        if not screen.accessible:  # pixels cannot tell the site, and go by the title
            elsewhere.js("document.title = 'Prizes'")
        result = deskhand.ask("Open the visit of Jon Berg", "--patience", 2, **secrets)
        assert (result.status, elsewhere.js("$('#password').value"), elsewhere.log) == ("stuck", "", [])


@pytest.mark.parametrize("names", ["drawn", "hidden"])
def test_a_shape_in_a_drawing_is_found_by_its_name(deskhand, browser, person, screen, names):
    if names == "hidden" and not screen.accessible:
        pytest.skip("The pixels do not show a hidden name.")

    browser.open("plan", names=names)
    with deskhand.lesson("book", "Book the room Cedar"):
        person.click(browser.box("circle", "Cedar"))  # inside the shape, and beside its words
        person.click(browser.box("#book"))

    for room in ("Fjord", "Birch"):
        browser.open("plan", names=names, seed=1)
        result = deskhand.ask(f"Book the room {room}")
        assert (result.status, browser.log) == ("done", [room]), result.message
