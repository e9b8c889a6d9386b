import csv
import datetime
import io
import json
import re
import zipfile
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.papers.sheets.cells import cell_of
from deskhand.papers.sheets.rows import rows_in
from deskhand.papers.sheets.writing import result_sheet
from deskhand.service.batches.sheet_questions import SheetQuestions
from deskhand.task.errors import BadInput, Stuck

WANTED = [{"name": "Zoë Müller", "post_code": "007"}, {"name": "Lima, Ana; “Jr”", "post_code": "1,5"}]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("sheets") / "people.csv"


def answers(**verdicts):
    return SheetQuestions(verdicts, [], None)


def read(file, data=None, needed=("name", "post_code"), decider=None, **more):
    if data is not None:
        file.write_bytes(data.encode() if isinstance(data, str) else data)
    return [row.values for row in rows_in(file, needed, (), decider or answers(), **more).rows]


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
    except Stuck as question:
        assert "--" in str(question)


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


def test_a_workbook_gives_the_values_of_its_cells(file):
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
    with pytest.raises(Stuck, match=r"Row 4 \(Ana\) is hidden .* --hidden skip"):
        read(file)
    assert read(file, decider=answers(hidden="skip")) == [{"name": "TRUE", "post_code": "0.3"}]


def test_two_worksheets_that_fit_must_be_told_apart(file):
    workbook(file, *([["name", "post code"], [name, "1"]] for name in ("Ana", "Jon")))
    with pytest.raises(BadInput, match="--sheet"):
        read(file)
    assert read(file, sheet="sheet1") == [{"name": "Jon", "post_code": "1"}]


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        (1234567.895, "#,##0.00", "1234567.895"),
        (1234.5, "#,##0.00", "1234.50"),
        (12.49, "0", "12.49"),
        (-75.25, "#,##0.00;[Red]#,##0.00", "-75.25"),
        (-5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "-5.00"),
        (-12.5, "#,##0.00\\ [$€-407]", "-12.50"),
        (1_250_000, '0.0,,"M"', "1250000.0"),
        (0.75, "# ?/?", "0.75"),
        (0, '#,##0;-#,##0;"-"', "0"),
        (0.1955, "0%", "19.55%"),
        (7, "000", "007"),
        (5550199, "000\\-0000", "555-0199"),
        (12345678901234, "General", "12345678901234"),
        (46450, "dd/mm/yyyy", "2027-03-04"),
        (46450, "yyyy年m月d日", "2027-03-04"),
        (46450, "mmm-yy", "2027-03-04"),
        (46450.628472, "[$-409]mmm d, yyyy h:mm AM/PM;@", "2027-03-04 15:05"),
        (0.628472, "h:mm AM/PM", "15:05"),
        (1.5, "[h]:mm", "36:00"),
    ],
)
def test_a_format_never_changes_a_value(value, form, text):
    assert cell_of(value, form, datetime.datetime(1899, 12, 30)) == text


def test_an_escaped_line_break_is_decoded(file):
    workbook(file, [["name"], ["Ana_x000D_\nLima"], ["a_x005F_x000D_"], ["Bo"]])
    assert read(file, needed=["name"]) == [{"name": "Ana\nLima"}, {"name": "a_x000D_"}, {"name": "Bo"}]


def test_merged_columns_cost_nothing(file):
    """If each of their six million cells were built, this would take minutes and gigabytes."""
    workbook(saved := io.BytesIO(), [["name"], ["Ana"]])
    merged = b'</sheetData><mergeCells count="1"><mergeCell ref="E1:J1048576"/></mergeCells>'
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(file, "w") as changed:
        for name in source.namelist():
            changed.writestr(name, source.read(name).replace(b"</sheetData>", merged))
    assert read(file, needed=["name"]) == [{"name": "Ana"}]


