import csv

from support.apps.orders import teach_order
from support.display import wait_for


def test_a_batch_is_checked_first_resumed_without_repeats_and_run_anew_in_full(deskhand, browser, person, tmp_path):
    browser.open("order")
    teach_order(deskhand, browser, person, sentence="Take an order from Ana Lima with voucher A1", voucher="A1")
    file, rows = tmp_path / "orders.csv", ["Jon Berg|007", "Zoë Lind|=1+1", "Wei Sato|B2", "Omar Novak|C3"]
    text = "Orders of today\n\nCustomer;Voucher;Notes\n" + "".join(row.replace("|", ";") + ";\n" for row in rows)

    def each(*words):
        return deskhand.begin("run", "order", "--each", file, "--yes", *words)

    def results(name):
        with (tmp_path / name).open(encoding="utf-8-sig") as opened:
            return [(row["row"], row["voucher"], row["status"]) for row in csv.DictReader(opened)]

    browser.open("order", hang="Zoë Lind")
    file.write_text(text + "Marta Borg;;\n", "cp1252")
    refused = deskhand.finish(each())
    assert (refused.status, "Row 8" in refused.message, browser.log) == ("stuck", True, [])

    file.write_text(text, "cp1252")
    process = each()
    wait_for(lambda: len(browser.log) == 2, "the second row to be sent")
    process.kill()
    process.wait()
    resumed = deskhand.finish(each("--resume"))
    assert browser.log == rows, resumed.message
    assert (resumed.status, resumed.rows, "Check row 5" in resumed.message) == ("stuck", {"done": 3, "check": 1}, True)
    assert results("orders-results.csv") == [
        ("4", "007", "done"),
        ("5", "'=1+1", "check"),
        ("6", "B2", "done"),
        ("7", "C3", "done"),
    ]

    browser.open("order")
    assert (deskhand.finish(each()).code, browser.log) == ("done_before", [])
    anew = deskhand.finish(each("--again"))
    assert (anew.exit, anew.status, browser.log) == (0, "done", rows)
    assert {status for *_, status in results("orders-results-2.csv")} == {"done"}


def test_a_row_that_is_not_found_is_passed_over_and_readings_go_into_the_sheet(deskhand, browser, person, tmp_path):
    browser.open("table", rows="2:Ana Lima;4:Jon Berg;6:Wei Sato", count=9)
    with deskhand.lesson("debit", "Look up the debit of Ana Lima"):
        person.read(browser.box(".debit", "Ana Lima"))
    (file := tmp_path / "names.tsv").write_text("Holder\nJon Berg\nNo Body\nWei Sato\n", "utf-16")
    process = deskhand.start("run", "debit", "--each", file, "--patience", 1, "--display", deskhand.screen.name)
    printed = process.communicate(timeout=120)
    assert "3/3" in printed[1] and "Row 3 of the sheet (No Body) got stuck. Step 1" in "".join(printed)
    with (tmp_path / "names-results.tsv").open(encoding="utf-8-sig") as opened:
        got = [(row["status"], row["debit"]) for row in csv.DictReader(opened, dialect="excel-tab")]
    jon, wei = (browser.js(f"amounts['{name}'][1]") for name in ("Jon Berg", "Wei Sato"))
    assert got == [("done", jon), ("stuck", ""), ("done", wei)]
