"""A run's table is added to files as people really have them."""

import datetime
import json
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from lxml import etree

from deskhand.papers.sheets.workbooks import tables_in
from deskhand.papers.sheets.writing.table_files import Added, add_to
from deskhand.task.errors import BadInput

ROWS = [{"name": "Zoë Berg", "account": "007"}, {"name": "=1+1", "account": "1,240.00"}]


def workbook(file, *lines):
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append(line)
    book.save(file)
    return book


@pytest.mark.parametrize("name", ["new.xlsx", "new.csv", "new.tsv"])
def test_a_row_is_added_once_by_its_key(tmp_path, name):
    assert add_to(tmp_path / name, ROWS[1:], "name") == Added(1, 0)
    assert add_to(tmp_path / name, ROWS, "name") == Added(1, 1)
    assert add_to(tmp_path / name, ROWS, "name") == Added(0, 2)


def test_amounts_are_numbers_and_codes_and_formulas_are_text(tmp_path):
    workbook(file := tmp_path / "debts.xlsx", ["Debts"], [], ["Account", "Sum", "Name"], [5, "=A4*2", "Ana Lima"])
    add_to(file, [*ROWS, {"name": "ana  lima", "account": "5"}], "name")
    cells = [[(cell.value, cell.data_type) for cell in line] for line in openpyxl.load_workbook(file).active["A4:C7"]]
    assert cells == [
        [(5, "n"), ("=A4*2", "f"), ("Ana Lima", "s")],
        [("007", "s"), (None, "n"), ("Zoë Berg", "s")],
        [(1240, "n"), (None, "n"), ("=1+1", "s")],
        [(None, "n")] * 3,
    ]


@pytest.mark.parametrize("start", ["Name;Account\r\nAna;1", "\ufeffname,account\nAna,1\n\n"])
def test_a_text_file_keeps_its_separator(tmp_path, start):
    (file := tmp_path / "debts.csv").write_bytes(start.encode())
    add_to(file, ROWS)
    table = next(table for table in tables_in(file) if table.name in start)
    assert [line.cells for line in table.lines[1:]] == [["Ana", "1"], ["Zoë Berg", "007"], ["'=1+1", "1,240.00"]]


@pytest.mark.parametrize("is_new", [True, False])
def test_dates_and_percentages_are_written_as_such(tmp_path, is_new):
    file, names = tmp_path / "bills.xlsx", ["due", "rate", "phone", "sum"]
    if not is_new:
        workbook(file, names)
    lines = [("04/03/2027", "19.5%", "4915112345678", "1.250"), ("25/03/2027", "7%", "n/a", "0,50")]
    add_to(file, [dict(zip(names, line, strict=True)) for line in lines])
    assert list(openpyxl.load_workbook(file).active.values)[1:] == [
        (datetime.datetime(2027, 3, 4), 0.195, "4915112345678", 1250),
        (datetime.datetime(2027, 3, 25), 0.07, "n/a", 0.5),
    ]


@pytest.mark.parametrize("name", ["debts.xlsx", "debts.csv"])
def test_a_second_record_with_the_same_key_is_kept(tmp_path, name):
    rows = [{"name": "Ana", "owed": "40.00"}, {"name": "Ana", "owed": "1,200.50"}]
    assert add_to(tmp_path / f"new-{name}", rows, "name") == Added(2, 0)
    add_to(tmp_path / name, rows[1:], "name")
    assert [add_to(tmp_path / name, rows, "name") for _ in range(2)] == [Added(1, 1), Added(0, 2)]
    assert tables_in(tmp_path / name)[0].lines[-1].cells == ["Ana", "40.00"]


def test_a_text_file_keeps_its_encoding_and_its_decimal_mark(tmp_path):
    (file := tmp_path / "debts.csv").write_bytes(before := "name;owed\r\nŁukasz Wałęsa;1,50\r\n".encode("cp1250"))
    add_to(file, [{"name": "Bo", "owed": "1,200.50"}])
    assert file.read_bytes() == before + b'"Bo";"1200,50"\r\n'


def test_a_file_that_cannot_be_changed_is_left_alone_and_the_rows_go_beside_it(tmp_path):
    workbook(other := tmp_path / "other.xlsx", ["Town", "People"])
    with pytest.raises(BadInput, match="no line with the headings"):
        add_to(other, ROWS)
    workbook(file := tmp_path / "open.xlsx", ["Name", "Account"])
    (tmp_path / "~$open.xlsx").touch()
    before, added = file.read_bytes(), [add_to(file, ROWS, "name") for _ in range(2)]
    assert (file.read_bytes(), [one[:3] for one in added]) == (
        before,
        [(2, 0, beside := tmp_path / "open-new-rows.xlsx"), (0, 2, beside)],
    )
    assert "it is open" in added[0].said(file) and str(beside) in added[0].said(file)


