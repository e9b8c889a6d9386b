"""What a released format holds must open whole."""

import shutil
from functools import partial
from pathlib import Path

import pytest

from deskhand.service.library import Library
from deskhand.teaching import lesson
from support.command import Deskhand


@pytest.mark.parametrize(
    "file", sorted((Path(__file__).parents[1] / "formats").glob("*.db")), ids=lambda file: file.name
)
def test_a_task_with_its_lesson_and_run(file, tmp_path):
    shutil.copy(file, tmp_path / "deskhand.db")
    deskhand = Deskhand(tmp_path)
    planned = deskhand("ask", "Set the West stock of Anvil to 5", "--dry-run")
    assert planned.lines[0]["description"] == "Click the cell under West in the row of Anvil"
    assert deskhand("show", "--run", 1).outputs == {"west": "218"}
    assert deskhand("ask", "What was the west stock of Glue?").outputs == {"west": "218"}
    store = Library(tmp_path).store
    moments = [lesson.unpack(body, partial(store.picture, 1)) for body in store.moments(1)]
    assert [moment.gesture and moment.gesture.kind for moment in moments] == ["click", "type", "press", "read", None]
