"""Scores how well a place shows a taught picture, in any theme and at any zoom.

A theme inverts a plain icon, whose outline stays the same. It leaves a coloured one as it is, whose outline may vanish.
So the outline and the body are compared apart, and the better score counts.
"""

import functools
from typing import NamedTuple

import cv2
import numpy as np

from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.pictures import REMEMBERED_PICTURES, decoded
from deskhand.task.display.frame import Image
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import Crop

# Both pictures are scaled to this many pixels, at which a small icon can be lined up more finely than by whole pixels.
_COMPARED_AT = 32
# In taught pixels: the rim that belongs to an outline, how far off the place may be, and the blur of outline and body.
_RIM, _PLAY, _OUTLINE_BLUR, _BODY_BLUR = 2, 2.5, 0.8, 0.5
# A step in brightness counts by about this power of its height, so that a faint line counts too.
_STEP_POWER, _FAINT_STEP = 0.3, 20
# In grey levels: how near to the background a pixel must be to belong to it, and the least spread in a body.
_NEARLY_PAPER, _LEAST_SPREAD = 14, 20
_LEAST_BODY = 0.3  # as a share of the icon's box
_OTHER_PAPER = 60  # grey levels
_EDGES_AT = 22  # pixels, at most


class _TaughtIcon(NamedTuple):
    grey: Image
    paper: float
    outside: Image  # a mask of the background
    body: Image | None  # a mask of what no background shines through, if that is enough to tell the icon by


def resemblance(canvas: Canvas, box: Box, picture: Crop) -> float:
    """Return a score of at most 1, allowing for a box that is a pixel or two off."""
    zoom, taught = box.h / picture.inner.h, _taught(picture)
    seen = canvas.grey[box.grown((_RIM + _PLAY) * zoom).slices]
    if not seen.size or not np.ptp(taught.grey):
        return 0.0
    looks = [taught.grey]
    if abs((paper := _paper_of(seen)) - taught.paper) >= _OTHER_PAPER:
        looks.append(np.where(taught.outside, paper, taught.grey).astype(np.uint8))
    return max(_score(seen, look, taught.body, picture.inner, zoom) for look in looks)


def _score(seen: Image, taught: Image, body: Image | None, inner: Box, zoom: float) -> float:
    size = min(1.0, zoom, _EDGES_AT / min(inner.w, inner.h))
    lines = _best(edges(scaled(seen, size / zoom)), edges(scaled(taught, size)), cv2.TM_CCOEFF_NORMED)
    size = _COMPARED_AT / inner.area**0.5
    ours, theirs = scaled(taught.astype(np.float32), size), scaled(seen.astype(np.float32), size / zoom)
    blur = max(size / min(zoom, 1), 1.0)
    # Edges forgive a line that is drawn thinner at another zoom. Their directions tell a cross from a square.
    region, patch = (_slopes(_blurred(one, _OUTLINE_BLUR * blur)) for one in (theirs, ours))
    outline = (lines + _best(region, patch, cv2.TM_CCORR_NORMED)) / 2
    if body is None:
        return outline
    mask = cv2.resize(body, ours.shape[::-1], interpolation=cv2.INTER_NEAREST).astype(np.float32)
    region, patch = (_blurred(one, _BODY_BLUR * blur) for one in (theirs, ours))
    if region.shape[0] < patch.shape[0] or region.shape[1] < patch.shape[1]:
        return outline
    # The very shades must be the same. A mere correlation would take any white dot on a plain ground for a toggle.
    apart = cv2.matchTemplate(region, patch, cv2.TM_SQDIFF, mask=mask).min() / mask.sum()
    return max(outline, float(1 - apart / (2 * patch[mask > 0].var())))


def _best(region: Image, patch: Image, method: int) -> float:
    if region.shape[0] < patch.shape[0] or region.shape[1] < patch.shape[1]:
        return 0.0
    scores = cv2.matchTemplate(region, patch, method)
    # A dark theme turns every slope round.
    return float((np.abs(scores) if method == cv2.TM_CCORR_NORMED else scores).max())


@functools.lru_cache(REMEMBERED_PICTURES)
def _taught(picture: Crop) -> _TaughtIcon:
    grey = decoded(picture)[picture.inner.grown(_RIM).slices]
    paper = _paper_of(grey)
    _, areas = cv2.connectedComponents((np.abs(grey - paper) < _NEARLY_PAPER).astype(np.uint8), connectivity=4)
    outside = np.isin(areas, _rim_of(areas)) & (areas > 0)
    body = cv2.erode((~outside).astype(np.uint8), np.ones((3, 3), np.uint8))
    is_telling = body.sum() >= _LEAST_BODY * picture.inner.area and grey[body > 0].std() >= _LEAST_SPREAD
    return _TaughtIcon(grey, paper, outside, body if is_telling else None)


def _paper_of(grey: Image) -> float:
    return float(np.median(_rim_of(grey)))


def _rim_of(pixels: Image) -> Image:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def _slopes(grey: Image) -> Image:
    across, down = cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1)
    damping = (cv2.magnitude(across, down) + _FAINT_STEP) ** (1 - _STEP_POWER)
    return cv2.merge([across / damping, down / damping])


def _blurred(grey: Image, by: float) -> Image:
    return cv2.GaussianBlur(grey, (0, 0), by)


def scaled(grey: Image, factor: float) -> Image:
    size = max(round(grey.shape[1] * factor), 2), max(round(grey.shape[0] * factor), 2)
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_LINEAR)


def edges(grey: Image) -> Image:
    return cv2.GaussianBlur(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)), (3, 3), 0)