KEPT = Path(__file__).parents[2] / "sheets/kept"
NEW = [{"name": "Bo Neu", "amount": "1,200.50"}, {"name": "=1+1", "amount": "75.00"}]


@pytest.mark.parametrize("case", json.loads((KEPT / "cases.json").read_text("utf-8")), ids=lambda case: case["file"])
@pytest.mark.filterwarnings("ignore:.*extension is not supported")
def test_adding_rows_changes_nothing_else(tmp_path, case):
    source = KEPT / case["file"]
    added = add_to(file := Path(shutil.copy(source, tmp_path)), NEW, "name")
    if case["first_free_row"] is None or "protected" in file.name:
        assert (file.read_bytes(), added.rows, added.beside.exists()) == (source.read_bytes(), 2, True)
    elif file.suffix != ".xlsx":
        assert added == Added(2, 0) and file.read_bytes().startswith(source.read_bytes())
    else:
        before, after = (cells_of(one) for one in (source, file))
        new = {place: value for place, value in after.items() if place not in before}
        assert {place: after[place] for place in before} == before
        assert {row for _, row, _ in new} == {case["first_free_row"], case["first_free_row"] + 1}
        assert set(new.values()) == {"Bo Neu", "=1+1", 1200.5, 75}
        with zipfile.ZipFile(source) as old, zipfile.ZipFile(file) as now:
            changed = [name for name in old.namelist() if old.read(name) != now.read(name)]
            assert all(name.startswith(("xl/worksheets/sheet", "xl/tables/", "xl/workbook.xml")) for name in changed)
            for name in (name for name in changed if "worksheets" in name):
                assert outside_the_cells(old.read(name)) == outside_the_cells(now.read(name))


def outside_the_cells(content):
    """Drop-downs, conditional formats, frozen panes and the like."""
    parts = (part for part in etree.fromstring(content) if not part.tag.endswith(("}sheetData", "}dimension")))
    return [etree.tostring(part, method="c14n") for part in parts]


def cells_of(file, **options):
    cells = (cell for sheet in openpyxl.load_workbook(file, **options) for row in sheet for cell in row)
    return {(cell.parent.title, cell.row, cell.column): cell.value for cell in cells if cell.value is not None}


def test_a_formula_keeps_its_result_unless_the_new_rows_make_that_untrue(tmp_path):
    for name, lost in (("01-formulas.xlsx", []), ("08-sum-with-room.xlsx", ["=SUM("])):
        add_to(file := Path(shutil.copy(KEPT / name, tmp_path)), NEW)
        before, after = (cells_of(one, data_only=True) for one in (KEPT / name, file))
        assert [cells_of(file)[place][:5] for place in before if after.get(place) != before[place]] == lost


def with_row(file, before, row, key=""):
    file.write_text(before, "utf-8", newline="")
    add_to(file, [row], key)
    return file.read_text("utf-8-sig").removeprefix(before).strip()


@pytest.mark.parametrize(
    ("before", "row", "added"),
    [
        ("amount;day\n12,50;03.04\n", {"amount": "3.50", "day": "05.04"}, '"3,50";"05.04"'),
        ("version;amount\n1.5;12,50\n", {"version": "2.10", "amount": "3,50"}, '"2.10";"3,50"'),
        ("area;amount\n(040);1,50\n", {"area": "(030)", "amount": "2"}, '"(030)";"2"'),
    ],
)
def test_only_an_amount_gets_the_decimal_mark_of_its_column(tmp_path, before, row, added):
    assert with_row(tmp_path / "list.csv", before, row) == added


@pytest.mark.parametrize(
    ("known", "key", "is_new"),
    [
        ("04/03/2026\n25/03/2026", "04/03/2026", False),
        ("123 456\n007", "123 456", False),
        ("Berg, Jon", "Berg, Jon", False),
        ("1.1", "1.10", True),
    ],
)
def test_a_key_is_read_the_same_way_in_the_file_and_in_the_new_row(tmp_path, known, key, is_new):
    assert with_row(tmp_path / "list.csv", f"key\n{known}\n", {"key": key}, "key") == f'"{key}"' * is_new


@pytest.mark.parametrize("code", ["192.168.100.200", "22 123 456", "(030)", "05.04"])
def test_a_code_that_is_built_like_an_amount_stays_text(tmp_path, code):
    add_to(file := tmp_path / "new.xlsx", [{"code": code}])
    assert openpyxl.load_workbook(file).active["A2"].value == code


def test_an_amount_keeps_its_own_currency(tmp_path):
    for amount in ("$10.00", "€12.50"):
        add_to(file := tmp_path / "new.xlsx", [{"amount": amount}])
    assert "€" in openpyxl.load_workbook(file).active["A3"].number_format
