"""What a released format holds must open whole."""

import contextlib
import json
import shutil
import sqlite3
from functools import partial
from pathlib import Path

import msgspec
import pytest

from deskhand.service.desktops import applications
from deskhand.service.library.library import Library
from deskhand.service.requests.needs import needs_of
from deskhand.service.task_notes import notes_on
from deskhand.task.formats import format3
from deskhand.task.formats.upgrade import digest
from deskhand.task.model.steps import Node
from deskhand.task.plan import plan
from deskhand.task.tree import records_in
from deskhand.task.wording import describe_step
from deskhand.teaching.recording import lesson_format
from deskhand.ui import prefs
from support.command import Deskhand
from support.fakes.fake_desktop import perform
from support.fakes.paper_apps import bank
from support.fakes.paper_lists import Claim, claims_desk

pytestmark = pytest.mark.slow

FORMATS = Path(__file__).parents[2] / "formats"


@pytest.mark.parametrize("file", sorted(FORMATS.glob("*.db")), ids=lambda file: file.name)
def test_a_task_with_its_lesson_and_run(file, tmp_path):
    shutil.copy(file, tmp_path / "deskhand.db")
    deskhand = Deskhand(tmp_path)
    planned = deskhand("ask", "Set the West stock of Anvil to 5", "--dry-run")
    assert planned.lines[0]["description"] == "Click the cell under West in the row of Anvil"
    assert deskhand("show", "--run", 1).outputs == {"west": "218"}
    assert deskhand("ask", "What was the west stock of Glue?").outputs == {"west": "218"}
    store = Library(tmp_path).store
    moments = [lesson_format.unpack(body, partial(store.picture, 1)) for body in store.moments(1)]
    assert [moment.gesture and moment.gesture.kind for moment in moments] == ["click", "type", "press", "read", None]


@pytest.mark.parametrize(
    "name", [*(f"{n}.db" for n in (2, 3, 4, 5, 6, 9, 10, 11)), *(f"export-{n}.zip" for n in (1, 2, 3))]
)
def test_a_task_with_a_loop_an_optional_step_a_way_and_an_interruption(name, tmp_path):
    deskhand = Deskhand(tmp_path)
    if name.endswith(".db"):
        shutil.copy(FORMATS / name, tmp_path / "deskhand.db")
        assert deskhand("ask", "Where is my office?").outputs == {"my office": "Leeds"}
        assert deskhand("settings", "picture-days").value == "7"
    else:
        assert deskhand("import", FORMATS / name).exit == 0
    planned = deskhand("ask", "Get rice and oil by 2028-01-05 for Ana", "--dry-run")
    assert [line["description"] for line in planned.lines if "description" in line] == [
        "Click rice",
        "Click oil",
        'Type "Ana"',
        'Type "05.01.2028"',
        "Click Save; or Click Store",
    ]
    assert deskhand("show", "order").interruptions == ['Whenever "A tip" shows: Click Got it']


def test_a_schedule_a_notice_an_application_and_a_revised_step(tmp_path):
    shutil.copy(FORMATS / "3.db", tmp_path / "deskhand.db")
    deskhand, library = Deskhand(tmp_path), Library(tmp_path)
    schedule = deskhand("list", "schedules")
    assert (schedule.when, schedule.zone) == ("every 2 weeks on Monday at 8:00 am", "Europe/Berlin")
    assert (schedule.tell, schedule.missed, schedule.approved, schedule.paused) == (
        "west below 50",
        "skip",
        True,
        "You paused it.",
    )
    assert (deskhand("list", "notices").kind, deskhand("show").status) == ("skipped", "skipped")
    assert [application.name for application in applications.added(library)] == ["CRM"]
    task = library.task("order").task
    assert (task.steps[-1].label, task.steps[-1].note, task.others[0].command[0]) == (
        "Keep it",
        "Before noon",
        "chromium",
    )


def test_a_whole_data_folder_of_the_first_version(tmp_path):
    shutil.unpack_archive(FORMATS / "folder-0.1.0.zip", home := tmp_path / "data")
    deskhand, library = Deskhand(home), Library(home)
    assert {line["task"]: line["sentence"] for line in deskhand("list").lines} == {
        "post": "Post {headline}",
        "bid": "Bid the best price for {for}",
    }
    assert library.task("bid").task.start.address.endswith("/offers?for={for}")
    assert (deskhand("list", "schedules").desktop, deskhand("list", "facts").value) == ("fleet:127.0.0.1:7233", "Leeds")
    assert (deskhand("settings", "model").value, prefs.load(home)[0].theme) == ("scripted", "Forest")
    assert len(list(home.glob("shared/*.csv"))) == 3

    runs = deskhand("list", "runs").lines
    assert [(run["task"], run["status"]) for run in runs] == [("", "done"), ("bid", "done"), ("post", "done")]
    for page in (deskhand("show", "--run", run["run"]) for run in runs):
        assert all((Path(page.folder) / step["after"]).is_file() for step in page.steps)
    assert deskhand("keep").sentence == "Count the {choice}"
    assert deskhand("dataset", tmp_path / "set").episodes == 3


