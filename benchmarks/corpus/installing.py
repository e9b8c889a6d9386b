"""Installs an application's packages: Debian's into the system, and the others into the corpus's own folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from catalogue import CACHE, Application


def install(application: Application) -> Path:
    """Gives the folder that holds the packages which are not Debian's."""
    if missing := [package for package in application.debian if not _is_installed(package)]:
        apt = [*["sudo"] * (os.geteuid() != 0), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        run(*apt, "update")
        run(*apt, "install", "--yes", "--no-install-recommends", *missing)
    folder = CACHE / "installed" / application.name
    wanted, receipt = " ".join((*application.pypi, *application.npm, *application.conda)), folder / "packages.txt"
    if wanted and not (receipt.exists() and receipt.read_text() == wanted):
        shutil.rmtree(folder, ignore_errors=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
        if application.conda:
            run("micromamba", "create", "--yes", "--prefix", folder, "--channel", "conda-forge", *application.conda)
        if application.pypi:
            run(sys.executable, "-m", "venv", "--without-pip", folder)
            pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
            run(*pip, "install", "--no-compile", *application.pypi)
        if application.npm:
            run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder, *application.npm)
        receipt.write_text(wanted)
    return folder


def run(*command: str | Path) -> str:
    """Gives its output, or raises an error that quotes the end of it."""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed: {(done.stderr or done.stdout).strip()[-400:]}")
    return done.stdout.strip()


def _is_installed(package: str) -> bool:
    asked = subprocess.run(["dpkg-query", "--show", "--showformat=${db:Status-Status}", package], capture_output=True)
    return asked.stdout == b"installed"
