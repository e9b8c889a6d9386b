"""Finds a picture's controls, containers and text with Deskhand's own network. docs/sight.md is its model card."""

import functools
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np

from deskhand.screen.pixels import channels
from deskhand.screen.pixels.channels import COARSEST, ROLE_CHANNELS, ROLES, STATE_CHANNELS, STATES, STRIDE
from deskhand.screen.pixels.sessions import session_of
from deskhand.task.display.accessible import Role, State
from deskhand.task.display.frame import Image
from deskhand.task.display.geometry import Box
from deskhand_resources import path_of

LIKELY, MAYBE_TEXT = 0.5, 0.2
# In pixels around a change: how far the answers are renewed, and how much the network is shown for that.
RENEWED, CONTEXT = 64, 192
# Up to this size, the network keeps its working memory between pictures, which saves a third of its time.
USUAL_PIXELS = 1920 * 1080


class Sighted(NamedTuple):
    role: Role
    box: Box
    likelihoods: Mapping[State, float]


class NetworkSight:
    def __init__(self, image: Image, earlier: "NetworkSight | None" = None) -> None:
        """With an earlier sight of the same window, the network looks again only around what has changed."""
        self._image, self._box = image, Box(0, 0, image.shape[1], image.shape[0])
        if earlier is None or earlier._image.shape != image.shape:
            self._cells: Image = _cells_of(image)
            return
        self._cells = earlier._cells
        if (changed := _change_between(earlier._image, image)).area:
            shown = _aligned(changed.grown(CONTEXT)).clipped(self._box)
            renewed = _aligned(changed.grown(RENEWED)).clipped(self._box)
            fresh = _cells_of(image[shown.slices])[:, *_in_cells(renewed.moved(-shown.x, -shown.y))]
            self._cells = self._cells.copy()
            self._cells[:, *_in_cells(renewed)] = fresh

    @cached_property
    def controls(self) -> list[Sighted]:
        found = []
        for box, shares in self._cores(channels.CONTROL):
            if shares[0] < LIKELY:
                found.append(Sighted(ROLES[int(shares[ROLE_CHANNELS][1:].argmax())], box, _likelihoods(shares)))
        return found

    @cached_property
    def records(self) -> list[Sighted]:
        kinds: dict[Role, int] = {"row": channels.ROW, "item": channels.CARD}
        return [Sighted(role, box, _likelihoods(shares)) for role in kinds for box, shares in self._cores(kinds[role])]

    def is_text(self, word: Box) -> bool:
        """A word that is missed could be a value, while an icon that is read costs only time."""
        return self.share(channels.TEXT, word) > MAYBE_TEXT

    def share(self, channel: int, box: Box) -> float:
        """Return how much of the box the channel marks, from 0 to 1."""
        cells = self._cells[channel][_in_cells(box)]
        return float(cells.mean()) if cells.size else 0.0

    def _cores(self, channel: int) -> list[tuple[Box, Image]]:
        """Return the box around each core that the channel marks, and the mean of every channel in that core."""
        marked = (self._cells[channel] > LIKELY).astype(np.uint8)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(marked, connectivity=4)
        found = []
        for label, (x, y, w, h, _) in enumerate(stats.tolist()[1:], 1):
            place, core = Box(x, y, w, h).slices, Box(x * STRIDE, y * STRIDE, w * STRIDE, h * STRIDE)
            shares = self._cells[:, *place][:, labels[place] == label].mean(axis=1)
            found.append((core.grown(channels.rim_around(min(core.w, core.h))).clipped(self._box), shares))
        return found


def _likelihoods(shares: Image) -> dict[State, float]:
    return dict(zip(STATES, shares[STATE_CHANNELS].tolist(), strict=True))


def _change_between(earlier: Image, image: Image) -> Box:
    x, y, w, h = cv2.boundingRect(cv2.absdiff(earlier, image).reshape(len(image), -1))
    return Box.spanning(x // 3, y, (x + w + 2) // 3, y + h)


def _aligned(box: Box) -> Box:
    """The network's answers depend a little on where its coarsest grid lies, so that must not move."""
    left, top = box.x - box.x % COARSEST, box.y - box.y % COARSEST
    return Box.spanning(left, top, box.right + -box.right % COARSEST, box.bottom + -box.bottom % COARSEST)


def _in_cells(box: Box) -> tuple[slice, slice]:
    return Box.spanning(box.x // STRIDE, box.y // STRIDE, -(-box.right // STRIDE), -(-box.bottom // STRIDE)).slices


def _cells_of(image: Image) -> Image:
    height, width = image.shape[:2]
    if not image.size:
        return np.zeros((channels.CHANNELS, 1, 1), np.float32)
    padded = cv2.copyMakeBorder(image, 0, -height % COARSEST, 0, -width % COARSEST, cv2.BORDER_REPLICATE)
    cells: Image = _network(height * width <= USUAL_PIXELS).run(None, {"planes": channels.planes_of(padded)})[0]
    return cells[:, *_in_cells(Box(0, 0, width, height))]


@functools.cache
def _network(keeps_memory: bool) -> Any:
    return session_of(path_of("sight.onnx"), keeps_memory)
