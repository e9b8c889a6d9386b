"""A run's table is added to files as people really have them."""

import openpyxl
import pytest
from openpyxl.chart import BarChart

from deskhand.service.spreadsheets.table_files import Added, add_to
from deskhand.service.spreadsheets.workbooks import tables_in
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


def test_text_stays_text_under_the_workbooks_own_headings(tmp_path):
    workbook(file := tmp_path / "debts.xlsx", ["Debts"], [], ["Account", "Sum", "Name"], [5, "=A4*2", "Ana Lima"])
    add_to(file, [*ROWS, {"name": "ana  lima", "account": "5"}], "name")
    cells = [[(cell.value, cell.data_type) for cell in line] for line in openpyxl.load_workbook(file).active["A4:C7"]]
    assert cells == [
        [(5, "n"), ("=A4*2", "f"), ("Ana Lima", "s")],
        [("007", "s"), (None, "n"), ("Zoë Berg", "s")],
        [("1,240.00", "s"), (None, "n"), ("=1+1", "s")],
        [(None, "n")] * 3,
    ]


@pytest.mark.parametrize("start", ["Name;Account\r\nAna;1", "\ufeffname,account\nAna,1\n\n"])
def test_a_text_file_keeps_its_separator(tmp_path, start):
    (file := tmp_path / "debts.csv").write_bytes(start.encode())
    add_to(file, ROWS)
    table = next(table for table in tables_in(file) if table.name in start)
    assert [line.cells for line in table.lines[1:]] == [["Ana", "1"], ["Zoë Berg", "007"], ["'=1+1", "1,240.00"]]


def test_a_file_that_would_be_harmed_is_left_alone(tmp_path):
    workbook(other := tmp_path / "other.xlsx", ["Town", "People"])
    workbook(opened := tmp_path / "open.xlsx", ["Name", "Account"])
    (tmp_path / "~$open.xlsx").touch()
    book = workbook(charted := tmp_path / "chart.xlsx", ["Name", "Account"])
    book.active.add_chart(BarChart(), "D1")
    book.save(charted)
    for file, says in ((other, "no line with the headings"), (opened, "Close it first"), (charted, "a chart")):
        before = file.read_bytes()
        with pytest.raises(BadInput, match=says):
            add_to(file, ROWS)
        assert file.read_bytes() == before
