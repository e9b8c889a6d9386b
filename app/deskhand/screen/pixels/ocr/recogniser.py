"""Reads one line of text at a time, with the PP-OCRv6 recogniser that ships in the rapidocr wheel."""

import contextlib
import functools
import importlib.util
import threading
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from deskhand.screen.pixels.ocr.reading import Reading, plain
from deskhand.screen.pixels.sessions import session_of
from deskhand.task.display.frame import Image
from deskhand.task.errors import DeskhandError

MODEL = "models/PP-OCRv6_rec_small.onnx"
MODEL_HEIGHT = 48
NARROWEST_INPUT, WIDEST_INPUT = 24, 3200
# Each end of a line is padded by this share of its height, and by at least this many pixels.
SIDE_ROOM, LEAST_SIDE_ROOM = 0.3, 3
LEAST_CHANCE = 1e-4
REMEMBERED_LINES = 4000


class LineView(NamedTuple):
    """How a line is padded and stretched for the model. Reading it in another view gives a second opinion."""

    margin: float = 0.22  # above and below, as a share of the height
    stretch: float = 1.0


PLAIN_VIEW = LineView()
OTHER_VIEWS = (LineView(0.4, 1.35), LineView(0.12, 1.15), LineView(0.3, 1.7))

_loading = threading.Lock()


def warm_up() -> None:
    """Load the model in the background, so that the first reading need not wait for it."""

    def load() -> None:
        with contextlib.suppress(DeskhandError):  # the first reading reports the error
            _model()

    threading.Thread(target=load, name="recogniser").start()


def read(line: Image, view: LineView = PLAIN_VIEW) -> Reading:
    """Read one line. `line` is a tight crop in which the ink is bright and the background is 0."""
    return _read(line.tobytes(), line.shape[0], view)


def is_loaded() -> bool:
    return _load.cache_info().currsize > 0


def forget() -> None:
    _read.cache_clear()


def can_read(text: str) -> bool:
    """Return whether the model knows every character of the text."""
    return set(plain(text)) <= _known_characters()


@functools.cache
def _known_characters() -> frozenset[str]:
    return frozenset(_model()[1])


def _model() -> tuple[Any, list[str]]:
    with _loading:
        return _load()


@functools.cache
def _load() -> tuple[Any, list[str]]:
    session = session_for(MODEL)
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].split("\n"), " "]


def session_for(model: str) -> Any:
    """Load one of the models that ship in the rapidocr wheel."""
    package = importlib.util.find_spec("rapidocr")  # importing it would take a second
    path = Path(package.origin).parent / model if package and package.origin else None
    if path is None or not path.is_file():
        raise DeskhandError("The text recogniser is missing. Install Deskhand again, with its rapidocr package.")
    return session_of(path)


@functools.lru_cache(REMEMBERED_LINES)
def _read(pixels: bytes, height: int, view: LineView) -> Reading:
    session, alphabet = _model()
    line = np.frombuffer(pixels, np.uint8).reshape(height, -1)
    margin, side = max(round(height * view.margin), 1), max(round(height * SIDE_ROOM), LEAST_SIDE_ROOM)
    padded = cv2.copyMakeBorder(line, margin, margin, side, side, cv2.BORDER_CONSTANT, value=(0,))
    width = min(
        max(round(padded.shape[1] * MODEL_HEIGHT / padded.shape[0] * view.stretch), NARROWEST_INPUT), WIDEST_INPUT
    )
    shrinks = padded.shape[0] > MODEL_HEIGHT
    sized = cv2.resize(padded, (width, MODEL_HEIGHT), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)
    page = np.clip(1 - sized.astype(np.float32) * (2 / max(int(line.max()), 1)), -1, 1)
    chances = session.run(None, {session.get_inputs()[0].name: np.repeat(page[None, None], 3, axis=1)})[0][0]
    return _decode(chances, alphabet, padded.shape[1] / len(chances), side)


def _decode(chances: Image, alphabet: list[str], slice_width: float, side: int) -> Reading:
    found: list[tuple[str, float, float]] = []
    previous = 0
    for position, index in enumerate(chances.argmax(axis=1).tolist()):
        chance = float(chances[position, index])
        if index and index != previous:
            found.append((alphabet[index], chance, (position + 0.5) * slice_width - side))
        elif index:
            found[-1] = (found[-1][0], max(found[-1][1], chance), found[-1][2])
        previous = index
    while found and found[0][0].isspace():
        del found[0]
    while found and found[-1][0].isspace():
        del found[-1]
    slices: list[dict[str, float]] = [{} for _ in chances]
    for position, index in np.argwhere(chances > LEAST_CHANCE).tolist():
        character = plain(alphabet[index])[:1]
        slices[position][character] = slices[position].get(character, 0) + float(chances[position, index])
    certainty = [chance for character, chance, _ in found if not character.isspace()] or [0.0]
    return Reading(
        text="".join(character for character, _, _ in found),
        confidence=sum(certainty) / len(certainty),
        weakest=min(certainty),
        centres=tuple(centre for _, _, centre in found),
        slices=tuple(options or {"": 1.0} for options in slices),
        chances=tuple(chance for _, chance, _ in found),
    )
