import contextlib
from functools import partial

import openpyxl
import pytest

from deskhand.service.batches import sheet_preview
from deskhand.service.batches.batch_rows import SheetReading
from deskhand.service.library.library import Library
from deskhand.service.task_notes import TaskNotes, keep_notes, notes_on
from deskhand.task.model.tasks import Slot
from support.apps.studio import FIRST_ARCHIVE
from support.display import wait_for
from support.fakes.steps import task, typing
from support.service import Viewer


def preview(library, name, file, sheet, columns, **more):
    return sheet_preview.preview(library, name, file, SheetReading(sheet=sheet, columns=columns, **more))


@pytest.fixture
def library(tmp_path):
    library = Library(tmp_path / "data")
    library.save(
        task(
            "Add {name} from {city}",
            typing("{name}"),
            typing("{city|upper}"),
            name="add",
            city="Porto",
            who=Slot("name", "Ana"),
        )
    )
    return library


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["Ask Jon about these"])
    people = book.create_sheet("People")
    for line in (
        ["Customers, March"],
        [],
        ["Member", "City", "Owes"],
        ["Li Wei", "Graz", 4],
        ["Eva Holm", "Lund", 9],
    ):
        people.append(line)
    book.save(file := tmp_path / "people.xlsx")
    return file


def test_the_sheet_that_fits_best_is_chosen_and_a_missing_column_is_named(library, workbook):
    shown = preview(library, "add", workbook, None, {})
    assert (shown["sheet"], shown["headings"]) == ("People", ["Member", "City", "Owes"])
    assert (shown["columns"], shown["count"]) == ({"city": "City"}, 0)
    assert "name" in shown["problem"]


def test_matched_columns_show_the_rows_as_they_will_be_typed(library, workbook):
    shown = preview(library, "add", workbook, None, {"name": "Member"})
    assert shown["rows"] == [{"name": "Li Wei", "city": "GRAZ"}, {"name": "Eva Holm", "city": "LUND"}]
    assert (shown["count"], shown["left"], shown["problem"]) == (2, None, "")


def test_last_times_match_is_remembered_and_follows_a_renamed_task(library, workbook):
    keep_notes(library.store, "add", TaskNotes({"name": "Member"}))
    library.store.rename_task("add", "enter")
    assert notes_on(library.store, "enter").columns == {"name": "Member"}
    assert preview(library, "enter", workbook, None, {})["columns"] == {"name": "Member", "city": "City"}


@pytest.mark.parametrize(
    ("header", "suggested"), [("Full name,City,Owes", "Full name"), ("First name,City,Last name", None)]
)
def test_the_only_heading_with_a_values_name_in_it_is_suggested(library, tmp_path, header, suggested):
    (file := tmp_path / "people.csv").write_text(f"{header}\nLi,Graz,4\n")
    assert preview(library, "add", file, None, {})["columns"].get("name") == suggested


def test_open_questions_are_shown_with_the_option_that_answers_them(library, tmp_path):
    (file := tmp_path / "people.csv").write_bytes(
        "name,city\nAvgust Mavrič,Bled\nLi,Graz\n\n2 rows exported\n".encode("cp1250")
    )
    shown = preview(library, "add", file, None, {})
    assert [(doubt["option"], doubt["answer"]) for doubt in shown["doubts"]] == [("notes", None)]
    assert "Avgust Mavrič" in shown["letters"].values()
    shown = preview(library, "add", file, None, {}, encoding="cp1252", verdicts={"notes": "skip"})
    assert (shown["doubts"][0]["answer"], shown["letters"], shown["count"]) == ("skip", {}, 2)


@pytest.mark.slow
def test_a_resumed_batch_can_leave_out_the_row_that_got_stuck(served, studio, tmp_path):
    opens = f"chromium --app={studio.address}/inbox"
    with (
        contextlib.closing(Viewer(served.client)) as viewer,
        served.lesson(viewer, "archive", "Archive the letter of Ana Lima", opens=opens),
    ):
        wait_for(lambda: served.titles() == ["Inbox"], "the page")
        viewer.settle()
        viewer.click(*FIRST_ARCHIVE)
    (file := tmp_path / "senders.csv").write_text("Who\nNo Body\nLi Wei\n")
    run = partial(served.client.run_each, "archive", file, yes=True, patience=1)
    first = run(columns={served.taught["slots"][0]: "Who"}, most=1).wait()
    assert first["rows"] == {"stuck": 1, "not run": 1}
    assert run(resume=True, skip_stuck=True).wait()["rows"] == {"stuck": 1, "done": 1}
    assert (len(served.client.runs()), studio.posts[1:]) == (2, [{"from": "Li Wei"}])
