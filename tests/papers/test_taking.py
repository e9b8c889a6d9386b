"""One lesson on a file, and then later files: of its kind, of other kinds, and broken ones."""

import json
import random
import zipfile
from pathlib import Path

import docx
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.papers import opening
from deskhand.papers.document import Phrase
from deskhand.papers.layouts.paper_wording import describe_paper
from deskhand.papers.terms import terms_in
from deskhand.values.paper_values import taken_for
from support.fakes.fake_desktop import perform
from support.fakes.ledger import ledger, taught
from support.office_papers import invoice, mail, pdf, scanned

LABELS = "Number", "Date", "Total"


def entered(task, file, labels=LABELS, **options):
    app = ledger(*labels)
    run = perform(task, app, file=str(file), options=options)
    assert (run.status == "done") == bool(app.log) and not app.fields, run.message
    return app.log or run.message


def test_a_lesson_learns_where_each_value_stands(booking):
    assert booking.sentence == "Book the invoice {file}"
    assert describe_paper(booking.papers[0], ["number", "date", "total"]) == [
        '{number} is the code after "Number"',
        '{date} is the date after "Date"',
        '{total} is the amount after "Total"',
    ]


@pytest.mark.parametrize("count", [1, 9, 45])
def test_a_value_is_found_when_it_moves_down_or_to_the_next_page(booking, tmp_path, count):
    lines = [(f"Plank {number}", number + 1, 310.25) for number in range(count)]
    total = invoice(file := tmp_path / "later.pdf", "K-31002", "2 April 2027", lines)
    assert entered(booking, file) == [["K-31002", "2027-04-02", total]]


@pytest.mark.parametrize(
    ("other", "why"),
    [
        ({"title": "Quotation"}, "uotation"),
        ({"title": "Credit note"}, "redit note"),
        ({"title": "Pro forma invoice"}, "forma"),
        ({"issuer": "Wexford Timber Ltd"}, "Harrow"),
        ({"sign": "$"}, "USD"),
        ({"label": ""}, "I find no total"),
    ],
)
def test_nothing_is_entered_of_another_kind_of_file(booking, tmp_path, other, why):
    invoice(file := tmp_path / "other.pdf", "K-31002", **other)
    message = entered(booking, file)
    assert why in message and "I entered nothing" in message


def _locked(file):
    invoice(file)
    lock = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O (" + b"o" * 32 + b") /U (" + b"u" * 32 + b") >> /Root"
    file.write_bytes(file.read_bytes().replace(b"/Root", lock))


def _huge(file):
    with file.open("wb") as opened:
        opened.truncate(101 * 2**20)


def _long(file):
    book = pypdfium2.PdfDocument.new()
    for _ in range(501):
        book.new_page(595, 842)
    book.save(file)


def _packed(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("other.txt", "no letter")


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda file: file.write_bytes(b""), "is empty"),
        (lambda file: file.write_bytes(b"%PDF-1.7 and no more"), "is damaged"),
        (lambda file: file.write_text("<html>Please sign in</html>"), "is damaged"),
        (lambda file: None, "There is no file"),
        (_packed, "is damaged"),
        (_locked, "password"),
        (_huge, "larger than 100 MB"),
        (_long, "more than 500 pages"),
    ],
)
def test_a_file_that_cannot_be_read_is_told_by_its_cause(booking, tmp_path, make, why):
    make(file := tmp_path / "bad.pdf")
    assert why in entered(booking, file)
    total = invoice(good := tmp_path / "good.pdf")
    assert entered(booking, good)[0][2] == total


@pytest.mark.parametrize(("limit", "why"), [("MOST_MEMORY", "MB of memory"), ("LONGEST_SILENCE", "seconds to open")])
def test_the_reader_is_ended_past_its_limits(booking, tmp_path, monkeypatch, limit, why):
    total = invoice(file := tmp_path / "bill.pdf")
    with monkeypatch.context() as patch:
        patch.setattr(opening, limit, -1)
        assert why in entered(booking, file)
    assert entered(booking, file)[0][2] == total


@pytest.mark.slow
@pytest.mark.parametrize(("name", "turn"), [("scan.pdf", 0), ("photo.jpg", 90), ("scan.tiff", 180)])
def test_a_scan_is_read_whichever_way_up_it_is(booking, tmp_path, name, turn):
    total = invoice(file := tmp_path / "later.pdf", "K-31562", "2 April 2027", [("Pine door", 7, 243.5)])
    scan = scanned(file, tmp_path / name, random.Random(turn), turn)
    assert entered(booking, scan) == [["K-31562", "2027-04-02", total]]


