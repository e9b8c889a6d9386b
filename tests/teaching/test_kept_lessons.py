"""Real lessons are learnt again from their stored frames, and must give the steps that a person would write down."""

import itertools
from functools import partial

import pytest

from deskhand.locate.resolve import SearchHints, resolve
from deskhand.screen.signs.sign_in_page import is_a_sign_in_page
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.steps.builder import StepBuilder
from support.kept_lessons import LESSONS, moments_of, screen_before, steps_learnt
from support.systems.through import SYSTEMS, moment_through

FILES = sorted(LESSONS.glob("*.zip"))
LARGEST_QUICK = 120_000  # bytes; a larger lesson has many frames to read


@pytest.mark.parametrize(
    "file",
    [pytest.param(file, marks=[pytest.mark.slow] * (file.stat().st_size > LARGEST_QUICK)) for file in FILES],
    ids=lambda file: file.stem,
)
def test_a_kept_lesson_gives_its_steps(file):
    said, *wanted = file.with_suffix(".txt").read_text().splitlines()
    assert steps_learnt(file, said) == wanted


def first_steps(name, count):
    builder = StepBuilder(Sentence("Do it"), lambda step: None, lambda doubt: None)
    moments = list(itertools.islice(moments_of(LESSONS / f"{name}.zip"), count + 1))
    for moment in moments:
        builder.feed(moment)
    return builder.steps, moments


def test_a_tooltip_is_no_sign_that_a_click_has_worked():
    (click,), _ = first_steps("nautilus-filing", 1)
    assert [sign.shown for sign in click.effect.signs] == ["Shared"]


@pytest.mark.slow
def test_a_text_in_a_drawing_is_clicked_at_the_very_point_of_the_lesson():
    steps, moments = first_steps("glabels-badge", 5)
    found = resolve(steps[4].target, screen_before("glabels-badge", 4), {}, SearchHints())
    assert found.point == moments[4].gesture.point


def test_a_form_that_unlocks_with_a_password_is_a_sign_in():
    assert is_a_sign_in_page(screen_before("keepass-entry", 2))
    assert not is_a_sign_in_page(screen_before("keepass-entry", 10))


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_it_gives_the_same_steps_through_the_back_ends_of_other_systems(file, system, request):
    if system == "windows" and file.stem in ("wordpress-tag", "shaarli-link"):
        reason = "Chromium hides a link's only text from UI Automation, and this link is named otherwise than it reads"
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    said, *wanted = file.with_suffix(".txt").read_text().splitlines()
    assert steps_learnt(file, said, partial(moment_through, system)) == wanted
