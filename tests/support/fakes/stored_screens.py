"""Frames of real applications with their trees, kept as APPLICATION/LOOK.png and LOOK.json.

benchmarks/corpus/build.py makes the whole corpus. The sample in tests/screens is a copy of some of its files.
"""

from pathlib import Path

import cv2
import msgspec

from deskhand.task.display.accessible import Tree
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Point

SAMPLE = Path(__file__).parents[2] / "screens"
TAUGHT = "taught"


class _Stored(msgspec.Struct):
    windows: tuple[Window, ...]
    pointer: Point
    trees: dict[int, Tree]


def stored_applications(corpus: Path = SAMPLE) -> list[str]:
    return sorted(file.parent.name for file in corpus.glob(f"*/{TAUGHT}.json"))


def twins_of(application: str, corpus: Path = SAMPLE) -> list[str]:
    """Its looks other than the taught one."""
    return sorted(file.stem for file in (corpus / application).glob("*.json") if file.stem != TAUGHT)


def load(application: str, look: str = TAUGHT, corpus: Path = SAMPLE, trees: bool = True) -> Frame:
    """The window of interest is the frame's active one."""
    stored = msgspec.json.decode((corpus / application / f"{look}.json").read_bytes(), type=_Stored)
    image = cv2.imread(str(corpus / application / f"{look}.png"))
    return Frame(image, stored.windows, stored.pointer, 0, stored.trees if trees else {})


def save(frame: Frame, application: str, look: str, corpus: Path) -> None:
    (folder := corpus / application).mkdir(parents=True, exist_ok=True)
    (folder / f"{look}.png").write_bytes(cv2.imencode(".png", frame.image, [cv2.IMWRITE_PNG_COMPRESSION, 6])[1])
    (folder / f"{look}.json").write_bytes(msgspec.json.encode(_Stored(frame.windows, frame.pointer, dict(frame.trees))))
