"""Values that the teacher only looked at, or worked out, in a real browser: tests/pages/shop.html."""

from support.apps.libre_office import LibreOffice, write_rows
from support.display import end


def book(browser, person, reference, amount):
    for field, text in (("#reference", reference), ("#sum", amount)):
        person.click(browser.box(field))
        person.type(text)
    person.click(browser.box("#book"))


def test_values_that_were_read_with_the_eyes_on_another_page_are_read_again(deskhand, browser, person):
    browser.open("shop")
    order = browser.js("orders[1]")
    with deskhand.lesson("book", "Book the order Fire drill"):
        person.click(browser.box("a", "Fire drill"))
        person.click(browser.box("a", "Back"))
        book(browser, person, order["number"], f"{order['total'] - 7:.2f}")
    assert 'minus {shipping}) as a number like "1234.50"' in deskhand.taught.steps[-2]["sources"][0]

    browser.open("shop", seed=3)
    order, result = browser.js("orders[2]"), deskhand.ask("Book the order Travel policy")
    assert (result.status, browser.log) == ("done", [f"{order['number']}|{order['total'] - 7:.2f}"]), result.message
    browser.open("shop", lacks=1)
    assert (deskhand.ask("Book the order Summer party", "--patience", 3).status, browser.log) == ("stuck", [])


def test_a_sum_of_a_column_is_worked_out_and_a_number_from_nowhere_is_asked_about(deskhand, browser, person):
    def total():
        return f"{sum(order['total'] for order in browser.js('orders')):.2f}"

    browser.open("shop")
    with deskhand.lesson("day", "Book the takings"):
        book(browser, person, "K-4711", total())
    browser.open("shop", seed=2)
    result = deskhand.ask("Book the takings")
    assert (result.status, browser.log, 'where "K-4711" comes from' in result.message) == ("stuck", [], True)

    assert "1. Always use this" in deskhand.text("show", "day")
    assert deskhand("edit", "day", "--answer", 1, 1).exit == 0
    result = deskhand.ask("Book the takings")
    assert (result.status, browser.log) == ("done", [f"K-4711|{total()}"]), result.message
    assert deskhand("edit", "day", "--value", 2, '"K-", then today as a date like "YYYY"').exit == 0
    assert "today as a date" in deskhand.text("show", "day")


def test_the_best_price_names_its_shop(deskhand, browser, person):
    shops = ["Corner Shop", "Mill Market", "Depot"]
    browser.open("shop")
    browser.title = "Shop"
    with deskhand.lesson("best", "Find the best price for 10 kg of salt"):
        for shop in shops:
            person.click(browser.box("nav a", shop))
            person.read(browser.box(".price", "salt")._replace(w=50))
    for seed, goods in ((2, "flour"), (5, "lentils")):
        browser.open("shop", seed=seed)
        price, shop = min((float(browser.js(f"price({n}, '{goods}')")), name) for n, name in enumerate(shops))
        result = deskhand.ask(f"Find the best price for 10 kg of {goods}")
        assert result.status == "done", (result.message, deskhand.steps)
        assert (result.outputs["place"], float(result.outputs["lowest_price"])) == (shop, price)


def test_the_row_with_the_highest_amount_is_another_one_on_another_day(deskhand, browser, person):
    def highest():
        return max(browser.js("orders"), key=lambda order: order["total"])["title"]

    browser.open("shop")
    with deskhand.lesson("top", "Which order has the highest amount?"):
        person.read(browser.box("td a", taught := highest()))
    browser.open("shop", seed=6)
    result = deskhand.ask("Which order has the highest amount?")
    assert list(result.outputs.values()) == [highest()] != [taught], (result.message, deskhand.steps)


def test_a_button_whose_hidden_name_quotes_its_record_is_the_rows_button(deskhand, browser, person):
    browser.open("shop")
    with deskhand.lesson("pin", "Pin the order Parking rules"):
        person.point(browser.box("td a", "Parking rules"))
        person.click(browser.box("td button", "Parking rules"))
    browser.open("shop")
    result = deskhand.ask("Pin the order Travel policy")
    assert (result.status, browser.log) == ("done", ["Travel policy"]), (result.message, deskhand.steps)


