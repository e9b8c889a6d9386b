"""The model that the user chose, and how its family counts coordinates."""

import contextlib
import ipaddress
import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from deskhand.task.display.geometry import Box, Point
from deskhand.task.errors import BadInput

Provider = Literal["anthropic", "openai", "google", "compatible", "folder"]
_HOSTED: dict[Provider, tuple[str, str]] = {
    "anthropic": (r"claude", "https://api.anthropic.com"),
    "openai": (r"gpt-\d|chatgpt|o\d", "https://api.openai.com/v1"),
    "google": (r"gemini", "https://generativelanguage.googleapis.com"),
}
_FAMILIES = {"patches": r"qwen-?2[._]5[-_]?vl|ui[-_]?tars", "thousandths": r"qwen-?2[-_]?vl|qwen-?3|gemini"}
# A server would shrink a larger picture itself, and the model's coordinates would then not match ours.
LONGEST_SIDE, MOST_PIXELS, OPENAI_SHORT_SIDE, PATCH = 1568, 1_150_000, 768, 28
WEIGHTS = "model"  # the part of a trained model's folder that has the finished weights


@dataclass(frozen=True)
class ModelChoice:
    provider: Provider
    name: str
    url: str  # or the folder of a trained model
    coordinates: str  # pixels, patches or thousandths
    sees: bool = True
    seconds: float = 180  # for one request; a small model on a laptop takes a minute or two for a picture
    key: str = field(default="", repr=False)

    @property
    def host(self) -> str:
        return "this computer" if self.provider == "folder" else urlsplit(self.url).netloc

    @property
    def weights(self) -> Path:
        return Path(self.url, WEIGHTS)

    @property
    def is_local(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        with contextlib.suppress(ValueError):
            return ipaddress.ip_address(name).is_loopback
        return name == "localhost" or self.provider == "folder"

    def picture_size(self, shown: Box) -> Point:
        scale = min(1, LONGEST_SIDE / max(shown.w, shown.h), math.sqrt(MOST_PIXELS / shown.area))
        scale = min(scale, OPENAI_SHORT_SIDE / min(shown.w, shown.h)) if self.provider == "openai" else scale
        unit = PATCH if self.coordinates == "patches" else 1
        return max(int(shown.w * scale / unit), 1) * unit, max(int(shown.h * scale / unit), 1) * unit

    def extent(self, shown: Box) -> Point:
        """The width and height of the model's coordinate space."""
        return (1000, 1000) if self.coordinates == "thousandths" else self.picture_size(shown)

    def on_screen(self, x: float, y: float, shown: Box) -> Point:
        width, height = self.extent(shown)
        return shown.x + round(x * shown.w / width), shown.y + round(y * shown.h / height)

    def for_model(self, point: Point, shown: Box) -> Point:
        width, height = self.extent(shown)
        return round((point[0] - shown.x) * width / shown.w), round((point[1] - shown.y) * height / shown.h)


def chosen(name: str, url: str = "", coordinates: str = "auto", sees: bool = True) -> ModelChoice:
    """Build the choice from the settings. A URL with no provider before the name means an OpenAI-compatible server."""
    # A server may name its model by a path too, as llama.cpp does.
    if (folder := Path(name)).is_absolute() and (not url or (folder / WEIGHTS).is_dir()):
        return ModelChoice("folder", folder.name, name, "pixels", sees=False)
    prefix, _, rest = name.partition(":")
    provider: Provider = "compatible"
    for known, (names, address) in _HOSTED.items():
        if (prefix == known and rest) or (not url and re.match(names, name, re.IGNORECASE)):
            provider, name, url = known, rest if prefix == known else name, url or address
    if not url:
        raise BadInput(f'I do not know where the model "{name}" runs. Set model-url to the address of its server.')
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username
    except ValueError:
        sound = False
    if not sound or not re.fullmatch(r"[!-~]+", url):
        raise BadInput("The model's address must look like http://127.0.0.1:11434/v1, with no password in it.")
    url = url.rstrip("/") + "/v1" * (provider in ("compatible", "openai") and not parts.path.strip("/"))
    if coordinates == "auto":
        coordinates = next((way for way, names in _FAMILIES.items() if re.search(names, name, re.I)), "pixels")
    return ModelChoice(provider, name, url, coordinates, sees)
