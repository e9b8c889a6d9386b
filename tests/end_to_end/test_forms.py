import pytest

SENTENCE = "Enter {} from {} for the {} room"


@pytest.fixture
def booking(deskhand, browser, person):
    browser.open("form")
    with deskhand.lesson("book", SENTENCE.format("Ana Lima", "Leeds", "Family")):
        person.click(browser.box("#new"))
        person.type("Ana Lmia")
        person.press("BackSpace", "BackSpace", "BackSpace")
        person.type("ima")
        person.click(browser.box("#town"))
        person.press(*["BackSpace"] * 5)
        person.type("Leeds")
        person.click(browser.box("#room"))
        options = browser.screen.popup().box
        person.click((options.x + 30, options.y + round(options.h * 5 / 8)))
        person.click(browser.box("#save"))
    assert browser.log == [{"guest": "Ana Lima", "town": "Leeds", "code": "", "room": "Family"}]


@pytest.mark.both_senses
def test_a_form_is_filled_in_again_whatever_it_looks_like(booking, deskhand, browser):
    assert deskhand.taught.sentence == "Enter {guest} from {town} for the {room} room"
    assert deskhand.steps == [
        'Press "New booking"',
        'Fill "Guest" with "{guest}"' if browser.screen.accessible else 'Type "{guest}"',
        'Fill "Town" with "{town}"',
        'Choose {room} in "Room"',
        'Press "Save"',
    ]
    for look, guest, room in [
        ({"at": (400, 200), "size": (700, 500), "town": "A much longer town"}, "Zoë O'Brien <東京>", "Suite"),
        ({"zoom": 0.8, "stacked": 1}, "Jon Berg", "Single"),
        ({"completes": "Graza"}, "Mia Kern", "Family"),
        ({"zoom": 2, "dark": 1, "size": (1300, 850)}, "Wei Sato", "Double"),
    ]:
        browser.open("form", **look)
        result = deskhand.ask(SENTENCE.format(guest, "Graz", room))
        assert (result.exit, result.status) == (0, "done"), (look, result.message)
        assert result.values == {"guest": guest, "town": "Graz", "room": room}
        assert browser.log == [{"guest": guest, "town": "Graz", "code": "", "room": room}]

    trace = deskhand("show")
    assert [step["description"] for step in trace.steps][-2:] == ['Choose Double in "Room"', 'Press "Save"']
    assert "The booking for Wei Sato was saved" in trace.steps[-1]["evidence"]
    assert all(
        (deskhand.home / "runs/4" / step[which]).stat().st_size for step in trace.steps for which in ("before", "after")
    )
    assert "Chose (" in deskhand.text("show") and '"Double"' in deskhand.text("show", "--run", 4)


def test_a_run_waits_for_evidence_and_says_done_only_when_it_saw_it(booking, deskhand, browser):
    request = SENTENCE.format("Omar Novak", "Turku", "Suite")
    browser.open("form", delay=5000)
    assert deskhand.ask(request).status == "done"
    assert browser.log == [{"guest": "Omar Novak", "town": "Turku", "code": "", "room": "Suite"}]

    browser.open("form", fail="loudly")
    result = deskhand.ask(request)
    assert (result.exit, result.status) == (1, "stuck")
    assert "was not saved" in result.message

    browser.open("form", fail="silently")
    result = deskhand.ask(request, "--patience", 3)
    assert result.status == "stuck"
    assert '(Press "Save"): I did it, but could not confirm it' in result.message


@pytest.mark.parametrize("said", [True, False], ids=["in the sentence", "only typed"])
@pytest.mark.both_senses
def test_a_password_is_written_nowhere(deskhand, browser, person, said):
    password, other = "tr0ub4dor&3", "c0rrect-h0rse"
    browser.open("form")
    with deskhand.lesson("enter", "Let Ana Lima in" + said * f" using {password}"):
        person.click(browser.box("#new"))
        person.type("Ana Lima")
        person.press("Tab", "Tab") if said else person.click(browser.box("#code"))
        person.type(password)
        person.click(browser.box("#save"))
    secret = deskhand.taught.slots[1]
    assert any(step.endswith(f" the secret {{{secret}}}") for step in deskhand.steps)

    browser.open("form")
    if said:
        result = deskhand.ask(f"Let Jon Berg in using {other}")
    else:
        assert f"DESKHAND_SECRET_{secret.upper()}" in deskhand.ask("Let Jon Berg in").errors
        result = deskhand.ask("Let Jon Berg in", **{f"DESKHAND_SECRET_{secret.upper()}": other})
    assert result.status == "done", result.message
    assert browser.log[0]["code"] == other
    written = [file.read_bytes() for file in deskhand.home.rglob("*") if file.is_file()]
    written += [str(shown).encode() for shown in (deskhand.taught, result, deskhand("show"), deskhand("show", "enter"))]
    assert not any(word.encode() in content for content in written for word in (password, other, password[:5]))


