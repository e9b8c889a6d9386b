"""Finds an icon by its edges, which look the same in light and dark, at any zoom."""

import cv2
import numpy as np

from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.ocr.likeness import likeness
from deskhand.screen.pixels.ocr.reading import SURE_LETTER
from deskhand.screen.pixels.pictures import decoded, peaks
from deskhand.task.display.frame import Image
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import Crop

ZOOMS = (0.5, 0.57, 0.67, 0.75, 0.8, 0.9, 1.0, 1.1, 1.25, 1.38, 1.5, 1.75, 2.0, 2.5)
# These are correlations of edge images. A threshold alone cannot tell similar icons apart, so rivals are compared too.
WORTH_A_LOOK = 0.55
SAME_ICON = 0.8
SURE = 0.93
# A match that scores this close to the best one counts as equally good.
AS_GOOD = 0.07
OTHER_SIZE = 1.3
MOST_RIVALS = 4
# In grey levels: the difference at which a background is another one, and that within which a pixel is background.
OTHER_PAPER, _NEARLY_PAPER = 60, 14
_COMPARED_AT = 22
# While candidates are sought, an icon's shorter side is scaled down to _SOUGHT_AT pixels.
# A run keeps MOST_PLACES candidates, and a search for rivals keeps MOST_RIVAL_PLACES.
_SOUGHT_AT, MOST_PLACES, MOST_RIVAL_PLACES = 12, 40, 80
# The text's zoom is tried before the taught size, unless they are this close.
_ZOOM_FIRST = 0.12
_SAMPLED, _BLUR = 3, (3, 3)


def find_icon(canvas: Canvas, picture: Crop, others: tuple[Crop, ...], within: Box, zoom: float) -> list[Box]:
    """Return each place that shows the picture, and looks more like it than like any of `others`."""
    scored: list[tuple[float, Box]] = []
    paper = _paper_of(canvas.grey[within.clipped(canvas.box).slices])
    looks = list(dict.fromkeys([(picture, *others), tuple(_on(paper, p) for p in (picture, *others))]))
    for size in sorted(ZOOMS, key=lambda size: min(abs(size - zoom), abs(size - 1) + _ZOOM_FIRST)):
        # Icons either grow with the text or keep their size. Other sizes need a surer match, because any letter looks
        # like an icon that is shrunk far enough.
        least = SAME_ICON if min(zoom, 1) / OTHER_SIZE <= size <= max(zoom, 1) * OTHER_SIZE else SURE
        for look, *rivals in looks:
            for box in places_like(canvas, look, within, size):
                score = resemblance(canvas, box, look)
                if score >= least and all(resemblance(canvas, box, rival) < score for rival in rivals):
                    scored += [] if score < SURE and _is_letter(canvas, box) else [(score, box)]
        if scored and max(scored)[0] >= SURE:
            break
    hits: list[Box] = []
    for score, box in sorted(scored, reverse=True):
        if score >= max(scored)[0] - AS_GOOD and not any(box.grown(1).same_place(hit.grown(1)) for hit in hits):
            hits.append(box)
    return hits


def rivals_of(canvas: Canvas, box: Box, picture: Crop) -> list[Box]:
    """Return the icons that look most like the one in the box without being the same."""
    places = (
        place for place in places_like(canvas, picture, canvas.box, 1.0, MOST_RIVAL_PLACES) if not place.same_place(box)
    )
    rivals: list[Box] = []
    for score, place in sorted(((resemblance(canvas, place, picture), place) for place in places), reverse=True):
        if score < SURE and all(likeness(canvas.ink(place), canvas.ink(rival)) < SURE for rival in rivals):
            rivals.append(place)
    return rivals[:MOST_RIVALS]


def _is_letter(canvas: Canvas, box: Box) -> bool:
    words = (word for item in canvas.phrases if item.box.overlaps(box) for word in item.words if word.holds(box.centre))
    readings = (canvas.read(word) for word in words if word.w > 2 * box.w)
    return any(
        len(reading.text) > 2 and reading.text.isalpha() and reading.weakest > SURE_LETTER for reading in readings
    )


def _paper_of(grey: Image) -> int:
    return int(np.bincount(grey[::_SAMPLED, ::_SAMPLED].ravel(), minlength=1).argmax())


def _on(paper: int, picture: Crop) -> Crop:
    """Return the picture as it would look on a background of this grey level.

    A theme inverts a plain icon but leaves a coloured one unchanged, so its dark lines vanish on a dark background.
    """
    whole = decoded(picture)
    own = int(np.median(np.concatenate([whole[0], whole[-1], whole[:, 0], whole[:, -1]])))
    if abs(paper - own) < OTHER_PAPER:
        return picture
    apart = np.abs(whole.astype(np.float32) - own)
    _, areas = cv2.connectedComponents((apart < _NEARLY_PAPER).astype(np.uint8), connectivity=4)
    outside = np.isin(areas, [*areas[0], *areas[-1], *areas[:, 0], *areas[:, -1]]) & (areas > 0)
    moved = whole + outside * (1 - apart / _NEARLY_PAPER / 2) * (paper - own)
    return Crop(cv2.imencode(".png", moved.clip(0, 255).astype(np.uint8))[1].tobytes(), picture.inner)


def places_like(canvas: Canvas, picture: Crop, within: Box, zoom: float, most: int = MOST_PLACES) -> list[Box]:
    whole, inner = decoded(picture), picture.inner
    region = within.grown(max(whole.shape) * zoom).clipped(canvas.box)
    shrink = min(1.0, _SOUGHT_AT / (min(inner.w, inner.h) * zoom))  # detail is not needed to find candidates
    if region.w <= whole.shape[1] * zoom + 4 or region.h <= whole.shape[0] * zoom + 4:
        return []
    patch = _edges(_scaled(whole, zoom * shrink))
    scores = cv2.matchTemplate(_edges(_scaled(canvas.grey[region.slices], shrink)), patch, cv2.TM_CCOEFF_NORMED)
    sized = Box(*(round(side * zoom) for side in inner))
    found = peaks(scores, WORTH_A_LOOK, (patch.shape[1], patch.shape[0]), most)
    boxes = [sized.moved(region.x + x / shrink, region.y + y / shrink) for _, (x, y) in found]
    return [box for box in boxes if within.holds(box.centre)]


def resemblance(canvas: Canvas, box: Box, picture: Crop) -> float:
    """Score how well the box shows the picture, allowing for an outline that is a pixel or two off."""
    whole, inner = decoded(picture), picture.inner
    rim = 2 * box.h / inner.h
    core = whole[inner.grown(2).slices]
    seen = canvas.grey[box.grown(rim + 2).slices]
    size = min(1.0, box.h / inner.h, _COMPARED_AT / min(inner.w, inner.h))
    patch = _edges(_scaled(core, size))
    region = _edges(_scaled(seen, size * inner.h / box.h)) if seen.size else patch[:0]
    if region.shape[0] < patch.shape[0] or region.shape[1] < patch.shape[1]:
        return 0.0
    return float(cv2.matchTemplate(region, patch, cv2.TM_CCOEFF_NORMED).max())


def _scaled(grey: Image, factor: float) -> Image:
    size = max(round(grey.shape[1] * factor), 2), max(round(grey.shape[0] * factor), 2)
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_LINEAR)


def _edges(grey: Image) -> Image:
    return cv2.GaussianBlur(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)), _BLUR, 0)
