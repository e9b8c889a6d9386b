"""The back end reads a stand-in for UI Automation. The last tests ask it through the real helper process."""

import contextlib
import os
import re
import subprocess
import sys
import time
from functools import partial

import pytest

from deskhand.desktop.portable import native_trees
from deskhand.desktop.portable.native_trees import NativeTrees
from deskhand.desktop.portable.tree_reader import TreeReader
from deskhand.desktop.win32 import user32
from deskhand.screen.screens import screen_of
from deskhand.screen.sheets.grid import Grid
from deskhand.task.display.accessible import State
from deskhand.task.display.frame import Window
from deskhand.task.display.geometry import Box
from deskhand.task.display.sheet import CellAt
from deskhand.task.errors import Stuck
from support.fakes.stored_screens import load
from support.systems.through import SPACE, SYSTEMS, tree_through
from support.systems.uia import ExcelGrid, UiaElement, calls_on

WINDOW = Window(1, "msedge", "Shop", "main", Box(0, 0, 800, 600), pid=7)
ROWS = [["Name", "Limit"], *([f"Customer {number}", str(number)] for number in range(1, 60))]


def holding(text, **more):
    return {"IsValuePatternAvailable": True, "ValueValue": text, "ValueIsReadOnly": False} | more


def in_a_page(*children):
    address = holding("https://shop.example/orders?page=2", ValueIsReadOnly=True, FrameworkId="Chrome")
    return UiaElement("Window", "Shop", [UiaElement("Document", "Shop", children, **address)])


def read(root):
    return TreeReader(calls_on(root)).read(WINDOW, SPACE)


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_text_of_a_page_stays_a_text_also_in_its_cells(system):
    frame = load("django")
    wanted = [one.name.strip() for one in screen_of(frame, frame.active).texts]
    frame.trees[frame.active.id] = tree_through(system, frame.trees[frame.active.id])
    found = " ".join(one.name for one in screen_of(frame, frame.active).texts).casefold()
    words = (word for text in wanted for word in re.findall(r"\w+", text.casefold()))
    assert len(wanted) > 100 and [word for word in words if word not in found] == []


def test_a_page_tells_its_address_and_whether_it_is_busy():
    reading = read(in_a_page(UiaElement("Group", AriaRole="group", AriaProperties="atomic=false;busy=true")))
    assert (reading.page, reading.tree[-1].states) == ("https://shop.example/orders?page=2", State.BUSY)


def test_the_completed_part_of_a_field_is_seen_to_be_selected():
    focused = holding("Portland", HasKeyboardFocus=True, IsTextPatternAvailable=True)
    assert read(in_a_page(UiaElement("Edit", selected=(4, 8), **focused))).tree[-1].states == (
        State.FOCUSED | State.HAS_SELECTION
    )
    assert State.ALL_SELECTED in State(read(in_a_page(UiaElement("Edit", selected=(0, 8), **focused))).tree[-1].states)


def test_a_text_area_has_lines_in_a_page_and_in_a_dialog(monkeypatch):
    monkeypatch.setattr(user32, "is_multiline", lambda handle: handle == 5)
    area = UiaElement("Edit", **holding("", AriaRole="textbox", AriaProperties="multiline=true"))
    edits = [UiaElement("Edit", **holding("", ClassName="Edit", NativeWindowHandle=handle)) for handle in (5, 6)]
    parts = read(in_a_page(area)).tree[2:] + read(UiaElement("Window", "", edits)).tree[1:]
    assert [bool(part.states & State.MULTILINE) for part in parts] == [True, True, False]


def test_a_box_that_suggests_is_a_field_and_a_select_is_none():
    boxes = (UiaElement("ComboBox", **holding("Gr", IsTextPatternAvailable=types)) for types in (True, False))
    assert [(part.role, part.value) for part in read(in_a_page(*boxes)).tree[2:]] == [
        ("field", "Gr"),
        ("dropdown", "Gr"),
    ]


