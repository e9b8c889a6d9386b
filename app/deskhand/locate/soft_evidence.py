"""Soft evidence: what decides between elements that all fit a locator. It never makes one fit."""

import difflib
import math
from collections.abc import Callable
from typing import NamedTuple

from deskhand.screen import matching
from deskhand.screen.element import Element
from deskhand.screen.relations import neighbour_of
from deskhand.screen.screen import Screen
from deskhand.screen.structure import are_peers, id_of, is_fresh, role_of, trail_of, worth_of_trail
from deskhand.task.model.locators import Locator

# The best candidate must lead by this much. Side and size weigh less, so neither decides by itself.
LEAD = 1.0
WEIGHTS = {
    "id": 3.0,
    "trail": 3.0,
    "role": 2.0,
    "fresh": 2.0,
    "neighbour": 2.0,
    "filled": 1.0,
    "size": 0.9,
    "side": 0.9,
}
# Between things of one kind only these count.
FOR_PEERS = ("id", "role", "fresh", "neighbour", "filled")
# These belong to the lesson's record, and say nothing about which one a request means.
NOT_FOR_NAMESAKES = ("id", "neighbour")
# Only so many get their neighbours read.
MOST_COMPARED = 6
# Of the window's width: further than this from where it was, an element is on another side.
OTHER_SIDE = 0.25


class Judge(NamedTuple):
    screen: Screen
    earlier: Screen | None  # the window before the last step
    zoom: Callable[[], float]

    def best(self, locator: Locator, candidates: list[Element], is_value: bool) -> list[Element]:
        """One, or all that are about as good as the best."""
        if len(candidates) < 2:
            return candidates
        scores = {one: self._scores(locator, one, len(candidates) <= MOST_COMPARED) for one in candidates}
        top = max(candidates, key=lambda one: sum(scores[one].values()))

        def is_beaten(other: Element) -> bool:
            counted = set(FOR_PEERS if are_peers(top, other) else WEIGHTS) - set(NOT_FOR_NAMESAKES if is_value else ())
            if is_value and top.record and other.record and are_peers(top, other):
                return False
            return sum(scores[top][name] - scores[other][name] for name in counted) >= LEAD

        return [top, *(other for other in candidates if other is not top and not is_beaten(other))]

    def _scores(self, locator: Locator, element: Element, thorough: bool) -> dict[str, float]:
        traits, screen = locator.traits, self.screen
        neighbour = neighbour_of(screen, element) if traits.neighbour and thorough else None
        taught, now = locator.box, element.box
        sides = [(taught.h, now.h), *([(taught.w, now.w)] if locator.kind == "field" else [])]
        shares = {
            "id": bool(traits.id) and traits.id == id_of(element),
            "trail": _trail_likeness(traits.trail, trail_of(element)) * worth_of_trail(screen, traits),
            "role": role_of(element) == locator.role,
            "fresh": traits.fresh and is_fresh(self.screen, self.earlier, element),
            "neighbour": neighbour is not None and matching.is_same(neighbour.name, traits.neighbour, False),
            "filled": locator.kind == "field" and locator.was_filled == _is_filled(element),
            "size": min(1 - min(abs(math.log(max(b, 1) / (a * self.zoom()))), 1) for a, b in sides),
            "side": 1 - min(abs(now.x - taught.x * self.zoom()) / screen.box.w / OTHER_SIDE, 1),
        }
        return {name: weight * shares[name] for name, weight in WEIGHTS.items()}


def _is_filled(field: Element) -> bool:
    return bool(field.texts() if field.value is None else field.value.strip())


def _trail_likeness(taught: tuple[str, ...], now: tuple[str, ...]) -> float:
    """An equal trail leads any other by enough to decide."""
    if not taught or taught == now:
        return bool(taught)
    return (1 - LEAD / WEIGHTS["trail"]) * difflib.SequenceMatcher(None, taught, now).ratio()
