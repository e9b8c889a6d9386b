"""Turns labelled screens into batches of crops, each with the answers that the network should give."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from deskhand.screen.pixels import channels
from deskhand.screen.pixels.channels import CARD, CONTROL, DIALOG, ROLES, ROW, STATE_CHANNELS, STATES, STRIDE, TEXT
from labels import COVER, MAYBE_TEXT, UNKNOWN, VEIL, Label, load_labels

CROP = 256, 320  # height and width
CROPS_OF_A_SCREEN, SHUFFLED = 12, 800
# A weight per cell is greater in a small thing, so that a check box counts for nearly as much as a text area.
USUAL_CELLS, LIGHTEST, HEAVIEST = 150, 0.3, 4
_STATE_NAMES = [state.name.lower() for state in STATES]


class Example(NamedTuple):
    picture: np.ndarray
    answers: np.ndarray  # by cell and channel; channel 0 has the number of the role, and -1 means unknown
    weights: np.ndarray  # by cell


def example_of(picture: np.ndarray, labels: Sequence[Label]) -> Example:
    shape = picture.shape[0] // STRIDE, picture.shape[1] // STRIDE
    answers, weights = np.zeros((*shape, channels.CHANNELS), np.int8), np.ones(shape, np.float32)
    answers[..., STATE_CHANNELS] = -1
    for label in labels:
        whole = _cells(label, 0)
        there = answers[whole]
        if label.kind in (COVER, "dialog"):
            there[:], there[..., STATE_CHANNELS], there[..., DIALOG] = 0, -1, label.kind == "dialog"
        elif label.kind in (UNKNOWN, VEIL, MAYBE_TEXT):
            there[..., {UNKNOWN: slice(None), VEIL: STATE_CHANNELS, MAYBE_TEXT: TEXT}[label.kind]] = -1
        elif label.kind in ("text", "icon"):
            there[..., TEXT] = label.kind == "text"
        else:
            core = {"row": ROW, "card": CARD}.get(label.kind, CONTROL)
            there[..., core] = 0
            answers[_cells(label, channels.rim_of(min(label.w, label.h)))][..., core] = 1
            there[..., STATE_CHANNELS] = [name in label.states for name in _STATE_NAMES]
            if core == CONTROL:
                there[..., 0] = 1 + ROLES.index(label.kind)
                weights[whole] = np.clip(math.sqrt(USUAL_CELLS * STRIDE**2 / (label.w * label.h)), LIGHTEST, HEAVIEST)
    return Example(picture, answers, weights)


def _cells(label: Label, rim: float) -> tuple[slice, slice]:
    """Return the cells whose centres lie in the label's box, without its rim."""
    spans = ((label.y + rim, label.y + label.h - rim), (label.x + rim, label.x + label.w - rim))
    rows, columns = (slice(*(max(math.ceil(side / STRIDE - 0.5), 0) for side in span)) for span in spans)
    return rows, columns


def whole_screen(file: Path) -> Example:
    picture = cv2.imread(str(file))
    height, width = (side - side % channels.COARSEST for side in picture.shape[:2])
    return example_of(picture[:height, :width], load_labels(file))


def crops_of(file: Path, dice: random.Random) -> Iterator[Example]:
    """Most crops lie around a thing of a kind that is chosen first, so that rare kinds are seen often enough."""
    picture, labels = cv2.imread(str(file)), load_labels(file)
    scale = dice.uniform(0.8, 1.3) if dice.random() < 0.2 else 1
    if scale != 1:
        picture = cv2.resize(picture, None, fx=scale, fy=scale)
    left, top = dice.randrange(STRIDE), dice.randrange(STRIDE)
    moved = (Label(kind, x * scale - left, y * scale - top, w * scale, h * scale, s) for kind, x, y, w, h, s in labels)
    labels, picture = list(moved), picture[top:, left:]
    below, beside = (max(least - side, 0) for least, side in zip(CROP, picture.shape, strict=False))
    whole = example_of(cv2.copyMakeBorder(picture, 0, below, 0, beside, cv2.BORDER_REPLICATE), labels)
    by_kind: dict[tuple[str, bool], list[Label]] = {}
    for label in (one for one in labels if one.x < picture.shape[1] and one.y < picture.shape[0]):
        by_kind.setdefault((label.kind, bool(label.states)), []).append(label)
    for _ in range(min(CROPS_OF_A_SCREEN, 1 + picture.size // (3 * math.prod(CROP)))):
        around = dice.choice(dice.choice(list(by_kind.values())))
        centre = around.y + dice.random() * around.h, around.x + dice.random() * around.w
        starts = (
            min(max(round((at - side * dice.uniform(0.1, 0.9)) / STRIDE), 0), cells - side // STRIDE)
            for at, side, cells in zip(centre, CROP, whole.weights.shape, strict=True)
        )
        cells = tuple(slice(start, start + side // STRIDE) for start, side in zip(starts, CROP, strict=True))
        pixels = tuple(slice(one.start * STRIDE, one.stop * STRIDE) for one in cells)
        yield Example(_varied(whole.picture[pixels], dice), whole.answers[cells].copy(), whole.weights[cells].copy())


def _varied(crop: np.ndarray, dice: random.Random) -> np.ndarray:
    """Imitate what the sources lack: other colours, forced dark pages, subpixel text and a remote desktop's blur."""
    crop = np.ascontiguousarray(crop[..., dice.sample(range(3), 3)] if dice.random() < 0.2 else crop)
    if dice.random() < 0.15:
        planes = cv2.cvtColor(crop, cv2.COLOR_BGR2YCrCb)
        planes[..., 0] = cv2.convertScaleAbs(255 - planes[..., 0], alpha=0.9, beta=dice.randint(10, 25))
        crop = cv2.cvtColor(planes, cv2.COLOR_YCrCb2BGR)
    if dice.random() < 0.2:
        crop = crop.copy()
        for channel, shares in ((0, (0, 0.7, 0.3)), (2, (0.3, 0.7, 0))):
            crop[..., channel] = cv2.filter2D(crop[..., channel], -1, np.array([shares]))
    if dice.random() < 0.1:
        crop = cv2.imdecode(cv2.imencode(".jpg", crop, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(45, 90)])[1], 1)
    return crop.copy()


def batches(
    sources: Mapping[str, Sequence[Path]], shares: Mapping[str, float], size: int, seed: str
) -> Iterator[Example]:
    dice, waiting = random.Random(seed), list[Example]()
    names = [name for name in shares if sources[name]]
    while True:
        while len(waiting) < SHUFFLED:
            (name,) = dice.choices(names, [shares[name] for name in names])
            waiting += crops_of(dice.choice(sources[name]), dice)
        chosen = [waiting.pop(dice.randrange(len(waiting))) for _ in range(size)]
        yield Example(*(np.stack(parts) for parts in zip(*chosen, strict=True)))
