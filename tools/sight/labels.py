"""A labelled picture, kept as NAME.png and NAME.json. Debian's own Python reads this too, so it needs no library."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

# These two kinds mark areas. Nothing is known of the first, and only the text is unknown in the second.
UNKNOWN, MAYBE_TEXT = "unknown", "maybe text"
# What lies under a veil shows too faintly for its states to be judged. A cover hides what was labelled before it.
VEIL, COVER = "veil", "cover"


class Label(NamedTuple):
    kind: str  # a kind of control, "text", "icon", "row", "card", "dialog", or one of the areas above
    x: float
    y: float
    w: float
    h: float
    states: str = ""  # any of "checked", "disabled", "focused" and "selected", with spaces between them


def states(**holds: object) -> str:
    return " ".join(name for name, value in holds.items() if value)


def save_labels(picture: Path, labels: Iterable[Label]) -> None:
    """The labels come in the order of painting. They are written last, so a picture that has them is complete."""
    picture.with_suffix(".json").write_text(json.dumps([label for label in labels if label.w > 0 and label.h > 0]))


def load_labels(picture: Path) -> list[Label]:
    return [Label(*fields) for fields in json.loads(picture.with_suffix(".json").read_text())]


def missing(folder: Path, count: int) -> list[Path]:
    """Return the pictures that are still to be made. The path of each is also its seed."""
    folder.mkdir(parents=True, exist_ok=True)
    pictures = (folder / f"{number}.png" for number in range(count))
    return [picture for picture in pictures if not picture.with_suffix(".json").exists()]


def seed_of(picture: Path) -> str:
    return f"{picture.parent.name}/{picture.stem}"
