"""Finds a text by its pixels. Reading is slow, so the boxes that look most like the text are read first."""

import difflib
import re
from collections.abc import Iterator
from typing import NamedTuple

from deskhand.screen.element import Element
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.layout import WORD_GAP
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.pixels.ocr.access_keys import without_underline
from deskhand.screen.pixels.ocr.likeness import likeness, misfit, not_underlined, sketch
from deskhand.screen.pixels.ocr.reading import SAME_TEXT, SHORT_TEXT, SURE_LETTER, Reading, plain
from deskhand.screen.screen import NEAR_MISS
from deskhand.screen.senses.wrapping import blocks_in, stack_from
from deskhand.task.display.geometry import Box

# Over some 500 phrases in tables, menus and forms, the right box ranked tenth at worst, its proportions were
# off by 0.26 at worst, and its likeness to the sketch was above 0.45 unless it was a single character.
MOST_READINGS, WORST_MISFIT, LEAST_LIKENESS = 14, 0.5, 0.25
# A box with this likeness to a match, and at most this misfit, may be a namesake, so it is read too.
TWIN_LIKENESS, TWIN_MISFIT = 0.75, 0.25
# In line heights: a gap that separates two labels which were taken for one phrase, and a plain space.
WIDE_GAP, SPACE = 0.55, 0.45
# A value is split from its line only at a gap of this many letter widths, as a fixed-width font has wide spaces.
VALUE_GAP = 1.6
# More doubt is allowed for each O read as 0, or 0 as O: a true one mostly measured under 4 nats, a false one 8 or more.
RING_DOUBT = 2.5
HARD_READINGS = 3 * MOST_READINGS
# With fewer nats of doubt than this, the wanted text is the recogniser's own best reading.
NO_DOUBT = 0.05
# A word may be an icon if its width, in heights, is within ICON_SHAPE. Twins differ in width by at most SAME_WIDTH.
ICON_SHAPE, SAME_WIDTH = (0.75, 1.4), 0.05


class Stretch(NamedTuple):
    """A candidate for a whole text: a phrase, a run of its words, or several lines."""

    of: Element
    lines: tuple[Box, ...]
    dropped: Box | None = None  # a word left out as an icon; if it reads as text, the stretch is only part of a phrase


