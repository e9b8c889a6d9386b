"""Targets on the screens of real lessons, with other values than the lessons had."""

import pytest

from deskhand.locate.resolve import SearchHints, resolve
from deskhand.teaching.locators.describer import Describer
from deskhand.teaching.locators.sound_locators import Context, first_sound
from deskhand.teaching.slots.sentence import Sentence
from support.kept_lessons import screen_before

pytestmark = pytest.mark.slow


def test_a_code_that_looks_unlike_its_sketch_is_found_in_the_column_of_its_near_misses():
    screen = screen_before("gnumeric-invoice", 0).pixels
    assert [text.box.y for text in screen.find_text("INV-2041", screen.root, is_value=True)] == [221]
    assert screen.find_text("INV-2048", screen.root, is_value=True) == []


def test_a_forms_label_is_not_taken_for_the_heading_that_pixels_showed():
    pixels, context = screen_before("kid3-speaker", 2), Context(Sentence("Tag tape01"))
    target, _ = first_sound(Describer(pixels, (81, 94), context).locators(), pixels, context)
    other = dict.fromkeys(context.sentence.values, "tape02")
    assert resolve(target, screen_before("kid3-speaker", 3), other, SearchHints()).element.name == "tape02.mp3"
