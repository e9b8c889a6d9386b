"""Reads the hint that an application shows for what is under the pointer: a link's address, or an icon's tooltip."""

from collections.abc import Callable

from deskhand.agent.safety.consequences import ActionTarget, site_of
from deskhand.replay.acting.mouse import HOVER_SECONDS
from deskhand.replay.executor import Executor
from deskhand.replay.finding.scrolling import BUSY_REACTION
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.change import changed_boxes
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box
from deskhand_resources import vocabulary

# Chromium shows a link's address after 80 ms and fades it in for 120 ms. Toolkits show a tooltip after 500 to 700 ms.
LINK_SECONDS, FADE_SECONDS, TOOLTIP_SECONDS = 0.5, 0.2, 0.9
# A link's address appears within this many pixels of the bottom of a browser's window, up to a zoom of 200%.
STATUS_HEIGHT = 50


def hint_under_pointer(executor: Executor, before: Frame, window: Window, spot: ActionTarget) -> str:
    executor.wait(HOVER_SECONDS)
    may_link = spot.kind != "field" and window.kind == "main" and vocabulary("browsers").search(window.app)
    address = _address(executor, before, window) if may_link else ""
    return address or (_tooltip(executor, before) if spot.kind == "icon" else "")


def _address(executor: Executor, before: Frame, window: Window) -> str:
    """Read a link's address from the browser's lower corner. It may show already, if the pointer was on the link."""
    foot = Box(window.box.x, window.box.bottom - STATUS_HEIGHT, window.box.w, STATUS_HEIGHT).clipped(before.box)
    if _came(executor, lambda now: changed_boxes(before.image[foot.slices], now.image[foot.slices]), LINK_SECONDS):
        executor.wait(FADE_SECONDS)
        executor.settle(FADE_SECONDS, BUSY_REACTION)
    frame = executor.desktop.grab()
    canvas = Canvas(frame, frame.window(window.id) or window)
    lowest = (item.box for item in canvas.phrases if canvas.box.bottom - item.box.bottom < item.box.h)
    texts = [canvas.read(box).text.replace(" ", "") for box in sorted(lowest)[:6]]
    for bubble in (other for other in frame.windows if other.kind in ("popup", "tip") and foot.covers(other.box)):
        texts.insert(0, _words_of(Canvas(frame, bubble)).replace(" ", ""))
    return next(filter(site_of, texts), "")


def _tooltip(executor: Executor, before: Frame) -> str:
    def tips(frame: Frame) -> list[Window]:
        return [window for window in frame.windows if window.kind == "tip" and window not in before.windows]

    if not _came(executor, tips, TOOLTIP_SECONDS) or not (shown := tips(frame := executor.settle(FADE_SECONDS, 1))):
        return ""
    return _words_of(Canvas(frame, shown[0]))


def _came(executor: Executor, happened: Callable[[Frame], object], seconds: float) -> bool:
    executor.clock.is_busy()  # this starts the interval that the next call measures
    if executor.until(happened, seconds):
        return True
    return executor.clock.is_busy() and executor.until(happened, BUSY_REACTION)


def _words_of(canvas: Canvas) -> str:
    return " ".join(reading.text for reading in canvas.read_all([item.box for item in canvas.phrases[:4]]))
