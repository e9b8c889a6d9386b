"""Finds the places that show a taught icon, and tells it from others like it."""

import cv2

from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.ocr.reading import SURE_LETTER
from deskhand.screen.pixels.pictures import decoded, peaks, take_picture
from deskhand.screen.pixels.resemblance import edges, resemblance, scaled
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import Crop

ZOOMS = (0.5, 0.57, 0.67, 0.75, 0.8, 0.9, 1.0, 1.1, 1.25, 1.38, 1.5, 1.75, 2.0, 2.5)
# These are scores of resemblance. A threshold alone cannot tell similar icons apart, so rivals are compared too.
WORTH_A_LOOK = 0.55
SAME_ICON = 0.8
SURE = 0.93
IDENTICAL = 0.96
# A match that scores this close to the best one counts as equally good.
AS_GOOD = 0.07
OTHER_SIZE = 1.3
MOST_RIVALS = 4
# While candidates are sought, an icon's shorter side is scaled down to _SOUGHT_AT pixels.
# A run keeps MOST_PLACES candidates, and a search for rivals keeps MOST_RIVAL_PLACES.
_SOUGHT_AT, MOST_PLACES, MOST_RIVAL_PLACES = 12, 40, 80
# The text's zoom is tried before the taught size, unless they are this close.
_ZOOM_FIRST = 0.12
# An icon that the layout has found is a candidate if its sides are within this share of the wanted ones.
_ABOUT = 0.2


def find_icon(canvas: Canvas, picture: Crop, others: tuple[Crop, ...], within: Box, zoom: float) -> list[Box]:
    """Return each place that shows the picture, and looks more like it than like any of `others`."""
    scored: list[tuple[float, Box]] = []
    for size in sorted(ZOOMS, key=lambda size: min(abs(size - zoom), abs(size - 1) + _ZOOM_FIRST)):
        # Icons either grow with the text or keep their size. Other sizes need a surer match, because any letter looks
        # like an icon that is shrunk far enough.
        least = SAME_ICON if min(zoom, 1) / OTHER_SIZE <= size <= max(zoom, 1) * OTHER_SIZE else SURE
        for box in places_like(canvas, picture, within, size):
            score = resemblance(canvas, box, picture)
            if score >= least and all(resemblance(canvas, _sized(box, rival, size), rival) < score for rival in others):
                scored += [] if score < SURE and _is_letter(canvas, box) else [(score, box)]
        if scored and max(scored)[0] >= SURE:
            break
    hits: list[Box] = []
    for score, box in sorted(scored, reverse=True):
        if score >= max(scored)[0] - AS_GOOD and not any(box.grown(1).same_place(hit.grown(1)) for hit in hits):
            hits.append(box)
    return hits


def rivals_of(canvas: Canvas, box: Box, picture: Crop) -> tuple[Crop, ...]:
    """Return pictures of the icons that look most like the one in the box without being the same."""
    places = (
        place for place in places_like(canvas, picture, canvas.box, 1.0, MOST_RIVAL_PLACES) if not place.same_place(box)
    )
    rivals: list[Crop] = []
    for score, place in sorted(((resemblance(canvas, place, picture), place) for place in places), reverse=True):
        if score < IDENTICAL and all(resemblance(canvas, place, rival) < IDENTICAL for rival in rivals):
            rivals.append(take_picture(canvas, place))
        if len(rivals) == MOST_RIVALS:
            break
    return tuple(rivals)


def _sized(box: Box, picture: Crop, zoom: float) -> Box:
    """Return a box for the picture at this zoom, around the middle of the given one."""
    width, height = round(picture.inner.w * zoom), round(picture.inner.h * zoom)
    return Box(round(box.cx - width / 2), round(box.cy - height / 2), width, height)


def _is_letter(canvas: Canvas, box: Box) -> bool:
    words = (word for item in canvas.phrases if item.box.overlaps(box) for word in item.words if word.holds(box.centre))
    readings = (canvas.read(word) for word in words if word.w > 2 * box.w)
    return any(
        len(reading.text) > 2 and reading.text.isalpha() and reading.weakest > SURE_LETTER for reading in readings
    )


def places_like(canvas: Canvas, picture: Crop, within: Box, zoom: float, most: int = MOST_PLACES) -> list[Box]:
    whole, inner = decoded(picture), picture.inner
    region = within.grown(max(whole.shape) * zoom).clipped(canvas.box)
    shrink = min(1.0, _SOUGHT_AT / (min(inner.w, inner.h) * zoom))  # detail is not needed to find candidates
    if region.w <= whole.shape[1] * zoom + 4 or region.h <= whole.shape[0] * zoom + 4:
        return []
    patch = edges(scaled(whole, zoom * shrink))
    scores = cv2.matchTemplate(edges(scaled(canvas.grey[region.slices], shrink)), patch, cv2.TM_CCOEFF_NORMED)
    sized = Box(*(round(side * zoom) for side in inner))
    found = peaks(scores, WORTH_A_LOOK, (patch.shape[1], patch.shape[0]), most)
    boxes = [sized.moved(region.x + x / shrink, region.y + y / shrink) for _, (x, y) in found]
    # Edges miss an icon whose outline has vanished in the background.
    for item in canvas.touching(within):
        is_as_large = max(abs(item.box.w - sized.w), abs(item.box.h - sized.h)) <= _ABOUT * max(sized.w, sized.h)
        if is_as_large and (item.is_icon or len(item.words) == 1) and not any(map(item.box.same_place, boxes)):
            boxes.append(_sized(item.box, picture, zoom))
    return [box for box in boxes if within.holds(box.centre)]
