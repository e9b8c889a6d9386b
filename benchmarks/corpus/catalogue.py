"""The applications that applications.toml declares, and where the corpus is kept."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec
import platformdirs

CACHE = platformdirs.user_cache_path("deskhand-corpus")
SCREENS = CACHE / "screens"


class Application(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    toolkit: Literal["web", "gtk", "qt"]
    debian: tuple[str, ...] = ()
    pypi: tuple[str, ...] = ()
    npm: tuple[str, ...] = ()
    conda: tuple[str, ...] = ()
    content: str = ""
    serve: str = ""
    fill: str = ""
    page: str = ""
    command: str = ""
    ready: str = ""
    keys: tuple[str, ...] = ()
    scale: float = 1.25
    held_out: bool = False


def applications(names: Sequence[str] = ()) -> list[Application]:
    """Those with these names, or all."""
    tables = tomllib.loads(Path(__file__).with_name("applications.toml").read_text())
    if unknown := [name for name in names if name not in tables]:
        raise SystemExit(f"There is no application {unknown[0]}. Choose from: {', '.join(tables)}.")
    return [msgspec.convert({"name": name, **tables[name]}, Application) for name in names or tables]
