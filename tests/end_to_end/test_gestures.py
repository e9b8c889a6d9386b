import signal
import threading

from deskhand.task.display.input_events import ButtonEvent


def test_a_drag_has_a_target_at_both_ends(deskhand, browser, person):
    browser.open("board")
    with deskhand.lesson("file", "Put the Parcel in Later"):
        person.drag(browser.box(".card", "Parcel"), browser.box(".tray", "Later"))
    assert browser.log == [["dropped", "Parcel", "Later"]]

    browser.open("board", seed=1, at=(300, 120))
    result = deskhand.ask("Put the Voucher in Today")
    assert result.status == "done", result.message
    assert browser.log == [["dropped", "Voucher", "Today"]]


def test_double_and_modifier_clicks_stay_what_they_were(deskhand, browser, person, screen):
    browser.open("board")
    with deskhand.lesson("pick", "Open the Parcel and add the Invoice"):
        person.click(browser.box(".card", "Parcel"), times=2)
        person.click(browser.box(".card", "Invoice"), holding="ctrl")
    assert deskhand.steps == ["Double-click {name}", "Hold Ctrl and click {choice}"]

    browser.open("board", seed=1)
    assert deskhand.ask("Open the Receipt and add the Voucher").status == "done"
    assert browser.log == [["click", "Receipt"], ["click", "Receipt"], ["opened", "Receipt"], ["added", "Voucher"]]
    assert screen.held() == []


def test_a_menu_that_opens_on_hover(deskhand, browser, person):
    browser.open("board")
    with deskhand.lesson("report", "Make the Monthly report"):
        person.point(browser.box("#reports"))
        person.screen.settle()  # a person sees the menu before moving on to it
        person.click(browser.box("li", "Monthly"))
    assert deskhand.steps == ["Point at Reports", "Click {report}"]

    browser.open("board", dark=1)
    assert deskhand.ask("Make the Yearly report").status == "done"
    assert browser.log == [["report", "Yearly"]]


def test_copy_and_paste_carry_the_value_of_the_day(deskhand, browser, person):
    browser.open("board")
    with deskhand.lesson("copy", "Copy the reference into the ledger"):
        person.click(browser.box("#reference"), times=2)
        person.press("ctrl+c")
        person.click(browser.box("#ledger"))
        person.press("ctrl+v")
    assert deskhand.steps == [
        "Double-click the value in the row of {choice}",
        "Copy (Ctrl+C)",
        'Click the field "Ledger"',
        "Paste (Ctrl+V)",
    ]

    browser.open("board", reference="ZP90817263")
    result = deskhand.ask("Copy the reference into the ledger")
    assert result.status == "done", result.message
    assert browser.js("$('#ledger').value") == "ZP90817263"


def test_keys_on_the_screen_spell_a_slot_of_any_length(deskhand, browser, person):
    browser.open("board")
    with deskhand.lesson("dial", "Dial 472"):
        for digit in "472":
            person.click(browser.box("#keys button", digit))
    assert deskhand.steps == ["Key in {keys}"]

    browser.open("board", zoom=1.25, size=(1000, 800))
    result = deskhand.ask("Dial 900158")
    assert result.status == "done", result.message
    assert browser.js("$('output').value") == "900158"


def test_stop_in_mid_drag_drops_nothing(deskhand, browser, person, screen):
    browser.open("board")
    with deskhand.lesson("file", "Put the Parcel in Later"):
        person.drag(browser.box(".card", "Parcel"), browser.box(".tray", "Later"))

    browser.open("board")
    process = deskhand.begin("ask", "Put the Invoice in Never", "--yes")
    pressed = threading.Event()

    def stop_at_the_press(event):
        if isinstance(event, ButtonEvent) and event.down:
            process.send_signal(signal.SIGINT)
            pressed.set()

    with screen.desktop.listen(stop_at_the_press):
        assert pressed.wait(60)
    assert deskhand.finish(process).status == "stopped"
    assert [entry for entry in browser.log if entry[0] == "dropped"] == []
    assert screen.held() == []
