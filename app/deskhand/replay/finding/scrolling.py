"""Turns the pages of a pane."""

from collections import Counter
from collections.abc import Iterator

from deskhand.replay.executor import Executor
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.change import changed_boxes, new_items, scrolled_by
from deskhand.screen.pixels.layout import ALIGNED
from deskhand.task.display.geometry import Box, Point
from deskhand.task.model.locators import Locator
from deskhand.task.model.steps import Place

DOWN, UP, RIGHT, LEFT = (0, 1), (0, -1), (1, 0), (-1, 0)
# A pane that has not begun to move by then is at its end.
WHEEL_REACTION = 0.3
# On a busy machine an application may simply not have had its turn, so a search for namesakes waits longer.
BUSY_REACTION = 2.0
# Of the pane's height. The rest overlaps, so that no row is only ever seen cut in two.
PAGE_SHARE = 0.72
# In text heights. Chromium's 120 pixels are the most that a notch was seen to scroll.
LONGEST_NOTCH = 11
MOST_PAGES = 150
MOST_NOTCHES = 30
# Seconds: for the pointer to be noticed, for a pane to be still, and the longest wait for that.
ARRIVAL, STILL, LONGEST_SCROLL = 0.04, 0.09, 1.5
# A thorough search waits so many times the pane's slowest reaction.
SLOWER = 3
SHEET_CELLS, SHEET_COLUMNS = 20, 4  # at least so many show, also in a small window
SCROLL_BAR = 7  # pixels
# In text heights: the widest gap in a list, and the smallest pane.
LIST_GAP, SMALLEST_PANE = 3, 6
MOST_PANES = 3
# Pixels: the wheel is turned this far inside the window where it can be, and at least the second.
WINDOW_MARGIN, WINDOW_EDGE = 20, 4
# In text heights: where the wheel may be turned instead, the nearest first.
ASIDE = [(dx, 0) for dx in (0, 2, 4, 6, -2, -4, -6, 10, -10, -20)] + [(0, dy) for dy in (2, -2, 4, -4)]
# Pixels across and down that stand for a point.
POINT = 8, 3


class Pane:
    """Whatever scrolls under one point of a window."""

    def __init__(self, executor: Executor, canvas: Canvas, point: Point, thorough: bool = False) -> None:
        """`thorough` makes it wait longer on a busy machine, so that no row of a list is missed."""
        self._executor, self._point, self._thorough = executor, point, thorough
        self.canvas = canvas
        self.box: Box | None = None  # known once it has moved
        self.notches = 0  # net, down or right
        self._notch_pixels: dict[bool, float] = {}
        self._last_turn: dict[Point, float] = {}  # its way, and the pixels that each notch gave
        self._slowest = 0.0  # of its reactions

    def pages(self, way: Point, most: int = MOST_PAGES) -> Iterator[Canvas]:
        """Each further page, until the pane stops."""
        idle = 0
        for _ in range(most):
            before = self.canvas
            if not self._moved_on() and not self.turn(way, self._notches_for_a_page(way)):
                return
            yield self.canvas
            # A spreadsheet never ends, but past its data only the row numbers change.
            empty = _only_numbers_empty_rows(before, self.canvas)
            idle = idle + 1 if empty and sum(way) > 0 else 0
            if idle == 2:
                return

    def _notches_for_a_page(self, way: Point) -> int:
        if self.box and (pixels := self._notch_pixels.get(bool(way[0]))):
            return min(max(int(PAGE_SHARE * (self.box.w if way[0] else self.box.h) / pixels), 1), MOST_NOTCHES)
        # Nothing is measured yet, but the pane is at least as tall as the list that runs through the point.
        em = self.canvas.text_height
        return 1 if way[0] else max(int(_list_height(self.canvas, self._point) / (LONGEST_NOTCH * em)), 1)

    def turn(self, way: Point, count: int) -> bool:
        """Whether the pane moved."""
        executor = self._executor
        if (point := harmless_point(self.canvas, self._point)) is None:
            return False
        if executor.frame.pointer != (on_screen := self.canvas.to_screen(Box.at(point))[:2]) or self.box is None:
            executor.move(on_screen)
            executor.wait(ARRIVAL)
        before = self._look()
        executor.wheel((way[0] * count, way[1] * count))
        after, deadline = before, executor.now() + BUSY_REACTION
        while True:
            # What stirs first may be no answer to the wheel, but a row that lights up under the pointer.
            if executor.now() > deadline or not self._reacts(after):
                if after is not before and new_items(before, after):  # it set a value instead: put that back
                    executor.wheel((-way[0] * count, -way[1] * count))
                return False
            executor.settle(STILL, LONGEST_SCROLL)
            after = self._look()
            changes, shift = changed_boxes(before.image, after.image), scrolled_by(before, after)
            if changes and (shift is not None or len(new_items(before, after)) >= 2):
                break
        self.box = Box.around([*changes, *filter(None, [self.box])])
        # A turn that met the pane's end moved it less than a whole one would. So it counts once the next has moved too.
        if pixels := self._last_turn.get(way):
            self._notch_pixels[bool(way[0])] = max(self._notch_pixels.get(bool(way[0]), 0), pixels)
        self._last_turn = {way: abs(sum(shift)) / count} if shift else {}
        self.notches += count * sum(way)
        return True

    def _moved_on(self) -> bool:
        """Smooth scrolling that faltered was taken for at rest. Another turn now would pass over rows unseen."""
        if self.box is None:
            return False
        before = self.canvas
        self._executor.settle(STILL, LONGEST_SCROLL)
        return self._look() is not before and self._stirred(before) and scrolled_by(before, self.canvas) is not None

    def _reacts(self, before: Canvas) -> bool:
        executor, started = self._executor, self._executor.now()
        patience = max(WHEEL_REACTION, SLOWER * self._slowest * self._thorough)
        executor.clock.is_busy()  # the next call tells of the time since
        while not executor.until(lambda frame: frame is not before.frame and self._stirred(before), patience):
            if not self._thorough or not executor.clock.is_busy() or executor.now() - started > BUSY_REACTION:
                return False
        self._slowest = min(max(self._slowest, executor.now() - started), BUSY_REACTION)
        return True

    def _stirred(self, before: Canvas) -> bool:
        """More than a scroll bar that shows itself."""
        return any(min(box.w, box.h) > SCROLL_BAR for box in changed_boxes(before.image, self._look().image))

    def _look(self) -> Canvas:
        frame = self._executor.frame
        self.canvas = self._executor.pixels(frame.window(self.canvas.window.id) or self.canvas.window).canvas
        return self.canvas