def test_an_upgrade_keeps_slots_ids_approvals_and_the_place_of_a_stuck_run(tmp_path):
    shutil.copy(FORMATS / "3.db", tmp_path / "deskhand.db")
    with contextlib.closing(sqlite3.connect(tmp_path / "deskhand.db")) as db, db:
        version, body = db.execute("select max(version), body from tasks where name = 'order'").fetchone()
        former = msgspec.json.decode(body, type=format3.TaskV3)
        values = {slot.name: "rice and oil" if slot.shape == "list" else slot.example for slot in former.slots}
        steps = [{"number": 1, "description": "Click rice"}, {"number": 2, "description": "Click oil", "position": 1}]
        run = {"task": "order", "values": values, "status": "stuck", "position": 1, "steps": steps}
        columns = "id, task, version, started, status, owner, body"
        row = f"insert into runs ({columns}) values (90, 'order', ?, '', 'stuck', '1', ?)"
        db.execute(row, (version, json.dumps(run)))
    library = Library(tmp_path)
    task, stuck = library.task("order").task, library.run(90).run
    assert [slot.name for slot in task.slots] == [slot.name for slot in former.slots]
    assert [node.id for node in records_in(task, Node)] == [node.id for node in records_in(former, format3.NodeV3)]
    planned = plan(task, stuck.values)
    assert (describe_step(planned.rest(stuck).steps[0], planned.values), stuck.is_at_a_step) == ("Click oil", True)
    assert Deskhand(tmp_path)("list", "schedules").approved


@pytest.mark.parametrize("accessible", [True, False], ids=["tree", "pixels"])
def test_a_task_that_the_first_release_taught_replays_from_its_export(tmp_path, accessible):
    assert Deskhand(tmp_path)("import", FORMATS / "export-1-accounts.zip").exit == 0
    task = Library(tmp_path).task("close").task
    for name, log in (("Wei Sato", ["Wei Sato"]), ("Priya Lind", [])):
        run = perform(task, app := bank(), accessible, **{task.slots[0].name: name})
        assert (run.status, app.log) == ("done" if log else "stuck", log), run.message


def test_a_task_with_scoped_locators_replays_from_format_4(tmp_path):
    shutil.copy(FORMATS / "4.db", tmp_path / "deskhand.db")
    task = Library(tmp_path).task("close").task
    assert (perform(task, app := bank(), **{task.slots[0].name: "Wei Sato"}).status, app.log) == ("done", ["Wei Sato"])


def test_a_loop_over_rows_a_table_a_chain_and_a_trigger_open_from_format_5(tmp_path):
    shutil.copy(FORMATS / "5.db", tmp_path / "deskhand.db")
    library, app = Library(tmp_path), claims_desk([Claim("Eva Holm", status="Disputed"), Claim("Tom Diaz")])
    assert (perform(library.task("approve").task, app, status="pending").status, app.log) == ("done", ["Tom Diaz"])
    assert library.runs("collect")[0].run.table == [{"name": "Ida Park", "amount": "120.00"}]
    assert len(plan(library.task("both").task, {"status": "pending"}).steps) == 3
    assert Deskhand(tmp_path)("list", "schedules").when == 'after "collect"'


def test_the_columns_that_were_matched_open_from_format_6(tmp_path):
    shutil.copy(FORMATS / "6.db", tmp_path / "deskhand.db")
    assert notes_on(Library(tmp_path).store, "approve").columns == {"status": "State of the claim"}


def test_each_approved_schedule_of_format_8_stays_approved_also_that_of_a_chain(tmp_path):
    shutil.copy(FORMATS / "8-approved-chain.db", tmp_path / "deskhand.db")
    library = Library(tmp_path)
    approvals = {row.task: json.loads(row.body)["approved"] for row in library.schedules.all()}
    assert approvals == {name: digest(library.task(name).task) for name in ("stock", "approve", "both")}


def test_what_needs_the_user_opens_from_format_10(tmp_path):
    shutil.copy(FORMATS / "10.db", tmp_path / "deskhand.db")
    assert [(need["kind"], need["message"]) for need in needs_of(Library(tmp_path))] == [("lesson", "I saw no result.")]


def test_a_run_that_was_left_stuck_before_format_10_needs_the_user(tmp_path):
    shutil.copy(FORMATS / "9.db", tmp_path / "deskhand.db")
    with contextlib.closing(sqlite3.connect(tmp_path / "deskhand.db")) as database, database:
        database.execute("update runs set status = 'stuck', body = json_set(body, '$.status', 'stuck') where id != 2")
    assert [need["run"]["run"] for need in needs_of(Library(tmp_path))] == [3]  # a later run has followed the first
