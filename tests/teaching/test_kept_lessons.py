"""Real lessons are learnt again from their stored frames, and must give the steps that a person would write down."""

import pytest

from support.kept_lessons import LESSONS, steps_learnt


@pytest.mark.parametrize("file", sorted(LESSONS.glob("*.zip")), ids=lambda file: file.stem)
def test_a_kept_lesson_gives_its_steps(file):
    said, *wanted = file.with_suffix(".txt").read_text().splitlines()
    assert steps_learnt(file, said) == wanted
