"""Takes pictures of generated pages in Chromium."""

import base64
import re
import shutil
import tomllib
from pathlib import Path
from typing import Any

from catalogue import Application
from filler import Filler
from installing import install
from playwright.sync_api import Page, sync_playwright
from random_page import RandomPage
from random_style import Style

from labels import Label, missing, save_labels, seed_of

HERE = Path(__file__).parent
LIBRARIES: dict[str, dict[str, Any]] = tomllib.loads((HERE / "libraries.toml").read_text())
FONTS = """
inter roboto open-sans lato source-sans-3 noto-sans ubuntu ibm-plex-sans poppins nunito merriweather roboto-mono
pt-sans fira-sans arimo tinos carlito cantarell
""".split()  # noqa: SIM905
SIZE = 1152, 768
SCALES = (1, 1, 1, 1, 1.25, 1.25, 1.5, 1.5, 2)


def packages() -> Path:
    libraries = (library["npm"] for library in LIBRARIES.values() if "npm" in library)
    wanted = ("bootstrap-icons@1", *libraries, *(f"@fontsource/{font}@5" for font in FONTS))
    return install(Application("page-libraries", "web", npm=wanted, debian=("chromium",))) / "node_modules"


def font_files(weight: int) -> dict[str, Path]:
    folder = packages() / "@fontsource"
    return {font: folder / font / "files" / f"{font}-latin-{weight}-normal.woff2" for font in FONTS}


def make(data: Path) -> None:
    modules = packages()
    drawings = sorted((modules / "bootstrap-icons/icons").glob("*.svg"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(offline=True, no_viewport=True).new_page()
        for name, library in LIBRARIES.items():
            themes = sorted(modules.glob(library["css"])) if "css" in library else [None]
            pictures = missing(data / f"web-{name}", library["pages"])
            for number, theme in enumerate(themes):
                if share := [one for one in pictures if int(one.stem) % len(themes) == number]:
                    _open(page, theme, data / "page.html")
                    _take(page, share, library, drawings)
        browser.close()


def _open(page: Page, theme: Path | None, file: Path) -> None:
    sheet = re.sub(r"@import url\(.*?\);", "", theme.read_text()) if theme else ""
    sheet = re.sub(r":focus(-visible)?(?![\w-])", ":is(:focus,.f)", sheet)
    faces = (
        f'@font-face {{font-family:"{font}";font-weight:{weight};src:url(file://{path})}}'
        for weight in (400, 700)
        for font, path in font_files(weight).items()
    )
    ring = ":where(.f) {outline:auto 1px -webkit-focus-ring-color}"
    head = f'<meta charset="utf-8"><style>{"".join(faces)}{ring}</style><style>{sheet}</style><style id="own"></style>'
    file.write_text(f"<!doctype html>{head}<body>")
    page.goto(file.as_uri())


def _take(page: Page, pictures: list[Path], library: dict[str, Any], drawings: list[Path]) -> None:
    devtools, measure = page.context.new_cdp_session(page), (HERE / "measure.js").read_text()
    for picture in pictures:
        dice, is_bare = Filler(seed_of(picture)), "css" not in library
        scale = dice.choice(SCALES)
        width, height = (round(side / scale) for side in SIZE)
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        devtools.send("Emulation.setDeviceMetricsOverride", metrics)
        font = dice.choice((*FONTS, "DejaVu Sans", "DejaVu Sans", "Liberation Sans", "Liberation Serif"))
        size = f"font-size:{dice.choice((11, 12, 13, 13, 14, 14, 15, 16, 16, 18))}px;" * is_bare
        style = f'{Style(dice, is_bare).sheet()} body {{margin:0;max-width:none;font-family:"{font}";{size}}}'
        maker = RandomPage(dice, library, drawings)
        shown = {"style": style, "classes": maker.classes("body", "z-page" * is_bare), "html": maker.html()}
        labels = page.evaluate(measure, shown)
        shot = devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        picture.write_bytes(base64.b64decode(shot["data"]))
        save_labels(picture, (Label(*label) for label in labels))
    devtools.detach()