def test_a_worksheet_that_is_too_long_does_not_spoil_another(file):
    workbook(file, [["log"], *([n] for n in range(13_000))], [["name"], ["Ana"]])
    assert read(file, needed=["name"]) == [{"name": "Ana"}]
    with pytest.raises(BadInput, match="more than 10000 rows"):
        read(file, needed=["log"])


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
    "cp1250": ["Łukasz Wójcik", "Jiří Dvořák", "Małgorzata Żak"],
    "cp1257": ["Šarūnas Marčiulionis", "Eglė Žukauskaitė"],
    "mac_roman": ["Iñigo Peña", "Jörg Groß"],
}


@pytest.mark.parametrize("encoding", CODE_PAGES)
def test_a_code_page_is_read_right_or_its_readings_are_shown(file, encoding):
    names, asked = CODE_PAGES[encoding], []
    file.write_bytes("\r\n".join(["name", *names]).encode(encoding))

    def is_right(question):
        asked.append(question)
        return any(f'Is "{name}" right?' in question for name in names)

    assert [row["name"] for row in read(file, None, ["name"], SheetQuestions({}, [], is_right))] == names
    assert len(asked) <= 2


def test_a_file_that_can_be_read_in_two_ways_gives_no_rows_until_one_is_chosen(file):
    data = "name\nSara Breznik\nAvgust Mavrič".encode("cp1250")
    with pytest.raises(Stuck, match='--encoding Windows-1250 for "Avgust Mavrič"') as question:
        read(file, data, ["name"])
    assert "Avgust Mavriè" in str(question.value)
    assert read(file, data, ["name"], encoding="windows-1250")[1] == {"name": "Avgust Mavrič"}
    for name in ("utf-8", "klingon", "hex"):
        with pytest.raises(BadInput, match=f"as text in {name}. .*--encoding"):
            read(file, data, ["name"], encoding=name)


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_every_kind_of_workbook_gives_the_same_values_and_names_what_is_left_out(ending):
    slots = ["name", "city", "code", "due", "amount"]
    rows, notes = rows_in(SAMPLES / f"orders.{ending}", slots, (), answers(hidden="skip", totals="skip"))
    assert [(row.number, *row.values.values()) for row in rows] == [
        (4, "Иван Петров", "Porto", "007", "2026-03-04", "1234.50"),
        (5, "Zoë  Müller", "Porto", "042", "2026-12-31", "-5.00"),
        (8, "🙂", "Osaka", "100", "2027-01-02", "20.00"),
        (9, "Orders", "Graz", "005", "2027-01-03", "0.10"),
    ]
    assert sorted(int(note.split()[4].strip(",")) for note in notes) == [6, 7, 10]


