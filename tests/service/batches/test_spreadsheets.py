import csv
import datetime
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.service.spreadsheets import result_sheet
from deskhand.service.spreadsheets.cells import date_text, number_text
from deskhand.service.spreadsheets.rows import rows_in
from deskhand.task.errors import BadInput

WANTED = [{"name": "Zoë Müller", "post_code": "007"}, {"name": "Lima, Ana; “Jr”", "post_code": "1,5"}]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("sheets") / "people.csv"


def read(file, data=None, needed=("name", "post_code"), **more):
    if data is not None:
        file.write_bytes(data.encode() if isinstance(data, str) else data)
    return [row.values for row in rows_in(file, needed, (), **more)]


def as_text(table, separator):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(table)
    return text.getvalue()


def workbook(file, *sheets):
    book = openpyxl.Workbook()
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet() if index else book.active
        for row in rows:
            sheet.append(row)
    book.save(file)
    return book


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_file_as_people_save_it(file, separator, encoding):
    table = [["Customers, by name"], [], ["Notes", " Post Code ", "NAME"], ["", "", ""]]
    table += [["a\nb", row["post_code"], row["name"]] for row in WANTED]
    assert read(file, as_text(table, separator).encode(encoding)) == WANTED


cell = st.text(st.sampled_from("ab7é ,;|\t\n\"'="), min_size=1, max_size=6).filter(lambda text: text == text.strip())


@given(st.lists(st.tuples(cell, cell), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_cells_come_back_as_they_were_written(file, rows, separator):
    assert read(file, as_text([("name", "post code"), *rows], separator)) == [
        {"name": a, "post_code": b} for a, b in rows
    ]


@given(st.binary(max_size=40), st.sampled_from([b"", b"name,post code\n", b"PK\x03\x04", b"\xff\xfe"]))
def test_any_bytes_give_rows_or_a_message(file, junk, start):
    try:
        assert all(set(row) <= {"name", "post_code"} for row in read(file, start + junk))
    except BadInput as error:
        assert file.name in str(error)


def test_one_column_is_not_cut_at_its_commas(file):
    assert read(file, "name\nLima, Ana\n", ["name"]) == [{"name": "Lima, Ana"}]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("name,city\nAna,Porto", "no column for post_code"),
        ("name,Name,post code\na,b,c", 'two columns for "name"'),
        ("name,post code\nAna,1\nLima, Ana,2", "Row 3 .* more cells"),
        ('name,post code\n"Ana,1\nJon,2', "row 2 has a quotation mark"),
        ("name,post code\n", "no rows"),
        ("name,post code\n" + "a,b\n" * 10_001, "more than 10000 rows"),
        (b"x" * (10 * 2**20 + 1), "larger than 10 MB"),
        (b"name,post code\nZo\xc3\xab,M\xfcller", "not text in UTF-8"),
        (b"\xd0\xcf\x11\xe0", "old Excel"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_a_file_that_cannot_be_trusted_is_refused_with_its_cause(file, data, cause):
    with pytest.raises(BadInput, match=cause):
        read(file, data)


def test_a_workbook_gives_its_cells_as_they_are_shown(file):
    book = workbook(
        file, [["Title"], [], ["Name", "Post code", "Sum"], ["Ana", 7, "=1+1"], [True, 0.1 + 0.2]], [["Notes"]]
    )
    book.active["B4"].number_format = "000"
    book.save(file)
    assert read(file) == [{"name": "Ana", "post_code": "007"}, {"name": "TRUE", "post_code": "0.3"}]

    book.active["B4"] = "=A1"
    book.save(file)
    with pytest.raises(BadInput, match=r"Row 4 .* formula without a result"):
        read(file)
    book.active.row_dimensions[4].hidden = True
    book.save(file)
    with pytest.raises(BadInput, match=r"Row 4 .* hidden"):
        read(file)


def test_two_worksheets_that_fit_must_be_told_apart(file):
    workbook(file, *([["name", "post code"], [name, "1"]] for name in ("Ana", "Jon")))
    with pytest.raises(BadInput, match="--sheet"):
        read(file)
    assert read(file, sheet="sheet1") == [{"name": "Jon", "post_code": "1"}]


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        (1234567.895, "#,##0.00", "1,234,567.90"),
        (0.195, "0.0%", "19.5%"),
        (-5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "($5.00)"),
        (-12.5, "#,##0.00\\ [$€-407]", "-12.50 €"),
        (5550199, "000\\-0000", "555-0199"),
        (5550199, "(###) ###-####", "() 555-0199"),
        (12345678901234, "General", "12345678901234"),
        (datetime.datetime(2026, 3, 4), "dd.mm.yyyy", "04.03.2026"),
        (datetime.datetime(2026, 3, 4, 15, 5), "[$-409]mmm d, yyyy h:mm AM/PM;@", "Mar 4, 2026 3:05 PM"),
        (datetime.datetime(2026, 3, 4), "mm-dd-yy", "2026-03-04"),
    ],
)
def test_formats(value, form, text):
    assert (date_text if isinstance(value, datetime.date) else number_text)(value, form) == text


def test_text_never_becomes_a_formula_in_the_results(tmp_path):
    texts = ["=1+1", "+cmd", "@SUM(A1)", "-2+3", "-5.20", "007"]
    result_sheet.write(tmp_path / "r.csv", [texts])
    result_sheet.write(tmp_path / "r.xlsx", [texts])
    [row] = csv.reader(io.StringIO((tmp_path / "r.csv").read_text("utf-8-sig")))
    assert row == ["'=1+1", "'+cmd", "'@SUM(A1)", "'-2+3", "-5.20", "007"]
    [cells] = openpyxl.load_workbook(tmp_path / "r.xlsx").active
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in texts]


def test_a_report_of_several_pages_gives_all_its_rows_and_no_others(file):
    pages = "Customers\nname,post code\nAna,1\n\nCustomers\nname,post code,notes\nJon,2\n"
    assert [row["name"] for row in read(file, pages, ["name"])] == ["Ana", "Jon"]
    with pytest.raises(BadInput, match="another header"):
        read(file, "name,post code\nAna,1\npost code,name\n2,Jon")
