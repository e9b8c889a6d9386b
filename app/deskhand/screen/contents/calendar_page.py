"""Reads one month of a calendar from the screen, by the layout of its days and not by any markup."""

import contextlib
import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass

from deskhand.screen.contents.displayed import name_of, read_in
from deskhand.screen.element import Element
from deskhand.screen.matching import tidy
from deskhand.screen.screen import Screen
from deskhand.task.display.geometry import Box
from deskhand_resources import month_names

# The days shown from the neighbouring months never include the 15th, so a page has it only once.
MIDDLE, WEEK, MOST_WEEKS = 15, 7, 6
# The title is at most HEADER_ROWS rows above the first week. Rows are at most WIDEST_STEP text heights apart.
HEADER_ROWS, WIDEST_STEP = 3.5, 12


@dataclass(frozen=True)
class CalendarPage:
    screen: Screen
    middle: Box  # the box of the 15th
    step: tuple[float, float]  # pixels from one day to the next, and from one week to the next
    column: int  # the column of the 15th, counted from 0
    year: int = 0
    month: int = 0

    @property
    def number(self) -> int:
        """The month's number counted across years, so that two pages can be subtracted."""
        return 12 * self.year + self.month

    def cell(self, day: int) -> Box:
        week, column = divmod(self.column + day - MIDDLE, WEEK)
        x, y = self.middle.cx + (column - self.column) * self.step[0], self.middle.cy + week * self.step[1]
        return Box.spanning(x - self.step[0] / 2, y - self.step[1] / 2, x + self.step[0] / 2, y + self.step[1] / 2)

    @property
    def grid(self) -> Box:
        first = self.cell(MIDDLE - self.column - 2 * WEEK)
        return Box.spanning(first.x, first.y, first.x + WEEK * self.step[0], first.y + MOST_WEEKS * self.step[1])

    @property
    def header(self) -> Box:
        grid = self.grid.grown(self.step[0], 0)
        return Box.spanning(grid.x, grid.y - HEADER_ROWS * self.step[1], grid.right, grid.y).clipped(self.screen.box)

    def day_at(self, point: tuple[int, int]) -> datetime.date | None:
        """Return the date at the point. A greyed day belongs to the previous or the next month."""
        days = range(MIDDLE - self.column - 3 * WEEK, MIDDLE + 4 * WEEK)
        day = next((day for day in days if self.cell(day).holds(point)), None)
        first = datetime.date(self.year, self.month, 1)
        return None if day is None or not self.grid.holds(point) else first + datetime.timedelta(days=day - 1)

    def element_of(self, day: int) -> Element | None:
        cell = self.cell(day)
        there = [
            one for one in self.screen.elements if (one.is_text or one.role == "image") and cell.holds(one.box.centre)
        ]
        named = [one for one in there if _number(one) == day]
        # From pixels, a lone digit or a circled day can be misread as anything, so its position decides.
        return next(iter(named or ([] if self.screen.is_exact else there)), None)


def pages_in(screen: Screen, thorough: bool = True) -> list[CalendarPage]:
    """Return the calendar pages on the screen. With `thorough`, try the pixels if the tree has none."""
    pages = list(_pages(screen))
    return pages or (list(_pages(screen.pixels)) if thorough and screen.is_exact else [])


def _pages(screen: Screen) -> Iterator[CalendarPage]:
    def places(day: int) -> list[Element]:
        if screen.is_exact:
            return [text for text in screen.texts if text.visible.area and _number(text) == day]
        return screen.find_text(str(day), screen.root, True)

    # From pixels the 15th may be unreadable when it is marked as today or as chosen. The 16th or 17th is used then.
    for anchor in (MIDDLE,) if screen.is_exact else (MIDDLE, MIDDLE + 1, MIDDLE + 2):
        pages = [page for middle in places(anchor) if (page := _page_around(screen, middle, anchor))]
        if pages:
            yield from pages
            return


def _page_around(screen: Screen, anchor: Element, day: int) -> CalendarPage | None:
    box, reach = anchor.box, WIDEST_STEP * max(anchor.box.h, 1)
    small = [text for text in screen.texts if text is not anchor and text.visible.area and text.box.w < 2 * box.w + 2]
    under = [text for text in small if text.box.gap_x(box) < 0 and 0 < text.box.cy - box.cy < reach]
    below = next((text for text in sorted(under, key=lambda one: one.box.y)[:2] if _number(text) == day + WEEK), None)
    if below is None:
        return None
    level = (text for text in small if text.box.same_row(box) and abs(text.box.cx - box.cx) < WEEK * reach)
    week = {
        number - day: text.box.cx - box.cx
        for text in level
        if (number := _number(text)) and 0 < abs(number - day) < WEEK
    }
    steps = sorted(offset / days for days, offset in week.items() if offset / days > 0)
    if len(steps) < WEEK // 2:
        return None
    across = steps[len(steps) // 2]
    in_line = [0, *(days for days, offset in week.items() if abs(offset - days * across) < across / 3)]
    if max(in_line) - min(in_line) != WEEK - 1:
        return None
    shifted = CalendarPage(screen, box, (across, below.box.cy - box.cy), -min(in_line))
    page = CalendarPage(screen, shifted.cell(2 * MIDDLE - day), shifted.step, (shifted.column + MIDDLE - day) % WEEK)
    for title in _titles(page):
        if found := _month_in(title):
            return CalendarPage(screen, page.middle, page.step, page.column, *found)
    return None


def _titles(page: CalendarPage) -> Iterator[str]:
    """Yield readings of the calendar's title. The month may be in a drop-down list, and the year in a field."""
    screen, header = page.screen, page.header
    there = [one for one in screen.elements if one.visible.area and header.holds(one.box.centre)]
    there = sorted((one for one in there if not holds_a_date(one)), key=lambda one: -one.box.cy)
    if screen.is_exact:
        drawn = [one for one in there if one.value or (one.is_text and one.box.w > one.box.h)]
        yield " ".join(one.value or one.name for one in drawn)
    lines = sorted(screen.canvas.words_in(header), key=lambda box: -box.cy)
    yield " ".join(
        [*(read_in(screen, line) for line in lines if line.w > 1.5 * line.h), *(one.value or "" for one in there)]
    )


def holds_a_date(element: Element) -> bool:
    """Return whether the element holds a date, as the calendar's own field does, which may lie just above the title."""
    return len(re.findall(r"\d+", element.value or "")) > 1


def _month_in(title: str) -> tuple[int, int] | None:
    """Return the first year and the first month in the title, as those are the nearest to the days."""
    year = re.search(r"(?<!\d)(?:19|20|21)\d\d(?!\d)", title)
    months = (month_names().get(word.casefold()) for word in re.findall(r"[^\W\d_]{3,}", title))
    month = next(filter(None, months), None)
    return (int(year[0]), month) if year and month else None


def _number(text: Element) -> int | None:
    with contextlib.suppress(ValueError):
        return int(tidy(text.name) or name_of(text)) if text.box.w < WIDEST_STEP * text.box.h else None
    return None


def marks_at_ends(screen: Screen, title: Element) -> list[Element]:
    """Return the arrows that pixels have taken for a part of the month's name or of the year, as in "< May >"."""
    words = screen.canvas.words_of(title.box) if len(title.lines) == 1 else ()
    ends = zip((words[0], words[-1]), (title.name[:1], title.name[-1:]), strict=True) if len(words) > 1 else ()
    return [Element("image", box, parent=title.parent) for box, sign in ends if box.w <= box.h and not sign.isalnum()]