class TextSearch:
    def __init__(self, canvas: Canvas, wanted: str, is_value: bool) -> None:
        self._canvas, self._wanted, self._is_value = canvas, wanted, is_value
        self._is_hard = len(wanted) <= SHORT_TEXT or not wanted.isascii()  # the sketch of such a text is a poor guide
        self.misses: list[Element] = []

    def among(self, texts: list[Element], parts_too: bool) -> list[Stretch]:
        stretches = [one for text in texts for one in self._stretches(text, parts_too)]
        queue, hits = self._ranked(stretches), list[Stretch]()
        budget, has_a_lead = HARD_READINGS if self._is_hard else MOST_READINGS, False
        while queue and (hits or budget):
            stretch, budget = queue.pop(0), budget - 1
            if any(stretch.lines[0].same_place(Box.around(hit.lines)) for hit in hits):
                continue
            if not self.accepts(stretch):
                self.misses.append(stretch.of)
                if not (hits or has_a_lead) and self._is_a_near_miss(stretch):
                    # INV-2041 is likelier to stand in the column of INV-2044 than to look like a sketch.
                    column = self._in_line_with(stretch, stretches)
                    queue = [*column, *(other for other in queue if other not in column)]
                    budget, has_a_lead = budget + len(column), True
                continue
            queue = queue if hits else [other for other in queue if self._are_twins(stretch, other)]
            hits.append(stretch)
        return hits

    def _in_line_with(self, stretch: Stretch, others: list[Stretch]) -> list[Stretch]:
        line = stretch.lines[0]
        ink = self._canvas.ink(line)
        column = (one for one in others if one != stretch and one.lines[0].gap_x(line) < 0)
        return [one for one in column if misfit(ink, one.lines[0]) <= TWIN_MISFIT][:MOST_READINGS]

    def _is_a_near_miss(self, stretch: Stretch) -> bool:
        read = self._canvas.read(stretch.lines[0]).text
        return difflib.SequenceMatcher(None, read.casefold(), self._wanted.casefold()).ratio() >= NEAR_MISS

    def accepts(self, stretch: Stretch) -> bool:
        canvas, wanted = self._canvas, self._wanted
        readings = canvas.read_all(list(stretch.lines))
        if not any(reading.text for reading in readings):
            return False
        if len(readings) > 1:
            joined = plain("".join(reading.text for reading in readings))
            return joined.casefold().replace("-", "") == plain(wanted).casefold().replace("-", "")
        spelling = self._with_ornaments(reading := readings[0])
        pairs = zip(plain(reading.text).upper(), plain(spelling).upper(), strict=False)
        limit, doubt = SAME_TEXT + RING_DOUBT * sum({a, b} == {"O", "0"} for a, b in pairs), reading.doubt(spelling)
        if NO_DOUBT < doubt <= 2 * limit:  # the wanted text is not the best reading, so get a second opinion
            doubt = (doubt + canvas.read(stretch.lines[0], recogniser.OTHER_VIEWS[0]).doubt(spelling)) / 2
        return doubt <= limit and not self._has_more_words(stretch)

    def _with_ornaments(self, reading: Reading) -> str:
        """Return the wanted text with the punctuation that the reading has around it, if that keeps the meaning."""
        if reading.doubt(self._wanted) <= SAME_TEXT:
            return self._wanted
        core, lead, trail = (
            self._wanted,
            r"(?:[^\w\s]\s+|[^\x00-\xff\w]|[口\"'(#])?",
            r"(?:\s+[^\w\s]|[:,;*\"')!?]|(?<!\.)\.|[^\x00-\xff\w…])?$",
        )
        if not self._is_value:
            core, lead, trail = re.sub(r"^\W+|\W+$", "", core) or core, r"[\W口]*", r"\W*$"
        before, after = re.match(lead, reading.text), re.search(trail, reading.text)
        return (before[0] if before else "") + core + (after[0] if after else "")

    def _has_more_words(self, stretch: Stretch) -> bool:
        """Return whether the text goes on past the stretch. A short word at its end may have been taken for an icon."""
        canvas, line = self._canvas, stretch.lines[0]
        if stretch.dropped:
            return canvas.read(stretch.dropped).is_text or canvas.read(stretch.of.box).text.endswith(("..", "…"))
        beside = (item.box for item in canvas.items if item.is_icon and item.box.same_row(line))
        readings = (canvas.read(box) for box in beside if 0 <= box.gap_x(line) <= SPACE * line.h)
        return any(
            len(r.text) > 1 and r.text.isalnum() and r.text.isascii() and r.weakest > SURE_LETTER for r in readings
        )

    def _stretches(self, text: Element, parts_too: bool) -> Iterator[Stretch]:
        canvas, box = self._canvas, text.box
        yield Stretch(text, text.lines)
        if len(text.lines) > 1:
            yield from (Stretch(part, part.lines) for part in text.children if parts_too)
            return
        if re.search(r"[ -]", self._wanted):
            stacks = [stack_from(canvas, box), *(block for block in blocks_in(canvas) if block[0] == box)]
            yield from (Stretch(text, stack) for stack in stacks if len(stack) > 1)
        words = canvas.words_of(box)
        cuts = [
            0,
            *(n for n in range(1, len(words)) if words[n].x - words[n - 1].right >= WIDE_GAP * box.h),
            len(words),
        ]
        runs = (words[start:end] for start in cuts for end in cuts if 0 < end - start < len(words))
        yield from (Stretch(text, (Box.around(run),)) for run in runs if self._stands_apart(Box.around(run), words))
        for end, rest in ((words[0], words[1:]), (words[-1], words[:-1])) if len(words) > 1 else ():
            if ICON_SHAPE[0] * box.h <= end.w <= ICON_SHAPE[1] * box.h:
                yield Stretch(text, (Box.around(rest),), end)
        yield from (Stretch(text, (run,)) for gap in (WORD_GAP, SPACE) if (run := canvas.run_through(box, gap)) != box)

    def _stands_apart(self, run: Box, words: tuple[Box, ...]) -> bool:
        gap = min(gap for word in words if (gap := word.gap_x(run)) >= 0)
        return not self._is_value or gap >= VALUE_GAP * run.w / len(self._wanted)

    def _ranked(self, stretches: list[Stretch]) -> list[Stretch]:
        models = [sketch(text) for text in {self._wanted, self._wanted.upper(), self._wanted.title()}]
        scored = []
        for stretch in dict.fromkeys(stretches):
            first = stretch.lines[0]
            unwrapped = Box(0, 0, sum(line.w for line in stretch.lines), max(line.h for line in stretch.lines))
            if fitting := [model for model in models if misfit(model, unwrapped) <= WORST_MISFIT * (1 + self._is_hard)]:
                share, ink = first.w / unwrapped.w, self._canvas.ink(first)  # only the first line is compared
                starts = (model[:, : max(round(model.shape[1] * share), 2)] for model in fitting)
                inks = ink, not_underlined(without_underline(ink))
                alike = max(likeness(start, one) for start in starts for one in inks)
                if alike >= LEAST_LIKENESS or self._is_hard:
                    scored.append((alike - min(misfit(model, unwrapped) for model in fitting) / 2, stretch))
        return [stretch for _, stretch in sorted(scored, key=lambda pair: -pair[0])]

    def _are_twins(self, first: Stretch, second: Stretch) -> bool:
        ours, theirs, line = self._canvas.ink(first.lines[0]), self._canvas.ink(second.lines[0]), second.lines[0]
        if len(first.lines) != len(second.lines):
            return True
        if misfit(ours, line) <= TWIN_MISFIT and likeness(ours, theirs) >= TWIN_LIKENESS:
            return True
        rows = min(len(ours), len(theirs))  # an underline makes one of the two taller
        same_width = abs(line.w - first.lines[0].w) <= SAME_WIDTH * line.w
        return same_width and likeness(ours[:rows], theirs[:rows]) >= TWIN_LIKENESS
