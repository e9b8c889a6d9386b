import pytest
from msgspec.structs import replace

from deskhand.desktop.programs import address_in
from deskhand.task.formats.portability import for_system
from support.fakes import paper
from support.fakes.fake_desktop import perform, teach
from support.fakes.paper_apps import bank
from support.fakes.steps import click, press, task


@pytest.mark.parametrize(
    ("elsewhere", "on_a_mac"),
    [("ctrl+s", "super+s"), ("ctrl+shift+end", "super+shift+down"), ("ctrl+tab", "ctrl+tab"), ("enter", "enter")],
)
def test_shortcuts_follow_a_task_to_a_mac_and_back(elsewhere, on_a_mac):
    taught = task("Do it", press(elsewhere), click("Row", modifiers=("ctrl",)))
    moved = for_system(taught, was_on_a_mac=False, is_on_a_mac=True)
    assert (set(moved.steps[0].chord.split("+")), moved.steps[1].modifiers) == (set(on_a_mac.split("+")), ("super",))
    assert for_system(moved, was_on_a_mac=True, is_on_a_mac=False) == taught


@pytest.mark.parametrize(
    ("program", "title", "closed"),
    [
        ("firefox", "Office — Mozilla Firefox", ["Wei Sato"]),
        ("msedge", "Office - Microsoft\u200b Edge", ["Wei Sato"]),
        ("firefox", "Another bank — Mozilla Firefox", []),
        ("Mousepad", "Office", []),
    ],
)
def test_a_task_runs_in_another_browser_but_only_on_its_page(monkeypatch, program, title, closed):
    monkeypatch.setattr(paper, "WINDOW", replace(paper.WINDOW, app="Chromium", title="Office - Chromium"))
    taught = teach(app := bank(), "Close the account of Jon Berg", ("click", app.middle_of("Close", 1)))
    monkeypatch.setattr(paper, "WINDOW", replace(paper.WINDOW, app=program, title=title))
    run = perform(taught, app := bank(), True, **{taught.slots[0].name: "Wei Sato"})
    assert (run.status == "done", app.log) == (bool(closed), closed), run.message


def test_the_address_is_taken_from_any_browsers_command_and_no_other():
    page = "https://shop.example/"
    assert address_in((r"C:\Program Files\Edge\msedge.exe", f"--app={page}")) == page
    assert (address_in(("open", page)), address_in(("curl", page))) == (page, "")
