import os

import psutil

from deskhand.desktop.documents import document_of
from deskhand.desktop.programs import how_started


def test_a_program_is_started_with_the_document_that_its_title_names(tmp_path):
    with (tmp_path / "stock list.ods").open("w") as named, (tmp_path / "list.ods.lock").open("w"):
        assert how_started(os.getpid(), "stock list.ods - Calc").command[-1] == named.name
        assert named.name not in how_started(os.getpid(), "Untitled 1 - Calc").command


def test_a_document_that_was_read_and_closed_is_known_from_the_recent_files(tmp_path, monkeypatch):
    files = [tmp_path / folder / "notes.txt" for folder in ("home", "work")]
    for file in files:
        file.parent.mkdir()
        file.touch()
    bookmarks = "".join(f'<bookmark href="{file.as_uri()}"/>' for file in files)
    (tmp_path / "recently-used.xbel").write_text(f"<xbel>{bookmarks}</xbel>")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))

    assert document_of(psutil.Process(), f"{files[1]} - Editor") == str(files[1])
    assert document_of(psutil.Process(), "notes.txt - Editor") == "", "either of two may be meant"
