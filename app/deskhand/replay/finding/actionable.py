"""Whether an element that was found can take the click: showing, still, enabled and not covered."""

from deskhand.locate.outcome import Found
from deskhand.replay.executor import Executor
from deskhand.screen import matching
from deskhand.screen.element import DRAWN, Element
from deskhand.screen.pixels.canvas import MARGIN
from deskhand.screen.pixels.change import differs, is_restyled
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.pixels.ocr.reading import LATIN_ENDS
from deskhand.screen.screen import BORNE_OUT, Screen
from deskhand.task.display.accessible import State
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box, Point
from deskhand.task.model.locators import slots_sought

# As shares of its box: where else to point at an element whose middle is covered.
CORNERS = ((0.15, 0.2), (0.85, 0.2), (0.15, 0.8), (0.85, 0.8))
# Pixels. Of anything taller, only the place that is pointed at must stay as it was.
TALLEST_WATCHED, AROUND_THE_POINT = 80, 9
UNSETTLED, HIDDEN = "kept moving", "stayed covered"
# A browser's first answer to what lies at a point is a guess.
HIT_TESTS, BETWEEN_HIT_TESTS = 3, 0.03
LONGEST_READ = 80  # characters
PALE_SECONDS = 5.0  # a button that looks disabled is waited for this long, and then pressed all the same


def hindrance(executor: Executor, found: Found) -> str:
    """Return why the element cannot be used yet, or "" if it can."""
    screen, element = found.screen, found.element
    if _is_under_the_cursor(found, screen.frame):
        return UNSETTLED
    if State.DISABLED in (element.control or element).states:
        return "stayed disabled"
    modal = modal_on(screen)
    if modal and not any(map(_is_modal, element.ancestors())) and not element.nearest(frozenset(("menu", "list"))):
        return _covered_by(modal)
    worded = [one for one in _watched(found) if one.told_name and _can_be_read(one, found)]
    if executor.is_current(screen, [one.visible for one in _watched(found)]):
        is_hidden = recogniser.is_loaded() and any(screen.shows(one) < BORNE_OUT for one in worded if one.role in DRAWN)
        return HIDDEN if is_hidden else ""
    # The tree may be behind the picture. The words on the screen can show that it is not.
    if worded:
        return "" if all(screen.shows(one) == 1 for one in worded) else UNSETTLED
    return "" if found.locator.kind in ("field", "area") or not element.name else UNSETTLED


def looks_disabled(found: Found) -> bool:
    """A button may only be pale by design. So this is a reason to wait, and never one to stop."""
    control = found.element.control
    return bool(control and control.role == "button" and not control.handle and control.seems(State.DISABLED))


def free_point(executor: Executor, found: Found) -> tuple[Point | None, str]:
    """Return a point at which the element is on top, or else None and words for what covers it."""
    screen, box, cover = found.screen, found.screen.to_screen(found.element.visible), None
    others = [(round(box.x + x * box.w), round(box.y + y * box.h)) for x, y in CORNERS]
    if control := found.element.control:
        box = screen.to_screen(control.visible)
        others += [(round(box.x + x * box.w), round(box.y + y * box.h)) for x, y in CORNERS]
    for point in (found.point, *others):
        if executor.frame.window_at(point).kind != "tip" and executor.frame.window_at(point).id != screen.window.id:
            continue
        if not (on_top := _cover_at(executor, found, point)):
            return point, ""
        cover = cover or on_top
    return None, _covered_by(cover)


def _cover_at(executor: Executor, found: Found, point: Point) -> Element | None:
    screen, element = found.screen, found.element
    if rival := _overlapping_peer(found, point):
        return None if _is_surely_on_top(executor, found, point) else rival
    for _ in range(HIT_TESTS) if screen.by_handle else ():
        hit = screen.by_handle.get(executor.accessibility.handle_at(screen.window, point))
        own = element.record if element.record and not element.control else element.control or element
        is_beside = hit is not None and not hit.control and own.box.grown(own.box.h).covers(hit.box)
        if (
            hit is None
            or hit.holds(element)
            or own.holds(hit)
            or is_beside
            or not hit.visible.holds(screen.local(point))
        ):
            return None
        executor.wait(BETWEEN_HIT_TESTS)
    return hit if screen.by_handle else None


