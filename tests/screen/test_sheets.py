"""Pictures of LibreOffice Calc, whose cells are known by their pixels. The cursor is on A1."""

from pathlib import Path

import cv2

from deskhand.locate.outcome import Missing
from deskhand.locate.resolve import SearchHints, resolve
from deskhand.screen.screens import screen_of
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box
from deskhand.task.wording import describe_target
from deskhand.teaching.locators.describer import Describer
from deskhand.teaching.locators.sound_locators import Context
from deskhand.teaching.recording.gestures import Gesture
from deskhand.teaching.recording.lesson_format import Moment
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.steps.builder import StepBuilder


def sheet(name):
    return Frame(cv2.imread(str(Path(__file__).with_name(f"sheet-{name}.png"))), (), (0, 0), 0)


def cell(x, row):
    return Box(x, 152 + 17 * row, 36, 15)


def taught(frame, said, clicked):
    builder = StepBuilder(Sentence(said), lambda step: None, lambda doubt: None)
    for gesture in (Gesture("click", 0, 0, clicked.centre), Gesture("type", 0, 0, text="7"), None):
        builder.feed(Moment((frame,), gesture))
    return builder.steps[0].target


def point(target, frame, **values):
    return resolve(target, screen_of(frame, frame.whole), values, SearchHints()).point


def test_a_cell_goes_by_the_users_heading_though_the_cursor_breaks_a_rule():
    target = taught(sheet("long"), "Set the quantity of Ladder to 7", cell(140, 9))
    assert describe_target(target, {}) == "the cell under Quantity in the row of {item}"
    assert cell(140, 2).holds(point(target, sheet("long"), item="Hammer"))


def test_a_row_that_is_added_goes_below_the_last_and_never_over_it():
    target = taught(sheet("short"), "Add 7 to the list", cell(40, 10))
    assert describe_target(target, {}) == "the next empty cell under Item"
    assert cell(40, 14).holds(point(target, sheet("long")))


def test_the_formula_bar_is_not_taken_for_the_heading_that_it_shows():
    target, scrolled = taught(sheet("short"), "Add 7 to the list", cell(40, 10)), sheet("long")
    scrolled.image[cell(40, 1).grown(6, -2).slices] = 255
    assert isinstance(resolve(target, screen_of(scrolled, scrolled.whole), {}, SearchHints()), Missing)


def test_the_heading_is_found_also_where_the_formula_bar_is_read_first():
    target = taught(frame := sheet("narrow"), "Add 7 to the list", cell(46, 5))
    assert describe_target(target, {}) == "the next empty cell under Item"
    assert cell(46, 5).grown(4).holds(point(target, frame))


def test_a_spot_that_stands_in_for_an_empty_cell_must_be_empty_too():
    screen = screen_of(frame := sheet("narrow"), frame.whole)
    locators = Describer(screen, cell(46, 5).centre, Context(Sentence("Add 7"), types_next=True)).locators()
    assert {one.vacant for one in locators if one.kind == "spot" and one.scopes} == {True}
