import csv
import datetime
import io
import locale
import zipfile
from pathlib import Path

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
    return [row.values for row in rows_in(file, needed, (), **more).rows]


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
        (b"\xd0\xcf\x11\xe0", "has a password"),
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
    assert read(file) == [{"name": "TRUE", "post_code": "0.3"}]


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
        (datetime.datetime(2026, 3, 4), "yyyy年m月d日", "2026年3月4日"),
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


SAMPLES = Path(__file__).parents[2] / "sheets"  # LibreOffice saved one workbook in each format
CODE_PAGES = {
    "cp1251": ["Иван Петров"],
    "cp1253": ["Γιώργος Παπαδόπουλος", "Μαρία Νικολάου"],
    "shift_jis": ["山田太郎", "佐藤花子"],
    "gbk": ["张伟", "王芳"],
    "big5": ["陳大文", "林志玲"],
    "cp949": ["김민준", "이서연"],
    "cp1254": ["Ayşe Yılmaz", "İbrahim Şahin"],
    "cp1255": ["דוד כהן", "שרה לוי"],
    "cp1252": ["Søren Åberg", "João Conceição", "François Lefèvre"],
}


@pytest.mark.parametrize("encoding", CODE_PAGES)
def test_a_code_page_is_detected_and_the_guess_is_shown(file, encoding):
    file.write_bytes("\r\n".join(["name", *CODE_PAGES[encoding]]).encode(encoding))
    rows, [note] = rows_in(file, ["name"], ())
    assert [row.values["name"] for row in rows] == CODE_PAGES[encoding]
    assert CODE_PAGES[encoding][0] in note and "--encoding" in note


def test_central_european_text_goes_by_the_locale_or_by_the_named_encoding(file, monkeypatch):
    data, wanted = (
        "name\nJiří Dvořák\nŁukasz Wójcik".encode("cp1250"),
        [{"name": "Jiří Dvořák"}, {"name": "Łukasz Wójcik"}],
    )
    assert read(file, data, ["name"], encoding="windows-1250") == wanted
    for name in ("utf-8", "klingon", "hex"):
        with pytest.raises(BadInput, match=f"as text in {name}. .*--encoding"):
            read(file, data, ["name"], encoding=name)
    monkeypatch.setattr(locale, "getlocale", lambda: ("pl_PL", "UTF-8"))
    assert read(file, data, ["name"]) == wanted


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_every_kind_of_workbook_gives_what_it_shows_and_names_what_is_left_out(ending):
    rows, notes = rows_in(SAMPLES / f"orders.{ending}", ["name", "city", "code", "due", "amount"], ())
    assert [(row.number, *row.values.values()) for row in rows] == [
        (4, "Иван Петров", "Porto", "007", "2026年3月4日", "1,234.50"),
        (5, "Zoë  Müller", "Porto", "042", "2026年12月31日", "-5.00"),
        (8, "🙂", "Osaka", "100", "2027年1月2日", "20.00"),
        (9, "Orders", "Graz", "005", "2027年1月3日", "0.10"),
    ]
    assert [note.split(",")[0] for note in notes] == [f"I left out row {number}" for number in (6, 7, 10)]


def test_a_record_that_is_merged_over_several_rows_runs_once():
    assert [row.values["city"] for row in rows_in(SAMPLES / "orders.ods", ["city"], ()).rows] == [
        "Porto",
        "Osaka",
        "Graz",
    ]


def test_a_value_that_is_merged_across_two_columns_is_not_guessed_at(file):
    book = workbook(file, [["name", "post code", "notes"], ["Ana Lima", None, "new"]])
    book.active.merge_cells("A2:B2")
    book.save(file)
    with pytest.raises(BadInput, match=r"Row 2 .* post_code is merged"):
        read(file)


@pytest.mark.parametrize(
    ("number", "value", "text"),
    [
        (14, 46000, "2025-12-09"),
        (31, 46000, "2025-12-09"),
        (58, 46000, "2025-12-09"),
        (32, 0.5, "12:00"),
        (55, 46000, "2025-12-09"),
    ],
)
def test_a_built_in_format_that_depends_on_the_locale_gives_an_iso_date(file, number, value, text):
    book = workbook(io.BytesIO(), [["due"], [value]])
    book.active["A2"].number_format = "0.00"  # this is number 2
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(file, "w") as changed:
        for name in source.namelist():
            changed.writestr(name, source.read(name).replace(b'numFmtId="2"', f'numFmtId="{number}"'.encode()))
    assert read(file, needed=["due"]) == [{"due": text}]


def test_rows_that_equal_the_title_or_have_no_letters_are_records(file):
    assert [row["name"] for row in read(file, "Acme\n***\nname\nAcme\n🙂\n👍🏽\n```", ["name"])] == [
        "Acme",
        "🙂",
        "👍🏽",
    ]


@pytest.mark.parametrize(
    ("rest", "totals"),
    [
        ("Total,,30", [4]),
        ("TOTAL:,2,30.00 EUR", [4]),
        (",Summe,30", [4]),
        ("Subtotal,,30\nLi,Graz,5\nGrand total,,35", [4, 6]),
        ("Total due,,30", [4]),
        ("Total,Paris,30", []),
        ("Total Energies,Paris,30", []),
        ("Sum Wei,Lund,4", []),
    ],
)
def test_a_row_that_looks_like_a_total_is_asked_about(file, rest, totals):
    file.write_text(f"name,city,amount\nAna,Porto,10\nJon,Lund,20\n{rest}")
    everything, asked = list(range(2, 5 + rest.count("\n"))), []
    assert [row.number for row in rows_in(file, ["amount"], (), is_record=lambda _: True).rows] == everything
    rows = rows_in(file, ["amount"], (), is_record=asked.append).rows
    assert ([row.number for row in rows], len(asked)) == ([n for n in everything if n not in totals], bool(totals))


@given(st.sampled_from(["xlsx", "xls", "ods"]), st.integers(8, 6000), st.binary(min_size=1, max_size=8))
def test_a_damaged_workbook_gives_rows_or_a_message(file, ending, place, junk):
    data = (SAMPLES / f"orders.{ending}").read_bytes()
    try:
        assert read(file, data[:place] + junk + data[place + len(junk) :], ["name"])
    except BadInput as error:
        assert file.name in str(error)
