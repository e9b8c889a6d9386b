"""Writes the exact versions that the installers use into installers/locks. Run it after changing a dependency.

    .venv/bin/python tools/lock.py [--upgrade | --check]

first.txt has all that teaching, replaying and the window need. later.txt has the rest, which is fetched afterwards.
windows.txt is what the Windows installer holds: it has the embedding model ready, and so needs no PyTorch.
"""

import os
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
# For ARM, later versions need glibc 2.39, which Debian 12 and Ubuntu 22.04 lack.
ARM_QT = (
    "PySide6-Essentials<6.8.1; sys_platform == 'linux' and platform_machine == 'aarch64' and python_version < '3.14'"
)
# These are the systems that check_system in installers/setup.sh lets through, and that of the Windows installer.
OLDEST_MACOS = "15.0"
SERVED = [(f"{machine}-manylinux_2_35", "3.11") for machine in ("x86_64", "aarch64")]
SERVED += [("aarch64-apple-darwin", "3.13"), ("windows", "3.13")]
# These have no wheel, and need no compiler either.
PLAIN_PYTHON = ["pyautogui", "pyscreeze", "pygetwindow", "pyrect", "pytweening", "mouseinfo", "antlr4-python3-runtime"]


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


def check():
    """Each system must have a wheel of each locked version, as users have no compiler."""
    for platform, python in SERVED:
        files = ["windows.txt"] if platform == "windows" else ["first.txt", "later.txt"]
        options = ["--python-platform", platform, "--python-version", python, "--no-deps", "--only-binary", ":all:"]
        options += [word for name in PLAIN_PYTHON for word in ("--no-binary", name)]
        lines = [line for file in files for line in (LOCKS / file).read_text().splitlines()]
        os.environ["MACOSX_DEPLOYMENT_TARGET"] = OLDEST_MACOS
        resolved(lines, *options)


def main():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    wanted.append(ARM_QT)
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
    check() if "--check" in sys.argv else main()
