"""Finds a mark's text: by its pixels if they are unchanged, else by reading the likeliest boxes first."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from deskhand.sight import recogniser
from deskhand.sight.captions import captions_in
from deskhand.sight.hit import SAME_PIXELS, Grade, Hit
from deskhand.sight.layout import Item
from deskhand.sight.likeness import likeness, likeness_of_ends, misfit, sketch
from deskhand.sight.patterns import match_reading
from deskhand.sight.pixels import decoded, find_copies
from deskhand.sight.reading import SAME_TEXT, Reading, blurred, plain
from deskhand.sight.scene import Scene, ink_of
from deskhand.sight.wrapping import blocks_in, stack_from
from deskhand.task import template
from deskhand.task.frame import Image
from deskhand.task.geometry import Box
from deskhand.task.model import Mark

# Over some 500 phrases in tables, menus and forms, the right box ranked tenth at worst, its proportions were
# off by 0.26 at worst, and its likeness to the sketch was above 0.45 unless it was a single character.
MOST_READINGS = 14
WORST_MISFIT = 0.5
LEAST_LIKENESS = 0.25
# From here on a box may be a namesake of one that was found, and is read too.
TWIN_LIKENESS = 0.8
TWIN_MISFIT = 0.25
# A gap of this many line heights parts two labels that were taken for one phrase.
WIDE_GAP = 0.55
SPACE = 0.45
# More doubt is allowed for each O read as 0, or 0 as O: a true one mostly measured under 4 nats, a false one 8 or more.
RING_DOUBT = 2.5
MOST_PATTERN_READINGS = 40


class Candidate(NamedTuple):
    lines: tuple[Box, ...]
    grade: Grade = Grade.EXACT
    dropped: Box | None = None  # left out as an icon; if it reads as text, this is only part of a phrase
    within: Box | None = None  # the phrase that it is a part of


class TextSearch:
    def __init__(self, scene: Scene, mark: Mark, values: template.Values, allowed: Callable[[Box], bool]) -> None:
        self.scene, self.mark, self.values, self.allowed = scene, mark, values, allowed
        self.wanted = template.fill(mark.text, values, open_as="00")
        self.is_slot = bool(template.slots_in(mark.text))
        self.others: list[tuple[Box, str]] = []  # read, and found to be something else

    def by_pixels(self) -> list[Hit]:
        """The exact copies, unless something else looks so much like them that it has to be read."""
        if self.mark.picture is None or self.wanted != self.mark.shown or self.mark.extent == "caption":
            return []
        copies = [copy for copy in find_copies(self.scene, self.mark.picture) if self.allowed(copy.box)]
        doubtful = any(not copy.exact and not self._runs_on(copy.box) for copy in copies)
        return [] if doubtful else [Hit(copy.box, 1.0, SAME_PIXELS) for copy in copies if copy.exact]

    def by_reading(self, known: Image | None = None) -> list[Hit]:
        """`known` is how this text looked a moment ago."""
        if template.has_open_holes(self.mark.text):
            return self._by_pattern()
        queue = self._ranked() if known is None else self._twins_of(known, self._candidates())
        hits = self._first_and_twins(queue)
        if known is None and self.mark.extent in ("start", "end", "inside") and all(hit.grade for hit in hits):
            read = [self._hit(c, grade) for c in self._in_lines() if (grade := self._judge(c)) is not None]
            return hits + [hit for hit in read if not any(hit.box.same_place(other.box) for other in hits)]
        return hits

    def _in_lines(self) -> list[Candidate]:
        """A paragraph has too many runs of words to rank well, so its lines are read to see where to look."""
        wanted, found = blurred(self.wanted), []
        for item in [item for item in self.scene.phrases if len(item.words) > 2][:MOST_READINGS]:
            if wanted in blurred((reading := self.scene.read(item.box)).text):
                for start in (m.start() for m in re.finditer(re.escape(self.wanted), reading.text, re.IGNORECASE)):
                    left, right = (item.box.x + reading.centres[i] for i in (start, start + len(self.wanted) - 1))
                    if words := [word for word in item.words if word.right >= left and word.x <= right]:
                        found.append(Candidate((Box.around(words),), within=item.box))
        return [candidate for candidate in found if self.allowed(candidate.lines[0])]

    def _first_and_twins(self, queue: list[Candidate]) -> list[Hit]:
        hits: list[Hit] = []
        budget = MOST_READINGS if self.wanted.isascii() else 4 * MOST_READINGS
        while queue and (hits or budget):
            candidate, budget = queue.pop(0), budget - 1
            box = Box.around(candidate.lines)
            if any(box.same_place(hit.box) for hit in hits) or (grade := self._judge(candidate)) is None:
                continue
            if not hits:
                queue = self._twins_of(self._ink(candidate), queue)
            hits.append(self._hit(candidate, grade))
        return hits

    def _hit(self, candidate: Candidate, grade: Grade) -> Hit:
        first_line = candidate.lines[0] if candidate.lines[1:] and self.mark.extent != "caption" else None
        return Hit(Box.around(candidate.lines), self._zoom_of(candidate), f'read "{self.wanted}"', grade, first_line)

    def _runs_on(self, box: Box) -> bool:
        """Whether more text follows or leads at once, as with "Save" in "Save as"."""
        if self.mark.extent != "whole":
            return False
        reach = round(0.7 * box.h)
        sides = (Box(box.x - reach - 1, box.y, reach, box.h), Box(box.right + 1, box.y, reach, box.h))
        assert self.mark.picture
        lesson, inner = decoded(self.mark.picture), self.mark.picture.inner
        return any(
            _has_ink(self.scene.grey, side) and not _has_ink(lesson, side.moved(inner.x - box.x, inner.y - box.y))
            for side in sides
        )

    def _models(self) -> list[Image]:
        models = [sketch(text) for text in {self.wanted, self.wanted.upper(), self.wanted.title()}]
        if self.mark.picture and self.wanted == self.mark.shown:
            models.append(ink_of(decoded(self.mark.picture), self.mark.picture.inner))
        return models

    def _ranked(self) -> list[Candidate]:
        models, scored = self._models(), []
        slack = WORST_MISFIT + (0.35 if len(self.wanted) <= 3 or not self.wanted.isascii() else 0)
        for candidate in self._candidates():
            if not self.allowed(Box.around(candidate.lines)):
                continue
            unwrapped = Box(0, 0, sum(line.w for line in candidate.lines), max(line.h for line in candidate.lines))
            fitting = [model for model in models if misfit(model, unwrapped) <= slack]
            if not fitting:
                continue
            if len(candidate.lines) > 1:  # only its first line is compared, with as much of the model
                share = candidate.lines[0].w / unwrapped.w
                alike = max(likeness(m[:, : max(round(m.shape[1] * share), 2)], self._ink(candidate)) for m in fitting)
            else:
                alike = max(likeness(model, self._ink(candidate)) for model in fitting)
            if alike >= LEAST_LIKENESS or len(self.wanted) <= 2 or not self.wanted.isascii():
                off = min(misfit(model, unwrapped) for model in fitting)
                scored.append((alike - off / 2 - 0.04 * candidate.grade, candidate))
        return [candidate for _, candidate in sorted(scored, key=lambda pair: -pair[0])]

    def _ink(self, candidate: Candidate) -> Image:
        return self.scene.ink(candidate.lines[0])

    def _candidates(self) -> Iterator[Candidate]:
        may_wrap = self.mark.extent == "caption" or " " in self.wanted or "-" in self.wanted
        phrases = self.scene.phrases if may_wrap else []
        stacks = [stack for item in phrases if len(stack := stack_from(self.scene, item.box)) > 1]
        if self.mark.extent == "caption":  # a line of a wrapped caption is not a caption
            # The lines drawn on a document's icon are no part of its caption.
            stacks = [s for s in stacks if s[0].w > 4 * s[-1].h or self.scene.read(s[0]).is_text]
            later = {line for stack in stacks for line in stack[1:]}
            yield from (Candidate(stack) for stack in stacks if stack[0] not in later)
            inner = {line for stack in stacks for line in stack}
            for item in (item for item in self.scene.phrases if item.box not in inner):
                yield Candidate((item.box,))
                several = captions_in(self.scene, item) if len(item.words) > 1 else []
                yield from (Candidate((box,)) for box in several if len(several) > 1)
            return
        for item in self.scene.phrases:
            yield Candidate((item.box,))
            yield from self._parts(item)
        yield from (Candidate((box,)) for box in self._across_icons())
        if may_wrap:
            yield from (Candidate(stack, Grade.LOOSE) for stack in (*stacks, *blocks_in(self.scene)))

    def _across_icons(self) -> Iterator[Box]:
        """A short word or a round letter may have been taken for an icon, and its phrase cut up there."""
        for icon in (item.box for item in self.scene.items if item.is_icon):
            run, others = icon, [item.box for item in self.scene.phrases if item.box.same_row(icon)]
            for box in sorted(others, key=icon.gap_x)[:3]:
                if box.gap_x(run) <= SPACE * max(box.h, run.h) and icon.h <= 1.2 * box.h:
                    run = Box.around([run, box])
            if run != icon:
                yield run

    def _parts(self, item: Item) -> Iterator[Candidate]:
        words, count, extent = item.words, len(item.words), self.mark.extent
        wide = [0, *(i for i in range(1, count) if words[i].x - words[i - 1].right >= WIDE_GAP * item.box.h), count]
        wide = [
            i
            for i in wide
            if i in (0, count) or not self.is_slot or words[i].x - words[i - 1].right >= 0.7 * item.box.h
        ]
        starts = list(range(count)) if extent in ("end", "inside") else wide[:-1]
        ends = list(range(1, count + 1)) if extent in ("start", "inside") else wide[1:]
        longest = 2 * len(self.wanted.split()) + 2
        for start in starts:
            for end in ends:
                if 0 < end - start < count and end - start <= longest:
                    grade = Grade.LOOSE if extent == "whole" else Grade.EXACT
                    yield Candidate((Box.around(words[start:end]),), grade, within=item.box)
        for end_word, rest in ((words[0], words[1:]), (words[-1], words[:-1])):
            if rest and 0.75 * item.box.h <= end_word.w <= 1.4 * item.box.h:
                yield Candidate((Box.around(rest),), Grade.LOOSE, end_word, item.box)

    def _judge(self, candidate: Candidate) -> Grade | None:
        readings = [self.scene.read(line) for line in candidate.lines]
        if len(readings) > 1:
            joined = plain("".join(reading.text for reading in readings)).casefold()
            return (
                candidate.grade if joined.replace("-", "") == plain(self.wanted).casefold().replace("-", "") else None
            )
        reading, box = readings[0], candidate.lines[0]
        spelling, grade = self._spelling(reading)
        doubt = reading.doubt(spelling)
        rings = sum(
            {a, b} == {"O", "0"} for a, b in zip(plain(reading.text).upper(), plain(spelling).upper(), strict=False)
        )
        limit = SAME_TEXT + RING_DOUBT * rings
        if 0.05 < doubt <= 2 * limit:  # not the best reading, so ask again
            doubt = (doubt + self.scene.read(box, recogniser.OTHER_VIEWS[0]).doubt(spelling)) / 2
        if doubt > limit or self._is_cut_from_more(candidate):
            self.others.append((box, reading.text))
            return None
        other_case = reading.doubt(spelling, any_case=False) > doubt + SAME_TEXT / 2
        return max(grade, candidate.grade, Grade.OTHER_CASE if other_case else Grade.EXACT)

    def _is_cut_from_more(self, candidate: Candidate) -> bool:
        """Letters can stand as far apart as words, so "104" may be the start of "1041"."""
        if candidate.dropped and self.scene.read(candidate.dropped).is_text:
            return True
        if self.is_slot and self.mark.extent == "whole" and self._word_passed_for_icon(candidate.lines[0]):
            return True
        if candidate.within is None or not self.is_slot:
            return False
        if self.mark.extent == "whole" and not candidate.dropped and not self._stands_apart(candidate.lines[0]):
            return True
        if (phrase := self.scene.read(candidate.within).text).endswith(("..", "…")) and candidate.dropped:
            return True
        words = [blurred(word) for word in template.words_of(phrase)]
        runs = {"".join(words[start:end]) for end in range(len(words) + 1) for start in range(end)}
        return blurred("".join(template.words_of(self.wanted))) not in runs

    def _stands_apart(self, line: Box) -> bool:
        """By more than a space, which in a fixed-width font is a little wider than a letter."""
        words = (word for item in self.scene.phrases if item.box.same_row(line) for word in item.words)
        gap = min((gap for word in words if (gap := word.gap_x(line)) >= 0), default=line.w)
        return gap >= 1.6 * line.w / len(self.wanted)

    def _word_passed_for_icon(self, line: Box) -> bool:
        beside = (i.box for i in self.scene.items if i.is_icon and i.box.same_row(line))
        readings = (self.scene.read(box) for box in beside if 0 <= box.gap_x(line) <= WIDE_GAP * line.h)
        return any(len(r.text) > 1 and r.text.isalnum() and r.text.isascii() and r.weakest > 0.9 for r in readings)

    def _spelling(self, reading: Reading) -> tuple[str, Grade]:
        """The wanted text with the ornaments that this box has around it, where they cannot change the meaning."""
        if reading.doubt(self.wanted) <= SAME_TEXT:
            return self.wanted, Grade.EXACT
        if self.is_slot:  # "-5" is not "5", and "Ana Lim…" is not "Ana Lim"
            core = self.wanted
            dots = r"|\.\.+|…" if self.mark.shown.endswith(("..", "…")) else ""
            lead = re.match(r"(?:[^\w\s]\s+|[^\x00-\xff\w]|[口\"'(#])?", reading.text)
            trail = re.search(rf"(?:\s+[^\w\s]|[:,;*\"')!?]{dots}|(?<!\.)\.|[^\x00-\xff\w…])?$", reading.text)
        else:
            core = re.sub(r"^\W+|\W+$", "", self.wanted) or self.wanted
            lead, trail = re.match(r"[\W口]*", reading.text), re.search(r"\W*$", reading.text)
        assert lead and trail
        return lead[0] + core + trail[0], Grade.LOOSE

    def _twins_of(self, ink: Image, candidates: Iterable[Candidate]) -> list[Candidate]:
        def is_twin(candidate: Candidate) -> bool:
            line = candidate.lines[0]
            if misfit(ink, line) <= TWIN_MISFIT and likeness(ink, self._ink(candidate)) >= TWIN_LIKENESS:
                return True
            # An underline makes one of the two taller.
            rows = min(ink.shape[0], line.h + 1)
            if abs(line.w + 1 - ink.shape[1]) > 0.05 * line.w or not 1 < abs(line.h + 1 - ink.shape[0]) < rows / 2:
                return False
            return likeness(ink[:rows], self._ink(candidate)[:rows]) >= TWIN_LIKENESS

        return [one for one in candidates if self.allowed(Box.around(one.lines)) and is_twin(one)]

    def _zoom_of(self, candidate: Candidate) -> float:
        line = candidate.lines[0]
        if len(candidate.lines) > 1 or self.mark.extent == "caption":
            return 0.0
        if self.wanted == self.mark.shown and len(self.wanted) > 1:
            return line.w / self.mark.box.w
        now, then = sketch(self.scene.read(line).text or self.wanted), sketch(self.mark.shown)
        by_height = (line.h / now.shape[0]) / (self.mark.box.h / then.shape[0])
        by_width = (line.w / now.shape[1]) / (self.mark.box.w / then.shape[1])
        return float(by_width if min(len(self.wanted), len(self.mark.shown)) > 3 else by_height)

    def _by_pattern(self) -> list[Hit]:
        """Open holes leave the width unknown, so the ends of each phrase are compared, and more are read."""
        model = sketch(self.wanted)

        def promise(box: Box) -> float:
            return likeness_of_ends(model, self.scene.ink(box), 0.5) - misfit(model, box) / 3

        boxes = sorted((item.box for item in self.scene.phrases if self.allowed(item.box)), key=promise, reverse=True)
        hits: list[Hit] = []
        for start in range(0, min(len(boxes), MOST_PATTERN_READINGS), MOST_READINGS // 2):
            batch = boxes[start : start + MOST_READINGS // 2]
            found = [
                Hit(box, box.h / self.mark.box.h, f'read "{reading.text}"')
                for box, reading in zip(batch, self.scene.read_all(batch), strict=True)
                if match_reading(self.mark.text, self.values, reading.text)
            ]
            if hits and not found:
                break
            hits += found
        return hits


def _has_ink(grey: Image, box: Box) -> bool:
    """Several strokes, which a border is not."""
    crop = grey[box.slices]
    return bool(crop.size) and int((crop.max(axis=0) - crop.min(axis=0) > 50).sum()) >= 2
