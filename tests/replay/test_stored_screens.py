"""Lessons and runs on stored screens of real applications."""

import pytest
from msgspec.structs import replace

from deskhand.bench.truth import controls_of
from deskhand.locate.outcome import Found
from deskhand.locate.resolve import SearchHints, resolve
from deskhand.screen.screens import screen_of
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import FieldLocator, Traits
from deskhand.task.model.step_parts import recast
from deskhand.task.model.steps import Push
from deskhand.task.wording import describe_step
from support.fakes.fake_desktop import Slides, perform, teach
from support.fakes.stored_screens import load, stored_applications, twins_of

pytestmark = pytest.mark.slow


def place_of(frame, name, role="link"):
    screen = screen_of(frame, frame.active)
    return screen.to_screen(next(one for one in screen.elements if (one.role, one.name) == (role, name)).box)


@pytest.mark.parametrize("accessible", [True, False], ids=["tree", "pixels"])
def test_a_rows_check_box_is_ticked_for_another_user_in_a_resized_window(accessible):
    taught, moved = load("django"), load("django", "moved")

    def box_of(frame, user):
        return place_of(frame, f"Select this object for an action - {user}", "checkbox")

    task = teach(Slides(taught), "Mark crossi", ("click", box_of(taught, "crossi").centre), accessible=accessible)
    assert describe_step(task.steps[0], {}).endswith("in the row of {username}")
    step = task.steps[0]  # a stored screen shows no tick
    task = replace(
        task,
        steps=(
            recast(
                step, Push, target=replace(step.target, clicked=None) if step.target.kind == "icon" else step.target
            ),
        ),
    )
    run = perform(task, app := Slides(moved), accessible, username="glind")
    assert [box_of(moved, "glind").holds(point) for point in app.clicks] == [True], run.message


@pytest.mark.parametrize("application", stored_applications())
def test_no_control_is_taken_for_another_on_the_changed_screen(application):
    taught, twin = load(application), load(application, twins_of(application)[0])
    ours, theirs = (controls_of(screen_of(frame, frame.active)) for frame in (taught, twin))
    names = [one[:2] for one in theirs]
    unique = [one for one in ours if one.name and names.count(one[:2]) == [o[:2] for o in ours].count(one[:2]) == 1]
    outcomes = []
    for control in [one for one in unique if one.role in ("button", "link", "option", "tab")][::3]:
        [step] = teach(Slides(taught), "Do it", ("click", control.box.centre)).steps
        found = resolve(step.target, screen_of(twin, twin.active), {}, SearchHints(step.place))
        outcomes.append(isinstance(found, Found) and theirs[names.index(control[:2])].box.holds(found.point))
    assert outcomes and all(outcomes)


@pytest.mark.parametrize(("application", "label"), [("django", "Groups"), ("qt-linguist", "ID Based")])
def test_a_box_that_the_tree_knows_to_be_no_field_is_not_taken_for_one(application, label):
    frame = load(application)
    screen = screen_of(frame, frame.active)
    field = FieldLocator(Box(85, 415, 400, 39), label, was_filled=True, role="field", traits=Traits(exact=True))
    assert isinstance(resolve(field, screen.pixels, {}, SearchHints()), Found)
    assert not isinstance(resolve(field, screen, {}, SearchHints()), Found)


def test_from_pixels_a_heading_of_a_list_is_no_label_for_the_pane_beside_it():
    frame = load("qt-linguist", trees=False)
    field = FieldLocator(Box(85, 415, 400, 39), "Items", was_filled=True, role="field", traits=Traits(exact=True))
    assert not isinstance(resolve(field, screen_of(frame, frame.active), {}, SearchHints()), Found)


def test_a_nameless_field_that_has_lost_its_tree_is_taken_only_where_it_was():
    frame = load("django")
    screen = screen_of(frame, frame.active)
    search = next(one.box for one in screen.elements if one.role == "field")
    for box, is_found in ((search, True), (Box(search.x, search.y + 300, search.w, search.h), False)):
        field = FieldLocator(box, role="field", traits=Traits(exact=True))
        assert isinstance(resolve(field, screen.pixels, {}, SearchHints()), Found) == is_found
