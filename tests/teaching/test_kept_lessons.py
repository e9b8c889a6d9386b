"""Real lessons are learnt again from their stored frames, and must give the steps that a person would write down."""

from functools import partial

import pytest

from support.kept_lessons import LESSONS, steps_learnt
from support.systems.through import SYSTEMS, moment_through


@pytest.mark.parametrize("file", sorted(LESSONS.glob("*.zip")), ids=lambda file: file.stem)
def test_a_kept_lesson_gives_its_steps(file):
    said, *wanted = file.with_suffix(".txt").read_text().splitlines()
    assert steps_learnt(file, said) == wanted


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("file", sorted(LESSONS.glob("*.zip")), ids=lambda file: file.stem)
def test_it_gives_the_same_steps_through_the_back_ends_of_other_systems(file, system, request):
    if (file.stem, system) == ("wordpress-tag", "windows"):
        reason = "Chromium hides a link's only text from UI Automation, and this link is named otherwise than it reads"
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    said, *wanted = file.with_suffix(".txt").read_text().splitlines()
    assert steps_learnt(file, said, partial(moment_through, system)) == wanted
