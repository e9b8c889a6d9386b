"""Makes the labelled screens that the sight network trains on, in the user's cache folder.

Run `.venv/bin/python tools/sight/make_data.py [SOURCE...]` on Debian. It installs what is missing. Each generated
screen has its own seed, and a second run makes only what the first did not.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parents[1] / "benchmarks/corpus"))

import web_pages  # noqa: E402
from catalogue import CACHE, Application, applications  # noqa: E402
from installing import install  # noqa: E402
from walks import from_lesson, walk  # noqa: E402

from deskhand.task.errors import DeskhandError  # noqa: E402

DATA = CACHE / "labelled"
QT_WINDOWS = {1: 500, 1.25: 200, 1.5: 200, 2: 60}  # by scale
GTK_WINDOWS = 900
DEBIAN = """
xvfb xauth python3-gi gir1.2-gtk-3.0 librsvg2-common fonts-dejavu-core fonts-liberation adwaita-icon-theme
tango-icon-theme gnome-icon-theme breeze-icon-theme arc-theme breeze-gtk-theme greybird-gtk-theme gnome-themes-extra
materia-gtk-theme mate-themes numix-gtk-theme yaru-theme-gtk
""".split()  # noqa: SIM905


def held_out_folders() -> list[str]:
    return [f"web-{name}" for name, library in web_pages.LIBRARIES.items() if library.get("held_out")]


def qt_windows() -> None:
    fonts = web_pages.font_files(400).values()
    for scale, count in QT_WINDOWS.items():
        command = [sys.executable, HERE / "qt_windows.py", DATA / f"qt-{scale}", str(count), *fonts]
        subprocess.run(command, env={**os.environ, "QT_SCALE_FACTOR": str(scale)}, check=True)


def gtk_windows() -> None:
    command = ["xvfb-run", "-a", "/usr/bin/python3", HERE / "gtk_windows.py", DATA / "gtk-windows", str(GTK_WINDOWS)]
    subprocess.run(command, env={**os.environ, "NO_AT_BRIDGE": "1", "GDK_BACKEND": "x11"}, check=True)


def real_applications() -> None:
    for lesson in sorted((HERE.parents[1] / "tests/lessons").glob("*.zip")):
        from_lesson(lesson, DATA / f"real-{lesson.stem}")
    for application in applications():
        if not (application.held_out or (folder := DATA / f"real-{application.name}").exists()):
            try:
                walk(application, folder)
            except (DeskhandError, OSError, RuntimeError) as error:
                print(f"The walk through {application.name} ended early. {error}", flush=True)


SOURCES = {"web": lambda: web_pages.make(DATA), "qt": qt_windows, "gtk": gtk_windows, "real": real_applications}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", metavar="SOURCE", help=f"any of {', '.join(SOURCES)} (default: all)")
    sources = parser.parse_args().sources or list(SOURCES)
    if unknown := [name for name in sources if name not in SOURCES]:
        parser.error(f"there is no source {unknown[0]}")
    install(Application("themes", "gtk", debian=tuple(DEBIAN)))
    for name in sources:
        SOURCES[name]()
        print(f"{DATA} has {len(list(DATA.glob(f'{name}-*/*.json')))} screens of the source {name}.", flush=True)


if __name__ == "__main__":
    main()
