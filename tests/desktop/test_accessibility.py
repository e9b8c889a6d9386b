"""The AT-SPI reader, on real applications."""

import contextlib
import signal

import pytest

from deskhand.desktop.atspi import reader
from deskhand.screen.screens import screen_of
from deskhand.task.display.accessible import State
from deskhand.task.display.frame import Window
from deskhand.task.display.geometry import Box
from support.apps.depot import Depot
from support.command import Deskhand
from support.display import Screen, wait_for


@pytest.fixture
def screen(tmp_path):
    (home := tmp_path / "home").mkdir()
    with contextlib.closing(Screen(home, accessible=True)) as screen:
        yield screen


@pytest.fixture
def trees(screen):
    with contextlib.closing(screen.desktop.accessibility()) as trees:
        yield trees


def described(screen, trees, title):
    window = screen.window(title)
    tree = wait_for(lambda: trees.tree(window), "a tree")
    frame = screen.desktop.grab()
    frame.trees[window.id] = tree
    return screen_of(frame, frame.window(window.id))


@pytest.mark.parametrize("zoom", [1, 1.5])
def test_a_page_has_its_rows_also_out_of_view_and_in_any_script(screen, trees, browser, zoom):
    browser.open("table", rows="2:Ольга Смирнова;40:Wei Sato", zoom=zoom, size=(1200, 800))
    page = described(screen, trees, "Accounts")
    [near], [far] = (page.find_text(name, page.root, True) for name in ("Ольга Смирнова", "Wei Sato"))
    assert (near.is_in_view, far.is_in_view, near.record.role) == (True, False, "row")
    assert page.to_screen(near.record.box).holds(browser.box(".debit", "Ольга Смирнова").centre)
    point = page.to_screen(near.box).centre
    wait_for(
        lambda: (hit := page.by_handle.get(trees.handle_at(page.window, point))) and hit.record is near.record, "a hit"
    )
    assert trees.scroll_to(far.handle)
    wait_for(lambda: browser.js("$('#pane').scrollTop"), "the list to scroll")


def test_a_masked_field_never_gives_up_its_text(screen, trees, browser):
    browser.open("form")
    browser.js("$('form').hidden = false; $('#code').value = 'hunter22'; $('#guest').value = 'Ana'; 0")
    tree = wait_for(lambda: "'Ana'" in repr(now := trees.tree(screen.window("Bookings"))) and now, "the form")
    assert [part.value for part in tree if part.states & State.MASKED] == [None]
    assert "hunter22" not in repr(tree) and "••" not in repr(tree)


def test_a_qt_grid_has_rows(screen, trees, depot):
    depot.open("grid", zoom=1.5)
    grid = described(screen, trees, "Depot")
    [boots] = grid.find_text("Boots", grid.root, True)
    assert grid.to_screen(boots.record.box).holds(depot.box("cell('Boots', 'South')").centre)
    assert not grid.to_screen(boots.record.box).holds(depot.box("cell('Glue', 'South')").centre)


def test_an_application_that_hangs_or_has_gone_offers_no_tree_and_others_still_do(screen, trees, depot):
    other = Depot(screen).open("text", title="Diary", at=(700, 50))
    depot.open("grid")
    window, turns = described(screen, trees, "Depot").window, []
    depot.process.send_signal(signal.SIGSTOP)
    try:
        assert trees.tree(window, lambda: turns.append("first")) == ()
        assert trees.tree(window, lambda: turns.append("second")) == ()
        assert trees.handle_at(window, window.box.centre) == ""
        assert turns.count("first") > 5 >= turns.count("second"), "it is waited for once"
        diary = described(screen, trees, "Diary").window
    finally:
        depot.process.send_signal(signal.SIGCONT)
    other.quit()
    assert trees.tree(diary) == ()


def test_the_doctor_says_which_sense_each_application_offers(screen, depot, tmp_path):
    depot.open("grid")
    screen.start("xterm", "-title", "Shell")
    screen.window("Shell")
    deskhand = Deskhand(tmp_path / "data", screen)
    [senses] = [line for line in deskhand("doctor").lines if line.get("check") == "senses"]
    assert "its tree" in senses["message"] and "XTerm: pixels only" in senses["message"]


def test_the_setting_for_pixels_keeps_lessons_and_runs_from_asking(screen, depot, person, deskhand):
    depot.open("grid")
    deskhand("settings", "sense", "pixels")
    with deskhand.lesson("look", "Look up the South stock of Boots"):
        person.read(depot.box("cell('Boots', 'South')"))
    for sense, by in (("pixels", "by pixels"), ("auto", "by its tree")):
        deskhand("settings", "sense", sense)
        assert deskhand.ask("Look up the North stock of Glue").status == "done"
        assert by in deskhand("show").steps[0]["looked"][0]


def test_a_window_keeps_its_tree_beside_one_whose_title_begins_with_its_own():
    box = Box(0, 0, 1280, 800)
    windows = [
        Window(number, "Chromium", title, "main", box, pid=7) for number, title in enumerate(("Inbox (2)", "Inbox"))
    ]
    tops = [reader._Top((":1", window.title), window.title, box) for window in windows]
    assert [reader._top_of(tops, window, lambda: windows, False)[0][1] for window in windows] == ["Inbox (2)", "Inbox"]
