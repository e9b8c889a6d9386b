"""Scrolling shows every row, wherever the list stood at first."""

import contextlib

import pytest

from deskhand.replay.executor import Executor
from deskhand.replay.finding.scrolling import DOWN, UP, Pane
from deskhand.replay.observer import Supervision
from support.fakes.fake_desktop import FakeDesktop
from support.fakes.paper import WINDOW, Paper, box, text

ROWS, IN_VIEW, ROWS_A_NOTCH = 60, 12, 3


class Scrolled(FakeDesktop):
    def wheel(self, notches):
        self.app.top = min(max(self.app.top + ROWS_A_NOTCH * notches[1], 0), ROWS - IN_VIEW)


@pytest.mark.parametrize("left", [1, 2, 20])
def test_a_turn_that_met_the_end_is_no_measure_for_the_way_back(left):
    def page(app):
        return [text(f"Order {1000 + 37 * (app.top + line)}", 40, 50 + 32 * line) for line in range(IN_VIEW)]

    app, seen = Paper(page, top=ROWS - IN_VIEW - left), set()
    with contextlib.closing(Executor(Scrolled(app), Supervision(clock=app.clock))) as executor:
        executor.look()
        pane = Pane(executor, executor.pixels(WINDOW).canvas, (80, 220))
        for way in (DOWN, UP):
            for _ in pane.pages(way):
                seen |= set(range(app.top, app.top + IN_VIEW))
    assert seen == set(range(ROWS))


class Endless(FakeDesktop):
    def wheel(self, notches):
        self.app.top += ROWS_A_NOTCH * notches[1]


@pytest.mark.parametrize(("label", "goes_on"), [("{}", False), ("Order {}", True)])
def test_a_small_sheet_ends_where_only_its_row_numbers_go_on(label, goes_on):
    def page(app):
        for line in range(8):
            yield text(label.format(101 + app.top + line), 20, 55 + 32 * line)
            yield from (box("item", (120 + 100 * column, 50 + 32 * line, 100, 32)) for column in range(5))

    app = Paper(page, top=0)
    with contextlib.closing(Executor(Endless(app), Supervision(clock=app.clock))) as executor:
        executor.look()
        pages = list(Pane(executor, executor.pixels(WINDOW).canvas, (80, 220)).pages(DOWN, most=5))
    assert len(pages) == (5 if goes_on else 2)