def _list_height(canvas: Canvas, point: Point) -> int:
    here = Box.at(point)
    if not (first := min((item.box for item in canvas.phrases), key=here.distance, default=None)):
        return 0
    run = first
    for box in sorted((item.box for item in canvas.phrases if abs(item.box.x - first.x) <= 2), key=first.distance):
        if box.gap_y(run) <= LIST_GAP * canvas.text_height:
            run = Box.around([run, box])
    return run.h


def _looks_like_a_sheet(canvas: Canvas) -> bool:
    """It has many empty cells or, where it is drawn without a grid, a line of wide boxes with one letter in each."""
    held = {box: canvas.inside(box) for box in canvas.surfaces}
    lettered = (box for box, items in held.items() if len(items) == 1 and items[0].box.w < box.h < box.w / 2)
    columns = max(Counter(box.bottom for box in lettered).values(), default=0)
    return columns >= SHEET_COLUMNS or sum(not items for items in held.values()) >= SHEET_CELLS


def _only_numbers_empty_rows(before: Canvas, after: Canvas) -> bool:
    if not _looks_like_a_sheet(after):
        return False
    if not (new := [item.box for item in new_items(before, after) if not item.is_icon and item.box.w > item.box.h / 2]):
        return True
    middle = new[len(new) // 2]
    astray = [box for box in new if box.gap_x(middle) > 0 and box.gap_y(middle) > 0]
    return len(astray) <= 2 and not any(map(str.isalpha, after.read(middle).text))


def wheel_points(target: Locator, place: Place, canvas: Canvas) -> list[Point]:
    """Return the points at which the target's pane may be, the likeliest first."""
    taught = [*filter(None, [target.hiding.wheel]), target.box.centre]
    shares = [(x / max(place.size[0], 1), y / max(place.size[1], 1)) for x, y in taught]
    zoom = canvas.text_height / (place.text_height or canvas.text_height)
    points = [(round(x * zoom), round(y * zoom)) for x, y in taught]
    points += [(round(x * canvas.box.w), round(y * canvas.box.h)) for x, y in (*shares, (0.5, 0.5))]
    points += [box.centre for box in canvas.surfaces[::-1] if min(box.w, box.h) > SMALLEST_PANE * canvas.text_height][
        :MOST_PANES
    ]
    inner = canvas.box.grown(-min(canvas.box.w / 4, canvas.box.h / 4, WINDOW_MARGIN))
    return [point for point in points if inner.holds(point)]


def harmless_point(canvas: Canvas, near: Point) -> Point | None:
    """Over a drop-down list, a spinner or a slider the wheel changes a value, and text lights up under the pointer."""
    em, fallback = round(canvas.text_height), None
    for dx, dy in ASIDE:
        spot = Box.at((near[0] + dx * em, near[1] + dy * em))
        if not canvas.box.grown(-WINDOW_EDGE).covers(spot) or any(box.overlaps(spot) for box in canvas.covered):
            continue
        control = canvas.control_around(spot)
        if canvas.window.kind == "popup" or control is None or _is_row(canvas, control):
            fallback = fallback or (spot.x, spot.y)
            if not any(
                item.box.grown(ALIGNED, SMALLEST_PANE * em).overlaps(spot) for item in canvas.items
            ) and _same_pane(canvas, near, spot):
                return spot.x, spot.y
    return fallback


def _same_pane(canvas: Canvas, point: Point, spot: Box) -> bool:
    """A border between the two may be the edge of the pane."""
    surface = canvas.enclosure(Box.at(point).grown(*POINT))
    return surface is None or surface.covers(spot)


def _is_row(canvas: Canvas, control: Box) -> bool:
    """Rows and cells touch others of their width; a stripe has its like one row on."""
    alike = [box for box in canvas.surfaces if abs(box.x - control.x) <= ALIGNED and abs(box.w - control.w) <= ALIGNED]
    wide = control.w > canvas.box.w / 2
    return wide or any(box != control and box.gap_y(control) <= ALIGNED for box in alike)
