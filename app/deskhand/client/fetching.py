"""How far the installer has got with the parts that it fetches after the first start."""

import contextlib
import sys
from pathlib import Path

NOTE = Path(sys.prefix) / "fetching"  # installers/setup.sh writes it


def progress() -> tuple[int, int] | None:
    """Return how many parts are done and how many there are, or None if nothing is being fetched."""
    import psutil

    with contextlib.suppress(OSError, ValueError):
        pid, done, total = map(int, NOTE.read_text().split())
        return (done, total) if psutil.pid_exists(pid) else None
    return None


def explain_missing(error: ModuleNotFoundError) -> str:
    advice = "It is still being fetched, so try again in a few minutes." if progress() else "Run the installer again."
    return f"That needs {error.name}, which is not installed. {advice}"
