"""Describes the place that the user pointed at, in the terms that will last longest.

Descriptions come best first, and the first that leads back to the place on the taught screen is kept.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from deskhand.sight import icons
from deskhand.sight.captions import picture_above
from deskhand.sight.change import differs
from deskhand.sight.layout import Item, ink_and_paper
from deskhand.sight.likeness import likeness, misfit
from deskhand.sight.locate import Bearings, Found, locate
from deskhand.sight.pixels import take_picture
from deskhand.sight.scene import Scene
from deskhand.sight.wrapping import stack_from
from deskhand.task.geometry import Box, Point
from deskhand.task.model import Anchor, Mark, Target
from deskhand.task.template import slots_in
from deskhand.teaching import surroundings as around
from deskhand.teaching.anchors import Anchors, text_mark
from deskhand.teaching.sentence import Sentence
from deskhand.teaching.spans import Span
from deskhand_resources import vocabulary


@dataclass(frozen=True)
class Context:
    """What the rest of the lesson says about a gesture."""

    sentence: Sentence
    earlier: Scene | None = None  # the window before the step before
    unscrolled: Scene | None = None  # the window before the wheel was turned
    after: Scene | None = None  # the same window after this step
    listing: Scene | None = None  # the window that the next click is in
    types_next: bool = False
    filled: list[Box] = field(default_factory=list)


def item_at(scene: Scene, point: Point, reach: float = 3) -> Item | None:
    near = [item for item in scene.items if item.box.distance(Box.at(point)) <= reach]
    return min(near, key=lambda item: (item.box.distance(Box.at(point)), item.box.area), default=None)


def first_sound(targets: Iterator[Target], scene: Scene, context: Context) -> tuple[Target, bool]:
    """The first description that finds its own place again, or else the very first; and whether it does."""
    first = None
    for target in targets:
        first = first or target
        bearings = Bearings(measured=True)
        if context.unscrolled:
            locate(target, context.unscrolled, context.sentence.values, bearings)
        found = locate(target, scene, context.sentence.values, bearings, context.earlier)
        if isinstance(found, Found) and found.box.overlaps(target.mark.box.grown(scene.text_height / 3)):
            return target, True
        if isinstance(found, Found) and target.mark.kind == "spot" and found.box.same_row(target.mark.box):
            return target, True
    assert first
    return first, False


class Describer:
    def __init__(self, scene: Scene, point: Point, context: Context) -> None:
        self.scene, self.point, self.context, self.sentence = scene, point, context, context.sentence
        self.anchors = Anchors(scene, context.sentence, context.filled, context.unscrolled)
        self.em, self.spot = scene.text_height, Box.at(point).grown(3)
        self.item = item_at(scene, point)
        self.control = scene.control_around(self.item.box if self.item else Box.at(point))

    def targets(self) -> Iterator[Target]:
        control, item = self.control, self.item
        in_grid = bool(control and around.is_cell(self.scene, control))
        if in_grid and control and (not item or self.context.types_next):
            yield from self._cell(control)
        if not in_grid and (box := self._field()):
            yield from self._fields(box)
        if caption := self._caption():
            line, icon = caption
            mark, up = self.anchors.caption_mark(line), round(icon.bottom - line.y - self.em)
            yield Target(mark) if self.point[1] >= line.y else Target(mark, at=(0.5, 0), shift=(0, up))
        if item := item or self._owner():
            if self._is_text(item):
                yield from (self._on_its_word(target, item) for target in self._texts(item))
            else:
                yield from self._icons(self._word(item))
        yield from self._blanks()

    def _is_text(self, item: Item) -> bool:
        if item.is_icon or around.is_pictures(self.scene, item.box):
            return False
        box, reading = item.box, self.scene.read(item.box)
        if box.h < 0.62 * self.em and box.w < 2 * self.em:  # an = or an arrow, blown up, reads as anything
            return False
        if len(reading.text) > 1 or (reading.is_text and reading.text.isdigit()):
            return reading.is_text
        # A lone x or + is a picture, unless it is one key among others.
        is_key = self.scene.control_around(box) and around.has_alternatives(self.scene, box, narrow=True)
        return bool(is_key and (reading.is_text or self.anchors.chosen_span(box)))

    def _word(self, item: Item) -> Box:
        """Icons that stand close together look like one phrase."""
        if not item.words or item.box.w < 1.6 * item.box.h:
            return item.box
        return min(item.words, key=Box.at(self.point).distance)

    def _on_its_word(self, target: Target, item: Item) -> Target:
        """What reads as one phrase may be two cells or two links."""
        mark = target.mark
        if mark.kind != "text" or mark.box != item.box or len(item.words) < 2 or slots_in(mark.text):
            return target
        return replace(target, at=((self._word(item).cx - mark.box.x) / mark.box.w, 0.5))

    def _owner(self) -> Item | None:
        """What a click on the padding of a button, a menu entry or a row was meant for."""
        scene, here = self.scene, Box.at(self.point)
        row = [item for item in scene.items if abs(item.box.cy - here.cy) <= max(0.9 * self.em, item.box.h / 2)]
        if self.control:
            inside = scene.inside(self.control)
            row = [item for item in row if item in inside] or inside
        texts = sorted((item for item in row if not item.is_icon), key=lambda item: item.box.distance(here))
        texts = [item for item in texts[: around.MOST_NEIGHBOURS] if self._is_text(item)]
        close = [item for item in row if item.box.distance(here) <= 0.7 * self.em]
        if close and scene.window.kind != "popup":
            return min(close, key=lambda item: item.box.distance(here))
        if chosen := next((item for item in texts if self.anchors.chosen_span(item.box)), None):
            return chosen
        if scene.window.kind == "popup" or (self.control and len(texts) <= 2):  # not the shortcut at its right
            return min(texts or row, key=lambda item: item.box.x, default=None)
        return next((item for item in texts if item.box.distance(here) <= 2 * self.em or self.control), None)

    def _field(self) -> Box | None:
        """The box, if the click was meant for it whatever it holds."""
        scene, control = self.scene, self.control
        if not control:  # a text area
            pane = scene.enclosure(self.spot)
            return pane if pane and self.context.types_next and self._is_text_area(pane) else None
        texts = [i.box for i in scene.inside(control) if i.box.w > max(1.5 * i.box.h, self.em) or self._is_text(i)]
        stacked = len(texts) > 1 and all(abs(text.x - texts[0].x) <= 3 for text in texts if text.w > 1.5 * text.h)
        if stacked and self.context.types_next and self._is_text_area(control):
            return control
        if control.w < 1.5 * control.h or len(texts) > 2:
            return None
        if not texts:  # an empty date or time shows dashes
            return control if not self.item or self.context.types_next or self._opens_list(None) else None
        centred = abs(Box.around(texts).cx - control.cx) <= 0.5 * self.em
        return control if self._opens_list(texts[0]) or (self.context.types_next and not centred) else None

    def _is_text_area(self, pane: Box) -> bool:
        """A panel is none: it holds other boxes, or the labels of fields without borders."""
        scene = self.scene
        boxes = [box for box in scene.surfaces if box != pane and pane.covers(box) and box.w > 4 * self.em]
        lines = around.readable(scene, (item.box for item in scene.inside(pane) if item.box.w > item.box.h), 4)
        labelled = any(re.match(r"\w+(?: \w+)?:", scene.read(line).text) for line in lines)
        return pane.area < 0.3 * scene.box.area and not boxes and not labelled

    def _opens_list(self, current: Box | None) -> bool:
        """Whether a list came up at the box that offers its present text among others."""
        listing, control = self.context.listing, self.control
        if not listing or not control:
            return False
        box = listing.from_screen(self.scene.to_screen(control))
        popup = listing.window.kind == "popup" and self.scene.window.kind != "popup" and listing.box.distance(box) < 9
        if current is None or not self.scene.read(current).is_text:
            return popup
        ink, known = self.scene.ink(current), around.text_twins(self.scene, current)
        offered = (item.box for item in listing.phrases if popup or (item.box.gap_x(box) < 0 <= item.box.gap_y(box)))
        if any(misfit(ink, o) < 0.25 and likeness(ink, listing.ink(o)) > 0.8 and o not in known for o in offered):
            return popup or (listing.window.id == self.scene.window.id and self._has_label(control))
        return popup and self._has_label(control)

    def _has_label(self, box: Box) -> bool:
        labels = around.label_of(self.scene, box, ("left", "above"))
        return bool(labels) and self.scene.read(labels[0]).text.endswith(":")

    def _fields(self, box: Box) -> Iterator[Target]:
        scene = self.scene
        inside = [item.box for item in scene.inside(box.grown(-3)) if item.box.w > item.box.h]
        mark = Mark("field", box, shown="…" if inside else "")
        at = (self.point[0] - box.x) / box.w, 0.5 if self.control else (self.point[1] - box.y) / box.h
        if inside and self.point[0] > inside[0].right and self.context.types_next:
            at = max(at[0], 0.51), at[1]
        twins = [other for other in scene.surfaces if other != box and abs(other.w - box.w) + abs(other.h - box.h) < 5]
        labels = [label for label in around.label_of(scene, box, ("left", "above")) if self._is_form_label(label, box)]
        row = self.anchors.slot_anchor(box, twins) if twins and not self._has_label(box) else None
        if row and (self.sentence.is_particular(self._span_of(row)) or not labels):
            if heading := self.anchors.heading_anchor(box):
                yield Target(mark, (replace(row, reach=(0, row.reach[1])), heading), at)
            yield Target(mark, (row,), at)
        for label in labels:
            yield Target(mark, (self.anchors.label_anchor(label, may_vary=False),), at)
        if len(inside) == 1 and inside[0].w > 2 * inside[0].h and self._is_placeholder(inside[0]):
            yield Target(text_mark(scene, inside[0]))
        hint = next(self.anchors.fixed_anchors(box, twins), None)
        yield Target(mark, (replace(hint, needed=False),) if hint and not twins else (), at)
        for anchor in self.anchors.fixed_anchors(box, twins):
            yield Target(mark, (anchor,), at)

    def _span_of(self, anchor: Anchor) -> Span:
        return next(iter(self.sentence.spans_said(anchor.mark.shown)), Span(0, 0))

    def _is_form_label(self, label: Box, box: Box) -> bool:
        """Text above a field may as well be the end of a table or of a paragraph."""
        text = self.scene.read(label).text
        if any(filled.holds(label.centre) for filled in self.context.filled):
            return False
        if text.endswith((":", "*")) or label.same_row(box):
            return True
        above = [
            other for other in around.nearest(self.scene, label)[:4] if other.cy < label.y and other.gap_x(label) < 0
        ]
        in_block = any(other.gap_y(label) <= 0.8 * self.em and not self.scene.control_around(other) for other in above)
        return not in_block and not text.endswith(".") and not around.cell_of(self.scene, label)

    def _is_placeholder(self, box: Box) -> bool:
        paper = ink_and_paper(self.scene.image, box)[1]
        return self.scene.read(box).is_text and int(self.scene.ink(box).max()) < 0.62 * max(*paper, *(255 - paper), 1)

    def _cell(self, cell: Box) -> Iterator[Target]:
        """Whatever stands where a row and a column meet."""
        mark = Mark("spot", Box.at(cell.centre).grown(3))
        if coordinates := self.anchors.coordinates(cell):
            yield Target(mark, coordinates)
        if heading := self.anchors.heading_anchor(cell):
            row = self.anchors.slot_anchor(cell, [])
            for anchor in [row] if row else self.anchors.fixed_anchors(cell, []):
                if anchor.mark.box.same_row(cell):
                    yield Target(mark, (replace(anchor, relation="row"), heading))

    def _caption(self) -> tuple[Box, Box] | None:
        """The first line under a large icon, as in a file manager, and the icon, if the click was on either."""
        scene, here = self.scene, Box.at(self.point)
        for line in around.nearest(scene, here)[:16]:
            if line.gap_x(here) <= 2 * self.em and line.h >= 0.6 * self.em and (icon := picture_above(scene, line)):
                if Box.around([icon, *stack_from(scene, line)]).grown(3).holds(self.point) and scene.read(line).is_text:
                    return line, icon
        return None

    def _texts(self, item: Item) -> Iterator[Target]:
        box = item.box
        if day := self.anchors.day_of_month(box):
            yield day
        mark = self.anchors.slot_mark(box, self._list_label(), inner=False) or self._link(item)
        mark = mark or self.anchors.slot_mark(box) or text_mark(self.scene, box)
        is_slot = bool(slots_in(mark.text))
        twins = around.text_twins(self.scene, mark.box)
        fresh = self._is_fresh(mark.box)
        in_menu = self.scene.window.kind == "popup"
        row = None if in_menu or (is_slot and not twins) else self.anchors.slot_anchor(box, twins, mark.shown)
        heading = self.anchors.heading_anchor(box, needed=bool(row)) if (row or is_slot) and not in_menu else None
        if row and not is_slot and self._is_data(box, twins):
            cell = Mark("spot", Box.at(box.centre).grown(3))
            yield from [Target(cell, (row, heading))] if heading else []
            reach = min(abs(other.cx - box.cx) for other in (row.mark.box, *around.row_of(self.scene, box))) / 3
            yield Target(
                Mark("value", box, shown=mark.shown, extent="inside"), (replace(row, reach=(reach, row.reach[1])),)
            )
        if row:
            if heading and row.reach[0]:
                yield Target(mark, (replace(row, reach=(0, row.reach[1])), heading))
            yield Target(mark, (row,))
        # Position does not tell a slot's namesakes apart, so only fixed text gets a neighbour to go by.
        hint = None if is_slot or in_menu else next(self.anchors.fixed_anchors(box, twins), None)
        soft = tuple(replace(anchor, needed=False) for anchor in (heading if is_slot else hint,) if anchor)
        if is_slot or not twins:
            yield Target(mark, soft, fresh=fresh)
        for target in self._told_apart(Target(mark), twins):
            label = target.anchors[0].mark.shown
            if is_slot and not label.endswith(":") and not self.sentence.mentions(label):
                target = replace(target, anchors=(replace(target.anchors[0], needed=False),))  # it may be chance
            yield target
        yield Target(mark, fresh=fresh)

    def _told_apart(self, target: Target, twins: list[Box]) -> Iterator[Target]:
        box = target.mark.box
        heading = self.anchors.heading_anchor(box) if any(twin.same_row(box) for twin in twins) else None
        for anchor in self.anchors.fixed_anchors(box, twins):
            if heading and anchor.relation == "row":
                yield replace(target, anchors=(replace(anchor, reach=(0, anchor.reach[1])), heading))
            yield replace(target, anchors=(anchor,))

    def _list_label(self) -> str:
        """An option is named after the label of the field that its list came from."""
        earlier, filled = self.context.earlier, self.context.filled
        if not earlier or not filled or not self._is_fresh(self.spot):
            return ""
        box = earlier.from_screen(self.scene.to_screen(filled[-1]))
        if filled[-1].gap_x(self.spot) > 0 or (self.scene.window.kind != "popup" and box not in earlier.surfaces):
            return ""
        return next((earlier.read(label).text for label in around.label_of(earlier, box, ("left",))), "")

    def _is_fresh(self, box: Box) -> bool:
        return bool(self.context.earlier and differs(self.context.earlier, self.scene, box))

    def _is_data(self, box: Box, twins: list[Box]) -> bool:
        """Whether the text differs from row to row, unlike the "Edit" that each of them has."""
        text = self.scene.read(box).text
        if self.sentence.mentions(text) or vocabulary("commands").search(text) or vocabulary("commits").search(text):
            return False
        column = [other for other in around.nearest(self.scene, box) if other.gap_x(box) < 0][:6]
        return len(column) > 1 and sum(other in twins for other in column) < 0.7 * (len(column) - 1)

    def _link(self, item: Item) -> Mark | None:
        """The words under the pointer, if they stand apart from the rest of the phrase: quoted, or in another ink."""
        scene, reading = self.scene, self.scene.read(item.box)
        x = self.point[0] - item.box.x

        def under_pointer(start: int, end: int) -> bool:
            return reading.centres[start] - item.box.h / 2 <= x <= reading.centres[end - 1] + item.box.h / 2

        for span, there in self.sentence.spans_within(reading.text):
            if under_pointer(*there) and self.sentence.is_quoted(span):
                hole = str(self.sentence.claim(span, "", "choice"))
                mark = self.anchors.part_mark(item.box, there, hole)
                return replace(mark, text=hole, shown=self.sentence[span], extent="inside")
        words = around.words_in_same_ink(scene, item, self._word(item))
        if words == item.box or not scene.read(words).is_text:
            return None
        return replace(self.anchors.slot_mark(words, inner=False) or text_mark(scene, words), extent="inside")

    def _icons(self, box: Box) -> Iterator[Target]:
        scene = self.scene
        picture = take_picture(scene, box)
        twins, rivals = around.icon_twins_and_rivals(scene, box, picture)
        rival_pictures = tuple(take_picture(scene, rival) for rival in rivals)
        target = Target(Mark("icon", box, picture=picture, rivals=rival_pictures), fresh=self._is_fresh(box))
        after = self.context.after
        now = item_at(after, box.centre) if after and after.box == scene.box else None
        if after and now and abs(now.box.h - box.h) <= 0.4 * box.h and now.box.same_place(box):
            stayed = [other for other in around.row_of(scene, box)[:1] if item_at(after, other.centre)]
            if stayed and icons.resemblance(after, box, picture) < 0.9:
                target = replace(target, ticked=take_picture(after, box))
        if row := self.anchors.slot_anchor(box, twins):
            if row.reach[0] and (heading := self.anchors.heading_anchor(box)):
                yield replace(target, anchors=(replace(row, reach=(0, row.reach[1])), heading))
            yield replace(target, anchors=(row,))
        if twins or target.ticked:  # one check box looks like any other
            yield from self._told_apart(target, twins)
        hint = next(self.anchors.fixed_anchors(box, twins), None)
        yield replace(target, anchors=(replace(hint, needed=False),) if hint else ())

    def _blanks(self) -> Iterator[Target]:
        scene, spot = self.scene, Mark("spot", self.spot)
        pane = scene.enclosure(self.spot) or scene.box
        at = self.point[0] / scene.box.w, self.point[1] / scene.box.h
        area = Target(Mark("area", scene.box, enclosure=pane), at=at)
        lonely = all(self.spot.distance(item.box) > 2.5 * self.em for item in scene.items)
        if lonely and pane.h > 6 * self.em and not (self.context.types_next and self._has_label(self.spot)):
            yield area
        anchors: list[Anchor] = list(filter(None, [self.anchors.slot_anchor(self.spot, [])]))
        for anchor in anchors + list(self.anchors.fixed_anchors(self.spot, [])):
            yield Target(spot, (anchor,))
        yield area