def test_values_that_were_only_looked_at_in_a_spreadsheet_are_read_there(deskhand, browser, person, screen, tmp_path):
    rows = [["Supplier", "Contact", "Owed"], *([f"Firm {n}", f"Clerk {chr(64 + n)}n", n + 0.25] for n in range(1, 20))]
    write_rows(file := tmp_path / "owed.xlsx", rows)
    browser.open("shop")
    calc = LibreOffice(screen).open(file)
    with deskhand.lesson("owed", "Book what we owe Firm 14"):
        screen.desktop.activate(screen.window(browser.title))
        screen.settle(1)
        book(browser, person, "Clerk Nn", "14.25")
    assert deskhand.steps[:2] == [
        "Read the cell under Contact in the row of {supplier} as contact",
        "Read the cell under Owed in the row of {supplier} as owed",
    ]

    end(calc)
    browser.open("shop")
    result = deskhand.ask("Book what we owe Firm 3")
    assert (result.status, browser.log) == ("done", ["Clerk Cn|3.25"]), result.message


def test_a_sheet_is_searched_for_a_name_without_the_noun_after_it(deskhand, browser, person, screen, tmp_path):
    write_rows(file := tmp_path / "sales.xlsx", [["Region", "Revenue"], ["North", 120], ["South", 397], ["East", 664]])
    browser.open("shop")
    LibreOffice(screen).open(file)
    with deskhand.lesson("revenue", "Book the South region with its revenue"):
        screen.desktop.activate(screen.window(browser.title))
        screen.settle(1)
        book(browser, person, "South region", "397")

    browser.open("shop")
    result = deskhand.ask("Book the East region with its revenue")
    assert (result.status, browser.log) == ("done", ["East region|664"]), (result.message, deskhand.steps)


def test_a_line_of_a_plain_text_list_is_read_where_it_was_seen(deskhand, browser, person, screen, tmp_path):
    members = [f"Member {chr(65 + n)}x, fee {100 + 7 * n}, York" for n in range(26)]
    members += [
        "Li Wei, fee 5, Hull",
        "Li Wei, fee 6, Leeds",
        "Al Roy, fee 7, 8, Hull",
        "Owen Pryce, fee 250, Bath",
    ]
    (note := tmp_path / "members.txt").write_text("\n".join(["New members", "", *members]))
    browser.open("shop")
    screen.start("mousepad", note)
    screen.place("members.txt", (950, 40), (500, 400))
    with deskhand.lesson("fee", "Charge Member Cx the fee from the list"):
        screen.desktop.activate(screen.window(browser.title))
        screen.settle(1)
        book(browser, person, "Member Cx", "114")

    for name, fee in (("Member Zx", "275"), ("Owen Pryce", "250")):
        browser.open("shop")
        result = deskhand.ask(f"Charge {name} the fee from the list")
        assert (result.status, browser.log) == ("done", [f"{name}|{fee}"]), (result.message, deskhand.steps)
    for unclear in ("Li Wei", "Al Roy"):
        browser.open("shop")
        assert (deskhand.ask(f"Charge {unclear} the fee from the list").status, browser.log) == ("stuck", [])


def test_a_name_from_the_running_text_of_another_window_is_asked_about(deskhand, browser, person, screen, tmp_path):
    (note := tmp_path / "note.txt").write_text("Room 12 was booked by Edith Marsh last week.\n")
    browser.open("shop")
    screen.start("mousepad", note)
    screen.place("note.txt", (950, 40), (500, 400))
    with deskhand.lesson("room", "Charge whoever booked the room with 30"):
        screen.desktop.activate(screen.window(browser.title))
        screen.settle(1)
        book(browser, person, "Edith Marsh", "30")

    browser.open("shop")
    result = deskhand.ask("Charge whoever booked the room with 45")
    assert (result.status, browser.log, 'where "Edith Marsh" comes from' in result.message) == ("stuck", [], True)


def test_a_page_that_was_read_before_leaving_its_window_is_read_again(deskhand, browser, person, screen, tmp_path):
    (note := tmp_path / "note.txt").write_text("")
    screen.start("mousepad", note)
    screen.place("note.txt", (950, 40), (500, 400))
    browser.open("shop")
    with deskhand.lesson("note", "Note the number of the order Fire drill"):
        person.click(browser.box("a", "Fire drill"))
        screen.settle(1)
        screen.desktop.activate(screen.window("note.txt"))
        screen.settle(1)
        person.type(str(browser.js("orders[1].number")))
        person.press("Return", "ctrl+s")

    person.press("ctrl+a", "Delete", "ctrl+s")
    browser.open("shop", seed=3)
    result = deskhand.ask("Note the number of the order Travel policy")
    assert (result.status, note.read_text().strip()) == ("done", str(browser.js("orders[2].number"))), result.message
