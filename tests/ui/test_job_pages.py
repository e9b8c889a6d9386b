"""The real window on tasks with loops: the filter, the table and a chain."""

import contextlib

import openpyxl
from msgspec.structs import replace

from deskhand.service.library.library import Library, as_json
from deskhand.task.model.tasks import Slot
from support.display import wait_for
from support.fakes.fake_desktop import perform
from support.fakes.paper_lists import approving, claims, claims_desk, collecting
from support.fakes.steps import task, typing
from support.window import Window


def test_a_filter_is_corrected_a_table_saved_and_a_chain_made(screen, served, tmp_path):
    with contextlib.closing(Library(served.home)) as library:
        library.save(replace(approving("Approve every urgent claim"), name="approve"))
        library.save(collect := replace(collecting(), name="collect"))
        library.save(task("Remind {name}", typing("{name}"), name="remind", who=Slot("name", "Ana Lima")))
        run = perform(collect, claims_desk(rows := claims(12)))
        library.store.begin_run("collect", 1, "", as_json(run), run.status)

    with contextlib.closing(Window(screen, served)) as window:
        window.click("approve")
        window.wait_for('I took "urgent" to mean')
        window.click("Answer")
        window.wait_for("Which rows shall I take?")
        assert not window.faults()
        window.press("ctrl+a")
        window.type("Status is Pending and Amount is under 500\n")
        window.wait_for("Change the filter")
        assert served.client.task("approve")["blocks"][0]["conditions"] == 'Status is "Pending" and Amount is under 500'

        window.press("Escape")
        window.click("History")
        window.click("Run 1: Collect the name and the amount of every claim")
        window.click("See the results")
        window.wait_for(rows[-1].name)
        assert not window.faults()
        window.click("Add to a workbook")
        window.wait_for("Leave out the rows")
        window.type(f"{tmp_path / 'claims.xlsx'}\n")
        window.wait_for("I added 12 rows")
        assert list(openpyxl.load_workbook(tmp_path / "claims.xlsx").active.values)[1:] == [
            (c.name, float(c.amount.replace(",", ""))) for c in rows
        ]

        window.press("Escape")
        window.click("collect")
        window.click("More about this task")
        window.click("Then do another task…")
        window.click("remind")
        window.wait_for("For each row of the table")
        assert not window.faults()
        window.click("Make the task")
        wait_for(lambda: len(served.client.tasks()) == 4, "the chain")
        assert served.client.task("collect, then remind")["steps"][-1]["description"].endswith('Type "{name}"')
        window.click("Do this regularly")
        window.wait_for("Next:")
        window.type("When its webhook is called\n")
        window.wait_for("Your webhook")
