"""Resolves a target's description on a scene: one place, or the reason why not."""

import difflib
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from deskhand.sight import blanks
from deskhand.sight.change import differs
from deskhand.sight.hit import SAME_PIXELS, Grade, Hit
from deskhand.sight.icons import SAME_ICON, SURE, find_icon, resemblance
from deskhand.sight.pixels import find_copies
from deskhand.sight.relations import FAR, Placed, is_among_letters, lane_of
from deskhand.sight.scene import Scene
from deskhand.sight.texts import TextSearch
from deskhand.task import template
from deskhand.task.frame import Image
from deskhand.task.geometry import Box, Point
from deskhand.task.model import Anchor, Mark, Picture, Target

# How much closer in size and border one match must be than the next, as a sum of log ratios.
CLEARLY_CLOSER = 0.25
MOST_COMBINATIONS = 200


@dataclass
class Bearings:
    """What a run has learnt about the screen so far."""

    zoom: float = 1.0
    measured: bool = False
    # Column headings that may since have scrolled out of view.
    headings: dict[Mark, tuple[Hit, Box | None]] = field(default_factory=dict)
    # The ink of text that was found while scrolling. On further pages only its like needs reading.
    looks: dict[Mark, Image] = field(default_factory=dict)
    # How marks looked in the last confirmed run. Each was found by its taught description, so none can drift.
    recent: dict[Mark, Picture] = field(default_factory=dict)


@dataclass(frozen=True)
class Found:
    box: Box
    point: Point
    why: str
    support: tuple[Box, ...] = ()  # the anchors that it rests on
    already_ticked: bool = False
    slow: tuple[tuple[Mark, Box], ...] = ()  # what took a slow search, and would be worth a new picture


@dataclass(frozen=True)
class Missing:
    what: str  # the text that was not there; empty if it was the target's own icon or field
    nearest: tuple[Box, str] | None = None


@dataclass(frozen=True)
class Ambiguous:
    boxes: tuple[Box, ...]


Outcome = Found | Missing | Ambiguous


@dataclass(frozen=True)
class _Match:
    hit: Hit
    anchors: tuple[Hit, ...]
    already_ticked: bool = False


def locate(
    target: Target, scene: Scene, values: template.Values, bearings: Bearings, earlier: Scene | None = None
) -> Outcome:
    """`earlier` is the window before the last step, which tells what has just appeared."""
    locator = _Locator(target, scene, values, bearings, earlier)
    outcome = locator.resolve()
    if isinstance(outcome, Missing) and locator.took_shortcut:
        locator.thorough = True
        return locator.resolve()
    return outcome