def test_a_document_tells_its_text_and_where_its_caret_is():
    page = UiaElement("Document", "Page 1", selected=(7, 10), text="Hello,\nAna Lima", IsTextPatternAvailable=True)
    reader = TreeReader(calls_on(UiaElement("Window", "Letter", [page])))
    part = reader.read(WINDOW, SPACE).tree[-1]
    assert (part.value, part.states) == ("Hello,\nAna Lima", State.MULTILINE | State.WRITABLE)
    assert reader.selection(part.handle) == (7, 10)


def test_a_large_grid_is_not_fetched():
    grid = UiaElement("DataGrid", "", [cell := UiaElement("DataItem")], GridRowCount=90_000, GridColumnCount=20)
    assert (read(UiaElement("Window", "", [grid])).tree[-1].states, cell.fetched) == (State.PARTIAL, 0)


def excel(known=None):
    sheet = UiaElement("Pane", "Sheet Limits", [ExcelGrid(ROWS, CellAt(2, 1), known)], AutomationId="Limits")
    return calls_on(UiaElement("Window", "Limits - Excel", [sheet]))


@contextlib.contextmanager
def sheet_of(connect):
    with contextlib.closing(NativeTrees(connect, lambda: SPACE)) as trees:
        assert trees.tree(WINDOW)
        yield trees.sheet(WINDOW)


@pytest.fixture(autouse=True)
def this_module_can_be_imported_by_the_helper(monkeypatch):
    monkeypatch.syspath_prepend(os.fspath(__file__).rpartition("/tests/")[0])


@pytest.mark.slow
def test_a_sheet_gives_its_cells_also_out_of_view():
    with sheet_of(excel) as sheet:
        assert (sheet.name, sheet.cursor(), sheet.has_focus(), sheet.at((70, 5))) == ("Limits", (2, 1), True, (0, 1))
        assert (Grid(sheet).free_row, Grid(sheet).headings_like("Limit")) == (60, [(0, 1)])
        assert sheet.state(CellAt(2, 1)) == ("2", None, Box(64, 40, 64, 20), True)
        assert (sheet.state(CellAt(50, 0)).text, sheet.state(CellAt(50, 0)).box.area) == ("Customer 50", 0)


@pytest.mark.slow
def test_a_cell_that_is_not_told_is_never_taken_for_an_empty_one():
    with sheet_of(partial(excel, 10)) as sheet, pytest.raises(Stuck, match="does not tell"):
        assert Grid(sheet).free_row


class Hanging:
    describe = handle_at = selection = None

    def read(self, window, space):
        time.sleep(600)

    def scroll_to(self, handle):
        return os.getpid() != int(handle)


@pytest.mark.slow
def test_an_application_that_hangs_costs_one_wait_and_a_fresh_helper_serves_the_others(monkeypatch):
    monkeypatch.setattr(native_trees, "READING_SECONDS", 0.3)
    with contextlib.closing(NativeTrees(Hanging, lambda: SPACE)) as trees:
        assert trees.tree(WINDOW) == ()
        assert trees.tree(WINDOW, lambda: pytest.fail("it was asked again")) == ()
        assert trees.scroll_to(str(os.getpid()))


def hanging_with_a_pipe_that_outlives_it(folder):
    waiting = f"import os, time\nwhile os.path.exists({str(folder)!r}): time.sleep(0.1)"
    subprocess.Popen([sys.executable, "-c", waiting], stdin=subprocess.DEVNULL)
    return Hanging()


@pytest.mark.slow
def test_a_killed_helper_whose_pipe_stays_open_does_not_hold_up_the_next(monkeypatch, tmp_path):
    monkeypatch.setattr(native_trees, "READING_SECONDS", 0.3)
    connect = partial(hanging_with_a_pipe_that_outlives_it, tmp_path)
    with contextlib.closing(NativeTrees(connect, lambda: SPACE)) as trees:
        trees.tree(WINDOW)
        is_answered = trees.scroll_to(str(os.getpid()))
    tmp_path.rmdir()
    assert is_answered