def test_the_title_bars_close_button_is_never_taken_for_one_in_the_page(deskhand, browser, person, screen):
    browser.open("board", note=1)
    with deskhand.lesson("dismiss", "Dismiss the note"):
        person.click(browser.box("#dismiss"))

    browser.open("board")
    assert deskhand.ask("Dismiss the note", "--patience", 2).status == "stuck"
    assert browser.log == []
    assert not any(step["sent"] for step in deskhand("show").steps)


def test_a_field_without_a_border_and_a_text_area_with_other_text(deskhand, browser, person):
    browser.open("letter", zoom=1.5, text="The first lesson had these three lines of text")
    with deskhand.lesson("pass", "Pass the letter on to Ana"):
        person.click(browser.box("#to"))
        person.type("Ana")
        person.click(browser.box("#source"))
        person.press("ctrl+a", "ctrl+c")
        person.click(browser.box("#copy"))
        person.press("ctrl+v")
        person.click(browser.box("#send"))

    browser.open("letter", zoom=1.5, text="Quite other words stand in the box today")
    result = deskhand.ask("Pass the letter on to Jon")
    assert (result.status, browser.log) == ("done", ["Jon: Quite other words stand in the box today"]), result.message


def test_enter_waits_for_a_form_that_checks_what_was_typed(deskhand, browser, person):
    browser.open("order")
    with deskhand.lesson("order", "Take an order from Ana Lima"):
        person.click(browser.box("#customer"))
        person.type("Ana Lima")
        person.press("Return")
    browser.open("order", checks=1)
    assert (deskhand.ask("Take an order from Jon Berg").status, browser.log) == ("done", ["Jon Berg"])


def test_a_form_that_is_typed_through_in_a_second_is_learnt_field_by_field(deskhand, browser, person, screen):
    browser.open("order")
    with deskhand.lesson("order", "Take an order from Ana Lima due 14.05.2031 with voucher 555-1105"):
        person.click(browser.box("#customer"))
        screen.xdo("type", "--delay", 50, "Ana Lima\t14.05.2031\t555-1105\n")
        screen.settle()
    assert deskhand.taught.sentence == "Take an order from {customer} due {due} with voucher {voucher}"

    browser.open("order")
    result = deskhand.ask("Take an order from Jon Berg due 23.06.2031 with voucher 555-2200")
    assert (result.status, browser.log) == ("done", ["Jon Berg|23.06.2031|555-2200"]), result.message


def test_a_date_that_is_reached_with_tab_is_not_taken_to_be_lost(deskhand, browser, person):
    browser.open("bill")
    with deskhand.lesson("bill", "Add a bill for 18 December 2026"):
        person.press("Tab")
        person.type("12182026")
        person.click(browser.box("button"))
    browser.open("bill")
    result = deskhand.ask("Add a bill for 5 March 2027")
    assert (result.status, browser.log) == ("done", [["2027-03-05", "", "Ana", ""]]), (result.message, deskhand.steps)


def test_a_list_and_a_date_are_filled_from_the_keyboard_in_a_hurry(deskhand, browser, person, screen):
    browser.open("bill")
    day, add = browser.box("#day"), browser.box("button")
    with deskhand.lesson("bill", "Add a bill of 42.50 for Printer paper paid by Jon on 18 December 2026"):
        person.click(browser.box("#what"))
        screen.xdo("type", "--delay", 50, "Printer paper\tJon\t42.50")
        screen.xdo("mousemove", day.x + 20, day.centre[1], "sleep", 0.1, "click", 1, "sleep", 0.3)
        person.type("12182026")
        person.click(add)
    browser.open("bill")
    result = deskhand.ask("Add a bill of 118.20 for Toner paid by Marta on 3 November 2027")
    assert (result.status, browser.log) == ("done", [["2027-11-03", "Toner", "Marta", "118.20"]]), (
        result.message,
        deskhand.steps,
    )
    browser.open("bill")
    result = deskhand.ask("Add a bill of 5 for Tea paid by Omar on 3 November 2027")
    assert (result.status, "into a list" in result.message, browser.log) == ("stuck", True, []), result.message


def test_a_field_that_goes_away_while_it_is_typed_in_stops_the_run(deskhand, browser, person):
    browser.open("shop")
    with deskhand.lesson("book", "Book the sum of 30"):
        person.click(browser.box("#sum"))
        person.type("30")
        deskhand.screen.settle(1)
        person.click(browser.box("button", "Book"))

    browser.open("shop")
    browser.js("document.querySelector('#sum').oninput = event => event.target.remove(); 0")
    result = deskhand.ask("Book the sum of 45")
    assert (result.status, browser.log, "did not appear" in result.message) == ("stuck", [], True), result.message