def _overlapping_peer(found: Found, point: Point) -> Element | None:
    """Return a later button beside the element's own that lies at the same point. It is usually drawn on top."""
    own = found.element.told_control
    peers = own.parent.children if own and own.parent else []
    later = peers[peers.index(own) + 1 :] if own and own in peers else []
    return next((one for one in later if one.role == "button" and one.visible.holds(found.screen.local(point))), None)


def _is_surely_on_top(executor: Executor, found: Found, point: Point) -> bool:
    """Return whether the application names the element each time it is asked. A vague answer or none is not enough."""
    screen, own = found.screen, found.element.control or found.element
    for _ in range(HIT_TESTS):
        hit = screen.by_handle.get(executor.accessibility.handle_at(screen.window, point))
        if hit is None or not own.holds(hit):
            return False
        executor.wait(BETWEEN_HIT_TESTS)
    return True


def _is_modal(element: Element) -> bool:
    return element.role == "dialog" and State.MODAL in element.states and element.is_in_view


def modal_on(screen: Screen) -> Element | None:
    return next(filter(_is_modal, reversed(screen.told)), None)


def words_of_cover(cover: Element) -> str:
    return next((matching.tidy(text.name) for text in cover.texts()), cover.name)[: matching.LONGEST_QUOTE]


def _covered_by(cover: Element | None) -> str:
    words = words_of_cover(cover) if cover else ""
    return f'stayed covered by "{words}"' if words else "stayed covered"


def is_still_there(executor: Executor, found: Found, point: Point) -> bool:
    """Return whether the latest frame still has the element at the point. The pointer may have lit it up."""
    screen, frame = found.screen, executor.frame
    window, under = frame.window(screen.window.id), frame.window_at(point)
    if window is None or window.box != screen.window.box or (under.kind != "tip" and under.id != window.id):
        return False
    if _is_under_the_cursor(found, frame):
        return False
    if frame is screen.frame:
        return True
    now = executor.pixels(window)
    if all(_looks_the_same(screen, now, one, screen.local(point)) for one in _watched(found)):
        return True
    # An icon may unfold a label under the pointer. A record's row may be filled anew, so there only its looks count.
    is_a_tool = found.locator.kind == "icon" and not (found.keys or found.locator.in_row or slots_sought(found.locator))
    return is_a_tool and _is_surely_on_top(executor, found, point)


def _is_under_the_cursor(found: Found, frame: Frame) -> bool:
    boxes = (found.screen.to_screen(one.visible) for one in _watched(found) if one.visible.h <= TALLEST_WATCHED)
    return any(box.overlaps(hidden) for box in (Box.at(found.point), *boxes) for hidden in frame.hidden)


def _looks_the_same(then: Screen, now: Screen, element: Element, point: Point) -> bool:
    box = element.visible if element.visible.h <= TALLEST_WATCHED else Box.at(point).grown(AROUND_THE_POINT)
    if not box.area or not differs(then.canvas, now.canvas, box):
        return True
    inks = element.lines or then.canvas.words_in(box) or [box.grown(-min(MARGIN, box.h // 4))]
    if element.role == "field":  # its border lights up
        return all(
            is_restyled(then.canvas, now.canvas, ink) or not differs(then.canvas, now.canvas, ink) for ink in inks
        )
    return all(is_restyled(then.canvas, now.canvas, ink) for ink in inks) or (
        element.is_text and then.shows(element, now.canvas) == 1
    )


def _watched(found: Found) -> list[Element]:
    return [one for one in (found.element, *found.keys) if one.visible.area]


def _can_be_read(element: Element, found: Found) -> bool:
    """Whether it shows words that the recogniser knows. An icon has a name too."""
    is_seen = element is not found.element or found.locator.kind in ("text", "value")
    words = matching.tidy(element.name)
    return (
        is_seen
        and element.is_text
        and element.is_in_view
        and 1 < len(words) < LONGEST_READ
        and all(ord(c) < LATIN_ENDS for c in words)
    )
