"""Describes a value that the user pointed at: not by its text, which will change, but by where it stands."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from deskhand.sight.scene import Scene
from deskhand.task import template
from deskhand.task.geometry import Box, Point
from deskhand.task.model import Mark, Target
from deskhand.task.template import ANY_NUMBER, ANY_TEXT, NUMBER, Hole
from deskhand.teaching import surroundings as around
from deskhand.teaching.anchors import Anchors, text_mark
from deskhand.teaching.describe import Context
from deskhand_resources import vocabulary


class ValueDescriber:
    def __init__(self, scene: Scene, box: Box, point: Point, context: Context) -> None:
        self.scene, self.box, self.point, self.sentence = scene, box, point, context.sentence
        self.anchors = Anchors(scene, context.sentence, [], context.unscrolled)
        self.text = scene.read(box).text

    def targets(self, whole: bool = False) -> Iterator[Target]:
        """With `whole`, never a part of the phrase."""
        scene, box, anchors = self.scene, self.box, self.anchors
        crowded = any(other.gap_x(box) < 0 and other.gap_y(box) <= box.h for other in around.nearest(scene, box))
        mark = Mark("value", box, shown=self.text, extent="inside" if crowded else "whole")
        if (cell := around.cell_of(scene, box)) and (coordinates := anchors.coordinates(cell)):
            yield Target(mark, coordinates)
        row, heading = anchors.slot_anchor(box, []), anchors.heading_anchor(box)
        if row and heading:
            yield Target(mark, (replace(row, relation="row"), heading))
        labels = around.label_of(scene, box, ("left", "above", "below"))
        labels.sort(key=lambda label: not self.sentence.mentions(scene.read(label).text))
        if not whole and not any(scene.read(label).text.endswith(":") and label.same_row(box) for label in labels):
            if pattern := self._pattern():
                worded = replace(text_mark(scene, box), text=pattern, picture=None)
                yield Target(worded, (row,) if row else ())
                yield from (Target(worded, (anchor,)) for anchor in anchors.fixed_anchors(box, []))
        neighbours = around.row_of(scene, box)
        if row and row.mark.box not in labels:
            yield Target(mark, (replace(row, reach=(min(abs(o.cx - box.cx) for o in neighbours) / 3, 0)),))
        if heading and not row:
            for anchor in anchors.fixed_anchors(box, []):
                if anchor.mark.box.same_row(box) and self.sentence.mentions(anchor.mark.shown):
                    yield Target(mark, (replace(anchor, relation="row"), heading))
        for label in labels:
            if not re.fullmatch(NUMBER, scene.read(label).text) or anchors.chosen_span(label):
                yield Target(mark, (anchors.label_anchor(label, may_vary=True),))
        for anchor in anchors.fixed_anchors(box, []):
            yield Target(mark, (replace(anchor, relation="near"),))
        yield Target(mark)

    def hole(self, target: Target) -> int | None:
        """Which open hole of the target's text the pointer was on."""
        if target.mark.kind != "text":
            return None
        holes = [part for part in template.parts(target.mark.text) if isinstance(part, Hole) and part.is_open]
        if Hole(ANY_TEXT) in holes:
            return len(holes) - 1
        before = self.sentence.generalise(self.text[: self._number_under_pointer() or 0])
        return template.open_numbers(before).count(str(Hole(ANY_NUMBER)))

    def name_hint(self, target: Target) -> str:
        if target.mark.kind == "text":
            words = [word for word in template.words_of(template.fill(target.mark.text, {})) if len(word) > 2]
            after = template.words_of(target.mark.text.partition(str(Hole(ANY_NUMBER)))[2])
            words = [word for word in after[:1] if not vocabulary("fillers").fullmatch(word)] + words
            return next((word for word in words if self.sentence.mentions(word)), words[0] if words else "")
        fixed = [anchor.mark for anchor in target.anchors[::-1] if not template.slots_in(anchor.mark.text)]
        return fixed[0].shown if fixed and target.anchors[-1].relation != "near" else ""

    def _pattern(self) -> str:
        """The phrase with its value left open, if the value is only a part of it."""
        if (start := self._number_under_pointer()) is not None and re.search(r"[^\W\d_]{3}", self.text):
            opened = template.open_numbers(self.sentence.generalise(self.text[start:]))
            if opened.startswith(str(Hole(ANY_NUMBER))):
                return template.open_numbers(self.sentence.generalise(self.text[:start])) + opened
        label, colon, value = self.text.partition(": ")
        if colon and value and self._x(len(label)) < self.point[0]:
            return template.open_numbers(self.sentence.generalise(label)) + f": {Hole(ANY_TEXT)}"
        return ""

    def _number_under_pointer(self) -> int | None:
        for number in re.finditer(rf"(?<!\w){NUMBER}(?!\w)", self.text):
            slack = 0.6 * self.box.h
            if self._x(number.start()) - slack <= self.point[0] <= self._x(number.end() - 1) + slack:
                return number.start()
        return None

    def _x(self, index: int) -> float:
        return self.box.x + self.scene.read(self.box).centres[index]