def test_a_record_that_is_merged_over_several_rows_runs_once():
    assert [
        row.values["city"]
        for row in rows_in(SAMPLES / "orders.ods", ["city"], (), answers(hidden="skip", totals="skip")).rows
    ] == [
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


class Doubts(list):
    """Notes each doubt, and has its rows left out."""

    def are_records(self, doubt):
        self.append(("sure" if doubt.is_proven else doubt.kind, [line.number for line in doubt.lines]))
        return False

    def encoding_among(self, samples):
        self.append(("letters", list(samples)))
        return self.encoding


@pytest.mark.parametrize(
    ("rest", "wanted"),
    [
        ("Total,,30", [("sure", [4])]),
        ("TOTAL:,2,30.00 EUR", [("sure", [4])]),
        (",Summe,30", [("sure", [4])]),
        ("Subtotal,,30\nLi,Graz,5\nGrand total,,35", [("sure", [4, 6])]),
        ("Total due,,31", [("totals", [4])]),
        ("Li,Graz,5.50\nYhteensä,Oulu,35.50", [("totals", [5])]),
        ("\n2 rows exported,,\nConfidential", [("notes", [5, 6])]),
        ("North,,\nLi,Graz,5", [("notes", [4])]),
        ("Total,Paris,31", []),
        ("Total Energies,Paris,31", []),
        ("Sum Wei,Lund,4", []),
        ("\nLi,Graz,30", []),
    ],
)
def test_a_row_that_may_be_no_record_is_a_question_unless_it_adds_up(file, rest, wanted):
    file.write_text(f"name,city,amount\nAna,Porto,10\nJon,Lund,20\n{rest}")
    rows = rows_in(file, ["name"], (), doubts := Doubts()).rows
    filled = [number for number, line in enumerate(file.read_text().splitlines(), 1) if line and number > 1]
    assert doubts == wanted
    assert [row.number for row in rows] == [n for n in filled if not any(n in numbers for _, numbers in wanted)]


@pytest.mark.parametrize(("last", "wanted"), [("Total", []), ("3 rows exported", [("notes", [4])])])
def test_the_end_of_a_single_column(file, last, wanted):
    file.write_text(f"name\nShell\nEsso\n{last}\n")
    assert (len(rows_in(file, ["name"], (), doubts := Doubts()).rows), doubts) == (3 - len(wanted), wanted)


@pytest.mark.parametrize(("said", "count"), [([True], 2), ([False, True], 3), ([False, False], None)])
def test_only_a_yes_settles_a_doubt(file, said, count):
    file.write_text("name,city\nAna,Porto\nJon,Lund\n\n2 rows exported\n")
    questions = SheetQuestions({}, [], lambda question: said.pop(0))
    if count is None:
        with pytest.raises(Stuck, match="--notes skip"):
            read(file, None, ["name"], questions)
        return
    assert len(read(file, None, ["name"], questions)) == count
    assert questions.no_records == ["# rows exported"] * (count == 2)


SAVED = json.loads((SAMPLES / "saved/cases.json").read_text("utf-8"))


@pytest.mark.parametrize("case", SAVED, ids=lambda case: case["file"])
def test_a_file_as_an_office_has_it(case):
    def value(text):
        return (
            Decimal(text)
            if re.fullmatch(r"-?(?:0|[1-9]\d*)(?:\.\d+)?", text)
            else re.sub(r"(?<=\d)[T ]\d\d:.*", "", text)
        )

    doubts, slots = Doubts(), ["name", "amount", "due"]
    doubts.encoding = case.get("encoding")
    rows = rows_in(SAMPLES / "saved" / case["file"], slots, (), doubts, case.get("sheet")).rows
    assert [[value(row.values.get(slot, "")) for slot in slots] for row in rows] == [
        [value(record[slot] or "") for slot in slots] for record in case["records"]
    ]
    assert not (case["plain"] and doubts)


@given(st.sampled_from(["xlsx", "xls", "ods"]), st.integers(8, 6000), st.binary(min_size=1, max_size=8))
def test_a_damaged_workbook_gives_rows_or_a_message(file, ending, place, junk):
    data = (SAMPLES / f"orders.{ending}").read_bytes()
    try:
        damaged = data[:place] + junk + data[place + len(junk) :]
        assert read(file, damaged, ["name"], answers(hidden="skip", totals="skip", notes="skip"))
    except BadInput as error:
        assert file.name in str(error)


@pytest.mark.parametrize(
    "text",
    [
        "id,name,city\n1,Acme,Oslo\n2,Bolt,Rome\n3,Total,Paris\n4,Zed,Bern",
        "name,city,count\nAcme,Oslo,10\nBolt,Rome,10\nTotal Fitness,Paris,20",
        "name\nAna Lima\nJon Berg\nEnd of report",
        "name\nUnit 4 Ltd\nJon Berg\nLi Wei\n3 rows exported",
        "name,city\nAna,Porto\nJon,Graz\nExported by,admin",
    ],
)
def test_a_row_that_may_be_a_record_or_not_is_a_question(file, text):
    with pytest.raises(Stuck, match="may be a"):
        read(file, text, ["name"])


@pytest.mark.parametrize(
    ("value", "form", "cell"),
    [
        (2134, "00000;@", "02134"),
        (2134, "[<=99999]00000;00000-0000", "02134"),
        (21341234, "[<=99999]00000;00000-0000", "02134-1234"),
        (5, "$00", "5"),
        (5, "0.0 km", "5.0"),
        (4111111111111111, "General", "4111111111111111"),
    ],
)
def test_a_format_adds_only_the_zeros_of_a_code(value, form, cell):
    assert cell_of(value, form, datetime.datetime(1899, 12, 30)) == cell