@pytest.mark.slow
def test_a_scanned_total_that_does_not_add_up_is_asked_about(booking, tmp_path):
    invoice(file := tmp_path / "later.pdf", lines=[("Pine door", 7, 243.5)], total=2845.4)
    scan = scanned(file, tmp_path / "scan.pdf", random.Random(1))
    assert taken_for(booking, booking.papers[0], scan).doubts == {"total": "does not add up with the amounts beside it"}
    assert 'which I read as "2845.40"' in entered(booking, scan)


def _as_a_mail(file, name, count, html):
    said = f"Please reserve {count} seats for {name} on the evening train."
    body = (
        f"<p>Hello,</p><p>{said}</p><table><tr><td>Ticket<td>T-{count}00</table>"
        if html
        else f"Hello,\n\n{said}\n\nTicket: T-{count}00"
    )
    file.write_bytes(mail("Desk <desk@rail.example>", "A reservation", body, html=html))


def _as_a_letter(file, name, count, _):
    letter = docx.Document()
    letter.add_heading("Reservation")
    letter.add_paragraph(f"Please reserve {count} seats for {name} on the evening train.")
    cells = letter.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Ticket", f"T-{count}00"
    letter.save(file)


@pytest.mark.parametrize(
    ("write", "ending", "html"), [(_as_a_mail, "eml", False), (_as_a_mail, "eml", True), (_as_a_letter, "docx", False)]
)
def test_values_in_running_text(tmp_path, write, ending, html):
    labels, first, later = ("Guest", "Seats", "Ticket"), tmp_path / f"first.{ending}", tmp_path / f"later.{ending}"
    write(first, "Ana Lima", 4, html)
    write(later, "Zoë van der Berg", 12, html)
    task = taught(f"Enter the reservation {first}", labels, ("Ana Lima", "4", "T-400"))
    assert entered(task, later, labels) == [["Zoë van der Berg", "12", "T-1200"]]


def test_a_task_that_was_shown_a_pdf_takes_it_out_of_a_mail(booking, tmp_path):
    total = invoice(attached := tmp_path / "bill.pdf", "K-31002")
    (file := tmp_path / "mail.eml").write_bytes(mail("a@harrow.example", "Bill", "Total 1.00\nNumber: X-1", attached))
    assert entered(booking, file) == [["K-31002", "2027-03-15", total]]


def test_amounts_and_dates_go_by_the_files_own_notation(tmp_path):
    def write(name, day, total):
        head = [(50, 50, "Möbel Brandt GmbH", 13), (50, 100, "Rechnung", 20)]
        return pdf(tmp_path / name, [*head, (50, 140, f"Datum: {day}"), (50, 200, "Gesamtbetrag"), (300, 200, total)])

    labels = "Date", "Total"
    task = taught(f"Book {write('a.pdf', '15.03.2027', '1.204,50 €')}", labels, ("03/15/2027", "1204.50"))
    assert entered(task, write("b.pdf", "02.04.2027", "12.000,00 €"), labels) == [["04/02/2027", "12000.00"]]


def test_every_line_of_a_table_over_two_pages(tmp_path):
    labels, lines = ("Item", "Count"), [(f"Plank no {number}", number + 2, 3.5) for number in range(31)]
    invoice(first := tmp_path / "first.pdf", lines=[("Oak shelf", 3, 120), ("Brass hook", 12, 4.5), ("Glue", 2, 6)])
    invoice(later := tmp_path / "later.pdf", lines=lines)
    task = taught(f"Enter every line of {first}", labels, ("Oak shelf", "3"), ("Brass hook", "12"))
    assert entered(task, later, labels) == [[item, str(count)] for item, count, _ in lines]


@pytest.mark.parametrize(
    "folder", sorted(Path(__file__).with_name("layouts").iterdir()), ids=lambda folder: folder.name
)
def test_layouts_that_other_programs_made(folder):
    truth = json.loads((folder / "truth.json").read_text("utf-8"))
    labels, records = truth["fields"], {name: [*values.values()] for name, values in truth["files"].items()}
    task = taught(f"Enter {folder / 'lesson.pdf'}", labels, records.pop("lesson.pdf"))
    assert {name: entered(task, folder / name, labels)[0] for name in records} == records
    assert all("I entered nothing" in entered(task, folder / name, labels) for name in truth["others"])


@given(st.text(st.sampled_from("0123456789.,-/ €$%()aMay:"), max_size=30))
def test_the_terms_of_any_line_are_in_order_and_lose_no_digit(text):
    terms = list(terms_in(Phrase(text, (), 0, 0)))
    places = [place for term in terms for place in (term.start, term.end)]
    assert places == sorted(places)
    assert sum(letter.isdigit() for term in terms for letter in term.text) == sum(map(str.isdigit, text))
