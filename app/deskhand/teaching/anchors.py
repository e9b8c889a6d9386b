"""Makes the marks and anchors of a description, claiming slots of the sentence as it meets them."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from deskhand.sight.pixels import take_picture
from deskhand.sight.relations import is_among_letters, lane_of
from deskhand.sight.scene import Scene
from deskhand.sight.wrapping import stack_from
from deskhand.task.geometry import Box
from deskhand.task.model import Anchor, Extent, Mark, Relation, Target
from deskhand.task.template import NUMBER, escape, open_numbers
from deskhand.teaching import surroundings as around
from deskhand.teaching.sentence import Sentence
from deskhand.teaching.spans import Span
from deskhand_resources import vocabulary


def text_mark(scene: Scene, box: Box) -> Mark:
    text = scene.read(box).text
    # The "3" of "Inbox (3)" will be another number tomorrow.
    counted = re.fullmatch(r"\D{3,}\(\d+\)", text)
    return Mark(
        "text",
        box,
        open_numbers(escape(text)) if counted else escape(text),
        text,
        picture=take_picture(scene, box, of_text=True),
        enclosure=scene.control_around(box),
    )


def _column(scene: Scene, heading: Mark, needed: bool) -> Anchor:
    is_letter = re.fullmatch(r"[A-Za-z]|[A-Z]{2}", heading.shown)
    return Anchor(
        "column", heading, needed, lettered=bool(is_letter and is_among_letters(scene, heading.box, heading.shown))
    )


class Anchors:
    def __init__(self, scene: Scene, sentence: Sentence, filled: list[Box], unscrolled: Scene | None) -> None:
        """`filled` are the fields that the lesson put values in; `unscrolled` is the window before the wheel."""
        self.scene, self.sentence, self._filled, self._unscrolled = scene, sentence, filled, unscrolled

    def chosen_span(self, box: Box) -> Span | None:
        """The span of the sentence that this text was picked by."""
        for span in self.sentence.spans_shown(self.scene.read(box)):
            settled = self.sentence.is_claimed(span) or self.sentence.is_quoted(span)
            offered = around.has_alternatives(self.scene, box) or self.sentence.is_particular(span)
            if (self.sentence.may_be_chosen(span) or self._ends_list(span, box)) and (settled or offered):
                return span
        return None

    def _ends_list(self, span: Span, box: Box) -> bool:
        """In "basil and olives" both are on offer, unlike in "Oslo and register"."""
        before = self.sentence.text[: span.start].casefold()
        if not before.endswith(" and ") or vocabulary("commands").fullmatch(self.sentence[span]):
            return False
        peers = [
            other for other in around.nearest(self.scene, box) if around.aligned(box, other, 3) or box.same_row(other)
        ]
        texts = (self.scene.read(other).text.casefold() for other in around.readable(self.scene, peers, 12))
        return any(before.endswith(f" {text} and ") for text in texts)

    def slot_mark(self, box: Box, hint: str = "", inner: bool = True) -> Mark | None:
        """The text as a slot, or with `inner` as text with a slot in it."""
        text = self.scene.read(box).text
        if len(text) > 2 and (hole := self.sentence.date_hole(text, hint)):
            return replace(text_mark(self.scene, box), text=str(hole))
        if span := self.chosen_span(box):
            hole = self.sentence.claim(span, hint or self._heading_text(box), "choice")
            return replace(text_mark(self.scene, box), text=str(hole), shown=self.sentence[span])
        if inner and around.has_alternatives(self.scene, box):
            for span, there in self.sentence.spans_within(self.scene.read(box).text)[:1]:
                if span.end - span.start >= 3:
                    return self.part_mark(box, there, str(self.sentence.claim(span, hint, "choice")))
        return None

    def day_of_month(self, box: Box) -> Target | None:
        """A day in a calendar, which is the right one only under the right month."""
        scene, day = self.scene, self.scene.read(box).text
        if not self.sentence.has_day(day):
            return None
        above = [other for other in around.nearest(scene, box) if other.bottom < box.y and other.w > 5 * other.h]
        for title in above[: around.MOST_NEIGHBOURS]:
            if re.fullmatch(r"[^\W\d]{3,} \d{4}", text := scene.read(title).text.title()):
                if (month := self.sentence.date_hole(text, "")) and (hole := self.sentence.date_hole(day, "")):
                    anchor = Anchor("with", replace(text_mark(scene, title), text=str(month)))
                    return Target(replace(text_mark(scene, box), text=str(hole)), (anchor,))
        return None

    def part_mark(self, box: Box, there: Span, template: str) -> Mark:
        """A stretch of a phrase, with the rest of its words and any separator next to it, as those bound a name."""
        reading = self.scene.read(box)
        lead = re.search(r"(?:[^\w\s] )?\S*$", reading.text[: there.start])
        trail = re.match(r"\S*(?: [^\w\s](?!\S))?", reading.text[there.end :])
        assert lead and trail
        start, end = there.start - len(lead[0]), there.end + len(trail[0])
        left, right = (box.x + reading.centres[index] for index in (start, end - 1))
        words = next((item.words for item in self.scene.phrases if item.box == box), (box,))
        inner = Box.around([word for word in words if word.right >= left and word.x <= right] or words)
        extents: dict[tuple[bool, bool], Extent] = {(True, True): "whole", (True, False): "start", (False, True): "end"}
        return replace(
            text_mark(self.scene, inner),
            text=escape(lead[0]) + template + escape(trail[0]),
            shown=reading.text[start:end],
            extent=extents.get((start == 0, end == len(reading.text)), "inside"),
        )

    def caption_mark(self, first_line: Box) -> Mark:
        lines = stack_from(self.scene, first_line)
        texts = [reading.text for reading in self.scene.read_all(list(lines))]
        mark = Mark("text", Box.around(lines), escape(" ".join(texts)), " ".join(texts), "caption")
        spans = self.sentence.spans_said("".join(texts)) + self.sentence.spans_said(" ".join(texts))
        if span := next(filter(self.sentence.may_be_chosen, spans), None):
            return replace(mark, text=str(self.sentence.claim(span, "", "item")), shown=self.sentence[span])
        if len(lines) == 1 and (slot := self.slot_mark(first_line)):
            return replace(slot, extent="caption" if slot.extent == "whole" else slot.extent)
        return mark

    def slot_anchor(self, box: Box, twins: list[Box], other_than: str = "") -> Anchor | None:
        """The slot that says which row or card the box belongs to."""
        row = around.row_of(self.scene, box)
        pitch = min((abs(twin.cy - box.cy) for twin in twins if not twin.same_row(box)), default=0)
        reach = pitch - box.h / 2 if pitch else 3 * self.scene.text_height * (not row)
        card = [other for other in around.nearest(self.scene, box) if abs(other.cy - box.cy) < reach]
        card = card if twins else [other for other in card if other.gap_x(box) < reach and box.w <= 1.5 * box.h]
        boxes = [other for other in dict.fromkeys(row + card) if not any(field.covers(other) for field in self._filled)]
        boxes = [other for other in boxes if self.scene.read(other).text != other_than] if other_than else boxes
        # A row is known by its name sooner than by a number in it.
        candidates = sorted(
            around.readable(self.scene, boxes, 12), key=lambda b: bool(re.fullmatch(NUMBER, self.scene.read(b).text))
        )
        for inner in (False, True):
            for other in candidates:
                if mark := self.slot_mark(other, inner=inner):
                    return self._anchor(mark, box, twins)
        return None

    def fixed_anchors(self, box: Box, twins: list[Box]) -> Iterator[Anchor]:
        """Text that may tell the box from its twins, the most lasting first."""
        row, em = around.row_of(self.scene, box), self.scene.text_height
        beside = [other for other in row if other.gap_x(box) <= 1.5 * em]
        before = [other for other in row if other.x < box.x]
        near = around.nearest(self.scene, box)
        boxes = list(dict.fromkeys(beside + before[:3] + near[:6] + row[:3]))
        boxes = [other for other in boxes if not any(field.covers(other) for field in self._filled)]
        texts = {other: self.scene.read(other).text for other in around.readable(self.scene, boxes, 12)}

        def cost(other: Box) -> tuple[bool, ...]:
            text = texts[other]
            labels_it = other in before[:1] and text.endswith(":")
            has_value = any(there != (0, len(text)) for _, there in self.sentence.spans_within(text))
            return (
                not labels_it,
                has_value,
                not self.sentence.mentions(text),
                bool(re.search(r"\d", text)),
                len(text) < 2,
            )

        for other in sorted(texts, key=cost):
            yield self._anchor(text_mark(self.scene, other), box, twins)

    def label_anchor(self, label: Box, may_vary: bool) -> Anchor:
        """A form's label is a slot only if the user named it as one would name a choice."""
        span = self.chosen_span(label)
        named = span and (may_vary or self.sentence.is_quoted(span))
        return Anchor("label", (named and self.slot_mark(label, "label")) or text_mark(self.scene, label))

    def heading_anchor(self, box: Box, needed: bool = True) -> Anchor | None:
        if not (found := self._heading(box)):
            return None
        scene, heading = found
        mark = replace(text_mark(scene, heading), enclosure=lane_of(scene, heading))
        spans = self.sentence.spans_shown(scene.read(heading)) if needed else []
        if spans and self.sentence.may_be_chosen(spans[0]) and self.sentence.is_particular(spans[0]):
            mark = replace(mark, text=str(self.sentence.claim(spans[0], "column", "")), shown=self.sentence[spans[0]])
        return _column(scene, mark, needed)

    def coordinates(self, cell: Box) -> tuple[Anchor, Anchor] | None:
        """The row and column headings of a spreadsheet's cell, if the sentence names it as in "C7"."""
        scene = self.scene
        row = sorted(around.row_of(scene, cell))[:2]
        for top in around.column_above(scene, cell)[:2]:
            for left in row:
                letters, digits = scene.read(top).text, scene.read(left).text
                if letters.isalpha() and digits.isdigit() and (spans := self.sentence.spans_said(letters + digits)):
                    start, end = spans[0]
                    column = self.sentence.claim(Span(start, start + len(letters)), "column", "", "letters")
                    line = self.sentence.claim(Span(start + len(letters), end), "row", "", "digits")
                    heading = replace(text_mark(scene, top), text=str(column), enclosure=lane_of(scene, top))
                    return Anchor("row", replace(text_mark(scene, left), text=str(line))), _column(scene, heading, True)
        return None

    def _heading_text(self, box: Box) -> str:
        """For a slot's name, the first row will do even where it is not set off."""
        if (found := self._heading(box)) and len(text := found[0].read(found[1]).text) > 1:
            return text
        column = around.column_above(self.scene, box) if around.cell_of(self.scene, box) else []
        texts = [self.scene.read(top).text for top in column[:2]]
        return next((text for text in texts if len(text) > 2), "") if len(column) > 1 and len(texts[0]) <= 2 else ""

    def _heading(self, box: Box) -> tuple[Scene, Box] | None:
        probes = [(self.scene, box)]
        if self._unscrolled:
            below = [item.box for item in self._unscrolled.phrases if around.aligned(item.box, box, 3)]
            probes += [(self._unscrolled, probe) for probe in below[-2:-1]]
        for scene, probe in probes:
            column = around.column_above(scene, probe)
            tops = around.readable(scene, column, 3)
            texts = [scene.read(top).text for top in tops]
            bordered = around.cell_of(scene, probe) is not None
            # Under a spreadsheet's letters, the user's own headings last longer.
            lettered = len(tops) > 1 and texts[0].isupper() and len(texts[0]) <= 2
            for top, text in zip(tops, texts, strict=True):
                if len(text) > 2 and self.sentence.mentions(text) and (top == tops[0] or bordered):
                    return scene, top
            for top in [*tops[1:2], tops[0]] if lettered else tops[:1]:
                if around.stands_out(scene, [*column[column.index(top) :], probe]):
                    return scene, top
        return None

    def _anchor(self, mark: Mark, box: Box, twins: list[Box]) -> Anchor:
        em = self.scene.text_height
        across = min((abs(twin.cx - box.cx) for twin in twins if twin.same_row(box)), default=0)
        down = min((abs(twin.cy - box.cy) for twin in twins if not twin.same_row(box)), default=0)
        in_row = abs(mark.box.cy - box.cy) <= 1.5 * em and mark.box.gap_x(box) > 1.5 * em
        relation: Relation = "row" if in_row else "near"
        return Anchor(relation, mark, reach=(across / 2, down / 2))
