"""What "in the row of", "under", "beside" and "near" mean, now that the window may have another size and zoom."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from deskhand.sight.scene import Scene
from deskhand.task.geometry import Box
from deskhand.task.model import Anchor

Side = Literal["right", "below", "left", "above"]
FAR = 100_000


@dataclass(frozen=True)
class Placed:
    """An anchor, and where it was found."""

    anchor: Anchor
    box: Box
    zoom: float
    taught: Box  # the target in the lesson
    lane: Box | None = None  # the cell of a column heading, if it has borders

    @property
    def em(self) -> float:
        return min(self.anchor.mark.box.h, 24) * self.zoom

    @property
    def expected(self) -> Box:
        """Where the target would be if everything had only moved and zoomed."""
        then = self.anchor.mark.box
        x = self.box.x + self.zoom * (self.taught.x - then.x)
        y = self.box.cy + self.zoom * (self.taught.y - then.cy)
        return Box.spanning(x, y, x + self.zoom * self.taught.w, y + self.zoom * self.taught.h)

    @property
    def band(self) -> Box:
        """All that `admits` can accept has its centre in here."""
        if self.anchor.relation in ("column", "with"):
            return Box(-FAR, self.box.bottom, 2 * FAR, FAR)
        slack = self._slack_y() + self.expected.h / 2
        return Box.spanning(-FAR, self.expected.cy - slack, FAR, self.expected.cy + slack)

    def admits(self, box: Box) -> bool:
        if self.anchor.relation == "with":  # somewhere under it, as a day is under its month
            return box.cy > self.box.bottom and box.gap_x(self.box) < 9 * self.em and box.gap_y(self.box) < 24 * self.em
        if self.anchor.relation == "column":
            return box.cy > self.box.cy and self._in_column(box)
        if abs(box.cy - self.expected.cy) > self._slack_y():
            return False
        then = self.anchor.mark.box
        if then.gap_x(self.taught) > 0 and (box.cx > self.box.cx) != (self.taught.cx > then.cx):
            return False
        reach = self.anchor.reach[0] * self.zoom or FAR
        if self.anchor.relation != "row":
            reach = min(reach, 1.5 * self.em + 0.4 * self.zoom * max(then.gap_x(self.taught), 0))
        return self._error_x(box) <= reach

    def _slack_y(self) -> float:
        offset = abs(self.taught.cy - self.anchor.mark.box.cy) * self.zoom
        wrapped = max(self.box.h - 1.5 * self.em, 0) / 2  # the row may go by its first line, or by the middle
        return wrapped + min(self.anchor.reach[1] * self.zoom or FAR, 0.75 * self.em + 0.35 * offset)

    def _error_x(self, box: Box) -> float:
        """Text of another length keeps one of its edges, or its centre, at the taught distance."""
        then, taught, now = self.anchor.mark.box, self.taught, self.box
        pairs = (
            (box.x - now.x, taught.x - then.x),
            (box.right - now.right, taught.right - then.right),
            (box.cx - now.cx, taught.cx - then.cx),
            (box.x - now.right, taught.x - then.right),
            (box.right - now.x, taught.right - then.x),
        )
        return min(abs(offset - self.zoom * lesson) for offset, lesson in pairs)

    def _in_column(self, box: Box) -> bool:
        if self.lane:
            return self.lane.x <= box.cx < self.lane.right
        if self.anchor.mark.box.gap_x(self.taught) < 0 and self.box.gap_x(box) < 0:
            return True
        return self._error_x(box) <= 0.8 * self.em


def side_of(label: Box, box: Box) -> Side:
    """Where the box stands, seen from the label."""
    if label.gap_y(box) < 0 and label.gap_x(box) > -3:
        return "right" if box.cx > label.cx else "left"
    return "below" if box.cy > label.cy else "above"


def next_to(scene: Scene, label: Box, side: Side, boxes: Iterable[Box]) -> Box | None:
    """The nearest of the boxes on that side of the label, unless other text stands between them."""
    em = max(label.h, scene.text_height)

    def faces(box: Box) -> bool:
        if box.same_place(label) or side_of(label, box) != side:
            return False
        if side in ("right", "left"):
            return box.same_row(label)
        return box.gap_y(label) <= 3 * em and (box.gap_x(label) < 0 or abs(box.x - label.x) <= 2 * em)

    nearest = min(filter(faces, boxes), key=lambda box: (round(box.distance(label) / 4), box.area), default=None)
    if nearest is None:
        return None
    if side in ("right", "left"):
        between = Box.spanning(min(label.right, nearest.right), label.y, max(label.x, nearest.x), label.bottom)
    else:
        between = Box.spanning(label.x, min(label.bottom, nearest.bottom), label.right, max(label.y, nearest.y))
    blockers = (item.box for item in scene.phrases if item.box.w > 1.5 * item.box.h and item.box.overlaps(between))
    if any(between.clipped(box).area > 0.25 * min(box.area, between.area) and box != nearest for box in blockers):
        return None
    return nearest


def is_among_letters(scene: Scene, box: Box, name: str) -> bool:
    """Whether a column's letter has the one before or after it in its row, or the one after that."""
    row = sorted(
        (item.box for item in scene.items if item.box.same_row(box) and item.box.gap_x(box) > 0), key=box.distance
    )
    texts = (scene.read(other).text.upper() for other in row[:5] if other.w < 3 * other.h)
    return bool(name) and any(len(t) == len(name) and 0 < abs(ord(t[-1]) - ord(name.upper()[-1])) <= 2 for t in texts)


def lane_of(scene: Scene, heading: Box) -> Box | None:
    """The heading's own cell, which gives the exact width of its column."""
    cell = scene.control_around(heading)
    others = [item for item in scene.inside(cell) if item.box.w > 1.5 * item.box.h] if cell else []
    if not cell or not all(item.box.same_place(heading) for item in others):
        return None
    # The last heading's cell may run on into the empty part of its bar.
    reach = Box.spanning(heading.x, cell.bottom, heading.right, cell.bottom + 2 * cell.h)
    below = [
        box
        for box in scene.surfaces
        if reach.holds((heading.cx, box.cy)) and box.x <= reach.x < reach.right <= box.right
    ]
    right = max((box.right + 2 for box in below if abs(box.x - cell.x) <= 5), default=cell.right)
    return cell._replace(w=min(cell.right, right) - cell.x)
