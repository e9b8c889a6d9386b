"""A row is entered once, however its sheet comes back."""

import os
from pathlib import Path

import pytest

from deskhand.service.batches import batch, sheet_preview
from deskhand.service.editing.revisions import RenameValue, revise
from deskhand.service.library.library import Library
from deskhand.service.upkeep import backups, restoring

JON, WEI, MIA = "Jon Berg", "Wei Sato", "Mia Kern"


@pytest.fixture
def office(office):
    office.teach_adding()
    return office


def each(office, *names, answers=None, file="members.csv", **fields):
    return office.do("run", answers, each=office.sheet(*names, file=file), yes=True, **fields)


@pytest.mark.parametrize("file", ["members.csv", "members (1).csv"])
@pytest.mark.parametrize(
    ("choice", "added"),
    [
        ({}, []),
        ({"resume": True}, [MIA]),
        ({"again": True}, [MIA, WEI, JON]),
        ({"answers": [True]}, [MIA]),
        ({"answers": [False, True]}, [MIA, WEI, JON]),
        ({"answers": [False, False]}, []),
    ],
)
def test_rows_that_were_done_before_are_a_question(office, file, choice, added):
    each(office, JON, WEI)
    choice = {name: list(value) if name == "answers" else value for name, value in choice.items()}
    result = each(office, MIA, WEI, JON, file=file, **choice)
    assert (result["status"], office.app.log[2:]) == ("done" if added else "stuck", added), result["message"]


def test_a_row_that_was_asked_for_alone_counts_too(office):
    office.do("run", values={"name": JON}, yes=True)
    assert each(office, "jon  berg", WEI)["code"] == "done_before"


def test_a_sheet_may_have_a_row_more_often_than_it_was_done(office):
    each(office, JON)
    each(office, JON, JON, file="more.csv", resume=True)
    assert office.app.log == [JON, JON]


@pytest.mark.parametrize("resume", [False, True])
def test_a_new_sheet_with_an_old_files_name_just_runs(office, resume):
    each(office, JON)
    assert (each(office, WEI, resume=resume)["status"], office.app.log) == ("done", [JON, WEI])


def test_a_sheet_that_is_downloaded_again_into_a_watched_folder_is_not_run_again(office):
    def arrives(file):
        context = office.context()
        context.approved = True
        return batch.run_arrived(office.library, "task", Path(office.sheet(JON, WEI, file=file)), {}, context).run

    assert (arrives("a.csv").status, arrives("a (1).csv").code, office.app.log) == ("done", "done_before", [JON, WEI])


def test_a_row_that_was_helped_through_is_done_in_the_results_and_the_batch_goes_on(office):
    office.app.down_after = 1
    results = Path(each(office, JON, WEI, MIA, "Omar Novak", "Priya Lind")["results"])
    assert (results.read_text().count('"stuck"'), office.app.log) == (3, [JON])
    office.app.is_down = False
    result = office.do("continue", yes=True)
    statuses = [line.split('","')[2] for line in results.read_text().splitlines()[1:]]
    assert (statuses, office.app.log) == (["done", "stuck", "stuck", "done", "done"], [JON, "Omar Novak", "Priya Lind"])
    assert result["rows"] == {"done": 3, "stuck": 2}


def test_a_watched_batch_that_was_cut_off_names_its_file_and_the_rows_left(office):
    each(office, JON, WEI, MIA, most=1)
    saved = office.library.run(1)
    saved.run.sheet, saved.run.values = (file := str(office.folder / "members.csv")), {}
    said = sheet_preview.what_is_left(office.library, saved)
    assert file in said and "2 of its 3 rows are left (row 3, 4)" in said


def test_a_restore_does_not_make_rows_look_new(office, tmp_path):
    backups.back_up(office.folder / "data", tmp_path / "before.zip")
    each(office, JON, WEI)
    office.library.close()
    restoring.restore(office.folder / "data", tmp_path / "before.zip")
    office.library, old = Library(office.folder / "data"), office.sheet(JON, WEI)
    os.utime(old, (1, 1))
    assert (office.do("run", each=old, yes=True)["code"], office.app.log) == ("done_before", [JON, WEI])
    assert each(office, MIA)["status"] == "done"


def test_rows_are_known_after_their_slot_is_renamed(office):
    each(office, JON)
    revise(office.library, "task", None, RenameValue("name", "member"))
    assert (each(office, JON, columns={"member": "name"})["code"], office.app.log) == ("done_before", [JON])


def test_the_same_number_in_another_currency_is_another_row(office):
    each(office, "$50")
    each(office, "€50", file="more.csv", resume=True)
    assert office.app.log == ["$50", "€50"]


def test_a_repeat_that_is_resumed_leaves_out_what_was_done_since(office):
    each(office, JON, WEI)
    each(office, JON, WEI, again=True, most=1)
    each(office, MIA, file="more.csv")
    each(office, JON, WEI, MIA, resume=True)
    assert office.app.log == [JON, WEI, JON, MIA, WEI]
