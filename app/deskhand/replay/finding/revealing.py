"""Scrolls a window until an element shows, whether or not that is in a list."""

from collections.abc import Iterator

from deskhand.locate.outcome import Found
from deskhand.replay.executor import Executor
from deskhand.replay.finding.scrolling import DOWN, LEFT, RIGHT, UP, Pane, wheel_points
from deskhand.screen.element import Element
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


def sweep(
    executor: Executor, target: Locator, place: Place, screen: Screen, lanes: dict[Locator, Box]
) -> Iterator[tuple[str, Screen]]:
    """Scroll each pane that may have the target to its ends, and yield each view with the way that led to it."""
    canvas, tried = screen.canvas, list[Box]()
    for point in wheel_points(target, place, canvas):
        if any(box.holds(point) for box in tried):
            continue
        pane, known = Pane(executor, canvas, point, thorough=bool(slots_sought(target))), set(lanes)
        for turn, way in enumerate((DOWN, UP, DOWN, RIGHT, LEFT)):
            # Rows can be judged only with their column's heading, which may have been above the view.
            if (turn == 2 and set(lanes) == known) or (way[0] and tried):
                continue
            for page in pane.pages(way):
                if way[0]:
                    lanes.clear()
                yield WAYS[way], executor.screen(page.window)
        canvas = pane.canvas
        tried.append(pane.box or Box.at(point).grown(STILL_PANE * canvas.text_height))


def reveal(executor: Executor, screen: Screen, element: Element) -> None:
    """Scroll towards an element that the tree knows of."""
    before = executor.frame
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


def scroll_clear(executor: Executor, found: Found) -> None:
    """Turn the wheel so that the element comes out from under a bar, or from the edge of its pane."""
    screen, element = found.screen, found.element
    middle = element.visible.centre[0], screen.box.centre[1]
    Pane(executor, screen.canvas, middle).turn(DOWN if element.box.cy > screen.box.cy else UP, 1)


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
