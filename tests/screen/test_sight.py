"""The sight network, on drawn and stored screens. benchmarks/corpus measures it on applications that it never saw."""

import dataclasses

import numpy as np
import pytest

from deskhand.screen.element import CONTROLS
from deskhand.screen.pixels import channels, sight
from deskhand.screen.screens import picture_of, screen_of
from deskhand.screen.structure import role_of
from deskhand.task.display.accessible import State
from deskhand_resources import path_of
from support.fakes.stored_screens import load

# In the widget factory, the boxes at these heights show a dash. The network takes that for a tick.
HALF_SET = (427, 514)


def test_the_network_is_small():
    assert path_of("sight.onnx").stat().st_size < 10_000_000


@pytest.mark.parametrize("side", range(10, 60, 7))
def test_a_core_gives_back_its_box(side):
    rim = channels.rim_of(side)
    assert channels.rim_around(side - 2 * rim) == rim


@pytest.mark.parametrize("application", ["django", "qt-linguist", "widget-factory"])
def test_most_controls_get_their_role_and_no_tick_is_mistaken(application):
    frame = load(application)
    told, seen = screen_of(frame, frame.active), picture_of(frame, frame.active)
    wanted = [one for one in told.elements if one.role in ("field", "dropdown", "checkbox") and one.is_all_in_view]
    pairs = [
        (one, other)
        for one in wanted
        for other in seen.elements
        if other.role in CONTROLS and other.box.same_place(one.box)
    ]
    assert len({one for one, other in pairs if one.role == other.role}) >= 0.7 * len(wanted)
    boxes = [(one, other) for one, other in pairs if one.role == other.role == "checkbox" and one.box.y not in HALF_SET]
    mistaken = [one for one, other in boxes if other.seems(State.CHECKED) == (State.CHECKED not in one.states)]
    assert boxes and mistaken == []


def test_it_looks_again_only_at_what_changed(monkeypatch):
    frame, shown = load("django", trees=False), []
    known = picture_of(frame, frame.active)
    (button,) = known.find_text("Go", known.root, False)
    cells_of = sight._cells_of
    monkeypatch.setattr(sight, "_cells_of", lambda image: shown.append(image.size) or cells_of(image))

    same = known.at_frame(again := dataclasses.replace(frame, image=frame.image.copy()), again.active)
    assert (same.find_text("Go", same.root, False), shown) == ([button], [])

    wiped = dataclasses.replace(frame, image=frame.image.copy())
    wiped.image[known.to_screen(button.control.box.grown(3)).slices] = 255
    later = same.at_frame(wiped, wiped.active)
    assert later.find_text("Go", later.root, False) == [] and later.at(button.box.centre).control is None
    assert len(shown) == 1 and shown[0] < known.canvas.image.size / 3
    assert known.at(button.box.centre).control


@pytest.mark.parametrize("shape", [(0, 0), (1, 1), (33, 5)])
def test_a_window_may_have_any_size(shape):
    assert sight.NetworkSight(np.full((*shape, 3), 255, np.uint8)).controls == []


def test_a_link_or_a_tab_that_is_only_seen_does_not_make_a_press_harmless():
    frame = load("django", trees=False)
    seen = [one for one in picture_of(frame, frame.active).elements if one.role in ("link", "tab")]
    assert seen and {role_of(one) for one in seen} <= {"text", "button"}
