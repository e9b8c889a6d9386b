"""Whole jobs in a real browser: tests/pages/claims.html."""

from pathlib import Path

import openpyxl
import pytest

from support.display import wait_for


def teach_approving(deskhand, browser, person, **look):
    browser.open("claims", **look)
    with deskhand.lesson("approve", "Approve every pending claim"):
        for name in browser.js("pending"):
            person.click(browser.box("button", name))
            browser.screen.settle(0.8)  # a person looks for the next row before clicking it


def test_a_loop_asks_once_goes_on_after_a_kill_and_has_its_filter_corrected(deskhand, browser, person):
    teach_approving(deskhand, browser, person)
    assert deskhand.steps == ['For each row where Status is "{status}": Press "Approve" in the row']

    browser.open("claims", count=19, seed=2)
    wanted = browser.js("pending")
    refused = deskhand.answering("n", "ask", "Approve every pending claim", "--display", deskhand.screen.name)
    assert (refused.status, browser.log) == ("stuck", [])
    assert f"9 of 19 rows: {', '.join(wanted)}" in refused.message

    process = deskhand.begin("ask", "Approve every pending claim", "--yes")
    wait_for(lambda: len(browser.log) > 3, "the fourth row")
    process.kill()
    process.wait()
    result = deskhand.answering("y" * 3, "continue", "--yes", "--display", deskhand.screen.name)
    assert [name for name in wanted if name in browser.log] == browser.log, result.message
    assert [name for name in wanted if name not in browser.log and name not in result.message] == []
    assert browser.log[-1] == wanted[-1]

    assert "Status" in deskhand("edit", "approve", "--only", "Colour is red").message
    edited = deskhand("edit", "approve", "--only", "Status is {status} and Amount is over 1,000")
    assert "1,000" in edited.steps[0]["within"][0]["title"]
    browser.open("claims", count=10, seed=2)
    large = browser.js("claims.filter((claim) => claim.amount.includes(',')).map((claim) => claim.name)")
    assert deskhand.ask("Approve every pending claim").status == "done"
    assert browser.log == [name for name in browser.js("pending") if name in large] != []


@pytest.mark.both_senses
def test_every_page_of_a_table_is_gone_through(deskhand, browser, person):
    teach_approving(deskhand, browser, person)
    browser.open("claims", count=7, rows=5, seed=2)
    result = deskhand.ask("Approve every pending claim")
    assert (result.status, browser.log) == ("done", browser.js("pending")), result.message


@pytest.mark.parametrize("form", ["more", "virtual"])
def test_cards_are_found_by_loading_more_and_by_scrolling(deskhand, browser, person, form):
    teach_approving(deskhand, browser, person, form=form, count=3)
    browser.open("claims", form=form, count=11, rows=4, seed=2)
    result = deskhand.ask("Approve every pending claim")
    assert (result.status, browser.log) == ("done", browser.js("pending")), result.message


def test_a_table_is_saved_asked_about_and_handed_to_another_task(deskhand, browser, person, tmp_path):
    browser.open("claims")
    with deskhand.lesson("collect", "Collect the name and the amount of every pending claim"):
        for name in browser.js("pending"):
            person.read(browser.box("b", name))
            person.read(browser.box(".amount", name))
    with deskhand.lesson("approve", f"Approve the claim of {browser.js('pending[0]')}"):
        person.click(browser.box("button", browser.js("pending[0]")))

    book = tmp_path / "claims.xlsx"
    deskhand("edit", "collect", "--table", book, "--key", "name")
    for count in (3, 19):
        browser.open("claims", count=count, seed=3)
        result = deskhand.ask("Collect the name and the amount of every pending claim")
    rows = browser.js("claims.filter((claim) => claim.status == 'Pending').map((claim) => [claim.name, claim.amount])")
    assert result.table == [{"name": name, "amount": amount} for name, amount in rows], result.message
    numbers = [(name, float(amount)) for name, amount in rows]
    assert list(openpyxl.load_workbook(book).active.values) == [("name", "amount"), *numbers]
    assert deskhand("ask", f"What was the amount of {rows[4][0]}?").outputs == {"amount": rows[4][1]}

    browser.open("claims", count=5, seed=2)
    deskhand("chain", "both", "collect", "approve", "--each-row")
    assert (deskhand.finish(deskhand.begin("run", "both", "--set", "status=pending")).status, browser.log) == (
        "stuck",
        [],
    )
    result = deskhand.ask("Collect the name and the amount of every pending claim, then approve for each row")
    assert (result.status, browser.log) == ("done", browser.js("pending")), result.message


