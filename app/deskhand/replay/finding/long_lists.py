"""Looks through a list that is longer than its pane: for a record, and for a namesake of one."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future

from deskhand.locate.outcome import Ambiguous, Found, Outcome
from deskhand.locate.record_lists import has_same_neighbours
from deskhand.replay.executor import Executor
from deskhand.replay.finding.scrolling import DOWN, LEFT, RIGHT, UP, Pane, wheel_points
from deskhand.replay.observer import in_background
from deskhand.screen.element import Element
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.change import is_same_row, scrolled_by
from deskhand.screen.screen import Screen
from deskhand.task.display.geometry import Box, Point
from deskhand.task.model.locators import Locator, slots_sought
from deskhand.task.model.steps import Place

# In text heights: a pane that did not move is taken to reach this far around the pointer.
STILL_PANE = 8
WAYS = {DOWN: "down", UP: "up", RIGHT: "right", LEFT: "left"}
# A pane shows more than so many rows, and the wheel is turned so many pixels inside it.
LEAST_ROWS, INSET = 3, 9
SCROLL_TO_SECONDS = 0.5


class Lists:
    def __init__(self, executor: Executor, locate: Callable[[Screen], Outcome]) -> None:
        self._executor, self._locate = executor, locate

    def _page(self, canvas: Canvas, is_exact: bool) -> Screen:
        return (self._executor.screen if is_exact else self._executor.pixels)(canvas.window)

    def pages(
        self, target: Locator, place: Place, screen: Screen, lanes: dict[Locator, Box]
    ) -> Iterator[tuple[str, Outcome]]:
        """Scrolls each likely pane to its ends, and gives what each page has."""
        canvas, tried = screen.canvas, list[Box]()
        for point in wheel_points(target, place, canvas):
            if any(box.holds(point) for box in tried):
                continue
            pane, known = Pane(self._executor, canvas, point, thorough=bool(slots_sought(target))), set(lanes)
            for turn, way in enumerate((DOWN, UP, DOWN, RIGHT, LEFT)):
                # Rows can be judged only with their column's heading, which may have been above the view.
                if (turn == 2 and set(lanes) == known) or (way[0] and tried):
                    continue
                for page in pane.pages(way):
                    if way[0]:
                        lanes.clear()
                    yield WAYS[way], self._locate(self._page(page, screen.is_exact))
            canvas = pane.canvas
            tried.append(pane.box or Box.at(point).grown(STILL_PANE * canvas.text_height))

    def reveal(self, screen: Screen, element: Element) -> None:
        """Scroll towards an element that the tree knows of."""
        executor, before = self._executor, self._executor.frame
        handle = next((one.handle for one in (*element.walk(), *element.ancestors()) if one.handle), "")
        if executor.accessibility.scroll_to(handle) and executor.until(
            lambda frame: frame is not before, SCROLL_TO_SECONDS
        ):
            return
        view = next(
            one.visible for one in element.ancestors() if one.visible.h > LEAST_ROWS * element.box.h or not one.parent
        )
        pane = Pane(
            executor,
            screen.canvas,
            (min(max(element.box.centre[0], view.x + INSET), view.right - INSET), view.centre[1]),
        )
        next(pane.pages(_way_to(element, view)), None)

    def scroll_clear(self, found: Found) -> None:
        """Turn the wheel so that the element comes out from under a bar, or from the edge of its pane."""
        screen, element = found.screen, found.element
        middle = element.visible.centre[0], screen.box.centre[1]
        Pane(self._executor, screen.canvas, middle).turn(DOWN if element.box.cy > screen.box.cy else UP, 1)

    def namesake_of(self, found: Found) -> tuple[Screen, tuple[Box, ...]] | None:
        """Another match in the rest of the pane, with the first if both show."""
        executor, origin = self._executor, found.screen.canvas
        pane = Pane(executor, origin, found.element.box.centre, thorough=True)
        own = Box.around(one.box for one in (found.element, *found.keys) if one.box.same_row(found.element.box))

        def check(page: Screen, shown: Box) -> tuple[Screen, tuple[Box, ...]] | None:
            outcome = self._locate(page)
            if isinstance(outcome, Ambiguous):
                return page, tuple(one.box for one in outcome.elements)
            if not isinstance(outcome, Found) or not outcome.element.is_in_view:
                return None
            if page.is_exact and found.screen.is_exact and has_same_neighbours(found.element, outcome.element):
                return None
            box = outcome.element.box
            shift = box.x - found.element.box.x, box.y - found.element.box.y
            return None if is_same_row(origin, own, page.canvas, shift, shown) else (page, (box,))

        def pages() -> Iterator[Canvas]:
            yield from pane.pages(DOWN)
            # Going back a notch too far shows at once whether there is anything above.
            if pane.turn(UP, pane.notches + 1) and scrolled_by(origin, pane.canvas):
                yield pane.canvas
                yield from pane.pages(UP)

        reading: Future[tuple[Screen, tuple[Box, ...]] | None] | None = None
        for page in pages():  # each is read while the next is being turned to
            if reading and (other := reading.result()):
                return other
            reading = in_background(check, self._page(page, found.screen.is_exact), pane.box or page.box)
        return reading.result() if reading else None


def _way_to(element: Element, view: Box) -> Point:
    box = element.box
    if not box.area:  # a row that is not laid out is above those that are, or below them
        row = element.record or element
        earlier = row.parent.children[: row.parent.children.index(row)] if row.parent else []
        return (
            DOWN
            if any(one.visible.area and one.children[0].role != "header" for one in earlier if one.children)
            else UP
        )
    if view.y <= box.y and box.bottom <= view.bottom:
        return RIGHT if box.cx > view.cx else LEFT
    return DOWN if box.cy > view.cy else UP
