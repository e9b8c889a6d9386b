import os
import subprocess

import psutil
import pytest

from deskhand.desktop.documents import document_of
from deskhand.desktop.programs import how_started, with_page
from deskhand.task.model.tasks import Launch
from support.any_system import wait_for


def test_a_program_is_started_with_the_document_that_its_title_names(tmp_path):
    with (tmp_path / "stock list.ods").open("w") as named, (tmp_path / "list.ods.lock").open("w"):
        assert how_started(os.getpid(), "stock list.ods - Calc").command[-1] == named.name
        assert named.name not in how_started(os.getpid(), "Untitled 1 - Calc").command


@pytest.fixture
def program(tmp_path):
    """A program with a home folder of its own, as on the assistant's desktop."""
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, env={"HOME": str(tmp_path), "PATH": os.defpath}) as process:
        wait_for(lambda: psutil.Process(process.pid).cmdline() == ["cat"], "the program")
        yield psutil.Process(process.pid)


def list_as_recent(home, *files, used="2000-01-01T00:00:00Z"):
    program = f'<b:application xmlns:b="urn:bookmarks" exec="cat %u" modified="{used}"/>'
    for file in files:
        file.parent.mkdir(exist_ok=True)
        file.touch()
    bookmarks = "".join(f'<bookmark href="{file.as_uri()}">{program}</bookmark>' for file in files)
    (folder := home / ".local/share").mkdir(parents=True, exist_ok=True)
    (folder / "recently-used.xbel").write_text(f"<xbel>{bookmarks}</xbel>")


def test_a_document_that_was_read_and_closed_is_known_from_the_recent_files(tmp_path, program):
    list_as_recent(tmp_path, *(files := [tmp_path / folder / "notes.txt" for folder in ("home", "work")]))
    assert document_of(program, f"{files[1]} - Editor") == str(files[1])
    assert document_of(program, "notes.txt - Editor") == "", "either of two may be meant"


def test_a_document_that_the_title_does_not_name_is_the_one_that_the_program_opened(tmp_path, program):
    list_as_recent(tmp_path, file := tmp_path / "move.planner")
    assert how_started(program.pid, "Unnamed - Planner").command == ("cat",), "that was before it started"
    list_as_recent(tmp_path, file, used="2999-01-01T00:00:00Z")
    assert how_started(program.pid, "Unnamed - Planner").command == ("cat", str(file))


@pytest.mark.parametrize(
    ("command", "page", "added"),
    [
        (("firefox-esr",), "https://crm.example/people?team=3#/list", ("https://crm.example/people?team=3#/list",)),
        (("firefox",), "https://pia:pw@crm.example/?access_token=abc&team=3", ("https://crm.example/?team=3",)),
        (("firefox",), "https://crm.example/reset/a1b2c3d4e5f6a7b8c9d0e1f2", ()),
        (("chromium", "--app=https://crm.example/"), "https://crm.example/people", ()),
        (("slack",), "https://app.example/client", ()),
    ],
)
def test_a_browser_without_an_address_is_given_the_lessons_page_but_no_secret(command, page, added):
    assert with_page(Launch(command), page).command == (*command, *added)


def test_on_the_assistants_desktop_a_document_is_known_by_being_the_only_shared_one_of_its_name(tmp_path, program):
    (letters := tmp_path / "files/letters").mkdir(parents=True)
    (tmp_path / "Shared").symlink_to(letters.parent)
    (letters / "office.txt").touch()
    assert document_of(program, "office.txt  — KWrite") == str(letters / "office.txt")
    (letters.parent / "office.txt").touch()
    assert document_of(program, "office.txt  — KWrite") == ""