class _Locator:
    def __init__(
        self, target: Target, scene: Scene, values: template.Values, bearings: Bearings, earlier: Scene | None
    ) -> None:
        self.target, self.scene, self.values, self.bearings, self.earlier = target, scene, values, bearings, earlier
        self.thorough = self.took_shortcut = False
        self.missing = Missing("")
        self.anchors: list[Anchor] = []  # those that the matches rest on

    def resolve(self) -> Outcome:
        self.anchors, found = [], []
        # Headings come first, so that they are remembered even where the row is not in view.
        for anchor in sorted(self.target.anchors, key=lambda anchor: anchor.relation != "column"):
            # A heading that is not needed still rules out while it shows: a name in another column is not the name.
            if anchor.needed or anchor.relation == "column":
                if hits := self._anchor_hits(anchor):
                    self.anchors.append(anchor)
                    found.append(hits)
                elif anchor.needed:
                    return self.missing
        self.missing = Missing("")
        matches: list[_Match] = []
        for combination in itertools.islice(itertools.product(*found), MOST_COMBINATIONS):
            placed = [self._place(anchor, hit) for anchor, hit in zip(self.anchors, combination, strict=True)]
            for hit, ticked in self._own_hits(placed):
                if not any(hit.box.same_place(match.hit.box) for match in matches):
                    matches.append(_Match(hit, combination, ticked))
        matches = [match for match in matches if self._is_what_it_was(match.hit)]
        if not matches:
            return self.missing
        matches, reason = self._narrow(matches)
        return self._found(matches[0], reason) if len(matches) == 1 else Ambiguous(_boxes(matches))

    def _text_hits(self, mark: Mark, allowed: Callable[[Box], bool] = lambda box: True) -> list[Hit]:
        search = TextSearch(self.scene, mark, self.values, allowed)
        if not self.thorough and (hits := self._as_last_time(mark, allowed) or search.by_pixels()):
            self.took_shortcut = True
        else:
            hits = search.by_reading(self.bearings.looks.get(mark))
        if hits and hits[0].grade is not Grade.LOOSE and mark.extent != "caption":
            self.bearings.looks[mark] = self.scene.ink(hits[0].box)
        if not hits:
            self.missing = Missing(template.fill(mark.text, self.values), _nearest(search))
        elif len(hits) == 1 and hits[0].zoom and not search.is_slot and len(search.wanted) > 2:
            self.bearings.zoom, self.bearings.measured = hits[0].zoom, True
        return hits

    def _as_last_time(self, mark: Mark, allowed: Callable[[Box], bool]) -> list[Hit]:
        if self.thorough or not (picture := self.bearings.recent.get(mark)):
            return []
        if mark.kind == "text":
            boxes = [h.box for h in TextSearch(self.scene, replace(mark, picture=picture), {}, allowed).by_pixels()]
        else:
            copies = [copy for copy in find_copies(self.scene, picture) if allowed(copy.box)]
            boxes = [copy.box for copy in copies] if all(copy.exact for copy in copies) else []
        return [Hit(box, box.w / mark.box.w, f"{SAME_PIXELS} as in the last run") for box in boxes]

    def _anchor_hits(self, anchor: Anchor) -> list[Hit]:
        hits = self._letter_hits(anchor.mark) if anchor.lettered else self._text_hits(anchor.mark)
        if anchor.relation != "column":
            return hits
        if len(hits) == 1:
            self.bearings.headings[anchor.mark] = hits[0], lane_of(self.scene, hits[0].box)
        elif not hits and anchor.mark in self.bearings.headings:
            hit = self.bearings.headings[anchor.mark][0]
            return [hit._replace(box=hit.box._replace(y=-FAR // 2), how="remembered from before scrolling")]
        return hits

    def _letter_hits(self, mark: Mark) -> list[Hit]:
        name, others = template.fill(mark.text, self.values), list[Box]()

        def is_untried(box: Box) -> bool:
            return not any(map(box.same_row, others))

        while hits := self._text_hits(mark, is_untried):
            if letters := [hit for hit in hits if is_among_letters(self.scene, hit.box, name)]:
                return letters
            others += [hit.box for hit in hits]
            self.bearings.looks.pop(mark, None)
        return []

    def _zoom(self, hit: Hit) -> float:
        """A size worked out from other words than the taught ones is rough, so a measured one goes first."""
        known = self.bearings.zoom
        return known if not hit.zoom or (self.bearings.measured and abs(math.log(hit.zoom / known)) < 0.2) else hit.zoom

    def _place(self, anchor: Anchor, hit: Hit) -> Placed:
        lane = None
        if anchor.relation == "column" and anchor.mark.enclosure:
            lane = self.bearings.headings[anchor.mark][1] if hit.box.y < 0 else lane_of(self.scene, hit.box)
        return Placed(anchor, hit.box, self._zoom(hit), self.target.mark.box, lane)

    def _own_hits(self, placed: list[Placed]) -> list[tuple[Hit, bool]]:
        mark = self.target.mark

        def allowed(box: Box) -> bool:
            is_letter = mark.kind == "icon" and any(anchor.box.grown(1).covers(box) for anchor in placed)  # like an o
            return not is_letter and all(anchor.admits(box) for anchor in placed)

        zoom = placed[-1].zoom if placed else self.bearings.zoom
        if mark.kind == "text":
            return [(hit, False) for hit in self._text_hits(mark, allowed)]
        if mark.kind != "icon":
            boxes = blanks.find(self.target, self.scene, placed, zoom)
            return [(Hit(box, zoom, f"the {mark.kind} there"), False) for box in boxes]
        within = self.scene.box
        for anchor in placed:
            within = within.clipped(anchor.band)
        self.took_shortcut |= not self.thorough
        hits = self._as_last_time(mark, allowed)
        hits = hits or [hit for hit in find_icon(self.scene, mark, within, zoom, self.thorough) if allowed(hit.box)]
        if not (ticked := self.target.ticked) or not mark.picture:
            return [(hit, False) for hit in hits]
        if not hits:
            look = Mark("icon", mark.box, picture=ticked)
            hits = [hit for hit in find_icon(self.scene, look, within, zoom, thorough=True) if allowed(hit.box)]
        scores = [
            (h, resemblance(self.scene, h.box, mark.picture), resemblance(self.scene, h.box, ticked)) for h in hits
        ]
        return [(hit, after > before) for hit, before, after in scores if max(before, after) >= SAME_ICON]

    def _is_what_it_was(self, hit: Hit) -> bool:
        """The word on a button also turns up in headings and hints. Without the border it needs its old neighbour."""
        mark = self.target.mark
        if mark.kind != "text" or hit.how.startswith(SAME_PIXELS) or not _is_button(mark.box, mark.enclosure):
            return True
        if self.scene.window.kind == "popup":  # its separators only look like a border
            return True
        if _is_button(hit.box, self.scene.control_around(hit.box), room=0) or any(a.needed for a in self.anchors):
            return True
        missing = self.missing
        supported = any(place.admits(hit.box) for anchor in self._hints for place in self._places_of(anchor))
        self.missing = missing if supported else Missing(template.fill(mark.text, self.values))
        return supported

    @property
    def _hints(self) -> list[Anchor]:
        return [anchor for anchor in self.target.anchors if not anchor.needed and anchor.relation != "column"]

    def _places_of(self, anchor: Anchor) -> list[Placed]:
        return [self._place(anchor, hit) for hit in self._anchor_hits(anchor)]

    def _narrow(self, matches: list[_Match]) -> tuple[list[_Match], str]:
        """Drop the matches that are plainly worse. Their position on screen is never a reason."""
        reason = ""
        tests: list[tuple[str, Callable[[list[_Match]], list[_Match]]]] = [
            ("it has just appeared", self._fresh),
            ("it is spelt exactly so", self._best_spelt),
            ("it stands where the lesson's did", self._supported),
            ("it has the taught size and border", self._best_styled),
        ]
        for why, test in tests:
            if len(matches) > 1 and 0 < len(kept := test(matches)) < len(matches):
                matches, reason = kept, why
        return matches, reason

    def _fresh(self, matches: list[_Match]) -> list[_Match]:
        earlier = self.earlier
        if not self.target.fresh or earlier is None:
            return matches
        return [match for match in matches if differs(earlier, self.scene, match.hit.box)]

    def _best_spelt(self, matches: list[_Match]) -> list[_Match]:
        grades = [max(hit.grade for hit in (match.hit, *match.anchors)) for match in matches]
        best = [match for match, grade in zip(matches, grades, strict=True) if grade == min(grades)]
        # A stray icon beside one of two namesakes does not make the other one right.
        return best if Grade.LOOSE not in grades else _with_peers(best, matches)

    def _supported(self, matches: list[_Match]) -> list[_Match]:
        for anchor in self._hints:
            placed = self._places_of(anchor)
            matches = [match for match in matches if any(p.admits(match.hit.box) for p in placed)] or matches
        return matches

    def _best_styled(self, matches: list[_Match]) -> list[_Match]:
        marks = [self.target.mark, *(anchor.mark for anchor in self.anchors)]
        costs = [sum(map(self._style_cost, marks, (match.hit, *match.anchors))) for match in matches]
        best = [match for match, cost in zip(matches, costs, strict=True) if cost < min(costs) + CLEARLY_CLOSER]
        return _with_peers(best, matches)

    def _style_cost(self, mark: Mark, hit: Hit) -> float:
        if mark.kind != "text" or hit.box.y < 0:
            return 0.0
        zoom, border = self.bearings.zoom, self.scene.control_around(hit.box)
        cost = abs(math.log((hit.zoom or zoom) / zoom))
        if border and mark.enclosure:
            cost += min(abs(math.log(border.h / zoom / mark.enclosure.h)), 1) / 2
            return cost + min(abs(math.log(border.w / zoom / mark.enclosure.w)) / 4, 0.4)
        return cost + (0.5 if border or mark.enclosure else 0)

    def _found(self, match: _Match, reason: str) -> Found:
        box, zoom, target = match.hit.box, self._zoom(match.hit), self.target
        point = blanks.point_in(target, self.scene, match.hit.first_line or box)
        point = round(point[0] + zoom * target.shift[0]), round(point[1] + zoom * target.shift[1])
        why = [match.hit.how]
        why += [f"{anchor.relation}: {hit.how}" for anchor, hit in zip(self.anchors, match.anchors, strict=True)]
        why.append(f"of several matches, {reason}" if reason else "the only match")
        support = tuple(hit.box for hit in match.anchors if hit.box.y >= 0)
        marks = zip((target.mark, *(anchor.mark for anchor in self.anchors)), (match.hit, *match.anchors), strict=True)
        slow = tuple((mark, hit.box) for mark, hit in marks if self._is_worth_a_picture(mark, hit))
        return Found(box, point, "; ".join(why), support, match.already_ticked, slow)

    def _is_worth_a_picture(self, mark: Mark, hit: Hit) -> bool:
        if not mark.picture or hit.how.startswith(SAME_PIXELS) or hit.grade or hit.first_line or hit.box.y < 0:
            return False
        if mark.kind == "icon":
            return not self.target.ticked and resemblance(self.scene, hit.box, mark.picture) >= SURE
        return mark.text == template.escape(mark.shown) and mark.extent != "caption"


def _is_button(label: Box, border: Box | None, room: int = 4) -> bool:
    """A border with the label in its middle. At a small zoom there is no `room` above and below it."""
    if (
        border is None
        or border.h < label.h + room
        or not label.w + 0.6 * label.h <= border.w <= 3 * label.w + 8 * label.h
    ):
        return False
    return abs(border.cx - label.cx) <= 1.2 * label.h


def _with_peers(best: list[_Match], matches: list[_Match]) -> list[_Match]:
    """Entries of one list are equals, whatever their stripe, highlight or icon."""

    def peers(a: _Match, b: _Match) -> bool:
        pairs = zip((a.hit, *a.anchors), (b.hit, *b.anchors), strict=True)
        return all(abs(p.box.x - q.box.x) <= 3 and abs(p.box.h - q.box.h) <= 0.2 * p.box.h for p, q in pairs)

    return [match for match in matches if any(peers(match, other) for other in best)]


def _boxes(matches: list[_Match]) -> tuple[Box, ...]:
    return tuple(sorted((match.hit.box for match in matches), key=lambda box: (box.y, box.x)))


def _nearest(search: TextSearch) -> tuple[Box, str] | None:
    texts = difflib.get_close_matches(search.wanted, [text for _, text in search.others], 1, 0.7)
    return next(((box, text) for box, text in search.others if text in texts), None)