def test_each_rows_download_is_moved_under_a_name_from_its_values(deskhand, browser, person, tmp_path):
    browser.open("claims")
    with deskhand.lesson("receipts", "Download the receipt of every pending claim"):
        for count, name in enumerate(browser.js("pending"), 1):
            person.click(browser.box("a", name))
            wait_for(lambda count=count: len(list(deskhand.screen.home.glob("Downloads/*.txt"))) == count, "the file")
    assert deskhand("edit", "receipts", "--save-as", tmp_path / "Receipts/{row_name}").exit == 0
    browser.open("claims", count=6, seed=2)
    result = deskhand.ask("Download the receipt of every pending claim")
    assert result.status == "done", result.message
    assert [(file.parent.name, file.name, file.read_text()) for file in map(Path, result.files)] == [
        ("Receipts", f"{name}.txt", name) for name in browser.js("pending")
    ]


def test_more_steps_are_shown_from_the_middle_of_a_task(deskhand, browser, person):
    browser.open("claims")
    with deskhand.lesson("collect", "Collect the name of every pending claim"):
        for name in browser.js("pending"):
            person.read(browser.box("b", name))
    with deskhand.lesson("collect", "Collect the name of every pending claim and approve it", "--after", 1):
        person.click(browser.box("button", browser.js("pending[0]")))
    browser.open("claims", count=6, seed=2)
    result = deskhand.ask("Collect the name of every pending claim and approve it")
    assert [row["name"] for row in result.table] == browser.log == browser.js("pending"), result.message


def test_a_later_step_attaches_the_runs_own_download(deskhand, browser, person):
    """The person works Chromium's own chooser. GNOME's portal, which test-wayland.sh installs, ignores that click."""
    browser.open("claims", filing=1)
    first, _, third, _ = browser.js("claims.map((claim) => claim.name)")
    with deskhand.lesson("file", f"File the receipt of {first}"):
        person.click(browser.box("a", first))
        file = wait_for(lambda: next(deskhand.screen.home.glob("Downloads/*.txt"), None), "the file")
        person.click(browser.box("h3"))
        person.click(browser.box("input"))
        deskhand.screen.window("Open File")
        deskhand.screen.settle(0.8)  # a person sees the chooser before typing into it
        person.press("ctrl+l")
        person.type(str(file))
        chooser = deskhand.screen.window("Open File").box
        person.click((chooser.right - 50, chooser.bottom - 22))
    assert (browser.log, deskhand.taught.sentence) == ([first], "File the receipt of {name}")
    browser.open("claims", filing=1)
    result = deskhand.ask(f"File the receipt of {third}")
    assert (result.status, browser.log) == ("done", [third]), (result.message, deskhand.steps)


@pytest.mark.both_senses
def test_the_unread_mails_are_the_bold_ones_also_out_of_view(deskhand, browser, person):
    browser.open("mail", count=6, unread="0,1,4")
    with deskhand.lesson("orders", "Collect the order number from every unread mail"):
        for index in "01":
            person.click(browser.box("td", index))
            line = browser.box("#body")
            person.read(line._replace(x=line.x + 118, w=28))

    browser.open("mail", count=14, unread="2,3,12", seed=2)
    result = deskhand.ask("Collect the order number from every unread mail")
    assert result.status == "done", result.message
    assert ([list(row.values())[-1] for row in result.table], browser.log) == (browser.js("orders"), [2, 3, 12])
