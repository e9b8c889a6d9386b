"""Writes the exact versions that the installers use into installers/locks. Run it after changing a dependency.

    .venv/bin/python tools/lock.py [--upgrade]

first.txt has all that teaching, replaying and the window need. later.txt has the rest, which is fetched afterwards.
windows.txt is what the Windows installer holds: it has the embedding model ready, and so needs no PyTorch.
"""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
LOCKS = ROOT / "installers/locks"
FOR_EXPORTING = {"sentence-transformers", "onnx"}
FOR_BENCH = {"matplotlib", "pyscreeze"}
LATER = FOR_EXPORTING | FOR_BENCH | {"faiss-cpu", "huggingface-hub", "tokenizers", "mcp", "pydantic-ai-slim", "apprise"}
LATER |= {"faster-whisper", "text2num"}
# Only a model file is taken from this package, so its own dependencies are not needed.
WITHOUT_DEPENDENCIES = "rapidocr"
# setup.sh installs this one by itself, as its CPU build.
TORCH = "torch==2.13.0"
CUDA = re.compile(r"nvidia-|cuda-|triton\b|torch\b")
# Later versions need Windows' own ICU library, which Wine lacks, so they could not be tested.
WINDOWS_QT = "PySide6-Essentials==6.8.3"


def name_of(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower()


def resolved(requirements, *options, constraints=()):
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--quiet", "--no-header", "--no-annotate", *options]
    (pins := LOCKS / "constraints.tmp").write_text("\n".join(constraints))
    try:
        text = subprocess.check_output([*command, "--constraints", pins], input="\n".join(requirements), text=True)
    finally:
        pins.unlink()
    return [line for line in text.splitlines() if line and not CUDA.match(line)]


def write(name, lines):
    (LOCKS / name).write_text("\n".join(["# Written by tools/lock.py.", *lines, ""]))


def main():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    earlier = [] if "--upgrade" in sys.argv else [file.read_text() for file in LOCKS.glob("[fl]*.txt")]
    everywhere = "--universal", "--python-version", "3.11"
    whole = resolved([*wanted, TORCH], *everywhere, constraints=earlier)
    alone = [line for line in whole if name_of(line) == WITHOUT_DEPENDENCIES]

    def without(names):
        return [one for one in wanted if name_of(one) not in {*names, WITHOUT_DEPENDENCIES}]

    first = {name_of(line) for line in resolved(without(LATER), *everywhere, constraints=whole) + alone}
    write("first.txt", [line for line in whole if name_of(line) in first])
    write("later.txt", [line for line in whole if name_of(line) not in first])
    on_windows = "--python-platform", "windows", "--python-version", "3.13", "--only-binary", ":all:"
    others = [line for line in whole if name_of(line) not in ("pyside6-essentials", "shiboken6")]
    write(
        "windows.txt",
        resolved([*without(FOR_EXPORTING | FOR_BENCH), WINDOWS_QT], *on_windows, constraints=others) + alone,
    )


if __name__ == "__main__":
    main()
