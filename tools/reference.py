"""Writes the docs' tables of routes, revisions and settings from the code.

.venv/bin/python tools/reference.py
"""

import re
from pathlib import Path
from typing import get_args

import deskhand.service.api.http_app  # noqa: F401  # importing it registers the routes
from deskhand.service.api.routing import ROUTES
from deskhand.service.editing.revisions import Revision
from deskhand.service.library.settings import SETTINGS

DOCS = Path(__file__).parents[1] / "docs"


def _names(fields: tuple[str, ...]) -> str:
    return ", ".join(f"`{name}`" for name in fields if name != "content")


def _table(headings: tuple[str, str, str], rows: list[tuple[str, str, str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [headings, ("---", "---", "---"), *rows])


def routes() -> str:
    in_order = sorted(ROUTES.items(), key=lambda entry: entry[0][::-1])
    rows = [
        (f"`{method} {path}`", _names(one.request_model.__struct_fields__), one.handler.__doc__ or "")
        for (method, path), one in in_order
    ]
    return _table(("Route", "Arguments", "What it does"), rows)


def revisions() -> str:
    kinds = get_args(Revision)
    rows = [(f"`{one.__struct_config__.tag}`", _names(one.__struct_fields__), one.__doc__ or "") for one in kinds]
    return _table(("`change`", "Fields", "What it does"), rows)


def settings() -> str:
    rows = [(f"`{one.name}`", f"`{one.default}`", one.help) for one in SETTINGS.values()]
    return _table(("Setting", "Default", "It takes"), rows)


def renewed(page: str) -> str:
    """Returns a page with each generated table written anew."""
    tables = {"routes": routes, "revisions": revisions, "settings": settings}
    return re.sub(
        r"(<!-- tools/reference.py: (\w+) -->\n)(\|.*\n)*", lambda marked: marked[1] + tables[marked[2]](), page
    )


if __name__ == "__main__":
    for file in DOCS.glob("*.md"):
        file.write_text(renewed(file.read_text("utf-8")), "utf-8")
