"""Finds the examples in the docs."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


def text_of(page):
    return (ROOT / "docs" / page).read_text("utf-8")


def blocks_in(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)


def commands_in(page):
    """The arguments of each `deskhand` command in the page's blocks."""
    lines = [shlex.split(line, comments=True) for block in blocks_in(page, "sh") for line in block.splitlines()]
    return [line[1:] for line in lines if line and line[0] == "deskhand"]


def examples_under(page, heading, quote):
    """The texts between these quotes in the first table after the heading."""
    table = re.search(r"(^\|.*\n)+", text_of(page).partition(heading)[2], re.MULTILINE)[0]
    cells = [row.split("|")[2] for row in table.splitlines()]
    examples = [one for cell in cells for one in re.findall(f"{quote}(.+?){quote}", cell)]
    assert examples
    return examples
