from deskhand.papers.sheets.writing import result_sheet
from deskhand.service.batches.results_file import ResultsFile
from support.fakes.steps import task, typing


def test_results_go_to_another_file_while_excel_holds_theirs(tmp_path, monkeypatch):
    results, write = ResultsFile(file := tmp_path / "results.csv", task("Add", typing("a")), []), result_sheet.write
    results.create()

    def write_unless_open(path, table):
        if path == file:
            raise PermissionError(13, "Access is denied")
        write(path, table)

    monkeypatch.setattr(result_sheet, "write", write_unless_open)
    assert results.finish().endswith(f"may be open. The results are in {tmp_path / 'results-final.csv'}")
    assert results.file.read_text("utf-8-sig").startswith('"row","status"')
