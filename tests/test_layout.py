"""The source tree stays one that a newcomer can find their way in."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
MOST_FILES = 12
SOURCES = [file for root in ("app", "memory") for file in (ROOT / root).rglob("*.py") if not file.name.startswith("__")]


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


def test_no_folder_has_more_than_a_dozen_modules():
    counts = Counter(file.parent.relative_to(ROOT) for file in SOURCES)
    assert {folder: count for folder, count in counts.items() if count > MOST_FILES} == {}


def test_no_two_modules_have_the_same_name():
    assert repeated(file.name for file in SOURCES) == []


def test_no_two_classes_have_the_same_name():
    statements = (statement for file in SOURCES for statement in ast.parse(file.read_text("utf-8")).body)
    assert repeated(one.name for one in statements if isinstance(one, ast.ClassDef)) == []


def test_nothing_outside_screen_asks_which_sense_answered():
    outside = (file for file in SOURCES if "screen" not in file.relative_to(ROOT).parts)
    assert [file.name for file in outside if "is_exact" in file.read_text("utf-8")] == []
