"""Folders, workbooks and stuck files, through the service's own rules."""

import contextlib
import shutil

import openpyxl
import pytest

from deskhand.service.batches.lesson_rows import note_done
from deskhand.service.editing import revisions
from deskhand.service.library.library import as_json
from deskhand.service.recovery.paper_help import value_at
from deskhand.service.requests.run_request import run_queued
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.run import Run
from support.fakes.ledger import ledger, taught
from support.office_papers import invoice, pdf

LABELS = "Number", "Date", "Total"


@pytest.fixture
def books(office, booking):
    office.library.save(booking)
    office.app = ledger(*LABELS)
    return office


def workbook(file, *rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file


def rows_in(file):
    return [list(row) for row in openpyxl.load_workbook(file).active.values]


def teach_a_loop(office, said, labels, *records):
    built = []
    office.library.save(taught(said, labels, *records, built=built))
    note_done(office.library, "task", built[0].file_sources.files.loop, office.context())
    office.app = ledger(*labels)


def test_a_folder_goes_on_past_bad_files_and_does_none_twice(office, tmp_path):
    (folder := tmp_path / "Bills").mkdir()
    totals = [invoice(folder / f"{n}.pdf", f"K-{n}00", lines=[("Oak shelf", n + 1, 120)]) for n in range(1, 5)]
    teach_a_loop(office, f"Book every invoice in {folder}", LABELS, ("K-100", "2027-03-15", totals[0]))
    (folder / "2 broken.pdf").write_bytes(b"%PDF-1.4")
    invoice(folder / "3 offer.pdf", title="Quotation")
    shutil.copy(folder / "4.pdf", folder / "copy.pdf")

    result = office.do("run", values={"folder": str(folder)}, yes=True)

    assert [row[0] for row in office.app.log] == ["K-200", "K-300", "K-400"]
    assert result["status"] != "done" and "2 broken.pdf" in result["message"] and "3 offer.pdf" in result["message"]
    invoice(folder / "5.pdf", "K-500")
    office.do("run", values={"folder": str(folder)}, yes=True)
    assert [row[0] for row in office.app.log[3:]] == ["K-500"]


def test_a_finished_file_is_moved_by_its_values_and_replaces_none(books, tmp_path):
    revisions.revise(books.library, "task", None, revisions.MovePaper("Booked/{number} {date}"))
    for number in ("K-7/27", "K-7/27"):
        invoice(file := tmp_path / "new.pdf", number)
        assert books.do("run", values={"file": str(file)}, yes=True)["status"] == "done"
    invoice(file, title="Quotation")
    assert books.do("run", values={"file": str(file)}, yes=True)["status"] == "stuck"
    assert sorted(str(one.relative_to(tmp_path)) for one in tmp_path.rglob("*.pdf")) == [
        "Booked/K-7_27 2027-03-15 (2).pdf",
        "Booked/K-7_27 2027-03-15.pdf",
        "new.pdf",
    ]
    with pytest.raises(BadInput, match='no value "supplier"'):
        revisions.revise(books.library, "task", None, revisions.MovePaper("{supplier}.pdf"))


def other_suppliers(file, number, total):
    head = [(50, 50, "Wexford Timber", 14), (50, 100, "Invoice", 20), (50, 140, "Our ref"), (200, 140, "Issued")]
    values = [(50, 155, number), (200, 155, "9 May 2027"), (300, 300, "To pay"), (400, 300, total)]
    return pdf(file, [*head, *values])


def test_pointing_at_the_values_of_another_supplier_adds_its_layout(books, tmp_path):
    stuck = books.do("run", values={"file": str(other_suppliers(tmp_path / "a.pdf", "W-88", "£75.10"))}, yes=True)
    assert (stuck["status"], stuck["paper"], books.app.log) == ("stuck", "unread", [])
    total = (0, 415.0, 296.0, 415.0, 296.0)
    assert value_at(books.library, books.library.run(stuck["run"]), "total", total) == "75.10"
    with pytest.raises(BadInput, match="I also need the date"):
        books.do("continue", values={"number": "W-88", "total": total})
    with pytest.raises(BadInput, match='no number as "W-99"'):
        books.do("continue", values={"number": "W-99", "date": "2027-05-09", "total": total})

    books.do("continue", values={"number": "W-88", "date": "2027-05-09", "total": total}, yes=True)
    books.do("run", values={"file": str(other_suppliers(tmp_path / "b.pdf", "W-91", "£1,250.00"))}, yes=True)
    first_kind = invoice(file := tmp_path / "c.pdf")
    books.do("run", values={"file": str(file)}, yes=True)

    assert books.app.log == [
        ["W-88", "2027-05-09", "75.10"],
        ["W-91", "2027-05-09", "1250.00"],
        ["K-20417", "2027-03-15", first_kind],
    ]


MEMBERS = ["Name", "Town", "Fee"], ["Lima, Ana", "Porto", 12.5], ["Berg, Jon", "Oslo", 40], ["Sato, Wei", "Kobe", 7.25]


def test_everyone_in_a_workbook_with_a_split_name_and_the_status_written_back(office, tmp_path):
    file, labels = workbook(tmp_path / "members.xlsx", *MEMBERS), ("First", "Last", "City")
    teach_a_loop(office, f"Add everyone in {file}", labels, ("Ana", "Lima", "PORTO"))
    revisions.revise(office.library, "task", None, revisions.SetResultColumns({"State": "", "Who": "{town}"}))

    assert office.do("run", values={"file": str(file)}, yes=True)["status"] == "done"

    assert office.app.log == [["Jon", "Berg", "OSLO"], ["Wei", "Sato", "KOBE"]]
    assert rows_in(file)[0] == [*MEMBERS[0], "State", "Who"]
    assert rows_in(file)[2:] == [[*row, "done", row[1]] for row in MEMBERS[2:]]
    office.do("run", values={"file": str(file)}, yes=True)
    assert len(office.app.log) == 2


def test_a_value_is_looked_up_in_a_workbook(office, tmp_path):
    file = workbook(
        tmp_path / "fees.xlsx", ["Pupil", "Fee"], ["Ana Lima", 12.5], ["Jon Berg", 41.75], ["Li Wei", 1], ["Li Wei", 2]
    )
    office.library.save(taught(f"Charge Ana Lima the fee from {file}", ("Pupil", "Fee"), ("Ana Lima", "12.5")))
    office.app = ledger("Pupil", "Fee")

    results = [
        office.do("run", values={"pupil": name, "file": str(file)}, yes=True)
        for name in ("Jon Berg", "Li Wei", "Bo Dahl")
    ]

    assert (office.app.log, office.app.fields) == ([["Jon Berg", "41.75"]], {})
    assert "rows 4 and 5" in results[1]["message"] and "has no row" in results[2]["message"]


def test_a_column_is_worked_out_from_others(office, tmp_path):
    office.teach_adding()
    file = workbook(tmp_path / "new.xlsx", ["Given", "Family"], ["jon", "berg"], ["wei", "sato"])
    office.do("run", each=str(file), columns={"name": '=Given, then " ", then Family in capitals'}, yes=True)
    assert office.app.log == ["jon BERG", "wei SATO"]


@pytest.mark.parametrize(("label", "is_asked"), [("Pay now", True), ("Finalize", False)])
def test_a_task_that_pays_asks_when_a_mail_began_it(office, label, is_asked):
    office.teach_adding(label)
    run = Run("task", {"name": "Jon Berg"}, "queued", is_unvouched=True, approved=True)
    number = office.library.store.begin_run("task", 1, "", as_json(run), "queued")
    with contextlib.suppress(Stuck):
        run_queued(office.library, office.library.run(number), office.context())
    assert (office.library.run(number).run.code == "needs_approval", not office.app.log) == (is_asked, is_asked)
